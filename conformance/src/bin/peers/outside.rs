//! The peers that run in processes of their own. Each times itself there, warm and around the compile alone.

use std::{path::Path, process::Command};

use dixel::Target;
use dixel_conformance::{Scratch, dxc::Version, dxref, in_repository, job::Job, stand_in};

use crate::timing::RUNS;

/// DXC takes many seconds over a shader whose container is larger, so it gets only two runs.
const HUGE_BYTES: usize = 50_000;

/// A slow spell can outlast all the runs of a case, so the DLLs go over their jobs this often, in a new process each time.
const PASSES: usize = 3;

/// The seconds of DXC's fastest compile, and its container. `arguments` start with the file.
pub fn dxc(scratch: &Scratch, arguments: &[String], ours: &[u8]) -> (f64, Vec<u8>) {
    try_dxc(Version::V1_8, scratch, arguments, ours).unwrap_or_else(|report| panic!("DXC refused it:\n{report}"))
}

/// As [`dxc`], or its report if it refuses the shader.
pub fn try_dxc(
    version: Version,
    scratch: &Scratch,
    arguments: &[String],
    ours: &[u8],
) -> Result<(f64, Vec<u8>), String> {
    let runs = if ours.len() > HUGE_BYTES { 2 } else { RUNS };
    let output = scratch.path("case.dxil");
    // Under Wine, DXC finds the includes of a full path only from a drive.
    let drive = if arguments[0].starts_with('/') { "Z:" } else { "" };
    let jobs =
        scratch.write("jobs", format!("{drive}{}\t-Fo\t{}\n", arguments.join("\t"), output.display()).repeat(runs));
    let report = dxref::dxref_with(version, "batch", &[jobs.as_os_str(), "1".as_ref()]);
    let micros = |line: &str| line.strip_prefix("ok\t")?.strip_suffix(" us")?.rsplit('\t').next()?.parse::<f64>().ok();
    let least = report.lines().filter_map(micros).reduce(f64::min);
    Ok((least.ok_or(report)? / 1e6, std::fs::read(output).unwrap()))
}

/// The seconds of Mesa's fastest compile, and its container, if it can compile the shader within half a minute.
pub fn mesa(spirv: &Path, entry: &str, target: Target) -> Option<(f64, Vec<u8>)> {
    let container = spirv.with_extension("mesa.dxil");
    let mut command = Command::new("timeout");
    command.arg("30").arg(in_repository("conformance/tools/mesa-time/target/release/mesa-time"));
    command.arg(spirv).args([entry, &target.to_string(), &RUNS.to_string()]).arg(&container);
    let output = command.output().expect("`conformance/peers` builds mesa-time");
    let seconds = || String::from_utf8(output.stdout).unwrap().trim().parse().unwrap();
    output.status.success().then(|| (seconds(), std::fs::read(container).unwrap()))
}

/// The seconds of the fastest compile of each job, by dixel's DLL and by DXC's.
pub fn libraries(scratch: &Scratch, jobs: &[Job]) -> Vec<[f64; 2]> {
    let line = |job: &Job| format!("Z:{}\t{}\n", job.folder.display(), job.arguments.join("\t"));
    scratch.write("jobs", jobs.iter().map(line).collect::<String>());
    let (dxc, runs) = (stand_in::in_wine(Version::V1_8), RUNS.to_string());
    let mut least = vec![[f64::MAX; 2]; jobs.len()];
    for _ in 0..PASSES {
        let client = stand_in::wine_client(Version::StandIn, "race");
        let report = stand_in::transcript(client, &scratch.path(""), &[dxc.as_ref(), "jobs".as_ref(), runs.as_ref()]);
        assert_eq!(report.lines().count(), jobs.len());
        for (least, seconds) in least.as_flattened_mut().iter_mut().zip(report.split_whitespace()) {
            *least = least.min(seconds.parse().unwrap());
        }
    }
    least
}
