//! Generated HLSL, whose values are held against DXC's.

mod declarations;
mod exits;
mod expr;
mod expressions;
mod facts;
mod generator;
mod intrinsics;
mod literals;
mod statements;
mod stepping;
mod types;

use std::path::PathBuf;

use dixel_conformance::{
    Scratch, dxc, dxref, in_parallel,
    job::Job,
    ours,
    seeds::{self, Fault, Finding},
    values,
};
use dixel_evaluator::{Comparison, compare};

/// As many as try every kind of input.
const RUNS: u32 = 6;
const DXC: dxc::Version = dxc::Version::V1_9Rounded;

struct Trial {
    /// Our container, if there is one.
    output: Option<PathBuf>,
    result: Result<Comparison, Finding>,
}

/// Compares DXC's output for a seed's program with ours for the text that `alter` makes of it.
fn trial(scratch: &Scratch, seed: u64, alter: impl Fn(&str) -> String) -> Trial {
    let program = generator::program(seed);
    let job = |name: String, text: &str| Job::new(&scratch.write(&name, text), program.flags.iter().copied()).small();
    let their_job = job(format!("{seed}.hlsl"), &program.text);
    let reference = dxc::compile(DXC, &their_job);
    let own = ours::compile(&job(format!("{seed}.ours.hlsl"), &alter(&program.text)));
    scratch.keep(&format!("{seed}.dxc"), &reference);
    let output = scratch.keep(&seed.to_string(), &own);
    let result = seeds::containers(own, reference).and_then(|[own, theirs]| {
        let first = compare(&own, &theirs, RUNS);
        seeds::agreement(values::review(first, &own, &theirs, DXC, &their_job, RUNS))
    });
    Trial { output, result }
}

#[test]
fn generated_programs_compute_what_dxc_does() {
    let (scratch, seeds) = (Scratch::new("programs"), Vec::from_iter(seeds::chosen(0..200)));
    let trials = in_parallel(&seeds, |&seed| trial(&scratch, seed, str::to_owned));

    let (outputs, results): (Vec<_>, Vec<_>) = trials.into_iter().map(|trial| (trial.output, trial.result)).unzip();
    seeds::judge("programs", include_str!("excused.txt"), seeds.into_iter().zip(results));
    dxref::assert_valid(&Vec::from_iter(outputs.into_iter().flatten()));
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
            |seed| matches!(trial(&scratch, seed, |text| text.replace(right, wrong)).result, Err((Fault::Values, _)));
        assert!(affected.any(is_found), "no program shows that {fault}");
    }
}
