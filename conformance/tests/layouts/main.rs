//! Generated types in every kind of buffer and payload, held against DXC.

mod body;
mod interface;
mod shaders;
mod types;

use std::{collections::BTreeMap, ops::Range, path::PathBuf};

use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    dxref, in_parallel,
    job::{Job, Outcome},
    ours,
};
use dixel_evaluator::{Comparison, Share, Verdict};
use shaders::{KINDS, Kind, Shader};

/// Seeds that cannot be judged, each with what comes of it and why.
const EXCUSED: &[(u64, Fault, &str)] = &[];

/// Seeds whose files go to one call of Microsoft's validator, and to one of its reflection.
const BATCH: usize = 70;
const RUNS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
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

type Finding = (Fault, String);

/// A seed that both compilers compile alike, as far as its containers show without Direct3D.
struct Agreement {
    comparison: Comparison,
    /// Ours and DXC's.
    files: [PathBuf; 2],
}

fn container(outcome: Outcome, [refuses, crashes, hangs]: [Fault; 3]) -> Result<Vec<u8>, Finding> {
    match outcome {
        Outcome::Compiled(container) => Ok(container),
        Outcome::Refused(message) => Err((refuses, message)),
        Outcome::Crashed(message) => Err((crashes, message)),
        Outcome::Hung => Err((hangs, String::new())),
    }
}

fn first_difference(ours: &[String], theirs: &[String]) -> Option<String> {
    let position = (0..ours.len().max(theirs.len())).find(|&it| ours.get(it) != theirs.get(it))?;
    Some(format!("{:?}, but from DXC {:?}", ours.get(position), theirs.get(position)))
}

/// Only dixel gets what `plant` makes of the text.
fn compare(scratch: &Scratch, seed: u64, plant: &impl Fn(&str) -> String) -> Result<Agreement, Finding> {
    use Fault::*;
    let shader = Shader::new(seed);
    let job = |name: String, text: &str| Job::new(&scratch.write(&name, text), &shader.flags).small();
    let theirs = dxc::compile(Version::V1_9, &job(format!("{seed}.hlsl"), &shader.text));
    let theirs = container(theirs, [DxcRefuses, DxcCrashes, DxcHangs])?;
    let own = ours::compile(&job(format!("{seed}.ours.hlsl"), &plant(&shader.text)));
    let own = container(own, [WeRefuse, WeCrash, WeHang])?;
    let files = [("ours", &own), ("dxc", &theirs)].map(|(side, it)| scratch.write(&format!("{seed}.{side}.dxil"), it));

    if let Some(difference) = first_difference(&interface::declared(&own), &interface::declared(&theirs)) {
        return Err((Sizes, difference));
    }
    let mut comparison = dixel_evaluator::compare(&own, &theirs, RUNS);
    // DXC hands on some of the `bool`s that it reads as they are, where dixel makes them 0 or 1.
    if comparison.verdict != Verdict::Same && shader.text.contains("bool") {
        comparison = dixel_evaluator::compare_on_bits(&own, &theirs, 2 * RUNS);
    }
    match comparison.verdict.clone() {
        Verdict::Same => Ok(Agreement { comparison, files }),
        Verdict::Different(cause) => Err((Values, cause)),
        Verdict::Hangs(cause) => Err((OurCodeHangs, cause)),
        Verdict::Inconclusive(cause) | Verdict::Unsupported(cause) => Err((CannotEvaluate, cause)),
    }
}

fn judge_batch(scratch: &Scratch, seeds: &[u64], plant: &impl Fn(&str) -> String) -> Vec<Result<Comparison, Finding>> {
    let results: Vec<_> = seeds.iter().map(|&seed| compare(scratch, seed, plant)).collect();
    let files: Vec<_> = results.iter().flatten().flat_map(|agreement| agreement.files.clone()).collect();
    let mut reflected = Vec::new().into_iter();
    if !files.is_empty() {
        dxref::assert_valid(&files.iter().step_by(2).cloned().collect::<Vec<_>>());
        reflected = interface::reflected(&files).into_iter();
    }
    let mut with_reflection = |agreement: Agreement| {
        let difference = first_difference(&reflected.next().unwrap(), &reflected.next().unwrap());
        difference.map_or(Ok(agreement.comparison), |difference| Err((Fault::Reflection, difference)))
    };
    results.into_iter().map(|result| result.and_then(&mut with_reflection)).collect()
}

