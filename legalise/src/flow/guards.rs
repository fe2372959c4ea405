//! The way out of a bounded loop that is not [sure to end](super::termination).
//!
//! It counts down through two words, since counting up from zero hangs some drivers. Whether it is needed is known only
//! at the loop's end, so that is where it stands. If it is not, its phis stay redundant.

use dixel_ir::{self as ir, InstId, Result, Type, op::Op};

use crate::{JoinId, PhiId, Value, state::Rewindable, walk::Walker};

/// The phis of the count of rounds that are left.
#[derive(Clone, Copy)]
pub struct Guard {
    low: PhiId,
    high: PhiId,
}

impl Walker<'_> {
    pub(super) fn is_bounded(&self, id: InstId) -> bool {
        self.ir.operands(&self.ir.insts[id.index()])[0] != ir::Operand::Absent
    }

    pub(super) fn prepare_guard(&mut self, header: JoinId) -> Guard {
        let program = &mut self.now.program;
        let most = program.constants.word(u32::MAX);
        let [low, high] = std::array::from_fn(|_| {
            program.add_phi(header, &[most; 2]);
            PhiId::at(program.phis.len() - 1)
        });
        Guard { low, high }
    }

    pub(super) fn append_guard(&mut self, header: JoinId, guard: Guard) -> Result<()> {
        let (low, high) = (self.now.program[guard.low].result, self.now.program[guard.high].result);
        let wraps = self.on_indices(Op::Equal, low, Value::ZERO);
        let wraps = self.scalar_operand(Type::BOOL, wraps);
        let borrow = self.emit(Op::Convert, Type::U32, &[wraps]);
        let next_high = self.on_indices(Op::Sub, high, self.at(borrow, 0));
        let next_low = self.on_indices(Op::Sub, low, Value::count(1));
        self.now.program.set_repeated(guard.low, next_low);
        self.now.program.set_repeated(guard.high, next_high);

        let is_spent = self.on_indices(Op::Equal, next_high, Value::ZERO);
        self.leave_if(is_spent, |walker| {
            // Any values will do here. Those that another way out brings need no phi, if they are the header's.
            let exit = walker.current_loop().exit;
            let Rewindable { program, ssa, .. } = walker.now;
            ssa.repeat_last_edge(exit, |value| program.phi_of(value).is_some_and(|phi| phi.join == header));
            walker.leave_to(exit);
            Ok(())
        })
    }
}
