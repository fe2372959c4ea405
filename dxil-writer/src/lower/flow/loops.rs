//! Loops. A header's phi is made with its first value twice, and gets its second at the loop's end.

use dixel_ir::{Hint, Result, Run, ensure};
use dixel_legalise::JoinId;
use dixel_spec::bitcode::Predicate;

use crate::{
    low::{self, Mark, Ty, Val},
    lower::Lowerer,
};

pub struct OpenLoop {
    header: JoinId,
    exit: JoinId,
    is_reached: bool,
    /// The oldest join that the body jumps to, or `None` if it ends the shader. One as old as the exit is outside.
    furthest_target: Option<JoinId>,
}

impl Lowerer<'_> {
    pub(super) fn begin_loop(&mut self, header: JoinId, exit: JoinId, writes: Run) {
        let is_reached = self.s.flow.is_open;
        self.s.flow.loops.push(OpenLoop { header, exit, is_reached, furthest_target: Some(header) });
        if !is_reached {
            return;
        }
        self.s.flow.joins[exit.index()].is_loop_exit = true;
        let (label, entry) = (self.label_of(header), self.b.current());
        self.b.effect(low::Op::Branch, Ty::VOID, &[label]);
        self.begin_block(label, entry, None);
        self.s.forwarding.forget_shared();
        for base in self.program.written_arrays[writes.range()].iter().filter_map(|&it| self.s.memory.array(it)) {
            self.s.forwarding.forget_array(base);
        }
        let entry = self.b.label(entry);
        for phi in self.program.phis_of(header) {
            let original = self.program.resolve(phi.result);
            let lowered = if original == phi.result {
                let initial = self.value(self.program.incoming(phi, 0));
                let ty = self.b[initial].ty;
                self.b.effect(low::Op::Phi, ty, &[initial, entry, initial, entry])
            } else {
                self.value(original)
            };
            self.define(phi.result, lowered);
        }
    }

    /// Notes a jump to `target`, or the end of the shader.
    pub(super) fn note_exit(&mut self, target: Option<JoinId>) {
        if let Some(innermost) = self.s.flow.loops.last_mut() {
            innermost.furthest_target = innermost.furthest_target.min(target);
        }
    }

    pub(super) fn repeat(&mut self, hint: Option<Hint>, is_counted: bool) -> Result<()> {
        let Some(OpenLoop { header, exit, is_reached: true, furthest_target }) = self.s.flow.loops.pop() else {
            return Ok(());
        };
        self.note_exit(furthest_target);
        let label = self.label_of(header);
        if is_counted {
            self.b.note_counted_loop(label);
        }
        let latch = self.s.flow.is_open.then(|| self.branch(label));
        ensure!(
            latch.is_none() || furthest_target <= Some(exit),
            ControlFlow,
            "the loop that ends here never stops, which DXIL forbids"
        );
        if let (Some((_, back)), Some(Hint::Loop)) = (latch, hint) {
            self.b.set_mark(back.branch, Mark::Rolled);
        }
        for phi in self.program.phis_of(header) {
            if self.program.resolve(phi.result) != phi.result {
                continue;
            }
            let lowered = self.value(phi.result);
            let initial = self.b.resolve(self.b.operands(lowered)[0]);
            let again = latch.map(|(latch, _)| (self.value(self.program.incoming(phi, 1)), self.b.label(latch)));
            match again.filter(|&(again, _)| again != lowered && again != initial) {
                Some((again, latch)) => {
                    self.b.set_operand(lowered, 2, again);
                    self.b.set_operand(lowered, 3, latch);
                }
                None => self.b.alias(lowered, initial),
            }
        }
        Ok(())
    }

    pub(in crate::lower) fn opaque_true(&mut self) -> Val {
        let zero = self.b.i32(0);
        let table = self.b.constant_table(Some("dx.break.cond"), &[zero]);
        let pointer = self.b.gep(table, &[zero], Mark::None);
        let loaded = self.b.load(pointer);
        self.b.compare(Predicate::Eq, loaded, zero)
    }
}
