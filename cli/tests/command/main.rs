//! The `dixel` command, run as a user runs it.

mod arguments;
mod build;
mod debugging;
mod depfiles;
mod incremental;
mod languages;
#[cfg(target_os = "linux")]
mod limits;
mod manifests;
mod manual;
mod outputs;
mod projects;
mod validation;
mod vulkan;

use std::{path::PathBuf, process::Command};

use tempfile::TempDir;

const DIXEL: &str = env!("CARGO_BIN_EXE_dixel");
const WGSL: &str = "override size = 4u;\n@compute @workgroup_size(size)\nfn main() {} // café\n";
/// Its thread counts show which macros it saw.
const HLSL: &str = "#ifndef X\n#define X 1\n#endif\n#ifndef Y\n#define Y 1\n#endif\n\
    RWBuffer<uint> results : register(u0);\n[numthreads(X, Y, 1)] void main() { results[0] = 7; }\n";

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn succeeded(self) -> Self {
        assert!(self.status == 0, "status {}: {}{}", self.status, self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn failed(self, status: i32, message: &str) -> Self {
        assert!(self.status == status && self.stderr.contains(message), "{message}: {} {}", self.status, self.stderr);
        self
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

struct Folder(TempDir);

impl Folder {
    fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(name, contents);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.names_in("")
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let files = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn spawn(&self, program: &str, arguments: &[&str]) -> Outcome {
        let output = Command::new(program).args(arguments).current_dir(&self.0).output();
        let output = output.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.spawn(DIXEL, &Vec::from_iter(arguments.split_whitespace()))
    }

    /// Runs a compilation that must succeed in silence, and gives its output.
    #[track_caller]
    fn compile(&self, arguments: &str) -> Vec<u8> {
        let outcome = self.run(&format!("-Fo out {arguments}"));
        assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, "", ""), "{arguments}");
        self.read("out")
    }
}

fn threads(container: &[u8]) -> [u32; 3] {
    dixel::reflect(container).unwrap().threads.unwrap()
}

/// The bytes of the array that `-Fh` wrote under this name.
fn array_in(header: &str, name: &str) -> Vec<u8> {
    let bytes = header.strip_prefix(&format!("const unsigned char {name}[] = {{")).unwrap().strip_suffix(",\n};\n");
    bytes.unwrap().split(',').map(|byte| u8::from_str_radix(&byte.trim()[2..], 16).unwrap()).collect()
}
