//! Generated GLSL: as text, as glslang's SPIR-V, and as `spirv-opt` leaves that.

use std::{ops::Range, path::PathBuf};

use dixel_conformance::{
    Scratch, dxref, dxrun, in_parallel,
    job::{Job, Outcome},
    khronos, ours,
    programs::{glsl, interesting_word},
    seeds,
};
use fastrand::Rng;
use serde_json::json;

use crate::seeding::{self, Seeding, list};

const USUAL_SEEDS: Range<u64> = 0..30;

/// Their containers are valid, but dxil-spirv makes invalid SPIR-V of them.
const UNTRANSLATED: [u64; 2] = [1239, 1843];

/// Gives the containers, if they all compute what glslang's module does, and none if they cannot be judged. dixel is
/// given `tamper`'s version of the text.
fn compare(scratch: &Scratch, seed: u64, tamper: fn(&str) -> String) -> Result<Vec<PathBuf>, String> {
    let source = glsl::program(seed);
    let environment = ["vulkan1.0", "vulkan1.2", "vulkan1.3"][seed as usize % 3];
    let module = khronos::glslang(&scratch.write(&format!("{seed}.comp"), &source), environment);
    if khronos::run("spirv-val", [module.as_os_str(), "--scalar-block-layout".as_ref()]).is_err() {
        return Ok(Vec::new());
    }

    let (mut files, profile) = (Vec::new(), ["cs_6_0", "cs_6_6"][seed as usize % 2]);
    for input in [&scratch.write(&format!("{seed}.ours.comp"), tamper(&source)), &module, &khronos::optimise(&module)] {
        match ours::compile(&Job::new(input, ["-T", profile])) {
            Outcome::Compiled(it) => {
                files.push(scratch.write(&format!("{}.dxil", input.file_name().unwrap().display()), it))
            }
            failure => return Err(format!("{}: {failure}", input.display())),
        }
    }

    if UNTRANSLATED.contains(&seed) {
        dxref::assert_valid(&files);
        return Ok(Vec::new());
    }

    let needs = dxrun::needs(&module).unwrap();
    let resources = list(&needs["resources"]);
    let mut seeding =
        Seeding { rng: Rng::with_seed(seed), float: |rng| rng.i32(-9..=9) as f32, integer: interesting_word };
    let mut job = seeding.job(resources);
    job["dispatch"] = json!([1, 1, 1]);
    let shaders = Vec::from_iter([&module].into_iter().chain(&files).map(PathBuf::as_path));
    let outputs = dxrun::run_each(&shaders, &job).map_err(|failure| format!("{}: {failure:?}", module.display()))?;
    let values = Vec::from_iter(outputs.into_iter().map(|outputs| seeding::read(&job, resources, outputs)));
    assert_eq!(values.len(), shaders.len());
    let wrong = Vec::from_iter(shaders.iter().zip(&values).filter(|(_, own)| **own != values[0]).map(|it| it.0));
    if wrong.is_empty() { Ok(files) } else { Err(format!("other values come of {wrong:?}")) }
}

#[test]
fn generated_glsl_computes_what_lavapipe_does() {
    let seeds = seeds::chosen(USUAL_SEEDS);
    let scratch = Scratch::new(&format!("lavapipe-{seeds:?}"));
    let outcomes = in_parallel(&Vec::from_iter(seeds), |&seed| {
        compare(&scratch, seed, str::to_owned).inspect_err(|fault| println!("{fault}"))
    });
    let (unjudged, agreeing): (Vec<_>, Vec<_>) = outcomes.iter().flatten().cloned().partition(Vec::is_empty);
    println!("Of {} programs, {} agree, and {} cannot be judged", outcomes.len(), agreeing.len(), unjudged.len());
    dxref::assert_valid(&agreeing.concat());
    assert!(outcomes.iter().all(Result::is_ok) && agreeing.len() > 10 * unjudged.len());
}

#[test]
fn a_wrong_reading_is_noticed() {
    let fault = compare(&Scratch::new("lavapipe-planted"), 0, |source| source.replace("hash ^ word", "hash | word"));
    assert!(fault.unwrap_err().starts_with("other values"));
}
