//! Block ids, record codes and operator numbers of LLVM 3.7 bitcode.

pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Info = 0,
    Module = 8,
    AttributeLists = 9,
    AttributeGroups = 10,
    Constants = 11,
    Function = 12,
    Symbols = 14,
    Metadata = 15,
    Attachments = 16,
    Types = 17,
}

/// The abbreviation ids that every block has.
pub mod abbreviation {
    pub const END_BLOCK: u32 = 0;
    pub const ENTER_BLOCK: u32 = 1;
    pub const DEFINE: u32 = 2;
    pub const NONE: u32 = 3;
    pub const FIRST_DEFINED: u32 = 4;
}

pub mod info {
    pub const SET_BLOCK: u32 = 1;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const GLOBAL: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const LINKAGE_EXTERNAL: u32 = 0;
    pub const LINKAGE_INTERNAL: u32 = 3;
}

pub mod attribute {
    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;
    pub const NO_DUPLICATE: u32 = 12;
    pub const NO_RETURN: u32 = 17;
    pub const NO_UNWIND: u32 = 18;
    pub const READ_NONE: u32 = 20;
    pub const READ_ONLY: u32 = 21;
    pub const ARG_MEM_ONLY: u32 = 45;
    /// Marks a name, ended by a zero, that has no value.
    pub const NAMED: u32 = 3;
    pub const HELPER_LANES_IN_WAVES: &str = "waveops-include-helper-lanes";
}

pub mod types {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
    pub const ANONYMOUS_STRUCT: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const CAST: u32 = 11;
    pub const IN_BOUNDS_GEP: u32 = 20;
    pub const DATA: u32 = 22;
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
}

pub mod symbol {
    pub const VALUE: u32 = 1;
    pub const BLOCK: u32 = 2;
}

pub mod inst {
    pub const DECLARE_BLOCKS: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE_VECTOR: u32 = 8;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const CALL: u32 = 34;
    pub const ATOMIC_RMW: u32 = 38;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const COMPARE_EXCHANGE: u32 = 46;

    /// All five fast-math flags.
    pub const FAST: u32 = 31;
    /// In a call's convention: the function type follows.
    pub const CALL_EXPLICIT_TYPE: u32 = 1 << 15;
    /// In an alloca's alignment: the type is the allocated one, not the pointer.
    pub const ALLOCA_EXPLICIT_TYPE: u32 = 1 << 6;
    pub const SEQUENTIALLY_CONSISTENT: u32 = 6;
    pub const CROSS_THREAD: u32 = 1;
}

/// Floats share the codes of the signed integer operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add = 0,
    Sub = 1,
    Mul = 2,
    UDiv = 3,
    Div = 4,
    URem = 5,
    Rem = 6,
    Shl = 7,
    LShr = 8,
    AShr = 9,
    And = 10,
    Or = 11,
    Xor = 12,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc = 0,
    ZExt = 1,
    SExt = 2,
    FloatToUnsigned = 3,
    FloatToSigned = 4,
    UnsignedToFloat = 5,
    SignedToFloat = 6,
    FloatTrunc = 7,
    FloatExt = 8,
    Bitcast = 11,
}

/// Float predicates are ordered, except `FloatNe`, which holds for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    FloatEq = 1,
    FloatGt = 2,
    FloatGe = 3,
    FloatLt = 4,
    FloatLe = 5,
    FloatNe = 14,
    Eq = 32,
    Ne = 33,
    UGt = 34,
    UGe = 35,
    ULt = 36,
    ULe = 37,
    SGt = 38,
    SGe = 39,
    SLt = 40,
    SLe = 41,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Exchange = 0,
    Add = 1,
    And = 3,
    Or = 5,
    Xor = 6,
    SMax = 7,
    SMin = 8,
    UMax = 9,
    UMin = 10,
}

/// Each byte's code in the six-bit alphabet, or [`u8::MAX`] if it has none.
pub static CHAR6: [u8; 256] = {
    let alphabet = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    let (mut codes, mut code) = ([u8::MAX; 256], 0);
    while code < alphabet.len() {
        codes[alphabet[code] as usize] = code as u8;
        code += 1;
    }
    codes
};
