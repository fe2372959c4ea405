use std::{fmt, str::FromStr};

use super::{
    DxilVersion, Fault, ShaderModel, Stage, TargetError, Triple, ValidatorVersion, VulkanVersion, parse::check_stage,
};

/// What to compile for: a stage, a shader model, and the versions that go with them.
///
/// Parse one from a profile (`"cs_6_0".parse()`) or a triple. It prints as its profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    stage: Stage,
    model: ShaderModel,
    dxil: DxilVersion,
    validator: ValidatorVersion,
    validator_is_stated: bool,
    native_16bit: bool,
    all_resources_bound: bool,
    aliased_resources: bool,
    optimizes: bool,
    reflects: bool,
    binding_space: Option<u32>,
    #[cfg(feature = "spirv-out")]
    vulkan: Option<VulkanVersion>,
}

impl Target {
    /// The target for `stage` and `model`. A ray-tracing stage or a node gives the library target.
    ///
    /// The validator version is 1.7, or the DXIL version if that is higher. A shader that takes derivatives in a
    /// thread group is written for 1.8, as current validators refuse it under any other.
    pub fn new(stage: Stage, model: ShaderModel) -> Result<Self, TargetError> {
        if model < ShaderModel::V6_0 {
            return Err(Fault::BeforeDxil(model).into());
        }
        if model.major() != 6 {
            return Err(Fault::ShaderModel(model.to_string()).into());
        }
        let stage = stage.profile_prefix().map_or(Stage::Library, |_| stage);
        check_stage(stage, model)?;
        let validator = match model {
            ShaderModel::OFFLINE_LIBRARY => ValidatorVersion::NONE,
            _ => model.dxil_version().first_validator().max(ValidatorVersion::V1_7),
        };
        Ok(Self {
            stage,
            model,
            dxil: model.dxil_version(),
            validator,
            validator_is_stated: false,
            native_16bit: false,
            all_resources_bound: false,
            aliased_resources: false,
            optimizes: true,
            reflects: true,
            binding_space: None,
            #[cfg(feature = "spirv-out")]
            vulkan: None,
        })
    }

    /// This target, written for another validator. The version may not be below the DXIL version.
    pub fn with_validator_version(self, validator: ValidatorVersion) -> Result<Self, TargetError> {
        if self.model == ShaderModel::OFFLINE_LIBRARY {
            if validator != ValidatorVersion::NONE {
                return Err(Fault::OfflineValidator(validator).into());
            }
        } else if validator < self.dxil_version().first_validator() {
            return Err(Fault::ValidatorTooOld(validator, self.dxil_version(), self.model).into());
        }
        Ok(Self { validator, validator_is_stated: true, ..self })
    }

    /// This target with at least the rules of `version`, unless an older validator was asked for.
    #[doc(hidden)]
    pub fn following(self, version: ValidatorVersion) -> Self {
        if self.follows(version) || self.validator_is_stated { self } else { Self { validator: version, ..self } }
    }

    /// This target with true 16-bit types, which need model 6.2. Without them, 16-bit types are minimum precision.
    pub fn with_native_16bit_types(self) -> Result<Self, TargetError> {
        if self.model < ShaderModel::V6_2 {
            return Err(Fault::Native16Bit(self.model).into());
        }
        Ok(Self { native_16bit: true, ..self })
    }

    /// This target, with a promise to the driver that every resource is bound while the shader runs.
    pub fn with_all_resources_bound(self) -> Self {
        Self { all_resources_bound: true, ..self }
    }

    /// This target, without the promise of model 6.7 and later that writable resources do not overlap in memory.
    pub fn with_aliased_resources(self) -> Self {
        Self { aliased_resources: true, ..self }
    }

    /// This target, asking the driver not to optimise. Only loops that must be unrolled, or ask to be, are.
    pub fn without_optimization(self) -> Self {
        Self { optimizes: false, ..self }
    }

    /// This target, without the names and buffer layouts that a module may hold for reflection.
    pub fn without_reflection(self) -> Self {
        Self { reflects: false, ..self }
    }

