//! Vulkan's GLSL to dixel's IR.
//!
//! GLSL means what its SPIR-V does, so one pass parses, checks and writes SPIR-V, which the reader of SPIR-V takes from
//! there. The words never leave memory, and take the liberties that [`writer`] lists.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod attributes;
mod built_ins;
mod constants;
mod declarations;
mod expressions;
mod extensions;
mod layout;
mod open_arrays;
mod parser;
mod passes;
mod statements;
mod types;
mod writer;

use std::{path::Path, sync::Arc};

use dixel_ir::{
    Code, Contents, Error, Module, Result, Span,
    stack::{self, Attempt},
};
use dixel_preprocessor::{
    Options,
    preprocess::{self, Dialect, Files, Open, Preprocessor},
    report::{self, Diagnostic, Reports, Warning},
    source::Sources,
    token,
};
use dixel_spec::triple::{Stage, Target};
use dixel_spirv::{Neighbour, Tokens};
use passes::{Pass, Passes};

/// One run over one shader. It keeps the texts that were read, so that errors can show them.
pub struct Unit {
    options: Options,
    stage: Stage,
    name: String,
    /// Shared with the module, whose spans refer to its tokens.
    sources: Arc<Sources>,
    files: Files,
    reports: Reports,
}

impl Unit {
    pub fn new(options: Options, stage: Stage) -> Self {
        let (name, sources, files, reports) = Default::default();
        Self { options, stage, name, sources, files, reports }
    }

    /// The shader's text after preprocessing.
    pub fn preprocess(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<String> {
        let text = self.read(path, bytes, open, |preprocessor| preprocess::print(preprocessor));
        self.reports.conclude(text)
    }

    pub fn translate(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        target: Target,
        options: &dixel_spirv::Options,
    ) -> Result<Module> {
        let module = self.parse(path, bytes, open, options.overrides).and_then(|(words, tokens)| {
            let options = dixel_spirv::Options { overrides: &[], tokens: Some(&tokens), ..*options };
            let (module, warnings) = dixel_spirv::translate(&words, target, &options, &mut Default::default())?;
            for warning in warnings {
                let Span::Tokens { first, last } = warning.span else { continue };
                self.reports.warn(&self.options, Warning::LeftOut, token::Span { first, last }, warning.message);
            }
            Ok(module)
        });
        self.reports.conclude(module).map(|module| Contents::with_source(module, self.sources.clone()))
    }

    pub fn neighbour(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        target: Target,
        options: &dixel_spirv::Options,
    ) -> Result<Neighbour> {
        let neighbour = self.parse(path, bytes, open, &[]).and_then(|(words, tokens)| {
            Ok(dixel_spirv::neighbour(&words, target, &dixel_spirv::Options { tokens: Some(&tokens), ..*options })?)
        });
        self.reports.conclude(neighbour)
    }

    pub fn is_well_formed(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> bool {
        self.parse(path, bytes, open, &[]).is_ok()
    }

    /// Every file that was read, the shader itself first.
    pub fn opened(&self) -> impl Iterator<Item = &Path> {
        self.files.opened.iter().map(|text| text.path.as_path())
    }

    pub fn diagnostics(&self, failure: Option<&Error>) -> Vec<dixel_ir::Diagnostic> {
        self.reports.published(&self.sources, &self.name, failure)
    }

    fn read<T>(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        then: impl FnOnce(&mut Preprocessor) -> T,
    ) -> report::Result<T> {
        self.name = path.display().to_string();
        let mut sources = Sources::default();
        let mut preprocessor = Preprocessor::new(&self.options, &mut sources, &mut self.reports, &mut self.files, open);
        let outcome = preprocessor
            .run(Dialect::Glsl, extensions::macros(self.stage), path, bytes)
            .map(|()| then(&mut preprocessor));
        sources.files.clone_from(&self.files.opened);
        self.sources = sources.into();
        outcome.map_err(|error| error.or_code(Code::Preprocessor))
    }

    fn parse(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        overrides: &[(String, f64)],
    ) -> report::Result<(Vec<u32>, Tokens)> {
        let lines = self.read(path, bytes, open, |preprocessor| std::mem::take(&mut preprocessor.declarations))?;
        let sources = Arc::get_mut(&mut self.sources).expect("new sources are not shared yet");
        lines.iter().try_for_each(|line| extensions::check(line, sources, &self.options, &mut self.reports))?;
        let has_invariant_outputs = lines.iter().any(|line| extensions::is_invariant_all(line, sources));
        let Self { ref options, stage, ref reports, .. } = *self;
        let (written, reports) = stack::with_enough(|stack| {
            let passes = Passes { sources, options, stage, reports, has_invariant_outputs, stack };
            let Pass { written, reports, .. } = passes.read(overrides);
            let is_too_deep = written.as_ref().is_err_and(|error| error.code() == Code::Limit);
            Attempt { outcome: (written, reports), is_too_deep }
        });
        self.reports = reports;
        let written = written?;
        if self.reports.error_count() > 0 || self.reports.has_repeats() {
            Err(Diagnostic::repeated())
        } else {
            Ok(written)
        }
    }
}
