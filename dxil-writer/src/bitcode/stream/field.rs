//! Numbers as bits, in each of the encodings that bitcode has.

use dixel_spec::bitcode::abbreviation;

/// Bits waiting to be written, lowest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub(super) bits: u64,
    pub(super) width: u32,
}

/// Numbers below this take at most 18 bits.
pub(super) const SHORT_END: usize = 1 << 15;

/// By a short number without its first chunk: what spreading it into chunks of six bits adds to it, and their width.
struct Spreads {
    gains: [u32; SHORT_END / 32],
    widths: [u8; SHORT_END / 32],
}

static SHORT: Spreads = {
    let (mut table, mut index) = (Spreads { gains: [0; _], widths: [0; _] }, 0);
    while index < table.gains.len() {
        let Field { bits, width } = Field::long(32 * index as u32);
        table.gains[index] = bits as u32 - 32 * index as u32;
        table.widths[index] = width as u8;
        index += 1;
    }
    table
};

impl Field {
    /// The most that a stream takes at once.
    pub const MAX_WIDTH: u32 = 56;

    #[inline(always)]
    pub const fn fixed(value: u32, width: u32) -> Self {
        Self { bits: value as u64, width }
    }

    #[inline(always)]
    pub const fn wide(bits: u64, width: u32) -> Self {
        Self { bits, width }
    }

    /// A number in chunks of six bits, at most 42 in all.
    #[inline(always)]
    pub fn vbr6(value: u32) -> Self {
        if value as usize >= SHORT_END {
            std::hint::cold_path();
            return Self::long(value);
        }
        let index = value as usize / 32;
        Self::fixed(value + SHORT.gains[index], SHORT.widths[index].into())
    }

    /// Makes room after every five bits by moving the upper half, then quarters, then eighths, with no loop.
    #[inline(always)]
    const fn long(value: u32) -> Self {
        let bits = value as u64 & 0xf_ffff | (value as u64 >> 20) << 24;
        let bits = bits + 3 * (bits & (0xf_fc00 | 0xf_fc00 << 24));
        let bits = bits + (bits & 0x3e03_e03e_03e0);
        let more = 6 * ((value | 1).ilog2() / 5);
        Self { bits: bits | 0x8_2082_0820 & ((1 << more) - 1), width: more + 6 }
    }

    /// A number in chunks of `width` bits. With four or more, any number takes at most 44.
    #[inline(always)]
    pub fn vbr(mut value: u32, width: u32) -> Self {
        let (more, mut chunks) = (1 << (width - 1), Self::default());
        while value >= more {
            chunks = chunks.then(Self::fixed(value & (more - 1) | more, width));
            value >>= width - 1;
        }
        chunks.then(Self::fixed(value, width))
    }

    /// The length of a record or an array. Nearly all take one chunk, so a branch costs less than the table.
    #[inline(always)]
    pub fn count(count: usize) -> Self {
        if count >= 32 {
            std::hint::cold_path();
            return Self::long_count(count);
        }
        Self::fixed(count as u32, 6)
    }

    #[inline(never)]
    fn long_count(count: usize) -> Self {
        Self::vbr6(count as u32)
    }

    /// The start of a record with no abbreviation, which is free where all are constants below 1024.
    #[inline(always)]
    pub const fn head(id_width: u32, code: u32, count: u32) -> Self {
        Self::fixed(abbreviation::NONE, id_width).then(Self::small(code)).then(Self::small(count))
    }

    /// A number below 1024 in chunks of six bits, which is free where the number is a constant.
    #[inline(always)]
    pub const fn small(value: u32) -> Self {
        if value < 32 { Self::fixed(value, 6) } else { Self::fixed(value & 31 | 32 | (value >> 5) << 6, 12) }
    }

    /// This field and then another, as one.
    #[inline(always)]
    pub const fn then(self, next: Self) -> Self {
        Self { bits: self.bits | next.bits << self.width, width: self.width + next.width }
    }
}

/// An operand of an abbreviation.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Literal(u32),
    Fixed(u32),
    Vbr(u32),
    Array,
    Char6,
}

impl Encoding {
    /// As the definition of an abbreviation holds it.
    #[inline(always)]
    pub(super) fn field(self) -> Field {
        let with_width = |kind: u32, width| Field::fixed(kind << 1, 4).then(Field::vbr(width, 5));
        match self {
            Self::Literal(value) => Field::fixed(1, 1).then(Field::vbr(value, 8)),
            Self::Fixed(width) => with_width(1, width),
            Self::Vbr(width) => with_width(2, width),
            Self::Array => Field::fixed(3 << 1, 4),
            Self::Char6 => Field::fixed(4 << 1, 4),
        }
    }
}

/// The bits that every number up to `greatest` fits in.
pub fn width_for(greatest: usize) -> u32 {
    (greatest | 1).ilog2() + 1
}
