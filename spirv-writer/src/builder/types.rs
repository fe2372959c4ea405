//! Types and constants. Each is declared once, when it is first asked for.

use dixel_ir::{Literal, Numeric, Scalar};
use spirv::{Capability, Decoration, Op, StorageClass};

use super::{Builder, Id, Val, Word};

pub const BOOL: Numeric = scalar_type(Scalar::Bool);
pub const I32: Numeric = scalar_type(Scalar::I32);
pub const U32: Numeric = scalar_type(Scalar::U32);
pub const F32: Numeric = scalar_type(Scalar::F32);

const fn scalar_type(scalar: Scalar) -> Numeric {
    Numeric { scalar, rows: 1, columns: 0 }
}

/// Numeric types that are made from another.
pub trait Shaped: Copy {
    /// The vector of this many of its scalars.
    fn times(self, count: u32) -> Numeric;

    fn single(self) -> Numeric {
        self.times(1)
    }
}

impl Shaped for Scalar {
    fn times(self, count: u32) -> Numeric {
        Numeric { scalar: self, rows: count as u16, columns: 0 }
    }
}

impl Shaped for Numeric {
    fn times(self, count: u32) -> Numeric {
        self.scalar.times(count)
    }
}

impl Builder {
    /// What a scalar is in SPIR-V. One of minimum precision has 32 bits.
    pub fn physical(&self, scalar: Scalar) -> Scalar {
        match scalar {
            _ if self.has_native_16bit_types => scalar,
            Scalar::I16 => Scalar::I32,
            Scalar::U16 => Scalar::U32,
            Scalar::F16 => Scalar::F32,
            _ => scalar,
        }
    }

    pub fn is_relaxed(&self, scalar: Scalar) -> bool {
        self.physical(scalar) != scalar
    }

    /// A type that is equal to any other with these operands.
    pub fn plain_type(&mut self, op: Op, operands: &[u32]) -> Id {
        self.intern(op, None, operands, 0).0
    }

    /// Gives the id, and whether it is new. `variant` tells apart those that will be decorated differently.
    fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[impl Word], variant: u32) -> (Id, bool) {
        let key = words![op, ty.map_or(0, Id::word), variant].into_iter().chain(operands.iter().map(|it| it.word()));
        if let Some(known) = self.declared.find(key) {
            return (known, false);
        }
        let id = self.declare(op, ty, operands);
        self.declared.insert(id);
        (id, true)
    }

    /// A type or constant that is unlike any other.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[impl Word]) -> Id {
        let id = self.id();
        match ty {
            Some(ty) => self.sections.globals.push_parts(op, &words![ty, id], operands),
            None => self.sections.globals.push_parts(op, &words![id], operands),
        }
        id
    }

    /// A matrix must be of floats, with at least two rows and columns.
    pub fn ty(&mut self, ty: Numeric) -> Id {
        if ty.is_matrix() {
            let column = self.ty(ty.times(ty.rows.into()));
            return self.plain_type(Op::TypeMatrix, &words![column, u32::from(ty.columns)]);
        }
        if ty.rows > 1 {
            let component = self.ty(ty.single());
            return self.plain_type(Op::TypeVector, &words![component, u32::from(ty.rows)]);
        }
        let scalar = self.physical(ty.scalar);
        match scalar {
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
        }
        match scalar {
            Scalar::Bool => self.plain_type(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.plain_type(Op::TypeFloat, &[scalar.bits()]),
            _ => self.plain_type(Op::TypeInt, &words![scalar.bits(), scalar.is_signed()]),
        }
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.plain_type(Op::TypePointer, &words![class, pointee])
    }

    /// A struct without a layout. `variant` tells apart those with the same members.
    pub fn struct_type(&mut self, name: &str, members: &[Id], variant: u32) -> Id {
        let (id, is_new) = self.intern(Op::TypeStruct, None, members, variant);
        if is_new {
            self.name(id, name);
        }
        id
    }

    /// An array without a layout. It has no length if that is not known.
    pub fn array_type(&mut self, element: Id, length: Option<u32>) -> Id {
        self.array_variant(element, length, 0).0
    }

    /// An array in a buffer.
    pub fn strided_array_type(&mut self, element: Id, length: Option<u32>, stride: u32) -> Id {
        let (id, is_new) = self.array_variant(element, length, stride.wrapping_add(1));
        if is_new {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        id
    }

    fn array_variant(&mut self, element: Id, length: Option<u32>, variant: u32) -> (Id, bool) {
        match length.map(|length| self.word(length).id) {
            Some(length) => self.intern(Op::TypeArray, None, &[element, length], variant),
            None => self.intern(Op::TypeRuntimeArray, None, &[element], variant),
        }
    }

    /// The words of a number, as `OpConstant` takes them. `bits` are those of the IR's scalar.
    fn encode(&self, scalar: Scalar, bits: u64) -> ([u32; 2], usize) {
        let bits = match scalar {
            Scalar::I16 => bits as i16 as u64,
            Scalar::F16 if self.is_relaxed(scalar) => {
                (Literal::from_bits(scalar, bits).to_f64() as f32).to_bits().into()
            }
            _ => bits,
        };
        ([bits as u32, (bits >> 32) as u32], if scalar.bits() == 64 { 2 } else { 1 })
    }

    pub fn constant(&mut self, literal: Literal) -> Val {
        let ty = literal.scalar.single();
        let type_id = Some(self.ty(ty));
        let (words, count) = self.encode(literal.scalar, literal.bits());
        let (op, operands) = match (literal.scalar, literal.bits()) {
            (Scalar::Bool, 0) => (Op::ConstantFalse, &[][..]),
            (Scalar::Bool, _) => (Op::ConstantTrue, &[][..]),
            _ => (Op::Constant, &words[..count]),
        };
        Val { id: self.intern(op, type_id, operands, 0).0, ty }
    }

    pub fn specialisation_constant(&mut self, default: Literal) -> Val {
        let ty = default.scalar.single();
        let type_id = Some(self.ty(ty));
        let (words, count) = self.encode(default.scalar, default.bits());
        let (op, operands) = match (default.scalar, default.bits()) {
            (Scalar::Bool, 0) => (Op::SpecConstantFalse, &[][..]),
            (Scalar::Bool, _) => (Op::SpecConstantTrue, &[][..]),
            _ => (Op::SpecConstant, &words[..count]),
        };
        Val { id: self.declare(op, type_id, operands), ty }
    }

    pub fn word(&mut self, value: u32) -> Val {
        self.integer(U32, value.into())
    }

    /// The integer or `bool` with these bits in each component.
    pub fn integer(&mut self, ty: Numeric, bits: u64) -> Val {
        self.repeated(Literal::from_bits(ty.scalar, bits), ty)
    }

    /// The number nearest to `value` in each component.
    pub fn number(&mut self, ty: Numeric, value: f64) -> Val {
        self.repeated(Literal::nearest(ty.scalar, value), ty)
    }

    fn repeated(&mut self, literal: Literal, ty: Numeric) -> Val {
        let component = self.constant(literal);
        if ty.rows == 1 {
            return component;
        }
        let type_id = self.ty(ty);
        Val { id: self.composite_constant(type_id, &[component.id; 4][..ty.rows.into()]), ty }
    }

    pub fn composite_constant(&mut self, ty: Id, parts: &[Id]) -> Id {
        self.intern(Op::ConstantComposite, Some(ty), parts, 0).0
    }
}
