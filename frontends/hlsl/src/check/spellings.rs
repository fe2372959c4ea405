//! Choosing among overloads that differ only in how their types are spelled, as `min10float` and `min16float` do.
//!
//! Operators work on scalars and forget spellings, so an argument's is worked out here, when a choice needs it.

use super::{Checker, Header};
use crate::{
    operator::Binary,
    token::{Kind, Span},
    tree::{ExprId, ExprKind, FunctionId},
    types::{Numeric, Spelling, Ty},
};

/// Bounds the work, which doubles with each level.
const DEEPEST: u32 = 8;

impl Checker<'_> {
    pub(super) fn is_spelled_as(&self, function: FunctionId, header: &Header) -> bool {
        let spelling = |ty: Ty| ty.numeric().map(|numeric| numeric.spelling);
        let mut pairs = self.written_parameters(function).iter().zip(&header.parameters);
        pairs.all(|(&own, (other, _))| spelling(self.program.locals[own].ty) == spelling(other.ty))
    }

    /// Gives the result of a cast the cast's spelling and span. `is_new` says that the cast has made its node.
    pub(super) fn respelled(&mut self, value: ExprId, is_new: bool, ty: Numeric, span: Span) -> ExprId {
        match self.program[value].kind {
            kind if is_new => self.add(kind, ty, span),
            _ if self.spelling(value, DEEPEST) == Some(ty.spelling) => value,
            kind @ ExprKind::Constant(_) => self.add(kind, ty, span),
            _ => self.add(ExprKind::Convert(value), ty, span),
        }
    }

    /// The one function whose parameters are spelled as its arguments are.
    #[cold]
    pub(super) fn spelled_alike(
        &self,
        tied: impl Iterator<Item = FunctionId>,
        arguments: &[ExprId],
    ) -> Option<FunctionId> {
        let spellings: Vec<_> = arguments.iter().map(|&argument| self.spelling(argument, DEEPEST)).collect();
        let mut alike = tied.filter(|&function| {
            let parameters = self.written_parameters(function).iter().map(|&it| self.program.locals[it].ty.numeric());
            parameters.zip(arguments).zip(&spellings).all(|((parameter, &argument), &spelling)| {
                let has_scalar = parameter.map(|it| it.scalar) == self.ty(argument).numeric().map(|it| it.scalar);
                !has_scalar || parameter.map(|it| it.spelling) == spelling
            })
        });
        alike.next().filter(|_| alike.next().is_none())
    }

    /// `None` if it is not known.
    fn spelling(&self, id: ExprId, depth: u32) -> Option<Spelling> {
        use ExprKind::*;
        let (own, depth) = (self.ty(id).numeric()?, depth.checked_sub(1)?);
        match self.program[id].kind {
            _ if own.scalar.bits() != 16 => Some(own.spelling),
            Local(_) | Global(_) | Field(..) | Call(..) | Construct(_) | Assign(..) | Update { .. } => {
                Some(own.spelling)
            }
            Convert(source) if self.span(source) == self.span(id) && self.scalar(source) == Some(own.scalar) => {
                self.spelling(source, depth)
            }
            Constant(_) | Convert(_) if self.is_written_out(id) => Some(own.spelling),
            Index(whole, _) if self.ty(whole).numeric().is_none() => Some(own.spelling),
            Index(operand, _) | Swizzle(operand, _) | Unary(_, operand) | Comma(_, operand) => {
                self.spelling(operand, depth)
            }
            Binary(op, shifted, _) if op.is_shift() => self.spelling(shifted, depth),
            Binary(_, first, second) | Conditional(_, first, second) | Select(_, first, second) => {
                self.widest_spelling(&[first, second], depth)
            }
            Intrinsic(_, operands) => self.widest_spelling(&self.program[operands], depth),
            _ => None,
        }
    }

    fn widest_spelling(&self, operands: &[ExprId], depth: u32) -> Option<Spelling> {
        let has_say = |&operand: &ExprId| !self.takes_any_spelling(operand);
        let spellings = operands.iter().copied().filter(has_say).map(|operand| self.spelling(operand, depth));
        spellings.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// Whether a constant or conversion is a name or a cast, and not the result of an operator.
    fn is_written_out(&self, id: ExprId) -> bool {
        self.tokens[self.span(id).range()].iter().all(|token| Binary::of(token.symbol).is_none())
    }

    /// Whether an operand is a literal without a width, or has been converted from another scalar without a cast.
    fn takes_any_spelling(&self, id: ExprId) -> bool {
        match self.program[id].kind {
            ExprKind::Convert(source) if self.span(source) == self.span(id) => {
                self.scalar(source) != self.scalar(id) || self.takes_any_spelling(source)
            }
            ExprKind::Constant(_) => self.tokens[self.span(id).range()]
                .iter()
                .all(|token| token.kind != Kind::Name && !self.text(token.symbol).ends_with(['h', 'H'])),
            _ => false,
        }
    }
}
