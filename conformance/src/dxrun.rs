//! The software GPU. `tools/dxrun/README.md` describes its jobs.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::Once,
};

use serde_json::{Value, json};

use crate::run;

fn dxrun() -> Command {
    static INSTALL: Once = Once::new();
    crate::tool("dxrun", &INSTALL)
}

/// Why a run gave no results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The job expects other values.
    Mismatch,
    /// dxil-spirv cannot translate a shader, or the job does not fit it.
    NotRun,
    Crashed,
    Hung,
}

/// Runs a compute shader, or a vertex and a pixel shader, and gives the final contents of what they can write.
pub fn try_run(shaders: &[&Path], job: &Value) -> Result<Vec<Vec<Value>>, String> {
    run_or_explain(shaders, job).map_err(|(failure, why)| format!("{}: {failure:?}\n{why}", shaders[0].display()))
}

/// As [`try_run`], with the kind of a failure and the runner's message.
pub fn run_or_explain(shaders: &[&Path], job: &Value) -> Result<Vec<Vec<Value>>, (Failure, String)> {
    let job_file = shaders[0].with_extension("json");
    std::fs::write(&job_file, job.to_string()).unwrap();
    let arguments = Vec::from_iter(shaders.iter().copied().chain([&*job_file]));
    Ok(reports(&arguments)?.remove(0))
}

/// As [`try_run`], for each of several compute shaders.
pub fn run_each(shaders: &[&Path], job: &Value) -> Result<Vec<Vec<Vec<Value>>>, (Failure, String)> {
    let job_file = shaders[0].with_extension("json");
    std::fs::write(&job_file, job.to_string()).unwrap();
    reports(&[&["--each".as_ref(), &*job_file], shaders].concat())
}

fn reports(arguments: &[&Path]) -> Result<Vec<Vec<Vec<Value>>>, (Failure, String)> {
    let attempt = || run(dxrun().args(arguments));
    let mut output = attempt();
    // Rarely, lavapipe crashes on a shader that it otherwise runs. A crash that repeats is still a failure.
    if output.status.code().is_none() {
        eprintln!("{arguments:?}: {}; running it again", output.status);
        output = attempt();
    }
    if !output.status.success() {
        let failure = match output.status.code() {
            Some(1) => Failure::Mismatch,
            Some(2) => Failure::NotRun,
            Some(crate::TIMED_OUT) => Failure::Hung,
            _ => Failure::Crashed,
        };
        return Err((failure, String::from_utf8_lossy(&output.stderr).into_owned()));
    }
    let contents = |line: &str| {
        let report: Value = serde_json::from_str(line).unwrap();
        report["outputs"].as_array().unwrap().iter().map(|it| it["data"].as_array().unwrap().clone()).collect()
    };
    Ok(String::from_utf8_lossy(&output.stdout).lines().map(contents).collect())
}

/// As [`try_run`], and panics if the job's expectations are not met.
pub fn outputs(shaders: &[&Path], job: &Value) -> Vec<Vec<Value>> {
    try_run(shaders, job).unwrap_or_else(|message| panic!("{message}"))
}

pub fn words(data: &[Value]) -> Vec<u32> {
    data.iter().map(|word| word.as_u64().unwrap() as u32).collect()
}

/// Runs one group on a raw buffer at `t0`, and gives the `count` words of one at `u0`.
pub fn map_words(shader: &Path, input: &[u32], count: usize) -> Vec<u32> {
    let resources =
        json!([{"register": "t0", "type": "u32", "data": input}, {"register": "u0", "type": "u32", "count": count}]);
    words(&outputs(&[shader], &json!({"dispatch": [1, 1, 1], "resources": resources}))[0])
}

/// What a job must give a SPIR-V module, or why none can.
pub fn needs(module: &Path) -> Result<Value, String> {
    let output = run(dxrun().arg("--needs").arg(module));
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// Whether dxil-spirv can translate the file.
pub fn translates(file: &PathBuf) -> bool {
    run(dxrun().arg("--translate").arg(file)).stdout.starts_with(b"ok")
}

/// Runs a shader that uses `tests/hlsl/values/check.hlsli`. Gives how many checks ran, and the lines of those that failed.
pub fn self_checks(shader: &Path) -> Result<(u32, Vec<u32>), String> {
    let counting = |count: u32| Vec::from_iter(0..count);
    let job = json!({
        "dispatch": [1, 1, 1],
        "resources": [
            {"register": "u0", "type": "u32", "count": 100},
            {"register": "u1", "type": "u32", "count": 64},
            {"register": "u2", "type": "u32", "count": 56},
            {"register": "t0", "type": "u32", "data": counting(64)},
            {"register": "t1", "type": "f32", "size": [4, 4], "data": counting(16)},
            {"register": "b0", "type": "f32", "data": counting(64)},
        ],
        "samplers": [{"register": "s0", "min": "nearest", "mag": "nearest", "mip": "nearest", "address": "clamp"}],
    });
    let report = words(&try_run(&[shader], &job)?[0]);
    Ok((report[0], report[2..][..report[1] as usize].to_vec()))
}
