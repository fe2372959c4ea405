//! `IDxcCompiler`, 2 and 3.
#![expect(clippy::too_many_arguments, reason = "they are those of `dxcapi.h`")]

use std::ffi::OsString;

use crate::{
    arguments::{command_line, definitions, words},
    blob::Blob,
    com::{
        Array, Borrowed, Buffer, Class, Define, Guid, HResult, In, Interface, Object, Out, Status, TaskMemory, Unknown,
        WChar, WideStr, interface, to_wide,
    },
    compilation::{Pdb, compile},
    ids,
    result::{Kind, Outcome},
    text, version,
};

const INVALID: HResult = HResult::INVALID_ARGUMENT;

pub struct Compiler;

impl Class for Compiler {
    const INTERFACES: &[Interface] = &[
        interface![COMPILER_3; Self::compile_buffer, Self::disassemble_buffer],
        interface![COMPILER, COMPILER_2; Self::compile, Self::preprocess, Self::disassemble, Self::compile_with_debug],
        interface![VERSION_INFO, VERSION_INFO_2; version::numbers, version::flags, version::commit],
        interface![VERSION_INFO_3; version::text],
    ];
}

impl Compiler {
    fn compile_buffer(
        &self,
        source: In<Buffer>,
        arguments: Array<WideStr>,
        argument_count: u32,
        handler: Borrowed,
        interface: In<Guid>,
        out: Out<Option<Unknown>>,
    ) -> Status {
        let (source, words) = (source.or(INVALID)?, words(&arguments, argument_count)?);
        let out = result_pointer(&interface, out)?;
        out.give(Object::create(compile(source.bytes()?, source.code_page, words, handler.get(), Pdb::Taken)?))
    }

    fn disassemble_buffer(&self, container: In<Buffer>, interface: In<Guid>, out: Out<Option<Unknown>>) -> Status {
        let container = container.or(INVALID)?;
        let out = result_pointer(&interface, out)?;
        let outcome =
            Outcome::new(HResult::OK, Kind::DISASSEMBLY).with(Kind::DISASSEMBLY, listing(container.bytes()?)?);
        out.give(Object::create(outcome))
    }

    fn compile(
        &self,
        source: Borrowed,
        name: WideStr,
        entry: WideStr,
        profile: WideStr,
        arguments: Array<WideStr>,
        argument_count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Borrowed,
        out: Out<Option<Unknown>>,
    ) -> Status {
        let line = shader_line(
            [name, entry, profile],
            words(&arguments, argument_count)?,
            definitions(&defines, define_count)?,
        )?;
        compile_blob(&source, line, &handler, out)
    }

    fn compile_with_debug(
        &self,
        source: Borrowed,
        name: WideStr,
        entry: WideStr,
        profile: WideStr,
        arguments: Array<WideStr>,
        argument_count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Borrowed,
        out: Out<Option<Unknown>>,
        debug_name: Out<Option<TaskMemory<WChar>>>,
        debug_blob: Out<Option<Unknown>>,
    ) -> Status {
        debug_name.set(None);
        debug_blob.set(None);
        let line = shader_line(
            [name, entry, profile],
            words(&arguments, argument_count)?,
            definitions(&defines, define_count)?,
        )?;
        let out = out.cleared(INVALID)?;
        let outcome = outcome_of(&source, line, &handler, if debug_blob.is_null() { Pdb::Lost } else { Pdb::Taken })?;
        if let Some(name) = outcome.pdb_name.as_ref().filter(|_| !debug_name.is_null()) {
            debug_name.set(Some(TaskMemory::copy_of(&to_wide(name))?));
        }
        if !debug_blob.is_null() {
            debug_blob.set(outcome.blob(Kind::PDB));
        }
        out.give(Object::create(outcome))
    }

    fn preprocess(
        &self,
        source: Borrowed,
        name: WideStr,
        arguments: Array<WideStr>,
        argument_count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Borrowed,
        out: Out<Option<Unknown>>,
    ) -> Status {
        let (words, definitions) = (words(&arguments, argument_count)?, definitions(&defines, define_count)?);
        let mut line = command_line(name.get(), [None, None], words, definitions);
        line.extend(["-P", "-Fi", "preprocessed.hlsl"].map(OsString::from));
        compile_blob(&source, line, &handler, out)
    }

    fn disassemble(&self, container: Borrowed, out: Out<Option<Unknown>>) -> Status {
        let container = container.or(INVALID)?;
        out.cleared(INVALID)?.give(listing(container.bytes())?)
    }
}

/// Where a result goes, if the interface is one of a result's.
fn result_pointer(interface: &In<Guid>, out: Out<Option<Unknown>>) -> Status<Out<Option<Unknown>>> {
    INVALID.unless(matches!(interface.get(), Some(&(ids::RESULT | ids::OPERATION_RESULT))))?;
    out.cleared(INVALID)
}

fn shader_line(
    [name, entry, profile]: [WideStr; 3],
    words: Vec<OsString>,
    defines: Vec<OsString>,
) -> Status<Vec<OsString>> {
    Ok(command_line(name.get(), [entry.get(), Some(profile.get().ok_or(INVALID)?)], words, defines))
}

fn outcome_of(source: &Borrowed, line: Vec<OsString>, handler: &Borrowed, pdb: Pdb) -> Status<Outcome> {
    let source = source.or(INVALID)?;
    compile(source.bytes(), source.code_page().unwrap_or(text::UNKNOWN), line, handler.get(), pdb)
}

fn compile_blob(source: &Borrowed, line: Vec<OsString>, handler: &Borrowed, out: Out<Option<Unknown>>) -> Status {
    source.or(INVALID)?;
    out.cleared(INVALID)?.give(Object::create(outcome_of(source, line, handler, Pdb::Lost)?))
}

fn listing(container: &[u8]) -> Status<Unknown> {
    dixel::validation::disassemble(container).map(Blob::utf8).map_err(|_| HResult::FAIL)
}
