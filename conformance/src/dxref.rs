//! Microsoft's validator, and DXC's listings and reflection.

use std::{ffi::OsStr, path::PathBuf, process::Command, sync::Once};

use crate::run;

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
