//! Constant, raw and structured buffers.
//!
//! One whose block has been stated is read along the path of its types. Any other is an array of words, from which
//! narrower and wider numbers are put together.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Result, Scalar, bail, vulkan::Layout};
use dixel_legalise::{Resource, Value};
use dixel_spec::resource::ResourceKind;
use spirv::{Op, Scope};

use super::{Emitter, Step, resources::Handle};
use crate::{
    blocks::{Index, Miss, Offset, Path},
    builder::{Id, Pointer, Shaped, U32, Val},
    descriptors::View,
};

/// Where an operation on a buffer goes.
#[derive(Clone, Copy)]
pub struct Address {
    pub buffer: Resource,
    pub offset: Value,
    /// That of a structured buffer, or a number of a constant buffer's rows.
    pub element: Option<Value>,
}

/// The words from some byte of a buffer on.
#[derive(Clone, Copy)]
struct Words {
    handle: Handle,
    first: Count,
    /// Whole rows of four words to add, in a constant buffer.
    rows: Count,
}

#[derive(Clone, Copy)]
enum Count {
    Known(u32),
    Computed(Val),
}

impl<'m> Emitter<'_, 'm> {
    fn address_of(&self, step: &Step, element: usize) -> Address {
        let scalar = |index: usize| self.program.scalars_of(step.operands[index]).first().copied();
        Address { buffer: step.resource(0), offset: scalar(1).unwrap_or(Value::ZERO), element: scalar(element) }
    }

    fn layout_of(&self, buffer: Resource) -> Option<&'m Layout> {
        self.job.layout_of(self.program, buffer)
    }

    fn bytes_of(&self, scalar: Scalar) -> u32 {
        self.b.physical(scalar).bits() / 8
    }

    /// The scalar that lies `component` scalars on. `None` if a constant index has led out of the block.
    fn path(&self, address: Address, layout: &Layout, scalar: Scalar, component: u32) -> Result<Option<Path>> {
        let bytes = self.bytes_of(scalar);
        let mut offset = Offset::of(self.program, address.offset);
        offset.constant = offset.constant.wrapping_add(component * bytes);
        let is_structured = self.data_of(address.buffer).kind == ResourceKind::StructuredBuffer;
        offset.steps.extend(address.element.filter(|_| !is_structured).map(|rows| (rows, 16)));
        match offset.follow(self.b, layout, bytes) {
            Ok(path) => Ok(Some(path)),
            Err(Miss::Outside) => Ok(None),
            Err(Miss::NoArray) => {
                bail!(Unsupported, "a computed offset into this buffer must be an index of one of its arrays")
            }
        }
    }

    /// A pointer to the holder of a path, or to what the first `depth` indices within that lead to.
    fn point_along(&mut self, address: Address, path: &Path, depth: usize) -> Result<(Pointer, Numeric)> {
        let handle = self.handle(address.buffer, View::Contents)?;
        let mut indices = Vec::new();
        if let (ResourceKind::StructuredBuffer, Some(element)) = (self.data_of(address.buffer).kind, address.element) {
            indices.extend([self.b.word(0).id, self.index(element).id]);
        }
        for &Index { computed, constant } in path.indices.iter().chain(&path.within[..depth]) {
            let index = match computed {
                Some(index) => self.scaled_sum(index, 1, constant),
                None => self.b.word(constant),
            };
            indices.push(index.id);
        }
        let ty = path.type_within(depth);
        let type_id = self.b.ty(ty);
        Ok((self.point_into(handle, type_id, &indices), ty))
    }

    fn load_from_buffer(&mut self, buffer: Resource, pointer: Pointer, ty: Numeric) -> Val {
        if self.data_of(buffer).writable {
            self.load_from(pointer, ty)
        } else {
            self.b.compute(Op::Load, ty, &[pointer.id])
        }
    }

    pub(super) fn buffer_load(&mut self, step: &Step) -> Result<()> {
        let address = self.address_of(step, 2);
        let Some(layout) = self.layout_of(address.buffer) else { return self.load_words(step, address) };
        let is_lone = self.live_components(step).count() == 1;
        for component in self.live_components(step) {
            let Some(path) = self.path(address, layout, step.ty.scalar, component)? else { continue };
            // As much is loaded as no computed index leads into. Equal loads are one, so a matrix is loaded once.
            let depth = match path.within.iter().rposition(|index| index.computed.is_some()) {
                None if is_lone && !path.holder.is_matrix() => path.within.len(),
                None => 0,
                Some(last) => last + 1,
            };
            let (pointer, ty) = self.point_along(address, &path, depth)?;
            let mut loaded = self.load_from_buffer(address.buffer, pointer, ty);
            if step.ty.scalar == Scalar::Bool {
                loaded = self.b.convert(loaded, Scalar::Bool);
            }
            let lane = path.within[depth..].iter().fold(0, |lane, index| lane * loaded.length() + index.constant);
            self.set_lane(step.result(component), loaded, lane);
        }
        Ok(())
    }

    pub(super) fn buffer_store(&mut self, step: &Step) -> Result<()> {
        let address = self.address_of(step, 3);
        let scalar = step.type_of(2).scalar;
        let values = self.program.scalars_of(step.operands[2]);
        let Some(layout) = self.layout_of(address.buffer) else { return self.store_words(address, scalar, values) };
        let mut first = 0;
        while first < values.len() {
            let Some(path) = self.path(address, layout, scalar, first as u32)? else { break };
            let rows = usize::from(path.holder.rows);
            let next = self.path(address, layout, scalar, first as u32 + 1)?;
            let starts_vector = path.within.last() == Some(&Index { computed: None, constant: 0 })
                && next.is_some_and(|next| next.within.last().is_some_and(|index| index.constant == 1));
            let count = if starts_vector && first + rows <= values.len() { rows } else { 1 };
            let (pointer, ty) = self.point_along(address, &path, path.within.len() - usize::from(count > 1))?;
            let value = self.gather_stored(&values[first..][..count], scalar, ty.scalar);
            self.b.store(pointer, value.id);
            first += count;
        }
        Ok(())
    }

    /// Some `scalar`s as the `stored` ones that hold them in a buffer or a varying.
    pub(super) fn gather_stored(&mut self, values: &[Value], scalar: Scalar, stored: Scalar) -> Val {
        if scalar.bits() == stored.bits() && ![scalar, stored].contains(&Scalar::Bool) {
            return self.gather(values, stored);
        }
        let value = self.gather(values, scalar);
        self.b.convert(value, stored)
    }

    /// A pointer for an atomic operation on a `scalar`, and the type that it points to.
    pub(super) fn atomic_in_buffer(&mut self, address: Address, scalar: Scalar) -> Result<(Pointer, Numeric)> {
        if let Some(layout) = self.layout_of(address.buffer) {
            let Some(path) = self.path(address, layout, scalar, 0)? else {
                bail!(Resource, "this lies outside its buffer")
            };
            return self.point_along(address, &path, path.within.len());
        }
        let ty = scalar.unsigned().single();
        let view = if scalar.bits() == 64 { View::Wide } else { View::Contents };
        let handle = self.handle(address.buffer, view)?;
        let bytes = self.byte_offset(address);
        let index = self.shifted(bytes, (scalar.bits() / 8).ilog2());
        let indices = [self.b.word(0).id, self.count_value(index).id];
        let type_id = self.b.ty(ty);
        Ok((self.point_into(handle, type_id, &indices), ty))
    }

    pub(super) fn buffer_size(&mut self, step: &Step) -> Result<()> {
        let buffer = step.resource(0);
        let handle = self.handle(buffer, View::Contents)?;
        let block = self.point_to(handle);
        let mut size = self.b.compute(Op::ArrayLength, U32, &words![block.id, 0]);
        if self.layout_of(buffer).is_none() {
            size = self.b.binary_with(Op::IMul, size, 4);
            if let data = self.data_of(buffer)
                && data.kind == ResourceKind::StructuredBuffer
            {
                size = self.b.binary_with(Op::UDiv, size, data.bytes.into());
            }
        }
        self.define(step, size);
        Ok(())
    }
}

