//! Microsoft's validator and DXC.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::Once,
};

use dixel::Target;

use crate::{Scratch, run};

/// Files to a call, which keeps the command line within Windows' limit.
const BATCH: usize = 150;

fn command() -> Command {
    static INSTALL: Once = Once::new();
    crate::tool("dxref", &INSTALL)
}

/// What the tool prints for one of its verbs.
pub fn dxref(verb: &str, arguments: &[impl AsRef<OsStr>]) -> String {
    let call = || run(command().arg(verb).args(arguments));
    // Very rarely Wine fails without a word, which is no verdict.
    let output = Some(call()).filter(|output| !output.stdout.is_empty()).unwrap_or_else(call);
    assert!(!output.stdout.is_empty(), "dxref {verb} said nothing: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).replace('\r', "")
}

/// Panics unless every container is valid and carries the digest that the validator computes.
pub fn assert_valid(files: &[PathBuf]) {
    assert!(!files.is_empty(), "there is nothing to validate");
    let verdicts: String = files.chunks(BATCH).map(|chunk| dxref("validate", chunk)).collect();
    let (accepted, complaints): (Vec<_>, Vec<_>) = verdicts.lines().partition(|line| line.starts_with("ok\t"));
    assert!(
        accepted.len() == files.len(),
        "{} of {} are valid:\n{}",
        accepted.len(),
        files.len(),
        complaints.join("\n")
    );
}

/// DXC's listings of the files, one after the other.
pub fn disassemble(files: &[PathBuf]) -> String {
    files.chunks(BATCH).map(|chunk| dxref("disasm", chunk)).collect()
}

/// One run of DXC.
pub struct Job {
    pub source: PathBuf,
    pub entry: Option<String>,
    pub target: Target,
    pub flags: &'static [&'static str],
    pub output: PathBuf,
}

impl Job {
    pub fn arguments(&self) -> Vec<String> {
        let text = |path: &Path| path.to_str().unwrap().to_owned();
        let mut words =
            vec![text(&self.source), "-T".into(), self.target.to_string(), "-Fo".into(), text(&self.output)];
        words.extend(["-validator-version".into(), self.target.validator_version().to_string()]);
        words.extend(self.entry.iter().flat_map(|entry| ["-E".into(), entry.clone()]));
        words.extend(self.target.has_native_16bit_types().then(|| "-enable-16bit-types".into()));
        words.extend(self.flags.iter().map(|&flag| flag.into()));
        words
    }
}

/// Runs the jobs and gives DXC's messages. A job that fails leaves no output.
pub fn try_compile(scratch: &Scratch, jobs: &[Job]) -> String {
    let name = jobs[0].output.with_extension("jobs");
    let list = scratch.write(
        name.file_name().unwrap().to_str().unwrap(),
        jobs.iter().map(|job| job.arguments().join("\t")).collect::<Vec<_>>().join("\n"),
    );
    let output = run(command().arg("batch").arg(list).arg("1"));
    let mut messages = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    // DXC crashes on some programs, and takes the rest of the batch with it.
    for job in jobs.iter().filter(|job| jobs.len() > 1 && !job.output.exists()) {
        messages += &try_compile(scratch, std::slice::from_ref(job));
    }
    messages
}

pub fn compile(scratch: &Scratch, jobs: &[Job]) {
    let messages = try_compile(scratch, jobs);
    assert!(jobs.iter().all(|job| job.output.exists()), "DXC refused a shader:\n{messages}");
}
