//! What RDAT must hold of a work graph's nodes.

use dixel_spec::{
    Coded,
    node::{IoFlags, Node, NodeId, Port},
    rdat::{Section, node, port},
};

use super::{Pools, Records};

#[derive(Default)]
pub(super) struct Tables {
    ids: Records,
    of_nodes: Records,
    of_ports: Records,
    ports: Records,
    nodes: Records,
}

impl Tables {
    pub fn into_sections(self) -> impl Iterator<Item = (Section, Vec<u8>)> {
        use Section::*;
        let tables = [self.ids, self.of_nodes, self.of_ports, self.ports, self.nodes].map(Records::into_bytes);
        [NodeIds, NodeAttributes, PortAttributes, Ports, Nodes].into_iter().zip(tables)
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
