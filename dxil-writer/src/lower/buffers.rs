//! Constant, raw and structured buffers.

use dixel_ir::{Numeric, ResourceData, Scalar, op::Op};
use dixel_spec::{
    bitcode::{BinaryOp, CastOp, Predicate},
    ops::DxOp,
    resource::ResourceKind,
    rows::ROW_BYTES,
    triple::ShaderModel,
};

use super::{
    Arguments, Lowerer, Step,
    convert::{convert, reinterpret},
    in_fours, numeric,
    vectors::{Widening, source_of},
};
use crate::{
    low::{self, Run, Ty, Val},
    resource_types::in_buffer,
};

/// Where in a buffer a value starts.
#[derive(Clone, Copy)]
struct Address {
    handle: Val,
    element: Option<Val>,
    offset: Val,
}

impl Lowerer<'_> {
    /// The type in which the target's operations can move a buffer's scalar.
    fn carrier(&self, buffer: ResourceData, scalar: Scalar) -> Ty {
        let model = self.target.shader_model();
        let is_untyped = buffer.kind == ResourceKind::RawBuffer && model < ShaderModel::V6_2;
        if is_untyped || (scalar.bits() == 64 && model < ShaderModel::V6_3) { Ty::I32 } else { Ty::of(scalar) }
    }

    pub(super) fn buffer(&mut self, step: &Step) {
        let (buffer, element) =
            (self.resource_type(step.operands[0].ty()), self.first(step.runs[step.operands.len() - 1]));
        let address = Address { handle: self.at(step.runs[0], 0), element, offset: self.at(step.runs[1], 0) };
        let is_store = step.op == Op::BufferStore;
        let ty = if is_store { step.numeric(2) } else { numeric(step.ty) };
        let stored = in_buffer(ty.scalar, self.target);
        if self.keeps_whole(ty) && !buffer.kind.has_rows() && self.move_whole(step, buffer, address, ty).is_some() {
            return;
        }
        if buffer.kind == ResourceKind::ConstantBuffer && stored == ty.scalar {
            return self.load_constants(buffer.kind, address, ty);
        }
        let mut last_call = None;
        for part in in_fours(Run { start: 0, len: ty.scalars() }) {
            let address = match part.start {
                0 => address,
                _ => Address {
                    offset: self.b.binary_with(BinaryOp::Add, address.offset, part.start * stored.bits() / 8),
                    ..address
                },
            };
            if is_store {
                self.store_to_buffer(buffer, address, ty.scalar, step.runs[2].part(part.start, part.len));
                continue;
            }
            let wanted = Numeric { scalar: stored, rows: part.len as u16, columns: 0 };
            let start = self.s.pool.len();
            if buffer.kind.has_rows() {
                self.load_constants(buffer.kind, address, wanted);
            } else {
                last_call = self.load_from_buffer(buffer, address, wanted);
            }
            if stored != ty.scalar {
                self.s.pool[start..].iter_mut().for_each(|value| *value = convert(self.b, *value, stored, ty.scalar));
            }
        }
        self.s.statuses.extend(last_call.map(|call| (step.position, call)));
    }

    /// Loads a long vector at once, or stores one that is still whole.
    #[cold]
    fn move_whole(&mut self, step: &Step, buffer: ResourceData, address: Address, ty: Numeric) -> Option<()> {
        let (stored, mut widening) = (in_buffer(ty.scalar, self.target), Widening::new(ty.scalars()));
        let ([handle, major, minor], alignment) =
            (self.coordinates(address, 0), self.alignment(buffer, address, stored));
        let overload = self.b.types.true_vector(Ty::of(stored), ty.scalars());
        let mut converted = |b: &mut low::Builder, vector, from, to| {
            let component = widening.component(b, vector);
            let component = convert(b, component, from, to);
            widening.widen(b, component)
        };
        if step.op == Op::BufferStore {
            let vector = source_of(self.b, self.scalars(step.runs[2]))?;
            let vector = converted(self.b, vector, ty.scalar, stored)?;
            self.b.call(DxOp::RawBufferVectorStore, overload, &[handle, major, minor, vector, alignment]);
            return Some(());
        }
        let arguments = [handle, major, minor, alignment];
        let call = self.b.call_shared_if(!buffer.writable, DxOp::RawBufferVectorLoad, overload, &arguments);
        let vector = self.b.extract(call, 0);
        let vector = converted(self.b, vector, stored, ty.scalar)?;
        self.push_each(ty.scalars(), |lowerer, index| lowerer.component(vector, index));
        self.s.statuses.push((step.position, call));
        Some(())
    }

    /// A texture buffer gives words, so each of these is cut from one.
    #[cold]
    fn load_halves(&mut self, address: Address, ty: Numeric) {
        let word = Numeric { scalar: Scalar::U32, rows: 1, columns: 0 };
        for index in 0..ty.scalars() {
            let offset = self.b.binary_with(BinaryOp::Add, address.offset, 2 * index);
            let aligned = self.b.binary_with(BinaryOp::And, offset, -4);
            let start = self.s.pool.len();
            self.load_from_rows(true, Address { offset: aligned, ..address }, word);
            self.note_reads(address, start);
            let skipped = self.b.binary_with(BinaryOp::And, offset, 2);
            let shift = self.b.binary_with(BinaryOp::Shl, skipped, 3);
            let shifted = self.b.binary(BinaryOp::LShr, self.s.pool[start], shift);
            let half = self.b.resize(shifted, Ty::I16, false);
            self.s.pool[start] = self.b.cast(CastOp::Bitcast, half, Ty::of(ty.scalar));
        }
    }

    /// Pushes a value of a constant or texture buffer.
    fn load_constants(&mut self, kind: ResourceKind, address: Address, ty: Numeric) {
        let (is_texture, wanted) = (kind == ResourceKind::TextureBuffer, Ty::of(ty.scalar));
        if is_texture && wanted.bits() == 16 {
            return self.load_halves(address, ty);
        }
        let start = self.s.pool.len();
        self.load_from_rows(is_texture, address, ty);
        self.note_reads(address, start);
        self.reinterpret_from(start, wanted);
    }

    /// Makes numbers of type `to` of the pieces that have been pushed from `start` on.
    #[inline]
    fn reinterpret_from(&mut self, start: usize, to: Ty) {
        if self.b[self.s.pool[start]].ty != to {
            let values = reinterpret(self.b, &self.s.pool[start..], to);
            self.s.pool.truncate(start);
            self.s.pool.extend_from_slice(&values);
        }
    }

    /// Pushes the scalars of a constant buffer, or the words of a texture buffer, that a value is made of.
    fn load_from_rows(&mut self, is_texture: bool, address: Address, ty: Numeric) {
        let wanted = Ty::of(ty.scalar);
        let carrier = if is_texture { Ty::I32 } else { wanted };
        let (Address { handle, element, offset }, size) = (address, carrier.bits() / 8);
        let load_row = |b: &mut low::Builder, row| {
            let row = element.map_or(row, |element| b.add(element, row));
            if is_texture {
                let unused = b.undef(Ty::I32);
                b.call_shared_if(true, DxOp::BufferLoad, carrier, &[handle, row, unused])
            } else {
                b.load_row(carrier, handle, row)
            }
        };
        let count = ty.scalars() * wanted.bits() / carrier.bits();
        if let Some(start) = self.b.as_u32(offset) {
            let mut loaded = Val::NONE;
            return self.push_each(count, |Lowerer { b, .. }, index| {
                let at = start.wrapping_add(index * size);
                if index == 0 || at % ROW_BYTES < size {
                    let row = b.i32(at / ROW_BYTES);
                    loaded = load_row(b, row);
                }
                b.extract(loaded, (at % ROW_BYTES) >> size.ilog2())
            });
        }
        self.push_each(count, |Lowerer { b, .. }, index| {
            let offset = b.binary_with(BinaryOp::Add, offset, index * size);
            let row = b.binary_with(BinaryOp::LShr, offset, ROW_BYTES.ilog2());
            let (loaded, column) = (load_row(b, row), b.binary_with(BinaryOp::And, offset, ROW_BYTES - 1));
            let column = b.binary_with(BinaryOp::LShr, column, size.ilog2());
            (1..ROW_BYTES / size).fold(b.extract(loaded, 0), |picked, other| {
                let (is_hit, value) = (b.compare_with(Predicate::Eq, column, other), b.extract(loaded, other));
                b.select(is_hit, value, picked)
            })
        });
    }

    /// Reflection tells which variables are used, so it needs the constant part of each address. The values are
    /// those that have been pushed from `first` on.
    fn note_reads(&mut self, Address { handle, element, offset }: Address, first: usize) {
        if !self.ir.keeps_names {
            return;
        }
        let known = |value: Val| {
            let added = self.b.with_constant(BinaryOp::Add, value).map(|(_, added)| added);
            self.b.as_bits(value).or(added).map_or(0, |known| (known as i32).max(0) as u32)
        };
        let start = known(offset).saturating_add(element.map_or(0, known).saturating_mul(ROW_BYTES));
        if let Some(resource) = self.b.view(handle).and_then(|view| view.resource) {
            self.s.handles.reads.extend(self.s.pool[first..].iter().map(|&value| (value, resource, start)));
        }
    }

    /// The handle and two coordinates of the four values that start `skipped` bytes on.
    fn coordinates(&mut self, address: Address, skipped: u32) -> [Val; 3] {
        let offset = self.b.binary_with(BinaryOp::Add, address.offset, skipped);
        match address.element {
            Some(element) => [address.handle, element, offset],
            None => [address.handle, offset, self.b.undef(Ty::I32)],
        }
    }

    /// What a raw operation may assume of an address that holds a `scalar`. Only a structured buffer can keep 64-bit
    /// numbers aligned.
    fn alignment(&mut self, buffer: ResourceData, address: Address, scalar: Scalar) -> Val {
        let (size, offset) = (scalar.bits() / 8, self.b.as_u32(address.offset).unwrap_or(0));
        let is_natural = buffer.kind == ResourceKind::StructuredBuffer && (buffer.bytes | offset).is_multiple_of(size);
        self.b.i32(if is_natural { size } else { size.min(4) })
    }

    /// Pushes the values, and gives the call that tells whether they were mapped.
    #[inline(never)]
    fn load_from_buffer(&mut self, buffer: ResourceData, address: Address, ty: Numeric) -> Option<Val> {
        let carrier = self.carrier(buffer, ty.scalar);
        let (count, size) = (ty.scalars() * ty.scalar.bits() / carrier.bits(), carrier.bits() / 8);
        let alignment = self.alignment(buffer, address, ty.scalar);
        let (start, mut last_call) = (self.s.pool.len(), None);
        for first in (0..count).step_by(4) {
            let (length, [handle, major, minor]) = ((count - first).min(4), self.coordinates(address, first * size));
            let arguments = [handle, major, minor, self.b.i8((1 << length) - 1), alignment];
            let (op, used) = if self.target.shader_model() >= ShaderModel::V6_2 {
                (DxOp::RawBufferLoad, 5)
            } else {
                (DxOp::BufferLoad, 3)
            };
            let call = self.b.call_shared_if(!buffer.writable, op, carrier, &arguments[..used]);
            self.push_members(call, length);
            last_call = Some(call);
        }
        self.reinterpret_from(start, Ty::of(ty.scalar));
        last_call
    }

    #[inline(never)]
    fn store_to_buffer(&mut self, buffer: ResourceData, address: Address, scalar: Scalar, value: Run) {
        let stored = in_buffer(scalar, self.target);
        let values: Arguments =
            (0..value.len).map(|index| convert(self.b, self.at(value, index), scalar, stored)).collect();
        let carrier = self.carrier(buffer, stored);
        let (size, alignment) = (carrier.bits() / 8, self.alignment(buffer, address, stored));
        for (pieces, first) in reinterpret(self.b, &values, carrier).chunks(4).zip((0..).step_by(4)) {
            let mut arguments = [self.b.undef(carrier); 9];
            arguments[..3].copy_from_slice(&self.coordinates(address, first * size));
            arguments[3..][..pieces.len()].copy_from_slice(pieces);
            arguments[7..].copy_from_slice(&[self.b.i8((1 << pieces.len()) - 1), alignment]);
            let (op, used) = if self.target.shader_model() >= ShaderModel::V6_2 {
                (DxOp::RawBufferStore, 9)
            } else {
                (DxOp::BufferStore, 8)
            };
            self.b.call(op, carrier, &arguments[..used]);
        }
    }
}
