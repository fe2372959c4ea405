//! Generated programs, compiled by dixel and by naga with DXC, must compute the same.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
};

use dixel::{Compiler, Target, naga31::Options};
use dixel_conformance::{
    Scratch, dxc, dxref,
    dxrun::{self, Failure},
    in_parallel, interpreter,
    job::Job,
    ours,
    programs::Program,
    reference, seeds, target,
    workarounds::{self, Cause},
};

const USUAL_SEEDS: Range<u64> = 0..200;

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
    Failed(Failure),
}

/// The seeds whose valid containers dxil-spirv cannot translate, from WGSL and from naga's HLSL.
const UNTRANSLATED_WGSL: &[u64] = &[576];
const UNTRANSLATED_HLSL: &[u64] = &[];

fn is_excused(seed: u64, verdict: Verdict, untranslated: &[u64]) -> bool {
    verdict == Verdict::Failed(Failure::NotRun) && untranslated.contains(&seed)
}

/// Holds each shader's results against the interpreter's.
fn judge<const N: usize>(program: &Program, shaders: [Option<&Path>; N]) -> [Verdict; N] {
    let mut buffers = program.buffers.clone();
    interpreter::run(program.shader.module(), &mut buffers);
    let expected = normalized(program, buffers[2..].concat());
    shaders.map(|shader| match shader.map(|shader| dxrun::run_or_explain(&[shader], &program.job())) {
        Some(Ok(outputs)) if normalized(program, dxrun::words(&outputs.concat())) == expected => Verdict::Right,
        Some(Ok(_)) => Verdict::Wrong,
        Some(Err((failure, _))) => Verdict::Failed(failure),
        None => Verdict::NotCompiled,
    })
}

fn target_of(seed: u64) -> Target {
    target(["cs_6_0", "cs_6_2", "cs_6_6"][seed as usize % 3])
}

fn from_dxc(scratch: &Scratch, job: &Job) -> Option<PathBuf> {
    scratch.keep(&format!("{}.dxc.dxil", job.arguments[0]), &dxc::compile(dxc::Version::V1_8, job))
}

/// The fewest causes without which naga with DXC is right.
fn explain(scratch: &Scratch, seed: u64) -> Option<Vec<Cause>> {
    let program = Program::new(seed);
    let members = |set: u32| Cause::ALL.into_iter().filter(|&cause| set >> cause as u32 & 1 != 0).collect();
    let mut sets: Vec<Vec<Cause>> = (1..1 << Cause::ALL.len()).map(members).collect();
    sets.sort_by_key(Vec::len);
    let cures = |(attempt, causes): &(usize, Vec<Cause>)| {
        let job = workarounds::job(scratch, &format!("{seed}-{attempt}"), &program.source, target_of(seed), causes);
        judge(&program, [from_dxc(scratch, &job).as_deref()]) == [Verdict::Right]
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
fn from_wgsl(program: &Program, target: Target, tamper: fn(String) -> String) -> Vec<u8> {
    let text = tamper(program.shader.translate(None, target, &Options::default()).unwrap().to_string());
    Compiler::new().compile(&text.parse().unwrap(), None, target).unwrap()
}

/// Gives dixel's verdict and the reference's for each seed.
fn compare(scratch: &Scratch, seeds: &[u64], compile: fn(&Program, Target, &Job) -> Vec<u8>) -> Vec<[Verdict; 2]> {
    let options = Options::default();
    let prepare = |&seed: &u64| {
        let (program, target) = (Program::new(seed), target_of(seed));
        scratch.write(&format!("{seed}.wgsl"), &program.source);
        let job = reference::job(scratch, &seed.to_string(), program.shader.module(), "main", None, target, &options);
        let ours = scratch.write(&format!("{seed}.dxil"), compile(&program, target, &job));
        (program, (ours, job))
    };
    let (programs, (ours, jobs)): (Vec<_>, (Vec<_>, Vec<_>)) = seeds.iter().map(prepare).unzip();
    dxref::assert_valid(&ours);
    let judge_both = |((program, ours), job): ((_, &PathBuf), _)| {
        let theirs = if has_reference() { from_dxc(scratch, job) } else { None };
        judge(program, [Some(ours), theirs.as_deref()])
    };
    programs.iter().zip(&ours).zip(&jobs).map(judge_both).collect()
}

#[test]
fn generated_programs_compute_what_wgsl_defines() {
    let (scratch, seeds) = (
        Scratch::new(&format!("differential-{:?}", seeds::chosen(USUAL_SEEDS))),
        seeds::chosen(USUAL_SEEDS).collect::<Vec<_>>(),
    );
    let verdicts = in_parallel(&seeds.chunks(10).collect::<Vec<_>>(), |seeds| {
        compare(&scratch, seeds, |program, target, _| from_wgsl(program, target, |text| text))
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

    let faults: Vec<_> = seeds
        .iter()
        .zip(&verdicts)
        .filter(|&(&seed, &[ours, _])| ours != Verdict::Right && !is_excused(seed, ours, UNTRANSLATED_WGSL))
        .collect();
    assert!(faults.is_empty(), "{faults:?}");
    assert!(!causes.contains(&None), "a difference of naga with DXC has no known cause");
}

/// naga's HLSL is sometimes wrong itself, so dixel is held to the interpreter only where DXC is.
#[test]
fn the_hlsl_of_every_tenth_program_computes_the_same() {
    let (scratch, seeds) =
        (Scratch::new("differential-hlsl"), seeds::chosen(USUAL_SEEDS).step_by(10).collect::<Vec<_>>());
    let from_hlsl = |_: &Program, _, job: &Job| ours::compile(job).unwrap();
    let verdicts =
        in_parallel(&seeds.chunks(5).collect::<Vec<_>>(), |seeds| compare(&scratch, seeds, from_hlsl)).concat();
    let judged = seeds.iter().zip(verdicts).filter(|(_, [_, theirs])| *theirs == Verdict::Right);
    let (right, others): (Vec<_>, Vec<_>) = judged.partition(|(_, [ours, _])| *ours == Verdict::Right);
    println!("From HLSL, dixel is right on {} of the {} on which DXC is", right.len(), right.len() + others.len());
    assert!(others.iter().all(|&(&seed, [ours, _])| is_excused(seed, ours, UNTRANSLATED_HLSL)), "{others:?}");
    assert!(right.len() > 10 * others.len(), "{others:?}");
}

#[test]
fn a_wrong_lowering_is_noticed() {
    let verdicts = compare(&Scratch::new("differential-broken"), &[0, 1, 2, 3, 4, 5], |program, target, _| {
        from_wgsl(program, target, |text| text.replace(" = less ", " = less_equal "))
    });
    assert!(verdicts.contains(&[Verdict::Wrong, Verdict::Right]), "{verdicts:?}");
}
