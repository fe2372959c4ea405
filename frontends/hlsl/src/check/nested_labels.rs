//! Switches with a label inside an `if` or a loop, which structured flow cannot jump to.
//!
//! Such a switch only notes which label it seeks. Its body is then entered at the top, and does nothing until it has
//! come to that label:
//!
//! ```hlsl
//! switch (n) {          sought = …;  // the ordinal of n's label
//! case 5:               if (sought == 1) sought = 0;
//!     if (c) {          if (sought == 0 ? c : sought == 2) {
//!         a();              if (sought == 0) a();
//! case 7:                   if (sought == 2) sought = 0;
//!         b();              if (sought == 0) b();
//!     }                 }
//! }
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Declarator};
use crate::{
    constant::Constant,
    modifiers::Modifiers,
    operator::Binary,
    symbol::sym,
    token::Span,
    tree::{ExprId, ExprKind, Statement},
    types::Ty,
};

/// The value of `sought` once the label has been found.
const FOUND: u32 = 0;

/// Where a function's labels lie. The keys are positions among its statements.
#[derive(Default)]
struct Survey {
    /// By switch, its labels in order. Ordinals count them from 1.
    labels: FxHashMap<usize, Vec<Statement>>,
    ordinals: FxHashMap<usize, u32>,
    /// The switches that have a nested label.
    irregular: FxHashSet<usize>,
    /// By each `if` or loop that holds labels, the ordinals in the loop or before the `else`.
    held: FxHashMap<usize, Range<u32>>,
}

impl Survey {
    fn of(statements: &[(Statement, Span)]) -> Self {
        let mut survey = Self::default();
        // Each open region's start, and whether its `else` has come.
        let mut open: Vec<(usize, bool)> = Vec::new();
        for (position, &(statement, _)) in statements.iter().enumerate() {
            match statement {
                Statement::If(..) | Statement::Loop(..) | Statement::Switch(..) => open.push((position, false)),
                Statement::Else if let Some((_, is_in_else)) = open.last_mut() => *is_in_else = true,
                Statement::End => _ = open.pop(),
                Statement::Case(_) | Statement::Default => {
                    let is_switch = |&(start, _): &(usize, bool)| matches!(statements[start].0, Statement::Switch(..));
                    let depth = open.iter().rposition(is_switch).unwrap_or(0);
                    survey.add_label(statement, position, open[depth].0, &open[depth + 1..]);
                }
                _ => {}
            }
        }
        survey
    }

    fn add_label(&mut self, label: Statement, position: usize, switch: usize, between: &[(usize, bool)]) {
        let labels = self.labels.entry(switch).or_default();
        labels.push(label);
        let ordinal = labels.len() as u32;
        self.ordinals.insert(position, ordinal);
        for &(start, is_in_else) in between {
            self.irregular.insert(switch);
            let held = self.held.entry(start).or_insert(ordinal..ordinal);
            if !is_in_else {
                held.end = ordinal + 1;
            }
        }
    }
}

/// An open region in which a label may be sought.
#[derive(Clone, Copy)]
struct Search {
    sought: ExprId,
    /// Whether an `if (sought == FOUND)` is open.
    is_guarded: bool,
    /// Whether it is a loop, which has an `if` around it.
    is_wrapped: bool,
}

struct Rewriter<'c, 'a> {
    check: &'c mut Checker<'a>,
    survey: Survey,
    /// `None` for a region that holds no label of an irregular switch.
    open: Vec<Option<Search>>,
    statements: Vec<(Statement, Span)>,
    span: Span,
}

impl Checker<'_> {
    #[cold]
    pub(super) fn without_nested_labels(&mut self, statements: &[(Statement, Span)]) -> Vec<(Statement, Span)> {
        let survey = Survey::of(statements);
        let mut rewriter =
            Rewriter { check: self, survey, open: Vec::new(), statements: Vec::new(), span: Span::default() };
        for (position, &(statement, span)) in statements.iter().enumerate() {
            rewriter.span = span;
            match rewriter.open.last() {
                Some(&Some(search)) => rewriter.in_search(statement, position, search),
                _ => rewriter.plain(statement, position),
            }
        }
        rewriter.statements
    }
}

impl Rewriter<'_, '_> {
    fn push(&mut self, statement: Statement) {
        self.statements.push((statement, self.span));
    }

    fn number(&mut self, value: u32) -> ExprId {
        self.check.constant(Constant::Integer(value.into()), Ty::UINT, self.span)
    }