    /// This target, with the space for automatic bindings that name none. It makes a library assign them too.
    pub fn with_binding_space(self, space: u32) -> Self {
        Self { binding_space: Some(space), ..self }
    }

    /// This target, for SPIR-V in place of DXIL. The shader model then says only what the source may use.
    #[cfg(feature = "spirv-out")]
    pub fn with_vulkan(self, version: VulkanVersion) -> Self {
        Self { vulkan: Some(version), ..self }
    }

    /// The version of Vulkan, if the output is SPIR-V. That takes the cargo feature `spirv-out`.
    #[inline]
    pub fn vulkan(self) -> Option<VulkanVersion> {
        #[cfg(feature = "spirv-out")]
        return self.vulkan;
        #[cfg(not(feature = "spirv-out"))]
        None
    }

    #[doc(hidden)]
    pub fn has_all_resources_bound(self) -> bool {
        self.all_resources_bound
    }

    #[doc(hidden)]
    pub fn has_aliased_resources(self) -> bool {
        self.aliased_resources
    }

    /// Whether the container promises that writable resources do not overlap.
    #[doc(hidden)]
    pub fn rules_out_aliasing(self) -> bool {
        !self.aliased_resources && self.model >= ShaderModel::V6_7
    }

    #[doc(hidden)]
    pub fn optimizes(self) -> bool {
        self.optimizes
    }

    #[doc(hidden)]
    pub fn reflects(self) -> bool {
        self.reflects
    }

    #[doc(hidden)]
    pub fn binding_space(self) -> Option<u32> {
        self.binding_space
    }

    /// The stage.
    pub fn stage(self) -> Stage {
        self.stage
    }

    /// The shader model.
    pub fn shader_model(self) -> ShaderModel {
        self.model
    }

    /// The DXIL version.
    pub fn dxil_version(self) -> DxilVersion {
        self.dxil
    }

    /// Whether what came with `model` may be used. Unlike a comparison of models, this heeds the DXIL version of `6.x`.
    #[doc(hidden)]
    pub fn has_model(self, model: ShaderModel) -> bool {
        self.dxil >= model.dxil_version()
    }

    /// The validator that the container is written for.
    pub fn validator_version(self) -> ValidatorVersion {
        self.validator
    }

    /// Whether 16-bit types are exactly 16 bits wide.
    pub fn has_native_16bit_types(self) -> bool {
        self.native_16bit
    }

    /// Whether the container follows the rules that came with `version`. An unvalidated one follows those of its DXIL.
    #[doc(hidden)]
    pub fn follows(self, version: ValidatorVersion) -> bool {
        self.validator >= version
            || (self.validator == ValidatorVersion::NONE && self.dxil.first_validator() >= version)
    }

    /// The module's LLVM data layout.
    #[doc(hidden)]
    pub fn data_layout(self) -> &'static str {
        if self.native_16bit {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }
}

impl TryFrom<&Triple> for Target {
    type Error = TargetError;

    fn try_from(triple: &Triple) -> Result<Self, TargetError> {
        let lacks = |what| Fault::Incomplete(triple.to_string(), what);
        let model = triple.shader_model().ok_or_else(|| lacks("shader model version"))?;
        let target = Self::new(triple.stage.ok_or_else(|| lacks("stage"))?, model)?;
        #[cfg(feature = "spirv-out")]
        let target = Self { vulkan: triple.vulkan, ..target };
        match triple.dxil {
            Some(dxil) if model == ShaderModel::OFFLINE_LIBRARY && dxil > target.dxil => Ok(Self { dxil, ..target }),
            Some(given) if given != target.dxil_version() => Err(Fault::Disagreement(given, model).into()),
            _ => Ok(target),
        }
    }
}

impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        Self::try_from(&text.parse::<Triple>()?)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.stage.profile_prefix().unwrap_or("lib"), self.model.to_string().replace('.', "_"))
    }
}
