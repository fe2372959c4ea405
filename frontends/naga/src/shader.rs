//! Getting a valid naga module, and choosing its entry point.

use std::borrow::Cow;

use dixel_ir::{Code, Error, Module, Result, Span, bail, ensure};
use dixel_spec::triple::{Stage, Target};
use naga::{
    ShaderStage,
    back::pipeline_constants::process_overrides,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

use crate::{
    Options,
    limits::{self, guarded},
    translator::Translator,
};

/// A naga module that has passed naga's validator.
#[derive(Debug)]
pub struct Shader {
    module: naga::Module,
    info: ModuleInfo,
    depth: usize,
}

fn span(span: naga::Span) -> Span {
    span.to_range().map_or_else(Span::default, Span::from)
}

/// An error's message, then those of its causes.
fn with_causes(error: &dyn std::error::Error) -> String {
    let messages = std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string);
    messages.collect::<Vec<_>>().join(": ")
}

fn validate(module: &naga::Module) -> Result<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(|error| {
        // naga lists places from the outside in.
        let places: Vec<_> = error.spans().collect();
        places.iter().rev().fold(Error::of(Code::Language, with_causes(error.as_inner())), |error, place| {
            error.with_label(span(place.0), "")
        })
    })
}

impl Shader {
    /// Validates a module.
    pub fn new(module: naga::Module) -> Result<Self> {
        let depth = limits::depth(&module)?;
        Ok(Self { info: guarded(depth, || validate(&module))?, module, depth })
    }

    /// Runs a reader that recurses `depth` deep. A module that is refused is dropped on the reader's stack.
    #[cfg(any(feature = "glsl", feature = "spirv", feature = "wgsl"))]
    fn read(depth: usize, reader: impl Fn() -> Result<naga::Module> + Sync) -> Result<Self> {
        guarded(depth, || {
            let module = reader().map_err(|error| error.or_code(Code::Language))?;
            Ok(Self { depth: limits::depth(&module)?, info: validate(&module)?, module })
        })
    }

    /// Reads WGSL.
    #[cfg(feature = "wgsl")]
    pub fn from_wgsl(source: &str) -> Result<Self> {
        Self::read(limits::wgsl::check(source)?, || {
            naga::front::wgsl::parse_str(source).map_err(|error| {
                let placed = error
                    .labels()
                    .fold(Error::new(error.message()), |all, (place, text)| all.with_label(span(place), text));
                error.notes().fold(placed, Error::with_note)
            })
        })
    }

    /// Reads Vulkan's GLSL for a vertex, pixel or compute shader.
    #[cfg(feature = "glsl")]
    #[deprecated = "naga's reader gives wrong values, which `docs/wgpu.md` lists; use `Compiler::compile_source`"]
    pub fn from_glsl(source: &str, stage: Stage) -> Result<Self> {
        Self::from_glsl_with_defines(source, stage, &[])
    }

    /// As [`Self::from_glsl`], with the names and texts of macros.
    #[cfg(feature = "glsl")]
    #[doc(hidden)]
    pub fn from_glsl_with_defines(source: &str, stage: Stage, defines: &[(String, String)]) -> Result<Self> {
        let stage = match stage {
            Stage::Vertex => ShaderStage::Vertex,
            Stage::Pixel => ShaderStage::Fragment,
            Stage::Compute => ShaderStage::Compute,
            _ => bail!(Unsupported, "GLSL is read for vertex, pixel and compute shaders, not for a {stage} shader"),
        };
        let options = naga::front::glsl::Options { stage, defines: defines.iter().cloned().collect() };
        Self::read(usize::MAX, || {
            limits::glsl::check(source, defines)?;
            naga::front::glsl::Frontend::default().parse(&options, source).map_err(|all| match all.errors.first() {
                Some(first) => Error::new(&first.kind).at(span(first.meta)),
                None => Error::new(all),
            })
        })
    }

