//! Scalars, vectors and matrices, and how two of them combine.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use dixel_spec::semantic::Normalization;

use crate::token::Orientation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    /// An integer with no suffix, before HLSL 202x. It takes the type of what it meets.
    LiteralInt,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    PackedInt8,
    PackedUint8,
    Int64,
    Uint64,
    LiteralFloat,
    Min16Float,
    Float16,
    /// `half` without native 16-bit types: a `float` that overloads can tell apart.
    WideHalf,
    Float,
    Double,
}

use Scalar::*;

impl Scalar {
    pub fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            Min16Int => "min16int",
            Min16Uint => "min16uint",
            Int16 => "int16_t",
            Uint16 => "uint16_t",
            Int => "int",
            Uint => "uint",
            PackedInt8 => "int8_t4_packed",
            PackedUint8 => "uint8_t4_packed",
            Int64 => "int64_t",
            Uint64 => "uint64_t",
            LiteralFloat => "literal float",
            Min16Float => "min16float",
            Float16 | WideHalf => "half",
            Float => "float",
            Double => "double",
        }
    }

    pub fn is_float(self) -> bool {
        self as u8 >= LiteralFloat as u8
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Bool
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Min16Uint | Uint16 | Uint | PackedInt8 | PackedUint8 | Uint64)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, LiteralInt | LiteralFloat)
    }

    pub const fn is_minimum_precision(self) -> bool {
        matches!(self, Min16Int | Min16Uint | Min16Float)
    }

    /// The width that it asks of an operation. A `bool` or a literal asks none.
    pub fn bits(self) -> u32 {
        match self {
            Bool | LiteralInt | LiteralFloat => 0,
            Min16Int | Min16Uint | Min16Float | Int16 | Uint16 | Float16 => 16,
            Int | Uint | PackedInt8 | PackedUint8 | WideHalf | Float => 32,
            Int64 | Uint64 | Double => 64,
        }
    }

    /// Its size in a buffer.
    pub fn bytes(self) -> u32 {
        if self.bits() == 0 || self.is_minimum_precision() { 4 } else { self.bits() / 8 }
    }

    /// What a literal is when nothing else decides.
    pub fn concrete(self) -> Self {
        match self {
            LiteralInt => Int,
            LiteralFloat => Float,
            _ => self,
        }
    }

    fn is_sized_integer(self) -> bool {
        !self.is_float() && !self.is_literal() && self != Bool
    }

    /// As [`Self::combined`], by C's rules: a signed integer wins over a narrower unsigned one.
    pub fn combined_as_in_c(self, other: Self) -> Self {
        let (lower, higher) = if self.bits() < other.bits() { (self, other) } else { (other, self) };
        match (self.is_float(), other.is_float()) {
            (true, false) => self,
            (false, true) => other,
            (false, false) if lower != Bool && lower.bits() < higher.bits() => higher,
            _ => self.combined(other),
        }
    }

    /// The type in which an operator works on the two.
    pub fn combined(self, other: Self) -> Self {
        let wider = if self.bits() >= other.bits() { self } else { other };
        match (self.is_float(), other.is_float()) {
            _ if self == other => self,
            _ if self.is_literal() && other.is_literal() => LiteralFloat,
            _ if [self, other].contains(&WideHalf) && [self, other].iter().any(|it| it.is_sized_integer()) => Float,
            (true, false) => self.concrete(),
            (false, true) => other.concrete(),
            (true, true) if self.bits() == other.bits() => {
                if self.bits() == 16 {
                    Float16
                } else {
                    Float
                }
            }
            (true, true) if wider == WideHalf && !self.is_literal() && !other.is_literal() => Float,
            (true, true) => wider,
            (false, false) => match (wider.bits(), self.is_unsigned() || other.is_unsigned()) {
                (16, true) => {
                    if wider.is_minimum_precision() {
                        Min16Uint
                    } else {
                        Uint16
                    }
                }
                (16, false) => wider,
                (64, is_unsigned) => {
                    if is_unsigned {
                        Uint64
                    } else {
                        Int64
                    }
                }
                (_, is_unsigned) => {
                    if is_unsigned {
                        Uint
                    } else {
                        Int
                    }
                }
            },
        }
    }

    /// The type of a name such as `uint`, and whether it needs native 16-bit types.
    fn named(name: &str, has_16_bits: bool) -> Option<Self> {
        let either = |native, otherwise| if has_16_bits { native } else { otherwise };
        Some(match name {
            "float" | "float32_t" => Float,
            "int" | "int32_t" => Int,
            "uint" | "uint32_t" | "dword" => Uint,
            "bool" => Bool,
            "half" => either(Float16, WideHalf),
            "double" | "float64_t" => Double,
            "int64_t" => Int64,
            "uint64_t" => Uint64,
            "min16float" | "min10float" => either(Float16, Min16Float),
            "min16int" | "min12int" => either(Int16, Min16Int),
            "min16uint" => either(Uint16, Min16Uint),
            "float16_t" if has_16_bits => Float16,
            "int16_t" if has_16_bits => Int16,
            "uint16_t" if has_16_bits => Uint16,
            "int8_t4_packed" => PackedInt8,
            "uint8_t4_packed" => PackedUint8,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u16),
    /// Rows, then columns.
    Matrix(u8, u8),
}

impl Shape {
    /// A scalar for one component, as a swizzle gives.
    pub fn of_components(count: usize) -> Self {
        if count == 1 { Self::Scalar } else { Self::Vector(count as u16) }
    }

    /// Whether it is a vector of more than four, which came with model 6.9.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Vector(5..))
    }

    pub fn count(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length.into(),
            Self::Matrix(rows, columns) => (rows * columns).into(),
        }
    }

    /// Whether it converts by copying one value, by dropping some, or by keeping all.
    #[inline(always)]
    pub fn converts_to(self, target: Self) -> bool {
        self == target || self.converts_to_another(target)
    }

    fn converts_to_another(self, target: Self) -> bool {
        match (self, target) {
            _ if self.count() == 1 || target.count() == 1 => true,
            (Self::Matrix(rows, columns), Self::Matrix(new_rows, new_columns)) => {
                new_rows <= rows && new_columns <= columns
            }
            (Self::Matrix(2.., 2..), _) | (_, Self::Matrix(2.., 2..)) => self.count() == target.count(),
            _ => target.count() <= self.count(),
        }
    }

    /// The position in this shape, row by row, from which a conversion takes a component of `target`.
    pub fn source_of(self, target: Self, component: u32) -> u32 {
        match (self, target) {
            _ if self.count() == 1 => 0,
            (Self::Matrix(_, columns), Self::Matrix(_, kept)) => {
                component / u32::from(kept) * u32::from(columns) + component % u32::from(kept)
            }
            _ => component,
        }
    }

    /// The shape in which an operator works on the two.
    #[inline(always)]
    pub fn combined(self, other: Self) -> Option<Self> {
        if self == other {
            return Some(self);
        }
        let (larger, smaller) = if self.count() >= other.count() { (self, other) } else { (other, self) };
        if smaller.converts_to(larger) { Some(larger) } else { larger.converts_to(smaller).then_some(smaller) }
    }
}

