//! Structured regions and calls, as blocks and phis.
//!
//! A `return` or `continue` leaves one loop or switch at a time, with a flag that carries it on. Translators to
//! structured languages, such as those that run Direct3D on Vulkan, fail on some branches that leave several at once.

mod calls;
mod choices;
mod edges;
mod loops;
mod unrolling;

use std::ops::Range;

use dixel_ir::{Function, Hint, Inst, InstId, Operand, Result, op::Op};
use unrolling::{Checkpoint, Unrolling};

use super::{
    Lowerer,
    ssa::{Exit, Incoming, Join, Slot},
};
use crate::low::{self, Block, Mark, Ty, Val};

#[derive(Default)]
pub struct Cursor {
    pub next: usize,
    /// Whether the code up to the region's next marker never runs.
    pub skipping: bool,
    /// Whether the current block lacks its terminator.
    pub is_open: bool,
    pub precise: bool,
    /// The conditional branch that is the only way into the current block.
    arm: Option<Exit>,
    /// How often the shader has ended other than by returning.
    aborts: u32,
    pub uses_waves: bool,
    /// Where the one call that sizes or dispatches a mesh is.
    pub mesh_call: Option<Block>,
    /// The length of the body at which an unrolling is given up.
    pub trial_limit: usize,
    /// How many operands that must be constants were not.
    pub wanted_constants: u32,
    /// How often a constant condition has passed over a way out of a loop.
    passed_exits: u32,
    /// How many texels have been loaded, sampled or stored.
    pub texel_accesses: u32,
}

impl Cursor {
    pub fn new() -> Self {
        Self { trial_limit: usize::MAX, ..Self::default() }
    }
}

/// The lists of the open regions, innermost last, and others that outlive one compilation.
#[derive(Default)]
pub struct Stacks {
    phis: Vec<(Slot, Val)>,
    /// The markers that control can enter a switch at, last first, each with the operands of the branch that lead there.
    entries: Vec<(usize, Range<usize>)>,
    cases: Vec<(u32, usize)>,
    /// The runs of slots that the next loop gets phis for.
    pub written: Vec<(Slot, u32)>,
    incoming: Incoming,
}

impl Stacks {
    pub fn clear(&mut self) {
        self.phis.clear();
        self.entries.clear();
    }
}

pub enum Frame {
    /// An `if` whose condition is constant.
    Known {
        takes_else: bool,
    },
    If(Choice),
    Loop(Loop),
    Switch(Switch),
    Call(Call),
}

#[derive(Clone, Copy)]
pub struct Choice {
    join: Join,
    from: Block,
    condition: Val,
    /// Where the branch is in the body.
    position: usize,
    arms: [Val; 2],
    /// The way into the arm that has yet to start.
    pending: Option<Exit>,
    may_flatten: bool,
}

pub struct Loop {
    before: Checkpoint,
    form: Form,
    exit: Join,
    /// Where the current iteration began.
    start: Join,
    next: Option<Join>,
    has_return: bool,
}

#[derive(Clone, Copy)]
enum Form {
    Rolled {
        header: Val,
        /// Where its phis start in the stack.
        first_phi: usize,
        /// Whether the phis are for fewer slots than the loop seems to write.
        is_pruned: bool,
    },
    Unrolled(Unrolling),
}

pub struct Switch {
    exit: Join,
    from: Block,
    /// There is none if the selector is constant.
    branch: Option<Val>,
    /// Where its entries start in the stack.
    first_entry: usize,
    has_return: bool,
    /// Holds whether it was left by a `continue`.
    is_continuing: Slot,
}

pub struct Call {
    site: Option<InstId>,
    function: Function,
    exit: Join,
    result: Slot,
    /// Holds whether a loop or switch was left by a return.
    is_returning: Slot,
    was_precise: bool,
}

impl<'a> Lowerer<'a> {
    /// Ends the shader where it stands.
    pub(super) fn abort(&mut self) {
        self.b.effect(low::Op::Unreachable, Ty::VOID, &[]);
        (self.cursor.is_open, self.cursor.skipping) = (false, true);
        self.cursor.aborts += 1;
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.s.frames.iter().any(|frame| matches!(frame, Frame::Loop(_)))
    }

    /// The positions from here to the end of the current region, each with whether it is directly in that region.
    fn rest_of_region(&self) -> impl Iterator<Item = (usize, bool)> + use<'a> {
        let (mut depth, insts) = (Some(0usize), &self.ir.insts);
        (self.cursor.next..).map_while(move |position| {
            let (before, op) = (depth?, insts.get(position)?.op);
            depth = if op == Op::End { before.checked_sub(1) } else { Some(before + usize::from(op.opens_region())) };
            Some((position, before == 0))
        })
    }

    pub(super) fn skip_to_marker(&mut self) {
        let is_marker = |op: Op| op == Op::End || op.divides_region();
        let marker = self.rest_of_region().find(|&(position, direct)| direct && is_marker(self.ir.insts[position].op));
        let end = marker.map_or(self.cursor.next, |(position, _)| position);
        let skipped = &self.ir.insts[self.cursor.next..end];
        self.cursor.passed_exits += u32::from(skipped.iter().any(|inst| matches!(inst.op, Op::Break | Op::Return)));
        self.s.ssa.work += skipped.len();
        self.cursor.next = end;
    }

    pub(super) fn flow(&mut self, id: InstId, inst: &Inst, operands: &[Operand]) -> Result<()> {
        let op = inst.op;
        match op {
            Op::If => {
                let condition = self.scalar(operands[0]);
                self.begin_if(condition, inst.hint);
            }
            Op::Loop => self.begin_loop(id),
            Op::Switch => self.begin_switch(operands[0], inst.hint),
            Op::Call => self.begin_call(id, operands)?,
            Op::Return => self.return_(operands[0])?,
            Op::Break => self.break_(false)?,
            Op::Continue => self.continue_()?,
            _ => {
                let Some(mut frame) = self.s.frames.pop() else { return Ok(()) };
                self.cursor.skipping = false;
                self.next_part(&mut frame, id.index(), op == Op::End)?;
                self.cursor.skipping |= !self.cursor.is_open;
                if op != Op::End {
                    self.s.frames.push(frame);
                }
            }
        }
        Ok(())
    }

    fn next_part(&mut self, frame: &mut Frame, position: usize, is_end: bool) -> Result<()> {
        match frame {
            Frame::Known { takes_else } => self.cursor.skipping = !is_end && !*takes_else,
            Frame::If(choice) => {
                self.begin_else(choice);
                if is_end {
                    self.end_if(*choice)?;
                }
            }
            Frame::Loop(state) => {
                if let Some(next) = state.next.take() {
                    let next = self.jump(next);
                    self.merge(next, None)?;
                }
                if is_end {
                    self.end_iteration(state)?;
                }
            }
            Frame::Switch(switch) => {
                self.begin_case(switch, position)?;
                if is_end {
                    let exit = self.jump(switch.exit);
                    self.merge(exit, None)?;
                    self.go_on_returning(switch.has_return)?;
                    if self.cursor.is_open {
                        self.leave_if(self.s.ssa.get(switch.is_continuing), Self::continue_)?;
                    }
                }
            }
            Frame::Call(call) => self.end_call(call)?,
        }
        Ok(())
    }
}

fn mark_of(hint: Option<Hint>) -> Mark {
    match hint {
        Some(Hint::Branch) => Mark::Branch,
        Some(Hint::Flatten) => Mark::Flatten,
        Some(Hint::Loop) => Mark::Rolled,
        _ => Mark::None,
    }
}
