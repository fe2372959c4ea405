//! The inputs and outputs of a work graph's nodes. Records are bytes that others can see, as those of a buffer are.

use std::rc::Rc;

use dixel_spec::{node::IoFlags, ops::DxOp};
use dixel_validator_shim::module::TypeId;

use super::{Call, resources::Address};
use crate::{
    machine::{Machine, Result, unsupported},
    number::Doubt,
    value::{Coherence, Descriptor, Handle, Object, Pointer, Value},
    world::Format,
};

/// What a pointer from `getNodeRecordPtr` points into.
pub struct Record {
    handle: Rc<Handle>,
    /// Its offset among the records of its handle.
    start: u64,
    /// The offset and format of each scalar of its struct.
    leaves: Vec<(u64, Option<Format>)>,
}

impl Record {
    /// `None` if the scalar lies outside the record.
    fn scalar(&self, pointer: Pointer, index: usize) -> Option<(Address, Format)> {
        let (offset, format) = *self.leaves.get(usize::try_from(pointer.offset).ok()?.checked_add(index)?)?;
        Some((Address::of_byte(self.handle.clone(), self.start + offset, pointer.doubt), format?))
    }
}

impl Machine<'_> {
    /// `None` if the operation is of another kind, or is an event or a question like any other.
    pub(super) fn node_operation(&mut self, op: DxOp, call: &Call) -> Result<Option<Value>> {
        let value = match op {
            DxOp::CreateNodeInputRecordHandle => Handle::named("the input", call.constant(0)?).into(),
            DxOp::CreateNodeOutputHandle => {
                let outputs = self.routine.entry.and_then(|entry| entry.node.as_ref()).map(|node| &node.outputs);
                let position = call.constant(0)? as usize;
                let Some(output) = outputs.and_then(|outputs| outputs.get(position)) else {
                    return unsupported("an unknown output");
                };
                Handle::named(format_args!("the node {}", output.target.name), output.target.index).into()
            }
            DxOp::IndexNodeHandle => {
                let (mut handle, step) = ((*call.handle(0)?).clone(), call.number(1)?);
                if let Descriptor::Unbound { index, .. } = &mut handle.descriptor {
                    *index = index.wrapping_add(step.bits as u32);
                }
                Value::from(handle).doubted(step.doubt())
            }
            DxOp::AnnotateNodeHandle | DxOp::AnnotateNodeRecordHandle => {
                let annotation = call.values[1].members()?;
                let (node_flags, stride) = (annotation[0].number()?.bits as u32, annotation[1].number()?.bits as u32);
                let is_coherent = IoFlags::from_bits_retain(node_flags).contains(IoFlags::GLOBALLY_COHERENT);
                let coherence = Coherence::new(is_coherent, false);
                Handle { node_flags, stride, coherence, ..(*call.handle(0)?).clone() }.into()
            }
            DxOp::GetNodeRecordPtr => self.record_pointer(call)?,
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn record_pointer(&mut self, call: &Call) -> Result<Value> {
        let (module, handle, index) = (self.program.module, call.handle(0)?, call.number(1)?);
        let Some(ty) = module[call.result].pointee() else { return unsupported("a record that is no struct") };
        let start = index.bits * u64::from(handle.stride);
        let pointer = Pointer::to(Object::Record(self.thread.records.len()));
        self.thread.records.push(Record { handle, start, leaves: self.program.layouts.leaves(module, ty) });
        Ok(Value::Pointer(pointer).doubted(index.doubt()))
    }

    pub fn load_from_record(&mut self, record: usize, pointer: Pointer, ty: TypeId) -> Value {
        let program = self.program;
        let mut indices = 0..;
        program.assemble(ty, &mut |leaf| match indices
            .next()
            .and_then(|index| self.thread.records[record].scalar(pointer, index))
        {
            Some((address, format)) => self.read(&address, 0, format, format).doubted(address.doubt).into(),
            None => program.undefined(leaf),
        })
    }

    pub fn store_to_record(&mut self, record: usize, pointer: Pointer, scalars: &[Value]) {
        for (index, scalar) in scalars.iter().enumerate() {
            match (self.thread.records[record].scalar(pointer, index), scalar) {
                (Some((address, format)), Value::Number(number)) => self.write(&address, 0, format, *number),
                _ => self.effects.depend_on(Doubt::Undefined),
            }
        }
    }
}
