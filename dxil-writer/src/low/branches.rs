//! The sweep's view of control flow. A branch whose every way leads to the same code, past nothing live, keeps
//! neither its condition nor its arms. Nor does a loop that counts to its end with nothing live inside. Any other loop
//! stays, since it may be waiting for another thread.

use super::{Mark, Module, Op, Val};

/// A needed condition can bring a loop's phi to life, and with it code that a pass has gone by. After this many
/// passes, every branch is taken to be needed.
const MAX_PASSES: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct SweptBlock {
    /// Where its label is in the body.
    pub start: usize,
    pub terminator: Val,
    /// The first block from here on that does anything.
    leads_to: usize,
    has_live_phi: bool,
}

impl SweptBlock {
    pub fn at(start: usize) -> Self {
        Self { start, terminator: Val::NONE, leads_to: 0, has_live_phi: false }
    }
}

impl Module {
    /// Notes that the loop with this header is sure to end.
    pub fn note_counted_loop(&mut self, header: Val) {
        self.insts[header.index()].payload[1] = 1;
    }

    /// Puts blocks that were listed last first in order, and numbers their labels.
    pub(super) fn number_blocks(&mut self, body: &[Val], blocks: &mut [SweptBlock]) {
        blocks.reverse();
        let mut end = body.len();
        for (number, block) in blocks.iter_mut().enumerate().rev() {
            self.insts[body[block.start].index()].payload[0] = number as u32;
            block.terminator = body[end - 1];
            end = block.start;
        }
    }

    /// The blocks that a terminator may go to, each with its label.
    pub(super) fn targets(&self, terminator: Val) -> impl Iterator<Item = (usize, Val)> {
        let labels = self.operands(terminator).iter().filter(|&&operand| self[operand].op == Op::Label);
        labels.map(|&label| (self[label].position(), label))
    }

    /// Keeps what is pending, and the blocks and branches that the live instructions need.
    pub(super) fn keep_control_flow(&mut self, body: &[Val], blocks: &mut [SweptBlock], pending: &mut Vec<Val>) {
        self.keep_all(pending);
        if blocks.len() > 1 && !(0..MAX_PASSES).any(|_| self.keep_needed_branches(body, blocks, pending)) {
            pending.extend(blocks.iter().map(|block| block.terminator));
            self.keep_all(pending);
        }
    }

    /// Makes each branch that is not needed go straight to its furthest target.
    pub(super) fn skip_dead_blocks(&mut self, body: &[Val], blocks: &[SweptBlock]) {
        self.live[body[0].index()] = true;
        for &SweptBlock { start, terminator, .. } in blocks {
            if self.is_live(body[start])
                && !self.is_live(terminator)
                && let Some((_, furthest)) = self.targets(terminator).max()
            {
                self.set_operand(terminator, 0, furthest);
                let inst = &mut self.insts[terminator.index()];
                (inst.op, inst.mark, inst.payload[1]) = (Op::Branch, Mark::None, 1);
                (self.live[terminator.index()], self.live[furthest.index()]) = (true, true);
            }
        }
    }

    /// One pass from the last block to the first. Tells whether another would find nothing.
    fn keep_needed_branches(&mut self, body: &[Val], blocks: &mut [SweptBlock], pending: &mut Vec<Val>) -> bool {
        let (mut end, mut has_needless, mut may_have_missed) = (body.len(), false, false);
        for index in (0..blocks.len()).rev() {
            let SweptBlock { start, terminator, .. } = blocks[index];
            let onward = |(target, _): (usize, Val)| {
                (target > index && !blocks[target].has_live_phi).then_some(blocks[target].leads_to)
            };
            let dead_loop_exit = self.dead_loop_exit(&body[..end], blocks, index);
            let common = match dead_loop_exit {
                Some(exit) => onward(exit),
                None => self.targets(terminator).map(onward).reduce(|a, b| a.filter(|_| a == b)).flatten(),
            };
            let is_choice = self.operands(terminator).len() > 1 || dead_loop_exit.is_some();
            has_needless |= is_choice && common.is_some();
            if common.is_none() && !self.is_live(terminator) {
                pending.push(terminator);
                self.keep_all(pending);
                may_have_missed |= is_choice;
            }
            let first_live = body[start + 1..end].iter().find(|&&value| self.is_live(value));
            blocks[index].leads_to = common.filter(|_| first_live.is_none()).unwrap_or(index);
            blocks[index].has_live_phi = first_live.is_some_and(|&value| self[value].op == Op::Phi);
            end = start;
        }
        !(has_needless && may_have_missed)
    }

    /// Where a loop leads, if `latch` closes one that is sure to end and has nothing live so far. `body` ends with it.
    ///
    /// The way out is a target of the header or of the latch, so going to the furthest target never leads back.
    fn dead_loop_exit(&self, body: &[Val], blocks: &[SweptBlock], latch: usize) -> Option<(usize, Val)> {
        let (header, header_label) = self.targets(blocks[latch].terminator).find(|&(target, _)| target <= latch)?;
        let is_counted = self[header_label].payload[1] != 0;
        let is_needed = |&value: &Val| self.is_live(value) && self[value].op != Op::Label;
        if !is_counted || body[blocks[header].start..].iter().any(is_needed) {
            return None;
        }
        let test = if self.operands(blocks[latch].terminator).len() > 1 { latch } else { header };
        self.targets(blocks[test].terminator).find(|&(target, _)| target > latch)
    }
}
