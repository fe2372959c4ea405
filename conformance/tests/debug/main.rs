//! Debug information, as Microsoft's validator and the interfaces under PIX read it, beside DXC's own.

mod pix;

use std::collections::BTreeSet;

use dixel::{Compiler, Source, arguments::Arguments};
use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc, dxref, in_parallel, in_repository,
    job::Job,
    ours,
};
use dixel_container::{Assembler, Container, PartName};
use dixel_evaluator::{Share, Shown, step};
use pix::Answers;

const EMBEDDED: [&str; 2] = ["-Zi", "-Qembed_debug"];
/// What the validator says of debug information in a program, whether it is DXC's or ours.
const OF_ANY_DEBUG_MODULE: [&str; 4] =
    ["metadata 'llvm.dbg.cu'", "metadata 'dx.source.", "function 'llvm.dbg.", "All metadata must be used"];
const SHADERS: &str = "conformance/tests/debug/shaders";

fn lighting() -> Job {
    corpus::hlsl_in(SHADERS).remove(0)
}

fn profile(job: &Job) -> &str {
    job.arguments.iter().skip_while(|word| *word != "-T").nth(1).unwrap()
}

/// The container with its debug module as its program, since the validator only loads one that lies beside it.
fn with_debug_module_as_program(container: &[u8]) -> Vec<u8> {
    let (container, mut assembler) = (Container::read(container).unwrap(), Assembler::default());
    assembler.clear();
    for &(name, mut bytes) in container.parts().iter().filter(|(name, _)| *name != PartName::HASH) {
        if name == PartName::PROGRAM {
            bytes = container.part(PartName::DEBUG_PROGRAM).unwrap();
        }
        assembler.part(name, |out| out.extend(bytes));
    }
    assembler.finish()
}

#[test]
fn debug_modules_are_valid_and_leave_the_code_as_it_is() {
    let scratch = Scratch::new("debug-validity");
    let own =
        || corpus::own_hlsl().into_iter().chain(corpus::own().iter().map(Case::job).collect::<Vec<_>>()).collect();
    let jobs: Vec<_> = corpus::given().map_or_else(own, |cases| cases.iter().map(Case::job).collect());
    let both = jobs.into_iter().flat_map(|job| [job.clone(), job.with(["-Od"])]);
    let files = in_parallel(&Vec::from_iter(both.enumerate()), |(index, job)| {
        let (plain, described) = (ours::compile(job), ours::compile(&job.clone().with(EMBEDDED)));
        let plain = plain.container()?;
        let described = described.container().unwrap_or_else(|| panic!("{job}: {described}"));
        let [plain_code, code] = [plain, described].map(|it| Container::read(it).unwrap().part(PartName::PROGRAM));
        assert!(plain_code == code, "{job}");
        let container = Container::read(described).unwrap();
        if container.part(PartName::DEBUG_PROGRAM).is_none() || container.is_signed() != Ok(true) {
            return None;
        }
        let name = format!("{index}-{}", job.source().file_name().unwrap().display());
        let alone = with_debug_module_as_program(described);
        Some((scratch.write(&format!("{name}.dxil"), described), scratch.write(&format!("{name}.ildb.dxil"), alone)))
    });
    let (containers, mut modules): (Vec<_>, Vec<_>) = files.into_iter().flatten().unzip();
    println!("{} debug modules", modules.len());
    dxref::assert_valid(&containers);

    let control = dxc::compile(dxc::Version::V1_8, &lighting().with(EMBEDDED)).unwrap();
    modules.push(scratch.write("dxc.ildb.dxil", with_debug_module_as_program(&control)));
    for (file, verdict) in modules.iter().zip(dxref::validate(&modules)) {
        let complaints = verdict.expect_err("no program may have debug information");
        let is_other = |line: &&str| line.contains("error") && !OF_ANY_DEBUG_MODULE.iter().any(|it| line.contains(it));
        assert!(complaints.contains("llvm.dbg.cu"), "{}: {complaints}", file.display());
        assert_eq!(complaints.lines().find(is_other), None, "{}", file.display());
    }
}

