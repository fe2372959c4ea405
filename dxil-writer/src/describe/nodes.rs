//! The metadata of a work graph's nodes.

use dixel_spec::{
    Coded,
    node::{IoFlags, Node, NodeId, Port, RecordLayout},
    tags::{entry as tag, port, record},
};

use super::entries::{Properties, tagged};
use crate::low::{Md, Module};

/// Adds all but the launch and the sizes of waves and groups.
pub fn add_properties(node: &Node, module: &mut Module, properties: &mut Properties) {
    if node.is_program_entry {
        properties.push((tag::NODE_IS_PROGRAM_ENTRY, module.md_bool(true)));
    }
    properties.push((tag::NODE_ID, id(&node.id, module)));
    properties.push((tag::NODE_LOCAL_ROOT_TABLE_INDEX, module.md_i32(node.local_root_table_index.unwrap_or(u32::MAX))));
    properties.extend(node.shares_input_of.as_ref().map(|other| (tag::NODE_SHARES_INPUT_OF, id(other, module))));
    for (tag, groups) in
        [(tag::NODE_DISPATCH_GRID, node.dispatch_grid), (tag::NODE_MAX_DISPATCH_GRID, node.max_dispatch_grid)]
    {
        if groups != [0; 3] {
            properties.push((tag, module.md_i32s(groups)));
        }
    }
    if node.max_recursion_depth > 0 {
        properties.push((tag::NODE_MAX_RECURSION_DEPTH, module.md_i32(node.max_recursion_depth)));
    }
    for (tag, ports) in [(tag::NODE_INPUTS, &node.inputs), (tag::NODE_OUTPUTS, &node.outputs)] {
        if !ports.is_empty() {
            properties.push((tag, module.md_list(ports, |module, it| describe_port(it, module))));
        }
    }
}

fn id(id: &NodeId, module: &mut Module) -> Md {
    let fields = [module.md_string(&id.name), module.md_i32(id.index)];
    module.md_tuple(&fields)
}

fn describe_port(own: &Port, module: &mut Module) -> Md {
    let is_output = own.flags.contains(IoFlags::OUTPUT);
    let mut properties = Properties::new();
    properties.push((port::FLAGS, module.md_i32(own.flags.bits())));
    if own.record.size > 0 {
        properties.push((port::RECORD, describe_record(own.record, module)));
    }
    if is_output || own.max_records > 0 {
        properties.push((port::MAX_RECORDS, module.md_i32(own.max_records)));
    }
    if own.array_size > 0 {
        properties.push((port::ARRAY_SIZE, module.md_i32(own.array_size)));
    }
    properties.extend(own.shares_budget_with.map(|other| (port::SHARES_BUDGET_WITH, module.md_i32(other))));
    if own.allows_sparse_nodes {
        properties.push((port::ALLOWS_SPARSE_NODES, module.md_bool(true)));
    }
    if is_output {
        properties.push((port::TARGET, id(&own.target, module)));
    }
    tagged(module, &properties)
}

fn describe_record(layout: RecordLayout, module: &mut Module) -> Md {
    let mut properties = Properties::new();
    properties.push((record::SIZE, module.md_i32(layout.size)));
    if let Some(grid) = layout.grid {
        properties.push((record::GRID, module.md_i32s([grid.offset, grid.component.code(), grid.components])));
    }
    if layout.alignment > 0 {
        properties.push((record::ALIGNMENT, module.md_i32(layout.alignment)));
    }
    tagged(module, &properties)
}
