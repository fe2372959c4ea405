//! Containers and their parts, as reflection reads them.
#![no_main]

libfuzzer_sys::fuzz_target!(|container: &[u8]| {
    // With a digest of zeros a container counts as unsigned, and not as damaged.
    let mut unsigned = container.to_vec();
    unsigned.iter_mut().take(20).skip(4).for_each(|byte| *byte = 0);
    let _ = dixel::reflect(&unsigned);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dixel_fuzz::mutate_container(data, size, max_size, seed)
});
