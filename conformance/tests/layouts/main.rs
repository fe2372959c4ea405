//! Generated types in every kind of buffer and payload, held against DXC.

mod body;
mod interface;
mod reflection;
mod shaders;
mod types;

use std::path::PathBuf;

use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    dxref, in_parallel,
    job::Job,
    ours,
    seeds::{self, Fault, Finding},
};
use dixel_evaluator::{Comparison, Verdict, constant_offsets_read};
use reflection::Evidence;
use shaders::{KINDS, Kind, Shader};

/// Seeds whose files go to one call of Microsoft's validator, and to one of its reflection.
const BATCH: usize = 70;
const RUNS: u32 = 6;

/// A seed that both compilers compile alike, as far as its containers show without Direct3D.
struct Agreement {
    comparison: Comparison,
    source: String,
    /// Ours and DXC's.
    files: [PathBuf; 2],
}

fn first_difference(ours: &[String], theirs: &[String]) -> Option<String> {
    let position = (0..ours.len().max(theirs.len())).find(|&it| ours.get(it) != theirs.get(it))?;
    Some(format!("{:?}, but from DXC {:?}", ours.get(position), theirs.get(position)))
}

/// Only dixel gets what `plant` makes of the text.
fn compare(scratch: &Scratch, seed: u64, plant: &impl Fn(&str) -> String) -> Result<Agreement, Finding> {
    let shader = Shader::new(seed);
    let job = |name: String, text: &str| Job::new(&scratch.write(&name, text), &shader.flags).small();
    let theirs = dxc::compile(Version::V1_9, &job(format!("{seed}.hlsl"), &shader.text));

    let own = ours::compile(&job(format!("{seed}.ours.hlsl"), &plant(&shader.text)));
    let [own, theirs] = seeds::containers(own, theirs)?;
    let files = [("ours", &own), ("dxc", &theirs)].map(|(side, it)| scratch.write(&format!("{seed}.{side}.dxil"), it));

    if let Some(difference) = first_difference(&interface::declared(&own), &interface::declared(&theirs)) {
        return Err((Fault::Sizes, difference));
    }
    let mut comparison = dixel_evaluator::compare(&own, &theirs, RUNS);
    // DXC hands on some of the `bool`s that it reads as they are, where dixel makes them 0 or 1.
    if comparison.verdict != Verdict::Same && shader.text.contains("bool") {
        comparison = dixel_evaluator::compare_on_bits(&own, &theirs, 2 * RUNS);
    }
    Ok(Agreement { comparison: seeds::agreement(comparison)?, source: shader.text, files })
}

fn judge_batch(scratch: &Scratch, seeds: &[u64], plant: &impl Fn(&str) -> String) -> Vec<Result<Comparison, Finding>> {
    let results: Vec<_> = seeds.iter().map(|&seed| compare(scratch, seed, plant)).collect();
    let files: Vec<_> = results.iter().flatten().flat_map(|agreement| agreement.files.clone()).collect();
    let mut reflected = Vec::new().into_iter();
    if !files.is_empty() {
        dxref::assert_valid(&files.iter().step_by(2).cloned().collect::<Vec<_>>());
        reflected = reflection::reflected(&files).into_iter();
    }
    let mut with_reflection = |agreement: Agreement| {
        let offsets_read = || constant_offsets_read(&std::fs::read(&agreement.files[1]).unwrap(), 2 * RUNS);
        let evidence = Evidence { source: &agreement.source, offsets_read: &offsets_read };
        let difference = evidence.first_difference(&reflected.next().unwrap(), &reflected.next().unwrap());
        difference.map_or(Ok(agreement.comparison), |difference| Err((Fault::Reflection, difference)))
    };
    results.into_iter().map(|result| result.and_then(&mut with_reflection)).collect()
}

fn judge(name: &str, seeds: &[u64], plant: impl Fn(&str) -> String + Sync) -> Vec<Result<Comparison, Finding>> {
    let (scratch, batches) = (Scratch::new(name), Vec::from_iter(seeds.chunks(BATCH)));
    in_parallel(&batches, |batch| judge_batch(&scratch, batch, &plant)).into_iter().flatten().collect()
}

#[test]
fn generated_layouts_equal_dxcs() {
    let seeds = Vec::from_iter(seeds::chosen(0..12 * KINDS.len() as u64));
    let results = judge("layouts", &seeds, str::to_owned);
    seeds::judge("layouts", include_str!("excused.txt"), seeds.into_iter().zip(results));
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
