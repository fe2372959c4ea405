//! A reproducer for each shape in `dxil-writer/src/quirks.rs`. Without its shape, the software GPU fails on it.

use dixel_conformance::{Scratch, dxref, dxrun};
use serde_json::json;

/// Runs `answer` for each of four threads. The constant buffer holds 0, 1, 2 and so on, padding included.
fn run(name: &str, functions: &str) -> Vec<u32> {
    let source = format!(
        "RWByteAddressBuffer output; cbuffer Constants {{ uint3 points[5]; }};
        {functions}
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{ output.Store(4 * i, answer(i)); }}"
    );
    let scratch = Scratch::new(name);

    let compiled = dixel::Compiler::new().compile_file(["quirk.hlsl", "-Tcs_6_0"], |_| Ok(source.clone().into_bytes()));
    let shader = scratch.write("quirk.dxil", compiled.unwrap().output);
    dxref::assert_valid(std::slice::from_ref(&shader));
    let counting: Vec<u32> = (0..20).collect();
    let resources =
        json!([{"register": "b0", "type": "u32", "data": counting}, {"register": "u0", "type": "u32", "count": 4}]);
    dxrun::words(&dxrun::outputs(&[&shader], &json!({"dispatch": [1, 1, 1], "resources": resources}))[0])
}

#[test]
fn single_level_exits() {
    let functions = "uint answer(uint i) {
        uint sum = 0;
        [loop] for (uint a = 0; a < 3; a++) {
            switch (a + i) {
            case 1: continue;
            case 2: [loop] for (uint b = 0; b < 3; b++) { if (b + a == 3) return sum + 50; sum += 2; } break;
            case 4: if (sum > 9) return 7; continue;
            }
            sum += 10;
        }
        return sum;
    }";
    assert_eq!(run("single-level-exits", functions), [62, 54, 7, 7]);
}

#[test]
fn exit_blocks() {
    let functions = "uint answer(uint i) {
        uint n = 0;
        [loop] for (;;) {
            if (n > 40) break;
            n += 1;
            [loop] for (;;) { n += 2; if (n % 5 == i) break; }
        }
        return n;
    }";
    assert_eq!(run("exit-blocks", functions), [45, 41, 42, 43]);
}

#[test]
fn backward_stores() {
    // The branches change nothing, but keep the copy from being read through.
    let functions = "uint answer(uint i) {
        uint3 copy[5];
        [branch] if (i > 8) return 0; else if (i != 7) copy = points;
        return copy[i].x + 100 * copy[i].z;
    }";
    assert_eq!(run("backward-stores", functions), [200, 604, 1008, 1412]);
}
