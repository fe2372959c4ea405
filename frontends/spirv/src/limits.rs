//! Bounds that keep any SPIR-V from exhausting time, memory or the stack.

use dixel_ir::stack::Stack;

/// Bytes of a module.
pub const BYTES: usize = 32 << 20;
/// The bound on ids, which is the specification's own.
pub const IDS: u32 = 0x3f_ffff;
/// Types, and constants, inside each other.
pub const NESTING: u32 = 64;
/// Instructions that are translated, with a function counted once for each set of resources that it is passed.
pub const STEPS: usize = 1 << 22;
/// Locations of one stage's inputs, or of its outputs.
pub const LOCATIONS: u32 = 128;

/// Calls inside calls.
pub fn call_depth(stack: Stack) -> usize {
    match stack {
        Stack::Callers if cfg!(debug_assertions) => 16,
        Stack::Callers => 32,
        Stack::Large => 8192,
    }
}
