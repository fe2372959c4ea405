//! From a source in any language to a container or a module.

mod compiled;
mod debug;
#[cfg(feature = "hlsl")]
mod hlsl;
mod language;
mod options;
mod parts;
mod source;
#[cfg(feature = "spirv")]
mod vulkan;
#[cfg(feature = "wgsl")]
mod wgsl;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

pub use compiled::{Compiled, Translated};
#[cfg(any(feature = "debug-info", feature = "hlsl"))]
pub use debug::DebugInfo;
use dixel_container::PartName;
use dixel_ir::{Contents, SourceFile, bail, limits};
pub use language::Language;
#[cfg(feature = "hlsl")]
pub(crate) use options::{Link, VulkanOptions};
pub use options::{Options, Product};
#[cfg(feature = "debug-info")]
pub(crate) use parts::reflection_of_pdb;
use source::Shader;
pub use source::Source;

use crate::{Code, Compiler, Diagnostic, Error, Result, Severity, ir::Module};

impl Compiler {
    /// Compiles a source in any language. Nothing is written.
    ///
    /// An error's message is all that the command would print, and [`Error::diagnostics`] gives that as data.
    ///
    /// ```
    /// # fn main() -> dixel::Result<()> {
    /// use dixel::{Compiler, Options, Source};
    ///
    /// let source = Source::memory("fill.wgsl", "override size = 1u; @compute @workgroup_size(size) fn fill() {}");
    /// let options = Options::new("cs_6_0".parse()?).with_override("size", 64.0);
    /// let compiled = Compiler::new().compile_source(source, &options)?;
    /// assert_eq!(compiled.reflection()?.threads, Some([64, 1, 1]));
    /// # Ok(())
    /// # }
    /// ```
    pub fn compile_source(&mut self, source: Source, options: &Options) -> Result<Compiled> {
        Run::new(self, options, Goal::Output(options.product)).compile(source)
    }

    /// As [`Self::compile_source`], and with the same result, but a permutation that has been met is only preprocessed.
    ///
    /// `earlier` gets a fingerprint of the preprocessed tokens. It may give what this method gave for an equal one, under
    /// options that differ only in their macros. It is asked only about HLSL that gets no debug information. A
    /// fingerprint is as long as the shader, so keep a digest of it.
    #[cfg(feature = "hlsl")]
    pub fn compile_permutation(
        &mut self,
        source: Source,
        options: &Options,
        mut earlier: impl FnMut(&[u8]) -> Option<Compiled>,
    ) -> Result<Compiled> {
        let mut run = Run::new(self, options, Goal::Output(options.product));
        // A PDB lists the macros, and only a run of dxv gives its remarks.
        if options.debug.level == DebugInfo::None && options.dxv_folder.is_none() {
            run.earlier = Some(&mut earlier);
        }
        run.compile(source)
    }

    /// Turns a source's entry point into the IR, for the target of the options.
    pub fn translate(&mut self, source: Source, options: &Options) -> Result<Translated> {
        Run::new(self, options, Goal::Module).translate(source)
    }

    /// Turns a source into a module of plain functions, which other modules can include. It needs no entry point.
    ///
    /// Of the target, only the macros, the model and the 16-bit types matter, so the module serves any stage.
    pub fn translate_functions(&mut self, source: Source, options: &Options) -> Result<Translated> {
        Run::new(self, options, Goal::Functions).translate(source)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Output(Product),
    Module,
    Functions,
}

enum Made {
    Output { output: Vec<u8>, unstripped: Option<Vec<u8>> },
    Module(Module),
}

impl Made {
    fn text(text: String) -> Self {
        Self::Output { output: text.into_bytes(), unstripped: None }
    }

    fn nothing() -> Self {
        Self::text(String::new())
    }
}

/// One compilation.
struct Run<'a> {
    compiler: &'a mut Compiler,
    options: &'a Options,
    goal: Goal,
    /// Warnings and notes.
    diagnostics: Vec<Diagnostic>,
    opened: Vec<PathBuf>,
    #[cfg(feature = "hlsl")]
    earlier: Option<hlsl::Earlier<'a>>,
    #[cfg(feature = "hlsl")]
    token_warnings: dixel_hlsl::Warnings,
    #[cfg(feature = "debug-info")]
    pdb: Option<dixel_dxil_writer::debug::Pdb>,
}

impl<'a> Run<'a> {
    fn new(compiler: &'a mut Compiler, options: &'a Options, goal: Goal) -> Self {
        Self {
            compiler,
            options,
            goal,
            diagnostics: Vec::new(),
            opened: Vec::new(),
            #[cfg(feature = "hlsl")]
            earlier: None,
            #[cfg(feature = "hlsl")]
            token_warnings: Default::default(),
            #[cfg(feature = "debug-info")]
            pdb: None,
        }
    }

