//! Shaders of every language and stage give a valid module, or a refusal of something that Vulkan lacks.

use std::collections::BTreeMap;

use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    in_parallel,
    job::{Job, Outcome},
    ours,
};

use crate::{assert_all_right, for_vulkan, validate};

/// Gives the first line of the error, if the job is refused.
fn judge(scratch: &Scratch, name: usize, job: &Job) -> Result<Option<String>, String> {
    match ours::compile(job) {
        Outcome::Compiled(words) => {
            let module = scratch.write(&format!("{name}.spv"), words);
            validate(&module, job).map(|()| None).map_err(|fault| format!("{job}: {fault}"))
        }
        Outcome::Refused(message) => Ok(message.lines().next().map(str::to_owned)),
        failure => Err(format!("{job}: {failure}")),
    }
}

/// Gives how many were refused.
fn check(scratch: &str, jobs: &[Job]) -> usize {
    let scratch = Scratch::new(scratch);
    let outcomes = in_parallel(&Vec::from_iter(jobs.iter().enumerate()), |&(name, job)| judge(&scratch, name, job));
    let mut refusals = BTreeMap::<_, Vec<_>>::new();
    for (job, outcome) in jobs.iter().zip(&outcomes) {
        if let Ok(Some(message)) = outcome {
            refusals.entry(message).or_default().push(job);
        }
    }
    refusals.iter().for_each(|(message, jobs)| println!("{} refused, such as {}: {message}", jobs.len(), jobs[0]));
    let refused = refusals.values().map(Vec::len).sum();
    println!("{refused} of {} are refused", jobs.len());
    assert_all_right(&outcomes);
    refused
}

#[test]
fn the_projects_shaders_are_valid() {
    let cases = [corpus::own(), corpus::file_tests()].concat();
    let jobs = cases.iter().map(Case::job).chain(corpus::own_hlsl());
    let flags = [None, Some("-Zi"), Some("-Od")].into_iter().cycle();
    let environments = ["vulkan1.2", "vulkan1.3"].into_iter().cycle();
    let jobs =
        jobs.zip(environments).zip(flags).map(|((job, environment), flag)| for_vulkan(&job, environment).with(flag));
    let jobs = Vec::from_iter(jobs);
    assert!(3 * check("spirv-own", &jobs) < jobs.len());
}

#[test]
fn unused_resources_are_valid_too() {
    let jobs =
        corpus::own_hlsl().into_iter().map(|job| for_vulkan(&job, "vulkan1.2").with(["-fspv-preserve-bindings"]));
    let jobs = Vec::from_iter(jobs);
    assert!(3 * check("spirv-unused", &jobs) < jobs.len());
}

#[test]
fn the_corpora_in_other_languages_are_valid() {
    let cases = corpus::given().unwrap_or_else(corpus::own).into_iter().filter(|case| !case.is_hlsl());
    let jobs = Vec::from_iter(cases.map(|case| for_vulkan(&case.job(), "vulkan1.2")));
    assert!(3 * check("spirv-corpora", &jobs) <= jobs.len());
}
