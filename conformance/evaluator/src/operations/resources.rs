//! Handles, and the loads, stores and atomics that go through them.

use dixel_spec::{
    Coded,
    bitcode::BinaryOp,
    ops::DxOp,
    resource::{HandleFlags, ResourceClass, ResourceKind},
};
use dixel_validator_shim::shader::Resource;

use super::Call;
use crate::{
    effects::{Place, UNIT_BYTES},
    instructions::{Update, float_resized},
    machine::{Machine, Result, unsupported},
    number::{Doubt, Number},
    value::{Coherence, Descriptor, Handle, Value},
    world::Format,
};

const ROW_BYTES: u64 = 16;
const UNIT_BITS: u32 = 8 * UNIT_BYTES as u32;
/// A thread that reads one coherent address this often in a row is waiting for another group.
const POLLS: u32 = 4;

/// The operations of `atomicBinOp`, in the order of their codes.
const UPDATES: [Update; 9] = [
    Update::Binary(BinaryOp::Add),
    Update::Binary(BinaryOp::And),
    Update::Binary(BinaryOp::Or),
    Update::Binary(BinaryOp::Xor),
    Update::Min { is_signed: true },
    Update::Max { is_signed: true },
    Update::Min { is_signed: false },
    Update::Max { is_signed: false },
    Update::Exchange,
];

#[derive(Clone, Copy, Hash)]
enum Position {
    Byte(u64),
    Texel([u32; 4]),
}

/// The start of an access.
pub(super) struct Address {
    handle: std::rc::Rc<Handle>,
    position: Position,
    pub doubt: Doubt,
}

impl Address {
    /// Coordinates are an index and an offset for a structured buffer, and an offset for a raw one.
    fn new(handle: std::rc::Rc<Handle>, coordinates: &[Number]) -> Self {
        let at = std::array::from_fn(|axis| coordinates.get(axis).map_or(0, |number| number.bits as u32));
        let position = match handle.kind {
            Some(ResourceKind::RawBuffer) => Position::Byte(at[0].into()),
            Some(ResourceKind::StructuredBuffer) => {
                Position::Byte(u64::from(at[0]) * u64::from(handle.stride) + u64::from(at[1]))
            }
            Some(kind) if kind.has_rows() => Position::Byte(u64::from(at[0]) * ROW_BYTES),
            _ => Position::Texel(at),
        };
        let mut doubt = coordinates.iter().fold(handle.doubt, |doubt, number| doubt.max(number.doubt()));
        if handle.kind == Some(ResourceKind::StructuredBuffer) && at[1] >= handle.stride {
            doubt = Doubt::Undefined;
        }
        Self { handle, position, doubt }
    }

    pub fn of_byte(handle: std::rc::Rc<Handle>, offset: u64, doubt: Doubt) -> Self {
        Self { position: Position::Byte(offset), doubt: doubt.max(handle.doubt), handle }
    }

    fn resource(&self) -> Descriptor {
        self.handle.descriptor.clone()
    }

    /// The units of the scalar in this lane, lowest first.
    fn units(&self, start: u64, lane: u32, width: u32) -> impl Iterator<Item = Place> {
        let bytes = u64::from(width / 8);
        let offsets = (0..bytes).step_by(UNIT_BYTES as usize).map(move |unit| start + u64::from(lane) * bytes + unit);
        offsets.map(|offset| Place::Bytes { resource: self.resource(), offset })
    }
}

/// A texel holds a number rather than bits, so it is kept in 32 bits however narrow the access is.
fn convert_texel(number: Number, format: Format) -> Number {
    match format {
        _ if number.width == format.width() => number,
        Format::Int(width) => number.resized(width),
        Format::Float(width) => float_resized(number, width),
    }
}

fn at_least_a_word(format: Format) -> Format {
    match format {
        Format::Int(width) => Format::Int(width.max(32)),
        Format::Float(width) => Format::Float(width.max(32)),
    }
}

