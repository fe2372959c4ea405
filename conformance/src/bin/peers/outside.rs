//! The peers that run in processes of their own. Each times itself there, warm and around the compile alone.

use std::{path::Path, process::Command};

use dixel_conformance::{Scratch, corpus::Case, dxref, in_repository};

use crate::RUNS;

/// The seconds of DXC's fastest compile. `arguments` start with the file.
pub fn dxc(scratch: &Scratch, arguments: &[String]) -> f64 {
    let jobs = scratch.write("jobs", (arguments.join("\t") + "\n").repeat(RUNS));
    let report = dxref::dxref("batch", &[jobs.as_os_str(), "1".as_ref()]);
    let micros = |line: &str| line.strip_prefix("ok\t")?.strip_suffix(" us")?.rsplit('\t').next()?.parse::<f64>().ok();
    report.lines().filter_map(micros).reduce(f64::min).unwrap_or_else(|| panic!("DXC refused it:\n{report}")) / 1e6
}

/// The seconds of Mesa's fastest compile, if it can compile the shader.
pub fn mesa(spirv: &Path, case: &Case) -> Option<f64> {
    let mut command = Command::new(in_repository("conformance/tools/mesa-time/target/release/mesa-time"));
    command.arg(spirv).args([case.entry.clone()?, case.target.to_string(), RUNS.to_string()]);
    let output = command.output().expect("`conformance/peers` builds mesa-time");
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().parse().unwrap())
}
