//! Target triples and profiles. Every version in the output comes from a [`Target`].

mod parse;
#[cfg(feature = "spirv-out")]
mod spirv;
mod stage;
mod target;
#[cfg(test)]
mod tests;
mod version;
mod vulkan;

use std::fmt;

pub use stage::{Stage, Stages};
pub use target::Target;
pub use version::{DxilVersion, ShaderModel, ValidatorVersion};
pub use vulkan::VulkanVersion;

/// The triple inside every DXIL module, whatever the target: stage and model live in metadata.
pub const MODULE_TRIPLE: &str = "dxil-ms-dx";

/// A normalised `dxil[v1.N]-vendor-shadermodelM.N-stage`, parsed from a triple or from a profile such as `ps_6_0`.
///
/// Parts may be missing; a [`Target`] is a triple complete enough to compile for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple {
    dxil: Option<DxilVersion>,
    vendor: Option<Box<str>>,
    model: Option<ModelPart>,
    stage: Option<Stage>,
    part_count: usize,
    #[cfg(feature = "spirv-out")]
    vulkan: Option<VulkanVersion>,
}

/// The `shadermodel` part, as it was spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ModelPart {
    Unversioned,
    X,
    Versioned(ShaderModel),
}

impl ModelPart {
    fn model(self) -> Option<ShaderModel> {
        match self {
            Self::Unversioned => None,
            Self::X => Some(ShaderModel::OFFLINE_LIBRARY),
            Self::Versioned(model) => Some(model),
        }
    }
}

impl Triple {
    /// The DXIL version, given or derived from the shader model.
    pub fn dxil_version(&self) -> Option<DxilVersion> {
        self.dxil
    }

    /// The shader model, if the triple gives one.
    pub fn shader_model(&self) -> Option<ShaderModel> {
        self.model?.model()
    }

    /// The stage, if the triple gives one.
    pub fn stage(&self) -> Option<Stage> {
        self.stage
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "spirv-out")]
        if let Some((version, stage)) = self.vulkan.zip(self.stage) {
            return spirv::print(version, stage, f);
        }
        f.write_str("dxil")?;
        if let Some(version) = self.dxil {
            write!(f, "v{version}")?;
        }
        let model = self.model.map(|part| match part {
            ModelPart::Unversioned => "shadermodel".to_owned(),
            ModelPart::X => "shadermodel6.x".to_owned(),
            ModelPart::Versioned(model) => format!("shadermodel{}.{}", model.major(), model.minor()),
        });
        let parts = [self.vendor.as_deref(), model.as_deref(), self.stage.map(crate::Coded::name)];
        parts[..self.part_count - 1].iter().try_for_each(|part| write!(f, "-{}", part.unwrap_or("unknown")))
    }
}

/// Why a triple, profile or version was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct TargetError(Fault);

#[doc(hidden)]
impl From<Fault> for TargetError {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("`{0}` is not a DXIL triple: its architecture must be `dxil` or `dxilv1.N` (32-bit, little-endian)")]
    Architecture(String),
    #[error("unknown DXIL version `{0}`; versions run from 1.0 to {latest}", latest = DxilVersion::LATEST)]
    DxilVersion(String),
    #[error("unknown shader model `{0}`; the latest is {latest}", latest = ShaderModel::LATEST)]
    ShaderModel(String),
    #[error("`{0}` in the triple is not a vendor, a shader model or a stage")]
    UnknownPart(String),
    #[error("`{0}` repeats a part that the triple already has")]
    RepeatedPart(String),
    #[error("`{0}` is not a profile; expected ps, vs, gs, hs, ds, cs, lib, ms or as and a version, as in `ps_6_0`")]
    Profile(String),
    #[error("{0} shaders need shader model {1} or later, but {2} was given")]
    StageTooNew(Stage, ShaderModel, ShaderModel),
    #[error("shader model 6.x is for libraries only, not for {0} shaders")]
    OfflineStage(Stage),
    #[error("the triple `{0}` names no {1}")]
    Incomplete(String, &'static str),
    #[error("DXIL needs shader model 6.0 or later, but {0} was given")]
    BeforeDxil(ShaderModel),
    #[error("DXIL version {0} disagrees with shader model {1}, which needs DXIL {needed}", needed = .1.dxil_version())]
    Disagreement(DxilVersion, ShaderModel),
    #[error("validator version `{0}` must have the form MAJOR.MINOR, as in `1.7`")]
    ValidatorForm(String),
    #[error("validator version `{0}` has major version 0, so its minor version must also be 0")]
    ValidatorZero(String),
    #[error("validator version `{0}` is out of range; versions run from 1.0 to {max}", max = ValidatorVersion::LATEST)]
    ValidatorRange(String),
    #[error("validator version {0} is below DXIL version {1}, which shader model {2} needs")]
    ValidatorTooOld(ValidatorVersion, DxilVersion, ShaderModel),
    #[error("a shader model 6.x library is not validated, so its validator version must be 0.0, not {0}")]
    OfflineValidator(ValidatorVersion),
    #[error("native 16-bit types need shader model 6.2 or later, but {0} was given")]
    Native16Bit(ShaderModel),
    #[cfg(feature = "spirv-out")]
    #[error("`{0}` is not a triple for Vulkan 1.0 to 1.3, as `spirv-unknown-vulkan1.3-compute` is")]
    VulkanTriple(String),
}
