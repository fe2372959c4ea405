//! Bounds that keep any input from exhausting time, memory or the stack.

/// Types inside types, and brackets inside brackets.
pub const NESTING: usize = 255;
/// Regions inside regions. Each `else if` of a chain is one deeper.
pub const REGIONS: usize = 1000;
/// Scalars in one type.
pub const TYPE_SCALARS: u32 = 1 << 20;
/// Arrays, structs, pointers and other types of a module that are no numbers.
pub const TYPES: usize = 1 << 27;
/// Components of a vector.
pub const VECTOR_LENGTH: u32 = 1024;
/// Operands of one instruction.
pub const OPERANDS: usize = u16::MAX as usize;
/// Instructions of a module.
pub const INSTRUCTIONS: usize = 1 << 22;
/// Scalars that a function's instructions make or store, once every call is inlined.
pub const INLINED_SCALARS: u32 = 1 << 23;
/// Operations that legalising makes, or lowering, once loops are unrolled too, dead ones included.
pub const OPERATIONS: usize = 1 << 21;
/// Bytes of `.dix` text.
pub const TEXT_BYTES: usize = 1 << 25;
/// Bytes of WGSL, GLSL or SPIR-V.
pub const NAGA_SOURCE_BYTES: usize = 1 << 23;
/// Members and elements in the layout of one buffer, with each array counted once.
pub const LAYOUT_PARTS: u32 = 1 << 16;
/// Layouts inside layouts.
pub const LAYOUT_NESTING: usize = 64;
/// Times that one loop is unrolled, as in DXC.
pub const UNROLLED_ITERATIONS: u32 = 1024;
