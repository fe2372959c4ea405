//! Loads and stores.

use dixel_ir::{Numeric, Result, Run, Type, op::Op};

use super::{Home, Leaf, Offset, Pointer};
use crate::{Operand, Value, ssa::Slot, walk::Walker};

/// What moving a scalar of an array in memory makes: an index, an address, and the load or store.
const OPERATIONS_PER_SCALAR: usize = 3;

impl Walker<'_> {
    #[inline]
    pub fn read_slots(&mut self, first: Slot, count: u32) -> Run {
        self.now.program.add_values(self.now.ssa.get_all(first, count))
    }

    /// Calls `visit` for each scalar, vector and matrix in the `ty` that `pointer` points to. It goes on to the
    /// components of a long vector, unless they follow each other in a buffer.
    pub(super) fn for_each_part(
        &mut self,
        pointer: Pointer,
        ty: Type,
        visit: &mut dyn FnMut(&mut Self, Pointer, Numeric),
    ) {
        let types = &self.ir.types;
        if let Some(numeric) = ty.numeric()
            && (!numeric.is_long() || matches!(pointer, Pointer::Buffer(address) if address.placement.is_none()))
        {
            visit(self, pointer, numeric);
        } else if let Some((element, length)) = types.elements(ty) {
            for index in 0..length {
                let part = self.step(pointer, ty, index);
                self.for_each_part(part, element, visit);
            }
        } else if let Some(members) = types.members(ty) {
            for (index, &member) in (0..).zip(members) {
                let part = self.step(pointer, ty, index);
                self.for_each_part(part, member, visit);
            }
        } else {
            let mut next = pointer;
            types.for_each_piece(ty, &mut |piece| {
                visit(self, next, piece.numeric());
                if let Pointer::Split { leaf, .. } = &mut next {
                    *leaf = leaf.plus(1);
                }
            });
        }
    }

    /// The first slot of the numbers that a pointer leads to, if those lie at a known place and nothing is precise.
    #[inline(always)]
    fn plain_slots(&self, pointer: Pointer, count: u32) -> Option<Slot> {
        let Pointer::Split { leaf, offset: Offset { term: None, constant, .. } } = pointer else { return None };
        let Leaf { home: Home::Slots(first), is_precise: false, .. } = *self.now.variables.leaf(leaf) else {
            return None;
        };
        Some(first.plus(constant * count))
    }

    /// As [`Self::plain_slots`], for a composite. Its scalars follow each other if they are of one leaf.
    fn slots_of_one_leaf(&self, pointer: Pointer, ty: Type) -> Option<Slot> {
        let types = &self.ir.types;
        if types.leaves(ty) == 1 { self.plain_slots(pointer, types.scalars(ty)) } else { None }
    }

    #[inline(always)]
    pub fn load(&mut self, pointer: Pointer, ty: Type) -> Result<Run> {
        if let Some(count) = ty.numeric().map(Numeric::scalars)
            && let Some(first) = self.plain_slots(pointer, count)
        {
            return Ok(self.read_slots(first, count));
        }
        self.load_by_parts(pointer, ty)
    }

    #[inline(never)]
    fn load_by_parts(&mut self, pointer: Pointer, ty: Type) -> Result<Run> {
        self.check_room(OPERATIONS_PER_SCALAR * self.ir.types.scalars(ty) as usize)?;
        if let Some(first) = self.slots_of_one_leaf(pointer, ty) {
            return Ok(self.read_slots(first, self.ir.types.scalars(ty)));
        }
        if let Pointer::Whole { .. } = pointer {
            return Ok(self.collected(|walker, results| walker.load_from_whole(pointer, ty, results)));
        }
        if let Some(numeric) = ty.numeric().filter(|it| !it.is_long() && it.scalar.bits() != 64) {
            return Ok(self.collected(|walker, results| walker.load_part(pointer, numeric, results)));
        }
        let mut outcome = Ok(());
        let loaded = self.collected(|walker, results| {
            walker.for_each_part(pointer, ty, &mut |walker, part, ty| {
                if let (Pointer::Buffer(address), 64, Ok(())) = (part, ty.scalar.bits(), &outcome) {
                    outcome = walker.check_wide_load(address, ty);
                }
                walker.load_part(part, ty, results);
            });
        });
        outcome.map(|()| loaded)
    }

    pub(super) fn load_part(&mut self, pointer: Pointer, ty: Numeric, results: &mut Vec<Value>) {
        let Pointer::Split { leaf, offset } = pointer else { return self.load_from_memory(pointer, ty, results) };
        let Leaf { home, is_precise, .. } = *self.now.variables.leaf(leaf);
        let (start, count) = (results.len(), ty.scalars());
        match (home, offset.element(0, count)) {
            (Home::Slots(first), Offset { term: None, constant, .. }) => {
                results.extend_from_slice(self.now.ssa.get_all(first.plus(constant), count));
            }
            (Home::Slots(first), offset) => self.load_computed(leaf, first, offset, count, results),
            (Home::Memory(_), _) => self.load_from_memory(pointer, ty, results),
        }
        if is_precise {
            self.now.precise_values.extend_from_slice(&results[start..]);
        }
    }

    fn load_from_memory(&mut self, pointer: Pointer, ty: Numeric, results: &mut Vec<Value>) {
        if let Pointer::Buffer(address) = pointer {
            return self.load_from_buffer(address, ty, results);
        }
        let place = Operand::Place(self.place(pointer, ty.scalars()));
        let loaded = self.emit(Op::Load, ty.ty(), &[place]);
        results.extend_from_slice(self.now.program.scalars(loaded));
    }

    #[inline(always)]
    pub fn store(&mut self, pointer: Pointer, ty: Type, value: Run) -> Result<()> {
        if ty.numeric().is_some()
            && !self.is_precise
            && let Some(first) = self.plain_slots(pointer, value.len)
        {
            self.now.ssa.set_all(first, self.now.program.scalars(value));
            return Ok(());
        }
        self.store_by_parts(pointer, ty, value)
    }

    #[inline(never)]
    fn store_by_parts(&mut self, pointer: Pointer, ty: Type, value: Run) -> Result<()> {
        // A precise store makes a variable precise, and a place in a buffer is no variable.
        if self.is_precise && !matches!(pointer, Pointer::Buffer(_)) {
            self.want_precise(value);
        }
        if let (Some(numeric), Pointer::Split { .. }) = (ty.numeric(), pointer) {
            self.store_part(pointer, numeric, value);
            return Ok(());
        }
        self.check_room(OPERATIONS_PER_SCALAR * value.len as usize)?;
        if let Some(first) = self.slots_of_one_leaf(pointer, ty).filter(|_| !self.is_precise) {
            self.now.ssa.set_all(first, self.now.program.scalars(value));
            return Ok(());
        }
        if let Pointer::Whole { .. } = pointer {
            self.store_to_whole(pointer, ty, value);
            return Ok(());
        }
        if let Pointer::Split { leaf, offset } = pointer
            && self.may_store_by_loop(leaf, ty)
        {
            return self.store_by_leaves(leaf, offset, ty, value);
        }
        let mut next = 0;
        self.for_each_part(pointer, ty, &mut |walker, part, ty| {
            walker.store_part(part, ty, value.part(next, ty.scalars()));
            next += ty.scalars();
        });
        Ok(())
    }

    pub(super) fn store_part(&mut self, pointer: Pointer, ty: Numeric, values: Run) {
        let Pointer::Split { leaf, offset } = pointer else { return self.store_to_memory(pointer, ty, values) };
        let data = &mut self.now.variables.leaves[leaf.0 as usize];
        data.is_precise |= self.is_precise;
        match (data.home, offset.element(0, values.len)) {
            (Home::Slots(first), Offset { term: None, constant, .. }) => {
                self.now.ssa.set_all(first.plus(constant), self.now.program.scalars(values));
            }
            (Home::Slots(first), offset) => self.store_computed(leaf, first, offset, values),
            (Home::Memory(array), _) => {
                self.note_store(array);
                self.store_to_memory(pointer, ty, values);
            }
        }
    }

    fn store_to_memory(&mut self, pointer: Pointer, ty: Numeric, scalars: Run) {
        if let Pointer::Buffer(address) = pointer {
            return self.store_to_buffer(address, ty, scalars);
        }
        let place = Operand::Place(self.place(pointer, scalars.len));
        self.emit(Op::Store, Type::VOID, &[place, Operand::Value { ty: ty.ty(), scalars }]);
    }
}
