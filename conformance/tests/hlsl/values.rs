//! Shaders that check their own results. DXC's output must pass too, which keeps the expected values honest.

use dixel_conformance::{Scratch, dxref, dxrun, in_parallel};
use serde_json::json;

use crate::{Case, compile_with_dxc};

/// How many checks ran, and the lines of those that failed.
fn run(container: &std::path::Path) -> (u32, Vec<u32>) {
    let counting = |count: u32| (0..count).collect::<Vec<_>>();
    let job = json!({
        "dispatch": [1, 1, 1],
        "resources": [
            {"register": "u0", "type": "u32", "count": 100},
            {"register": "u1", "type": "u32", "count": 64},
            {"register": "u2", "type": "u32", "count": 56},
            {"register": "t0", "type": "u32", "data": counting(64)},
            {"register": "t1", "type": "f32", "size": [4, 4], "data": counting(16)},
            {"register": "b0", "type": "f32", "data": counting(64)},
        ],
        "samplers": [{"register": "s0", "min": "nearest", "mag": "nearest", "mip": "nearest", "address": "clamp"}],
    });
    let report = dxrun::words(&dxrun::outputs(&[container], &job)[0]);
    (report[0], report[2..][..report[1] as usize].to_vec())
}

#[test]
fn shaders_compute_what_they_expect() {
    let (scratch, cases) = (Scratch::new("hlsl-values"), Case::all_in("conformance/tests/hlsl/values"));
    let ours: Vec<_> = cases.iter().map(|case| case.compile(&scratch)).collect();
    dxref::assert_valid(&ours);
    let pairs: Vec<_> = ours.into_iter().zip(compile_with_dxc(&scratch, &cases)).collect();
    let faults = in_parallel(&pairs, |(ours, theirs)| {
        let (own, reference) = (run(ours), run(theirs.as_ref().expect("DXC compiles it")));
        let is_right = own == reference && own.0 > 0 && own.1.is_empty();
        (!is_right).then(|| format!("{}: (checks, failing lines) are {own:?}; with DXC, {reference:?}", ours.display()))
    });
    assert_eq!(faults.into_iter().flatten().collect::<Vec<_>>(), [""; 0]);
}
