//! Scalars that are known while checking.

use crate::{operator::Binary, types::Scalar};

/// A `bool` is an integer, and an unsigned integer is extended with zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Integer(i64),
    Float(f64),
}

impl From<bool> for Constant {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

impl Scalar {
    /// The nearest number that a float of this type holds.
    pub fn rounded(self, value: f64) -> f64 {
        dixel_ir::Literal::rounded(value, self.bits())
    }
}

impl Constant {
    pub fn is_true(self) -> bool {
        self != Self::Integer(0) && self != Self::Float(0.0)
    }

    /// The nearest value that `scalar` has.
    pub fn fitted(self, scalar: Scalar) -> Self {
        let bits = scalar.bits();
        match (self, bits) {
            _ if scalar == Scalar::Bool => self.is_true().into(),
            // Hosts differ in the sign of a NaN that arithmetic makes.
            (Self::Float(value), _) if value.is_nan() => Self::Float(f64::NAN),
            (Self::Float(value), _) => Self::Float(scalar.rounded(value)),
            (Self::Integer(value), 16 | 32) if scalar.is_unsigned() => Self::Integer(value & ((1 << bits) - 1)),
            (Self::Integer(value), 16 | 32) => Self::Integer(value << (64 - bits) >> (64 - bits)),
            _ => self,
        }
    }

    pub fn converted(self, from: Scalar, to: Scalar) -> Self {
        let widened = match self {
            _ if to == Scalar::Bool => self,
            Self::Integer(value) if to.is_float() => {
                let value = if from == Scalar::Uint64 { i128::from(value as u64) } else { value.into() };
                // Going through `f64` would round a 64-bit integer twice.
                Self::Float(if to.bits() == 32 { (value as f32).into() } else { value as f64 })
            }
            Self::Float(value) if !to.is_float() => {
                let bits = if to.is_literal() { 64 } else { to.bits() };
                let lowest = if to.is_unsigned() { 0 } else { -1i128 << (bits - 1) };
                Self::Integer((value as i128).clamp(lowest, lowest + (1 << bits) - 1) as i64)
            }
            _ => self,
        };
        widened.fitted(to)
    }

    pub fn negated(self, scalar: Scalar) -> Self {
        match self {
            Self::Integer(value) => Self::Integer(value.wrapping_neg()).fitted(scalar),
            Self::Float(value) => Self::Float(-value),
        }
    }

    /// Whether this is the count of a shift, and not less than the width of what is shifted.
    pub fn shifts_too_far(self, op: Binary, scalar: Scalar) -> bool {
        op.is_shift() && !scalar.is_literal() && matches!(self, Self::Integer(count) if count >= scalar.bits().into())
    }

    /// `None` if the result is left to the device.
    pub fn binary(op: Binary, scalar: Scalar, a: Self, b: Self) -> Option<Self> {
        let result = match (a, b) {
            (Self::Integer(a), Self::Integer(b)) => {
                let b = if op.is_shift() && !scalar.is_literal() { b & i64::from(scalar.bits() - 1) } else { b };
                Self::Integer(op.on_integers(a, b, scalar.is_unsigned())?)
            }
            (Self::Float(a), Self::Float(b)) => match op {
                Binary::Add => Self::Float(a + b),
                Binary::Sub => Self::Float(a - b),
                Binary::Mul => Self::Float(a * b),
                Binary::Div => Self::Float(a / b),
                Binary::Rem => Self::Float(dixel_ir::Literal::remainder(a, b, scalar.bits())),
                _ => op.compares(a.partial_cmp(&b)).into(),
            },
            _ => return None,
        };
        Some(if op.gives_bool() { result } else { result.fitted(scalar) })
    }
}
