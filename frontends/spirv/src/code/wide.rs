//! Integer operations that need more bits than their operands have.

use dixel_ir::{Builder, Literal, Numeric, Result, Scalar, Value};
use spirv::Op::*;

use crate::{binary::Inst, reader::Reader, types::Number};

impl Reader<'_> {
    pub(super) fn integer_dot(&mut self, inst: &Inst) -> Result<Value> {
        let accumulates = matches!(inst.op, SDotAccSat | UDotAccSat | SUDotAccSat);
        let is_signed = !matches!(inst.op, UDot | UDotAccSat);
        let is_packed = inst.operands.len() > 4 + usize::from(accumulates);
        let stated = self.module.number(inst.id(0)?)?;
        let scalar = if is_signed { stated.shape.scalar.signed() } else { stated.shape.scalar.unsigned() };
        let mut vector = |position, is_signed: bool| {
            let mut value = self.integer(inst.id(position)?, is_signed)?;
            if is_packed {
                value = self.b.unpack(value, 4, if is_signed { Scalar::I32 } else { Scalar::U32 })?;
            }
            self.b.cast(value, scalar)
        };
        let (x, y) = (vector(2, is_signed)?, vector(3, matches!(inst.op, SDot | SDotAccSat))?);
        let product = self.b.dot(x, y)?;
        if !accumulates {
            return Ok(product);
        }
        let product = self.fitted(product, Number { shape: Numeric { scalar, ..stated.shape }, ..stated })?;
        let total = self.integer(inst.id(4)?, is_signed)?;
        saturating_add(self.b, total, product, stated.bits())
    }

    /// The operations whose results are a struct of the low and the high part.
    pub(super) fn extended(&mut self, inst: &Inst) -> Result<Value> {
        let (number, is_signed) = (self.number_of(inst.id(2)?)?, inst.op == SMulExtended);
        let (x, y) = (self.integer(inst.id(2)?, is_signed)?, self.integer(inst.id(3)?, is_signed)?);
        let low = match inst.op {
            IAddCarry => self.b.add(x, y)?,
            ISubBorrow => self.b.sub(x, y)?,
            _ => self.b.mul(x, y)?,
        };
        let b = &mut self.b;
        let high = match inst.op {
            ISubBorrow => b.less(x, y)?,
            // A byte is held in a word, which has room for both parts.
            _ if number.is_byte => shifted_down(b, low, 8)?,
            IAddCarry => b.less(low, x)?,
            _ => high_product(b, x, y)?,
        };
        let parts = [self.fitted(low, number)?, self.fitted(high, number)?];
        self.construct(inst.id(0)?, &parts)
    }
}

fn shifted_down(b: &mut Builder, x: Value, bits: u32) -> Result<Value> {
    let count = b.filled(Numeric { scalar: Scalar::U32, ..b.shape(x)? }, bits)?;
    b.shr(x, count)
}

/// Of scalars. The addend is first cut to what the total has room for.
fn saturating_add(b: &mut Builder, total: Value, addend: Value, bits: u32) -> Result<Value> {
    let scalar = b.shape(total)?.scalar;
    let greatest = u64::MAX >> (64 - bits + u32::from(scalar.is_signed()));
    let zero = Literal::from_bits(scalar, 0);
    let most = b.max(total, zero).and_then(|used| b.sub(Literal::from_bits(scalar, greatest), used))?;
    let mut addend = b.min(addend, most)?;
    if scalar.is_signed() {
        let least = b.min(total, zero).and_then(|used| b.sub(Literal::from_bits(scalar, !greatest), used))?;
        addend = b.max(addend, least)?;
    }
    b.add(total, addend)
}

/// From the operands' halves, since wider integers are a feature that a device may lack.
fn high_product(b: &mut Builder, x: Value, y: Value) -> Result<Value> {
    let stated = b.shape(x)?.scalar;
    let (scalar, half) = (stated.unsigned(), stated.bits() / 2);
    let (x, y) = (b.cast(x, scalar)?, b.cast(y, scalar)?);
    let halves = |b: &mut Builder, value| -> Result<_> {
        Ok([b.and(value, Literal::from_bits(scalar, (1 << half) - 1))?, shifted_down(b, value, half)?])
    };
    let ([x0, x1], [y0, y1]) = (halves(b, x)?, halves(b, y)?);
    let lowest = b.mul(x0, y0).and_then(|product| shifted_down(b, product, half))?;
    let [middle, first_carry] = b.mad(x1, y0, lowest).and_then(|sum| halves(b, sum))?;
    let second_carry = b.mad(x0, y1, middle).and_then(|sum| shifted_down(b, sum, half))?;
    let mut high = b.add(first_carry, second_carry).and_then(|carry| b.mad(x1, y1, carry))?;
    for (own, factor) in [(x, y), (y, x)].into_iter().filter(|_| stated.is_signed()) {
        let excess = shifted_down(b, own, 2 * half - 1).and_then(|is_negative| b.mul(is_negative, factor))?;
        high = b.sub(high, excess)?;
    }
    Ok(high)
}
