//! What a debugger needs of the walk. There are two parts, and neither depends on the other being asked for.
//!
//! *Stops* are code. Without optimisation, each store and each jump of the IR leaves a [`Kind::Stop`], which also holds
//! on to what was stored. They follow from the instructions alone, and never from names.
//!
//! The [`Trace`] is no code. It lies beside the program, and says which call each instruction was inlined for and which
//! value each variable of the source has.

mod trace;

use dixel_ir::{self as ir, Run, Type, op::Op};
pub use trace::{Event, Frame, FrameId, Trace, TraceMark, Variable, VariableId};

use crate::{
    Kind,
    memory::{Part, Pointer},
    ssa::Slot,
    walk::Walker,
};

/// Of a longer assignment, which is mostly that of a table, the constants get no instructions.
const MAX_HELD_CONSTANTS: usize = 256;

impl Walker<'_> {
    /// Without the feature this is a constant, and a program holds none of the code that it guards.
    #[inline(always)]
    pub fn traces(&self) -> bool {
        cfg!(feature = "debug-info") && self.options.traces
    }

    #[cold]
    pub fn before_inst(&mut self, inst: &ir::Inst) {
        if !self.now.cursor.is_open || self.now.cursor.is_skipping {
            return;
        }
        if self.traces() {
            self.show_locals(self.source);
        }
        let stops_here = matches!(
            inst.op,
            Op::If | Op::Else | Op::End | Op::Switch | Op::Call | Op::Return | Op::Break | Op::Continue
        );
        if stops_here && self.options.stops {
            self.stop(Run::default());
        }
    }

    #[cold]
    pub fn after_inst(&mut self, inst: &ir::Inst) {
        let operands = self.ir.operands(inst);
        let has_inlined = inst.op == Op::Call && self.now.cursor.next != self.source.index() + 1;
        if !self.now.cursor.is_open || self.ir.written_pointers(inst).next().is_none() {
            return;
        }
        // What a callee's parameter points to is assigned to that parameter, as the source sees it.
        if has_inlined && let ir::Operand::Function(callee) = operands[0] {
            self.source = ir::InstId::at(self.ir.function(callee).insts.start);
        }
        let mut slots = Vec::new();
        for pointer in self.ir.written_pointers(inst) {
            self.list_slots(self.pointer(pointer), self.pointee(pointer), &mut slots);
        }
        self.note_assignment(&slots, has_inlined);
    }

    /// The slots of the numbers that a store through `pointer` may change.
    fn list_slots(&mut self, pointer: Pointer, ty: Type, slots: &mut Vec<Slot>) {
        self.for_each_number(pointer, ty, &mut 0, &mut |_, part| match part {
            Part::Slots { first, count, .. } | Part::AmongSlots { first, count } => {
                slots.extend((0..count).map(|offset| first.plus(offset)));
            }
            Part::Memory => {}
        });
    }

    fn note_assignment(&mut self, slots: &[Slot], is_to_parameters: bool) {
        let holds_constants = slots.len() <= MAX_HELD_CONSTANTS;
        let is_held = |value: crate::Value| !value.is_unset() && (holds_constants || !value.is_constant());
        let mut next_held = None;
        if self.options.stops {
            let held = self.collected(|walker, held| {
                held.extend(slots.iter().map(|&slot| walker.now.ssa.get(slot)).filter(|&value| is_held(value)));
            });
            next_held = Some(self.stop(held));
        }
        if !self.traces() {
            return;
        }
        for &slot in slots {
            let mut value = self.now.ssa.get(slot);
            if let Some(next) = next_held.as_mut().filter(|_| is_held(value)) {
                value = std::mem::replace(next, next.plus(1));
            }
            self.now.trace.assign(self.now.program.next_position(), slot, value, is_to_parameters);
        }
    }

    /// Gives the first of the results, one for each value that is held.
    fn stop(&mut self, held: Run) -> crate::Value {
        let result = self.now.program.add_results(held.len);
        self.append(Kind::Stop { held, result }, 0);
        result
    }
}
