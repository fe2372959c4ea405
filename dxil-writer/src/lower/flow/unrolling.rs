//! Unrolling by trial: the body is lowered again and again until constants end the loop. If they do not, or it grows
//! too long, the walk goes back to the loop's start and keeps it as a loop.
//!
//! Going back is cheap because every way out of a loop leads through its own exit, so nothing outside has seen it.

use dixel_ir::{Hint, InstId, limits};

use super::{Cursor, Form, Frame, Loop, Stacks};
use crate::{
    low::{self, Block, Val},
    lower::{Lowerer, Scratch, ssa::Join},
};

/// The most instructions that a loop with no hint is unrolled into.
const SMALL_LENGTH: usize = 48;
/// How many more it may have for each index that becomes a constant, which may keep an array out of memory.
const REWARD: usize = 24;
const REWARDED_LENGTH: usize = 400;
const SMALL_ITERATIONS: u32 = 64;
/// The most instructions that any loop is unrolled into.
const FULL_LENGTH: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Only if it is short, and constants alone decide when it ends.
    Small,
    Full,
}

/// The state of the walk at the start of a loop.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub id: InstId,
    pub aborts: u32,
    block: Block,
    length: usize,
    slots: Join,
    demands: usize,
    phis: usize,
    entries: usize,
    precise: bool,
    trial_limit: usize,
    wanted_constants: u32,
    has_tried_fully: bool,
}

#[derive(Clone, Copy)]
pub struct Unrolling {
    effort: Effort,
    /// The length of the body at which it is given up.
    limit: usize,
    iterations: u32,
    /// The cursor's counts at the start of the iteration.
    passed_exits: u32,
    texel_accesses: u32,
}

