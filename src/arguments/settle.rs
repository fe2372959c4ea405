//! From flags that have each been read to options that agree.

use std::path::PathBuf;

use dixel_hlsl::{Denormals, Version};
use dixel_ir::{bail, ensure};

use super::{
    Arguments, Output,
    debug::DebugFlags,
    split::Line,
    table::{Flag, Kind, Scope},
};
use crate::{
    Code, Diagnostic, Error, Language, Product, Result, Severity, ShaderModel, Stage, Target, Triple, ValidatorVersion,
};

/// The value of `-T`.
#[derive(Clone, Copy)]
pub enum Profile {
    Shader(Target),
    /// One of model 4 or 5, which dxc raises to 6.0.
    Old(Stage, ShaderModel),
    RootSignature {
        is_1_0: bool,
    },
}

impl std::str::FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(version) = text.strip_prefix("rootsig_") {
            ensure!(matches!(version, "1_0" | "1_1"), "`{text}` is neither `rootsig_1_0` nor `rootsig_1_1`");
            return Ok(Self::RootSignature { is_1_0: version == "1_0" });
        }
        let triple: Triple = text.parse()?;
        match triple.stage().zip(triple.shader_model()) {
            Some((stage, model)) if model < ShaderModel::V6_0 => Ok(Self::Old(stage, model)),
            _ => Ok(Self::Shader(Target::try_from(&triple)?)),
        }
    }
}

/// What the flags say. Most go straight into the arguments; the rest take effect once all are known.
pub struct Draft {
    pub arguments: Arguments,
    pub profile: Option<Profile>,
    pub version: Option<Version>,
    pub validator: Option<ValidatorVersion>,
    pub binding_space: Option<u32>,
    pub switches: Switches,
    pub debug: DebugFlags,
}

#[derive(Default)]
pub struct Switches {
    #[cfg(feature = "spirv-out")]
    pub writes_spirv: bool,
    pub preprocesses: bool,
    pub lists_dependencies: bool,
    pub prints_ir: bool,
    pub depfile: bool,
    pub native_16bit_types: bool,
    pub all_resources_bound: bool,
    pub aliased_resources: bool,
    pub unoptimized: bool,
    pub without_reflection: bool,
    pub column_major: bool,
    pub packs_prefix_stable: bool,
    /// `-WX`, which as in dxc no `-Wno-error` takes back.
    pub wx: bool,
}

impl Draft {
    pub fn new(arguments: Arguments) -> Self {
        let switches = Switches::default();
        Self {
            arguments,
            profile: None,
            version: None,
            validator: None,
            binding_space: None,
            switches,
            debug: DebugFlags::default(),
        }
    }

    pub fn options(&mut self) -> &mut crate::Options {
        &mut self.arguments.options
    }

    pub fn hlsl(&mut self) -> &mut dixel_hlsl::Options {
        &mut self.arguments.options.hlsl
    }

    pub fn output(&mut self, kind: Output, path: impl Into<PathBuf>) {
        self.arguments.outputs.insert(kind, path.into());
    }

    pub fn settle(mut self, line: &Line) -> Result<Arguments> {
        self.choose_shader(line)?;
        let flags: Vec<_> = line.flags.iter().map(|given| given.flag).collect();
        self.choose_language(&flags);
        self.choose_product();
        let target = self.choose_target()?;
        #[cfg(feature = "spirv-out")]
        let target = self.settle_vulkan(line, target)?;
        for flag in flags {
            self.check_scope(flag, target)?;
        }
        self.settle_hlsl(target.shader_model())?;
        self.options().target = self.with_switches(target).map_err(|error| Error::of(Code::Usage, error))?;
        self.settle_outputs()?;
        self.settle_debug(line);
        Ok(self.arguments)
    }

    pub fn remark(&mut self, severity: Severity, code: Code, message: impl std::fmt::Display) {
        let silences = |(flag, name): &(_, String)| *flag == dixel_hlsl::WarningFlag::Off && name == code.name();
        if !self.hlsl().text.no_warnings && !self.hlsl().text.warning_flags.iter().any(silences) {
            self.options().remarks.push(Diagnostic::new(severity, code, message));
        }
    }

    fn choose_shader(&mut self, line: &Line) -> Result<()> {
        let mut paths = line.paths.clone();
        // As in fxc, the word after `-P` may name the output.
        if let Some(after) = line.after_preprocess.filter(|_| paths.len() == 2) {
            self.arguments.outputs.entry(Output::Preprocessed).or_insert(paths.remove(after).into());
        }
        if let [first, second, ..] = paths[..] {
            let [first, second] = [first, second].map(|path| path.display());
            bail!("neither `{first}` nor `{second}` is a flag, but only one can be the shader");
        }
        self.arguments.shader = paths.first().map(PathBuf::from);
        Ok(())
    }

    /// Where the extension could be GLSL's or HLSL's, a flag that only one of them takes decides.
    fn choose_language(&mut self, flags: &[&Flag]) {
        let by_name = self.arguments.shader.as_deref().map_or(Some(Language::Hlsl), Language::of);
        let by_flag = flags.iter().find_map(|flag| match flag.kind {
            Kind::Done { scope: Scope::Hlsl | Scope::HlslLibrary, .. } => Some(Language::Hlsl),
            Kind::Done { scope: Scope::Naga | Scope::Overrides | Scope::Vulkan, .. } => Some(Language::Glsl),
            _ => None,
        });
        let has_hlsl_profile = matches!(self.profile, Some(Profile::Old(..) | Profile::RootSignature { .. }));
        let has_hlsl_mode = self.hlsl().denormals.is_some_and(|mode| mode != Denormals::Any);
        let by_value = (has_hlsl_profile || has_hlsl_mode).then_some(Language::Hlsl);
        self.options().language = self.options().language.or(by_name).or(by_flag).or(by_value);
    }

