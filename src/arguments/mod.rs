//! dxc's arguments, which the command and the library read alike.

mod response;
mod split;
mod table;

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

use dixel_hlsl::{Denormals, Version};
pub use table::{Flag, flags};
use table::{Kind, Scope};

use crate::{ShaderModel, Stage, Target, ValidatorVersion, source::Language};

/// Gives a file's contents.
pub type Open<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Why arguments are refused.
#[derive(Debug)]
pub enum Refusal {
    /// They make no sense.
    Usage(String),
    /// They ask for what dixel lacks, or name a file that cannot be read.
    Input(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Usage(message) | Self::Input(message)) = self;
        f.write_str(message)
    }
}

fn usage(message: impl ToString) -> Refusal {
    Refusal::Usage(message.to_string())
}

/// A path that may have been written on Windows, with backslashes.
pub fn portable(path: impl AsRef<OsStr>) -> PathBuf {
    let text = path.as_ref().to_str().filter(|_| !cfg!(windows));
    text.map_or_else(|| path.as_ref().into(), |text| text.replace('\\', "/").into())
}

/// What is made of the shader. Of several, the last listed here wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    #[default]
    Compile,
    PrintIr,
    ListDependencies,
    Preprocess,
    Version,
    Help,
}

/// A file that the command writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Output {
    Depfile,
    Messages,
    Listing,
    Header,
    RootSignature,
    Preprocessed,
    Container,
}

/// Arguments that have been read and found to agree.
#[derive(Clone, Default)]
pub struct Arguments {
    pub action: Action,
    pub shader: PathBuf,
    pub outputs: BTreeMap<Output, PathBuf>,
    pub header_variable: Option<String>,
    pub dxv_folder: Option<PathBuf>,
    pub asks_for_debug_information: bool,
    pub response_files: Vec<PathBuf>,
    /// This holds the entry point and the macros for every language.
    pub hlsl: dixel_hlsl::Options,
    pub overrides: Vec<(String, f64)>,
    pub(crate) target: Option<Target>,
    pub(crate) skips_validation: bool,
    pub(crate) strips_root_signature: bool,
    pub(crate) skips_index_clamps: bool,
    pub(crate) skips_loop_bounds: bool,
    pub(crate) skips_zeroing: bool,
    later: Later,
}

/// Flags that take effect once all are known.
#[derive(Clone, Default)]
struct Later {
    version: Option<Version>,
    validator: Option<ValidatorVersion>,
    binding_space: Option<u32>,
    native_16bit_types: bool,
    all_resources_bound: bool,
    aliased_resources: bool,
    unoptimized: bool,
    without_reflection: bool,
    column_major: bool,
    packs_prefix_stable: bool,
    depfile: bool,
}

impl Arguments {
    /// `open` reads each `@file`, and tells an absolute path from a flag where nothing else does.
    pub fn parse(words: impl IntoIterator<Item: AsRef<OsStr>>, open: Open) -> Result<Self, Refusal> {
        let mut arguments = Self::default();
        let words = words.into_iter().map(|word| word.as_ref().to_owned());
        let words: Vec<OsString> = response::expand(words, open, &mut arguments.response_files)?;
        let line = split::split(&words, open)?;
        for given in &line.flags {
            let spelling = given.word.display();
            match given.flag.kind {
                Kind::Harmless => {}
                Kind::Lacking(lack) => return Err(Refusal::Input(format!("`{spelling}` is not supported: {lack}"))),
                Kind::Done { apply, .. } => apply(&mut arguments, given.value).map_err(|refusal| match refusal {
                    Refusal::Usage(problem) => usage(format_args!("{}: {problem}", given.flag.spelling())),
                    other => other,
                })?,
            }
        }
        if arguments.action >= Action::Version {
            return Ok(arguments);
        }
        arguments.choose_shader(&line)?;
        let language = Language::of(&arguments.shader);
        for given in &line.flags {
            if let Kind::Done { scope, .. } = given.flag.kind {
                arguments.check_scope(given.flag, scope, language)?;
            }
        }
        arguments.settle_language(language)?;
        arguments.settle_target()?;
        arguments.settle_outputs()?;
        Ok(arguments)
    }

    /// Whether the shader has a preprocessor.
    pub fn takes_macros(&self) -> bool {
        Scope::Macros.admits(Language::of(&self.shader))
    }

    pub fn takes_overrides(&self) -> bool {
        Scope::Naga.admits(Language::of(&self.shader))
    }

