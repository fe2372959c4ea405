//! Bounds that keep any HLSL from exhausting time, memory or the stack.

pub use dixel_preprocessor::limits::*;

/// Tokens that are read again for instances of templates.
pub const TEMPLATE_TOKENS: usize = 1 << 21;
/// Overloads of one name.
pub const OVERLOADS: usize = 1024;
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
