//! The operations. One row of [`table`] states an operation's name, typing, builder method and, if plain, its DXIL.

mod nature;
mod table;

use dixel_spec::ops::DxOp;
pub use nature::Nature;
pub use table::Op;

use crate::{Numeric, Scalar, Type};

pub struct OpInfo {
    required: u8,
    optional: u8,
    /// `None` if the verifier has a rule of its own for the operation.
    pub signature: Option<Signature>,
    pub lowering: Lowering,
}

impl OpInfo {
    /// How many operands must be given. They come first.
    pub fn required(&self) -> usize {
        self.required.into()
    }

    pub fn optional(&self) -> usize {
        self.optional.into()
    }
}

pub struct Signature {
    pub result: Pattern,
    pub generic: Class,
    /// A bit for each operand of the generic type.
    generic_operands: u32,
}

impl Signature {
    /// The position of the operand that decides the generic type.
    pub(crate) fn first_generic(&self) -> Option<usize> {
        (self.generic_operands != 0).then(|| self.generic_operands.trailing_zeros() as usize)
    }

    pub(crate) fn is_generic(&self, operand: usize) -> bool {
        self.generic_operands >> operand & 1 != 0
    }
}

/// The type of an operand or result, in terms of the operation's generic type.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Generic,
    /// The generic type's scalar.
    Element,
    /// The generic type's shape, of another scalar.
    Shaped(Scalar),
    Exact(Type),
    /// An `i32` or `u32`.
    Index,
    /// An `i32` or `u32` literal below this bound.
    Below(u32),
    Scene,
}

impl Pattern {
    /// The one type that it stands for. That is `u32` if it admits several.
    #[inline]
    pub(crate) fn resolve(self, generic: Type) -> Type {
        match self {
            Self::Generic => generic,
            Self::Element => generic.scalar().unwrap_or(generic),
            Self::Shaped(scalar) => generic.numeric().map_or(generic, |shape| shape.of(scalar)),
            Self::Exact(ty) => ty,
            Self::Index | Self::Below(_) | Self::Scene => Type::U32,
        }
    }
}

/// The types that a generic type may be.
#[derive(Clone, Copy)]
pub struct Class {
    /// A bit for each scalar.
    scalars: u16,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Any,
    UpToVector,
    Vector(u8),
    Square,
}

impl Class {
    fn has(self, scalar: Scalar) -> bool {
        self.scalars >> scalar as u8 & 1 != 0
    }

    pub fn contains(self, ty: Numeric) -> bool {
        self.has(ty.scalar)
            && match self.shape {
                Shape::Any => true,
                Shape::UpToVector => !ty.is_matrix(),
                Shape::Vector(length) => !ty.is_matrix() && ty.rows == length.into(),
                Shape::Square => ty.rows == ty.columns.into(),
            }
    }

    pub fn describe(self) -> String {
        let names: Vec<_> = self.scalars().into_iter().map(Scalar::name).collect();
        let shape = match self.shape {
            Shape::Any => "a scalar, vector or matrix".to_owned(),
            Shape::UpToVector => "a scalar or vector".to_owned(),
            Shape::Vector(length) => format!("a vector of {length}"),
            Shape::Square => "a square matrix".to_owned(),
        };
        format!("{shape} of {}", names.join(" or "))
    }

    pub fn scalars(self) -> Vec<Scalar> {
        Scalar::ALL.into_iter().filter(|&scalar| self.has(scalar)).collect()
    }
}

/// How an operation becomes DXIL.
#[derive(Clone, Copy)]
pub enum Lowering {
    /// By code of its own.
    Expand,
    /// One call for each component of the generic type.
    Map(DxOp),
    /// As `Map`, with one operation for floats, one for signed and one for unsigned integers.
    ByKind(DxOp, DxOp, DxOp),
    /// As `Map`, with an `i8` that selects the variant.
    Variant(DxOp, u8),
    /// As `Variant`, followed by an `i8` that tells unsigned integers from the rest.
    SignedVariant(DxOp, u8),
    /// As `SignedVariant`, where the sign makes no difference. DXC then always says signed.
    BitwiseVariant(DxOp, u8),
    /// One call, with every scalar of the operands.
    Flat(DxOp),
    /// One call, with a constant `i32`.
    Fixed(DxOp, u32),
    /// One call for each component of the result, with the component's position.
    Components(DxOp),
}

impl Op {
    /// The names of the required operands, then of the optional ones.
    pub fn operand_names(self) -> Vec<&'static str> {
        self.operand_list().split_terminator(' ').collect()
    }

    /// Whether the last operand may be given any number of times.
    pub fn is_variadic(self) -> bool {
        matches!(self, Self::Construct | Self::Swizzle | Self::Call | Self::Case)
    }

    /// Whether the result's type is given rather than worked out.
    pub fn takes_type(self) -> bool {
        use Op::*;
        matches!(
            self,
            Variable
                | Zero
                | Construct
                | Convert
                | Bitcast
                | BufferPointer
                | BufferLoad
                | AtomicPointer
                | MeshPayload
                | HeapHandle
                | NonUniformHeapHandle
                | NumberedResource
                | GatherRaw
                | Unpack4x8
                | OutputAt
                | AllocateRecords
                | AllocateGroupRecords
                | Record
        )
    }

    /// Whether it is a marker, a jump or a call.
    #[inline]
    pub fn is_flow(self) -> bool {
        use Op::*;
        matches!(self, If | Else | Loop | Continuing | Switch | Case | Default | End | Break | Continue | Return | Call)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        use Op::*;
        matches!(
            self,
            AtomicAdd
                | AtomicAnd
                | AtomicOr
                | AtomicXor
                | AtomicMin
                | AtomicMax
                | AtomicExchange
                | AtomicCompareExchange
        )
    }

    /// Whether it hands pointers to other code, which may write through them.
    #[inline]
    pub fn lends_for_writing(self) -> bool {
        use Op::*;
        matches!(self, Call | TraceRay | CallShader | TraceHit | InvokeHit | HitAttributes)
    }

    pub fn opens_region(self) -> bool {
        matches!(self, Self::If | Self::Loop | Self::Switch)
    }

    /// Whether it ends one part of a region and starts the next.
    pub fn divides_region(self) -> bool {
        matches!(self, Self::Else | Self::Continuing | Self::Case | Self::Default)
    }
}
