//! The nodes of work graphs: their inputs, their system values and their output records.

use dixel_spec::{
    node::{IoFlags, Launch},
    ops::{DxOp, Operand},
};
use rustc_hash::FxHashSet;

use super::{Checker, Flow, Site};
use crate::{
    module::{FunctionId, InstId, Quoted},
    rule::{Decl, Instr},
    shader::Entry,
};

impl Checker<'_> {
    pub(super) fn node_inputs(&self, entry: &Entry) {
        let Some(node) = &entry.node else { return };
        let (name, launch) = (Quoted(entry.name), node.launch);
        let message = format_args!("the node {name} has {} inputs", node.inputs.len());
        self.report.require(node.inputs.len() <= 1, Decl::MultipleNodeInputs, message);
        for input in &node.inputs {
            // A node that declares no input is given an empty one, however it is launched.
            let is_empty = input.flags.contains(IoFlags::INPUT | IoFlags::EMPTY);
            let suits = is_empty || input.flags.kind().and_then(|kind| kind.launch()) == Some(launch);
            let message = format_args!("the node {name} has an input that does not suit a {launch} launch");
            self.report.require(suits, Decl::NodeLaunchInputType, message);
        }
    }

    /// No use of a record's handle may be certain to follow its completion.
    pub(super) fn completed_records(&self, function: FunctionId, flow: &Flow) {
        if self.entry_of(function).is_none_or(|entry| entry.node.is_none()) {
            return;
        }
        let completes = |id: InstId| self.operations[id.index()].is_some_and(|it| it.op == Some(DxOp::OutputComplete));
        let reachable = || self.module[function].insts.ids().filter(|&id| flow.is_reachable(flow.block_of(id)));
        let completions = reachable().filter(|&id| completes(id));
        let handles: FxHashSet<_> = completions.map(|id| self.site(function, id).argument(Operand::Node)).collect();
        let mut uses = Vec::new();
        for id in reachable() {
            let used = self.module[self.module[id].operands].iter().filter(|operand| handles.contains(operand));
            uses.extend(used.map(|&handle| (handle, flow.preorder(flow.block_of(id)), id)));
        }
        // In this order, the uses that a completion dominates come straight after it.
        uses.sort_unstable();
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let mut completed_in = None;
            for &(_, _, id) in uses {
                let block = flow.block_of(id);
                if completed_in.is_some_and(|earlier| flow.dominates(earlier, block)) {
                    let message = "records are used after they are completed";
                    self.site(function, id).fault(Instr::NodeRecordHandleUseAfterComplete, message);
                } else if completes(id) {
                    completed_in = Some(block);
                }
            }
        }
    }
}

impl Site<'_> {
    pub(super) fn thread_index(&self, op: DxOp) {
        let Some(launch) = self.checker.entry_of(self.function).and_then(Entry::launch) else { return };
        let exists = match op {
            DxOp::ThreadId | DxOp::GroupId => launch == Launch::Broadcasting,
            _ => launch != Launch::Thread,
        };
        self.require(exists, Instr::SVConflictingLaunchMode, format_args!("a {launch} launch has no such index"));
    }
}
