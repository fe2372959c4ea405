//! From a module to a container.

use dixel_ir::Contents;

use crate::{Code, Result, Target, ir::Module};

/// Turns sources and modules into DXIL containers. Keep one for each thread: it reuses its memory.
#[derive(Default)]
pub struct Compiler {
    pub(crate) backend: dixel_dxil_writer::Backend,
    #[cfg(feature = "spirv-out")]
    spirv: dixel_spirv_writer::Backend,
    #[cfg(feature = "hlsl")]
    pub(crate) hlsl: dixel_hlsl::Buffers,
    #[cfg(feature = "hlsl")]
    pub(crate) headers: dixel_hlsl::Headers,
    #[cfg(feature = "spirv")]
    pub(crate) spirv_reader: dixel_spirv::Buffers,
    #[cfg(feature = "validator")]
    validates: bool,
}

// These are inlined so that a program which only builds modules never links the object file with the front ends' calls.
impl Compiler {
    /// A compiler that has allocated nothing yet.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// This compiler, made to validate each container, and to give an error in place of an invalid one.
    #[cfg(feature = "validator")]
    pub fn with_validation(self) -> Self {
        Self { validates: true, ..self }
    }

    /// This compiler, made to keep what it learns of HLSL's headers in up to `most_bytes` of memory.
    ///
    /// A shader that comes again with the same flags, and differs only after its last `#include`, is then read from there
    /// on. Its includes are still opened and compared, so no byte of output and no message changes.
    #[cfg(feature = "hlsl")]
    pub fn with_kept_headers(self, most_bytes: usize) -> Self {
        Self { headers: dixel_hlsl::Headers::with_room(most_bytes), ..self }
    }

    /// Compiles the entry point of the target's stage, which needs no name if it is the only one.
    ///
    /// A library gets the module's exports and subobjects, with every entry point or only the one named.
    /// The container is signed, unless the target is `lib_6_x`. For a [target of Vulkan's](Target::vulkan) the
    /// bytes are a SPIR-V module.
    #[inline]
    pub fn compile(&mut self, module: &Module, entry_point: Option<&str>, target: Target) -> Result<Vec<u8>> {
        #[cfg(feature = "spirv-out")]
        if let Some(words) = self.write_spirv(module, entry_point, target, Default::default) {
            return words;
        }
        let container = self.backend.compile(module, entry_point, target);
        self.conclude(container, module, target, false)
    }

    /// `None` if it is for the other writer to go on.
    #[cfg(feature = "spirv-out")]
    pub(crate) fn write_spirv(
        &mut self,
        module: &Module,
        entry_point: Option<&str>,
        target: Target,
        options: impl FnOnce() -> dixel_spirv_writer::Options,
    ) -> Option<Result<Vec<u8>>> {
        let ir = Contents::of(module);
        let written = match (target.vulkan(), ir.vulkan()) {
            (Some(_), _) => self.spirv.compile(module, entry_point, target, &options()),
            (None, Some(_)) => {
                Err(crate::Error::of(Code::Target, "this module was translated for Vulkan, so it gives no DXIL"))
            }
            (None, None) => return None,
        };
        Some(written.map_err(|error| error.or_code(Code::Target).located(&|span| ir.location(span))))
    }

    /// The container is validated if the caller or this compiler wants that, and the validator is built in.
    #[cfg_attr(not(feature = "validator"), allow(unused_variables))]
    #[inline]
    pub(crate) fn conclude(
        &self,
        compiled: Result<Vec<u8>>,
        module: &Module,
        target: Target,
        validates: bool,
    ) -> Result<Vec<u8>> {
        let container =
            compiled.map_err(|error| error.or_code(Code::Dxil).located(&|span| Contents::of(module).location(span)))?;
        #[cfg(feature = "validator")]
        if validates || self.validates {
            check(&container, target)?;
        }
        Ok(container)
    }
}

impl std::fmt::Debug for Compiler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

/// A library for offline linking is never valid, so it is let through. The digest was computed just now.
#[cfg(feature = "validator")]
fn check(container: &[u8], target: Target) -> Result<()> {
    use dixel_validator_shim::Extent;
    if target.validator_version() == crate::ValidatorVersion::NONE {
        return Ok(());
    }
    // A debug module can be ten times the size of the shader, and no fault in it reaches a GPU.
    let extent = if cfg!(debug_assertions) { Extent::Whole } else { Extent::Runtime };
    dixel_validator_shim::validate_contents(container, extent).map_err(|faults| {
        let lines: String = faults.iter().map(|fault| format!("\n  {fault}")).collect();
        crate::Error::of(Code::Validation, format_args!("the compiled shader is not valid:{lines}"))
    })
}
