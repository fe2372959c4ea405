//! Times dixel beside its peers, case by case and on the same work. `docs/performance.md` gives the method.

mod llvm;
#[path = "../../../../benches/modules/mod.rs"]
#[allow(dead_code, reason = "the other shapes are for the benchmarks")]
mod modules;
mod outside;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use dixel::{Compiler, Target, ir::Module, naga31::Shader};
use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    in_repository, pipelines, reference,
};
use dixel_dxil_writer::Backend;
use llvm::Llvm;
use naga::{
    back::spv,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

/// Below this, LLVM's time goes to tables that every module has, rather than to instructions.
const LARGE: usize = 1000;
/// Every time is the least of this many, which leaves out the cold run and what other processes add.
const RUNS: usize = 7;
const ROWS: [&str; 6] = ["writer/llvm14", "module/dxc", "validated/dxc", "module/mesa", "wgsl/dxc", "hlsl/dxc"];

/// The seconds of a call. Short calls are timed in runs of a millisecond.
fn time<T>(mut call: impl FnMut() -> T) -> f64 {
    let run = |_| {
        let (start, mut calls) = (Instant::now(), 0);
        while calls == 0 || start.elapsed() < Duration::from_millis(1) {
            black_box(call());
            calls += 1;
        }
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    (0..RUNS).map(run).fold(f64::MAX, f64::min)
}

struct Timing {
    row: &'static str,
    case: String,
    ours: f64,
    peer: f64,
}

struct Race {
    llvm: Llvm,
    scratch: Scratch,
    compiler: Compiler,
    timings: Vec<Timing>,
}

fn validate(module: &naga::Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap()
}

impl Race {
    fn note(&mut self, row: &'static str, case: &str, ours: f64, peer: f64) {
        self.timings.push(Timing { row, case: case.to_owned(), ours, peer });
    }

    fn writer(&mut self, name: &str, module: &Module, entry: Option<&str>, target: Target) {
        let mut backend = Backend::default();
        let target = backend.lower(module, entry, target).unwrap();
        if backend.instruction_count() >= LARGE {
            let peer = time(self.llvm.writer(backend.write_bitcode(target)));
            self.note("writer/llvm14", name, time(|| backend.write_bitcode(target).len()), peer);
        }
    }

    fn wgsl(&mut self, case: &Case) {
        let (name, text) = (case.name(), std::fs::read_to_string(&case.file).unwrap());
        let (shader, target) = (case.shader().unwrap(), case.target);
        let (entry, module) = (case.entry.as_deref().unwrap(), shader.module());
        let (info, options) =
            (validate(module), pipelines::wgpu_options(module, &pipelines::used_globals(module, &[entry])));
        self.writer(&name, &case.module(), Some(entry), target);

        let mut compile = |shader: &Shader| {
            self.compiler.compile(&shader.translate(Some(entry), target, &options).unwrap(), None, target).unwrap()
        };
        let ours = time(|| compile(&shader));
        let validated = time(|| dixel_validator_shim::validate(&compile(&shader)).unwrap());
        let ours_from_text = time(|| compile(&Shader::from_wgsl(&text).unwrap()));

        let hlsl_options = reference::hlsl_options(&options, target);
        let write_hlsl = || reference::hlsl(module, &info, entry, None, &hlsl_options, false);
        let (hlsl, hlsl_entry) = write_hlsl();
        let file = self.scratch.write("case.hlsl", hlsl).display().to_string();
        let mut arguments =
            vec![file, "-E".into(), hlsl_entry, "-T".into(), target.to_string(), "-HV".into(), "2018".into()];
        arguments.extend(target.has_native_16bit_types().then(|| "-enable-16bit-types".into()));
        let dxc = time(write_hlsl) + outside::dxc(&self.scratch, &arguments);
        self.note("module/dxc", &name, ours, dxc);
        self.note("validated/dxc", &name, validated, dxc);
        let reading = time(|| validate(&naga::front::wgsl::parse_str(&text).unwrap()));
        self.note("wgsl/dxc", &name, ours_from_text, reading + dxc);

        let write_spirv = || {
            let (module, info, shader_stage) = reference::specialized(module, &info, entry);
            let pipeline = spv::PipelineOptions { shader_stage, entry_point: entry.to_owned() };
            spv::write_vec(
                &module,
                &info,
                &spv::Options { lang_version: (1, 4), ..Default::default() },
                Some(&pipeline),
            )
            .ok()
        };
        let bytes = write_spirv().map(|words| words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
        if let Some(mesa) = bytes.and_then(|bytes| outside::mesa(&self.scratch.write("case.spv", bytes), case)) {
            self.note("module/mesa", &name, ours, time(write_spirv) + mesa);
        }
    }

    /// Both sides read the includes from disk, and validate what they make.
    fn hlsl(&mut self, case: &Case) {
        let mut arguments = vec![case.file.display().to_string(), "-T".into(), case.target.to_string()];
        arguments.extend(case.entry.iter().flat_map(|entry| ["-E".into(), entry.clone()]).chain(case.flags.clone()));
        let ours = time(|| self.compiler.compile_file(&arguments, |path| std::fs::read(path)).unwrap());
        self.note(
            "hlsl/dxc",
            &format!("{}-{}", case.name(), case.target),
            ours,
            outside::dxc(&self.scratch, &arguments),
        );
    }

    fn report(&self, row: &str) {
        let timings: Vec<_> = self.timings.iter().filter(|timing| timing.row == row).collect();
        let mean =
            |of: fn(&Timing) -> f64| (timings.iter().map(|it| of(it).ln()).sum::<f64>() / timings.len() as f64).exp();
        let ratio = |timing: &Timing| timing.peer / timing.ours;
        let worst = timings.iter().min_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        let worst = worst.unwrap_or_else(|| panic!("there is no case for {row}"));
        println!("{row} {:.1}", mean(ratio));
        println!(
            "    {} cases; dixel takes {:.1} us and the peer {:.0} us; the worst is {} at {:.1}",
            timings.len(),
            mean(|timing| 1e6 * timing.ours),
            mean(|timing| 1e6 * timing.peer),
            worst.case,
            ratio(worst),
        );
    }
}

/// The examples' WGSL, and the HLSL twins of the tests' shaders.
fn own_cases() -> [Vec<Case>; 2] {
    let (wgsl, others): (Vec<_>, Vec<_>) =
        corpus::own().into_iter().partition(|case| case.file.parent().unwrap().ends_with("examples/shaders"));
    let twins = others.into_iter().filter_map(|case| {
        let file = in_repository("conformance/twins").join(case.file.with_extension("hlsl").file_name()?);
        (file.exists() && case.entry.is_some()).then_some(Case { file, ..case })
    });
    [wgsl, twins.collect()]
}

fn main() {
    let mut race =
        Race { llvm: Llvm::load(), scratch: Scratch::new("peers"), compiler: Compiler::new(), timings: Vec::new() };
    let [wgsl, hlsl] = match corpus::folder() {
        Some(folder) => ["wgsl-apps", "hlsl-apps"].map(|set| corpus::read_set(&folder, set)),
        None => {
            for size in [1_500, 10_000, 100_000] {
                race.writer(
                    &format!("generated-{size}"),
                    &modules::shader(size).unwrap(),
                    None,
                    "cs_6_2".parse().unwrap(),
                );
            }
            own_cases()
        }
    };
    wgsl.iter().for_each(|case| race.wgsl(case));
    hlsl.iter().for_each(|case| race.hlsl(case));
    ROWS.into_iter().for_each(|row| race.report(row));
}
