//! Types. Scalars, vectors and matrices are spelled out in their ids; the rest index the table of types.

use std::fmt;

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Self; 10] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    pub fn name(self) -> &'static str {
        ["bool", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"][self as usize]
    }

    /// The width in memory, where a bool takes 32 bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    /// The unsigned integer of the same width.
    pub fn unsigned(self) -> Self {
        [Self::U16, Self::U32, Self::U64][self.bits() as usize / 32]
    }

    pub fn signed(self) -> Self {
        [Self::I16, Self::I32, Self::I64][self.bits() as usize / 32]
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub const fn ty(self) -> Type {
        Type(self as u32)
    }

    /// The scalar whose number is in the lowest four bits.
    #[inline]
    pub(crate) const fn of_low_bits(bits: u8) -> Self {
        SCALARS[bits as usize & 15]
    }
}

/// The id of a numeric type holds its scalar, its rows less one, and its columns.
const ROWS_SHIFT: u32 = 4;
const COLUMNS_SHIFT: u32 = ROWS_SHIFT + limits::VECTOR_LENGTH.ilog2();

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    /// The length of a vector, or of a matrix's columns.
    pub rows: u16,
    /// Zero unless it is a matrix.
    pub columns: u8,
}

impl Numeric {
    pub const fn ty(self) -> Type {
        let most_rows = if self.columns == 0 { limits::VECTOR_LENGTH } else { 4 };
        if self.rows == 0 || self.rows as u32 > most_rows || self.columns > 4 {
            return Type::MALFORMED;
        }
        Type(self.scalar as u32 | (self.rows as u32 - 1) << ROWS_SHIFT | (self.columns as u32) << COLUMNS_SHIFT)
    }

    pub fn scalars(self) -> u32 {
        u32::from(self.rows) * u32::from(self.columns.max(1))
    }

    pub fn is_matrix(self) -> bool {
        self.columns != 0
    }

    /// Whether it is a vector of more than four.
    pub fn is_long(self) -> bool {
        self.rows > 4
    }

    /// The same shape, of another scalar.
    pub fn of(self, scalar: Scalar) -> Type {
        Self { scalar, ..self }.ty()
    }
}

/// The type of a value.
///
/// The 16-bit types have exactly 16 bits if the target has native 16-bit types, and are minimum-precision otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) u32);

impl Type {
    /// True or false.
    pub const BOOL: Self = Scalar::Bool.ty();
    /// A signed integer of 16 bits.
    pub const I16: Self = Scalar::I16.ty();
    /// An unsigned integer of 16 bits.
    pub const U16: Self = Scalar::U16.ty();
    /// A signed integer of 32 bits.
    pub const I32: Self = Scalar::I32.ty();
    /// An unsigned integer of 32 bits.
    pub const U32: Self = Scalar::U32.ty();
    /// A signed integer of 64 bits.
    pub const I64: Self = Scalar::I64.ty();
    /// An unsigned integer of 64 bits.
    pub const U64: Self = Scalar::U64.ty();
    /// A float of 16 bits.
    pub const F16: Self = Scalar::F16.ty();
    /// A float of 32 bits.
    pub const F32: Self = Scalar::F32.ty();
    /// A float of 64 bits.
    pub const F64: Self = Scalar::F64.ty();
    /// The result of a function that returns nothing.
    pub const VOID: Self = Self(Self::FIRST_OTHER);
    /// The state of an inline ray query.
    pub const RAY_QUERY: Self = Self(Self::FIRST_OTHER + 1);
    /// What a ray has hit, or that it has missed, before any shader has run for that. It needs model 6.9.
    pub const HIT_OBJECT: Self = Self(Self::FIRST_OTHER + 2);

    pub(crate) const FIRST_OTHER: u32 = 5 << COLUMNS_SHIFT;
    pub(crate) const FIRST_INTERNED: u32 = Self::FIRST_OTHER + 3;
    pub(crate) const MALFORMED: Self = Self(u32::MAX);

