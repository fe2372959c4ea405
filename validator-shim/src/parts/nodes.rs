//! What RDAT must hold of a work graph's nodes.

use dixel_spec::{
    Coded,
    node::{IoFlags, Node, NodeId, Port},
    rdat::{Section, node, port},
};
use rustc_hash::FxHashMap;

use super::rdat::{Pools, table};

/// Equal records share an index.
struct Records<const N: usize> {
    all: Vec<[u32; N]>,
    indices: FxHashMap<[u32; N], u32>,
}

impl<const N: usize> Default for Records<N> {
    fn default() -> Self {
        Self { all: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<const N: usize> Records<N> {
    fn add(&mut self, record: [u32; N]) -> u32 {
        *self.indices.entry(record).or_insert_with(|| {
            self.all.push(record);
            self.all.len() as u32 - 1
        })
    }
}

#[derive(Default)]
pub(super) struct Tables {
    ids: Records<2>,
    of_nodes: Records<2>,
    of_ports: Records<2>,
    ports: Records<2>,
    nodes: Records<5>,
}

impl Tables {
    pub fn into_sections(self) -> impl Iterator<Item = (Section, Vec<u8>)> {
        use Section::*;
        let pairs = [
            (NodeIds, self.ids),
            (NodeAttributes, self.of_nodes),
            (PortAttributes, self.of_ports),
            (Ports, self.ports),
        ];
        let pairs = pairs.map(|(section, records)| (section, table(&records.all, 2)));
        pairs.into_iter().chain([(Nodes, table(&self.nodes.all, 5))])
    }

    fn id<'a>(&mut self, id: &'a NodeId, pools: &mut Pools<'a>) -> u32 {
        self.ids.add([pools.string(id.name.as_bytes()), id.index])
    }

    pub fn add<'a>(&mut self, node: &'a Node, groupshared_bytes: u32, pools: &mut Pools<'a>) -> u32 {
        let mut stated = Vec::new();
        if !node.id.name.is_empty() {
            stated.push([node::ID, self.id(&node.id, pools)]);
        }
        let size = |kind, size: [u32; 3], pools: &mut Pools| (size != [0; 3]).then(|| [kind, pools.list(&size)]);
        stated.extend(size(node::THREADS, node.threads, pools));
        stated.extend(node.local_root_table_index.map(|index| [node::LOCAL_ROOT_TABLE_INDEX, index]));
        stated.extend(node.shares_input_of.as_ref().map(|id| [node::SHARES_INPUT_OF, self.id(id, pools)]));
        stated.extend(size(node::DISPATCH_GRID, node.dispatch_grid, pools));
        if node.max_recursion_depth != 0 {
            stated.push([node::MAX_RECURSION_DEPTH, node.max_recursion_depth]);
        }
        stated.extend(size(node::MAX_DISPATCH_GRID, node.max_dispatch_grid, pools));
        let attributes = pools.list(&Vec::from_iter(stated.into_iter().map(|pair| self.of_nodes.add(pair))));
        let [inputs, outputs] = [&node.inputs, &node.outputs].map(|ports| {
            let indices: Vec<_> = ports.iter().map(|port| self.port(port, pools)).collect();
            pools.list(&indices)
        });
        self.nodes.add([node.launch.code(), groupshared_bytes, attributes, outputs, inputs])
    }

    fn port<'a>(&mut self, port: &'a Port, pools: &mut Pools<'a>) -> u32 {
        let is_record = port.flags.intersects(IoFlags::THREAD_RECORD | IoFlags::GROUP_RECORD);
        let mut stated = Vec::new();
        let budget = (port.max_records != 0).then_some([port::MAX_RECORDS, port.max_records]);
        if port.flags.contains(IoFlags::OUTPUT) && !is_record {
            stated.extend([[port::TARGET, self.id(&port.target, pools)], [port::ARRAY_SIZE, port.array_size]]);
            stated.extend(budget.or(port.shares_budget_with.map(|other| [port::SHARES_BUDGET_WITH, other])));
            stated.extend(port.allows_sparse_nodes.then_some([port::ALLOWS_SPARSE_NODES, 1]));
        } else if port.flags.contains(IoFlags::INPUT) {
            stated.extend(budget);
        }
        let record = port.record;
        if record.size != 0 {
            stated.push([port::RECORD_SIZE, record.size]);
            if let Some(grid) = record.grid {
                let shape = grid.component.code() << 2 | grid.components & 3;
                stated.push([port::RECORD_GRID, shape << 16 | grid.offset & 0xffff]);
            }
            stated.extend((record.alignment != 0).then_some([port::RECORD_ALIGNMENT, record.alignment]));
        }
        let attributes = pools.list(&Vec::from_iter(stated.into_iter().map(|pair| self.of_ports.add(pair))));
        self.ports.add([port.flags.bits(), attributes])
    }
}
