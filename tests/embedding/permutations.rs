//! Permutations with the same tokens are compiled once, and nothing shows it.

use std::collections::HashMap;

use dixel::{Compiled, Compiler, DebugInfo, Options, Source};

const SHADER: &str = r#"
#if PRAGMA == 1
#pragma pack_matrix(row_major)
#elif PRAGMA == 2
#pragma dxc diagnostic ignored "-Wconversion"
#elif PRAGMA == 3
#warning told by the preprocessor
#endif
float2x2 turn;
RWBuffer<float2> results;
#if PLACE
[numthreads(SIZE, 1, 1)] void main() { results[0] = turn[0].xyx; }
#else
[numthreads(SIZE, 1, 1)] void main() {
    results[0] = turn[0].xyx;
}
#endif"#;

/// Compares each permutation with a compile of its own, and gives how many were distinct.
fn distinct_among_sixteen(compiler: &mut Compiler, base: &Options) -> usize {
    let mut met = HashMap::<Vec<u8>, Compiled>::new();
    for number in 0..16 {
        let values = [("PLACE", number % 2), ("SIZE", 1 + number / 2 % 2), ("PRAGMA", number / 4), ("UNUSED", number)];
        let options = values.iter().fold(base.clone(), |options, (name, it)| options.with_define(name, it.to_string()));
        let source = || Source::memory("a.hlsl", SHADER);
        let mut own = None;
        let earlier = |fingerprint: &[u8]| met.get(own.insert(fingerprint.to_vec())).cloned();
        let compiled = compiler.compile_permutation(source(), &options, earlier).unwrap();

        let alone = Compiler::new().compile_source(source(), &options).unwrap();
        assert_eq!(alone.warnings.contains("conversion"), number / 4 != 2);
        assert_eq!((&compiled.output, &compiled.warnings), (&alone.output, &alone.warnings), "{number}");
        assert_eq!(compiled.reflection_data(), alone.reflection_data());
        met.extend(own.map(|fingerprint| (fingerprint, compiled)));
    }
    met.len()
}

#[test]
fn only_what_decides_the_output_tells_permutations_apart() {
    let options = Options::new(crate::compute());
    assert_eq!(distinct_among_sixteen(&mut Compiler::new(), &options), 8);
    assert_eq!(distinct_among_sixteen(&mut Compiler::new().with_kept_headers(1 << 20), &options), 8);
    assert_eq!(distinct_among_sixteen(&mut Compiler::new(), &options.with_debug_info(DebugInfo::Embedded)), 0);
}

#[test]
fn what_the_caller_gives_back_is_not_compiled() {
    let (mut compiler, options) = (Compiler::new(), Options::new(crate::compute()));
    let first = compiler.compile_source(Source::memory("a.hlsl", "[numthreads(1, 1, 1)] void main() {}"), &options);
    let first = first.unwrap();
    let second = compiler.compile_permutation(Source::memory("a.hlsl", "no shader"), &options, |_| Some(first.clone()));
    assert_eq!(second.unwrap().output, first.output);
}
