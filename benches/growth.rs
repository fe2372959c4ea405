//! How work, time and memory grow with each shape of shader, and throughput with threads.
//!
//! It fails if ten times the input costs over [`LIMIT`] times the work or the memory. Work is the processor's
//! instructions as Valgrind counts them, which caches and a busy machine do not change. Memory is the resident peak
//! that Linux reports. Both are measured in a process of their own.
//!
//! An argument keeps only the shapes whose names contain it, and `--untimed` leaves the times out.

mod modules;
mod texts;

use std::{
    hint::black_box,
    process::{Command, ExitCode},
    time::Instant,
};

use dixel::{Compiler, naga31::Shader};

const LIMIT: f64 = 12.0;
const RUNS: usize = 7;
/// Tells a process to measure one case: a [`Step`], a size and a shape's name.
const CHILD: &str = "DIXEL_GROWTH_CASE";

/// One shader, ready to be compiled any number of times.
type Case = Box<dyn Fn(&mut Compiler)>;

struct Shape {
    name: String,
    sizes: [u32; 3],
    /// False for the work of a dependency, which is only reported.
    is_limited: bool,
    case: Box<dyn Fn(u32) -> Case>,
}

fn build_and_compile(compiler: &mut Compiler, shape: modules::Shape, size: u32) {
    black_box(compiler.compile(&shape(size).unwrap(), None, "cs_6_2".parse().unwrap()).unwrap());
}

/// Reading by naga, and what dixel does after it.
fn wgsl_shapes((name, text): (&str, texts::Text)) -> [Shape; 2] {
    let read = move |size| -> Case {
        let text = text(size);
        Box::new(move |_| drop(black_box(Shader::from_wgsl(&text).unwrap())))
    };
    let compile = move |size| -> Case {
        let shader = Shader::from_wgsl(&text(size)).unwrap();
        let target = "cs_6_2".parse().unwrap();
        Box::new(move |compiler| {
            let module = shader.translate(None, target, &Default::default()).unwrap();
            black_box(compiler.compile(&module, None, target).unwrap());
        })
    };
    // Much longer texts are refused.
    let sizes = [60, 600, 6_000];
    [
        Shape { name: format!("naga/{name}"), sizes, is_limited: false, case: Box::new(read) },
        Shape { name: format!("wgsl/{name}"), sizes, is_limited: true, case: Box::new(compile) },
    ]
}

