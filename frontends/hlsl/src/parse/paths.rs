//! Qualified names.

use super::Parser;
use crate::{
    check::{Entity, ScopeId, Scopes, TemplateId},
    report::{Diagnostic, Result, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    types::Ty,
};

/// A name, perhaps qualified, and what it means.
pub struct Path {
    pub name: Symbol,
    pub span: Span,
    pub entity: Option<Entity>,
    pub qualifier: Option<ScopeId>,
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn is_at_plain_name(&self) -> bool {
        self.is_at_name() && !matches!(self.token(1).symbol, sym::SCOPE | sym::LESS)
    }

    #[inline(always)]
    pub(super) fn path(&mut self) -> Result<Path> {
        if self.is_at_plain_name()
            && let entity = self.check.lookup(self.peek())
            && !matches!(entity, Some(Entity::Generic(_) | Entity::Template(_)))
        {
            let span = self.here();
            return Ok(Path { name: self.advance(), span, entity, qualifier: None });
        }
        self.long_path()
    }

    /// One with qualifiers or a template's arguments.
    fn long_path(&mut self) -> Result<Path> {
        let (start, mut qualifier) = (self.here(), self.eat(sym::SCOPE).then(Scopes::global));
        loop {
            if qualifier.is_some() {
                self.eat(sym::TEMPLATE);
            }
            let (name, span) = self.name_or_operator()?;
            let entity = self.check.lookup_after(qualifier, name);
            let entity = entity.map(|entity| self.with_arguments(entity, span)).transpose()?;
            if !self.eat(sym::SCOPE) {
                return Ok(Path { name, span: self.since(start), entity, qualifier });
            }
            qualifier = Some(self.scope_named(entity, name, span)?);
        }
    }

    /// A name that is being declared or selected, and the scope that it is said to belong to.
    #[inline(always)]
    pub(super) fn declared_name(&mut self) -> Result<(Symbol, Span, Option<ScopeId>)> {
        if self.is_at_plain_name() {
            let span = self.here();
            return Ok((self.advance(), span, None));
        }
        self.long_declared_name()
    }

    fn long_declared_name(&mut self) -> Result<(Symbol, Span, Option<ScopeId>)> {
        let mut qualifier = self.eat(sym::SCOPE).then(Scopes::global);
        loop {
            require!(
                !matches!(self.peek(), sym::STAR | sym::AMPERSAND),
                self.here(),
                "HLSL has no pointers or references"
            );
            let (name, span) = self.name_or_operator()?;
            let entity = match self.peek() {
                sym::SCOPE => self.check.lookup_after(qualifier, name),
                sym::LESS if let Some(template) = self.qualifying_template(qualifier, name)? => {
                    Some(self.with_arguments(Entity::Template(template), span)?)
                }
                _ => return Ok((name, span, qualifier)),
            };
            self.expect(sym::SCOPE)?;
            qualifier = Some(self.scope_named(entity, name, span)?);
        }
    }

    /// The template that a name means, if its arguments come next and `::` after them.
    pub(super) fn qualifying_template(
        &mut self,
        qualifier: Option<ScopeId>,
        name: Symbol,
    ) -> Result<Option<TemplateId>> {
        let Some(template) = self.check.lookup_after(qualifier, name).and_then(|entity| self.template_of(entity))
        else {
            return Ok(None);
        };
        let start = self.cursor;
        self.skip_template_arguments()?;
        let is_qualifier = self.peek() == sym::SCOPE;
        self.rewind(start)?;
        Ok(is_qualifier.then_some(template))
    }

    /// Inside a template its name alone means the instance, but may still take arguments.
    pub(super) fn template_of(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(template),
            Entity::Type(Ty::Struct(id)) => self.origins.get(&id).map(|&(origin, _)| origin),
            _ => None,
        }
    }

    pub(super) fn scope_named(&self, entity: Option<Entity>, name: Symbol, span: Span) -> Result<ScopeId> {
        match entity {
            Some(Entity::Namespace(scope)) => Ok(scope),
            Some(Entity::Type(ty)) if let Some(scope) = self.check.scope_of(ty) => Ok(scope),
            Some(Entity::Broken) => Err(Diagnostic::repeated()),
            Some(_) => fail!(span, "`{}` has no members", self.check.text(name)),
            None => Err(self.check.undeclared(None, name, span)),
        }
    }

    /// Turns a template, with the arguments that follow it, into a type or a variable.
    #[inline]
    fn with_arguments(&mut self, entity: Entity, name: Span) -> Result<Entity> {
        let template = match entity {
            Entity::Generic(generic) => {
                let arguments = self.template_arguments()?;
                return self.check.generic(generic, &arguments, self.since(name)).map(Entity::Type);
            }
            Entity::Template(template) => template,
            _ if self.peek() == sym::LESS
                && let Some(template) = self.template_of(entity) =>
            {
                template
            }
            _ => return Ok(entity),
        };
        let arguments = self.template_arguments()?;
        self.instance(template, &arguments, self.since(name))
    }

    #[inline(always)]
    pub(super) fn name_or_operator(&mut self) -> Result<(Symbol, Span)> {
        if self.peek() == sym::OPERATOR { self.operator_name() } else { self.name() }
    }

    #[cold]
    fn operator_name(&mut self) -> Result<(Symbol, Span)> {
        let start = self.here();
        self.advance();
        self.check.require_version(crate::Version::V2021, "overloaded operators", start)?;
        let name = match self.advance() {
            sym::OPEN_PAREN => self.expect(sym::CLOSE_PAREN).map(|()| sym::CALL_OPERATOR)?,
            sym::OPEN_BRACKET => self.expect(sym::CLOSE_BRACKET).map(|()| sym::INDEX_OPERATOR)?,
            name if matches!(name, sym::TILDE | sym::BANG) || crate::operator::Binary::of(name).is_some() => name,
            _ => fail!(self.since(start), "this operator cannot be overloaded"),
        };
        Ok((name, self.since(start)))
    }
}
