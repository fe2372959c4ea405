//! `mesa-time FILE ENTRY PROFILE RUNS OUTPUT` prints the seconds of the fastest of RUNS compiles, or of as many as
//! start within five seconds, and writes the container.
//!
//! It is a process of its own because Mesa aborts on some shaders.

use std::time::Instant;

use spirv_to_dxil::{RuntimeConfig, ShaderModel::*, ShaderStage, ValidatorVersion, spirv_to_dxil};

fn main() {
    let [_, file, entry, profile, runs, output] = std::env::args().collect::<Vec<_>>().try_into().expect("five arguments");
    let bytes = std::fs::read(file).unwrap();
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (stage, minor) = profile.split_once("_6_").expect("a profile such as ps_6_0");
    let stage = match stage {
        "vs" => ShaderStage::Vertex,
        "gs" => ShaderStage::Geometry,
        "ps" => ShaderStage::Fragment,
        "cs" => ShaderStage::Compute,
        _ => panic!("Mesa has no {stage} stage"),
    };
    let models = [
        ShaderModel6_0,
        ShaderModel6_1,
        ShaderModel6_2,
        ShaderModel6_3,
        ShaderModel6_4,
        ShaderModel6_5,
        ShaderModel6_6,
        ShaderModel6_7,
    ];
    let config = RuntimeConfig { shader_model_max: models[minor.parse::<usize>().unwrap()], ..Default::default() };
    let compile = || spirv_to_dxil(&words, None, &entry, stage, ValidatorVersion::Validator1_7, &config).unwrap();
    std::fs::write(output, &*compile()).unwrap();
    let once = |_| {
        let start = Instant::now();
        drop(compile());
        start.elapsed()
    };
    let first = Instant::now();
    let runs = (0..runs.parse::<u32>().unwrap()).take_while(|_| first.elapsed().as_secs() < 5);
    println!("{}", runs.map(once).min().unwrap().as_secs_f64());
}
