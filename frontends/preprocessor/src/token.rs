//! Tokens, and runs of them as places in the source.

use std::{num::NonZeroU32, ops::Range};

use crate::{source::Position, symbol::Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    String,
    Character,
    Punctuation,
    /// A character that starts no token.
    Stray,
    End,
    /// In a macro's body, the parameter at this position.
    Parameter(u8),
    /// Follows the expansion of the macro that the symbol names.
    EndOfMacro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 2;
        /// It named a macro inside that macro's own expansion.
        const NEVER_EXPANDS = 4;
    }
}

/// One use of a macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion(pub NonZeroU32);

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub marks: Marks,
    /// What `#pragma pack_matrix` last asked for.
    pub packing: Option<Orientation>,
    pub symbol: Symbol,
    /// Where it is spelled.
    pub position: Position,
    /// The use of the macro whose body it comes from.
    pub expansion: Option<Expansion>,
}

/// The first and last of a run of preprocessed tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    pub fn at(token: usize) -> Self {
        Self { first: token as u32, last: token as u32 }
    }

    pub fn to(self, end: Self) -> Self {
        Self { first: self.first, last: end.last.max(self.first) }
    }

    /// The numbers of its tokens.
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.last as usize + 1
    }
}

impl From<Span> for dixel_ir::Span {
    fn from(Span { first, last }: Span) -> Self {
        Self::Tokens { first, last }
    }
}
