//! Comparing two outputs by value, where only the source's `precise` has to be kept.

use dixel_evaluator::{Comparison, Verdict, compare_beside};

use crate::{
    dxc::{self, Version},
    job::Job,
};

/// Looks again at a comparison of `own` with `reference`, which is what this version of DXC makes of the job.
///
/// DXC's optimiser leaves the fast flags off some instructions that it makes, and those look precise. So after a
/// difference, DXC compiles the job once more with `precise` taken out, to tell the two apart.
pub fn review(first: Comparison, own: &[u8], reference: &[u8], version: Version, job: &Job, runs: u32) -> Comparison {
    if !matches!(first.verdict, Verdict::Different(_)) {
        return first;
    }
    let mut relaxed = job.clone().with(["-D", "precise="]);
    relaxed.arguments.retain(|flag| !matches!(flag.as_str(), "-Gis" | "/Gis"));
    match dxc::compile(version, &relaxed).container() {
        Some(control) => compare_beside(own, reference, control, runs),
        None => first,
    }
}
