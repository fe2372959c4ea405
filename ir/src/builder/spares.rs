//! Small buffers that outlive a module, since allocating them anew is much of a small shader's time.

use crate::{Contents, Value, module::Writes};

#[derive(Debug, Default)]
pub(super) struct Spares {
    names: Vec<String>,
    writes: Vec<Writes>,
    /// Empty, except while an instruction is pushed.
    pub operands: Vec<Value>,
}

impl Spares {
    /// Takes the declarations of a module that is about to be cleared.
    pub fn salvage(&mut self, spent: &mut Contents) {
        self.names.extend(spent.globals.drain(..).map(|global| global.name));
        self.names.extend(spent.resources.drain(..).map(|resource| resource.name));
        self.names.extend(spent.varyings.drain(..).map(|varying| varying.name));
        for function in spent.functions.drain(..) {
            self.names.push(function.name);
            self.writes.push(function.writes);
        }
    }

    pub fn name(&mut self, text: &str) -> String {
        let mut name = self.names.pop().unwrap_or_default();
        text.clone_into(&mut name);
        name
    }

    /// Those of a function that has written nothing yet.
    pub fn writes(&mut self) -> Writes {
        let mut writes = self.writes.pop().unwrap_or_default();
        writes.globals.clear();
        writes.callees.clear();
        writes
    }
}