    fn choose_shader(&mut self, line: &split::Line) -> Result<(), Refusal> {
        let mut paths = line.paths.clone();
        // As in fxc, the word after `-P` may name the output.
        if let Some(after) = line.after_preprocess.filter(|_| paths.len() == 2) {
            self.outputs.entry(Output::Preprocessed).or_insert(paths.remove(after).into());
        }
        match paths[..] {
            [] => return Err(usage("no shader is named; see `dixel --help`")),
            [shader] => self.shader = shader.into(),
            [first, second, ..] => {
                let (first, second) = (first.display(), second.display());
                return Err(usage(format_args!(
                    "neither `{first}` nor `{second}` is a flag, but only one can be the shader"
                )));
            }
        }
        Ok(())
    }

    fn check_scope(&self, flag: &Flag, scope: Scope, language: Language) -> Result<(), Refusal> {
        let is_library = self.target.is_none_or(|target| target.stage() == Stage::Library);
        if scope.admits(language) && (is_library || scope != Scope::HlslLibrary) {
            return Ok(());
        }
        Err(usage(format_args!("{} is only for {}", flag.spelling(), scope.description())))
    }

    fn settle_language(&mut self, language: Language) -> Result<(), Refusal> {
        let default = if self.hlsl.backwards_compatible { Version::V2016 } else { Version::V2021 };
        let version = self.later.version.unwrap_or(default);
        self.hlsl.version = version;
        if self.hlsl.backwards_compatible && version > Version::V2016 {
            return Err(usage(format_args!("-Gec needs HLSL 2016, not {version}")));
        }
        if self.hlsl.row_major && self.later.column_major {
            return Err(usage("-Zpr and -Zpc contradict each other"));
        }
        let model = self.target.map(Target::shader_model).filter(|_| language == Language::Hlsl);
        if self.hlsl.packs_optimized && self.later.packs_prefix_stable {
            return Err(usage("-pack-optimized and -pack-prefix-stable contradict each other"));
        }
        if language != Language::Hlsl && self.hlsl.denormals.is_some_and(|mode| mode != Denormals::Any) {
            return Err(usage("-denorm, in a mode other than `any`, is only for HLSL"));
        }
        if let Some(model) = model.filter(|&model| self.hlsl.denormals.is_some() && model < ShaderModel::V6_2) {
            return Err(usage(format_args!("-denorm needs shader model 6.2, not {model}")));
        }
        let has_qualifiers = self.hlsl.enables_payload_qualifiers && !self.hlsl.disables_payload_qualifiers;
        if let Some(model) = model.filter(|&model| has_qualifiers && model < ShaderModel::V6_6) {
            return Err(usage(format_args!("-enable-payload-qualifiers needs shader model 6.6, not {model}")));
        }
        match model.filter(|_| self.later.native_16bit_types) {
            Some(model) if model < ShaderModel::V6_2 || version < Version::V2018 => Err(usage(format_args!(
                "-enable-16bit-types needs HLSL 2018 and shader model 6.2, but this is HLSL {version} and model {model}"
            ))),
            _ => Ok(()),
        }
    }

    fn settle_target(&mut self) -> Result<(), Refusal> {
        let mut target = match self.target {
            Some(target) => target,
            None if self.action == Action::Preprocess => {
                Target::new(Stage::Library, ShaderModel::V6_8).map_err(usage)?
            }
            None => return Err(usage("no profile is given; add one such as `-T ps_6_0`")),
        };
        if let Some(validator) = self.later.validator {
            target = target.with_validator_version(validator).map_err(usage)?;
        }
        if self.later.native_16bit_types {
            target = target.with_native_16bit_types().map_err(usage)?;
        }
        if self.later.all_resources_bound {
            target = target.with_all_resources_bound();
        }
        if self.later.aliased_resources {
            target = target.with_aliased_resources();
        }
        if self.later.without_reflection {
            target = target.without_reflection();
        }
        if self.later.unoptimized {
            target = target.without_optimization();
        }
        self.target = Some(self.later.binding_space.map_or(target, |space| target.with_binding_space(space)));
        Ok(())
    }

    fn settle_outputs(&mut self) -> Result<(), Refusal> {
        if self.header_variable.is_some() && !self.outputs.contains_key(&Output::Header) {
            return Err(usage("-Vn names the variable of a header, so it needs -Fh"));
        }
        if self.later.depfile {
            self.outputs.entry(Output::Depfile).or_insert(self.shader.with_extension("d"));
        }
        if self.action == Action::Preprocess {
            self.outputs.entry(Output::Preprocessed).or_insert(self.shader.with_extension("i"));
        } else if self.outputs.contains_key(&Output::Preprocessed) {
            return Err(usage("-Fi names the output of -P, so it needs -P"));
        }
        Ok(())
    }

    fn ask(&mut self, action: Action) {
        self.action = self.action.max(action);
    }
}
