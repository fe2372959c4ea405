//! Stage inputs and outputs.

use std::borrow::Cow;

use dixel_spec::semantic::{Direction, Interpolation, Normalization, SemanticKind};

use crate::{Numeric, Result, Span, Type, TypeData, Types, bail, ensure};

/// What links a stage input or output to the rest of the pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Semantic {
    pub(crate) text: Cow<'static, str>,
    pub(crate) interpolation: Option<Interpolation>,
    pub(crate) stream: u8,
    pub(crate) normalization: Option<Normalization>,
    pub(crate) row_indices: Vec<u32>,
}

impl Semantic {
    /// An HLSL semantic such as `SV_Position` or `TEXCOORD2`.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned().into(),
            interpolation: None,
            stream: 0,
            normalization: None,
            row_indices: Vec::new(),
        }
    }

    /// Sets the interpolation. The default is perspective for floats, and flat for the rest.
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation: Some(interpolation), ..self }
    }

    /// Sets the stream, 0 to 3, of a geometry shader's output.
    pub fn with_stream(self, stream: u8) -> Self {
        Self { stream, ..self }
    }

    /// Marks floats as `unorm` or `snorm` in the signature.
    #[doc(hidden)]
    pub fn with_normalization(self, normalization: Option<Normalization>) -> Self {
        Self { normalization, ..self }
    }

    /// Gives each row of an array its index, where they do not count up by one. The first is the semantic's own.
    #[doc(hidden)]
    pub fn with_row_indices(self, row_indices: Vec<u32>) -> Self {
        Self { row_indices, ..self }
    }
}

/// A semantic whose name ends with no digit.
pub struct NumberedSemantic {
    pub name: Cow<'static, str>,
    pub index: u32,
    pub interpolation: Option<Interpolation>,
    pub stream: u8,
}

impl From<&str> for Semantic {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

#[derive(Clone, Debug)]
pub struct VaryingData {
    pub direction: Direction,
    pub name: Cow<'static, str>,
    pub index: u32,
    /// Empty if they count up from `index`.
    pub row_indices: Vec<u32>,
    pub kind: SemanticKind,
    pub interpolation: Option<Interpolation>,
    pub stream: u8,
    pub normalization: Option<Normalization>,
    pub ty: Type,
    pub row: Numeric,
    /// The length, if it is an array.
    pub rows: Option<u8>,
    pub span: Span,
}

impl VaryingData {
    pub(crate) fn new(
        types: &Types,
        direction: Direction,
        mut semantic: Semantic,
        ty: Type,
        span: Span,
    ) -> Result<Self> {
        let text = &semantic.text;
        let (name, digits) = text.split_at(text.len() - text.bytes().rev().take_while(u8::is_ascii_digit).count());
        let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        ensure!(is_word, "a semantic is made of letters, digits and `_`, unlike {text:?}");
        let Ok(index) = (if digits.is_empty() { Ok(0) } else { digits.parse::<u16>() }) else {
            bail!("the index of semantic {text} is over {}", u16::MAX)
        };
        let length = name.len();
        semantic.text.to_mut().truncate(length);
        Self::numbered(types, direction, semantic, index.into(), ty, span)
    }

    /// The text of `semantic` is its name alone.
    #[inline(always)]
    pub(crate) fn numbered(
        types: &Types,
        direction: Direction,
        semantic: Semantic,
        index: u32,
        ty: Type,
        span: Span,
    ) -> Result<Self> {
        let Semantic { text: name, interpolation, stream, normalization, row_indices } = semantic;
        let text = std::fmt::from_fn(|f| if index == 0 { f.write_str(&name) } else { write!(f, "{name}{index}") });
        ensure!(index <= u16::MAX.into(), "the index of semantic {text} is over {}", u16::MAX);
        let Some(kind) = SemanticKind::of(&name) else {
            bail!("{name} is no system value that a signature holds; the others are operations, such as `thread_id`")
        };
        ensure!(stream < 4, "{text} is in stream {stream}, but there are 4 streams");

        types.check_numbers(ty)?;
        let (row, rows) = match types.other(ty) {
            Some(&TypeData::Array(row, length)) => (row, Some(length)),
            _ => (ty, None),
        };
        let Some(row) = row.numeric().filter(|row| !row.is_matrix() && !row.is_long() && row.scalar.bits() < 64) else {
            bail!("{text} must be a scalar or vector of up to 32 bits, or an array of them, not {}", types.display(ty))
        };
        ensure!(normalization.is_none() || row.scalar.is_float(), "only floats can be normalised, unlike {text}");
        ensure!(rows.unwrap_or(1) <= 32, "{text} has more than 32 rows");
        if let Some(&first) = row_indices.first() {
            let rise = row_indices.is_sorted_by(|earlier, later| earlier < later);
            let fits = first == index && rise && Some(row_indices.len() as u32) == rows;
            ensure!(fits && kind == SemanticKind::Arbitrary, "{text} cannot have the indices {row_indices:?}");
        }
        let rows = rows.map(|rows| rows as u8);
        Ok(Self {
            direction,
            name,
            index,
            row_indices,
            kind,
            interpolation,
            stream,
            normalization,
            ty,
            row,
            rows,
            span,
        })
    }

    /// The semantic with its index.
    #[cold]
    pub fn semantic(&self) -> String {
        if self.index == 0 { self.name.to_string() } else { format!("{}{}", self.name, self.index) }
    }
}
