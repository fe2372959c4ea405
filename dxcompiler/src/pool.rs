//! Warm compilers. Engines often make a new `IDxcCompiler` for each shader, so these belong to the library.

use std::sync::Mutex;

use dixel::Compiler;

use crate::heap::Spares;

/// More threads than this may compile at once, but the others' memory is not kept.
const MOST_KEPT: usize = 64;

/// For each compiler.
const HEADER_BYTES: usize = 32 << 20;

static IDLE: Mutex<Vec<(Compiler, Spares)>> = Mutex::new(Vec::new());

/// One that panics is dropped, and never lent again.
pub fn with_compiler<T>(work: impl FnOnce(&mut Compiler) -> T) -> T {
    let idle = IDLE.lock().unwrap().pop();
    let (mut compiler, mut spares) =
        idle.unwrap_or_else(|| (Compiler::new().with_kept_headers(HEADER_BYTES), Spares::default()));
    let outcome = spares.lend(|| work(&mut compiler));
    let mut idle = IDLE.lock().unwrap();
    if idle.len() < MOST_KEPT {
        idle.push((compiler, spares));
    }
    outcome
}
