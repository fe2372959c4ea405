//! Spreading `precise` backwards, to everything that decides a precise value.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Mark, Module, Op, Val, ValueMap};

/// A block's place in the body, with its label and its terminator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Predecessor {
    position: usize,
    label: Val,
    terminator: Val,
}

/// By label, the blocks that branch to it.
type Predecessors = FxHashMap<Val, Vec<Predecessor>>;

impl Module {
    /// Makes the `pending` values precise, with their operands, the stores that they may read and the branches that
    /// choose among them.
    pub(super) fn spread_precision(&mut self, body: &[Val], pending: &mut Vec<Val>) {
        if pending.is_empty() {
            return;
        }
        let predecessors = self.predecessors(body);
        let blocks_of_phis = self.blocks_of_phis(body);
        let mut joins = FxHashSet::default();
        let mut seen = vec![false; self.insts.len()];
        let mut has_reached_memory = false;
        while let Some(value) = pending.pop() {
            let inst = self[value];
            if !inst.has_operands() || std::mem::replace(&mut seen[value.index()], true) {
                continue;
            }
            pending.extend(self.operands_of(&inst));
            match inst.op {
                Op::Call(_) if inst.ty.is_float() => self.set_mark(value, self.precise_mark(self.operands_of(&inst))),
                Op::Binary(_) | Op::Compare(_) => self.set_mark(value, Mark::None),
                Op::Load if !has_reached_memory => {
                    has_reached_memory = true;
                    pending.extend(body.iter().filter(|&&other| self[other].op == Op::Store));
                }
                Op::Phi => {
                    if let Some(&join) = blocks_of_phis.get(value)
                        && joins.insert(join)
                    {
                        add_deciding_branches(&predecessors, join, pending);
                    }
                }
                _ => {}
            }
        }
    }

    fn blocks<'a>(&'a self, body: &'a [Val]) -> impl Iterator<Item = &'a [Val]> {
        body.chunk_by(|_, &next| self[next].op != Op::Label)
    }

    fn predecessors(&self, body: &[Val]) -> Predecessors {
        let mut predecessors = Predecessors::default();
        for (position, block) in self.blocks(body).enumerate() {
            let source = Predecessor { position, label: block[0], terminator: block[block.len() - 1] };
            for (_, target) in self.targets(source.terminator) {
                predecessors.entry(target).or_default().push(source);
            }
        }
        predecessors
    }

    fn blocks_of_phis(&self, body: &[Val]) -> ValueMap<Val> {
        let mut labels = ValueMap::default();
        for block in self.blocks(body) {
            for &phi in block.iter().filter(|&&value| self[value].op == Op::Phi) {
                labels.insert(phi, block[0]);
            }
        }
        labels
    }
}

/// Adds the terminators that decide by which edge `join` is reached. They lie between it and its immediate dominator,
/// which is where all the ways back from it meet, since a block stands after its dominators.
fn add_deciding_branches(predecessors: &Predecessors, join: Val, pending: &mut Vec<Val>) {
    let mut visited = FxHashSet::from_iter([join]);
    let mut frontier: BinaryHeap<_> = predecessors[&join].iter().copied().collect();
    while let Some(latest) = frontier.pop() {
        while frontier.peek() == Some(&latest) {
            frontier.pop();
        }
        pending.push(latest.terminator);
        if !frontier.is_empty() && visited.insert(latest.label) {
            frontier.extend(&predecessors[&latest.label]);
        }
    }
}
