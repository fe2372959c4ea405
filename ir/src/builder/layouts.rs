//! Whole values in buffers, found by their layouts.

use super::Builder;
use crate::{Description, Error, Layout, Packing, Placement, PlacementData, Result, Shape, Type, Value};

/// Structs, arrays and matrices in buffers.
///
/// A [`Layout`] states the offsets of members. The strides of arrays and matrices follow from the kind of buffer, by
/// its [`Packing`]. An address is as for [`Self::buffer_load`].
impl Builder {
    /// The type of the values that a layout describes.
    pub fn layout_type(&mut self, layout: &Layout) -> Result<Type> {
        self.placed(Description::Element(layout.clone()).check())?;
        self.type_of_part(layout)
    }

    /// Reads a whole value. What is never used of it is never read.
    pub fn layout_load(
        &mut self,
        layout: &Layout,
        buffer: Value,
        offset: impl Into<Value>,
        element: Option<Value>,
    ) -> Result<Value> {
        self.all_or_nothing(|b| {
            let pointer = b.layout_pointer(layout, buffer, offset.into(), element)?;
            b.load(pointer)
        })
    }

    /// Writes a whole value. The bytes between its parts stay as they are.
    pub fn layout_store(
        &mut self,
        layout: &Layout,
        buffer: Value,
        offset: impl Into<Value>,
        value: impl Into<Value>,
        element: Option<Value>,
    ) -> Result<()> {
        self.all_or_nothing(|b| {
            let pointer = b.layout_pointer(layout, buffer, offset.into(), element)?;
            b.store(pointer, value)
        })
    }

    fn layout_pointer(
        &mut self,
        layout: &Layout,
        buffer: Value,
        offset: Value,
        element: Option<Value>,
    ) -> Result<Value> {
        let resource = self.type_of(buffer).and_then(|ty| self.contents.types.resource(ty));
        let resource = resource.ok_or_else(|| Error::new("expected a buffer of this module").at(self.span))?;
        let packing = if resource.kind.has_rows() { Packing::Rows } else { Packing::Natural };
        let ty = self.layout_type(layout)?;
        let placement = self.placement_of(layout, packing)?;
        self.buffer_pointer(ty, buffer, offset, element, placement)
    }

    fn type_of_part(&mut self, layout: &Layout) -> Result<Type> {
        match *layout.shape() {
            Shape::Scalar(scalar) => Ok(scalar),
            Shape::Vector(scalar, length) => Ok(scalar.long_vector(length)),
            Shape::Matrix { scalar, rows, columns, .. } => Ok(scalar.matrix(columns, rows)),
            Shape::Array(ref element, length) => {
                let element = self.type_of_part(element)?;
                self.array_type(element, length)
            }
            Shape::Struct(ref name, ref members) => {
                let types = members.iter().map(|member| self.type_of_part(&member.layout));
                let types = types.collect::<Result<Vec<_>>>()?;
                self.struct_type(name, &types)
            }
        }
    }

    fn placement_of(&mut self, layout: &Layout, packing: Packing) -> Result<Option<Placement>> {
        let data = match *layout.shape() {
            Shape::Scalar(_) | Shape::Vector(..) => return Ok(None),
            Shape::Matrix { scalar, rows, row_major: false, .. } => {
                PlacementData::Elements { stride: packing.stride(&Layout::vector(scalar, rows)), each: None }
            }
            // The elements of a matrix are its columns, which here are spread over the rows.
            Shape::Matrix { scalar, rows, columns, .. } => {
                let spread =
                    PlacementData::Elements { stride: packing.stride(&Layout::vector(scalar, columns)), each: None };
                let each = (rows > 1).then(|| self.placement(scalar.vector(rows), spread)).transpose()?;
                PlacementData::Elements { stride: Packing::Natural.stride(&Layout::scalar(scalar)), each }
            }
            Shape::Array(ref element, _) => {
                PlacementData::Elements { stride: packing.stride(element), each: self.placement_of(element, packing)? }
            }
            Shape::Struct(_, ref members) => {
                let placed = members.iter().map(|it| Ok((it.offset, self.placement_of(&it.layout, packing)?)));
                PlacementData::Members(placed.collect::<Result<_>>()?)
            }
        };
        let ty = self.type_of_part(layout)?;
        self.placement(ty, data).map(Some)
    }
}
