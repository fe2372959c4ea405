//! GLSL: what compiles is valid.
#![no_main]

/// A word that only one stage's shaders have, and that stage.
const STAGES: [(&str, &str); 8] = [
    ("rayPayload", "lib_6_8"),
    ("EmitMeshTasks", "as_6_8"),
    ("SetMeshOutputs", "ms_6_8"),
    ("gl_TessCoord", "ds_6_0"),
    ("gl_TessLevel", "hs_6_0"),
    ("EmitVertex", "gs_6_0"),
    ("local_size", "cs_6_6"),
    ("gl_Position", "vs_6_0"),
];

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let text = String::from_utf8_lossy(source);
    let profile = STAGES.iter().find(|(word, _)| text.contains(word)).map_or("ps_6_2", |&(_, profile)| profile);
    dixel_fuzz::compile_source("it.glsl", source, dixel::Language::Glsl, profile);
});
