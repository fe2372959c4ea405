//! The bit stream: fields, records and blocks. It knows nothing of shaders.

use dixel_spec::bitcode::{Block, abbreviation};

/// Bits waiting to be written, lowest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    bits: u64,
    width: u32,
}

/// The low ten bits of a number as two chunks of six, without the bits that say that more follows.
static SPREAD: [u16; 1024] = {
    let (mut table, mut value) = ([0; 1024], 0);
    while value < 1024 {
        table[value] = (value & 31 | (value >> 5) << 6) as u16;
        value += 1;
    }
    table
};

/// By the position of a number's top bit: the bits that say that more follows, and the width of all chunks.
static CHUNKS: [(u64, u32); 32] = {
    let (mut table, mut top) = ([(0, 0); 32], 0);
    while top < 32 {
        let more = 6 * (top as u32 / 5);
        table[top] = (0x8_2082_0820 & ((1 << more) - 1), more + 6);
        top += 1;
    }
    table
};

impl Field {
    /// The most that [`Stream::put`] takes at once.
    pub const MAX_WIDTH: u32 = 56;

    #[inline(always)]
    pub const fn fixed(value: u32, width: u32) -> Self {
        Self { bits: value as u64, width }
    }

    /// A number in chunks of six bits, at most 42 in all. There is no branch on its length below a million.
    #[inline(always)]
    pub fn vbr6(value: u32) -> Self {
        let spread = |shift: u32| u64::from(SPREAD[(value >> shift) as usize & 1023]);
        let mut bits = spread(0) | spread(10) << 12;
        if value >> 20 != 0 {
            bits |= spread(20) << 24 | spread(30) << 36;
        }
        let (more, width) = CHUNKS[(value | 1).ilog2() as usize];
        Self { bits: bits | more, width }
    }

    /// This field and then another, as one.
    #[inline(always)]
    pub const fn then(self, next: Self) -> Self {
        Self { bits: self.bits | next.bits << self.width, width: self.width + next.width }
    }
}

/// An operand of an abbreviation.
#[derive(Clone, Copy)]
pub enum Encoding {
    Literal(u32),
    Fixed(u32),
    Vbr(u32),
    Array,
    Char6,
}

pub struct OpenBlock {
    outer_id_width: u32,
    length_at: usize,
}

/// Writes into a buffer that must have eight bytes to spare.
pub struct Stream<'a> {
    buffer: &'a mut [u8],
    position: usize,
    /// Fewer than eight bits, which the next write stores again.
    pending: Field,
    id_width: u32,
}

impl<'a> Stream<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, position: 0, pending: Field::default(), id_width: 2 }
    }

    /// How many whole bytes have been written.
    pub fn len(&self) -> usize {
        self.position
    }

    /// Runs a hot loop on a copy of the stream, which the compiler can keep in registers.
    #[inline(always)]
    pub fn locally(&mut self, write: impl FnOnce(&mut Stream)) {
        let mut local = Stream { buffer: &mut *self.buffer, ..*self };
        write(&mut local);
        (self.position, self.pending) = (local.position, local.pending);
    }

    #[inline(always)]
    pub fn put(&mut self, field: Field) {
        debug_assert!(field.width <= Field::MAX_WIDTH && field.bits >> field.width == 0, "{field:?}");
        let Field { bits, width } = self.pending.then(field);
        self.buffer[self.position..self.position + 8].copy_from_slice(&bits.to_le_bytes());
        self.position += width as usize / 8;
        self.pending = Field { bits: bits >> (width & !7), width: width % 8 };
    }

    #[inline(always)]
    pub fn vbr6(&mut self, value: u32) {
        self.put(Field::vbr6(value));
    }

    #[inline]
    pub fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.put(Field { bits: value & (more - 1) | more, width });
            value >>= width - 1;
        }
        self.put(Field { bits: value, width });
    }

    /// An array of characters, each `width` bits of `code`.
    #[inline(always)]
    pub fn characters(&mut self, text: &[u8], width: u32, code: impl Fn(u8) -> u8) {
        self.vbr6(text.len() as u32);
        for chunk in text.chunks((Field::MAX_WIDTH / width) as usize) {
            self.put(
                chunk.iter().fold(Field::default(), |all, &byte| all.then(Field::fixed(code(byte).into(), width))),
            );
        }
    }

    #[inline(always)]
    pub fn id(&self, id: u32) -> Field {
        Field::fixed(id, self.id_width)
    }

    /// Starts a record with no abbreviation. `count` numbers must follow, in chunks of six bits.
    #[inline(always)]
    pub fn begin_record(&mut self, code: u32, count: usize) {
        self.put(self.id(abbreviation::NONE).then(Field::vbr6(code)).then(Field::vbr6(count as u32)));
    }

    #[inline]
    pub fn record(&mut self, code: u32, operands: &[u32]) {
        self.begin_record(code, operands.len());
        operands.iter().for_each(|&operand| self.vbr6(operand));
    }

    pub fn text_record(&mut self, code: u32, text: &str) {
        self.begin_record(code, text.len());
        self.locally(|stream| text.bytes().for_each(|byte| stream.vbr6(byte.into())));
    }

    #[inline]
    pub fn define(&mut self, operands: &[Encoding]) {
        self.put(self.id(abbreviation::DEFINE).then(Field::fixed(operands.len() as u32, 5)));
        for operand in operands {
            let (tag, argument) = match *operand {
                Encoding::Literal(value) => (Field::fixed(1, 1), Some((value, 8))),
                Encoding::Fixed(width) => (Field::fixed(1 << 1, 4), Some((width, 5))),
                Encoding::Vbr(width) => (Field::fixed(2 << 1, 4), Some((width, 5))),
                Encoding::Array => (Field::fixed(3 << 1, 4), None),
                Encoding::Char6 => (Field::fixed(4 << 1, 4), None),
            };
            self.put(tag);
            if let Some((value, width)) = argument {
                self.vbr(value.into(), width);
            }
        }
    }

    fn align(&mut self) {
        let written = (self.position % 4) as u32 * 8 + self.pending.width;
        self.put(Field::fixed(0, (32 - written) % 32));
    }

    pub fn enter(&mut self, block: Block, id_width: u32) -> OpenBlock {
        self.put(
            self.id(abbreviation::ENTER_BLOCK).then(Field::fixed(block as u32, 8)).then(Field::fixed(id_width, 4)),
        );
        self.align();
        let length_at = self.position;
        self.put(Field::fixed(0, 32));
        OpenBlock { outer_id_width: std::mem::replace(&mut self.id_width, id_width), length_at }
    }

    pub fn leave(&mut self, block: OpenBlock) {
        self.put(self.id(abbreviation::END_BLOCK));
        self.align();
        let words = (self.position - block.length_at) as u32 / 4 - 1;
        self.buffer[block.length_at..][..4].copy_from_slice(&words.to_le_bytes());
        self.id_width = block.outer_id_width;
    }
}

#[cfg(test)]
mod tests;
