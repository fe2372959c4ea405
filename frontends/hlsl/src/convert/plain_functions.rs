//! A module of plain functions, with no entry point, for another module to include.

use dixel_ir::{Module, Result};
use rustc_hash::FxHashSet;

use super::Converter;
use crate::{
    limits,
    report::{self, Diagnostic, Warning},
    tree::{FunctionId, Generality},
};

/// Why a try at the module has ended.
pub enum Outcome {
    Made(Module),
    /// The builder cannot take back half a function, so the module must be begun again without this one.
    FailedAt(FunctionId),
}

impl<'a> Converter<'a> {
    /// Converts each free function that is not `left_out`, and leads to none that is or that has no body.
    pub(super) fn plain_functions(
        mut self,
        left_out: &FxHashSet<FunctionId>,
        steps: &mut u32,
    ) -> report::Result<Outcome> {
        self.steps = *steps;
        for (id, function) in self.program.functions.iter() {
            if function.body.is_some() && function.owner.is_none() && function.generality == Generality::NO_TEMPLATE {
                self.reach.add_if_possible(self.program, self.symbols, id, left_out);
            }
        }
        let made = self.define_plain_functions();
        *steps = self.steps;
        match made.map_err(|error| Diagnostic::from(error).at(self.span))? {
            Some(failed) => Ok(Outcome::FailedAt(failed)),
            None => Ok(Outcome::Made(self.b.finish()?)),
        }
    }

    /// Gives the first function that cannot be converted, if there is one.
    fn define_plain_functions(&mut self) -> Result<Option<FunctionId>> {
        self.declare_globals()?;
        for id in self.reach.functions.clone() {
            self.spend(1)?;
            match self.define(id) {
                Err(error) if self.steps > limits::CONVERSION_STEPS => return Err(error),
                Err(error) => {
                    let name = self.function_name(id, false);
                    let message = format_args!("`{name}` and its callers are left out: {error}");
                    self.reports.warn(&self.options.text, Warning::LeftOut, self.span, message);
                    return Ok(Some(id));
                }
                Ok(()) => {}
            }
        }
        self.attach_initializers().map(|()| None)
    }

    /// The name of a function in the IR. Where functions are looked up by it, only a free one has its plain name.
    pub(super) fn function_name(&self, id: FunctionId, is_specialised: bool) -> std::borrow::Cow<'a, str> {
        let function = &self.program.functions[id];
        let own = &self.symbols[function.name];
        if !self.options.yields_functions {
            return own.into();
        }
        if is_specialised || function.owner.is_some() || function.generality != Generality::NO_TEMPLATE {
            return format!("{own}.inner").into();
        }
        let qualify = |name: String, &namespace| format!("{}::{name}", &self.symbols[namespace]);
        function.namespaces.iter().fold(own.to_owned(), qualify).into()
    }
}
