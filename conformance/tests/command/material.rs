//! The example that turns a material graph into a pixel shader, drawn beside its twin from DXC.

use std::path::Path;

use dixel_conformance::{Scratch, dxref, dxrun, in_repository, run_example};
use serde_json::{Value, json};

use crate::compile_both;

const SIDE: usize = 16;

/// A dome that fills the target.
const VERTEX: &str = "void main(uint id : SV_VertexID, out float3 position : POSITION, out float3 normal : NORMAL,
    out float2 place : TEXCOORD, out float4 clip : SV_Position) {
    clip = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    position = float3(clip.xy, 0); normal = float3(clip.xy * 0.5, -1); place = clip.xy * 0.5 + 0.5; }";

fn bits(numbers: &[f32]) -> Vec<u32> {
    numbers.iter().map(|number| number.to_bits()).collect()
}

fn light(position: [f32; 3], direction: [f32; 3], kind: u32, color: [f32; 3]) -> Vec<u32> {
    [bits(&position), bits(&[6.0]), bits(&direction), vec![kind], bits(&color), bits(&[3.0, 0.95, 0.7])].concat()
}

fn draw(vertex: &Path, pixel: &Path, material: &[u32]) -> Vec<f64> {
    let scene = [bits(&[0.2, 0.1, -3.0]), vec![3], bits(&[0.3, 0.4, 0.6, 1.5, 0.1, 0.08, 0.05, 0.02])].concat();
    let lights = [
        light([0.0; 3], [0.0, -0.6, 0.8], 0, [1.0, 0.9, 0.8]),
        light([0.7, 0.5, -1.0], [0.0; 3], 1, [0.9, 0.2, 0.1]),
        light([-0.5, -0.4, -1.5], [0.0, 0.0, 1.0], 2, [0.1, 0.3, 1.0]),
    ];
    let texels = Vec::from_iter((0..64).map(|index| f64::from(index * 7 % 16) / 16.0));
    let job = json!({
        "draw": {"vertices": 3},
        "samplers": [{"register": "s0", "min": "linear", "mag": "linear"}],
        "resources": [
            {"register": "b0", "type": "u32", "data": material},
            {"register": "b1", "type": "u32", "data": scene},
            {"register": "t0", "type": "f32", "channels": 4, "size": [4, 4], "data": texels},
            {"register": "t8", "type": "u32", "data": lights.concat()},
            {"register": "o0", "type": "f32", "channels": 4, "size": [SIDE, SIDE], "count": 4 * SIDE * SIDE},
        ],
    });
    dxrun::outputs(&[vertex, pixel], &job)[0].iter().map(Value::as_f64).map(Option::unwrap).collect()
}

#[test]
fn the_material_example_draws_what_its_twin_does() {
    let scratch = Scratch::new("material");
    let printed = run_example("material_graph", &scratch);
    assert!(printed.starts_with("node 6: `call`: "), "{printed}");
    dxref::assert_valid(&[scratch.path("material.dxil")]);
    let twin = (in_repository("examples/material/twin.hlsl"), "-T ps_6_0".to_owned());
    let both = compile_both(&scratch, &[(scratch.write("dome.hlsl", VERTEX), "-T vs_6_0".to_owned()), twin]);
    let [vertex, twin] = [0, 1].map(|index| both[index].1.clone().unwrap());

    let filled = std::fs::read(scratch.path("material.bin")).unwrap();
    let filled = Vec::from_iter(filled.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
    let ours = draw(&vertex, &scratch.path("material.dxil"), &filled);
    let theirs = draw(&vertex, &twin, &bits(&[0.9, 0.8, 0.7, 0.6, 0.1, 0.4, 0.05, 0.45, 0.2, 0.0, 0.0, 0.0]));
    let worst = ours.iter().zip(&theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max);
    assert!(ours.len() == 4 * SIDE * SIDE && worst < 1e-5, "the images differ by up to {worst}");
    let reds = || ours.iter().step_by(4).copied();
    assert!(reds().fold(0.0, f64::max) - reds().fold(1.0, f64::min) > 0.3, "the image is flat");
}