    fn compile(mut self, source: Source) -> Result<Compiled> {
        let Made::Output { output, unstripped } = self.make(source)? else { unreachable!("the goal is an output") };
        Ok(Compiled {
            output,
            warnings: self.diagnostics.iter().map(Diagnostic::render).collect(),
            opened: self.opened,
            diagnostics: self.diagnostics,
            unstripped,
            #[cfg(feature = "debug-info")]
            pdb: self.pdb,
            #[cfg(feature = "hlsl")]
            token_warnings: self.token_warnings,
        })
    }

    fn translate(mut self, source: Source) -> Result<Translated> {
        let Made::Module(module) = self.make(source)? else { unreachable!("the goal is a module") };
        Ok(Translated { module, diagnostics: self.diagnostics, opened: self.opened })
    }

    fn make(&mut self, mut source: Source) -> Result<Made> {
        let made = match source.shader {
            Shader::Module(module) => self.take_module(module).map_err(|error| error.diagnostics()),
            Shader::File | Shader::Memory(_) => self.read(&mut source),
        };
        let made = made.map_err(Error::from_diagnostics)?;
        self.diagnostics.extend(self.options.remarks.iter().cloned());
        Ok(made)
    }

    fn take_module(&mut self, module: &Module) -> Result<Made> {
        match self.goal {
            Goal::Output(product) if self.options.overrides.is_empty() => {
                self.output(product, module, self.options.entry_point())
            }
            _ => self.finish(self.specialized(module.clone())?, self.options.entry_point()),
        }
    }

    fn specialized(&self, mut module: Module) -> Result<Module> {
        for (name, value) in &self.options.overrides {
            module.specialize_number(name, *value)?;
        }
        Ok(module)
    }

    fn read(&mut self, source: &mut Source) -> Result<Made, Vec<Diagnostic>> {
        let bytes = source.bytes().map_err(|error| about_file(&error, &source.path))?;
        let stated = self.options.language.or_else(|| Language::of(&source.path));
        let language = stated.unwrap_or_else(|| self.glsl_or_hlsl(source, &bytes));
        #[cfg(feature = "spirv")]
        if language == Language::Spirv {
            return self.spirv(source, &bytes);
        }
        #[cfg(feature = "glsl")]
        if language == Language::Glsl {
            return self.glsl(source, &bytes);
        }
        let path = source.path.clone();
        #[cfg(feature = "hlsl")]
        if language == Language::Hlsl {
            return self.hlsl(source, &bytes).map_err(|mut diagnostics| {
                if stated.is_none() {
                    let note = "it was read as HLSL, since it does not start with `#version`; `-x glsl` says otherwise";
                    diagnostics.push(Diagnostic::new(Severity::Note, Code::Language, note).in_file(path.display()));
                }
                diagnostics
            });
        }
        let file = SourceFile::new(&path, decode(language, &bytes).map_err(|error| about_file(&error, &path))?);
        self.opened.push(path.clone());
        let read_locations = self.locations_read_next(source)?;
        if self.goal == Goal::Output(Product::Dependencies) {
            return Ok(Made::nothing());
        }
        self.module(language, &file, read_locations)
            .and_then(|module| self.finish(Contents::with_source(module, file.clone()), self.options.entry_point()))
            .map_err(|error| error.in_source(&path.to_string_lossy(), &file.contents).diagnostics())
    }

    /// The language of a file whose extension is GLSL's.
    #[cfg_attr(not(feature = "glsl"), allow(unused_variables))]
    fn glsl_or_hlsl(&self, source: &mut Source, bytes: &[u8]) -> Language {
        let Ok(text) = decode(Language::Hlsl, bytes) else { return Language::Glsl };
        if language::starts_with_version(&text) || !cfg!(feature = "hlsl") {
            return Language::Glsl;
        }
        #[cfg(feature = "glsl")]
        if self.reads_as_glsl(source, bytes) {
            return Language::Glsl;
        }
        Language::Hlsl
    }

    /// The locations that a linked pixel shader reads.
    #[cfg(feature = "spirv")]
    fn locations_read_next(&mut self, source: &mut Source) -> Result<Option<BTreeSet<u32>>, Vec<Diagnostic>> {
        Ok(self.neighbours(source)?.iter().find_map(|neighbour| Some(neighbour.pixel_inputs()?.collect())))
    }

    #[cfg(not(feature = "spirv"))]
    fn locations_read_next(&mut self, _source: &mut Source) -> Result<Option<BTreeSet<u32>>, Vec<Diagnostic>> {
        let error = || Error::of(Code::Unsupported, "linking stages needs the cargo feature `spirv` of dixel");
        if self.options.vulkan.links.is_empty() { Ok(None) } else { Err(error().diagnostics()) }
    }

