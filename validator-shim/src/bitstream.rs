//! LLVM's bitstream: nested blocks of records, with abbreviations expanded.

use std::fmt;

use dixel_spec::bitcode::{Block, MAGIC, abbreviation, info};

/// These two keep the work of expanding abbreviations in proportion to the input. LLVM's own are far below them.
const MAX_FIELDS: usize = 64;
const MAX_SHARED_ABBREVIATIONS: usize = 256;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// Why bitcode cannot be read.
#[derive(Debug)]
#[expect(clippy::box_collection, reason = "as one word, it lets results come back in registers")]
pub struct Malformed(Box<String>);

pub(crate) type Result<T> = std::result::Result<T, Malformed>;

impl Malformed {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string().into())
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Returns [`Malformed`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            $crate::bitstream::bail!($($cause)*);
        }
    };
}

macro_rules! bail {
    ($($cause:tt)*) => {
        return Err($crate::bitstream::Malformed::new(format_args!($($cause)*)))
    };
}

pub(crate) use bail;
pub(crate) use ensure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// The start of a block, with its id.
    Block(u32),
    End,
    /// A record, with its code.
    Record(u32),
}

/// How one number is encoded. All kinds have one form, so that reading one needs no jump by its kind.
#[derive(Clone, Copy)]
struct Field {
    /// A literal takes no bits, and adds this.
    literal: u64,
    /// The bits of a chunk.
    mask: u32,
    /// The bit of a chunk that says that another follows, if any does.
    more: u32,
    width: u8,
    is_char6: bool,
}

impl Field {
    const CHAR6: Self = Self { is_char6: true, ..Self::fixed(6) };

    const fn fixed(width: u8) -> Self {
        Self { literal: 0, mask: ((1u64 << width) - 1) as u32, more: 0, width, is_char6: false }
    }

    const fn vbr(width: u8) -> Self {
        Self { more: 1 << (width - 1), ..Self::fixed(width) }
    }

    const fn literal(literal: u64) -> Self {
        Self { literal, ..Self::fixed(0) }
    }
}

#[derive(Clone, Copy)]
struct Abbreviation {
    code: Field,
    /// A range of `Cursor::fields`.
    scalars: [u32; 2],
    /// Of the array that ends the record, if one does.
    element: Option<Field>,
}

#[derive(Clone, Copy)]
struct Scope {
    id_width: u32,
    /// Where this block's abbreviations start in `Cursor::abbreviations`.
    first_abbreviation: usize,
    end: usize,
}

