//! What a debugger shows of generated programs under `-Od`.
//!
//! The source's own values come from a twin, which DXC compiles. Before each statement, the twin logs the line and every
//! scalar in scope.

use std::collections::BTreeMap;

use dixel_conformance::{Scratch, dxc, in_parallel, job::Job, ours, seeds};
use dixel_evaluator::{Pause, Share, Shown, step_beside};

use crate::{
    DXC,
    generator::{Program, Variable, program},
    types::{Scalar, Shape},
};

const RUNS: u32 = 3;
const LOG_REGISTER: u32 = 7;
const LOGGING: &str = "static uint logged = 0;
void log_integer(int64_t x) { journal[logged++] = uint2((uint)x, (uint)(x >> 32)); }
void log_float(double x) { uint low, high; asuint(x, low, high); journal[logged++] = uint2(low, high); }
";

/// One scalar that the twin logs.
struct Watched<'a> {
    path: String,
    variable: &'a Variable,
}

fn scalars_of(variables: &[Variable]) -> Vec<Watched<'_>> {
    let mut scalars = Vec::new();
    for variable in variables {
        let components: Vec<_> = match variable.value.ty.shape {
            Shape::Single => vec![String::new()],
            Shape::Vector(length) => "xyzw"[..length].chars().map(|name| format!(".{name}")).collect(),
            Shape::Matrix(rows, columns) => {
                (1..=rows).flat_map(|row| (1..=columns).map(move |column| format!("._{row}{column}"))).collect()
            }
        };
        let elements = variable.length.map_or(vec![String::new()], |it| (0..it).map(|it| format!("[{it}]")).collect());
        for element in elements {
            let path = |component| format!("{}{element}{component}", variable.value.text);
            scalars.extend(components.iter().map(|component| Watched { path: path(component), variable }));
        }
    }
    scalars
}

fn twin(program: &Program) -> String {
    let mut text = format!("RWStructuredBuffer<uint2> journal : register(u{LOG_REGISTER});\n{LOGGING}");
    for (line, number) in program.text.lines().zip(1..) {
        if let Some(variables) = program.statements.get(&number) {
            text += &format!("log_integer({number});");
            for Watched { path, variable } in scalars_of(variables) {
                let kind = if variable.value.ty.scalar.is_float() { "float((double)" } else { "integer((int64_t)" };
                text += &format!("log_{kind}{path});");
            }
        }
        text += &format!("{line}\n");
    }
    text
}

/// A value that only a debugger wants is not computed if the shader would need another feature for it. So this uses all.
fn with_every_type(program: &Program) -> String {
    let [half, short] = match program.flags.contains(&"-enable-16bit-types") {
        true => ["half", "int16_t"],
        false => ["min16float", "min16int"],
    };
    let uses = ["double", "int64_t", half, short].map(|ty| format!("(uint)(({ty})words.x * ({ty})words.y)"));
    format!("{}raw.Store4(1 << 20, uint4({})); }}\n", program.text.strip_suffix("}\n").unwrap(), uses.join(", "))
}

/// A debugger also names a static's prefix, a method's object and a base's part.
fn as_in_source(path: &str) -> String {
    let names = path.split('.').filter(|name| !matches!(*name, "global" | "this") && !name.starts_with("Base"));
    names.collect::<Vec<_>>().join(".")
}

impl Watched<'_> {
    fn agrees(&self, shown: Shown, logged: u64) -> bool {
        let value = &self.variable.value;
        match shown {
            Shown::Integer(shown) if value.ty.scalar == Scalar::Ulong => shown == logged.into(),
            Shown::Integer(shown) => shown == (logged as i64).into(),
            Shown::Float(shown) => {
                let rounding = if value.facts.is_reproducible() { 0.0 } else { 0.01 * value.facts.magnitude() };
                value.ty.scalar.is_float() && (shown - f64::from_bits(logged)).abs() <= rounding
            }
        }
    }
}

