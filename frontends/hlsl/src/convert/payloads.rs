//! The memory that other shaders and libraries see: payloads, hit attributes and linked parameters.
//!
//! There a column-major matrix lies column by column, and an empty struct takes no room. A type that has neither is
//! kept as in any variable.

use dixel_ir::{Result, Space, Type, Value, ensure};

use super::{
    Converter, mangle,
    matrices::Row,
    place::{Home, Place},
    types::numeric_type,
};
use crate::{
    tree::ExprId,
    types::{Field, Numeric, Shape, StructId, Ty},
};

/// What is known of a struct in such memory.
#[derive(Clone, Copy, Default)]
pub struct PayloadStruct {
    is_rearranged: Option<bool>,
    ty: Option<Type>,
    pub is_qualified: bool,
}

fn transposed(matrix: Numeric) -> Numeric {
    let Shape::Matrix(rows, columns) = matrix.shape else { return matrix };
    matrix.shaped(Shape::Matrix(columns, rows))
}

impl Converter<'_> {
    pub(super) fn takes_room(&self, member: &Field) -> bool {
        self.types.census(member.ty).leaves > 0
    }

    /// Whether a payload holds it otherwise than a variable does.
    pub(super) fn is_rearranged(&mut self, ty: Ty) -> bool {
        match self.types.innermost(ty).0 {
            _ if self.is_for_vulkan() => false,
            Ty::Numeric(matrix @ Numeric { shape: Shape::Matrix(2.., 2..), .. }) => !self.layouts.is_row_major(matrix),
            Ty::Struct(id) if let Some(known) = self.payload_structs[id].is_rearranged => known,
            Ty::Struct(id) => {
                let mut members = self.types.structs[id].members();
                let is_rearranged = self.types.census(ty).leaves > 0
                    && members.any(|member| !self.takes_room(member) || self.is_rearranged(member.ty));
                *self.payload_structs[id].is_rearranged.insert(is_rearranged)
            }
            _ => false,
        }
    }

    /// For what passes between shaders.
    pub(super) fn check_payload(&self, ty: Ty) -> Result<()> {
        let census = self.types.census(ty);
        ensure!(!census.is_constructed(), "a payload cannot hold a ray query or a hit object");
        ensure!(!census.has_long_vectors, "a payload cannot hold a vector of more than 4 components");
        Ok(())
    }

    pub(super) fn payload_type(&mut self, ty: Ty) -> Result<Type> {
        match ty {
            _ if !self.is_rearranged(ty) => self.ty(ty),
            Ty::Array(id) => {
                let element = self.payload_type(self.types.arrays[id].element)?;
                self.b.array_type(element, self.types.arrays[id].length.unwrap_or(0))
            }
            Ty::Struct(id) => self.rearranged_struct(id),
            _ => Ok(numeric_type(transposed(self.number(ty)?))),
        }
    }

    fn rearranged_struct(&mut self, id: StructId) -> Result<Type> {
        if let Some(known) = self.payload_structs[id].ty {
            return Ok(known);
        }
        let (declared, mut members) = (&self.types.structs[id], Vec::new());
        for member in declared.members() {
            if self.takes_room(member) {
                members.push(self.payload_type(member.ty)?);
            }
        }
        Ok(*self.payload_structs[id].ty.insert(self.b.struct_type(&mangle::struct_name(self.types, id), &members)?))
    }

    /// What a pointer to the [`Self::payload_type`] of `ty` points to.
    pub(super) fn payload_at(&mut self, ty: Ty, pointer: Value, space: Space) -> Place {
        Place::new(
            ty,
            if self.is_rearranged(ty) { Home::Payload(pointer, space) } else { Home::Pointer(pointer, space) },
        )
    }

    /// The payload that a parameter of the IR's current function points to.
    pub(super) fn received_payload(&mut self, position: usize, ty: Ty) -> Result<Place> {
        Ok(self.payload_at(ty, self.b.parameter(position)?, Space::Local))
    }

    pub(super) fn payload_pointer_type(&mut self, ty: Ty) -> Result<Type> {
        self.qualify(ty)?;
        let data = self.payload_type(ty)?;
        self.b.pointer_type(data, Space::Local)
    }

    pub(super) fn payload_variable(&mut self, ty: Ty) -> Result<Place> {
        let data = self.payload_type(ty)?;
        let pointer = self.b.variable(data)?;
        Ok(self.payload_at(ty, pointer, Space::Local))
    }

    pub(super) fn payload_member(&mut self, whole: &Place, space: Space, member: u32, ty: Ty) -> Result<Place> {
        let (Ty::Struct(id), 1..) = (whole.ty, self.types.census(ty).leaves) else {
            return Ok(Place::new(ty, Home::Empty));
        };
        let earlier = self.types.structs[id].members().take(member as usize);
        let position = earlier.filter(|earlier| self.takes_room(earlier)).count();
        let pointer = self.b.access(whole.operand(), position as u32)?;
        Ok(self.payload_at(ty, pointer, space))
    }

    /// An array's element or a matrix's row.
    pub(super) fn payload_element(&mut self, whole: &Place, space: Space, index: Value, ty: Ty) -> Result<Place> {
        if let Ty::Numeric(matrix) = whole.ty {
            let columns = Place::new(transposed(matrix).into(), Home::Pointer(whole.operand(), space));
            return Ok(Place::new(ty, Row::column_of(columns, index)));
        }
        let pointer = self.b.access(whole.operand(), index)?;
        Ok(self.payload_at(ty, pointer, space))
    }

    /// The place itself if it is a local payload already, and otherwise a copy that is one.
    pub(super) fn lent(&mut self, place: &Place) -> Result<Place> {
        match place.home {
            Home::Payload(_, Space::Local) => Ok(place.clone()),
            Home::Pointer(_, Space::Local) if !self.is_rearranged(place.ty) => Ok(place.clone()),
            _ => self.copied_to_payload(place),
        }
    }

    pub(super) fn copied_to_payload(&mut self, place: &Place) -> Result<Place> {
        let (value, copy) = (self.load(place)?, self.payload_variable(place.ty)?);
        self.store(&copy, value).map(|()| copy)
    }

    /// Gives a place the changes to what [`Self::lent`] gave for it.
    pub(super) fn take_back(&mut self, place: &Place, lent: &Place) -> Result<()> {
        if place.operand() == lent.operand() {
            return Ok(());
        }
        self.load(lent).and_then(|changed| self.store(place, changed))
    }

    /// Runs an operation on a pointer to a local payload: the argument's own, or a copy's.
    pub(super) fn with_payload(
        &mut self,
        argument: ExprId,
        is_written: bool,
        operate: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let span = self.span;
        let place = self.place(argument)?;
        self.at(span);
        self.check_payload(place.ty)?;
        self.qualify(place.ty)?;
        let lent = self.lent(&place)?;
        let result = operate(self, lent.operand())?;
        if is_written {
            self.take_back(&place, &lent)?;
        }
        Ok(result)
    }
}
