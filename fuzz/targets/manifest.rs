//! The manifests of `dixel build`. The command has no library, so its two modules are built here.
#![no_main]

#[path = "../../cli/src/build/manifest/mod.rs"]
#[expect(dead_code, reason = "only the command writes output")]
mod manifest;
#[path = "../../cli/src/build/permutation.rs"]
#[expect(dead_code, reason = "only the command reads shaders")]
mod permutation;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Every file holds the input, and the disk is never read.
    match manifest::Manifest::read("shaders.toml".as_ref(), &|_| Ok(bytes.to_vec())) {
        Ok(manifest) => {
            for permutation in manifest.shaders.iter().flat_map(|shader| shader.permutations().take(4)) {
                let _ = (permutation.to_string(), permutation.options(), permutation.file_name());
            }
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
