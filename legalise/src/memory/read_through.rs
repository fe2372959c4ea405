//! Reading through a copy, to the buffer or array that it was copied from.
//!
//! ```text
//! Patch p = patches[n];        loads every corner
//! return p.corners[i];         would need all of them in memory
//! ```
//!
//! If the candidates of `p.corners[i]` were all loaded from one buffer or array, at addresses that are evenly spaced in each
//! dimension, then one load at `first + i * spacing` gives the same value. The loads of the copy are left dead.
//! As this looks at values and not at variables, the copy may have come by any way.
//!
//! Invariants:
//!
//! - The source has not changed since the loads. For a writable one, that holds until the walk meets a write, a barrier
//!   or the start of a loop: all that can run between a load and a use lies between them, unless a loop leads back.
//! - The address is available. Each candidate dominates the use, and so do the operands of its load.

use std::ops::Range;

use dixel_ir::{Scalar, op::Op};

use super::{
    buffers::ROW,
    indexing::{Dimension, coordinates},
};
use crate::{ArrayId, Operand, Origin, Place, Position, Resource, Value, fold::Components, walk::Walker};

/// With more computed indices than this, nothing is read through.
const MAX_DIMENSIONS: usize = 4;
/// How many additions of constants an address is followed through. Front ends add a member's offset, then a column's.
const MAX_ADDITIONS: usize = 4;

/// Where a scalar was loaded from, apart from a constant offset. That counts bytes in a buffer, and scalars in an array.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    /// A constant or texture buffer, with the computed parts of the address.
    Rows {
        buffer: Resource,
        rows: Option<Value>,
        bytes: Option<Value>,
    },
    /// A raw or structured buffer.
    Bytes {
        buffer: Resource,
        element: Option<Value>,
        bytes: Option<Value>,
    },
    Array {
        array: ArrayId,
        index: Option<Value>,
        scale: u32,
    },
}

#[derive(Clone, Copy)]
struct Address {
    /// The operation that loaded it, and which four of its results.
    load: (Position, u32),
    base: Base,
    offset: u32,
}

/// Where the candidates of one component lie.
#[derive(Clone, Copy)]
pub struct Source {
    base: Base,
    offset: u32,
    /// What one step in each dimension adds to the offset. It wraps, so a copy may run backwards.
    spacings: [u32; MAX_DIMENSIONS],
}

/// By component.
pub type Sources = [Option<Source>; 16];

impl Source {
    pub fn array(&self) -> Option<ArrayId> {
        if let Base::Array { array, .. } = self.base { Some(array) } else { None }
    }

    fn steps_by_rows(&self) -> bool {
        self.spacings.iter().all(|spacing| spacing % ROW == 0)
    }
}

