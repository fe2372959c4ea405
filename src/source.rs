//! From arguments and files to a container, in any language.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
};

use dixel_container::{Assembler, Container, PartName};
use dixel_hlsl::Unit;
use dixel_ir::{Contents, SourceFile, limits};

use crate::{
    Compiler, Error, Result, Stage, Target,
    arguments::{Action, Arguments, Open},
    ir::Module,
};

/// What [`Compiler::compile_file`] made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    /// The container. With `-P` or `-fcgl` it is text, and with `-M` it is empty.
    pub output: Vec<u8>,
    /// The warnings and notes, as the command prints them.
    pub warnings: String,
    /// The files that the output depends on: the shader, its includes, and each `@file`.
    pub opened: Vec<PathBuf>,
    /// The root signature as a container of its own, even if `output` is stripped of it.
    #[doc(hidden)]
    pub root_signature: Option<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Hlsl,
    Dix,
    Wgsl,
    Glsl(Stage),
    Spirv,
}

impl Language {
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().as_encoded_bytes() {
            b"dix" => Self::Dix,
            b"wgsl" => Self::Wgsl,
            b"vert" => Self::Glsl(Stage::Vertex),
            b"frag" => Self::Glsl(Stage::Pixel),
            b"comp" => Self::Glsl(Stage::Compute),
            b"spv" => Self::Spirv,
            _ => Self::Hlsl,
        }
    }
}

const NO_DEBUG_INFORMATION: &str = "note: dixel writes no debug information\n";

fn printed(problem: impl std::fmt::Display) -> Error {
    Error::new(format_args!("error: {problem}"))
}

/// The text of a shader that is not HLSL. SPIR-V has none.
fn decode(name: &Path, bytes: &[u8], language: Language) -> Result<String, String> {
    let limit = match language {
        Language::Spirv => return Ok(String::new()),
        Language::Wgsl | Language::Glsl(_) => limits::NAGA_SOURCE_BYTES,
        Language::Hlsl | Language::Dix => limits::TEXT_BYTES,
    };
    let text = dixel_hlsl::decode(bytes, limit);
    text.ok_or_else(|| format!("error: {} is longer than the limit of {limit} bytes\n", name.display()))
}

impl Compiler {
    /// Compiles a file as the `dixel` command does, from the same arguments.
    ///
    /// `open` gives the shader, its includes and each `@file`; [`io::ErrorKind::NotFound`] sends the search for an
    /// include on to the next folder. Nothing is written, so flags such as `-Fo` have no effect. An error's message is
    /// what the command would print, with the lines of source. With the `validator` feature, the container is
    /// validated unless `-Vd` is given.
    ///
    /// ```
    /// # fn main() -> dixel::Result<()> {
    /// let files = |path: &std::path::Path| match path.to_str() {
    ///     Some("fill.hlsl") => Ok(b"#include \"size.h\"\n[numthreads(SIZE, ROWS, 1)] void main() {}".to_vec()),
    ///     Some("size.h") => Ok(b"#define SIZE 64".to_vec()),
    ///     _ => Err(std::io::ErrorKind::NotFound.into()),
    /// };
    /// let compiled = dixel::Compiler::new().compile_file(["fill.hlsl", "-T", "cs_6_0", "-DROWS=2"], files)?;
    /// assert_eq!(dixel::reflect(&compiled.output)?.threads, Some([64, 2, 1]));
    /// assert_eq!(compiled.opened.len(), 2);
    /// # Ok(())
    /// # }
    /// ```
    pub fn compile_file(
        &mut self,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
        mut open: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Compiled> {
        Arguments::parse(arguments, &mut open).map_err(printed)?.run(self, &mut open)
    }
}

impl Arguments {
    #[doc(hidden)]
    pub fn run(&self, compiler: &mut Compiler, open: Open) -> Result<Compiled> {
        let target = self.target.filter(|_| self.action < Action::Version);
        let target = target.ok_or_else(|| printed("only the command prints its help and version"))?;
        let bytes = open(&self.shader).map_err(|error| printed(format_args!("{}: {error}", self.shader.display())))?;
        let mut compiled = match Language::of(&self.shader) {
            Language::Hlsl => self.run_hlsl(compiler, target, &bytes, open),
            language => self.run_other(compiler, target, &bytes, language),
        }
        .map_err(|printed| Error::new(printed.trim_end()))?;
        compiled.opened.extend(self.response_files.iter().cloned());
        if self.asks_for_debug_information && !self.hlsl.no_warnings {
            compiled.warnings += NO_DEBUG_INFORMATION;
        }
        Ok(compiled)
    }

