//! Triples, profiles and validator versions.
#![no_main]

use dixel::{Target, Triple, ValidatorVersion};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<Triple>().map(|triple| triple.to_string()).map_err(|error| error.to_string());
    let _ = text.parse::<ValidatorVersion>().map_err(|error| error.to_string());
    if let Ok(target) = text.parse::<Target>().map_err(|error| error.to_string()) {
        assert_eq!(target.to_string().parse::<Target>().unwrap(), target);
    }
});
