//! Atomic operations, and how they order other accesses.

use dixel_preprocessor::{
    report::{Result, fail},
    token::Span,
};
use spirv::{Op, Scope};

use crate::{expressions::Expr, parser::Parser, types::Ty, writer::Id};

/// How many values an operation takes after its place.
pub fn value_count(op: Op) -> usize {
    match op {
        Op::AtomicLoad => 0,
        Op::AtomicCompareExchange => 2,
        _ => 1,
    }
}

/// How many arguments state an operation's scope and semantics, where they are stated.
pub fn order_count(op: Op) -> usize {
    if op == Op::AtomicCompareExchange { 5 } else { 3 }
}

impl Parser<'_> {
    /// `stated` is empty, or a scope and then the bits of the semantics.
    pub(super) fn scope_and_semantics(&mut self, stated: &[Expr]) -> Result<[Id; 2]> {
        let word = |value: &Expr| match value.atoms() {
            Some([atom]) => Ok(atom.integer() as u32),
            _ => fail!(value.span, "expected a constant integer"),
        };
        let scope = stated.first().map_or(Ok(Scope::Device as u32), word)?;
        let semantics = stated.iter().skip(1).try_fold(0, |all, value| word(value).map(|bits| all | bits))?;
        Ok([scope, semantics].map(|word| self.writer.word(word)))
    }

    /// `given` are the pointer and the values, with the expected one first.
    pub(super) fn atomic(&mut self, op: Op, ty: &Ty, given: &[Id], order: &[Expr], span: Span) -> Result<Id> {
        let [scope, semantics] = self.scope_and_semantics(order)?;
        let operands = match *given {
            [pointer, expected, value] => vec![pointer, scope, semantics, semantics, value, expected],
            _ => [&[given[0], scope, semantics], &given[1..]].concat(),
        };
        if op == Op::AtomicStore {
            self.code.at(span).put(op, &operands);
            return Ok(0);
        }
        Ok(self.emit(span, op, ty, &operands))
    }
}
