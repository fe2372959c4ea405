//! Every HLSL case that both compile: the project's own, or those of the given corpora.

use std::collections::BTreeMap;

use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc::{self, Version},
    in_parallel, ours, values,
};
use dixel_evaluator::{Comparison, RUNS, Share, Verdict, compare_on_bits};

use crate::cache;

/// The cases whose two outputs may differ, as `FILE ENTRY PROFILE`, under a line that gives the reason.
const KNOWN: &str = include_str!("known.txt");
/// Starts the line of a case that differs only by an index out of range, and so agrees if every integer is 0 or 1.
const OUT_OF_RANGE: &str = "out of range: ";

fn is_listed(prefix: &str, label: &str) -> bool {
    KNOWN.lines().any(|line| line.strip_prefix(prefix) == Some(label))
}

fn label(case: &Case) -> String {
    let file = case.file.strip_prefix(&case.folder).unwrap();
    format!("{} {} {}", file.display(), case.entry.as_deref().unwrap_or("-"), case.profile)
}

/// `DIXEL_ONLY=A,B` keeps the cases whose label holds one of these texts.
fn is_chosen(case: &Case) -> bool {
    std::env::var("DIXEL_ONLY").unwrap_or_default().split(',').any(|text| label(case).contains(text))
}

fn agrees_in_range(case: &Case) -> bool {
    let (own, reference) = (ours::compile(&case.job()).unwrap(), dxc::compile(Version::V1_9, &case.job()).unwrap());
    compare_on_bits(&own, &reference, RUNS).verdict == Verdict::Same
}

/// `None` if either compiler gives no container, which is the scorer's business.
fn judge(case: &Case, scratch: &Scratch) -> Option<Comparison> {
    let job = case.job();
    let own = ours::compile(&job);
    let against = |version| {
        let own = own.container()?;
        let reference = dxc::compile(version, &job);
        let first = cache::compare(own, reference.container()?);
        let comparison = values::review(first, own, reference.container()?, version, &job, RUNS);
        if comparison.verdict != Verdict::Same {
            scratch.write(&format!("{}.dxil", case.name()), own);
            scratch.keep(&format!("{}.dxc.dxil", case.name()), &reference);
        }
        Some(comparison)
    };
    // Where the two versions differ, the newer is right.
    match against(case.dxc_version())? {
        same @ Comparison { verdict: Verdict::Same, .. } => Some(same),
        other => against(Version::V1_9).or(Some(other)),
    }
}

#[derive(Default)]
struct Tally {
    cases: u32,
    compiled: u32,
    same: u32,
    reached: Share,
    values: Share,
    runs: Share,
}

#[test]
fn outputs_compute_what_dxcs_do() {
    let scratch = Scratch::new("evaluated");
    let mut cases = corpus::given().unwrap_or_else(corpus::twins);
    cases.retain(|case| case.is_hlsl() && is_chosen(case));
    assert!(!cases.is_empty(), "there is no such case");
    let comparisons = in_parallel(&cases, |case| judge(case, &scratch));

    let mut surprises = Vec::new();
    let mut tallies = BTreeMap::<&str, Tally>::new();
    // A file may be compiled with several sets of flags, and is known if any of them differs.
    let mut unequal = BTreeMap::<String, Vec<String>>::new();
    for (case, comparison) in cases.iter().zip(comparisons) {
        let tally = tallies.entry(&case.set).or_default();
        tally.cases += 1;
        let Some(comparison) = comparison else { continue };
        tally.compiled += 1;
        let faults = unequal.entry(label(case)).or_default();
        if comparison.verdict == Verdict::Same {
            tally.same += 1;
            tally.reached += comparison.reached;
            tally.values += comparison.values;
            tally.runs += comparison.runs;
        } else if is_listed(OUT_OF_RANGE, &label(case)) && !agrees_in_range(case) {
            surprises.push(format!("{}: it differs with every index in range too", label(case)));
        } else {
            faults.push(format!("{:?}", comparison.verdict));
        }
    }
    for (set, Tally { cases, compiled, same, reached, values, runs }) in &tallies {
        println!("{set}: {cases} cases, {compiled} compiled by both, {same} the same");
        println!("    instructions reached {reached}, values that count {values}, runs that agree {runs}");
        assert!(*compiled > 0, "no case of {set} was compared");
    }

    for (label, faults) in unequal {
        match (is_listed("", &label) || is_listed(OUT_OF_RANGE, &label), faults.first()) {
            (false, Some(fault)) => surprises.push(format!("{label}: {fault}")),
            (true, None) => surprises.push(format!("{label}: it is listed in known.txt, and does not differ")),
            _ => {}
        }
    }
    assert!(surprises.is_empty(), "see {}\n{}", scratch.path("").display(), surprises.join("\n"));
}
