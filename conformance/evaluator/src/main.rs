//! Compares two containers by value.

use std::process::ExitCode;

use dixel_evaluator::{RUNS, Verdict, compare};

fn run(arguments: &[String]) -> Result<Verdict, String> {
    let (ours, reference, runs) = match arguments {
        [ours, reference] => (ours, reference, RUNS),
        [ours, reference, runs] => (ours, reference, runs.parse().map_err(|error| format!("{runs}: {error}"))?),
        _ => return Err("usage: dxeval OURS REFERENCE [RUNS]".into()),
    };
    let read = |path: &String| std::fs::read(path).map_err(|error| format!("{path}: {error}"));
    let comparison = compare(&read(ours)?, &read(reference)?, runs);
    println!("{comparison}");
    Ok(comparison.verdict)
}

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(Verdict::Same) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}
