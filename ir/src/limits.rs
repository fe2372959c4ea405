//! Bounds that keep any input from exhausting time, memory or the stack.

/// Regions inside regions, and types inside types.
pub const NESTING: usize = 255;
/// Scalars in one type.
pub const TYPE_SCALARS: u32 = 1 << 20;
/// Operands of one instruction.
pub const OPERANDS: usize = u16::MAX as usize;
/// Instructions of a function once every call is inlined, and scalar values that lowering may make of them.
pub const INSTRUCTIONS: u32 = 1 << 24;
