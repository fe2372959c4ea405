//! The outside judges, and what the checks share.

pub mod corpus;
pub mod dxref;
pub mod dxrun;
pub mod interpreter;
pub mod programs;
pub mod reference;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output},
};

use dixel::{Compiler, Target, ir::Module};

/// A path from the root of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// A folder for one check's files. It is emptied at the start and kept at the end, to look into after a failure.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(name: &str) -> Self {
        let folder = in_repository("conformance/target/scratch").join(name);
        if folder.exists() {
            std::fs::remove_dir_all(&folder).unwrap();
        }
        std::fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// Compiles a module's only entry point, or its library, to `NAME.dxil`.
    pub fn compile(&self, name: &str, module: &Module, target: Target) -> PathBuf {
        let container = Compiler::new().compile(module, None, target).unwrap_or_else(|error| panic!("{name}: {error}"));
        self.write(&format!("{name}.dxil"), container)
    }
}

fn run(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"))
}

/// A profile, which may be followed by ` -enable-16bit-types`.
pub fn target(text: &str) -> Target {
    let target: Target = text.split(' ').next().unwrap().parse().unwrap();
    if text.contains("-enable-16bit-types") { target.with_native_16bit_types().unwrap() } else { target }
}

/// Maps `items` on every core, keeping their order.
pub fn in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let share = items.len().div_ceil(std::thread::available_parallelism().map_or(1, usize::from)).max(1);
    std::thread::scope(|scope| {
        let workers: Vec<_> = items.chunks(share).map(|chunk| scope.spawn(|| chunk.iter().map(&map).collect::<Vec<_>>())).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}
