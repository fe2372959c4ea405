//! Structs, classes and enums.

use super::{Parser, attributes::Subject, declarations::Context};
use crate::{
    check::{Entity, ScopeKind},
    modifiers::Modifiers,
    report::{Result, fail, require},
    symbol::sym,
    token::{Kind, Marks},
    tree::Attribute,
    types::{StructId, StructMarks, Ty},
};

impl Parser<'_> {
    /// From the word `struct`, `class` or `interface` on.
    pub(super) fn struct_type(&mut self) -> Result<Ty> {
        let start = self.here();
        let word = self.advance();
        let is_class = word == sym::CLASS;
        let marks = self.struct_attributes()?;
        if matches!(self.token(1).symbol, sym::SCOPE | sym::LESS) {
            return self.qualified_struct();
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
        self.check.program.types.structs[id].marks |= marks;
        if is_defined {
            let declared = &mut self.check.program.types.structs[id];
            declared.is_interface = word == sym::INTERFACE;
            declared.is_anonymous = name == sym::EMPTY;
            self.struct_definition(id)?;
            self.check_definition_ends()?;
        }
        Ok(Ty::Struct(id))
    }

    /// The likes of `Outer::Inner`, and its definition if that follows.
    fn qualified_struct(&mut self) -> Result<Ty> {
        let path = self.path()?;
        let Some(Entity::Type(ty)) = path.entity else {
            fail!(path.span, "`{}` is no struct", self.check.text(path.name))
        };
        if let (Ty::Struct(id), Some(scope), sym::OPEN_BRACE | sym::COLON) = (ty, path.qualifier, self.peek()) {
            require!(self.check.scope_of(ty).is_none(), path.span, "{} is defined twice", self.check.quoted(ty));
            let scope = self.check.scope_for(Some(scope));
            let outer = std::mem::replace(&mut self.check.scope, scope);
            self.struct_definition(id)?;
            self.check.scope = outer;
        }
        Ok(ty)
    }

    /// Reports a missing `;` after a definition's brace, where the next declaration would pass for its variable.
    fn check_definition_ends(&mut self) -> Result<()> {
        let is_word = |ahead| self.token(ahead).kind == Kind::Name;
        let starts_line = self.token(0).marks.contains(Marks::STARTS_LINE);
        let starts_declaration = match self.peek() {
            sym::STRUCT | sym::CLASS | sym::ENUM | sym::CBUFFER | sym::NAMESPACE | sym::TEMPLATE | sym::VOID => true,
            sym::OPEN_BRACKET => starts_line,
            word if Modifiers::of(word).is_some() => is_word(1) && is_word(2),
            _ => starts_line && is_word(0) && is_word(1),
        };
        if starts_declaration { Err(self.lacking(sym::SEMICOLON)) } else { Ok(()) }
    }

    pub(super) fn struct_attributes(&mut self) -> Result<StructMarks> {
        let mark = |attribute: &Attribute| match attribute.name {
            "raypayload" => StructMarks::RAY_PAYLOAD,
            "nodetrackrwinputsharing" => StructMarks::TRACKS_SHARING,
            _ => StructMarks::empty(),
        };
        Ok(self.attributes(Subject::Declaration)?.iter().map(mark).collect())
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
        self.check.complete_struct(id, start)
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
        self.check_definition_ends()?;
        Ok(Ty::Enum(id))
    }
}
