//! Scalars that know which of their bits count, and integer arithmetic on them.

use std::fmt;

use dixel_spec::bitcode::BinaryOp;

use crate::real::Real;

/// How far a value can be relied on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    #[default]
    None,
    /// Other rounding could have given another value.
    Unsure,
    Undefined,
}

/// The loosest float arithmetic that a value has been through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rigour {
    Untouched,
    Precise,
    Fast,
}

/// An integer or a float: as in a register, only its use tells which.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// Zero-extended.
    pub bits: u64,
    pub unsure: u64,
    pub undefined: u64,
    /// How far off it may be, as a float. [`Self::settled`] turns this into unsure bits.
    pub error: f64,
    pub width: u32,
    pub rigour: Rigour,
}

pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// Every bit from the lowest set one up, which is as far as a carry can take it.
fn upwards(bits: u64) -> u64 {
    bits | bits.wrapping_neg()
}

impl Number {
    pub fn new(width: u32, bits: u64) -> Self {
        Self { bits: bits & mask(width), unsure: 0, undefined: 0, error: 0.0, width, rigour: Rigour::Untouched }
    }

    pub fn truth(holds: bool) -> Self {
        Self::new(1, holds.into())
    }

    pub fn undefined(width: u32) -> Self {
        Self::new(width, 0).doubted(Doubt::Undefined)
    }

    pub fn signed(self) -> i64 {
        (self.bits << (64 - self.width)) as i64 >> (64 - self.width)
    }

    pub fn doubt(self) -> Doubt {
        let settled = self.settled();
        match (settled.undefined, settled.unsure) {
            (0, 0) => Doubt::None,
            (0, _) => Doubt::Unsure,
            _ => Doubt::Undefined,
        }
    }

    /// The same, with every bit in at least this much doubt.
    pub fn doubted(self, doubt: Doubt) -> Self {
        match doubt {
            Doubt::None => self,
            Doubt::Unsure => Self { unsure: mask(self.width), ..self },
            Doubt::Undefined => Self { undefined: mask(self.width), ..self },
        }
    }

    /// The result of an operation in which any bit of an operand may reach any bit of the result.
    pub fn derived_from(self, operands: &[Self]) -> Self {
        operands.iter().fold(self, |result, operand| Self {
            rigour: result.rigour.max(operand.rigour),
            ..result.doubted(operand.doubt())
        })
    }

    /// The same, as an integer.
    pub fn settled(self) -> Self {
        if self.error == 0.0 {
            return self;
        }
        Self { unsure: self.unsure | Real::of(self).varying_bits(self.width), error: 0.0, ..self }
    }

    /// Moves the bits, and what is known of each with it.
    pub fn rearranged(self, width: u32, shuffle: impl Fn(Self) -> u64) -> Self {
        let this = self.settled();
        let moved = |bits| shuffle(Self::new(this.width, bits)) & mask(width);
        Self { bits: moved(this.bits), unsure: moved(this.unsure), undefined: moved(this.undefined), width, ..this }
    }

    /// Truncates or zero-extends.
    pub fn resized(self, width: u32) -> Self {
        if width == self.width { self } else { self.rearranged(width, |number| number.bits) }
    }

    pub fn sign_extended(self, width: u32) -> Self {
        self.rearranged(width, |number| number.signed() as u64)
    }

    /// The `width` bits from bit `start`.
    pub fn field(self, start: u32, width: u32) -> Self {
        self.rearranged(width, |number| number.bits >> start)
    }

