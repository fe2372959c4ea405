//! Calls, and which functions each may mean.

use super::{Parser, paths::Path};
use crate::{
    check::{Entity, Overload, Overloads, ScopeKind, Scopes, TemplateArgument},
    report::{Result, fail},
    symbol::{Symbol, sym},
    token::Span,
    tree::{ExprId, ExprKind, FunctionId},
    types::Ty,
};

/// A call, before its function is chosen.
struct Call<'a> {
    name: Symbol,
    object: Option<ExprId>,
    /// `None` if there are no angle brackets.
    stated: Option<&'a [TemplateArgument]>,
    arguments: &'a [ExprId],
    span: Span,
}

impl Parser<'_> {
    fn stated_arguments(&mut self) -> Result<Option<Vec<TemplateArgument>>> {
        (self.peek() == sym::LESS).then(|| self.template_arguments()).transpose()
    }

    pub(super) fn call(&mut self, path: &Path) -> Result<ExprId> {
        let (stated, arguments, name) = (self.stated_arguments()?, self.arguments()?, path.name);
        let (span, mut overloads) = (self.since(path.span), Overloads::new());
        match (path.qualifier, path.entity) {
            (Some(_), entity) => {
                entity.into_iter().for_each(|entity| self.check.scopes.add_overloads(entity, &mut overloads))
            }
            (None, None) => {}
            (None, _) => self.check.scopes.visible_overloads(self.check.scope, name, &mut overloads),
        }
        let is_method = overloads.first().is_some_and(|&set| match self.check.scopes.overloads[set].members()[0] {
            Overload::Function(id) => self.check.program.functions[id].owner.is_some(),
            Overload::Template(id) => {
                matches!(
                    self.check.scopes.kind(self.check.scopes.home(self.templates[id].form.scope)),
                    ScopeKind::Struct(_)
                )
            }
        });
        // As in DXC, an intrinsic that takes the arguments wins over the user's own functions.
        let may_be_intrinsic =
            !is_method && stated.is_none() && path.qualifier.is_none_or(|scope| scope == Scopes::global());
        let intrinsic = match self.check.dx_function(path.qualifier, name) {
            Some(function) if !is_method => Some(self.check.call_dx_function(function, name, &arguments, span)),
            _ => may_be_intrinsic.then(|| self.check.call_intrinsic(name, &arguments, span)).flatten(),
        };
        if let Some(Ok(call)) = intrinsic {
            return Ok(call);
        }
        if path.qualifier.is_none() && !is_method {
            self.add_overloads_beside(name, &arguments, &mut overloads);
        }
        if overloads.is_empty() {
            return intrinsic.unwrap_or_else(|| Err(self.check.undeclared(path.qualifier, name, path.span)));
        }
        self.resolve(&overloads, &Call { name, object: None, stated: stated.as_deref(), arguments: &arguments, span })
    }

    /// Adds the functions from the namespaces of the arguments' types.
    fn add_overloads_beside(&self, name: Symbol, arguments: &[ExprId], overloads: &mut Overloads) {
        let scopes = &self.check.scopes;
        for scope in arguments.iter().filter_map(|&argument| self.check.scope_of(self.check.ty(argument))) {
            let namespace = scopes.chain(scope).find(|&scope| matches!(scopes.kind(scope), ScopeKind::Namespace(_)));
            namespace
                .and_then(|scope| scopes.own(scope, name))
                .into_iter()
                .for_each(|(entity, _)| scopes.add_overloads(entity, overloads));
        }
    }

    pub(super) fn call_method(&mut self, object: ExprId, methods: Entity, name: Symbol, start: Span) -> Result<ExprId> {
        let (stated, arguments, mut overloads) = (self.stated_arguments()?, self.arguments()?, Overloads::new());
        self.check.scopes.add_overloads(methods, &mut overloads);
        self.resolve(
            &overloads,
            &Call {
                name,
                object: Some(object),
                stated: stated.as_deref(),
                arguments: &arguments,
                span: self.since(start),
            },
        )
    }

    pub(super) fn call_built_in_method(&mut self, object: ExprId, name: Symbol, start: Span) -> Result<ExprId> {
        let given = match self.template_arguments()?[..] {
            [] => None,
            [TemplateArgument::Type(ty)] => Some(ty),
            _ => fail!(self.since(start), Syntax, "expected one type between the angle brackets"),
        };
        let arguments = self.arguments()?;
        self.check.call_built_in_method(object, name, given, &arguments, self.since(start))
    }

    /// The call of an operator's method, if the object is a struct that has one.
    #[inline]
    pub(super) fn overloaded(
        &mut self,
        object: ExprId,
        name: Symbol,
        arguments: &[ExprId],
        start: Span,
    ) -> Option<Result<ExprId>> {
        let Ty::Struct(_) = self.check.ty(object) else { return None };
        let mut overloads = Overloads::new();
        let methods = self.check.member_of(object, name).1?;
        self.check.scopes.add_overloads(methods, &mut overloads);
        Some(self.resolve(
            &overloads,
            &Call { name, object: Some(object), stated: None, arguments, span: self.since(start) },
        ))
    }

    fn resolve(&mut self, overloads: &Overloads, call: &Call) -> Result<ExprId> {
        if call.arguments.iter().any(|&argument| matches!(self.check.program[argument].kind, ExprKind::String)) {
            let arguments = call.arguments.iter().map(|&it| self.check.characters(it)).collect::<Result<Vec<_>>>()?;
            return self.resolve(overloads, &Call { arguments: &arguments, ..*call });
        }
        let callee = self.callee(overloads, call)?;
        self.want(callee, call.span);
        if call.arguments.len() < self.check.written_parameters(callee).len() {
            let arguments = self.with_defaults(callee, call.arguments)?;
            return self.check.call(callee, call.object, &arguments, call.span);
        }
        self.check.call(callee, call.object, call.arguments, call.span)
    }

    fn callee(&mut self, overloads: &Overloads, call: &Call) -> Result<FunctionId> {
        if call.stated.is_none()
            && let Some(function) = self.check.exact_match(overloads, call.arguments)
        {
            return Ok(function);
        }
        if let ([set], None) = (&overloads[..], call.stated)
            && let &[Overload::Function(only)] = self.check.scopes.overloads[*set].members()
        {
            return self.check.choose(call.name, &[only], call.arguments, call.span);
        }
        let mut candidates = smallvec::SmallVec::<[_; 16]>::new();
        for overload in self.check.scopes.members(overloads) {
            match overload {
                Overload::Function(id) if call.stated.is_none() => candidates.push(id),
                Overload::Function(_) => {}
                Overload::Template(id) => {
                    let types: Vec<_> = call.arguments.iter().map(|&argument| self.check.ty(argument)).collect();
                    let instance = self.function_instance(id, call.stated.unwrap_or(&[]), &types, call.span)?;
                    // Several declarations may give the same one.
                    candidates.extend(instance.filter(|instance| !candidates.contains(instance)));
                }
            }
        }
        self.check.choose(call.name, &candidates, call.arguments, call.span)
    }
}
