//! The built-in namespace `dx`, which holds shader execution reordering.

use super::{Checker, Entity, ScopeId, ScopeKind, Scopes};
use crate::{
    builtin::DxFunction,
    report::Result,
    symbol::Symbol,
    token::Span,
    tree::{ExprId, ExprKind},
    types::{Object, ObjectKind, Ty},
};

#[derive(Clone, Copy)]
pub struct Namespace {
    scope: ScopeId,
    hit_object: Ty,
    pub hit_object_scope: ScopeId,
}

impl Checker<'_> {
    pub fn dx_scope(&mut self) -> ScopeId {
        self.dx_namespace().scope
    }

    fn dx_namespace(&mut self) -> Namespace {
        if let Some(known) = self.dx {
            return known;
        }
        let hit_object = self.program.types.object(Object::new(ObjectKind::HitObject, Ty::Void));
        let scope = self.scope_of_functions(&DxFunction::FREE);
        self.scopes.set(scope, self.symbols.intern("HitObject"), Entity::Type(hit_object), Span::default());
        let hit_object_scope = self.scope_of_functions(&DxFunction::OF_HIT_OBJECTS);
        *self.dx.insert(Namespace { scope, hit_object, hit_object_scope })
    }

    fn scope_of_functions(&mut self, functions: &[(&str, DxFunction)]) -> ScopeId {
        let scope = self.scopes.open(ScopeKind::Block, Some(Scopes::built_in()));
        for &(name, function) in functions {
            self.scopes.set(scope, self.symbols.intern(name), Entity::DxFunction(function), Span::default());
        }
        scope
    }

    /// The one that a called name may mean, beside any functions of the shader's own.
    #[inline]
    pub fn dx_function(&self, qualifier: Option<ScopeId>, name: Symbol) -> Option<DxFunction> {
        self.dx?;
        match qualifier {
            Some(scope) => self.scopes.dx_function(scope, name),
            None => self.scopes.chain(self.scope).find_map(|scope| self.scopes.dx_function(scope, name)),
        }
    }

    pub fn call_dx_function(
        &mut self,
        function: DxFunction,
        name: Symbol,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<ExprId> {
        let (action, signature) = function.form(arguments.len(), self.dx_namespace().hit_object);
        if !self.accepts(&signature, arguments) {
            return Err(self.no_form(name, arguments, span));
        }
        let passed = self.pass(&signature, None, arguments)?;
        let passed = self.list(&passed);
        Ok(self.add(ExprKind::Intrinsic(action, passed), signature.result, span))
    }
}
