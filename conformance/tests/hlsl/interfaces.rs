//! What engines hard-code: signatures, registers, and the layout of constant buffers.

use std::path::Path;

use dixel_conformance::{Scratch, corpus, dxref};
use dixel_container::{Container, PartName};

use crate::{Case, compile_with_dxc};

const PARTS: [PartName; 4] =
    [PartName::INPUTS, PartName::OUTPUTS, PartName::PATCH_OR_PRIMITIVE, PartName::ROOT_SIGNATURE];

fn interface(file: &Path) -> Vec<String> {
    let bytes = std::fs::read(file).unwrap();
    let (container, shader) = (Container::read(&bytes).unwrap(), dixel::reflect(&bytes).unwrap());
    let mut lines = Vec::from(PARTS.map(|part| format!("{part} {:02x?}", container.part(part))));
    lines.push(format!("{:?}", shader.threads));
    lines.extend(shader.resources.iter().map(|resource| format!("{resource:?}")));
    lines.extend(shader.exports.iter().map(|export| format!("{export:?}")));
    lines.extend(shader.subobjects);
    for buffer in &shader.constant_buffers {
        lines.push(format!("{} {}", buffer.name, buffer.bytes));
        lines.extend(buffer.variables.iter().map(|variable| format!("{} {variable:?}", buffer.name)));
    }
    lines
}

fn assert_same_interfaces(scratch: &str, cases: &[Case]) {
    let scratch = Scratch::new(scratch);
    let ours: Vec<_> = cases.iter().map(|case| case.compile(&scratch)).collect();
    dxref::assert_valid(&ours);
    let mut differences = Vec::new();
    for (ours, theirs) in ours.iter().zip(compile_with_dxc(&scratch, cases)) {
        let theirs = theirs.unwrap_or_else(|| panic!("DXC refuses {}", ours.display()));
        for (one, other) in [(ours, &theirs), (&theirs, ours)] {
            let (own, others) = (interface(one), interface(other));
            let lone = own.iter().filter(|line| !others.contains(line));
            differences.extend(lone.map(|line| format!("only {}: {line}", one.display())));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn packing_and_registers_equal_dxcs() {
    assert_same_interfaces("hlsl-interfaces", &Case::all_in("conformance/tests/hlsl/interfaces"));
}

#[test]
fn every_stage_has_dxcs_interface() {
    let twins = corpus::twins().into_iter().map(|case| Case {
        flags: format!("{} -validator-version 1.8", case.job().arguments[1..].join(" ")),
        source: case.file,
    });
    assert_same_interfaces("hlsl-twins", &twins.collect::<Vec<_>>());
}
