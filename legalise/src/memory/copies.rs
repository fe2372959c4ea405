//! Copies, and long stores to memory as loops.
//!
//! ```text
//! h = g;                     a load and a store for each of 1,024 floats
//! for i { h[i] = g[i]; }     what it becomes
//! ```
//!
//! A leaf is stored by a loop if each component of its elements is one value throughout, or can be
//! [read through](super::read_through) by the loop's index. The loads of the whole are then left dead.

use dixel_ir::{Numeric, Result, Run, Type};

use super::{Dimension, Home, LeafId, Offset, Pointer, WholeCopy};
use crate::{ArrayId, Value, fold::Components, walk::Walker};

/// Up to this many scalars of a leaf are stored one by one, so that each can be forwarded to later loads.
const MAX_UNROLLED: u32 = 32;

impl Walker<'_> {
    pub fn copy(&mut self, to: Pointer, from: Pointer, ty: Type) -> Result<()> {
        let (first, to, source, from) = match (to, from) {
            (Pointer::Split { leaf, offset: to }, Pointer::Split { leaf: source, offset: from })
                if self.may_store_by_loop(leaf, ty) =>
            {
                (leaf, to, source, from)
            }
            _ => {
                let value = self.load(from, ty)?;
                return self.store(to, ty, value);
            }
        };
        let mut leaves = Vec::new();
        self.ir.types.for_each_leaf(ty, 1, &mut |piece, copies| leaves.push((piece.numeric(), copies)));
        for (number, (element, copies)) in (0..).zip(leaves) {
            self.copy_leaf((first.plus(number), to), (source.plus(number), from), element, copies)?;
        }
        Ok(())
    }

    /// Two places of one type are the same or apart, so the order within a copy does not matter.
    fn copy_leaf(&mut self, to: (LeafId, Offset), from: (LeafId, Offset), element: Numeric, copies: u32) -> Result<()> {
        let count = copies * element.scalars();
        if let [Home::Memory(array), Home::Memory(source)] =
            [to, from].map(|(leaf, _)| self.now.variables.leaf(leaf).home)
            && count > MAX_UNROLLED
        {
            let start = self.now.program.next_position();
            self.counted_loop(copies, array, |walker, index| {
                let [to, from] = [to, from].map(|(leaf, offset)| Pointer::Split {
                    leaf,
                    offset: walker.computed_element(offset, index, copies),
                });
                let values = walker.collected(|walker, values| walker.load_part(from, element, values));
                walker.store_part(to, element, values);
            })?;
            let program = &self.now.program;
            let is_whole = program[array].length == count && program[source].length == count;
            if is_whole && program[array].shared.is_some() == program[source].shared.is_some() {
                let code = start..program.next_position();
                self.now.variables.whole_copies.push(WholeCopy { to: array, from: source, code });
            }
            return Ok(());
        }
        self.check_room(count as usize)?;
        let mut scalars = Vec::with_capacity(count as usize);
        for copy in 0..copies {
            self.load_part(
                Pointer::Split { leaf: from.0, offset: from.1.element(copy, copies) },
                element,
                &mut scalars,
            );
        }
        self.store_leaf(to.0, to.1, element, copies, &scalars)
    }

    /// Whether a `ty` whose leaves start at `first` has a long one in memory.
    pub(super) fn may_store_by_loop(&self, first: LeafId, ty: Type) -> bool {
        let leaves = &self.now.variables.leaves[first.0 as usize..][..self.ir.types.leaves(ty) as usize];
        self.ir.types.scalars(ty) > MAX_UNROLLED
            && !self.is_precise
            && leaves.iter().any(|leaf| matches!(leaf.home, Home::Memory(_)) && leaf.length > MAX_UNROLLED)
    }

    pub(super) fn store_by_leaves(&mut self, first: LeafId, offset: Offset, ty: Type, value: Run) -> Result<()> {
        let mut leaves = Vec::new();
        self.ir.types.for_each_leaf(ty, 1, &mut |piece, copies| leaves.push((piece.numeric(), copies, Vec::new())));
        let mut next = 0;
        self.for_each_part(Pointer::Split { leaf: first, offset }, ty, &mut |walker, part, ty| {
            let Pointer::Split { leaf, .. } = part else { unreachable!("a part of a split variable is split") };
            let scalars = walker.now.program.scalars(value.part(next, ty.scalars()));
            leaves[(leaf.0 - first.0) as usize].2.extend_from_slice(scalars);
            next += ty.scalars();
        });
        for (number, (element, copies, scalars)) in (0..).zip(leaves) {
            self.store_leaf(first.plus(number), offset, element, copies, &scalars)?;
        }
        Ok(())
    }

    fn store_leaf(
        &mut self,
        leaf: LeafId,
        offset: Offset,
        element: Numeric,
        copies: u32,
        scalars: &[Value],
    ) -> Result<()> {
        let width = element.scalars();
        if let Home::Memory(array) = self.now.variables.leaf(leaf).home
            && copies * width > MAX_UNROLLED
            && self.store_by_loop(leaf, array, offset, element, scalars)?
        {
            return Ok(());
        }
        let scalars = self.now.program.add_values(scalars);
        for copy in 0..copies {
            let pointer = Pointer::Split { leaf, offset: offset.element(copy, copies) };
            self.store_part(pointer, element, scalars.part(copy * width, width));
        }
        Ok(())
    }

    /// Tells whether it could.
    fn store_by_loop(
        &mut self,
        leaf: LeafId,
        array: ArrayId,
        offset: Offset,
        element: Numeric,
        scalars: &[Value],
    ) -> Result<bool> {
        let width = element.scalars() as usize;
        let copies = scalars.len() / width;
        let candidates: Vec<_> =
            (0..width).flat_map(|component| scalars[component..].iter().step_by(width)).copied().collect();
        let mut dimensions = [Dimension { index: Value::ZERO, bound: copies as u32, stride: width as u32 }];
        let sources = self.find_sources(element.scalar, &dimensions, &candidates);
        let mut components = Components::default();
        for (component, candidates) in candidates.chunks(copies).enumerate() {
            if candidates.iter().all(|&candidate| candidate == candidates[0]) {
                components[component] = Some(candidates[0]);
            } else if sources[component].is_none_or(|source| source.array() == Some(array)) {
                // From its own array, the loop could read what it has just written.
                return Ok(false);
            }
        }
        self.counted_loop(copies as u32, array, |walker, index| {
            dimensions[0].index = index;
            walker.read_through(element.scalar, &dimensions, &sources, &mut components);
            let values = walker.collected(|_, values| values.extend(components.iter().flatten()));
            let offset = walker.computed_element(offset, index, copies as u32);
            walker.store_part(Pointer::Split { leaf, offset }, element, values);
        })?;
        Ok(true)
    }
}
