//! What to make of a source, and how.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use dixel_spec::resource::{Binding, ResourceClass};

use super::{Language, debug::DebugOptions};
use crate::{Diagnostic, Target};

/// What [`Compiled::output`](crate::Compiled::output) holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Product {
    /// The shader's container, or its SPIR-V module if the target is Vulkan.
    #[default]
    Container,
    /// A container of only a root signature, from the HLSL macro that is named as the entry point.
    RootSignature,
    /// The IR, as `.dix` text.
    Ir,
    /// Nothing: only the files that the shader reads are found.
    Dependencies,
    /// The text of HLSL or GLSL after preprocessing.
    Preprocessed,
}

/// How to compile a [`Source`](crate::Source). One that its language has no use for is ignored.
///
/// What concerns the container in every language, such as 16-bit types, is part of the [`Target`]. For dxc's rarer
/// flags, parse its arguments and go on from their options.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) target: Target,
    pub(crate) product: Product,
    pub(crate) language: Option<Language>,
    pub(crate) entry_point: Option<String>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) overrides: Vec<(String, f64)>,
    pub(crate) include_folders: Vec<PathBuf>,
    pub(crate) strips_root_signature: bool,
    /// Unlike a target without reflection, this leaves it to be had apart from the container.
    pub(crate) strips_reflection: bool,
    pub(crate) validates: bool,
    pub(crate) dxv_folder: Option<PathBuf>,
    /// What the arguments gave cause to say.
    pub(crate) remarks: Vec<Diagnostic>,
    #[cfg_attr(
        not(any(feature = "debug-info", feature = "hlsl", feature = "spirv", feature = "wgsl")),
        allow(dead_code)
    )]
    pub(crate) debug: DebugOptions,
    pub(crate) naga: NagaOptions,
    pub(crate) vulkan: VulkanOptions,
    #[cfg(feature = "spirv-out")]
    pub(crate) spirv: dixel_spirv_writer::Options,
    /// Those that only HLSL has.
    #[cfg(feature = "hlsl")]
    pub(crate) hlsl: dixel_hlsl::Options,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NagaOptions {
    pub skips_index_clamps: bool,
    pub skips_loop_bounds: bool,
    pub skips_zeroing: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct VulkanOptions {
    pub registers: BTreeMap<(u32, u32, ResourceClass), Binding>,
    pub registers_by_name: BTreeMap<(String, ResourceClass), Binding>,
    pub push_constants: Option<Binding>,
    pub flips_y: bool,
    pub patch_size: Option<u32>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "spirv"), allow(dead_code))]
pub(crate) struct Link {
    pub path: PathBuf,
    pub contents: Option<Arc<[u8]>>,
}

impl Options {
    /// The defaults, which are dxc's but for validation.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            product: Product::Container,
            language: None,
            entry_point: None,
            defines: Vec::new(),
            overrides: Vec::new(),
            include_folders: Vec::new(),
            strips_root_signature: false,
            strips_reflection: false,
            validates: false,
            dxv_folder: None,
            remarks: Vec::new(),
            debug: DebugOptions::default(),
            naga: NagaOptions::default(),
            vulkan: VulkanOptions::default(),
            #[cfg(feature = "spirv-out")]
            spirv: dixel_spirv_writer::Options::default(),
            #[cfg(feature = "hlsl")]
            hlsl: dixel_hlsl::Options::default(),
        }
    }

    /// The target.
    pub fn target(&self) -> Target {
        self.target
    }

    /// What is made.
    pub fn product(&self) -> Product {
        self.product
    }

    /// The language, if it is settled before the source is seen.
    pub fn language(&self) -> Option<Language> {
        self.language
    }

    /// The entry point, if one is named.
    pub fn entry_point(&self) -> Option<&str> {
        self.entry_point.as_deref()
    }

    /// These options, for something other than a container.
    pub fn with_product(self, product: Product) -> Self {
        Self { product, ..self }
    }

    /// These options, for a source in this language whatever its name. Otherwise its extension decides.
    pub fn with_language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }

    /// These options, for this entry point. By default it is `main` in HLSL, and otherwise the stage's only one.
    pub fn with_entry_point(self, name: impl Into<String>) -> Self {
        Self { entry_point: Some(name.into()), ..self }
    }

    /// These options, with a macro for HLSL or GLSL, in place of any other of that name.
    pub fn with_define(mut self, name: &str, value: impl ToString) -> Self {
        self.defines.retain(|(other, _)| other != name);
        self.defines.push((name.to_owned(), value.to_string()));
        self
    }

    /// These options, with a value for a [constant](crate::ir::Builder::constant) of the IR, or for a pipeline override
    /// of WGSL, GLSL or SPIR-V. An override is named by its `@id` if it has one.
    pub fn with_override(mut self, name: impl Into<String>, value: f64) -> Self {
        self.overrides.push((name.into(), value));
        self
    }

    /// These options, with one more folder to search for includes.
    pub fn with_include_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_folders.push(folder.into());
        self
    }

    /// These options, without the root signature in the container. It is still given apart.
    pub fn without_root_signature(self) -> Self {
        Self { strips_root_signature: true, ..self }
    }

    /// These options, with debug information. A module that they translate keeps the names of its variables.
    ///
    /// To step through every statement, the target must be [without optimisation](Target::without_optimization).
    #[cfg(feature = "debug-info")]
    pub fn with_debug_info(mut self, level: super::DebugInfo) -> Self {
        self.debug.level = level;
        self
    }

    /// These options, with an error in place of an invalid container.
    #[cfg(feature = "validator")]
    pub fn with_validation(self) -> Self {
        Self { validates: true, ..self }
    }
}

