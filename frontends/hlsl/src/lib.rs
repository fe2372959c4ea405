//! HLSL to dixel's IR.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod builtin;
mod check;
mod constant;
mod convert;
mod fold;
mod layout;
mod limits;
mod modifiers;
mod options;
mod parse;
mod root_signature;
mod tree;
mod types;
mod vulkan;

use std::{fmt::Write, path::Path, sync::Arc};

use check::{Checked, Checker};
use dixel_ir::{Code, Contents, Error, Module, Result};
pub use dixel_preprocessor::{WarningFlag, preprocess::Open};
use dixel_preprocessor::{arena, literal, nearest, operator, preprocess, report, source, symbol, token};
use dixel_spec::{
    root_signature::RootSignature,
    triple::{Stage, Target},
};
pub use options::{Denormals, Options, Version, VulkanOptions};
use preprocess::{Dialect, Files, Preprocessor};
use report::{Diagnostic, Reports};
pub use root_signature::parse as parse_root_signature;
use source::Sources;
use token::Token;
pub use vulkan::BufferLayout;

/// The largest tables of a run. Another reuses their memory, since fresh pages cost as much as filling them.
#[derive(Default)]
pub struct Buffers {
    tokens: Vec<Token>,
    checked: Checked,
}

/// One run over one shader. It keeps the texts that were read, so that errors can show them.
pub struct Unit {
    options: Options,
    target: Target,
    name: String,
    /// Shared with the module, whose spans refer to its tokens.
    sources: Arc<Sources>,
    files: Files,
    reports: Reports,
    checked: Checked,
}

impl Unit {
    pub fn new(options: &Options, target: Target, Buffers { tokens, checked }: Buffers) -> Self {
        let (sources, (files, reports)) = (Arc::new(Sources::reusing(tokens)), Default::default());
        Self { options: options.clone(), target, name: String::new(), sources, files, reports, checked }
    }

    pub fn into_buffers(self) -> Buffers {
        let tokens = Arc::into_inner(self.sources).map(|sources| sources.tokens).unwrap_or_default();
        Buffers { tokens, checked: self.checked }
    }

    /// The shader's text after preprocessing.
    pub fn preprocess(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<String> {
        let text = self.read(path, bytes, open, |preprocessor, _| Ok(preprocess::print(preprocessor)));
        self.reports.conclude(text)
    }

    pub fn translate(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<Module> {
        // As in DXC, a library has no use for the macro, and nor has Vulkan.
        let has_use = self.target.stage() != Stage::Library && self.target.vulkan().is_none();
        let name = self.options.root_signature_macro.clone().filter(|_| has_use);
        let root_signature = self.read(path, bytes, open, |preprocessor, options| {
            name.as_deref().map(|name| root_signature_in(options, preprocessor, name)).transpose()
        });
        let module = root_signature.and_then(|root_signature| self.module(root_signature));
        unshared(&mut self.sources).files.clone_from(&self.files.opened);
        self.reports.conclude(module).map(|module| Contents::with_source(module, self.sources.clone()))
    }

    /// The root signature in the macro that `-E` names. The text is only preprocessed.
    pub fn root_signature(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<RootSignature> {
        let name = self.options.entry.clone().unwrap_or_else(|| "main".to_owned());
        let root_signature =
            self.read(path, bytes, open, |preprocessor, options| root_signature_in(options, preprocessor, &name));
        self.reports.conclude(root_signature)
    }

    /// Every file that was read, the shader itself first.
    pub fn opened(&self) -> impl Iterator<Item = &Path> {
        self.files.opened.iter().map(|text| text.path.as_path())
    }

    /// The run's warnings, and then its errors. If it had none, `failure` is taken to come from compiling its module.
    pub fn diagnostics(&self, failure: Option<&Error>) -> Vec<dixel_ir::Diagnostic> {
        self.reports.published(&self.sources, &self.name, failure)
    }

    fn read<T>(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        then: impl FnOnce(&mut Preprocessor, &Options) -> report::Result<T>,
    ) -> report::Result<T> {
        if !self.sources.inclusions.is_empty() {
            (self.sources, self.files, self.reports) = Default::default();
        }
        self.name = path.display().to_string();
        let mut preprocessor = Preprocessor::new(
            &self.options.text,
            unshared(&mut self.sources),
            &mut self.reports,
            &mut self.files,
            open,
        );
        preprocessor
            .run(Dialect::Hlsl, predefined(&self.options, self.target), path, bytes)
            .map_err(|error| error.or_code(Code::Preprocessor))?;
        then(&mut preprocessor, &self.options)
    }

    fn module(&mut self, root_signature: Option<RootSignature>) -> report::Result<Module> {
        let Sources { tokens, symbols, .. } = unshared(&mut self.sources);
        let old = std::mem::take(&mut self.checked);
        self.checked = parse::parse(Checker::new(&self.options, self.target, tokens, symbols, &mut self.reports, old))?;
        if self.reports.error_count() > 0 || self.reports.has_repeats() {
            return Err(Diagnostic::repeated());
        }
        convert::convert(&self.checked.program, symbols, &self.options, self.target, root_signature, &mut self.reports)
    }
}

fn unshared(sources: &mut Arc<Sources>) -> &mut Sources {
    Arc::get_mut(sources).expect("each run has new sources, and shares them only at its end")
}

fn predefined(options: &Options, target: Target) -> String {
    use Stage::*;
    let model = target.shader_model();
    let mut text = format!(
        "#define __hlsl_dixel 1\n#define __hlsl_dx_compiler 1\n#define __HLSL_VERSION {}\n\
         #define __DXC_VERSION_MAJOR 1\n#define __DXC_VERSION_MINOR 9\n\
         #define __DXC_VERSION_RELEASE 2602\n#define __DXC_VERSION_COMMITS 17\n\
         #define __SHADER_TARGET_STAGE {}\n#define __SHADER_TARGET_MAJOR {}\n#define __SHADER_TARGET_MINOR {}\n",
        options.version as u32,
        target.stage() as u32,
        model.major(),
        model.minor(),
    );
    for stage in [Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, Mesh, Amplification] {
        _ = writeln!(text, "#define __SHADER_STAGE_{} {}", stage.to_string().to_ascii_uppercase(), stage as u32);
    }
    if let Some(version) = target.vulkan() {
        let minor = version.spirv_minor();
        _ = writeln!(
            text,
            "#define __spirv__ 1\n#define __SPIRV_MAJOR_VERSION__ 1\n#define __SPIRV_MINOR_VERSION__ {minor}"
        );
    }
    text + if target.has_native_16bit_types() { "#define __HLSL_ENABLE_16_BIT 1\n" } else { "" }
}

fn root_signature_in(options: &Options, preprocessor: &mut Preprocessor, name: &str) -> report::Result<RootSignature> {
    let Some(text) = preprocessor.text_of_macro(name)? else {
        let message = format_args!("the root signature is to come from `{name}`, but that is no macro");
        return Err(Diagnostic::new(message).or_code(Code::RootSignature));
    };
    Ok(options.root_signature(&text)?)
}
