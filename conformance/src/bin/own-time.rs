//! Prints dixel's seconds for one case, in each row of `peers`. The arguments are `FILE ENTRY PROFILE FLAGS`.
//!
//! `conformance/against` builds this file in an older commit too, so it uses little of this package.

#[path = "peers/timing.rs"]
#[allow(dead_code, reason = "the reports are for `peers`")]
mod timing;

use dixel::{
    Compiler, Target,
    ir::Module,
    naga31::{self, Shader},
};
use dixel_conformance::{pipelines, target};
use dixel_dxil_writer::Backend;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use timing::{LARGE, time, time_with_validation};

fn wgsl(text: &str, entry: &str, target: Target) {
    let shader = Shader::from_wgsl(text).unwrap();
    let module = shader.module();
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
    let mut options = pipelines::wgpu_options(module, &pipelines::used_globals(module, &[entry]));
    options.immediates_target.get_or_insert_default();
    let translate = || naga31::translate(module, &info, Some(entry), target, &options).unwrap();
    let read = || Shader::from_wgsl(text).unwrap().translate(Some(entry), target, &options).unwrap();

    let mut backend = Backend::default();
    let settled = backend.lower(&translate(), None, target).unwrap();
    if backend.instruction_count() >= LARGE {
        println!("writer {}", time(|| backend.write_bitcode(settled).len()));
    }
    let mut compiler = Compiler::new();
    let mut compile = |module: Module| compiler.compile(&module, None, target).unwrap();
    let [plain, validated] = time_with_validation(|| compile(translate()));
    println!("module {plain}\nvalidated {validated}\nwgsl {}", time(|| compile(read())));
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [file, entry, profile, flags @ ..] = &words[..] else { panic!("expected FILE ENTRY PROFILE FLAGS") };
    if file.ends_with(".wgsl") {
        return wgsl(&std::fs::read_to_string(file).unwrap(), entry, target(&words[2..].join(" ")));
    }
    let mut arguments = vec![file.clone(), format!("-T{profile}")];
    if entry != "-" {
        arguments.push(format!("-E{entry}"));
    }
    arguments.extend(flags.iter().filter(|flag| *flag != "-").map(|flag| flag.replace("%20", " ")));
    let mut compiler = Compiler::new();
    println!("hlsl {}", time(|| compiler.compile_file(&arguments, |path| std::fs::read(path)).unwrap()));
}
