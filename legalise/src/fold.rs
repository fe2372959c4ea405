//! Constant folding.
//!
//! Basic arithmetic on integers has one result, and is done here. What any other operation gives depends on the formula
//! that is emitted for it, so the writer is asked. A constant then has the value that the shader would have computed.
//!
//! Floats have no identities here: `x * 0.0` may yet turn out to be precise, which is known only after the walk.

use std::cmp::Ordering;

use dixel_ir::{
    Literal, Numeric, Run, Scalar, Type,
    op::{Nature, Op},
};

use crate::{Operand, Program, Value, operations::cost_of_arithmetic, program::scalar_type, walk::Walker};

/// The writer's own arithmetic.
pub trait Formulas {
    /// The bits of each result of an operation on constants. `None` if it is left to the device.
    ///
    /// A componentwise operation is asked for one scalar at a time.
    fn evaluate(
        &mut self,
        program: &Program,
        op: Op,
        ty: Type,
        operands: &[Operand],
        is_precise: bool,
    ) -> Option<[u64; 16]>;
}

/// What is known of each scalar of a vector or matrix.
pub type Components = [Option<Value>; 16];

/// The most operands that an arithmetic operation has.
const MAX_OPERANDS: usize = 4;

impl Walker<'_> {
    /// A quick test, which most operations fail.
    #[inline(always)]
    pub fn may_fold(&self, op: Op, ty: Type, operands: Run) -> bool {
        let program = &self.now.program;
        let operands = &program.operands[operands.range()];
        if has_identities(op, ty) {
            return may_fold_integers(program, operands);
        }
        operands.iter().all(|&operand| has_constant(program, operand))
    }

    /// Appends an arithmetic operation only if some result of it is not known. Its operands are the last.
    pub fn fold(&mut self, op: Op, ty: Type, operands: Run) -> Run {
        let count = self.ir.types.scalars(ty);
        let (start, first) = (self.now.program.values.len(), self.now.program.next_result());
        let whole = (op.nature() != Nature::Componentwise).then(|| self.fold_whole(op, ty, operands));
        let mut unknown = 0;
        for component in 0..count {
            let known = match &whole {
                Some(whole) => whole.get(component as usize).copied().flatten(),
                None => self.fold_scalar(op, ty, operands, component),
            };
            unknown += u32::from(known.is_none());
            self.now.program.values.push(known.unwrap_or(first.plus(component)));
        }
        if unknown == 0 {
            self.now.program.operands.truncate(operands.start as usize);
        } else {
            self.append_operation(op, ty, operands, count, cost_of_arithmetic(op, unknown));
        }
        self.now.program.values_since(start)
    }

    #[inline(never)]
    fn fold_whole(&mut self, op: Op, ty: Type, operands: Run) -> Components {
        let (mut own, mut known) = ([Operand::Absent; MAX_OPERANDS], Components::default());
        let own = &mut own[..operands.len as usize];
        own.copy_from_slice(&self.now.program.operands[operands.range()]);
        if matches!(op, Op::All | Op::Any) {
            known[0] = reduce(op == Op::Any, self.now.program.scalars_of(own[0]));
        } else if !ty.numeric().is_some_and(Numeric::is_long) {
            self.ask_writer(op, ty, own, &mut known);
        }
        known
    }

    fn fold_scalar(&mut self, op: Op, ty: Type, operands: Run, component: u32) -> Option<Value> {
        let program = &mut self.now.program;
        let operands = &program.operands[operands.range()];
        let (from, to) = (operands[0].ty().numeric()?.scalar, ty.numeric()?.scalar);
        let [first, last] = [operands[0], operands[operands.len() - 1]].map(|it| program.component_of(it, component));
        match (program.as_bits(first), program.as_bits(last)) {
            (Some(_), _) if op == Op::NonUniform => return Some(first),
            (Some(x), Some(y)) => {
                if let Some(bits) = on_integers(op, from, to, x, y) {
                    return Some(program.constants.number(Literal::from_bits(to, bits)));
                }
            }
            _ if !has_identities(op, from.ty()) => return None,
            (_, Some(y)) => return identity(op, from, first, last, y),
            (Some(x), _) if matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor) => {
                return identity(op, from, last, first, x);
            }
            _ => return None,
        }
        let (mut scalars, mut known) = ([Operand::Absent; MAX_OPERANDS], [None]);
        let scalars = &mut scalars[..operands.len()];
        for (scalar, operand) in scalars.iter_mut().zip(operands) {
            *scalar = operand.component(component);
        }
        self.ask_writer(op, scalar_type(ty), scalars, &mut known);
        known[0]
    }

    #[inline(never)]
    fn ask_writer(&mut self, op: Op, ty: Type, operands: &[Operand], known: &mut [Option<Value>]) {
        let program = &mut self.now.program;
        if operands.iter().all(|&operand| program.scalars_of(operand).iter().all(|value| value.is_constant()))
            && let Some(numeric) = ty.numeric()
            && let Some(results) = self.formulas.evaluate(program, op, ty, operands, self.is_precise)
        {
            for (known, &bits) in known.iter_mut().zip(&results[..numeric.scalars() as usize]) {
                *known = Some(program.constants.number(Literal::from_bits(numeric.scalar, bits)));
            }
        }
    }
}

