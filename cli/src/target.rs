//! `dixel target`.

use dixel::{Target, Triple};

use crate::Failure;

pub fn describe(text: &str) -> Result<String, Failure> {
    let triple: Triple = text.parse().map_err(Failure::input)?;
    let mut lines = vec![triple.to_string()];
    lines.extend(triple.stage().map(|stage| format!("stage: {stage} ({})", stage as u32)));
    lines.extend(triple.shader_model().map(|model| format!("shader model: {model}")));
    let target = Target::try_from(&triple);
    let vulkan = target.as_ref().ok().and_then(|target| target.vulkan());
    lines.extend(triple.dxil_version().filter(|_| vulkan.is_none()).map(|version| format!("DXIL version: {version}")));
    lines.push(match target {
        _ if let Some(version) = vulkan => format!("Vulkan: {version}"),
        Ok(target) => format!("validator version: {}", target.validator_version()),
        Err(reason) => format!("cannot be compiled for: {reason}"),
    });
    Ok(lines.join("\n") + "\n")
}
