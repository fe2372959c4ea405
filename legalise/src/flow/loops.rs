//! Loops, and the phis of those that stay loops.

use std::ops::Range;

use dixel_ir::{InstId, Result, Run, op::Op};

use super::{Frame, guards::Guard, termination, unrolling::Unrolling};
use crate::{
    ArrayId, JoinId, Kind, PhiId, Position, Value,
    ssa::Scope,
    state::{Checkpoint, Rewindable},
    walk::Walker,
};

pub struct Loop {
    pub start: Start,
    pub form: Form,
    pub exit: JoinId,
    pub iteration: Iteration,
    pub has_return: bool,
}

/// What it takes to walk a loop anew.
#[derive(Clone, Copy)]
pub struct Start {
    pub id: InstId,
    pub before: Checkpoint,
    pub has_tried_fully: bool,
}

#[derive(Clone, Copy)]
pub enum Form {
    Rolled { header: JoinId, carried: Carried, guard: Option<Guard> },
    Unrolled(Unrolling),
}

/// Which slots a loop has phis for.
#[derive(Clone, Copy, PartialEq)]
pub enum Carried {
    /// All that its body may write.
    Written,
    /// Those that an earlier walk of it has found to change, which are in the scratch list.
    Changing,
}

#[derive(Clone, Copy)]
pub struct Iteration {
    scope: Scope,
    position: Position,
    /// Where a `continue` goes, once there is one.
    continuing: Option<JoinId>,
}

impl Loop {
    pub fn is_rolled(&self) -> bool {
        matches!(self.form, Form::Rolled { .. })
    }
}

