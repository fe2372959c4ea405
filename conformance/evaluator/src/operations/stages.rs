//! What a stage gets from the pipeline and gives to it.

use std::rc::Rc;

use dixel_spec::{ops::DxOp, triple::Stage};
use dixel_validator_shim::shader::{Side, State};

use super::Call;
use crate::{
    effects::Place,
    machine::{Machine, Result, Status, unsupported},
    number::{Doubt, Number},
    value::Value,
};

/// In the mode of `barrier`, and in the last operand of the newer ones.
const SYNCS_GROUP: u32 = 1;
/// Groups are numbered from zero to below this, on each axis.
const GROUPS: u32 = 2;

/// A thread's state in the pipeline.
#[derive(Default)]
pub struct Invocation {
    index_in_group: u32,
    pub is_discarded: bool,
    /// A geometry shader's outputs since it last emitted a vertex.
    pending: Vec<(Semantic, u32, Number)>,
    /// For each ray query, the last event that changed it.
    pub(super) queries: Vec<u64>,
    /// A digest of the coherent address that it read last, and how often in a row.
    pub poll: (u64, u32),
}

impl Invocation {
    pub fn new(index_in_group: u32) -> Self {
        Self { index_in_group, ..Self::default() }
    }
}

/// A row of a signature, as the neighbouring stage knows it.
struct Semantic {
    name: Rc<str>,
    stream: u32,
}

