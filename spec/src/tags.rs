//! The tags in metadata's lists of tags and values.

/// An entry point's properties.
pub mod entry {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const BINDING_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const NODE_LAUNCH: u32 = 13;
    pub const NODE_IS_PROGRAM_ENTRY: u32 = 14;
    pub const NODE_ID: u32 = 15;
    pub const NODE_LOCAL_ROOT_TABLE_INDEX: u32 = 16;
    pub const NODE_SHARES_INPUT_OF: u32 = 17;
    pub const NODE_DISPATCH_GRID: u32 = 18;
    pub const NODE_MAX_RECURSION_DEPTH: u32 = 19;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const NODE_MAX_DISPATCH_GRID: u32 = 22;
    pub const WAVE_RANGE: u32 = 23;
}

/// A node's input or output.
pub mod port {
    pub const TARGET: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const SHARES_BUDGET_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOWS_SPARSE_NODES: u32 = 6;
}

/// The layout of a node's record.
pub mod record {
    pub const SIZE: u32 = 0;
    pub const GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

/// The end of a signature element's record.
pub mod element {
    pub const STREAM: u32 = 0;
    pub const SYMBOL: u32 = 1;
    pub const DYNAMIC_MASK: u32 = 2;
    pub const USAGE_MASK: u32 = 3;
}

/// The end of a resource's record. A constant buffer has only the last of these.
pub mod resource {
    pub const COMPONENT: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK: u32 = 2;
    pub const ATOMIC_64: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
    pub const IS_TEXTURE_BUFFER: u32 = 0;
}

/// What a list of `dx.typeAnnotations` starts with.
pub mod annotations {
    pub const OF_STRUCTS: u32 = 0;
    pub const OF_FUNCTIONS: u32 = 1;
}

/// What the list of `dx.dxrPayloadAnnotations` starts with, and the annotation of a member in it.
pub mod payload {
    pub const OF_STRUCTS: u32 = 0;
    pub const ACCESS: u32 = 0;
}

/// The annotation of a struct's field or a function's parameter.
pub mod field {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const SEMANTIC: u32 = 4;
    pub const INTERPOLATION: u32 = 5;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const PRECISE: u32 = 8;
    pub const IS_USED: u32 = 9;
    pub const RESOURCE: u32 = 10;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}
