//! The words of a module, and its instructions.

use std::{borrow::Cow, sync::LazyLock};

use dixel_ir::{Code, Error, Result, bail, ensure};
use spirv::Op;

use crate::limits;

const HEADER_WORDS: usize = 5;
const LAST_VERSION: u32 = 0x1_0600;

/// The opcodes that need no extension. `Op::from_u32` searches through many ranges.
static CORE_OPS: LazyLock<[Option<Op>; 512]> = LazyLock::new(|| std::array::from_fn(|code| Op::from_u32(code as u32)));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// The words of a file, which may have either byte order. They go to `copy` unless they can be read where they are.
pub fn read_words<'a>(bytes: &'a [u8], copy: &'a mut Vec<u32>) -> Result<&'a [u32]> {
    ensure!(bytes.len() <= limits::BYTES, Limit, "it is longer than the limit of {} bytes", limits::BYTES);
    let (whole, rest) = bytes.as_chunks::<4>();
    let is_swapped = whole.first() == Some(&spirv::MAGIC_NUMBER.to_be_bytes());
    let is_spirv = is_swapped || whole.first() == Some(&spirv::MAGIC_NUMBER.to_le_bytes());
    ensure!(is_spirv, Syntax, "it is not SPIR-V, since it does not start with the magic number");
    ensure!(rest.is_empty(), Syntax, "this SPIR-V ends inside a word");
    if let Ok(words @ [spirv::MAGIC_NUMBER, ..]) = bytemuck::try_cast_slice(bytes) {
        return Ok(words);
    }
    copy.clear();
    copy.extend(whole.iter().copied().map(u32::from_le_bytes));
    if is_swapped {
        copy.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    Ok(copy)
}

/// Operands that are all ids.
#[derive(Clone, Copy)]
pub struct Ids<'a>(pub &'a [u32]);

impl<'a> Ids<'a> {
    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn get(self, index: u32) -> Option<Id> {
        self.0.get(index as usize).copied().map(Id)
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Id> + Clone + 'a {
        self.0.iter().copied().map(Id)
    }
}

#[derive(Clone, Copy)]
pub struct Inst<'a> {
    pub op: Op,
    pub operands: &'a [u32],
    /// In words, from the start of the module.
    pub offset: u32,
}

/// Checks a module's header, and gives its bound on ids.
pub fn bound(words: &[u32]) -> Result<u32> {
    let [_, version, _, bound, _, ..] = *words else { bail!(Syntax, "this SPIR-V has no whole header") };
    ensure!(version <= LAST_VERSION, Unsupported, "SPIR-V {}.{} is later than 1.6", version >> 16, version >> 8 & 0xff);
    ensure!(bound <= limits::IDS, Limit, "this SPIR-V has more than {} ids", limits::IDS);
    Ok(bound)
}

/// Appends the instructions after the header, up to the first that is malformed.
#[inline(never)]
pub fn split<'a>(words: &'a [u32], insts: &mut Vec<Inst<'a>>) -> Result<()> {
    let (core_ops, mut offset) = (&*CORE_OPS, HEADER_WORDS as u32);
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    while let Some(&first) = rest.first() {
        let (code, length) = (first & 0xffff, first >> 16);
        let Some(([_, operands @ ..], later)) = rest.split_at_checked(length as usize) else {
            return Err(malformed(format_args!("has an instruction of a wrong length"), offset));
        };
        let Some(op) = core_ops.get(code as usize).copied().unwrap_or_else(|| extension_op(code)) else {
            return Err(unknown_opcode(code, offset));
        };
        insts.push(Inst { op, operands, offset });
        rest = later;
        offset += length;
    }
    Ok(())
}

#[cold]
#[inline(never)]
fn extension_op(code: u32) -> Option<Op> {
    Op::from_u32(code)
}

#[cold]
fn unknown_opcode(code: u32, offset: u32) -> Error {
    malformed(format_args!("has the unknown opcode {code}"), offset)
}

#[cold]
fn malformed(cause: std::fmt::Arguments, offset: u32) -> Error {
    Error::of(Code::Syntax, format_args!("this SPIR-V {cause} at byte {}", 4 * offset))
}

impl<'a> Inst<'a> {
    #[inline]
    pub fn word(self, position: usize) -> Result<u32> {
        self.operands.get(position).copied().ok_or_else(too_few_operands)
    }

    #[inline]
    pub fn id(self, position: usize) -> Result<Id> {
        self.word(position).map(Id)
    }

    /// One that may be left out.
    pub fn word_or_zero(self, position: usize) -> u32 {
        self.operands.get(position).copied().unwrap_or(0)
    }

    /// The operands from `first` on.
    pub fn rest(self, first: usize) -> &'a [u32] {
        self.operands.get(first..).unwrap_or_default()
    }

    pub fn ids(self, first: usize) -> impl Iterator<Item = Id> + Clone + 'a {
        Ids(self.rest(first)).iter()
    }

    /// One of the specification's enumerations.
    pub fn choice<T>(self, position: usize, decode: fn(u32) -> Option<T>) -> Result<T> {
        let word = self.word(position)?;
        decode(word).ok_or_else(|| {
            let name = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
            Error::of(Code::Unsupported, format_args!("{word} is no {name} that dixel knows"))
        })
    }

    /// A string, and the position of the operand after it.
    pub fn text(self, first: usize) -> (Cow<'a, str>, usize) {
        let (text, words) = text(self.rest(first));
        (text, first + words)
    }

    /// Says which instruction an error is about.
    #[cold]
    pub fn blame(self, error: Error) -> Error {
        error.reworded(|message| format!("{message}, in the Op{:?} at byte {}", self.op, 4 * self.offset))
    }
}

/// The string that some words start with, and how many of them it takes.
pub fn text(words: &[u32]) -> (Cow<'_, str>, usize) {
    if cfg!(target_endian = "big") {
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let (text, words) = text_in_bytes(&bytes);
        return (text.into_owned().into(), words);
    }
    text_in_bytes(bytemuck::cast_slice(words))
}

/// That string, if it is all printable ASCII.
#[inline]
pub fn plain_text(words: &[u32]) -> Option<&str> {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    let length = bytes.iter().position(|byte| !matches!(byte, b' '..=b'~'))?;
    let is_whole = bytes[length] == 0 && cfg!(target_endian = "little");
    str::from_utf8(&bytes[..length]).ok().filter(|_| is_whole)
}

fn text_in_bytes(bytes: &[u8]) -> (Cow<'_, str>, usize) {
    let length = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    let text = str::from_utf8(&bytes[..length]).map_or_else(|_| String::from_utf8_lossy(&bytes[..length]), Cow::from);
    (text, length / 4 + 1)
}

#[cold]
fn too_few_operands() -> Error {
    Error::of(Code::Syntax, "an operand is missing")
}
