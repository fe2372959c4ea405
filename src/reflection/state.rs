//! What an entry point declares for its stage.

use dixel_spec::{
    node::Launch,
    pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
};

/// What an entry point declares for its stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StageState {
    /// The stage has no state, or it was not [decoded](super).
    #[default]
    None,
    /// A pixel shader's.
    #[non_exhaustive]
    Pixel {
        /// Whether depth and stencil are tested before it runs.
        early_depth_stencil: bool,
    },
    /// A geometry shader's.
    #[non_exhaustive]
    Geometry {
        /// The primitive that it reads, unless that is a patch or nothing.
        input: Option<GeometryInput>,
        /// How many vertices that primitive or patch has.
        input_vertices: u32,
        /// The primitives that it writes.
        output: GeometryOutput,
        /// The most vertices that it emits.
        max_vertices: u32,
        /// How often it runs for each primitive.
        instances: u32,
    },
    /// A hull shader's.
    #[non_exhaustive]
    Hull {
        /// How many control points it reads.
        input_points: u32,
        /// How many control points it writes.
        output_points: u32,
        /// The surface that is divided.
        domain: TessellatorDomain,
        /// How the factors are rounded.
        partitioning: Partitioning,
        /// The primitives that the tessellator makes.
        output: TessellatorOutput,
    },
    /// A domain shader's.
    #[non_exhaustive]
    Domain {
        /// How many control points it reads.
        input_points: u32,
        /// The surface that is divided.
        domain: TessellatorDomain,
    },
    /// A mesh shader's.
    #[non_exhaustive]
    Mesh {
        /// The primitives that it writes.
        topology: MeshTopology,
        /// The most vertices that it writes.
        max_vertices: u32,
        /// The most primitives that it writes.
        max_primitives: u32,
        /// The size of the payload that it reads.
        payload_bytes: u32,
    },
    /// An amplification shader's.
    #[non_exhaustive]
    Amplification {
        /// The size of the payload that it dispatches.
        payload_bytes: u32,
    },
    /// That of a node of a work graph.
    Node(Box<Node>),
}

/// A node of a work graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// How its threads are started.
    pub launch: Launch,
    /// The name by which the graph finds it.
    pub id: NodeId,
    /// Whether the application may feed it records.
    pub is_program_entry: bool,
    /// Its place in the table of local root arguments, if it says.
    pub local_root_table_index: Option<u32>,
    /// The node whose input it also gets.
    pub shares_input_of: Option<NodeId>,
    /// The groups that each record starts, if that is fixed.
    pub dispatch_grid: Option<[u32; 3]>,
    /// The most groups that a record may ask for.
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// How often it may feed itself.
    pub max_recursion_depth: u32,
    /// What it is fed.
    pub input: Option<NodePort>,
    /// What it feeds, in the order of its parameters.
    pub outputs: Vec<NodePort>,
}

/// The name of a node, and its place in an array of nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeId {
    /// The name.
    pub name: String,
    /// The place.
    pub index: u32,
}

/// A node's input, or one of its outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodePort {
    /// Its type in HLSL, such as `DispatchNodeInputRecord`.
    pub kind: &'static str,
    /// The size of a record, which is zero for empty ones.
    pub record_bytes: u32,
    /// What the address of a record is a multiple of.
    pub record_alignment: u32,
    /// The bytes before the record's member that has `SV_DispatchGrid`.
    pub grid_offset: Option<u32>,
    /// The most records, if it says.
    pub max_records: Option<u32>,
    /// The node that an output feeds.
    pub target: Option<NodeId>,
    /// The output whose budget of records this one shares.
    pub shares_budget_with: Option<usize>,
    /// The length of an array of outputs, which is `u32::MAX` if it is unbounded.
    pub array_length: Option<u32>,
    /// Whether the graph may lack nodes that an output names.
    pub allows_sparse_nodes: bool,
}
