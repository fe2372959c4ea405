//! The nodes of work graphs, as metadata and RDAT describe them.

use crate::resource::ComponentType;

/// The address space of the pointers that `getNodeRecordPtr` returns.
pub const RECORD_ADDRESS_SPACE: u32 = 6;

coded_enum! {
    /// How a node's threads are started for its input records.
    #[non_exhaustive]
    Launch {
        /// A grid of groups for each record.
        Broadcasting = 1 "broadcasting",
        /// One group for several records.
        Coalescing = 2 "coalescing",
        /// One thread for each record, with no group.
        Thread = 3 "thread",
    }
}

coded_enum! {
    /// The type of a node's input or output, or of records taken from an output. The names are HLSL's.
    IoKind {
        EmptyInput = 0x09 "EmptyNodeInput",
        ThreadInput = 0x21 "ThreadNodeInputRecord",
        GroupInput = 0x41 "GroupNodeInputRecords",
        DispatchInput = 0x61 "DispatchNodeInputRecord",
        RwThreadInput = 0x25 "RWThreadNodeInputRecord",
        RwGroupInput = 0x45 "RWGroupNodeInputRecords",
        RwDispatchInput = 0x65 "RWDispatchNodeInputRecord",
        Output = 0x06 "NodeOutput",
        OutputArray = 0x16 "NodeOutputArray",
        EmptyOutput = 0x0a "EmptyNodeOutput",
        EmptyOutputArray = 0x1a "EmptyNodeOutputArray",
        ThreadOutputRecords = 0x26 "ThreadNodeOutputRecords",
        GroupOutputRecords = 0x46 "GroupNodeOutputRecords",
    }
}

impl IoKind {
    pub fn flags(self) -> IoFlags {
        IoFlags::from_bits_retain(self as u32)
    }

    /// The launch that an input of this kind needs.
    pub fn launch(self) -> Option<Launch> {
        match self {
            Self::DispatchInput | Self::RwDispatchInput => Some(Launch::Broadcasting),
            Self::GroupInput | Self::RwGroupInput | Self::EmptyInput => Some(Launch::Coalescing),
            Self::ThreadInput | Self::RwThreadInput => Some(Launch::Thread),
            _ => None,
        }
    }
}

bitflags::bitflags! {
    /// An [`IoKind`] and its qualifiers: the word in metadata, in RDAT and in the annotation of a handle.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct IoFlags: u32 {
        const INPUT = 1;
        const OUTPUT = 2;
        const READ_WRITE = 4;
        const EMPTY = 8;
        const ARRAY = 0x10;
        /// With `GROUP_RECORD`, it means a record for the whole dispatch.
        const THREAD_RECORD = 0x20;
        const GROUP_RECORD = 0x40;
        /// The record's struct has `[NodeTrackRWInputSharing]`.
        const TRACKS_SHARING = 0x100;
        const GLOBALLY_COHERENT = 0x200;
    }
}

impl IoFlags {
    pub fn kind(self) -> Option<IoKind> {
        crate::Coded::from_code(self.bits() & 0x7f)
    }
}

/// The name by which a graph finds a node, and its place in an array of nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// The member of a record that has `SV_DispatchGrid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridMember {
    pub offset: u32,
    /// `U16` or `U32`.
    pub component: ComponentType,
    pub components: u32,
}

/// What the runtime knows of a record's struct. Empty records have the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordLayout {
    pub size: u32,
    pub alignment: u32,
    pub grid: Option<GridMember>,
}

/// A node's input, or one of its outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Port {
    pub flags: IoFlags,
    pub record: RecordLayout,
    /// Zero if it is not stated.
    pub max_records: u32,
    /// The node that an output feeds. This and what follows are for outputs only.
    pub target: NodeId,
    /// The position of the output whose budget of records this one shares.
    pub shares_budget_with: Option<u32>,
    /// Zero for an output that is no array, and `u32::MAX` for an unbounded one.
    pub array_size: u32,
    pub allows_sparse_nodes: bool,
}

/// What a node's entry point declares. Grids and depths that are not stated are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub launch: Launch,
    pub threads: [u32; 3],
    pub id: NodeId,
    pub is_program_entry: bool,
    pub local_root_table_index: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    pub dispatch_grid: [u32; 3],
    pub max_dispatch_grid: [u32; 3],
    pub max_recursion_depth: u32,
    /// A valid node has at most one.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

impl Node {
    /// A node of which nothing else is stated.
    pub fn new(launch: Launch) -> Self {
        Self {
            launch,
            threads: [0; 3],
            id: NodeId::default(),
            is_program_entry: false,
            local_root_table_index: None,
            shares_input_of: None,
            dispatch_grid: [0; 3],
            max_dispatch_grid: [0; 3],
            max_recursion_depth: 0,
            inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }
}
