//! Terms, of which types and declarations are made: `token`, `word(term, key: term)` or `[term, term]`.

use dixel_spec::Coded;

use super::token::{Kind, Token, Tokens};
use crate::{Result, Scalar, limits};

pub struct Term<'a> {
    pub head: Token<'a>,
    key: Option<Token<'a>>,
    /// Reading an argument removes it, so that those left over can be refused.
    arguments: Vec<Term<'a>>,
}

impl<'a> Term<'a> {
    pub fn parse(tokens: &mut Tokens<'a>) -> Result<Self> {
        Self::parse_nested(tokens, 0)
    }

    fn parse_nested(tokens: &mut Tokens<'a>, depth: usize) -> Result<Self> {
        if tokens.at_line_end() || (tokens.next.kind == Kind::Punctuation && tokens.next.text != "[") {
            return Err(tokens.next.unexpected("a type or value"));
        }
        let mut term = Self { head: tokens.advance()?, key: None, arguments: Vec::new() };
        if depth > limits::NESTING {
            return Err(term
                .head
                .error(format_args!("brackets nest at most {} deep", limits::NESTING))
                .or_code(crate::Code::Limit));
        }
        let close = match term.head {
            Token { text: "[", .. } => "]",
            Token { kind: Kind::Word, .. } if tokens.accept("(")? => ")",
            _ => return Ok(term),
        };
        while !tokens.accept(close)? {
            let mut argument = Self::parse_nested(tokens, depth + 1)?;
            if argument.head.kind == Kind::Word && argument.arguments.is_empty() && tokens.accept(":")? {
                argument = Self { key: Some(argument.head), ..Self::parse_nested(tokens, depth + 1)? };
            }
            term.arguments.push(argument);
            if tokens.next.text != close {
                tokens.expect(",")?;
            }
        }
        Ok(term)
    }

    /// Reads the term with `read`, which must use every argument.
    pub fn read<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = read(&mut self).map_err(|error| error.at(self.head.range().into()))?;
        match self.arguments.first().map(|extra| extra.key.unwrap_or(extra.head)) {
            Some(extra) => Err(extra.error(format_args!("`{}` takes no `{}` here", self.head.text, extra.text))),
            None => Ok(value),
        }
    }

    fn take(&mut self, matches: impl Fn(&Self) -> bool) -> Option<Self> {
        Some(self.arguments.remove(self.arguments.iter().position(matches)?))
    }

    /// The next argument that has no key.
    pub fn next(&mut self, what: &str) -> Result<Self> {
        let found = self.take(|argument| argument.key.is_none());
        found.ok_or_else(|| self.head.error(format_args!("`{}` needs {what}", self.head.text)))
    }

    pub fn optional<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.take(|argument| argument.key.is_some_and(|own| own.text == key)).map(|term| term.read(read)).transpose()
    }

    pub fn field<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| self.head.error(format_args!("`{}` needs `{key}:`", self.head.text)))
    }

    /// Whether a bare word is among the arguments.
    pub fn switch(&mut self, word: &str) -> bool {
        self.take(|argument| argument.key.is_none() && argument.head.text == word && argument.arguments.is_empty())
            .is_some()
    }

    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.head.text != "[" || self.arguments.iter().any(|item| item.key.is_some()) {
            return Err(self.head.unexpected("a list"));
        }
        self.arguments.drain(..).map(|item| item.read(&mut read)).collect()
    }

    pub fn triple<T>(&mut self, read: impl FnMut(&mut Self) -> Result<T>) -> Result<[T; 3]> {
        self.list(read)?.try_into().map_err(|_| self.head.error("expected a list of three"))
    }

    fn bits(&self, scalar: Scalar) -> Result<u32> {
        let literal = (self.head.kind == Kind::Number).then(|| self.head.literal()).transpose()?;
        let literal = literal.filter(|literal| literal.scalar == scalar);
        literal
            .map(|literal| literal.bits() as u32)
            .ok_or_else(|| self.head.unexpected(format_args!("a number of type {}", scalar.name())))
    }

    pub fn number(&mut self) -> Result<u32> {
        self.bits(Scalar::U32)
    }

    pub fn float(&mut self) -> Result<f32> {
        self.bits(Scalar::F32).map(f32::from_bits)
    }

    pub fn text(&mut self) -> Result<String> {
        if self.head.kind == Kind::Text {
            Ok(self.head.contents())
        } else {
            Err(self.head.unexpected("text in quotes"))
        }
    }

    pub fn named<T: Coded>(&mut self) -> Result<T> {
        let names = || T::ALL.iter().map(|variant| variant.name()).collect::<Vec<_>>().join(", ");
        T::from_name(self.head.text).ok_or_else(|| self.head.unexpected(format_args!("one of {}", names())))
    }
}