    fn is_hlsl(&self) -> bool {
        self.arguments.options.language == Some(Language::Hlsl)
    }

    fn choose_product(&mut self) {
        self.options().product = match (&self.switches, self.profile) {
            (Switches { preprocesses: true, .. }, _) => Product::Preprocessed,
            (Switches { lists_dependencies: true, .. }, _) => Product::Dependencies,
            (_, Some(Profile::RootSignature { .. })) => Product::RootSignature,
            (Switches { prints_ir: true, .. }, _) => Product::Ir,
            _ => Product::Container,
        };
    }

    /// Where no shader is compiled, the target stays that of the defaults, and gives only macros.
    fn choose_target(&mut self) -> Result<Target> {
        match self.profile {
            Some(Profile::Shader(target)) => Ok(target),
            Some(Profile::Old(stage, model)) => {
                ensure!(self.is_hlsl(), "only HLSL is raised from shader model {model}; ask for 6.0 or later");
                let message = format_args!("shader model {model} is raised to 6.0, the first that has DXIL");
                self.remark(Severity::Warning, Code::RaisedProfile, message);
                // Before register spaces, an unused resource kept its register.
                self.hlsl().reserves_unused_registers |= (model.major(), model.minor()) < (5, 1);
                Target::new(stage, ShaderModel::V6_0).map_err(Error::new)
            }
            Some(Profile::RootSignature { is_1_0 }) => {
                ensure!(self.is_hlsl(), "a `rootsig_` profile is only for HLSL");
                self.hlsl().root_signature_1_0 = is_1_0;
                Ok(self.options().target)
            }
            None if self.switches.preprocesses => Ok(self.options().target),
            None => bail!("no profile is given; add one such as `-T ps_6_0`"),
        }
    }

    fn check_scope(&self, flag: &Flag, target: Target) -> Result<()> {
        let Kind::Done { scope, .. } = flag.kind else { return Ok(()) };
        let suits_language = self.arguments.options.language.is_none_or(|language| scope.admits(language));
        let suits_stage = scope != Scope::HlslLibrary || target.stage() == Stage::Library;
        ensure!(suits_language && suits_stage, "{} is only for {}", flag.spelling(), scope.description());
        Ok(())
    }

    fn settle_hlsl(&mut self, model: ShaderModel) -> Result<()> {
        let is_hlsl = self.is_hlsl();
        let (hlsl, switches) = (&mut self.arguments.options.hlsl, &self.switches);
        let version = self.version.unwrap_or(if hlsl.backwards_compatible { Version::V2016 } else { Version::V2021 });
        hlsl.version = version;
        hlsl.text.warnings_as_errors |= switches.wx;
        if !is_hlsl {
            let is_plain = hlsl.denormals.is_none_or(|mode| mode == Denormals::Any);
            ensure!(is_plain, "-denorm, in a mode other than `any`, is only for HLSL");
            return Ok(());
        }
        ensure!(!hlsl.backwards_compatible || version <= Version::V2016, "-Gec needs HLSL 2016, not {version}");
        ensure!(!(hlsl.row_major && switches.column_major), "-Zpr and -Zpc contradict each other");
        ensure!(
            !(hlsl.packs_optimized && switches.packs_prefix_stable),
            "-pack-optimized and -pack-prefix-stable contradict each other"
        );
        ensure!(hlsl.denormals.is_none() || model >= ShaderModel::V6_2, "-denorm needs shader model 6.2, not {model}");
        ensure!(
            !hlsl.enables_payload_qualifiers || hlsl.disables_payload_qualifiers || model >= ShaderModel::V6_6,
            "-enable-payload-qualifiers needs shader model 6.6, not {model}"
        );
        ensure!(
            !switches.native_16bit_types || (model >= ShaderModel::V6_2 && version >= Version::V2018),
            "-enable-16bit-types needs HLSL 2018 and shader model 6.2, but this is HLSL {version} and model {model}"
        );
        Ok(())
    }

    fn with_switches(&mut self, mut target: Target) -> Result<Target> {
        if let Some(validator) = self.validator {
            target = target.with_validator_version(validator)?;
        }
        if self.switches.native_16bit_types {
            target = target.with_native_16bit_types()?;
        }
        if self.switches.all_resources_bound {
            target = target.with_all_resources_bound();
        }
        if self.switches.aliased_resources {
            target = target.with_aliased_resources();
        }
        if self.switches.without_reflection && self.arguments.outputs.contains_key(&Output::Reflection) {
            self.options().strips_reflection = true;
        } else if self.switches.without_reflection {
            target = target.without_reflection();
        }
        if self.switches.unoptimized {
            target = target.without_optimization();
        }
        Ok(self.binding_space.map_or(target, |space| target.with_binding_space(space)))
    }

    fn settle_outputs(&mut self) -> Result<()> {
        let Arguments { shader, outputs, header_variable, .. } = &mut self.arguments;
        let has_header = outputs.contains_key(&Output::Header);
        ensure!(header_variable.is_none() || has_header, "-Vn names the variable of a header, so it needs -Fh");
        let is_named = outputs.contains_key(&Output::Preprocessed);
        ensure!(self.switches.preprocesses || !is_named, "-Fi names the output of -P, so it needs -P");
        let Some(shader) = shader else { return Ok(()) };
        if self.switches.depfile {
            outputs.entry(Output::Depfile).or_insert(shader.with_extension("d"));
        }
        if self.switches.preprocesses {
            outputs.entry(Output::Preprocessed).or_insert(shader.with_extension("i"));
        }
        Ok(())
    }
}
