//! Arrays and wholes in memory, their addresses, and loads and stores.

use dixel_ir::{Run, Scalar};
use dixel_legalise::{ArrayId, Place, PlaceId, Value, Whole, WholeId};
use dixel_spec::{
    bitcode::{BinaryOp, CastOp, Predicate},
    ops::DxOp,
};

use super::{Arguments, Lowerer, Step, numeric, whole_type};
use crate::{
    low::{AddressSpace, Mark, Op, Ty, TypeData, Val},
    quirks,
};

/// Each array and whole is made when it is first used.
#[derive(Default)]
pub struct Memory {
    arrays: Vec<Option<Val>>,
    wholes: Vec<Option<Val>>,
    /// The arrays that are the current function's own.
    local_arrays: Vec<ArrayId>,
}

impl Memory {
    pub fn begin_module(&mut self) {
        self.arrays.clear();
        self.wholes.clear();
        self.local_arrays.clear();
    }

    pub fn begin_function(&mut self, arrays: usize, wholes: usize) {
        for array in self.local_arrays.drain(..) {
            self.arrays[array.index()] = None;
        }
        self.arrays.resize(arrays, None);
        self.wholes.resize(wholes, None);
    }

    /// `None` if nothing has used it yet.
    pub fn array(&self, id: ArrayId) -> Option<Val> {
        self.arrays[id.index()]
    }
}

