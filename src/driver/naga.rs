//! WGSL, GLSL and SPIR-V, through naga.

use std::path::Path;

use dixel_naga::Shader;

use super::{Goal, Language, Run, missing_feature};
use crate::{Result, ir::Module};

impl Run<'_> {
    #[cfg_attr(not(all(feature = "glsl", feature = "spirv")), allow(unused_variables))]
    pub(super) fn read_with_naga(&self, language: Language, path: &Path, bytes: &[u8], text: &str) -> Result<Shader> {
        match language {
            #[cfg(feature = "wgsl")]
            Language::Wgsl => Shader::from_wgsl(text),
            #[cfg(feature = "glsl")]
            Language::Glsl => {
                let stage = super::language::stage_of(path).unwrap_or(self.options.target.stage());
                Shader::from_glsl_with_defines(text, stage, &self.options.defines)
            }
            #[cfg(feature = "spirv")]
            Language::Spirv => Shader::from_spirv(bytes),
            _ => Err(missing_feature(language)),
        }
    }

    pub(super) fn translate_naga(&self, shader: &Shader, text: &str) -> Result<Module> {
        let asked = &self.options.naga;
        let mut options = dixel_naga::Options::default();
        options.overrides.extend(self.options.overrides.iter().cloned());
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
