//! The five tables of RDAT that describe a work graph's nodes.

use std::cell::Cell;

use dixel_spec::{
    Coded,
    node::{GridMember, IoFlags, Node, NodeId, Port},
    rdat::{EntryFlags, Section, node, port},
    triple::Stage,
};

use super::{Pools, Table, find_section, read_table};
use crate::{
    PartName,
    bytes::{Reader, Result},
};

#[derive(Default)]
pub(super) struct Tables {
    ids: Table,
    node_attributes: Table,
    port_attributes: Table,
    ports: Table,
    nodes: Table,
}

impl Tables {
    pub fn into_sections(self) -> [(Section, Vec<u8>); 5] {
        [
            (Section::NodeIds, self.ids.into_bytes()),
            (Section::NodeAttributes, self.node_attributes.into_bytes()),
            (Section::PortAttributes, self.port_attributes.into_bytes()),
            (Section::Ports, self.ports.into_bytes()),
            (Section::Nodes, self.nodes.into_bytes()),
        ]
    }
}

fn nonzero(value: u32) -> Option<u32> {
    (value != 0).then_some(value)
}

/// Adds the attributes that have a value, and gives their indices.
fn add_stated(table: &mut Table, attributes: &[(u32, Option<u32>)]) -> Vec<u32> {
    attributes.iter().filter_map(|&(kind, value)| Some(table.add(&[kind, value?]))).collect()
}

impl Pools {
    fn node_id(&mut self, id: &NodeId) -> u32 {
        let name = self.string(&id.name);
        self.nodes.ids.add(&[name, id.index])
    }

    fn size(&mut self, size: [u32; 3]) -> Option<u32> {
        (size != [0; 3]).then(|| self.array(&size))
    }

    pub(super) fn node(&mut self, node: &Node, groupshared_bytes: u32) -> u32 {
        let attributes = [
            (node::ID, (!node.id.name.is_empty()).then(|| self.node_id(&node.id))),
            (node::THREADS, self.size(node.threads)),
            (node::LOCAL_ROOT_TABLE_INDEX, node.local_root_table_index),
            (node::SHARES_INPUT_OF, node.shares_input_of.as_ref().map(|id| self.node_id(id))),
            (node::DISPATCH_GRID, self.size(node.dispatch_grid)),
            (node::MAX_RECURSION_DEPTH, nonzero(node.max_recursion_depth)),
            (node::MAX_DISPATCH_GRID, self.size(node.max_dispatch_grid)),
        ];
        let attributes = add_stated(&mut self.nodes.node_attributes, &attributes);
        let attributes = self.array(&attributes);
        let inputs = self.ports(&node.inputs);
        let outputs = self.ports(&node.outputs);
        self.nodes.nodes.add(&[node.launch.code(), groupshared_bytes, attributes, outputs, inputs])
    }

    fn ports(&mut self, ports: &[Port]) -> u32 {
        let indices: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
        self.array(&indices)
    }

    fn port(&mut self, port: &Port) -> u32 {
        let is_output = port.flags.contains(IoFlags::OUTPUT);
        let record = Some(port.record).filter(|record| record.size != 0);
        let grid_word = |grid: GridMember| grid.offset & 0xffff | grid.components << 16 | grid.component.code() << 18;
        let attributes = [
            (port::TARGET, is_output.then(|| self.node_id(&port.target))),
            (port::ARRAY_SIZE, is_output.then_some(port.array_size)),
            (port::MAX_RECORDS, nonzero(port.max_records)),
            (port::SHARES_BUDGET_WITH, port.shares_budget_with.filter(|_| port.max_records == 0)),
            (port::ALLOWS_SPARSE_NODES, port.allows_sparse_nodes.then_some(1)),
            (port::RECORD_SIZE, record.map(|record| record.size)),
            (port::RECORD_GRID, record.and_then(|record| record.grid).map(grid_word)),
            (port::RECORD_ALIGNMENT, record.and_then(|record| nonzero(record.alignment))),
        ];
        let attributes = add_stated(&mut self.nodes.port_attributes, &attributes);
        let attributes = self.array(&attributes);
        self.nodes.ports.add(&[port.flags.bits(), attributes])
    }
}

/// Records are shared, so a small part could otherwise describe more than memory holds.
const MAX_BYTES_READ: u32 = 1 << 26;

struct NodeReader<'a> {
    part: Reader<'a>,
    strings: Reader<'a>,
    indices: Reader<'a>,
    ids: Vec<[u32; 2]>,
    node_attributes: Vec<[u32; 2]>,
    port_attributes: Vec<[u32; 2]>,
    ports: Vec<[u32; 2]>,
    nodes: Vec<[u32; 5]>,
    bytes_left: Cell<u32>,
}

