//! Literals, and expressions whose values must be known while checking.

use super::Checker;
use crate::{
    Version,
    constant::Constant,
    literal::{self, FloatSuffix, Number},
    report::{Diagnostic, Result, fail},
    symbol::Symbol,
    token::Span,
    tree::{Argument, ExprId, ExprKind},
    types::{Scalar, Ty},
};

impl Checker<'_> {
    pub fn constant(&mut self, value: Constant, ty: Ty, span: Span) -> ExprId {
        self.add(ExprKind::Constant(value), ty, span)
    }

    pub fn literal(&mut self, token: Symbol, span: Span) -> Result<ExprId> {
        let (value, ty) = self.scopes.literal(token).map_or_else(|| self.read_literal(token, span), Ok)?;
        let literal = self.constant(value, ty, span);
        if matches!(value, Constant::Integer(..0)) {
            self.spelled_types.insert(literal, Scalar::Int64);
        }
        Ok(literal)
    }

    fn read_literal(&mut self, token: Symbol, span: Span) -> Result<(Constant, Ty)> {
        let is_typed = self.is_at_least(Version::V202x);
        let (value, scalar) =
            match literal::number(self.text(token)).map_err(|problem| Diagnostic::new(problem).at(span))? {
                Number::Integer { value, is_unsigned, longs, is_decimal } => {
                    let may_be_unsigned = is_unsigned || !is_decimal;
                    let scalar = match longs {
                        0 if !is_unsigned && !is_typed => Scalar::LiteralInt,
                        // Before 202x the suffix alone decides, a `long` has 32 bits, and what does not fit is lost.
                        0 | 1 if !is_typed && may_be_unsigned => Scalar::Uint,
                        1 if !is_typed => Scalar::Int,
                        2 if !is_typed && !is_unsigned => Scalar::Int64,
                        0 if !is_unsigned && value <= i32::MAX as u64 => Scalar::Int,
                        0 if may_be_unsigned && value <= u32::MAX.into() => Scalar::Uint,
                        _ if is_unsigned || value > i64::MAX as u64 => Scalar::Uint64,
                        _ => Scalar::Int64,
                    };
                    (Constant::Integer(value as i64).fitted(scalar), scalar)
                }
                Number::Float { value, suffix } => {
                    let scalar = match suffix {
                        FloatSuffix::None if !is_typed => Scalar::LiteralFloat,
                        FloatSuffix::None | FloatSuffix::Float => Scalar::Float,
                        FloatSuffix::Half if self.target.has_native_16bit_types() => Scalar::Float16,
                        FloatSuffix::Half if is_typed => Scalar::WideHalf,
                        FloatSuffix::Half => Scalar::Float,
                        FloatSuffix::Double => Scalar::Double,
                    };
                    (Constant::Float(value).fitted(scalar), scalar)
                }
            };
        self.scopes.set_literal(token, value, Ty::scalar(scalar));
        Ok((value, Ty::scalar(scalar)))
    }

    pub fn integer(&self, id: ExprId, what: &str) -> Result<i64> {
        match self.evaluate(id) {
            Some(Constant::Integer(value)) => Ok(value),
            Some(_) => fail!(self.span(id), "{what} must be an integer, not {}", self.quoted(self.ty(id))),
            None => fail!(self.span(id), "{what} must be a constant integer"),
        }
    }

    pub fn integer_in(&self, id: ExprId, what: &str, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
        let value = self.integer(id, what)?;
        match u32::try_from(value) {
            Ok(value) if range.contains(&value) => Ok(value),
            _ => fail!(self.span(id), "{what} must be from {} to {}, not {value}", range.start(), range.end()),
        }
    }

    /// The text of a string literal.
    pub(super) fn unquoted(&self, literal: ExprId) -> String {
        self.tokens[self.span(literal).range()].iter().map(|token| literal::unquote(self.text(token.symbol))).collect()
    }

    /// The value of an attribute's argument, or of a subobject's.
    pub fn argument(&self, mut id: ExprId) -> Result<Argument> {
        if let (ExprKind::Global(global), Ty::String) = (self.program[id].kind, self.ty(id)) {
            id = self.program.globals[global].initializer.unwrap_or(id);
        }
        if let ExprKind::String = self.program[id].kind {
            return Ok(Argument::Text(self.unquoted(id)));
        }
        self.evaluate(id).map(Argument::Number).ok_or_else(|| Diagnostic::new("expected a constant").at(self.span(id)))
    }
}