/// What of DXC's answers ours have too.
#[derive(Default)]
struct Coverage {
    lines: Share,
    variables: Share,
    passes: Share,
    faults: Vec<String>,
}

fn coverage(scratch: &Scratch, index: usize, job: &Job) -> Coverage {
    let (theirs, own) = (dxc::compile(dxc::Version::V1_9, job), ours::compile(job));
    let (Some(theirs), Some(own)) = (theirs.container(), own.container()) else { return Coverage::default() };
    let mut faults = Vec::new();
    if let Err(fault) = dixel::validation::validate(theirs) {
        faults.push(format!("{job}: our validator refuses DXC's output: {fault}"));
    }
    let ask = |side, bytes| Answers::about(&scratch.write(&format!("{index}.{side}"), bytes), profile(job));
    let (theirs, own) = (ask("dxc", theirs), ask("dixel", own));
    let mut lacking = format!("{job}\n");
    let mut share = |of: &dyn Fn(&Answers) -> BTreeSet<String>| {
        let (theirs, own) = (of(&theirs), of(&own));
        lacking.extend(theirs.difference(&own).map(|answer| format!("{answer}\n")));
        Share { part: theirs.intersection(&own).count() as u64, whole: theirs.len() as u64 }
    };
    let (lines, variables) = (share(&Answers::lines), share(&Answers::variables));
    let (passes, sources) = (share(&|it| it.values("pass").into_iter().collect()), share(&Answers::sources));
    let report = scratch.write(&format!("{index}.lacking"), lacking);
    if passes.part < passes.whole || sources.part < sources.whole {
        faults.push(format!("{job}: a pass or a source is lacking; see {}", report.display()));
    }
    Coverage { lines, variables, passes, faults }
}

#[test]
fn pix_finds_the_lines_and_variables_that_it_finds_in_dxcs_output() {
    let scratch = Scratch::new("debug-coverage");
    let own = || corpus::own_hlsl().into_iter().step_by(3).chain([lighting()]).collect();
    let given = |cases: Vec<Case>| cases.iter().filter(|case| case.is_hlsl()).map(Case::job).collect();
    let jobs: Vec<_> = corpus::given().map_or_else(own, given);
    let for_debugging = |mut job: Job| {
        job.arguments.retain(|word| !word.ends_with("Qstrip_debug"));
        job.with(EMBEDDED).with(["-Od"])
    };
    let jobs = Vec::from_iter(jobs.into_iter().map(for_debugging).enumerate());
    let mut all = Coverage::default();
    for each in in_parallel(&jobs, |(index, job)| coverage(&scratch, *index, job)) {
        all.lines += each.lines;
        all.variables += each.variables;
        all.passes += each.passes;
        all.faults.extend(each.faults);
    }
    let Coverage { lines, variables, passes, faults } = all;
    println!("Of DXC's, under -Od: lines {lines}, variables {variables}, runs of PIX's passes {passes}");
    assert!(faults.is_empty(), "{faults:#?}");
    assert!([lines, variables].iter().all(|share| share.whole > 0 && 100 * share.part >= 95 * share.whole));
}

#[test]
fn call_stacks_and_types_are_dxcs() {
    let (scratch, job) = (Scratch::new("debug-stacks"), lighting().with(EMBEDDED).with(["-Od"]));
    let sides = [("dxc", dxc::compile(dxc::Version::V1_9, &job)), ("dixel", ours::compile(&job))];
    let [theirs, own] = sides.map(|(side, outcome)| Answers::about(&scratch.write(side, outcome.unwrap()), "ps_6_0"));
    assert!(theirs.frames().contains("lib/falloff.hlsli:5 falloff 3"), "{:#?}", theirs.frames());
    assert_eq!(Vec::from_iter(theirs.frames().difference(&own.frames())), [""; 0]);
    let [theirs, own] = [theirs, own].map(|side| BTreeSet::from_iter(side.values("variable")));
    assert!(theirs.contains("main turn float2x2 128 4"), "{theirs:#?}");
    // DXC's output has no place for a parameter that is a part of a constant buffer.
    assert!(own.contains("shade light Light 224 7"), "{own:#?}");
    assert_eq!(Vec::from_iter(theirs.difference(&own)), [""; 0]);
}

