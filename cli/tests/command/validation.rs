//! `dixel validate`, `sign` and `dump`, and validation while compiling.

use dixel_container::{Assembler, Container, PartName, pack::PackWriter};

use crate::{Folder, WGSL};

/// A folder with `good`, the same `unsigned`, and a signed `bad` that claims a feature which it does not use.
fn containers() -> Folder {
    let folder = Folder::with("a.wgsl", WGSL);
    let good = folder.compile("a.wgsl -T cs_6_0");
    let mut assembler = Assembler::default();
    for &(name, data) in Container::read(&good).unwrap().parts() {
        assembler
            .part(name, |out| out.extend(if name == PartName::FEATURES { &[1, 0, 0, 0, 0, 0, 0, 0] } else { data }));
    }
    folder.write("bad", assembler.finish());
    folder.write("unsigned", [&good[..4], &[0; 16], &good[20..]].concat());
    folder.write("good", good);
    folder
}

#[test]
fn every_file_and_every_entry_is_validated() {
    let folder = containers();
    assert_eq!(folder.run("validate good good").succeeded().stderr, "");
    let told = folder.run("validate bad missing good unsigned").failed(1, "Container.PartMatches").stderr;
    let names: Vec<_> = told.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(names, ["bad", "missing", "unsigned"]);

    let (good, bad, mut writer) = (folder.read("good"), folder.read("bad"), PackWriter::default());
    for (value, container) in [("1", &bad), ("2", &good), ("3", &bad)] {
        writer.add("a", &[("X", value)], container).unwrap();
    }
    let mut pack = writer.finish().unwrap();
    *pack.last_mut().unwrap() ^= 1;
    folder.write("a.dxpack", pack);
    folder.run("validate a.dxpack").failed(1, "a X=1: ").failed(1, "`a X=2` is damaged").failed(1, "a X=3: ");
}

#[test]
fn only_a_valid_container_is_signed() {
    let folder = containers();
    let [good, bad, unsigned] = ["good", "bad", "unsigned"].map(|name| folder.read(name));
    folder.run("sign unsigned -Fo copy").succeeded();
    folder.run("sign /Fojoined unsigned").succeeded();
    assert!(folder.read("copy") == good && folder.read("joined") == good && folder.read("unsigned") == unsigned);
    folder.run("sign unsigned").succeeded();
    folder.run("sign bad").failed(1, "Container.PartMatches");
    folder.run("sign bad -Fo copy").failed(1, "bad: ");
    assert!(folder.read("unsigned") == good && folder.read("bad") == bad && folder.read("copy") == good);
}

#[test]
fn the_listing_is_printed_written_or_dumped() {
    let folder = containers();
    let listing = folder.run("dump good").succeeded().stdout;
    assert!(listing.contains("define void @main()"), "{listing}");
    assert_eq!(folder.run("a.wgsl -T cs_6_0").succeeded().stdout, listing);
    assert_eq!(folder.run("a.wgsl -T cs_6_0 -Fc a.ll").succeeded().stdout, "");
    assert_eq!(folder.text("a.ll"), listing);
    folder.run("dump a.wgsl").failed(1, "a.wgsl: not a shader container");
}

#[test]
fn a_library_for_linking_is_not_validated() {
    let folder = Folder::with("a.dix", include_str!("../../../tests/shaders/exports.dix"));
    assert!(!dixel::reflect(&folder.compile("a.dix -T lib_6_x")).unwrap().is_signed);
}

/// `conformance/` tries this with a real validator.
#[cfg(unix)]
#[test]
fn dxv_has_the_last_word() {
    let folder = containers();
    for (name, program) in [("yes; $x", "/bin/true"), ("no", "/bin/false")] {
        std::fs::create_dir(folder.path(name)).unwrap();
        std::os::unix::fs::symlink(program, folder.path(name).join("dxv")).unwrap();
    }
    folder.spawn(crate::DIXEL, &["a.wgsl", "-Tcs_6_0", "-Fo", "x", "--dxv-path", "yes; $x"]).succeeded();
    folder.run("a.wgsl -T cs_6_0 -Vd -Fo y --dxv-path no").failed(1, "dxv refuses");
    folder.run("a.wgsl -T cs_6_0 -Fo y --dxv-path gone").failed(1, "gone/dxv");
    folder.run("validate good --dxv-path no").failed(1, "good: dxv refuses");
    assert!(folder.path("x").exists() && !folder.path("y").exists());
}

#[test]
fn validation_changes_no_byte() {
    let folder = containers();
    let module = folder.run("a.wgsl -T cs_6_0 -fcgl").stdout.parse().unwrap();
    let checked = dixel::Compiler::new().with_validation().compile(&module, None, "cs_6_0".parse().unwrap());
    assert!(checked.unwrap() == folder.read("good") && folder.compile("a.wgsl -T cs_6_0 -Vd") == folder.read("good"));
}
