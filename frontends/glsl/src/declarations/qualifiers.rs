//! The qualifiers before a declaration.

use dixel_preprocessor::{
    nearest::nearest,
    report::{Result, fail, require},
    symbol::sym,
    token::Span,
};
use dixel_spec::triple::Stage;
use spirv::{Decoration, ExecutionMode, ImageFormat, StorageClass};

use crate::{layout::Packing, parser::Parser};

#[derive(Clone, Debug, Default)]
pub struct Qualifiers {
    /// Of a parameter, `Input` and `Output` stand for `in` and `out`, and `Function` for `inout`.
    pub class: Option<StorageClass>,
    pub is_const: bool,
    pub is_precise: bool,
    /// Whether `= {}` follows the name.
    pub is_zeroed: bool,
    pub decorations: Vec<(Decoration, u32)>,
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub constant_id: Option<u32>,
    pub format: Option<ImageFormat>,
    pub modes: Vec<(ExecutionMode, u32)>,
    /// For each axis, a size and a specialisation constant's id.
    pub local_size: [[Option<u32>; 2]; 3],
}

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

/// They allow what dixel need not do, or say what holds anyway.
const ADVICE: [&str; 6] = ["highp", "mediump", "lowp", "smooth", "restrict", "nontemporal"];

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

impl Qualifiers {
    pub fn has(&self, decoration: Decoration) -> bool {
        self.decorations.iter().any(|&(it, _)| it == decoration)
    }
}

impl Parser<'_> {
    pub fn is_at_qualifier(&self) -> bool {
        let word = self.text(0);
        let is_one = matches!(word, "const" | "precise" | "layout") || ADVICE.contains(&word);
        let is_one = is_one || find(&CLASSES, word).is_some() || find(&DECORATIONS, word).is_some();
        is_one && (word == "layout" || self.token(1).symbol != sym::OPEN_PAREN)
    }

    pub fn qualifiers(&mut self) -> Result<Qualifiers> {
        let (mut all, mut block_class) = (Qualifiers::default(), None);
        while self.is_at_qualifier() {
            let (word, span) = self.name()?;
            all.is_const |= word == "const";
            all.is_precise |= word == "precise";
            all.decorations.extend(find(&DECORATIONS, word).map(|decoration| (decoration, 0)));
            all.class = match (all.class, find(&CLASSES, word)) {
                (Some(StorageClass::Input), Some(StorageClass::Output)) => Some(StorageClass::Function),
                (Some(_), Some(_)) => fail!(span, "a declaration has only one kind of storage"),
                (earlier, own) => earlier.or(own),
            };
            if word == "layout" {
                self.expect(sym::OPEN_PAREN)?;
                self.list(sym::CLOSE_PAREN, |it| it.layout_qualifier(&mut all, &mut block_class))?;
            }
        }
        all.class = block_class.or(all.class);
        for (mode, _) in all.modes.iter_mut().filter(|_| all.class == Some(StorageClass::Output)) {
            *mode = match (*mode, self.stage) {
                (ExecutionMode::InputPoints, _) => ExecutionMode::OutputPoints,
                (ExecutionMode::InputLines, Stage::Mesh) => ExecutionMode::OutputLinesEXT,
                (ExecutionMode::Triangles, Stage::Mesh) => ExecutionMode::OutputTrianglesEXT,
                (other, _) => other,
            };
        }
        Ok(all)
    }

    fn layout_qualifier(&mut self, all: &mut Qualifiers, block_class: &mut Option<StorageClass>) -> Result<()> {
        let (spelled, span) = self.name()?;
        let name = &*spelled.to_ascii_lowercase();
        if self.eat(sym::ASSIGN) {
            let value = self.constant_word()?;
            return numbered(all, name, value, span);
        }
        match name {
            "std140" | "shared" | "packed" => all.packing = Some(Packing::Std140),
            "std430" => all.packing = Some(Packing::Std430),
            "scalar" => all.packing = Some(Packing::Scalar),
            "row_major" | "column_major" => all.is_row_major = Some(name == "row_major"),
            "push_constant" => *block_class = Some(StorageClass::PushConstant),
            "shaderrecordext" => *block_class = Some(StorageClass::ShaderRecordBufferKHR),
            "primitive_culling" => {}
            _ if let Some(mode) = find(&MODES, name) => all.modes.push((mode, 0)),
            _ if let Some(format) = format(name) => all.format = Some(format),
            _ => return unknown(name, span),
        }
        Ok(())
    }
}

fn numbered(all: &mut Qualifiers, name: &str, value: u32, span: Span) -> Result<()> {
    match name.strip_prefix("local_size_").map(str::as_bytes) {
        Some([axis @ b'x'..=b'z', rest @ ..]) if matches!(rest, b"" | b"_id") => {
            all.local_size[usize::from(axis - b'x')][usize::from(!rest.is_empty())] = Some(value);
        }
        _ if name == "offset" => all.offset = Some(value),
        _ if name == "constant_id" => all.constant_id = Some(value),
        _ if name == "align" => {
            require!(value.is_power_of_two(), span, "an alignment is a power of two");
            all.align = Some(value);
        }
        _ if let Some(decoration) = find(&NUMBERED, name) => all.decorations.insert(0, (decoration, value)),
        _ if let Some(mode) = find(&COUNTS, name) => all.modes.push((mode, value)),
        _ => return unknown(name, span),
    }
    Ok(())
}

fn unknown(name: &str, span: Span) -> Result<()> {
    let capability = match name {
        _ if name.starts_with("buffer_reference") => "PhysicalStorageBufferAddresses",
        _ if name.starts_with("xfb_") => "TransformFeedback",
        _ if find(&NUMBERED, name).is_some() => fail!(span, Syntax, "`{name}` needs a value"),
        _ => match nearest(name, NUMBERED.iter().map(|it| it.0).chain(MODES.iter().map(|it| it.0))) {
            Some(near) => fail!(span, "there is no layout qualifier `{name}`; did you mean `{near}`?"),
            None => fail!(span, "there is no layout qualifier `{name}`"),
        },
    };
    fail!(span, Unsupported, "Direct3D has nothing for `{name}`, which needs the capability {capability}")
}
