//! HLSL's numeric types, as far as a generator must know them to avoid undefined behaviour.

use Scalar::*;

/// The 16-bit types are those of minimum precision unless the program has native ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    LiteralInt,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    LiteralFloat,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        self >= LiteralFloat
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Ushort | Uint | Ulong)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, LiteralInt | LiteralFloat)
    }

    pub fn bits(self) -> u32 {
        match self {
            Bool => 1,
            Short | Ushort | Half => 16,
            Int | Uint | Float => 32,
            LiteralInt | Long | Ulong | LiteralFloat | Double => 64,
        }
    }

    pub fn significant_bits(self) -> i32 {
        match self {
            Half => 11,
            Double => 53,
            // dixel may compute a literal that is no constant as a `float`.
            _ => 24,
        }
    }

    /// The least and the greatest value. Those of a float leave room for a compiler to reorder arithmetic.
    pub fn limits(self) -> [f64; 2] {
        let count = 2f64.powi(self.bits() as i32);
        match self {
            Bool | Ushort | Uint | Ulong => [0.0, count - 1.0],
            Short | Int | Long | LiteralInt => [-count / 2.0, count / 2.0 - 1.0],
            Half => [-2e4, 2e4],
            Float | LiteralFloat | Double => [-1e20, 1e20],
        }
    }

    /// The type in which an operator works on the two.
    pub fn combined(self, other: Self) -> Self {
        let (lower, higher) = (self.min(other), self.max(other));
        match (lower, higher) {
            _ if lower == higher || lower.is_literal() => higher,
            (_, LiteralFloat) => Float,
            (_, LiteralInt) => Int,
            (Ushort, Int) => Uint,
            (Ushort | Uint, Long) => Ulong,
            _ => higher,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Single,
    Vector(usize),
    /// Rows, then columns.
    Matrix(usize, usize),
}

impl Shape {
    pub fn of_components(count: usize) -> Self {
        if count == 1 { Self::Single } else { Self::Vector(count) }
    }

    pub fn count(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Vector(length) => length,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }

    /// The shape of an operation on the two, of which one is the other or a scalar.
    pub fn combined(self, other: Self) -> Self {
        if self == Self::Single { other } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    pub shape: Shape,
}

impl Type {
    pub fn new(scalar: Scalar, shape: Shape) -> Self {
        Self { scalar, shape }
    }

    pub fn single(scalar: Scalar) -> Self {
        Self::new(scalar, Shape::Single)
    }

    pub fn of(self, scalar: Scalar) -> Self {
        Self::new(scalar, self.shape)
    }
}
