//! Runs DXIL on made-up, seeded resources, so that two compilers' outputs for one shader can be compared by value.
//!
//! A run is one invocation of a function, or one whole group if it shares memory. The reference goes first, and makes
//! up each input as it reads it; the other container then reads the same. What both leave behind must agree.
//!
//! Two right compilers need not give the same bits, so every [`number::Number`] says which of its bits count:
//!
//! - Fast math may round otherwise. Floats carry a bound on their error, which makes the comparisons and conversions
//!   that it straddles *unsure*. An unsure bit matches anything, on either side.
//! - An *undefined* bit of the reference matches anything. One of ours matches only that.
//! - A run that branches on such a bit goes on, but a difference after that proves nothing.
//!
//! What the reference computes without fast math, ours must too. [`compare_beside`] narrows that to what `precise` asks.

mod debugger;
mod digest;
mod effects;
mod instructions;
mod machine;
mod memory;
mod number;
mod operations;
mod program;
mod real;
mod value;
mod world;

use std::{collections::BTreeSet, fmt, ops::AddAssign};

use dixel_container::PartName;
use dixel_spec::resource::ResourceClass;

pub use crate::debugger::{Pause, Shown};
use crate::{
    effects::{Effects, Place, UNIT_BYTES},
    machine::{Stop, run, step_through},
    number::Doubt,
    program::{Program, Routine},
    value::Descriptor,
    world::World,
};

/// Enough to try every kind of input twice.
pub const RUNS: u32 = 12;
/// The reference may take this many steps in one run. Made-up counts often make loops very long.
const REFERENCE_STEPS: u64 = 2_000_000;
/// If no run of a function can be judged, it gets a few longer ones, in which other groups write too.
const LONG_RUNS: usize = 3;
const LONG_RUN_STEPS: u64 = 5 * REFERENCE_STEPS;
/// Ours hangs if it takes this many times the reference's steps, and [`SPARE_STEPS`] more.
const HANG_FACTOR: u64 = 20;
const SPARE_STEPS: u64 = 10_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No run showed a difference, and each function had a run that agreed.
    Same,
    Different(String),
    /// The reference ends, and ours does not.
    Hangs(String),
    /// No run of some function could be judged.
    Inconclusive(String),
    /// A container cannot be read, or holds something that is not modelled.
    Unsupported(String),
}

/// A part of a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub part: u64,
    pub whole: u64,
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.part += other.part;
        self.whole += other.whole;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = 100.0 * self.part as f64 / self.whole.max(1) as f64;
        write!(f, "{} of {} ({percent:.1}%)", self.part, self.whole)
    }
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub verdict: Verdict,
    /// How many of our instructions ran in a run that agreed.
    pub reached: Share,
    /// How many of the values that those runs left behind were sure and defined in at least their upper half.
    pub values: Share,
    /// How many runs agreed.
    pub runs: Share,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { verdict, reached, values, runs } = self;
        write!(f, "{verdict:?}; instructions {reached}, values {values}, runs {runs}")
    }
}

/// Runs each entry point and exported function of both containers `runs` times. Six runs try every kind of input.
pub fn compare(ours: &[u8], reference: &[u8], runs: u32) -> Comparison {
    compare_on(ours, reference, None, &Vec::from_iter(0..runs))
}

/// As [`compare`], beside a `control`: the reference, compiled with nothing `precise`. A value that is precise even
/// there is so by an accident of the optimiser, and may be fast in ours.
pub fn compare_beside(ours: &[u8], reference: &[u8], control: &[u8], runs: u32) -> Comparison {
    compare_on(ours, reference, Some(control), &Vec::from_iter(0..runs))
}

/// As [`compare`], with 0 or 1 for every integer. A `bool` in memory may hold nothing else.
pub fn compare_on_bits(ours: &[u8], reference: &[u8], runs: u32) -> Comparison {
    compare_on(ours, reference, None, &Vec::from_iter(World::seeds_of_bits().take(runs as usize)))
}

