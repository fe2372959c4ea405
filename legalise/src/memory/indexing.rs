//! Computed indices into what is not in memory. The scalars that an index may reach are its candidates.
//!
//! In order of preference, reading one of them becomes:
//!
//! 1. a load from the buffer or array that they were copied from;
//! 2. that value, if they are all the same;
//! 3. a chain of selects, if there are few;
//! 4. a lookup in a constant table.
//!
//! Otherwise they must be in memory.

use dixel_ir::{Piece, Result, Run, Scalar, Type, op::Op};

use super::{LeafId, MAX_SELECTS, Offset};
use crate::{Array, Kind, Operand, Place, Value, fold::Components, ssa::Slot, walk::Walker};

/// One computed index. Candidates are listed with the first dimension running fastest.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub index: Value,
    pub bound: u32,
    /// How many scalars one step of it goes on.
    pub stride: u32,
}

/// Selects of origins cost nothing, since no code needs their results. Objects have no other way.
fn takes_selects(piece: Piece, candidates: u32) -> bool {
    candidates <= MAX_SELECTS || !piece.is_numbers()
}

fn candidate_count(dimensions: &[Dimension]) -> u32 {
    dimensions.iter().map(|dimension| dimension.bound).product()
}

/// The index in each dimension of the candidate of this number.
pub fn coordinates(dimensions: &[Dimension], mut number: u32) -> impl Iterator<Item = u32> {
    dimensions.iter().map(move |dimension| {
        let coordinate = number % dimension.bound;
        number /= dimension.bound;
        coordinate
    })
}

/// How many scalars after the first candidate the one of this number lies.
fn distance(dimensions: &[Dimension], number: u32) -> u32 {
    coordinates(dimensions, number).zip(dimensions).map(|(coordinate, dimension)| coordinate * dimension.stride).sum()
}

