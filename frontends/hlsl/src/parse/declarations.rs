//! Declarations of all kinds, and the variables among them.

use super::{Parser, attributes::Subject, types::Specifier};
use crate::{
    Version,
    check::{Declarator, Entity, Initializer, ListItem, ScopeId, ScopeKind, Scopes},
    modifiers::Modifiers,
    report::{Result, Warning, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::{Argument, Attribute, BlockId, LocalId},
    types::{StructId, Ty},
    vulkan::Holder,
};

/// The words that start what only the effects framework reads, in any letter case.
const OF_EFFECTS: &str = "technique technique10 technique11 BlendState DepthStencilState RasterizerState \
    DepthStencilView RenderTargetView texture PixelShader VertexShader GeometryShader HullShader DomainShader \
    ComputeShader pixelfragment vertexfragment";

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Global(Option<BlockId>),
    Struct(StructId),
    /// Outside the struct template that it belongs to.
    OutsideMember,
    /// `may_repeat` is for a `for` that has no scope of its own.
    Local {
        may_repeat: bool,
    },
}

/// A local variable is declared after its initialiser, unless that names it.
#[derive(Clone, Copy)]
pub struct Newcomer {
    pub name: Symbol,
    span: Span,
    ty: Ty,
    modifiers: Modifiers,
    scope: ScopeId,
    declared: Option<LocalId>,
}