impl Machine<'_> {
    /// `None` if the operation is of another kind.
    pub(super) fn resource_operation(&mut self, op: DxOp, call: &Call) -> Result<Option<Value>> {
        let numbers = |indices: &[usize]| indices.iter().map(|&index| call.number(index)).collect::<Result<Vec<_>>>();
        let address = |indices: &[usize]| Ok(Address::new(call.handle(0)?, &numbers(indices)?));
        let value = match op {
            DxOp::CreateHandle => self.handle_by_id(call)?,
            DxOp::CreateHandleFromBinding => self.handle_by_binding(call)?,
            DxOp::CreateHandleFromHeap => {
                let index = call.number(0)?;
                let descriptor = Descriptor::Heap { is_sampler: call.constant(1)? != 0, index: index.bits as u32 };
                Value::Handle(Handle::plain(descriptor, index.doubt()).into())
            }
            DxOp::CreateHandleForLib => Value::Handle(call.handle(0)?),
            DxOp::AnnotateHandle => {
                let properties = call.values[1].members()?;
                let (basic, stride) = (properties[0].number()?.bits, properties[1].number()?.bits as u32);
                let kind = ResourceKind::from_code(basic as u32 & 0xff);
                let has = |flag| HandleFlags::from_bits_retain(basic as u32).contains(flag);
                let coherence = Coherence::new(has(HandleFlags::GLOBALLY_COHERENT), has(HandleFlags::REORDER_COHERENT));
                Handle { kind, stride, coherence, ..(*call.handle(0)?).clone() }.into()
            }
            DxOp::CBufferLoadLegacy => {
                let row = call.number(1)?;
                self.load_lanes(op, call, &Address::of_byte(call.handle(0)?, row.bits * ROW_BYTES, row.doubt()))?
            }
            DxOp::BufferLoad | DxOp::RawBufferLoad => self.load_lanes(op, call, &address(&[1, 2])?)?,
            DxOp::RawBufferVectorLoad => self.load_vector(call, &address(&[1, 2])?)?,
            DxOp::RawBufferVectorStore => self.store_vector(call, &address(&[1, 2])?)?,
            DxOp::TextureLoad => {
                let mut at = numbers(&[2, 3, 4, 1])?;
                for (coordinate, offset) in at.iter_mut().zip(numbers(&[5, 6, 7])?) {
                    *coordinate = coordinate.binary(BinaryOp::Add, offset);
                }
                self.load_lanes(op, call, &Address::new(call.handle(0)?, &at))?
            }
            DxOp::BufferStore | DxOp::RawBufferStore => self.store_lanes(call, 3, &address(&[1, 2])?)?,
            DxOp::TextureStore => self.store_lanes(call, 4, &address(&[1, 2, 3])?)?,
            DxOp::TextureStoreSample => self.store_lanes(call, 4, &address(&[1, 2, 3, 9])?)?,
            DxOp::AtomicBinOp => {
                let Some(update) = UPDATES.get(call.constant(1)? as usize) else { return unsupported("an atomic") };
                let operand = self.data(call, 5)?;
                self.update(&address(&[2, 3, 4])?, operand.width, |old| update.apply(old, operand))
            }
            DxOp::AtomicCompareExchange => {
                let (expected, new) = (self.data(call, 4)?, self.data(call, 5)?);
                self.update(&address(&[1, 2, 3])?, new.width, |old| old.equals(expected).select(new, old))
            }
            DxOp::BufferUpdateCounter => self.update_counter(call)?,
            DxOp::GetDimensions => {
                // An empty resource would end most shaders at once.
                let grow = |size: Number| size.field(0, 6).resized(32).binary(BinaryOp::Add, Number::new(32, 8));
                let mut sizes = self.opaque(op, call, 0).members()?.to_vec();
                // The count of levels or samples is the same at every level.
                let whole = Call { values: call.values[..1].to_vec(), ..*call };
                sizes[3] = self.opaque(op, &whole, 0).members()?[3].clone();
                sizes.iter().map(|size| size.number().map(grow)).collect::<Result<_>>()?
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn handle_by_id(&self, call: &Call) -> Result<Value> {
        let class = ResourceClass::from_code(call.constant(0)?);
        let resources = class.map_or(&[][..], |class| self.program.shader.resources(class));
        match resources.get(call.constant(1)? as usize) {
            Some(resource) => Ok(self.handle_at(resource, call.number(2)?)),
            None => unsupported("a handle of no resource"),
        }
    }

    fn handle_by_binding(&self, call: &Call) -> Result<Value> {
        let binding = call.values[0].members()?.iter().map(Value::number).collect::<Result<Vec<_>>>()?;
        let [first, _, space, class] = [0, 1, 2, 3].map(|field| binding[field].bits as u32);
        let mut resources = self.program.shader.all_resources();
        match resources
            .find(|resource| (resource.register, resource.space, resource.class.code()) == (first, space, class))
        {
            Some(resource) => Ok(self.handle_at(resource, call.number(1)?)),
            None => unsupported("a handle of no resource"),
        }
    }

    fn handle_at(&self, resource: &Resource, register: Number) -> Value {
        self.declared_handle(resource, (register.bits as u32).wrapping_sub(resource.register), register.doubt())
    }

    pub fn declared_handle(&self, resource: &Resource, index: u32, doubt: Doubt) -> Value {
        let Resource { class, space, kind, bytes: stride, .. } = *resource;
        let descriptor = match resource.is_bound() {
            true => Descriptor::Register { class, space, register: resource.register.wrapping_add(index) },
            false => Descriptor::Unbound { name: resource.name.escape_ascii().to_string().into(), index },
        };
        let doubt = if index < resource.count { doubt } else { Doubt::Undefined };
        let coherence = Coherence::new(resource.is_coherent, resource.is_reorder_coherent);
        Handle { kind: Some(kind), stride, coherence, ..Handle::plain(descriptor, doubt) }.into()
    }

    /// Only the lanes that are used are read, so that each is made up to suit its own use.
    fn load_lanes(&mut self, op: DxOp, call: &Call, address: &Address) -> Result<Value> {
        let program = self.program;
        let (ty, result) = (&program.module[call.result], program.module[call.id].result.expect("a load has a value"));
        let mut lanes = program.undefined(call.result).members()?.to_vec();
        let count = if op == DxOp::CBufferLoadLegacy { lanes.len() as u32 } else { 4 };
        let mask = if op == DxOp::RawBufferLoad { call.constant(3)? } else { u32::MAX };
        let format = self.format_of(ty.member(0).expect("a load gives a struct"))?;
        let news = self.poll(address);
        for lane in (0..count).filter(|lane| mask >> lane & 1 != 0) {
            if let Some(used_as) = program.use_of_member(result, lane) {
                let number = match news {
                    Some(news) => self.world.number((news, lane), used_as),
                    None => self.read(address, lane, format, used_as),
                };
                lanes[lane as usize] = number.into();
            }
        }
        if let Some(status) = lanes.get_mut(count as usize) {
            *status = self.status(address);
        }
        Ok(Value::from_iter(lanes).doubted(address.doubt))
    }

    fn status(&self, address: &Address) -> Value {
        self.world.number(("status", address.resource()), Format::Int(32)).into()
    }

    fn load_vector(&mut self, call: &Call, address: &Address) -> Result<Value> {
        let module = self.program.module;
        let vector = &module[module[call.result].member(0).expect("a load gives a struct")];
        let Some((element, count)) = vector.member(0).zip(vector.member_count()) else {
            return unsupported("a vector load of a scalar");
        };
        let format = self.format_of(element)?;
        let lanes: Value = (0..count as u32).map(|lane| self.read(address, lane, format, format)).collect();
        Ok(Value::from_iter([lanes, self.status(address)]).doubted(address.doubt))
    }

    fn store_vector(&mut self, call: &Call, address: &Address) -> Result<Value> {
        let module = self.program.module;
        let Some(element) = module.type_of(call.operands[3]).member(0) else {
            return unsupported("a vector store of a scalar");
        };
        let format = self.format_of(element)?;
        for (lane, value) in (0..).zip(call.values[3].members()?) {
            self.write(address, lane, format, value.number()?);
        }
        Ok(Value::Nothing)
    }

    /// Counts a read. If the thread is waiting, gives a key for what another group has written meanwhile.
    fn poll(&mut self, address: &Address) -> Option<(u64, u32)> {
        if !self.world.has_other_groups || address.handle.coherence != Coherence::Global {
            return None;
        }
        let digest = self.world.random((address.resource(), address.position));
        let (last, count) = self.thread.invocation.poll;
        let count = if digest == last { count + 1 } else { 1 };
        self.thread.invocation.poll = (digest, count);
        (count >= POLLS).then_some((digest, count))
    }

    /// The four values start at operand `first`, and the mask follows them.
    fn store_lanes(&mut self, call: &Call, first: usize, address: &Address) -> Result<Value> {
        let mask = call.constant(first + 4)?;
        let format = self.format_of(self.program.module[call.operands[first]].ty)?;
        for lane in (0..4).filter(|lane| mask >> lane & 1 != 0) {
            self.write(address, lane, format, self.data(call, first + lane as usize)?);
        }
        Ok(Value::Nothing)
    }

    fn update(&mut self, address: &Address, width: u32, update: impl Fn(Number) -> Number) -> Value {
        let format = Format::Int(width);
        let old = self.read(address, 0, format, format).doubted(address.doubt);
        self.write(address, 0, format, update(old));
        old.into()
    }

    /// An increment gives the count before it, and a decrement the count after.
    fn update_counter(&mut self, call: &Call) -> Result<Value> {
        let (handle, step) = (call.handle(0)?, call.number(1)?.sign_extended(32));
        self.effects.depend_on(handle.doubt);
        let place = Place::Counter(handle.descriptor.clone());
        let old = self.current(&place, |place, world| world.number(place, Format::Int(32)));
        let new = old.binary(BinaryOp::Add, step);
        self.effects.written.insert(place, new);
        Ok(if step.signed() > 0 { old } else { new }.into())
    }

    fn current(&mut self, place: &Place, made_up: impl FnOnce(&Place, &crate::world::World) -> Number) -> Number {
        let written = self.effects.written.get(place).copied();
        written.unwrap_or_else(|| self.world.initial(place, |world| made_up(place, world)))
    }

    /// Without native 16-bit types, a 16-bit scalar takes up a word of a buffer.
    fn format_in_buffer(&self, format: Format) -> Format {
        if self.program.shader.has_minimum_precision() { at_least_a_word(format) } else { format }
    }

    pub(super) fn read(&mut self, address: &Address, lane: u32, format: Format, used_as: Format) -> Number {
        let stored = match address.position {
            Position::Texel(at) => {
                let place = Place::Texel { resource: address.resource(), at, channel: lane };
                self.current(&place, |place, world| world.number(place, at_least_a_word(format)))
            }
            Position::Byte(start) => {
                let used_as = self.format_in_buffer(used_as);
                let made_up = self.world.number((address.resource(), start, lane), used_as);
                let units = address.units(start, lane, used_as.width()).zip((0..).step_by(UNIT_BITS as usize));
                let units = units.map(|(place, bit)| self.current(&place, |_, _| made_up.field(bit, UNIT_BITS)));
                units.reduce(Number::joined).expect("a scalar has a unit")
            }
        };
        convert_texel(stored, format)
    }

    pub(super) fn write(&mut self, address: &Address, lane: u32, format: Format, number: Number) {
        if self.thread.invocation.is_discarded {
            return;
        }
        self.effects.depend_on(address.doubt);
        let weakest = self.effects.coherence.entry(address.resource()).or_insert(Coherence::Global);
        *weakest = address.handle.coherence.min(*weakest);
        match address.position {
            Position::Texel(at) => {
                let place = Place::Texel { resource: address.resource(), at, channel: lane };
                self.effects.written.insert(place, convert_texel(number, at_least_a_word(format)));
            }
            Position::Byte(start) => {
                let number = convert_texel(number, self.format_in_buffer(format));
                for (place, bit) in address.units(start, lane, number.width).zip((0..).step_by(UNIT_BITS as usize)) {
                    self.effects.written.insert(place, number.field(bit, UNIT_BITS));
                }
            }
        }
    }
}