impl Lowerer<'_> {
    fn array(&mut self, id: ArrayId) -> Val {
        if let Some(known) = self.s.memory.array(id) {
            return known;
        }
        let array = self.program[id];
        let element = Ty::stored(array.scalar);
        let ty = if array.length == 1 { element } else { self.b.types.array(element, array.length) };
        let base = match array.shared {
            Some(global) => self.shared_global(&self.ir.globals[global.index()].name, ty),
            None => {
                self.s.memory.local_arrays.push(id);
                self.b.alloca(ty)
            }
        };
        *self.s.memory.arrays[id.index()].insert(base)
    }

    fn whole(&mut self, id: WholeId) -> Val {
        if let Some(known) = self.s.memory.wholes[id.index()] {
            return known;
        }
        let base = match self.program[id] {
            Whole::Parameter(position) => self.argument(position),
            Whole::Shared(global) => {
                let global = &self.ir.globals[global.index()];
                let pointee = self.pointee(global.ty);
                let ty = whole_type(self.b, &self.ir.types, pointee, false);
                self.shared_global(&global.name, ty)
            }
            Whole::MeshPayload(ty) => {
                let ty = self.payload_type(ty);
                let pointer = self.b.types.pointer(ty, AddressSpace::Default);
                self.b.mesh_payload = Some(ty);
                self.b.hoisted(|b| b.call_shared_if(true, DxOp::GetMeshPayload, pointer, &[]))
            }
            Whole::Payload(ty) => {
                let ty = self.payload_type(ty);
                self.b.alloca(ty)
            }
            Whole::Argument(ty) => {
                let ty = whole_type(self.b, &self.ir.types, ty, true);
                self.b.alloca(ty)
            }
        };
        *self.s.memory.wholes[id.index()].insert(base)
    }

    /// The number keeps the symbol apart from every other.
    fn shared_global(&mut self, name: &str, ty: Ty) -> Val {
        let (number, undef) = (self.b.globals.len(), self.b.undef(ty));
        let symbol = self.b.symbols.format(format_args!("{name}.shared.{number}"));
        self.b.add_global(symbol, ty, AddressSpace::Groupshared, Some(undef))
    }

    /// The address of a part of a whole, or of the first scalar of a place in an array.
    pub(super) fn address(&mut self, place: PlaceId) -> Val {
        match self.program[place] {
            Place::Elements { array, index, scale, offset } => {
                let index = index.map(|index| self.value(index));
                self.element(array, index, scale, offset)
            }
            Place::Part { whole, path } => {
                let base = self.whole(whole);
                self.with_list(|lowerer, indices| {
                    indices.extend(lowerer.program.scalars(path).iter().map(|&index| lowerer.value(index)));
                    lowerer.b.gep(base, indices, Mark::None)
                })
            }
            Place::Resource { .. } => unreachable!("the verifier admits atomic pointers in atomic operations only"),
        }
    }

    fn element(&mut self, array: ArrayId, index: Option<Val>, scale: u32, offset: u32) -> Val {
        let base = self.array(array);
        if self.program[array].length == 1 {
            return base;
        }
        let offset = self.b.i32(offset);
        let scaled = index.map(|index| self.b.binary_with(BinaryOp::Mul, index, scale));
        let index = scaled.map_or(offset, |scaled| self.b.add(scaled, offset));
        self.b.gep(base, &[index], Mark::None)
    }

    /// Whether a vector in a whole has become an array. One that has not is moved as one, since the validator takes a
    /// payload's field for unwritten unless one store covers it.
    fn points_to_array(&self, address: Val) -> bool {
        let (pointee, _) = self.b.types.pointee(self.b[address].ty);
        matches!(self.b.types.get(pointee), Some(TypeData::Array(..)))
    }

    fn component_address(&mut self, place: PlaceId, component: u32) -> Val {
        let Place::Part { whole, path } = self.program[place] else { unreachable!("only a whole holds vectors") };
        let base = self.whole(whole);
        self.with_list(|lowerer, indices| {
            indices.extend(lowerer.program.scalars(path).iter().map(|&index| lowerer.value(index)));
            indices.push(lowerer.b.i32(component));
            lowerer.b.gep(base, indices, Mark::None)
        })
    }

    pub(super) fn load(&mut self, step: &Step) {
        let (place, ty) = (step.place(0), numeric(step.ty));
        if let Place::Elements { array, index, scale, offset } = self.program[place] {
            let (base, index) = (self.array(array), index.map(|index| self.value(index)));
            return self.push_each(ty.scalars(), |lowerer, component| {
                let address = lowerer.element(array, index, scale, offset.wrapping_add(component));
                let stored = lowerer.s.forwarding.load(lowerer.b, base, address);
                lowerer.unstored(stored, ty.scalar)
            });
        }
        let address = self.address(place);
        let vector = (!self.points_to_array(address)).then(|| self.b.load(address));
        self.push_each(ty.scalars(), |lowerer, component| {
            let stored = match vector {
                Some(vector) => lowerer.component(vector, component),
                None => {
                    let address = lowerer.component_address(place, component);
                    lowerer.b.load(address)
                }
            };
            lowerer.unstored(stored, ty.scalar)
        });
    }

    pub(super) fn store(&mut self, step: &Step) {
        let (place, values) = (step.place(0), step.runs[1]);
        let Place::Elements { array, index, scale, offset } = self.program[place] else {
            return self.store_to_whole(place, values);
        };
        let (base, index) = (self.array(array), index.map(|index| self.value(index)));
        let is_backwards = quirks::BACKWARD_STORES && step.numeric(1).rows == 3 && self.b[base].op == Op::Alloca;
        for turn in 0..values.len {
            let component = if is_backwards { values.len - 1 - turn } else { turn };
            let value = self.at(values, component);
            if !self.b.is_unset(value) {
                let address = self.element(array, index, scale, offset + component);
                let stored = self.stored(value);
                self.s.forwarding.store(self.b, base, address, stored);
            }
        }
    }

    fn store_to_whole(&mut self, place: PlaceId, values: Run) {
        let address = self.address(place);
        let scalars: Arguments = (0..values.len).map(|index| self.stored(self.at(values, index))).collect();
        if self.points_to_array(address) {
            for (component, scalar) in (0..).zip(scalars) {
                let address = self.component_address(place, component);
                self.b.store(address, scalar);
            }
        } else {
            let (pointee, _) = self.b.types.pointee(self.b[address].ty);
            let stored = self.joined(pointee, &scalars);
            self.b.store(address, stored);
        }
    }

    /// A scalar as memory and signatures hold it.
    pub(super) fn stored(&mut self, value: Val) -> Val {
        if self.b[value].ty == Ty::I1 { self.b.cast(CastOp::ZExt, value, Ty::I32) } else { value }
    }

    pub(super) fn unstored(&mut self, stored: Val, scalar: Scalar) -> Val {
        if scalar == Scalar::Bool { self.b.compare_with(Predicate::Ne, stored, 0) } else { stored }
    }

    pub(super) fn look_up(&mut self, table: Run, index: Value) -> Val {
        let (constants, index) = (self.program.scalars(table), self.value(index));
        if let Some(known) = self.b.as_u32(index) {
            return self.value(constants[(known as usize).min(constants.len() - 1)]);
        }
        let first = self.value(constants[0]);
        let stored = self.with_list(|lowerer, elements| {
            for &constant in constants {
                let element = lowerer.value(constant);
                elements.push(lowerer.stored(element));
            }
            let table = lowerer.b.constant_table(None, elements);
            let address = lowerer.b.gep(table, &[index], Mark::None);
            let ty = lowerer.b[elements[0]].ty;
            lowerer.b.pure(Op::Load, Mark::None, ty, &[address])
        });
        if self.b[first].ty == Ty::I1 { self.unstored(stored, Scalar::Bool) } else { stored }
    }
}
