//! Pointers into uniform and storage buffers, as byte offsets by naga's layout.

use std::borrow::Cow;

use dixel_ir::{Result, Type, Value, bail, ensure, limits};
use dixel_spec::rows::ROW_BYTES;
use naga::{Handle, TypeInner, proc::Alignment};

use crate::{translator::Translator, types::length};

#[derive(Clone, Copy)]
pub struct BufferPointer {
    pub buffer: Value,
    is_uniform: bool,
    pub restricts_indexing: bool,
    /// The address is the sum of these three. Rows spare a constant buffer the search for a component.
    rows: Option<Value>,
    bytes: Option<Value>,
    constant: u32,
}

impl BufferPointer {
    pub fn storage(buffer: Value, start: Option<Value>) -> Self {
        Self { buffer, is_uniform: false, restricts_indexing: false, rows: None, bytes: start, constant: 0 }
    }

    pub fn uniform(buffer: Value, restricts_indexing: bool) -> Self {
        Self { buffer, is_uniform: true, restricts_indexing, rows: None, bytes: None, constant: 0 }
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }
}

/// The bytes from one element of a vector, matrix or array to the next.
fn stride(composite: &TypeInner) -> Result<u32> {
    match *composite {
        TypeInner::Vector { scalar, .. } => Ok(scalar.width.into()),
        TypeInner::Matrix { rows, scalar, .. } => Ok(Alignment::from(rows) * u32::from(scalar.width)),
        TypeInner::Array { stride, .. } => Ok(stride),
        _ => bail!("only vectors, matrices and arrays have elements"),
    }
}

/// An offset, a layout, and the type's handle if it has one.
type Part<'a> = (u32, Cow<'a, TypeInner>, Option<Handle<naga::Type>>);

impl<'a> Translator<'a> {
    pub fn buffer_member(&self, pointer: BufferPointer, composite: &TypeInner, index: u32) -> Result<BufferPointer> {
        Ok(pointer.plus(match composite {
            TypeInner::Struct { members, .. } => members[index as usize].offset,
            _ => stride(composite)?.wrapping_mul(index),
        }))
    }

    pub fn buffer_element(
        &mut self,
        mut pointer: BufferPointer,
        composite: &TypeInner,
        index: Value,
    ) -> Result<BufferPointer> {
        let stride = stride(composite)?;
        let by_rows = pointer.is_uniform && stride.is_multiple_of(ROW_BYTES);
        let (sum, step) = if by_rows { (&mut pointer.rows, stride / ROW_BYTES) } else { (&mut pointer.bytes, stride) };
        let scaled = self.b.mul(index, step)?;
        *sum = Some(sum.map_or(Ok(scaled), |sum| self.b.add(sum, scaled))?);
        Ok(pointer)
    }

    pub fn buffer_offset(&mut self, pointer: BufferPointer) -> Result<Value> {
        pointer.bytes.map_or(Ok(pointer.constant.into()), |bytes| self.b.add(bytes, pointer.constant))
    }

    /// A column, element or member, unless `ty` has no more or is moved whole.
    fn part(&self, ty: &TypeInner, index: u32) -> Result<Option<Part<'a>>> {
        let named = |offset, ty: Handle<naga::Type>| (offset, Cow::Borrowed(&self.module.types[ty].inner), Some(ty));
        Ok(match *ty {
            TypeInner::Matrix { columns, rows, scalar } if index < columns.into() => {
                Some((index * stride(ty)?, Cow::Owned(TypeInner::Vector { size: rows, scalar }), None))
            }
            TypeInner::Array { base, size, stride } if index < length(size)? => Some(named(index * stride, base)),
            TypeInner::Struct { ref members, .. } => {
                members.get(index as usize).map(|member| named(member.offset, member.ty))
            }
            _ => None,
        })
    }

    /// `ty` is the layout of `result`.
    pub fn load_from_buffer(&mut self, pointer: BufferPointer, ty: &TypeInner, result: Type) -> Result<Value> {
        let mut values = Vec::new();
        while let Some((offset, part, handle)) = self.part(ty, values.len() as u32)? {
            ensure!(
                values.len() < limits::OPERANDS,
                Limit,
                "an array of over {} elements cannot be read as a whole",
                limits::OPERANDS
            );
            let part_type = match handle {
                Some(handle) => self.ty(handle)?,
                None => self.ty_of(&part, None)?,
            };
            values.push(self.load_from_buffer(pointer.plus(offset), &part, part_type)?);
        }
        if values.is_empty() {
            let offset = self.buffer_offset(pointer)?;
            return self.b.buffer_load(result, pointer.buffer, offset, pointer.rows);
        }
        self.b.construct(result, &values)
    }

    pub fn store_to_buffer(&mut self, pointer: BufferPointer, ty: &TypeInner, value: Value) -> Result<()> {
        let mut index = 0;
        while let Some((offset, part, _)) = self.part(ty, index)? {
            self.b.extract(value, index).and_then(|value| self.store_to_buffer(pointer.plus(offset), &part, value))?;
            index += 1;
        }
        if index > 0 {
            return Ok(());
        }
        let offset = self.buffer_offset(pointer)?;
        self.b.buffer_store(pointer.buffer, offset, value, None)
    }

    /// How many elements fit between `pointer` and the end of the buffer's view.
    pub fn array_length(&mut self, pointer: BufferPointer, array: &TypeInner) -> Result<Value> {
        let (pointer, stride) = match array {
            TypeInner::Struct { members, .. } if !members.is_empty() => {
                let last = &members[members.len() - 1];
                (pointer.plus(last.offset), stride(&self.module.types[last.ty].inner)?)
            }
            _ => (pointer, stride(array)?),
        };
        let bytes = self.b.size(pointer.buffer, None)?;
        let bytes = self.b.sub(bytes, pointer.constant)?;
        self.b.div(bytes, stride)
    }
}
