//! Generated programs, in WGSL and in HLSL.

use std::ops::Range;

use dixel_conformance::{Scratch, dxrun, in_parallel, interpreter, job::Job, ours, programs::Program, seeds};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{assert_all_right, compile, for_vulkan, generator};

const USUAL_SEEDS: Range<u64> = 0..40;

/// A change of the text that dixel is given, which stands for a fault in it.
type Tamper = fn(&str) -> String;

#[derive(PartialEq)]
enum Checked {
    Validity,
    /// And validity too.
    Values,
}

fn environment(seed: u64) -> &'static str {
    ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"][seed as usize % 4]
}

/// Holds a program against the interpreter of WGSL.
fn wgsl(scratch: &Scratch, seed: u64, tamper: Tamper) -> Result<Checked, String> {
    let program = Program::new(seed);
    let source = scratch.write(&format!("{seed}.wgsl"), tamper(&program.source));
    let module =
        compile(scratch, &seed.to_string(), &for_vulkan(&Job::new(&source, ["-T", "cs_6_6"]), environment(seed)))?;
    let actual = dxrun::words(&dxrun::try_run(&[&module], &program.job())?.concat());

    let mut buffers = program.buffers.clone();
    interpreter::run(program.shader.module(), &mut buffers);
    let expected = buffers[2..].concat();
    // WGSL lets a float's zero have either sign.
    let are_zeros = |at: usize| program.is_float.get(at) == Some(&true) && (actual[at] | expected[at]) << 1 == 0;
    match (0..expected.len()).find(|&at| actual[at] != expected[at] && !are_zeros(at)) {
        Some(at) => Err(format!("other values: seed {seed}, word {at}: {:#x}, not {:#x}", actual[at], expected[at])),
        None => Ok(Checked::Values),
    }
}

/// The buffers that every generated HLSL program declares.
fn hlsl_job(seed: u64) -> Value {
    const NUMBERS: usize = 1024;
    let output = |(register, scalar)| json!({"register": format!("u{register}"), "type": scalar, "count": NUMBERS});
    let mut resources =
        Vec::from_iter(["i32", "u32", "i64", "u64", "f32", "f64", "u32"].iter().enumerate().map(output));
    let mut random = Rng::with_seed(seed);
    let inputs = [(); 20].map(|()| random.u32(..));
    resources.push(json!({"register": "b0", "type": "u32", "data": inputs}));
    json!({"dispatch": [1, 1, 1], "resources": resources})
}

/// The two sides may fuse, order and approximate float arithmetic in their own ways.
fn is_close(actual: &Value, expected: &Value) -> bool {
    let floats = actual.as_f64().zip(expected.as_f64()).filter(|_| expected.is_f64());
    actual == expected
        || floats.is_some_and(|(actual, expected)| (actual - expected).abs() <= 2e-3 * expected.abs().max(1.0))
}

/// Holds a program against its DXIL, which `programs` holds against DXC's.
fn hlsl(scratch: &Scratch, seed: u64, tamper: Tamper) -> Result<Checked, String> {
    let program = generator::program(seed);
    let job = |name: String, text: &str| Job::new(&scratch.write(&name, text), program.flags.iter().copied());
    let container =
        scratch.write(&format!("{seed}.dxil"), ours::compile(&job(format!("{seed}.hlsl"), &program.text)).unwrap());
    let own = for_vulkan(&job(format!("{seed}.vulkan.hlsl"), &tamper(&program.text)), environment(seed));
    let module = compile(scratch, &seed.to_string(), &own)?;
    // The programs count on `min16` integers having just 16 bits, and in Vulkan they have 32. And dxil-spirv cannot
    // translate `AddUint64`.
    if ["min16int", "min16uint", "AddUint64"].iter().any(|word| program.text.contains(word)) {
        return Ok(Checked::Validity);
    }

    let outputs =
        dxrun::run_each(&[&module, &container], &hlsl_job(seed)).map_err(|why| format!("seed {seed}: {why:?}"))?;
    for (register, (actual, expected)) in outputs[0].iter().zip(&outputs[1]).enumerate() {
        if let Some(at) = (0..expected.len()).find(|&at| !is_close(&actual[at], &expected[at])) {
            return Err(format!(
                "other values: seed {seed}, number {at} of u{register}: {}, not {}",
                actual[at], expected[at]
            ));
        }
    }
    Ok(Checked::Values)
}

fn check(language: &str, judge: fn(&Scratch, u64, Tamper) -> Result<Checked, String>) {
    let seeds = seeds::chosen(USUAL_SEEDS);
    let scratch = Scratch::new(&format!("spirv-{language}-{seeds:?}"));
    let outcomes = in_parallel(&Vec::from_iter(seeds), |&seed| judge(&scratch, seed, str::to_owned));
    let agreeing = outcomes.iter().filter(|outcome| **outcome == Ok(Checked::Values)).count();
    let valid = outcomes.iter().filter(|outcome| **outcome == Ok(Checked::Validity)).count();
    println!("Of {} programs in {language}, {agreeing} agree, and {valid} more are valid but not run", outcomes.len());
    assert_all_right(&outcomes);
    assert!(4 * agreeing > outcomes.len(), "too few were run");
}

#[test]
fn generated_wgsl_computes_what_it_defines() {
    check("WGSL", wgsl);
}

#[test]
fn generated_hlsl_computes_what_its_dxil_does() {
    check("HLSL", hlsl);
}

#[test]
fn planted_faults_are_found() {
    let scratch = Scratch::new("spirv-planted");
    let is_found = |outcome: Result<Checked, String>| outcome.is_err_and(|fault| fault.starts_with("other values"));
    assert!(USUAL_SEEDS.into_iter().any(|seed| is_found(wgsl(&scratch, seed, |text| text.replace(" ^ ", " | ")))));
    assert!(USUAL_SEEDS.into_iter().any(|seed| is_found(hlsl(&scratch, seed, |text| text.replace("% 41", "% 43")))));
}
