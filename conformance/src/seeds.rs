//! What the judges of generated HLSL share: the seeds to try, what can come of one, and which are excused.

use std::{collections::BTreeMap, ops::Range};

use dixel_evaluator::{Comparison, Share, Verdict};

use crate::job::Outcome;

/// `DIXEL_SEEDS=FIRST..END` picks others than the usual ones.
pub fn chosen(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("DIXEL_SEEDS") else { return usual };
    let (first, end) = text.split_once("..").expect("DIXEL_SEEDS must have the form FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    DxcRefuses,
    DxcCrashes,
    DxcHangs,
    WeRefuse,
    WeCrash,
    WeHang,
    OurCodeHangs,
    CannotEvaluate,
    Values,
    Sizes,
    Reflection,
}

impl Fault {
    /// Only the lack of a reference is an excuse.
    const EXCUSABLE: [Self; 3] = [Self::DxcRefuses, Self::DxcCrashes, Self::DxcHangs];
}

/// A fault, and what was seen of it.
pub type Finding = (Fault, String);

fn container(outcome: Outcome, [refuses, crashes, hangs]: [Fault; 3]) -> Result<Vec<u8>, Finding> {
    match outcome {
        Outcome::Compiled(container) => Ok(container),
        Outcome::Refused(messages) => {
            let errors: Vec<_> = messages.lines().filter(|line| line.contains("error")).take(2).collect();
            Err((refuses, errors.join(" ")))
        }
        Outcome::Crashed(message) => Err((crashes, message)),
        Outcome::Hung => Err((hangs, String::new())),
    }
}

/// Our container and DXC's. Where both fail, only a refusal of ours stands behind DXC's failure.
pub fn containers(own: Outcome, theirs: Outcome) -> Result<[Vec<u8>; 2], Finding> {
    let own = container(own, [Fault::WeRefuse, Fault::WeCrash, Fault::WeHang]);
    let theirs = container(theirs, [Fault::DxcRefuses, Fault::DxcCrashes, Fault::DxcHangs]);
    match (own, theirs) {
        (Ok(own), Ok(theirs)) => Ok([own, theirs]),
        (Ok(_) | Err((Fault::WeRefuse, _)), Err(finding)) | (Err(finding), _) => Err(finding),
    }
}

/// The comparison, if it found both sides the same.
pub fn agreement(comparison: Comparison) -> Result<Comparison, Finding> {
    match comparison.verdict {
        Verdict::Same => Ok(comparison),
        Verdict::Different(cause) => Err((Fault::Values, cause)),
        Verdict::Hangs(cause) => Err((Fault::OurCodeHangs, cause)),
        Verdict::Inconclusive(cause) | Verdict::Unsupported(cause) => Err((Fault::CannotEvaluate, cause)),
    }
}

/// Reads lines of a fault's name and the seeds that may show it. Those that start with `#` give the reasons.
fn excuses(text: &str) -> BTreeMap<u64, Fault> {
    let mut excuses = BTreeMap::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (name, seeds) = line.split_once(' ').unwrap_or_else(|| panic!("`{line}` names no seed"));
        let fault = Fault::EXCUSABLE.into_iter().find(|fault| format!("{fault:?}") == name);
        let fault = fault.unwrap_or_else(|| panic!("`{name}` cannot be excused"));
        excuses.extend(seeds.split(' ').map(|seed| (seed.parse::<u64>().unwrap(), fault)));
    }
    excuses
}

/// Prints the totals, and fails on a fault that `excused` does not name, or an excuse that is not needed.
pub fn judge(name: &str, excused: &str, results: impl IntoIterator<Item = (u64, Result<Comparison, Finding>)>) {
    let excuses = excuses(excused);
    let (mut reached, mut values) = (Share::default(), Share::default());
    let mut counts = BTreeMap::<Option<Fault>, u32>::new();
    let mut complaints = Vec::new();
    for (seed, result) in results {
        *counts.entry(result.as_ref().err().map(|finding| finding.0)).or_default() += 1;
        match (result, excuses.get(&seed)) {
            // Whether DXC survives its own misuse of memory varies from run to run.
            (Ok(comparison), None | Some(Fault::DxcCrashes)) => {
                reached += comparison.reached;
                values += comparison.values;
            }
            (Ok(_), Some(_)) => complaints.push(format!("seed {seed} needs no excuse")),
            (Err((fault, _)), Some(&excuse)) if fault == excuse => {}
            // So does whether it reports an internal error or dies.
            (Err((Fault::DxcRefuses, _)), Some(Fault::DxcCrashes))
            | (Err((Fault::DxcCrashes, _)), Some(Fault::DxcRefuses)) => {}
            (Err((fault, detail)), _) => complaints.push(format!("seed {seed}, {fault:?}: {detail}")),
        }
    }
    for (fault, count) in counts {
        println!("{name}: {count} {}", fault.map_or("agree".to_owned(), |fault| format!("{fault:?}")));
    }
    println!("{name}: instructions reached: {reached}; values that count: {values}");
    assert!(complaints.is_empty(), "see conformance/target/scratch/{name}:\n{}", complaints.join("\n"));
    assert!(values.part > values.whole / 2, "too few values were compared");
}