#[inline]
fn has_constant(program: &Program, operand: Operand) -> bool {
    program.scalars_of(operand).iter().any(|value| value.is_constant())
}

#[inline(never)]
fn may_fold_integers(program: &Program, operands: &[Operand]) -> bool {
    // Only 0, 1 and all ones make an identity, and the last of those is at least 16 bits wide.
    let is_special = |bits| bits <= 1 || bits >= u16::MAX.into();
    let may_be_identity =
        |operand| program.scalars_of(operand).iter().any(|&value| program.as_bits(value).is_some_and(is_special));
    let (left, right) = (operands[0], operands[1]);
    match (has_constant(program, left), has_constant(program, right)) {
        (true, false) => may_be_identity(left),
        (false, true) => may_be_identity(right),
        (are_both_constant, _) => are_both_constant,
    }
}

#[inline]
fn has_identities(op: Op, ty: Type) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Div | And | Or | Xor | Shl | Shr)
        && ty.numeric().is_some_and(|it| !it.scalar.is_float())
}

/// What `other op constant` gives, whatever `other` is. `bits` are those of the constant.
fn identity(op: Op, scalar: Scalar, other: Value, constant: Value, bits: u64) -> Option<Value> {
    let is_all_ones = bits == Literal::from_bits(scalar, u64::MAX).bits();
    match (op, bits) {
        (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr, 0) | (Op::Mul | Op::Div, 1) => Some(other),
        (Op::Mul | Op::And, 0) if !constant.is_unset() => Some(constant),
        (Op::And, _) if is_all_ones => Some(other),
        (Op::Or, _) if is_all_ones => Some(constant),
        _ => None,
    }
}

/// The bits of a result of type `to`. An operation of one operand has it as both `x` and `y`.
fn on_integers(op: Op, from: Scalar, to: Scalar, x: u64, y: u64) -> Option<u64> {
    if from.is_float() || to.is_float() {
        return None;
    }
    let unused = 64 - from.bits();
    let widened =
        |bits: u64| if from.is_signed() { i128::from((bits << unused) as i64 >> unused) } else { bits.into() };
    let order = || widened(x).cmp(&widened(y));
    let shift = y as u32 & (from.bits() - 1);
    Some(match op {
        Op::Add => x.wrapping_add(y),
        Op::Sub => x.wrapping_sub(y),
        Op::Mul => x.wrapping_mul(y),
        Op::Div => widened(x).checked_div(widened(y))? as u64,
        Op::Rem => widened(x).checked_rem(widened(y))? as u64,
        Op::Neg => x.wrapping_neg(),
        Op::Not => !x,
        Op::And => x & y,
        Op::Or => x | y,
        Op::Xor => x ^ y,
        Op::Shl => x << shift,
        Op::Shr => (widened(x) >> shift) as u64,
        Op::Convert if to == Scalar::Bool => (x != 0).into(),
        Op::Convert => widened(x) as u64,
        Op::Min => {
            if order() == Ordering::Less {
                x
            } else {
                y
            }
        }
        Op::Max => {
            if order() == Ordering::Less {
                y
            } else {
                x
            }
        }
        Op::Equal => order().is_eq().into(),
        Op::NotEqual => order().is_ne().into(),
        Op::Less => order().is_lt().into(),
        Op::LessEqual => order().is_le().into(),
        Op::Greater => order().is_gt().into(),
        Op::GreaterEqual => order().is_ge().into(),
        _ => return None,
    })
}

/// `any`, which one true component decides, or `all`, which one false one does.
fn reduce(is_any: bool, components: &[Value]) -> Option<Value> {
    let (deciding, neutral) = if is_any { (Value::TRUE, Value::FALSE) } else { (Value::FALSE, Value::TRUE) };
    if components.contains(&deciding) {
        return Some(deciding);
    }
    components.iter().all(|&value| value == neutral).then_some(neutral)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_read_by_their_type() {
        let minus_two = u64::from(-2i32 as u32);
        let fold =
            |op, from, to, y| on_integers(op, from, to, minus_two, y).map(|bits| Literal::from_bits(to, bits).bits());
        assert_eq!(fold(Op::Less, Scalar::I32, Scalar::Bool, 1), Some(1));
        assert_eq!(fold(Op::Less, Scalar::U32, Scalar::Bool, 1), Some(0));
        assert_eq!(fold(Op::Shr, Scalar::I32, Scalar::I32, 33), Some(0xffff_ffff));
        assert_eq!(fold(Op::Shr, Scalar::U32, Scalar::U32, 33), Some(0x7fff_ffff));
        assert_eq!(fold(Op::Convert, Scalar::I32, Scalar::U64, minus_two), Some(-2i64 as u64));
        assert_eq!(fold(Op::Convert, Scalar::U32, Scalar::I64, minus_two), Some(minus_two));
        assert_eq!(fold(Op::Add, Scalar::F32, Scalar::F32, 0), None);
    }
}
