//! HLSL: what compiles is valid.
#![no_main]

use dixel::Target;
use dixel_hlsl::{Options, Unit};

/// A word that only one stage's shaders have, and that stage.
const STAGES: [(&str, &str); 8] = [
    ("[shader(", "lib_6_8"),
    ("DispatchMesh", "as_6_8"),
    ("SetMeshOutputCounts", "ms_6_8"),
    ("patchconstantfunc", "hs_6_0"),
    ("SV_DomainLocation", "ds_6_0"),
    ("maxvertexcount", "gs_6_0"),
    ("numthreads", "cs_6_6"),
    ("SV_T", "ps_6_2"),
];

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let text = String::from_utf8_lossy(source);
    let profile = STAGES.iter().find(|(word, _)| text.contains(word)).map_or("vs_6_0", |&(_, profile)| profile);
    let mut target: Target = profile.parse().unwrap();
    if text.contains("16_t") {
        target = target.with_native_16bit_types().unwrap_or(target);
    }
    let mut unit = Unit::new(Options::default(), target, Default::default());
    let module = unit.translate(
        "it.hlsl".as_ref(),
        source,
        &mut |path| dixel_fuzz::open(path, b""),
        &mut Default::default(),
        None,
    );
    unit.diagnostics(module.as_ref().err());
    if let Ok(Some(module)) = module {
        dixel_fuzz::compile(&module, None, target);
    }
});
