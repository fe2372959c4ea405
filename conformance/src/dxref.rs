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

/// For each container, whether it is valid and carries the digest that the validator computes, or else why not.
pub fn validate(files: &[PathBuf]) -> Vec<Result<(), String>> {
    let mut verdicts = Vec::new();
    while verdicts.len() < files.len() {
        let rest = &files[verdicts.len()..];
        let call = || run(command().arg("validate").args(rest.iter().take(BATCH))).stdout;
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
    assert!(!files.is_empty(), "there is nothing to validate");
    let complaint = |(file, verdict): (&PathBuf, Result<_, _>)| Some(format!("{}: {}", file.display(), verdict.err()?));
    let complaints: Vec<_> = files.iter().zip(validate(files)).filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{} of {} are invalid:\n{}", complaints.len(), files.len(), complaints.join("\n"));
}

/// DXC's listings of the files, one after the other.
pub fn disassemble(files: &[PathBuf]) -> String {
    files.chunks(BATCH).map(|chunk| dxref("disasm", chunk)).collect()
}
