//! Text to preprocessing tokens.

use std::sync::Arc;

use dixel_ir::SourceFile;

use super::spelling::{
    Start, before_splices, measure, quoted_length, run_length, splice_length, start_of, starts_name, word_length,
};
use super::window::{Piece, Window};
use crate::{
    limits,
    source::Position,
    symbol::{Symbol, Symbols},
    token::{Kind, Marks, Orientation, Token},
};

pub struct Lexer {
    pub text: Arc<SourceFile>,
    start: Position,
    at: usize,
    /// What has been skipped since the last token.
    marks: Marks,
    /// Where a comment starts that has no end.
    pub open_comment: Option<Position>,
}

impl Lexer {
    pub fn new(text: Arc<SourceFile>, start: Position) -> Self {
        Self { text, start, at: 0, marks: Marks::STARTS_LINE, open_comment: None }
    }

    pub fn position(&self) -> Position {
        Position(self.start.0 + self.at as u32)
    }

    /// How much of its text has been read.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Goes on from the end of a line.
    pub fn skip_to(&mut self, offset: usize) {
        self.at = offset;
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
            self.at += memchr::memchr3(b'\n', b'\r', b'\\', self.rest()).unwrap_or(self.rest().len());
            if self.rest().first() != Some(&b'\\') {
                return;
            }
            self.at += splice_length(self.rest()).unwrap_or(1);
        }
    }

    fn skip_block_comment(&mut self) {
        let inside = &self.rest()[2..];
        match memchr::memchr_iter(b'/', inside).find(|&slash| before_splices(&inside[..slash]).ends_with(b"*")) {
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
                    && rest.get(length).is_none_or(|&next| next != b'\\' && next.is_ascii()) =>
            {
                (Kind::Name, length, symbols.intern_word(&self.text.contents, self.at, length))
            }
            _ => any_token(&self.text.contents[self.at..], symbols),
        };
        self.at += length;
        Token { kind, marks: std::mem::take(&mut self.marks), packing: None, symbol, position, expansion: None }
    }

    /// Adds tokens until one `stops` that, and gives that one. `None` near the text's end, or the limit on tokens.
    #[inline(always)]
    pub fn copy_tokens(
        &mut self,
        symbols: &mut Symbols,
        tokens: &mut Vec<Token>,
        packing: Option<Orientation>,
        stops: impl Fn(Symbol) -> bool,
    ) -> Option<Token> {
        // As locals, the text and the place in it stay in registers.
        let file = self.text.clone();
        let text = file.contents.as_str();
        while tokens.len() + Window::BYTES < limits::TOKENS {
            let base = self.at;
            let (window, mut at) = (Window::of(text.as_bytes()[base..].first_chunk()?), 0);
            while at < Window::BYTES {
                let token = match window.piece(at) {
                    Some(Piece { start, end, marks, kind: Some(kind) }) => {
                        at = end;
                        let symbol = symbols.intern_word(text, base + start, end - start);
                        let position = Position(self.start.0 + (base + start) as u32);
                        let marks = marks | std::mem::take(&mut self.marks);
                        Token { kind, marks, packing, symbol, position, expansion: None }
                    }
                    None if at > 0 => break,
                    _ => {
                        self.at = base + at;
                        let token = self.rare_token(symbols);
                        at = self.at - base;
                        Token { packing, ..token }
                    }
                };
                if stops(token.symbol) {
                    self.at = base + at;
                    return Some(token);
                }
                tokens.push(token);
            }
            self.at = base + at;
        }
        None
    }

    #[inline(never)]
    fn rare_token(&mut self, symbols: &mut Symbols) -> Token {
        self.token(symbols)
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

#[test]
fn windows_give_the_tokens_that_single_steps_do() {
    let pieces = Vec::from_iter(
        "a Z _ $ é 1 e x . + - * / < > = ! & | : ( ; \" ' # \\ \0 \t \n \r \u{a0}".split(' ').chain([" "]),
    );
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..2000 {
        let file = SourceFile::new("", (0..200).filter_map(|_| random.choice(&pieces).copied()).collect());
        let mut symbols = Symbols::default();
        let [mut stepping, mut windowed] = [(); 2].map(|()| Lexer::new(file.clone(), Position::default()));
        let mut tokens = Vec::new();
        let end = windowed.copy_tokens(&mut symbols, &mut tokens, None, |symbol| symbol == crate::symbol::sym::EMPTY);
        tokens.push(end.unwrap_or_else(|| windowed.token(&mut symbols)));
        for token in tokens {
            assert_eq!(format!("{token:?}"), format!("{:?}", stepping.token(&mut symbols)), "{:?}", file.contents);
        }
    }
}
