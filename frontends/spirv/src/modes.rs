//! What an entry point's execution modes say.

use dixel_ir::{Denormals, Result, bail};
use dixel_spec::pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain};
use spirv::ExecutionMode;

use crate::{
    binary::Inst,
    code::allows_fast_math,
    module::{Definition, Entry, Module},
};

/// Either of the two tessellation stages may state each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tessellation {
    pub domain: Option<TessellatorDomain>,
    pub partitioning: Option<Partitioning>,
    pub is_clockwise: Option<bool>,
    pub makes_points: bool,
    pub control_points: Option<u32>,
}

impl Tessellation {
    pub fn or(self, other: Self) -> Self {
        Self {
            domain: self.domain.or(other.domain),
            partitioning: self.partitioning.or(other.partitioning),
            is_clockwise: self.is_clockwise.or(other.is_clockwise),
            makes_points: self.makes_points || other.makes_points,
            control_points: self.control_points.or(other.control_points),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub threads: Option<[u32; 3]>,
    pub tessellation: Tessellation,
    pub input: Option<GeometryInput>,
    pub output: Option<GeometryOutput>,
    pub topology: Option<MeshTopology>,
    pub vertices: Option<u32>,
    pub primitives: Option<u32>,
    pub instances: Option<u32>,
    pub tests_early: bool,
    /// The semantic of a depth that moves only one way.
    pub conservative_depth: Option<&'static str>,
    pub keeps_depth: bool,
    pub is_interlocked: bool,
    /// Whether each four invocations in a row are a quad for derivatives.
    pub has_linear_quads: bool,
    pub keeps_special_floats: bool,
    pub denormals: Option<Denormals>,
}

impl Module<'_> {
    pub fn modes(&self, entry: &Entry) -> Result<Modes> {
        let mut modes = Modes::default();
        let settings = self.mode_settings.iter().map(|&position| &self.insts[position as usize]);
        for inst in settings.filter(|inst| inst.ids(0).next() == Some(entry.function)) {
            self.read_mode(inst, &mut modes)?;
        }
        for &id in &self.workgroup_sizes {
            if let Definition::Constant(_) = self.definition(id) {
                modes.threads = Some(self.integers(id)?);
            }
        }
        modes.tessellation.control_points = modes.vertices;
        Ok(modes)
    }

    fn read_mode(&self, inst: &Inst, modes: &mut Modes) -> Result<()> {
        use ExecutionMode::*;
        let (mode, tessellation) = (inst.choice(1, ExecutionMode::from_u32)?, &mut modes.tessellation);
        match mode {
            LocalSize => modes.threads = Some([inst.word(2)?, inst.word(3)?, inst.word(4)?]),
            LocalSizeId => {
                let size = |position| self.integer(inst.id(position)?);
                modes.threads = Some([size(2)?, size(3)?, size(4)?]);
            }
            SpacingEqual => tessellation.partitioning = Some(Partitioning::Integer),
            SpacingFractionalEven => tessellation.partitioning = Some(Partitioning::FractionalEven),
            SpacingFractionalOdd => tessellation.partitioning = Some(Partitioning::FractionalOdd),
            VertexOrderCw | VertexOrderCcw => tessellation.is_clockwise = Some(mode == VertexOrderCw),
            PointMode => tessellation.makes_points = true,
            Quads => tessellation.domain = Some(TessellatorDomain::Quad),
            Isolines => tessellation.domain = Some(TessellatorDomain::Isoline),
            Triangles => {
                (tessellation.domain, modes.input) = (Some(TessellatorDomain::Triangle), Some(GeometryInput::Triangle))
            }
            InputPoints => modes.input = Some(GeometryInput::Point),
            InputLines => modes.input = Some(GeometryInput::Line),
            InputLinesAdjacency => modes.input = Some(GeometryInput::LineAdjacency),
            InputTrianglesAdjacency => modes.input = Some(GeometryInput::TriangleAdjacency),
            OutputPoints => modes.output = Some(GeometryOutput::Points),
            OutputLineStrip => modes.output = Some(GeometryOutput::LineStrip),
            OutputTriangleStrip => modes.output = Some(GeometryOutput::TriangleStrip),
            OutputLinesEXT => modes.topology = Some(MeshTopology::Line),
            OutputTrianglesEXT => modes.topology = Some(MeshTopology::Triangle),
            OutputVertices => modes.vertices = Some(inst.word(2)?),
            OutputPrimitivesEXT => modes.primitives = Some(inst.word(2)?),
            Invocations => modes.instances = Some(inst.word(2)?),
            EarlyFragmentTests => modes.tests_early = true,
            DepthGreater => modes.conservative_depth = Some("SV_DepthGreaterEqual"),
            DepthLess => modes.conservative_depth = Some("SV_DepthLessEqual"),
            DerivativeGroupLinearKHR => modes.has_linear_quads = true,
            DepthUnchanged => modes.keeps_depth = true,
            PixelInterlockOrderedEXT
            | PixelInterlockUnorderedEXT
            | SampleInterlockOrderedEXT
            | SampleInterlockUnorderedEXT => {
                modes.is_interlocked = true;
            }
            SignedZeroInfNanPreserve | ContractionOff => modes.keeps_special_floats = true,
            FPFastMathDefault => modes.keeps_special_floats |= !allows_fast_math(self.integer(inst.id(3)?)?),
            DenormPreserve if inst.word(2)? == 32 => modes.denormals = Some(Denormals::Preserve),
            DenormFlushToZero if inst.word(2)? == 32 => modes.denormals = Some(Denormals::Flush),
            // Direct3D does these anyway.
            DenormPreserve
            | RoundingModeRTE
            | OriginUpperLeft
            | DepthReplacing
            | StencilRefReplacingEXT
            | MaximallyReconvergesKHR
            | SubgroupUniformControlFlowKHR
            | DerivativeGroupQuadsKHR
            | QuadDerivativesKHR
            | RequireFullQuadsKHR
            | LocalSizeHint
            | LocalSizeHintId => {}
            _ => bail!(Unsupported, "the execution mode {mode:?} is not supported"),
        }
        Ok(())
    }
}
