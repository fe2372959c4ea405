//! The state of stages and nodes.

use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    node,
    pipeline::{GeometryInput, MeshTopology},
    triple::Stage,
};
use dixel_validator_shim::shader::{Entry, State};

use super::{Decoder, Result};
use crate::reflection::{Node, NodeId, NodePort, StageState};

/// Metadata has zeros for a grid that is not stated.
pub fn grid(sizes: [u32; 3]) -> Option<[u32; 3]> {
    (sizes != [0; 3]).then_some(sizes)
}

fn id(id: &node::NodeId) -> NodeId {
    NodeId { name: id.name.clone(), index: id.index }
}

impl Decoder<'_> {
    pub(super) fn state(&self, entry: &Entry) -> Result<StageState> {
        let payload_bytes = entry.payload_bytes;
        Ok(match entry.state {
            State::Geometry { input, output, max_vertices, instances, .. } => StageState::Geometry {
                input: GeometryInput::from_code(input),
                input_vertices: entry.state.input_vertices().unwrap_or(0),
                output,
                max_vertices,
                instances,
            },
            State::Hull { input_points, output_points, domain, partitioning, output, .. } => {
                StageState::Hull { input_points, output_points, domain, partitioning, output }
            }
            State::Domain { domain, input_points } => StageState::Domain { input_points, domain },
            State::Mesh { max_vertices, max_primitives, topology } => {
                let unknown = || self.malformed("an entry point", "an unknown topology");
                let topology = MeshTopology::from_code(topology).ok_or_else(unknown)?;
                StageState::Mesh { topology, max_vertices, max_primitives, payload_bytes }
            }
            State::None => match (entry.stage, &entry.node) {
                (_, Some(node)) => StageState::Node(Box::new(self.node(node)?)),
                (Stage::Pixel, _) => {
                    StageState::Pixel { early_depth_stencil: entry.flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL) }
                }
                (Stage::Amplification, _) => StageState::Amplification { payload_bytes },
                _ => StageState::None,
            },
        })
    }

    fn node(&self, node: &node::Node) -> Result<Node> {
        Ok(Node {
            launch: node.launch,
            id: id(&node.id),
            is_program_entry: node.is_program_entry,
            local_root_table_index: node.local_root_table_index,
            shares_input_of: node.shares_input_of.as_ref().map(id),
            dispatch_grid: grid(node.dispatch_grid),
            max_dispatch_grid: grid(node.max_dispatch_grid),
            max_recursion_depth: node.max_recursion_depth,
            input: node.inputs.first().map(|input| self.port(input)).transpose()?,
            outputs: node.outputs.iter().map(|output| self.port(output)).collect::<Result<_>>()?,
        })
    }

    fn port(&self, port: &node::Port) -> Result<NodePort> {
        let kind = port.flags.kind().ok_or_else(|| self.malformed("a node", "an unknown kind of input or output"))?;
        Ok(NodePort {
            kind: kind.name(),
            record_bytes: port.record.size,
            record_alignment: port.record.alignment,
            grid_offset: port.record.grid.map(|grid| grid.offset),
            max_records: (port.max_records != 0).then_some(port.max_records),
            target: port.flags.contains(node::IoFlags::OUTPUT).then(|| id(&port.target)),
            shares_budget_with: port.shares_budget_with.map(|position| position as usize),
            array_length: (port.array_size != 0).then_some(port.array_size),
            allows_sparse_nodes: port.allows_sparse_nodes,
        })
    }
}
