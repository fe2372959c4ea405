//! Collects faults while the checks run.

use std::{cell::RefCell, fmt::Display};

use crate::{
    fault::Fault,
    listing::Printer,
    module::{FunctionId, InstId, Module},
    rule::Rule,
};

const MAX_FAULTS: usize = 1000;

/// An instruction, and the function that holds it.
pub type Place = (FunctionId, InstId);

#[derive(Default)]
pub struct Report(RefCell<Vec<(Fault, Option<Place>)>>);

impl Report {
    #[cold]
    pub fn add_at(&self, place: Option<Place>, rule: Rule, message: &dyn Display) {
        let mut faults = self.0.borrow_mut();
        match faults.len() {
            ..MAX_FAULTS => faults.push((Fault::new(rule, message), place)),
            MAX_FAULTS => faults.push((Fault::new(Rule::UNNAMED, "there are more faults, which are not listed"), None)),
            _ => {}
        }
    }

    pub fn add(&self, rule: impl Into<Rule>, message: impl Display) {
        self.add_at(None, rule.into(), &message);
    }

    #[inline]
    pub fn require(&self, holds: bool, rule: impl Into<Rule>, message: impl Display) {
        if !holds {
            self.add(rule, message);
        }
    }

    /// Adds the fault of a step that stops at its first.
    pub fn accept<T>(&self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.0.borrow_mut().push((fault, None))).ok()
    }

    /// Spells out the places of instructions, as the listing has them.
    pub fn locate(&self, module: &Module) {
        let mut printer = None;
        for (fault, place) in self.0.borrow_mut().iter_mut() {
            if let Some((function, inst)) = place.take() {
                let text = printer.get_or_insert_with(|| Printer::new(module)).excerpt(function, inst);
                fault.add_place(format_args!("`{text}` in {}", module.quote(module[function].name)));
            }
        }
    }

    pub fn into_faults(self) -> Vec<Fault> {
        self.0.into_inner().into_iter().map(|(fault, _)| fault).collect()
    }
}
