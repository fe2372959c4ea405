//! Times dixel's bitcode writer beside LLVM 14's, on the same modules and in turns.

#[path = "../../../benches/modules/mod.rs"]
mod modules;

use std::{
    ffi::{c_char, c_int, c_void},
    time::{Duration, Instant},
};

use dixel::{Target, ir::Module};
use dixel_conformance::corpus;
use dixel_dxil_writer::Backend;
use libloading::Library;

/// Below this, LLVM's time goes to tables that every module has, rather than to instructions.
const LARGE: usize = 1000;
const ROUNDS: usize = 15;

type Opaque = *mut c_void;

struct Llvm(Library);

impl Llvm {
    /// # Safety
    /// `F` must be the type of the C function `name`.
    unsafe fn function<F: Copy>(&self, name: &str) -> F {
        *unsafe { self.0.get::<F>(name.as_bytes()) }.unwrap()
    }

    /// Reads bitcode, and gives a closure that writes it again. The module lives as long as the process.
    fn writer(&self, bitcode: &[u8]) -> impl FnMut() + use<> {
        // SAFETY: the types are those of `llvm-c`, LLVM copies the bytes, and each buffer is disposed of once.
        unsafe {
            let copy: extern "C" fn(*const u8, usize, *const c_char) -> Opaque =
                self.function("LLVMCreateMemoryBufferWithMemoryRangeCopy");
            let context: extern "C" fn() -> Opaque = self.function("LLVMContextCreate");
            let parse: extern "C" fn(Opaque, Opaque, *mut Opaque) -> c_int =
                self.function("LLVMParseBitcodeInContext2");
            let write: extern "C" fn(Opaque) -> Opaque = self.function("LLVMWriteBitcodeToMemoryBuffer");
            let dispose: extern "C" fn(Opaque) = self.function("LLVMDisposeMemoryBuffer");
            let mut module = std::ptr::null_mut();
            assert_eq!(
                parse(context(), copy(bitcode.as_ptr(), bitcode.len(), c"".as_ptr()), &mut module),
                0,
                "LLVM cannot read it"
            );
            move || dispose(write(module))
        }
    }
}

/// Seconds a call, over about two milliseconds.
fn time(mut call: impl FnMut()) -> f64 {
    let (start, mut calls) = (Instant::now(), 0);
    while calls == 0 || start.elapsed() < Duration::from_millis(2) {
        call();
        calls += 1;
    }
    start.elapsed().as_secs_f64() / f64::from(calls)
}

struct Timing {
    instructions: usize,
    ours: f64,
    llvm: f64,
}

fn measure(llvm: &Llvm, module: &Module, entry: Option<&str>, target: Target) -> Timing {
    let mut backend = Backend::default();
    let target = backend.lower(module, entry, target).unwrap();
    let mut peer = llvm.writer(backend.write_bitcode(target));
    let mut best = Timing { instructions: backend.instruction_count(), ours: f64::MAX, llvm: f64::MAX };
    for _ in 0..ROUNDS {
        best.ours = best.ours.min(time(|| _ = std::hint::black_box(backend.write_bitcode(target))));
        best.llvm = best.llvm.min(time(&mut peer));
    }
    best
}

fn geometric_mean(timings: &[&Timing], of: impl Fn(&Timing) -> f64) -> f64 {
    (timings.iter().map(|timing| of(timing).ln()).sum::<f64>() / timings.len() as f64).exp()
}

fn main() {
    // SAFETY: loading LLVM runs only its own initialisers.
    let llvm = Llvm(unsafe { Library::new("libLLVM-14.so.1") }.expect("libllvm14 is not installed"));
    let (given, mut timings) = (corpus::given(), Vec::new());
    if given.is_none() {
        let generated = [100, 1_500, 10_000, 100_000].map(|size| modules::shader(size).unwrap());
        timings.extend(generated.iter().map(|module| measure(&llvm, module, None, "cs_6_2".parse().unwrap())));
    }
    let cases = given.unwrap_or_else(corpus::own);
    timings.extend(cases.iter().map(|case| measure(&llvm, &case.module(), case.entry.as_deref(), case.target)));

    let (large, small): (Vec<_>, Vec<_>) = timings.iter().partition(|timing| timing.instructions >= LARGE);
    let ratio = |timings: &[&Timing]| geometric_mean(timings, |timing| timing.llvm / timing.ours);
    for (size, timings) in [("under", &small), ("of at least", &large)] {
        let each = |seconds: fn(&Timing) -> f64| {
            geometric_mean(timings, |timing| 1e9 * seconds(timing) / timing.instructions as f64)
        };
        let (count, ours, peer) = (timings.len(), each(|timing| timing.ours), each(|timing| timing.llvm));
        println!(
            "{count} modules {size} {LARGE} instructions: {ours:.1} ns an instruction, LLVM 14 {peer:.1} ns, ratio {:.1}",
            ratio(timings)
        );
    }
    println!("writer/llvm14 {:.1}", ratio(&timings.iter().collect::<Vec<_>>()));
}
