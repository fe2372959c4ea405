//! Structured regions and calls, as joins and the jumps to them.

mod calls;
mod choices;
mod exits;
mod globals;
mod guards;
mod joins;
mod loops;
mod redundant_phis;
mod rounds;
mod termination;
mod unrolling;
mod writes;

use calls::Call;
use choices::{Entry, Switch};
use dixel_ir::{self as ir, Result, op::Op};
use loops::Loop;
pub use rounds::RoundTables;
pub use unrolling::Trials;
pub use writes::Writes;

use crate::{JoinId, ssa::Slot, walk::Walker};

/// A region that the walk is in.
#[derive(Clone, Copy)]
enum Frame {
    /// An `if` whose condition is constant.
    Decided {
        takes_else: bool,
    },
    If {
        join: JoinId,
        is_in_else: bool,
    },
    Switch(Switch),
    /// The rest is in [`Regions::loops`].
    Loop,
    /// The rest is in [`Regions::calls`].
    Call,
}

/// Stacks, each with the innermost last.
#[derive(Default)]
pub struct Regions {
    frames: Vec<Frame>,
    loops: Vec<Loop>,
    calls: Vec<Call>,
    /// The places where control can enter the open switches that the walk has yet to reach. The next is last.
    entries: Vec<Entry>,
    /// The slots that the open loops have phis for, in the order of those.
    carried: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
pub struct RegionsMark {
    frames: usize,
    loops: usize,
    calls: usize,
    entries: usize,
    carried: usize,
}

impl Regions {
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn mark(&self) -> RegionsMark {
        let Self { frames, loops, calls, entries, carried } = self;
        RegionsMark {
            frames: frames.len(),
            loops: loops.len(),
            calls: calls.len(),
            entries: entries.len(),
            carried: carried.len(),
        }
    }

    /// Cutting the stacks is enough. An outer region may have learnt of a `return` in the trial, but that only makes it
    /// test a flag, which is a slot and so is rewound.
    pub fn rewind(&mut self, to: &RegionsMark) {
        let Self { frames, loops, calls, entries, carried } = self;
        frames.truncate(to.frames);
        loops.truncate(to.loops);
        calls.truncate(to.calls);
        entries.truncate(to.entries);
        carried.truncate(to.carried);
    }
}

impl<'a> Walker<'a> {
    /// The positions in the IR from here to the end of the current region, each with whether it is directly in that.
    fn rest_of_region(&self) -> impl Iterator<Item = (usize, bool)> + use<'a> {
        let insts = &self.ir.insts;
        let mut depth = Some(0usize);
        (self.now.cursor.next..).map_while(move |position| {
            let before = depth?;
            let op = insts.get(position)?.op;
            depth = if op == Op::End { before.checked_sub(1) } else { Some(before + usize::from(op.opens_region())) };
            Some((position, before == 0))
        })
    }

    pub fn skip_to_marker(&mut self) {
        let (mut has_break, mut has_return) = (false, false);
        // How deep the place is in a skipped loop or switch, whose `break`s are its own.
        let mut inner_depth = 0usize;
        let start = self.now.cursor.next;
        for (position, is_direct) in self.rest_of_region() {
            let op = self.ir.insts[position].op;
            match op {
                _ if is_direct && (op == Op::End || op.divides_region()) => {
                    self.now.cursor.next = position;
                    break;
                }
                Op::Break => has_break |= inner_depth == 0,
                Op::Return => has_return = true,
                Op::Loop | Op::Switch => inner_depth += 1,
                Op::If if inner_depth > 0 => inner_depth += 1,
                Op::End => inner_depth = inner_depth.saturating_sub(1),
                _ => {}
            }
        }
        if has_break || has_return {
            self.note_passed_exit(has_return);
        }
        self.kept.work += self.now.cursor.next - start;
    }

    #[inline(never)]
    pub fn flow(&mut self, inst: &ir::Inst, operands: &[ir::Operand]) -> Result<()> {
        self.check_room(0)?;
        match inst.op {
            Op::If => {
                let condition = self.scalar(operands[0]);
                self.begin_if(condition, inst.hint);
            }
            Op::Loop => self.begin_loop(),
            Op::Switch => {
                let selector = self.scalar(operands[0]);
                self.begin_switch(selector, inst.hint);
            }
            Op::Call => self.begin_call(inst, operands)?,
            Op::Return => self.return_(operands[0])?,
            Op::Break => self.break_()?,
            Op::Continue => self.continue_()?,
            marker => self.next_part(marker == Op::End)?,
        }
        Ok(())
    }

    fn pop_frame(&mut self) {
        self.now.regions.frames.pop();
    }

    /// Passes a marker of the innermost region.
    fn next_part(&mut self, is_end: bool) -> Result<()> {
        let Some(&frame) = self.now.regions.frames.last() else { unreachable!("the verifier demands a region") };
        self.now.cursor.is_skipping = false;
        match frame {
            Frame::Decided { .. } if is_end => self.pop_frame(),
            Frame::Decided { takes_else } => self.now.cursor.is_skipping = !takes_else,
            Frame::If { join, is_in_else } => {
                if !is_in_else {
                    self.begin_else(join);
                }
                if is_end {
                    self.end_if(join)?;
                }
            }
            Frame::Switch(switch) => {
                self.begin_case(&switch)?;
                if is_end {
                    self.end_switch(&switch)?;
                }
            }
            Frame::Loop => {
                self.begin_continuing()?;
                if is_end {
                    self.end_iteration()?;
                }
            }
            Frame::Call => self.end_call()?,
        }
        self.now.cursor.is_skipping |= !self.now.cursor.is_open;
        Ok(())
    }
}
