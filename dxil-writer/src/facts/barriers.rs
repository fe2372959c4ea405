//! What a barrier asks of its stage and model.

use dixel_spec::{
    ops::{
        DxOp, Operand,
        barrier::{Memory, Mode, Semantics},
    },
    triple::{Stage, Stages},
};

use crate::low::{Module, Val};

#[cold]
fn operands(module: &Module, call: Val) -> (Memory, Semantics) {
    let constant = |name| module.constant_argument(call, name).unwrap_or(0);
    (Memory::from_bits_retain(constant(Operand::Memory)), Semantics::from_bits_retain(constant(Operand::Semantics)))
}

/// All memory means whatever the stage has, and so asks for nothing.
fn asks_for(memory: Memory, kinds: Memory) -> bool {
    memory != Memory::all() && memory.intersects(kinds)
}

fn has_flags(op: DxOp) -> bool {
    matches!(op, DxOp::BarrierByMemoryType | DxOp::BarrierByMemoryHandle | DxOp::BarrierByNodeRecordHandle)
}

/// Whether a call is a barrier that only a thread group can pass.
#[inline]
pub fn needs_group(module: &Module, call: Val, op: DxOp) -> bool {
    match op {
        DxOp::Barrier => module.constant_argument(call, Operand::Mode) != Some(Mode::DEVICE_FENCE.bits()),
        _ if has_flags(op) => {
            let (memory, semantics) = operands(module, call);
            asks_for(memory, Memory::GROUPSHARED) || semantics.intersects(Semantics::SYNC | Semantics::GROUP_SCOPE)
        }
        _ => false,
    }
}

/// Whether a call is a barrier across the points at which threads are reordered, which came with model 6.9.
#[inline]
pub fn reorders(module: &Module, call: Val, op: DxOp) -> bool {
    has_flags(op) && operands(module, call).1.contains(Semantics::REORDER_SCOPE)
}

/// The stages that may make a call, which for a barrier depends on its operands.
#[inline]
pub fn stages(module: &Module, call: Val, op: DxOp) -> Stages {
    if op != DxOp::Barrier && !has_flags(op) {
        return op.info().stages;
    }
    if reorders(module, call, op) {
        Stages::of(&[Stage::Library, Stage::RayGeneration])
    } else if op == DxOp::BarrierByNodeRecordHandle {
        op.info().stages
    } else if asks_for(operands(module, call).0, Memory::NODE_INPUT | Memory::NODE_OUTPUT) {
        Stages::of(&[Stage::Library, Stage::Node])
    } else if needs_group(module, call, op) {
        Stages::THREAD_GROUP.and(&[Stage::Library])
    } else {
        op.info().stages
    }
}

/// Whether a linker could turn a `barrierByMemoryType` into the barrier of older models.
pub fn has_older_form(module: &Module, call: Val) -> bool {
    let (memory, semantics) = operands(module, call);
    let orders_uavs =
        memory.contains(Memory::UAVS) && semantics.intersects(Semantics::GROUP_SCOPE | Semantics::DEVICE_SCOPE);
    let does_something = orders_uavs || memory.contains(Memory::GROUPSHARED) || semantics.contains(Semantics::SYNC);
    does_something && !asks_for(memory, Memory::NODE_INPUT | Memory::NODE_OUTPUT)
}
