//! The way that the other tests ask DXC.

use std::time::Duration;

use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    job::{Job, Outcome},
};

const SHADER: &str = "#include \"size.h\"\n[numthreads(SIZE, 1, 1)] void main() {}";

#[test]
fn cached_results_follow_the_includes() {
    let scratch = Scratch::new("dxc-includes");
    std::fs::create_dir(scratch.path("far")).unwrap();
    let job = Job::new(&scratch.write("main.hlsl", SHADER), ["-T", "cs_6_0", "-I", "far"]);
    let width = || dixel::reflect(&dxc::compile(Version::V1_8, &job).unwrap()).unwrap().threads.unwrap()[0];
    assert!(matches!(dxc::compile(Version::V1_8, &job), Outcome::Refused(message) if message.contains("size.h")));
    for (file, size) in [("far/size.h", 2), ("far/size.h", 3), ("size.h", 4)] {
        scratch.write(file, format!("#define SIZE {size}"));
        assert_eq!([width(), width()], [size; 2]);
    }
}

#[test]
fn the_versions_are_two() {
    let source = Scratch::new("dxc-versions").write("main.hlsl", "[numthreads(1, 1, 1)] void main() {}");
    let job = Job::new(&source, ["-T", "cs_6_9"]);
    assert!(matches!(dxc::compile(Version::V1_8, &job), Outcome::Refused(_)));
    assert!(matches!(dxc::compile(Version::V1_9, &job), Outcome::Compiled(_)));
}

#[test]
fn a_crash_or_a_hang_loses_no_other_job() {
    let scratch = Scratch::new("dxc-failures");
    let doublings: String = (1..40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    let jobs = [
        ("overflows", format!("static int x = {}1;", "- ".repeat(200_000))),
        ("hangs", format!("#define M0\n{doublings}M39\n")),
        ("compiles", String::new()),
    ]
    .map(|(name, start)| {
        let source = scratch.write(&format!("{name}.hlsl"), start + "[numthreads(1, 1, 1)] void main() {}");
        Job { limit: Duration::from_secs(3), ..Job::new(&source, ["-T", "cs_6_0"]) }
    });
    let outcomes = dxc::compile_all(Version::V1_8, &jobs);
    assert!(matches!(outcomes[..], [Outcome::Crashed(_), Outcome::Hung, Outcome::Compiled(_)]), "{outcomes:?}");
}
