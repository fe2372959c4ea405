//! Pointers. None is left in the legal program: each is worked out to a [`Place`], or to slots, where it is used.

use dixel_ir::{self as ir, Run, Type, op::Op};

use super::{Home, Leaf, LeafId, MAX_CARRIED, MAX_SELECTS, buffers::Address};
use crate::{Operand, Place, PlaceId, Value, Whole, WholeId, walk::Walker};

/// How many instructions it is worth, for each access, to keep an array out of memory.
const COST_OF_MEMORY: u32 = 96;

#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    /// The first leaf of what it points to, and which of the copies of that in the leaves it is.
    Split {
        leaf: LeafId,
        offset: Offset,
    },
    /// The indices that lead from a whole to a part of it.
    Whole {
        whole: WholeId,
        path: Run,
    },
    Buffer(Address),
    /// For atomic operations only.
    Resource(PlaceId),
}

impl Pointer {
    pub(super) fn to(whole: WholeId) -> Self {
        Self::Whole { whole, path: Run::default() }
    }
}

/// `term * scale + constant`.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub term: Option<TermId>,
    pub scale: u32,
    pub constant: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct TermId(u32);

/// `outer * outer_scale + index`, where `index` is below `bound`.
#[derive(Clone, Copy)]
pub struct Term {
    pub outer: Option<TermId>,
    pub outer_scale: u32,
    pub index: Value,
    pub bound: u32,
    /// The value of that sum.
    sum: Value,
}

impl Offset {
    pub const ZERO: Self = Self { term: None, scale: 0, constant: 0 };

    /// The offset of one of the `length` elements of what this is the offset of.
    #[inline]
    pub fn element(self, index: u32, length: u32) -> Self {
        Self { term: self.term, scale: self.scale * length, constant: self.constant * length + index }
    }
}

