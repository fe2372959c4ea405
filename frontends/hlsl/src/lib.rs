//! HLSL to dixel's IR.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod builtin;
mod check;
mod constant;
mod convert;
mod fold;
mod headers;
mod layout;
mod limits;
mod modifiers;
mod options;
mod parse;
mod root_signature;
mod tree;
mod types;
mod vulkan;

use std::{
    fmt::Write,
    panic::{RefUnwindSafe, UnwindSafe},
    path::Path,
    sync::{Arc, LazyLock},
};

use check::{Checked, Checker};
use dixel_ir::{Code, Contents, Error, Module, Result};
pub use dixel_preprocessor::{WarningFlag, preprocess::Open};
use dixel_preprocessor::{arena, literal, nearest, operator, preprocess, report, source, symbol, token};
use dixel_spec::{
    root_signature::RootSignature,
    triple::{Stage, Target},
};
pub use headers::Headers;
use headers::{Key, Known};
pub use options::{Denormals, Options, Version, VulkanOptions};
use parse::Plan;
use preprocess::{Answers, Dialect, Files, Preamble, Preprocessor};
use report::{Diagnostic, Reports};
pub use root_signature::parse as parse_root_signature;
use source::Sources;
pub use vulkan::BufferLayout;

/// The largest tables of a run. Another reuses their memory, since fresh pages cost as much as filling them.
#[derive(Default)]
pub struct Buffers {
    sources: Option<Sources>,
    checked: Checked,
}

/// What was found in a shader's tokens. It points at them by their numbers, so it suits any shader that has the same.
#[derive(Clone, Debug, Default)]
pub struct Warnings(Vec<Diagnostic>);

// Nothing in them is ever changed.
impl UnwindSafe for Warnings {}
impl RefUnwindSafe for Warnings {}

/// Gives the warnings of an earlier shader with this fingerprint, if the caller has its output.
pub type Recall<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Warnings>;

