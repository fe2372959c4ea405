//! Checks of a work graph's nodes, and the typing of their operations.

use dixel_spec::node::Launch;

use super::{
    Check,
    declarations::{name, threads, within},
};
use crate::{Node, NodeData, NodePort, NodeRole, Result, Scalar, Type, Types, bail, ensure, op::Op};

const MAX_GRID_SIDE: u32 = u16::MAX as u32;
const MAX_GRID_GROUPS: u64 = (1 << 24) - 1;
const MAX_RECURSION: u32 = 32;

pub(crate) fn node_type(types: &Types, node: NodeData) -> Result<()> {
    if node.is_empty() {
        ensure!(node.role != NodeRole::Records, "an empty output has no records to fill");
        let is_plain = !node.tracks_sharing && node.writable == (node.role != NodeRole::Input);
        ensure!(is_plain, "an empty input or output has no record to write or share");
        return Ok(());
    }
    types.check_numbers(node.record)?;
    ensure!(types.members(node.record).is_some(), "a record is a struct, not {}", types.display(node.record));
    Ok(())
}

pub(super) fn node(types: &Types, parameters: &[Type], launch: Launch, size: [u32; 3], node: &Node) -> Result<()> {
    threads(size, 1024, 64)?;
    ensure!(launch != Launch::Thread || size == [1; 3], "a node with a thread launch has groups of one thread");
    node.id.iter().chain(&node.shares_input_of).try_for_each(|id| name(&id.name))?;
    within("a node's recursion depth", node.max_recursion, 0, MAX_RECURSION)?;
    let (taken, described) = (parameters.len(), node.ports.len());
    ensure!(taken == described, "the node's function takes {taken} parameters, but it has {described} ports");

    let has_input = node.ports.first().is_some_and(|port| port.target.is_none());
    for (position, (&ty, port)) in parameters.iter().zip(&node.ports).enumerate() {
        match (types.node(ty), &port.target) {
            (Some(ty @ NodeData { role: NodeRole::Input, .. }), None) if position == 0 => input(ty, port, launch)?,
            (Some(ty @ NodeData { role: NodeRole::Output | NodeRole::OutputArray, .. }), Some(target)) => {
                name(&target.name)?;
                let skipped = usize::from(has_input);
                output(ty, port, position - skipped, taken - skipped)?;
            }
            _ => bail!("a node takes an input and then outputs, each with such a port, unlike {}", types.display(ty)),
        }
        grid_member(types, ty, &port.grid_member)?;
    }
    grid(launch, node, has_input && !node.ports[0].grid_member.is_empty())
}

fn input(ty: NodeData, port: &NodePort, launch: Launch) -> Result<()> {
    ensure!(!ty.is_empty() || launch == Launch::Coalescing, "only a coalescing node has an empty input");
    ensure!(port.max_records == 0 || launch == Launch::Coalescing, "only a coalescing node takes several records");
    let may_be_coherent = ty.writable && launch == Launch::Broadcasting;
    ensure!(may_be_coherent || !port.is_coherent, "only a broadcasting node's writable input is globally coherent");
    let is_plain = port.shares_budget_with.is_none() && port.array_size == 0 && !port.is_sparse;
    ensure!(is_plain, "an input shares no budget, and is neither an array nor sparse");
    Ok(())
}

fn output(ty: NodeData, port: &NodePort, position: usize, outputs: usize) -> Result<()> {
    ensure!(!port.is_coherent, "an output cannot be globally coherent");
    ensure!(port.array_size == 0 || ty.role == NodeRole::OutputArray, "only an array of outputs has a size");
    ensure!(port.array_size != NodePort::UNBOUNDED || port.is_sparse, "an unbounded array of outputs must be sparse");
    if let Some(other) = port.shares_budget_with.map(|other| other as usize) {
        ensure!(other < outputs && other != position, "an output shares its budget with another of its node's");
        ensure!(port.max_records == 0, "an output that shares a budget has none of its own");
    }
    Ok(())
}

