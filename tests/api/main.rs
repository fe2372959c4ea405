//! The public API, as users meet it. What needs an outside judge is in `conformance/`.

mod builder;
mod containers;
mod limits;
mod lowering;
mod naga;
mod refusals;
mod resources;
mod text;

use std::path::PathBuf;

use dixel::{Compiler, ir::Module};

fn compile(text: &str, profile: &str) -> dixel::Result<Vec<u8>> {
    Compiler::new().compile(&text.parse::<Module>()?, None, profile.parse()?)
}

fn shader_files() -> Vec<PathBuf> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders")).unwrap();
    let mut files: Vec<_> =
        folder.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "dix").collect();
    files.sort();
    files
}

#[track_caller]
fn assert_refused<T>(outcome: dixel::Result<T>, wanted: &str) {
    match outcome {
        Ok(_) => panic!("accepted, but expected: {wanted}"),
        Err(error) => assert!(error.to_string().contains(wanted), "got: {error}\nexpected: {wanted}"),
    }
}
