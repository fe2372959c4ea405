//! Little-endian fields, appended to a buffer or read with their bounds checked.

use byteorder::{ByteOrder, LittleEndian};
use dixel_spec::Coded;

use crate::PartName;

/// Why bytes could not be read as a container.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ContainerError(pub(crate) String);

pub(crate) type Result<T> = std::result::Result<T, ContainerError>;

pub(crate) trait Append {
    fn word(&mut self, word: u32);
    fn words(&mut self, words: &[u32]);
    /// As [`Self::words`], with no call of `memcpy`. It is for what every shader has.
    fn fields<const N: usize>(&mut self, words: [u32; N]);
    fn patch_word(&mut self, at: usize, word: u32);
    fn zero_terminated(&mut self, text: &str);
    /// Pads what was appended since `start` to whole words.
    fn pad_since(&mut self, start: usize);
}

impl Append for Vec<u8> {
    #[inline(never)]
    fn word(&mut self, word: u32) {
        self.extend_from_slice(&word.to_le_bytes());
    }

    #[inline(never)]
    fn words(&mut self, words: &[u32]) {
        self.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    #[inline(always)]
    fn fields<const N: usize>(&mut self, words: [u32; N]) {
        self.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }

    fn patch_word(&mut self, at: usize, word: u32) {
        LittleEndian::write_u32(&mut self[at..], word);
    }

    fn zero_terminated(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
        self.push(0);
    }

    fn pad_since(&mut self, start: usize) {
        self.resize(start + (self.len() - start).next_multiple_of(4), 0);
    }
}

/// A place in a part, or in the container itself.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    part: Option<PartName>,
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(part: Option<PartName>, bytes: &'a [u8]) -> Self {
        Self { part, bytes, position: 0 }
    }

    pub fn at(self, position: u32) -> Self {
        Self { position: position as usize, ..self }
    }

    #[cold]
    pub fn damaged(&self, fault: impl std::fmt::Display) -> ContainerError {
        let place = self.part.map_or("the container".to_owned(), |part| format!("part {part}"));
        ContainerError(format!("{place} is damaged near byte {}: {fault}", self.position))
    }

    pub fn bytes(&mut self, count: u32) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.position..).and_then(|rest| rest.get(..count as usize));
        let taken = taken.ok_or_else(|| self.damaged(format_args!("{count} bytes there would run past its end")))?;
        self.position += taken.len();
        Ok(taken)
    }

    /// A reader of the next `count` bytes alone.
    pub fn section(&mut self, count: u32) -> Result<Self> {
        Ok(Self::new(self.part, self.bytes(count)?))
    }

    pub fn word(&mut self) -> Result<u32> {
        self.bytes(4).map(LittleEndian::read_u32)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut words = [0; N];
        LittleEndian::read_u32_into(self.bytes(4 * N as u32)?, &mut words);
        Ok(words)
    }

    pub fn string(mut self) -> Result<&'a str> {
        let length = self.bytes.iter().skip(self.position).position(|&byte| byte == 0);
        let length = length.ok_or_else(|| self.damaged("a string has no end"))?;
        str::from_utf8(self.bytes(length as u32)?).map_err(|_| self.damaged("a string is not UTF-8"))
    }

    pub fn decode<T: Coded>(&self, code: u32, what: &str) -> Result<T> {
        T::from_code(code).ok_or_else(|| self.damaged(format_args!("{code} is not a known {what}")))
    }
}