impl Parser<'_> {
    /// Those of the file that start before a token.
    pub(super) fn declarations_before(&mut self, token: usize) -> Result<()> {
        while self.cursor.at < token && !self.is_at_end() {
            self.recovering(|this| this.declaration(Context::Global(None)))?;
            self.read_wanted_bodies()?;
        }
        Ok(())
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

    pub(super) fn declaration(&mut self, context: Context) -> Result<()> {
        let (attributes, is_global) = (self.attributes(Subject::Declaration)?, matches!(context, Context::Global(_)));
        match self.peek() {
            sym::SEMICOLON => self.expect(sym::SEMICOLON),
            sym::NAMESPACE if is_global => self.namespace(context),
            sym::CBUFFER | sym::TBUFFER if is_global => self.block(context, &attributes),
            sym::TEMPLATE => self.template(),
            sym::SHARED if is_global && matches!(self.token(1).symbol, sym::CBUFFER | sym::TBUFFER) => {
                self.advance();
                self.block(context, &attributes)
            }
            sym::OPERATOR if matches!(context, Context::Struct(_)) => self.conversion_operator(),
            sym::USING => self.using(),
            sym::STATIC_ASSERT => self.assertion(),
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
        if OF_EFFECTS.split(' ').any(|known| known.eq_ignore_ascii_case(self.check.text(word))) {
            self.check.warn(Warning::EffectsSyntax, start, "the techniques and objects of effects are ignored");
            return self.skip_effect();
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

    fn conversion_operator(&mut self) -> Result<()> {
        let start = self.here();
        self.check.require_version(Version::V2021, "overloaded operators", start)?;
        self.advance();
        self.ty()?;
        self.check.warn(Warning::DxcFault, self.since(start), "as in DXC, no cast or conversion calls this operator");
        self.skip_item().map(drop)
    }

    fn skip_effect(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                sym::LESS => self.skip_effect_annotations()?,
                sym::ASSIGN | sym::SEMICOLON | sym::OPEN_BRACE => return self.skip_item().map(drop),
                _ => self.skip_balanced()?,
            }
        }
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
                if outer == Scopes::global() && self.check.text(name) == "dx" {
                    let built_in = self.check.dx_scope();
                    self.check.scopes.import(scope, built_in);
                }
                self.check.declare(name, Entity::Namespace(scope), span).map(|()| scope)?
            }
        };
        self.declarations(context)?;
        self.check.scope = outer;
        Ok(())
    }

    fn block(&mut self, context: Context, attributes: &[Attribute]) -> Result<()> {
        let outer = if let Context::Global(outer) = context { outer } else { None };
        let is_texture = self.advance() == sym::TBUFFER;
        let (name, span) = self.name()?;
        let mut declarator = Declarator::new(name, span, Ty::Void, Modifiers::empty());
        self.annotations(&mut declarator)?;
        declarator.annotate().vulkan = self.stated(attributes, Holder::Block)?;
        let block = self.check.declare_block(declarator, is_texture, outer)?;
        self.declarations(Context::Global(Some(block)))?;
        self.check.program.blocks[block].last_token = self.since(span).last;
        Ok(())
    }

    pub(super) fn assertion(&mut self) -> Result<()> {
        let start = self.here();
        self.advance();
        let arguments = self.arguments()?;
        let &[condition, ref message @ ..] = &arguments[..] else { fail!(start, "an assertion needs a condition") };
        let message = match message.first().map(|&text| self.check.argument(text)).transpose()? {
            Some(Argument::Text(text)) => text,
            _ => String::new(),
        };
        let holds = self.check.integer(condition, "an assertion")? != 0;
        require!(holds, self.check.span(condition), "this assertion fails: {message}");
        self.expect(sym::SEMICOLON)
    }

    /// From the word `using` on.
    pub(super) fn using(&mut self) -> Result<()> {
        self.advance();
        if self.token(1).symbol == sym::ASSIGN {
            let (name, span) = self.name()?;
            self.advance();
            let ty = self.ty()?;
            self.check.declare(name, Entity::Type(ty), span)?;
        } else if self.eat(sym::NAMESPACE) {
            let path = self.path()?;
            let imported = self.scope_named(path.entity, path.name, path.span)?;
            self.check.scopes.import(self.check.scope, imported);
        } else {
            self.eat(sym::TYPENAME);
            let (name, span, qualifier) = self.declared_name()?;
            let Some(entity) = self.check.lookup_after(qualifier, name) else {
                return Err(self.check.undeclared(qualifier, name, span));
            };
            self.check.declare_again(name, entity, span)?;
        }
        self.expect(sym::SEMICOLON)
    }

    /// What follows a declaration's type, up to and including its end.
    pub(super) fn declarators(
        &mut self,
        specifier: Specifier,
        attributes: Vec<Attribute>,
        context: Context,
    ) -> Result<()> {
        if self.eat(sym::SEMICOLON) {
            self.stated(&attributes, Holder::Other)?;
            return self.check.declare_nothing(specifier.ty, specifier.is_anonymous, self.here());
        }
        loop {
            let has_ended = self.one_declarator(specifier, &attributes, context)?;
            if has_ended {
                return Ok(());
            }
            if !self.eat(sym::COMMA) {
                return self.expect(sym::SEMICOLON);
            }
        }
    }

    /// Tells whether it had a body, which ends the declaration.
    fn one_declarator(&mut self, specifier: Specifier, attributes: &[Attribute], context: Context) -> Result<bool> {
        let outer = self.check.scope;
        let (name, span, qualifier) = match context {
            Context::Struct(_) if self.peek() == sym::COLON => (sym::EMPTY, self.here(), None),
            _ => self.declared_name()?,
        };
        self.check.scope = self.check.scope_for(qualifier);
        let mut has_body = false;
        if self.peek() == sym::OPEN_PAREN {
            has_body = self.function(specifier, (name, span), attributes, context, qualifier.is_some())?;
        } else {
            let holder = match context {
                Context::Global(_) => Holder::Global,
                Context::Struct(_) => Holder::Member,
                Context::OutsideMember | Context::Local { .. } => Holder::Other,
            };
            let declared = self.declarator(specifier, name, span).and_then(|mut declarator| {
                if !attributes.is_empty() {
                    declarator.annotate().vulkan = self.stated(attributes, holder)?;
                }
                self.variable(declarator, context, qualifier.is_some())
            });
            declared.inspect_err(|_| self.check.declare_broken(name, span))?;
        }
        self.check.scope = outer;
        Ok(has_body)
    }

    pub(super) fn variable(&mut self, mut declarator: Declarator, context: Context, is_qualified: bool) -> Result<()> {
        let block = match context {
            _ if declarator.modifiers.contains(Modifiers::TYPEDEF) => {
                declarator.allow(Modifiers::TYPEDEF, "a typedef")?;
                return self.check.declare(declarator.name, Entity::Type(declarator.ty), declarator.span);
            }
            Context::Local { may_repeat } => return self.local_variable(declarator, may_repeat),
            Context::Struct(id) if !declarator.modifiers.contains(Modifiers::STATIC) => {
                let access = self.payload_access(&mut declarator)?;
                let width = self.eat(sym::COLON).then(|| self.assignment()).transpose()?;
                require!(self.peek() != sym::ASSIGN, self.here(), "a member cannot have an initialiser");
                return self.check.add_field(id, &declarator, width, access);
            }
            Context::Struct(_) | Context::OutsideMember => None,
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

    fn local_variable(&mut self, declarator: Declarator, may_repeat: bool) -> Result<()> {
        let Declarator { name, span, ty, modifiers, .. } = declarator;
        let outer =
            self.newcomer.replace(Newcomer { name, span, ty, modifiers, scope: self.check.scope, declared: None });
        let initializer = self.initializer();
        let own = std::mem::replace(&mut self.newcomer, outer);
        match (own.and_then(|own| own.declared), initializer?) {
            (Some(local), Some(initializer)) => self.check.initialize_late(local, declarator, initializer),
            (_, initializer) => self.check.declare_local(declarator, initializer, may_repeat),
        }
    }

    /// Its name comes next, which is how `float x = x = 1` starts its value.
    #[cold]
    pub(super) fn declare_newcomer(&mut self) -> Result<()> {
        let Some(newcomer @ Newcomer { name, span, ty, modifiers, scope, declared: None }) = self.newcomer else {
            return Ok(());
        };
        let is_variable = !matches!(self.token(1).symbol, sym::OPEN_PAREN | sym::SCOPE);
        if is_variable && scope == self.check.scope && !modifiers.contains(Modifiers::STATIC) {
            let declared = self.check.declare_early(Declarator::new(name, span, ty, modifiers), self.here())?;
            self.newcomer = Some(Newcomer { declared, ..newcomer });
        }
        Ok(())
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
