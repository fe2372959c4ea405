//! Whether a loop is sure to end.
//!
//! A counter wraps, so with an odd step it takes every value, with twice an odd step every second, and so on. The loop
//! ends if the values that fail its test are a run that such steps cannot pass over.

use dixel_ir::{
    Scalar, Types,
    op::{Nature, Op},
};

use super::rounds::{Round, RoundTables};
use crate::{JoinId, Kind, Operand, Operation, Program, Value};

/// The most constants that are added to a counter one by one. It keeps the search linear in the body's length.
const MAX_TERMS: usize = 16;
/// How many operations deep a bound may be computed within the loop, if it must stay the same.
const MAX_BOUND_DEPTH: u32 = 4;

/// The loop's body ends the program so far, and its phis have their second values.
pub fn is_counted(types: &Types, program: &Program, header: JoinId, tables: &mut RoundTables) -> bool {
    let Some(round) = Round::of(program, header, tables) else { return false };
    let search = Search { types, program, header, round };
    program.insts_from(header).iter().any(|inst| matches!(&inst.kind, Kind::Operation(test) if search.must_fail(test)))
}

struct Search<'a> {
    types: &'a Types,
    program: &'a Program,
    header: JoinId,
    round: Round<'a>,
}

impl Search<'_> {
    /// Whether it is a comparison that every round passes, but that a counter cannot pass for ever.
    fn must_fail(&self, test: &Operation) -> bool {
        let (Some(holds), &[left, right]) = (self.round.truth_of(test), self.program.operands_of(test)) else {
            return false;
        };
        let Some(scalar) = left.ty().numeric().map(|it| it.scalar).filter(|it| it.is_integer()) else { return false };
        let (left, right) =
            (self.round.followed(self.program.scalar_of(left)), self.round.followed(self.program.scalar_of(right)));
        let (low, high, is_strict) = match (test.op, holds) {
            (Op::Less, true) | (Op::GreaterEqual, false) => (left, right, true),
            (Op::LessEqual, true) | (Op::Greater, false) => (left, right, false),
            (Op::Greater, true) | (Op::LessEqual, false) => (right, left, true),
            (Op::GreaterEqual, true) | (Op::Less, false) => (right, left, false),
            (Op::NotEqual, true) | (Op::Equal, false) => {
                let meets =
                    |counter, other| self.hits_run(counter, scalar, 1) && self.is_invariant(other, MAX_BOUND_DEPTH);
                return meets(left, right) || meets(right, left);
            }
            _ => return false,
        };
        // A bound that is not known may be the last value, and may be another in each round.
        let above = self.rank(high, scalar).map_or(0, |rank| greatest_rank(scalar) - rank);
        let below = self.rank(low, scalar).unwrap_or(0);
        let fails_at = |counter, beyond: u64| self.hits_run(counter, scalar, beyond.saturating_add(is_strict.into()));
        fails_at(low, above) || fails_at(high, below)
    }

    /// Whether a value is the same in every round.
    fn is_invariant(&self, value: Value, depth: u32) -> bool {
        let value = self.program.resolve(value);
        if !self.round.computes(value) {
            return true;
        }
        let Some((_, operation, component)) = self.program.producer(value).filter(|_| depth > 0) else { return false };
        let is_invariant = |value| self.is_invariant(value, depth - 1);
        match *self.program.operands_of(operation) {
            [Operand::Resource(source), ref place @ ..] if operation.op == Op::BufferLoad => {
                let is_constant_buffer = self.types.resource(source.ty).is_some_and(|it| it.kind.has_rows());
                let indices = place.iter().flat_map(|&operand| self.program.scalars_of(operand));
                is_constant_buffer && indices.chain([&source.index]).copied().all(is_invariant)
            }
            ref operands if operation.op.nature() == Nature::Componentwise => {
                operands.iter().all(|operand| is_invariant(self.program.scalar_of(operand.component(component))))
            }
            _ => false,
        }
    }

    /// How many values of its type are less than a constant.
    fn rank(&self, value: Value, scalar: Scalar) -> Option<u64> {
        let sign = u64::from(scalar == scalar.signed()) << (scalar.bits() - 1);
        self.program.as_integer(value).map(|bits| bits ^ sign)
    }

    /// Whether `value` is a counter that comes to one of any `length` values in a row.
    fn hits_run(&self, value: Value, scalar: Scalar, length: u64) -> bool {
        let (counter, _) = self.as_sum(value);
        let Some(phi) = self.program.phi_of(counter).filter(|phi| phi.join == self.header) else { return false };
        let (base, step) = self.as_sum(self.program.incoming(phi, 1));
        let step = step & greatest_rank(scalar);
        base == counter && step != 0 && length >= 1 << step.trailing_zeros()
    }

    /// An integer as another and a constant that is added to it.
    fn as_sum(&self, value: Value) -> (Value, u64) {
        let terms = std::iter::successors(Some((self.round.followed(value), 0u64)), |&(value, sum)| {
            let (_, operation, component) = self.program.producer(value)?;
            let &[left, right] = self.program.operands_of(operation) else { return None };
            let [left, right] = match operation.op {
                Op::Add | Op::Sub => {
                    [left, right].map(|side| self.round.followed(self.program.scalar_of(side.component(component))))
                }
                _ => return None,
            };
            match (operation.op, self.program.as_integer(left), self.program.as_integer(right)) {
                (Op::Add, Some(constant), None) => Some((right, sum.wrapping_add(constant))),
                (Op::Add, _, Some(constant)) => Some((left, sum.wrapping_add(constant))),
                (Op::Sub, _, Some(constant)) => Some((left, sum.wrapping_sub(constant))),
                _ => None,
            }
        });
        terms.take(MAX_TERMS).last().unwrap_or((value, 0))
    }
}

fn greatest_rank(scalar: Scalar) -> u64 {
    u64::MAX >> (64 - scalar.bits())
}
