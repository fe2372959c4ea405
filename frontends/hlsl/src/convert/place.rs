//! Places: where a variable or a part of one lives.

use std::{
    hash::{Hash, Hasher},
    rc::Rc,
};

use dixel_ir::{Result, Space, Value, bail};

use super::{
    Converter,
    buffers::{Address, Uniform},
    matrices::Row,
    ports::Cursor,
    resources::{Bundle, Reference, Texel},
};
use crate::{
    tree::Components,
    types::{Bits, Shape, Ty},
};

#[derive(Clone)]
pub struct Place {
    pub ty: Ty,
    pub home: Home,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.ty.key() == other.ty.key() && self.home == other.home
    }
}

impl Eq for Place {}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ty.key(), &self.home).hash(state);
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Home {
    Value(Value),
    Pointer(Value, Space),
    /// A pointer to what a payload holds otherwise than a variable does.
    Payload(Value, Space),
    Row(Rc<Row>),
    Buffer(Address),
    /// The declaration of a variable of a constant buffer. Each mention of it makes a pointer.
    Uniform(Uniform),
    /// Boxed, since it would double the size of every place.
    Texel(Box<Texel>),
    /// A declared resource, or an array of them.
    Resource(Reference),
    /// A uniform struct, or array of structs, that holds resources.
    Bundle(Rc<Bundle>),
    Port(Cursor),
    /// A uniform that `-Gec` lets the shader assign: its private copy, and itself.
    Shadowed(Value, Rc<Place>),
    /// A uniform or a member of a payload that takes no room, or an element of an array that has none.
    Empty,
    /// A part that has no address, so that the whole is read and written for it.
    Part(Rc<Place>, Step),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Index(Value),
    Swizzle(Components),
    /// What a cast to a smaller vector or matrix keeps.
    Corner,
    /// A bit field of an integer.
    Bits(Bits),
}

impl Step {
    /// Where a component of a swizzle or corner lies in the whole.
    pub fn position(self, whole: Shape, part: Shape, lane: u32) -> u32 {
        if let Self::Swizzle(components) = self {
            components[lane as usize].into()
        } else {
            whole.source_of(part, lane)
        }
    }
}

impl Place {
    pub fn new(ty: Ty, home: Home) -> Self {
        Self { ty, home }
    }

    pub fn uniform(self) -> Option<Uniform> {
        if let Home::Uniform(uniform) = self.home { Some(uniform) } else { None }
    }

    /// The value or pointer that it is, as a call takes it.
    pub fn operand(&self) -> Value {
        match self.home {
            Home::Value(value) | Home::Pointer(value, _) | Home::Payload(value, _) => value,
            _ => super::expressions::NOTHING,
        }
    }

    /// Lists every value of the IR that it is made of.
    pub fn list_values<'a>(&'a mut self, values: &mut Vec<&'a mut Value>) {
        match &mut self.home {
            Home::Value(value) | Home::Pointer(value, _) | Home::Payload(value, _) => values.push(value),
            Home::Row(row) => Rc::make_mut(row).list_values(values),
            Home::Buffer(address) => values.push(&mut address.pointer),
            Home::Texel(texel) => texel.list_values(values),
            Home::Resource(reference) => reference.list_values(values),
            Home::Port(cursor) => cursor.list_values(values),
            Home::Part(whole, step) => {
                Rc::make_mut(whole).list_values(values);
                if let Step::Index(index) = step {
                    values.push(index);
                }
            }
            Home::Bundle(bundle) => {
                if let Some(numbers) = &mut Rc::make_mut(bundle).numbers {
                    values.extend(&mut numbers.rows);
                }
            }
            // These are made of declarations alone.
            Home::Uniform(_) | Home::Shadowed(..) | Home::Empty => {}
        }
    }

    /// The place beneath every part without an address.
    pub fn whole(&self) -> &Self {
        if let Home::Part(whole, _) = &self.home { whole.whole() } else { self }
    }

    /// Whether it lives outside the invocation, and stays the same while the shader runs.
    pub fn is_fixed(&self) -> bool {
        match &self.home {
            Home::Buffer(address) => !address.is_writable,
            Home::Port(cursor) => cursor.is_readable,
            Home::Pointer(_, space) | Home::Payload(_, space) => *space == Space::Payload,
            Home::Resource(_) | Home::Bundle(_) => true,
            _ => false,
        }
    }

    /// Whether other threads may write it.
    pub fn is_shared_by_threads(&self) -> bool {
        match &self.home {
            Home::Buffer(address) => address.is_writable,
            Home::Pointer(_, space) | Home::Payload(_, space) => matches!(space, Space::Shared | Space::Record),
            _ => false,
        }
    }
}