/// The offsets at which a container reads constant buffers, in any of `runs` runs. It must be one that can be read.
pub fn constant_offsets_read(container: &[u8], runs: u32) -> BTreeSet<u64> {
    let module = program::read(container).unwrap();
    let program = Program::new(&module).unwrap();
    let mut offsets = BTreeSet::new();
    for routine in program.routines() {
        for mut world in (0..runs).map(World::new) {
            let threads = routine.threads_to_run(&routine, &world);
            run(&routine, &threads, &mut world, REFERENCE_STEPS);
            offsets.extend(world.constant_offsets_read());
        }
    }
    offsets
}

/// What a debugger shows at each line of a container's embedded debug module, for the first thread of its entry point.
pub fn step(container: &[u8]) -> Vec<Pause> {
    step_in(container, &mut World::new(0))
}

fn step_in(container: &[u8], world: &mut World) -> Vec<Pause> {
    let module = program::read_part(container, PartName::DEBUG_PROGRAM).unwrap();
    let program = Program::new(&module).unwrap();
    step_through(&program.routines()[0], world, SPARE_STEPS).unwrap_or_else(|stop| panic!("{stop:?}"))
}

/// As [`step`], with what a reference writes from the same inputs to the start of a UAV, eight bytes at a time. Those that
/// are undefined are `None`, and so is the whole if the reference's path is in doubt.
pub fn step_beside(ours: &[u8], reference: &[u8], register: u32, seed: u32) -> Option<(Vec<Pause>, Vec<Option<u64>>)> {
    let module = program::read(reference).unwrap();
    let (program, mut world) = (Program::new(&module).unwrap(), World::new(seed));
    let (effects, stop) = run(&program.routines()[0], &[0], &mut world, REFERENCE_STEPS);
    if stop.is_some() || effects.doubt != Doubt::None {
        return None;
    }
    let resource = Descriptor::Register { class: ResourceClass::Uav, space: 0, register };
    let unit = |offset| effects.written.get(&Place::Bytes { resource: resource.clone(), offset });
    let entry = |start: u64| {
        let mut units = (0..8 / UNIT_BYTES).rev().map(|index| unit(start + index * UNIT_BYTES));
        units.try_fold(0, |bits, unit| Some(bits << (8 * UNIT_BYTES) | unit.filter(|it| it.undefined == 0)?.bits))
    };
    let starts = (0..).step_by(8).take_while(|&start| unit(start).is_some());
    Some((step_in(ours, &mut world), starts.map(entry).collect()))
}

/// One function in each container.
struct Sides<'a> {
    ours: &'a Routine<'a>,
    reference: &'a Routine<'a>,
    control: Option<&'a Routine<'a>>,
}

fn compare_on(ours: &[u8], reference: &[u8], control: Option<&[u8]>, seeds: &[u32]) -> Comparison {
    let nothing = Share::default();
    let mut comparison = Comparison { verdict: Verdict::Same, reached: nothing, values: nothing, runs: nothing };
    if let Err(verdict) = comparison.judge_containers(ours, reference, control, seeds) {
        comparison.verdict = verdict;
    }
    comparison
}

