//! The type checker. The parser calls it for each construct that it has read, and gets the checked tree back.

mod access;
mod builtins;
mod calls;
mod constants;
mod conversions;
mod dx;
mod evaluate;
mod flow;
mod functions;
mod generics;
mod initializers;
mod literals;
mod names;
mod nested_labels;
mod nodes;
mod operators;
mod overloads;
mod pause;
mod scopes;
mod spellings;
mod statements;
mod structs;
mod subobjects;
mod suggestions;
mod switches;
mod variables;

use std::sync::Weak;

use dixel_spec::triple::Target;
pub use functions::Header;
pub use generics::TemplateArgument;
pub use initializers::{Initializer, ListItem};
pub use overloads::{Overload, Overloads};
pub use pause::PausedChecker;
use rustc_hash::{FxHashMap, FxHashSet};
pub use scopes::{Entity, Generic, ScopeId, ScopeKind, Scopes, TemplateId};
use suggestions::Among;
pub use suggestions::UnknownName;
pub use variables::Declarator;

use crate::{
    Options, Version,
    arena::List,
    report::{Reports, Result, Warning, require},
    symbol::{Symbol, Symbols},
    token::{Span, Token},
    tree::{Block, Expr, ExprId, ExprKind, Forward, FunctionId, LocalId, Program, Register, Statement, Use},
    types::{EnumId, Scalar, StructId, Ty},
};

/// The function, or the initialiser, that is being checked.
#[derive(Default)]
pub struct Body {
    function: Option<FunctionId>,
    statements: Vec<(Statement, Span)>,
    regions: Vec<statements::Region>,
    has_nested_labels: bool,
    uses: Vec<Use>,
    forwards: Vec<Forward>,
}

/// What checking gives. The next shader's checking reuses its memory.
#[derive(Default)]
pub struct Checked {
    pub program: Program,
    scopes: Scopes,
    /// The pause that it has grown from, if any.
    origin: Weak<PausedChecker>,
}

impl Checked {
    fn emptied(self) -> Self {
        Self { program: self.program.emptied(), scopes: self.scopes.emptied(), origin: Weak::new() }
    }

    /// What there is before a shader's first token.
    pub fn renewed(self, tokens: usize) -> Self {
        let Self { mut program, mut scopes, origin } = self.emptied();
        program.exprs.reserve(tokens / 2);
        let (name, span) = ("$Globals".to_owned(), Span::default());
        // DXC keeps it in space 0, whatever the space of other automatic bindings.
        let registers = vec![Register { class: None, number: 0, space: Some(0), span }];
        program.blocks.push(Block {
            name,
            depth: 0,
            is_texture: false,
            registers,
            members: Vec::new(),
            span,
            last_token: 0,
            outer: None,
            vulkan: None,
        });
        scopes.open_outermost();
        Self { program, scopes, origin }
    }
}

pub struct Checker<'a> {
    pub options: &'a Options,
    pub target: Target,
    pub tokens: &'a [Token],
    pub symbols: &'a mut Symbols,
    pub reports: &'a mut Reports,
    pub program: Program,
    pub scopes: Scopes,
    origin: Weak<PausedChecker>,
    pub scope: ScopeId,
    struct_scopes: FxHashMap<StructId, ScopeId>,
    enum_scopes: FxHashMap<EnumId, ScopeId>,
    /// It is declared when it is first named.
    dx: Option<dx::Namespace>,
    body: Body,
    /// An empty one, whose memory the next function takes.
    spare_body: Body,
    /// The tokens that name the variables of `for` loops with no scope of their own.
    loop_variables: FxHashSet<u32>,
    /// Variables and the methods that are called on them, whose bodies may be read only later.
    method_calls: Vec<(LocalId, FunctionId)>,
    /// The literal integers whose spelling gives them another type than their value would.
    spelled_types: FxHashMap<ExprId, Scalar>,
    /// The latest call that was folded, though C++ does not count it as a constant.
    latest_folded_call: Option<Span>,
}

impl<'a> Checker<'a> {
    pub fn new(
        options: &'a Options,
        target: Target,
        tokens: &'a [Token],
        symbols: &'a mut Symbols,
        reports: &'a mut Reports,
        Checked { program, scopes, origin }: Checked,
    ) -> Self {
        let (struct_scopes, enum_scopes, body, spare_body, loop_variables) = Default::default();
        Self {
            options,
            target,
            tokens,
            symbols,
            reports,
            program,
            scopes,
            origin,
            scope: Scopes::global(),
            struct_scopes,
            enum_scopes,
            body,
            spare_body,
            loop_variables,
            dx: None,
            method_calls: Vec::new(),
            spelled_types: FxHashMap::default(),
            latest_folded_call: None,
        }
    }

    pub fn finish(mut self) -> Checked {
        self.settle_method_calls();
        Checked { program: self.program, scopes: self.scopes, origin: self.origin }
    }

    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: impl Into<Ty>, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty: ty.into(), span })
    }

    fn list(&mut self, items: &[ExprId]) -> List<ExprId> {
        self.program.lists.add(items)
    }

    #[inline]
    pub fn ty(&self, expr: ExprId) -> Ty {
        self.program[expr].ty
    }

    #[inline]
    pub fn span(&self, expr: ExprId) -> Span {
        self.program[expr].span
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol]
    }

    /// A type's name in quotes.
    pub fn quoted(&self, ty: Ty) -> String {
        format!("`{}`", self.program.types.display(ty))
    }

    pub fn warn(&mut self, warning: Warning, span: Span, message: impl std::fmt::Display) {
        self.reports.warn(&self.options.text, warning, span, message);
    }

    pub fn is_at_least(&self, version: Version) -> bool {
        self.options.version >= version
    }

    pub fn require_version(&self, version: Version, feature: &str, span: Span) -> Result<()> {
        require!(self.is_at_least(version), span, "{feature} need HLSL {version}, not {}", self.options.version);
        Ok(())
    }

    fn note_use(&mut self, used: Use) {
        if self.body.uses.last() != Some(&used) {
            self.body.uses.push(used);
        }
    }
}
