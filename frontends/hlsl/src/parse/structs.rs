//! Structs, classes and enums.

use super::{Parser, attributes::Subject, declarations::Context};
use crate::{
    check::{Entity, ScopeKind},
    report::{Result, fail},
    symbol::sym,
    types::{StructId, Ty},
};

impl Parser<'_> {
    /// From the word `struct` or `class` on.
    pub(super) fn struct_type(&mut self) -> Result<Ty> {
        let (start, is_class) = (self.here(), self.advance() == sym::CLASS);
        let is_ray_payload = self.struct_attributes()?;
        if matches!(self.token(1).symbol, sym::SCOPE | sym::LESS) {
            return self.ty();
        }
        let (name, span) = if self.is_at_name() { self.name()? } else { (sym::EMPTY, start) };
        let is_defined = matches!(self.peek(), sym::OPEN_BRACE | sym::COLON);
        let known = match self.check.scopes.own(self.check.home(), name) {
            Some((Entity::Type(ty), _)) => Some(ty),
            _ if is_defined || self.peek() == sym::SEMICOLON => None,
            _ => self.check.lookup_tag(name),
        };
        let id = match known {
            Some(ty @ Ty::Struct(id)) if !is_defined || self.check.scope_of(ty).is_none() => id,
            _ if name == sym::EMPTY && !is_defined => return Err(self.unexpected("a name or `{`")),
            _ => {
                let text = if name == sym::EMPTY { "anon" } else { self.check.text(name) };
                let id = self.check.new_struct(self.check.qualified(text), is_class);
                self.check.declare(name, Entity::Type(Ty::Struct(id)), span).map(|()| id)?
            }
        };
        self.check.program.types.structs[id].is_ray_payload |= is_ray_payload;
        if is_defined {
            self.struct_definition(id)?;
        }
        Ok(Ty::Struct(id))
    }

    /// Tells whether `[raypayload]` is among them.
    pub(super) fn struct_attributes(&mut self) -> Result<bool> {
        Ok(self.attributes(Subject::Declaration)?.iter().any(|attribute| attribute.name == "raypayload"))
    }

    /// The bases and members.
    pub(super) fn struct_definition(&mut self, id: StructId) -> Result<()> {
        let (start, outer) = (self.here(), self.check.enter_struct(id));
        let mut separator = sym::COLON;
        while self.eat(std::mem::replace(&mut separator, sym::COMMA)) {
            let (span, base) = (self.here(), self.ty()?);
            self.check.add_base(id, base, self.since(span))?;
        }
        self.declarations(Context::Struct(id))?;
        self.check.scope = outer;
        self.check.program.types.complete(id).map_err(|error| error.at(start).fatal())
    }

    /// From the word `enum` on.
    pub(super) fn enum_type(&mut self) -> Result<Ty> {
        let start = self.here();
        self.advance();
        let is_scoped = self.eat(sym::CLASS) || self.eat(sym::STRUCT);
        let (name, span) = if self.is_at_name() { self.name()? } else { (sym::EMPTY, start) };
        if !matches!(self.peek(), sym::OPEN_BRACE | sym::COLON) {
            let Some(ty @ Ty::Enum(_)) = self.check.lookup_tag(name) else {
                fail!(span, "an enum must be defined where it is declared")
            };
            return Ok(ty);
        }
        let underlying = if self.eat(sym::COLON) { Some(self.ty()?) } else { None };
        let id = self.check.new_enum(name, underlying, is_scoped, span)?;
        self.expect(sym::OPEN_BRACE)?;
        let (outer, mut next) = (self.check.enter(ScopeKind::Block), 0i64);
        let enumerators = self.separated(sym::CLOSE_BRACE, |this| {
            let (name, span) = this.name()?;
            if this.eat(sym::ASSIGN) {
                next = this.assignment().and_then(|value| this.check.integer(value, "an enumerator"))?;
            }
            let entity = this.check.add_enumerator(id, name, next, span)?;
            next = next.wrapping_add(1);
            Ok((name, entity, span))
        })?;
        self.check.scope = outer;
        for (name, entity, span) in enumerators.into_iter().filter(|_| !is_scoped) {
            self.check.declare(name, entity, span)?;
        }
        Ok(Ty::Enum(id))
    }
}
