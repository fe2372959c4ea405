//! Bitcode as a flat list of records, which can be edited and written again.

use dixel_spec::bitcode::{MAGIC, abbreviation};
use dixel_validator_shim::bitstream::{Cursor, Item};

const ID_WIDTH: u32 = 2;

#[derive(Clone)]
pub struct Entry {
    pub item: Item,
    /// The id of the block that holds it, and how many blocks are open.
    pub block: u32,
    pub depth: usize,
    pub operands: Vec<u64>,
}

pub fn read(bitcode: &[u8]) -> Option<Vec<Entry>> {
    let (mut cursor, mut open, mut entries) = (Cursor::new(bitcode).ok()?, Vec::new(), Vec::new());
    while entries.is_empty() || !open.is_empty() {
        let mut operands = Vec::new();
        let item = cursor.next(&mut operands).ok()?;
        entries.push(Entry { item, block: open.last().copied().unwrap_or(0), depth: open.len(), operands });
        match item {
            Item::Block(id) => open.push(id),
            Item::End => _ = open.pop(),
            Item::Record(_) => {}
        }
    }
    Some(entries)
}

/// With no abbreviations, so that any operand fits.
pub fn write(entries: &[Entry]) -> Vec<u8> {
    let mut bits = Bits { bytes: MAGIC.into(), length: 32 };
    let mut starts = Vec::new();
    for entry in entries {
        match entry.item {
            Item::Block(id) => {
                bits.fixed(abbreviation::ENTER_BLOCK.into(), ID_WIDTH);
                bits.vbr(id.into(), 8);
                bits.vbr(ID_WIDTH.into(), 4);
                bits.align();
                bits.fixed(0, 32);
                starts.push(bits.bytes.len());
            }
            Item::End => {
                bits.fixed(abbreviation::END_BLOCK.into(), ID_WIDTH);
                bits.align();
                let start = starts.pop().expect("blocks are never edited");
                let words = (bits.bytes.len() - start) as u32 / 4;
                bits.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
            }
            Item::Record(code) => {
                bits.fixed(abbreviation::NONE.into(), ID_WIDTH);
                [code.into(), entry.operands.len() as u64]
                    .iter()
                    .chain(&entry.operands)
                    .for_each(|&field| bits.vbr(field, 6));
            }
        }
    }
    bits.bytes
}

struct Bits {
    bytes: Vec<u8>,
    length: usize,
}

impl Bits {
    fn fixed(&mut self, value: u64, width: u32) {
        let (first, shifted) = (self.length / 8, value << (self.length % 8));
        self.length += width as usize;
        self.bytes.resize(self.length.div_ceil(8), 0);
        self.bytes[first..].iter_mut().zip(shifted.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
    }

    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value % more) | more, width);
            value /= more;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, self.length.wrapping_neg() as u32 % 32);
    }
}
