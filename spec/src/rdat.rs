//! The codes of RDAT, the part that lists a library's resources, functions and subobjects.

pub const VERSION: u32 = 0x10;
/// In place of an index or offset.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Section {
    Strings = 1,
    Indices = 2,
    Resources = 3,
    Functions = 4,
    Bytes = 5,
    Subobjects = 6,
    NodeIds = 7,
    PortAttributes = 8,
    NodeAttributes = 9,
    Ports = 10,
    Nodes = 11,
}

/// In the high half of the word that holds a function's wave sizes.
pub const IS_PROGRAM_ENTRY: u32 = 1 << 16;

/// The kinds of a node's attributes.
pub mod node {
    pub const ID: u32 = 1;
    pub const THREADS: u32 = 2;
    pub const SHARES_INPUT_OF: u32 = 3;
    pub const DISPATCH_GRID: u32 = 4;
    pub const MAX_RECURSION_DEPTH: u32 = 5;
    pub const LOCAL_ROOT_TABLE_INDEX: u32 = 6;
    pub const MAX_DISPATCH_GRID: u32 = 7;
}

/// The kinds of attributes of a node's input or output.
pub mod port {
    pub const TARGET: u32 = 1;
    pub const MAX_RECORDS: u32 = 2;
    pub const SHARES_BUDGET_WITH: u32 = 3;
    pub const RECORD_SIZE: u32 = 4;
    pub const RECORD_GRID: u32 = 5;
    pub const ARRAY_SIZE: u32 = 6;
    pub const ALLOWS_SPARSE_NODES: u32 = 7;
    pub const RECORD_ALIGNMENT: u32 = 8;
}

/// The kinds of subobject.
pub mod subobject {
    pub const STATE_OBJECT_CONFIG: u32 = 0;
    pub const GLOBAL_ROOT_SIGNATURE: u32 = 1;
    pub const LOCAL_ROOT_SIGNATURE: u32 = 2;
    pub const ASSOCIATION: u32 = 8;
    pub const SHADER_CONFIG: u32 = 9;
    pub const PIPELINE_CONFIG: u32 = 10;
    pub const HIT_GROUP: u32 = 11;
    pub const PIPELINE_CONFIG_1: u32 = 12;
}
