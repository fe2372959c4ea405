//! Functions of integers.

use crate::{Builder, Literal, Result, Scalar, Value};

#[doc(hidden)]
impl Builder {
    /// Goes through `i32`, so that "none" stays all ones at any width.
    pub fn bit_position(&mut self, x: Value, find: fn(&mut Builder, Value) -> Result<Value>) -> Result<Value> {
        let position = find(self, x)?;
        self.cast(position, Scalar::I32).and_then(|position| self.cast(position, self.shape(x)?.scalar))
    }

    /// Clamps a bit field to its word, as WGSL does. Gives its offset, the bits outside it, and whether it is empty.
    fn bit_field(&mut self, x: Value, offset: Value, count: Value) -> Result<[Value; 3]> {
        let (width, b) = (self.shape(x)?.scalar.bits(), &mut *self);
        let offset = b.min(offset, width)?;
        let count = b.sub(width, offset).and_then(|room| b.min(count, room))?;
        Ok([offset, b.sub(width, count)?, b.equal(count, 0u32)?])
    }

    pub fn extract_bits(&mut self, x: Value, offset: Value, count: Value) -> Result<Value> {
        let [offset, outside, is_empty] = self.bit_field(x, offset, count)?;
        let (above, zero) = (self.sub(outside, offset)?, self.like(x, 0)?);
        let raised = self.shifted(Self::shl, x, above)?;
        self.shifted(Self::shr, raised, outside).and_then(|field| self.select(is_empty, zero, field))
    }

    pub fn replace_bits(&mut self, x: Value, bits: Value, offset: Value, count: Value) -> Result<Value> {
        let ([offset, outside, is_empty], shape) = (self.bit_field(x, offset, count)?, self.shape(x)?);
        let ones = Literal::from_bits(shape.scalar.unsigned(), u64::MAX);
        let mask = self.shr(ones, outside).and_then(|low| self.shl(low, offset))?;
        let mask = self.cast(mask, shape.scalar).and_then(|mask| self.spread(mask, shape))?;
        let placed = self.shifted(Self::shl, bits, offset)?;
        let changed = self.xor(x, placed).and_then(|differing| self.and(differing, mask))?;
        self.xor(x, changed).and_then(|merged| self.select(is_empty, x, merged))
    }

    fn shifted(
        &mut self,
        shift: fn(&mut Self, Value, Value) -> Result<Value>,
        x: Value,
        count: Value,
    ) -> Result<Value> {
        self.spread(count, self.shape(x)?).and_then(|counts| shift(self, x, counts))
    }

    /// The remainder of signed integers, with the sign of `a`. HLSL leaves that of mixed signs undefined, and so may drivers.
    pub fn signed_remainder(&mut self, a: Value, b: Value) -> Result<Value> {
        let quotient = self.div(a, b)?;
        self.mul(quotient, b).and_then(|taken| self.sub(a, taken))
    }
}
