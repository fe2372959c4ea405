//! `break`, `continue`, and leaving a function.
//!
//! With single-level exits, a `return` in a loop or switch becomes a `break` and a flag, which is tested after it:
//!
//! ```text
//! loop { if c { return } }   rest      becomes      loop { if c { flag = true; break } }   if flag { return }   rest
//! ```
//!
//! A `continue` in a switch goes the same way. The flags are slots, so they fold away wherever they can. An unrolled
//! loop is no loop in the program, so a `return` passes straight through it.

use dixel_ir::Result;

use super::Frame;
use crate::{JoinId, Kind, Value, walk::Walker};

/// A loop or switch that can be left.
#[derive(Clone, Copy)]
struct Breakable {
    /// Where it is among the frames.
    depth: usize,
    exit: JoinId,
    /// Where it is among the loops, if it is one.
    loop_depth: Option<usize>,
    is_unrolled: bool,
}

impl Walker<'_> {
    /// The loops and switches of the current function, innermost first.
    fn breakables(&self) -> impl Iterator<Item = Breakable> {
        let regions = &self.now.regions;
        let mut loops = regions.loops.iter().enumerate().rev();
        (self.current_call().depth..regions.frames.len()).rev().filter_map(move |depth| match regions.frames[depth] {
            Frame::Switch(switch) => Some(Breakable { depth, exit: switch.exit, loop_depth: None, is_unrolled: false }),
            Frame::Loop => {
                let (loop_depth, open) = loops.next()?;
                Some(Breakable { depth, exit: open.exit, loop_depth: Some(loop_depth), is_unrolled: !open.is_rolled() })
            }
            _ => None,
        })
    }

    /// Notes that a `break` or a `return` has been skipped. It tells nothing of the loops that it would not have left.
    pub(super) fn note_passed_exit(&mut self, is_return: bool) {
        let (searched_to, outermost_loop) = match self.breakables().next() {
            Some(innermost) if !is_return => (innermost.depth, innermost.loop_depth),
            _ => (self.current_call().depth, self.breakables().filter_map(|open| open.loop_depth).last()),
        };
        self.kept.work += self.now.regions.frames.len() - searched_to;
        if let Some(depth) = outermost_loop {
            self.note_constant_end(depth);
        }
    }

    /// Jumps, and skips the code that follows.
    pub(super) fn leave_to(&mut self, join: JoinId) {
        self.jump(join);
        self.now.cursor.is_skipping = true;
    }

    /// Walks `if condition { leave() }`.
    pub(super) fn leave_if(&mut self, condition: Value, leave: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if !self.now.cursor.is_open || condition == Value::FALSE {
            return Ok(());
        }
        self.begin_if(condition, None);
        leave(self)?;
        self.next_part(true)
    }

    pub(super) fn break_(&mut self) -> Result<()> {
        let Some(innermost) = self.breakables().next() else { unreachable!("the verifier demands a loop or switch") };
        self.leave(innermost)
    }

    fn leave(&mut self, target: Breakable) -> Result<()> {
        self.note_exit(target.depth);
        if !self.must_stay_in_loop(target) {
            self.leave_to(target.exit);
            return Ok(());
        }
        let condition = self.now.program.add_results(1);
        self.append(Kind::OpaqueTrue(condition), 2);
        self.leave_if(condition, |walker| {
            walker.leave_to(target.exit);
            Ok(())
        })?;
        self.now.cursor.is_skipping = true;
        Ok(())
    }

    /// A block that always breaks is outside the loop to a driver, so lanes from different iterations would meet in
    /// its wave operations. As in DXC, such a break gets a condition that no optimiser can see through.
    fn must_stay_in_loop(&self, target: Breakable) -> bool {
        let Some(wave_operation) = self.now.cursor.last_wave_operation else { return false };
        // SPIR-V says where lanes meet again, so there the block stays in its loop as it is.
        if target.loop_depth.is_none() || target.is_unrolled || self.is_for_vulkan() {
            return false;
        }
        let join_of_if = |frame: &Frame| if let Frame::If { join, .. } = frame { Some(*join) } else { None };
        let outermost_if = self.now.regions.frames[target.depth..].iter().find_map(join_of_if);
        outermost_if.is_some_and(|join| self.now.program[join].opened_at < wave_operation)
    }

    pub(super) fn continue_(&mut self) -> Result<()> {
        let innermost = self.breakables().next();
        if self.options.has_single_level_exits
            && let Some(innermost) = innermost
            && let Frame::Switch(switch) = self.now.regions.frames[innermost.depth]
        {
            self.now.ssa.set(switch.is_continuing, Value::TRUE);
            return self.leave(innermost);
        }
        let continuing = self.continuing_join();
        self.leave_to(continuing);
        Ok(())
    }

    pub(super) fn leave_function(&mut self) -> Result<()> {
        let call = self.current_call();
        let is_in_the_way = |open: &Breakable| !open.is_unrolled || self.is_for_vulkan();
        let in_the_way = self.breakables().find(|open| is_in_the_way(open) && self.options.has_single_level_exits);
        let Some(in_the_way) = in_the_way else {
            let is_last = self.now.regions.frames.len() == call.depth;
            if !is_last {
                self.note_exit(call.depth);
                self.jump(call.exit);
            }
            self.now.cursor.is_skipping = true;
            return Ok(());
        };
        let regions = &mut self.now.regions;
        match (&mut regions.frames[in_the_way.depth], in_the_way.loop_depth) {
            (Frame::Switch(switch), _) => switch.has_return = true,
            (_, Some(depth)) => regions.loops[depth].has_return = true,
            _ => unreachable!("only a loop or switch can be left"),
        }
        self.now.ssa.set(call.is_returning, Value::TRUE);
        self.leave(in_the_way)
    }

    /// After a loop or switch that has a `return` in it.
    pub(super) fn go_on_returning(&mut self) -> Result<()> {
        let flag = self.current_call().is_returning;
        self.leave_if(self.now.ssa.get(flag), Self::leave_function)?;
        if self.now.cursor.is_open {
            self.now.ssa.set(flag, Value::FALSE);
        }
        Ok(())
    }
}
