//! The nodes of work graphs: the types of their inputs and outputs, and what they declare.

use dixel_spec::node::NodeId;

use crate::{Space, Type};

/// The type of a node's input, of one of its outputs, or of the records that an output has allocated.
///
/// A record is a struct of numbers. [`Type::VOID`] makes an input or output empty, so that it only counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeType(pub(crate) NodeData);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeData {
    pub role: NodeRole,
    pub record: Type,
    /// Only an input can be read-only.
    pub writable: bool,
    pub tracks_sharing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeRole {
    Input,
    Output,
    OutputArray,
    Records,
}

impl NodeRole {
    pub(crate) const NAMES: [(Self, &str); 4] = [
        (Self::Input, "node_input"),
        (Self::Output, "node_output"),
        (Self::OutputArray, "node_output_array"),
        (Self::Records, "node_records"),
    ];
}

impl NodeType {
    pub(crate) const fn new(role: NodeRole, record: Type) -> Self {
        Self(NodeData { role, record, writable: !matches!(role, NodeRole::Input), tracks_sharing: false })
    }

    /// The records that a node was launched with. They are read-only unless made [writable](Self::writable).
    pub const fn input(record: Type) -> Self {
        Self::new(NodeRole::Input, record)
    }

    /// The way to another node.
    pub const fn output(record: Type) -> Self {
        Self::new(NodeRole::Output, record)
    }

    /// The way to an array of nodes.
    pub const fn output_array(record: Type) -> Self {
        Self::new(NodeRole::OutputArray, record)
    }

    /// Records that an output has allocated.
    pub const fn records(record: Type) -> Self {
        Self::new(NodeRole::Records, record)
    }

    /// Lets a node write to its input.
    pub const fn writable(self) -> Self {
        Self(NodeData { writable: true, ..self.0 })
    }

    /// Lets the groups that share a record learn which of them is the last. Its writer and reader must both say so.
    pub const fn tracking_sharing(self) -> Self {
        Self(NodeData { tracks_sharing: true, ..self.0 })
    }
}

impl NodeData {
    pub fn is_empty(self) -> bool {
        self.record == Type::VOID
    }

    pub(crate) fn space(self) -> Space {
        if self.writable { Space::Record } else { Space::Payload }
    }

    pub(crate) fn spell(self, record: &str) -> String {
        let writable = if self.writable && self.role == NodeRole::Input { ", writable" } else { "" };
        let sharing = if self.tracks_sharing { ", tracks_sharing" } else { "" };
        format!("{}({record}{writable}{sharing})", NodeRole::NAMES[self.role as usize].1)
    }
}

/// What a node declares about its place in a work graph.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    #[doc(hidden)]
    pub id: Option<NodeId>,
    #[doc(hidden)]
    pub is_program_entry: bool,
    #[doc(hidden)]
    pub local_root_table_index: Option<u32>,
    #[doc(hidden)]
    pub shares_input_of: Option<NodeId>,
    #[doc(hidden)]
    pub grid: Option<[u32; 3]>,
    #[doc(hidden)]
    pub max_grid: Option<[u32; 3]>,
    #[doc(hidden)]
    pub max_recursion: u32,
    #[doc(hidden)]
    pub ports: Vec<NodePort>,
}

fn id(name: &str, index: u32) -> Option<NodeId> {
    Some(NodeId { name: name.to_owned(), index })
}

impl Node {
    /// A node that has its function's name, and no input or output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it another name, and an index within the array of nodes that have that name.
    pub fn with_id(self, name: &str, index: u32) -> Self {
        Self { id: id(name, index), ..self }
    }

    /// Lets the application feed it, even if other nodes do.
    pub fn program_entry(self) -> Self {
        Self { is_program_entry: true, ..self }
    }

    /// Chooses its record in the table of local root arguments.
    pub fn with_local_root_table_index(self, index: u32) -> Self {
        Self { local_root_table_index: Some(index), ..self }
    }

    /// Launches it with the input of another node, whenever that is launched.
    pub fn sharing_input_of(self, name: &str, index: u32) -> Self {
        Self { shares_input_of: id(name, index), ..self }
    }

    /// The groups that each record launches. A broadcasting node needs this or [`Self::with_max_grid`].
    pub fn with_grid(self, groups: [u32; 3]) -> Self {
        Self { grid: Some(groups), ..self }
    }

    /// The most groups that a record asks for in its [grid member](NodePort::with_grid_member).
    pub fn with_max_grid(self, groups: [u32; 3]) -> Self {
        Self { max_grid: Some(groups), ..self }
    }

    /// How many times in a row it may launch itself.
    pub fn with_max_recursion(self, levels: u32) -> Self {
        Self { max_recursion: levels, ..self }
    }

    /// Describes the next parameter of its function. The input, if there is one, is the first.
    pub fn with_port(mut self, port: NodePort) -> Self {
        self.ports.push(port);
        self
    }
}

/// What a node declares about its input or one of its outputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NodePort {
    /// `None` for an input.
    #[doc(hidden)]
    pub target: Option<NodeId>,
    #[doc(hidden)]
    pub max_records: u32,
    #[doc(hidden)]
    pub shares_budget_with: Option<u32>,
    #[doc(hidden)]
    pub array_size: u32,
    #[doc(hidden)]
    pub is_sparse: bool,
    #[doc(hidden)]
    pub is_coherent: bool,
    /// Empty if the record has none.
    #[doc(hidden)]
    pub grid_member: Vec<u32>,
}

impl NodePort {
    /// The size of an array of outputs that has no bound. It must be [sparse](Self::sparse).
    pub const UNBOUNDED: u32 = u32::MAX;

    /// An input.
    pub fn input() -> Self {
        Self::default()
    }

    /// An output to the node that has this name and index, or to the array that starts there.
    pub fn output(name: &str, index: u32) -> Self {
        Self { target: id(name, index), ..Self::default() }
    }

    /// The most records that one launch writes to an output, or that a coalescing node takes at once.
    pub fn with_max_records(self, records: u32) -> Self {
        Self { max_records: records, ..self }
    }

    /// Counts an output's records against the budget of another, given by its position among the outputs.
    pub fn sharing_budget_with(self, output: u32) -> Self {
        Self { shares_budget_with: Some(output), ..self }
    }

    /// How many nodes an array of outputs reaches.
    pub fn with_array_size(self, nodes: u32) -> Self {
        Self { array_size: nodes, ..self }
    }

    /// Lets the graph lack the nodes that an output leads to.
    pub fn sparse(self) -> Self {
        Self { is_sparse: true, ..self }
    }

    /// Lets barriers on a broadcasting node's writable input reach other thread groups.
    pub fn globally_coherent(self) -> Self {
        Self { is_coherent: true, ..self }
    }

    /// Says where a record holds `SV_DispatchGrid`, up to three `u16` or `u32`, by the indices of members that lead there.
    pub fn with_grid_member(self, path: &[u32]) -> Self {
        Self { grid_member: path.to_vec(), ..self }
    }
}
