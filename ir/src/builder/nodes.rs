use super::Builder;
use crate::{NodeData, NodeRole, NodeType, Result, Type, TypeData, Value, op::Op, verify};

/// The inputs and outputs of a work graph's nodes. Such a value may go through variables and calls, but wherever it is
/// used, it must come from one place.
impl Builder {
    /// The type of a node's parameter, or of the records that it allocates.
    pub fn node_type(&mut self, node: NodeType) -> Result<Type> {
        self.placed(verify::node_type(&self.contents.types, node.0))?;
        self.intern(TypeData::Node(node.0))
    }

    /// One output of an array.
    pub fn output_at(&mut self, outputs: Value, index: impl Into<Value>) -> Result<Value> {
        let ty = self.in_role(outputs, NodeRole::Output)?;
        self.push(Op::OutputAt, ty, &[outputs, index.into()])
    }

    /// Whether the graph has the node that a sparse output leads to.
    pub fn output_is_valid(&mut self, output: Value) -> Result<Value> {
        self.push(Op::OutputIsValid, Type::VOID, &[output])
    }

    /// Records for this thread to fill. Every thread of the group must get here, if only to ask for none.
    pub fn allocate_records(&mut self, output: Value, count: impl Into<Value>) -> Result<Value> {
        let ty = self.in_role(output, NodeRole::Records)?;
        self.push(Op::AllocateRecords, ty, &[output, count.into()])
    }

    /// Records for the whole group to fill.
    pub fn allocate_group_records(&mut self, output: Value, count: impl Into<Value>) -> Result<Value> {
        let ty = self.in_role(output, NodeRole::Records)?;
        self.push(Op::AllocateGroupRecords, ty, &[output, count.into()])
    }

    /// Sends this thread's records to an empty output.
    pub fn count_outputs(&mut self, output: Value, count: impl Into<Value>) -> Result<()> {
        self.effect(Op::CountOutputs, &[output, count.into()])
    }

    /// Sends the whole group's records to an empty output.
    pub fn count_group_outputs(&mut self, output: Value, count: impl Into<Value>) -> Result<()> {
        self.effect(Op::CountGroupOutputs, &[output, count.into()])
    }

    /// A pointer to one record of an input, or of those that were allocated.
    pub fn record(&mut self, records: Value, index: impl Into<Value>) -> Result<Value> {
        let ty = match self.node_of(records) {
            Some(node) if !node.is_empty() => self.pointer_type(node.record, node.space())?,
            _ => Type::VOID,
        };
        self.push(Op::Record, ty, &[records, index.into()])
    }

    /// How many records a coalescing node has been given.
    pub fn record_count(&mut self, input: Value) -> Result<Value> {
        self.push(Op::RecordCount, Type::VOID, &[input])
    }

    /// Sends allocated records on. Every thread of the group must get here.
    pub fn complete_records(&mut self, records: Value) -> Result<()> {
        self.effect(Op::CompleteRecords, &[records])
    }

    /// Says that this group is done with an input that [tracks sharing](NodeType::tracking_sharing), and tells whether
    /// it was the last.
    pub fn finish_sharing(&mut self, input: Value) -> Result<Value> {
        self.push(Op::FinishSharing, Type::VOID, &[input])
    }

    /// [`Self::memory_barrier`] for one input, or for records that were allocated.
    pub fn record_barrier(&mut self, records: Value, semantics: u32) -> Result<()> {
        self.effect(Op::RecordBarrier, &[records, semantics.into()])
    }

    fn node_of(&self, value: Value) -> Option<NodeData> {
        self.contents.types.node(self.type_of(value)?)
    }

    /// The type of a value in another role. It is void for a value that has no records, which the verifier then refuses.
    fn in_role(&mut self, value: Value, role: NodeRole) -> Result<Type> {
        match self.node_of(value) {
            Some(node) if role == NodeRole::Output || !node.is_empty() => {
                self.intern(TypeData::Node(NodeData { role, writable: true, ..node }))
            }
            _ => Ok(Type::VOID),
        }
    }
}