impl Walker<'_> {
    pub(super) fn current_loop(&self) -> &Loop {
        self.now.regions.loops.last().unwrap_or_else(|| unreachable!("the verifier demands a loop"))
    }

    pub(super) fn current_loop_mut(&mut self) -> &mut Loop {
        self.now.regions.loops.last_mut().unwrap_or_else(|| unreachable!("the verifier demands a loop"))
    }

    pub(super) fn begin_loop(&mut self) {
        let start = Start { id: self.source, before: self.now.mark(), has_tried_fully: false };
        match self.policy_for(start.id) {
            Some(policy) => self.begin_unrolled(start, policy),
            None => self.begin_rolled(start, Carried::Written),
        }
    }

    pub(super) fn open_loop(&mut self, start: Start, form: Form, exit: JoinId) {
        let iteration = self.new_iteration();
        self.now.regions.frames.push(Frame::Loop);
        self.now.regions.loops.push(Loop { start, form, exit, iteration, has_return: false });
    }

    pub(super) fn new_iteration(&self) -> Iteration {
        Iteration { scope: self.now.ssa.scope(), position: self.now.program.next_position(), continuing: None }
    }

    /// Starts a loop that stays one. The second value of each of its phis comes at its end.
    pub(super) fn begin_rolled(&mut self, start: Start, carried: Carried) {
        self.source = start.id;
        let exit = self.open_join(None);
        let header = self.open_join(None);
        let (first_phi, first_array) = (self.now.program.phis.len(), self.now.program.written_arrays.len());
        if carried == Carried::Changing {
            let changing = std::mem::take(&mut self.kept.scratch.slots);
            self.list_what_loop_writes();
            self.kept.scratch.slots = changing;
        } else {
            self.list_what_loop_writes();
        }

        let Rewindable { program, ssa, regions, .. } = self.now;
        for &(first, count) in &self.kept.scratch.slots {
            for slot in (0..count).map(|offset| first.plus(offset)) {
                ssa.set(slot, program.add_phi(header, &[ssa.get(slot); 2]));
                regions.carried.push(slot);
            }
        }
        let guard = self.is_bounded(start.id).then(|| self.prepare_guard(header));
        self.append_loop(header, exit, first_phi, first_array);
        self.open_loop(start, Form::Rolled { header, carried, guard }, exit);
        if self.traces() {
            let carried = self.carried_slots();
            let Rewindable { program, ssa, regions, trace, .. } = self.now;
            for &slot in &regions.carried[carried] {
                trace.merge(program.next_position(), slot, ssa.get(slot));
            }
        }
    }

    /// The header gets the phis from `first_phi` on, and the loop the written arrays from `first_array` on.
    fn append_loop(&mut self, header: JoinId, exit: JoinId, first_phi: usize, first_array: usize) {
        let program = &mut self.now.program;
        let phis = Run::between(first_phi, program.phis.len());
        program[header].phis = phis;
        program[header].edge_count = 2;
        let writes = Run::between(first_array, program.written_arrays.len());
        // What the loop writes further on has been written, when it comes back here.
        for index in writes.range() {
            self.note_store(self.now.program.written_arrays[index]);
        }
        self.now.cursor.last_write = Some(self.append(Kind::Loop { header, exit, writes }, 2 + phis.len));
    }

    fn append_repeat(&mut self, header: JoinId, repeat: Kind) {
        self.now.program[header].closed_at = self.append(repeat, 0);
        self.now.cursor.is_open = false;
    }

    /// Makes a loop of its own, which runs `body` for each index below `count`. The body writes nothing but `array`.
    pub fn counted_loop(&mut self, count: u32, array: ArrayId, body: impl FnOnce(&mut Self, Value)) -> Result<()> {
        let exit = self.open_join(None);
        let header = self.open_join(None);
        let program = &mut self.now.program;
        let (first_phi, first_array) = (program.phis.len(), program.written_arrays.len());
        let index = program.add_phi(header, &[Value::ZERO; 2]);
        program.written_arrays.push(array);
        let last_write = self.now.cursor.last_write;
        self.append_loop(header, exit, first_phi, first_array);
        self.now.cursor.last_write = last_write;

        body(self, index);
        let next = self.on_indices(Op::Add, index, Value::count(1));
        let is_done = self.on_indices(Op::Equal, next, Value::count(count));
        self.leave_if(is_done, |walker| {
            walker.leave_to(exit);
            Ok(())
        })?;
        self.now.program.set_repeated(PhiId::at(first_phi), next);
        self.append_repeat(header, Kind::Repeat { hint: None, is_counted: true });
        self.merge(exit)
    }

    /// It is opened this late so that it covers the variables that the body has declared by now.
    pub(super) fn continuing_join(&mut self) -> JoinId {
        let Iteration { scope, position, continuing } = self.current_loop().iteration;
        let join = continuing.unwrap_or_else(|| self.open_join_at(self.now.ssa.widened(scope), position, None));
        self.current_loop_mut().iteration.continuing = Some(join);
        join
    }

    pub(super) fn begin_continuing(&mut self) -> Result<()> {
        match self.current_loop_mut().iteration.continuing.take() {
            Some(join) => self.merge_if_parted(join),
            None => Ok(()),
        }
    }

    pub(super) fn end_iteration(&mut self) -> Result<()> {
        match self.current_loop().form {
            Form::Rolled { header, carried, guard } => {
                self.close_rolled(header, guard)?;
                if self.retry_for_constants(header, carried) {
                    return Ok(());
                }
                let outer = self.carried_slots().start;
                self.now.regions.carried.truncate(outer);
            }
            Form::Unrolled(unrolling) if self.now.cursor.is_open => {
                self.unroll_further(unrolling);
                return Ok(());
            }
            Form::Unrolled(_) => {}
        }
        self.end_loop()
    }

    /// The slots that the current loop has phis for. Those phis are the first of its header's.
    fn carried_slots(&self) -> Range<usize> {
        self.current_loop().start.before.regions.carried..self.now.regions.carried.len()
    }

    fn close_rolled(&mut self, header: JoinId, guard: Option<Guard>) -> Result<()> {
        let (carried, mut is_counted) = (self.carried_slots(), false);
        let Rewindable { program, ssa, regions, cursor, .. } = self.now;
        if cursor.is_open {
            for (phi, &slot) in program[header].phis.range().zip(&regions.carried[carried]) {
                program.set_repeated(PhiId::at(phi), ssa.get(slot));
            }
            is_counted = termination::is_counted(&self.ir.types, program, header, &mut self.kept.scratch.round);
            self.kept.work += program.insts_from(header).len();
            if let (false, Some(guard)) = (is_counted, guard) {
                self.append_guard(header, guard)?;
            }
        }
        let hint = self.ir.insts[self.current_loop().start.id.index()].hint;
        self.append_repeat(header, Kind::Repeat { hint, is_counted });
        self.remove_redundant_phis(header);
        Ok(())
    }

    /// Lists the slots whose phis a closed loop has needed. Tells whether that leaves any out.
    pub(super) fn list_changing_slots(&mut self, header: JoinId) -> bool {
        let (program, carried) = (&self.now.program, &self.now.regions.carried[self.carried_slots()]);
        let changing = &mut self.kept.scratch.slots;
        changing.clear();
        for (phi, &slot) in program.phis_of(header).iter().zip(carried) {
            if program.resolve(phi.result) != program.incoming(phi, 0) {
                changing.push((slot, 1));
            }
        }
        changing.len() < carried.len()
    }

    fn end_loop(&mut self) -> Result<()> {
        let &Loop { exit, has_return, form, .. } = self.current_loop();
        self.pop_frame();
        self.now.regions.loops.pop();
        match form {
            Form::Rolled { .. } => self.merge(exit)?,
            Form::Unrolled(_) => {
                self.update_trials();
                self.merge_if_parted(exit)?;
            }
        }
        if has_return { self.go_on_returning() } else { Ok(()) }
    }
}
