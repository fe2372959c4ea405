//! Where DXC's code finds the parts of a type in a buffer. In a constant buffer, that is not always where its
//! [layout](crate::layout) has put them, and then there is a warning.

use dixel_ir::{Placement, PlacementData, Result};
use dixel_spec::rows::ROW_BYTES;

use super::{Converter, types::numeric_type};
use crate::{
    layout::Rules,
    types::{Numeric, Shape, StructId, Ty},
};

/// In a constant buffer DXC reads a matrix from the start of a row, even if it has placed it further on.
pub fn skipped(ty: Ty, offset: u32, rules: Rules) -> u32 {
    if rules == Rules::Rows && ty.is_matrix() { offset % ROW_BYTES } else { 0 }
}

impl Converter<'_> {
    /// In a constant buffer DXC steps over one row for each vector of a matrix, though a 64-bit one may take two.
    pub(super) fn array_stride(&self, element: Ty, rules: Rules) -> u32 {
        match self.types.innermost(element) {
            (Ty::Numeric(matrix), Some(count)) if rules == Rules::Rows && Ty::from(matrix).is_matrix() => {
                count.saturating_mul(self.layouts.vectors(matrix).1 * ROW_BYTES)
            }
            _ => self.layouts.stride(element, rules),
        }
    }

    /// In a constant buffer DXC steps over two rows for each vector of a 64-bit matrix, though it may take only one.
    fn vector_stride(&self, matrix: Numeric, rules: Rules) -> u32 {
        let (vector, count) = self.layouts.vectors(matrix);
        if let Rules::Vulkan(packing) = rules {
            self.layouts.matrix_stride(matrix, packing)
        } else if rules == Rules::Rows && matrix.scalar.bytes() == 8 && count > 1 {
            2 * ROW_BYTES
        } else {
            self.layouts.stride(vector.into(), rules)
        }
    }

    pub(super) fn placement(&mut self, ty: Ty, rules: Rules) -> Result<Option<Placement>> {
        let data = match (ty, self.types.arithmetic(ty)) {
            (_, Some(matrix)) if ty.is_matrix() => {
                return self
                    .matrix_placement(matrix, matrix.scalar.bytes(), self.vector_stride(matrix, rules))
                    .map(Some);
            }
            (_, Some(_)) => return Ok(None),
            (Ty::Struct(id), _) => return self.struct_placement(id, rules).map(Some),
            (Ty::Array(id), _) if !self.types.is_empty_array(ty) => {
                let element = self.types.arrays[id].element;
                PlacementData::Elements {
                    stride: self.array_stride(element, rules),
                    each: self.placement(element, rules)?,
                }
            }
            _ => PlacementData::Nowhere,
        };
        let ty = self.ty(ty)?;
        self.b.placement(ty, data).map(Some)
    }

    fn struct_placement(&mut self, id: StructId, rules: Rules) -> Result<Placement> {
        if let Some(&known) = self.placements.get(&(id, rules)) {
            return Ok(known);
        }
        let (layout, mut members) = (self.layouts.of_struct(id, rules), Vec::new());
        for (member, &offset) in self.types.structs[id].members().zip(&layout.offsets) {
            members.push((offset - skipped(member.ty, offset, rules), self.placement(member.ty, rules)?));
        }
        let data = if members.is_empty() { PlacementData::Nowhere } else { PlacementData::Members(members.into()) };
        let ty = self.ty(Ty::Struct(id))?;
        let placement = self.b.placement(ty, data)?;
        self.placements.insert((id, rules), placement);
        Ok(placement)
    }

    /// The strides are those within and between the vectors in which it is stored.
    pub(super) fn matrix_placement(&mut self, matrix: Numeric, within: u32, between: u32) -> Result<Placement> {
        let (of_rows, in_row) = if self.layouts.is_row_major(matrix) { (between, within) } else { (within, between) };
        let row = matrix.elements().map_or(matrix, |(row, _)| row);
        let is_packed = row.count() == 1 || (self.layouts.is_row_major(matrix) && in_row == matrix.scalar.bytes());
        let spaced = PlacementData::Elements { stride: in_row, each: None };
        let each = (!is_packed).then(|| self.b.placement(numeric_type(row), spaced)).transpose()?;
        self.b.placement(numeric_type(matrix), PlacementData::Elements { stride: of_rows, each })
    }

    pub(super) fn warn_if_misplaced(&mut self, ty: Ty, offset: u32) {
        if let skipped @ 1.. = skipped(ty, offset, Rules::Rows) {
            self.warn_of_fault(format_args!("this matrix is read {skipped} bytes before its offset; make it a vector"));
        }
    }

    /// For an array or matrix in a constant buffer.
    pub(super) fn warn_of_stride(&mut self, whole: Ty) {
        let (parts, read, element) = match whole {
            Ty::Array(id) => {
                let element = self.types.arrays[id].element;
                ("these elements", self.array_stride(element, Rules::Rows), element)
            }
            Ty::Numeric(matrix @ Numeric { shape: Shape::Matrix(..), .. }) => (
                "the vectors of this matrix",
                self.vector_stride(matrix, Rules::Rows),
                self.layouts.vectors(matrix).0.into(),
            ),
            _ => return,
        };
        let placed = self.layouts.stride(element, Rules::Rows);
        if read != placed {
            self.warn_of_fault(format_args!("{parts} are read {read} bytes apart, but lie {placed} apart"));
        }
    }

    /// For all that a `ty` in a constant buffer holds.
    pub(super) fn warn_of_misreadings(&mut self, ty: Ty) -> Result<()> {
        self.warn_of_stride(ty);
        match ty {
            Ty::Array(id) => self.warn_of_misreadings(self.types.arrays[id].element),
            Ty::Struct(id) => {
                let layout = self.layouts.of_struct(id, Rules::Rows);
                self.types.structs[id].members().zip(&layout.offsets).try_for_each(|(member, &offset)| {
                    self.warn_if_misplaced(member.ty, offset);
                    self.nested(|this| this.warn_of_misreadings(member.ty))
                })
            }
            _ => Ok(()),
        }
    }
}
