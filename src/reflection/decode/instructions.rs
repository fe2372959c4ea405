//! Counts of instructions: those that the reflection part states, or else those of the code.

use dixel_container::reflection::counters::{Counter, Counts, Memory};
use dixel_validator_shim::module::{Def, GROUPSHARED, Inst, Linkage, MAX_POINTER_STEPS, Op, Type, ValueId};

use super::{Decoder, Result};
use crate::reflection::InstructionCounts;

impl Decoder<'_> {
    pub(super) fn instructions(&self) -> Result<Option<InstructionCounts>> {
        let Some(stated) = self.source.named("dx.counters").next() else {
            return Ok((!self.module.insts.is_empty()).then(|| summed(&self.count_code())));
        };
        let (mut counts, mut items) = (Counts::default(), stated.list()?);
        while let Some((name, count)) = items.next().zip(items.next()) {
            counts.set(name.text()?, count.u32()?);
        }
        Ok(Some(summed(&counts)))
    }

    fn count_code(&self) -> Counts {
        let mut counts = Counts::default();
        self.module.globals.iter().for_each(|global| self.add_array(global.value, &mut counts));
        self.module.insts.iter().for_each(|inst| self.add_instruction(inst, &mut counts));
        counts
    }

    fn add_instruction(&self, inst: &Inst, counts: &mut Counts) {
        let module = self.module;
        let operands = &module[inst.operands];
        let takes_floats = || module.types.scalar(module[operands[0]].ty).is_float();
        counts.add(Counter::Instructions, 1);
        match inst.op {
            Op::Binary { op, .. } => counts.add(Counter::of_binary(op, takes_floats()), 1),
            Op::Cast(cast) => counts.add_each(Counter::of_cast(cast as u32)),
            Op::Compare { .. } => counts.add(if takes_floats() { Counter::Floats } else { Counter::Ints }, 1),
            Op::Call { callee, .. } if module[module[callee].name].starts_with(b"dx.op.") => {
                if let Some(opcode) = operands.first().and_then(|&opcode| module.int(opcode)) {
                    counts.add_each(Counter::of_operation(opcode as u32));
                }
            }
            Op::Atomic { .. } | Op::CompareExchange { .. } => counts.add(Counter::Atomics, 1),
            Op::Branch if module[inst.targets].len() > 1 => counts.add(Counter::Branches, 1),
            Op::Alloca { .. } if let Some(variable) = inst.result => self.add_array(variable, counts),
            // The pointer is the last operand of both.
            Op::Load { .. } | Op::Store { .. } => {
                let chain = std::iter::successors(operands.last().copied(), |&value| module.source_of(value));
                if let Some((memory, _)) = chain.take(MAX_POINTER_STEPS + 1).last().and_then(|it| self.as_array(it)) {
                    counts.add(memory.accesses(), 1);
                }
            }
            _ => {}
        }
    }

    fn add_array(&self, variable: ValueId, counts: &mut Counts) {
        if let Some((memory, bytes)) = self.as_array(variable) {
            counts.add(memory.bytes(), bytes);
        }
    }

    /// Where a variable lives and its size, if it is an array that can be written.
    fn as_array(&self, variable: ValueId) -> Option<(Memory, u32)> {
        let module = self.module;
        let contents = module.type_of(variable).pointee().filter(|&ty| matches!(module[ty], Type::Array { .. }))?;
        let memory = match module[variable].def {
            Def::Inst(inst) if matches!(module[inst].op, Op::Alloca { .. }) => Memory::Local,
            Def::Global(global) if module[global].space == GROUPSHARED => Memory::Groupshared,
            Def::Global(global) if !module[global].is_constant && module[global].linkage == Linkage::Internal => {
                Memory::Static
            }
            _ => return None,
        };
        Some((memory, self.size_of(contents)))
    }
}

fn summed(counts: &Counts) -> InstructionCounts {
    let in_all_memories = |counter: fn(Memory) -> Counter| {
        Memory::ALL.into_iter().fold(0, |sum: u32, memory| sum.saturating_add(counts[counter(memory)]))
    };
    InstructionCounts {
        total: counts[Counter::Instructions],
        floats: counts[Counter::Floats],
        ints: counts[Counter::Ints],
        uints: counts[Counter::Uints],
        branches: counts[Counter::Branches],
        array_accesses: in_all_memories(Memory::accesses),
        array_bytes: in_all_memories(Memory::bytes),
        samples: counts[Counter::Samples],
        compared_samples: counts[Counter::ComparedSamples],
        biased_samples: counts[Counter::BiasedSamples],
        gradient_samples: counts[Counter::GradientSamples],
        resource_loads: counts[Counter::ResourceLoads],
        resource_stores: counts[Counter::ResourceStores],
        atomics: counts[Counter::Atomics],
        barriers: counts[Counter::Barriers],
        emits: counts[Counter::Emits],
        cuts: counts[Counter::Cuts],
    }
}
