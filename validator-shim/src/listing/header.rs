//! The comments on top of a listing.

use std::fmt::{self, Write};

use dixel_container::{Container, PartName};
use dixel_spec::{
    Coded,
    pipeline::TessellatorDomain,
    resource::{ComponentType, ResourceClass, ResourceKind},
    semantic::SemanticKind,
    triple::Stage,
};

use super::Escaped;
use crate::shader::{Element, Entry, Resource, Shader, Side};

/// `named` is the same shader as the STAT part has it, where DXC keeps the names of resources.
pub fn write_header(out: &mut String, container: &Container, shader: &Shader, named: Option<&Shader>) -> fmt::Result {
    writeln!(out, ";")?;
    let features: Vec<_> = shader.flags.features().names().collect();
    if !features.is_empty() {
        writeln!(out, "; Note: shader requires additional functionality:")?;
        features.iter().try_for_each(|feature| writeln!(out, ";       {feature}"))?;
        writeln!(out, ";\n;")?;
    }
    if let ([entry], false) = (&shader.entries[..], shader.is_library()) {
        let third = if entry.stage == Stage::Mesh { "Primitive" } else { "Patch Constant" };
        for (side, title) in Side::ALL.into_iter().zip(["Input", "Output", third]) {
            if side != Side::PatchOrPrimitive || !entry.signature(side).is_empty() {
                signature(out, title, shader, entry, side)?;
            }
        }
    }
    if let Some(hash) = container.part(PartName::HASH).and_then(|part| part.get(4..20)) {
        writeln!(out, "; shader hash: {}\n;\n;", hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>())?;
    }
    writeln!(out, "; Resource Bindings:\n;")?;
    writeln!(out, "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count")?;
    writeln!(out, "; ------------------------------ ---------- ------- ----------- ------- -------------- ------")?;
    for resource in shader.all_resources() {
        let twin = named.and_then(|named| named.resources(resource.class).get(resource.id as usize));
        binding(out, twin.unwrap_or(resource).name, resource)?;
    }
    writeln!(out, ";")
}

fn signature(out: &mut String, title: &str, shader: &Shader, entry: &Entry, side: Side) -> fmt::Result {
    writeln!(out, "; {title} signature:\n;")?;
    writeln!(out, "; Name                 Index   Mask Register SysValue  Format   Used")?;
    writeln!(out, "; -------------------- ----- ------ -------- -------- ------- ------")?;
    let elements = entry.signature(side);
    let mut rows: Vec<_> =
        elements.iter().flat_map(|element| (0..element.rows()).map(move |row| (element, row))).collect();
    rows.sort_by_key(|&(element, row)| (element.stream, element.start.map_or(u32::MAX, |(first, _)| first + row)));
    let has_streams = elements.iter().any(|element| element.stream != 0);
    for (element, row) in rows {
        let stream = if has_streams { format!("m{}:", element.stream) } else { String::new() };
        let (name, index) = (format!("{stream}{}", Escaped(element.name)), element.indices[row as usize]);
        let [mask, used] = [element.mask(), element.usage_mask].map(|mask| {
            let columns = "xyzw".chars().enumerate();
            columns
                .map(|(bit, letter)| if mask << element.first_column() >> bit & 1 != 0 { letter } else { ' ' })
                .collect::<String>()
        });
        let register = element.start.map_or("N/A".into(), |(first, _)| (first + row).to_string());
        let (value, format) = (system_value(element, entry, row), signature_format(element.component, shader));
        writeln!(out, "; {name:<20} {index:>5} {mask:>6} {register:>8} {value:>8} {format:>7} {used:>6}")?;
    }
    if elements.is_empty() {
        writeln!(out, "; no parameters")?;
    }
    writeln!(out, ";\n;")
}

