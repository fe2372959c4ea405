//! Signature elements.

use std::fmt;

use dixel_spec::{
    Coded,
    resource::ComponentType,
    semantic::{Direction, Interpolation, Packing, SemanticKind},
    tags::element as tag,
    triple::Stage,
};

use super::{Node, Result};
use crate::{
    module::Quoted,
    rule::{Meta, Rule, Sm},
};

const ROWS: u32 = 32;
/// PSV0 counts them in a byte.
const MAX_ELEMENTS: usize = 255;
const MAX_NAME: usize = 64;

/// One of an entry point's three signatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
    PatchOrPrimitive,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::PatchOrPrimitive];
}

/// It lies within 32 rows of four columns, and has a semantic index for each of its rows.
pub struct Element<'a> {
    /// A system value's is spelled as usual, whatever the metadata has.
    pub name: &'a [u8],
    /// Arbitrary wherever its stage gives the semantic no meaning.
    pub kind: SemanticKind,
    pub packing: Packing,
    pub component: ComponentType,
    pub interpolation: Option<Interpolation>,
    pub indices: Vec<u32>,
    pub columns: u32,
    /// Row and column.
    pub start: Option<(u32, u32)>,
    pub stream: u32,
    /// Counted from its first column, as is the next.
    pub dynamic_mask: u32,
    pub usage_mask: u32,
}

impl<'a> Element<'a> {
    pub(super) fn read_list(list: Node<'_, 'a>, stage: Stage, direction: Direction) -> Result<Vec<Self>> {
        let records = list.part_of("a signature element").optional_list()?;
        if records.len() > MAX_ELEMENTS {
            return Err(list.fault(Meta::SignatureOutOfRange, "too many signature elements"));
        }
        records.map(|record| Self::read(record, stage, direction)).collect()
    }

    fn read(record: Node<'_, 'a>, stage: Stage, direction: Direction) -> Result<Self> {
        let [id, name, component, kind, indices, mode, rows, columns, row, column, properties] = record.fields()?;
        id.u32()?;
        let name = name.text()?;
        let fault = |rule: Rule, cause: &str| Err(record.fault(rule, format_args!("{}, {cause}", Quoted(name))));
        let kind: SemanticKind = kind.coded(Meta::SemaKindValid, "semantic that a signature can hold")?;
        let Some(packing) = kind.packing(stage, direction) else {
            return fault(stage_rule(stage, direction).into(), &format!("which is no {direction} of a {stage} shader"));
        };
        let kind = if packing == Packing::Arbitrary { SemanticKind::Arbitrary } else { kind };
        let stem = &name[..name.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)];
        if name.is_empty() || name.len() > MAX_NAME {
            return fault(Meta::SemanticLen.into(), "whose length is not from 1 to 64");
        } else if kind != SemanticKind::Arbitrary && !stem.eq_ignore_ascii_case(kind.name().as_bytes()) {
            return fault(Meta::SemaKindMatchesName.into(), &format!("which is marked as {kind}"));
        }

        let mut indices = indices.list()?.map(Node::u32).collect::<Result<Vec<_>>>()?;
        indices.extend((indices.is_empty() && kind != SemanticKind::Arbitrary).then_some(0));
        let (rows, columns) = (rows.u32()?, columns.u32()? & 0xff);
        let start = Some((row.u32()?, column.u32()? & 0xff)).filter(|&(row, column)| row != u32::MAX && column != 0xff);
        let (row, column) = start.unwrap_or_default();
        if rows == 0 || columns == 0 || row.saturating_add(rows) > ROWS || column + columns > 4 {
            return fault(Meta::SignatureOutOfRange.into(), "which does not lie within 32 rows of 4 columns");
        } else if indices.len() != rows as usize {
            return fault(Meta::WellFormed.into(), "which lacks a semantic index for each row");
        }

        let (mut stream, mut dynamic_mask, mut usage_mask) = (0, 0, 0);
        properties.for_each_tag(|tag, value| match tag {
            tag::STREAM => value.u32().map(|number| stream = number),
            tag::SYMBOL => Ok(()),
            tag::DYNAMIC_MASK => value.u32().map(|mask| dynamic_mask = mask),
            tag::USAGE_MASK => value.u32().map(|mask| usage_mask = mask),
            _ => Err(value.unknown_tag(tag)),
        })?;
        if stream > if (stage, direction) == (Stage::Geometry, Direction::Output) { 3 } else { 0 } {
            return fault(Sm::StreamIndexRange.into(), "which is in a stream that cannot exist");
        }
        Ok(Self {
            name: if kind == SemanticKind::Arbitrary { name } else { kind.name().as_bytes() },
            kind,
            packing,
            component: component.coded(Meta::SignatureCompType, "component type")?,
            interpolation: mode.bool()?.then(|| mode.coded(Meta::InterpModeValid, "interpolation mode")).transpose()?,
            indices,
            columns,
            start,
            stream,
            dynamic_mask,
            usage_mask,
        })
    }

    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    pub fn scalars(&self) -> u32 {
        self.rows() * self.columns
    }

    /// Its columns, counted from its first.
    pub fn mask(&self) -> u32 {
        (1 << self.columns) - 1
    }

    pub fn first_column(&self) -> u32 {
        self.start.map_or(0, |(_, column)| column)
    }

    pub fn is_per_sample(&self) -> bool {
        self.kind == SemanticKind::SampleIndex
            || matches!(self.interpolation, Some(Interpolation::PerspectiveSample | Interpolation::LinearSample))
    }

    pub fn is_interpolated(&self) -> bool {
        !matches!(self.interpolation, None | Some(Interpolation::Flat))
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the signature element {} {}", Quoted(self.name), self.indices[0])
    }
}

fn stage_rule(stage: Stage, direction: Direction) -> Sm {
    match (stage, direction) {
        (Stage::Pixel, Direction::Output) => Sm::PSOutputSemantic,
        (Stage::Compute, _) => Sm::CSNoSignatures,
        _ if stage.profile_prefix().is_none() => Sm::RayShaderSignatures,
        _ => Sm::Semantic,
    }
}

/// The rows that one stream's elements take up.
pub fn rows_used(elements: &[Element], stream: u32) -> u32 {
    let in_stream = elements.iter().filter(|element| element.stream == stream);
    in_stream.filter_map(|element| Some(element.start?.0 + element.rows())).max().unwrap_or(0)
}
