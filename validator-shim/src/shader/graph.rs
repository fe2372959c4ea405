//! What an entry point's properties say of it as a node of a work graph.

use dixel_spec::{
    node::{self as graph, GridMember, IoFlags, Launch, NodeId, Port, RecordLayout},
    tags::{entry, port, record},
};

use super::{Node, Result};
use crate::rule::Meta;

pub(super) fn is_node_tag(tag: u32) -> bool {
    (entry::NODE_LAUNCH..=entry::NODE_MAX_DISPATCH_GRID).contains(&tag)
}

pub(super) fn read(properties: Node) -> Result<graph::Node> {
    let mut launch = None;
    let mut node = graph::Node::new(Launch::Broadcasting);
    properties.for_each_tag(|tag, value| {
        match tag {
            entry::THREADS => node.threads = value.numbers()?,
            entry::NODE_LAUNCH => launch = Some(value.coded(Meta::WellFormed, "launch type")?),
            entry::NODE_IS_PROGRAM_ENTRY => node.is_program_entry = value.bool()?,
            entry::NODE_ID => node.id = read_id(value)?,
            entry::NODE_LOCAL_ROOT_TABLE_INDEX => node.local_root_table_index = unless_negative(value)?,
            entry::NODE_SHARES_INPUT_OF => {
                node.shares_input_of = Some(read_id(value)?).filter(|id| !id.name.is_empty())
            }
            entry::NODE_DISPATCH_GRID => node.dispatch_grid = value.numbers()?,
            entry::NODE_MAX_DISPATCH_GRID => node.max_dispatch_grid = value.numbers()?,
            entry::NODE_MAX_RECURSION_DEPTH => node.max_recursion_depth = value.u32()?,
            entry::NODE_INPUTS => node.inputs.extend(read_ports(value)?),
            entry::NODE_OUTPUTS => node.outputs.extend(read_ports(value)?),
            // Those that any entry point may have.
            _ => {}
        }
        Ok(())
    })?;
    node.launch = launch.ok_or_else(|| properties.malformed("a node with no launch type"))?;
    Ok(node)
}

fn unless_negative(number: Node) -> Result<Option<u32>> {
    Ok(Some(number.u32()?).filter(|number| number.cast_signed() >= 0))
}

fn read_id(id: Node) -> Result<NodeId> {
    let [name, index] = id.fields()?;
    Ok(NodeId { name: name.string()?, index: index.u32()? })
}

fn read_ports(list: Node) -> Result<Vec<Port>> {
    list.list()?.map(read_port).collect()
}

fn read_port(tags: Node) -> Result<Port> {
    let mut port = Port::default();
    tags.list().map(drop)?;
    tags.for_each_tag(|tag, value| {
        match tag {
            port::TARGET => port.target = read_id(value)?,
            port::FLAGS => port.flags = IoFlags::from_bits_retain(value.u32()?),
            port::RECORD => port.record = read_record(value)?,
            port::MAX_RECORDS => port.max_records = value.u32()?,
            port::SHARES_BUDGET_WITH => port.shares_budget_with = unless_negative(value)?,
            port::ARRAY_SIZE => port.array_size = value.u32()?,
            port::ALLOWS_SPARSE_NODES => port.allows_sparse_nodes = value.bool()?,
            _ => return Err(value.unknown_tag(tag)),
        }
        Ok(())
    })?;
    Ok(port)
}

fn read_record(tags: Node) -> Result<RecordLayout> {
    let mut layout = RecordLayout::default();
    tags.list().map(drop)?;
    tags.for_each_tag(|tag, value| {
        match tag {
            record::SIZE => layout.size = value.u32()?,
            record::ALIGNMENT => layout.alignment = value.u32()?,
            record::GRID => {
                let [offset, component, components] = value.fields()?;
                let component = component.coded(Meta::WellFormed, "component type")?;
                layout.grid = Some(GridMember { offset: offset.u32()?, component, components: components.u32()? });
            }
            _ => return Err(value.unknown_tag(tag)),
        }
        Ok(())
    })?;
    Ok(layout)
}
