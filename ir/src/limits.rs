//! Bounds that keep any input from exhausting time, memory or the stack.

/// Types inside types, and brackets inside brackets.
pub const NESTING: usize = 255;
/// Regions inside regions. Each `else if` of a chain is one deeper.
pub const REGIONS: usize = 1000;
/// Scalars in one type.
pub const TYPE_SCALARS: u32 = 1 << 20;
/// Operands of one instruction.
pub const OPERANDS: usize = u16::MAX as usize;
/// Instructions of a function once every call is inlined, and scalar values that lowering may make of them.
pub const INSTRUCTIONS: u32 = 1 << 24;
/// Members and elements in the layout of one buffer, with each array counted once.
pub const LAYOUT_PARTS: u32 = 1 << 16;
/// Layouts inside layouts.
pub const LAYOUT_NESTING: usize = 64;
/// Times that one loop is unrolled, as in DXC.
pub const UNROLLED_ITERATIONS: u32 = 1024;