impl Lowerer<'_> {
    pub(super) fn checkpoint(&mut self, id: InstId) -> Checkpoint {
        let (block, cursor) = (self.b.current(), &self.cursor);
        Checkpoint {
            id,
            aborts: cursor.aborts,
            block,
            length: self.b.body.len(),
            slots: self.s.ssa.join(self.b.label(block)),
            demands: self.s.memory.demands.len(),
            phis: self.s.stacks.phis.len(),
            entries: self.s.stacks.entries.len(),
            precise: cursor.precise,
            trial_limit: cursor.trial_limit,
            wanted_constants: cursor.wanted_constants,
            has_tried_fully: false,
        }
    }

    /// Undoes a trial. No pattern here has `..`, so a new field must say how it rewinds, or why it need not.
    fn go_back(&mut self, to: &Checkpoint) {
        self.b.body.truncate(to.length);
        self.resume(to.block);
        let Scratch {
            ssa,
            memory,
            stacks,
            // These only grow, and the body's instructions get new entries when they are lowered again.
            pool: _,
            results: _,
            pointers: _,
            // No step leaves anything in it.
            list: _,
            // The caller has closed the trial's regions.
            frames: _,
            // What a trial learnt is tied to its own blocks, which dominate nothing from here on.
            remembered: _,
            // It bounds the trials, so it must outlast them.
            failed_unrollings: _,
            // Handles with known indices stand at the function's start, and the sweep drops what is not used.
            handles: _,
            imports: _,
            declarations: _,
        } = &mut *self.s;
        ssa.rewind(&to.slots);
        memory.demands.truncate(to.demands);
        stacks.phis.truncate(to.phis);
        stacks.entries.truncate(to.entries);
        self.cursor = Cursor {
            next: to.id.index() + 1,
            skipping: false,
            is_open: true,
            arm: None,
            precise: to.precise,
            aborts: to.aborts,
            trial_limit: to.trial_limit,
            wanted_constants: to.wanted_constants,
            // If it is left true, breaks are only looked at more closely.
            uses_waves: self.cursor.uses_waves,
            // That call is refused inside a loop, so no trial has changed it.
            mesh_call: self.cursor.mesh_call,
            // These are only compared with their values at the start of an iteration.
            passed_exits: self.cursor.passed_exits,
            texel_accesses: self.cursor.texel_accesses,
        };
    }

    pub(super) fn try_unrolling(&mut self, mut before: Checkpoint, effort: Effort) {
        // Without a bound on the trials, those of nested loops would multiply.
        let (length, most_failures) = if effort == Effort::Small { (SMALL_LENGTH, 2) } else { (FULL_LENGTH, 8) };
        before.has_tried_fully = effort == Effort::Full;
        if self.s.failed_unrollings.get(&before.id).is_some_and(|&failures| failures >= most_failures) {
            return self.begin_rolled(before, false);
        }
        let (exit, limit) = (self.new_join(), before.length + length);
        self.resume(before.block);
        self.b.begin_trial();
        self.cursor.trial_limit = self.cursor.trial_limit.min(limit);
        let Cursor { passed_exits, texel_accesses, .. } = self.cursor;
        let form = Form::Unrolled(Unrolling { effort, limit, iterations: 1, passed_exits, texel_accesses });
        self.s.frames.push(Frame::Loop(Loop { before, form, exit, start: exit, next: None, has_return: false }));
    }

    /// At the end of an iteration, starts the next one, or the loop anew. `false` if the loop is over.
    pub(super) fn unroll_further(&mut self, state: &Loop, unrolling: Unrolling) -> bool {
        if !self.cursor.is_open {
            self.cursor.trial_limit = state.before.trial_limit;
            return false;
        }
        let most = if unrolling.effort == Effort::Small { SMALL_ITERATIONS } else { limits::UNROLLED_ITERATIONS };
        let Cursor { passed_exits, texel_accesses, .. } = self.cursor;
        // Whether to repeat texture operations is left to the driver, which knows what they cost.
        let repeats_texels =
            unrolling.effort == Effort::Small && unrolling.iterations > 1 && unrolling.texel_accesses != texel_accesses;
        if unrolling.iterations > most || unrolling.passed_exits == passed_exits || repeats_texels {
            self.roll_instead(state.before);
            return true;
        }
        let form = Form::Unrolled(Unrolling {
            iterations: unrolling.iterations + 1,
            passed_exits,
            texel_accesses,
            ..unrolling
        });
        let start = self.s.ssa.join(state.exit.label);
        self.s.frames.push(Frame::Loop(Loop { form, start, next: None, ..*state }));
        self.cursor.next = state.before.id.index() + 1;
        true
    }

    /// Lets the small unrollings that are under way grow longer.
    pub(in crate::lower) fn reward_unrolling(&mut self) {
        if self.cursor.trial_limit == usize::MAX {
            return;
        }
        self.s.ssa.work += self.s.frames.len();
        let mut least = usize::MAX;
        for frame in &mut self.s.frames {
            let Frame::Loop(Loop { before, form, .. }) = frame else { continue };
            before.trial_limit = least;
            if let Form::Unrolled(Unrolling { limit, .. }) = form {
                *limit = (*limit + REWARD).min(before.length + REWARDED_LENGTH).max(*limit);
                least = least.min(*limit);
            }
        }
        self.cursor.trial_limit = least;
    }

    /// Dooms a small unrolling if the loop at `depth` is left under a computed condition.
    pub(super) fn note_exit(&mut self, depth: usize) {
        if let [Frame::Loop(Loop { form: Form::Unrolled(unrolling), .. }), inner @ ..] = &mut self.s.frames[depth..]
            && unrolling.effort == Effort::Small
            && inner.iter().any(|frame| matches!(frame, Frame::If(_)))
        {
            (unrolling.limit, self.cursor.trial_limit) = (0, 0);
        }
    }

    /// Starts the outermost loop that is past its limit anew.
    pub(in crate::lower) fn give_up_unrolling(&mut self) {
        let (depth, before) = (self.s.frames.iter().enumerate())
            .find_map(|(depth, frame)| match frame {
                Frame::Loop(Loop { before, form: Form::Unrolled(it), .. }) if it.limit <= self.b.body.len() => {
                    Some((depth, *before))
                }
                _ => None,
            })
            .unwrap_or_else(|| unreachable!("the cursor's limit is that of a loop"));
        self.s.frames.truncate(depth);
        self.roll_instead(before);
    }

    fn roll_instead(&mut self, before: Checkpoint) {
        *self.s.failed_unrollings.entry(before.id).or_default() += 1;
        self.go_back(&before);
        self.begin_rolled(before, false);
    }

    /// If a loop that has just ended needs constants that it lacks, starts it anew: unrolled, or failing that, without
    /// the phis that turned out never to change.
    pub(super) fn retry_for_constants(&mut self, before: Checkpoint, first_phi: usize) -> bool {
        if self.cursor.wanted_constants == before.wanted_constants {
            return false;
        }
        if !before.has_tried_fully && self.ir.insts[before.id.index()].hint != Some(Hint::Loop) {
            self.go_back(&before);
            self.try_unrolling(before, Effort::Full);
            return true;
        }
        let changes = |phi: Val| self.b[phi].op == low::Op::Phi || self.b.is_unset(self.b.operands(phi)[2]);
        let Stacks { phis, written, .. } = &mut self.s.stacks;
        written.clear();
        written.extend(phis[first_phi..].iter().filter(|&&(_, phi)| changes(phi)).map(|&(slot, _)| (slot, 1)));
        let is_worthwhile = written.len() < phis.len() - first_phi;
        if is_worthwhile {
            self.go_back(&before);
            self.begin_rolled(before, true);
        }
        is_worthwhile
    }
}
