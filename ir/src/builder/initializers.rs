//! The first values of private variables, in code that was made without an entry point to give them.
//!
//! When the module is finished, each function that the output shows is wrapped in one that calls the initializers.

use super::Builder;
use crate::{Error, Function, GlobalId, Map, Operand, Pipeline, Result, Span, Type, Value, heap_sort, verify};

/// For each initializer that an export calls, the variable that says whether it has run.
type Flags = Map<Function, Value>;

impl Builder {
    /// Names the function that gives a private variable its first value, before any code that leads to the variable.
    #[doc(hidden)]
    pub fn set_initializer(&mut self, variable: Value, function: Function) -> Result<()> {
        let (Operand::Global(id), true) = (variable.operand(), self.has(variable)) else {
            return Err(Error::new("expected a variable that this module declares").at(self.span));
        };
        self.check_outside_function()?;
        self.placed(verify::initializer(&self.contents, id, function))?;
        self.contents.globals[id.index()].initializer = Some(function);
        self.expect_initializers();
        Ok(())
    }

    /// A program that never gets here is spared the code that calls initializers.
    pub(super) fn expect_initializers(&mut self) {
        self.last_step = Some(Self::call_initializers);
    }

    fn call_initializers(&mut self) -> Result<()> {
        if self.contents.globals.iter().all(|global| global.initializer.is_none()) {
            return Ok(());
        }
        self.precise = false;
        self.span = Span::Nowhere;
        let mut flags = Flags::default();
        for position in 0..self.contents.exports.len() {
            let export = self.contents.exports[position];
            self.contents.exports[position] =
                self.wrap(export, |b, initializer| b.call_once(initializer, &mut flags))?;
        }
        let call = |b: &mut Self, initializer| b.call_and_note(initializer, &flags);
        for position in 0..self.contents.entry_points.len() {
            let mut entry = self.contents.entry_points[position].clone();
            entry.function = self.wrap(entry.function, call)?;
            if let Pipeline::Hull { patch_constants, .. } = &mut entry.pipeline {
                *patch_constants = self.wrap(*patch_constants, call)?;
            }
            self.contents.entry_points[position] = entry;
        }
        Ok(())
    }

    fn call_and_note(&mut self, initializer: Function, flags: &Flags) -> Result<()> {
        self.call(initializer, &[])?;
        flags.get(&initializer).map_or(Ok(()), |&has_run| self.store(has_run, true))
    }

    /// The variables of an export last from one call to the next, and start as zero.
    fn call_once(&mut self, initializer: Function, flags: &mut Flags) -> Result<()> {
        let flag = match flags.get(&initializer) {
            Some(&known) => known,
            None => {
                let name = format!("{}.has_run", self.contents.function(initializer).name);
                self.private_variable(&name, Type::BOOL)?
            }
        };
        flags.insert(initializer, flag);
        let has_run = self.load(flag)?;
        let is_first = self.not(has_run)?;
        self.begin_if(is_first)?;
        self.call_and_note(initializer, flags)?;
        self.end()
    }

    /// The initializers that a function needs and does not call itself. Each comes after those that it needs.
    fn missing_initializers(&self, function: Function) -> Vec<Function> {
        let contents = &self.contents;
        let initializer = |id: GlobalId| contents.globals[id.index()].initializer;
        let mut needed = Vec::new();
        loop {
            let mentioned = contents.mentioned_globals(needed.iter().copied().chain([function]));
            let known = std::mem::replace(&mut needed, mentioned.into_iter().filter_map(initializer).collect());
            if known.len() == needed.len() {
                break;
            }
        }
        heap_sort(&mut needed);
        for inst in &contents.insts[contents.function(function).insts.clone()] {
            if let &[Operand::Function(callee), ..] = contents.operands(inst) {
                needed.retain(|&initializer| initializer != callee);
            }
        }
        needed
    }

    /// A function that takes the place of `inner`, with its name and symbol, if that lacks initializers.
    fn wrap(&mut self, inner: Function, mut call: impl FnMut(&mut Self, Function) -> Result<()>) -> Result<Function> {
        let initializers = self.missing_initializers(inner);
        if initializers.is_empty() {
            return Ok(inner);
        }
        let data = self.contents.function(inner).clone();
        self.span = data.span;
        let outer = self.begin_function(&data.name, &data.parameters, data.result)?;
        initializers.into_iter().try_for_each(|initializer| call(self, initializer))?;
        let arguments = (0..data.parameters.len()).map(|index| self.parameter(index)).collect::<Result<Vec<_>>>()?;
        let result = self.call(inner, &arguments)?;
        self.return_((data.result != Type::VOID).then_some(result))?;
        self.end()?;
        self.contents.functions[inner.index()].symbol = None;
        self.contents.functions[outer.index()].symbol = data.symbol;
        self.contents.functions[outer.index()].form = data.form;
        Ok(outer)
    }
}
