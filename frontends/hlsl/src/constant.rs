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

impl Constant {
    pub fn is_true(self) -> bool {
        self != Self::Integer(0) && self != Self::Float(0.0)
    }

    /// The nearest value that `scalar` has.
    pub fn fitted(self, scalar: Scalar) -> Self {
        // A minimum-precision number may be computed in 32 bits.
        let bits = if scalar.is_minimum_precision() && scalar.is_float() { 32 } else { scalar.bits() };
        match (self, bits) {
            _ if scalar == Scalar::Bool => self.is_true().into(),
            (Self::Float(value), 16) => Self::Float(half::f16::from_f64(value).to_f64()),
            (Self::Float(value), 32) => Self::Float((value as f32).into()),
            (Self::Integer(value), 16 | 32) if scalar.is_unsigned() => Self::Integer(value & ((1 << bits) - 1)),
            (Self::Integer(value), 16 | 32) => Self::Integer(value << (64 - bits) >> (64 - bits)),
            _ => self,
        }
    }

    pub fn converted(self, from: Scalar, to: Scalar) -> Self {
        let widened = match self {
            _ if to == Scalar::Bool => self,
            Self::Integer(value) if to.is_float() && from == Scalar::Uint64 => Self::Float(value as u64 as f64),
            Self::Integer(value) if to.is_float() => Self::Float(value as f64),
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
                Binary::Rem => Self::Float(a % b),
                _ => op.compares(a.partial_cmp(&b)).into(),
            },
            _ => return None,
        };
        // Hosts differ in the sign of a NaN that arithmetic makes.
        let result =
            if matches!(result, Self::Float(value) if value.is_nan()) { Self::Float(f64::NAN) } else { result };
        Some(if op.gives_bool() { result } else { result.fitted(scalar) })
    }
}
