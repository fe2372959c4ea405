//! Blocks, the edges between them, and the phis where they join.

use dixel_ir::{Result, ensure, limits};

use crate::{
    low::{self, Block, Ty, Val},
    lower::{
        Lowerer,
        ssa::{Exit, Join},
    },
};

impl Lowerer<'_> {
    pub(super) fn begin_block(&mut self, label: Val, dominator: Block, arm: Option<Exit>) {
        self.b.begin_block(label, dominator);
        (self.cursor.is_open, self.cursor.arm) = (true, arm);
    }

    pub(super) fn resume(&mut self, block: Block) {
        self.b.resume(block);
        (self.cursor.is_open, self.cursor.arm) = (true, None);
    }

    /// Ends the current block with a branch. An empty arm is dropped, and the branch before it goes there instead.
    pub(super) fn branch(&mut self, label: Val) -> (Block, Exit) {
        let block = self.b.current();
        self.cursor.is_open = false;
        match self.cursor.arm.take() {
            Some(arm)
                if self.b.body.last() == Some(&self.b.label(block))
                    && !self.b.operands(arm.branch).contains(&label) =>
            {
                self.b.body.pop();
                self.b.set_operand(arm.branch, arm.target, label);
                (self.b.dominator(block), arm)
            }
            _ => (block, Exit { branch: self.b.effect(low::Op::Branch, Ty::VOID, &[label]), target: 0 }),
        }
    }

    pub(super) fn jump(&mut self, mut join: Join) -> Join {
        if self.cursor.is_open {
            let (from, exit) = self.branch(join.label);
            self.s.ssa.add_edge(&mut join, from, exit);
        }
        join
    }

    /// Goes on from a join, choosing between its values with phis, or with selects if `condition` is given.
    pub(super) fn merge(&mut self, join: Join, condition: Option<Val>) -> Result<()> {
        let mut incoming = std::mem::take(&mut self.s.stacks.incoming);
        let fits = self.s.ssa.gather(&join, &mut incoming, 4 * limits::OPERATIONS);
        ensure!(fits, "too many variables change on too many paths here");
        match incoming.edges[..] {
            _ if condition.is_some() => {}
            [] => {}
            [edge] if self.b.operands(edge.exit.branch).len() > 1 => {
                self.begin_block(join.label, edge.from, Some(edge.exit))
            }
            [edge] if self.b.body.last() == Some(&edge.exit.branch) => {
                self.b.body.pop();
                self.resume(edge.from);
            }
            [first, ref rest @ ..] => {
                let dominator = self.b.common_dominator(first.from, rest.iter().map(|edge| edge.from));
                self.begin_block(join.label, dominator, None);
            }
        }
        let mut operands = std::mem::take(&mut self.s.list);
        for (&slot, values) in incoming.slots.iter().zip(incoming.values.chunks_mut(incoming.edges.len().max(1))) {
            values.iter_mut().for_each(|value| *value = self.b.resolve(*value));
            let first = values.iter().copied().find(|&value| !self.b.is_unset(value)).unwrap_or(values[0]);
            // A constant, unlike an instruction, is available on the paths that never wrote the variable too.
            let agrees = |&value: &Val| value == first || (self.b.is_unset(value) && self.b.as_bits(first).is_some());
            let merged = match condition {
                _ if values.iter().all(agrees) => first,
                Some(condition) => self.b.select(condition, values[0], values[1]),
                None => {
                    operands.clear();
                    operands.extend(
                        values.iter().zip(&incoming.edges).flat_map(|(&value, edge)| [value, self.b.label(edge.from)]),
                    );
                    let ty = self.b[values[0]].ty;
                    self.b.effect(low::Op::Phi, ty, &operands)
                }
            };
            self.s.ssa.set(slot, merged);
        }
        (self.s.stacks.incoming, self.s.list) = (incoming, operands);
        Ok(())
    }

    pub(super) fn new_join(&mut self) -> Join {
        self.s.ssa.join(self.b.new_label())
    }
}