fn judge(name: &str, seeds: &[u64], plant: impl Fn(&str) -> String + Sync) -> Vec<Result<Comparison, Finding>> {
    let (scratch, batches) = (Scratch::new(name), Vec::from_iter(seeds.chunks(BATCH)));
    in_parallel(&batches, |batch| judge_batch(&scratch, batch, &plant)).into_iter().flatten().collect()
}

/// `DIXEL_SEEDS=FIRST..END` picks others.
fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("DIXEL_SEEDS") else { return 0..12 * KINDS.len() as u64 };
    let (first, end) = text.split_once("..").expect("DIXEL_SEEDS must have the form FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn generated_layouts_equal_dxcs() {
    let seeds = Vec::from_iter(seeds());
    let (mut reached, mut values) = (Share::default(), Share::default());
    let (mut counts, mut complaints) = (BTreeMap::<Option<Fault>, u32>::new(), Vec::new());
    for (&seed, result) in seeds.iter().zip(judge("layouts", &seeds, str::to_owned)) {
        let excuse = EXCUSED.iter().find(|excuse| excuse.0 == seed).map(|excuse| excuse.1);
        *counts.entry(result.as_ref().err().map(|finding| finding.0)).or_default() += 1;
        match result {
            Ok(_) if excuse.is_some() => complaints.push(format!("seed {seed} needs its excuse no more")),
            Ok(comparison) => {
                reached += comparison.reached;
                values += comparison.values;
            }
            Err((fault, _)) if excuse == Some(fault) => {}
            Err((fault, detail)) => complaints.push(format!("seed {seed}, {:?}, {fault:?}: {detail}", Kind::of(seed))),
        }
    }
    for (fault, count) in counts {
        println!("layouts: {count} {}", fault.map_or("equal".to_owned(), |fault| format!("{fault:?}")));
    }
    println!("layouts: instructions reached: {reached}; values that count: {values}");
    assert!(complaints.is_empty(), "see conformance/target/scratch/layouts:\n{}", complaints.join("\n"));
    assert!(values.part > values.whole / 2, "too few values were compared");
}

fn faults_with(name: &str, kind: Kind, plant: impl Fn(&str) -> String + Sync) -> Vec<Fault> {
    let seeds: Vec<_> = (0..).filter(|&seed| Kind::of(seed) == kind).take(6).collect();
    judge(name, &seeds, plant).into_iter().filter_map(|result| Some(result.err()?.0)).collect()
}

#[test]
fn planted_faults_are_found() {
    let transposed =
        |text: &str| text.replace("row_major", "\0").replace("column_major", "row_major").replace('\0', "column_major");
    for kind in [Kind::Raw, Kind::RayPayload, Kind::DispatchedPayload] {
        assert!(faults_with("layouts-transposed", kind, transposed).contains(&Fault::Values), "{kind:?}");
    }
    let longer = |text: &str| text.replace(";\n};\n[", ";\n    float4 more;\n};\n[");
    assert!(faults_with("layouts-longer", Kind::Cbuffer, longer).contains(&Fault::Sizes));
    let renamed = |text: &str| text.replace("Block", "Renamed");
    assert!(faults_with("layouts-renamed", Kind::Cbuffer, renamed).contains(&Fault::Reflection));
    let broken = |text: &str| text.replace("main", "absent");
    assert_eq!(faults_with("layouts-broken", Kind::Cbuffer, broken), [Fault::WeRefuse; 6]);
}