#[test]
fn microsoft_reads_each_form_of_pdb() {
    let scratch = Scratch::new("debug-pdbs");
    let reference = dxc::compile(dxc::Version::V1_9, &lighting().with(EMBEDDED)).unwrap();
    let reference = Answers::about(&scratch.write("dxc", reference), "ps_6_0");
    for (index, flags) in
        ["-Zi -Fd a/", "-Zi -Zss -Fd a/", "-Zi -Qsource_in_debug_module -Fd a/", "-Zs"].iter().enumerate()
    {
        let Job { folder, arguments, .. } = lighting().with(flags.split(' '));
        let arguments = Arguments::parse(arguments, |path| std::fs::read(path)).unwrap();
        let source = Source::file(arguments.shader().unwrap()).with_file_system(folder);
        let compiled = Compiler::new().compile_source(source, arguments.options()).unwrap();
        let answers = Answers::about(&scratch.write(&format!("{index}.pdb"), compiled.pdb().unwrap()), "ps_6_0");

        assert_eq!(answers.sources(), reference.sources(), "{flags}");
        for kind in ["load", "define", "profile", "entry", "main"] {
            assert_eq!(answers.values(kind), reference.values(kind), "{flags}: {kind}");
        }
        assert!(flags.split(' ').all(|flag| answers.values("flag").iter().any(|it| it == flag)), "{flags}");
        assert_eq!(answers.values("name"), [compiled.pdb_name().unwrap()]);
        assert!(answers.values("hash")[0].ends_with(compiled.pdb_name().unwrap().trim_end_matches(".pdb")));
        let is_full = *flags != "-Zs";
        assert_eq!(answers.values("full"), [u32::from(is_full).to_string()]);
        assert_eq!(answers.lines().contains("lib/falloff.hlsli:5"), is_full, "{flags}");
    }
}

#[test]
fn wgsl_is_debugged_as_wgsl() {
    let job = Job::new(&in_repository(SHADERS).join("sum.wgsl"), ["-T", "cs_6_0", "-Od"]).with(EMBEDDED);
    let container = ours::compile(&job).unwrap();
    let pauses = step(&container);
    let seen = |line, path| -> Vec<_> {
        let at_line = pauses.iter().filter(|pause| pause.line == line);
        at_line.map(|pause| pause.scalars.get(path).copied()).collect()
    };
    let integers = |values: &[i128]| Vec::from_iter(values.iter().map(|&value| Some(Shown::Integer(value))));
    assert_eq!(seen(7, "x"), integers(&[0, 1, 2]));
    assert_eq!(seen(8, "squared"), integers(&[0, 1, 4]));
    assert_eq!(seen(16, "pair.sum"), integers(&[10, 10, 11]));
    assert_eq!(seen(20, "pair.sum"), integers(&[15]));
    assert_eq!(seen(20, "pair.scale.y"), [Some(Shown::Float(7.5))]);
    assert_eq!(seen(20, "global.calls"), integers(&[3]));
    let inner = pauses.iter().find(|pause| pause.line == 8).unwrap();
    assert_eq!((&*inner.file, &*inner.functions.join(" ")), ("sum.wgsl", "square main"));

    let answers = Answers::about(&Scratch::new("debug-wgsl").write("sum.dxil", container), "cs_6_0");
    assert!(answers.frames().contains("sum.wgsl:8 square 2"), "{:#?}", answers.frames());
    assert!(answers.variables().contains("main::pair"), "{:#?}", answers.variables());
}
