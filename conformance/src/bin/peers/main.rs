//! Times dixel beside its peers, case by case and on the same work. `docs/performance.md` gives the method.

mod costs;
mod engines;
#[path = "../../../../examples/material/graph.rs"]
mod graph;
mod llvm;
#[path = "../../../../benches/modules/mod.rs"]
#[allow(dead_code, reason = "the other shapes are for the benchmarks")]
mod modules;
mod outside;
mod spirv_in;
mod spirv_out;
mod timing;

use costs::Costs;
use dixel::{
    Compiler, Target,
    ir::Module,
    naga31::{self, Shader},
};
use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    in_repository, pipelines, reference,
};
use dixel_container::digest::{container_digest, shader_hash};
use dixel_dxil_writer::Backend;
use llvm::Llvm;
use naga::{
    back::spv,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use timing::{LARGE, RUNS, Steps, Timing, time, time_with_validation};

const ROWS: [&str; 7] =
    ["writer/llvm14", "module/dxc", "validated/dxc", "module/mesa", "wgsl/dxc", "wgsl-validated/dxc", "hlsl/dxc"];

struct Race {
    llvm: Llvm,
    scratch: Scratch,
    compiler: Compiler,
    timings: Vec<Timing>,
    /// Of the language that is being timed.
    steps: Steps,
    costs: Costs,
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

    /// Gives the container.
    fn back_end_steps(&mut self, module: &Module, target: Target) -> Vec<u8> {
        let mut backend = Backend::default();
        let container = backend.compile(module, None, target).unwrap();
        let settled = backend.lower(module, None, target).unwrap();
        let bitcode = backend.write_bitcode(settled).to_vec();
        self.steps.add("lowering, facts and metadata", time(|| backend.lower(module, None, target)));
        self.steps.add("bitcode", time(|| backend.write_bitcode(settled).len()));
        self.steps.add("two digests", time(|| (shader_hash(&bitcode), container_digest(&container))));
        self.steps.add("validation", time(|| dixel_validator_shim::validate(&container)));
        container
    }

    fn wgsl(&mut self, case: &Case) {
        let (name, text) = (case.name(), std::fs::read_to_string(&case.file).unwrap());
        let (shader, target) = (case.shader().unwrap(), case.target());
        let (entry, module) = (case.entry.as_deref().unwrap(), shader.module());
        let (info, mut options) =
            (validate(module), pipelines::wgpu_options(module, &pipelines::used_globals(module, &[entry])));
        // naga's HLSL declares the immediates even for an entry point that has no use for them.
        options.immediates_target.get_or_insert_default();
        let translate = || naga31::translate(module, &info, Some(entry), target, &options).unwrap();
        self.writer(&name, &translate(), Some(entry), target);
        self.steps.add("reading by naga", time(|| Shader::from_wgsl(&text)));
        self.steps.add("translation to IR", time(translate));
        let container = self.back_end_steps(&translate(), target);

        let mut compile = |module: Module| self.compiler.compile(&module, None, target).unwrap();
        let read = || Shader::from_wgsl(&text).unwrap().translate(Some(entry), target, &options).unwrap();
        let [ours, validated] = time_with_validation(|| compile(translate()));
        let [from_text, validated_from_text] = time_with_validation(|| compile(read()));

        let hlsl_options = reference::hlsl_options(&options, target);
        let write_hlsl = || reference::hlsl(module, &info, entry, None, &hlsl_options, false);
        let (hlsl, hlsl_entry) = write_hlsl();
        let file = self.scratch.write("case.hlsl", hlsl).display().to_string();
        let mut arguments =
            vec![file, "-E".into(), hlsl_entry, "-T".into(), target.to_string(), "-HV".into(), "2018".into()];
        arguments.extend(target.has_native_16bit_types().then(|| "-enable-16bit-types".into()));
        let (dxc, theirs) = outside::dxc(&self.scratch, &arguments, &container);
        let dxc = time(write_hlsl) + dxc;
        self.costs.add([&container, &theirs]);
        self.note("module/dxc", &name, ours, dxc);
        self.note("validated/dxc", &name, validated, dxc);
        let reading = time(|| validate(&naga::front::wgsl::parse_str(&text).unwrap()));
        self.note("wgsl/dxc", &name, from_text, reading + dxc);
        self.note("wgsl-validated/dxc", &name, validated_from_text, reading + dxc);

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
        let mesa = bytes.and_then(|bytes| outside::mesa(&self.scratch.write("case.spv", bytes), entry, target));
        if let Some((mesa, _)) = mesa {
            self.note("module/mesa", &name, ours, time(write_spirv) + mesa);
        }
    }

    /// Both sides read the includes from disk, and validate what they make.
    fn hlsl(&mut self, case: &Case) {
        let mut arguments = vec![case.file.display().to_string(), "-T".into(), case.target().to_string()];
        arguments.extend(case.entry.iter().flat_map(|entry| ["-E".into(), entry.clone()]).chain(case.flags.clone()));
        let mut compile = || self.compiler.compile_file(&arguments, |path| std::fs::read(path)).unwrap();
        let (ours, container) = (time(&mut compile), compile().output);
        let (dxc, theirs) = outside::dxc(&self.scratch, &arguments, &container);
        self.note("hlsl/dxc", &format!("{}-{}", case.name(), case.target()), ours, dxc);
        self.steps.add("validation", time(|| dixel_validator_shim::validate(&container)));
        self.costs.add([&container, &theirs]);
    }

    /// dixel has parsed the libraries before, which DXC cannot. Both sides validate what they make.
    fn graph(&mut self) {
        let (mut compiler, target) = (Compiler::new().with_validation(), "ps_6_0".parse().unwrap());
        let (libraries, graph) = (graph::Libraries::read(&mut compiler, target).unwrap(), graph::mossy_stone());
        let mut compile = || compiler.compile(&libraries.pixel_shader(&graph).unwrap(), None, target).unwrap();
        let (twin, container) = (in_repository("examples/material/twin.hlsl").display().to_string(), compile());
        let arguments = [twin, "-T".into(), target.to_string()];
        // With only one case, a slow spell would decide the ratio. So the sides take many turns.
        let [mut ours, mut dxc] = [f64::MAX; 2];
        for _ in 0..3 * RUNS {
            ours = ours.min(time(&mut compile));
            dxc = dxc.min(outside::dxc(&self.scratch, &arguments, &container).0);
        }
        self.note("graph/dxc", "mossy_stone", ours, dxc);
        timing::report_row(&self.timings, "graph/dxc");
    }

    /// Both sides' DLLs, in one program under Wine.
    fn libraries(&mut self, row: &'static str, flags: &[&str]) {
        let cases = engine_cases();
        let mut jobs = Vec::from_iter(cases.iter().map(|case| case.job().with(flags.iter().copied())));
        if flags.contains(&"-Zi") {
            // DXC takes only one kind of debug information.
            jobs.iter_mut().for_each(|job| job.arguments.retain(|word| word != "-Zs"));
        }
        for (case, [ours, dxc]) in cases.iter().zip(outside::libraries(&self.scratch, &jobs)) {
            self.note(row, &case.name(), ours, dxc);
        }
        timing::report_row(&self.timings, row);
    }

    fn report_language(&mut self, language: &str) {
        println!("From {language}:");
        std::mem::take(&mut self.steps).report();
        std::mem::take(&mut self.costs).report();
    }
}

/// The examples' WGSL, and the HLSL twins of the tests' shaders.
fn own_cases() -> [Vec<Case>; 2] {
    let wgsl = corpus::own().into_iter().filter(|case| case.file.parent().unwrap().ends_with("examples/shaders"));
    [wgsl.collect(), corpus::twins().into_iter().filter(|case| case.entry.is_some()).collect()]
}

/// An even sample of the set `engines`, or else the project's own HLSL.
fn engine_cases() -> Vec<Case> {
    const SAMPLE: usize = 100;
    let mut cases = corpus::given().unwrap_or_default();
    cases.retain(|case| case.set == "engines");
    if cases.is_empty() {
        let [_, twins] = own_cases();
        return twins;
    }
    let step = (cases.len() / SAMPLE).max(1);
    cases.into_iter().step_by(step).collect()
}

/// `DIXEL_ROWS=A,B` keeps only some of the rows. Those that share their work come together.
fn is_wanted(row: &str) -> bool {
    std::env::var("DIXEL_ROWS").map_or(true, |rows| rows.split(',').any(|wanted| wanted == row))
}

/// A row that is misspelt, or has no cases, would otherwise pass for measured.
fn check_wanted_rows(timings: &[Timing]) {
    for wanted in std::env::var("DIXEL_ROWS").iter().flat_map(|rows| rows.split(',')) {
        assert!(timings.iter().any(|timing| timing.row == wanted), "nothing was measured for the row `{wanted}`");
    }
}

fn main() {
    let mut race = Race {
        llvm: Llvm::load(),
        scratch: Scratch::new("peers"),
        compiler: Compiler::new(),
        timings: Vec::new(),
        steps: Steps::default(),
        costs: Costs::default(),
    };
    if is_wanted("graph/dxc") {
        race.graph();
    }
    if engines::ROWS.iter().any(|row| is_wanted(row)) {
        engines::race(&mut race);
    }
    if is_wanted("dll/dxc") {
        race.libraries("dll/dxc", &[]);
    }
    if is_wanted("debug/dxc") {
        race.libraries("debug/dxc", &["-Zi", "-Qembed_debug"]);
    }
    if is_wanted(spirv_in::ROW) {
        spirv_in::race(&mut race);
    }
    if is_wanted(spirv_out::ROW) {
        spirv_out::race(&mut race);
    }
    let [wgsl, hlsl] = match corpus::given() {
        Some(cases) => {
            ["wgsl-apps", "hlsl-apps"].map(|set| cases.iter().filter(|case| case.set == set).cloned().collect())
        }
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
    let (hlsl_row, wgsl_rows) = ROWS.split_last().unwrap();
    if !wgsl.is_empty() && wgsl_rows.iter().any(|row| is_wanted(row)) {
        wgsl.iter().for_each(|case| race.wgsl(case));
        wgsl_rows.iter().for_each(|row| timing::report_row(&race.timings, row));
        race.report_language("WGSL");
    }
    if !hlsl.is_empty() && is_wanted(hlsl_row) {
        hlsl.iter().for_each(|case| race.hlsl(case));
        timing::report_row(&race.timings, hlsl_row);
        race.report_language("HLSL");
    }
    check_wanted_rows(&race.timings);
}