fn grid_member(types: &Types, ty: Type, path: &[u32]) -> Result<()> {
    if path.is_empty() {
        return Ok(());
    }
    let record = types.node(ty).map(|node| node.record);
    let member = path.iter().fold(record, |outer, &index| types.members(outer?)?.get(index as usize).copied());
    let Some(member) = member else { bail!("the record has no member at {path:?}") };
    let (element, count) = types.elements(member).unwrap_or((member, 1));
    let is_unsigned = [Scalar::U16.ty(), Scalar::U32.ty()].contains(&element);
    ensure!(is_unsigned && count <= 3, "SV_DispatchGrid is up to three u16 or u32, not {}", types.display(member));
    Ok(())
}

fn grid(launch: Launch, node: &Node, is_in_record: bool) -> Result<()> {
    let groups = match (launch, node.grid, node.max_grid) {
        (Launch::Broadcasting, Some(groups), None) => groups,
        (Launch::Broadcasting, None, Some(groups)) => {
            ensure!(is_in_record, "a node with a largest grid needs SV_DispatchGrid in its input's record");
            groups
        }
        (Launch::Broadcasting, ..) => bail!("a broadcasting node has either a grid or a largest grid"),
        (_, None, None) => return Ok(()),
        _ => bail!("only a broadcasting node has a grid"),
    };
    groups.iter().try_for_each(|&side| within("a side of a node's grid", side, 1, MAX_GRID_SIDE))?;
    let total: u64 = groups.iter().copied().map(u64::from).product();
    ensure!(total <= MAX_GRID_GROUPS, "a node's grid has at most {MAX_GRID_GROUPS} groups, not {total}");
    Ok(())
}

impl Check<'_> {
    fn node(&self, wanted: &str, fits: impl Fn(NodeData) -> bool) -> Result<NodeData> {
        let node = self.contents.types.node(self.ty(0)).filter(|&node| fits(node));
        node.map_or_else(|| self.mismatch(0, wanted), Ok)
    }

    fn gives(&self, source: NodeData, role: NodeRole) -> Result<Type> {
        self.index(1)?;
        let fits = self.contents.types.node(self.given) == Some(NodeData { role, ..source });
        ensure!(fits, "it cannot make {} of {}", self.display(self.given), self.display(self.ty(0)));
        Ok(self.given)
    }

    #[cold]
    pub(super) fn node_operation(&self) -> Result<Type> {
        use NodeRole::*;
        let has_records = |node: NodeData| matches!(node.role, Input | Records) && !node.is_empty();
        match self.op {
            Op::OutputAt => self.gives(self.node("an array of outputs", |it| it.role == OutputArray)?, Output),
            Op::OutputIsValid => self.node("an output", |it| it.role == Output).map(|_| Type::BOOL),
            Op::AllocateRecords | Op::AllocateGroupRecords => {
                self.gives(self.node("an output with records", |it| it.role == Output && !it.is_empty())?, Records)
            }
            Op::CountOutputs | Op::CountGroupOutputs => {
                self.node("an empty output", |it| it.role == Output && it.is_empty())?;
                self.index(1).map(|()| Type::VOID)
            }
            Op::Record => {
                let node = self.node("an input or allocated records", has_records)?;
                let record = self.given_pointer(node.space())?;
                ensure!(
                    record == node.record,
                    "the record is {}, not {}",
                    self.display(node.record),
                    self.display(record)
                );
                self.index(1).map(|()| self.given)
            }
            Op::RecordCount => self.node("an input", |it| it.role == Input).map(|_| Type::U32),
            Op::CompleteRecords => self.node("allocated records", |it| it.role == Records).map(|_| Type::VOID),
            Op::FinishSharing => {
                let fits = |it: NodeData| it.role == Input && it.writable && it.tracks_sharing;
                self.node("a writable input that tracks sharing", fits).map(|_| Type::BOOL)
            }
            _ => {
                self.node("an input or allocated records", has_records)?;
                self.below(1, 8).map(|_| Type::VOID)
            }
        }
    }
}
