//! What a PDB is made of. Its sources are packed only if its bytes are asked for.

use std::{fmt, sync::Arc};

use dixel_container::{
    Assembler, PartName,
    debug::{self, Version},
};
use dixel_ir::SourceFile;
use dixel_spec::triple::DxilVersion;

use crate::IDENTITY;

#[derive(Clone)]
pub struct Pdb {
    pub name: String,
    pub(super) hash: [u8; 16],
    pub(super) hashes_sources: bool,
    /// The data of ILDB.
    pub(super) program: Option<Vec<u8>>,
    /// Reflection, where there is no program to give it.
    pub(super) statistics: Option<Vec<u8>>,
    pub(super) has_source_part: bool,
    pub(super) files: Vec<Arc<SourceFile>>,
    pub(super) arguments: Vec<(String, String)>,
}

impl Pdb {
    /// The data of HASH.
    pub fn hash_data(&self) -> Vec<u8> {
        [&u32::from(self.hashes_sources).to_le_bytes()[..], &self.hash].concat()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut assembler = Assembler::default();
        assembler.part(PartName::DEBUG_NAME, |out| debug::write_name(out, &self.name));
        assembler.part(PartName::HASH, |out| out.extend(self.hash_data()));
        if self.has_source_part {
            let names: Vec<_> = self.files.iter().map(|file| file.path.to_string_lossy()).collect();
            let files: Vec<_> = names.iter().zip(&self.files).map(|(name, file)| (&**name, &*file.contents)).collect();
            assembler.part(PartName::SOURCES, |out| debug::write_sources(out, &files, &self.arguments));
        }
        if let Some(statistics) = &self.statistics {
            assembler.part(PartName::STATISTICS, |out| out.extend_from_slice(statistics));
        }
        let (major, minor) = (DxilVersion::V1_9.major().into(), DxilVersion::V1_9.minor().into());
        let version = Version { major, minor, flags: 0, commit_count: 0, commit: "", description: IDENTITY };
        assembler.part(PartName::COMPILER_VERSION, |out| version.write(out));
        if let Some(program) = &self.program {
            assembler.part(PartName::DEBUG_PROGRAM, |out| out.extend_from_slice(program));
        }
        debug::pdb::write(&assembler.finish_unsigned(), self.hash)
    }
}

impl fmt::Debug for Pdb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pdb").field("name", &self.name).finish_non_exhaustive()
    }
}