impl Comparison {
    fn judge_containers(
        &mut self,
        ours: &[u8],
        reference: &[u8],
        control: Option<&[u8]>,
        seeds: &[u32],
    ) -> Result<(), Verdict> {
        let unreadable = |side: &'static str| move |cause: String| Verdict::Unsupported(format!("{side}: {cause}"));
        let our_module = program::read(ours).map_err(unreadable("ours"))?;
        let their_module = program::read(reference).map_err(unreadable("the reference"))?;
        let ours = Program::new(&our_module).map_err(unreadable("ours"))?;
        let reference = Program::new(&their_module).map_err(unreadable("the reference"))?;
        let control_module = control.map(program::read).transpose().map_err(unreadable("the control"))?;
        let control = control_module.as_ref().map(Program::new).transpose().map_err(unreadable("the control"))?;

        let mut reached = vec![false; our_module.insts.len()];
        let our_routines = ours.routines();
        let control_routines = control.as_ref().map_or_else(Vec::new, Program::routines);
        for theirs in &reference.routines() {
            let Some(own) = our_routines.iter().find(|own| own.name == theirs.name) else {
                return Err(Verdict::Different(format!("ours has no function {}", theirs.name)));
            };
            let control = control_routines.iter().find(|control| control.name == theirs.name);
            let sides = Sides { ours: own, reference: theirs, control };
            let worlds = seeds.iter().copied().map(World::new);
            let mut doubt = self.judge_routine(&sides, worlds.clone(), REFERENCE_STEPS, &mut reached)?;
            if doubt.is_some() {
                let worlds = worlds.take(LONG_RUNS).map(World::with_other_groups);
                doubt = self.judge_routine(&sides, worlds, LONG_RUN_STEPS, &mut reached)?;
            }
            if let Some(cause) = doubt {
                self.verdict = Verdict::Inconclusive(cause);
            }
        }
        self.reached = Share { part: reached.iter().filter(|&&ran| ran).count() as u64, whole: reached.len() as u64 };
        Ok(())
    }

    /// If no run could be judged, gives the cause for the last.
    fn judge_routine(
        &mut self,
        sides: &Sides,
        worlds: impl Iterator<Item = World>,
        step_limit: u64,
        reached: &mut [bool],
    ) -> Result<Option<String>, Verdict> {
        let agreed_before = self.runs.part;
        let mut last_doubt = String::from("there was no run");
        for world in worlds {
            let seed = world.seed;
            self.runs.whole += 1;
            let place = |cause: String| format!("{}, run {seed}: {cause}", sides.reference.name);
            match judge_run(sides, world, step_limit) {
                Ok((effects, values)) => {
                    self.runs.part += 1;
                    self.values += values;
                    reached.iter_mut().zip(effects.reached).for_each(|(ever, now)| *ever |= now);
                }
                Err(Verdict::Inconclusive(cause)) => last_doubt = place(cause),
                Err(Verdict::Different(cause)) => return Err(Verdict::Different(place(cause))),
                Err(Verdict::Hangs(cause)) => return Err(Verdict::Hangs(place(cause))),
                Err(other) => return Err(other),
            }
        }
        Ok((self.runs.part == agreed_before).then_some(last_doubt))
    }
}

/// Our effects and how many of them count, if the two sides agree.
fn judge_run(
    &Sides { ours, reference, control }: &Sides,
    mut world: World,
    step_limit: u64,
) -> Result<(Effects, Share), Verdict> {
    let threads = reference.threads_to_run(ours, &world);
    let (mut expected, stop) = run(reference, &threads, &mut world, step_limit);
    match stop {
        None => {}
        Some(Stop::OutOfSteps) => return Err(Verdict::Inconclusive("the reference does not end".into())),
        Some(Stop::Unsupported(cause)) => return Err(Verdict::Unsupported(format!("the reference: {cause}"))),
    }
    if let Some(control) = control {
        let (relaxed, _) = run(control, &threads, &mut world, step_limit);
        expected.forget_precision_of(&relaxed);
    }
    let (found, stop) = run(ours, &threads, &mut world, expected.steps * HANG_FACTOR + SPARE_STEPS);
    let outcome = match stop {
        None => found.compare(&expected, &world).map_err(Verdict::Different),
        Some(Stop::OutOfSteps) => Err(Verdict::Hangs(format!("the reference ends after {} steps", expected.steps))),
        Some(Stop::Unsupported(cause)) => return Err(Verdict::Unsupported(format!("ours: {cause}"))),
    };
    match outcome {
        Ok(values) => Ok((found, values)),
        Err(_) if expected.doubt == Doubt::Undefined => {
            Err(Verdict::Inconclusive("the reference's behaviour is undefined".into()))
        }
        Err(_) if expected.doubt == Doubt::Unsure || found.took_unsure_path => {
            Err(Verdict::Inconclusive("rounding decides a branch or an address".into()))
        }
        Err(verdict) => Err(verdict),
    }
}
