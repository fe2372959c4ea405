//! Reads, lists and validates DXIL containers, whoever wrote them.
//!
//! Bytes become a typed `module`, and its metadata a `shader`. `check` holds both against DXIL's rules and derives what
//! the code needs, and `parts` holds the rest of the container against that. Nothing recurses on the input.
//!
//! This crate is internal to `dixel` and promises no stable API.

pub mod bitstream;
mod check;
mod debug;
mod dxv;
mod fault;
mod listing;
pub mod module;
mod operations;
mod parts;
pub mod read;
mod report;
pub mod rule;
pub mod shader;
pub mod shapes;

use dixel_container::{Container, PartName};
use dixel_spec::debug::named;

pub use crate::{
    dxv::{Verdict, run_dxv},
    fault::{Fault, Faults},
};
use crate::{
    listing::{Lines, Printer},
    module::Module,
    report::Report,
    rule::{Bitcode, Rule},
    shader::Shader,
};

pub fn validate(bytes: &[u8]) -> Result<(), Faults> {
    let report = Report::default();
    if let Some(container) = report.accept(parts::open(bytes)) {
        match container.is_signed() {
            Ok(is_signed) => report.require(is_signed, Rule::UNNAMED, "the container is not signed"),
            Err(error) => report.add(Rule::UNNAMED, error),
        }
        check_contents(&container, Extent::Whole, &report);
    }
    Faults::check(report.into_faults())
}

pub fn sign(bytes: &mut [u8]) -> Result<(), Faults> {
    validate_contents(bytes, Extent::Whole).map(|()| Container::sign(bytes))
}

/// How much of a container is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// What Direct3D reads.
    Runtime,
    /// The debug module too.
    Whole,
}

/// Checks all but the digest.
pub fn validate_contents(bytes: &[u8], extent: Extent) -> Result<(), Faults> {
    let report = Report::default();
    if let Some(container) = report.accept(parts::open(bytes)) {
        check_contents(&container, extent, &report);
    }
    Faults::check(report.into_faults())
}

fn check_contents(container: &Container, extent: Extent, report: &Report) -> Option<()> {
    if let [(PartName::ROOT_SIGNATURE, part)] = container.parts() {
        return parts::check_root_signature(part, report).map(drop);
    }
    let program = report.accept(parts::program(container, PartName::PROGRAM))?;
    let module = report.accept(read_module(program.bitcode))?;
    let shader = report.accept(Shader::read(&module))?;
    let has_tier_1_1 = container.part(PartName::RUNTIME_DATA).is_some_and(parts::has_tier_1_1_subobject);
    let findings = check::check(&module, &shader, has_tier_1_1, report);
    parts::check(container, &program, &module, &shader, &findings, report);
    if extent == Extent::Whole && container.part(PartName::DEBUG_PROGRAM).is_some() {
        report.accept(parts::check_debug_program(container));
    }
    report.locate(&module);
    Some(())
}

fn read_module(bitcode: &[u8]) -> Result<Module, Fault> {
    read::read(bitcode).map_err(|cause| Fault::new(Bitcode::Valid, cause))
}

/// The sources that a container's debug module has, and the words of its command line.
#[derive(Default)]
pub struct EmbeddedSources {
    pub files: Vec<(String, String)>,
    pub words: Vec<String>,
}

pub fn embedded_sources(container: &Container) -> Result<EmbeddedSources, Fault> {
    if container.part(PartName::DEBUG_PROGRAM).is_none() {
        return Ok(EmbeddedSources::default());
    }
    let module = read_module(parts::program(container, PartName::DEBUG_PROGRAM)?.bitcode)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(EmbeddedSources {
        files: files_in(&module).map(|(name, contents)| (text(name), text(contents))).collect(),
        words: module.named_texts(named::ARGUMENTS).flatten().map(text).collect(),
    })
}

/// Names and texts. A PDB's module has one that is empty in their place.
fn files_in(module: &Module) -> impl Iterator<Item = (&[u8], &[u8])> {
    let pairs = module.named_texts(named::CONTENTS).filter_map(|texts| Some((*texts.first()?, *texts.get(1)?)));
    pairs.filter(|(name, text)| !name.is_empty() || !text.is_empty())
}

/// Lists the debug module if there is one, with lines from its own sources and from `files`.
pub fn disassemble(bytes: &[u8], files: &[(String, String)]) -> Result<String, Fault> {
    let container = Container::read(bytes).map_err(|error| Fault::new(Rule::UNNAMED, error))?;
    let is_debug = container.part(PartName::DEBUG_PROGRAM).is_some();
    let bitcode =
        parts::program(&container, if is_debug { PartName::DEBUG_PROGRAM } else { PartName::PROGRAM })?.bitcode;
    let module = read_module(bitcode)?;
    let mut header = String::new();
    match Shader::read(&module) {
        Ok(shader) => {
            let statistics =
                parts::program(&container, PartName::STATISTICS).and_then(|part| read_module(part.bitcode));
            let named = statistics.as_ref().ok().and_then(|module| Shader::read(module).ok());
            listing::write_header(&mut header, &container, &shader, named.as_ref()).expect("a string takes any text");
        }
        Err(fault) => header = format!("; {}\n", fault.message()),
    }
    let files = files.iter().map(|(name, text)| (name.as_bytes(), text.as_bytes())).chain(files_in(&module));
    Printer::new(&module)
        .list(header, bitcode.len(), Lines::new(files))
        .ok_or_else(|| Fault::new(Rule::UNNAMED, "the listing is too long"))
}