    fn run_hlsl(&self, compiler: &mut Compiler, target: Target, bytes: &[u8], open: Open) -> Result<Compiled, String> {
        let mut unit = Unit::new(&self.hlsl, target, std::mem::take(&mut compiler.hlsl));
        let made = match self.action {
            Action::Preprocess => unit.preprocess(&self.shader, bytes, open).map(Compiled::text),
            Action::ListDependencies => unit.preprocess(&self.shader, bytes, open).map(|_| Compiled::default()),
            _ => unit.translate(&self.shader, bytes, open).and_then(|it| self.finish(compiler, &it, None, target)),
        };
        let opened = unit.opened().map(Path::to_owned).collect();
        let outcome = match made {
            Ok(made) => Ok(Compiled { warnings: unit.warnings() + &made.warnings, opened, ..made }),
            Err(error) => Err(unit.warnings() + &unit.render(&error)),
        };
        compiler.hlsl = unit.into_buffers();
        outcome
    }

    fn run_other(
        &self,
        compiler: &mut Compiler,
        target: Target,
        bytes: &[u8],
        language: Language,
    ) -> Result<Compiled, String> {
        let file = SourceFile::new(&self.shader, decode(&self.shader, bytes, language)?);
        let made = match self.action {
            Action::ListDependencies => Ok(Compiled::default()),
            _ => self
                .read(language, bytes, &file.contents, target)
                .map(|module| Contents::with_source(module, file.clone()))
                .and_then(|module| self.finish(compiler, &module, self.hlsl.entry.as_deref(), target)),
        };
        let made = made.map_err(|error| error.render(&self.shader.to_string_lossy(), &file.contents))?;
        Ok(Compiled { opened: vec![self.shader.clone()], ..made })
    }

    #[cfg_attr(not(all(feature = "glsl", feature = "spirv", feature = "wgsl")), allow(unused_variables))]
    fn read(&self, language: Language, bytes: &[u8], text: &str, target: Target) -> Result<Module> {
        match language {
            Language::Dix => text.parse(),
            #[cfg(feature = "wgsl")]
            Language::Wgsl => self.translate(crate::naga31::Shader::from_wgsl(text)?, target),
            #[cfg(feature = "glsl")]
            Language::Glsl(stage) => {
                self.translate(crate::naga31::Shader::from_glsl_with_defines(text, stage, &self.hlsl.defines)?, target)
            }
            #[cfg(feature = "spirv")]
            Language::Spirv => self.translate(crate::naga31::Shader::from_spirv(bytes)?, target),
            _ => Err(Error::new("its language needs the cargo feature `wgsl`, `glsl` or `spirv` of dixel")),
        }
    }

    #[cfg(any(feature = "glsl", feature = "spirv", feature = "wgsl"))]
    fn translate(&self, shader: crate::naga31::Shader, target: Target) -> Result<Module> {
        let mut options = crate::naga31::Options::default();
        options.overrides.extend(self.overrides.iter().cloned());
        options.restrict_indexing = !self.skips_index_clamps;
        options.force_loop_bounding = !self.skips_loop_bounds;
        options.zero_initialize_workgroup_memory = !self.skips_zeroing;
        shader.translate(self.hlsl.entry.as_deref(), target, &options)
    }

    fn finish(
        &self,
        compiler: &mut Compiler,
        module: &Module,
        entry: Option<&str>,
        target: Target,
    ) -> Result<Compiled> {
        if self.action == Action::PrintIr {
            return Ok(Compiled::text(module.to_string()));
        }
        let mut compiled = Compiled { output: compiler.backend.compile(module, entry, target)?, ..Compiled::default() };
        compiled.warnings = self.validate(&compiled.output, target)?;
        let container = Container::read(&compiled.output).map_err(Error::new)?;
        if container.part(PartName::ROOT_SIGNATURE).is_some() {
            compiled.root_signature = Some(with_parts(&container, |name| name == PartName::ROOT_SIGNATURE));
            if self.strips_root_signature {
                compiled.output = with_parts(&container, |name| name != PartName::ROOT_SIGNATURE);
            }
        }
        Ok(compiled)
    }

    /// Gives what `dxv` says of a container that it accepts.
    #[cfg(feature = "validator")]
    fn validate(&self, container: &[u8], target: Target) -> Result<String> {
        if !self.skips_validation {
            crate::compiler::check(container, target)?;
        }
        let Some(folder) = &self.dxv_folder else { return Ok(String::new()) };
        let verdict = crate::validation::run_dxv(folder, container)?;
        dixel_ir::ensure!(verdict.is_valid(), "dxv refuses the compiled shader:\n{}", verdict.messages());
        Ok(verdict.messages().lines().map(|line| format!("dxv: {line}\n")).collect())
    }

    #[cfg(not(feature = "validator"))]
    fn validate(&self, _: &[u8], _: Target) -> Result<String> {
        dixel_ir::ensure!(self.dxv_folder.is_none(), "--dxv-path needs the cargo feature `validator` of dixel");
        Ok(String::new())
    }
}

impl Compiled {
    fn text(text: String) -> Self {
        Self { output: text.into_bytes(), ..Self::default() }
    }
}

/// A signed container of some of another's parts.
fn with_parts(container: &Container, keeps: impl Fn(PartName) -> bool) -> Vec<u8> {
    let mut assembler = Assembler::default();
    for &(name, data) in container.parts().iter().filter(|(name, _)| keeps(*name)) {
        assembler.part(name, |out| out.extend_from_slice(data));
    }
    assembler.finish()
}