impl Walker<'_> {
    /// Lends out the scratch lists, with the dimensions of `offset` in the one and the other empty.
    fn with_dimensions(&mut self, offset: Offset, work: impl FnOnce(&mut Self, &mut Vec<Dimension>, &mut Vec<Value>)) {
        let mut dimensions = std::mem::take(&mut self.kept.scratch.dimensions);
        let mut candidates = std::mem::take(&mut self.kept.scratch.candidates);
        dimensions.clear();
        candidates.clear();
        let mut stride = offset.scale;
        let mut next = offset.term;
        while let Some(term) = next.map(|id| self.term(id)) {
            dimensions.push(Dimension { index: term.index, bound: term.bound, stride });
            stride *= term.outer_scale;
            next = term.outer;
        }
        work(self, &mut dimensions, &mut candidates);
        self.kept.scratch.dimensions = dimensions;
        self.kept.scratch.candidates = candidates;
    }

    /// Reads `count` scalars of a leaf whose slots start at `first`.
    pub(super) fn load_computed(
        &mut self,
        leaf: LeafId,
        first: Slot,
        offset: Offset,
        count: u32,
        results: &mut Vec<Value>,
    ) {
        let piece = self.now.variables.leaf(leaf).piece;
        self.with_dimensions(offset, |walker, dimensions, candidates| {
            let ssa = &walker.now.ssa;
            for component in 0..count {
                let slot = |number| first.plus(offset.constant + component + distance(dimensions, number));
                candidates.extend((0..candidate_count(dimensions)).map(|number| ssa.get(slot(number))));
            }
            for picked in &walker.pick_each(piece, dimensions, candidates)[..count as usize] {
                results.push(picked.unwrap_or_else(|| {
                    walker.demand_memory(leaf);
                    walker.unknown()
                }));
            }
        });
    }

    pub(super) fn store_computed(&mut self, leaf: LeafId, first: Slot, offset: Offset, values: Run) {
        let piece = self.now.variables.leaf(leaf).piece;
        let scalar = piece.numeric().scalar;
        self.with_dimensions(offset, |walker, dimensions, _| {
            let count = candidate_count(dimensions);
            if !takes_selects(piece, count) {
                return walker.demand_memory(leaf);
            }
            let index = walker.candidate_number(dimensions);
            for component in 0..values.len {
                for number in 0..count {
                    let slot = first.plus(offset.constant + component + distance(dimensions, number));
                    let choices = [walker.at(values, component), walker.now.ssa.get(slot)];
                    let merged = walker.select_at(scalar, index, number, choices);
                    walker.now.ssa.set(slot, merged);
                }
            }
        });
    }

    /// The element of type `ty` of a value.
    pub fn extract_computed(&mut self, whole: Run, index: Value, ty: Type) -> Result<Run> {
        self.check_room(whole.len as usize)?;
        let stride = self.ir.types.scalars(ty);
        let dimensions = [Dimension { index, bound: whole.len / stride, stride }];
        let mut candidates = std::mem::take(&mut self.kept.scratch.candidates);
        let element = self.collected(|walker, results| {
            walker.ir.types.for_each_piece(ty, &mut |piece| {
                let part = piece.numeric();
                candidates.clear();
                for component in results.len()..results.len() + part.scalars() as usize {
                    candidates.extend(walker.now.program.scalars(whole)[component..].iter().step_by(stride as usize));
                }
                let picked = walker.pick_each(piece, &dimensions, &candidates);
                for (picked, candidates) in picked.iter().zip(candidates.chunks(dimensions[0].bound as usize)) {
                    results.push(picked.unwrap_or_else(|| walker.pick_from_copy(part.scalar, index, candidates)));
                }
            });
        });
        self.kept.scratch.candidates = candidates;
        Ok(element)
    }

    /// The number of the candidate that the indices reach.
    fn candidate_number(&mut self, dimensions: &[Dimension]) -> Value {
        let Some((slowest, rest)) = dimensions.split_last() else { unreachable!("an index is computed") };
        rest.iter().rfold(slowest.index, |outer, dimension| self.scaled_sum(outer, dimension.bound, dimension.index))
    }

    /// For each component, the candidate that the indices reach, if that takes no writable memory. `candidates` has
    /// those of one component after the other's.
    fn pick_each(&mut self, piece: Piece, dimensions: &[Dimension], candidates: &[Value]) -> Components {
        self.kept.work += candidates.len();
        let count = candidate_count(dimensions) as usize;
        let mut picked = Components::default();
        let scalar = piece.numeric().scalar;
        let sources = self.find_sources(scalar, dimensions, candidates);
        self.read_through(scalar, dimensions, &sources, &mut picked);
        for (picked, candidates) in picked.iter_mut().zip(candidates.chunks(count)) {
            if picked.is_none() {
                *picked = self.pick(piece, dimensions, candidates);
            }
        }
        picked
    }

    fn pick(&mut self, piece: Piece, dimensions: &[Dimension], candidates: &[Value]) -> Option<Value> {
        let set = candidates.iter().copied().find(|candidate| !candidate.is_unset()).unwrap_or(candidates[0]);
        if candidates.iter().all(|&candidate| candidate == set || candidate.is_unset()) {
            return Some(set);
        }
        if takes_selects(piece, candidates.len() as u32) {
            let index = self.candidate_number(dimensions);
            let others = (0..).zip(candidates).filter(|&(_, &other)| other != candidates[0]);
            return Some(others.fold(candidates[0], |picked, (number, &other)| {
                self.select_at(piece.numeric().scalar, index, number, [other, picked])
            }));
        }
        if !candidates.iter().all(|&candidate| candidate.is_constant()) {
            return None;
        }
        let index = self.candidate_number(dimensions);
        let table = self.now.program.add_values(candidates);
        let result = self.now.program.add_results(1);
        self.append(Kind::Lookup { table, index, result }, 2);
        Some(result)
    }

    fn pick_from_copy(&mut self, scalar: Scalar, index: Value, candidates: &[Value]) -> Value {
        let array = self.now.program.add_array(Array { scalar, length: candidates.len() as u32, shared: None });
        let element = |walker: &mut Self, index, offset| {
            Operand::Place(walker.now.program.add_place(Place::Elements { array, index, scale: 1, offset }))
        };
        for (offset, &candidate) in (0..).zip(candidates) {
            let operands = [element(self, None, offset), self.scalar_operand(scalar.ty(), candidate)];
            self.emit(Op::Store, Type::VOID, &operands);
        }
        self.note_store(array);
        let place = element(self, Some(index), 0);
        let loaded = self.emit(Op::Load, scalar.ty(), &[place]);
        self.at(loaded, 0)
    }
}
