//! The same input gives the same bytes.

use std::{process::Command, sync::Barrier};

use dixel::{Compiler, Target, ir::Module};

use crate::{Shader, modules::generate};

const CHILD_OUTPUT: &str = "DIXEL_TEST_OUTPUT";
const WGSL: &str = include_str!("../shaders/features.wgsl");

fn random_modules() -> Vec<(Module, Target)> {
    (0..60).filter_map(generate).collect()
}

/// The containers of every stage from `.dix` and HLSL, and of a shader through naga.
fn compile_all(compiler: &mut Compiler) -> Vec<u8> {
    let mut all = Vec::new();
    for shader in Shader::all() {
        all.extend(shader.compile(compiler));
        all.extend(shader.compile_hlsl(compiler, &shader.twin).unwrap());
    }
    let (entry, profile) = WGSL.lines().find_map(|line| line.strip_prefix("// compile: ")?.split_once(' ')).unwrap();
    let arguments = ["it.wgsl", "-E", entry, "-T", profile];
    all.extend(compiler.compile_file(arguments, |_| Ok(WGSL.into())).unwrap().output);
    all
}

#[test]
fn across_runs() {
    let (first, mut compiler) = (compile_all(&mut Compiler::new()), Compiler::new());
    assert!((0..3).all(|_| compile_all(&mut compiler) == first));
}

#[test]
fn across_64_threads() {
    let (first, start) = (compile_all(&mut Compiler::new()), Barrier::new(64));
    std::thread::scope(|scope| {
        for _ in 0..64 {
            scope.spawn(|| {
                start.wait();
                assert!(compile_all(&mut Compiler::new()) == first);
            });
        }
    });
}

/// Each process has its own hash seeds and addresses. The test runs itself as the others.
#[test]
fn across_processes() {
    let own = compile_all(&mut Compiler::new());
    if let Some(path) = std::env::var_os(CHILD_OUTPUT) {
        return std::fs::write(path, own).unwrap();
    }
    for _ in 0..3 {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output =
            child.args(["--exact", "determinism::across_processes"]).env(CHILD_OUTPUT, &file).output().unwrap();
        assert!(output.status.success() && std::fs::read(file).unwrap() == own);
    }
}

#[test]
fn from_a_compiler_reused_after_errors() {
    let (modules, mut reused, mut errors) = (random_modules(), Compiler::new(), 0);
    let outcome =
        |compiler: &mut Compiler, module, target| compiler.compile(module, None, target).map_err(|it| it.to_string());
    for (module, target) in &modules {
        // The oldest model lacks much, so these stop at many points along the way.
        let oldest = Target::new(target.stage(), target.stage().first_model().max(dixel::ShaderModel::V6_0)).unwrap();
        for target in [oldest, *target] {
            let again = outcome(&mut reused, module, target);
            errors += u32::from(again.is_err());
            assert!(again == outcome(&mut Compiler::new(), module, target), "for {target}:\n{module}");
        }
    }
    assert!(errors >= 10, "only {errors} compiles failed");
    assert!(compile_all(&mut reused) == compile_all(&mut Compiler::new()));
}
