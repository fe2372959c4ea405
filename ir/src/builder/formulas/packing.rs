//! Two or four numbers in one `u32`.

use crate::{Builder, Numeric, Result, Scalar, Value, ensure};

#[derive(Clone, Copy)]
pub enum PackedFormat {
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

#[doc(hidden)]
impl Builder {
    pub fn pack(&mut self, x: Value, format: PackedFormat) -> Result<Value> {
        let shape = self.shape(x)?;
        ensure!(matches!(shape.scalars(), 2 | 4), "two or four numbers are packed, not {shape}");
        let parts = match format {
            PackedFormat::Snorm | PackedFormat::Unorm => {
                let signed = matches!(format, PackedFormat::Snorm);
                let (low, high) = (self.like(x, -i32::from(signed))?, self.like(x, 1)?);
                let scaled =
                    self.clamp(x, low, high).and_then(|clamped| self.scaled(clamped, greatest(shape, signed)))?;
                self.round(scaled).and_then(|rounded| self.cast(rounded, Scalar::I32))?
            }
            PackedFormat::Half => self.to_half_bits(x)?,
            PackedFormat::Wrapped => x,
            PackedFormat::Clamped => {
                let high = greatest(shape, shape.scalar.is_signed());
                let (low, high) =
                    (self.like(x, if shape.scalar.is_signed() { -high - 1.0 } else { 0.0 })?, self.like(x, high)?);
                self.clamp(x, low, high)?
            }
        };
        let (parts, width) = (self.cast(parts, Scalar::U32)?, 32 / shape.scalars());
        (0..shape.scalars()).try_fold(0u32.into(), |all: Value, index| {
            let part = self.extract(parts, index).and_then(|part| self.and(part, (1u32 << width) - 1))?;
            self.shl(part, index * width).and_then(|placed| self.or(all, placed))
        })
    }

    /// `count` parts, sign-extended if `scalar` is signed.
    pub fn unpack(&mut self, packed: Value, count: u32, scalar: Scalar) -> Result<Value> {
        let (word, width) = (self.cast(packed, scalar)?, 32 / count);
        let part = |index: u32| match scalar.is_signed() {
            true => self.shl(word, 32 - width * (index + 1)).and_then(|raised| self.shr(raised, 32 - width)),
            false => self.shr(word, width * index).and_then(|lowered| self.and(lowered, (1u32 << width) - 1)),
        };
        let parts = (0..count).map(part).collect::<Result<Vec<_>>>()?;
        self.construct(scalar.ty().vector(count), &parts)
    }

    /// Unpacked integers as floats from 0, or -1, to 1.
    pub fn normalized(&mut self, parts: Value) -> Result<Value> {
        let (shape, floats) = (self.shape(parts)?, self.cast(parts, Scalar::F32)?);
        let range = self.like(floats, greatest(shape, shape.scalar.is_signed()))?;
        let ratio = self.div(floats, range)?;
        if shape.scalar.is_signed() { self.like(ratio, -1).and_then(|least| self.max(ratio, least)) } else { Ok(ratio) }
    }
}

#[test]
fn a_scalar_is_not_packed() -> Result<()> {
    let mut b = Builder::new();
    b.begin_function("main", &[], crate::Type::VOID)?;
    for format in [PackedFormat::Snorm, PackedFormat::Unorm, PackedFormat::Half] {
        assert!(b.pack(1f32.into(), format).is_err_and(|error| error.to_string().contains("not f32")));
    }
    Ok(())
}