fn system_value(element: &Element, entry: &Entry, row: u32) -> &'static str {
    use SemanticKind::*;
    use TessellatorDomain::*;
    match (element.kind, entry.state.domain()) {
        (Arbitrary, _) => "NONE",
        (VertexId, _) => "VERTID",
        (InstanceId, _) => "INSTID",
        (Position, _) => "POS",
        (RenderTargetArrayIndex, _) => "RTINDEX",
        (ViewportArrayIndex, _) => "VPINDEX",
        (ClipDistance, _) => "CLIPDST",
        (CullDistance, _) => "CULLDST",
        (PrimitiveId, _) => "PRIMID",
        (SampleIndex, _) => "SAMPLE",
        (IsFrontFace, _) => "FFACE",
        (Coverage, _) => "COVERAGE",
        (Target, _) => "TARGET",
        (Depth, _) => "DEPTH",
        (DepthLessEqual, _) => "DEPTHLE",
        (DepthGreaterEqual, _) => "DEPTHGE",
        (StencilRef, _) => "STENCILREF",
        (TessFactor, Some(Quad)) => "QUADEDGE",
        (TessFactor, Some(Triangle)) => "TRIEDGE",
        (TessFactor, _) if row == 0 => "LINEDEN",
        (TessFactor, _) => "LINEDET",
        (InsideTessFactor, Some(Quad)) => "QUADINT",
        (InsideTessFactor, _) => "TRIINT",
        (Barycentrics, _) => "BARYCEN",
        (ShadingRate, _) => "SHDINGRATE",
        (CullPrimitive, _) => "CULLPRIM",
    }
}

fn signature_format(component: ComponentType, shader: &Shader) -> &'static str {
    match (component, shader.has_minimum_precision()) {
        (ComponentType::I1 | ComponentType::U32, _) => "uint",
        (ComponentType::I32, _) => "int",
        (ComponentType::F32, _) => "float",
        (ComponentType::F64, _) => "double",
        (ComponentType::I64, _) => "int64",
        (ComponentType::U64, _) => "uint64",
        (ComponentType::F16, true) => "min16f",
        (ComponentType::I16, true) => "min16i",
        (ComponentType::U16, true) => "min16u",
        (ComponentType::F16, false) => "fp16",
        (ComponentType::I16, false) => "int16",
        (ComponentType::U16, false) => "uint16",
        _ => "unknown",
    }
}

fn binding(out: &mut String, name: &[u8], resource: &Resource) -> fmt::Result {
    use ResourceKind::*;
    let (class, id, letter) = match resource.class {
        ResourceClass::Cbv => ("cbuffer", "CB", "cb"),
        ResourceClass::Sampler => ("sampler", "S", "s"),
        ResourceClass::Srv => ("texture", "T", "t"),
        ResourceClass::Uav => ("UAV", "U", "u"),
    };
    let format = match resource.kind {
        RawBuffer => "byte",
        StructuredBuffer => "struct",
        _ => resource.component.map_or("NA", Coded::name),
    };
    let dimension = match resource.kind {
        RawBuffer | StructuredBuffer if resource.class == ResourceClass::Srv => "r/o",
        RawBuffer | StructuredBuffer if resource.has_counter => "r/w+cnt",
        RawBuffer | StructuredBuffer => "r/w",
        Texture1D => "1d",
        Texture2D => "2d",
        Texture2DMs => "2dMS",
        Texture3D => "3d",
        TextureCube => "cube",
        Texture1DArray => "1darray",
        Texture2DArray => "2darray",
        Texture2DMsArray => "2darrayMS",
        TextureCubeArray => "cubearray",
        TypedBuffer => "buf",
        TextureBuffer => "tbuffer",
        AccelerationStructure => "ras",
        FeedbackTexture2D => "fbtex2d",
        FeedbackTexture2DArray => "fbtex2darray",
        _ => "NA",
    };
    let samples = if resource.samples == 0 { String::new() } else { resource.samples.to_string() };
    let space =
        if matches!(resource.space, 0 | u32::MAX) { String::new() } else { format!(",space{}", resource.space) };
    let count = if resource.is_unbounded() { "unbounded".into() } else { resource.count.to_string() };
    // Names are bounded so that a table of many records that share one long name stays small.
    let name = Escaped(&name[..name.len().min(200)]).to_string();
    let (dimension, id) = (format!("{dimension}{samples}"), format!("{id}{}", resource.id));
    let register = if resource.is_bound() { format!("{letter}{}{space}", resource.register) } else { space };
    writeln!(out, "; {name:<30} {class:>10} {format:>7} {dimension:>11} {id:>7} {register:>14} {count:>5}")
}
