use super::Builder;
use crate::{Result, Type, Value, op::Op};

/// Variables, composite values and conversions.
///
/// An index is an `i32` or `u32`, and a constant for a struct. Past the end, a constant index is an error, and a
/// computed one reaches something unspecified.
impl Builder {
    /// A pointer to a new variable. Its contents are unspecified until they are stored.
    pub fn variable(&mut self, ty: Type) -> Result<Value> {
        let pointer = self.pointer_type(ty, crate::Space::Local)?;
        self.push(Op::Variable, pointer, &[])
    }

    /// A pointer to a member, element, column or component of what `pointer` points to.
    pub fn access(&mut self, pointer: Value, index: impl Into<Value>) -> Result<Value> {
        self.push(Op::Access, Type::VOID, &[pointer, index.into()])
    }

    /// Reads through a pointer.
    pub fn load(&mut self, pointer: Value) -> Result<Value> {
        self.push_inline(Op::Load, Type::VOID, &[pointer])
    }

    /// Writes through a pointer.
    pub fn store(&mut self, pointer: Value, value: impl Into<Value>) -> Result<()> {
        self.store_value(pointer, value.into())
    }

    fn store_value(&mut self, pointer: Value, value: Value) -> Result<()> {
        self.push_inline(Op::Store, Type::VOID, &[pointer, value]).map(drop)
    }

    /// Writes what one pointer points to through another, as a load and a store would. A long copy becomes a loop.
    pub fn copy(&mut self, to: Value, from: Value) -> Result<()> {
        self.effect(Op::Copy, &[to, from])
    }

    /// A value whose numbers are all zero. Any resources or ray queries in it are unspecified.
    pub fn zero(&mut self, ty: Type) -> Result<Value> {
        self.push(Op::Zero, ty, &[])
    }

    /// An array or struct from its elements. A vector or matrix is filled, column by column, with the scalars of
    /// `parts`, or with copies of one scalar.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Result<Value> {
        self.push(Op::Construct, ty, parts)
    }

    /// A member, element, column or component.
    pub fn extract(&mut self, composite: Value, index: impl Into<Value>) -> Result<Value> {
        self.extract_value(composite, index.into())
    }

    fn extract_value(&mut self, composite: Value, index: Value) -> Result<Value> {
        self.push_inline(Op::Extract, Type::VOID, &[composite, index])
    }

    /// A copy of `composite` with one member, element, column or component replaced.
    pub fn insert(&mut self, composite: Value, index: impl Into<Value>, element: impl Into<Value>) -> Result<Value> {
        self.push(Op::Insert, Type::VOID, &[composite, index.into(), element.into()])
    }

    /// A vector of 1 to 4 components of a scalar or vector.
    pub fn swizzle(&mut self, vector: Value, components: &[u32]) -> Result<Value> {
        let operands = [vector].into_iter().chain(components.iter().map(|&component| component.into()));
        self.push_all(Op::Swizzle, Type::VOID, operands)
    }

    /// Chooses between two values by one `bool`, or between their components by as many.
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Result<Value> {
        self.push(Op::Select, Type::VOID, &[condition.into(), if_true.into(), if_false.into()])
    }

    /// Converts each component as C does. A float outside an integer's range gives something unspecified.
    ///
    /// A resource converts to a type that differs only in how coherent it is. It stays as coherent as it starts out.
    pub fn convert(&mut self, ty: Type, value: impl Into<Value>) -> Result<Value> {
        self.push(Op::Convert, ty, &[value.into()])
    }

    /// The same bits as another scalar or vector type. Lower components hold lower bits.
    pub fn bitcast(&mut self, ty: Type, value: impl Into<Value>) -> Result<Value> {
        self.push(Op::Bitcast, ty, &[value.into()])
    }

    /// The product of two matrices, of a matrix and a column vector, or of a row vector and a matrix.
    pub fn matrix_multiply(&mut self, left: Value, right: Value) -> Result<Value> {
        self.push(Op::MatrixMultiply, Type::VOID, &[left, right])
    }

    /// A matrix's rows as columns.
    pub fn transpose(&mut self, matrix: Value) -> Result<Value> {
        self.push(Op::Transpose, Type::VOID, &[matrix])
    }

    /// The bytes of a `u32` as four 16-bit or 32-bit integers, sign-extended if `ty` is signed.
    pub fn unpack_4x8(&mut self, ty: Type, packed: impl Into<Value>) -> Result<Value> {
        self.push(Op::Unpack4x8, ty, &[packed.into()])
    }
}
