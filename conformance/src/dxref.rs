//! Microsoft's validator, and DXC's listings and reflection.

use std::{ffi::OsStr, path::PathBuf, process::Command, sync::Once};

use crate::{dxc::Version, run};

/// Files to a call, which keeps the command line within Windows' limit.
const BATCH: usize = 150;

fn command(version: Version) -> Command {
    static INSTALL: Once = Once::new();
    let mut command = crate::tool("dxref", &INSTALL);
    command.env("DXC", version.name());
    command
}

fn version_of(file: &PathBuf) -> Version {
    Version::needed_by(&std::fs::read(file).unwrap_or_default())
}

/// What the tool prints for one of its verbs, with DXC 1.8.
pub fn dxref(verb: &str, arguments: &[impl AsRef<OsStr>]) -> String {
    dxref_with(Version::V1_8, verb, arguments)
}

pub fn dxref_with(version: Version, verb: &str, arguments: &[impl AsRef<OsStr>]) -> String {
    let call = || run(command(version).arg(verb).args(arguments));
    // Very rarely Wine fails without a word, which is no verdict.
    let output = Some(call()).filter(|output| !output.stdout.is_empty()).unwrap_or_else(call);
    assert!(!output.stdout.is_empty(), "dxref {verb} said nothing: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).replace('\r', "")
}

/// For each container, whether it is valid and carries the digest that the validator computes, or else why not.
/// Each is judged by the oldest validator that knows it.
pub fn validate(files: &[PathBuf]) -> Vec<Result<(), String>> {
    let versions: Vec<_> = files.iter().map(version_of).collect();
    let [mut older, mut newer] = Version::VALIDATORS.map(|wanted| {
        let own = files.iter().zip(&versions).filter(|&(_, &version)| version == wanted);
        validate_with(wanted, &Vec::from_iter(own.map(|(file, _)| file.clone()))).into_iter()
    });
    versions.iter().filter_map(|&version| if version == Version::V1_8 { older.next() } else { newer.next() }).collect()
}

/// As [`validate`], by one validator.
pub fn validate_with(version: Version, files: &[PathBuf]) -> Vec<Result<(), String>> {
    let mut verdicts = Vec::new();
    while verdicts.len() < files.len() {
        let rest = &files[verdicts.len()..];
        let call = || run(command(version).arg("validate").args(rest.iter().take(BATCH))).stdout;
        let output = Some(call()).filter(|output| !output.is_empty()).unwrap_or_else(call);
        // A file that crashes the validator gets no line, and nor do those after it.
        if output.is_empty() {
            verdicts.push(Err("the validator crashed".to_owned()));
        }
        for line in String::from_utf8_lossy(&output).lines() {
            match (line.split_once('\t'), verdicts.last_mut()) {
                (Some(("ok", _)), _) => verdicts.push(Ok(())),
                (Some((verdict @ ("invalid" | "unsigned"), _)), _) => verdicts.push(Err(verdict.to_owned())),
                (_, Some(Err(messages))) => *messages += &format!("\n{line}"),
                _ => {}
            }
        }
    }
    verdicts
}

/// Panics unless every container passes [`validate`].
pub fn assert_valid(files: &[PathBuf]) {
    assert_passed(files, validate(files));
}

pub fn assert_valid_with(version: Version, files: &[PathBuf]) {
    assert_passed(files, validate_with(version, files));
}

fn assert_passed(files: &[PathBuf], verdicts: Vec<Result<(), String>>) {
    assert!(!files.is_empty(), "there is nothing to validate");
    let complaint = |(file, verdict): (&PathBuf, Result<_, _>)| Some(format!("{}: {}", file.display(), verdict.err()?));
    let complaints: Vec<_> = files.iter().zip(verdicts).filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{} of {} are invalid:\n{}", complaints.len(), files.len(), complaints.join("\n"));
}

/// DXC's listings of the files, one after the other.
pub fn disassemble(files: &[PathBuf]) -> String {
    let list = |chunk: &[PathBuf]| {
        let is_recent = chunk.iter().any(|file| version_of(file) == Version::V1_9);
        dxref_with(if is_recent { Version::V1_9 } else { Version::V1_8 }, "disasm", chunk)
    };
    files.chunks(BATCH).map(list).collect()
}
