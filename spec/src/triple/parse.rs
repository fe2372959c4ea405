use std::str::FromStr;

use super::{DxilVersion, Fault, ModelPart, ShaderModel, Stage, TargetError, Triple, version::numbers};
use crate::Coded;

const PARTS: usize = 4;

impl FromStr for Triple {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        #[cfg(feature = "spirv-out")]
        if text.starts_with("spirv") {
            return Ok(super::spirv::parse(text)?);
        }
        let is_triple = text.contains('-') || text.starts_with("dxil");
        Ok(if is_triple { triple(text) } else { profile(text) }?)
    }
}

fn profile(text: &str) -> Result<Triple, Fault> {
    let malformed = || Fault::Profile(text.into());
    let (prefix, version) = text.split_once('_').ok_or_else(malformed)?;
    let stage = *Stage::ALL.iter().find(|stage| stage.profile_prefix() == Some(prefix)).ok_or_else(malformed)?;
    let model = if version == "6_x" {
        ShaderModel::OFFLINE_LIBRARY
    } else {
        let (major, minor) = numbers(version, '_').ok_or_else(malformed)?;
        let known = ShaderModel::new(major, minor).filter(|_| major <= 6);
        known.ok_or_else(|| Fault::ShaderModel(format!("{major}.{minor}")))?
    };
    check_stage(stage, model)?;
    Ok(Triple {
        dxil: Some(model.dxil_version()),
        vendor: None,
        model: Some(ModelPart::Versioned(model)),
        stage: Some(stage),
        part_count: PARTS,
        #[cfg(feature = "spirv-out")]
        vulkan: None,
    })
}

pub(super) fn check_stage(stage: Stage, model: ShaderModel) -> Result<(), Fault> {
    if model < stage.first_model() {
        return Err(Fault::StageTooNew(stage, stage.first_model(), model));
    }
    if model == ShaderModel::OFFLINE_LIBRARY && stage != Stage::Library {
        return Err(Fault::OfflineStage(stage));
    }
    Ok(())
}

fn triple(text: &str) -> Result<Triple, Fault> {
    let (mut architecture, mut vendor, mut model, mut stage) = (None, None, None, None);
    let mut stranger = None;
    for (position, part) in text.split('-').enumerate() {
        let repeated = if part.is_empty() || part == "unknown" {
            false
        } else if let Some(suffix) = part.strip_prefix("dxil") {
            architecture.replace(dxil_version(suffix, text)?).is_some()
        } else if let Some(version) = part.strip_prefix("shadermodel") {
            model.replace(model_part(version)?).is_some()
        } else if let Some(named) = Stage::from_name(part).filter(|stage| stage.profile_prefix().is_some()) {
            stage.replace(named).is_some()
        } else {
            // Any word may be a vendor, but one that stands where the stage is missing is a misspelt stage.
            let stands_for_stage = position == PARTS - 1 && stage.is_none();
            let is_word = part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if position < PARTS && (stands_for_stage || !is_word || vendor.replace(part).is_some()) {
                stranger.get_or_insert(part);
            }
            false
        };
        if repeated {
            return Err(Fault::RepeatedPart(part.into()));
        }
    }
    let given_version = architecture.ok_or_else(|| Fault::Architecture(text.into()))?;
    if let Some(part) = stranger {
        return Err(Fault::UnknownPart(part.into()));
    }
    let derived = model.map(|part| part.model().map_or(DxilVersion::V1_0, ShaderModel::dxil_version));
    let filled = [true, vendor.is_some(), model.is_some(), stage.is_some()];
    let needed = filled.iter().rposition(|&filled| filled).map_or(1, |last| last + 1);
    let part_count = text.split('-').count().clamp(needed, PARTS);
    Ok(Triple {
        dxil: given_version.or(derived),
        vendor: vendor.map(Into::into),
        model,
        stage,
        part_count,
        #[cfg(feature = "spirv-out")]
        vulkan: None,
    })
}

fn dxil_version(suffix: &str, triple: &str) -> Result<Option<DxilVersion>, Fault> {
    if suffix.is_empty() {
        return Ok(None);
    }
    let version = suffix.strip_prefix('v').ok_or_else(|| Fault::Architecture(triple.into()))?;
    DxilVersion::parse(version).map(Some).ok_or_else(|| Fault::DxilVersion(version.into()))
}

fn model_part(version: &str) -> Result<ModelPart, Fault> {
    match version {
        "" => Ok(ModelPart::Unversioned),
        "6.x" => Ok(ModelPart::X),
        _ => numbers(version, '.')
            .and_then(|(major, minor)| ShaderModel::new(major, minor))
            .map(ModelPart::Versioned)
            .ok_or_else(|| Fault::ShaderModel(version.into())),
    }
}
