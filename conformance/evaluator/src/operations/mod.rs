//! Calls of functions that have no body: `dx.op`s, and those of other libraries.

mod lanes;
mod math;
mod nodes;
mod rays;
mod resources;
mod stages;
mod vectors;

use std::rc::Rc;

use dixel_spec::ops::{Attribute, DxOp, Lanes};
use dixel_validator_shim::module::{FunctionId, InstId, TypeId, ValueId};
pub use nodes::Record;
pub use stages::Invocation;

use crate::{
    digest::Digest,
    effects::Place,
    instructions::integer_to_float,
    machine::{Machine, Result, unsupported},
    number::Number,
    value::{Handle, Value},
    world::Format,
};

/// One call. Its operands are numbered from after the opcode.
struct Call<'a> {
    id: InstId,
    result: TypeId,
    operands: &'a [ValueId],
    /// An operand that is spelled `undef` is not used, and so is zero here, unless it is data to be written.
    values: Vec<Value>,
    /// Which lane of a call on vectors this is. The values and the result are then that lane's.
    lane: Option<usize>,
}

impl Call<'_> {
    fn number(&self, index: usize) -> Result<Number> {
        self.values[index].number()
    }

    /// An operand that must be a constant.
    fn constant(&self, index: usize) -> Result<u32> {
        Ok(self.number(index)?.bits as u32)
    }

    fn handle(&self, index: usize) -> Result<Rc<Handle>> {
        match &self.values[index] {
            Value::Handle(handle) => Ok(handle.clone()),
            _ => unsupported("an operand is no handle"),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn call_declaration(&mut self, callee: FunctionId, id: InstId) -> Result<Value> {
        let module = self.program.module;
        let (name, operands) = (&module[module[callee].name], &module[module[id].operands]);
        let result = module[id].ty;
        if name.starts_with(b"llvm.lifetime.") || name.starts_with(b"llvm.dbg.") {
            return Ok(Value::Nothing);
        }
        let call_with = |operands: &'a [ValueId]| {
            let values = operands.iter().map(|&operand| self.value(operand).clone()).collect();
            Call { id, result, operands, values, lane: None }
        };
        if !name.starts_with(b"dx.op.") {
            return self.event(&name.escape_ascii().to_string(), &call_with(operands));
        }
        let (opcode, call) = (module.int(operands[0]).unwrap_or(u64::MAX), call_with(&operands[1..]));
        match (self.program.operations.get(&opcode), call.values.first()) {
            (None, _) => self.reduction(opcode, &call),
            (Some(&op), Some(Value::Aggregate(lanes))) if op.info().overloads.has_vectors() => {
                self.by_lanes(op, &call, lanes.len())
            }
            (Some(&op), _) => self.on_scalars(op, call),
        }
    }

    fn on_scalars(&mut self, op: DxOp, mut call: Call) -> Result<Value> {
        let (module, operands) = (self.program.module, call.operands);
        if let Some(value) = math::compute(op, &call, self.program)? {
            return Ok(value);
        }
        for (value, &operand) in call.values.iter_mut().zip(operands) {
            if let (true, Value::Number(number)) = (module.is_undef(operand), &value) {
                *value = Number::new(number.width, 0).into();
            }
        }
        self.operation(op, &call)
    }

    fn operation(&mut self, op: DxOp, call: &Call) -> Result<Value> {
        if let Some(value) = self.resource_operation(op, call)? {
            return Ok(value);
        }
        if let Some(value) = self.stage_operation(op, call)? {
            return Ok(value);
        }
        if let Some(value) = self.ray_operation(op, call)? {
            return Ok(value);
        }
        if let Some(value) = self.node_operation(op, call)? {
            return Ok(value);
        }
        match op.info() {
            info if info.lanes == Lanes::Wave => self.wave_operation(op, call),
            info if matches!(info.attribute, Attribute::ReadNone | Attribute::ReadOnly) => Ok(self.opaque(op, call, 0)),
            _ => self.event(op.name(), call),
        }
    }

    /// An operand that is written somewhere, so that `undef` stays undefined.
    fn data(&self, call: &Call, index: usize) -> Result<Number> {
        match (self.value(call.operands[index]), call.lane) {
            (Value::Aggregate(lanes), Some(lane)) => lanes[lane].number(),
            (value, _) => value.number(),
        }
    }

    fn format_of(&self, ty: TypeId) -> Result<Format> {
        Format::of(&self.program.module[ty]).map_or_else(|| unsupported("an overload that is no number"), Ok)
    }

    fn digest(&self, op: DxOp, call: &Call, state: u64) -> Digest {
        let module = self.program.module;
        let mut digest = Digest::new((op, state), self.world);
        for (value, &operand) in call.values.iter().zip(call.operands) {
            match value {
                Value::Number(number) => {
                    digest.add_number(*number, module.types.scalar(module[operand].ty).is_float(), self.world);
                }
                Value::Handle(handle) => digest.add_handle(handle, self.world),
                _ => {}
            }
        }
        digest
    }

    /// The result of an operation that only reads, as a made-up function of its operands and of some `state`.
    fn opaque(&self, op: DxOp, call: &Call, state: u64) -> Value {
        let digest = self.digest(op, call, state);
        let mut member = 0;
        let result = self.program.assemble(call.result, &mut |leaf| {
            member += 1;
            match Format::of(&self.program.module[leaf]) {
                Some(format) => digest.scalar(member, format, self.world).into(),
                None => Value::Nothing,
            }
        });
        result.doubted(digest.doubt)
    }

    /// Records a call that others can see. It gives a made-up result, and overwrites what it gets pointers to.
    fn event(&mut self, name: &str, call: &Call) -> Result<Value> {
        let module = self.program.module;
        let event = self.effects.events.len();
        self.effects.events.push(name.to_owned());
        for (index, &operand) in call.operands.iter().enumerate() {
            let (value, ty) = (self.value(operand).clone(), module[operand].ty);
            let place = |offset| Place::Operand { event, index, offset };
            let Some(pointee) = module[ty].pointee() else {
                self.publish(&value, ty, place);
                continue;
            };
            let contents = self.load(value.pointer()?, pointee);
            self.publish(&contents, pointee, place);
            let only_reads = name == DxOp::ReportHit.name() || name == DxOp::DispatchMesh.name();
            if !only_reads {
                self.store(value.pointer()?, &self.make_up((name, event << 8 | index), pointee));
            }
        }
        Ok(self.make_up(("result", event), call.result))
    }
}

/// A small whole number in any format.
fn whole_number(value: u32, format: Format) -> Number {
    match format {
        Format::Int(width) => Number::new(width, value.into()),
        Format::Float(width) => integer_to_float(Number::new(32, value.into()), width, false),
    }
}
