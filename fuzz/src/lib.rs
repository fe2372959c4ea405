//! What the targets share.

#[path = "../../tests/properties/faults/mod.rs"]
mod faults;

use std::{io, path::Path};

use dixel::{Compiler, Language, Options, Source, Target, ir::Module};

/// The only file that a fuzzed shader can include is itself, under any name that ends in `.h`.
pub fn open(path: &Path, contents: &[u8]) -> io::Result<Vec<u8>> {
    let is_header = path.extension().is_some_and(|extension| extension == "h");
    if is_header { Ok(contents.to_vec()) } else { Err(io::ErrorKind::NotFound.into()) }
}

/// Panics if the module compiles to an invalid container.
pub fn compile(module: &Module, entry_point: Option<&str>, target: Target) {
    if let Ok(container) = Compiler::new().compile(module, entry_point, target)
        && let Err(faults) = dixel::validation::validate(&container)
    {
        panic!("{entry_point:?} for {target} is invalid:\n{faults}");
    }
}

/// As [`compile`], for a shader that goes through the driver.
pub fn compile_source(name: &str, contents: &[u8], language: Language, profile: &str) {
    let source = Source::memory(name, contents).with_callback(|path| open(path, b""));
    let options = Options::new(profile.parse().unwrap()).with_language(language);
    if let Ok(compiled) = Compiler::new().compile_source(source, &options)
        && let Err(faults) = dixel::validation::validate(&compiled.output)
    {
        panic!("{profile} is invalid:\n{faults}");
    }
}

/// Bitcode is not aligned to bytes, so most changes of a byte make all that follows unreadable. This edits records.
pub fn mutate_container(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let area = faults::Area::ALL.get(rng.usize(..6));
    match area.and_then(|&area| faults::damage(&data[..size], area, &mut rng)) {
        Some(damaged) if damaged.len() <= max_size => {
            data[..damaged.len()].copy_from_slice(&damaged);
            damaged.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}
