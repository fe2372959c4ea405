//! How qualifiers are spelled.

use dixel_preprocessor::{
    nearest::nearest,
    report::{Result, fail},
    token::Span,
};
use spirv::{Decoration, ExecutionMode, ImageFormat, StorageClass};

use super::qualifiers::Qualifier;
use crate::layout::Packing;

const CLASSES: [(&str, StorageClass); 12] = {
    use StorageClass::*;
    [
        ("in", Input),
        ("out", Output),
        ("inout", Function),
        ("uniform", Uniform),
        ("buffer", StorageBuffer),
        ("shared", Workgroup),
        ("rayPayloadEXT", RayPayloadKHR),
        ("rayPayloadInEXT", IncomingRayPayloadKHR),
        ("hitAttributeEXT", HitAttributeKHR),
        ("callableDataEXT", CallableDataKHR),
        ("callableDataInEXT", IncomingCallableDataKHR),
        ("taskPayloadSharedEXT", TaskPayloadWorkgroupEXT),
    ]
};

const DECORATIONS: [(&str, Decoration); 20] = {
    use Decoration::*;
    [
        ("flat", Flat),
        ("noperspective", NoPerspective),
        ("centroid", Centroid),
        ("sample", Sample),
        ("patch", Patch),
        ("invariant", Invariant),
        ("coherent", Coherent),
        // Direct3D has one scope of coherence, which holds all of these.
        ("devicecoherent", Coherent),
        ("queuefamilycoherent", Coherent),
        ("workgroupcoherent", Coherent),
        ("subgroupcoherent", Coherent),
        ("shadercallcoherent", Coherent),
        ("nonprivate", Coherent),
        ("volatile", Volatile),
        ("readonly", NonWritable),
        ("writeonly", NonReadable),
        ("perprimitiveEXT", PerPrimitiveEXT),
        ("pervertexEXT", PerVertexKHR),
        ("pervertexNV", PerVertexKHR),
        ("nonuniformEXT", NonUniform),
    ]
};

const ADVICE: [&str; 5] = ["highp", "mediump", "lowp", "restrict", "nontemporal"];

const NUMBERED: [(&str, Decoration); 7] = {
    use Decoration::*;
    [
        ("location", Location),
        ("component", Component),
        ("index", Index),
        ("set", DescriptorSet),
        ("binding", Binding),
        ("input_attachment_index", InputAttachmentIndex),
        ("stream", Stream),
    ]
};

const COUNTS: [(&str, ExecutionMode); 4] = {
    use ExecutionMode::*;
    [
        ("vertices", OutputVertices),
        ("max_vertices", OutputVertices),
        ("max_primitives", OutputPrimitivesEXT),
        ("invocations", Invocations),
    ]
};

/// The primitives are those of inputs.
const MODES: [(&str, ExecutionMode); 32] = {
    use ExecutionMode::*;
    [
        ("points", InputPoints),
        ("lines", InputLines),
        ("lines_adjacency", InputLinesAdjacency),
        ("triangles", Triangles),
        ("triangles_adjacency", InputTrianglesAdjacency),
        ("quads", Quads),
        ("isolines", Isolines),
        ("line_strip", OutputLineStrip),
        ("triangle_strip", OutputTriangleStrip),
        ("equal_spacing", SpacingEqual),
        ("fractional_even_spacing", SpacingFractionalEven),
        ("fractional_odd_spacing", SpacingFractionalOdd),
        ("cw", VertexOrderCw),
        ("ccw", VertexOrderCcw),
        ("point_mode", PointMode),
        ("early_fragment_tests", EarlyFragmentTests),
        ("depth_any", DepthReplacing),
        ("depth_greater", DepthGreater),
        ("depth_less", DepthLess),
        ("depth_unchanged", DepthUnchanged),
        ("origin_upper_left", OriginUpperLeft),
        ("pixel_interlock_ordered", PixelInterlockOrderedEXT),
        ("pixel_interlock_unordered", PixelInterlockUnorderedEXT),
        ("sample_interlock_ordered", SampleInterlockOrderedEXT),
        ("sample_interlock_unordered", SampleInterlockUnorderedEXT),
        ("post_depth_coverage", PostDepthCoverage),
        ("full_quads", RequireFullQuadsKHR),
        ("quad_derivatives", QuadDerivativesKHR),
        ("derivative_group_quadskhr", DerivativeGroupQuadsKHR),
        ("derivative_group_quadsnv", DerivativeGroupQuadsKHR),
        ("derivative_group_linearkhr", DerivativeGroupLinearKHR),
        ("derivative_group_linearnv", DerivativeGroupLinearKHR),
    ]
};

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// SPIR-V spells each as GLSL does, but for letter case and underscores.
fn format(name: &str) -> Option<ImageFormat> {
    let plain = name.replace('_', "");
    (1..=ImageFormat::R64i as u32)
        .filter_map(ImageFormat::from_u32)
        .find(|format| format!("{format:?}").eq_ignore_ascii_case(&plain))
}

