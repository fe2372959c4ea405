//! Timing calls, and summing the times up.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// Every time is the least of this many, which leaves out the cold run and what other processes add.
pub const RUNS: usize = 7;

/// Below this many instructions, LLVM's time goes to tables that every module has, so the writers are not compared.
pub const LARGE: usize = 1000;

/// Short calls are repeated for a millisecond.
fn time_once<T>(mut call: impl FnMut() -> T) -> f64 {
    let start = Instant::now();
    let mut calls = 0;
    while calls == 0 || start.elapsed() < Duration::from_millis(1) {
        black_box(call());
        calls += 1;
    }
    start.elapsed().as_secs_f64() / f64::from(calls)
}

/// The seconds of a call.
pub fn time<T>(mut call: impl FnMut() -> T) -> f64 {
    (0..RUNS).map(|_| time_once(&mut call)).fold(f64::MAX, f64::min)
}

/// The seconds of a compile, and of one that is validated. They take turns, so that a slow spell meets both.
pub fn time_with_validation(mut compile: impl FnMut() -> Vec<u8>) -> [f64; 2] {
    let [mut plain, mut validated] = [f64::MAX; 2];
    for _ in 0..RUNS {
        plain = plain.min(time_once(&mut compile));
        validated = validated.min(time_once(|| dixel_validator_shim::validate(&compile()).unwrap()));
    }
    [plain, validated]
}

pub fn geometric_mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    (numbers.map(f64::ln).sum::<f64>() / count).exp()
}

pub struct Timing {
    pub row: &'static str,
    pub case: String,
    pub ours: f64,
    pub peer: f64,
}

pub fn report_row(all: &[Timing], row: &str) {
    let timings: Vec<_> = all.iter().filter(|timing| timing.row == row).collect();
    let mean = |of: fn(&Timing) -> f64| geometric_mean(timings.iter().copied().map(of));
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

/// The seconds of each of dixel's steps, for each case.
#[derive(Default)]
pub struct Steps(Vec<(&'static str, Vec<f64>)>);

impl Steps {
    pub fn add(&mut self, step: &'static str, seconds: f64) {
        match self.0.iter_mut().find(|(known, _)| *known == step) {
            Some((_, all)) => all.push(seconds),
            None => self.0.push((step, vec![seconds])),
        }
    }

    pub fn report(&self) {
        for (step, seconds) in &self.0 {
            println!("    {step}: {:.1} us", 1e6 * geometric_mean(seconds.iter().copied()));
        }
    }
}
