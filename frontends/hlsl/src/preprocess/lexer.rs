//! Text to preprocessing tokens.

use std::rc::Rc;

use crate::{
    source::{Position, Text},
    symbol::{Symbol, Symbols, sym::*},
    token::{Kind, Marks, Token},
};

pub struct Lexer {
    pub text: Rc<Text>,
    start: Position,
    at: usize,
    /// What has been skipped since the last token.
    marks: Marks,
    /// Where a comment starts that has no end.
    pub open_comment: Option<Position>,
}

/// How many bytes at the start pass a test. Sixteen are tested at once, in a form that becomes vector instructions.
#[inline(always)]
fn run_length(bytes: &[u8], passes: impl Fn(u8) -> bool) -> usize {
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
const fn starts_name(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte == b'_') | (byte == b'$')
}

#[inline(always)]
fn word_length(bytes: &[u8]) -> usize {
    run_length(bytes, |byte| starts_name(byte) | byte.is_ascii_digit())
}

/// What a byte tells of the token that it starts.
#[derive(Clone, Copy)]
enum Start {
    Name,
    /// Punctuation that no longer token starts with.
    Whole(Symbol),
    /// Punctuation that is a whole token if a space, a name or a bracket follows.
    Operator(Symbol),
    MaybeSpace,
    Other,
}

