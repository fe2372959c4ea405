//! Outputs that are made of a container's parts.

use dixel_container::{Assembler, Container, PartName};

use crate::{Code, Error, Result};

/// A container of some of the parts of one that was just made, so that its digest needs no check.
pub fn keeping(whole: &[u8], keeps: impl Fn(PartName) -> bool) -> Result<Vec<u8>> {
    let whole = Container::read(whole).map_err(|error| Error::of(Code::Container, error))?;
    let mut assembler = Assembler::default();
    for &(name, data) in whole.parts().iter().filter(|(name, _)| keeps(*name)) {
        assembler.part(name, |out| out.extend_from_slice(data));
    }
    Ok(if whole.has_digest() { assembler.finish() } else { assembler.finish_unsigned() })
}

/// As from DXC: the STAT part and a library's RDAT, each with its header, and no container around them.
pub fn reflection_data(container: &Container) -> Option<Vec<u8>> {
    // STAT is a program too. Where there is none, Direct3D's reflection reads the code's own.
    let programs = [PartName::STATISTICS, PartName::PROGRAM, PartName::DEBUG_PROGRAM];
    let program = programs.into_iter().find_map(|name| container.part(name))?;
    let runtime_data = container.part(PartName::RUNTIME_DATA).map(|data| (PartName::RUNTIME_DATA, data));
    let mut out = Vec::new();
    for (name, data) in [(PartName::STATISTICS, program)].into_iter().chain(runtime_data) {
        out.extend(name.0);
        out.extend((data.len() as u32).to_le_bytes());
        out.extend(data);
    }
    Some(out)
}

/// `None` unless the bytes are a PDB, and its container has a program.
#[cfg(feature = "debug-info")]
pub fn reflection_of_pdb(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    use dixel_container::debug::pdb;
    if !pdb::is_one(bytes) {
        return Ok(None);
    }
    let data = pdb::read(bytes).and_then(|inner| Ok(reflection_data(&Container::read(&inner)?)));
    data.map_err(|error| Error::of(Code::Container, error))
}
