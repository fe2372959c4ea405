//! DXC's linker joins our libraries with each other and with DXC's, and the result computes what it should.
//!
//! It cannot join even DXC's own if they pass a matrix of `bool` or of one column, or a resource in a struct.

use std::path::{Path, PathBuf};

use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    dxref, dxrun, in_parallel, in_repository,
    job::{Job, Outcome},
    ours,
};
use serde_json::json;

/// The flags of the libraries, and the profile that they are linked to.
const TARGETS: [(&str, &str); 4] = [
    ("-T lib_6_3", "cs_6_3"),
    ("-T lib_6_3 -Zpr", "cs_6_3"),
    ("-T lib_6_6", "cs_6_6"),
    ("-T lib_6_x -D RESOURCES", "cs_6_6"),
];

/// DXC's libraries then name no compiler. With a name, the linker wants one of them first.
const NAMELESS: &str = "-validator-version 1.7";

struct Libraries {
    ours: PathBuf,
    dxcs: PathBuf,
    /// A library for offline linking always has a name.
    nameless: Option<PathBuf>,
}

fn compile(scratch: &Scratch, name: &str, flags: &str) -> Libraries {
    let job = Job::new(&in_repository(&format!("conformance/tests/libraries/{name}.hlsl")), flags.split(' '));
    let keep = |maker: &str, outcome: Outcome| scratch.write(&format!("{name}-{maker}.dxil"), outcome.unwrap());
    let nameless = || keep("nameless", dxc::compile(Version::V1_8, &job.clone().with(NAMELESS.split(' '))));
    Libraries {
        ours: keep("dixel", ours::compile(&job)),
        dxcs: keep("dxc", dxc::compile(Version::V1_8, &job)),
        nameless: (!flags.contains("lib_6_x")).then(nameless),
    }
}

/// How many checks ran, and the lines of those that failed.
fn run(shader: &Path) -> (u32, Vec<u32>) {
    let counting: Vec<_> = (0..64).collect();
    let job = json!({
        "dispatch": [1, 1, 1],
        "resources": [
            {"register": "u0", "type": "u32", "count": 100},
            {"register": "u2", "type": "u32", "count": 4},
            {"register": "t0", "type": "u32", "data": counting},
            {"register": "b0", "type": "f32", "data": counting},
        ],
    });
    let report = dxrun::words(&dxrun::outputs(&[shader], &job)[0]);
    (report[0], report[2..][..report[1] as usize].to_vec())
}

fn link_and_run(output: &Path, profile: &str, libraries: [&Path; 2]) -> Result<u32, String> {
    let said = dxref::dxref("link", &[output, profile.as_ref(), "main".as_ref(), libraries[0], libraries[1]]);
    if !said.starts_with("ok") {
        return Err(said);
    }
    dxref::validate(&[output.to_owned()]).remove(0)?;
    match run(output) {
        (checks, failures) if failures.is_empty() => Ok(checks),
        (_, failures) => Err(format!("the checks on lines {failures:?} fail")),
    }
}

#[test]
fn libraries_link_in_every_pairing_and_order() {
    let mut faults = Vec::new();
    for (number, (flags, profile)) in TARGETS.into_iter().enumerate() {
        let scratch = Scratch::new(&format!("libraries-{number}"));
        let [caller, callee] = ["caller", "callee"].map(|name| compile(&scratch, name, flags));
        let expected = link_and_run(&scratch.path("reference.dxil"), profile, [&caller.dxcs, &callee.dxcs]).unwrap();
        assert!(expected > 20);

        let mut orders = Vec::<[&Path; 2]>::new();
        for (one, other) in [(&caller, &callee), (&callee, &caller)] {
            orders.extend([[&*one.ours, &other.ours], [&one.dxcs, &other.ours]]);
            orders.extend(other.nameless.iter().flat_map(|dxcs| [[&*one.ours, dxcs], [dxcs, &one.ours]]));
        }
        let orders = Vec::from_iter(orders.into_iter().enumerate());
        let outcomes = in_parallel(&orders, |&(number, libraries)| {
            let outcome = link_and_run(&scratch.path(&format!("{number}.dxil")), profile, libraries);
            (outcome != Ok(expected)).then(|| format!("{flags}, {libraries:?}: {outcome:?}"))
        });
        faults.extend(outcomes.into_iter().flatten());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
