//! Generated programs, compiled by dixel and by naga with DXC, must compute the same.

use std::{collections::BTreeMap, ops::Range, path::Path};

use dixel::{Compiler, Target, naga31::Options};
use dixel_conformance::{
    Scratch,
    dxref::{self, Job},
    dxrun, in_parallel, interpreter,
    programs::Program,
    reference, target,
    workarounds::{self, Cause},
};

/// `DIXEL_SEEDS=FIRST..END` picks other programs.
fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("DIXEL_SEEDS") else { return 0..200 };
    let (first, end) = text.split_once("..").expect("DIXEL_SEEDS must have the form FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// `DIXEL_ALONE=1` leaves out naga with DXC, which takes most of the time.
fn has_reference() -> bool {
    std::env::var_os("DIXEL_ALONE").is_none()
}

/// WGSL lets a float's zero have either sign.
fn normalized(program: &Program, words: Vec<u32>) -> Vec<u32> {
    let is_float = program.is_float.iter().chain(std::iter::repeat(&false));
    words
        .into_iter()
        .zip(is_float)
        .map(|(word, &is_float)| if is_float && word == 1 << 31 { 0 } else { word })
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Right,
    Wrong,
    NotCompiled,
    /// The software GPU cannot translate it.
    NotRun,
}

/// Holds each shader's results against the interpreter's.
fn judge<const N: usize>(program: &Program, shaders: [&Path; N]) -> [Verdict; N] {
    let mut buffers = program.buffers.clone();
    interpreter::run(program.shader.module(), &mut buffers);
    let expected = normalized(program, buffers[2..].concat());
    shaders.map(|shader| match shader.exists().then(|| dxrun::try_run(&[shader], &program.job())) {
        Some(Ok(outputs)) if normalized(program, dxrun::words(&outputs.concat())) == expected => Verdict::Right,
        Some(Ok(_)) => Verdict::Wrong,
        Some(Err(_)) => Verdict::NotRun,
        None => Verdict::NotCompiled,
    })
}

fn target_of(seed: u64) -> Target {
    target(["cs_6_0", "cs_6_2", "cs_6_6"][seed as usize % 3])
}

/// The fewest causes without which naga with DXC is right.
fn explain(scratch: &Scratch, seed: u64) -> Option<Vec<Cause>> {
    let program = Program::new(seed);
    let members = |set: u32| Cause::ALL.into_iter().filter(|&cause| set >> cause as u32 & 1 != 0).collect();
    let mut sets: Vec<Vec<Cause>> = (1..1 << Cause::ALL.len()).map(members).collect();
    sets.sort_by_key(Vec::len);
    let cures = |(attempt, causes): &(usize, Vec<Cause>)| {
        let job = workarounds::job(scratch, &format!("{seed}-{attempt}"), &program.source, target_of(seed), causes);
        dxref::try_compile(scratch, std::slice::from_ref(&job));
        judge(&program, [&job.output]) == [Verdict::Right]
    };
    sets.into_iter().enumerate().find(cures).map(|(_, causes)| causes)
}

fn report(side: &str, outcomes: impl Iterator<Item = (u64, String)>) {
    let mut seeds = BTreeMap::<_, Vec<_>>::new();
    outcomes.for_each(|(seed, outcome)| seeds.entry(outcome).or_default().push(seed));
    for (outcome, seeds) in seeds {
        println!("{side}: {} {outcome}, such as {:?}", seeds.len(), &seeds[..seeds.len().min(10)]);
    }
}

/// Compiles by way of the IR's text, which `tamper` may change.
fn from_wgsl(program: &Program, job: &Job, tamper: fn(String) -> String) -> Vec<u8> {
    let text = tamper(program.shader.translate(None, job.target, &Options::default()).unwrap().to_string());
    Compiler::new().compile(&text.parse().unwrap(), None, job.target).unwrap()
}

/// Gives dixel's verdict and the reference's for each seed.
fn compare(scratch: &Scratch, seeds: &[u64], compile: fn(&Program, &Job) -> Vec<u8>) -> Vec<[Verdict; 2]> {
    let options = Options::default();
    let prepare = |&seed: &u64| {
        let (program, target) = (Program::new(seed), target_of(seed));
        scratch.write(&format!("{seed}.wgsl"), &program.source);
        let job = reference::job(scratch, &seed.to_string(), program.shader.module(), "main", None, target, &options);
        let ours = scratch.write(&format!("{seed}.dxil"), compile(&program, &job));
        (program, (ours, job))
    };
    let (programs, (ours, jobs)): (Vec<_>, (Vec<_>, Vec<_>)) = seeds.iter().map(prepare).unzip();
    dxref::assert_valid(&ours);
    if has_reference() {
        dxref::try_compile(scratch, &jobs);
    }
    programs.iter().zip(&ours).zip(&jobs).map(|((program, ours), job)| judge(program, [ours, &job.output])).collect()
}

#[test]
fn generated_programs_compute_what_wgsl_defines() {
    let (scratch, seeds) = (Scratch::new(&format!("differential-{:?}", seeds())), seeds().collect::<Vec<_>>());
    let verdicts = in_parallel(&seeds.chunks(10).collect::<Vec<_>>(), |seeds| {
        compare(&scratch, seeds, |program, job| from_wgsl(program, job, |text| text))
    })
    .concat();
    let with = |side: usize, wanted| -> Vec<u64> {
        seeds.iter().zip(&verdicts).filter(|(_, both)| both[side] == wanted).map(|(&seed, _)| seed).collect()
    };
    for (side, name) in ["dixel", "naga with DXC"].into_iter().enumerate().take(1 + usize::from(has_reference())) {
        report(name, seeds.iter().zip(&verdicts).map(|(&seed, both)| (seed, format!("{:?}", both[side]))));
    }
    let differing = with(1, Verdict::Wrong);
    let causes = in_parallel(&differing, |&seed| explain(&scratch, seed));
    report("Explained", differing.iter().zip(&causes).map(|(&seed, causes)| (seed, format!("by {causes:?}"))));

    assert!(with(0, Verdict::Wrong).is_empty());
    assert!(!causes.contains(&None), "a difference of naga with DXC has no known cause");
    // Every container is valid by now. dxil-spirv gives up on a few well-structured ones; many would be our fault.
    assert!(with(0, Verdict::NotRun).len() * 200 <= seeds.len());
}

/// naga's HLSL is sometimes wrong itself, so dixel is held to the interpreter only where DXC is.
#[test]
fn the_hlsl_of_every_tenth_program_computes_the_same() {
    let (scratch, seeds) = (Scratch::new("differential-hlsl"), seeds().step_by(10).collect::<Vec<_>>());
    let from_hlsl = |_: &Program, job: &Job| {
        let compiled = Compiler::new().compile_file(job.arguments(), |path| std::fs::read(path));
        compiled.unwrap_or_else(|error| panic!("{error}")).output
    };
    let verdicts =
        in_parallel(&seeds.chunks(5).collect::<Vec<_>>(), |seeds| compare(&scratch, seeds, from_hlsl)).concat();
    let judged = seeds.iter().zip(verdicts).filter(|(_, [_, theirs])| *theirs == Verdict::Right);
    let (right, others): (Vec<_>, Vec<_>) = judged.partition(|(_, [ours, _])| *ours == Verdict::Right);
    println!("From HLSL, dixel is right on {} of the {} on which DXC is", right.len(), right.len() + others.len());
    assert!(others.iter().all(|(_, [ours, _])| *ours == Verdict::NotRun), "{others:?}");
    assert!(right.len() > 10 * others.len(), "{others:?}");
}

#[test]
fn a_wrong_lowering_is_noticed() {
    let verdicts = compare(&Scratch::new("differential-broken"), &[0, 1, 2, 3, 4, 5], |program, job| {
        from_wgsl(program, job, |text| text.replace(" = less ", " = less_equal "))
    });
    assert!(verdicts.contains(&[Verdict::Wrong, Verdict::Right]), "{verdicts:?}");
}
