//! STAT: a second program with no code. It has the names, layouts and counts that only reflection wants.

use dixel_container::{Assembler, PartName, program};
use dixel_ir::{ResourceId, heap_sort};
use dixel_spec::triple::{Target, ValidatorVersion};

use super::{annotations, counters, entries, metadata::versions_and_resources};
use crate::{bitcode::Writer, facts::Facts, low::Module, lower::Handles, program::Program};

/// Leaves the module as it was, so the program is the same with and without this part.
pub fn reflection_part(
    program: &Program,
    facts: &Facts,
    module: &mut Module,
    handles: &Handles,
    writer: &mut Writer,
    assembler: &mut Assembler,
) {
    let counts = counters::count(module);
    let reads = live_reads(module, handles);
    let program = &Program { ir: program.ir, target: with_usage_in_metadata(program.target) };
    module.as_declarations(|module| {
        let resources = versions_and_resources(program, facts, module, true);
        annotations::write_for_reflection(program, facts, module, &reads);
        let entry_points = entries::all(program, facts, module, resources);
        module.md_named("dx.entryPoints", &entry_points);
        counters::write(&counts, module);
        let bitcode = writer.write(module, program.target);
        assembler.part(PartName::STATISTICS, |out| program::write(out, program.target, bitcode));
    });
}

/// The places that the code reads in constant buffers, sorted.
pub fn live_reads(module: &Module, handles: &Handles) -> Vec<(ResourceId, u32)> {
    let mut reads = Vec::with_capacity(handles.reads.len());
    reads.extend(
        handles.reads.iter().filter(|&&(value, ..)| module.is_live(value)).map(|&(_, source, at)| (source, at)),
    );
    // The scalars of one load have one place.
    reads.dedup();
    heap_sort(&mut reads);
    reads
}

/// Under an older validator, reflection would search the missing code for what is used.
fn with_usage_in_metadata(target: Target) -> Target {
    if target.follows(ValidatorVersion::V1_5) {
        return target;
    }
    target.with_validator_version(ValidatorVersion::V1_5).unwrap_or(target)
}
