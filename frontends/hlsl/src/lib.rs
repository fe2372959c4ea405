//! HLSL to dixel's IR.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod arena;
mod builtin;
mod check;
mod constant;
mod convert;
mod fold;
mod layout;
mod limits;
mod literal;
mod modifiers;
mod nearest;
mod operator;
mod options;
mod parse;
mod preprocess;
mod report;
mod root_signature;
mod source;
mod symbol;
mod token;
mod tree;
mod types;

use std::{path::Path, sync::Arc};

use check::{Checked, Checker};
use dixel_ir::{Code, Contents, Error, Module, Result};
use dixel_spec::{
    root_signature::RootSignature,
    triple::{Stage, Target},
};
pub use options::{Denormals, Options, Version, WarningFlag};
pub use preprocess::Open;
use preprocess::{Files, Preprocessor};
use report::{Diagnostic, Reports};
pub use root_signature::parse as parse_root_signature;
use source::Sources;
use token::Token;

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
        let text = self.read(path, bytes, open, |preprocessor| Ok(preprocess::print(preprocessor)));
        self.conclude(text)
    }

    pub fn translate(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<Module> {
        // As in DXC, a library has no use for the macro.
        let name = self.options.root_signature_macro.clone().filter(|_| self.target.stage() != Stage::Library);
        let root_signature = self.read(path, bytes, open, |preprocessor| {
            name.as_deref().map(|name| preprocessor.root_signature(name)).transpose()
        });
        let module = root_signature.and_then(|root_signature| self.module(root_signature));
        unshared(&mut self.sources).files.clone_from(&self.files.opened);
        self.conclude(module).map(|module| Contents::with_source(module, self.sources.clone()))
    }

    /// The root signature in the macro that `-E` names. The text is only preprocessed.
    pub fn root_signature(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<RootSignature> {
        let name = self.options.entry.clone().unwrap_or_else(|| "main".to_owned());
        let root_signature = self.read(path, bytes, open, |preprocessor| preprocessor.root_signature(&name));
        self.conclude(root_signature)
    }

    /// Every file that was read, the shader itself first.
    pub fn opened(&self) -> impl Iterator<Item = &Path> {
        self.files.opened.iter().map(|text| text.path.as_path())
    }

    /// The run's warnings, and then its errors. If it had none, `failure` is taken to come from compiling its module.
    pub fn diagnostics(&self, failure: Option<&Error>) -> Vec<dixel_ir::Diagnostic> {
        let later = failure.filter(|_| self.reports.error_count() == 0).cloned().map(Diagnostic::from);
        let all = self.reports.warnings().chain(self.reports.errors()).chain(&later);
        all.map(|diagnostic| report::publish(&self.sources, &self.name, diagnostic)).collect()
    }

    fn read<T>(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        then: impl FnOnce(&mut Preprocessor) -> report::Result<T>,
    ) -> report::Result<T> {
        if !self.sources.inclusions.is_empty() {
            (self.sources, self.files, self.reports) = Default::default();
        }
        self.name = path.display().to_string();
        let mut preprocessor =
            Preprocessor::new(&self.options, unshared(&mut self.sources), &mut self.reports, &mut self.files, open);
        preprocessor.run(self.target, path, bytes).map_err(|error| error.or_code(Code::Preprocessor))?;
        then(&mut preprocessor)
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

    fn conclude<T>(&mut self, result: report::Result<T>) -> Result<T> {
        let result = result.map_err(|error| self.reports.error(error));
        match (self.reports.first_error(), result) {
            (None, Ok(value)) => Ok(value),
            (error, _) => Err(error.unwrap_or_else(|| Error::of(Code::Language, "the shader has an error"))),
        }
    }
}

fn unshared(sources: &mut Arc<Sources>) -> &mut Sources {
    Arc::get_mut(sources).expect("each run has new sources, and shares them only at its end")
}