    /// This, with `high` above it.
    pub fn joined(self, high: Self) -> Self {
        let width = self.width + high.width;
        let high = high.rearranged(width, |number| number.bits << self.width);
        self.resized(width).binary(BinaryOp::Or, high)
    }

    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        let (a, b) = (self.settled(), other.settled());
        let rigour = a.rigour.max(b.rigour);
        let with = |bits: u64, spread: &dyn Fn(u64, u64) -> u64| Self {
            unsure: spread(a.unsure, b.unsure) & mask(a.width),
            undefined: spread(a.undefined, b.undefined) & mask(a.width),
            rigour,
            ..Self::new(a.width, bits)
        };
        let known = |number: Self, bits: u64| bits & !(number.unsure | number.undefined);
        let zeros = |number: Self| known(number, !number.bits);
        let is_zero = |number: Self| zeros(number) & mask(a.width) == mask(a.width);
        match op {
            BinaryOp::Add => with(a.bits.wrapping_add(b.bits), &|x, y| upwards(x | y)),
            BinaryOp::Sub => with(a.bits.wrapping_sub(b.bits), &|x, y| upwards(x | y)),
            BinaryOp::Mul if is_zero(a) || is_zero(b) => Self::new(a.width, 0),
            BinaryOp::Mul => with(a.bits.wrapping_mul(b.bits), &|x, y| upwards(x | y)),
            BinaryOp::And => with(a.bits & b.bits, &|x, y| (x | y) & !zeros(a) & !zeros(b)),
            BinaryOp::Or => with(a.bits | b.bits, &|x, y| (x | y) & !known(a, a.bits) & !known(b, b.bits)),
            BinaryOp::Xor => with(a.bits ^ b.bits, &|x, y| x | y),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => a.shifted(op, b),
            BinaryOp::UDiv | BinaryOp::Div | BinaryOp::URem | BinaryOp::Rem => a.divided(op, b),
        }
    }

    fn shifted(self, op: BinaryOp, count: Self) -> Self {
        if count.bits >= self.width.into() {
            return Self::undefined(self.width);
        }
        let shifted = self.rearranged(self.width, |number| match op {
            BinaryOp::Shl => number.bits << count.bits,
            BinaryOp::LShr => number.bits >> count.bits,
            _ => (number.signed() >> count.bits) as u64,
        });
        shifted.derived_from(&[count])
    }

    fn divided(self, op: BinaryOp, divisor: Self) -> Self {
        let is_signed = matches!(op, BinaryOp::Div | BinaryOp::Rem);
        let overflows = is_signed && divisor.signed() == -1 && self.bits == 1 << (self.width - 1);
        if divisor.bits == 0 || overflows {
            // LLVM leaves these open, and DXC's optimiser makes use of that.
            let doubt = if divisor.doubt() == Doubt::Unsure { Doubt::Unsure } else { Doubt::Undefined };
            return Self::new(self.width, u64::MAX).doubted(doubt);
        }
        let bits = match op {
            BinaryOp::UDiv => self.bits / divisor.bits,
            BinaryOp::URem => self.bits % divisor.bits,
            BinaryOp::Div => (self.signed() / divisor.signed()) as u64,
            _ => (self.signed() % divisor.signed()) as u64,
        };
        Self::new(self.width, bits).derived_from(&[self, divisor])
    }

    pub fn equals(self, other: Self) -> Self {
        let difference = self.binary(BinaryOp::Xor, other);
        let surely_differs = difference.bits & !(difference.unsure | difference.undefined) != 0;
        let result = Self { rigour: difference.rigour, ..Self::truth(difference.bits == 0) };
        if surely_differs { result } else { result.doubted(difference.doubt()) }
    }

    pub fn is_below(self, other: Self, is_signed: bool) -> Self {
        let holds = if is_signed { self.signed() < other.signed() } else { self.bits < other.bits };
        Self::truth(holds).derived_from(&[self, other])
    }

    pub fn inverted(self) -> Self {
        self.binary(BinaryOp::Xor, Self::new(self.width, u64::MAX))
    }

    /// One of two values, by this truth. If it is in doubt, so is each bit in which they differ.
    pub fn select(self, yes: Self, no: Self) -> Self {
        let chosen = if self.bits == 0 { no } else { yes };
        let chosen = Self { rigour: chosen.rigour.max(self.rigour), ..chosen };
        if self.doubt() == Doubt::None {
            return chosen;
        }
        let difference = yes.binary(BinaryOp::Xor, no);
        let open = difference.bits | difference.unsure | difference.undefined;
        let chosen = chosen.settled();
        match self.doubt() {
            Doubt::Undefined => Self { undefined: chosen.undefined | open, ..chosen },
            _ => Self { unsure: chosen.unsure | open, ..chosen },
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.undefined == mask(self.width) {
            return f.write_str("undefined");
        }
        write!(f, "{:#x}", self.bits)?;
        if matches!(self.width, 16 | 32 | 64) {
            write!(f, " ({} or {:e})", self.signed(), Real::of(*self).value as f32)?;
        }
        if self.undefined != 0 {
            write!(f, " with {:#x} undefined", self.undefined)?;
        }
        Ok(())
    }
}
