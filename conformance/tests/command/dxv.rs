//! `--dxv-path`, with Microsoft's validator behind a `dxv` of ours.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Command, Output},
};

use dixel_conformance::{Scratch, dxref, in_repository};
use dixel_container::{Assembler, Container, PartName};

#[test]
fn the_real_validators_verdict_and_messages_are_passed_on() {
    let scratch = Scratch::new("dxv path");
    let dxv = scratch.write("dxv", "#!/bin/sh\nexec \"$DXREF\" validate \"$1\"\n");
    fs::set_permissions(dxv, PermissionsExt::from_mode(0o755)).unwrap();
    let dixel = |arguments: &str| {
        let Output { status, stderr, .. } = Command::new(env!("CARGO"))
            .args(["run", "--quiet", "--manifest-path"])
            .arg(in_repository("Cargo.toml"))
            .args(["--"].into_iter().chain(arguments.split(' ')).chain(["--dxv-path"]))
            .arg(scratch.path(""))
            .env("DXREF", in_repository("conformance/tools/dxref/dxref"))
            .current_dir(scratch.path(""))
            .output()
            .unwrap();
        (status.code().unwrap(), String::from_utf8(stderr).unwrap())
    };

    scratch.write("a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    let (status, told) = dixel("a.wgsl -T cs_6_0 -Fo good");
    assert!(status == 0 && told.contains("ok\t"), "{told}");
    dxref::assert_valid(&[scratch.path("good")]);

    let (good, mut assembler) = (fs::read(scratch.path("good")).unwrap(), Assembler::default());
    for &(name, data) in Container::read(&good).unwrap().parts().iter().filter(|it| it.0 != PartName::PIPELINE_STATE) {
        assembler.part(name, |out| out.extend(data));
    }
    scratch.write("bad", assembler.finish());
    let (status, told) = dixel("validate bad");
    assert!(status == 1 && told.contains("Missing part 'Pipeline State Validation' required by module"), "{told}");
}
