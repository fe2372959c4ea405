//! What a function needs because of the outlined functions that it calls.

use dixel_ir::{Code, Error, Result, heap_sort};
use dixel_spec::{flags::ShaderFlags, triple::ValidatorVersion};

use super::FunctionFacts;
use crate::{
    low::{Module, ValueMap},
    program::{Program, Unit},
};

pub fn absorb_callees(
    program: &Program,
    units: &[Unit],
    functions: &mut [FunctionFacts],
    module: &Module,
) -> Result<()> {
    if !functions.iter().any(|function| module.function(function.value).is_outlined) {
        return Ok(());
    }
    let mut positions = ValueMap::default();
    let mut order = Vec::with_capacity(functions.len());
    for (position, function) in functions.iter().enumerate() {
        positions.insert(function.value, position);
        order.push((function.source, position));
    }
    // Callees precede their callers in the IR.
    heap_sort(&mut order);
    for (_, position) in order {
        let mut callees: Vec<_> =
            functions[position].imports.iter().filter_map(|&it| positions.get(it).copied()).collect();
        heap_sort(&mut callees);
        callees.dedup();
        for callee in callees {
            let Ok([caller, callee]) = functions.get_disjoint_mut([position, callee]) else {
                unreachable!("nothing calls itself")
            };
            check_call(program, &units[position], caller, callee)?;
            if program.target.follows(ValidatorVersion::V1_8) {
                caller.absorb(callee);
                heap_sort(&mut caller.shared);
                caller.shared.dedup();
            }
        }
    }
    Ok(())
}

fn check_call(program: &Program, unit: &Unit, caller: &FunctionFacts, callee: &FunctionFacts) -> Result<()> {
    let lacks_group = callee.flags.contains(ShaderFlags::REQUIRES_GROUP) && !unit.has_group();
    if unit.entry.is_none() || (callee.allowed_stages.contains(unit.stage()) && !lacks_group) {
        return Ok(());
    }
    let message =
        format!("`{}` calls `{}`, which does what this {} shader cannot", caller.name, callee.name, unit.stage());
    Err(Error::of(Code::Stage, message).at(program.ir.function(callee.source).span))
}
