//! The texts of a shader, laid end to end so that one number is a place in any of them.

use std::{
    num::NonZeroU32,
    sync::{Arc, Weak},
};

use dixel_ir::{Location, Point, SourceFile, SourceMap};

use crate::{
    symbol::Symbols,
    token::{Expansion, Span, Token},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub u32);

/// One inclusion of a file, or of text that the preprocessor made.
#[derive(Clone)]
pub struct Inclusion {
    pub text: Arc<SourceFile>,
    pub start: Position,
    pub included_at: Option<Position>,
    /// Each `#line`: where it is, the number of the line after it, and the file's name from there on.
    pub line_marks: Vec<(Position, usize, Option<Arc<str>>)>,
}

impl Inclusion {
    pub fn offset(&self, position: Position) -> usize {
        (position.0 - self.start.0) as usize
    }

    /// The file name and line number that are shown for a place.
    pub fn presumed(&self, offset: usize) -> Point<'_> {
        let marks = &self.line_marks[..self.line_marks.partition_point(|&(at, ..)| self.offset(at) < offset)];
        let point = self.text.point_of(offset);
        let Some((at, next, name)) = marks.last() else { return point };
        let line = (next + point.line).saturating_sub(self.text.line_index(self.offset(*at)) + 2);
        Point { file: name.as_deref().map_or(point.file, Into::into), line, column: point.column }
    }
}

#[derive(Clone, Default)]
pub struct Sources {
    pub symbols: Symbols,
    /// What the preprocessor gave.
    pub tokens: Vec<Token>,
    pub inclusions: Vec<Inclusion>,
    /// Every file that was read, the shader itself first. It is filled for a module's sake.
    pub files: Vec<Arc<SourceFile>>,
    /// The macro's name, for each use of one.
    expansions: Vec<Token>,
    /// Tokens that diagnostics point at, but that the parser never sees. Their numbers count down from the top.
    aside: Vec<Token>,
    /// The shader of the preamble whose symbols and tokens these start with.
    resumed: Weak<SourceFile>,
}

impl Sources {
    /// Lets go of the texts. The rest is memory for another run.
    pub fn close(&mut self) {
        self.inclusions.clear();
        self.files.clear();
    }

    /// Makes it as new.
    pub(crate) fn renew(&mut self) {
        if !self.symbols.is_new() {
            self.symbols = Symbols::default();
        }
        self.close();
        self.tokens.clear();
        self.expansions.clear();
        self.aside.clear();
        self.resumed = Weak::new();
    }

    /// Becomes a copy of what a preamble of `shader` has kept. If it has grown from that before, little is copied.
    pub(crate) fn rewind_to(&mut self, kept: &Self, shader: &Arc<SourceFile>) {
        let Self { symbols, tokens, inclusions, files, expansions, aside, resumed: _ } = kept;
        if self.resumed.as_ptr() == Arc::as_ptr(shader) {
            self.symbols.truncate(symbols.count());
            self.tokens.truncate(tokens.len());
            self.expansions.truncate(expansions.len());
        } else {
            self.symbols.clone_from(symbols);
            self.tokens.clone_from(tokens);
            self.expansions.clone_from(expansions);
            self.resumed = Arc::downgrade(shader);
        }
        self.inclusions.clone_from(inclusions);
        self.files.clone_from(files);
        self.aside.clone_from(aside);
    }

    /// Where the next inclusion starts. The gap of one leaves a place for the end of each text.
    pub fn end(&self) -> Position {
        Position(self.inclusions.last().map_or(0, |last| last.start.0 + last.text.contents.len() as u32 + 1))
    }

    pub fn inclusion_index(&self, position: Position) -> usize {
        self.inclusions.partition_point(|inclusion| inclusion.start <= position) - 1
    }

    pub fn presumed(&self, position: Position) -> Point<'_> {
        let inclusion = &self.inclusions[self.inclusion_index(position)];
        inclusion.presumed(inclusion.offset(position))
    }

    pub fn location_of(&self, position: Position) -> Location {
        let inclusion = &self.inclusions[self.inclusion_index(position)];
        let offset = inclusion.offset(position);
        let Point { file, line, .. } = inclusion.presumed(offset);
        Location { file: file.into_owned(), line, ..inclusion.text.location_of(offset) }
    }

    pub fn keep_aside(&mut self, token: Token) -> Span {
        self.aside.push(token);
        Span::at(u32::MAX as usize - self.aside.len())
    }

    pub fn token(&self, number: u32) -> Option<Token> {
        self.tokens
            .get(number as usize)
            .or_else(|| self.aside.get((u32::MAX - number).checked_sub(1)? as usize))
            .copied()
    }

    /// Appends bytes that are the same for two shaders just if their tokens are, wherever those are spelled.
    pub fn write_tokens(&self, out: &mut Vec<u8>) {
        // Symbols are numbered anew, since those of unused macros would shift the others.
        let mut numbers = vec![0u32; self.symbols.count()];
        let mut met = Vec::new();
        out.extend((self.tokens.len() as u32).to_le_bytes());
        let start = out.len();
        out.resize(start + 4 * self.tokens.len(), 0);
        for (token, place) in self.tokens.iter().zip(out[start..].as_chunks_mut().0) {
            let number = &mut numbers[token.symbol.index()];
            if *number == 0 {
                met.push(token.symbol);
                *number = met.len() as u32;
            }
            *place = (*number << 2 | token.packing.map_or(0, |packing| packing as u32 + 1)).to_le_bytes();
        }
        for text in met.into_iter().map(|symbol| &self.symbols[symbol]) {
            out.extend((text.len() as u32).to_le_bytes());
            out.extend_from_slice(text.as_bytes());
        }
    }

    pub fn expansion_count(&self) -> usize {
        self.expansions.len()
    }

    pub fn add_expansion(&mut self, name: Token) -> Option<Expansion> {
        self.expansions.push(name);
        NonZeroU32::new(self.expansions.len() as u32).map(Expansion)
    }

    /// A token, and then the name of each macro that it came through, the outermost last.
    pub fn trail(&self, token: Token) -> impl Iterator<Item = Token> {
        std::iter::successors(Some(token), |token| Some(self.expansions[token.expansion?.0.get() as usize - 1]))
    }

    /// Where a token stands in the text, outside all macros.
    pub fn outermost(&self, token: Token) -> Position {
        self.trail(token).last().unwrap_or(token).position
    }
}

impl SourceMap for Sources {
    fn location(&self, span: dixel_ir::Span) -> Option<Location> {
        let dixel_ir::Span::Tokens { first, .. } = span else { return None };
        Some(self.location_of(self.outermost(self.token(first)?)))
    }

    fn point(&self, span: dixel_ir::Span) -> Option<Point<'_>> {
        let dixel_ir::Span::Tokens { first, .. } = span else { return None };
        Some(self.presumed(self.outermost(self.token(first)?)))
    }

    fn files(self: Arc<Self>) -> Vec<Arc<SourceFile>> {
        self.files.clone()
    }
}
