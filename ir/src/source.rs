//! Places in the source that a module was made from.
//!
//! Each instruction and declaration has a [`Span`], in the units that its front end has at hand. The module's
//! [`SourceMap`] turns a span into a [`Location`] when that is asked for, so a compile that never asks pays nothing.

use std::{
    borrow::Cow,
    fmt,
    ops::Range,
    panic::{RefUnwindSafe, UnwindSafe},
    path::PathBuf,
    sync::{Arc, OnceLock},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Span {
    #[default]
    Nowhere,
    /// Of a source that is one text.
    Bytes { start: u32, end: u32 },
    /// Of a preprocessor's output. Each token knows its file, and the macros that it came through.
    Tokens { first: u32, last: u32 },
    /// Either of those, in the source of a module that this one has included.
    Included { source: SourceId, is_tokens: bool, bounds: [u32; 2] },
}

/// A source among those that a module has included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceId(pub(crate) u16);

impl SourceId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Range<usize>> for Span {
    fn from(bytes: Range<usize>) -> Self {
        match (u32::try_from(bytes.start), u32::try_from(bytes.end)) {
            (Ok(start), Ok(end)) if start <= end && end > 0 => Self::Bytes { start, end },
            _ => Self::Nowhere,
        }
    }
}

impl Span {
    pub fn bytes(self) -> Option<Range<usize>> {
        match self {
            Self::Bytes { start, end } => Some(start as usize..end as usize),
            Self::Nowhere | Self::Tokens { .. } | Self::Included { .. } => None,
        }
    }

    /// Whether `other` starts within this one.
    pub fn holds_start_of(self, other: Self) -> bool {
        let ((source, outer), (other_source, inner)) = (self.without_source(), other.without_source());
        source == other_source
            && match (outer, inner) {
                (Self::Bytes { start, end }, Self::Bytes { start: at, .. }) => (start..end).contains(&at),
                (Self::Tokens { first, last }, Self::Tokens { first: at, .. }) => (first..=last).contains(&at),
                _ => false,
            }
    }

    /// A key that sorts the spans of one source by their start, and the outer of two first.
    pub fn order(self) -> (u32, std::cmp::Reverse<u32>) {
        let [start, end] = match self {
            Self::Nowhere => [0; 2],
            Self::Bytes { start, end } | Self::Tokens { first: start, last: end } => [start, end],
            Self::Included { bounds, .. } => bounds,
        };
        (start, std::cmp::Reverse(end))
    }

    pub(crate) fn in_source(self, source: SourceId) -> Self {
        match self {
            Self::Nowhere => self,
            Self::Bytes { start, end } => Self::Included { source, is_tokens: false, bounds: [start, end] },
            Self::Tokens { first, last } => Self::Included { source, is_tokens: true, bounds: [first, last] },
            Self::Included { is_tokens, bounds, .. } => Self::Included { source, is_tokens, bounds },
        }
    }

    /// The source, if it is an included one, and the span as that knows it.
    pub(crate) fn without_source(self) -> (Option<SourceId>, Self) {
        match self {
            Self::Included { source, is_tokens: false, bounds: [start, end] } => {
                (Some(source), Self::Bytes { start, end })
            }
            Self::Included { source, bounds: [first, last], .. } => (Some(source), Self::Tokens { first, last }),
            _ => (None, self),
        }
    }
}

/// Where a span starts, as its author sees it: outside all macros, and as any `#line` says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: String,
    /// From one.
    pub line: usize,
    /// From one, in bytes.
    pub column: usize,
    /// The whole line, without its end.
    pub text: String,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A [`Location`] that costs no copy of any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point<'a> {
    pub file: Cow<'a, str>,
    pub line: usize,
    pub column: usize,
}

/// A module's source. The bounds keep a module free to cross threads and `catch_unwind`.
pub trait SourceMap: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// `None` for a span that is not of this source.
    fn location(&self, span: Span) -> Option<Location>;

    fn point(&self, span: Span) -> Option<Point<'_>>;

    /// Every text that was read, the main one first.
    fn files(self: Arc<Self>) -> Vec<Arc<SourceFile>>;
}

impl fmt::Debug for dyn SourceMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SourceMap")
    }
}

/// One text with its name. Lines end at `\n`, `\r\n` or `\r`.
pub struct SourceFile {
    pub path: PathBuf,
    pub contents: String,
    /// The path as text.
    name: OnceLock<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, contents: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), contents, name: OnceLock::new(), line_starts: OnceLock::new() })
    }

    fn name(&self) -> &str {
        self.name.get_or_init(|| self.path.to_string_lossy().into_owned())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.contents.as_bytes();
            let mut starts = Vec::with_capacity(bytes.len() / 32 + 1);
            starts.push(0);
            let (chunks, rest) = bytes.as_chunks::<16>();
            let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
            for (first, chunk) in (0..).step_by(16).zip(chunks.iter().chain([&last])) {
                // A byte for each of the text's, in a form that becomes vector instructions.
                let mut verdicts = *chunk;
                for byte in &mut verdicts {
                    *byte = if (*byte == b'\n') | (*byte == b'\r') { 0xff } else { 0 };
                }
                let mut ends = u128::from_le_bytes(verdicts) & u128::from_le_bytes([1; 16]);
                while ends != 0 {
                    let at = first + ends.trailing_zeros() as usize / 8;
                    if !bytes[at..].starts_with(b"\r\n") {
                        starts.push(at + 1);
                    }
                    ends &= ends - 1;
                }
            }
            starts
        })
    }

    /// From zero.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    pub fn line_range(&self, index: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        Some(*starts.get(index)?..starts.get(index + 1).copied().unwrap_or(self.contents.len()))
    }

    pub fn point_of(&self, offset: usize) -> Point<'_> {
        let index = self.line_index(offset);
        Point { file: self.name().into(), line: index + 1, column: offset - self.line_starts()[index] + 1 }
    }

    pub fn location_of(&self, offset: usize) -> Location {
        self.with_text(self.point_of(offset))
    }

    fn with_text(&self, Point { file, line, column }: Point) -> Location {
        let text = self.contents[self.line_range(line - 1).unwrap_or_default()].trim_end_matches(['\r', '\n']);
        Location { file: file.into_owned(), line, column, text: text.to_owned() }
    }
}

impl SourceMap for SourceFile {
    fn location(&self, span: Span) -> Option<Location> {
        self.point(span).map(|point| self.with_text(point))
    }

    fn point(&self, span: Span) -> Option<Point<'_>> {
        let bytes = span.bytes().filter(|bytes| bytes.end <= self.contents.len())?;
        Some(self.point_of(bytes.start))
    }

    fn files(self: Arc<Self>) -> Vec<Arc<SourceFile>> {
        vec![self]
    }
}

/// A file whose places are given as lines and columns, which its text need not have.
pub(crate) struct ListedFile(pub Arc<SourceFile>);

impl ListedFile {
    pub fn span(line: u32, column: u32) -> Span {
        Span::Tokens { first: line, last: column }
    }
}

impl SourceMap for ListedFile {
    fn location(&self, span: Span) -> Option<Location> {
        self.point(span).map(|point| self.0.with_text(point))
    }

    fn point(&self, span: Span) -> Option<Point<'_>> {
        let Span::Tokens { first: line, last: column } = span else { return None };
        Some(Point { file: self.0.name().into(), line: line as usize, column: column as usize })
    }

    fn files(self: Arc<Self>) -> Vec<Arc<SourceFile>> {
        vec![self.0.clone()]
    }
}
