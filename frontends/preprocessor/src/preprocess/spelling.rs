//! The kind and length of the token that some text starts with.

use crate::{
    symbol::{Symbol, sym::*},
    token::Kind,
};

/// How many bytes at the start pass a test. Sixteen are tested at once, in a form that becomes vector instructions.
#[inline(always)]
pub fn run_length(bytes: &[u8], passes: impl Fn(u8) -> bool) -> usize {
    let mut length = 0;
    while let Some(chunk) = bytes[length..].first_chunk::<16>() {
        let mut failures = *chunk;
        for byte in &mut failures {
            *byte = if passes(*byte) { 0 } else { 0xff };
        }
        let passed = u128::from_le_bytes(failures).trailing_zeros() as usize / 8;
        if passed < chunk.len() {
            return length + passed;
        }
        length += chunk.len();
    }
    length + bytes[length..].iter().take_while(|&&byte| passes(byte)).count()
}

#[inline(always)]
pub const fn starts_name(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte == b'_') | (byte == b'$')
}

#[inline(always)]
pub fn word_length(bytes: &[u8]) -> usize {
    run_length(bytes, |byte| starts_name(byte) | byte.is_ascii_digit())
}

/// What a byte tells of the token that it starts.
#[derive(Clone, Copy)]
pub enum Start {
    Name,
    /// Punctuation that no longer token starts with.
    Whole(Symbol),
    /// Punctuation that is a whole token if a space, a name or a bracket follows.
    Operator(Symbol),
    MaybeSpace,
    Other,
}

pub static STARTS: [Start; 256] = {
    let (mut starts, mut byte) = ([Start::MaybeSpace; 256], b'!');
    while byte < 128 {
        starts[byte as usize] = match byte {
            b'(' => Start::Whole(OPEN_PAREN),
            b')' => Start::Whole(CLOSE_PAREN),
            b'[' => Start::Whole(OPEN_BRACKET),
            b']' => Start::Whole(CLOSE_BRACKET),
            b'{' => Start::Whole(OPEN_BRACE),
            b'}' => Start::Whole(CLOSE_BRACE),
            b',' => Start::Whole(COMMA),
            b';' => Start::Whole(SEMICOLON),
            b'?' => Start::Whole(QUESTION),
            b'~' => Start::Whole(TILDE),
            b'/' | b'\\' => Start::MaybeSpace,
            _ if starts_name(byte) => Start::Name,
            _ if let Some((symbol, _)) = operator(&[byte]) => Start::Operator(symbol),
            _ => Start::Other,
        };
        byte += 1;
    }
    starts
};

#[inline(always)]
pub fn start_of(bytes: &[u8]) -> Start {
    bytes.first().map_or(Start::Other, |&byte| STARTS[usize::from(byte)])
}

/// The length of a backslash that joins two lines, with its line ending.
pub fn splice_length(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    let spaces = rest.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    match rest[spaces..] {
        [b'\r', b'\n', ..] => Some(spaces + 3),
        [b'\r' | b'\n', ..] => Some(spaces + 2),
        _ => None,
    }
}

/// The text without the splices that it ends in.
pub fn before_splices(mut bytes: &[u8]) -> &[u8] {
    while let [.., b'\r' | b'\n'] = bytes
        && let Some(start) = bytes.trim_ascii_end().len().checked_sub(1)
        && splice_length(&bytes[start..]) == Some(bytes.len() - start)
    {
        bytes = &bytes[..start];
    }
    bytes
}

/// As [`word_length`], with the letters and digits of other scripts.
fn name_length(text: &str) -> usize {
    text.find(|next: char| !next.is_alphanumeric() && next != '_' && next != '$').unwrap_or(text.len())
}

fn number_length(bytes: &[u8]) -> usize {
    let mut length = 1;
    loop {
        length += word_length(&bytes[length..]);
        match bytes[length - 1..] {
            // `1.xxx` is a swizzle.
            [_, b'.', b'x' | b'r', ..] => return length,
            [_, b'.', ..] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] | [b'.', b'#', b'I', ..] => length += 1,
            _ => return length,
        }
    }
}

