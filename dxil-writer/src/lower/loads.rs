//! Loads and stores, and the ways to pick a value by a computed index.

use dixel_ir::{Numeric, Scalar, Type};
use dixel_spec::bitcode::{CastOp, Predicate};

use super::{
    Arguments, Lowerer,
    memory::{Home, Leaf, MAX_SELECTS, Pointer, Position},
    ssa::Slot,
};
use crate::low::{Mark, Op, Run, Ty, TypeData, Val};

impl Lowerer<'_> {
    /// Calls `visit` with a pointer to each part of a `ty` that is moved as one. In a whole, that is a scalar or a vector
    /// that has stayed one: the validator takes a payload's field for unwritten unless one store covers it.
    fn for_each_part(&mut self, pointer: Pointer, ty: Type, visit: &mut impl FnMut(&mut Self, Pointer, Numeric)) {
        let types = &self.ir.types;
        match (ty.numeric(), types.elements(ty)) {
            (Some(numeric), _) if matches!(pointer, Pointer::Split { .. }) => visit(self, pointer, numeric),
            (Some(scalar), None) => visit(self, pointer, scalar),
            (Some(vector), _) if self.points_to_vector(pointer) => visit(self, pointer, vector),
            (_, elements) => {
                let members = types.members(ty).unwrap_or_default();
                for index in 0..elements.map_or(members.len() as u32, |(_, length)| length) {
                    let (part, ty) =
                        (self.step(pointer, ty, index), elements.map_or_else(|| members[index as usize], |it| it.0));
                    self.for_each_part(part, ty, visit);
                }
            }
        }
    }

    fn points_to_vector(&mut self, pointer: Pointer) -> bool {
        let address = self.address(pointer);
        let (pointee, _) = self.b.types.pointee(self.b[address].ty);
        matches!(self.b.types.get(pointee), Some(TypeData::Vector(..)))
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: Type) {
        match (ty.numeric(), pointer) {
            (Some(numeric), Pointer::Split { .. }) => self.load_part(pointer, numeric),
            _ => self.for_each_part(pointer, ty, &mut Self::load_part),
        }
    }

    fn load_part(&mut self, pointer: Pointer, ty: Numeric) {
        let Pointer::Split { leaf, position } = pointer else {
            let address = self.address(pointer);
            let stored = self.b.load(address);
            return self.push_each(ty.scalars(), |lowerer, index| {
                let component = lowerer.component(stored, index);
                lowerer.unstored(component, ty.scalar)
            });
        };
        let (count, start) = (ty.scalars(), self.s.pool.len());
        let Leaf { home, is_precise, .. } = self.s.memory.leaves[leaf as usize];
        match home {
            Home::Slots(first) if position.index.is_none() => {
                let (ssa, first) = (&self.s.ssa, first.plus(position.offset * count));
                self.s.pool.extend((0..count).map(|index| self.b.resolve(ssa.get(first.plus(index)))));
            }
            Home::Slots(first) => self.push_each(count, |lowerer, index| {
                lowerer.load_computed(leaf, first, position.element(index, count), ty.scalar)
            }),
            Home::Memory(base) => self.push_each(count, |lowerer, index| {
                let address = lowerer.address(Pointer::Split { leaf, position: position.element(index, count) });
                let stored = lowerer.s.remembered.load(lowerer.b, base, address, position.index.is_some());
                lowerer.unstored(stored, ty.scalar)
            }),
        }
        if is_precise {
            self.b.precise_values.extend(&self.s.pool[start..]);
        }
    }

    fn load_computed(&mut self, leaf: u32, first: Slot, position: Position, scalar: Scalar) -> Val {
        let Position { index, bound, scale, offset } = position;
        let picked = self.with_list(|lowerer, candidates| {
            candidates
                .extend((0..bound).map(|step| lowerer.b.resolve(lowerer.s.ssa.get(first.plus(step * scale + offset)))));
            lowerer.pick(index?, candidates)
        });
        picked.unwrap_or_else(|| {
            self.demand_memory(leaf);
            // This walk's output is thrown away.
            self.b.effect(Op::Unknown, Ty::of(scalar), &[])
        })
    }

    pub(super) fn store(&mut self, pointer: Pointer, ty: Type, value: Run) {
        if let (Some(numeric), Pointer::Split { .. }) = (ty.numeric(), pointer) {
            return self.store_part(pointer, numeric, value);
        }
        let mut next = 0;
        self.for_each_part(pointer, ty, &mut |lowerer, part, ty| {
            lowerer.store_part(part, ty, value.part(next, ty.scalars()));
            next += ty.scalars();
        });
    }

    fn store_part(&mut self, pointer: Pointer, ty: Numeric, values: Run) {
        let Pointer::Split { leaf, position } = pointer else {
            let address = self.address(pointer);
            let scalars: Arguments = (0..values.len).map(|index| self.stored(self.at(values, index))).collect();
            let (pointee, _) = self.b.types.pointee(self.b[address].ty);
            let stored = self.joined(pointee, &scalars);
            self.b.store(address, stored);
            return;
        };
        self.s.memory.leaves[leaf as usize].is_precise |= self.b.precise;
        let home = self.s.memory.leaves[leaf as usize].home;
        // vkd3d-proton reads a local array from the constant buffer that fills it in order, and misses any padding.
        let is_backwards = ty.rows == 3 && matches!(home, Home::Memory(base) if self.b[base].op == Op::Alloca);
        for turn in 0..values.len {
            let index = if is_backwards { values.len - 1 - turn } else { turn };
            let (value, position) = (self.at(values, index), position.element(index, values.len));
            match (home, position) {
                (Home::Slots(first), Position { index: None, offset, .. }) => self.s.ssa.set(first.plus(offset), value),
                (Home::Slots(_), Position { bound, .. }) if bound > MAX_SELECTS => return self.demand_memory(leaf),
                (Home::Slots(first), Position { index: Some(index), bound, scale, offset }) => {
                    for step in 0..bound {
                        let (slot, is_hit) =
                            (first.plus(step * scale + offset), self.b.compare_with(Predicate::Eq, index, step));
                        let merged = self.b.select(is_hit, value, self.s.ssa.get(slot));
                        self.s.ssa.set(slot, merged);
                    }
                }
                (Home::Memory(_), _) if self.b.is_unset(value) => {}
                (Home::Memory(base), _) => {
                    let (address, stored) = (self.address(Pointer::Split { leaf, position }), self.stored(value));
                    self.s.remembered.store(self.b, base, address, position.index.is_some(), stored);
                }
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

    /// One of `candidates` by a computed index, if that takes no writable memory.
    pub(super) fn pick(&mut self, index: Val, candidates: &mut [Val]) -> Option<Val> {
        self.s.ssa.work += candidates.len();
        let (&mut first, rest) = candidates.split_first_mut()?;
        if rest.len() < MAX_SELECTS as usize || rest.iter().all(|&other| other == first) {
            let others = rest.iter().zip(1u32..).filter(|&(&other, _)| other != first);
            return Some(others.fold(first, |picked, (&other, position)| {
                let is_hit = self.b.compare_with(Predicate::Eq, index, position);
                self.b.select(is_hit, other, picked)
            }));
        }
        candidates.iter().all(|&candidate| self.b.as_bits(candidate).is_some()).then(|| {
            candidates.iter_mut().for_each(|candidate| *candidate = self.stored(*candidate));
            let table = self.b.constant_table(None, candidates);
            let address = self.b.gep(table, &[index], Mark::None);
            let ty = self.b[candidates[0]].ty;
            let stored = self.b.pure(Op::Load, Mark::None, ty, &[address]);
            self.unstored_like(stored, first)
        })
    }

    /// One of `candidates` by a computed index, through a copy in memory.
    pub(super) fn pick_from_copy(&mut self, index: Val, candidates: &[Val]) -> Val {
        let first = self.stored(candidates[0]);
        let element = self.b[first].ty;
        let ty = self.b.types.array(element, candidates.len() as u32);
        let copy = self.b.alloca(ty);
        for (&value, position) in candidates.iter().zip(0..) {
            let (stored, position) = (self.stored(value), self.b.i32(position));
            let address = self.b.gep(copy, &[position], Mark::None);
            self.b.store(address, stored);
        }
        let address = self.b.gep(copy, &[index], Mark::None);
        let stored = self.b.load(address);
        self.unstored_like(stored, candidates[0])
    }

    fn unstored_like(&mut self, stored: Val, like: Val) -> Val {
        if self.b[like].ty == Ty::I1 { self.unstored(stored, Scalar::Bool) } else { stored }
    }
}
