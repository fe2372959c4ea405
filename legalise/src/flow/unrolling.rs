//! Unrolling by trial: the body is walked again and again until constants end the loop. If they do not, or the code
//! grows too long, the walk goes back to the loop's start and keeps it as a loop.
//!
//! ```text
//! for (i = 0; i < 2; ++i) f(i)      `i < 2` folds thrice: f(0) f(1)
//! for (i = 0; i < n; ++i) f(i)      `i < n` does not fold; go back, and give `i` a phi
//! ```
//!
//! Trials nest. The invariant is that [`Trials::limit`] is the least limit of the open ones, so that the walk needs
//! one comparison for each instruction. Going back is `Rewindable::rewind`.

use dixel_ir::{Hint, InstId, limits};

use super::{
    Frame,
    loops::{Carried, Form, Loop, Start},
};
use crate::{
    JoinId,
    state::Cursor,
    walk::{STEPS_PER_OPERATION, Walker},
};

/// How far a trial may go. Costs are about scalar instructions, before common subexpressions are merged.
#[derive(Clone, Copy, PartialEq)]
pub struct Policy {
    cost: usize,
    /// What it may cost with every reward.
    rewarded_cost: usize,
    /// What it may cost, rewarded or not, once it has had more than [`FEW_ITERATIONS`].
    lengthy_cost: usize,
    iterations: u32,
    /// How often one loop may fail before it is no longer tried.
    failures: u32,
    /// Whether the loop may be left under a computed condition.
    allows_computed_exits: bool,
    /// Whether to repeat texture operations, or leave that to the driver, which knows what they cost.
    repeats_texel_accesses: bool,
}

impl Policy {
    /// For a loop with no hint.
    const SHORT: Self = Self {
        cost: 48,
        rewarded_cost: 600,
        lengthy_cost: 160,
        iterations: 64,
        failures: 2,
        allows_computed_exits: false,
        repeats_texel_accesses: false,
    };

    /// For a loop with the hint `unroll`, or one whose body needs constants.
    const FULL: Self = Self {
        cost: 1 << 18,
        rewarded_cost: 1 << 18,
        lengthy_cost: 1 << 18,
        iterations: limits::UNROLLED_ITERATIONS,
        failures: 8,
        allows_computed_exits: true,
        repeats_texel_accesses: true,
    };

    /// For a loop with the hint `unroll`, in Vulkan or in a shader that is already large. In Vulkan, one that grows long
    /// keeps its hint, for the driver to follow.
    const MODEST: Self = Self { cost: 1024, rewarded_cost: 1024, lengthy_cost: 1024, failures: 2, ..Self::FULL };
}

/// Counts the last, in which only the test runs.
const FEW_ITERATIONS: u32 = 9;

#[derive(Clone, Copy)]
pub struct Unrolling {
    policy: &'static Policy,
    /// The cursor's cost at which it is given up.
    limit: usize,
    iterations: u32,
    /// Whether a constant condition has passed over a way out of this loop, in this iteration.
    has_passed_exit: bool,
    /// The cursor's count at the start of the iteration.
    texel_accesses: u32,
}

/// A summary of the open trials. It is worked out anew from the stack of loops whenever that changes.
#[derive(Clone, Copy)]
pub struct Trials {
    pub limit: usize,
    /// The loop that has been left in a way that its policy forbids.
    doomed: Option<usize>,
}

impl Trials {
    pub const NONE: Self = Self { limit: usize::MAX, doomed: None };
}

