//! Whole shaders against known values.

use std::path::PathBuf;

use dixel::ir::{Binding, Builder, EntryPoint, Pipeline, ResourceType, Type};
use dixel_conformance::{Scratch, corpus, dxc, dxrun, job::Job, run_example, target};
use half::f16;
use serde_json::json;

fn example(scratch: &Scratch, file: &str, entry: &str) -> PathBuf {
    let case = corpus::own()
        .into_iter()
        .find(|case| case.file.ends_with(file) && case.entry.as_deref() == Some(entry))
        .unwrap();
    scratch.write(&format!("{entry}.dxil"), case.compile(case.target()))
}

#[test]
fn prefix_sum() {
    let numbers: Vec<u32> = (0..512).map(|index| index * 7 % 23).collect();
    let totals: Vec<u32> = (0..512).map(|index| numbers[index / 256 * 256..=index].iter().sum()).collect();
    let job = json!({"dispatch": [2, 1, 1], "resources": [{"register": "u0", "type": "u32", "data": numbers, "expect": totals}]});
    dxrun::outputs(&[&example(&Scratch::new("prefix-sum"), "prefix_sum.wgsl", "main")], &job);
}

#[test]
fn textured_triangle() {
    let scratch = Scratch::new("triangle");
    // Doubled by the transform, the triangle covers the pixels below the falling diagonal of a 4 by 4 target.
    let attribute =
        |index, data: &[f32]| json!({"semantic": "LOC", "index": index, "type": "f32", "channels": 2, "data": data});
    let attributes =
        [attribute(0, &[-0.5, 0.55, 0.55, -0.5, -0.5, -0.5]), attribute(1, &[0.0, -0.05, 1.05, 1.0, 0.0, 1.0])];
    let texel = |x: usize, y: usize| [1.0 + x as f32, 3.0 + y as f32, 5.0, 1.0];
    let tinted = |[r, g, b, a]: [f32; 4]| [r * 2.0, g, b * 0.5, a];
    let expected = (0..16)
        .flat_map(|index| if index % 4 <= index / 4 { tinted(texel(index % 4 / 2, index / 8)) } else { [0.0; 4] });
    let job = json!({
        "draw": {"vertices": 3, "attributes": attributes},
        "samplers": [{"register": "s2", "min": "nearest", "mag": "nearest"}],
        "resources": [
            {"register": "b0", "type": "f32", "data": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 1, 0.5, 1]},
            {"register": "t1", "type": "f32", "channels": 4, "size": [2, 2], "data": (0..4).flat_map(|at| texel(at % 2, at / 2)).collect::<Vec<_>>()},
            {"register": "o0", "type": "f32", "channels": 4, "size": [4, 4], "count": 64, "expect": expected.collect::<Vec<_>>()},
        ],
    });
    dxrun::outputs(
        &[&example(&scratch, "triangle.wgsl", "vertex"), &example(&scratch, "triangle.wgsl", "fragment")],
        &job,
    );
}

#[test]
fn the_fmod_example() {
    let scratch = Scratch::new("fmod-example");
    run_example("fmod", &scratch);
    let angles =
        json!({"register": "u0", "type": "f32", "data": [45, 450, -450, 720], "expect": [45, 90, -90, 0], "abs": 1e-4});
    dxrun::outputs(&[&scratch.path("fmod.dxil")], &json!({"dispatch": [1, 1, 1], "resources": [angles]}));
}

/// Thread `i` reads two vectors from words `8i` and `8i + 4`, and writes their `fmod` at word `4i`.
fn fmod_module(scalar: Type, width: u32) -> dixel::Result<dixel::ir::Module> {
    let mut b = Builder::new();
    let input = b.resource("input", ResourceType::raw_buffer(), Binding::new(0, 0))?;
    let output = b.resource("output", ResourceType::raw_buffer().writable(), Binding::new(0, 0))?;
    let main = b.begin_function("main", &[], Type::VOID)?;
    let (index, stored) = (b.thread_index_in_group()?, Type::F32.vector(width));
    let mut operand = |offset: u32| {
        let at = b.mad(index, 32u32, offset)?;
        b.buffer_load(stored, input, at, None).and_then(|loaded| b.convert(scalar.vector(width), loaded))
    };
    let (x, y) = (operand(0)?, operand(16)?);
    let (result, at) = (b.fmod(x, y).and_then(|result| b.convert(stored, result))?, b.mul(index, 16u32)?);
    b.buffer_store(output, at, result, None)?;
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [64, 1, 1] }))?;
    b.finish()
}

#[test]
fn fmod_has_the_bits_of_dxcs_at_every_width_and_sign() {
    let (scratch, mut rng) = (Scratch::new("fmod"), fastrand::Rng::with_seed(1));
    let edges = [0.0, 1.0, 3.0, 0.1, 1e-4, 6e4, f32::INFINITY];
    let mut number = |word: usize| {
        let magnitude = if rng.u32(..4) == 0 { edges[rng.usize(..edges.len())] } else { 50.0 * rng.f32() };
        // The thread's two low bits choose the operands' signs.
        f16::from_f32(if (word / 8) >> (word / 4 % 2) & 1 == 0 { magnitude } else { -magnitude }).to_f32().to_bits()
    };
    let input: Vec<_> = (0..512).map(&mut number).collect();
    for (scalar, name, flag) in
        [(Type::F32, "float", ""), (Type::F16, "min16float", ""), (Type::F16, "half", " -enable-16bit-types")]
    {
        for width in 1..=4 {
            let (target, stem) = (target(&format!("cs_6_2{flag}")), format!("{name}{width}"));
            let load = |offset| format!("({stem})input.Load<float{width}>(32 * index + {offset})");
            let hlsl = format!(
                "ByteAddressBuffer input : register(t0); RWByteAddressBuffer output : register(u0);
                 [numthreads(64, 1, 1)] void main(uint index : SV_GroupIndex) {{ output.Store(16 * index, (float{width})fmod({}, {})); }}",
                load(0),
                load(16),
            );
            let source = scratch.write(&format!("{stem}.hlsl"), hlsl);
            let theirs = dxc::compile(dxc::Version::V1_8, &Job::for_target(&source, Some("main"), target));
            let theirs = scratch.write(&format!("{stem}.dxc.dxil"), theirs.unwrap());
            let ours = scratch.compile(&stem, &fmod_module(scalar, width).unwrap(), target);
            let [ours, theirs] = [ours, theirs].map(|shader| dxrun::map_words(&shader, &input, 256));
            assert!(
                ours.iter().any(|&word| f32::from_bits(word) < 0.0)
                    && ours.iter().any(|&word| f32::from_bits(word) > 0.0)
            );
            assert_eq!(ours, theirs, "{stem}");
        }
    }
}
