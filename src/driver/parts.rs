//! Outputs that are made of a container's parts.

use dixel_container::{Container, PartName};

use crate::{Result, container};

/// A container of some of another's parts, which is signed if that one is.
pub fn keeping(whole: &[u8], keeps: impl Fn(PartName) -> bool) -> Result<Vec<u8>> {
    let mut parts = container::parts(whole)?;
    parts.retain(|part| keeps(PartName(part.name)));
    container::with_parts(whole, &parts)
}

/// As from DXC: the STAT part and a library's RDAT, each with its header, and no container around them.
pub fn reflection_data(container: &Container) -> Option<Vec<u8>> {
    // STAT is a program too. Where there is none, Direct3D's reflection reads the code's own.
    let program = container.part(PartName::STATISTICS).or(container.part(PartName::PROGRAM))?;
    let runtime_data = container.part(PartName::RUNTIME_DATA).map(|data| (PartName::RUNTIME_DATA, data));
    let mut out = Vec::new();
    for (name, data) in [(PartName::STATISTICS, program)].into_iter().chain(runtime_data) {
        out.extend(name.0);
        out.extend((data.len() as u32).to_le_bytes());
        out.extend(data);
    }
    Some(out)
}
