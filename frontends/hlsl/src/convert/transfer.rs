//! Reading and writing places.

use dixel_ir::{Result, Value, bail, ensure};

use super::{
    Converter,
    place::{Home, Place, Step},
    types::{literal, numeric_type},
};
use crate::{
    constant::Constant,
    types::{Bits, Numeric, Scalar, Shape, Ty},
};

impl Converter<'_> {
    pub(super) fn load(&mut self, place: &Place) -> Result<Value> {
        match &place.home {
            &Home::Value(value) => Ok(value),
            &Home::Pointer(pointer, _) | &Home::Shadowed(pointer, _) => self.b.load(pointer),
            Home::Texel(texel) => self.load_texel(**texel, place.ty),
            Home::Part(whole, step) => {
                let value = self.load(whole)?;
                self.extract(value, whole.ty, *step, place.ty)
            }
            &Home::Buffer(address) => self.load_at(address, place.ty),
            &Home::Uniform(uniform) => self.uniform(place.ty, uniform).and_then(|place| self.load(&place)),
            Home::Empty => self.undefined(place.ty),
            _ if place.ty.is_aggregate() || self.types.as_object(place.ty).is_some_and(|it| it.is_patch()) => {
                let (ty, mut parts) = (self.ty(place.ty)?, Vec::new());
                self.for_each_part(place, |this, _, part| this.load(&part).map(|value| parts.push(value)))?;
                if parts.is_empty() { self.b.zero(ty) } else { self.b.construct(ty, &parts) }
            }
            &Home::Payload(columns, _) => self.b.load(columns).and_then(|columns| self.b.transpose(columns)),
            Home::Row(row) => self.load_row(row, self.number(place.ty)?),
            &Home::Resource(reference) => self.reference_value(reference, place.ty),
            Home::Port(cursor) => self.read_port(cursor, place.ty, None),
            Home::Bundle(_) => bail!("`{}` cannot be read from a uniform", self.types.display(place.ty)),
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) -> Result<()> {
        match &place.home {
            &Home::Pointer(pointer, _) => self.b.store(pointer, value),
            Home::Texel(texel) => self.store_texel(**texel, place.ty, value),
            Home::Part(whole, step) => self.store_part(whole, *step, place.ty, value),
            Home::Payload(..) | Home::Port(_) if place.ty.is_aggregate() => {
                self.for_each_part(place, |this, index, part| {
                    let value = this.b.extract(value, index)?;
                    this.store(&part, value)
                })
            }
            &Home::Payload(pointer, _) => self.b.transpose(value).and_then(|columns| self.b.store(pointer, columns)),
            Home::Row(row) => self.store_row(row, self.number(place.ty)?, value),
            Home::Empty => Ok(()),
            &Home::Buffer(address) => self.b.store(address.pointer, value),
            Home::Port(cursor) => self.write_port(cursor, place.ty, value),
            _ => bail!("this cannot be changed"),
        }
    }

    /// Stores what `from` holds, which has the same type.
    pub(super) fn copy(&mut self, to: &Place, from: &Place, is_precise: bool) -> Result<()> {
        if let (&Home::Pointer(target, _), &Home::Pointer(source, _)) = (&to.home, &from.home) {
            return self.precisely(is_precise, |this| this.b.copy(target, source));
        }
        let value = self.load(from)?;
        self.precisely(is_precise, |this| this.store(to, value))
    }

    /// Visits the elements of an array, or the members of a struct.
    fn for_each_part(
        &mut self,
        whole: &Place,
        mut visit: impl FnMut(&mut Self, u32, Place) -> Result<()>,
    ) -> Result<()> {
        if let Ty::Struct(id) = whole.ty {
            return self.types.structs[id].members().try_for_each(|field| {
                let part = self.member(whole, field.member, field.ty)?;
                self.nested(|this| visit(this, field.member, part))
            });
        }
        let Some((element, Some(length))) = self.types.elements(whole.ty) else {
            bail!("`{}` cannot be copied", self.types.display(whole.ty))
        };
        let length = if self.types.is_empty_array(whole.ty) { 0 } else { length };
        (0..length).try_for_each(|index| {
            let part = self.part(whole.clone(), Step::Index(index.into()), element)?;
            self.nested(|this| visit(this, index, part))
        })
    }

    fn store_part(&mut self, whole: &Place, step: Step, ty: Ty, value: Value) -> Result<()> {
        match (&whole.home, step) {
            (&Home::Buffer(address), Step::Swizzle(components))
                if let Some(run) = self.run_at(address, whole.ty, &components, self.number(ty)?)? =>
            {
                self.b.store(run, value)
            }
            // Other threads may be writing the other components.
            (
                Home::Pointer(..) | Home::Payload(..) | Home::Row(_) | Home::Buffer(_),
                Step::Swizzle(_) | Step::Corner,
            ) => {
                let (outer, shape) = (self.number(whole.ty)?.shape, self.number(ty)?.shape);
                (0..shape.count()).try_for_each(|lane| {
                    let target = self.component(whole.clone(), step.position(outer, shape, lane))?;
                    self.scalar_of(value, shape, lane).and_then(|scalar| self.store(&target, scalar))
                })
            }
            _ => {
                let old = self.load_to_change(whole, step)?;
                let new = self.insert(old, whole.ty, step, ty, value)?;
                self.store(whole, new)
            }
        }
    }

    /// An output cannot be read, but its undefined components are not written either.
    fn load_to_change(&mut self, whole: &Place, step: Step) -> Result<Value> {
        if !matches!(whole.whole().home, Home::Port(_)) {
            return self.load(whole);
        }
        let is_known =
            !matches!(step, Step::Index(index) if index.as_u32().is_none()) && !matches!(step, Step::Bits(_));
        ensure!(Self::has_lanes(whole), "the indices of a primitive are written all at once");
        ensure!(is_known, "a part of an output's vector or matrix can be written only by a constant index");
        self.undefined(whole.ty)
    }

    /// The part of type `ty` of a value of type `whole`.
    pub(super) fn extract(&mut self, value: Value, whole: Ty, step: Step, ty: Ty) -> Result<Value> {
        match (step, whole.numeric().map(|numeric| numeric.shape)) {
            (Step::Index(_), Some(Shape::Vector(1))) => Ok(value),
            (Step::Index(index), _) => self.b.extract(value, index),
            (Step::Corner, _) => self.convert(value, whole, ty),
            (Step::Swizzle(components), Some(shape @ Shape::Matrix(..))) => {
                let scalars = components.iter().map(|&position| self.scalar_of(value, shape, position.into()));
                let scalars = scalars.collect::<Result<Vec<_>>>()?;
                self.b.construct(numeric_type(self.number(ty)?), &scalars)
            }
            (Step::Swizzle(components), _) => {
                let mut positions = [0; 4];
                positions.iter_mut().zip(components.iter()).for_each(|(to, &from)| *to = from.into());
                self.b.swizzle(value, &positions[..components.len()])
            }
            (Step::Bits(Bits { shift, is_bool: true, .. }), _) => {
                let bit = self.b.and(value, mask(shift.into(), 1, self.number(whole)?.scalar))?;
                self.convert(bit, whole, ty)
            }
            (Step::Bits(Bits { shift, width, .. }), _) => {
                let field = self.types.as_stored(ty).unwrap_or(self.number(ty)?);
                let storage = self.convert(value, whole, field.into())?;
                let bits = self.extract_bits(storage, shift.into(), width.into(), field.scalar)?;
                self.convert(bits, field.into(), ty)
            }
        }
    }

    fn extract_bits(&mut self, storage: Value, shift: u32, width: u32, scalar: Scalar) -> Result<Value> {
        if scalar.is_unsigned() {
            let lowered = self.b.shr(storage, shift)?;
            return self.b.and(lowered, mask(0, width, scalar));
        }
        let raised = self.b.shl(storage, scalar.bits() - shift - width)?;
        self.b.shr(raised, scalar.bits() - width)
    }

    fn insert(&mut self, old: Value, whole: Ty, step: Step, ty: Ty, value: Value) -> Result<Value> {
        match (step, whole.numeric()) {
            (Step::Index(_), Some(Numeric { shape: Shape::Vector(1), .. })) => Ok(value),
            (Step::Index(index), _) => self.b.insert(old, index, value),
            (Step::Swizzle(_) | Step::Corner, _) => {
                let (whole, shape) = (self.number(whole)?, self.number(ty)?.shape);
                let lane_at =
                    |position| (0..shape.count()).find(|&lane| step.position(whole.shape, shape, lane) == position);
                let scalars = (0..whole.count()).map(|position| match lane_at(position) {
                    Some(lane) => self.scalar_of(value, shape, lane),
                    None => self.scalar_of(old, whole.shape, position),
                });
                let scalars = scalars.collect::<Result<Vec<_>>>()?;
                self.b.construct(numeric_type(whole), &scalars)
            }
            (Step::Bits(Bits { shift, width, .. }), _) => {
                let (value, mask) =
                    (self.convert(value, ty, whole)?, mask(shift.into(), width.into(), self.number(whole)?.scalar));
                let (raised, others) = (self.b.shl(value, u32::from(shift))?, self.b.not(mask)?);
                let (new, kept) = (self.b.and(raised, mask)?, self.b.and(old, others)?);
                self.b.or(kept, new)
            }
        }
    }
}

fn mask(shift: u32, width: u32, scalar: Scalar) -> Value {
    literal(Constant::Integer((((1u128 << width) - 1) << shift) as i64), scalar)
}
