//! Small buffers that outlive a module, since allocating them anew is much of a small shader's time.

use crate::{Contents, Value};

#[derive(Debug, Default)]
pub(super) struct Spares {
    names: Vec<String>,
    /// Empty, except while an instruction is pushed.
    pub operands: Vec<Value>,
}

impl Spares {
    /// Takes the declarations of a module that is about to be cleared.
    pub fn salvage(&mut self, spent: &mut Contents) {
        self.names.extend(spent.globals.drain(..).map(|global| global.name));
        self.names.extend(spent.resources.drain(..).map(|resource| resource.name));
        self.names.extend(spent.varyings.drain(..).map(|varying| varying.name));
        self.names.extend(spent.functions.drain(..).map(|function| function.name));
    }

    pub fn name(&mut self, text: &str) -> String {
        let mut name = self.names.pop().unwrap_or_default();
        text.clone_into(&mut name);
        name
    }
}
