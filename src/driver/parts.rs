//! Outputs that are made of a container's parts.

use dixel_container::{Assembler, Container, PartName};

/// A container of some of another's parts, which is signed if that one is.
pub fn keeping(container: &Container, keeps: impl Fn(PartName) -> bool) -> Vec<u8> {
    let mut assembler = Assembler::default();
    for &(name, data) in container.parts().iter().filter(|(name, _)| keeps(*name)) {
        assembler.part(name, |out| out.extend_from_slice(data));
    }
    if matches!(container.is_signed(), Ok(true)) { assembler.finish() } else { assembler.finish_unsigned() }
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
