//! STAT: a second program with no code. It has the names, layouts and counts that only reflection wants.

use dixel_container::{Assembler, PartName, program, reflection::counters::Counts};
use dixel_ir::{ResourceId, heap_sort};
use dixel_spec::triple::{Target, ValidatorVersion};

use super::{
    annotations,
    metadata::{self, Start},
};
use crate::{
    bitcode::Writer,
    facts::Facts,
    low::{Md, MdName, Module},
    lower::Handles,
    program::Program,
};

/// Leaves the module as it would be without this part, so the program is the same either way. Gives the start of the
/// metadata, if the program can share it.
pub fn reflection_part(
    program: &Program,
    facts: &Facts,
    module: &mut Module,
    handles: &Handles,
    writer: &mut Writer,
    assembler: &mut Assembler,
) -> Option<Start> {
    let reads = live_reads(module, handles);
    let target = with_usage_in_metadata(program.target);
    let is_shared = target == program.target;
    let program = &Program { ir: program.ir, target };
    let start = Start::write(program, facts, module);
    module.as_declarations(|module| {
        let resources = metadata::resources(facts, module, true);
        annotations::write_for_reflection(program, facts, module, &reads);
        start.finish_entry_points(module, resources);
        write_counters(&facts.counts, module);
        let bitcode = writer.write(module, target);
        assembler.part(PartName::STATISTICS, |out| program::write(out, target, bitcode));
    });
    is_shared.then_some(start)
}

fn write_counters(counts: &Counts, module: &mut Module) {
    let list = module.md_open();
    for (name, count) in counts.named().filter(|&(_, count)| count > 0) {
        let pair = [module.md_string(name), module.md_i32(count)];
        module.md_push(pair);
    }
    let list = module.md_close(list);
    if list != Md::NULL {
        module.md_named(const { &MdName::new("dx.counters") }, &[list]);
    }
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
#[inline]
fn with_usage_in_metadata(target: Target) -> Target {
    if target.follows(ValidatorVersion::V1_5) {
        return target;
    }
    target.with_validator_version(ValidatorVersion::V1_5).unwrap_or(target)
}
