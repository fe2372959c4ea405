//! Rules by name: a valid listing is edited to break one, and DXC's assembler makes a container of it.

use std::{collections::BTreeSet, path::PathBuf};

use dixel_conformance::{Scratch, dxref::dxref, in_repository};
use dixel_validator_shim::{rule, sign};

fn listing(scratch: &Scratch, heading: &str) -> String {
    let (entry, profile) = heading.split_once(' ').unwrap();
    let paths = [in_repository("conformance/tests/validation/rules/shaders.hlsl"), scratch.path(entry)];
    let [source, output] = paths.each_ref().map(|path| path.to_str().unwrap());
    dxref("compile", &[source, "-E", entry, "-T", profile, "-Qstrip_reflect", "-Fo", output]);
    dxref("disasm", &[output])
}

/// Each rule, and an unsigned container that breaks it.
fn broken(scratch: &Scratch) -> Vec<(&'static str, PathBuf)> {
    let mut cases = Vec::new();
    for paragraph in include_str!("edits.txt").split("\n\n").skip(1) {
        let (heading, lines) = paragraph.split_once('\n').unwrap();
        let valid = listing(scratch, heading);
        for line in lines.lines() {
            let (rule, edits) = line.split_once(" | ").unwrap();
            let texts: Vec<_> = edits.split(" | ").map(|text| text.replace("\\n", "\n")).collect();
            let text = texts.chunks(2).fold(valid.clone(), |text, pair| {
                assert!(text.contains(&pair[0]), "{rule}: {:?} is not in\n{text}", pair[0]);
                text.replace(&pair[0], &pair[1])
            });
            cases.push((rule, scratch.write(&format!("{rule}.ll"), text)));
        }
    }
    let output = dxref("assemble", &cases.iter().map(|(_, file)| file).collect::<Vec<_>>());
    assert!(output.lines().filter(|line| line.starts_with("ok\t")).count() == cases.len(), "{output}");
    cases.into_iter().map(|(rule, file)| (rule, file.with_extension("ll.dxil"))).collect()
}

#[test]
fn a_broken_rule_is_named() {
    let cases = broken(&Scratch::new("rules"));
    let theirs = dxref("validate", &cases.iter().map(|(_, file)| file).collect::<Vec<_>>());
    let mut wrong = Vec::new();
    for (rule, file) in &cases {
        let ours = sign(&mut std::fs::read(file).unwrap()).err();
        if !theirs.contains(&format!("invalid\t{}\n", file.display())) {
            wrong.push(format!("{rule}: dxil.dll does not refuse it"));
        } else if !ours.iter().flatten().any(|fault| fault.rule() == Some(rule)) {
            wrong.push(format!("{rule}: we find {ours:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    println!("{} of {} rules are broken one by one, and named", cases.len(), rule::names().count());
}

#[test]
fn the_manual_lists_the_rules_that_are_checked() {
    let manual = std::fs::read_to_string(in_repository("docs/validation.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Rules that are checked")).unwrap();
    let rows = section.lines().filter_map(|row| row.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | "));
    let listed = rows.flat_map(|(family, names)| names.split(", ").map(move |name| format!("{family}.{name}")));
    assert_eq!(listed.collect::<BTreeSet<_>>(), rule::names().map(String::from).collect());
}
