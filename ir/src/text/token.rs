//! Splitting text into tokens.

use std::ops::Range;

use half::f16;

use super::is_word_character;
use crate::{Error, Literal, Result, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    /// `%value`, `@declaration` or `$struct`.
    Name,
    Punctuation,
    /// The end of a line outside brackets.
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn error(self, message: impl std::fmt::Display) -> Error {
        Error::new(message).at(self.range().into())
    }

    pub fn unexpected(self, wanted: impl std::fmt::Display) -> Error {
        match self.kind {
            Kind::LineEnd | Kind::End => self.error(format_args!("expected {wanted} before the end of the line")),
            _ => self.error(format_args!("expected {wanted}, found `{}`", self.text.escape_debug())),
        }
    }

    /// The contents of a text, or a name without its sigil and the `.N` that keeps it apart from others.
    pub fn contents(self) -> String {
        let text = if self.kind == Kind::Name { &self.text[1..] } else { self.text };
        let Some(inner) = text.strip_prefix('"') else { return text.chars().take_while(|&c| c != '.').collect() };
        let mut chars = inner.chars();
        std::iter::from_fn(|| match chars.next()? {
            '"' => None,
            '\\' => chars.next(),
            c => Some(c),
        })
        .collect()
    }

    pub fn literal(self) -> Result<Literal> {
        let (digits, suffix) = self.text.split_once('_').unwrap_or((self.text, ""));
        let hex = digits.strip_prefix("0x");
        let scalar = match suffix {
            "" if hex.is_none() && digits.contains(['.', 'e']) => Some(Scalar::F32),
            "" => Some(if digits.starts_with('-') { Scalar::I32 } else { Scalar::U32 }),
            _ => Scalar::ALL[1..].iter().copied().find(|scalar| scalar.name() == suffix),
        };
        let scalar = scalar.ok_or_else(|| self.error(format_args!("`{suffix}` is not a number type")))?;
        let width = scalar.bits();
        let single = || digits.parse::<f32>().ok().filter(|value| value.is_finite());
        let bits = match (hex, scalar) {
            (Some(hex), _) => u64::from_str_radix(hex, 16).ok().filter(|&bits| u128::from(bits) >> width == 0),
            (_, Scalar::F16) => {
                single().map(f16::from_f32).filter(|half| half.is_finite()).map(|half| half.to_bits().into())
            }
            (_, Scalar::F32) => single().map(|value| value.to_bits().into()),
            (_, Scalar::F64) => digits.parse::<f64>().ok().filter(|value| value.is_finite()).map(f64::to_bits),
            _ => {
                let least = if scalar.is_signed() { -(1i128 << (width - 1)) } else { 0 };
                digits
                    .parse()
                    .ok()
                    .filter(|value| (least..least + (1 << width)).contains(value))
                    .map(|value: i128| value as u64)
            }
        };
        let bits = bits.ok_or_else(|| self.error(format_args!("`{digits}` is not a valid {}", scalar.name())))?;
        Ok(Literal::from_bits(scalar, bits))
    }
}

pub struct Tokens<'a> {
    source: &'a str,
    position: usize,
    open_brackets: usize,
    pub next: Token<'a>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, position: 0, open_brackets: 0, next: Token { kind: Kind::LineEnd, text: "", start: 0 } }
    }

    pub fn advance(&mut self) -> Result<Token<'a>> {
        let following = self.scan()?;
        Ok(std::mem::replace(&mut self.next, following))
    }

    /// Takes the next token if it is this word or punctuation.
    pub fn accept(&mut self, text: &str) -> Result<bool> {
        let found = self.next.text == text;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text)? { Ok(()) } else { Err(self.next.unexpected(format_args!("`{text}`"))) }
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.next.kind, Kind::LineEnd | Kind::End)
    }

    fn skip(&mut self, mut keep_going: impl FnMut(char) -> bool) {
        let rest = &self.source[self.position..];
        self.position += rest.find(|c| !keep_going(c)).unwrap_or(rest.len());
    }

    fn skip_text(&mut self) -> Result<()> {
        let (start, mut escaped) = (self.position - 1, false);
        self.skip(|c| {
            let was_escaped = std::mem::take(&mut escaped);
            escaped = c == '\\' && !was_escaped;
            c != '\n' && (c != '"' || was_escaped)
        });
        if !self.source[self.position..].starts_with('"') {
            return Err(Error::new("this text lacks its closing quote").at((start..self.position).into()));
        }
        self.position += 1;
        Ok(())
    }

    fn scan(&mut self) -> Result<Token<'a>> {
        let is_line_end = |c| c == '\n' || c == '\r';
        loop {
            let in_brackets = self.open_brackets > 0;
            self.skip(|c| c == '\u{feff}' || (c.is_whitespace() && (in_brackets || !is_line_end(c))));
            if !self.source[self.position..].starts_with("//") {
                break;
            }
            self.skip(|c| !is_line_end(c));
        }
        let (start, mut chars) = (self.position, self.source[self.position..].chars());
        let Some(first) = chars.next() else { return Ok(Token { kind: Kind::End, text: "", start }) };
        self.position += first.len_utf8();
        let kind = match (first, chars.next()) {
            ('\n' | '\r', _) => Kind::LineEnd,
            ('"', _) => self.skip_text().map(|()| Kind::Text)?,
            ('%' | '@' | '$', second) => {
                if second == Some('"') {
                    self.position += 1;
                    self.skip_text()?;
                }
                self.skip(|c| is_word_character(c) || c == '.');
                Kind::Name
            }
            ('-', Some('>')) => {
                self.position += 1;
                Kind::Punctuation
            }
            ('0'..='9' | '-', _) => {
                self.skip(|c| is_word_character(c) || matches!(c, '.' | '-' | '+'));
                Kind::Number
            }
            _ if is_word_character(first) => {
                self.skip(is_word_character);
                Kind::Word
            }
            _ => {
                self.open_brackets += usize::from(matches!(first, '(' | '['));
                self.open_brackets = self.open_brackets.saturating_sub(matches!(first, ')' | ']').into());
                Kind::Punctuation
            }
        };
        Ok(Token { kind, text: &self.source[start..self.position], start })
    }
}
