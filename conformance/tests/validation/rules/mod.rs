//! Rules by name: a valid listing is edited to break one, and DXC's assembler makes a container of it.

use std::{collections::BTreeSet, path::PathBuf};

use dixel_conformance::{Scratch, dxc::Version, dxref::dxref_with, in_repository};
use dixel_validator_shim::{rule, sign};

fn listing(version: Version, scratch: &Scratch, heading: &str) -> String {
    let (name, profile) = heading.split_once(' ').unwrap();
    let (file, entry) =
        if name.ends_with(".hlsl") { (format!("shaders/{name}"), "main") } else { ("rules/shaders.hlsl".into(), name) };
    let paths = [in_repository("conformance/tests/validation").join(file), scratch.path(entry)];
    let [source, output] = paths.each_ref().map(|path| path.to_str().unwrap());
    let arguments = [source, "-E", entry, "-Qstrip_reflect", "-Fo", output, "-T"].into_iter().chain(profile.split(' '));
    dxref_with(version, "compile", &Vec::from_iter(arguments));
    dxref_with(version, "disasm", &[output])
}

/// Each rule, and an unsigned container that breaks it.
fn broken(version: Version, scratch: &Scratch) -> Vec<(&'static str, PathBuf)> {
    let mut cases = Vec::new();
    for paragraph in include_str!("edits.txt").split("\n\n").skip(1) {
        let (heading, lines) = paragraph.split_once('\n').unwrap();
        let valid = match heading.split_once(", only in ") {
            Some((heading, only)) if only == version.name() => listing(version, scratch, heading),
            Some(_) => continue,
            // The same numbers then give the metadata the same names in both listings.
            None => listing(version, scratch, &format!("{heading} -validator-version 1.8")),
        };
        for line in lines.lines() {
            let (rule, edits) = line.split_once(" | ").unwrap();
            let texts: Vec<_> = edits.split(" | ").map(|text| text.replace("\\n", "\n")).collect();
            let text = texts.chunks(2).fold(valid.clone(), |text, pair| {
                assert!(text.contains(&pair[0]), "{rule}: {:?} is not in\n{text}", pair[0]);
                text.replace(&pair[0], &pair[1])
            });
            cases.push((rule, scratch.write(&format!("{}-{rule}.ll", cases.len()), text)));
        }
    }
    let output = dxref_with(version, "assemble", &cases.iter().map(|(_, file)| file).collect::<Vec<_>>());
    assert!(output.lines().filter(|line| line.starts_with("ok\t")).count() == cases.len(), "{output}");
    cases.into_iter().map(|(rule, file)| (rule, file.with_extension("ll.dxil"))).collect()
}

pub fn break_each(version: Version) {
    let cases = broken(version, &Scratch::new(&format!("rules-{}", version.name())));
    let theirs = dxref_with(version, "validate", &cases.iter().map(|(_, file)| file).collect::<Vec<_>>());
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
    let count = BTreeSet::from_iter(cases.iter().map(|&(rule, _)| rule)).len();
    println!("{count} of {} rules are broken one by one under {}, and named", rule::names().count(), version.name());
}

#[test]
fn the_manual_lists_the_rules_that_are_checked() {
    let manual = std::fs::read_to_string(in_repository("docs/validation.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Rules that are checked")).unwrap();
    let rows = section.lines().filter_map(|row| row.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | "));
    let listed = rows.flat_map(|(family, names)| names.split(", ").map(move |name| format!("{family}.{name}")));
    assert_eq!(listed.collect::<BTreeSet<_>>(), rule::names().map(String::from).collect());
}
