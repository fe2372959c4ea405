//! The bit stream: records and blocks. It knows nothing of shaders.

mod field;

use dixel_spec::bitcode::{Block, abbreviation};
use field::SHORT_END;
pub use field::{Encoding, Field, width_for};

/// What some writes gave, and how many bits that is, to be replayed wherever they would start on a word with the same id width.
#[derive(Default)]
pub struct Recording {
    /// Empty until there have been any.
    bytes: Vec<u8>,
    width: usize,
}

impl Recording {
    pub fn erase(&mut self) {
        self.bytes.clear();
    }
}

pub struct OpenBlock {
    outer_id_width: u32,
    length_at: usize,
}

/// Writes into a buffer that must have eight bytes to spare.
pub struct Stream<'a> {
    buffer: &'a mut [u8],
    /// In bits. The byte that it lies in has zeros from there on.
    position: usize,
    id_width: u32,
}

impl<'a> Stream<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        buffer[0] = 0;
        Self { buffer, position: 0, id_width: 2 }
    }

    /// How many whole bytes have been written.
    pub fn len(&self) -> usize {
        self.position / 8
    }

    /// Runs a hot loop on a copy of the stream, which the compiler can keep in registers.
    #[inline(always)]
    pub fn locally(&mut self, write: impl FnOnce(&mut Stream)) {
        let mut local = Stream { buffer: &mut *self.buffer, ..*self };
        write(&mut local);
        self.position = local.position;
    }

    /// Runs `write` the first time, and copies its output after that. It must leave every block that it enters.
    #[inline(always)]
    pub fn recorded(&mut self, recording: &mut Recording, write: impl FnOnce(&mut Stream)) {
        debug_assert!(self.position.is_multiple_of(32));
        let start = self.position;
        if recording.bytes.is_empty() {
            self.locally(write);
            recording.bytes.extend_from_slice(&self.buffer[start / 8..=self.len()]);
            recording.width = self.position - start;
        } else {
            self.buffer[start / 8..][..recording.bytes.len()].copy_from_slice(&recording.bytes);
            self.position = start + recording.width;
        }
    }

    #[inline(always)]
    pub fn put(&mut self, field: Field) {
        debug_assert!(field.width <= Field::MAX_WIDTH && field.bits >> field.width == 0, "{field:?}");
        let at = self.len();
        let place = &mut self.buffer[at..at + 8];
        let bits = u64::from(place[0]) | field.bits << (self.position % 8);
        place.copy_from_slice(&bits.to_le_bytes());
        self.position += field.width as usize;
    }

    #[inline(always)]
    pub fn vbr6(&mut self, value: u32) {
        self.put(Field::vbr6(value));
    }

    /// A number of any length, in chunks of `width` bits.
    #[inline(never)]
    pub fn long_vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.put(Field { bits: value & (more - 1) | more, width });
            value >>= width - 1;
        }
        self.put(Field { bits: value, width });
    }

    /// Joins a field to those that wait for one write. If it does not fit, they are written and it waits alone.
    #[inline(always)]
    pub fn gather(&mut self, waiting: Field, next: Field) -> Field {
        if waiting.width <= Field::MAX_WIDTH - next.width {
            return waiting.then(next);
        }
        self.put(waiting);
        next
    }

    /// A field, and then an array of numbers of `width` bits each.
    #[inline(always)]
    pub fn array<T: Copy>(&mut self, before: Field, items: &[T], width: u32, number: impl Fn(T) -> u32) {
        let mut waiting = self.gather(before, Field::count(items.len()));
        for &item in items {
            waiting = self.gather(waiting, Field::fixed(number(item), width));
        }
        self.put(waiting);
    }

    /// As [`Self::array`], for characters whose `code` takes six bits. If one takes more, this writes nothing and says so.
    #[inline(always)]
    pub fn characters(&mut self, before: Field, text: &[u8], code: impl Fn(u8) -> u8) -> bool {
        let (start, first_byte) = (self.position, self.buffer[self.len()]);
        self.put_both(before, Field::count(text.len()));
        let mut all_codes = 0;
        let mut pack = |bytes: &[u8]| {
            let codes = bytes.iter().map(|&byte| code(byte)).inspect(|code| all_codes |= code);
            let (bits, width) = (codes.rfold(0, |all, code| all << 6 | u64::from(code)), 6 * bytes.len() as u32);
            Field { bits: bits & !(u64::MAX << width), width }
        };
        let (whole, rest) = text.as_chunks::<8>();
        whole.iter().for_each(|chunk| self.put(pack(chunk)));
        self.put(pack(rest));
        let fits = all_codes < 64;
        if !fits {
            self.position = start;
            self.buffer[self.len()] = first_byte;
        }
        fits
    }

    /// As [`Self::array`], for bytes. They may be a whole source.
    #[inline(always)]
    pub fn bytes(&mut self, before: Field, text: &[u8]) {
        let (words, rest) = text.as_chunks::<8>();
        let head = self.gather(before, Field::count(text.len()));
        let Some(&last) = text.last_chunk() else {
            let bits = rest.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
            return self.put_both(head, Field { bits, width: 8 * rest.len() as u32 });
        };
        self.put(head);
        let (start, width) = (self.len(), self.position % 8);
        let mut carried = u64::from(self.buffer[start]);
        for (place, &word) in self.buffer[start..][..8 * words.len()].as_chunks_mut().0.iter_mut().zip(words) {
            let word = u64::from_le_bytes(word);
            *place = (word << width | carried).to_le_bytes();
            carried = word >> 1 >> (63 - width);
        }
        self.position += 64 * words.len();
        self.buffer[self.len()] = carried as u8;
        // The rest is the top of the last eight bytes.
        let width = 8 * rest.len() as u32;
        self.put(Field { bits: u64::from_le_bytes(last) >> 1 >> (63 - width), width });
    }

    #[inline(always)]
    pub fn id(&self, id: u32) -> Field {
        Field::fixed(id, self.id_width)
    }

    /// Starts a record with no abbreviation. `count` numbers must follow, in chunks of six bits.
    #[inline(always)]
    pub fn begin_record(&mut self, code: u32, count: usize) {
        self.put(self.id(abbreviation::NONE).then(Field::small(code)).then(Field::count(count)));
    }

    /// Two numbers in chunks of six bits, between fields of at most 20 bits together and 14 each.
    #[inline(always)]
    pub fn pair(&mut self, before: Field, [first, second]: [u32; 2], after: Field) {
        if ((first | second) as usize) < SHORT_END {
            let (first, second) = (Field::vbr6(first % SHORT_END as u32), Field::vbr6(second % SHORT_END as u32));
            self.put(before.then(first.then(second.then(after))));
        } else {
            std::hint::cold_path();
            self.put(before.then(Field::vbr6(first)));
            self.put(Field::vbr6(second).then(after));
        }
    }

    /// Two fields, in one write if they fit.
    #[inline(always)]
    pub fn put_both(&mut self, first: Field, second: Field) {
        let waiting = self.gather(first, second);
        self.put(waiting);
    }

    /// Numbers in chunks of six bits, two to a write unless they are long.
    #[inline(always)]
    pub fn numbers<T: Copy>(&mut self, items: &[T], number: impl Fn(T) -> u32) {
        let (pairs, last) = items.as_chunks::<2>();
        for &[first, second] in pairs {
            self.pair(Field::default(), [number(first), number(second)], Field::default());
        }
        if let [item] = *last {
            self.vbr6(number(item));
        }
    }

    #[inline(always)]
    pub fn record(&mut self, code: u32, operands: &[u32]) {
        self.begin_record(code, operands.len());
        self.numbers(operands, |operand| operand);
    }

    /// As [`Self::record`], where less code matters more than speed.
    #[inline(never)]
    pub fn rare_record(&mut self, code: u32, operands: &[u32]) {
        self.record(code, operands);
    }

    /// Defines the block's next abbreviation. Where every width takes one chunk, most of this folds.
    #[inline(always)]
    pub fn define(&mut self, operands: &[Encoding]) {
        if operands.iter().any(|operand| matches!(operand, Encoding::Fixed(16..))) {
            std::hint::cold_path();
            return self.locally(|stream| stream.define_rarely(operands));
        }
        self.define_inline(operands);
    }

    #[inline(always)]
    fn define_inline(&mut self, operands: &[Encoding]) {
        let mut waiting = self.id(abbreviation::DEFINE).then(Field::vbr(operands.len() as u32, 5));
        for operand in operands {
            waiting = self.gather(waiting, operand.field());
        }
        self.put(waiting);
    }

    /// As [`Self::define`], where less code matters more than speed.
    #[inline(never)]
    pub fn define_rarely(&mut self, operands: &[Encoding]) {
        self.define_inline(operands);
    }

    #[inline(always)]
    fn align(&mut self) {
        self.put(Field::fixed(0, self.position.wrapping_neg() as u32 % 32));
    }

    #[inline(always)]
    pub fn enter(&mut self, block: Block, id_width: u32) -> OpenBlock {
        self.put(
            self.id(abbreviation::ENTER_BLOCK).then(Field::fixed(block as u32, 8)).then(Field::fixed(id_width, 4)),
        );
        self.align();
        let length_at = self.len();
        self.put(Field::fixed(0, 32));
        OpenBlock { outer_id_width: std::mem::replace(&mut self.id_width, id_width), length_at }
    }

    #[inline(always)]
    pub fn leave(&mut self, block: OpenBlock) {
        self.put(self.id(abbreviation::END_BLOCK));
        self.align();
        let words = (self.len() - block.length_at) as u32 / 4 - 1;
        self.buffer[block.length_at..][..4].copy_from_slice(&words.to_le_bytes());
        self.id_width = block.outer_id_width;
    }
}

#[cfg(test)]
mod tests;
