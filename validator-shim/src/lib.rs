//! Reads, lists and validates DXIL containers, whoever wrote them.
//!
//! Bytes become a typed `module`, and its metadata a `shader`. `check` holds both against DXIL's rules and derives what
//! the code needs, and `parts` holds the rest of the container against that. Nothing recurses on the input.
//!
//! This crate is internal to `dixel` and promises no stable API.

pub mod bitstream;
mod check;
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

pub use crate::{
    dxv::{Verdict, run_dxv},
    fault::{Fault, Faults},
};
use crate::{
    listing::Printer,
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
        check_contents(&container, &report);
    }
    Faults::check(report.into_faults())
}

pub fn sign(bytes: &mut [u8]) -> Result<(), Faults> {
    validate_contents(bytes).map(|()| Container::sign(bytes))
}

/// Checks all but the digest.
pub fn validate_contents(bytes: &[u8]) -> Result<(), Faults> {
    let report = Report::default();
    if let Some(container) = report.accept(parts::open(bytes)) {
        check_contents(&container, &report);
    }
    Faults::check(report.into_faults())
}

fn check_contents(container: &Container, report: &Report) -> Option<()> {
    if let [(PartName::ROOT_SIGNATURE, part)] = container.parts() {
        return parts::check_root_signature(part, report).map(drop);
    }
    let program = report.accept(parts::program(container, PartName::PROGRAM))?;
    let module = report.accept(read_module(program.bitcode))?;
    let shader = report.accept(Shader::read(&module))?;
    let has_tier_1_1 = container.part(PartName::RUNTIME_DATA).is_some_and(parts::has_tier_1_1_subobject);
    let findings = check::check(&module, &shader, has_tier_1_1, report);
    parts::check(container, &program, &module, &shader, &findings, report);
    report.locate(&module);
    Some(())
}

fn read_module(bitcode: &[u8]) -> Result<Module, Fault> {
    read::read(bitcode).map_err(|cause| Fault::new(Bitcode::Valid, cause))
}

pub fn disassemble(bytes: &[u8]) -> Result<String, Fault> {
    let container = Container::read(bytes).map_err(|error| Fault::new(Rule::UNNAMED, error))?;
    let bitcode = parts::program(&container, PartName::PROGRAM)?.bitcode;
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
    Printer::new(&module)
        .list(header, bitcode.len())
        .ok_or_else(|| Fault::new(Rule::UNNAMED, "the listing is too long"))
}
