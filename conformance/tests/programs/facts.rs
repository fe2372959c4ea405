//! What is known of every component of a value, by interval arithmetic.
//!
//! A program has one right result only if no signed integer overflows, no divisor is zero, every float is finite and
//! fits the integer that it is converted to, and no rounding error decides a comparison. A step that cannot promise
//! all that gives `None`, and the generator tries another.

use crate::types::Scalar;

/// When a compiler knows a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Known {
    /// As it generates code.
    Immediately,
    /// Once it has optimised.
    Eventually,
    Perhaps,
}

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub low: f64,
    pub high: f64,
    /// How many bits follow the binary point, if the value is exact in whichever order it is computed.
    pub fraction_bits: Option<i32>,
    pub known: Known,
}

impl Facts {
    pub fn whole(low: f64, high: f64) -> Self {
        Self { low, high, fraction_bits: Some(0), known: Known::Perhaps }
    }

    pub fn rounded(low: f64, high: f64) -> Self {
        Self { fraction_bits: None, ..Self::whole(low, high) }
    }

    pub fn any(scalar: Scalar) -> Self {
        let [low, high] = scalar.limits();
        Self::whole(low, high)
    }

    pub fn literal(value: f64) -> Self {
        let fraction_bits = (0..8).find(|&bits| (value * 2f64.powi(bits)).fract() == 0.0);
        Self { low: value, high: value, fraction_bits, known: Known::Immediately }
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn lies_in(self, low: f64, high: f64) -> bool {
        self.low >= low && self.high <= high
    }

    pub fn fits(self, domain: Self) -> bool {
        let is_as_exact = domain.fraction_bits.is_none_or(|most| self.fraction_bits.is_some_and(|own| own <= most));
        self.lies_in(domain.low, domain.high) && is_as_exact
    }

    pub fn is_far_from_zero(self) -> bool {
        self.low > 0.05 || self.high < -0.05
    }

    /// Whether every compiler gets the same bits, so that the value may be compared or truncated.
    pub fn is_reproducible(self) -> bool {
        self.fraction_bits.is_some() || self.known == Known::Immediately
    }

    pub fn no_sooner_than(self, known: Known) -> Self {
        Self { known: self.known.max(known), ..self }
    }

    fn joined(self, other: Self, ends: &[f64], fraction_bits: fn(i32, i32) -> i32) -> Self {
        Self {
            low: ends.iter().copied().fold(f64::INFINITY, f64::min),
            high: ends.iter().copied().fold(f64::NEG_INFINITY, f64::max),
            fraction_bits: self.fraction_bits.zip(other.fraction_bits).map(|(a, b)| fraction_bits(a, b)),
            known: self.known.max(other.known),
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.joined(other, &[self.low, self.high, other.low, other.high], i32::max)
    }

    pub fn min(self, other: Self) -> Self {
        self.joined(other, &[self.low.min(other.low), self.high.min(other.high)], i32::max)
    }

    pub fn max(self, other: Self) -> Self {
        self.joined(other, &[self.low.max(other.low), self.high.max(other.high)], i32::max)
    }

    pub fn plus(self, other: Self) -> Self {
        self.joined(other, &[self.low + other.low, self.high + other.high], i32::max)
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        let ends = [self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high];
        self.joined(other, &ends, |a, b| a + b)
    }

    /// Holds for a sum of up to `count` such values, and for each step towards it.
    pub fn summed(self, count: usize) -> Self {
        self.or(self.times(Self::literal(count as f64)))
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }

    pub fn either_sign(self) -> Self {
        self.or(self.negated())
    }

    pub fn absolute(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.magnitude(), ..self }
    }

    /// The inexact result of a function that only rises or only falls.
    pub fn through(self, function: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (function(self.low), function(self.high));
        Self { low: a.min(b), high: a.max(b), fraction_bits: None, known: self.known }
    }

    pub fn reciprocal(self) -> Option<Self> {
        self.is_far_from_zero().then(|| self.through(f64::recip))
    }

    /// After rounding to a whole number in any direction.
    pub fn cut(self) -> Option<Self> {
        let whole = Self { low: self.low.floor(), high: self.high.ceil(), fraction_bits: Some(0), known: self.known };
        self.is_reproducible().then_some(whole)
    }

    /// As the result of arithmetic in `scalar`.
    pub fn computed_in(self, scalar: Scalar) -> Option<Self> {
        let [low, high] = scalar.limits();
        if !scalar.is_float() {
            // An `f64` is too coarse to tell whether a number near the end of 64 bits has passed it.
            let fits = self.lies_in(low, high) && self.magnitude() < 1e18;
            return if fits { Some(self) } else { scalar.is_unsigned().then(|| self.wrapped(scalar)) };
        }
        let holds =
            |bits: &i32| self.magnitude() * 2f64.powi(*bits) <= 2f64.powi(scalar.significant_bits()) && *bits < 12;
        let rounded = match self.fraction_bits.filter(holds) {
            Some(_) => self,
            None => Self {
                low: self.low - self.low.abs() / 256.0,
                high: self.high + self.high.abs() / 256.0,
                fraction_bits: None,
                known: self.known,
            },
        };
        rounded.lies_in(low, high).then_some(rounded)
    }

    /// As an integer that keeps the low bits.
    pub fn wrapped(self, scalar: Scalar) -> Self {
        let any = Self { known: self.known, ..Self::any(scalar) };
        if self.fits(any) && self.magnitude() < 1e18 { self } else { any }
    }

    pub fn converted(self, from: Scalar, to: Scalar) -> Option<Self> {
        match (from.is_float(), to.is_float()) {
            _ if from == to => Some(self),
            _ if to == Scalar::Bool => self.is_reproducible().then_some(Self { known: self.known, ..Self::any(to) }),
            (_, true) => self.computed_in(to),
            (true, false) => self.cut().filter(|whole| whole.fits(Self::any(to)) && whole.magnitude() < 1e18),
            (false, false) => Some(self.wrapped(to)),
        }
    }
}
