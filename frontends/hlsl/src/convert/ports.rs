//! Reading and writing a shader's inputs and outputs.

use std::rc::Rc;

use dixel_ir::{Result, Value, Varying, bail, ensure, op::Op};

use super::{
    Converter,
    place::{Home, Place},
};
use crate::types::{Numeric, Shape, Ty};

/// What a parameter of a shader, or a member of one, is connected to. The arrays around it give it rows.
#[derive(PartialEq, Eq, Hash)]
pub enum Port {
    Varying {
        id: Varying,
        has_rows: bool,
        is_precise: bool,
    },
    /// A system value that an operation gives, in this type.
    System(Op, Numeric),
    /// The vertices of a mesh's primitive.
    Indices,
    Struct(Vec<Rc<Port>>),
    /// An array of render targets, each of which is a varying of its own. It is only ever written whole.
    Targets(Vec<Rc<Port>>),
}

/// A place among the inputs or outputs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cursor {
    port: Rc<Port>,
    row: Option<Value>,
    vertex: Option<Value>,
    /// Whether the next index picks a vertex, control point or primitive.
    awaits_vertex: bool,
    pub is_readable: bool,
    pub stream: u32,
}

/// An operation that reads an input in a way of its own, and the sample, offset or vertex that it takes.
#[derive(Clone, Copy)]
pub struct Interpolant {
    pub op: Op,
    pub operand: Option<Value>,
}

impl Cursor {
    pub fn new(port: Port, awaits_vertex: bool, is_readable: bool, stream: u32) -> Self {
        Self { port: Rc::new(port), row: None, vertex: None, awaits_vertex, is_readable, stream }
    }

    pub fn list_values<'a>(&'a mut self, values: &mut Vec<&'a mut Value>) {
        values.extend(&mut self.row);
        values.extend(&mut self.vertex);
    }

    pub fn member(&self, member: u32) -> Self {
        match &*self.port {
            Port::Struct(members) => Self { port: members[member as usize].clone(), ..self.clone() },
            _ => self.clone(),
        }
    }
}

impl Converter<'_> {
    pub(super) fn port_at(&mut self, array: &Cursor, ty: Ty, index: Value) -> Result<Cursor> {
        if array.awaits_vertex {
            return Ok(Cursor { vertex: Some(index), awaits_vertex: false, ..array.clone() });
        }
        if let (Port::Targets(targets), Some(known)) = (&*array.port, index.as_u32()) {
            return Ok(Cursor { port: targets[known as usize].clone(), ..array.clone() });
        }
        let length = self.types.length(ty).unwrap_or(1);
        Ok(Cursor { row: Some(self.row_within(array.row, length, index)?), ..array.clone() })
    }

    fn row_within(&mut self, outer: Option<Value>, length: u32, index: Value) -> Result<Value> {
        let index = self.unsigned(index)?;
        outer.map_or(Ok(index), |outer| self.stepped(Some(index), outer, length))
    }

    pub(super) fn read_port(&mut self, cursor: &Cursor, ty: Ty, how: Option<Interpolant>) -> Result<Value> {
        ensure!(cursor.is_readable, "this output can be written, but not read");
        let ty = self.in_port(self.number(ty)?);
        let (id, has_rows) = match *cursor.port {
            Port::Varying { id, has_rows, .. } => (id, has_rows),
            Port::System(op, given) if how.is_none() => {
                return self.op(op, &[]).and_then(|value| self.convert_numbers(value, given, ty));
            }
            _ => bail!("this system value cannot be interpolated"),
        };
        let count = self.layouts.vectors(ty).1;
        let vectors = (0..count).map(|vector| {
            let row = has_rows.then(|| self.row_within(cursor.row, count, vector.into())).transpose()?;
            match how {
                None => self.b.read_at(id, row, cursor.vertex),
                Some(Interpolant { op: Op::ReadAtSample, operand: Some(sample) }) => {
                    self.b.read_at_sample(id, sample, row)
                }
                Some(Interpolant { op: Op::ReadAtOffset, operand: Some(offset) }) => {
                    self.b.read_at_offset(id, offset, row)
                }
                Some(Interpolant { operand: None, .. }) => self.b.read_at_centroid(id, row),
                Some(Interpolant { operand: vertex, .. }) => self.b.read_at(id, row, vertex),
            }
        });
        let vectors = vectors.collect::<Result<Vec<_>>>()?;
        self.of_vectors(&vectors, ty)
    }

    pub(super) fn interpolate(&mut self, place: &Place, how: Interpolant) -> Result<Value> {
        match &place.home {
            Home::Port(cursor) => self.read_port(cursor, place.ty, Some(how)),
            Home::Part(whole, step) => {
                self.interpolate(whole, how).and_then(|value| self.extract(value, whole.ty, *step, place.ty))
            }
            _ => bail!("only an input of the shader that is never assigned can be evaluated this way"),
        }
    }

    pub(super) fn write_port(&mut self, cursor: &Cursor, ty: Ty, value: Value) -> Result<()> {
        let ty = self.in_port(self.number(ty)?);
        let (id, has_rows, is_precise) = match (&*cursor.port, cursor.vertex) {
            (&Port::Varying { id, has_rows, is_precise }, _) if !cursor.is_readable => (id, has_rows, is_precise),
            (Port::Indices, Some(primitive)) => return self.b.write_indices(primitive, value),
            _ => bail!("an input of the shader cannot be changed here"),
        };
        let (count, stored) = (self.layouts.vectors(ty).1, self.oriented(value, ty)?);
        (0..count).try_for_each(|vector| {
            let row = has_rows.then(|| self.row_within(cursor.row, count, vector.into())).transpose()?;
            let value = if matches!(ty.shape, Shape::Matrix(..)) { self.b.extract(stored, vector)? } else { stored };
            let write = |this: &mut Self| this.b.write_at(id, value, row, cursor.vertex);
            if is_precise { self.precisely(true, write) } else { write(self) }
        })
    }

    /// Whether a part of what a place holds can be written on its own.
    pub(super) fn has_lanes(place: &Place) -> bool {
        matches!(&place.home, Home::Port(cursor) if matches!(*cursor.port, Port::Varying { .. }))
            || matches!(&place.home, Home::Part(whole, _) if Self::has_lanes(whole))
    }
}
