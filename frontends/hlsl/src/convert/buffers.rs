//! Addresses in constant, raw and structured buffers.

use dixel_ir::{Result, Type, Value, ensure};
use dixel_spec::rows::ROW_BYTES;

use super::{Converter, types::numeric_type};
use crate::{
    layout::Rules,
    types::{Numeric, Shape, Ty},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub buffer: Value,
    pub rules: Rules,
    pub is_writable: bool,
    /// In bytes.
    pub offset: u32,
    /// A `u32` to add: rows under the rules of constant buffers, and bytes otherwise.
    pub computed: Option<Value>,
    /// A structured buffer's element.
    pub element: Option<Value>,
    /// The bytes between components that do not follow each other, as in a row of a matrix that is stored by columns.
    pub spacing: Option<u32>,
}

impl Address {
    pub fn new(buffer: Value, rules: Rules) -> Self {
        Self { buffer, rules, is_writable: false, offset: 0, computed: None, element: None, spacing: None }
    }

    pub fn list_values<'a>(&'a mut self, values: &mut Vec<&'a mut Value>) {
        values.push(&mut self.buffer);
        values.extend(&mut self.computed);
        values.extend(&mut self.element);
    }

    fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), spacing: None, ..self }
    }
}

impl Converter<'_> {
    /// An index as a `u32`, whichever sign it has.
    pub(super) fn unsigned(&mut self, index: Value) -> Result<Value> {
        match index.0.as_u32() {
            Some(known) => Ok(known.into()),
            None if self.b.type_of(index) == Some(Type::U32) => Ok(index),
            None => self.b.convert(Type::U32, index),
        }
    }

    /// `outer + index * scale`, as a `u32`.
    pub(super) fn stepped(&mut self, outer: Option<Value>, index: Value, scale: u32) -> Result<Value> {
        let index = self.unsigned(index)?;
        let scaled = match index.0.as_u32() {
            Some(known) => known.wrapping_mul(scale).into(),
            None if scale == 1 => index,
            None => self.b.mul(index, scale)?,
        };
        match outer.map(|outer| (outer, outer.0.as_u32().zip(scaled.0.as_u32()))) {
            Some((_, Some((outer, scaled)))) => Ok(outer.wrapping_add(scaled).into()),
            Some((outer, None)) => self.b.add(outer, scaled),
            None => Ok(scaled),
        }
    }

    pub(super) fn member_at(&self, address: Address, whole: Ty, member: u32) -> Address {
        let Ty::Struct(id) = whole else { return address };
        address.plus(self.layouts.of_struct(id, address.rules).offsets[member as usize])
    }

    /// In a constant buffer DXC reads a matrix from the start of a row, even if it has placed it further on.
    fn as_read(&mut self, address: Address, ty: Ty) -> Address {
        let skipped = address.offset % ROW_BYTES;
        if address.rules != Rules::Rows || !ty.is_matrix() || skipped == 0 {
            return address;
        }
        self.warn_of_fault(format_args!("this matrix is read {skipped} bytes before its offset; make it a vector"));
        Address { offset: address.offset - skipped, ..address }
    }

    /// In a constant buffer DXC steps over one row for each vector of a matrix, though a 64-bit one may take two.
    fn array_stride(&mut self, address: Address, element: Ty) -> u32 {
        let placed = self.layouts.stride(element, address.rules);
        let read = match self.types.innermost(element) {
            (Ty::Numeric(matrix), Some(count)) if address.rules == Rules::Rows && Ty::from(matrix).is_matrix() => {
                count.saturating_mul(self.layouts.vectors(matrix).1 * ROW_BYTES)
            }
            _ => placed,
        };
        if read != placed {
            self.warn_of_fault(format_args!("these elements are read {read} bytes apart, but lie {placed} apart"));
        }
        read
    }

    /// In a constant buffer DXC steps over two rows for each vector of a 64-bit matrix, though it may take only one.
    fn vector_stride(&mut self, address: Address, matrix: Numeric) -> u32 {
        let (vector, count) = self.layouts.vectors(matrix);
        let placed = self.layouts.stride(vector.into(), address.rules);
        if address.rules == Rules::Rows && matrix.scalar.bytes() == 8 && count > 1 && placed == ROW_BYTES {
            self.warn_of_fault("the vectors of this matrix are read 32 bytes apart, but lie 16 apart");
            return 2 * ROW_BYTES;
        }
        address.spacing.map_or(placed, |spacing| spacing * vector.count())
    }

    /// An array's element, a matrix's row or a vector's component. `None` if it has no address.
    pub(super) fn element_at(&mut self, address: Address, whole: Ty, index: Value) -> Result<Option<Address>> {
        let address = self.as_read(address, whole);
        let (stride, spacing) = match (whole, self.types.arithmetic(whole)) {
            (Ty::Array(id), _) => (self.array_stride(address, self.types.arrays[id].element), None),
            (_, Some(matrix @ Numeric { shape: Shape::Matrix(..), .. })) => {
                // DXC's stride depends on whether its optimiser has found the index to be constant.
                let has_wide_rows = address.rules == Rules::Rows && matrix.scalar.bytes() == 8;
                ensure!(
                    !has_wide_rows || self.layouts.vectors(matrix).1 == 1 || index.0.as_u32().is_some(),
                    "a 64-bit matrix in a constant buffer takes only a literal index; copy it to a variable first"
                );
                let between_vectors = self.vector_stride(address, matrix);
                if self.layouts.is_row_major(matrix) {
                    (between_vectors, address.spacing)
                } else {
                    (address.spacing.unwrap_or(matrix.scalar.bytes()), Some(between_vectors))
                }
            }
            (_, vector) => (address.spacing.unwrap_or(vector.map_or(0, |vector| vector.scalar.bytes())), None),
        };
        let unit = if address.rules == Rules::Rows { ROW_BYTES } else { 1 };
        Ok(match index.0.as_u32() {
            Some(known) => Some(Address { spacing, ..address.plus(known.wrapping_mul(stride)) }),
            None if stride % unit != 0 => None,
            None => Some(Address {
                computed: Some(self.stepped(address.computed, index, stride / unit)?),
                spacing,
                ..address
            }),
        })
    }

    /// Where some components of a vector start, if they follow each other.
    pub(super) fn run_at(&self, address: Address, whole: Ty, components: &[u8]) -> Option<Address> {
        let vector =
            whole.numeric().filter(|whole| matches!(whole.shape, Shape::Vector(_)) && address.spacing.is_none())?;
        let is_run = components.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        is_run.then(|| address.plus(u32::from(components[0]) * vector.scalar.bytes()))
    }

    /// The `offset` and `element` operands of the IR's operations on buffers.
    pub(super) fn operands_of(&mut self, address: Address) -> Result<(Value, Option<Value>)> {
        Ok(match (address.rules, address.computed) {
            (Rules::Rows, rows) => (address.offset.into(), rows),
            (_, Some(bytes)) if address.offset == 0 => (bytes, address.element),
            (_, bytes) => (self.stepped(bytes, address.offset.into(), 1)?, address.element),
        })
    }

    /// The vectors or scalars that lie whole in the buffer: their type, how many there are, and how far apart.
    fn pieces(&mut self, address: Address, ty: Numeric) -> (Numeric, u32, u32) {
        match (address.spacing, self.layouts.vectors(ty)) {
            (Some(spacing), _) => (ty.shaped(Shape::Scalar), ty.count(), spacing),
            (None, (vector, count)) => (vector, count, self.vector_stride(address, ty)),
        }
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

    pub(super) fn load_at(&mut self, address: Address, ty: Numeric) -> Result<Value> {
        let address = self.as_read(address, ty.into());
        let ((piece, count, stride), mut loaded) = (self.pieces(address, ty), [Value::from(0); 16]);
        for (index, loaded) in (0..count).zip(&mut loaded) {
            let (offset, element) = self.operands_of(address.plus(index * stride))?;
            *loaded = self.b.buffer_load(numeric_type(piece), address.buffer, offset, element)?;
            self.last_load = Some(*loaded);
        }
        self.of_vectors(&loaded[..count as usize], ty)
    }

    pub(super) fn store_at(&mut self, address: Address, ty: Numeric, value: Value) -> Result<()> {
        let ((_, count, stride), stored) = (self.pieces(address, ty), self.oriented(value, ty)?);
        for index in 0..count {
            let piece = if count > 1 || matches!(ty.shape, Shape::Matrix(..)) {
                self.b.extract(stored, index)?
            } else {
                stored
            };
            let (offset, element) = self.operands_of(address.plus(index * stride))?;
            self.b.buffer_store(address.buffer, offset, piece, element)?;
        }
        Ok(())
    }
}
