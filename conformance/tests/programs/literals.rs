//! Numbers in each of their spellings.

use crate::{
    expr::{Binding, Expr},
    facts::Facts,
    generator::Generator,
    types::{Scalar, Scalar::*, Type},
};

/// Around the ends of each integer type, and of the integers that each float holds.
const LARGE: &[u64] = &[
    255,
    1000,
    2049,
    0x7fff,
    0x8000,
    0xffff,
    65536,
    1_664_525,
    16_777_217,
    0x7fff_ffff,
    0x8000_0000,
    3_000_000_000,
    0xffff_ffff,
    0x1_0000_0000,
    0x12_3456_789a,
    (1 << 60) + (1 << 36) + 1,
    1 << 63,
    u64::MAX,
];

const FRACTIONS: &[&str] = &[
    "0.0",
    "1.0",
    "2.0",
    "0.5",
    ".25",
    "1.5",
    "2.5",
    "3.",
    "0.75",
    "4.0",
    "10.0",
    "0.1",
    "0.3",
    "0.7",
    "1.1",
    "2.2",
    "3.14159265",
    "1e3",
    "2.5e-1",
    "1.5E+1",
    "255.0",
    "1.00048829",
    "0.99999999",
    "16777217.0",
    "4294967295.0",
    "1e10",
];

impl Generator {
    pub fn literal(&mut self) -> Expr {
        match self.random.usize(..9) {
            0..4 => self.integer_literal(),
            4..8 => self.float_literal(),
            _ => {
                let value = self.random.bool();
                Expr::new(value.to_string(), Type::single(Bool), Facts::literal(u8::from(value).into()))
            }
        }
    }

    pub fn integer_literal(&mut self) -> Expr {
        let value = if self.one_in(4) { self.pick(LARGE) } else { self.random.u64(..12) };
        let suffix =
            if self.one_in(3) { self.pick(&["u", "u", "U", "l", "L", "ul", "UL", "ll", "ull", "LL"]) } else { "" };
        let (digits, is_decimal) = match self.random.usize(..if value < 12 { 12 } else { 4 }) {
            0 | 1 => (format!("0x{value:X}"), false),
            2 if self.one_in(4) => (format!("0{value:o}"), false),
            _ => (value.to_string(), value != 0),
        };
        let scalar = self.integer_type(value, &suffix.to_lowercase(), is_decimal);
        Expr::new(digits + suffix, Type::single(scalar), Facts::literal(value as f64).wrapped(scalar))
    }

    fn integer_type(&self, value: u64, suffix: &str, is_decimal: bool) -> Scalar {
        let is_unsigned = suffix.contains('u');
        match (suffix, self.version <= 2021) {
            ("", true) => LiteralInt,
            ("ll", true) => Long,
            ("l", true) if is_decimal => Int,
            ("l" | "u" | "ul", true) => Uint,
            ("", false) if value < 1 << 31 => Int,
            ("" | "u", false) if value < 1 << 32 && (is_unsigned || !is_decimal) => Uint,
            _ if is_unsigned || value >= 1 << 63 => Ulong,
            _ => Long,
        }
    }

    pub fn float_literal(&mut self) -> Expr {
        let digits = self.pick(FRACTIONS);
        let facts = Facts::literal(digits.parse().unwrap());
        let suffix = self.pick(&["", "", "", "", "f", "f", "F", "h", "L"]);
        let scalar = match suffix {
            "" if self.version <= 2021 => LiteralFloat,
            "h" if self.has_native_16_bits => Half,
            "L" => Double,
            _ => Float,
        };
        match facts.computed_in(scalar) {
            Some(facts) => Expr::new(format!("{digits}{suffix}"), Type::single(scalar), facts),
            None => self.float_literal(),
        }
    }

    /// A number without a suffix.
    pub fn number(&self, value: f64) -> Expr {
        let scalar = match (value.fract() == 0.0, self.version <= 2021) {
            (true, true) => LiteralInt,
            (true, false) if value.abs() < 2f64.powi(31) => Int,
            (true, false) => Long,
            (false, true) => LiteralFloat,
            (false, false) => Float,
        };
        let binding = if value < 0.0 { Binding::Prefix } else { Binding::Postfix };
        Expr::new(value.to_string(), Type::single(scalar), Facts::literal(value)).bound(binding)
    }
}
