//! Joins and the jumps to them, as blocks and phis.
//!
//! A jump ends its block and notes what it brings for each phi. The join's `Merge` then sees only the edges that have
//! survived folding. So a join that one edge reaches needs no phi, and often no block.
//!
//! Invariant: while no block [is open](Flow::is_open), nothing is emitted, and only an `Else` or a `Merge` opens one.

mod choices;
mod joins;
mod loops;

use choices::Choice;
use dixel_ir::{Hint, Result};
use dixel_legalise::{Kind, Position};
use joins::{EdgeData, JoinState};
use loops::OpenLoop;

use super::Lowerer;
use crate::low::{self, Block, Mark, Ty, Val, ValueMap};

/// One of the targets of a branch instruction.
#[derive(Clone, Copy)]
struct Exit {
    branch: Val,
    target: usize,
}

#[derive(Default)]
pub struct Flow {
    /// Whether the current block lacks its terminator.
    pub is_open: bool,
    /// Where the one call that sizes or dispatches a mesh is.
    pub mesh_call: Option<Block>,
    /// The conditional branch that is the only way into the current block.
    arm: Option<Exit>,
    /// By join.
    joins: Vec<JoinState>,
    edges: Vec<EdgeData>,
    /// What each edge brings: a value for each phi of its join.
    incoming: Vec<Val>,
    /// The edges of the join that is being merged.
    merging: Vec<EdgeData>,
    /// The open `if`s and loops, innermost last.
    choices: Vec<Choice>,
    loops: Vec<OpenLoop>,
    /// Conditions and selectors that have been branched on, each with what it is in the blocks that one dominates.
    known_values: ValueMap<(Block, u32)>,
}

impl Flow {
    pub fn begin_function(&mut self, joins: usize) {
        self.is_open = true;
        self.mesh_call = None;
        self.arm = None;
        self.joins.clear();
        self.joins.resize(joins, JoinState::default());
        self.edges.clear();
        self.incoming.clear();
        self.choices.clear();
        self.loops.clear();
        self.known_values.clear();
    }

    pub fn is_in_loop(&self) -> bool {
        !self.loops.is_empty()
    }
}

impl Lowerer<'_> {
    #[inline(never)]
    pub(super) fn flow(&mut self, position: Position, kind: &Kind) -> Result<()> {
        match *kind {
            Kind::If { join, hint } => self.begin_if(join, hint),
            Kind::Else(_) => self.begin_else(),
            Kind::Switch { exit, cases, default, hint } if self.s.flow.is_open => {
                self.switch(exit, cases, default, hint)
            }
            Kind::Loop { header, exit, writes } => self.begin_loop(header, exit, writes),
            Kind::Repeat { hint, is_counted } => self.repeat(hint, is_counted)?,
            Kind::Jump(edge) => self.jump(edge),
            Kind::Merge(join) => match self.s.flow.choices.pop_if(|choice| choice.join == join) {
                Some(choice) => self.end_if(choice, position),
                None => self.merge(join),
            },
            // Control cannot get here.
            _ => {}
        }
        Ok(())
    }

    /// Ends the shader where it stands.
    pub(super) fn abort(&mut self) {
        self.b.effect(low::Op::Unreachable, Ty::VOID, &[]);
        self.s.flow.is_open = false;
        self.note_exit(None);
    }

    fn begin_block(&mut self, label: Val, dominator: Block, arm: Option<Exit>) {
        self.b.begin_block(label, dominator);
        self.s.flow.is_open = true;
        self.s.flow.arm = arm;
        if let Some(Exit { branch, target }) = arm {
            let condition = self.b.operands(branch)[2];
            self.s.flow.known_values.insert(condition, (self.b.current(), (target == 0).into()));
        }
    }

    fn resume(&mut self, block: Block) {
        self.b.resume(block);
        self.s.flow.is_open = true;
        self.s.flow.arm = None;
    }

    /// Ends the current block with a branch. An empty arm is dropped, and the branch before it goes there instead.
    fn branch(&mut self, label: Val) -> (Block, Exit) {
        let block = self.b.current();
        self.s.flow.is_open = false;
        if let Some(arm) = self.s.flow.arm.take()
            && self.b.body.last() == Some(&self.b.label(block))
            && !self.b.operands(arm.branch).contains(&label)
        {
            self.b.body.pop();
            self.b.set_operand(arm.branch, arm.target, label);
            return (self.b.dominator(block), arm);
        }
        (block, Exit { branch: self.b.effect(low::Op::Branch, Ty::VOID, &[label]), target: 0 })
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