    /// The module of a source that is one text.
    #[cfg_attr(not(feature = "wgsl"), allow(unused_variables))]
    fn module(&self, language: Language, file: &SourceFile, read_locations: Option<BTreeSet<u32>>) -> Result<Module> {
        match language {
            Language::Dix => self.specialized(file.contents.parse()?),
            #[cfg(feature = "wgsl")]
            Language::Wgsl => self.wgsl(&file.contents, read_locations),
            _ => Err(missing_feature(language)),
        }
    }

    fn finish(&mut self, module: Module, entry_point: Option<&str>) -> Result<Made> {
        match self.goal {
            Goal::Output(product) => self.output(product, &module, entry_point),
            Goal::Module | Goal::Functions => Ok(Made::Module(module)),
        }
    }

    fn output(&mut self, product: Product, module: &Module, entry_point: Option<&str>) -> Result<Made> {
        match product {
            Product::Container => self.container(module, entry_point),
            Product::Ir => Ok(Made::text(module.to_string())),
            Product::Dependencies => Ok(Made::nothing()),
            Product::Preprocessed | Product::RootSignature => bail!(Usage, "only HLSL and GLSL are preprocessed"),
        }
    }

    fn container(&mut self, module: &Module, entry_point: Option<&str>) -> Result<Made> {
        #[cfg(feature = "spirv-out")]
        if let Some(written) =
            self.compiler.write_spirv(module, entry_point, self.options.target, || self.options.for_spirv())
        {
            return Ok(Made::Output { output: written?, unstripped: None });
        }
        let Options { strips_root_signature, strips_reflection, .. } = *self.options;
        let whole = self.emit(module, entry_point)?;
        if let Some(folder) = &self.options.dxv_folder {
            self.ask_dxv(folder, &whole)?;
        }
        if !strips_root_signature && !strips_reflection {
            return Ok(Made::Output { output: whole, unstripped: None });
        }
        let output = parts::keeping(&whole, |name| match name {
            PartName::ROOT_SIGNATURE => !strips_root_signature,
            PartName::STATISTICS => !strips_reflection,
            _ => true,
        })?;
        Ok(Made::Output { output, unstripped: Some(whole) })
    }

    fn emit(&mut self, module: &Module, entry_point: Option<&str>) -> Result<Vec<u8>> {
        let Options { target, validates, .. } = *self.options;
        #[cfg(feature = "debug-info")]
        if let Some(request) = self.options.debug_request() {
            let compiled = self.compiler.backend.compile_with_debug_info(module, entry_point, target, request);
            let container = compiled.map(|(container, pdb)| {
                self.pdb = Some(pdb);
                container
            });
            return self.compiler.conclude(container, module, target, validates);
        }
        let container = self.compiler.backend.compile(module, entry_point, target);
        self.compiler.conclude(container, module, target, validates)
    }

    #[cfg(feature = "validator")]
    fn ask_dxv(&mut self, folder: &Path, container: &[u8]) -> Result<()> {
        let verdict = crate::validation::run_dxv(folder, container)?;
        dixel_ir::ensure!(verdict.is_valid(), Validation, "dxv refuses the compiled shader:\n{}", verdict.messages());
        for line in verdict.messages().lines() {
            let remark = Diagnostic::new(Severity::Note, Code::Validation, line);
            self.diagnostics.push(remark.with_rendering(format!("dxv: {line}\n")));
        }
        Ok(())
    }

    #[cfg(not(feature = "validator"))]
    fn ask_dxv(&mut self, _folder: &Path, _container: &[u8]) -> Result<()> {
        bail!(Unsupported, "--dxv-path needs the cargo feature `validator` of dixel")
    }
}

fn about_file(error: &Error, path: &Path) -> Vec<Diagnostic> {
    vec![Diagnostic::new(Severity::Error, error.code(), error).in_file(path.display())]
}

fn missing_feature(language: Language) -> Error {
    Error::of(Code::Unsupported, format_args!("its language needs the cargo feature `{language}` of dixel"))
}

/// The text of a source. SPIR-V has none.
fn decode(language: Language, bytes: &[u8]) -> Result<String> {
    let limit = match language {
        Language::Spirv => return Ok(String::new()),
        Language::Wgsl | Language::Glsl => limits::NAGA_SOURCE_BYTES,
        Language::Hlsl | Language::Dix => limits::TEXT_BYTES,
    };
    let text = dixel_ir::decode(bytes.into(), limit);
    text.ok_or_else(|| Error::of(Code::Limit, format_args!("it is longer than the limit of {limit} bytes")))
}
