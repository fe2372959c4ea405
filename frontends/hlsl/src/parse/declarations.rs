//! Declarations of all kinds, and the variables among them.

use super::{Parser, attributes::Subject, types::Specifier};
use crate::{
    check::{Declarator, Entity, Initializer, ListItem, ScopeKind},
    modifiers::Modifiers,
    report::{Result, Warning, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::{Attribute, BlockId},
    types::{StructId, Ty},
};

const OF_EFFECTS: [&str; 6] =
    ["technique", "technique10", "technique11", "BlendState", "DepthStencilState", "RasterizerState"];

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Global(Option<BlockId>),
    Struct(StructId),
    /// `may_repeat` is for a `for` that has no scope of its own.
    Local {
        may_repeat: bool,
    },
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Result<()> {
        while !self.is_at_end() {
            self.recovering(|this| this.declaration(Context::Global(None)))?;
            self.read_wanted_bodies()?;
        }
        self.read_late_bodies()
    }

    /// Declarations between braces.
    pub(super) fn declarations(&mut self, context: Context) -> Result<()> {
        self.expect(sym::OPEN_BRACE)?;
        while self.peek() != sym::CLOSE_BRACE && !self.is_at_end() {
            self.recovering(|this| this.nested(|this| this.declaration(context)))?;
            if context == Context::Global(None) {
                self.read_wanted_bodies()?;
            }
        }
        self.expect(sym::CLOSE_BRACE)
    }

    fn declaration(&mut self, context: Context) -> Result<()> {
        let (attributes, is_global) = (self.attributes(Subject::Declaration)?, matches!(context, Context::Global(_)));
        match self.peek() {
            sym::SEMICOLON => self.expect(sym::SEMICOLON),
            sym::NAMESPACE if is_global => self.namespace(context),
            sym::CBUFFER | sym::TBUFFER if is_global => self.block(),
            sym::TEMPLATE => self.template(),
            sym::TYPEDEF | sym::USING | sym::STATIC_ASSERT => self.alias_or_assertion(),
            sym::PUBLIC | sym::PRIVATE | sym::PROTECTED => fail!(self.here(), "HLSL has no access control"),
            word if is_global
                && self.is_at_name()
                && Modifiers::of(word).is_none()
                && self.check.lookup(word).is_none() =>
            {
                self.special_declaration()
            }
            _ => {
                let specifier = self.specifier()?;
                self.declarators(specifier, attributes, context)
            }
        }
    }

    /// One that starts with a word that is no type.
    fn special_declaration(&mut self) -> Result<()> {
        let (start, word) = (self.here(), self.peek());
        if OF_EFFECTS.iter().any(|known| known.eq_ignore_ascii_case(self.check.text(word))) {
            self.check.warn(Warning::EffectsSyntax, start, "the techniques and states of effects are ignored");
            return self.skip_item().map(drop);
        }
        if !self.check.names_subobject(word) {
            return Err(self.expected_type());
        }
        self.advance();
        let (name, span) = self.name()?;
        self.expect(sym::ASSIGN)?;
        let mut items = Vec::new();
        self.initializer_list(&mut items)?;
        let values: Vec<_> = items.iter().filter_map(ListItem::value).collect();
        self.check.declare_subobject(word, name, &values, span)?;
        self.expect(sym::SEMICOLON)
    }

    fn namespace(&mut self, context: Context) -> Result<()> {
        self.advance();
        let (name, span) = if self.peek() == sym::OPEN_BRACE { (sym::EMPTY, self.here()) } else { self.name()? };
        if self.eat(sym::ASSIGN) {
            let path = self.path()?;
            let scope = self.scope_named(path.entity, path.name, path.span)?;
            self.check.declare(name, Entity::Namespace(scope), span)?;
            return self.expect(sym::SEMICOLON);
        }
        let outer = self.check.scope;
        self.check.scope = match self.check.scopes.own(outer, name) {
            _ if name == sym::EMPTY => outer,
            Some((Entity::Namespace(known), _)) => known,
            _ => {
                let scope = self.check.scopes.open(ScopeKind::Namespace(name), Some(outer));
                self.check.declare(name, Entity::Namespace(scope), span).map(|()| scope)?
            }
        };
        self.declarations(context)?;
        self.check.scope = outer;
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        let is_texture = self.advance() == sym::TBUFFER;
        let (name, span) = self.name()?;
        let mut declarator = Declarator::new(name, span, Ty::Void, Modifiers::empty());
        self.annotations(&mut declarator)?;
        let block = self.check.declare_block(declarator, is_texture)?;
        self.declarations(Context::Global(Some(block)))
    }

    pub(super) fn alias_or_assertion(&mut self) -> Result<()> {
        let start = self.here();
        match self.advance() {
            sym::TYPEDEF => {
                let specifier = self.specifier()?;
                loop {
                    let (name, span) = self.name()?;
                    let declarator = self.declarator(specifier, name, span)?;
                    declarator.allow(Modifiers::empty(), "a typedef")?;
                    self.check.declare(name, Entity::Type(declarator.ty), span)?;
                    if !self.eat(sym::COMMA) {
                        break;
                    }
                }
            }
            sym::USING => self.using()?,
            _ => {
                let arguments = self.arguments()?;
                let &[condition, ref message @ ..] = &arguments[..] else {
                    fail!(start, "an assertion needs a condition")
                };
                let message = message.first().map(|&text| self.check.argument(text)).transpose()?;
                let message = if let Some(crate::tree::Argument::Text(text)) = message { text } else { String::new() };
                require!(
                    self.check.integer(condition, "an assertion")? != 0,
                    self.check.span(condition),
                    "this assertion fails: {message}"
                );
            }
        }
        self.expect(sym::SEMICOLON)
    }

    fn using(&mut self) -> Result<()> {
        if self.token(1).symbol == sym::ASSIGN {
            let (name, span) = self.name()?;
            self.advance();
            let ty = self.ty()?;
            return self.check.declare(name, Entity::Type(ty), span);
        }
        let is_namespace = self.eat(sym::NAMESPACE);
        let (name, span, qualifier) = self.declared_name()?;
        let entity = self.check.lookup_after(qualifier, name);
        match entity {
            _ if is_namespace => {
                let imported = self.scope_named(entity, name, span)?;
                self.check.scopes.import(self.check.scope, imported);
                Ok(())
            }
            Some(Entity::Functions(set)) => {
                let overloads = self.check.scopes.overloads[set].members().to_vec();
                overloads.into_iter().try_for_each(|overload| self.check.add_overload(name, overload, span))
            }
            Some(entity) => self.check.declare(name, entity, span),
            None => Err(self.check.undeclared(name, span)),
        }
    }

    /// A name that is being declared, and the scope that it is said to belong to.
    pub(super) fn declared_name(&mut self) -> Result<(Symbol, Span, Option<crate::check::ScopeId>)> {
        let mut qualifier = self.eat(sym::SCOPE).then(crate::check::Scopes::global);
        loop {
            require!(
                !matches!(self.peek(), sym::STAR | sym::AMPERSAND),
                self.here(),
                "HLSL has no pointers or references"
            );
            let (name, span) = self.name_or_operator()?;
            if !self.eat(sym::SCOPE) {
                return Ok((name, span, qualifier));
            }
            let entity = self.check.lookup_after(qualifier, name);
            qualifier = Some(self.scope_named(entity, name, span)?);
        }
    }

    /// What follows a declaration's type, up to and including its end.
    pub(super) fn declarators(
        &mut self,
        specifier: Specifier,
        attributes: Vec<Attribute>,
        context: Context,
    ) -> Result<()> {
        if matches!(specifier.ty, Ty::Struct(_) | Ty::Enum(_)) && self.eat(sym::SEMICOLON) {
            return Ok(());
        }
        loop {
            require!(
                self.peek() != sym::COLON || !matches!(context, Context::Struct(_)),
                self.here(),
                "a bit field without a name is not supported"
            );
            let (outer, (name, span, qualifier)) = (self.check.scope, self.declared_name()?);
            self.check.scope = qualifier.unwrap_or(outer);
            if self.peek() == sym::OPEN_PAREN {
                require!(
                    !matches!(context, Context::Local { .. }),
                    span,
                    "a variable is initialised with `=`, and a function is declared outside others"
                );
                let header = self.header(specifier, name, span, attributes)?;
                self.function(header, qualifier.is_none(), matches!(context, Context::Struct(_)))?;
                self.check.scope = outer;
                return Ok(());
            }
            let declared =
                self.declarator(specifier, name, span).and_then(|it| self.variable(it, context, qualifier.is_some()));
            declared.inspect_err(|_| self.check.declare_broken(name, span))?;
            self.check.scope = outer;
            if !self.eat(sym::COMMA) {
                return self.expect(sym::SEMICOLON);
            }
        }
    }

    fn variable(&mut self, mut declarator: Declarator, context: Context, is_qualified: bool) -> Result<()> {
        let block = match context {
            Context::Local { may_repeat } => {
                let initializer = self.initializer()?;
                return self.check.declare_local(declarator, initializer, may_repeat);
            }
            Context::Struct(id) if !declarator.modifiers.contains(Modifiers::STATIC) => {
                let access = self.payload_access(&mut declarator)?;
                let width = self.eat(sym::COLON).then(|| self.assignment()).transpose()?;
                require!(self.peek() != sym::ASSIGN, self.here(), "a member cannot have an initialiser");
                return self.check.add_field(id, &declarator, width, access);
            }
            Context::Struct(_) => None,
            Context::Global(block) => block,
        };
        declarator.modifiers.set(Modifiers::STATIC, is_qualified || declarator.modifiers.contains(Modifiers::STATIC));
        if self.peek() == sym::ASSIGN && self.check.text(self.token(1).symbol) == "sampler_state" {
            self.advance();
            self.advance();
        }
        if self.peek() == sym::OPEN_BRACE {
            self.check.warn(Warning::EffectsSyntax, self.here(), "the states of effects are ignored");
            self.skip_balanced()?;
        }
        let body = self.check.suspend();
        let initializer = self.initializer();
        let uses = self.check.resume(body);
        self.check.declare_global(declarator, initializer?, uses, block)
    }

    pub(super) fn initializer(&mut self) -> Result<Option<Initializer>> {
        if !self.eat(sym::ASSIGN) {
            return Ok(None);
        }
        if self.peek() != sym::OPEN_BRACE {
            return Ok(Some(Initializer::Value(self.assignment()?)));
        }
        let (start, mut items) = (self.here(), Vec::new());
        self.initializer_list(&mut items)?;
        Ok(Some(Initializer::List(items, self.since(start))))
    }

    fn initializer_list(&mut self, items: &mut Vec<ListItem>) -> Result<()> {
        self.expect(sym::OPEN_BRACE)?;
        items.push(ListItem::Open);
        let item = |this: &mut Self| match this.peek() {
            sym::OPEN_BRACE => this.nested(|this| this.initializer_list(items)),
            _ => this.assignment().map(|value| items.push(ListItem::Value(value))),
        };
        self.each_separated(sym::CLOSE_BRACE, item)?;
        items.push(ListItem::Close);
        Ok(())
    }
}
