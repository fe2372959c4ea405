//! Small buffers that outlive a module, since allocating them anew is much of a small shader's time.

use crate::{Contents, Value};

#[derive(Debug, Default)]
pub(super) struct Spares {
    names: Vec<String>,
    /// Empty, except while an instruction is pushed.
    pub operands: Vec<Value>,
}

impl Spares {
    /// Takes the names of a module that is about to be cleared.
    pub fn salvage(&mut self, spent: &mut Contents) {
        spent.globals.iter_mut().for_each(|global| self.keep(&mut global.name));
        spent.resources.iter_mut().for_each(|resource| self.keep(&mut resource.name));
        spent.functions.iter_mut().for_each(|function| self.keep(&mut function.name));
    }

    #[inline(never)]
    fn keep(&mut self, name: &mut String) {
        self.names.push(std::mem::take(name));
    }

    pub fn name(&mut self, text: &str) -> String {
        let mut name = self.names.pop().unwrap_or_default();
        text.clone_into(&mut name);
        name
    }
}
