//! Nests of loops and switches that are left in every way, under conditions that are often constants.
//!
//! A nest hashes the path that it takes. Its tree is interpreted for each input, and the shader is held against one that
//! looks those results up.

use std::ops::ControlFlow;

use dixel_conformance::{Scratch, in_parallel, job::Job, ours, seeds};
use dixel_evaluator::{Verdict, compare};
use fastrand::Rng;

const INPUTS: u32 = 8;
const DEPTH: u32 = 3;
const RUNS: u32 = 12;
const MULTIPLIER: u32 = 2_654_435_761;

/// A number below four.
#[derive(Clone, Copy)]
enum Small {
    Constant(u32),
    /// Two bits of the hash, from this one up.
    Computed(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Break,
    Continue,
    Return(u32),
}

enum Statement {
    /// Mixes a number into the hash some times. Many times make a loop too long to unroll.
    Mix(u32, u32),
    Leave(Exit),
    IfOdd(Small, Vec<Statement>),
    Loop(&'static str, Small, Vec<Statement>),
    /// The cases from zero on, of which the last is the default.
    Switch(Small, Vec<Vec<Statement>>),
}

fn small(rng: &mut Rng) -> Small {
    if rng.bool() { Small::Constant(rng.u32(..4)) } else { Small::Computed(rng.u32(8..24)) }
}

/// `exits` are those that it may end with, besides a return.
fn block(rng: &mut Rng, depth: u32, exits: &[Exit]) -> Vec<Statement> {
    let statement = |rng: &mut Rng| match if depth == 0 { 0 } else { rng.u32(..6) } {
        0 => Statement::Mix(rng.u32(..1000), rng.choice([1, 1, 30]).unwrap()),
        1 => Statement::IfOdd(small(rng), block(rng, depth - 1, exits)),
        2 | 3 => {
            let hint = rng.choice(["", "LOOP", "UNROLL"]).unwrap();
            Statement::Loop(hint, small(rng), block(rng, depth - 1, &[Exit::Break, Exit::Continue]))
        }
        _ => {
            let exits = [exits, &[Exit::Break]].concat();
            Statement::Switch(small(rng), (0..rng.u32(1..=3)).map(|_| block(rng, depth - 1, &exits)).collect())
        }
    };
    let mut statements = Vec::from_iter((0..rng.u32(1..=2)).map(|_| statement(rng)));
    if depth < DEPTH && rng.bool() {
        let exits = [exits, &[Exit::Return(rng.u32(1..1000))]].concat();
        statements.extend(rng.choice(exits).map(Statement::Leave));
    }
    statements
}

impl Small {
    fn text(self) -> String {
        match self {
            Self::Constant(number) => format!("{number}u"),
            Self::Computed(bit) => format!("(hash >> {bit} & 3u)"),
        }
    }

