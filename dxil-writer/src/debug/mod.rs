//! Debug information: the finished module written a second time, with places, variables and sources.
//!
//! All that is added here is added after the DXIL part has been written, so none of it can change the shader.

mod code;
mod nodes;
mod pdb;
mod scopes;
mod types;

use std::sync::Arc;

use dixel_container::{PartName, debug, digest::shader_hash, program};
use dixel_ir::{Contents, Module, Result, Set, SourceFile};
use dixel_spec::{
    debug::named,
    triple::{Target, ValidatorVersion},
};
use nodes::Describer;
pub use pdb::Pdb;

use crate::{
    Backend, describe,
    low::{self, Md, MdName},
};

/// What is asked for, beyond a PDB with the sources.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Whether the PDB has the code with its lines and variables.
    pub describes_code: bool,
    /// Whether the container has that too, and the sources.
    pub embeds: bool,
    /// Whether the PDB's sources lie in its module, rather than in a part of their own.
    pub has_sources_in_module: bool,
    /// Whether the shader's hash is that of the module with its sources.
    pub hashes_sources: bool,
    /// Whether the container's private data is the PDB.
    pub has_private_pdb: bool,
    /// By default, the hash and `.pdb`.
    pub name: Option<String>,
    /// The names of flags, without their dash, and their values.
    pub arguments: Vec<(String, String)>,
}

impl Backend {
    /// As [`Self::compile`], with the same DXIL part.
    pub fn compile_with_debug_info(
        &mut self,
        module: &Module,
        entry: Option<&str>,
        target: Target,
        request: Request,
    ) -> Result<(Vec<u8>, Pdb)> {
        let ir = Contents::of(module);
        let needs_module = request.describes_code || request.hashes_sources;
        self.scratch.traces = needs_module.then(Vec::new);
        let analysed = self.analyse(ir, entry, target);
        let traces = self.scratch.traces.take();
        let (program, facts) = analysed?;
        let (target, files) = (program.target, distinct_files(ir));
        let bitcode = self.writer.write(&self.builder, target).to_vec();

        let (mut with_sources, mut without_sources) = (None, None);
        if let Some(traces) = traces {
            describe::debug_metadata(&program, &facts, &mut self.builder, &self.scratch.handles);
            let mut describer = Describer::new(ir, target, &mut self.builder, files.first().map(|file| &**file));
            for (function, trace) in facts.functions.iter().zip(&traces) {
                code::describe(&mut describer, function.value, trace, self.lowered_values);
            }
            describer.finish();
            if request.describes_code && !request.has_sources_in_module {
                without_sources = Some(self.debug_program(target, &[], &[]));
            }
            if request.embeds || request.has_sources_in_module || request.hashes_sources {
                with_sources = Some(self.debug_program(target, &files, &request.arguments));
            }
        }

        let hashed = with_sources.as_ref().filter(|_| request.hashes_sources);
        let hash = shader_hash(hashed.map_or(&bitcode, |program| &program[program::HEADER_SIZE as usize..]));
        let name = request.name.unwrap_or_else(|| hash.map(|byte| format!("{byte:02x}")).concat() + ".pdb");
        if let Some(program) = with_sources.as_ref().filter(|_| request.embeds) {
            self.assembler.part(PartName::DEBUG_PROGRAM, |out| out.extend_from_slice(program));
        }
        if target.follows(ValidatorVersion::V1_1) {
            self.assembler.part(PartName::DEBUG_NAME, |out| debug::write_name(out, &name));
        }
        let pdb = Pdb {
            name,
            hash,
            hashes_sources: request.hashes_sources,
            has_source_part: without_sources.is_some() || !request.describes_code,
            program: without_sources.or(with_sources).filter(|_| request.describes_code),
            statistics: self.assembler.added(PartName::STATISTICS).filter(|_| !request.describes_code).map(Vec::from),
            files,
            arguments: request.arguments,
        };
        if target.follows(ValidatorVersion::V1_5) {
            self.assembler.part(PartName::HASH, |out| out.extend(pdb.hash_data()));
        }
        self.assembler.part(PartName::PROGRAM, |out| program::write(out, target, &bitcode));
        if request.has_private_pdb {
            self.assembler.part(PartName::PRIVATE_DATA, |out| out.extend(pdb.to_bytes()));
        }
        Ok((self.finish(target), pdb))
    }

    /// The data of an ILDB part. With no files it has the empty lists that DXC's readers expect.
    fn debug_program(&mut self, target: Target, files: &[Arc<SourceFile>], arguments: &[(String, String)]) -> Vec<u8> {
        let mut out = Vec::new();
        let before = self.builder.metadata.extent();
        add_sources(&mut self.builder, files, arguments);
        program::write(&mut out, target, self.writer.write(&self.builder, target));
        self.builder.metadata.rewind(before);
        out
    }
}

/// Included modules may share headers.
fn distinct_files(ir: &Contents) -> Vec<Arc<SourceFile>> {
    let (mut files, mut seen) = (ir.files(), Set::default());
    files.retain(|file| seen.insert(file.path.clone()));
    files
}

fn add_sources(module: &mut low::Module, files: &[Arc<SourceFile>], arguments: &[(String, String)]) {
    let nothing = [SourceFile::new("", String::new())];
    let files = if files.is_empty() { &nothing } else { files };
    let mut strings = |texts: &mut dyn Iterator<Item = &str>| {
        let texts: Vec<Md> = texts.map(|text| module.md_string(text)).collect();
        module.md_tuple(&texts)
    };
    let contents: Vec<_> =
        files.iter().map(|file| strings(&mut [&*file.path.to_string_lossy(), &file.contents].into_iter())).collect();
    let main = strings(&mut [&*files[0].path.to_string_lossy()].into_iter());
    let defines = arguments.iter().filter(|(name, _)| name == "D");
    let defines = strings(&mut defines.map(|(_, value)| value.as_str()));
    // The main file has a name of its own.
    let flags = arguments.iter();
    let dashed = |name: &str| if name.is_empty() { String::new() } else { format!("-{name}") };
    let words: Vec<_> = flags.flat_map(|(name, value)| [dashed(name), value.clone()]).collect();
    let words = strings(&mut words.iter().map(String::as_str).filter(|word| !word.is_empty()));
    module.md_named(const { &MdName::new(named::CONTENTS) }, &contents);
    module.md_named(const { &MdName::new(named::DEFINES) }, &[defines]);
    module.md_named(const { &MdName::new(named::MAIN_FILE) }, &[main]);
    module.md_named(const { &MdName::new(named::ARGUMENTS) }, &[words]);
}
