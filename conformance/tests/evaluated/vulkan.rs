//! GLSL, held against the SPIR-V that glslang made of it.

use std::fs;

use dixel_conformance::{corpus, in_parallel, in_repository, job::Job, ours};
use dixel_evaluator::{RUNS, Verdict, compare};

/// The module beside each of these was made from another text. With one made afresh, they agree.
const STALE: [&str; 4] = [
    "raytracingbasic/closesthit.rchit",
    "raytracingcallable/closesthit.rchit",
    "raytracingreflections/closesthit.rchit",
    "ssao/gbuffer.frag",
];

/// The project's own, and those of the given corpora.
fn twins() -> Vec<[Job; 2]> {
    let files = fs::read_dir(in_repository("conformance/tests/all/vulkan")).unwrap().map(|entry| entry.unwrap().path());
    let own =
        files.filter(|file| file.extension().is_some_and(|it| it == "comp") && file.with_extension("spv").is_file());
    let mut twins =
        Vec::from_iter(own.map(|file| [&file, &file.with_extension("spv")].map(|it| Job::new(it, ["-T", "cs_6_0"]))));

    let cases = corpus::given().unwrap_or_default();
    for text in cases.iter().filter(|case| !STALE.iter().any(|stale| case.file.ends_with(stale))) {
        let module = text.file.with_added_extension("spv");
        twins.extend(cases.iter().find(|case| case.file == module).map(|module| [text.job(), module.job()]));
    }
    twins
}

#[test]
fn glsl_computes_what_its_spirv_does() {
    let twins = twins();
    let verdicts = in_parallel(&twins, |jobs| {
        let [text, module] = jobs.each_ref().map(|job| ours::compile(job).unwrap());
        (jobs[0].to_string(), compare(&text, &module, RUNS).verdict)
    });
    let different = Vec::from_iter(verdicts.iter().filter(|(_, verdict)| *verdict != Verdict::Same));
    println!("{} of {} twins are the same", twins.len() - different.len(), twins.len());
    assert!(!twins.is_empty() && different.is_empty(), "{different:#?}");
}
