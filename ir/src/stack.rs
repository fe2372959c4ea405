//! Room for a reader that recurses as deeply as its input nests.

use std::{panic, thread};

/// Enough for the deepest input that any reader's limits let through. Its pages cost nothing until they are used.
pub const LARGE_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Stack {
    /// It may have only a megabyte.
    Callers,
    Large,
}

pub struct Attempt<T> {
    pub outcome: T,
    pub is_too_deep: bool,
}

/// Reads on the caller's stack, and again on a thread of its own if the input is too deep for that. Where no thread can
/// be had, the first refusal stands.
pub fn with_enough<T: Send>(mut read: impl FnMut(Stack) -> Attempt<T> + Send) -> T {
    let Attempt { outcome, is_too_deep } = read(Stack::Callers);
    if !is_too_deep {
        return outcome;
    }
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(LARGE_BYTES).spawn_scoped(scope, || read(Stack::Large).outcome) {
            Ok(reader) => reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(_) => outcome,
        }
    })
}
