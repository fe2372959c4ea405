//! External textures: up to three planes, and wgpu's constant buffer that says how to make colours of them.

use dixel_ir::{Building, ResourceType, Result, Sampling, Scalar, Type, Value};
use dixel_spec::resource::ResourceKind;

use crate::translator::Translator;

#[derive(Clone, Copy)]
pub struct External {
    pub planes: [Value; 3],
    pub params: Value,
}

impl External {
    const PLANE: ResourceType = ResourceType::typed(ResourceKind::Texture2D, COLOR);
    pub const TYPES: [ResourceType; 4] = [Self::PLANE, Self::PLANE, Self::PLANE, ResourceType::constant_buffer(208)];
}

const COLOR: Type = Type::F32.vector(4);

/// A member of the constant buffer: its offset and type.
type Param = (u32, Type);
const YUV_TO_RGB: Param = (0, Type::F32.matrix(4, 4));
const GAMUT: Param = (64, Type::F32.matrix(3, 3));
const SOURCE_CURVE: Param = (112, COLOR);
const TARGET_CURVE: Param = (128, COLOR);
const SAMPLE_TRANSFORM: Param = (144, Type::F32.matrix(3, 2));
const LOAD_TRANSFORM: Param = (168, Type::F32.matrix(3, 2));
const SIZE: Param = (192, Type::U32.vector(2));
const PLANE_COUNT: Param = (200, Type::U32);

impl Translator<'_> {
    fn param(&mut self, external: External, (offset, ty): Param) -> Result<Value> {
        let Some(matrix) = ty.numeric().filter(|shape| shape.is_matrix()) else {
            return self.b.buffer_load(ty, external.params, offset, None);
        };
        let (column, stride) = (Type::F32.vector(matrix.rows.into()), 4 * u32::from(matrix.rows).next_power_of_two());
        let columns = (0..matrix.columns.into())
            .map(|index: u32| self.b.buffer_load(column, external.params, offset + index * stride, None));
        columns.collect::<Result<Vec<_>>>().and_then(|columns| self.b.construct(ty, &columns))
    }

    fn transformed(&mut self, external: External, transform: Param, point: Value) -> Result<Value> {
        let (matrix, point) =
            (self.param(external, transform)?, self.b.construct(Type::F32.vector(3), &[point, 1f32.into()])?);
        self.b.matrix_multiply(matrix, point)
    }

    /// The cropped size, or the first plane's if that is zero.
    pub fn external_size(&mut self, external: External) -> Result<Value> {
        let (cropped, whole) = (self.param(external, SIZE)?, self.b.size(external.planes[0], None)?);
        let is_cropped = self.b.cast(cropped, Scalar::Bool).and_then(|is_set| self.b.any(is_set))?;
        self.b.select(is_cropped, cropped, whole)
    }

    pub fn sample_external(&mut self, external: External, sampler: Value, coordinates: Value) -> Result<Value> {
        let corners = [self.b.like(coordinates, 0)?, self.b.like(coordinates, 1)?, coordinates];
        let [start, end, point] = corners.map(|point| self.transformed(external, SAMPLE_TRANSFORM, point));
        let (start, end, point) = (start?, end?, point?);
        let bounds = [self.b.min(start, end)?, self.b.max(start, end)?];
        self.combine_planes(external, |it, plane| {
            let clamped = it.clamp_to_edge(plane, point, bounds)?;
            it.b.sample(plane, sampler, clamped, Sampling::default().level(0f32))
        })
    }

    pub fn load_external(&mut self, external: External, coordinates: Value) -> Result<Value> {
        let (size, one) = (self.external_size(external)?, self.b.like(coordinates, 1)?);
        let inside = self.b.sub(size, one).and_then(|last| self.b.min(coordinates, last))?;
        let point =
            self.b.cast(inside, Scalar::F32).and_then(|point| self.transformed(external, LOAD_TRANSFORM, point))?;
        let (texel, full_size) = (self.b.round(point)?, self.float_size(external.planes[0])?);
        self.combine_planes(external, |it, plane| {
            let mut own = texel;
            if plane != external.planes[0] {
                own = it
                    .float_size(plane)
                    .and_then(|size| it.b.mul(texel, size))
                    .and_then(|scaled| it.b.div(scaled, full_size))?;
            }
            it.b.cast(own, Scalar::U32).and_then(|own| it.b.texel_load(plane, own, None, None, None))
        })
    }

    /// One plane holds RGBA; two hold Y and UV; three hold Y, U and V.
    fn combine_planes(
        &mut self,
        external: External,
        read: impl Fn(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let (count, first) = (self.param(external, PLANE_COUNT)?, read(self, external.planes[0])?);
        let (color, is_yuv) = (self.b.variable_with(COLOR, first)?, self.b.not_equal(count, 1u32)?);
        self.when(is_yuv, |it| {
            let second = read(it, external.planes[1])?;
            let (y, u, v) = (it.b.extract(first, 0)?, it.b.extract(second, 0)?, it.b.extract(second, 1)?);
            let (v, has_third) = (it.b.variable_with(Type::F32, v)?, it.b.not_equal(count, 2u32)?);
            it.when(has_third, |it| {
                read(it, external.planes[2]).and_then(|third| it.b.extract(third, 0)).and_then(|own| it.b.store(v, own))
            })?;
            let yuv = it.b.load(v).and_then(|v| it.b.construct(COLOR, &[y, u, v, 1f32.into()]))?;
            it.yuv_to_rgb(external, yuv).and_then(|rgb| it.b.store(color, rgb))
        })?;
        self.b.load(color)
    }

    /// A transfer function's `a`, `b`, `g` and `k`, each for three channels.
    fn curve(&mut self, external: External, curve: Param) -> Result<[Value; 4]> {
        let all = self.param(external, curve)?;
        let [a, b, g, k] = [0, 1, 2, 3].map(|index| self.b.swizzle(all, &[index; 3]));
        Ok([a?, b?, g?, k?])
    }

    fn yuv_to_rgb(&mut self, external: External, yuv: Value) -> Result<Value> {
        let encoded = self.param(external, YUV_TO_RGB).and_then(|matrix| self.b.matrix_multiply(matrix, yuv))?;
        let encoded = self.b.swizzle(encoded, &[0, 1, 2])?;
        let (one, gamut) = (self.b.like(encoded, 1)?, self.param(external, GAMUT)?);
        let ([a, knee, g, k], target, b) =
            (self.curve(external, SOURCE_CURVE)?, self.curve(external, TARGET_CURVE)?, &mut self.b);

        let (is_dark, straight) = (b.mul(k, knee).and_then(|limit| b.less(encoded, limit))?, b.div(encoded, k)?);
        let lifted = b.sub(a, one).and_then(|lift| b.add(encoded, lift))?;
        let curved = b.div(lifted, a).and_then(|base| b.pow(base, g))?;
        let linear = b.select(is_dark, straight, curved).and_then(|linear| b.matrix_multiply(gamut, linear))?;

        let [a, knee, g, k] = target;
        let (is_dark, straight, lift) = (b.less(linear, knee)?, b.mul(k, linear)?, b.sub(a, one)?);
        let power = b.div(one, g).and_then(|exponent| b.pow(linear, exponent))?;
        let curved = b.mul(a, power).and_then(|scaled| b.sub(scaled, lift))?;
        b.select(is_dark, straight, curved).and_then(|rgb| b.construct(COLOR, &[rgb, 1f32.into()]))
    }
}