    /// A vector of 1 to 4 of this scalar; a vector of one is the scalar. The builder refuses any other.
    pub const fn vector(self, length: u32) -> Self {
        if length <= 4 { self.long_vector(length) } else { Self::MALFORMED }
    }

    /// As [`Self::vector`], with up to 1024 components.
    ///
    /// One of more than four cannot be a varying or a texel, and passes between libraries only from model 6.9 on.
    pub const fn long_vector(self, length: u32) -> Self {
        match self.numeric() {
            Some(Numeric { scalar, rows: 1, columns: 0 }) if length <= limits::VECTOR_LENGTH => {
                Numeric { scalar, rows: length as u16, columns: 0 }.ty()
            }
            _ => Self::MALFORMED,
        }
    }

    /// A matrix of this scalar, with 1 to 4 columns and rows. Its elements are its columns.
    pub const fn matrix(self, columns: u32, rows: u32) -> Self {
        match self.vector(rows).numeric() {
            Some(column) if columns >= 1 && columns <= 4 => Numeric { columns: columns as u8, ..column }.ty(),
            _ => Self::MALFORMED,
        }
    }

    /// The type of the components of a scalar, vector or matrix. `None` for any other type, as in the next three.
    pub fn scalar(self) -> Option<Self> {
        self.numeric().map(|numeric| numeric.scalar.ty())
    }

    /// How many components a vector has, or each column of a matrix. A scalar has one.
    pub fn length(self) -> Option<u32> {
        self.numeric().map(|numeric| numeric.rows.into())
    }

    /// How many columns a matrix has. A scalar or vector has none.
    pub fn columns(self) -> Option<u32> {
        self.numeric().map(|numeric| numeric.columns.into())
    }

    /// Its name, such as `f32x3`. [`Builder::type_name`](crate::Builder::type_name) names every type.
    pub fn name(self) -> Option<String> {
        self.numeric().map(|numeric| numeric.to_string())
    }

    /// A number that no other type of its module has.
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[doc(hidden)]
    #[inline]
    pub const fn numeric(self) -> Option<Numeric> {
        if self.0 >= Self::FIRST_OTHER {
            return None;
        }
        let rows = ((self.0 >> ROWS_SHIFT) % limits::VECTOR_LENGTH) as u16 + 1;
        let columns = (self.0 >> COLUMNS_SHIFT) as u8;
        Some(Numeric { scalar: Scalar::of_low_bits(self.0 as u8), rows, columns })
    }
}

/// [`Scalar::ALL`], filled up so that any four bits index it.
static SCALARS: [Scalar; 16] = {
    let mut all = [Scalar::Bool; 16];
    all.split_at_mut(Scalar::ALL.len()).0.copy_from_slice(&Scalar::ALL);
    all
};

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// A variable of one invocation, or its ray payload.
    Local,
    /// Groupshared memory.
    Shared,
    /// A mesh shader's payload, or a node's record that is read-only.
    Payload,
    /// A place in a writable resource, for atomic operations only.
    Resource,
    /// A place in a writable raw or structured buffer.
    #[doc(hidden)]
    Buffer,
    /// A place in any other buffer.
    #[doc(hidden)]
    ReadOnlyBuffer,
    /// A node's writable record.
    Record,
}

impl Space {
    pub(crate) const NAMES: [(Self, &str); 7] = [
        (Self::Local, "local"),
        (Self::Shared, "shared"),
        (Self::Payload, "payload"),
        (Self::Resource, "resource"),
        (Self::Buffer, "buffer"),
        (Self::ReadOnlyBuffer, "read_only_buffer"),
        (Self::Record, "record"),
    ];

    pub(crate) fn is_in_buffer(self) -> bool {
        matches!(self, Self::Buffer | Self::ReadOnlyBuffer)
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Self { rows, columns, .. }) = (self.scalar.name(), self);
        match (columns, rows) {
            (0, 1) => f.write_str(name),
            (0, _) => write!(f, "{name}x{rows}"),
            _ => write!(f, "{name}x{columns}x{rows}"),
        }
    }
}
