//! A copy of the parser between two declarations of the file, from which another shader with the same start can go on.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cursor, Parser, functions::UnreadBody, templates::Template};
use crate::{
    arena::Arena,
    check::{Checked, PausedChecker, ScopeId, TemplateArgument, TemplateId},
    report::Diagnostic,
    symbol::Symbols,
    tree::{ExprId, FunctionId},
    types::StructId,
};

/// Where parsing starts, and whether it leaves a copy of itself.
pub enum Plan<'a> {
    Whole,
    /// The copy is made if a declaration ends just before this token. It comes with the names that are known by then.
    PauseAt(usize, &'a mut Option<(Paused, Symbols)>),
    Resume(&'a Paused),
}

impl Plan<'_> {
    /// What checking starts from, in the memory of an earlier shader's.
    pub fn start(&self, earlier: Checked, tokens: usize) -> Checked {
        match self {
            Self::Resume(paused) => earlier.rewound_to(&paused.check),
            _ => earlier.renewed(tokens),
        }
    }
}

pub struct Paused {
    check: Arc<PausedChecker>,
    at: usize,
    warnings: Vec<Diagnostic>,
    reread_tokens: usize,
    templates: Arena<TemplateId, Template>,
    origins: FxHashMap<StructId, (TemplateId, Vec<TemplateArgument>)>,
    unread_bodies: FxHashMap<FunctionId, UnreadBody>,
    unread_defaults: FxHashMap<ExprId, (Cursor, ScopeId)>,
}

impl Paused {
    /// No less than the memory that it holds.
    pub fn bytes(&self) -> usize {
        let records = self.templates.len() + self.origins.len() + self.unread_bodies.len() + self.warnings.len();
        self.check.bytes() + 1024 * records
    }
}

impl Parser<'_> {
    /// `None` after an error. The reports from `first_report` on are the parser's.
    pub(super) fn pause(&self, first_report: usize) -> Option<Paused> {
        // A new field does not compile until it is said to be kept or not. The others matter only inside a declaration.
        let Self {
            check,
            cursor,
            reread_tokens,
            templates,
            origins,
            unread_bodies,
            unread_defaults,
            tokens: _,
            depth: _,
            is_in_angles: _,
            wanted: _,
            instance_site: _,
            outermost_instance: _,
            postponed: _,
            newcomer: _,
        } = self;
        (check.reports.error_count() == 0 && !check.reports.has_repeats()).then(|| Paused {
            check: check.pause().into(),
            at: cursor.at,
            warnings: check.reports.all[first_report..].to_vec(),
            reread_tokens: *reread_tokens,
            templates: templates.clone(),
            origins: origins.clone(),
            unread_bodies: unread_bodies.clone(),
            unread_defaults: unread_defaults.clone(),
        })
    }

    pub(super) fn resume(&mut self, paused: &Paused) {
        self.check.go_on_from(&paused.check);
        self.cursor = Cursor { at: paused.at, next: self.tokens[paused.at].symbol };
        self.check.reports.all.extend_from_slice(&paused.warnings);
        self.reread_tokens = paused.reread_tokens;
        self.templates.rewind_to(&paused.templates);
        self.origins.clone_from(&paused.origins);
        self.unread_bodies.clone_from(&paused.unread_bodies);
        self.unread_defaults.clone_from(&paused.unread_defaults);
    }
}