/// The precision that a type's name asks for. Several names give one scalar, but overloads can tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    Min10Or12,
    Min16,
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
    /// This and the next two say how it is stored and written. They are no part of its identity.
    pub orientation: Option<Orientation>,
    pub normalization: Option<Normalization>,
    pub spelling: Spelling,
}

impl PartialEq for Numeric {
    fn eq(&self, other: &Self) -> bool {
        (self.scalar, self.shape) == (other.scalar, other.shape)
    }
}

impl Eq for Numeric {}

impl Hash for Numeric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.scalar, self.shape).hash(state);
    }
}

impl Numeric {
    /// The type that DXC makes for a swizzle or an intrinsic's result. It has no vectors of a 32-bit `half`.
    pub fn remade(self) -> Self {
        if self.scalar == WideHalf && self.shape != Shape::Scalar { self.of(Float) } else { self }
    }

    pub const fn new(scalar: Scalar, shape: Shape) -> Self {
        Self {
            scalar,
            shape,
            orientation: None,
            normalization: None,
            spelling: if scalar.is_minimum_precision() { Spelling::Min16 } else { Spelling::Exact },
        }
    }

    /// The type of a name such as `uint`, `float3` or `half4x4`.
    pub fn named(name: &str, has_16_bits: bool) -> Option<Self> {
        let (shape, suffix) = match *name.as_bytes() {
            [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => (Shape::Matrix(rows - b'0', columns - b'0'), 3),
            [.., length @ b'1'..=b'4'] => (Shape::Vector((length - b'0').into()), 1),
            _ => (Shape::Scalar, 0),
        };
        let scalar = Scalar::named(&name[..name.len() - suffix], has_16_bits)?;
        let spelling = match name.strip_prefix("min") {
            Some(rest) if rest.starts_with("16") => Spelling::Min16,
            Some(_) => Spelling::Min10Or12,
            None => Spelling::Exact,
        };
        Some(Self { spelling, ..Self::new(scalar, shape) })
    }

    /// Whether it is spelled as a minimum-precision type, which native 16-bit types have replaced.
    pub fn is_promoted(self) -> bool {
        self.spelling != Spelling::Exact && !self.scalar.is_minimum_precision()
    }

    pub fn count(self) -> u32 {
        self.shape.count()
    }

    pub fn of(self, scalar: Scalar) -> Self {
        Self::new(scalar, self.shape)
    }

    pub fn shaped(self, shape: Shape) -> Self {
        Self::new(self.scalar, shape)
    }

    /// A matrix's row or a vector's component, and how many there are.
    pub fn elements(self) -> Option<(Self, u32)> {
        match self.shape {
            Shape::Scalar => None,
            Shape::Vector(length) => Some((self.shaped(Shape::Scalar), length.into())),
            Shape::Matrix(rows, columns) => Some((self.shaped(Shape::Vector(columns.into())), rows.into())),
        }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = self.scalar.name();
        match self.shape {
            Shape::Scalar => f.write_str(scalar),
            Shape::Vector(length) if self.shape.is_long() => write!(f, "vector<{scalar}, {length}>"),
            Shape::Vector(length) => write!(f, "{scalar}{length}"),
            Shape::Matrix(rows, columns) => write!(f, "{scalar}{rows}x{columns}"),
        }
    }
}
