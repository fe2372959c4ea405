//! Names, kept end to end in one string so that none needs an allocation.

use std::{
    fmt::{Display, Write},
    ops::Index,
};

use arrayvec::ArrayString;

use super::Run;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text(Run);

#[derive(Default)]
pub struct Texts(String);

impl Texts {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn join(&mut self, parts: &[&str]) -> Text {
        let start = self.0.len();
        parts.iter().for_each(|part| self.0.push_str(part));
        Text(Run::between(start, self.0.len()))
    }

    pub fn format(&mut self, text: impl Display) -> Text {
        let start = self.0.len();
        write!(self.0, "{text}").unwrap_or_else(|_| unreachable!("a string takes any text"));
        Text(Run::between(start, self.0.len()))
    }

    /// A copy of `text` with more after it.
    pub fn extended(&mut self, text: Text, more: impl Display) -> Text {
        let start = self.0.len();
        self.0.extend_from_within(text.0.range());
        self.format(more);
        Text(Run::between(start, self.0.len()))
    }

    /// Costs less than indexing, which checks that no character is cut.
    #[inline]
    pub fn bytes_of(&self, text: Text) -> &[u8] {
        &self.0.as_bytes()[text.0.range()]
    }

    /// Drops `text`, which must be the last.
    pub fn pop(&mut self, text: Text) {
        self.0.truncate(text.0.start as usize);
    }
}

impl Index<Text> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, text: Text) -> &str {
        &self.0[text.0.range()]
    }
}

/// A number or a numeric type, as a part of a name.
pub fn spelled(part: &dyn Display) -> ArrayString<16> {
    let mut text = ArrayString::new();
    write!(text, "{part}").unwrap_or_else(|_| unreachable!("the part is short"));
    text
}
