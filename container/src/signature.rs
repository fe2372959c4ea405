//! The signature parts: ISG1, OSG1 and PSG1.

use dixel_spec::{
    Coded,
    pipeline::TessellatorDomain,
    resource::ComponentType,
    semantic::{Interpolation, SemanticKind},
    triple::{Target, ValidatorVersion},
};

use crate::{
    bytes::{Append, Reader, Result},
    psv::STREAMS,
    reflection::SignatureEntry,
};

const HEADER_SIZE: u32 = 8;
const ROW_SIZE: u32 = 32;
const NO_REGISTER: u32 = u32::MAX;

/// A packed signature element. The metadata, this part and PSV0 are all written from it.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    pub name: &'a str,
    pub kind: SemanticKind,
    /// The semantic index of the first row; later rows count up from it, unless `row_indices` says otherwise.
    pub index: u32,
    /// Empty, or the semantic index of each row. Those of a member of an array of structs have gaps.
    pub row_indices: &'a [u32],
    pub component: ComponentType,
    pub interpolation: Option<Interpolation>,
    pub rows: u8,
    pub columns: u8,
    pub start: Option<Start>,
    pub stream: u8,
    /// The columns that the code reads or writes, counted from the element's first.
    pub used: u8,
    /// The columns that the code reaches through a computed row.
    pub dynamically_indexed: u8,
}

impl Element<'_> {
    fn index_of(&self, row: u8) -> u32 {
        self.row_indices.get(usize::from(row)).copied().unwrap_or(self.index + u32::from(row))
    }

    /// The semantic index of each row.
    pub fn indices(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.rows).map(|row| self.index_of(row))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub row: u8,
    pub column: u8,
}

/// The rows that each stream's elements take up.
pub fn rows_used(elements: &[Element]) -> [u8; STREAMS as usize] {
    elements.iter().fold([0; _], |ends, element| {
        let end = element.start.map_or(0, |start| start.row + element.rows);
        std::array::from_fn(|stream| ends[stream].max(if stream == element.stream.into() { end } else { 0 }))
    })
}

/// The types of Direct3D's `D3D_REGISTER_COMPONENT_TYPE`, from 1 up.
const REGISTER_TYPES: [ComponentType; 9] = {
    use ComponentType::*;
    [U32, I32, F32, U16, I16, F16, U64, I64, F64]
};

pub(crate) fn register_type(component: ComponentType, target: Target) -> u32 {
    let is_bool_as_uint = component == ComponentType::I1 && target.follows(ValidatorVersion::V1_5);
    let stored = if is_bool_as_uint { ComponentType::U32 } else { component };
    REGISTER_TYPES.iter().position(|&known| known == stored).map_or(0, |index| index as u32 + 1)
}

/// Direct3D's `D3D_MIN_PRECISION`.
fn minimum_precision(component: ComponentType, target: Target) -> u32 {
    match component {
        _ if target.has_native_16bit_types() => 0,
        ComponentType::F16 => 1,
        ComponentType::I16 => 4,
        ComponentType::U16 => 5,
        _ => 0,
    }
}

/// Direct3D's `D3D_NAME`.
pub fn system_value(kind: SemanticKind, domain: Option<TessellatorDomain>, row: u8) -> u32 {
    use SemanticKind::*;
    use TessellatorDomain::*;
    match (kind, domain) {
        (Arbitrary, _) => 0,
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexId, _) => 6,
        (PrimitiveId, _) => 7,
        (InstanceId, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, Some(Quad)) => 11,
        (InsideTessFactor, Some(Quad)) => 12,
        (TessFactor, Some(Triangle)) => 13,
        (InsideTessFactor, _) => 14,
        // An isoline's density comes first, then its detail.
        (TessFactor, _) => 15 + u32::from(row == 0),
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
    }
}

/// Whether the shader reads or writes a signature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Written,
}

pub fn write(
    out: &mut Vec<u8>,
    elements: &[Element],
    access: Access,
    domain: Option<TessellatorDomain>,
    target: Target,
) {
    let start = out.len();
    let row_count: u32 = elements.iter().map(|element| u32::from(element.rows)).sum();
    let is_compact = target.follows(ValidatorVersion::V1_7);
    out.fields([row_count, HEADER_SIZE]);
    let rows_start = out.len();
    let names_start = rows_start + (ROW_SIZE * row_count) as usize;
    out.resize(names_start, 0);
    let mut rows_end = rows_start;
    for element in elements {
        let may_share = is_compact || element.kind != SemanticKind::Arbitrary;
        let shared = if may_share { find_name(&out[names_start..], element.name) } else { None };
        let name = (shared.map_or(out.len(), |offset| names_start + offset) - start) as u32;
        if shared.is_none() {
            out.zero_terminated(element.name);
        }
        for row in 0..element.rows {
            let words = [
                element.stream.into(),
                name,
                element.index_of(row),
                system_value(element.kind, domain, row),
                register_type(element.component, target),
                element.start.map_or(NO_REGISTER, |start| (start.row + row).into()),
                masks(element, access, target),
                minimum_precision(element.component, target),
            ];
            rows_end += ROW_SIZE as usize;
            insert_row(&mut out[rows_start..rows_end], words);
        }
    }
    if is_compact {
        out.pad_since(start);
    }
}

/// The offset of a name among some that each end with a zero.
fn find_name(names: &[u8], name: &str) -> Option<usize> {
    let mut rest = names;
    while !matches!(rest.strip_prefix(name.as_bytes()), Some([0, ..])) {
        rest = &rest[rest.iter().position(|&byte| byte == 0)? + 1..];
    }
    Some(names.len() - rest.len())
}

/// Puts a row among the sorted ones before the last, which is spare.
fn insert_row(rows: &mut [u8], words: [u32; 8]) {
    let order = |[stream, name, _, _, _, register, ..]: [u32; 8]| (stream, register, name);
    let read = |row: &[u8; ROW_SIZE as usize]| std::array::from_fn(|word| u32::from_le_bytes(row.as_chunks().0[word]));
    let rows = rows.as_chunks_mut().0;
    let mut place = rows.len() - 1;
    while place > 0 && order(read(&rows[place - 1])) > order(words) {
        rows[place] = rows[place - 1];
        place -= 1;
    }
    rows[place].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
}

/// The columns that an element has, then those that are always read or never written.
fn masks(element: &Element, access: Access, target: Target) -> u32 {
    let column = element.start.map_or(0, |start| start.column);
    let (present, used) = (((1u8 << element.columns) - 1) << column, element.used << column);
    let usage = match (access, target.follows(ValidatorVersion::V1_5)) {
        (Access::Read, true) => used,
        (Access::Written, true) => !used & 15,
        (Access::Read, false) => 0,
        (Access::Written, false) => !present,
    };
    u32::from_le_bytes([present, usage, 0, 0])
}

pub(crate) fn read(mut part: Reader) -> Result<Vec<SignatureEntry>> {
    let [count, offset] = part.words()?;
    let mut rows = part.at(offset);
    (0..count)
        .map(|_| {
            let [stream, name, index, system_value, component, register, masks, precision] = rows.words()?;
            Ok(SignatureEntry {
                semantic: part.at(name).string()?.to_owned(),
                index,
                stream,
                system_value,
                component_type: REGISTER_TYPES
                    .get(component.wrapping_sub(1) as usize)
                    .map_or("unknown", |ty| ty.name()),
                is_minimum_precision: precision != 0,
                register: (register != NO_REGISTER).then_some(register),
                mask: masks as u8 & 15,
            })
        })
        .collect()
}