pub fn keyword(word: &str) -> Option<Qualifier> {
    Some(match word {
        "const" => Qualifier::Const,
        "precise" => Qualifier::Precise,
        "smooth" => Qualifier::Smooth,
        _ if ADVICE.contains(&word) => Qualifier::Advice,
        _ if let Some(class) = find(&CLASSES, word) => Qualifier::Storage(class),
        _ => Qualifier::Decoration(find(&DECORATIONS, word)?, 0),
    })
}

pub fn plain_layout(name: &str) -> Option<Qualifier> {
    Some(match name {
        "std140" | "shared" | "packed" => Qualifier::Packing(Packing::Std140),
        "std430" => Qualifier::Packing(Packing::Std430),
        "scalar" => Qualifier::Packing(Packing::Scalar),
        "row_major" | "column_major" => Qualifier::RowMajor(name == "row_major"),
        "push_constant" => Qualifier::BlockKind(StorageClass::PushConstant),
        "shaderrecordext" => Qualifier::BlockKind(StorageClass::ShaderRecordBufferKHR),
        "primitive_culling" => Qualifier::Advice,
        _ if let Some(mode) = find(&MODES, name) => Qualifier::Mode(mode, 0),
        _ => Qualifier::Format(format(name)?),
    })
}

pub fn numbered_layout(name: &str, value: u32) -> Option<Qualifier> {
    Some(match name.strip_prefix("local_size_").map(str::as_bytes) {
        Some([axis @ b'x'..=b'z']) => Qualifier::LocalSize((axis - b'x').into(), value),
        Some([axis @ b'x'..=b'z', b'_', b'i', b'd']) => Qualifier::LocalSizeId((axis - b'x').into(), value),
        _ if name == "offset" => Qualifier::Offset(value),
        _ if name == "constant_id" => Qualifier::ConstantId(value),
        _ if name == "align" => Qualifier::Align(value),
        _ if let Some(decoration) = find(&NUMBERED, name) => Qualifier::Decoration(decoration, value),
        _ => Qualifier::Mode(find(&COUNTS, name)?, value),
    })
}

pub fn unknown<T>(name: &str, span: Span) -> Result<T> {
    let capability = match name {
        _ if name.starts_with("buffer_reference") => "PhysicalStorageBufferAddresses",
        _ if name.starts_with("xfb_") => "TransformFeedback",
        _ if numbered_layout(name, 0).is_some() => fail!(span, Syntax, "`{name}` needs a value"),
        _ if plain_layout(name).is_some() => fail!(span, Syntax, "`{name}` takes no value"),
        _ => match nearest(name, NUMBERED.iter().map(|it| it.0).chain(MODES.iter().map(|it| it.0))) {
            Some(near) => fail!(span, "there is no layout qualifier `{name}`; did you mean `{near}`?"),
            None => fail!(span, "there is no layout qualifier `{name}`"),
        },
    };
    fail!(span, Unsupported, "Direct3D has nothing for `{name}`, which needs the capability {capability}")
}
