//! Functions and methods, and when their bodies are read.

use super::{Cursor, Parser, attributes::Subject, declarations::Context, types::Specifier};
use crate::{
    check::{Declarator, Header, ScopeId, ScopeKind, Scopes, TemplateArgument, TemplateId},
    report::{Diagnostic, Result, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::{Attribute, ExprId, FunctionId},
    vulkan::Holder,
};

#[derive(Clone)]
pub enum UnreadBody {
    /// A method's body sees all of its struct, so it waits for that to end.
    Method(Cursor, ScopeId),
    Instance(TemplateId, Vec<TemplateArgument>),
}

impl Parser<'_> {
    /// From the parameters up to the body.
    pub(super) fn header(
        &mut self,
        result: Specifier,
        name: Symbol,
        span: Span,
        mut attributes: Vec<Attribute>,
    ) -> Result<Header> {
        self.expect(sym::OPEN_PAREN)?;
        if self.peek() == sym::VOID && self.token(1).symbol == sym::CLOSE_PAREN {
            self.advance();
        }
        let body = self.check.suspend();
        let parameters = self.separated(sym::CLOSE_PAREN, Self::parameter);
        let (uses, parameters) = (self.check.resume(body), parameters?);
        self.eat(sym::CONST);
        let mut declarator = Declarator::new(name, span, result.ty, result.modifiers);
        self.double_attributes(&mut attributes)?;
        self.stated(&attributes, Holder::Function)?;
        if self.peek() == sym::OPEN_BRACKET {
            declarator.ty = self.dimensions(result.ty)?;
        }
        self.annotations(&mut declarator)?;
        Ok(Header { declarator, parameters, attributes, uses })
    }

    fn parameter(&mut self) -> Result<(Declarator, Option<ExprId>)> {
        let attributes = self.attributes(Subject::Declaration)?;
        let (start, specifier) = (self.here(), self.specifier()?);
        require!(
            !matches!(self.peek(), sym::STAR | sym::AMPERSAND),
            self.here(),
            "HLSL has no pointers or references; use `inout`"
        );
        let (name, span) = if self.is_at_name() { self.name()? } else { (sym::EMPTY, start) };
        let mut declarator = self.declarator(specifier, name, span)?;
        self.stated(&attributes, Holder::Parameter)?;
        if !attributes.is_empty() {
            declarator.annotate().attributes = attributes;
        }
        let default = self.default_argument(&mut declarator)?;
        Ok((declarator, default))
    }

    /// From the parameters on. Tells whether there is a body.
    pub(super) fn function(
        &mut self,
        result: Specifier,
        (name, span): (Symbol, Span),
        attributes: &[Attribute],
        context: Context,
        is_qualified: bool,
    ) -> Result<bool> {
        if let Context::Local { .. } = context {
            return self.local_function(result, name, span).map(|()| false);
        }
        let header = self.header(result, name, span, attributes.to_vec())?;
        let has_body = self.peek() == sym::OPEN_BRACE;
        let is_member = matches!(self.check.scopes.kind(self.check.home()), ScopeKind::Struct(_));
        let is_operator =
            !self.check.text(name).starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$');
        require!(is_member || !is_operator, span, "an operator can be overloaded only as a method");
        let id = self.check.declare_function(header, has_body && context != Context::OutsideMember, !is_qualified)?;
        match context {
            _ if !has_body => {}
            // A specialisation of the method has come first.
            Context::OutsideMember if self.check.program.functions[id].body.is_some() => self.skip_balanced()?,
            Context::Struct(_) | Context::OutsideMember => self.put_off_body(id, name, span)?,
            _ => self.body(id)?,
        }
        Ok(has_body)
    }

    /// A function that is declared inside another belongs to the namespace around them.
    #[cold]
    fn local_function(&mut self, result: Specifier, name: Symbol, span: Span) -> Result<()> {
        let misplaced = Diagnostic::new("a variable is initialised with `=`, and a function is defined outside others");
        let header = match self.header(result, name, span, Vec::new()) {
            Ok(header) if self.peek() != sym::OPEN_BRACE => header,
            Err(error) if error.is_fatal() => return Err(error),
            _ => return Err(misplaced.at(span)),
        };
        let scopes = &self.check.scopes;
        let namespace = scopes.chain(self.check.scope).find(|&it| matches!(scopes.kind(it), ScopeKind::Namespace(_)));
        self.check.scope = namespace.unwrap_or(Scopes::global());
        self.check.declare_function(header, false, true).map(drop)
    }

    fn put_off_body(&mut self, id: FunctionId, name: Symbol, span: Span) -> Result<()> {
        let earlier = self.unread_bodies.insert(id, UnreadBody::Method(self.cursor, self.check.scope));
        require!(earlier.is_none(), span, "`{}` is defined twice", self.check.text(name));
        // The methods of a template are read only if they are called.
        if !self.is_in_template() {
            self.wanted.push((id, None));
        }
        self.skip_balanced()
    }

    pub(super) fn body(&mut self, id: FunctionId) -> Result<()> {
        let (errors, outer) = (self.check.reports.error_count(), self.check.begin_body(id));
        let start = self.cursor;
        let read = self.check.declare_parameters(id).and_then(|()| self.statements());
        if let Err(refusal) = &read
            && refusal.is_unsupported()
        {
            self.check.program.functions[id].refusal = Some(refusal.clone());
            self.check.end_body(id, outer, None)?;
            self.rewind(start)?;
            return self.skip_balanced();
        }
        let is_whole = read.is_ok() && self.check.reports.error_count() == errors && !self.check.reports.has_repeats();
        read.and(self.check.end_body(id, outer, is_whole.then(|| Span::at(self.cursor.at - 1))))
    }

    pub(super) fn want(&mut self, id: FunctionId, site: Span) {
        if self.check.program.functions[id].body.is_none() && self.unread_bodies.contains_key(&id) {
            self.wanted.push((id, Some(site)));
        }
    }

    #[inline]
    pub(super) fn read_wanted_bodies(&mut self) -> Result<()> {
        let mut undefined = Vec::new();
        while !self.wanted.is_empty() {
            for (id, site) in std::mem::take(&mut self.wanted) {
                self.instance_site = site;
                self.find_definition(id)?;
                let read = match self.unread_bodies.remove(&id) {
                    Some(UnreadBody::Method(start, scope)) => self.detour(start, scope, |this| this.body(id)),
                    Some(UnreadBody::Instance(template, arguments)) if self.templates[template].is_defined => {
                        self.read_instance_body(id, template, &arguments)
                    }
                    body => {
                        undefined.extend(body.map(|body| (id, body)));
                        Ok(())
                    }
                };
                read.or_else(|error| self.check.reports.recover(error))?;
            }
        }
        self.instance_site = None;
        self.unread_bodies.extend(undefined);
        Ok(())
    }

    /// Reads the instances that were called before their templates were defined.
    pub(super) fn read_late_bodies(&mut self) -> Result<()> {
        let is_called = |function: &crate::tree::Function| function.is_called && function.body.is_none();
        let late = self.check.program.functions.iter().filter(|(_, function)| is_called(function));
        self.wanted = late.map(|(id, function)| (id, Some(function.span))).collect();
        self.read_wanted_bodies()
    }
}
