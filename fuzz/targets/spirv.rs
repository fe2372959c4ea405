//! SPIR-V: what compiles is valid.
#![no_main]

libfuzzer_sys::fuzz_target!(|module: &[u8]| {
    for stage in ["vs", "hs", "ds", "gs", "ps", "cs", "as", "ms", "lib"] {
        dixel_fuzz::compile_source("it.spv", module, dixel::Language::Spirv, &format!("{stage}_6_8"));
    }
});
