//! What is known of an integer that is no constant. It makes many of WGSL's clamps and masks needless.

use dixel_spec::{
    bitcode::{BinaryOp, CastOp},
    ops::DxOp,
};

use super::{Builder, Op, Val};

/// How many instructions back a bound is looked for.
const DEPTH: u32 = 4;

impl Builder {
    /// A number that the integer `value`, read as unsigned, never exceeds.
    pub(super) fn upper_bound(&self, value: Val) -> u64 {
        self.bound_within(value, DEPTH)
    }

    /// Whether its low bits show that the integer `value` is not `number`, as `2 * x + 1` is never 0.
    pub(super) fn never_equals(&self, value: Val, number: u64) -> bool {
        let (term, added) = self.with_constant(BinaryOp::Add, value).unwrap_or((value, 0));
        let low_zeros = self.with_constant(BinaryOp::Mul, term).map_or(0, |(_, factor)| factor.trailing_zeros());
        number.wrapping_sub(added).trailing_zeros() < low_zeros
    }

    fn bound_within(&self, value: Val, depth: u32) -> u64 {
        let (inst, any) = (&self[value], self[value].ty.mask());
        let of = |index: usize| self.bound_within(self.operands_of(inst)[index], depth - 1);
        let constant = |index: usize| self.as_bits(self.operands_of(inst)[index]);
        let bound = match inst.op {
            Op::Number => Some(inst.bits()),
            _ if depth == 0 => None,
            Op::Binary(BinaryOp::And) => Some(of(0).min(of(1))),
            Op::Binary(BinaryOp::Or | BinaryOp::Xor) => Some(u64::MAX >> (of(0) | of(1) | 1).leading_zeros()),
            Op::Binary(BinaryOp::Add) => of(1).checked_add(of(0)),
            Op::Binary(BinaryOp::Mul) => of(1).checked_mul(of(0)),
            Op::Binary(BinaryOp::Shl) => constant(1).and_then(|count| of(0).checked_mul(1 << (count % 64))),
            Op::Binary(BinaryOp::LShr) => Some(of(0) >> (constant(1).unwrap_or(0) % 64)),
            Op::Binary(BinaryOp::UDiv) => constant(1).and_then(|divisor| of(0).checked_div(divisor)),
            Op::Binary(BinaryOp::URem) => constant(1).and_then(|divisor| divisor.checked_sub(1)),
            Op::Cast(CastOp::ZExt) => Some(of(0)),
            Op::Select => Some(of(0).max(of(1))),
            Op::Call(DxOp::UMin) => Some(of(2).min(of(3))),
            Op::Call(DxOp::ThreadIdInGroup) => {
                self.threads.zip(constant(2)).map(|(threads, axis)| u64::from(threads[axis as usize]) - 1)
            }
            Op::Call(DxOp::FlattenedThreadIdInGroup) => self.threads.map(|[x, y, z]| u64::from(x * y * z) - 1),
            _ => None,
        };
        // Past the type's range it may have wrapped.
        bound.map_or(any, |bound| bound.min(any))
    }
}
