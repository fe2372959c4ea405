//! WGSL, through naga.

use std::collections::BTreeSet;

use dixel_naga::Shader;

use super::{Goal, Run};
use crate::{Result, ir::Module};

impl Run<'_> {
    pub(super) fn wgsl(&self, text: &str, read_locations: Option<BTreeSet<u32>>) -> Result<Module> {
        let shader = Shader::from_wgsl(text)?;
        let asked = &self.options.naga;
        let mut options = dixel_naga::Options::default();
        options.overrides.extend(self.options.overrides.iter().cloned());
        options.fragment_inputs = read_locations;
        options.restrict_indexing = !asked.skips_index_clamps;
        options.force_loop_bounding = !asked.skips_loop_bounds;
        options.zero_initialize_workgroup_memory = !asked.skips_zeroing;
        if self.options.debug.describes_source() {
            options.describe_source(text);
        }
        match self.goal {
            Goal::Functions => shader.translate_functions(self.options.target, &options),
            Goal::Module | Goal::Output(_) => {
                shader.translate(self.options.entry_point(), self.options.target, &options)
            }
        }
    }
}
