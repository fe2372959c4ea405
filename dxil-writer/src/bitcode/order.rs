//! The order of a module's live globals, functions and constants, which gives them their numbers.

use dixel_ir::heap_sort;

use crate::low::{Module, Run, Ty, Val};

#[derive(Clone, Copy)]
pub struct Order<'a> {
    /// The globals, and then the functions.
    symbols: &'a [Val],
    pub globals: &'a [Val],
    /// Definitions come first, as in DXC's output.
    pub functions: &'a [Val],
    pub definitions: &'a [Val],
    /// The numbers of the metadata's integers. They come before the constants, to keep those near the code.
    pub integers: Run,
    /// By type, which puts elements before their aggregates and saves records.
    pub constants: &'a [Val],
}

impl Order<'_> {
    /// How many numbers are given out.
    pub fn len(&self) -> usize {
        self.integers.range().end + self.constants.len()
    }

    /// Fills a table by value.
    pub fn number(&self, numbers: &mut [u32]) {
        for (values, first) in [(self.symbols, 0), (self.constants, self.integers.start + self.integers.len)] {
            values.iter().zip(first..).for_each(|(value, number)| numbers[value.index()] = number);
        }
    }
}

/// Holds its buffers between modules.
#[derive(Default)]
pub struct Sorter {
    derived_constants: Vec<(Ty, Val)>,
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
            symbols: &all[..functions_end],
            globals: &all[..globals_end],
            functions: &all[globals_end..functions_end],
            definitions: &all[globals_end..definitions_end],
            integers: Run::between(functions_end, functions_end + module.metadata.integer_count()),
            constants: &all[functions_end..],
        }
    }

    fn append_constants(&mut self, module: &Module) {
        let [primitives @ .., others] = module.constants();
        for of_type in primitives {
            self.all.extend(of_type.iter().copied().filter(|&constant| module.is_live(constant)));
        }
        let live = others.iter().filter(|&&constant| module.is_live(constant));
        self.derived_constants.clear();
        self.derived_constants.extend(live.map(|&constant| (module[constant].ty, constant)));
        heap_sort(&mut self.derived_constants);
        self.all.extend(self.derived_constants.iter().map(|&(_, constant)| constant));
    }
}