/// Bits past the end read as zeros, so that only whole records need their bounds checked.
#[derive(Clone, Copy)]
struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    /// The next 57 bits or more.
    #[inline(always)]
    fn peek(&self) -> u64 {
        #[cold]
        fn last_word(bytes: &[u8], start: usize) -> u64 {
            bytes.iter().skip(start).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
        }
        let start = self.position / 8;
        let word = match self.bytes.get(start..start + 8) {
            Some(chunk) => u64::from_le_bytes(chunk.try_into().expect("it has eight bytes")),
            None => last_word(self.bytes, start),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    fn vbr(&mut self, width: u8) -> u64 {
        self.field(Field::vbr(width))
    }

    /// The most common field, which rarely has over two chunks.
    #[inline(always)]
    fn vbr6(&mut self) -> u64 {
        let word = self.peek();
        if word & 1 << 5 == 0 {
            self.position += 6;
            word & 0x1f
        } else if word & 1 << 11 == 0 {
            self.position += 12;
            word & 0x1f | word >> 1 & 0x3e0
        } else {
            self.field(Field::vbr(6))
        }
    }

    #[inline(always)]
    fn field(&mut self, Field { literal, mask, more, width, is_char6 }: Field) -> u64 {
        let mut chunk = self.peek() as u32 & mask;
        self.position += usize::from(width);
        let (mut value, mut shift) = (u64::from(chunk & !more), 0u32);
        while chunk & more != 0 {
            chunk = self.peek() as u32 & mask;
            self.position += usize::from(width);
            shift = shift.saturating_add(u32::from(width) - 1);
            value |= u64::from(chunk & !more).unbounded_shl(shift);
        }
        if is_char6 { CHAR6[value as usize % CHAR6.len()].into() } else { value | literal }
    }

    /// Fields of one width, as many to a load as it holds.
    #[inline(always)]
    fn array(&mut self, Field { mask, width, .. }: Field, elements: &mut [u64]) {
        for run in elements.chunks_mut(56 / usize::from(width)) {
            let mut word = self.peek();
            self.position += run.len() * usize::from(width);
            for element in run {
                *element = word & u64::from(mask);
                word >>= width;
            }
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

pub struct Cursor<'a> {
    bits: Bits<'a>,
    scope: Scope,
    outer: Vec<Scope>,
    fields: Vec<Field>,
    /// Those of all open blocks.
    abbreviations: Vec<Abbreviation>,
    /// What BLOCKINFO gives to every block of an id.
    shared: Vec<(u32, Abbreviation)>,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        ensure!(bytes.starts_with(&MAGIC), "it does not start as LLVM bitcode does");
        ensure!(bytes.len().is_multiple_of(4), "its length is not a whole number of words");
        ensure!(bytes.len() < 1 << 28, "it is over 256 MB");
        Ok(Self {
            bits: Bits { bytes, position: 8 * MAGIC.len() },
            scope: Scope { id_width: 2, first_abbreviation: 0, end: 8 * bytes.len() },
            outer: Vec::new(),
            fields: Vec::with_capacity(64),
            abbreviations: Vec::with_capacity(16),
            shared: Vec::with_capacity(16),
        })
    }

    pub fn byte_position(&self) -> usize {
        self.bits.position / 8
    }

    /// How many bits of the current block are left, which bounds any count of what it still holds.
    pub fn bits_left(&self) -> usize {
        self.scope.end.saturating_sub(self.bits.position)
    }

    /// The next item. A record's operands replace those in `operands`. BLOCKINFO is applied, and not shown.
    #[inline(always)]
    pub fn next(&mut self, operands: &mut Vec<u64>) -> Result<Item> {
        loop {
            let id = self.bits.fixed(self.scope.id_width) as u32;
            if id >= abbreviation::NONE {
                return self.record(id, operands).map(Item::Record);
            }
            if let Some(item) = self.structure(id, operands)? {
                return Ok(item);
            }
        }
    }

    /// What is no record. Only the bounds of blocks are items.
    fn structure(&mut self, id: u32, operands: &mut Vec<u64>) -> Result<Option<Item>> {
        match id {
            abbreviation::END_BLOCK => self.leave().map(|()| Some(Item::End)),
            abbreviation::ENTER_BLOCK => match self.enter()? {
                id if id == Block::Info as u32 => self.read_block_info(operands).map(|()| None),
                id => Ok(Some(Item::Block(id))),
            },
            _ => {
                let abbreviation = self.define()?;
                self.abbreviations.push(abbreviation);
                Ok(None)
            }
        }
    }

    /// Leaves the current block unread.
    pub fn skip_block(&mut self) -> Result<()> {
        self.bits.position = self.scope.end;
        self.leave()
    }

    fn enter(&mut self) -> Result<u32> {
        let (id, id_width) = (self.bits.vbr(8) as u32, self.bits.vbr(4));
        self.bits.align();
        let length = 32 * self.bits.fixed(32);
        ensure!(length <= self.bits_left() as u64 && length > 0, "block {id} runs past the end of what holds it");
        ensure!((2..=32).contains(&id_width), "block {id} numbers its abbreviations in {id_width} bits");
        let end = self.bits.position + length as usize;
        self.outer.push(self.scope);
        self.scope = Scope { id_width: id_width as u32, first_abbreviation: self.abbreviations.len(), end };
        self.abbreviations.extend(self.shared.iter().filter(|shared| shared.0 == id).map(|shared| shared.1));
        Ok(id)
    }

    fn leave(&mut self) -> Result<()> {
        self.bits.align();
        let Some(outer) = self.outer.pop().filter(|_| self.bits.position == self.scope.end) else {
            bail!("a block does not end where its length says");
        };
        self.abbreviations.truncate(self.scope.first_abbreviation);
        self.scope = outer;
        Ok(())
    }

    fn read_block_info(&mut self, operands: &mut Vec<u64>) -> Result<()> {
        let mut block = None;
        loop {
            match self.bits.fixed(self.scope.id_width) as u32 {
                abbreviation::END_BLOCK => return self.leave(),
                abbreviation::DEFINE => {
                    let Some(block) = block else { bail!("BLOCKINFO has an abbreviation for no block") };
                    ensure!(self.shared.len() < MAX_SHARED_ABBREVIATIONS, "BLOCKINFO has too many abbreviations");
                    let abbreviation = self.define()?;
                    self.shared.push((block, abbreviation));
                }
                abbreviation::ENTER_BLOCK => bail!("BLOCKINFO holds a block"),
                id => {
                    if self.record(id, operands)? == info::SET_BLOCK {
                        block = operands.first().map(|&id| id as u32);
                    }
                }
            }
        }
    }

    fn define(&mut self) -> Result<Abbreviation> {
        let count = self.bits.vbr(5);
        ensure!((1..=MAX_FIELDS as u64).contains(&count), "an abbreviation has {count} fields");
        let (start, mut has_array) = (self.fields.len(), false);
        for index in 0..count {
            let field = if self.bits.fixed(1) == 1 {
                Field::literal(self.bits.vbr(8))
            } else {
                match self.bits.fixed(3) {
                    encoding @ (1 | 2) => match (encoding, self.bits.vbr(5)) {
                        (1, width @ ..=32) | (2, width @ 0) => Field::fixed(width as u8),
                        (2, width @ 2..=32) => Field::vbr(width as u8),
                        (_, width) => bail!("an abbreviation has a field of {width} bits"),
                    },
                    3 if index > 0 && index + 2 == count => {
                        has_array = true;
                        continue;
                    }
                    4 => Field::CHAR6,
                    encoding => bail!("an abbreviation has encoding {encoding} where it cannot stand"),
                }
            };
            self.fields.push(field);
        }
        let element = self.fields.pop_if(|_| has_array);
        ensure!(element.is_none_or(|it| it.width > 0), "an abbreviation has an array whose elements take no bits");
        Ok(Abbreviation { code: self.fields[start], scalars: [start as u32 + 1, self.fields.len() as u32], element })
    }

    fn record(&mut self, id: u32, operands: &mut Vec<u64>) -> Result<u32> {
        operands.clear();
        let mut bits = self.bits;
        let code;
        if id == abbreviation::NONE {
            code = bits.vbr6();
            let count = bits.vbr6();
            ensure!(count <= self.bits_left() as u64 / 6, "a record has more operands than its block has room for");
            operands.extend((0..count as usize).map(|_| bits.vbr6()));
        } else {
            let place = self.scope.first_abbreviation.saturating_add((id - abbreviation::FIRST_DEFINED) as usize);
            let Some(abbreviation) = self.abbreviations.get(place) else { bail!("abbreviation {id} is not defined") };
            code = if abbreviation.code.width == 0 { abbreviation.code.literal } else { bits.field(abbreviation.code) };
            let [start, end] = abbreviation.scalars;
            operands.extend(self.fields[start as usize..end as usize].iter().map(|&field| bits.field(field)));
            if let Some(element) = abbreviation.element {
                self.bits = bits;
                self.array(element, operands)?;
                bits = self.bits;
            }
        }
        self.bits.position = bits.position;
        ensure!(bits.position <= self.scope.end, "a record runs past the end of its block");
        Ok(code as u32)
    }

    #[inline(never)]
    fn array(&mut self, element: Field, operands: &mut Vec<u64>) -> Result<()> {
        let mut bits = self.bits;
        let (start, count) = (operands.len(), bits.vbr6());
        ensure!(count <= self.bits_left() as u64, "an array has more elements than its block has room for");
        operands.resize(start + count as usize, 0);
        let elements = &mut operands[start..];
        if element.more == 0 {
            bits.array(element, elements);
        } else {
            elements.fill_with(|| bits.field(element));
        }
        if element.is_char6 {
            elements.iter_mut().for_each(|code| *code = CHAR6[*code as usize % CHAR6.len()].into());
        }
        self.bits = bits;
        Ok(())
    }
}
