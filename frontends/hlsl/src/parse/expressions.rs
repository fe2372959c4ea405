//! Expressions.

use super::Parser;
use crate::{
    arena::Few,
    check::Entity,
    operator::{Binary, Precedence},
    report::Result,
    symbol::sym,
    token::{Kind, Span},
    tree::{ExprId, ExprKind},
    types::Ty,
};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let mut value = self.assignment()?;
        while self.eat(sym::COMMA) {
            let next = self.assignment()?;
            value = self.check.comma(value, next);
        }
        Ok(value)
    }

    /// Reads between brackets, where `>` is an operator again.
    pub(super) fn enclosed(&mut self, read: impl FnOnce(&mut Self) -> Result<ExprId>) -> Result<ExprId> {
        let was_in_angles = std::mem::take(&mut self.is_in_angles);
        let value = read(self);
        self.is_in_angles = was_in_angles;
        value
    }

    pub(super) fn parenthesized(&mut self) -> Result<ExprId> {
        self.expect(sym::OPEN_PAREN)?;
        let value = self.enclosed(Self::expression)?;
        self.expect(sym::CLOSE_PAREN).map(|()| value)
    }

    fn bracketed(&mut self) -> Result<ExprId> {
        self.expect(sym::OPEN_BRACKET)?;
        let value = self.enclosed(Self::expression)?;
        self.expect(sym::CLOSE_BRACKET).map(|()| value)
    }

    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        self.nested(|this| {
            let left = this.binary(Precedence::LOWEST)?;
            if this.eat(sym::QUESTION) {
                let first = this.enclosed(Self::expression)?;
                this.expect(sym::COLON)?;
                let second = this.assignment()?;
                this.check.conditional(left, first, second)
            } else if this.eat(sym::ASSIGN) {
                let value = this.assignment()?;
                this.check.assign(left, value)
            } else if let Some(op) = Binary::of_assignment(this.peek()) {
                this.advance();
                let value = this.assignment()?;
                this.check.update(op, left, value, false, this.since(this.check.span(left)))
            } else {
                Ok(left)
            }
        })
    }

    fn binary(&mut self, above: Precedence) -> Result<ExprId> {
        let mut left = self.unary()?;
        while let Some(op) = Binary::of(self.peek()).filter(|op| op.precedence() > above) {
            if self.is_in_angles && matches!(op, Binary::Greater | Binary::Shr) {
                break;
            }
            let (operator, right) = (self.advance(), self.binary(op.precedence())?);
            left = match self.overloaded(left, operator, &[right], self.check.span(left)) {
                Some(call) => call?,
                None => self.check.binary(op, left, right)?,
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprId> {
        let start = self.here();
        match self.peek() {
            sym::PLUS | sym::MINUS | sym::TILDE | sym::BANG => {
                let (operator, operand) = (self.advance(), self.nested(Self::unary)?);
                self.overloaded(operand, operator, &[], start)
                    .unwrap_or_else(|| self.check.unary(operator, operand, self.since(start)))
            }
            sym::INCREMENT | sym::DECREMENT => {
                let (operator, operand) = (self.advance(), self.nested(Self::unary)?);
                self.check.step(operator, operand, false, self.since(start))
            }
            sym::SIZEOF => {
                self.advance();
                let ty = match self.try_cast()? {
                    Some(ty) => ty,
                    None => self.nested(Self::unary).map(|operand| self.check.ty(operand))?,
                };
                self.check.size_of(ty, self.since(start))
            }
            sym::OPEN_PAREN if let Some(ty) = self.try_cast()? => {
                let operand = self.nested(Self::unary)?;
                self.check.cast(operand, ty, self.since(start))
            }
            _ => self.primary().and_then(|value| self.postfix(value, start)),
        }
    }

    /// A type in parentheses, if that comes next.
    fn try_cast(&mut self) -> Result<Option<Ty>> {
        let start = self.cursor;
        let ty = self.eat(sym::OPEN_PAREN).then(|| self.nested(Self::try_type)).transpose()?.flatten();
        if ty.is_some() && self.eat(sym::CLOSE_PAREN) { Ok(ty) } else { self.rewind(start).map(|()| None) }
    }

    fn primary(&mut self) -> Result<ExprId> {
        let start = self.here();
        match (self.token(0).kind, self.peek()) {
            (Kind::Number | Kind::Character, _) => {
                let token = self.advance();
                self.check.literal(token, start)
            }
            (Kind::String, _) => {
                while self.token(0).kind == Kind::String {
                    self.advance();
                }
                Ok(self.check.add(ExprKind::String, Ty::String, self.since(start)))
            }
            (_, sym::OPEN_PAREN) => self.parenthesized(),
            (_, sym::TRUE | sym::FALSE) => {
                let value = self.advance() == sym::TRUE;
                Ok(self.check.constant(value.into(), Ty::BOOL, start))
            }
            (_, sym::THIS) => self.expect(sym::THIS).and_then(|()| self.check.this(start)),
            (_, sym::UNSIGNED | sym::SIGNED | sym::TYPENAME) => {
                self.specifier().and_then(|it| self.constructor(it.ty, start))
            }
            (_, word) if self.is_at_name() || matches!(word, sym::SCOPE | sym::OPERATOR) => self.named(),
            _ => Err(self.unexpected("an expression")),
        }
    }

    fn constructor(&mut self, ty: Ty, start: Span) -> Result<ExprId> {
        let mut arguments = self.arguments()?;
        self.check.call_type(ty, &mut arguments, self.since(start))
    }

    pub(super) fn arguments(&mut self) -> Result<Few<ExprId>> {
        self.expect(sym::OPEN_PAREN)?;
        let mut arguments = Few::new();
        self.each_separated(sym::CLOSE_PAREN, |this| this.assignment().map(|argument| arguments.push(argument)))?;
        Ok(arguments)
    }

    #[inline(always)]
    fn named(&mut self) -> Result<ExprId> {
        if self.newcomer.is_some_and(|newcomer| newcomer.name == self.peek()) {
            self.declare_newcomer()?;
        }
        // Most names are variables, which need no path.
        if self.is_at_plain_name()
            && let Some(variable @ (Entity::Local(_) | Entity::Global(_))) = self.check.lookup(self.peek())
        {
            let (span, name) = (self.here(), self.advance());
            return self.check.name(variable, name, span);
        }
        self.longer_name()
    }

    #[inline(never)]
    fn longer_name(&mut self) -> Result<ExprId> {
        let path = self.path()?;
        match (path.entity, self.peek()) {
            (Some(Entity::Type(ty)), sym::OPEN_PAREN) => self.constructor(ty, path.span),
            (Some(Entity::Functions(_)), sym::OPEN_PAREN | sym::LESS)
            | (None | Some(Entity::DxFunction(_)), sym::OPEN_PAREN) => self.call(&path),
            (Some(Entity::Heap { is_sampler }), sym::OPEN_BRACKET) => {
                let index = self.bracketed()?;
                self.check.heap_entry(is_sampler, index, self.since(path.span))
            }
            (Some(entity), _) => self.check.name(entity, path.name, path.span),
            (None, _) => Err(self.check.undeclared(path.qualifier, path.name, path.span)),
        }
    }

    fn postfix(&mut self, mut value: ExprId, start: Span) -> Result<ExprId> {
        loop {
            value = match self.peek() {
                sym::DOT => self.member(value, start)?,
                sym::OPEN_BRACKET => {
                    let index = self.bracketed()?;
                    let overloaded = self.overloaded(value, sym::INDEX_OPERATOR, &[index], start);
                    overloaded.unwrap_or_else(|| self.check.index(value, index, self.since(start)))?
                }
                sym::OPEN_PAREN => {
                    let arguments = self.arguments()?;
                    let Some(call) = self.overloaded(value, sym::CALL_OPERATOR, &arguments, start) else {
                        crate::report::fail!(
                            self.check.span(value),
                            "{} cannot be called",
                            self.check.quoted(self.check.ty(value))
                        )
                    };
                    call?
                }
                sym::INCREMENT | sym::DECREMENT => {
                    let operator = self.advance();
                    self.check.step(operator, value, true, self.since(start))?
                }
                _ => return Ok(value),
            };
        }
    }

    fn member(&mut self, object: ExprId, start: Span) -> Result<ExprId> {
        self.advance();
        self.eat(sym::TEMPLATE);
        let (name, span, qualifier) = self.declared_name()?;
        if self.check.has_planes(object, name) {
            let (plane, coordinates) = (self.bracketed()?, self.bracketed()?);
            return self.check.texel(object, plane, coordinates, self.since(start));
        }
        let (object, entity) = self.check.member_of(object, name);
        let entity = qualifier.map_or(entity, |scope| self.check.lookup_in(scope, name));
        match (entity, self.check.ty(object), self.peek()) {
            (Some(methods @ Entity::Functions(_)), _, sym::OPEN_PAREN | sym::LESS) => {
                self.call_method(object, methods, name, start)
            }
            (Some(Entity::DxFunction(function)), _, sym::OPEN_PAREN) => {
                let arguments = self.arguments()?;
                let call = self.check.call_dx_function(function, name, &arguments, self.since(start))?;
                Ok(self.check.comma(object, call))
            }
            (None, Ty::Object(_), sym::OPEN_PAREN | sym::LESS) if self.check.text(name) != "Length" => {
                self.call_built_in_method(object, name, start)
            }
            _ => self.check.member(object, entity, name, span),
        }
    }
}
