//! Generated HLSL, whose values are held against DXC's.

mod declarations;
mod expr;
mod expressions;
mod facts;
mod generator;
mod intrinsics;
mod literals;
mod statements;
mod types;

use std::{fmt, ops::Range, path::PathBuf};

use dixel_conformance::{
    Scratch, dxc, dxref, in_parallel,
    job::{Job, Outcome},
    ours,
};
use dixel_evaluator::{Comparison, Share, Verdict, compare};

/// As many as try every kind of input.
const RUNS: u32 = 6;

/// The seeds on which DXC is at fault.
const EXCUSED: &[(u64, &str)] = &[];

/// `DIXEL_SEEDS=FIRST..END` picks other programs.
fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("DIXEL_SEEDS") else { return 0..200 };
    let (first, end) = text.split_once("..").expect("DIXEL_SEEDS must have the form FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

enum Fault {
    /// A refusal, a crash or a hang.
    OfDixel(Outcome),
    OfDxc(Outcome),
    Differs(String),
    NeverEnds(String),
    CannotEvaluate(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OfDixel(outcome) => write!(out, "dixel {outcome}"),
            Self::OfDxc(Outcome::Refused(messages)) => {
                let errors = messages.lines().filter(|line| line.contains("error: ") || line.starts_with("note: at"));
                write!(out, "DXC refused: {}", errors.take(3).collect::<Vec<_>>().join(" "))
            }
            Self::OfDxc(outcome) => write!(out, "DXC {outcome}"),
            Self::Differs(cause) => write!(out, "differs: {cause}"),
            Self::NeverEnds(cause) => write!(out, "our code hangs: {cause}"),
            Self::CannotEvaluate(cause) => write!(out, "cannot evaluate: {cause}"),
        }
    }
}

struct Trial {
    /// Our container, if there is one.
    output: Option<PathBuf>,
    result: Result<Comparison, Fault>,
}

/// Compares DXC's output for a seed's program with ours for the text that `alter` makes of it.
fn trial(scratch: &Scratch, seed: u64, alter: impl Fn(&str) -> String) -> Trial {
    let program = generator::program(seed);
    let job = |name: String, text: &str| Job::new(&scratch.write(&name, text), program.flags.iter().copied()).small();
    let reference = dxc::compile(dxc::Version::V1_9, &job(format!("{seed}.hlsl"), &program.text));
    let own = ours::compile(&job(format!("{seed}.ours.hlsl"), &alter(&program.text)));
    scratch.keep(&format!("{seed}.dxc"), &reference);
    let output = scratch.keep(&seed.to_string(), &own);
    let result = match (own.container(), reference.container()) {
        (None, Some(_)) => Err(Fault::OfDixel(own)),
        (None, None) if !matches!(own, Outcome::Refused(_)) => Err(Fault::OfDixel(own)),
        (_, None) => Err(Fault::OfDxc(reference)),
        (Some(own), Some(reference)) => judged(compare(own, reference, RUNS)),
    };
    Trial { output, result }
}

fn judged(comparison: Comparison) -> Result<Comparison, Fault> {
    match comparison.verdict {
        Verdict::Same => Ok(comparison),
        Verdict::Different(cause) => Err(Fault::Differs(cause)),
        Verdict::Hangs(cause) => Err(Fault::NeverEnds(cause)),
        Verdict::Inconclusive(cause) | Verdict::Unsupported(cause) => Err(Fault::CannotEvaluate(cause)),
    }
}

#[test]
fn generated_programs_compute_what_dxc_does() {
    let (scratch, seeds) = (Scratch::new("programs"), seeds().collect::<Vec<_>>());
    let trials = in_parallel(&seeds, |&seed| trial(&scratch, seed, str::to_owned));

    let [mut reached, mut values, mut runs] = [Share::default(); 3];
    let (mut excused, mut faults) = (0, Vec::new());
    for (seed, trial) in seeds.iter().zip(&trials) {
        let is_excused = EXCUSED.iter().any(|(excused, _)| excused == seed);
        match &trial.result {
            Ok(_) if is_excused => faults.push(format!("seed {seed}: agrees, and needs no excuse")),
            Ok(comparison) => {
                reached += comparison.reached;
                values += comparison.values;
                runs += comparison.runs;
            }
            Err(Fault::OfDxc(_) | Fault::Differs(_) | Fault::CannotEvaluate(_)) if is_excused => excused += 1,
            Err(fault) => faults.push(format!("seed {seed}: {fault}")),
        }
    }
    let agreed = seeds.len() - excused - faults.len();
    println!("programs: {agreed} agree, {excused} are excused, {} fail", faults.len());
    println!("instructions reached {reached}, values compared {values}, runs judged {runs}");
    assert!(faults.is_empty(), "the files are in {}\n{}", scratch.path("").display(), faults.join("\n"));
    dxref::assert_valid(&trials.into_iter().filter_map(|trial| trial.output).collect::<Vec<_>>());
}

/// Each change of the text stands for a compiler that gets one rule wrong.
#[test]
fn planted_faults_are_found() {
    let plants = [
        ("a literal of 2³¹ or more is an `int`", "0xFFFFFFFF", "(int)0xFFFFFFFF"),
        ("`inout` is not copied back", "inout ", "in "),
        ("`round` truncates", "round(", "trunc("),
        ("`L` means 64 bits", "L", "LL"),
    ];
    let scratch = Scratch::new("programs-planted");
    for (fault, right, wrong) in plants {
        let mut affected = (0..400).filter(|&seed| generator::program(seed).text.contains(right));
        let is_found =
            |seed| matches!(trial(&scratch, seed, |text| text.replace(right, wrong)).result, Err(Fault::Differs(_)));
        assert!(affected.any(is_found), "no program shows that {fault}");
    }
}