impl Converter<'_> {
    pub(super) fn variable(&mut self, ty: Ty) -> Result<Place> {
        let data = self.ty(ty)?;
        Ok(Place::new(ty, Home::Pointer(self.b.variable(data)?, Space::Local)))
    }

    /// A new variable that holds `value`.
    pub(super) fn spilled(&mut self, ty: Ty, value: Value) -> Result<Place> {
        let variable = self.variable(ty)?;
        self.store(&variable, value).map(|()| variable)
    }

    /// The field at a position of a struct.
    pub(super) fn field(&mut self, whole: &Place, position: u32) -> Result<Place> {
        let Ty::Struct(id) = whole.ty else { bail!("`{}` has no fields", self.types.display(whole.ty)) };
        let (declared, field) = (&self.types.structs[id], &self.types.structs[id].fields[position as usize]);
        let Some(bits) = field.bits else { return self.member(whole, field.member, field.ty) };
        let storage = declared.members().nth(field.member as usize).map_or(field.ty, |first| first.ty);
        let storage = self.member(whole, field.member, storage)?;
        self.part(storage, Step::Bits(bits), field.value_type())
    }

    /// The storage of a field, which bit fields share.
    pub(super) fn member(&mut self, whole: &Place, member: u32, ty: Ty) -> Result<Place> {
        let home = match &whole.home {
            &Home::Value(value) => Home::Value(self.b.extract(value, member)?),
            &Home::Pointer(pointer, space) => Home::Pointer(self.b.access(pointer, member)?, space),
            &Home::Payload(_, space) => return self.payload_member(whole, space, member, ty),
            &Home::Buffer(address) => Home::Buffer(self.member_at(address, whole.ty, member, ty)?),
            Home::Bundle(bundle) => return self.bundle_member(bundle, whole.ty, member, ty),
            Home::Port(cursor) => Home::Port(cursor.member(member)),
            Home::Empty => Home::Empty,
            _ => Home::Part(Rc::new(whole.clone()), Step::Index(member.into())),
        };
        Ok(Place { ty, home })
    }

    /// The part of type `ty` that a step leads to.
    pub(super) fn part(&mut self, whole: Place, step: Step, ty: Ty) -> Result<Place> {
        let shape = whole.ty.numeric().map(|numeric| numeric.shape);
        let home = match (&whole.home, step) {
            _ if self.types.is_empty_array(whole.ty) => Home::Empty,
            (&Home::Value(value), _) => Home::Value(self.extract(value, whole.ty, step, ty)?),
            (Home::Part(inner, Step::Swizzle(outer)), Step::Swizzle(picked)) => {
                let composed = Components::new(picked.iter().map(|&position| outer[usize::from(position)]));
                return self.part((**inner).clone(), Step::Swizzle(composed.unwrap_or(picked)), ty);
            }
            (Home::Part(inner, Step::Swizzle(outer)), Step::Index(index))
                if let Some(&position) = index.as_u32().and_then(|index| outer.get(index as usize)) =>
            {
                return self.component((**inner).clone(), position.into());
            }
            (_, Step::Swizzle(components)) if components.len() == 1 => {
                return self.component(whole, components[0].into());
            }
            (_, Step::Index(_)) if shape == Some(Shape::Vector(1)) => whole.home,
            (&Home::Pointer(pointer, space), Step::Index(index)) => {
                Home::Pointer(self.b.access(pointer, index)?, space)
            }
            (&Home::Payload(_, space), Step::Index(index)) => return self.payload_element(&whole, space, index, ty),
            (Home::Row(row), Step::Index(index)) => return self.component_of_row(row, index),
            (&Home::Buffer(address), Step::Index(index)) => match self.element_at(address, whole.ty, index)? {
                Some(element) => Home::Buffer(element),
                None => Home::Part(Rc::new(whole), step),
            },
            (&Home::Resource(reference), Step::Index(index)) => Home::Resource(self.resource_at(reference, ty, index)?),
            (Home::Bundle(bundle), Step::Index(index)) => return self.bundle_element(bundle, index, ty),
            (Home::Port(cursor), Step::Index(index)) if shape.is_none() => {
                Home::Port(self.port_at(cursor, whole.ty, index)?)
            }
            (Home::Empty, _) => Home::Empty,
            _ => Home::Part(Rc::new(whole), step),
        };
        Ok(Place { ty, home })
    }

    /// One scalar of a scalar, vector or matrix, counted row by row.
    pub(super) fn component(&mut self, whole: Place, position: u32) -> Result<Place> {
        let Some((element, _)) = whole.ty.numeric().and_then(|numeric| numeric.elements()) else { return Ok(whole) };
        let (index, rest) = (position / element.count(), position % element.count());
        let part = self.part(whole, Step::Index(index.into()), element.into())?;
        self.component(part, rest)
    }
}