impl Machine<'_> {
    /// `None` if the operation is of another kind.
    pub(super) fn stage_operation(&mut self, op: DxOp, call: &Call) -> Result<Option<Value>> {
        let value = match op {
            DxOp::LoadInput | DxOp::AttributeAtVertex => self.input(op, Side::Input, call)?,
            DxOp::EvalCentroid | DxOp::EvalSampleIndex | DxOp::EvalSnapped => self.input(op, Side::Input, call)?,
            DxOp::LoadOutputControlPoint => self.input(op, Side::Output, call)?,
            DxOp::LoadPatchConstant => self.input(op, Side::PatchOrPrimitive, call)?,
            DxOp::StoreOutput | DxOp::StoreVertexOutput => self.output(Side::Output, call)?,
            DxOp::StorePatchConstant | DxOp::StorePrimitiveOutput => self.output(Side::PatchOrPrimitive, call)?,
            DxOp::EmitStream => self.emit_vertex(call)?,
            DxOp::EmitIndices => {
                for column in 0..3 {
                    self.write_output(
                        "the indices".into(),
                        call.number(0)?,
                        column,
                        self.data(call, 1 + column as usize)?,
                    );
                }
                Value::Nothing
            }
            DxOp::ThreadId | DxOp::GroupId | DxOp::ThreadIdInGroup => self.coordinate(op, call.constant(0)? as usize),
            DxOp::FlattenedThreadIdInGroup => Number::new(32, self.thread.invocation.index_in_group.into()).into(),
            DxOp::OutputControlPointID => match self.routine.entry.map(|entry| entry.state) {
                Some(State::Hull { output_points, .. }) => {
                    Number::new(32, self.world.index(op, output_points).into()).into()
                }
                _ => return unsupported("a control point outside a hull shader"),
            },
            DxOp::IsHelperLane => Number::truth(self.thread.invocation.is_discarded).into(),
            DxOp::Discard => self.discard(call.number(0)?),
            DxOp::Barrier
            | DxOp::BarrierByMemoryType
            | DxOp::BarrierByMemoryHandle
            | DxOp::BarrierByNodeRecordHandle => {
                if call.constant(call.values.len() - 1)? & SYNCS_GROUP != 0 {
                    self.thread.status = Status::AtBarrier;
                }
                self.event(op.name(), call)?
            }
            DxOp::IgnoreHit | DxOp::AcceptHitAndEndSearch => {
                self.thread.status = Status::Done;
                self.event(op.name(), call)?
            }
            DxOp::GetMeshPayload => {
                let Some(ty) = self.program.module[call.result].pointee() else { return unsupported("a payload") };
                let payload = self.make_up(("payload", 0), ty);
                Value::Pointer(self.allocate(&payload))
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    /// The row that operands 0 and 1 name, or `None` if it lies past its element's end.
    fn semantic(&self, side: Side, call: &Call) -> Result<Option<Semantic>> {
        let elements = self.routine.entry.map_or(&[][..], |entry| entry.signature(side));
        let Some(element) = elements.get(call.constant(0)? as usize) else { return unsupported("an unknown varying") };
        let (stem, stream) = (element.name.to_ascii_uppercase(), element.stream);
        let index = element.indices.get(call.number(1)?.bits as usize);
        Ok(index.map(|index| Semantic { name: format!("{}{index}", stem.escape_ascii()).into(), stream }))
    }

    fn input(&mut self, op: DxOp, side: Side, call: &Call) -> Result<Value> {
        let format = self.format_of(call.result)?;
        let Some(semantic) = self.semantic(side, call)? else { return Ok(Number::undefined(format.width()).into()) };
        let operands = call.values[1..].iter().map(Value::number).collect::<Result<Vec<_>>>()?;
        let vertices = self.routine.entry.and_then(|entry| entry.state.input_vertices());
        if op == DxOp::LoadInput && vertices.is_some_and(|count| operands[2].bits >= count.into()) {
            return Ok(Number::undefined(format.width()).into());
        }
        let after_row: Vec<_> = operands[1..].iter().map(|operand| operand.bits).collect();
        let doubt = operands.iter().map(|operand| operand.doubt()).max().unwrap_or_default();
        Ok(self.world.number((op, semantic.name, after_row), format).doubted(doubt).into())
    }

    fn output(&mut self, side: Side, call: &Call) -> Result<Value> {
        self.effects.depend_on(call.number(1)?.doubt());
        let (column, value) = (call.constant(2)?, self.data(call, 3)?);
        let is_geometry = self.routine.entry.is_some_and(|entry| entry.stage == Stage::Geometry);
        match self.semantic(side, call)? {
            None => self.effects.depend_on(Doubt::Undefined),
            Some(semantic) if is_geometry => self.thread.invocation.pending.push((semantic, column, value)),
            Some(semantic) => {
                let vertex = call.values.get(4).map_or(Ok(Number::new(32, 0)), Value::number)?;
                self.write_output(semantic.name, vertex, column, value);
            }
        }
        Ok(Value::Nothing)
    }

    fn write_output(&mut self, semantic: Rc<str>, vertex: Number, column: u32, value: Number) {
        self.effects.depend_on(vertex.doubt());
        self.effects.written.insert(Place::Output { semantic, vertex: vertex.bits as u32, column }, value);
    }

    /// A vertex is numbered by its event.
    fn emit_vertex(&mut self, call: &Call) -> Result<Value> {
        let (stream, vertex) = (call.constant(0)?, Number::new(32, self.effects.events.len() as u64));
        for (semantic, column, value) in std::mem::take(&mut self.thread.invocation.pending) {
            if semantic.stream == stream {
                self.write_output(semantic.name, vertex, column, value);
            }
        }
        self.event(DxOp::EmitStream.name(), call)
    }

    fn coordinate(&self, op: DxOp, axis: usize) -> Value {
        let size = self.routine.group_size();
        let in_group = self.thread.invocation.index_in_group / size[..axis].iter().product::<u32>() % size[axis];
        let group = self.world.index(("group", axis), GROUPS);
        let coordinate = match op {
            DxOp::ThreadIdInGroup => in_group,
            DxOp::GroupId => group,
            _ => group * size[axis] + in_group,
        };
        Number::new(32, coordinate.into()).into()
    }

    /// The pixel goes on as a helper, which writes no resource.
    fn discard(&mut self, condition: Number) -> Value {
        if !self.thread.invocation.is_discarded {
            self.effects.depend_on(condition.doubt());
            if condition.bits != 0 {
                self.thread.invocation.is_discarded = true;
                self.effects.events.push(DxOp::Discard.name().into());
            }
        }
        Value::Nothing
    }
}
