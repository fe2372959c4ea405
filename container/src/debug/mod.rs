//! The parts that lead to debug information or hold a shader's sources, and the PDB file around them.

pub mod pdb;
mod sources;

pub use sources::{Sources, write_sources};

use crate::{
    Container, PartName,
    bytes::{Append, Result},
};

/// The longest name that ILDN can hold.
pub const NAME_BYTES: usize = u16::MAX as usize;

/// ILDN: the name of the PDB.
pub fn write_name(out: &mut Vec<u8>, name: &str) {
    let start = out.len();
    out.word((name.len() as u32) << 16);
    out.zero_terminated(name);
    out.pad_since(start);
}

pub fn read_name<'a>(container: &Container<'a>) -> Result<Option<&'a str>> {
    container.reader(PartName::DEBUG_NAME).map(|reader| reader.at(4).string()).transpose()
}

/// VERS: the compiler that wrote a PDB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version<'a> {
    pub major: u16,
    pub minor: u16,
    pub flags: u32,
    pub commit_count: u32,
    pub commit: &'a str,
    pub description: &'a str,
}

impl<'a> Version<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let (start, strings) = (out.len(), self.commit.len() + self.description.len() + 2);
        out.words(&[
            u32::from(self.minor) << 16 | u32::from(self.major),
            self.flags,
            self.commit_count,
            strings as u32,
        ]);
        out.zero_terminated(self.commit);
        out.zero_terminated(self.description);
        out.pad_since(start);
    }

    pub fn read(container: &Container<'a>) -> Result<Option<Self>> {
        let Some(mut reader) = container.reader(PartName::COMPILER_VERSION) else { return Ok(None) };
        let [numbers, flags, commit_count, size] = reader.words()?;
        let strings = reader.section(size)?;
        let commit = strings.string().unwrap_or_default();
        let description = strings.at(commit.len() as u32 + 1).string().unwrap_or_default();
        Ok(Some(Self {
            major: numbers as u16,
            minor: (numbers >> 16) as u16,
            flags,
            commit_count,
            commit,
            description,
        }))
    }
}