    fn compare(&mut self, sought: ExprId, op: Binary, ordinal: u32) -> ExprId {
        let ordinal = self.number(ordinal);
        self.check.add(ExprKind::Binary(op, sought, ordinal), Ty::BOOL, self.span)
    }

    fn assign(&mut self, sought: ExprId, ordinal: u32) {
        let ordinal = self.number(ordinal);
        let assignment = self.check.add(ExprKind::Assign(sought, ordinal), Ty::UINT, self.span);
        self.push(Statement::Evaluate(assignment));
    }

    fn is_among(&mut self, sought: ExprId, ordinals: Range<u32>) -> ExprId {
        let from = self.compare(sought, Binary::GreaterEqual, ordinals.start);
        let below = self.compare(sought, Binary::Less, ordinals.end);
        self.check.add(ExprKind::Binary(Binary::LogicalAnd, from, below), Ty::BOOL, self.span)
    }

    fn once_found(&mut self, sought: ExprId, condition: ExprId, until_then: ExprId) -> ExprId {
        let is_found = self.compare(sought, Binary::Equal, FOUND);
        self.check.add(ExprKind::Conditional(is_found, condition, until_then), Ty::BOOL, self.span)
    }

    fn plain(&mut self, statement: Statement, position: usize) {
        match statement {
            Statement::Switch(..) if self.survey.irregular.contains(&position) => {
                return self.begin_search(statement, position);
            }
            Statement::If(..) | Statement::Loop(..) | Statement::Switch(..) => self.open.push(None),
            Statement::End => _ = self.open.pop(),
            _ => {}
        }
        self.push(statement);
    }

    fn begin_search(&mut self, switch: Statement, position: usize) {
        let local = self.check.new_local(&Declarator::new(sym::SWITCH, self.span, Ty::UINT, Modifiers::empty()), None);
        self.check.program.locals[local].is_assigned = true;
        let sought = self.check.add(ExprKind::Local(local), Ty::UINT, self.span);
        let no_label = self.number(u32::MAX);
        self.push(Statement::Declare(local, Some(no_label)));
        self.push(switch);
        for (ordinal, label) in (1..).zip(self.survey.labels.remove(&position).unwrap_or_default()) {
            self.push(label);
            self.assign(sought, ordinal);
            self.push(Statement::Break);
        }
        self.push(Statement::End);
        // The body stays in a switch, for its `break`s to leave.
        let zero = self.number(0);
        self.push(Statement::Switch(zero, None));
        self.push(Statement::Default);
        self.open.push(Some(Search { sought, is_guarded: false, is_wrapped: false }));
    }

    fn set_guard(&mut self, search: Search, is_guarded: bool) {
        if is_guarded && !search.is_guarded {
            let is_found = self.compare(search.sought, Binary::Equal, FOUND);
            self.push(Statement::If(is_found, None));
        } else if search.is_guarded && !is_guarded {
            self.push(Statement::End);
        }
        self.open.pop();
        self.open.push(Some(Search { is_guarded, ..search }));
    }

    fn in_search(&mut self, statement: Statement, position: usize, search: Search) {
        use Statement::*;
        let (sought, held) = (search.sought, self.survey.held.remove(&position));
        let steers = held.is_some() || matches!(statement, Case(_) | Default | Else | While(_) | Continuing | End);
        self.set_guard(search, !steers);
        let yes = self.check.constant(true.into(), Ty::BOOL, self.span);
        match (statement, held) {
            (Case(_) | Default, _) => {
                let is_here = self.compare(sought, Binary::Equal, self.survey.ordinals[&position]);
                self.push(If(is_here, None));
                self.assign(sought, FOUND);
                self.push(End);
            }
            (If(condition, hint), Some(held)) => {
                let is_inside = self.is_among(sought, held);
                let enters = self.once_found(sought, condition, is_inside);
                self.push(If(enters, hint));
                self.open.push(Some(Search { sought, is_guarded: false, is_wrapped: false }));
            }
            (_, Some(held)) => {
                let is_inside = self.is_among(sought, held);
                let enters = self.once_found(sought, yes, is_inside);
                self.push(If(enters, None));
                self.push(statement);
                self.open.push(Some(Search { sought, is_guarded: false, is_wrapped: true }));
            }
            (While(condition), _) => {
                let goes_on = self.once_found(sought, condition, yes);
                self.push(While(goes_on));
            }
            (End, _) if search.is_wrapped => {
                self.push(End);
                self.plain(End, position);
            }
            (Declare(local, _), _) => {
                self.check.program.locals[local].is_among_cases = true;
                self.push(statement);
            }
            _ => self.plain(statement, position),
        }
    }
}
