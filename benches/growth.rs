//! How time and memory grow with each shape of shader, and throughput with threads.
//!
//! Memory is the resident peak that Linux reports, so each shader is measured in a process of its own.

mod modules;

use std::{hint::black_box, process::Command, time::Instant};

use dixel::{Compiler, ir::Module};
use modules::{SHAPES, Shape};

const SIZES: [u32; 3] = [1_000, 10_000, 100_000];
const RUNS: usize = 15;
/// Names the shape and size that this process is to measure the memory of.
const CHILD: &str = "DIXEL_GROWTH_CASE";

fn compile(compiler: &mut Compiler, module: &Module) {
    black_box(compiler.compile(module, None, "cs_6_2".parse().unwrap()).unwrap());
}

/// The cases take turns, so that a slow spell of the machine meets them all. Each is warmed before it is timed.
fn least_seconds<T, const N: usize>(mut cases: [T; N], mut call: impl FnMut(&mut T)) -> [f64; N] {
    let mut least = [f64::MAX; N];
    for _ in 0..RUNS {
        for (case, least) in cases.iter_mut().zip(&mut least) {
            call(case);
            let start = Instant::now();
            call(case);
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    least
}

fn megabytes_in(file: &str, field: &str) -> f64 {
    let text = std::fs::read_to_string(file).expect("memory is measured on Linux only");
    let kibibytes = text.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    kibibytes.unwrap().trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// Linux's running peak lags by some hundred kilobytes, so what is resident now is counted as well.
fn peak_megabytes() -> f64 {
    megabytes_in("/proc/self/status", "VmHWM:").max(megabytes_in("/proc/self/smaps_rollup", "Rss:"))
}

/// What building and compiling add to the peak, after a tiny shader has brought the code in.
fn added_megabytes(shape: Shape, size: u32) -> f64 {
    compile(&mut Compiler::new(), &shape(40).unwrap());
    let before = peak_megabytes();
    let (mut compiler, module) = (Compiler::new(), shape(size).unwrap());
    compile(&mut compiler, &module);
    peak_megabytes() - before
}

fn megabytes(shape: &str, size: u32) -> f64 {
    let child = Command::new(std::env::current_exe().unwrap()).env(CHILD, format!("{shape} {size}")).output().unwrap();
    assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
    String::from_utf8(child.stdout).unwrap().parse().unwrap()
}

fn growth(name: &str, shape: Shape) {
    let cases = SIZES.map(|size| (Compiler::new(), shape(size).unwrap()));
    let times = least_seconds(cases, |(compiler, module)| compile(compiler, module)).map(|seconds| 1e3 * seconds);
    for (unit, [small, middle, large]) in [("ms", times), ("MB", SIZES.map(|size| megabytes(name, size)))] {
        let (first, second) = (middle / small, large / middle);
        println!("{name:12} {small:7.2} {middle:7.2} {large:7.2} {unit}   x{first:<4.1} x{second:.1}");
    }
}

/// Each of `threads` builds and compiles the same shaders.
fn batch(threads: usize) {
    let work = || {
        let mut compiler = Compiler::new();
        (0..200).for_each(|step| compile(&mut compiler, &modules::shader(100 + 20 * step).unwrap()));
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
}

fn main() {
    if let Ok(case) = std::env::var(CHILD) {
        let (name, size) = case.split_once(' ').unwrap();
        let (_, shape) = SHAPES.into_iter().find(|&(known, _)| known == name).unwrap();
        return print!("{}", added_megabytes(shape, size.parse().unwrap()));
    }
    println!("At {SIZES:?}, and the factors between them:");
    SHAPES.into_iter().for_each(|(name, shape)| growth(name, shape));
    println!("A million instructions: {:.0} MB", megabytes("instructions", 1_000_000));
    let [alone, together] = least_seconds([1, 2], |&mut threads| batch(threads));
    println!("Two threads: x{:.2} the throughput of one", 2.0 * alone / together);
}