/// Buffers of words.
impl Emitter<'_, '_> {
    fn count_of(&mut self, value: Value) -> Count {
        match self.program.as_u32(self.plan.resolve(self.program, value)) {
            Some(known) => Count::Known(known),
            None => Count::Computed(self.gather(&[value], Scalar::U32)),
        }
    }

    fn count_value(&mut self, count: Count) -> Val {
        match count {
            Count::Known(known) => self.b.word(known),
            Count::Computed(value) => value,
        }
    }

    fn plus(&mut self, count: Count, other: Count) -> Count {
        match (count, other) {
            (Count::Known(x), Count::Known(y)) => Count::Known(x.wrapping_add(y)),
            (sum, Count::Known(0)) | (Count::Known(0), sum) => sum,
            _ => {
                let [x, y] = [count, other].map(|it| self.count_value(it));
                Count::Computed(self.b.add(x, y))
            }
        }
    }

    fn combined(&mut self, count: Count, op: Op, operand: u32, known: fn(u32, u32) -> u32) -> Count {
        match count {
            Count::Known(value) => Count::Known(known(value, operand)),
            Count::Computed(value) => Count::Computed(self.b.binary_with(op, value, operand.into())),
        }
    }

    fn shifted(&mut self, count: Count, bits: u32) -> Count {
        self.combined(count, Op::ShiftRightLogical, bits, |value, bits| value >> bits)
    }

    fn masked(&mut self, count: Count, mask: u32) -> Count {
        self.combined(count, Op::BitwiseAnd, mask, |value, mask| value & mask)
    }

    fn times(&mut self, count: Count, factor: u32) -> Count {
        self.combined(count, Op::IMul, factor, u32::wrapping_mul)
    }