    fn value(self, hash: u32) -> u32 {
        match self {
            Self::Constant(number) => number,
            Self::Computed(bit) => hash >> bit & 3,
        }
    }
}

/// It is both HLSL and GLSL.
fn text(statements: &[Statement]) -> String {
    let line = |statement: &Statement| match statement {
        &Statement::Mix(number, times) => format!("hash = (hash ^ {number}u) * {MULTIPLIER}u;").repeat(times as usize),
        Statement::Leave(Exit::Break) => "break;".into(),
        Statement::Leave(Exit::Continue) => "continue;".into(),
        Statement::Leave(Exit::Return(number)) => format!("return hash + {number}u;"),
        Statement::IfOdd(number, body) => format!("if (({} & 1u) == 1u) {{\n{}}}", number.text(), text(body)),
        Statement::Loop(hint, last, body) => {
            format!("{{ uint i = 0u; {hint} do {{\n{}}} while (i++ < {}); }}", text(body), last.text())
        }
        Statement::Switch(selector, cases) => {
            let label = |index| if index + 1 == cases.len() { "default".into() } else { format!("case {index}u") };
            let cases = cases.iter().enumerate().map(|(index, body)| format!("{}:\n{}", label(index), text(body)));
            format!("switch ({}) {{\n{}}}", selector.text(), String::from_iter(cases))
        }
    };
    statements.iter().map(|statement| line(statement) + "\n").collect()
}

fn run_loop(last: Small, body: &[Statement], hash: &mut u32) -> ControlFlow<Exit> {
    for round in 0.. {
        if let ControlFlow::Break(exit @ (Exit::Break | Exit::Return(_))) = run(body, hash) {
            return ControlFlow::Break(exit);
        }
        if round >= last.value(*hash) {
            break;
        }
    }
    ControlFlow::Continue(())
}

fn run(statements: &[Statement], hash: &mut u32) -> ControlFlow<Exit> {
    let taking_break = |flow| if flow == ControlFlow::Break(Exit::Break) { ControlFlow::Continue(()) } else { flow };
    for statement in statements {
        match *statement {
            Statement::Mix(number, times) => (0..times).for_each(|_| *hash = (*hash ^ number).wrapping_mul(MULTIPLIER)),
            Statement::Leave(exit) => return ControlFlow::Break(exit),
            Statement::IfOdd(number, ref body) if number.value(*hash) % 2 == 1 => run(body, hash)?,
            Statement::IfOdd(..) => {}
            Statement::Loop(_, last, ref body) => taking_break(run_loop(last, body, hash))?,
            Statement::Switch(selector, ref cases) => {
                let first = (selector.value(*hash) as usize).min(cases.len() - 1);
                taking_break(cases[first..].iter().try_for_each(|body| run(body, hash)))?;
            }
        }
    }
    ControlFlow::Continue(())
}

fn result(nest: &[Statement], input: u32) -> u32 {
    let mut hash = input.wrapping_mul(MULTIPLIER);
    match run(nest, &mut hash) {
        ControlFlow::Break(Exit::Return(number)) => hash.wrapping_add(number),
        _ => hash,
    }
}

/// What differs, if the nest of a seed is wrong in either language. dixel is given `alter`'s version of its text.
fn fault(scratch: &Scratch, seed: u64, alter: fn(String) -> String) -> Option<String> {
    let nest = block(&mut Rng::with_seed(seed), DEPTH, &[]);
    let function =
        format!("uint path(uint n) {{\nuint hash = n * {MULTIPLIER}u;\n{}return hash; }}", alter(text(&nest)));
    let hlsl = |function: &str| {
        format!(
            "#define LOOP [loop]\n#define UNROLL [unroll]\nRWByteAddressBuffer o;\n{function}
            [numthreads(1, 1, 1)] void main() {{ o.Store(0, path(o.Load(0) % {INPUTS}u)); }}"
        )
    };
    let glsl = format!(
        "#version 460\n#extension GL_EXT_control_flow_attributes : require\n#define LOOP [[loop]]\n#define UNROLL [[unroll]]\nlayout(binding = 0) buffer O {{ uint o; }};
        {function}\nvoid main() {{ o = path(o % {INPUTS}u); }}"
    );
    let results = Vec::from_iter((0..INPUTS).map(|input| format!("{}u", result(&nest, input)))).join(", ");
    let table = format!("uint path(uint n) {{ uint results[] = {{ {results} }}; return results[n]; }}");

    let compile = |extension, source: &str| {
        let outcome =
            ours::compile(&Job::new(&scratch.write(&format!("{seed}.{extension}"), source), ["-T", "cs_6_0"]));
        outcome.container().unwrap_or_else(|| panic!("{seed}.{extension}: {outcome}")).to_vec()
    };
    let reference = compile("table.hlsl", &hlsl(&table));
    [("hlsl", hlsl(&function)), ("comp", glsl)].into_iter().find_map(|(extension, source)| {
        let verdict = compare(&compile(extension, &source), &reference, RUNS).verdict;
        (verdict != Verdict::Same).then(|| format!("{seed}.{extension}: {verdict:?}"))
    })
}

#[test]
fn every_way_out_leads_where_it_should() {
    let (scratch, seeds) = (Scratch::new("programs-exits"), Vec::from_iter(seeds::chosen(0..500)));
    let faults = Vec::from_iter(in_parallel(&seeds, |&seed| fault(&scratch, seed, |text| text)).into_iter().flatten());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_way_out_is_noticed() {
    let scratch = Scratch::new("programs-exits-planted");
    assert!((0..100).any(|seed| fault(&scratch, seed, |text| text.replace("continue;", "break;")).is_some()));
}
