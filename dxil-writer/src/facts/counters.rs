//! How many instructions of each sort the finished code has, for reflection's `dx.counters`.

use dixel_container::reflection::counters::{Counter, Counts, Memory};
use dixel_spec::ops::DxOp;

use crate::low::{AddressSpace, Inst, Module, Op, Ty, TypeData, Val};

pub fn count_globals(module: &Module, counts: &mut Counts) {
    for global in module.globals.iter().filter(|global| module.is_live(global.value)) {
        add_array(module, global.value, counts);
    }
}

/// Counts an instruction to its sorts, if it has any and is no call.
#[inline(always)]
pub fn count(module: &Module, value: Val, inst: &Inst, counts: &mut Counts) {
    match inst.op {
        Op::Binary(op) => counts.add_each(&[Counter::of_binary(op, holds_floats(module, inst.ty))]),
        Op::Call(_) | Op::ExtractValue(_) | Op::Label | Op::Return => {}
        _ => count_other(module, value, counts),
    }
}

pub fn count_calls(op: DxOp, calls: u32, counts: &mut Counts) {
    Counter::of_operation(op.info().opcode).iter().for_each(|&counter| counts.add(counter, calls));
}

#[inline(never)]
fn count_other(module: &Module, value: Val, counts: &mut Counts) {
    match module[value].op {
        Op::Cast(op) => counts.add_each(Counter::of_cast(op as u32)),
        Op::Compare(_) if holds_floats(module, module[module.operands(value)[0]].ty) => counts.add(Counter::Floats, 1),
        Op::Compare(_) => counts.add(Counter::Ints, 1),
        Op::Atomic(_) | Op::CompareExchange => counts.add(Counter::Atomics, 1),
        Op::Branch if module.operands(value).len() > 1 => counts.add(Counter::Branches, 1),
        Op::Alloca => add_array(module, value, counts),
        Op::Load | Op::Store => {
            if let Some(memory) = array_memory(module, variable_behind(module, module.operands(value)[0])) {
                counts.add(memory.accesses(), 1);
            }
        }
        _ => {}
    }
}

fn holds_floats(module: &Module, ty: Ty) -> bool {
    ty.is_float() || matches!(module.types.get(ty), Some(TypeData::Vector(element, _)) if element.is_float())
}

fn variable_behind(module: &Module, mut pointer: Val) -> Val {
    while matches!(module[pointer].op, Op::Gep | Op::ConstantGep | Op::Cast(_) | Op::ConstantCast) {
        pointer = module.operands(pointer)[0];
    }
    pointer
}

/// Where a variable lives, if it is an array that can be written.
fn array_memory(module: &Module, variable: Val) -> Option<Memory> {
    let inst = &module[variable];
    let (contents, space) = module.types.pointee(inst.ty);
    let Some(TypeData::Array(..)) = module.types.get(contents) else { return None };
    match inst.op {
        Op::Alloca => Some(Memory::Local),
        Op::Global if space == AddressSpace::Groupshared => Some(Memory::Groupshared),
        Op::Global => {
            let global = &module.globals[inst.position()];
            (!global.is_constant && global.initializer.is_some()).then_some(Memory::Static)
        }
        _ => None,
    }
}

fn add_array(module: &Module, variable: Val, counts: &mut Counts) {
    if let Some(memory) = array_memory(module, variable) {
        let (contents, _) = module.types.pointee(module[variable].ty);
        counts.add(memory.bytes(), module.types.size(contents, !module.has_min_precision));
    }
}
