//! Bounds that keep any text from exhausting time, memory or the stack.

/// Bytes of text, with a file counted each time that it is included.
pub const TEXT_BYTES: usize = 32 << 20;
/// Files and pasted tokens, with a file counted each time that it is included.
pub const TEXTS: usize = 1 << 17;
/// Includes inside includes.
pub const INCLUDE_DEPTH: usize = 200;
/// Tokens after preprocessing.
pub const TOKENS: usize = 1 << 21;
/// Tokens that macros copy, those that expand further included.
pub const MACRO_TOKENS: usize = 1 << 23;
/// Brackets, statements, macro arguments and types inside each other.
pub const NESTING: u32 = 128;
/// Errors, and warnings, that are reported for one shader.
pub const REPORTS: usize = 20;