/// For WGSL, GLSL and SPIR-V.
impl Options {
    /// These options, with computed indices left unclamped.
    pub fn without_index_clamps(mut self) -> Self {
        self.naga.skips_index_clamps = true;
        self
    }

    /// These options, with no guard against endless loops.
    pub fn without_loop_bounds(mut self) -> Self {
        self.naga.skips_loop_bounds = true;
        self
    }

    /// These options, with workgroup memory left as it is found.
    pub fn without_workgroup_zeroing(mut self) -> Self {
        self.naga.skips_zeroing = true;
        self
    }
}

/// For GLSL and SPIR-V. `docs/vulkan.md` says more of each.
impl Options {
    /// These options, with what has this set, binding and class at another register. A combined sampler has two classes.
    pub fn with_register(mut self, set: u32, binding: u32, class: ResourceClass, to: Binding) -> Self {
        self.vulkan.registers.insert((set, binding, class), to);
        self
    }

    /// These options, with the variable of this name and class at a register of its own, whatever else has its binding.
    /// A block whose instance has no name goes by its own.
    pub fn with_register_by_name(mut self, name: impl Into<String>, class: ResourceClass, to: Binding) -> Self {
        self.vulkan.registers_by_name.insert((name.into(), class), to);
        self
    }

    /// These options, with the push constants at another register than `b0, space255`.
    pub fn with_push_constants(mut self, to: Binding) -> Self {
        self.vulkan.push_constants = Some(to);
        self
    }

    /// These options, with the position's Y negated as it is written. It is for the last stage before the pixel shader.
    pub fn with_flipped_y(mut self) -> Self {
        self.vulkan.flips_y = true;
        self
    }

    /// These options, for a tessellation control shader that reads this many control points.
    pub fn with_patch_size(mut self, control_points: u32) -> Self {
        self.vulkan.patch_size = Some(control_points);
        self
    }

    /// These options, for a shader that lies beside the one in this file, which is read as an include is. It serves WGSL too.
    pub fn with_link_to(mut self, path: impl Into<PathBuf>) -> Self {
        self.vulkan.links.push(Link { path: path.into(), contents: None });
        self
    }

    /// As [`Self::with_link_to`], for a shader in memory. Its name gives its language.
    pub fn with_link_to_memory(mut self, name: impl Into<PathBuf>, contents: impl AsRef<[u8]>) -> Self {
        self.vulkan.links.push(Link { path: name.into(), contents: Some(contents.as_ref().into()) });
        self
    }
}

impl Options {
    #[cfg(any(feature = "glsl", feature = "hlsl"))]
    pub(super) fn for_preprocessor(&self, root: Option<&std::path::Path>) -> dixel_preprocessor::Options {
        #[cfg(feature = "hlsl")]
        let flags = self.hlsl.text.clone();
        #[cfg(not(feature = "hlsl"))]
        let flags = dixel_preprocessor::Options::default();
        let (defines, include_folders) = (self.defines.clone(), self.include_folders.clone());
        dixel_preprocessor::Options { defines, include_folders, listed_root: root.map(Into::into), ..flags }
    }

    #[cfg(feature = "spirv")]
    pub(super) fn is_quiet(&self) -> bool {
        #[cfg(feature = "hlsl")]
        return self.hlsl.text.no_warnings;
        #[cfg(not(feature = "hlsl"))]
        false
    }
}

/// For a target of Vulkan's. `docs/spirv.md` lists the flags that say more.
#[cfg(feature = "spirv-out")]
impl Options {
    /// These options, with `amount` added to the registers of a class to make their bindings. It holds in one space,
    /// or else in each that has no shift of its own.
    pub fn with_binding_shift(mut self, class: ResourceClass, space: Option<u32>, amount: u32) -> Self {
        self.spirv.shifts.push(dixel_spirv_writer::Shift { class, space, amount });
        self
    }

    pub(super) fn for_spirv(&self) -> dixel_spirv_writer::Options {
        dixel_spirv_writer::Options { describes_source: self.debug.describes_source(), ..self.spirv.clone() }
    }
}

/// For HLSL.
#[cfg(feature = "hlsl")]
impl Options {
    /// These options, for a version of the language other than 2021.
    pub fn with_hlsl_version(mut self, version: crate::HlslVersion) -> Self {
        self.hlsl.version = version;
        self
    }

    /// These options, with matrices stored by row unless they say otherwise.
    pub fn with_row_major_matrices(mut self) -> Self {
        self.hlsl.row_major = true;
        self
    }

    /// These options, with warnings made errors.
    pub fn with_warnings_as_errors(mut self) -> Self {
        self.hlsl.text.warnings_as_errors = true;
        self
    }
}
