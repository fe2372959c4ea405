//! HLSL whose results are known. Some differ in Vulkan, so dixel must be right wherever DXC's SPIR-V is.

use std::path::PathBuf;

use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc, dxrun, in_parallel,
    job::Job,
};
use serde_json::Value;

use crate::{assert_all_right, compile, for_vulkan};

fn from_dxc(scratch: &Scratch, name: &str, job: &Job) -> Result<PathBuf, String> {
    let module = scratch.keep(&format!("{name}.dxc.spv"), &dxc::compile(dxc::Version::V1_9, job));
    module.ok_or_else(|| "DXC refuses it".to_owned())
}

/// A copy of a case that is bound by its registers, as its job expects.
fn without_stated_bindings(scratch: &Scratch, case: &Case) -> Case {
    let text = std::fs::read_to_string(&case.file).unwrap();
    let mut pieces = text.split("[[vk::binding");
    let first = pieces.next().unwrap_or_default().to_owned();
    let text = pieces.fold(first, |text, piece| text + piece.split_once("]]").unwrap().1);
    Case { folder: scratch.path(""), file: scratch.write(&format!("{}.hlsl", case.name()), text), ..case.clone() }
}

/// `stages` are one compute shader, or those of a draw.
fn run(
    scratch: &Scratch,
    stages: &[Case],
    compile: fn(&Scratch, &str, &Job) -> Result<PathBuf, String>,
) -> Result<(), String> {
    // The expected values are Direct3D's, and so is the layout of the buffers that hold them.
    let job =
        |case| for_vulkan(&without_stated_bindings(scratch, case).job(), "vulkan1.3").with(["-fvk-use-dx-layout"]);
    let modules =
        stages.iter().map(|case| compile(scratch, &case.name(), &job(case))).collect::<Result<Vec<_>, _>>()?;
    let expected = std::fs::read(stages.last().and_then(Case::expected_values).unwrap()).unwrap();
    let job: Value = serde_json::from_slice(&expected).unwrap();
    dxrun::try_run(&Vec::from_iter(modules.iter().map(PathBuf::as_path)), &job).map(drop)
}

#[test]
fn cases_with_expected_values_give_them() {
    let Some(cases) = corpus::given() else { return println!("Only a corpus has cases with expected values.") };
    let is_one_draw = |vertex: &Case, _: &Case| vertex.file.to_string_lossy().ends_with(".vs.hlsl");
    let mut runs = Vec::from_iter(cases.chunk_by(is_one_draw));
    runs.retain(|stages| stages.last().is_some_and(|last| last.expected_values().is_some()));
    let scratch = Scratch::new("spirv-expected");
    let outcomes = in_parallel(&runs, |stages| match run(&scratch, stages, compile) {
        Ok(()) => Ok(true),
        Err(fault) if run(&scratch, stages, from_dxc).is_ok() => Err(fault),
        Err(fault) => {
            println!("Not right with DXC either: {}", fault.replace('\n', " "));
            Ok(false)
        }
    });
    let right = outcomes.iter().filter(|outcome| **outcome == Ok(true)).count();
    println!("{right} of {} runs and draws give their expected values", runs.len());
    assert_all_right(&outcomes);
    assert!(2 * right >= runs.len(), "too few cases run for this to be a judge");
}

#[test]
fn shaders_compute_what_they_expect() {
    let scratch = Scratch::new("spirv-values");
    let jobs = corpus::hlsl_in("conformance/tests/hlsl/values");
    let outcomes = in_parallel(&jobs, |job| {
        let name = job.arguments.concat();
        let job = for_vulkan(job, "vulkan1.3").with(["-fvk-use-dx-layout"]);
        let (checks, lines) = dxrun::self_checks(&compile(&scratch, &name, &job)?)?;
        let excused =
            || from_dxc(&scratch, &name, &job).and_then(|module| dxrun::self_checks(&module)).unwrap_or_default().1;
        let excused = if lines.is_empty() { Vec::new() } else { excused() };
        let is_right = checks > 0 && lines.iter().all(|line| excused.contains(line));
        if is_right { Ok(checks) } else { Err(format!("{job}: the lines {lines:?} fail; with DXC, {excused:?}")) }
    });
    println!("{} checks ran", outcomes.iter().flatten().sum::<u32>());
    assert_all_right(&outcomes);
}
