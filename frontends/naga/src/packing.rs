//! Two or four numbers in one `u32`.

use dixel_ir::{Numeric, Result, Scalar, Type, Value};
use dixel_spec::triple::ShaderModel;

use crate::translator::Translator;

#[derive(Clone, Copy)]
pub enum Format {
    Snorm,
    Unorm,
    Half,
    Wrapped,
    Clamped,
}

/// The greatest number that fits in one part.
fn greatest(shape: Numeric, signed: bool) -> f64 {
    f64::from((1u32 << (32 / shape.scalars() - u32::from(signed))) - 1)
}

impl Translator<'_> {
    pub fn pack(&mut self, x: Value, format: Format) -> Result<Value> {
        let shape = self.shape(x)?;
        let parts = match format {
            Format::Snorm | Format::Unorm => {
                let signed = matches!(format, Format::Snorm);
                let (low, high) = (self.like(x, -i32::from(signed))?, self.like(x, 1)?);
                let scaled =
                    self.b.clamp(x, low, high).and_then(|clamped| self.scaled(clamped, greatest(shape, signed)))?;
                self.b.round(scaled).and_then(|rounded| self.cast(rounded, Scalar::I32))?
            }
            Format::Half => self.b.to_half_bits(x)?,
            Format::Wrapped => x,
            Format::Clamped => {
                let high = greatest(shape, shape.scalar.is_signed());
                let (low, high) =
                    (self.like(x, if shape.scalar.is_signed() { -high - 1.0 } else { 0.0 })?, self.like(x, high)?);
                self.b.clamp(x, low, high)?
            }
        };
        let (parts, width) = (self.cast(parts, Scalar::U32)?, 32 / shape.scalars());
        (0..shape.scalars()).try_fold(0u32.into(), |all: Value, index| {
            let part = self.b.extract(parts, index).and_then(|part| self.b.and(part, (1u32 << width) - 1))?;
            self.b.shl(part, index * width).and_then(|placed| self.b.or(all, placed))
        })
    }

    /// `count` parts, sign-extended if `scalar` is signed.
    pub fn unpack(&mut self, packed: Value, count: u32, scalar: Scalar) -> Result<Value> {
        let (word, width) = (self.cast(packed, scalar)?, 32 / count);
        let part = |index: u32| match scalar.is_signed() {
            true => self.b.shl(word, 32 - width * (index + 1)).and_then(|raised| self.b.shr(raised, 32 - width)),
            false => self.b.shr(word, width * index).and_then(|lowered| self.b.and(lowered, (1u32 << width) - 1)),
        };
        let parts = (0..count).map(part).collect::<Result<Vec<_>>>()?;
        self.b.construct(scalar.ty().vector(count), &parts)
    }

    /// Unpacked integers as floats from 0, or -1, to 1.
    pub fn normalized(&mut self, parts: Value) -> Result<Value> {
        let (shape, floats) = (self.shape(parts)?, self.cast(parts, Scalar::F32)?);
        let range = self.like(floats, greatest(shape, shape.scalar.is_signed()))?;
        let ratio = self.b.div(floats, range)?;
        if shape.scalar.is_signed() {
            self.like(ratio, -1).and_then(|least| self.b.max(ratio, least))
        } else {
            Ok(ratio)
        }
    }

    pub fn packed_dot(&mut self, a: Value, b: Value, scalar: Scalar) -> Result<Value> {
        if self.target.shader_model() < ShaderModel::V6_4 {
            let (a, b) = (self.unpack(a, 4, scalar)?, self.unpack(b, 4, scalar)?);
            self.b.dot(a, b)
        } else if scalar.ty() == Type::I32 {
            self.b.dot4_add_signed(0, a, b)
        } else {
            self.b.dot4_add_unsigned(0u32, a, b)
        }
    }
}
