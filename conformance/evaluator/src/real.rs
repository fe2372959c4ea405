//! Float arithmetic with a running bound on its error.
//!
//! An operation whose operands and result are exact adds no error, so `floor(2.0 * 3.0)` is sure. Any other adds a few
//! units in the last place, which covers what reassociation, contraction and folding may do to it.

use half::f16;

use crate::number::{Doubt, Number, Rigour, mask};

/// The units in the last place that an inexact operation may cost.
const SLACK: f64 = 2.0;

/// A value, and how far from it the right one may lie.
#[derive(Clone, Copy, Debug)]
pub struct Real {
    pub value: f64,
    pub error: f64,
}

/// The float of this width that is nearest to `value`.
pub fn encode(width: u32, value: f64) -> u64 {
    match width {
        16 => f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

fn decode(width: u32, bits: u64) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// A format's epsilon, and its smallest normal number.
pub fn limits(width: u32) -> (f64, f64) {
    match width {
        16 => (f16::EPSILON.to_f64(), f16::MIN_POSITIVE.to_f64()),
        32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
        _ => (f64::EPSILON, f64::MIN_POSITIVE),
    }
}

/// `magnitude * error`, where no error stays none even beside an infinity.
fn scaled(magnitude: f64, error: f64) -> f64 {
    if error == 0.0 { 0.0 } else { magnitude.abs() * error }
}

impl Real {
    pub fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    pub fn unsure(value: f64) -> Self {
        Self { value, error: f64::INFINITY }
    }

    pub fn of(number: Number) -> Self {
        let value = decode(number.width, number.bits);
        let mut real = Self { value, error: number.error };
        if number.unsure != 0 {
            let sign = 1 << (number.width - 1);
            let least = decode(number.width, number.bits & !number.unsure & !sign);
            let most = decode(number.width, (number.bits | number.unsure) & !sign);
            let spread = if number.unsure & sign == 0 { most - least } else { 2.0 * most };
            let is_surely_nan = least.is_nan();
            if !is_surely_nan {
                real.error += if spread.is_nan() { f64::INFINITY } else { spread };
            }
        }
        real
    }

    /// As an operand of arithmetic, which may flush 32-bit denormals to zero.
    pub fn operand(number: Number) -> Self {
        let real = Self::of(number);
        let is_denormal = number.width == 32 && real.value.abs() < limits(32).1;
        if is_denormal { real.widened(real.value.abs()) } else { real }
    }

    pub fn widened(self, error: f64) -> Self {
        Self { value: self.value, error: self.error + error }
    }

    pub fn ends(self) -> [f64; 2] {
        if self.error.is_finite() {
            [self.value - self.error, self.value + self.error]
        } else {
            [f64::NEG_INFINITY, f64::INFINITY]
        }
    }

    /// The bits that are not the same for all floats within the error.
    pub fn varying_bits(self, width: u32) -> u64 {
        let [low, high] = self.ends().map(|end| encode(width, end));
        if self.value.is_nan() {
            return mask(width);
        }
        u64::MAX.checked_shr((low ^ high).leading_zeros()).unwrap_or(0)
    }

    /// Rounds to a float of this width. That is an error too, unless it changes nothing.
    pub fn rounded(self, width: u32) -> Self {
        let value = decode(width, encode(width, self.value));
        let (epsilon, smallest) = limits(width);
        if self.error.is_nan() || (!value.is_finite() && self.error != 0.0) {
            return Self::unsure(value);
        }
        let is_flushed = width == 32 && value != 0.0 && value.abs() < smallest;
        if !value.is_finite() || (value == self.value && self.error == 0.0 && !is_flushed) {
            // Another order of operations may not overflow.
            return if self.value.is_finite() && !value.is_finite() { Self::unsure(value) } else { Self::exact(value) };
        }
        let underflow = if width == 32 { smallest } else { smallest * epsilon };
        Self { value, error: self.error + SLACK * epsilon * value.abs() + underflow }
    }

    /// The result of an operation on `operands`, in a register.
    pub fn into_number(self, width: u32, rigour: Rigour, operands: &[Number]) -> Number {
        let Self { value, error } = self.rounded(width);
        let mut number = Number { error, rigour, ..Number::new(width, encode(width, value)) };
        let mut may_flip_sign = rigour == Rigour::Fast;
        for operand in operands {
            number.rigour = number.rigour.max(operand.rigour);
            may_flip_sign |= operand.unsure != 0;
            if operand.undefined != 0 {
                number = number.doubted(Doubt::Undefined);
            }
        }
        if value.is_nan() {
            // Only the exponent and the quiet bit of a NaN are fixed.
            let quiet_nan = encode(width, f64::NAN) & mask(width - 1);
            number.bits |= quiet_nan;
            number.unsure = mask(width) & !quiet_nan;
        } else if value == 0.0 && may_flip_sign {
            number.unsure = 1 << (width - 1);
        }
        number
    }

    pub fn negated(self) -> Self {
        Self { value: -self.value, ..self }
    }

    pub fn plus(self, other: Self, width: u32) -> Self {
        let value = self.value + other.value;
        let mut sum = Self { value, error: self.error + other.error };
        let is_exact = value - self.value == other.value && value - other.value == self.value;
        let fits = decode(width, encode(width, value)) == value;
        if value.is_finite() && !(is_exact && fits && sum.error == 0.0) {
            // In another order, the larger operand is what is rounded.
            sum.error += limits(width).0 * (self.value.abs() + other.value.abs());
        }
        sum.rounded(width)
    }

    pub fn times(self, other: Self, width: u32) -> Self {
        let value = self.value * other.value;
        let is_zero = |factor: Self| factor.value == 0.0 && factor.error == 0.0;
        if value == 0.0 && (is_zero(self) || is_zero(other)) && (self.error + other.error).is_finite() {
            return Self::exact(value);
        }
        let error = scaled(self.value.abs() + self.error, other.error) + scaled(other.value, self.error);
        let lost = if value.is_finite() { self.value.mul_add(other.value, -value).abs() } else { 0.0 };
        Self { value, error: error + lost }.rounded(width)
    }

    pub fn over(self, divisor: Self, width: u32) -> Self {
        let value = self.value / divisor.value;
        let least_divisor = divisor.value.abs() - divisor.error;
        if least_divisor <= 0.0 {
            return Self::unsure(value);
        }
        let error = (self.error + scaled(value, divisor.error)) / least_divisor;
        // It may become a product with the reciprocal, which is exact only for a power of two.
        let has_exact_reciprocal = divisor.value.to_bits() & mask(52) == 0;
        let reciprocal = if has_exact_reciprocal || !value.is_finite() { 0.0 } else { limits(width).0 * value.abs() };
        Self { value, error: error + reciprocal }.rounded(width)
    }

    pub fn remainder(self, divisor: Self) -> Self {
        let value = self.value % divisor.value;
        if self.error == 0.0 && divisor.error == 0.0 {
            return Self::exact(value);
        }
        let times = self.over(divisor, 64).monotonic(f64::trunc);
        Self { value, error: self.error + scaled(times.value, divisor.error) + scaled(divisor.value, times.error) }
    }

    /// Applies a function that only rises or only falls.
    pub fn monotonic(self, function: impl Fn(f64) -> f64) -> Self {
        let value = function(self.value);
        if self.error == 0.0 {
            return Self::exact(value);
        }
        let [below, above] = self.ends().map(|end| (function(end) - value).abs());
        if below.is_nan() || above.is_nan() { Self::unsure(value) } else { Self { value, error: below.max(above) } }
    }

    /// The greater. As in Direct3D, a NaN loses.
    pub fn max(self, other: Self) -> Self {
        let value = self.value.max(other.value);
        if self.error == 0.0 && other.error == 0.0 {
            return Self::exact(value);
        }
        let ([a_low, a_high], [b_low, b_high]) = (self.ends(), other.ends());
        Self { value, error: (value - a_low.max(b_low)).max(a_high.max(b_high) - value) }
    }

    pub fn min(self, other: Self) -> Self {
        self.negated().max(other.negated()).negated()
    }

    /// Whether other rounding could put the two in another order.
    pub fn may_tie(self, other: Self) -> bool {
        let error = self.error + other.error;
        error != 0.0 && (!error.is_finite() || (self.value - other.value).abs() <= error)
    }
}
