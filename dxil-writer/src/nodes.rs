//! A node of a work graph as the runtime sees it: with the flags of its ports, and the layouts of their records.

use dixel_ir::{Contents, EntryPoint, NodeData, NodePort, NodeRole, Pipeline, Type, Types};
use dixel_spec::{
    node::{GridMember, IoFlags, IoKind, Launch, Node, NodeId, Port, RecordLayout},
    triple::Target,
};

use crate::signature::component_type;

/// `None` for any other stage.
pub fn describe(ir: &Contents, entry: &EntryPoint, target: Target) -> Option<Box<Node>> {
    let Pipeline::Node { launch, threads } = entry.pipeline else { return None };
    let function = ir.function(entry.function);
    let plain = dixel_ir::Node::new();
    let declared = entry.node.as_deref().unwrap_or(&plain);
    let types = function.parameters.iter().filter_map(|&ty| ir.types.node(ty));
    let ports = types.zip(&declared.ports).map(|(ty, declared)| port(&ir.types, ty, declared, launch, target));
    let (inputs, outputs) = ports.partition(|port| port.flags.contains(IoFlags::INPUT));
    Some(Box::new(Node {
        launch,
        threads,
        id: declared.id.clone().unwrap_or_else(|| NodeId { name: function.name.clone(), index: 0 }),
        is_program_entry: declared.is_program_entry,
        local_root_table_index: declared.local_root_table_index,
        shares_input_of: declared.shares_input_of.clone(),
        dispatch_grid: declared.grid.unwrap_or_default(),
        max_dispatch_grid: declared.max_grid.unwrap_or_default(),
        max_recursion_depth: declared.max_recursion,
        inputs,
        outputs,
    }))
}

pub fn flags(ty: NodeData, kind: IoKind) -> IoFlags {
    let mut flags = kind.flags();
    flags.set(IoFlags::TRACKS_SHARING, ty.tracks_sharing);
    flags
}

pub fn output_kind(ty: NodeData) -> IoKind {
    match (ty.role == NodeRole::OutputArray, ty.is_empty()) {
        (false, false) => IoKind::Output,
        (false, true) => IoKind::EmptyOutput,
        (true, false) => IoKind::OutputArray,
        (true, true) => IoKind::EmptyOutputArray,
    }
}

fn input_kind(ty: NodeData, launch: Launch) -> IoKind {
    match (launch, ty.writable) {
        _ if ty.is_empty() => IoKind::EmptyInput,
        (Launch::Thread, false) => IoKind::ThreadInput,
        (Launch::Thread, true) => IoKind::RwThreadInput,
        (Launch::Coalescing, false) => IoKind::GroupInput,
        (Launch::Coalescing, true) => IoKind::RwGroupInput,
        (_, false) => IoKind::DispatchInput,
        (_, true) => IoKind::RwDispatchInput,
    }
}

fn port(types: &Types, ty: NodeData, declared: &NodePort, launch: Launch, target: Target) -> Port {
    let mut flags = flags(ty, if ty.role == NodeRole::Input { input_kind(ty, launch) } else { output_kind(ty) });
    flags.set(IoFlags::GLOBALLY_COHERENT, declared.is_coherent);
    let extent = extent(types, ty.record, target);
    Port {
        flags,
        record: RecordLayout {
            size: extent.size,
            alignment: if ty.is_empty() { 0 } else { extent.alignment },
            grid: grid_member(types, ty.record, &declared.grid_member, target),
        },
        max_records: declared.max_records,
        target: declared.target.clone().unwrap_or_default(),
        shares_budget_with: declared.shares_budget_with,
        array_size: declared.array_size,
        allows_sparse_nodes: declared.is_sparse,
    }
}

/// In bytes.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u32,
    alignment: u32,
}

/// A record is laid out as in C. Void takes no room.
pub fn extent(types: &Types, ty: Type, target: Target) -> Extent {
    if let Some(numeric) = ty.numeric() {
        let alignment = (numeric.scalar.bits() / 8).max(if target.has_native_16bit_types() { 2 } else { 4 });
        return Extent { size: alignment * numeric.scalars(), alignment };
    }
    if let Some((element, length)) = types.elements(ty) {
        let each = extent(types, element, target);
        return Extent { size: each.size * length, ..each };
    }
    let Extent { size, alignment } = unpadded(types, types.members(ty).unwrap_or_default(), target);
    Extent { size: size.next_multiple_of(alignment), alignment }
}

fn unpadded(types: &Types, members: &[Type], target: Target) -> Extent {
    members.iter().fold(Extent { size: 0, alignment: 1 }, |before, &member| {
        let own = extent(types, member, target);
        Extent {
            size: before.size.next_multiple_of(own.alignment) + own.size,
            alignment: before.alignment.max(own.alignment),
        }
    })
}

fn grid_member(types: &Types, record: Type, path: &[u32], target: Target) -> Option<GridMember> {
    let mut ty = record;
    let mut offset = 0;
    for &index in path {
        let members = &types.members(ty)?[..=index as usize];
        ty = members[index as usize];
        offset += unpadded(types, members, target).size - extent(types, ty, target).size;
    }
    let (element, components) = types.elements(ty).unwrap_or((ty, 1));
    Some(GridMember { offset, component: component_type(element.numeric()?.scalar), components })
}
