//! Our listing against DXC's, which also shows that the reader decodes what LLVM does.

use dixel_conformance::{dxc::Version, dxref};

use crate::containers;

/// The module's lines without comments. Types come last and only if they are used: DXC lists those that it meets.
///
/// LLVM merges equal metadata nodes, which dixel may write twice. So their numbers agree only in DXC's containers.
fn code(listing: &str, has_metadata: bool) -> Vec<&str> {
    let lines = listing.lines().skip_while(|line| !line.starts_with("target ")).filter(|line| !line.starts_with(';'));
    let lines = lines.map(|line| line.split_once("  ; ").map_or(line, |(code, _)| code).trim_end());
    let lines = lines.filter(|line| has_metadata || !line.starts_with('!'));
    let lines = lines.map(|line| line.split_once(", !").filter(|_| !has_metadata).map_or(line, |(code, _)| code));
    let (mut types, rest): (Vec<_>, Vec<_>) =
        lines.filter(|line| !line.is_empty()).partition(|line| line.starts_with('%'));
    let mut kept = rest;
    let is_named = |line: &str, kept: &[&str]| {
        let name = line.split(" = ").next().unwrap();
        let goes_on = |after: &str| after.starts_with(|next: char| next.is_alphanumeric() || "._".contains(next));
        kept.iter().any(|user| user.split(name).skip(1).any(|after| !goes_on(after)))
    };
    types.sort_unstable();
    while let Some(position) = types.iter().position(|line| is_named(line, &kept)) {
        kept.push(types.remove(position));
    }
    kept
}

pub fn compare(version: Version) {
    // DXC lists the debug module in place of the real one.
    let plain: Vec<_> =
        containers::all(version).iter().filter(|it| !it.bytes.windows(4).any(|name| name == b"ILDB")).collect();
    let theirs = dxref::disassemble(&plain.iter().map(|it| it.file.clone()).collect::<Vec<_>>());
    let theirs: Vec<_> = theirs.split("; file ").skip(1).collect();
    assert_eq!(theirs.len(), plain.len());
    for (container, theirs) in plain.iter().zip(theirs) {
        let ours = dixel_validator_shim::disassemble(&container.bytes, &[]).unwrap();
        let [ours, theirs] = [&ours, theirs].map(|listing| code(listing, container.is_from_dxc));
        ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{}", container.file.display()));
        assert!(ours.len() == theirs.len() && !ours.is_empty(), "{}", container.file.display());
    }
}