impl Walker<'_> {
    pub(super) fn term(&self, id: TermId) -> Term {
        self.now.variables.terms[id.0 as usize]
    }

    #[cold]
    pub(super) fn new_whole(&mut self, whole: Whole) -> Pointer {
        Pointer::to(self.now.program.add_whole(whole))
    }

    #[inline(always)]
    pub fn make_pointer(&mut self, inst: &ir::Inst, operands: &[ir::Operand]) -> Pointer {
        let pointee = |walker: &Self| walker.pointee(ir::Operand::Inst(walker.source));
        match inst.op {
            Op::Access => self.access(operands[0], operands[1]),
            Op::Variable => self.declare(ir::Operand::Inst(self.source), pointee(self), None),
            Op::BufferPointer => Pointer::Buffer(self.buffer_pointer(operands)),
            Op::Record => {
                let [records, index] = [0, 1].map(|position| self.scalar(operands[position]));
                self.new_whole(Whole::Record { ty: pointee(self), records, index })
            }
            Op::MeshPayload => {
                let pointer = self.new_whole(Whole::MeshPayload(pointee(self)));
                let place = Operand::Place(self.place(pointer, 1));
                self.emit(Op::MeshPayload, Type::VOID, &[place]);
                pointer
            }
            _ => {
                let resource = self.use_resource(operands[0]);
                let [address, element] = [1, 2].map(|index| self.scalars(operands[index]));
                let program = &mut self.now.program;
                let start = program.values.len();
                program.values.extend_from_within(element.range());
                program.values.extend_from_within(address.range());
                Pointer::Resource(
                    program.add_place(Place::Resource { resource, coordinates: program.values_since(start) }),
                )
            }
        }
    }

    #[inline]
    fn access(&mut self, outer: ir::Operand, index: ir::Operand) -> Pointer {
        let pointer = self.pointer(outer);
        let ty = self.pointee(outer);
        let value = self.scalar(index);
        let Some(known) = self.now.program.as_u32(value) else { return self.step_by(pointer, ty, value) };
        let has_folded = matches!(index, ir::Operand::Inst(_));
        if has_folded && let Some(saving) = self.cost_of_computed_index(pointer, ty) {
            self.reward_trials(saving);
        }
        self.step(pointer, ty, known)
    }

    /// What a computed index into this `ty` would cost, in selects or in memory. A table of constants costs nothing.
    fn cost_of_computed_index(&self, pointer: Pointer, ty: Type) -> Option<u32> {
        let Pointer::Split { leaf, .. } = pointer else { return None };
        let &ir::TypeData::Array(_, count) = self.ir.types.other(ty)? else { return None };
        let &Leaf { home: Home::Slots(first), length: length @ ..=MAX_CARRIED, .. } = self.now.variables.leaf(leaf)
        else {
            return None;
        };
        let is_number = |value: Value| value.is_constant() && !value.is_unset();
        if [0, length - 1].into_iter().all(|end| is_number(self.now.ssa.get(first.plus(end)))) {
            return None;
        }
        Some(if count > MAX_SELECTS { COST_OF_MEMORY } else { self.ir.types.scalars(ty) })
    }

    /// A pointer to one member or element of the `ty` that `pointer` points to.
    #[inline]
    pub(super) fn step(&mut self, pointer: Pointer, ty: Type, index: u32) -> Pointer {
        let Pointer::Split { leaf, offset } = pointer else {
            let index = self.now.program.constants.word(index);
            return self.step_by(pointer, ty, index);
        };
        match self.ir.types.elements(ty) {
            // What a constant index past the end reaches is unspecified, so the last element will do.
            Some((_, length)) => Pointer::Split { leaf, offset: offset.element(index.min(length - 1), length) },
            None => Pointer::Split { leaf: leaf.plus(self.ir.types.member_start(ty, index).1), offset },
        }
    }

    /// As [`Self::step`], by an index that is computed if the pointer is into a split variable.
    fn step_by(&mut self, pointer: Pointer, ty: Type, index: Value) -> Pointer {
        match (pointer, self.ir.types.elements(ty)) {
            (Pointer::Buffer(address), _) => Pointer::Buffer(self.step_in_buffer(address, ty, index)),
            (Pointer::Whole { whole, path }, _) => {
                let program = &mut self.now.program;
                let start = program.values.len();
                program.values.extend_from_within(path.range());
                program.values.push(index);
                Pointer::Whole { whole, path: program.values_since(start) }
            }
            (Pointer::Split { leaf, offset }, Some((_, bound @ 2..))) => {
                Pointer::Split { leaf, offset: self.computed_element(offset, index, bound) }
            }
            _ => pointer,
        }
    }

    /// As [`Offset::element`], by a computed index.
    pub(super) fn computed_element(&mut self, offset: Offset, index: Value, bound: u32) -> Offset {
        let Offset { term: outer, scale: outer_scale, constant } = offset.element(0, bound);
        let sum = outer.map_or(index, |outer| self.scaled_sum(self.term(outer).sum, outer_scale, index));
        let terms = &mut self.now.variables.terms;
        terms.push(Term { outer, outer_scale, index, bound, sum });
        Offset { term: Some(TermId(terms.len() as u32 - 1)), scale: 1, constant }
    }

    /// The place of the `count` scalars in memory that `pointer` points to.
    pub fn place(&mut self, pointer: Pointer, count: u32) -> PlaceId {
        let place = match pointer {
            Pointer::Split { leaf, offset } => {
                let Home::Memory(array) = self.now.variables.leaf(leaf).home else {
                    unreachable!("slots have no address")
                };
                let Offset { term, scale, constant } = offset.element(0, count);
                Place::Elements { array, index: term.map(|term| self.term(term).sum), scale, offset: constant }
            }
            Pointer::Whole { whole, path } => Place::Part { whole, path },
            Pointer::Buffer(address) => self.place_in_buffer(address),
            Pointer::Resource(place) => return place,
        };
        self.now.program.add_place(place)
    }
}
