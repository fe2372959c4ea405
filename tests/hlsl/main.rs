//! HLSL, through the library.

mod diagnostics;
mod libraries;
mod limits;
mod places;
mod preprocessor;
mod saved_files;
mod table;

use std::{io, path::Path};

use dixel::{Compiled, Compiler};

/// Compiles the first of these files.
fn try_files(flags: &str, files: &[(&str, &[u8])]) -> dixel::Result<Compiled> {
    let open = |path: &Path| {
        let file = files.iter().find(|(name, _)| path == Path::new(name));
        file.map(|&(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    Compiler::new().compile_file(flags.split(' ').chain([files[0].0]), open)
}

fn try_source(flags: &str, source: &str) -> dixel::Result<Compiled> {
    try_files(flags, &[("a.hlsl", source.as_bytes())])
}

/// With an error as the command prints it.
fn compile_files(flags: &str, files: &[(&str, &[u8])]) -> Result<Compiled, String> {
    try_files(flags, files).map_err(|error| error.to_string())
}

fn compile(flags: &str, source: impl AsRef<[u8]>) -> Result<Compiled, String> {
    compile_files(flags, &[("a.hlsl", source.as_ref())])
}