    /// Reads SPIR-V. Positions are not flipped.
    #[cfg(feature = "spirv")]
    #[deprecated = "naga's reader gives wrong values, which `docs/wgpu.md` lists; use `Compiler::compile_source`"]
    pub fn from_spirv(bytes: &[u8]) -> Result<Self> {
        limits::spirv::check(bytes)?;
        let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
        Self::read(usize::MAX, || {
            let module = naga::front::spv::parse_u8_slice(bytes, &options);
            module.map_err(|error| Error::new(format_args!("this SPIR-V cannot be read: {}", with_causes(&error))))
        })
    }

    /// The module.
    pub fn module(&self) -> &naga::Module {
        &self.module
    }

    /// As [`translate`].
    pub fn translate(&self, entry_point: Option<&str>, target: Target, options: &Options) -> Result<Module> {
        guarded(self.depth, || translate_here(&self.module, &self.info, entry_point, target, options))
    }

    /// Makes dixel's IR of every function but the entry points.
    #[doc(hidden)]
    pub fn translate_functions(&self, target: Target, options: &Options) -> Result<Module> {
        // naga drops what no entry point reaches when it gives overrides their values.
        if let Some((first, _)) = self.module.overrides.iter().next() {
            let error = Error::of(Code::Unsupported, "a module of plain functions cannot have an override");
            return Err(error.at(span(self.module.overrides.get_span(first))).with_note("make it a `const`"));
        }
        ensure!(options.overrides.is_empty(), Usage, "a module of plain functions has no override to set");
        guarded(self.depth, || Translator::plain_functions(&self.module, &self.info, target, options))
    }
}

/// Makes dixel's IR of one entry point for the target's stage, which needs no name if it is the only one.
///
/// `info` must be what naga's validator, with all its checks, gave for this module.
pub fn translate(
    module: &naga::Module,
    info: &ModuleInfo,
    entry_point: Option<&str>,
    target: Target,
    options: &Options,
) -> Result<Module> {
    guarded(limits::depth(module)?, || translate_here(module, info, entry_point, target, options))
}

fn translate_here(
    module: &naga::Module,
    info: &ModuleInfo,
    entry_point: Option<&str>,
    target: Target,
    options: &Options,
) -> Result<Module> {
    let entry = &module.entry_points[find_entry(module, entry_point, target.stage())?];
    let (module, info) = if module.overrides.is_empty() && options.overrides.is_empty() {
        (Cow::Borrowed(module), Cow::Borrowed(info))
    } else {
        let values = options.overrides.iter().map(|(name, &value)| (name.clone(), value)).collect();
        let processed = process_overrides(module, info, Some((entry.stage, &entry.name)), &values);
        processed.map_err(|error| Error::of(Code::Language, with_causes(&error)))?
    };
    Translator::shader(&module, &info, find_entry(&module, Some(&entry.name), target.stage())?, target, options)
}

pub(crate) fn stage(stage: ShaderStage) -> Stage {
    match stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Task => Stage::Amplification,
        ShaderStage::Mesh => Stage::Mesh,
        ShaderStage::Fragment => Stage::Pixel,
        ShaderStage::Compute => Stage::Compute,
        ShaderStage::RayGeneration => Stage::RayGeneration,
        ShaderStage::Miss => Stage::Miss,
        ShaderStage::AnyHit => Stage::AnyHit,
        ShaderStage::ClosestHit => Stage::ClosestHit,
    }
}

pub(crate) fn find_entry(module: &naga::Module, name: Option<&str>, wanted: Stage) -> Result<usize> {
    if wanted == Stage::Library {
        bail!(Unsupported, "a naga module is compiled one entry point at a time, not as a library");
    }
    let entries = module.entry_points.iter().map(|entry| (entry.name.as_str(), stage(entry.stage)));
    dixel_ir::find_entry_point(entries, name, wanted).map_err(|error| error.or_code(Code::EntryPoint))
}
