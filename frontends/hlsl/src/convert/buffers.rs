//! Places in constant, raw and structured buffers. The IR is told where each part lies, as DXC reads it.

use dixel_ir::{Result, Type, Value, ensure};
use dixel_spec::resource::ResourceKind;

use super::{
    Converter,
    place::{Home, Place},
    placements::skipped,
    types::numeric_type,
};
use crate::{
    layout::Rules,
    types::{Numeric, Shape, Ty},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub pointer: Value,
    rules: Rules,
    pub is_writable: bool,
    /// Whether there are gaps between its components, as in a row of a matrix that is stored by columns.
    is_spaced: bool,
}

/// Where a uniform lies. Unlike a pointer, it means the same in every function, as long as it has no `rows`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Uniform {
    pub buffer: Value,
    /// In bytes.
    pub offset: u32,
    pub rows: Option<Value>,
    pub rules: Rules,
}

impl Converter<'_> {
    /// An index as a `u32`, whichever sign it has.
    pub(super) fn unsigned(&mut self, index: Value) -> Result<Value> {
        match index.as_u32() {
            Some(known) => Ok(known.into()),
            None if self.b.type_of(index) == Some(Type::U32) => Ok(index),
            None => self.b.convert(Type::U32, index),
        }
    }

    /// `outer + index * scale`, as a `u32`.
    pub(super) fn stepped(&mut self, outer: Option<Value>, index: Value, scale: u32) -> Result<Value> {
        let index = self.unsigned(index)?;
        let scaled = match index.as_u32() {
            Some(known) => known.wrapping_mul(scale).into(),
            None if scale == 1 => index,
            None => self.b.mul(index, scale)?,
        };
        match outer.map(|outer| (outer, outer.as_u32().zip(scaled.as_u32()))) {
            Some((_, Some((outer, scaled)))) => Ok(outer.wrapping_add(scaled).into()),
            Some((outer, None)) => self.b.add(outer, scaled),
            None => Ok(scaled),
        }
    }

    /// The `ty` at an offset of a raw buffer, or in an element of a structured one.
    pub(super) fn in_buffer(
        &mut self,
        ty: Ty,
        buffer: Value,
        offset: Value,
        element: Option<Value>,
        is_writable: bool,
    ) -> Result<Place> {
        let rules =
            self.rules_of(if element.is_some() { ResourceKind::StructuredBuffer } else { ResourceKind::RawBuffer });
        let (data, placement) = (self.ty(ty)?, self.placement(ty, rules)?);
        let pointer = self.b.buffer_pointer(data, buffer, offset, element, placement)?;
        Ok(Place::new(ty, Home::Buffer(Address { pointer, rules, is_writable, is_spaced: false })))
    }

    pub(super) fn uniform(&mut self, ty: Ty, Uniform { buffer, offset, rows, rules }: Uniform) -> Result<Place> {
        if rules == Rules::Rows {
            self.warn_if_misplaced(ty, offset);
        }
        let (data, placement) = (self.ty(ty)?, self.placement(ty, rules)?);
        let pointer = self.b.buffer_pointer(data, buffer, offset - skipped(ty, offset, rules), rows, placement)?;
        Ok(Place::new(ty, Home::Buffer(Address { pointer, rules, is_writable: false, is_spaced: false })))
    }

    pub(super) fn member_at(&mut self, address: Address, whole: Ty, member: u32, ty: Ty) -> Result<Address> {
        if let (Ty::Struct(id), Rules::Rows, true) = (whole, address.rules, ty.is_matrix()) {
            self.warn_if_misplaced(ty, self.layouts.of_struct(id, Rules::Rows).offsets[member as usize]);
        }
        Ok(Address { pointer: self.b.access(address.pointer, member)?, ..address })
    }

    /// An array's element, a matrix's row or a vector's component. `None` if it is better picked from the whole.
    pub(super) fn element_at(&mut self, address: Address, whole: Ty, index: Value) -> Result<Option<Address>> {
        let matrix = whole.numeric().filter(|_| whole.is_matrix());
        let is_by_columns = matrix.is_some_and(|matrix| !self.layouts.is_row_major(matrix));
        if address.rules == Rules::Rows {
            self.warn_of_stride(whole);
            let is_computed = index.as_u32().is_none();
            // DXC's stride depends on whether its optimiser has found the index to be constant.
            let has_wide_rows = matrix.is_some_and(|it| it.scalar.bytes() == 8 && self.layouts.vectors(it).1 > 1);
            ensure!(
                !(has_wide_rows && is_computed),
                "a 64-bit matrix in a constant buffer takes only a literal index; copy it to a variable first"
            );
            let is_within_row = is_by_columns || (matrix.is_none() && !whole.is_aggregate() && !address.is_spaced);
            if is_computed && is_within_row {
                return Ok(None);
            }
        }
        let pointer = self.b.access(address.pointer, index)?;
        Ok(Some(Address { pointer, is_spaced: matrix.is_some() && (is_by_columns || address.is_spaced), ..address }))
    }

    /// The `part` that some components of a vector make, if they follow each other.
    pub(super) fn run_at(
        &mut self,
        address: Address,
        whole: Ty,
        components: &[u8],
        part: Numeric,
    ) -> Result<Option<Value>> {
        let is_vector = whole.numeric().is_some_and(|whole| matches!(whole.shape, Shape::Vector(_)));
        if !is_vector || address.is_spaced || components.windows(2).any(|pair| pair[0] + 1 != pair[1]) {
            return Ok(None);
        }
        let offset = u32::from(components[0]) * part.scalar.bytes();
        self.b.buffer_pointer(numeric_type(part), address.pointer, offset, None, None).map(Some)
    }

    /// A matrix as if its components lay `spacing` bytes apart.
    pub(super) fn respaced(&mut self, address: Address, matrix: Numeric, spacing: u32) -> Result<Address> {
        let between_vectors = spacing * self.layouts.vectors(matrix).0.count();
        let placement = self.matrix_placement(matrix, spacing, between_vectors)?;
        let pointer = self.b.buffer_pointer(numeric_type(matrix), address.pointer, 0u32, None, Some(placement))?;
        Ok(Address { pointer, is_spaced: true, ..address })
    }

    pub(super) fn load_at(&mut self, address: Address, ty: Ty) -> Result<Value> {
        if address.rules == Rules::Rows {
            self.warn_of_misreadings(ty)?;
        }
        let loaded = self.b.load(address.pointer)?;
        self.last_load = Some(loaded);
        Ok(loaded)
    }

    /// A matrix as its vectors are stored, or the reverse.
    pub(super) fn oriented(&mut self, value: Value, ty: Numeric) -> Result<Value> {
        let is_by_columns = matches!(ty.shape, Shape::Matrix(..)) && !self.layouts.is_row_major(ty);
        if is_by_columns { self.b.transpose(value) } else { Ok(value) }
    }

    /// A value from the vectors in which it is stored.
    pub(super) fn of_vectors(&mut self, vectors: &[Value], ty: Numeric) -> Result<Value> {
        let stored = match ty.shape {
            Shape::Matrix(rows, columns) if !self.layouts.is_row_major(ty) => ty.shaped(Shape::Matrix(columns, rows)),
            Shape::Scalar | Shape::Vector(_) if vectors.len() == 1 => return Ok(vectors[0]),
            _ => ty,
        };
        let stored = self.b.construct(numeric_type(stored), vectors)?;
        self.oriented(stored, ty)
    }
}
