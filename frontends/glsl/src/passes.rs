//! Reading a shader again, where one pass cannot know enough. Most shaders need only one.

use dixel_ir::stack::Stack;
use dixel_preprocessor::{
    Options,
    report::{Diagnostic, Reports, Result},
    source::Sources,
};
use dixel_spec::triple::Stage;
use dixel_spirv::{Overrides, Tokens};
use rustc_hash::FxHashMap;

use crate::{layout::MemberSizes, open_arrays::OpenArrays, parser::Parser};

/// One finds the layouts, one the indices that errors about those had hidden, and the last has both.
const MAX_PASSES: usize = 3;

/// What a pass takes from those before it, and leaves for those after it.
#[derive(Default)]
pub struct Hindsight {
    pub open_arrays: OpenArrays,
    pub member_sizes: MemberSizes,
    pub constant_ids: ConstantIds,
}

/// By the name of a specialisation constant.
pub type ConstantIds = FxHashMap<String, u32>;

pub struct Passes<'a> {
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub stage: Stage,
    /// Those of the preprocessor.
    pub reports: &'a Reports,
    pub has_invariant_outputs: bool,
    pub stack: Stack,
}

pub struct Pass {
    pub written: Result<(Vec<u32>, Tokens)>,
    pub reports: Reports,
    hindsight: Hindsight,
}

impl Passes<'_> {
    /// The defaults are read first. Specialising the length of an array does not move what follows it in a block, and a
    /// constant's name stands for all that have its id, even those before it.
    pub fn read(&self, overrides: &[(String, f64)]) -> Pass {
        let by_default = self.settle(&Overrides::default(), &MemberSizes::default());
        if overrides.is_empty() {
            return by_default;
        }
        let Hindsight { member_sizes, constant_ids, .. } = &by_default.hindsight;
        let mut overrides = Overrides::new(overrides);
        constant_ids.iter().for_each(|(name, &id)| overrides.note_id(name, id));
        self.settle(&overrides, member_sizes)
    }

    /// Gives the first pass that has assumed the right lengths for the open arrays.
    fn settle(&self, overrides: &Overrides, member_sizes: &MemberSizes) -> Pass {
        let mut open_arrays = OpenArrays::default();
        for _ in 0..MAX_PASSES {
            let mut hindsight = Hindsight { open_arrays, member_sizes: member_sizes.clone(), ..Hindsight::default() };
            let mut reports = self.reports.clone();
            let written = Parser::new(self, overrides.clone(), &mut hindsight, &mut reports).shader();
            match std::mem::take(&mut hindsight.open_arrays).corrected() {
                Some(corrected) if written.is_ok() => open_arrays = corrected,
                _ => return Pass { written, reports, hindsight },
            }
        }
        let written = Err(Diagnostic::new("the lengths of the arrays with `[]` depend on themselves; state them"));
        Pass { written, reports: self.reports.clone(), hindsight: Hindsight::default() }
    }
}
