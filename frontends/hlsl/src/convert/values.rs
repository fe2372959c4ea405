//! Converting values, and taking them apart and putting them together.

use dixel_ir::{Result, Value, bail};

use super::{
    Converter,
    place::{Home, Place},
    types::{literal, numeric_type},
};
use crate::{
    constant::Constant,
    tree::BitFields,
    types::{Field, Numeric, Shape, StructId, Ty},
};

/// Values that are used up in order, each split as far as needed.
pub struct Supply {
    /// The next one is last.
    pub values: Vec<(Value, Ty)>,
    pub bit_fields: BitFields,
}

impl Converter<'_> {
    #[inline]
    pub(super) fn number(&self, ty: Ty) -> Result<Numeric> {
        match self.types.arithmetic(ty) {
            Some(numeric) => Ok(numeric),
            None => bail!("expected a scalar, vector or matrix, not `{}`", self.types.display(ty)),
        }
    }

    pub(super) fn undefined(&mut self, ty: Ty) -> Result<Value> {
        let variable = self.variable(ty)?;
        self.load(&variable)
    }

    /// Hides a literal from the IR's checks of indices and offsets. HLSL lets a wrong one stand where it never runs.
    pub(super) fn unchecked(&mut self, literal: Value) -> Result<Value> {
        let index = self.unsigned(literal)?;
        self.spilled(Ty::UINT, index).and_then(|variable| self.load(&variable))
    }

    /// A value of which every component is `value`.
    pub(super) fn constant(&mut self, value: f64, ty: Numeric) -> Result<Value> {
        self.splat(literal(Constant::Float(value), ty.scalar), ty)
    }

    pub(super) fn splat(&mut self, scalar: Value, ty: Numeric) -> Result<Value> {
        if matches!(ty.shape, Shape::Scalar | Shape::Vector(1)) {
            Ok(scalar)
        } else {
            self.b.construct(numeric_type(ty), &[scalar])
        }
    }

    /// One component, counted row by row.
    pub(super) fn scalar_of(&mut self, value: Value, shape: Shape, position: u32) -> Result<Value> {
        match shape {
            Shape::Scalar | Shape::Vector(1) => Ok(value),
            Shape::Vector(_) => self.b.extract(value, position),
            Shape::Matrix(_, columns) => {
                let row = self.b.extract(value, position / u32::from(columns))?;
                self.scalar_of(row, Shape::Vector(columns.into()), position % u32::from(columns))
            }
        }
    }

    /// Applies an operation that takes no matrices to each row of its operands.
    pub(super) fn by_rows(
        &mut self,
        operands: &[Value],
        result: Numeric,
        mut apply: impl FnMut(&mut Self, &[Value], Numeric) -> Result<Value>,
    ) -> Result<Value> {
        let Shape::Matrix(rows, columns) = result.shape else { return apply(self, operands, result) };
        let rows = (0..u32::from(rows)).map(|row| {
            let operands = operands.iter().map(|&operand| self.b.extract(operand, row)).collect::<Result<Vec<_>>>()?;
            apply(self, &operands, result.shaped(Shape::Vector(columns.into())))
        });
        let rows = rows.collect::<Result<Vec<_>>>()?;
        self.b.construct(numeric_type(result), &rows)
    }

    pub(super) fn convert(&mut self, value: Value, from: Ty, to: Ty) -> Result<Value> {
        match (self.types.arithmetic(from), self.types.arithmetic(to)) {
            (Some(from), Some(to)) => self.convert_numbers(value, from, to),
            _ if matches!((from, to), (Ty::Object(_), Ty::Object(_))) => self.convert_resource(value, from, to),
            _ if to.is_void() || self.types.same(from, to) => Ok(value),
            (Some(single), _) if single.count() == 1 => {
                let scalar = self.scalar_of(value, single.shape, 0)?;
                self.filled(scalar, Ty::scalar(single.scalar), to)
            }
            _ => self.take(&mut Supply { values: vec![(value, from)], bit_fields: BitFields::AsStorage }, to),
        }
    }

    pub(super) fn convert_numbers(&mut self, value: Value, from: Numeric, to: Numeric) -> Result<Value> {
        let convert = |this: &mut Self, value, shape| {
            let (old, new) = (numeric_type(from.shaped(shape)), numeric_type(to.shaped(shape)));
            if old == new { Ok(value) } else { this.b.convert(new, value) }
        };
        match (from.shape, to.shape) {
            (old, new) if old == new => convert(self, value, new),
            (old, _) if from.count() == 1 => {
                let scalar = self.scalar_of(value, old, 0)?;
                let scalar = convert(self, scalar, Shape::Scalar)?;
                self.splat(scalar, to)
            }
            (Shape::Vector(..=4), new @ (Shape::Scalar | Shape::Vector(_))) => {
                let kept = self.b.swizzle(value, &[0, 1, 2, 3][..new.count() as usize])?;
                convert(self, kept, new)
            }
            (old, new) => {
                let scalars = (0..new.count()).map(|position| self.scalar_of(value, old, old.source_of(new, position)));
                let scalars = scalars.collect::<Result<Vec<_>>>()?;
                let kept = self.b.construct(numeric_type(from.shaped(new)), &scalars)?;
                convert(self, kept, new)
            }
        }
    }

    /// A value of zeros, and of new ray queries and hit objects.
    pub(super) fn blank(&mut self, ty: Ty) -> Result<Value> {
        self.filled(0u32.into(), Ty::UINT, ty)
    }

    /// A value whose numbers are all one scalar. Its resources are undefined, and its other objects new.
    pub(super) fn filled(&mut self, scalar: Value, from: Ty, to: Ty) -> Result<Value> {
        let (census, data) = (self.types.census(to), self.ty(to)?);
        let is_zero = matches!(scalar.operand(), dixel_ir::Operand::Literal(literal) if literal.bits() == 0);
        match to {
            _ if is_zero && !census.has_objects => self.b.zero(data),
            _ if !census.has_numbers && !census.is_constructed() => self.undefined(to),
            Ty::Object(id) => self.new_object(self.types.objects[id]),
            Ty::Array(id) if census.is_constructed() => {
                let array = self.types.arrays[id];
                let each = (0..array.length.unwrap_or(0))
                    .map(|_| self.nested(|this| this.filled(scalar, from, array.element)));
                let elements = each.collect::<Result<Vec<_>>>()?;
                self.b.construct(data, &elements)
            }
            Ty::Array(id) => {
                let array = self.types.arrays[id];
                let element = self.filled(scalar, from, array.element)?;
                self.spend(array.length.unwrap_or(0))?;
                self.b.construct(data, &vec![element; array.length.unwrap_or(0) as usize])
            }
            Ty::Struct(id) => {
                // In DXC each bit field overwrites the whole of its integer, so a `bool` that comes last leaves 0 or 1.
                let sharers = self.types.structs[id].fields.chunk_by(|first, next| first.member == next.member);
                let mut ends_in_bool =
                    sharers.map(|fields| fields[fields.len() - 1].bits.is_some_and(|bits| bits.is_bool));
                self.structure(to, BitFields::AsStorage, |this, field| match ends_in_bool.next() {
                    Some(true) => {
                        this.convert(scalar, from, Ty::BOOL).and_then(|truth| this.convert(truth, Ty::BOOL, field))
                    }
                    _ => this.filled(scalar, from, field),
                })
            }
            _ => self.convert(scalar, from, to),
        }
    }

    /// The places that a struct's values are taken from or put in, in order.
    fn slots(&mut self, whole: &Place, id: StructId, bit_fields: BitFields) -> Result<Vec<Place>> {
        let (declared, mut slots) = (&self.types.structs[id], Vec::<Place>::new());
        for (position, field) in (0..).zip(&declared.fields) {
            let shares_storage = field.bits.is_some_and(|bits| bits.shift > 0);
            match (bit_fields, slots.last()) {
                (BitFields::Apart, _) if field.is_padding() => {}
                (BitFields::Apart, _) => slots.push(self.field(whole, position)?),
                (BitFields::AsStorage, _) if shares_storage => {}
                (BitFields::EachAsStorage, Some(storage)) if shares_storage => slots.push(storage.clone()),
                _ => slots.push(self.member(whole, field.member, field.ty)?),
            }
        }
        Ok(slots)
    }

    fn structure(
        &mut self,
        ty: Ty,
        bit_fields: BitFields,
        mut value_of: impl FnMut(&mut Self, Ty) -> Result<Value>,
    ) -> Result<Value> {
        let Ty::Struct(id) = ty else { bail!("`{}` has no fields", self.types.display(ty)) };
        let (data, fields) = (self.ty(ty)?, &self.types.structs[id].fields);
        if !fields.is_empty() && fields.iter().all(|field| field.bits.is_none()) {
            let values = fields.iter().map(|field| self.nested(|this| value_of(this, field.ty)));
            let values = values.collect::<Result<Vec<_>>>()?;
            return self.b.construct(data, &values);
        }
        let zero = self.b.zero(data)?;
        let whole = self.spilled(ty, zero)?;
        for slot in self.slots(&whole, id, bit_fields)? {
            let value = self.nested(|this| value_of(this, slot.ty))?;
            self.store(&slot, value)?;
        }
        // DXC wants a value for each bit field without a name too, but fills the others first and drops the rest.
        if bit_fields == BitFields::Apart {
            for (position, padding) in fields.iter().enumerate().filter(|(_, field)| field.is_padding()) {
                if !fields[position..].iter().all(Field::is_padding) {
                    self.warn_of_fault("the value for a bit field without a name goes to the next member");
                }
                self.nested(|this| value_of(this, padding.ty))?;
            }
        }
        self.load(&whole)
    }

    /// Builds a value from the next scalars and objects.
    pub(super) fn take(&mut self, supply: &mut Supply, ty: Ty) -> Result<Value> {
        if let Some((value, _)) = supply.values.pop_if(|&mut (_, next)| self.types.same(next, ty)) {
            return Ok(value);
        }
        let (element, count) = match ty {
            Ty::Struct(_) => return self.structure(ty, supply.bit_fields, |this, field| this.take(supply, field)),
            Ty::Array(_) if self.types.is_empty_array(ty) => return self.undefined(ty),
            Ty::Array(id) => (self.types.arrays[id].element, self.types.arrays[id].length.unwrap_or(0)),
            Ty::Numeric(numeric) if numeric.shape != Shape::Scalar => (Ty::scalar(numeric.scalar), numeric.count()),
            _ => return self.take_leaf(supply, ty),
        };
        let parts = (0..count).map(|_| self.nested(|this| this.take(supply, element))).collect::<Result<Vec<_>>>()?;
        let data = self.ty(ty)?;
        self.b.construct(data, &parts)
    }

    fn take_leaf(&mut self, supply: &mut Supply, ty: Ty) -> Result<Value> {
        loop {
            let (bit_fields, supply) = (supply.bit_fields, &mut supply.values);
            let Some((value, next)) = supply.pop() else { bail!("there are too few values for this type") };
            let first = supply.len();
            match next {
                Ty::Struct(id) => {
                    for slot in self.slots(&Place::new(next, Home::Value(value)), id, bit_fields)? {
                        supply.push((self.load(&slot)?, slot.ty));
                    }
                }
                Ty::Array(_) if self.types.is_empty_array(next) => {}
                Ty::Array(id) => {
                    for index in 0..self.types.arrays[id].length.unwrap_or(0) {
                        supply.push((self.b.extract(value, index)?, self.types.arrays[id].element));
                    }
                }
                Ty::Numeric(numeric) if numeric.shape != Shape::Scalar => {
                    for position in 0..numeric.count() {
                        supply.push((self.scalar_of(value, numeric.shape, position)?, Ty::scalar(numeric.scalar)));
                    }
                }
                _ if self.fits_leaf(next, ty) => return self.convert(value, next, ty),
                _ => bail!("`{}` cannot initialise `{}`", self.types.display(next), self.types.display(ty)),
            }
            self.spend((supply.len() - first) as u32)?;
            supply[first..].reverse();
        }
    }

    fn fits_leaf(&self, from: Ty, to: Ty) -> bool {
        let is_from_heap = self
            .types
            .as_object(from)
            .is_some_and(|object| matches!(object.kind, crate::types::ObjectKind::HeapEntry { .. }));
        let are_numbers = self.types.arithmetic(from).is_some() && self.types.arithmetic(to).is_some();
        are_numbers || self.types.same(from, to) || (is_from_heap && self.types.family(to).is_some())
    }
}