/// Modules are built and compiled. Texts are compiled and validated, as by the command.
fn shapes() -> Vec<Shape> {
    let of_module = |(name, shape): (&str, modules::Shape)| Shape {
        name: name.to_owned(),
        is_limited: true,
        sizes: [1_000, 10_000, 100_000],
        case: Box::new(move |size| Box::new(move |compiler| build_and_compile(compiler, shape, size))),
    };
    let of_text = |texts::Shape { name, arguments, size, text }| Shape {
        name: name.to_owned(),
        is_limited: true,
        sizes: [size, 10 * size, 100 * size],
        case: Box::new(move |size| {
            let text = text(size).into_bytes();
            Box::new(move |compiler| drop(black_box(compiler.compile_file(arguments, |_| Ok(text.clone())).unwrap())))
        }),
    };
    let mut shapes = Vec::from(modules::SHAPES.map(of_module));
    shapes.extend(texts::SHAPES.map(of_text));
    shapes.extend(texts::WGSL_SHAPES.into_iter().flat_map(wgsl_shapes));
    shapes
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

/// How far a child goes.
#[derive(Clone, Copy, Debug)]
enum Step {
    Prepare,
    Compile,
}

/// Prints what the step adds to the peak, after a tiny shader has brought the code in.
fn run_as_child(order: &str) {
    let [step, size, name] = order.split(' ').collect::<Vec<_>>()[..] else { panic!("{CHILD} has three words") };
    let shape = shapes().into_iter().find(|shape| shape.name == name).unwrap();
    (shape.case)(10)(&mut Compiler::new());
    let before = peak_megabytes();
    let (mut compiler, case) = (Compiler::new(), (shape.case)(size.parse().unwrap()));
    if step == format!("{:?}", Step::Compile) {
        case(&mut compiler);
    }
    print!("{}", peak_megabytes() - before);
}

fn child_output(command: &mut Command, step: Step, shape: &str, size: u32) -> String {
    let output = command.env(CHILD, format!("{step:?} {size} {shape}")).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    assert!(output.status.success(), "{shape} at {size}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The most of several runs, since a peak that has passed may be counted too low.
fn megabytes(shape: &str, size: u32) -> f64 {
    let run = |_| child_output(&mut Command::new(std::env::current_exe().unwrap()), Step::Compile, shape, size);
    (0..5).map(run).map(|printed| printed.parse().unwrap()).fold(0.0, f64::max)
}

fn million_instructions(shape: &str, size: u32) -> f64 {
    let [before, after] = [Step::Prepare, Step::Compile].map(|step| {
        let counts = tempfile::NamedTempFile::new().unwrap();
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=cachegrind", "--cache-sim=no"]);
        valgrind
            .arg(format!("--cachegrind-out-file={}", counts.path().display()))
            .arg(std::env::current_exe().unwrap());
        child_output(&mut valgrind, step, shape, size);
        let counts = std::fs::read_to_string(counts).unwrap();
        counts.lines().find_map(|line| line.strip_prefix("summary:")).unwrap().trim().parse::<f64>().unwrap()
    });
    (after - before) / 1e6
}

/// Prints one row, and gives the factors between its sizes.
fn report(name: &str, unit: &str, [small, middle, large]: [f64; 3]) -> [f64; 2] {
    let (first, second) = (middle / small, large / middle);
    println!("{name:20} {small:8.2} {middle:8.2} {large:8.2} {unit:14} x{first:<4.1} x{second:<4.1}");
    [first, second]
}

fn grows_within_limit(Shape { name, sizes, is_limited, case }: &Shape, is_timed: bool) -> bool {
    let work = report(name, "M instructions", sizes.map(|size| million_instructions(name, size)));
    // The smallest size fits partly in memory that the process already holds, so its factor says little.
    let [_, memory] = report(name, "MB", sizes.map(|size| megabytes(name, size)));
    if is_timed {
        let times = least_seconds(sizes.map(|size| (Compiler::new(), case(size))), |(compiler, case)| case(compiler));
        report(name, "ms", times.map(|seconds| 1e3 * seconds));
    }
    !is_limited || (work.iter().all(|&factor| factor <= LIMIT) && memory <= LIMIT)
}

/// Each of `threads` builds and compiles the same shaders.
fn batch(threads: usize) {
    let work = || {
        let mut compiler = Compiler::new();
        (0..200).for_each(|step| build_and_compile(&mut compiler, modules::shader, 100 + 20 * step));
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
}

fn main() -> ExitCode {
    if let Ok(order) = std::env::var(CHILD) {
        run_as_child(&order);
        return ExitCode::SUCCESS;
    }
    let is_timed = std::env::args().all(|argument| argument != "--untimed");
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("At three sizes, each ten times the last, and the factors between them:");
    let chosen = shapes().into_iter().filter(|shape| shape.name.contains(&filter));
    let over: Vec<_> = chosen.filter(|shape| !grows_within_limit(shape, is_timed)).map(|shape| shape.name).collect();
    if is_timed && filter.is_empty() {
        println!("A million instructions: {:.0} MB", megabytes("instructions", 1_000_000));
        let [alone, together] = least_seconds([1, 2], |&mut threads| batch(threads));
        println!("Two threads: x{:.2} the throughput of one", 2.0 * alone / together);
    }
    if over.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("Work or memory grows more than {LIMIT} times in {}", over.join(", "));
    ExitCode::FAILURE
}
