//! Triples for Vulkan: `spirv[1.N]-vendor-vulkanM.N-stage`.

use std::fmt;

use super::{Fault, ModelPart, ShaderModel, Stage, Triple, VulkanVersion};
use crate::Coded;

/// Vulkan has no shader models, so the source may use all that this one has.
const MODEL: ShaderModel = ShaderModel::V6_8;

pub(super) fn parse(text: &str) -> Result<Triple, Fault> {
    let (version, stage) = version_and_stage(text).ok_or_else(|| Fault::VulkanTriple(text.into()))?;
    let model = Some(ModelPart::Versioned(MODEL));
    Ok(Triple { dxil: None, vendor: None, model, stage: Some(stage), part_count: 4, vulkan: Some(version) })
}

fn version_and_stage(text: &str) -> Option<(VulkanVersion, Stage)> {
    let parts: Vec<_> = text.split('-').collect();
    let (&[architecture, _, environment, stage] | &[architecture, environment, stage]) = &parts[..] else {
        return None;
    };
    let version = match (architecture.strip_prefix("spirv")?, VulkanVersion::from_name(environment)?) {
        ("1.4", VulkanVersion::V1_1) => VulkanVersion::V1_1Spirv1_4,
        (spirv, version) if spirv.is_empty() || spirv == format!("1.{}", version.spirv_minor()) => version,
        _ => return None,
    };
    Some((version, Stage::from_name(stage).filter(|stage| stage.profile_prefix().is_some())?))
}

pub(super) fn print(version: VulkanVersion, stage: Stage, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match version {
        VulkanVersion::V1_1Spirv1_4 => write!(f, "spirv1.4-unknown-vulkan1.1-{stage}"),
        _ => write!(f, "spirv-unknown-{version}-{stage}"),
    }
}
