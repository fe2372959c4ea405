//! What ISG1, OSG1 and PSG1 must hold.

use dixel_spec::{
    pipeline::TessellatorDomain,
    resource::ComponentType,
    semantic::SemanticKind,
    triple::{Stage, ValidatorVersion},
};

use super::put;
use crate::shader::{Element, Shader, Side};

const HEADER_BYTES: u32 = 8;
const ROW_BYTES: u32 = 32;

pub fn build(shader: &Shader, side: Side) -> Vec<u8> {
    let entry = &shader.entries[0];
    let (elements, is_input) =
        (entry.signature(side), side == Side::Input || entry.stage == Stage::Domain && side != Side::Output);
    let row_count: u32 = elements.iter().map(Element::rows).sum();
    let (mut rows, mut names, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
    for (index, element) in elements.iter().enumerate() {
        let may_share = shader.follows(ValidatorVersion::V1_7) || element.kind != SemanticKind::Arbitrary;
        let twin = elements[..index].iter().position(|other| may_share && other.name == element.name);
        offsets.push(twin.map_or(HEADER_BYTES + ROW_BYTES * row_count + names.len() as u32, |twin| offsets[twin]));
        if twin.is_none() {
            names.extend(element.name.iter().chain(&[0]));
        }
        let precision = match element.component {
            _ if !shader.has_minimum_precision() => 0,
            ComponentType::F16 => 1,
            ComponentType::I16 => 4,
            ComponentType::U16 => 5,
            _ => 0,
        };
        rows.extend(element.indices.iter().zip(0..).map(|(&semantic_index, row)| {
            [
                element.stream,
                offsets[index],
                semantic_index,
                system_value(element.kind, entry.state.domain(), row),
                register_type(shader, element.component),
                element.start.map_or(u32::MAX, |(first, _)| first + row),
                masks(shader, element, is_input),
                precision,
            ]
        }));
    }
    rows.sort_by_key(|row| (row[0], row[5], row[1]));

    let mut part = Vec::with_capacity((HEADER_BYTES + ROW_BYTES * row_count) as usize + names.len() + 3);
    put(&mut part, [row_count, HEADER_BYTES].into_iter().chain(rows.into_iter().flatten()));
    part.append(&mut names);
    if shader.follows(ValidatorVersion::V1_7) {
        part.resize(part.len().next_multiple_of(4), 0);
    }
    part
}

/// The columns that it has; then those that an input reads, or that an output never writes.
fn masks(shader: &Shader, element: &Element, is_input: bool) -> u32 {
    let [present, used] = [element.mask(), element.usage_mask].map(|mask| mask << element.first_column());
    let second = match (shader.follows(ValidatorVersion::V1_5), is_input) {
        (true, true) => used,
        (true, false) => !used & 15,
        (false, true) => 0,
        (false, false) => !present,
    };
    present | (second & 0xff) << 8
}

/// `D3D_REGISTER_COMPONENT_TYPE`.
pub fn register_type(shader: &Shader, component: ComponentType) -> u32 {
    use ComponentType::*;
    match component {
        I1 => shader.follows(ValidatorVersion::V1_5).into(),
        U32 => 1,
        I32 => 2,
        F32 => 3,
        U16 => 4,
        I16 => 5,
        F16 => 6,
        U64 => 7,
        I64 => 8,
        F64 => 9,
        _ => 0,
    }
}

/// `D3D_NAME`.
fn system_value(kind: SemanticKind, domain: Option<TessellatorDomain>, row: u32) -> u32 {
    use SemanticKind::*;
    const FROM_1: [SemanticKind; 10] = [
        Position,
        ClipDistance,
        CullDistance,
        RenderTargetArrayIndex,
        ViewportArrayIndex,
        VertexId,
        PrimitiveId,
        InstanceId,
        IsFrontFace,
        SampleIndex,
    ];
    const FROM_23: [SemanticKind; 3] = [Barycentrics, ShadingRate, CullPrimitive];
    const FROM_64: [SemanticKind; 6] = [Target, Depth, Coverage, DepthGreaterEqual, DepthLessEqual, StencilRef];
    match (kind, domain) {
        (TessFactor | InsideTessFactor, Some(TessellatorDomain::Quad)) => 11 + u32::from(kind == InsideTessFactor),
        (TessFactor | InsideTessFactor, Some(TessellatorDomain::Triangle)) => 13 + u32::from(kind == InsideTessFactor),
        (TessFactor, _) => 16 - row.min(1),
        _ => {
            let mut all = FROM_1.iter().zip(1..).chain(FROM_23.iter().zip(23..)).chain(FROM_64.iter().zip(64..));
            all.find(|(known, _)| **known == kind).map_or(0, |(_, value)| value)
        }
    }
}
