//! Arrays in memory, their addresses, and loads and stores.

use dixel_ir::{GlobalId, Run, Scalar, Space};
use dixel_legalise::{ArrayId, Place, PlaceId, Value};
use dixel_spec::bitcode::{BinaryOp, CastOp, Predicate};

use super::{Lowerer, Step, numeric};
use crate::{
    low::{AddressSpace, Mark, Op, Ty, Val},
    quirks,
};

/// Each array and whole is made when it is first used.
#[derive(Default)]
pub struct Memory {
    arrays: Vec<Option<Val>>,
    pub wholes: Vec<Option<Val>>,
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
            Some(global) => self.global(global, ty),
            None => {
                self.s.memory.local_arrays.push(id);
                self.b.alloca(ty)
            }
        };
        *self.s.memory.arrays[id.index()].insert(base)
    }

    /// The number keeps the symbol apart from every other.
    pub(super) fn global(&mut self, id: GlobalId, ty: Ty) -> Val {
        let dixel_ir::Global { name, ty: pointer, .. } = &self.ir.globals[id.index()];
        let number = self.b.globals.len();
        if let Some((_, Space::Local)) = self.ir.types.pointee(*pointer) {
            let symbol = self.b.symbols.format(format_args!("{name}.static.{number}"));
            return self.b.add_static(symbol, ty);
        }
        let undef = self.b.undef(ty);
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
            Place::Part { whole, path } => self.part_address(whole, path),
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

    pub(super) fn load(&mut self, step: &Step) {
        let (place, ty) = (step.place(0), numeric(step.ty));
        let Place::Elements { array, index, scale, offset } = self.program[place] else {
            return self.load_from_whole(step);
        };
        let (base, index) = (self.array(array), index.map(|index| self.value(index)));
        self.push_each(ty.scalars(), |lowerer, component| {
            let address = lowerer.element(array, index, scale, offset.wrapping_add(component));
            let stored = lowerer.s.forwarding.load(lowerer.b, base, address);
            lowerer.unstored(stored, ty.scalar)
        });
    }

    pub(super) fn store(&mut self, step: &Step) {
        let (place, values) = (step.place(0), step.runs[1]);
        let Place::Elements { array, index, scale, offset } = self.program[place] else {
            return self.store_to_whole(step);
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
