//! Where the numbers that a pointer leads to are kept, for those who only look.

use dixel_ir::Type;

use super::{Home, Leaf, Offset, Pointer};
use crate::{ArrayId, ssa::Slot, walk::Walker};

#[derive(Clone, Copy)]
pub enum Part {
    /// They hold the scalars from `scalar` on of what the pointer points to.
    Slots {
        first: Slot,
        count: u32,
        scalar: u32,
    },
    /// A computed index picks some of them.
    AmongSlots {
        first: Slot,
        count: u32,
    },
    Memory,
}

impl Walker<'_> {
    /// Visits the numbers in the `ty` that `pointer` points to, but not its resources and queries. `next` counts all.
    pub fn for_each_number(
        &mut self,
        pointer: Pointer,
        ty: Type,
        next: &mut u32,
        visit: &mut dyn FnMut(&mut Self, Part),
    ) {
        let (types, scalar) = (&self.ir.types, *next);
        let count = types.scalars(ty);
        let Pointer::Split { leaf, offset } = pointer else { return visit(self, Part::Memory) };
        if let Some(members) = types.members(ty) {
            for (index, &member) in (0..).zip(members) {
                let part = self.step(pointer, ty, index);
                self.for_each_number(part, member, next, visit);
            }
        } else if let Some((element, length)) = types.elements(ty).filter(|_| types.leaves(ty) > 1) {
            for index in 0..length {
                let part = self.step(pointer, ty, index);
                self.for_each_number(part, element, next, visit);
            }
        } else if !types.is_opaque(ty) {
            let part = match (*self.now.variables.leaf(leaf), offset) {
                (Leaf { home: Home::Memory(_), .. }, _) => Part::Memory,
                (Leaf { home: Home::Slots(first), .. }, Offset { term: None, constant, .. }) => {
                    Part::Slots { first: first.plus(constant * count), count, scalar }
                }
                (Leaf { home: Home::Slots(first), length, .. }, _) => Part::AmongSlots { first, count: length },
            };
            visit(self, part);
        }
        *next = scalar + count;
    }

    /// The leaves of the `ty` that `pointer` points to which are all of an array in memory, each with its number.
    pub fn whole_arrays(&self, pointer: Pointer, ty: Type) -> Vec<(u32, ArrayId)> {
        let (mut arrays, mut number) = (Vec::new(), 0);
        let Pointer::Split { leaf: first, .. } = pointer else { return arrays };
        self.ir.types.for_each_leaf(ty, 1, &mut |piece, copies| {
            if let Leaf { home: Home::Memory(array), length, .. } = *self.now.variables.leaf(first.plus(number))
                && length == copies * piece.numeric().scalars()
            {
                arrays.push((number, array));
            }
            number += 1;
        });
        arrays
    }
}
