//! Compiles a shader of each text language, for `.ci/embedding` to compare between an optimised build and a wasm one.

use std::{fmt::Write, io, path::Path};

fn open(path: &Path) -> io::Result<Vec<u8>> {
    Ok(Vec::from(match path.to_str() {
        Some("blur.hlsl") => include_str!("../../examples/pipeline/blur.hlsl"),
        Some("kernel.hlsli") => include_str!("../../examples/pipeline/include/kernel.hlsli"),
        Some("triangle.wgsl") => include_str!("../../examples/shaders/triangle.wgsl"),
        Some("prefix_sum.wgsl") => include_str!("../../examples/shaders/prefix_sum.wgsl"),
        Some("rays.dix") => include_str!("../shaders/ray_tracing.dix"),
        Some("folded.comp") => {
            "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer B { float x; };
             void main() { x = pow(sin(0.7), 1.3); }"
        }
        Some("folded.hlsl") => {
            "RWBuffer<float4> b; [numthreads(1, 1, 1)]
             void main() { b[0] = float4(sin(0.7), exp(1.3), pow(2.1, 0.3), asfloat(uint(0x123456789abull >> 9))); }"
        }
        // Its tables of which outputs depend on which inputs take more than one pass.
        Some("loop.hlsl") => {
            "float2 main(float2 a : A, uint n : N) : SV_Target { while (n--) a.x *= a.x + 1; return a; }"
        }
        _ => return Err(io::ErrorKind::NotFound.into()),
    }))
}

fn main() {
    let (mut compiler, mut text) = (dixel::Compiler::new(), "containers:".to_owned());
    for line in [
        "blur.hlsl -T cs_6_6 -DRADIUS=3",
        "folded.hlsl -T cs_6_0",
        "loop.hlsl -T ps_6_0",
        "triangle.wgsl -T vs_6_0",
        "triangle.wgsl -T ps_6_0",
        "prefix_sum.wgsl -T cs_6_0",
        "folded.comp -T cs_6_0",
        "rays.dix -T lib_6_5",
        "blur.hlsl -T cs_6_6 -DRADIUS=3 -spirv",
        "folded.hlsl -T cs_6_0 -spirv",
    ] {
        let container = compiler.compile_file(line.split(' '), open).unwrap().output;
        container.iter().for_each(|byte| write!(text, "{byte:02x}").unwrap());
    }
    // wasm has no standard output, so `run.mjs` looks for this in the memory that the program leaves.
    println!("{}", std::hint::black_box((text + ";").leak()));
}
