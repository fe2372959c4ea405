//! The codes of RDAT, the part that lists a library's resources, functions and subobjects.

use crate::triple::Stage;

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
    /// From validator 1.9, this and the next eight describe the entry points of the older stages.
    Elements = 13,
    Vertex = 14,
    Pixel = 15,
    Hull = 16,
    Domain = 17,
    Geometry = 18,
    Compute = 19,
    Mesh = 20,
    Amplification = 21,
}

/// The table of each stage that has one, in the order of the part.
pub const STAGE_SECTIONS: [(Stage, Section); 8] = [
    (Stage::Vertex, Section::Vertex),
    (Stage::Pixel, Section::Pixel),
    (Stage::Hull, Section::Hull),
    (Stage::Domain, Section::Domain),
    (Stage::Geometry, Section::Geometry),
    (Stage::Compute, Section::Compute),
    (Stage::Mesh, Section::Mesh),
    (Stage::Amplification, Section::Amplification),
];

bitflags::bitflags! {
    /// The high half of the word that holds a function's wave sizes. All but the first came with validator 1.9.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct EntryFlags: u32 {
        const PROGRAM_ENTRY = 1 << 16;
        const WRITES_POSITION = 1 << 17;
        const WRITES_DEPTH = 1 << 18;
        const PER_SAMPLE = 1 << 19;
        const USES_VIEW_ID = 1 << 20;
    }
}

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
