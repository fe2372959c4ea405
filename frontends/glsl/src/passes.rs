//! Reading a shader again, where one pass cannot know enough. Most shaders need only one.

use dixel_ir::stack::Stack;
use dixel_preprocessor::{
    report::{Diagnostic, Reports, Result},
    source::Sources,
};
use dixel_spec::triple::Stage;
use dixel_spirv::Tokens;

use crate::{layout::MemberSizes, open_arrays::OpenArrays, parser::Parser};

/// One finds the layouts, one the indices that errors about those had hidden, and the last has both.
const MAX_PASSES: usize = 3;

/// What a pass takes from those before it, and leaves for those after it.
#[derive(Default)]
pub struct Hindsight {
    pub open_arrays: OpenArrays,
    pub member_sizes: MemberSizes,
}

pub struct Passes<'a> {
    pub sources: &'a Sources,
    pub stage: Stage,
    /// Those of the preprocessor.
    pub reports: &'a Reports,
    pub has_invariant_outputs: bool,
    pub stack: Stack,
}

pub struct Pass {
    pub written: Result<(Vec<u32>, Tokens)>,
    pub reports: Reports,
    member_sizes: MemberSizes,
}

impl Passes<'_> {
    /// Specialising the length of an array does not move what follows it in a block, so the defaults are read first.
    pub fn read(&self, overrides: &[(String, f64)]) -> Pass {
        let by_default = self.settle(&[], &MemberSizes::default());
        if overrides.is_empty() { by_default } else { self.settle(overrides, &by_default.member_sizes) }
    }

    /// Gives the first pass that has assumed the right lengths for the open arrays.
    fn settle(&self, overrides: &[(String, f64)], member_sizes: &MemberSizes) -> Pass {
        let mut open_arrays = OpenArrays::default();
        for _ in 0..MAX_PASSES {
            let mut hindsight = Hindsight { open_arrays, member_sizes: member_sizes.clone() };
            let mut reports = self.reports.clone();
            let mut parser = Parser::new(self.sources, self.stage, overrides, &mut hindsight, &mut reports, self.stack);
            parser.shader.has_invariant_outputs = self.has_invariant_outputs;
            let written = parser.shader();
            match hindsight.open_arrays.corrected() {
                Some(corrected) if written.is_ok() => open_arrays = corrected,
                _ => return Pass { written, reports, member_sizes: hindsight.member_sizes },
            }
        }
        let written = Err(Diagnostic::new("the lengths of the arrays with `[]` depend on themselves; state them"));
        Pass { written, reports: self.reports.clone(), member_sizes: MemberSizes::default() }
    }
}
