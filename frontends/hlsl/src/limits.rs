//! Bounds that keep any HLSL from exhausting time, memory or the stack.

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
/// Tokens that are read again for instances of templates.
pub const TEMPLATE_TOKENS: usize = 1 << 21;
/// Overloads of one name.
pub const OVERLOADS: usize = 1024;
/// Errors, and warnings, that are reported for one shader.
pub const REPORTS: usize = 20;
/// Scalars, and members, in one type.
pub const TYPE_PARTS: u32 = 1 << 20;
/// Instances of one template.
pub const INSTANCES: usize = 2048;
/// Parameters of one template.
pub const TEMPLATE_PARAMETERS: usize = 64;
/// Expressions inside each other while they are converted. A call is two deep, and three if it is expanded.
pub const CONVERSION_DEPTH: u32 = 192;
/// Expressions, statements and copied members that are converted, with each expanded call counted anew.
pub const CONVERSION_STEPS: u32 = 1 << 22;