/// How many of the logged scalars are shown, if the pauses are at the logged lines and show no wrong value.
fn judge(program: &Program, pauses: &[Pause], log: &[Option<u64>]) -> Result<Share, String> {
    let mut by_line = BTreeMap::<u32, Vec<&Pause>>::new();
    for pause in pauses.iter().rev().filter(|pause| program.statements.contains_key(&pause.line)) {
        by_line.entry(pause.line).or_default().push(pause);
    }
    let (mut share, mut log) = (Share::default(), log.iter().copied());
    while let Some(line) = log.next() {
        let line = line.expect("a line is a constant") as u32;
        let pause = by_line.get_mut(&line).and_then(Vec::pop).ok_or(format!("line {line} cannot be stopped at"))?;
        let shown: BTreeMap<_, _> = pause.scalars.iter().map(|(path, &shown)| (as_in_source(path), shown)).collect();
        for (watched, logged) in scalars_of(&program.statements[&line]).iter().zip(&mut log) {
            let (Some(logged), shown) = (logged, shown.get(&watched.path)) else { continue };
            if let Some(shown) = shown.filter(|&&shown| !watched.agrees(shown, logged)) {
                return Err(format!("at line {line}, {} is {shown:?}, not the bits {logged:#x}", watched.path));
            }
            share += Share { part: shown.is_some().into(), whole: 1 };
        }
    }
    match by_line.iter().find(|(_, left)| !left.is_empty()) {
        Some((line, _)) => Err(format!("line {line} is stopped at too often")),
        None => Ok(share),
    }
}

/// Steps through the text that `alter` makes of a seed's program. `None` if DXC cannot compile the twin.
fn trial(scratch: &Scratch, seed: u64, alter: impl Fn(&str) -> String) -> Option<Result<Share, String>> {
    let program = program(seed);
    let job = |name: String, text: &str| Job::new(&scratch.write(&name, text), program.flags.iter().copied());
    let reference = dxc::compile(DXC, &job(format!("{seed}.twin.hlsl"), &twin(&program)).small());
    let reference = reference.container()?;
    let own =
        ours::compile(&job(format!("{seed}.hlsl"), &alter(&with_every_type(&program))).with(["-Od", "-Zi"])).unwrap();
    let mut share = Share::default();
    for (pauses, log) in (0..RUNS).filter_map(|run| step_beside(&own, reference, LOG_REGISTER, run)) {
        match judge(&program, &pauses, &log) {
            Ok(shown) => share += shown,
            Err(fault) => return Some(Err(format!("seed {seed}: {fault}"))),
        }
    }
    Some(Ok(share))
}

#[test]
fn each_statement_is_stopped_at_with_the_values_of_the_source() {
    let (scratch, seeds) = (Scratch::new("stepping"), Vec::from_iter(seeds::chosen(0..60)));
    let trials =
        Vec::from_iter(in_parallel(&seeds, |&seed| trial(&scratch, seed, str::to_owned)).into_iter().flatten());
    let faults: Vec<_> = trials.iter().filter_map(|trial| trial.as_ref().err()).collect();
    let mut shown = Share::default();
    trials.iter().flatten().for_each(|&share| shown += share);
    println!("stepping: DXC compiles {} of {} twins; scalars shown: {shown}", trials.len(), seeds.len());
    assert!(faults.is_empty(), "see conformance/target/scratch/stepping: {faults:#?}");
    assert!(trials.len() * 10 >= seeds.len() * 9 && shown.part * 100 >= shown.whole * 99);
}

#[test]
fn a_wrong_value_and_a_wrong_line_are_found() {
    let scratch = Scratch::new("stepping-planted");
    for (right, wrong, fault) in [("- 20", "- 21", "not the bits"), ("void main() {\n", "void main() {", "line")] {
        let finds = |seed| {
            trial(&scratch, seed, |text| text.replace(right, wrong))
                .is_some_and(|it| it.is_err_and(|it| it.contains(fault)))
        };
        assert!((0..20).any(finds), "`{wrong}` is not found");
    }
}
