//! The order of a module's live globals, functions and constants, which gives them their numbers.

use crate::low::{Module, Val};

#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub all: &'a [Val],
    pub globals: &'a [Val],
    /// Definitions come first, as in DXC's output.
    pub functions: &'a [Val],
    pub definitions: &'a [Val],
    /// By type, which puts elements before their aggregates and saves records.
    pub constants: &'a [Val],
}

/// Holds its buffers between modules.
#[derive(Default)]
pub struct Sorter {
    /// By type: its first constant.
    firsts: Vec<Val>,
    /// By value: the next constant of its type.
    nexts: Vec<Val>,
    all: Vec<Val>,
}

impl Sorter {
    pub fn sort(&mut self, module: &Module) -> Order<'_> {
        self.all.clear();
        self.all.extend(module.globals.iter().map(|global| global.value).filter(|&global| module.is_live(global)));
        let globals_end = self.all.len();
        self.all.extend(module.functions.iter().filter(|it| it.is_defined()).map(|it| it.value));
        let definitions_end = self.all.len();
        let declarations = module.functions.iter().filter(|it| !it.is_defined()).map(|it| it.value);
        self.all.extend(declarations.filter(|&function| module.is_live(function)));
        let functions_end = self.all.len();
        self.append_constants(module);
        let all = &self.all[..];
        Order {
            all,
            globals: &all[..globals_end],
            functions: &all[globals_end..functions_end],
            definitions: &all[globals_end..definitions_end],
            constants: &all[functions_end..],
        }
    }

    fn append_constants(&mut self, module: &Module) {
        self.firsts.clear();
        self.firsts.resize(module.types.len(), Val::NONE);
        if self.nexts.len() < module.value_count() {
            self.nexts.resize(module.value_count(), Val::NONE);
        }
        // As locals, the tables stay in registers; and with one length, one bounds check serves two of them.
        let (insts, _) = module.tables();
        let (firsts, nexts) = (&mut self.firsts[..], &mut self.nexts[..insts.len()]);
        for &constant in module.constants().iter().rev() {
            if module.is_live(constant) {
                let first = &mut firsts[insts[constant.index()].ty.0 as usize];
                nexts[constant.index()] = std::mem::replace(first, constant);
            }
        }
        for mut constant in firsts.iter().copied() {
            while let Some(&next) = nexts.get(constant.index()) {
                self.all.push(constant);
                constant = next;
            }
        }
    }
}
