//! A copy of the checker between two declarations of the file.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, Checker, ScopeId, Scopes, dx};
use crate::{
    token::Span,
    tree::{ExprId, FunctionId, LocalId, Program},
    types::{EnumId, Scalar, StructId},
};

pub struct PausedChecker {
    program: Program,
    scopes: Scopes,
    struct_scopes: FxHashMap<StructId, ScopeId>,
    enum_scopes: FxHashMap<EnumId, ScopeId>,
    dx: Option<dx::Namespace>,
    loop_variables: FxHashSet<u32>,
    method_calls: Vec<(LocalId, FunctionId)>,
    spelled_types: FxHashMap<ExprId, Scalar>,
    latest_folded_call: Option<Span>,
}

impl PausedChecker {
    /// No less than the memory that it holds.
    pub fn bytes(&self) -> usize {
        let Program { exprs, statements, locals, globals, functions, types, .. } = &self.program;
        let fields: usize = types.structs.iter().map(|(_, it)| it.fields.len() + 1).sum();
        64 * (exprs.len() + statements.len())
            + 512 * (functions.len() + globals.len())
            + 128 * (locals.len() + fields)
            + self.scopes.bytes()
    }
}

impl Checked {
    /// If it has grown from the same pause, as it has while one shader is edited, only what has changed is copied.
    pub fn rewound_to(self, paused: &Arc<PausedChecker>) -> Self {
        let mut own = if self.origin.as_ptr() == Arc::as_ptr(paused) { self } else { self.emptied() };
        own.program.rewind_to(&paused.program);
        own.scopes.rewind_to(&paused.scopes);
        Self { origin: Arc::downgrade(paused), ..own }
    }
}

impl Checker<'_> {
    pub fn pause(&self) -> PausedChecker {
        // A new field does not compile until it is said to be kept or not.
        let Self {
            options: _,
            target: _,
            tokens: _,
            symbols: _,
            reports: _,
            scope: _,
            body: _,
            spare_body: _,
            origin: _,
            program,
            scopes,
            struct_scopes,
            enum_scopes,
            dx,
            loop_variables,
            method_calls,
            spelled_types,
            latest_folded_call,
        } = self;
        PausedChecker {
            program: program.clone(),
            scopes: scopes.clone(),
            struct_scopes: struct_scopes.clone(),
            enum_scopes: enum_scopes.clone(),
            dx: *dx,
            loop_variables: loop_variables.clone(),
            method_calls: method_calls.clone(),
            spelled_types: spelled_types.clone(),
            latest_folded_call: *latest_folded_call,
        }
    }

    /// Its program and scopes have been [rewound](Checked::rewound_to) already.
    pub fn go_on_from(&mut self, paused: &PausedChecker) {
        self.struct_scopes.clone_from(&paused.struct_scopes);
        self.enum_scopes.clone_from(&paused.enum_scopes);
        self.dx = paused.dx;
        self.loop_variables.clone_from(&paused.loop_variables);
        self.method_calls.clone_from(&paused.method_calls);
        self.spelled_types.clone_from(&paused.spelled_types);
        self.latest_folded_call = paused.latest_folded_call;
    }
}
