//! Textures.

use dixel_ir::{Result, Sampling, Scalar, Type, Value, bail};
use naga::{Expression, Handle, ImageClass, ImageQuery, SampleLevel, TypeInner};

use crate::{
    translator::{Term, Translator},
    types::has_one_channel,
};

impl Translator<'_> {
    /// Coordinates of one scalar type, ending with the layer.
    pub fn coordinates(
        &mut self,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        scalar: Scalar,
    ) -> Result<Value> {
        let within = self.b.cast(self.value(coordinate)?, scalar)?;
        let Some(layer) = self.optional(layer)? else { return Ok(within) };
        let layer = self.b.cast(layer, scalar)?;
        self.b.construct(scalar.ty().vector(self.b.shape(within)?.scalars() + 1), &[within, layer])
    }

    fn has_scalar_texel(&self, image: Handle<Expression>) -> bool {
        let TypeInner::Image { class: ImageClass::Storage { format, .. }, .. } = *self.inner(image) else {
            return false;
        };
        has_one_channel(format)
    }

    pub fn image(&mut self, handle: Handle<Expression>) -> Result<Value> {
        match self.function.expressions[handle] {
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge,
            } => {
                let (sampler, mut coordinates) =
                    (self.value(sampler)?, self.coordinates(coordinate, array_index, Scalar::F32)?);
                if let Term::External(external) = self.terms[image.index()] {
                    return self.sample_external(external, sampler, coordinates);
                }
                let offset = offset.map(|offset| self.constant(&self.function.expressions, offset)).transpose()?;
                let (texture, reference) = (self.value(image)?, self.optional(depth_ref)?);
                if let Some(channel) = gather {
                    return self.b.gather(texture, sampler, coordinates, channel as u32, offset, reference);
                }
                if clamp_to_edge {
                    let bounds = [self.b.like(coordinates, 0)?, self.b.like(coordinates, 1)?];
                    coordinates = self.clamp_to_edge(texture, coordinates, bounds)?;
                }
                let how = self.sampling(level)?;
                let how = offset.into_iter().fold(reference.into_iter().fold(how, Sampling::compare), Sampling::offset);
                self.b.sample(texture, sampler, coordinates, how)
            }
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                let coordinates = self.coordinates(coordinate, array_index, Scalar::U32)?;
                if let Term::External(external) = self.terms[image.index()] {
                    return self.load_external(external, coordinates);
                }
                let texel = self.b.texel_load(
                    self.value(image)?,
                    coordinates,
                    self.optional(level)?,
                    self.optional(sample)?,
                    None,
                )?;
                if !self.has_scalar_texel(image) {
                    return Ok(texel);
                }
                let (zero, one) = (self.b.like(texel, 0)?, self.b.like(texel, 1)?);
                self.result_type(handle).and_then(|ty| self.b.construct(ty, &[texel, zero, zero, one]))
            }
            Expression::ImageQuery { image, query } => match self.terms[image.index()] {
                Term::External(external) => self.external_size(external),
                _ => self.result_type(handle).and_then(|ty| self.query(self.value(image)?, query, ty)),
            },
            _ => bail!("expected an operation on a texture"),
        }
    }

    fn sampling(&mut self, level: SampleLevel) -> Result<Sampling> {
        let how = Sampling::default();
        Ok(match level {
            SampleLevel::Auto => how,
            SampleLevel::Zero => how.level(0f32),
            SampleLevel::Exact(level) => how.level(self.b.cast(self.value(level)?, Scalar::F32)?),
            SampleLevel::Bias(bias) => how.bias(self.value(bias)?),
            SampleLevel::Gradient { x, y } => how.gradients(self.value(x)?, self.value(y)?),
        })
    }

    pub fn float_size(&mut self, texture: Value) -> Result<Value> {
        self.b.size(texture, None).and_then(|size| self.b.cast(size, Scalar::F32))
    }

    /// Keeps coordinates half a texel inside `bounds`, so that filtering reads nothing outside.
    pub fn clamp_to_edge(&mut self, texture: Value, coordinates: Value, [low, high]: [Value; 2]) -> Result<Value> {
        let (half, size) = (self.b.like(coordinates, 0.5)?, self.float_size(texture)?);
        let margin = self.b.div(half, size)?;
        let (low, high) = (self.b.add(low, margin)?, self.b.sub(high, margin)?);
        self.b.clamp(coordinates, low, high)
    }

    fn query(&mut self, texture: Value, query: ImageQuery, ty: Type) -> Result<Value> {
        match query {
            ImageQuery::Size { level } => {
                let size = self.b.size(texture, self.optional(level)?)?;
                self.b.swizzle(size, &[0, 1, 2][..ty.numeric().map_or(1, |vector| vector.rows.into())])
            }
            ImageQuery::NumLevels => self.b.level_count(texture),
            ImageQuery::NumLayers => {
                self.b.size(texture, None).and_then(|size| self.b.swizzle(size, &[self.b.shape(size)?.scalars() - 1]))
            }
            ImageQuery::NumSamples => self.b.sample_count(texture),
        }
    }

    pub fn store_texel(&mut self, image: Handle<Expression>, coordinates: Value, mut texel: Value) -> Result<()> {
        if self.has_scalar_texel(image) {
            texel = self.b.swizzle(texel, &[0])?;
        }
        self.b.texel_store(self.value(image)?, coordinates, texel, None)
    }
}