    /// It leaves out the rows of a constant buffer.
    fn byte_offset(&mut self, address: Address) -> Count {
        let data = self.data_of(address.buffer);
        let offset = self.count_of(address.offset);
        let Some(element) = address.element.filter(|_| !data.kind.has_rows()) else { return offset };
        let element = self.count_of(element);
        let start = self.times(element, data.bytes);
        self.plus(start, offset)
    }

    fn words_at(&mut self, address: Address, bytes: Count) -> Result<Words> {
        let has_rows = self.data_of(address.buffer).kind.has_rows();
        let rows = address.element.filter(|_| has_rows).map_or(Count::Known(0), |rows| self.count_of(rows));
        Ok(Words { handle: self.handle(address.buffer, View::Contents)?, first: self.shifted(bytes, 2), rows })
    }

    fn point_to_word(&mut self, words: Words, number: u32) -> Pointer {
        let word = self.plus(words.first, Count::Known(number));
        let mut path = ArrayVec::<Count, 3>::from_iter([Count::Known(0)]);
        if self.job.has_words_in_fours(words.handle.owner) {
            let row = self.shifted(word, 2);
            path.push(self.plus(row, words.rows));
            path.push(self.masked(word, 3));
        } else {
            let skipped = self.times(words.rows, 4);
            path.push(self.plus(word, skipped));
        }
        let indices: ArrayVec<Id, 3> = path.into_iter().map(|index| self.count_value(index).id).collect();
        let ty = self.b.ty(U32);
        self.point_into(words.handle, ty, &indices)
    }

    /// The word that holds the 16 bits of one component, and how far up in it they are.
    fn point_to_half(&mut self, address: Address, component: u32) -> Result<(Pointer, Val)> {
        let start = self.byte_offset(address);
        let bytes = self.plus(start, Count::Known(2 * component));
        let words = self.words_at(address, bytes)?;
        let within = self.masked(bytes, 2);
        let shift = self.times(within, 8);
        Ok((self.point_to_word(words, 0), self.count_value(shift)))
    }

    fn load_words(&mut self, step: &Step, address: Address) -> Result<()> {
        let scalar = step.ty.scalar;
        let physical = self.b.physical(scalar);
        for component in self.live_components(step) {
            let bits = if physical.bits() == 16 {
                let (pointer, shift) = self.point_to_half(address, component)?;
                let word = self.load_from_buffer(address.buffer, pointer, U32);
                let lowered = self.b.binary(Op::ShiftRightLogical, word, shift);
                self.b.convert(lowered, Scalar::U16)
            } else {
                let bytes = self.byte_offset(address);
                let words = self.words_at(address, bytes)?;
                let count = physical.bits() / 32;
                let load = |number| {
                    let pointer = self.point_to_word(words, component * count + number);
                    self.load_from_buffer(address.buffer, pointer, U32)
                };
                let parts: ArrayVec<Val, 2> = (0..count).map(load).collect();
                self.b.construct(U32.times(count), &parts)
            };
            let value = match scalar {
                Scalar::Bool => self.b.convert(bits, scalar),
                _ if bits.length() == 1 && physical == scalar => bits,
                _ => self.b.bitcast(bits, scalar.single()),
            };
            self.define_from(step, component, value);
        }
        Ok(())
    }

    fn store_words(&mut self, address: Address, scalar: Scalar, values: &[Value]) -> Result<()> {
        let physical = self.b.physical(scalar);
        for (component, &value) in (0..).zip(values) {
            if physical.bits() == 16 {
                self.store_half(address, component, value)?;
                continue;
            }
            let count = physical.bits() / 32;
            let bits = if scalar.bits() == 32 {
                self.gather_stored(&[value], scalar, Scalar::U32)
            } else {
                let number = self.gather(&[value], scalar);
                self.b.bitcast(number, U32.times(count))
            };
            let bytes = self.byte_offset(address);
            let words = self.words_at(address, bytes)?;
            for number in 0..count {
                let pointer = self.point_to_word(words, component * count + number);
                let word = self.b.extract(bits, number);
                self.b.store(pointer, word.id);
            }
        }
        Ok(())
    }

    /// Another invocation may be writing the other half of the word, so this one is changed atomically.
    fn store_half(&mut self, address: Address, component: u32, value: Value) -> Result<()> {
        let (pointer, shift) = self.point_to_half(address, component)?;
        let half = self.gather(&[value], Scalar::U16);
        let [bits, ones] = [self.b.convert(half, Scalar::U32), self.b.word(0xffff)];
        let [bits, mask] = [bits, ones].map(|low| self.b.binary(Op::ShiftLeftLogical, low, shift));
        let others = self.b.unary(Op::Not, mask);
        self.atomic_update(Op::AtomicAnd, pointer, Scope::Device, &[others]);
        self.atomic_update(Op::AtomicOr, pointer, Scope::Device, &[bits]);
        Ok(())
    }
}