impl NodeReader<'_> {
    fn spend(&self, bytes: usize) -> Result<()> {
        let left = u32::try_from(bytes).ok().and_then(|bytes| self.bytes_left.get().checked_sub(bytes));
        self.bytes_left.set(left.ok_or_else(|| self.part.damaged("its nodes unfold to more than 64 MiB"))?);
        Ok(())
    }

    fn record<const N: usize>(&self, table: &[[u32; N]], index: u32) -> Result<[u32; N]> {
        self.spend(size_of::<Port>())?;
        table.get(index as usize).copied().ok_or_else(|| self.part.damaged("a node names a record that is not there"))
    }

    fn records(&self, table: &[[u32; 2]], array: u32) -> Result<Vec<[u32; 2]>> {
        let mut array = self.indices.at(array.saturating_mul(4));
        (0..array.word()?).map(|_| self.record(table, array.word()?)).collect()
    }

    /// Dimensions that are left out are 1.
    fn size(&self, array: u32) -> Result<[u32; 3]> {
        let mut array = self.indices.at(array.saturating_mul(4));
        let mut size = [1; 3];
        for dimension in size.iter_mut().take(array.word()? as usize) {
            *dimension = array.word()?;
        }
        Ok(size)
    }

    fn id(&self, index: u32) -> Result<NodeId> {
        let [name, index] = self.record(&self.ids, index)?;
        let name = self.strings.at(name).string()?;
        self.spend(name.len())?;
        Ok(NodeId { name: name.to_owned(), index })
    }

    fn port(&self, [flags, attributes]: [u32; 2]) -> Result<Port> {
        let mut port = Port { flags: IoFlags::from_bits_retain(flags), ..Port::default() };
        for [kind, value] in self.records(&self.port_attributes, attributes)? {
            match kind {
                port::TARGET => port.target = self.id(value)?,
                port::MAX_RECORDS => port.max_records = value,
                port::SHARES_BUDGET_WITH => port.shares_budget_with = Some(value),
                port::RECORD_SIZE => port.record.size = value,
                port::RECORD_GRID => {
                    let component = self.part.decode(value >> 18, "component type")?;
                    port.record.grid =
                        Some(GridMember { offset: value & 0xffff, component, components: value >> 16 & 3 });
                }
                port::ARRAY_SIZE => port.array_size = value,
                port::ALLOWS_SPARSE_NODES => port.allows_sparse_nodes = value != 0,
                port::RECORD_ALIGNMENT => port.record.alignment = value,
                // The format lets later versions add kinds.
                _ => {}
            }
        }
        Ok(port)
    }

    fn ports(&self, array: u32) -> Result<Vec<Port>> {
        self.records(&self.ports, array)?.into_iter().map(|record| self.port(record)).collect()
    }

    fn node(&self, index: u32, is_program_entry: bool) -> Result<Node> {
        let [launch, _, attributes, outputs, inputs] = self.record(&self.nodes, index)?;
        let mut node = Node::new(self.part.decode(launch, "launch type")?);
        node.is_program_entry = is_program_entry;
        node.inputs = self.ports(inputs)?;
        node.outputs = self.ports(outputs)?;
        for [kind, value] in self.records(&self.node_attributes, attributes)? {
            match kind {
                node::ID => node.id = self.id(value)?,
                node::THREADS => node.threads = self.size(value)?,
                node::SHARES_INPUT_OF => node.shares_input_of = Some(self.id(value)?),
                node::DISPATCH_GRID => node.dispatch_grid = self.size(value)?,
                node::MAX_RECURSION_DEPTH => node.max_recursion_depth = value,
                node::LOCAL_ROOT_TABLE_INDEX => node.local_root_table_index = Some(value),
                node::MAX_DISPATCH_GRID => node.max_dispatch_grid = self.size(value)?,
                _ => {}
            }
        }
        Ok(node)
    }
}

/// The nodes in the bytes of an RDAT part, each with the position of its function.
pub fn read_nodes(part: &[u8]) -> Result<Vec<(usize, Node)>> {
    let part = Reader::new(Some(PartName::RUNTIME_DATA), part);
    let nodes = read_table(part, Section::Nodes, Ok)?;
    if nodes.is_empty() {
        return Ok(Vec::new());
    }
    let section = |section| find_section(part, section)?.ok_or_else(|| part.damaged("it lacks strings or indices"));
    let pairs = |section| read_table(part, section, Ok);
    let reader = NodeReader {
        part,
        strings: section(Section::Strings)?,
        indices: section(Section::Indices)?,
        ids: pairs(Section::NodeIds)?,
        node_attributes: pairs(Section::NodeAttributes)?,
        port_attributes: pairs(Section::PortAttributes)?,
        ports: pairs(Section::Ports)?,
        nodes,
        bytes_left: Cell::new(MAX_BYTES_READ),
    };
    let functions: Vec<[u32; 13]> = read_table(part, Section::Functions, Ok)?;
    let mut nodes = Vec::new();
    for (position, [_, _, _, _, stage, .., flags, index]) in functions.into_iter().enumerate() {
        if stage == Stage::Node.code() {
            nodes.push((position, reader.node(index, flags & EntryFlags::PROGRAM_ENTRY.bits() != 0)?));
        }
    }
    Ok(nodes)
}
