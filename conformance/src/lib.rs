//! The outside judges, and what the checks share.

pub mod corpus;
mod deadline;
pub mod dxc;
pub mod dxref;
pub mod dxrun;
pub mod interpreter;
pub mod job;
pub mod khronos;
pub mod ours;
pub mod pipelines;
pub mod programs;
pub mod reference;
pub mod score;
pub mod seeds;
pub mod stand_in;
pub mod values;
pub mod vkd3d;
pub mod workarounds;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::atomic::{AtomicUsize, Ordering},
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

    /// Writes the container, if the outcome has one.
    pub fn keep(&self, name: &str, outcome: &job::Outcome) -> Option<PathBuf> {
        outcome.container().map(|container| self.write(name, container))
    }

    /// Compiles a module's only entry point, or its library, to `NAME.dxil`.
    pub fn compile(&self, name: &str, module: &Module, target: Target) -> PathBuf {
        let container = Compiler::new().compile(module, None, target).unwrap_or_else(|error| panic!("{name}: {error}"));
        self.write(&format!("{name}.dxil"), container)
    }
}

fn tool_path(name: &str) -> PathBuf {
    in_repository("conformance/tools").join(name).join(name)
}

/// The exit status of a [`tool`] that ran out of time.
const TIMED_OUT: i32 = 124;

/// A judge with a time limit. It installs itself on its first call, which therefore gets none.
fn tool(name: &str, install: &std::sync::Once) -> Command {
    let path = tool_path(name);
    install.call_once(|| drop(run(&mut Command::new(&path))));
    let mut command = Command::new("timeout");
    command.arg("300").arg(path);
    command
}

/// Output goes through files: Wine's background processes would hold pipes open.
fn run(command: &mut Command) -> Output {
    let [out, err] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    let status = command.stdout(out.reopen().unwrap()).stderr(err.reopen().unwrap()).status();
    let status = status.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    Output { status, stdout: std::fs::read(out).unwrap(), stderr: std::fs::read(err).unwrap() }
}

/// A profile, which may be followed by ` -enable-16bit-types`.
pub fn target(text: &str) -> Target {
    let target: Target = text.split(' ').next().unwrap().parse().unwrap();
    if text.contains("-enable-16bit-types") { target.with_native_16bit_types().unwrap() } else { target }
}

/// Maps `items` on every core, keeping their order.
pub fn in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, map(items.get(index)?)))).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs one of the workspace's examples, which writes its containers into `scratch`. Gives what it printed.
pub fn run_example(name: &str, scratch: &Scratch) -> String {
    let output = run(Command::new(env!("CARGO"))
        .args(["run", "--features", "hlsl,validator", "--example", name])
        .arg(&scratch.0)
        .current_dir(in_repository("")));
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
