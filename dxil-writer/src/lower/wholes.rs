//! Wholes: memory that other code sees, and that keeps its type.
//!
//! A vector in one is an LLVM vector or an array. A matrix is an array of those, or one of DXC's classes. A class is
//! reached only through a cast to one vector of all its scalars, since DXC's linker knows no other way.

use dixel_ir::{Numeric, Run, Type};
use dixel_legalise::{Operand, Place, Whole, WholeId};
use dixel_spec::{
    bitcode::{BinaryOp, CastOp},
    ops::DxOp,
    triple::Stages,
};

use super::{Lowerer, Step, linked_types::linked_type, numeric, whole_type};
use crate::{
    low::{AddressSpace, Mark, Op, Ty, TypeData, Val},
    program::Role,
};

/// Some scalars of a matrix whose type is a class.
struct Lanes {
    /// Of the vector of all its scalars.
    address: Val,
    first: Val,
}

impl Lowerer<'_> {
    fn whole(&mut self, id: WholeId) -> Val {
        if let Some(known) = self.s.memory.wholes[id.index()] {
            return known;
        }
        let base = match self.program[id] {
            Whole::Parameter { position, .. } => self.argument(position),
            Whole::Shared(global) => {
                let ty = self.type_of_whole(id);
                let ty = whole_type(self.b, &self.ir.types, ty, false);
                self.global(global, ty)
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
            Whole::Argument(ty, form) => {
                let ty = linked_type(self.b, &self.ir.types, ty, form);
                self.b.alloca(ty)
            }
            // Its first use need not dominate the others, so it is left to CSE.
            Whole::Record { ty, records, index } => {
                let [records, index] = [records, index].map(|value| self.value(value));
                return self.record_address(ty, records, index);
            }
        };
        *self.s.memory.wholes[id.index()].insert(base)
    }

    fn type_of_whole(&self, id: WholeId) -> Type {
        match self.program[id] {
            Whole::Shared(global) => self.pointee(self.ir.globals[global.index()].ty),
            Whole::Parameter { ty, .. }
            | Whole::MeshPayload(ty)
            | Whole::Payload(ty)
            | Whole::Argument(ty, _)
            | Whole::Record { ty, .. } => ty,
        }
    }

    /// The type of what one stage hands to another. Only ray tracing and plain functions may keep vectors in it.
    fn payload_type(&mut self, ty: Type) -> Ty {
        let is_plain = matches!(self.unit.role, Role::Export | Role::Outlined);
        whole_type(self.b, &self.ir.types, ty, is_plain || Stages::RAY_TRACING.contains(self.unit.stage()))
    }

    pub(super) fn part_address(&mut self, whole: WholeId, path: Run) -> Val {
        self.address_below(whole, path, &[])
    }

    /// The address of what `rest` leads to from the end of `path`.
    fn address_below(&mut self, whole: WholeId, path: Run, rest: &[u32]) -> Val {
        let base = self.whole(whole);
        self.with_list(|lowerer, indices| {
            indices.extend(lowerer.program.scalars(path).iter().map(|&index| lowerer.value(index)));
            indices.extend(rest.iter().map(|&index| lowerer.b.i32(index)));
            lowerer.b.gep(base, indices, Mark::None)
        })
    }

    /// The first matrix on a path, and how many of the path's indices lead to it.
    fn matrix_on(&self, whole: WholeId, path: Run) -> Option<(Numeric, u32)> {
        let types = &self.ir.types;
        let mut ty = self.type_of_whole(whole);
        for depth in 0.. {
            if let Some(numeric) = ty.numeric() {
                return numeric.is_matrix().then_some((numeric, depth));
            }
            let &index = self.program.scalars(path).get(depth as usize)?;
            ty = match types.members(ty) {
                Some(members) => members[self.program.as_u32(index)? as usize],
                None => types.elements(ty)?.0,
            };
        }
        None
    }

    /// `None` unless the path leads to a matrix's class, or into one.
    fn lanes(&mut self, whole: WholeId, path: Run) -> Option<Lanes> {
        let (matrix, depth) = self.matrix_on(whole, path)?;
        let class = self.part_address(whole, path.part(0, depth));
        let Some(TypeData::Struct { .. }) = self.pointed_to(class) else { return None };
        let vector = self.b.types.true_vector(Ty::stored(matrix.scalar), matrix.scalars());
        let pointer = self.b.types.pointer(vector, AddressSpace::Default);
        let mut first = self.b.i32(0);
        for (&index, stride) in self.program.scalars(path)[depth as usize..].iter().zip([matrix.rows, 1]) {
            let index = self.value(index);
            let skipped = self.b.binary_with(BinaryOp::Mul, index, stride);
            first = self.b.add(first, skipped);
        }
        Some(Lanes { address: self.b.cast(CastOp::Bitcast, class, pointer), first })
    }

    fn pointed_to(&self, address: Val) -> Option<TypeData> {
        self.b.types.get(self.b.types.pointee(self.b[address].ty).0)
    }

    /// Calls `visit` with the address of each scalar or LLVM vector in a `ty`, and with the scalars that lie there.
    /// A vector is moved as one, since the validator takes a payload's field for unwritten unless one store covers it.
    fn for_each_address(&mut self, whole: WholeId, path: Run, ty: Numeric, mut visit: impl FnMut(&mut Self, Val, Run)) {
        let height = u32::from(ty.rows);
        for column in 0..u32::from(ty.columns.max(1)) {
            let above = if ty.is_matrix() { 0 } else { 1 };
            let address = self.address_below(whole, path, &[column][above..]);
            if let Some(TypeData::Array(..)) = self.pointed_to(address) {
                for row in 0..height {
                    let address = self.address_below(whole, path, &[column, row][above..]);
                    visit(self, address, Run { start: column * height + row, len: 1 });
                }
            } else {
                visit(self, address, Run { start: column * height, len: height });
            }
        }
    }

    fn part(&self, step: &Step) -> (WholeId, Run) {
        let Place::Part { whole, path } = self.program[step.place(0)] else {
            unreachable!("arrays are moved elsewhere")
        };
        (whole, path)
    }

    pub(super) fn load_from_whole(&mut self, step: &Step) {
        let (whole, path) = self.part(step);
        let ty = numeric(step.ty);
        if let Some(Lanes { address, first }) = self.lanes(whole, path) {
            let vector = self.b.load(address);
            return self.push_each(ty.scalars(), |lowerer, index| {
                let lane = lowerer.b.binary_with(BinaryOp::Add, first, index);
                let stored = lowerer.b.pure(Op::ExtractElement, Mark::None, Ty::stored(ty.scalar), &[vector, lane]);
                lowerer.unstored(stored, ty.scalar)
            });
        }
        self.for_each_address(whole, path, ty, |lowerer, address, scalars| {
            let loaded = lowerer.b.load(address);
            lowerer.push_each(scalars.len, |lowerer, index| {
                let stored = lowerer.component(loaded, index);
                lowerer.unstored(stored, ty.scalar)
            });
        });
        if self.ir.types.resource(step.ty).is_some() {
            self.note_lent_handle(step.position);
        }
    }

    pub(super) fn store_to_whole(&mut self, step: &Step) {
        let (whole, path) = self.part(step);
        let start = self.s.pool.len();
        match step.operands[1] {
            Operand::Resource(resource) => self.push_each(1, |lowerer, _| lowerer.lend_handle(resource)),
            _ => self.push_each(step.runs[1].len, |lowerer, index| lowerer.stored(lowerer.at(step.runs[1], index))),
        }
        let values = Run::between(start, self.s.pool.len());
        match self.lanes(whole, path) {
            Some(lanes) => self.store_lanes(lanes, values),
            None => self.for_each_address(whole, path, step.numeric(1), |lowerer, address, scalars| {
                let (pointee, _) = lowerer.b.types.pointee(lowerer.b[address].ty);
                let stored = lowerer.joined(pointee, values.part(scalars.start, scalars.len));
                lowerer.b.store(address, stored);
            }),
        }
        self.s.pool.truncate(start);
    }

    fn store_lanes(&mut self, Lanes { address, first }: Lanes, values: Run) {
        let (ty, _) = self.b.types.pointee(self.b[address].ty);
        let vector = if matches!(self.b.types.get(ty), Some(TypeData::Vector(_, length)) if length == values.len) {
            self.joined(ty, values)
        } else {
            let before = self.b.load(address);
            (0..values.len).fold(before, |vector, index| {
                let lane = self.b.binary_with(BinaryOp::Add, first, index);
                self.b.effect(Op::InsertElement, ty, &[vector, self.s.pool[(values.start + index) as usize], lane])
            })
        };
        self.b.store(address, vector);
    }
}
