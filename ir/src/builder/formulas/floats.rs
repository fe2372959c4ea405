//! Functions of floats.

use crate::{Builder, Building, Result, Scalar, Type, Value};

#[doc(hidden)]
impl Builder {
    /// Goes by the magnitude, since a large negative number would cancel the root that it is added to.
    pub fn asinh(&mut self, x: Value) -> Result<Value> {
        let magnitude = self.abs(x).and_then(|magnitude| self.inverse_hyperbolic(magnitude, 1))?;
        let (negated, zero) = (self.neg(magnitude)?, self.like(x, 0)?);
        self.less(x, zero).and_then(|is_negative| self.select(is_negative, negated, magnitude))
    }

    pub fn acosh(&mut self, x: Value) -> Result<Value> {
        self.inverse_hyperbolic(x, -1)
    }

    fn inverse_hyperbolic(&mut self, x: Value, addend: i32) -> Result<Value> {
        let (squared, addend) = (self.mul(x, x)?, self.like(x, addend)?);
        let sum = self.add(squared, addend)?;
        let root = self.sqrt(sum)?;
        self.add(x, root).and_then(|sum| self.log(sum))
    }

    pub fn atanh(&mut self, x: Value) -> Result<Value> {
        let one = self.like(x, 1)?;
        let (above, below) = (self.add(one, x)?, self.sub(one, x)?);
        let ratio = self.div(above, below)?;
        self.log(ratio).and_then(|logarithm| self.scaled(logarithm, 0.5))
    }

    pub fn outer_product(&mut self, column: Value, row: Value) -> Result<Value> {
        let (shape, count) = (self.shape(column)?, self.shape(row)?.scalars());
        let scaled = |index: u32| self.extract(row, index).and_then(|factor| self.mul(column, factor));
        let columns = (0..count).map(scaled).collect::<Result<Vec<_>>>()?;
        self.construct(shape.scalar.ty().matrix(count, shape.scalars()), &columns)
    }

    pub fn face_forward(&mut self, normal: Value, incident: Value, reference: Value) -> Result<Value> {
        let (facing, flipped) = (self.dot(incident, reference)?, self.neg(normal)?);
        let zero = self.like(facing, 0)?;
        self.less(facing, zero).and_then(|opposes| self.select(opposes, normal, flipped))
    }

    /// As [`Self::is_nan`], for doubles too.
    pub fn is_any_nan(&mut self, x: Value) -> Result<Value> {
        if self.shape(x)?.scalar == Scalar::F64 { self.precisely(|b| b.not_equal(x, x)) } else { self.is_nan(x) }
    }

    /// As [`Self::is_inf`], for doubles too.
    pub fn is_any_inf(&mut self, x: Value) -> Result<Value> {
        if self.shape(x)?.scalar != Scalar::F64 {
            return self.is_inf(x);
        }
        self.precisely(|b| {
            let (magnitude, infinity) = (b.abs(x)?, b.like(x, f64::INFINITY)?);
            b.equal(magnitude, infinity)
        })
    }

    /// `fwidth`.
    pub fn derivative_width(&mut self, x: Value, is_fine: bool) -> Result<Value> {
        let across = if is_fine { self.ddx_fine(x) } else { self.ddx_coarse(x) }?;
        let down = if is_fine { self.ddy_fine(x) } else { self.ddy_coarse(x) }?;
        let (across, down) = (self.abs(across)?, self.abs(down)?);
        self.add(across, down)
    }

    /// Applies `each` to the components of a scalar or vector, and gathers its two results.
    fn per_component(&mut self, x: Value, each: impl Fn(&mut Self, Value) -> Result<[Value; 2]>) -> Result<[Value; 2]> {
        let shape = self.shape(x)?;
        let components =
            (0..shape.scalars()).map(|index| self.swizzle(x, &[index]).and_then(|component| each(self, component)));
        let pairs = components.collect::<Result<Vec<_>>>()?;
        let mut gather = |side: usize| {
            let ty = shape.of(self.shape(pairs[0][side])?.scalar);
            self.construct(ty, &pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>())
        };
        Ok([gather(0)?, gather(1)?])
    }

    /// The fraction, and the exponent as `i32`.
    pub fn frexp(&mut self, x: Value) -> Result<[Value; 2]> {
        let scalar = self.shape(x)?.scalar;
        let (float, words, mantissa_bits, bias) =
            if scalar == Scalar::F64 { (Scalar::F64, 2, 20u32, 1022u32) } else { (Scalar::F32, 1, 23, 126) };
        let exponent_mask = (u32::MAX >> 1) & (u32::MAX << mantissa_bits);
        let [fraction, exponent] = self.per_component(x, |it, x| {
            let bits = it.cast(x, float).and_then(|x| it.bitcast(Type::U32.vector(words), x))?;
            let b = &mut *it;
            let top = b.swizzle(bits, &[words - 1])?;
            let (field, rest) = (b.and(top, exponent_mask)?, b.and(top, !exponent_mask)?);
            let (biased, halved, is_zero) =
                (b.shr(field, mantissa_bits)?, b.or(rest, bias << mantissa_bits)?, b.equal(field, 0u32)?);
            let (exponent, top) = (b.sub(biased, bias)?, b.select(is_zero, top, halved)?);
            let bits = if words == 1 { top } else { b.insert(bits, 1, top)? };
            Ok([b.bitcast(float.ty(), bits)?, b.select(is_zero, 0u32, exponent)?])
        })?;
        Ok([self.cast(fraction, scalar)?, self.cast(exponent, Scalar::I32)?])
    }

    pub fn ldexp(&mut self, x: Value, exponent: Value) -> Result<Value> {
        let scalar = self.shape(x)?.scalar;
        let (float, greatest) = if scalar == Scalar::F64 { (Scalar::F64, 1023) } else { (Scalar::F32, 127) };
        let (wide, exponent) = (self.cast(x, float)?, self.cast(exponent, Scalar::I32)?);
        // The exponent that `frexp` gives the largest floats is one more than any power of two has.
        let most = self.min(exponent, greatest)?;
        let product = self.power_of_two(most, float).and_then(|power| self.mul(wide, power))?;
        let is_past = self.greater(exponent, greatest)?;
        let doubled = self.precisely(|b| b.add(product, product))?;
        self.select(is_past, doubled, product).and_then(|product| self.cast(product, scalar))
    }

    /// `exponent` is no greater than the type's greatest.
    pub fn power_of_two(&mut self, exponent: Value, float: Scalar) -> Result<Value> {
        if float != Scalar::F64 {
            return self.cast(exponent, float).and_then(|exponent| self.exp2(exponent));
        }
        let [power, _] = self.per_component(exponent, |b, exponent| {
            let biased = b.max(exponent, -1023).and_then(|exponent| b.add(exponent, 1023))?;
            let top = b.shl(biased, 20u32)?;
            let bits = b.construct(Type::I32.vector(2), &[0.into(), top])?;
            Ok([b.bitcast(Type::F64, bits)?; 2])
        })?;
        Ok(power)
    }
}
