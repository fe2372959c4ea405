//! The inputs and outputs of a work graph's nodes. Each handle is annotated as soon as it is made.

use dixel_ir::{NodeData, Type, op::Op};
use dixel_spec::{
    node::{IoFlags, IoKind, Node},
    ops::{self, DxOp},
};

use super::{Lowerer, Step, whole_type};
use crate::{
    low::{AddressSpace, Ty, Val},
    nodes,
};

impl Lowerer<'_> {
    /// Pushes the handle of the parameter at `position`.
    pub(super) fn open_port(&mut self, node: &Node, position: u32) {
        let (op, port, index) = match position.checked_sub(node.inputs.len() as u32) {
            None => (DxOp::CreateNodeInputRecordHandle, &node.inputs[position as usize], position),
            Some(index) => (DxOp::CreateNodeOutputHandle, &node.outputs[index as usize], index),
        };
        let index = self.b.i32(index);
        let bare = self.b.call(op, Ty::VOID, &[index]);
        self.push_annotated(bare, port.flags, port.record.size);
    }

    fn push_annotated(&mut self, bare: Val, flags: IoFlags, size: u32) {
        let has_records = flags.intersects(IoFlags::INPUT | IoFlags::THREAD_RECORD | IoFlags::GROUP_RECORD);
        let (op, ty) = match has_records {
            true => (DxOp::AnnotateNodeRecordHandle, ops::Type::RecordInfo),
            false => (DxOp::AnnotateNodeHandle, ops::Type::NodeInfo),
        };
        let ty = self.b.dxil_type(ty, Ty::VOID);
        let fields = [self.b.i32(flags.bits()), self.b.i32(size)];
        let properties = self.b.aggregate(ty, &fields);
        let handle = self.b.call(op, Ty::VOID, &[bare, properties]);
        self.push(handle);
    }

    fn push_derived(&mut self, bare: Val, source: NodeData, kind: IoKind) {
        let size = nodes::extent(&self.ir.types, source.record, self.target).size;
        self.push_annotated(bare, nodes::flags(source, kind), size);
    }

    pub(super) fn node_operation(&mut self, step: &Step) {
        let Some(source) = self.ir.types.node(step.operands[0].ty()) else {
            unreachable!("the verifier demands a node's value")
        };
        let mut arguments = self.flattened(step);
        if matches!(step.op, Op::AllocateRecords | Op::AllocateGroupRecords | Op::CountOutputs | Op::CountGroupOutputs)
        {
            arguments.push(self.b.i1(matches!(step.op, Op::AllocateRecords | Op::CountOutputs)));
        }
        let op = match step.op {
            Op::OutputAt => DxOp::IndexNodeHandle,
            Op::OutputIsValid => DxOp::NodeOutputIsValid,
            Op::AllocateRecords | Op::AllocateGroupRecords => DxOp::AllocateNodeOutputRecords,
            Op::CountOutputs | Op::CountGroupOutputs => DxOp::IncrementOutputCount,
            Op::RecordCount => DxOp::GetInputRecordCount,
            Op::CompleteRecords => DxOp::OutputComplete,
            Op::FinishSharing => DxOp::FinishedCrossGroupSharing,
            _ => DxOp::BarrierByNodeRecordHandle,
        };
        let result = self.b.call(op, Ty::VOID, &arguments);
        match step.op {
            Op::OutputAt => self.push_derived(result, source, nodes::output_kind(source)),
            Op::AllocateRecords => self.push_derived(result, source, IoKind::ThreadOutputRecords),
            Op::AllocateGroupRecords => self.push_derived(result, source, IoKind::GroupOutputRecords),
            Op::RecordBarrier => self.s.forwarding.forget_shared(),
            _ if step.ty == Type::VOID => {}
            _ => self.push(result),
        }
    }

    pub(super) fn record_address(&mut self, ty: Type, records: Val, index: Val) -> Val {
        let record = whole_type(self.b, &self.ir.types, ty, false);
        let pointer = self.b.types.pointer(record, AddressSpace::Record);
        self.b.call(DxOp::GetNodeRecordPtr, pointer, &[records, index])
    }
}
