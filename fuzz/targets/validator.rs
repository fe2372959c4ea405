//! The bitcode reader, the rules, signing and the listing.
#![no_main]

use dixel::validation;

libfuzzer_sys::fuzz_target!(|container: &[u8]| {
    let mut signed = container.to_vec();
    match validation::sign(&mut signed) {
        Ok(()) => validation::validate(&signed).unwrap(),
        Err(_) => assert_eq!(signed, container),
    }
    let _ = validation::disassemble(container);
    let _ = dixel::debug::origin(container);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dixel_fuzz::mutate_container(data, size, max_size, seed)
});
