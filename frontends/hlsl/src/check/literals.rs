//! Expressions of numbers without a suffix, before HLSL 202x.
//!
//! DXC computes them in 64 bits until they meet a type. Most are folded as they are read. What remains has a choice in
//! it, as in `(c ? 0xFFFFFFFF : 0) > 5`. The IR gets such an expression in 32 bits unless that changes its value,
//! because 64 bits are a feature that a device may lack.

use dixel_ir::op::Op;
use rustc_hash::FxHashMap;

use super::{Checker, evaluate};
use crate::{
    arena::Few,
    builtin::Action,
    constant::Constant,
    fold,
    operator::Binary,
    tree::{ExprId, ExprKind, Unary},
    types::{Scalar, Shape, Ty},
};

/// The most nodes of a choice into which an operation is moved.
const LARGEST_CHOICE: usize = 128;

/// The type that a literal integer has where an intrinsic needs one, if it is written as one number.
fn written_type(value: i64) -> Scalar {
    match (value < 0, value.unsigned_abs() > u32::MAX.into()) {
        (false, false) => Scalar::Uint,
        (false, true) => Scalar::Uint64,
        (true, false) => Scalar::Int,
        (true, true) => Scalar::Int64,
    }
}

impl Checker<'_> {
    pub(super) fn scalar(&self, id: ExprId) -> Option<Scalar> {
        self.ty(id).numeric().map(|numeric| numeric.scalar)
    }

    /// The type of an argument that has no say in the type of its intrinsic's result.
    ///
    /// For a literal integer DXC goes by the spelling and not the value: `-1` is an `int`, but `1 - 2` is a `uint`.
    pub(super) fn standalone_type(&self, mut id: ExprId, scalar: Scalar) -> Scalar {
        if scalar != Scalar::LiteralInt {
            return scalar.concrete();
        }
        while let ExprKind::Convert(whole) | ExprKind::Swizzle(whole, _) = self.program[id].kind {
            id = whole;
        }
        match (self.spelled_types.get(&id), self.folded(id)) {
            (Some(&spelled), _) => spelled,
            (None, Some(Constant::Integer(value))) => written_type(value),
            (None, _) => Scalar::Uint,
        }
    }

    /// Notes what [`Self::standalone_type`] needs of an operation's result, and gives the result back.
    #[inline]
    pub(super) fn spelled_from(&mut self, result: ExprId, operands: &[ExprId], is_negation: bool) -> ExprId {
        if self.scalar(result) == Some(Scalar::LiteralInt) {
            let types = operands.iter().map(|&operand| self.standalone_type(operand, Scalar::LiteralInt));
            let spelled = match types.reduce(Scalar::combined) {
                Some(Scalar::Uint) if is_negation => Scalar::Int,
                Some(Scalar::Uint64) if is_negation => Scalar::Int64,
                combined => combined.unwrap_or(Scalar::Uint),
            };
            if spelled != self.standalone_type(result, Scalar::LiteralInt) {
                self.spelled_types.insert(result, spelled);
            }
        }
        result
    }

    /// Decides how the literal operands of a conversion or comparison are computed.
    pub(super) fn settle(&mut self, user: ExprId) {
        let parts = self.literal_parts(user);
        if self.is_narrowed(user, &parts) {
            return;
        }
        parts.iter().rev().chain([&user]).for_each(|&part| self.move_into_choice(part));
        let parts = self.literal_parts(user);
        let wide = match parts.first().and_then(|&first| self.scalar(first)) {
            Some(Scalar::LiteralInt) if self.needs_64_bits(user, &parts) => Scalar::Int64,
            Some(Scalar::LiteralFloat) if self.needs_doubles(user, &parts) => Scalar::Double,
            _ => return,
        };
        parts.into_iter().for_each(|part| self.retype(part, wide));
    }

    fn retype(&mut self, id: ExprId, scalar: Scalar) {
        if let Ty::Numeric(numeric) = self.ty(id) {
            self.program.exprs[id].ty = numeric.of(scalar).into();
        }
    }

    /// The operands that give an expression its value, and so not the condition of a choice.
    fn value_operands(&self, id: ExprId) -> Few<ExprId> {
        use ExprKind::*;
        match self.program[id].kind {
            Convert(only) | Swizzle(only, _) | Index(only, _) | Unary(_, only) | Comma(_, only) => {
                Few::from_slice(&[only])
            }
            Binary(_, first, second) | Conditional(_, first, second) | Select(_, first, second) => {
                Few::from_slice(&[first, second])
            }
            Intrinsic(Action::Op(Op::Select), operands) => Few::from_slice(&self.program[operands][1..]),
            Intrinsic(_, operands) | Construct(operands) => Few::from_slice(&self.program[operands]),
            _ => Few::new(),
        }
    }

    /// Everything beneath `user` that has the literal type of its operands. An operation comes before its operands.
    fn literal_parts(&self, user: ExprId) -> Few<ExprId> {
        let mut parts = self.value_operands(user);
        let scalar = parts.first().and_then(|&first| self.scalar(first));
        if !scalar.is_some_and(Scalar::is_literal) {
            return Few::new();
        }
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(self.value_operands(part).into_iter().filter(|&operand| self.scalar(operand) == scalar));
            next += 1;
        }
        parts
    }

    /// DXC itself computes scalar operators on plain choices in 32 bits, unless their result has 64 or is a `bool`.
    fn is_narrowed(&self, user: ExprId, parts: &[ExprId]) -> bool {
        let is_plain = |&part: &ExprId| {
            let kind = self.program[part].kind;
            self.ty(part).numeric().is_some_and(|ty| ty.shape == Shape::Scalar && ty.scalar == Scalar::LiteralInt)
                && matches!(
                    kind,
                    ExprKind::Constant(_) | ExprKind::Select(..) | ExprKind::Unary(..) | ExprKind::Binary(..)
                )
        };
        let is_operator =
            |&first: &ExprId| matches!(self.program[first].kind, ExprKind::Unary(..) | ExprKind::Binary(..));
        !matches!(self.scalar(user), Some(Scalar::Bool | Scalar::Int64 | Scalar::Uint64))
            && parts.first().is_some_and(is_operator)
            && parts.iter().all(is_plain)
    }

    /// The nodes of an expression that only chooses among constants and copies them to components.
    fn choice_parts(&self, id: ExprId) -> Option<Vec<ExprId>> {
        use ExprKind::*;
        let (mut parts, mut next) = (vec![id], 0);
        while let Some(&part) = parts.get(next) {
            let only_chooses = matches!(
                self.program[part].kind,
                Constant(_)
                    | Convert(_)
                    | Swizzle(..)
                    | Select(..)
                    | Conditional(..)
                    | Intrinsic(Action::Op(Op::Select), _)
            );
            if !only_chooses || self.scalar(part) != self.scalar(id) || parts.len() > LARGEST_CHOICE {
                return None;
            }
            parts.extend(self.value_operands(part));
            next += 1;
        }
        Some(parts)
    }

    /// Turns `f(c ? a : b, k)` into `c ? f(a, k) : f(b, k)`, folded, if all three are constants.
    fn move_into_choice(&mut self, id: ExprId) {
        let operands = self.value_operands(id);
        let Some(choices) = operands.iter().map(|&operand| self.choice_parts(operand)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let constants = |parts: &[ExprId]| -> Vec<_> {
            parts.iter().filter_map(|&part| Some((part, self.folded(part)?))).collect()
        };
        let leaves: Vec<_> = choices.iter().map(|parts| constants(parts)).collect();
        let mut varying = (0..leaves.len()).filter(|&position| leaves[position].len() > 1);
        let (chosen, None) = (varying.next().unwrap_or(0), varying.next()) else { return };
        let (Some(&operand), Some(to)) = (operands.get(chosen), self.ty(id).numeric()) else { return };
        let Some(from) = self.ty(operand).numeric().filter(|from| from.shape == to.shape) else { return };

        let mut arguments: Vec<_> = leaves.iter().map(|leaves| leaves[0].1).collect();
        let results = leaves[chosen].iter().map(|&(leaf, value)| {
            arguments[chosen] = value;
            Some((leaf, applied(self.program[id].kind, from.scalar, to.scalar, &arguments)?))
        });
        let Some(results) = results.collect::<Option<Vec<_>>>() else { return };
        if matches!(self.program[id].kind, ExprKind::Intrinsic(..)) {
            self.latest_folded_call = Some(self.span(id));
        }
        for (leaf, result) in results {
            self.program.exprs[leaf].kind = ExprKind::Constant(result);
        }
        choices[chosen].iter().for_each(|&part| self.retype(part, to.scalar));
        self.program.exprs[id].kind = self.program[operand].kind;
    }

    /// Whether some part may not fit an `int`, and the bits that it would lose can reach the result.
    fn needs_64_bits(&self, user: ExprId, parts: &[ExprId]) -> bool {
        let mut magnitudes = FxHashMap::<ExprId, u64>::default();
        let mut shows_high_bits = self.scalar(user).is_none_or(|to| !to.is_integer() || to.bits() == 64);
        for &part in parts.iter().rev() {
            let operands: Few<_> =
                self.value_operands(part).iter().filter_map(|it| magnitudes.get(it).copied()).collect();
            let largest = operands.iter().copied().max().unwrap_or(0);
            let kind = self.program[part].kind;
            let magnitude = match (kind, &*operands) {
                (ExprKind::Constant(Constant::Integer(value)), _) => value.unsigned_abs(),
                (ExprKind::Binary(Binary::Mul, ..), &[a, b]) => a.saturating_mul(b),
                (ExprKind::Binary(Binary::Shl, ..), &[a, b]) => a.saturating_mul(1 << b.min(63)).max(1 << b.min(63)),
                (ExprKind::Binary(Binary::Div | Binary::Rem | Binary::Shr, ..), &[a, _]) => a,
                (ExprKind::Binary(..), &[a, b]) => a.saturating_add(b).saturating_add(1),
                (ExprKind::Unary(Unary::Not, _), _) => largest.saturating_add(1),
                (ExprKind::Intrinsic(Action::Op(Op::ReverseBits), _), _) => u64::MAX,
                (ExprKind::Intrinsic(Action::Mul | Action::Op(Op::Mul | Op::Mad | Op::Dot), _), _) => {
                    largest.saturating_mul(largest).saturating_mul(4)
                }
                _ => largest,
            };
            magnitudes.insert(part, magnitude);
            shows_high_bits |= match kind {
                ExprKind::Binary(op, ..) => op.is_shift() || matches!(op, Binary::Div | Binary::Rem),
                ExprKind::Intrinsic(action, _) => action != Action::Op(Op::Select),
                _ => false,
            };
        }
        shows_high_bits && magnitudes.values().any(|&magnitude| magnitude > i32::MAX as u64)
    }

    /// Short of a `double`, 32 bits change only the rounding. DXIL has few operations on doubles.
    fn needs_doubles(&self, user: ExprId, parts: &[ExprId]) -> bool {
        use Op::*;
        let takes_doubles = |&part: &ExprId| match self.program[part].kind {
            ExprKind::Binary(op, ..) => op != Binary::Rem,
            ExprKind::Intrinsic(Action::Op(op), _) => {
                matches!(op, Select | Abs | Min | Max | Clamp | Saturate | Mul | Mad | Lerp | Step | SmoothStep)
            }
            ExprKind::Intrinsic(action, _) => matches!(action, Action::Rcp | Action::Scale(_)),
            _ => true,
        };
        self.scalar(user) == Some(Scalar::Double) && parts.iter().all(takes_doubles)
    }
}

/// The result of an operation on one component of each operand.
fn applied(kind: ExprKind, from: Scalar, to: Scalar, operands: &[Constant]) -> Option<Constant> {
    match (kind, operands) {
        (ExprKind::Convert(_), &[value]) => Some(value.converted(from, to)),
        (ExprKind::Unary(op, _), &[value]) => Some(evaluate::unary(op, from, value)),
        (ExprKind::Binary(op, ..), &[a, b]) => Constant::binary(op, from, a, b),
        (ExprKind::Intrinsic(action, _), _) => fold::late(action, from, operands),
        _ => None,
    }
}
