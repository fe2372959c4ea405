//! The boundary that every call crosses.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{HResult, Status};

/// What a method gives, and how C sees it.
pub trait Answer {
    type Raw;
    const AFTER_PANIC: Self::Raw;

    fn into_raw(self) -> Self::Raw;
}

impl Answer for Status {
    type Raw = HResult;
    const AFTER_PANIC: HResult = HResult::FAIL;

    fn into_raw(self) -> HResult {
        self.err().unwrap_or(HResult::OK)
    }
}

macro_rules! plain_answers {
    ($($(for $generic:ident)? [$ty:ty] $after_panic:expr;)*) => {$(
        impl$(<$generic>)? Answer for $ty {
            type Raw = Self;
            const AFTER_PANIC: Self = $after_panic;

            fn into_raw(self) -> Self {
                self
            }
        }
    )*};
}

plain_answers! {
    [HResult] HResult::FAIL;
    [u8] 0;
    [i32] 0;
    [u32] 0;
    [u64] 0;
    [usize] 0;
    for T [*const T] std::ptr::null();
}

/// Runs a method. No panic leaves it, since unwinding into C would end the process.
pub fn guarded<R: Answer>(method: impl FnOnce() -> R) -> R::Raw {
    let _mode = float_mode::Standard::enter();
    catch_unwind(AssertUnwindSafe(method)).map_or(R::AFTER_PANIC, R::into_raw)
}

/// An engine's thread may flush denormals or trap on a division by zero. Constants must fold as they do on any other.
#[cfg(target_arch = "x86_64")]
mod float_mode {
    use std::arch::asm;

    /// Rounding to nearest, with denormals and without traps.
    const STANDARD: u32 = 0x1f80;

    /// It holds the caller's mode, and puts that back.
    pub struct Standard(u32);

    impl Standard {
        pub fn enter() -> Self {
            let mut callers = 0;
            // SAFETY: it writes one word, and sets the mode that Rust assumes.
            unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut callers, in(reg) &STANDARD, options(nostack)) };
            Self(callers)
        }
    }

    impl Drop for Standard {
        fn drop(&mut self) {
            // SAFETY: no Rust code computes with floats between this and the return to the caller.
            unsafe { asm!("ldmxcsr [{}]", in(reg) &self.0, options(nostack)) };
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod float_mode {
    pub struct Standard;

    impl Standard {
        pub fn enter() -> Self {
            Self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure() {
        assert_eq!(guarded(|| -> Status { panic!("planted") }), HResult::FAIL);
        assert!(guarded(|| -> *const u8 { panic!("planted") }).is_null());
        assert_eq!(guarded(|| -> Status { Ok(()) }), HResult::OK);
    }
}