/// How the preprocessor comes to a shader.
enum Start<'a> {
    Fresh(&'a [u8]),
    /// It leaves a preamble behind.
    Recorded(&'a [u8]),
    Resumed(&'a Preamble, String),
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
    /// How many of those came before parsing.
    preprocessor_reports: usize,
    checked: Checked,
}

impl Unit {
    pub fn new(options: Options, target: Target, Buffers { sources, checked }: Buffers) -> Self {
        let (sources, (files, reports)) = (Arc::new(sources.unwrap_or_default()), Default::default());
        Self { options, target, name: String::new(), sources, files, reports, preprocessor_reports: 0, checked }
    }

    pub fn into_buffers(self) -> Buffers {
        let mut sources = Arc::into_inner(self.sources);
        sources.iter_mut().for_each(Sources::close);
        Buffers { sources, checked: self.checked }
    }

    /// The shader's text after preprocessing.
    pub fn preprocess(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<String> {
        let text = self.read(path, Start::Fresh(bytes), open, |preprocessor, _| Ok(preprocess::print(preprocessor)));
        self.reports.conclude(text)
    }

    /// `None` if the shader is recalled.
    pub fn translate(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        headers: &mut Headers,
        recall: Option<Recall>,
    ) -> Result<Option<Module>> {
        let module = if headers.has_room() {
            self.translate_keeping(path, bytes, open, headers, recall)
        } else {
            self.read_shader(path, Start::Fresh(bytes), open)
                .and_then(|(signature, _)| self.module(signature, Plan::Whole, recall))
        };
        unshared(&mut self.sources).files.clone_from(&self.files.opened);
        Ok(self.reports.conclude(module)?.map(|module| Contents::with_source(module, self.sources.clone())))
    }

    /// The root signature in the macro that `-E` names. The text is only preprocessed.
    pub fn root_signature(&mut self, path: &Path, bytes: &[u8], open: &mut Open) -> Result<RootSignature> {
        let name = self.options.entry.clone().unwrap_or_else(|| "main".to_owned());
        let root_signature = self.read(path, Start::Fresh(bytes), open, |preprocessor, options| {
            root_signature_in(options, preprocessor, &name)
        });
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

    /// Those that came after preprocessing.
    pub fn warnings(&self) -> Warnings {
        Warnings(self.reports.all[self.preprocessor_reports..].to_vec())
    }

    fn translate_keeping(
        &mut self,
        path: &Path,
        bytes: &[u8],
        open: &mut Open,
        headers: &mut Headers,
        recall: Option<Recall>,
    ) -> report::Result<Option<Module>> {
        let (key, mut answers) = (Key::new(&self.options, self.target, path), Answers::new());
        if let Some(known) = headers.take(&key)
            && let Ok(text) = preprocess::decode(bytes.into())
            && known.preamble.holds_for(&text, open, &mut answers)
        {
            let module =
                self.read_shader(path, Start::Resumed(&known.preamble, text), open).and_then(|(signature, _)| {
                    let paused = known.parser.as_ref().filter(|_| self.has_no_report_after(&known.preamble));
                    self.module(signature, paused.map_or(Plan::Whole, Plan::Resume), recall)
                });
            headers.keep(known, true);
            return module;
        }

        let open = &mut |path: &Path| answers.pop_front_if(|it| it.0 == path).map_or_else(|| open(path), |it| it.1);
        let start = if headers.is_worth_keeping(&key) { Start::Recorded(bytes) } else { Start::Fresh(bytes) };
        let (signature, preamble) = self.read_shader(path, start, open)?;
        let Some(mut preamble) = preamble else { return self.module(signature, Plan::Whole, recall) };
        let mut copy = None;
        let plan = if self.has_no_report_after(&preamble) {
            Plan::PauseAt(preamble.token_count(), &mut copy)
        } else {
            Plan::Whole
        };
        let module = self.module(signature, plan, recall);
        let (parser, symbols) = copy.unzip();
        symbols.into_iter().for_each(|symbols| preamble.extend_symbols(symbols));
        headers.keep(Known { key, preamble, parser }, false);
        module
    }

    /// The preprocessor's reports all come before the parser's, and so decide how many of those there is room for.
    fn has_no_report_after(&self, preamble: &Preamble) -> bool {
        self.reports.all.len() == preamble.report_count()
    }

    fn read_shader(
        &mut self,
        path: &Path,
        start: Start,
        open: &mut Open,
    ) -> report::Result<(Option<RootSignature>, Option<Preamble>)> {
        // As in DXC, a library has no use for the macro, and nor has Vulkan.
        let has_use = self.target.stage() != Stage::Library && self.target.vulkan().is_none();
        self.read(path, start, open, |preprocessor, options| {
            let name = options.root_signature_macro.as_deref().filter(|_| has_use);
            let signature = name.map(|name| root_signature_in(options, preprocessor, name)).transpose()?;
            Ok((signature, preprocessor.preamble.take()))
        })
    }

    fn read<T>(
        &mut self,
        path: &Path,
        start: Start,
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
        if let Start::Recorded(_) = start {
            preprocessor.record_preamble();
        }
        let outcome = match start {
            Start::Fresh(bytes) | Start::Recorded(bytes) => {
                preprocessor.run(Dialect::Hlsl, predefined(&self.options, self.target), path, bytes)
            }
            Start::Resumed(preamble, text) => preprocessor.resume(preamble, path, text),
        };
        outcome.map_err(|error| error.or_code(Code::Preprocessor))?;
        then(&mut preprocessor, &self.options)
    }

    /// All that the preprocessor hands on, but for places.
    fn fingerprint(&self, root_signature: Option<&RootSignature>) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.sources.write_tokens(&mut bytes);
        let rest = (root_signature, &self.reports.settings, self.preprocessor_reports);
        bytes.extend(format!("{rest:?}").into_bytes());
        bytes
    }

    fn module(
        &mut self,
        root_signature: Option<RootSignature>,
        plan: Plan,
        recall: Option<Recall>,
    ) -> report::Result<Option<Module>> {
        self.preprocessor_reports = self.reports.all.len();
        if let Some(recall) = recall.filter(|_| self.reports.error_count() == 0)
            && let Some(Warnings(warnings)) = recall(&self.fingerprint(root_signature.as_ref()))
        {
            self.reports.all.extend(warnings);
            return Ok(None);
        }
        let Sources { tokens, symbols, .. } = unshared(&mut self.sources);
        let start = plan.start(std::mem::take(&mut self.checked), tokens.len());
        let checker = Checker::new(&self.options, self.target, tokens, symbols, &mut self.reports, start);
        self.checked = parse::parse(checker, plan)?;
        if self.reports.error_count() > 0 || self.reports.has_repeats() {
            return Err(Diagnostic::repeated());
        }
        convert::convert(&self.checked.program, symbols, &self.options, self.target, root_signature, &mut self.reports)
            .map(Some)
    }
}

fn unshared(sources: &mut Arc<Sources>) -> &mut Sources {
    Arc::get_mut(sources).expect("each run has new sources, and shares them only at its end")
}

fn predefined(options: &Options, target: Target) -> String {
    static STAGES: LazyLock<String> = LazyLock::new(|| {
        use Stage::*;
        let line = |stage: Stage| {
            format!("#define __SHADER_STAGE_{} {}\n", stage.to_string().to_ascii_uppercase(), stage as u32)
        };
        [Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, Mesh, Amplification].map(line).concat()
    });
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
    text += &STAGES;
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
