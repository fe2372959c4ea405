//! Finding plain tokens 64 bytes at a time, with no branch on their kinds.

use super::spelling::{STARTS, Start, starts_name};
use crate::token::{Kind, Marks};

/// What the bytes of a stretch of text are, with a bit for each.
pub struct Window {
    bytes: [u8; Self::BYTES],
    words: u64,
    blanks: u64,
    line_ends: u64,
}

/// A run of letters and digits, or any other single byte, with what lies before it.
pub struct Piece {
    pub start: usize,
    pub end: usize,
    pub marks: Marks,
    /// `None` unless it is a whole token for certain.
    pub kind: Option<Kind>,
}

impl Window {
    pub const BYTES: usize = 64;

    #[inline(always)]
    pub fn of(bytes: &[u8; Self::BYTES]) -> Self {
        let line_ends = bits(bytes, |byte| (byte == b'\n') | (byte == b'\r'));
        Self {
            bytes: *bytes,
            words: bits(bytes, |byte| starts_name(byte) | byte.is_ascii_digit()),
            blanks: line_ends | bits(bytes, |byte| (byte == b' ') | (byte == b'\t')),
            line_ends,
        }
    }

    /// The first piece from `at` on. `None` if it may go on after the window.
    #[inline(always)]
    pub fn piece(&self, at: usize) -> Option<Piece> {
        let gap = (self.blanks >> at).trailing_ones() as usize;
        let start = at + gap;
        let end = start + (self.words.wrapping_shr(start as u32).trailing_ones() as usize).max(1);
        let starts_line = ((self.line_ends >> at).trailing_zeros() as usize) < gap;
        let mut marks = Marks::empty();
        marks.set(Marks::AFTER_SPACE, gap > 0);
        marks.set(Marks::STARTS_LINE, starts_line);
        let next = *self.bytes.get(end)?;
        Some(Piece { start, end, marks, kind: whole_token(self.bytes[start % Self::BYTES], next) })
    }
}

/// A bit for each byte that passes a test.
#[inline(always)]
fn bits(bytes: &[u8; Window::BYTES], passes: impl Fn(u8) -> bool) -> u64 {
    const GATHERS_LOWEST_BITS: u64 = 0x0102_0408_1020_4080;
    let mut verdicts = *bytes;
    for byte in &mut verdicts {
        *byte = u8::from(passes(*byte));
    }
    let gather = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(GATHERS_LOWEST_BITS) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(|index| gather(&verdicts.as_chunks().0[index])))
}

bitflags::bitflags! {
    /// How a byte may lengthen the token before it.
    #[derive(Clone, Copy)]
    struct Sequel: u8 {
        /// A backslash, or a letter of another script.
        const RARE = 1;
        const OPERATOR = 2;
        const DIGIT = 4;
        const ANY = 8;
    }
}

#[derive(Clone, Copy)]
struct Role {
    /// Of the token that the byte starts.
    kind: Kind,
    lengthened_by: Sequel,
    as_sequel: Sequel,
}

static ROLES: [Role; 256] = {
    let (mut roles, mut index) = ([role(0); 256], 0);
    while index < roles.len() {
        roles[index] = role(index as u8);
        index += 1;
    }
    roles
};

const fn role(byte: u8) -> Role {
    let is_operator =
        matches!(byte, b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'!' | b'=' | b':');
    let by_operator = Sequel::RARE.union(Sequel::OPERATOR);
    let (kind, lengthened_by) = match byte {
        _ if starts_name(byte) => (Kind::Name, Sequel::RARE),
        _ if is_operator => (Kind::Punctuation, by_operator),
        b'0'..=b'9' => (Kind::Number, by_operator),
        b'.' => (Kind::Punctuation, by_operator.union(Sequel::DIGIT)),
        _ if matches!(STARTS[byte as usize], Start::Whole(_)) => (Kind::Punctuation, Sequel::RARE),
        _ => (Kind::Stray, Sequel::ANY),
    };
    let as_sequel = match byte {
        _ if is_operator || byte == b'.' => Sequel::OPERATOR,
        b'0'..=b'9' => Sequel::DIGIT,
        b'\\' | 0x80.. => Sequel::RARE,
        _ => Sequel::empty(),
    };
    Role { kind, lengthened_by, as_sequel: as_sequel.union(Sequel::ANY) }
}

/// The kind of a piece that starts with `first`, if `next` after it makes it a whole token for certain.
#[inline(always)]
fn whole_token(first: u8, next: u8) -> Option<Kind> {
    let Role { kind, lengthened_by, .. } = ROLES[usize::from(first)];
    (!lengthened_by.intersects(ROLES[usize::from(next)].as_sequel)).then_some(kind)
}
