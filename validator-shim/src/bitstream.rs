//! LLVM's bitstream: nested blocks of records, with abbreviations expanded.

use std::{fmt, ops::Range};

use dixel_spec::bitcode::{Block, MAGIC, abbreviation, info};

/// These two keep the work of expanding abbreviations in proportion to the input. LLVM's own are far below them.
const MAX_FIELDS: usize = 64;
const MAX_SHARED_ABBREVIATIONS: usize = 256;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// Why bitcode cannot be read.
#[derive(Debug)]
pub struct Malformed(Box<str>);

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

#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    /// A count, then that many of the next field.
    Array,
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
    #[inline]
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

    #[inline]
    fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    #[inline(always)]
    fn vbr(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let first = self.fixed(width);
        if first & more == 0 {
            return first;
        }
        let (mut chunk, mut value, mut shift) = (first, first ^ more, 0u32);
        while chunk & more != 0 {
            chunk = self.fixed(width);
            shift = shift.saturating_add(width - 1);
            value |= (chunk & (more - 1)).unbounded_shl(shift);
        }
        value
    }

    #[inline(always)]
    fn field(&mut self, field: Field) -> u64 {
        match field {
            Field::Literal(value) => value,
            Field::Fixed(width) => self.fixed(width),
            Field::Vbr(width) => self.vbr(width),
            Field::Char6 => CHAR6[self.fixed(6) as usize].into(),
            Field::Array => self.vbr(6),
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
    /// The abbreviations of all open blocks, as ranges of `fields`.
    abbreviations: Vec<Range<usize>>,
    /// What BLOCKINFO gives to every block of an id.
    shared: Vec<(u32, Range<usize>)>,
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
            fields: Vec::with_capacity(128),
            abbreviations: Vec::with_capacity(32),
            shared: Vec::with_capacity(32),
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
    pub fn next(&mut self, operands: &mut Vec<u64>) -> Result<Item> {
        loop {
            match self.bits.fixed(self.scope.id_width) as u32 {
                abbreviation::END_BLOCK => return self.leave().map(|()| Item::End),
                abbreviation::ENTER_BLOCK => match self.enter()? {
                    id if id == Block::Info as u32 => self.read_block_info(operands)?,
                    id => return Ok(Item::Block(id)),
                },
                abbreviation::DEFINE => {
                    let fields = self.define()?;
                    self.abbreviations.push(fields);
                }
                id => return self.record(id, operands).map(Item::Record),
            }
        }
    }

    /// Reads the next block and all that it holds, and keeps nothing.
    pub(crate) fn pass_over_block(mut self) -> Result<()> {
        let mut operands = Vec::new();
        self.next(&mut operands)?;
        while !self.outer.is_empty() {
            self.next(&mut operands)?;
        }
        Ok(())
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
        self.abbreviations.extend(self.shared.iter().filter(|shared| shared.0 == id).map(|shared| shared.1.clone()));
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
                    let fields = self.define()?;
                    self.shared.push((block, fields));
                }
                id => {
                    if self.record(id, operands)? == info::SET_BLOCK {
                        block = operands.first().map(|&id| id as u32);
                    }
                }
            }
        }
    }

    fn define(&mut self) -> Result<Range<usize>> {
        let (start, count) = (self.fields.len(), self.bits.vbr(5));
        ensure!((1..=MAX_FIELDS as u64).contains(&count), "an abbreviation has {count} fields");
        for index in 0..count {
            let field = if self.bits.fixed(1) == 1 {
                Field::Literal(self.bits.vbr(8))
            } else {
                match self.bits.fixed(3) {
                    encoding @ (1 | 2) => match (encoding, self.bits.vbr(5)) {
                        (_, 0) => Field::Literal(0),
                        (1, width @ ..=32) => Field::Fixed(width as u32),
                        (2, width @ 2..=32) => Field::Vbr(width as u32),
                        (_, width) => bail!("an abbreviation has a field of {width} bits"),
                    },
                    3 if index > 0 && index + 2 == count => Field::Array,
                    4 => Field::Char6,
                    encoding => bail!("an abbreviation has encoding {encoding} where it cannot stand"),
                }
            };
            self.fields.push(field);
        }
        let is_free = matches!(self.fields[start..], [.., Field::Array, Field::Literal(_)]);
        ensure!(!is_free, "an abbreviation has an array whose elements take no bits");
        Ok(start..self.fields.len())
    }

    #[inline]
    fn record(&mut self, id: u32, operands: &mut Vec<u64>) -> Result<u32> {
        operands.clear();
        let (mut bits, left) = (self.bits, self.bits_left() as u64);
        let code;
        if id == abbreviation::NONE {
            code = bits.vbr(6);
            let count = bits.vbr(6);
            ensure!(count <= left / 6, "a record has more operands than its block has room for");
            operands.extend((0..count).map(|_| bits.vbr(6)));
        } else {
            let defined = &self.abbreviations[self.scope.first_abbreviation..];
            let Some(fields) = defined.get(id.wrapping_sub(abbreviation::FIRST_DEFINED) as usize) else {
                bail!("abbreviation {id} is not defined");
            };
            let fields = &self.fields[fields.clone()];
            code = bits.field(fields[0]);
            if let [_, ref scalars @ .., Field::Array, element] = *fields {
                operands.extend(scalars.iter().map(|&field| bits.field(field)));
                let count = bits.field(Field::Array);
                ensure!(count <= left, "an array has more elements than its block has room for");
                operands.extend((0..count).map(|_| bits.field(element)));
            } else {
                operands.extend(fields[1..].iter().map(|&field| bits.field(field)));
            }
        }
        self.bits = bits;
        ensure!(bits.position <= self.scope.end, "a record runs past the end of its block");
        Ok(code as u32)
    }
}