/// `None` if the line ends first.
pub fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        length += match *bytes.get(length)? {
            b'\\' => splice_length(&bytes[length..]).unwrap_or(2),
            b'\n' | b'\r' => return None,
            byte if byte == bytes[0] => return Some(length + 1),
            _ => 1,
        };
    }
}

#[inline]
const fn operator(bytes: &[u8]) -> Option<(Symbol, usize)> {
    const fn with_assign(bytes: &[u8], plain: Symbol, assigning: Symbol) -> (Symbol, usize) {
        if let [_, b'=', ..] = bytes { (assigning, 2) } else { (plain, 1) }
    }
    Some(match bytes {
        [b'.', b'.', b'.', ..] => (ELLIPSIS, 3),
        [b'.', ..] => (DOT, 1),
        [b':', b':', ..] => (SCOPE, 2),
        [b':', ..] => (COLON, 1),
        [b'#', b'#', ..] => (PASTE, 2),
        [b'#', ..] => (HASH, 1),
        [b'+', b'+', ..] => (INCREMENT, 2),
        [b'-', b'-', ..] => (DECREMENT, 2),
        [b'-', b'>', ..] => (ARROW, 2),
        [b'&', b'&', ..] => (AND, 2),
        [b'|', b'|', ..] => (OR, 2),
        [b'<', b'<', b'=', ..] => (SHL_ASSIGN, 3),
        [b'>', b'>', b'=', ..] => (SHR_ASSIGN, 3),
        [b'<', b'<', ..] => (SHL, 2),
        [b'>', b'>', ..] => (SHR, 2),
        [b'+', ..] => with_assign(bytes, PLUS, ADD_ASSIGN),
        [b'-', ..] => with_assign(bytes, MINUS, SUB_ASSIGN),
        [b'*', ..] => with_assign(bytes, STAR, MUL_ASSIGN),
        [b'/', ..] => with_assign(bytes, SLASH, DIV_ASSIGN),
        [b'%', ..] => with_assign(bytes, PERCENT, REM_ASSIGN),
        [b'&', ..] => with_assign(bytes, AMPERSAND, AND_ASSIGN),
        [b'|', ..] => with_assign(bytes, BAR, OR_ASSIGN),
        [b'^', ..] => with_assign(bytes, CARET, XOR_ASSIGN),
        [b'<', ..] => with_assign(bytes, LESS, LESS_EQUAL),
        [b'>', ..] => with_assign(bytes, GREATER, GREATER_EQUAL),
        [b'!', ..] => with_assign(bytes, BANG, NOT_EQUAL),
        [b'=', ..] => with_assign(bytes, ASSIGN, EQUAL),
        _ => return None,
    })
}

/// The kind and length of the token that a text starts with, and its symbol if it is punctuation.
#[inline]
pub fn measure(text: &str) -> (Kind, usize, Option<Symbol>) {
    let bytes = text.as_bytes();
    let stray = || (Kind::Stray, text.ceil_char_boundary(1), None);
    match bytes {
        [] => (Kind::End, 0, Some(EMPTY)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(bytes), None),
        _ if let Start::Name = start_of(bytes) => (Kind::Name, name_length(text), None),
        [0x80..=0xff, ..] if text.starts_with(char::is_alphabetic) => (Kind::Name, name_length(text), None),
        _ if let Start::Whole(symbol) = start_of(bytes) => (Kind::Punctuation, 1, Some(symbol)),
        [b'"', ..] => quoted_length(bytes).map_or_else(stray, |length| (Kind::String, length, None)),
        [b'\'', ..] => quoted_length(bytes).map_or_else(stray, |length| (Kind::Character, length, None)),
        _ => operator(bytes).map_or_else(stray, |(symbol, length)| (Kind::Punctuation, length, Some(symbol))),
    }
}
