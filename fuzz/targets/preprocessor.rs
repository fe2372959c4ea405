//! HLSL's preprocessor.
#![no_main]

use dixel_hlsl::{Options, Unit};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let mut unit = Unit::new(Options::default(), "ps_6_0".parse().unwrap(), Default::default());
    let text = unit.preprocess("it.hlsl".as_ref(), source, &mut |path| dixel_fuzz::open(path, source));
    unit.diagnostics(text.as_ref().err());
});