static STARTS: [Start; 256] = {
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
fn start_of(bytes: &[u8]) -> Start {
    bytes.first().map_or(Start::Other, |&byte| STARTS[usize::from(byte)])
}

/// The length of a backslash that joins two lines, with its line ending.
fn splice_length(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    let spaces = rest.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    match rest[spaces..] {
        [b'\r', b'\n', ..] => Some(spaces + 3),
        [b'\r' | b'\n', ..] => Some(spaces + 2),
        _ => None,
    }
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
fn quoted_length(bytes: &[u8]) -> Option<usize> {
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
        _ if let Start::Name = start_of(bytes) => (Kind::Name, word_length(bytes), None),
        _ if let Start::Whole(symbol) = start_of(bytes) => (Kind::Punctuation, 1, Some(symbol)),
        [b'"', ..] => quoted_length(bytes).map_or_else(stray, |length| (Kind::String, length, None)),
        [b'\'', ..] => quoted_length(bytes).map_or_else(stray, |length| (Kind::Character, length, None)),
        _ => operator(bytes).map_or_else(stray, |(symbol, length)| (Kind::Punctuation, length, Some(symbol))),
    }
}

impl Lexer {
    pub fn new(text: Rc<Text>, start: Position) -> Self {
        Self { text, start, at: 0, marks: Marks::STARTS_LINE, open_comment: None }
    }

    pub fn position(&self) -> Position {
        Position(self.start.0 + self.at as u32)
    }

    fn rest(&self) -> &[u8] {
        &self.text.contents.as_bytes()[self.at..]
    }

    /// Skips spaces and comments, and line endings too if `crosses_lines`.
    fn skip_space(&mut self, crosses_lines: bool) {
        loop {
            let rest = self.rest();
            match rest {
                [b'\n' | b'\r', ..] if crosses_lines => {
                    let is_blank = |byte| (byte == b' ') | (byte == b'\t') | (byte == b'\n') | (byte == b'\r');
                    (self.at, self.marks) = (self.at + run_length(rest, is_blank), Marks::STARTS_LINE);
                }
                [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, more @ ..] => self.at += 1 + run_length(more, |byte| byte == b' '),
                [b'/', b'/', ..] => self.skip_to_line_end(),
                [b'/', b'*', ..] => self.skip_block_comment(),
                // A no-break space, as text pasted from a web page has, and a byte order mark.
                [0xc2, 0xa0, ..] => self.at += 2,
                [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                [b'\\', ..] if let Some(length) = splice_length(rest) => {
                    self.at += length;
                    continue;
                }
                _ => return,
            }
            self.marks |= Marks::AFTER_SPACE;
        }
    }

    fn skip_to_line_end(&mut self) {
        loop {
            self.at += run_length(self.rest(), |byte| (byte != b'\n') & (byte != b'\r') & (byte != b'\\'));
            if self.rest().first() != Some(&b'\\') {
                return;
            }
            self.at += splice_length(self.rest()).unwrap_or(1);
        }
    }

    fn skip_block_comment(&mut self) {
        let inside = &self.rest()[2..];
        match memchr::memchr_iter(b'/', inside).find(|&slash| slash > 0 && inside[slash - 1] == b'*') {
            Some(slash) => self.at += slash + 3,
            None => (self.open_comment, self.at) = (Some(self.position()), self.text.contents.len()),
        }
    }

    /// Names, brackets and short operators, which are most tokens, are read in line.
    #[inline(always)]
    pub fn token(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_one_space();
        let mut start = start_of(self.rest());
        if let Start::MaybeSpace = start {
            self.skip_space(true);
            start = start_of(self.rest());
        }
        let (rest, position) = (self.rest(), self.position());
        let (kind, length, symbol) = match start {
            Start::Whole(symbol) => (Kind::Punctuation, 1, symbol),
            Start::Operator(symbol)
                if rest.get(1).is_some_and(|&next| (next == b' ') | (next == b'(') | starts_name(next)) =>
            {
                (Kind::Punctuation, 1, symbol)
            }
            Start::Name
                if let length = word_length(rest)
                    && rest.get(length) != Some(&b'\\') =>
            {
                (Kind::Name, length, symbols.intern_word(&self.text.contents, self.at, length))
            }
            _ => any_token(&self.text.contents[self.at..], symbols),
        };
        self.at += length;
        Token { kind, marks: std::mem::take(&mut self.marks), packing: None, symbol, position, expansion: None }
    }

    /// Without a branch, which would often be mispredicted.
    #[inline(always)]
    fn skip_one_space(&mut self) {
        let is_space = self.rest().first() == Some(&b' ');
        self.at += usize::from(is_space);
        self.marks |= if is_space { Marks::AFTER_SPACE } else { Marks::empty() };
    }

    pub fn token_in_line(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.skip_one_space();
        if let Start::MaybeSpace = start_of(self.rest()) {
            self.skip_space(false);
        }
        (!matches!(self.rest(), [] | [b'\n' | b'\r', ..])).then(|| self.token(symbols))
    }

    /// The `"path"` or `<path>` of an `#include`, in which a backslash escapes nothing.
    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.skip_space(false);
        let (rest, position) = (self.rest(), self.position());
        let close = *[(b'"', b'"'), (b'<', b'>')]
            .iter()
            .find_map(|(open, close)| (rest.first() == Some(open)).then_some(close))?;
        let length = memchr::memchr3(close, b'\n', b'\r', &rest[1..]).filter(|&found| rest[found + 1] == close)? + 2;
        let symbol = symbols.intern(&self.text.contents[self.at..][..length]);
        self.at += length;
        Some(Token { kind: Kind::String, marks: Marks::empty(), packing: None, symbol, position, expansion: None })
    }

    /// Skips the rest of the line, and gives its text.
    pub fn skip_line(&mut self) -> &str {
        let start = self.at;
        loop {
            self.at += run_length(self.rest(), |byte| {
                b"\n\r/\"'\\".iter().fold(true, |is_plain, &it| is_plain & (byte != it))
            });
            match self.rest() {
                [] | [b'\n' | b'\r', ..] => return self.text.contents[start..self.at].trim(),
                [b'/', b'/' | b'*', ..] => self.skip_space(false),
                rest @ [b'"' | b'\'', ..] if let Some(length) = quoted_length(rest) => self.at += length,
                [b'"' | b'\'', ..] => self.skip_to_line_end(),
                rest => self.at += splice_length(rest).unwrap_or(1),
            }
        }
    }

    /// Goes to the end of the line before the next one with a `#` or a `/*`, if that is ahead.
    fn skip_plain_lines(&mut self) {
        let rest = self.rest();
        let mut marks = memchr::memchr2_iter(b'#', b'*', rest);
        let end = marks.find(|&at| rest[at] == b'#' || rest[..at].ends_with(b"/")).unwrap_or(rest.len());
        let is_unspliced = |&at: &usize| {
            let line = rest[..at].strip_suffix(b"\r").unwrap_or(&rest[..at]);
            line.iter().rfind(|&&byte| byte != b' ' && byte != b'\t') != Some(&b'\\')
        };
        self.at += memchr::memrchr2_iter(b'\n', b'\r', &rest[..end]).find(is_unspliced).unwrap_or(0);
    }

    /// Skips lines up to and including the next `#` that starts one. False at the end of the text.
    pub fn skip_to_directive(&mut self) -> bool {
        loop {
            self.skip_plain_lines();
            self.skip_line();
            self.skip_space(true);
            match self.rest() {
                [] => return false,
                [b'#', ..] => {
                    (self.at, self.marks) = (self.at + 1, Marks::empty());
                    return true;
                }
                _ => {}
            }
        }
    }
}

#[inline(never)]
fn any_token(text: &str, symbols: &mut Symbols) -> (Kind, usize, Symbol) {
    let (kind, length, symbol) = measure(text);
    let may_be_split = text.as_bytes().get(length) == Some(&b'\\') || kind == Kind::String;
    may_be_split.then(|| spliced_token(text, length, symbols)).flatten().unwrap_or_else(|| match symbol {
        Some(symbol) => (kind, length, symbol),
        None if kind == Kind::Number => (kind, length, symbols.intern_word(text, 0, length)),
        None => (kind, length, symbols.intern(&text[..length])),
    })
}

/// Reads a token again with its lines joined, if a backslash splits it.
#[cold]
fn spliced_token(text: &str, plain_length: usize, symbols: &mut Symbols) -> Option<(Kind, usize, Symbol)> {
    const LOOKAHEAD: usize = 256;
    let end = text.floor_char_boundary(plain_length + if text.starts_with('"') { 0 } else { LOOKAHEAD });
    text[..end].find('\\')?;
    let (mut joined, mut ends, mut at) = (String::new(), Vec::new(), 0);
    while let Some(character) = text.get(at..end).and_then(|rest| rest.chars().next()) {
        let splice = splice_length(&text.as_bytes()[at..]);
        at += splice.unwrap_or(character.len_utf8());
        joined.extend(splice.is_none().then_some(character));
        ends.resize(joined.len(), at);
    }
    let (kind, length, _) = measure(&joined);
    Some((kind, *ends.get(length.checked_sub(1)?)?, symbols.intern(&joined[..length])))
}
