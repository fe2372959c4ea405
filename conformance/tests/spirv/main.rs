//! What `-spirv` writes must be valid for Vulkan, and compute the right values when lavapipe runs it directly.

mod expected;
mod generated;
mod validity;

// The generator of HLSL programs.
#[path = "../programs/declarations.rs"]
mod declarations;
#[path = "../programs/expr.rs"]
mod expr;
#[path = "../programs/expressions.rs"]
mod expressions;
#[path = "../programs/facts.rs"]
mod facts;
#[path = "../programs/generator.rs"]
#[allow(dead_code, reason = "some of it is for debuggers")]
mod generator;
#[path = "../programs/intrinsics.rs"]
mod intrinsics;
#[path = "../programs/literals.rs"]
mod literals;
#[path = "../programs/statements.rs"]
mod statements;
#[path = "../programs/types.rs"]
mod types;

use std::path::{Path, PathBuf};

use dixel_conformance::{
    Scratch,
    job::{Job, Outcome},
    khronos, ours,
};

/// A job that asks for SPIR-V, with the shifts by which `dxrun` tells HLSL's classes of registers apart.
fn for_vulkan(job: &Job, environment: &str) -> Job {
    let shifts = ["-fvk-t-shift", "1000", "all", "-fvk-u-shift", "2000", "all", "-fvk-s-shift", "3000", "all"];
    let is_hlsl = job.source().extension().is_some_and(|extension| extension == "hlsl");
    job.clone()
        .with(["-spirv", &format!("-fspv-target-env={environment}")])
        .with(shifts.into_iter().filter(|_| is_hlsl))
}

/// Has `spirv-val` judge what a job of [`for_vulkan`] gave.
fn validate(module: &Path, job: &Job) -> Result<(), String> {
    let environment = job.arguments.iter().rev().find_map(|flag| flag.strip_prefix("-fspv-target-env=")).unwrap();
    let is_packed = job.arguments.iter().any(|flag| flag == "-fvk-use-dx-layout" || flag == "-fvk-use-scalar-layout");
    let layout = if is_packed { "--scalar-block-layout" } else { "--relax-block-layout" };
    let verdict = khronos::run("spirv-val", ["--target-env", environment, layout, module.to_str().unwrap()]);
    verdict.map(drop).map_err(|message| format!("{} is invalid: {message}", module.display()))
}

/// Writes `NAME.spv`, and checks that it is valid.
fn compile(scratch: &Scratch, name: &str, job: &Job) -> Result<PathBuf, String> {
    match ours::compile(job) {
        Outcome::Compiled(words) => {
            let module = scratch.write(&format!("{name}.spv"), words);
            validate(&module, job).map(|()| module)
        }
        failure => Err(format!("{job}: {failure}")),
    }
}

#[track_caller]
fn assert_all_right<T>(outcomes: &[Result<T, String>]) {
    let faults = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome.as_ref().err().cloned()));
    assert!(faults.is_empty(), "{} of {}:\n{}", faults.len(), outcomes.len(), faults.join("\n"));
}