impl Walker<'_> {
    /// `candidates` has those of one component after the other's.
    pub(super) fn find_sources(&self, scalar: Scalar, dimensions: &[Dimension], candidates: &[Value]) -> Sources {
        let count = dimensions.iter().map(|dimension| dimension.bound as usize).product();
        let mut sources = Sources::default();
        if dimensions.len() <= MAX_DIMENSIONS && count > 1 {
            for (source, candidates) in sources.iter_mut().zip(candidates.chunks(count)) {
                *source = self.source(scalar, dimensions, candidates);
            }
        }
        sources
    }

    /// Gives each component that has a source, and no value yet, its value.
    pub(super) fn read_through(
        &mut self,
        scalar: Scalar,
        dimensions: &[Dimension],
        sources: &Sources,
        components: &mut Components,
    ) {
        for first in 0..sources.len() {
            let (Some(source), None) = (sources[first], components[first]) else { continue };
            // Components that follow each other in a buffer share a load.
            let size = self.bytes_of(scalar);
            let most = match source.base {
                Base::Bytes { .. } => 4,
                Base::Rows { .. } | Base::Array { .. } => 1,
            };
            let follows = |&(step, next): &(u32, &Option<Source>)| {
                let offset = source.offset.wrapping_add(step * size);
                next.is_some_and(|next| {
                    (next.base, next.offset, next.spacings) == (source.base, offset, source.spacings)
                })
            };
            let count = (0..most).zip(&sources[first..]).take_while(follows).count() as u32;
            let loaded = self.load_again(scalar, count, dimensions, source);
            for step in 0..count {
                components[first + step as usize] = Some(loaded.plus(step));
            }
        }
    }

    fn source(&self, scalar: Scalar, dimensions: &[Dimension], candidates: &[Value]) -> Option<Source> {
        let first = self.address_of(candidates[0], scalar)?;
        // Choosing between the components of one load is cheaper than another load.
        if self.address_of(candidates[candidates.len() - 1], scalar)?.load == first.load {
            return None;
        }
        let variable = self.variable_around(first);
        let distance_to = |number: usize| {
            let address = self.address_of(candidates[number], scalar)?;
            (address.base == first.base && variable.contains(&address.offset))
                .then(|| address.offset.wrapping_sub(first.offset))
        };
        let mut spacings = [0; MAX_DIMENSIONS];
        let mut neighbour = 1;
        for (spacing, dimension) in spacings.iter_mut().zip(dimensions) {
            *spacing = distance_to(neighbour)?;
            neighbour *= dimension.bound as usize;
        }
        let is_in_step = |number: usize| {
            let steps = coordinates(dimensions, number as u32).zip(spacings);
            distance_to(number)
                == Some(steps.fold(0u32, |sum, (step, spacing)| sum.wrapping_add(step.wrapping_mul(spacing))))
        };
        let source = Source { base: first.base, offset: first.offset, spacings };
        ((0..candidates.len()).all(is_in_step) && self.can_index(source, dimensions)).then_some(source)
    }

    /// In a block of Vulkan's, a computed index can step only through an array that the block has.
    fn can_index(&self, source: Source, dimensions: &[Dimension]) -> bool {
        let (Base::Rows { buffer, .. } | Base::Bytes { buffer, .. }) = source.base else { return true };
        let Some(block) = self.block_of(buffer) else { return true };
        let is_array = |(dimension, stride): (&Dimension, u32)| block.has_run(source.offset, stride, dimension.bound);
        let strides = source.spacings[..dimensions.len()].iter();
        strides.clone().is_sorted_by(|inner, outer| inner < outer)
            && dimensions.iter().zip(strides.copied()).all(is_array)
    }

    /// The offsets that one load may range over. Reflection says which variables of a block are used, and an engine may
    /// upload no others, so a load stays within one.
    fn variable_around(&self, Address { base, offset, .. }: Address) -> Range<u32> {
        let mut around = 0..u32::MAX;
        if let Base::Rows { buffer, .. } = base
            && let Some(Origin::Declared(id)) = self.now.program.origin(buffer)
            && let Some(description) = &self.ir.resources[id.index()].description
        {
            for start in description.fields("").map(|variable| variable.offset) {
                if start <= offset {
                    around.start = around.start.max(start);
                } else {
                    around.end = around.end.min(start);
                }
            }
        }
        around
    }

    /// `None` unless the value is what some place still holds.
    fn address_of(&self, value: Value, scalar: Scalar) -> Option<Address> {
        let program = &self.now.program;
        let (load, operation, component) = program.producer(value)?;
        let loaded = operation.ty.numeric()?.scalar;
        // A minimum-precision integer is widened by its sign, so only full ones are the same under either.
        if loaded != scalar && (loaded.bits() != scalar.bits() || loaded.bits() == 16 || !loaded.is_integer()) {
            return None;
        }
        let others_may_have_written = self.now.cursor.last_write.is_some_and(|write| write > load);
        match (operation.op, program.operands_of(operation)) {
            (Op::BufferLoad, &[Operand::Resource(buffer), offset, element]) => {
                let ty = self.ir.types.resource(buffer.ty)?;
                if ty.writable && (ty.coherent || others_may_have_written) {
                    return None;
                }
                let (bytes, offset) = self.split_constant(program.scalar_of(offset));
                let offset = offset.wrapping_add(component * self.bytes_of(scalar));
                let element = program.scalars_of(element).first().copied();
                if !ty.kind.has_rows() {
                    return Some(Address { load: (load, 0), base: Base::Bytes { buffer, element, bytes }, offset });
                }
                let (rows, whole_rows) = element.map_or((None, 0), |rows| self.split_constant(rows));
                let offset = offset.wrapping_add(whole_rows.wrapping_mul(ROW));
                Some(Address { load: (load, component / 4), base: Base::Rows { buffer, rows, bytes }, offset })
            }
            (Op::Load, &[Operand::Place(place)]) => {
                let Place::Elements { array, index, scale, offset } = program[place] else { return None };
                let is_shared = program[array].shared.is_some();
                if self.kept.last_stores[array.index()] > load || (is_shared && others_may_have_written) {
                    return None;
                }
                Some(Address { load: (load, 0), base: Base::Array { array, index, scale }, offset: offset + component })
            }
            _ => None,
        }
    }

    /// An integer as a computed part plus a constant one.
    fn split_constant(&self, mut value: Value) -> (Option<Value>, u32) {
        let program = &self.now.program;
        let mut constant = 0u32;
        for _ in 0..MAX_ADDITIONS {
            if let Some((_, operation, component)) = program.producer(value)
                && let (Op::Add, &[left, right]) = (operation.op, program.operands_of(operation))
                && let Some(added) = program.as_u32(program.scalars_of(right)[component as usize])
            {
                constant = constant.wrapping_add(added);
                value = program.scalars_of(left)[component as usize];
            }
        }
        match program.as_u32(value) {
            Some(known) => (None, constant.wrapping_add(known)),
            None => (Some(value), constant),
        }
    }

    /// `start` plus each index times its spacing, which is counted in `unit`s.
    fn stepped(&mut self, start: Option<Value>, dimensions: &[Dimension], source: Source, unit: u32) -> Value {
        let steps = dimensions.iter().zip(source.spacings);
        steps.fold(start.unwrap_or(Value::ZERO), |sum, (dimension, spacing)| {
            self.scaled_sum(dimension.index, (spacing as i32 / unit as i32) as u32, sum)
        })
    }

    /// Gives the first of `count` results.
    fn load_again(&mut self, scalar: Scalar, count: u32, dimensions: &[Dimension], source: Source) -> Value {
        let ty = scalar.ty().vector(count);
        let (buffer, bytes, element) = match source.base {
            Base::Array { array, index, scale } => {
                let start = index.map(|index| self.scaled_sum(index, scale, Value::ZERO));
                let index = Some(self.stepped(start, dimensions, source, 1));
                let place =
                    self.now.program.add_place(Place::Elements { array, index, scale: 1, offset: source.offset });
                let loaded = self.emit(Op::Load, ty, &[Operand::Place(place)]);
                return self.at(loaded, 0);
            }
            Base::Rows { buffer, rows: element, bytes } | Base::Bytes { buffer, element, bytes }
                if self.is_for_vulkan() =>
            {
                let steps = dimensions.iter().zip(source.spacings);
                let start = bytes.unwrap_or(Value::ZERO);
                (buffer, steps.fold(start, |sum, (it, stride)| self.indexed_offset(it.index, stride, sum)), element)
            }
            Base::Rows { buffer, rows, bytes } if source.steps_by_rows() => {
                (buffer, bytes.unwrap_or(Value::ZERO), Some(self.stepped(rows, dimensions, source, ROW)))
            }
            Base::Rows { buffer, rows: element, bytes } | Base::Bytes { buffer, element, bytes } => {
                (buffer, self.stepped(bytes, dimensions, source, 1), element)
            }
        };
        let constant = self.now.program.constants.word(source.offset);
        let offset = self.on_indices(Op::Add, bytes, constant);
        let offset = self.scalar_operand(Scalar::U32.ty(), offset);
        let element = element.map_or(Operand::Absent, |element| self.scalar_operand(Scalar::U32.ty(), element));
        let loaded = self.emit(Op::BufferLoad, ty, &[Operand::Resource(buffer), offset, element]);
        self.at(loaded, 0)
    }
}
