//! The expressions of `#if`.

use super::{Dialect, Preprocessor};
use crate::{
    limits,
    literal::{self, Number},
    operator::{Binary, Precedence},
    report::Result,
    symbol::sym,
    token::{Kind, Token},
};

#[derive(Clone, Copy)]
struct Integer {
    bits: i64,
    is_unsigned: bool,
}

impl From<bool> for Integer {
    fn from(value: bool) -> Self {
        Self { bits: value.into(), is_unsigned: false }
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn condition(&mut self, directive: Token) -> Result<bool> {
        let line = self.rest_of_line();

        self.read_next(&line, *line.last().unwrap_or(&directive));
        self.spare_line = line;
        let value = self.choice(true)?;
        let end = self.next()?;
        if end.kind != Kind::End {
            return Err(self.error(end, "expected an operator, or the end of the condition"));
        }

        Ok(value.bits != 0)
    }

    fn expect(&mut self, symbol: crate::symbol::Symbol) -> Result<()> {
        let token = self.next()?;
        if token.symbol == symbol {
            return Ok(());
        }
        let message = format!("expected `{}`", &self.sources.symbols[symbol]);
        Err(self.error(token, message))
    }

    fn nested(&mut self, token: Token, read: impl FnOnce(&mut Self) -> Result<Integer>) -> Result<Integer> {
        if self.depth >= limits::NESTING {
            return Err(self.past_limit(token, format_args!("the condition nests more than {} deep", limits::NESTING)));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Division by zero is an error only where the value `matters`.
    fn choice(&mut self, matters: bool) -> Result<Integer> {
        let condition = self.binary(Precedence::LOWEST, matters)?;
        let (token, holds) = (self.next()?, condition.bits != 0);
        if token.symbol != sym::QUESTION {
            self.pending.push(token);
            return Ok(condition);
        }
        self.nested(token, |this| {
            let first = this.choice(matters && holds)?;
            this.expect(sym::COLON)?;
            let second = this.choice(matters && !holds)?;
            Ok(Integer { is_unsigned: first.is_unsigned || second.is_unsigned, ..if holds { first } else { second } })
        })
    }

    fn binary(&mut self, above: Precedence, matters: bool) -> Result<Integer> {
        let mut left = self.unary(matters)?;
        loop {
            let token = self.next()?;
            let Some(op) = Binary::of(token.symbol).filter(|op| op.precedence() > above) else {
                self.pending.push(token);
                return Ok(left);
            };
            let is_decided = op.is_logical() && (left.bits != 0) == (op == Binary::LogicalOr);
            let right = self.nested(token, |this| this.binary(op.precedence(), matters && !is_decided))?;
            let is_unsigned = left.is_unsigned || (right.is_unsigned && !op.is_shift());
            left = match op.on_integers(left.bits, right.bits, is_unsigned) {
                None if matters => return Err(self.error(token, "this divides by zero")),
                bits => Integer { bits: bits.unwrap_or(0), is_unsigned: is_unsigned && !op.gives_bool() },
            };
        }
    }

    fn unary(&mut self, matters: bool) -> Result<Integer> {
        let token = self.next()?;
        match (token.kind, token.symbol) {
            (_, sym::OPEN_PAREN) => {
                let value = self.nested(token, |this| this.choice(matters))?;
                self.expect(sym::CLOSE_PAREN).map(|()| value)
            }
            (_, sym::PLUS | sym::MINUS | sym::TILDE | sym::BANG) => {
                let value = self.nested(token, |this| this.unary(matters))?;
                Ok(match token.symbol {
                    sym::MINUS => Integer { bits: value.bits.wrapping_neg(), ..value },
                    sym::TILDE => Integer { bits: !value.bits, ..value },
                    sym::BANG => (value.bits == 0).into(),
                    _ => value,
                })
            }
            (_, sym::DEFINED) => self.defined(),
            (_, sym::HAS_INCLUDE) => self.has_include(token),
            // In GLSL, as in C, `true` is a name like any other.
            (Kind::Name, name) => Ok((name == sym::TRUE && self.dialect != Dialect::Glsl).into()),
            (Kind::Character | Kind::Number, _) => match literal::number(self.text(token)) {
                Ok(Number::Integer { value, is_unsigned, .. }) => {
                    Ok(Integer { bits: value as i64, is_unsigned: is_unsigned || (value as i64) < 0 })
                }
                Ok(Number::Float { .. }) => Err(self.error(token, "a condition cannot hold a float")),
                Err(problem) => Err(self.error(token, problem)),
            },
            _ => Err(self.error(token, "expected a value in the condition")),
        }
    }

    fn defined(&mut self) -> Result<Integer> {
        let first = self.next_raw()?;
        let name = if first.symbol == sym::OPEN_PAREN { self.next_raw()? } else { first };
        if name.kind != Kind::Name {
            return Err(self.error(name, "expected the name of a macro"));
        }
        if first.symbol == sym::OPEN_PAREN {
            self.expect(sym::CLOSE_PAREN)?;
        }
        Ok(self.macros.is_defined(name.symbol).into())
    }

    fn has_include(&mut self, operator: Token) -> Result<Integer> {
        self.expect(sym::OPEN_PAREN)?;
        let mut tokens = Vec::new();
        while let token = self.next()?
            && token.symbol != sym::CLOSE_PAREN
        {
            if token.kind == Kind::End {
                return Err(self.error(token, "expected `)`"));
            }
            tokens.push(token);
        }
        let name = self.header_name(&tokens, operator)?;
        Ok(self.find(&name, operator)?.is_some().into())
    }
}
