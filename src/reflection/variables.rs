//! What buffers hold, and where.

use std::{fmt, ops::Range};

/// The contents of a `cbuffer`, `tbuffer`, `ConstantBuffer<T>` or `TextureBuffer<T>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConstantBuffer {
    /// The name of its resource.
    pub name: String,
    /// Its resource, as an index into [`Reflection::resources`](super::Reflection::resources).
    pub resource: usize,
    /// Its size, in whole rows of 16 bytes.
    pub bytes: u32,
    /// Its variables. A `ConstantBuffer<T>` has one, of type `T` and with the buffer's name.
    pub variables: Vec<Variable>,
}

impl ConstantBuffer {
    /// The bytes of the buffer that hold a variable, or a part of one such as `lights[2].color`.
    ///
    /// It is `None` if a name is unknown or an index is out of range.
    pub fn locate(&self, path: &str) -> Option<Range<usize>> {
        locate(&self.variables, path)
    }
}

/// A variable of a constant buffer, the element of a structured buffer, or a member of a struct in either.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name. A base has its struct's, and an integer that holds bit fields has none.
    pub name: String,
    /// The bytes before it in the buffer or struct that holds it.
    pub offset: u32,
    /// Its size, with all its elements. In a constant buffer it ends with its last scalar, not with that one's row.
    pub bytes: u32,
    /// Its type, or that of its elements.
    pub ty: VariableType,
    /// That type in HLSL: `float4x4`, or a struct's name.
    pub type_name: String,
    /// The lengths of an array, from the outside in.
    pub dimensions: Vec<u32>,
    /// The bytes from one element of an array to the next, in its innermost dimension.
    pub array_stride: Option<u32>,
    /// The bytes from one column of a matrix to the next, or from one row to the next if it is stored by rows.
    pub matrix_stride: Option<u32>,
    /// Whether it is a matrix that is stored row by row.
    pub is_row_major: bool,
    /// Whether the code reads a constant buffer's variable. It is not known for members.
    pub is_used: Option<bool>,
    /// A struct's members.
    pub members: Vec<Variable>,
    /// The bit fields that an integer holds.
    pub bit_fields: Vec<BitField>,
}

impl Variable {
    /// As [`ConstantBuffer::locate`], among the members of this struct and from its start.
    pub fn locate(&self, path: &str) -> Option<Range<usize>> {
        locate(&self.members, path)
    }
}

fn locate(mut variables: &[Variable], path: &str) -> Option<Range<usize>> {
    let (mut start, mut bytes) = (0u32, 0);
    for step in path.split('.') {
        let mut pieces = step.split('[');
        let name = pieces.next().filter(|name| !name.is_empty())?;
        let variable = variables.iter().find(|variable| variable.name == name)?;
        let mut dimensions = &variable.dimensions[..];
        start = start.checked_add(variable.offset)?;
        bytes = variable.bytes;
        for piece in pieces {
            let (&length, inner) = dimensions.split_first()?;
            let index = piece.strip_suffix(']')?.parse::<u32>().ok().filter(|&index| index < length)?;
            let stride = inner.iter().try_fold(variable.array_stride?, |stride, &length| stride.checked_mul(length))?;
            start = start.checked_add(stride.checked_mul(index)?)?;
            bytes = bytes.checked_sub(stride.checked_mul(length - 1)?)?;
            dimensions = inner;
        }
        variables = if dimensions.is_empty() { &variable.members } else { &[] };
    }
    Some(start as usize..start.checked_add(bytes)? as usize)
}

/// Some bits of an integer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BitField {
    /// Its name, which is empty if it only pads.
    pub name: String,
    /// How many bits of the integer lie below it.
    pub shift: u32,
    /// How many bits it has.
    pub width: u32,
}

/// The type of a variable, or of its elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariableType {
    /// A number. An enum is its underlying integer.
    Scalar(ScalarType),
    /// A vector of so many numbers.
    Vector(ScalarType, u32),
    /// A matrix. HLSL's `float4x3` has four rows.
    Matrix {
        /// The type of its numbers.
        scalar: ScalarType,
        /// How many rows it has.
        rows: u32,
        /// How many columns it has.
        columns: u32,
    },
    /// A struct, with [`Variable::members`].
    #[default]
    Struct,
    /// A resource, which takes no room. DXC lists those inside constant buffers if 16-bit types are native.
    Resource,
}

/// The type of a number in a buffer or texel. It is displayed by its name in HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarType {
    /// `bool`, in four bytes.
    Bool,
    /// `int16_t`.
    I16,
    /// `uint16_t`.
    U16,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `int64_t`.
    I64,
    /// `uint64_t`.
    U64,
    /// `float16_t`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
    /// `min16int`, stored as an `int`.
    MinI16,
    /// `min16uint`, stored as a `uint`.
    MinU16,
    /// `min16float`, stored as a `float`.
    MinF16,
}

impl ScalarType {
    /// Its size in a buffer.
    pub fn bytes(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I64 | Self::U64 | Self::F64 => 8,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 | Self::MinI16 | Self::MinU16 | Self::MinF16 => 4,
        }
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bool => "bool",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::I32 => "int",
            Self::U32 => "uint",
            Self::I64 => "int64_t",
            Self::U64 => "uint64_t",
            Self::F16 => "float16_t",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::MinI16 => "min16int",
            Self::MinU16 => "min16uint",
            Self::MinF16 => "min16float",
        })
    }
}
