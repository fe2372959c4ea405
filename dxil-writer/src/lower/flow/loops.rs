//! Loops, and the ways out of loops and switches.

use dixel_ir::{Hint, InstId, Operand, Result, ensure, op::Op};
use dixel_spec::{bitcode::Predicate, ops::Lanes};

use super::{
    Form, Frame, Loop, Switch,
    unrolling::{Checkpoint, Effort},
};
use crate::{
    low::{self, Mark, Ty, Val},
    lower::{Lowerer, Scratch},
    sort::heap_sort,
};

impl Lowerer<'_> {
    /// Lists the slots of the variables from outside the loop that its body may write, and forgets such arrays.
    fn list_written_slots(&mut self) {
        let (ir, start) = (self.ir, self.cursor.next);
        self.s.stacks.written.clear();
        for (position, _) in self.rest_of_region() {
            let inst = &ir.insts[position];
            self.s.ssa.work += 1;
            let callee = match (inst.op, ir.operands(inst)) {
                (Op::Call, &[Operand::Function(callee), ..]) => Some(callee),
                (Op::Store | Op::TraceRay | Op::CallShader, _) => None,
                _ => continue,
            };
            let roots = ir.written_pointers(inst).map(|pointer| ir.root(pointer));
            let roots = roots.filter(|root| !matches!(root, Operand::Inst(id) if id.index() >= start));
            let globals = callee.into_iter().flat_map(|callee| ir.written_globals(callee));
            roots.chain(globals.map(Operand::Global)).for_each(|root| self.list_slots_behind(root));
        }
        let written = &mut self.s.stacks.written;
        self.s.ssa.work += written.len();
        heap_sort(written);
        written.dedup();
    }

    pub(super) fn begin_loop(&mut self, id: InstId) {
        let before = self.checkpoint(id);
        match self.ir.insts[id.index()].hint {
            Some(Hint::Unroll) => self.try_unrolling(before, Effort::Full),
            None if self.target.optimizes() => self.try_unrolling(before, Effort::Small),
            _ => self.begin_rolled(before, false),
        }
    }

    /// Starts a loop that stays one. If it `is_pruned`, the slots that need phis are listed already.
    pub(super) fn begin_rolled(&mut self, before: Checkpoint, is_pruned: bool) {
        let (exit, header, entry) = (self.new_join(), self.b.new_label(), self.b.current());
        self.b.effect(low::Op::Branch, Ty::VOID, &[header]);
        self.begin_block(header, entry, None);
        if is_pruned {
            self.s.remembered.forget_all();
        } else {
            self.s.remembered.forget_shared();
            self.list_written_slots();
        }
        let (entry, Scratch { stacks, ssa, .. }) = (self.b.label(entry), &mut *self.s);
        let form = Form::Rolled { header, first_phi: stacks.phis.len(), is_pruned };
        for slot in stacks.written.iter().flat_map(|&(first, count)| (0..count).map(move |offset| first.plus(offset))) {
            let initial = ssa.get(slot);
            let ty = self.b[initial].ty;
            let phi = self.b.effect(low::Op::Phi, ty, &[initial, entry, initial, entry]);
            ssa.set(slot, phi);
            stacks.phis.push((slot, phi));
        }
        let start = self.s.ssa.join(header);
        self.s.frames.push(Frame::Loop(Loop { before, form, exit, start, next: None, has_return: false }));
    }

    pub(super) fn end_iteration(&mut self, state: &Loop) -> Result<()> {
        let has_ended = match state.form {
            Form::Rolled { header, first_phi, is_pruned } => {
                self.close_rolled(state, header, first_phi)?;
                let has_ended = is_pruned || !self.retry_for_constants(state.before, first_phi);
                if has_ended {
                    self.s.stacks.phis.truncate(first_phi);
                }
                has_ended
            }
            Form::Unrolled(unrolling) => !self.unroll_further(state, unrolling),
        };
        if has_ended {
            self.merge(state.exit, None)?;
            // The exit keeps its block: dxil-spirv crashes on a loop that is left straight to the head of another.
            self.cursor.arm = None;
            self.go_on_returning(state.has_return)?;
        }
        Ok(())
    }

    fn close_rolled(&mut self, state: &Loop, header: Val, first_phi: usize) -> Result<()> {
        let latch = self.cursor.is_open.then(|| self.branch(header));
        let can_end = latch.is_none() || state.exit.edge_count > 0 || self.cursor.aborts != state.before.aborts;
        ensure!(can_end, "the loop that ends here never stops, which DXIL forbids");
        if let (Some((_, exit)), Some(Hint::Loop)) = (latch, self.ir.insts[state.before.id.index()].hint) {
            self.b.set_mark(exit.branch, Mark::Rolled);
        }
        let phis = &self.s.stacks.phis[first_phi..];
        let Some(&(_, last_phi)) = phis.last() else { return Ok(()) };
        for &(slot, phi) in phis {
            let (initial, again) = (self.b.resolve(self.b.operands(phi)[0]), self.b.resolve(self.s.ssa.get(slot)));
            match latch.filter(|_| again != phi && again != initial).map(|(latch, _)| self.b.label(latch)) {
                Some(_) if self.b.is_unset(initial) && self.b.as_bits(again).is_some() => self.b.alias(phi, again),
                Some(_) if self.b.remove_redundant_cycle(phi, again, last_phi) => {}
                Some(latch) => {
                    self.b.set_operand(phi, 2, again);
                    self.b.set_operand(phi, 3, latch);
                }
                None => self.b.alias(phi, initial),
            }
        }
        Ok(())
    }

    /// The depth of the innermost loop or switch.
    fn breakable(&self) -> usize {
        let depth = self.s.frames.iter().rposition(|frame| matches!(frame, Frame::Loop(_) | Frame::Switch(_)));
        depth.unwrap_or_else(|| unreachable!("the verifier demands a loop or switch"))
    }

    pub(super) fn continue_(&mut self) -> Result<()> {
        let depth = self.breakable();
        if let Frame::Switch(Switch { is_continuing, .. }) = self.s.frames[depth] {
            self.s.ssa.set(is_continuing, self.b.i1(true));
            return self.break_(false);
        }
        self.leave_to(depth, |lowerer, frame| {
            if let Frame::Loop(state) = frame {
                // Opened this late so that it covers the variables that the body has declared by now.
                let next = state.next.unwrap_or_else(|| lowerer.s.ssa.sibling(&state.start, lowerer.b.new_label()));
                state.next = Some(lowerer.jump(next));
            }
        });
        Ok(())
    }

    /// Lets `jump` add an edge to a join of the frame at `depth`, and skips the code that follows.
    pub(super) fn leave_to(&mut self, depth: usize, jump: impl FnOnce(&mut Self, &mut Frame)) {
        let mut frame = std::mem::replace(&mut self.s.frames[depth], Frame::Known { takes_else: false });
        jump(self, &mut frame);
        self.s.frames[depth] = frame;
        self.cursor.skipping = true;
    }

    /// Lowers `if condition { leave() }`.
    pub(super) fn leave_if(&mut self, condition: Val, leave: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.begin_if(condition, None);
        if !self.cursor.skipping {
            leave(self)?;
        }
        self.cursor.skipping = false;
        self.s.frames.pop().map_or(Ok(()), |mut frame| self.next_part(&mut frame, 0, true))
    }

    pub(super) fn break_(&mut self, is_return: bool) -> Result<()> {
        let depth = self.breakable();
        self.note_exit(depth);
        let condition = if self.must_stay_in_loop(depth) { self.opaque_true() } else { self.b.i1(true) };
        self.leave_if(condition, |lowerer| {
            lowerer.leave_to(depth, |lowerer, frame| {
                if let Frame::Loop(Loop { exit, has_return, .. }) | Frame::Switch(Switch { exit, has_return, .. }) =
                    frame
                {
                    (*exit, *has_return) = (lowerer.jump(*exit), *has_return || is_return);
                }
            });
            Ok(())
        })?;
        self.cursor.skipping = true;
        Ok(())
    }

    /// A block that always breaks is outside the loop to a driver, so lanes from different iterations would meet in
    /// its wave operations. As in DXC, such a break gets a condition that no optimiser can see through.
    fn must_stay_in_loop(&self, depth: usize) -> bool {
        let (true, [Frame::Loop(Loop { form: Form::Rolled { .. }, .. }), inner @ ..]) =
            (self.cursor.uses_waves, &self.s.frames[depth..])
        else {
            return false;
        };
        let start =
            inner.iter().find_map(|frame| if let Frame::If(choice) = frame { Some(choice.position) } else { None });
        let is_wave = |&value: &Val| matches!(self.b[value].op, low::Op::Call(op) if op.info().lanes == Lanes::Wave);
        start.is_some_and(|start| self.b.body[start..].iter().rev().any(is_wave))
    }

    fn opaque_true(&mut self) -> Val {
        let zero = self.b.i32(0);
        let table = self.b.constant_table(Some("dx.break.cond"), &[zero]);
        let pointer = self.b.gep(table, &[zero], Mark::None);
        let loaded = self.b.load(pointer);
        self.b.compare(Predicate::Eq, loaded, zero)
    }
}