impl Walker<'_> {
    pub(super) fn policy_for(&self, id: InstId) -> Option<&'static Policy> {
        match self.ir.insts[id.index()].hint {
            Some(Hint::Unroll) if self.is_for_vulkan() => Some(&Policy::MODEST),
            // A hint must not take the shader past its limit, by trials that succeed or by those that fail.
            Some(Hint::Unroll) if !self.has_room(limits::OPERATIONS / 2) => Some(&Policy::MODEST),
            Some(Hint::Unroll) => Some(&Policy::FULL),
            None if self.options.unrolls_short_loops => Some(&Policy::SHORT),
            _ => None,
        }
    }

    pub(super) fn begin_unrolled(&mut self, mut start: Start, policy: &'static Policy) {
        start.has_tried_fully = *policy == Policy::FULL;
        if self.kept.failed_unrollings.get(&start.id).is_some_and(|&failures| failures >= policy.failures) {
            return self.begin_rolled(start, Carried::Written);
        }
        let Cursor { cost, texel_accesses, .. } = self.now.cursor;
        let unrolling =
            Unrolling { policy, limit: cost + policy.cost, iterations: 1, has_passed_exit: false, texel_accesses };
        let exit = self.open_join(None);
        self.open_loop(start, Form::Unrolled(unrolling), exit);
        self.trials.limit = self.trials.limit.min(unrolling.limit);
    }

    /// At the end of an iteration, starts the next one, or the loop anew.
    pub(super) fn unroll_further(&mut self, unrolling: Unrolling) {
        let Cursor { cost, texel_accesses, .. } = self.now.cursor;
        let Unrolling { policy, iterations, has_passed_exit: constants_may_end_it, .. } = unrolling;
        let repeats_texel_accesses = iterations > 1 && texel_accesses != unrolling.texel_accesses;
        let spent = cost - self.current_loop().start.before.cursor.cost;
        if iterations > policy.iterations
            || (iterations >= FEW_ITERATIONS && spent > policy.lengthy_cost)
            || !constants_may_end_it
            || (repeats_texel_accesses && !policy.repeats_texel_accesses)
        {
            return self.give_up(self.now.regions.loops.len() - 1);
        }
        let iteration = self.new_iteration();
        let current = self.current_loop_mut();
        current.form = Form::Unrolled(Unrolling {
            iterations: iterations + 1,
            has_passed_exit: false,
            texel_accesses,
            ..unrolling
        });
        current.iteration = iteration;
        self.now.cursor.next = self.current_loop().start.id.index() + 1;
    }

    /// Lets the open trials grow longer, by what unrolling has just saved.
    pub fn reward_trials(&mut self, saving: u32) {
        if self.trials.limit == usize::MAX {
            return;
        }
        for Loop { start, form, .. } in &mut self.now.regions.loops {
            if let Form::Unrolled(Unrolling { policy, limit, .. }) = form {
                *limit = (*limit + saving as usize).min(start.before.cursor.cost + policy.rewarded_cost);
            }
        }
        self.update_trials();
    }

    pub(super) fn update_trials(&mut self) {
        let loops = &self.now.regions.loops;
        self.trials.limit = loops.iter().filter_map(limit_of).min().unwrap_or(usize::MAX);
        self.kept.work += loops.len();
    }

    /// Notes that a constant condition has passed over a way out of the loops from `depth` on.
    pub(super) fn note_constant_end(&mut self, depth: usize) {
        for open in &mut self.now.regions.loops[depth..] {
            if let Form::Unrolled(unrolling) = &mut open.form {
                unrolling.has_passed_exit = true;
            }
        }
    }

    /// Notes a jump out of the frames from `depth` on.
    pub(super) fn note_exit(&mut self, depth: usize) {
        let regions = &self.now.regions;
        let mut loops = regions.loops.iter().enumerate().rev();
        let mut is_computed = false;
        for frame in regions.frames[depth..].iter().rev() {
            match frame {
                Frame::If { .. } => is_computed = true,
                Frame::Switch(switch) => is_computed |= self.now.program[switch.exit].condition.is_some(),
                Frame::Loop => {
                    if let Some((number, Loop { form: Form::Unrolled(unrolling), .. })) = loops.next()
                        && is_computed
                        && !unrolling.policy.allows_computed_exits
                    {
                        self.trials.doomed = Some(number);
                    }
                }
                Frame::Decided { .. } | Frame::Call => {}
            }
        }
        self.kept.work += regions.frames.len() - depth;
    }

    /// Between instructions, gives up the outermost trial that is doomed or past its limit.
    #[inline]
    pub fn review_trials(&mut self) {
        let cost = self.now.cursor.cost;
        if cost < self.trials.limit && self.trials.doomed.is_none() {
            return;
        }
        let too_long = self.now.regions.loops.iter().position(|it| limit_of(it).is_some_and(|limit| limit <= cost));
        let Some(depth) = too_long.into_iter().chain(self.trials.doomed).min() else {
            unreachable!("the limit of the trials is that of one of them")
        };
        self.give_up(depth);
    }

    /// Starts the loop at `depth` in the stack of loops anew, as a loop.
    fn give_up(&mut self, depth: usize) {
        let start = self.now.regions.loops[depth].start;
        *self.kept.failed_unrollings.get_or_insert_with(start.id, Default::default) += 1;
        self.go_back(&start);
        self.begin_rolled(start, Carried::Written);
    }

    fn go_back(&mut self, start: &Start) {
        let before = self.size();
        self.now.rewind(&start.before);
        self.kept.work += (before - self.size()) * STEPS_PER_OPERATION;
        self.trials.doomed = None;
        self.update_trials();
    }

    /// If the loop that has just been closed lacks constants that it needs, starts it anew: without the phis that have
    /// turned out to be redundant, or failing that, unrolled. Tells whether it did.
    pub(super) fn retry_for_constants(&mut self, header: JoinId, carried: Carried) -> bool {
        let start = self.current_loop().start;
        let wanted = &self.now.wanted_constants[start.before.wanted_constants..];
        self.kept.work += wanted.len();
        let program = &self.now.program;
        if wanted.iter().all(|&value| program.resolve(value).is_constant() || program.sole_origin(value).is_some()) {
            return false;
        }
        if carried == Carried::Written && self.list_changing_slots(header) {
            self.go_back(&start);
            self.begin_rolled(start, Carried::Changing);
            return true;
        }
        if start.has_tried_fully || self.ir.insts[start.id.index()].hint == Some(Hint::Loop) {
            return false;
        }
        self.go_back(&start);
        self.begin_unrolled(start, &Policy::FULL);
        true
    }
}

fn limit_of(open: &Loop) -> Option<usize> {
    if let Form::Unrolled(unrolling) = open.form { Some(unrolling.limit) } else { None }
}
