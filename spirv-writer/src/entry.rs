//! Entry points: their one function, and their execution modes.

use dixel_ir::{Denormals, EntryPoint, Function, Map, Pipeline, Result, Type, bail, ensure};
use dixel_spec::{
    pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
    semantic::SemanticKind,
    triple::Stage,
};
use spirv::{BuiltIn, Capability, ExecutionMode as Mode, ExecutionModel, Op, Scope, StorageClass};

use crate::{
    Options, Writer,
    builder::{Builder, Id, Pointer, Shaped, U32, Val, Word},
    emit::Emitter,
    fold::Folder,
    ports::Ports,
};

/// What the code of one entry point shares, and what it has turned out to need.
pub struct Shader<'a> {
    pub entry: &'a EntryPoint,
    pub ports: Ports<'a>,
    /// The memory that other shaders see.
    pub payloads: Map<(StorageClass, Type), Pointer>,
    /// Holds the groups that an amplification shader starts as it ends.
    pub mesh_groups: Option<Pointer>,
    pub dispatched_payload: Option<Pointer>,
    pub takes_derivatives: bool,
    /// Whether it uses a rasterizer-ordered resource.
    pub is_ordered: bool,
}

impl Shader<'_> {
    pub fn stage(&self) -> Stage {
        self.entry.pipeline.stage()
    }

    /// The number of the control point that an invocation of a hull shader writes.
    pub fn control_point(&mut self, b: &mut Builder) -> Result<Val> {
        let ty = b.ty(U32);
        let pointer = self.ports.built_in(b, BuiltIn::InvocationId, StorageClass::Input, ty, U32.scalar)?;
        Ok(b.compute(Op::Load, U32, &[pointer.id]))
    }
}

impl<'a> Writer<'a> {
    pub fn entry_point(&mut self, entry: &'a EntryPoint) -> Result<()> {
        let (model, capability) = model_of(entry.pipeline.stage())?;
        self.b.require(capability);
        self.b.check_requirements(self.job.options)?;
        let function = self.b.id();
        let first_label = self.b.begin_function();
        let mut shader = Shader {
            entry,
            ports: Ports::new(self.job, entry)?,
            payloads: Map::default(),
            mesh_groups: None,
            dispatched_payload: None,
            takes_derivatives: false,
            is_ordered: false,
        };

        self.code(&mut shader, entry.function)?;
        if let Pipeline::Hull { patch_constants, .. } = entry.pipeline {
            self.patch_constants(&mut shader, patch_constants)?;
        }
        if self.job.interface.keeps_unused_resources {
            self.descriptors.declare_all(self.job, self.b, entry.pipeline.stage())?;
        }
        let keeps_unused_inputs = self.job.options.keeps_unused_inputs || self.job.interface.keeps_unused_inputs;
        // The next stage may read an output that this one never writes.
        for &varying in &entry.varyings {
            if keeps_unused_inputs || shader.ports.class(varying) == StorageClass::Output {
                shader.ports.connect(self.b, varying)?;
            }
        }
        self.end_shader(&shader)?;
        self.b.end_function(function, first_label);

        let own_name = &self.job.ir.function(entry.function).name;
        let name = self.job.options.entry_point_name.as_ref().unwrap_or(own_name);
        self.b.name(function, name);
        self.b.entry_point(model, function, name);
        self.pipeline_modes(function, entry)?;
        self.further_modes(function, &shader)
    }

    fn code(&mut self, shader: &mut Shader<'a>, function: Function) -> Result<()> {
        let Self { job, legaliser, plan, b, descriptors, lines, constants } = self;
        let mut folder = Folder { has_native_16bit_types: job.target.has_native_16bit_types() };
        let (program, trace) = legaliser.function(job.ir, function, job.legalising(), &mut folder)?;
        plan.make(*job, program);
        Emitter::new(*job, program, plan, b, shader, descriptors, constants).run(lines, trace)
    }

    /// Vulkan has no second phase, so the first invocation runs the function once all have written their points.
    fn patch_constants(&mut self, shader: &mut Shader<'a>, function: Function) -> Result<()> {
        let b = &mut *self.b;
        let barrier = [Scope::Workgroup as u32, Scope::Invocation as u32, 0].map(|operand| b.word(operand));
        b.effect(Op::ControlBarrier, &barrier);
        b.clobber();
        let point = shader.control_point(b)?;
        let zero = b.word(0);
        let is_first = b.compare(Op::IEqual, point, zero);
        let merge = b.begin_guarded(is_first.id);
        self.code(shader, function)?;
        self.b.end_guarded(merge);
        Ok(())
    }

    fn end_shader(&mut self, shader: &Shader) -> Result<()> {
        let b = &mut *self.b;
        if b.block().is_none() {
            return Ok(());
        }
        if shader.is_ordered {
            b.prepend(Op::BeginInvocationInterlockEXT);
            b.effect(Op::EndInvocationInterlockEXT, &[0; 0]);
        }
        if shader.stage() != Stage::Amplification {
            b.end_block(None, Op::Return, &[]);
            return Ok(());
        }
        let Some(groups) = shader.mesh_groups else {
            bail!(ControlFlow, "an amplification shader must dispatch a mesh")
        };
        let ty = U32.times(3);
        let type_id = b.ty(ty);
        let groups = Val { id: b.fresh(Op::Load, type_id, &[groups.id]), ty };
        let counts = [0, 1, 2].map(|axis| b.extract(groups, axis).id);
        let operands = counts.into_iter().chain(shader.dispatched_payload.map(|payload| payload.id));
        b.end_block(None, Op::EmitMeshTasksEXT, &Vec::from_iter(operands.map(Word::word)));
        Ok(())
    }

    fn pipeline_modes(&mut self, function: Id, entry: &EntryPoint) -> Result<()> {
        let mut mode = |mode, operands: &[u32]| self.b.mode(function, mode, operands);
        if let Some(threads) = entry.pipeline.threads() {
            mode(Mode::LocalSize, &threads);
        }
        match entry.pipeline {
            Pipeline::Pixel => mode(Mode::OriginUpperLeft, &[]),
            Pipeline::Geometry { input, output, max_vertices, instances } => {
                ensure!(entry.input_patch.unwrap_or(0) == 0, Unsupported, "in Vulkan no geometry shader reads a patch");
                mode(Mode::OutputVertices, &[max_vertices.max(1)]);
                mode(Mode::Invocations, &[instances]);
                mode(geometry_input(input), &[]);
                mode(geometry_output(output), &[]);
            }
            Pipeline::Hull { output_points, domain, partitioning, output, .. } => {
                mode(surface(domain), &[]);
                mode(spacing(partitioning)?, &[]);
                mode(Mode::OutputVertices, &[output_points.max(1)]);
                match output {
                    TessellatorOutput::Point => mode(Mode::PointMode, &[]),
                    TessellatorOutput::TriangleCw => mode(Mode::VertexOrderCw, &[]),
                    TessellatorOutput::TriangleCcw => mode(Mode::VertexOrderCcw, &[]),
                    _ => {}
                }
            }
            Pipeline::Domain { domain, .. } => mode(surface(domain), &[]),
            Pipeline::Mesh { topology, max_vertices, max_primitives, .. } => {
                mode(if topology == MeshTopology::Line { Mode::OutputLinesEXT } else { Mode::OutputTrianglesEXT }, &[]);
                mode(Mode::OutputVertices, &[max_vertices.max(1)]);
                mode(Mode::OutputPrimitivesEXT, &[max_primitives.max(1)]);
            }
            _ => {}
        }
        Ok(())
    }

    fn further_modes(&mut self, function: Id, shader: &Shader) -> Result<()> {
        let (job, entry) = (self.job, shader.entry);
        let has = |kind| entry.varyings.iter().any(|varying| job.ir.varyings[varying.index()].kind == kind);
        ensure!(entry.wave_size.is_none(), Unsupported, "in Vulkan it is the pipeline that asks for a size of waves");

        let stated = job.interface.modes.iter().filter(|&&(own, _)| own == entry.function);
        let mut modes = Vec::from_iter(stated.map(|&(_, mode)| mode));
        let depths = [SemanticKind::Depth, SemanticKind::DepthGreaterEqual, SemanticKind::DepthLessEqual].map(has);
        let implied = [
            (Mode::EarlyFragmentTests, entry.early_depth_stencil),
            (Mode::DepthReplacing, depths.contains(&true)),
            (Mode::DepthGreater, depths[1]),
            (Mode::DepthLess, depths[2]),
            (Mode::StencilRefReplacingEXT, has(SemanticKind::StencilRef)),
            (Mode::RequireFullQuadsKHR, entry.helper_lanes_in_waves),
            (Mode::MaximallyReconvergesKHR, entry.helper_lanes_in_waves || job.options.reconverges_maximally),
        ];
        modes.extend(implied.into_iter().filter(|&(_, holds)| holds).map(|(mode, _)| mode));
        if shader.is_ordered {
            ensure!(shader.stage() == Stage::Pixel, Stage, "only a pixel shader has rasterizer-ordered resources");
            modes.push(match () {
                () if has(SemanticKind::ShadingRate) => Mode::ShadingRateInterlockOrderedEXT,
                () if has(SemanticKind::SampleIndex) => Mode::SampleInterlockOrderedEXT,
                () => Mode::PixelInterlockOrderedEXT,
            });
        }
        let has_groups =
            modes.iter().any(|mode| matches!(mode, Mode::DerivativeGroupQuadsKHR | Mode::DerivativeGroupLinearKHR));
        if let Some(threads) = entry.pipeline.threads().filter(|_| shader.takes_derivatives && !has_groups) {
            modes.push(derivative_group(threads)?);
        }
        for mode in modes {
            require_for(self.b, job.options, mode);
            self.b.mode(function, mode, &[]);
        }
        let of_denormals = job.ir.denormals.map(|denormals| match denormals {
            Denormals::Preserve => Mode::DenormPreserve,
            _ => Mode::DenormFlushToZero,
        });
        let of_special_floats = job.interface.keeps_special_floats.then_some(Mode::SignedZeroInfNanPreserve);
        for mode in of_denormals.into_iter().chain(of_special_floats) {
            require_for(self.b, job.options, mode);
            self.b.mode(function, mode, &[32]);
        }
        self.b.check_requirements(job.options)
    }
}

fn derivative_group([width, height, depth]: [u32; 3]) -> Result<Mode> {
    match (width % 2, height % 2) {
        (0, 0) => Ok(Mode::DerivativeGroupQuadsKHR),
        _ if width % 4 == 0 && [height, depth] == [1, 1] => Ok(Mode::DerivativeGroupLinearKHR),
        _ => bail!(Stage, "derivatives need a group that is even in width and height, or one row of whole quads"),
    }
}

fn model_of(stage: Stage) -> Result<(ExecutionModel, Capability)> {
    Ok(match stage {
        Stage::Vertex => (ExecutionModel::Vertex, Capability::Shader),
        Stage::Pixel => (ExecutionModel::Fragment, Capability::Shader),
        Stage::Compute => (ExecutionModel::GLCompute, Capability::Shader),
        Stage::Geometry => (ExecutionModel::Geometry, Capability::Geometry),
        Stage::Hull => (ExecutionModel::TessellationControl, Capability::Tessellation),
        Stage::Domain => (ExecutionModel::TessellationEvaluation, Capability::Tessellation),
        Stage::Mesh => (ExecutionModel::MeshEXT, Capability::MeshShadingEXT),
        Stage::Amplification => (ExecutionModel::TaskEXT, Capability::MeshShadingEXT),
        Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, Capability::RayTracingKHR),
        Stage::Intersection => (ExecutionModel::IntersectionKHR, Capability::RayTracingKHR),
        Stage::AnyHit => (ExecutionModel::AnyHitKHR, Capability::RayTracingKHR),
        Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, Capability::RayTracingKHR),
        Stage::Miss => (ExecutionModel::MissKHR, Capability::RayTracingKHR),
        Stage::Callable => (ExecutionModel::CallableKHR, Capability::RayTracingKHR),
        _ => bail!(Unsupported, "Vulkan has no {stage} shaders"),
    })
}

fn require_for(b: &mut Builder, options: &Options, mode: Mode) {
    match mode {
        Mode::PostDepthCoverage => b.require(Capability::SampleMaskPostDepthCoverage),
        Mode::RequireFullQuadsKHR | Mode::QuadDerivativesKHR => b.require(Capability::QuadControlKHR),
        Mode::SubgroupUniformControlFlowKHR => b.require_extension("SPV_KHR_subgroup_uniform_control_flow"),
        Mode::MaximallyReconvergesKHR => b.require_extension("SPV_KHR_maximal_reconvergence"),
        Mode::PixelInterlockOrderedEXT => b.require(Capability::FragmentShaderPixelInterlockEXT),
        Mode::SampleInterlockOrderedEXT => b.require(Capability::FragmentShaderSampleInterlockEXT),
        Mode::ShadingRateInterlockOrderedEXT => b.require(Capability::FragmentShaderShadingRateInterlockEXT),
        Mode::DerivativeGroupQuadsKHR | Mode::DerivativeGroupLinearKHR => {
            const VENDORS: &str = "SPV_NV_compute_shader_derivatives";
            b.require_extension(if options.names(VENDORS) { VENDORS } else { "SPV_KHR_compute_shader_derivatives" });
            b.require(match mode {
                Mode::DerivativeGroupQuadsKHR => Capability::ComputeDerivativeGroupQuadsKHR,
                _ => Capability::ComputeDerivativeGroupLinearKHR,
            });
        }
        Mode::SignedZeroInfNanPreserve => b.require(Capability::SignedZeroInfNanPreserve),
        Mode::DenormPreserve => b.require(Capability::DenormPreserve),
        Mode::DenormFlushToZero => b.require(Capability::DenormFlushToZero),
        Mode::EarlyAndLateFragmentTestsAMD => b.require_extension("SPV_AMD_shader_early_and_late_fragment_tests"),
        Mode::StencilRefUnchangedFrontAMD
        | Mode::StencilRefGreaterFrontAMD
        | Mode::StencilRefLessFrontAMD
        | Mode::StencilRefUnchangedBackAMD
        | Mode::StencilRefGreaterBackAMD
        | Mode::StencilRefLessBackAMD => {
            b.require(Capability::StencilExportEXT);
            b.require_extension("SPV_AMD_shader_early_and_late_fragment_tests");
        }
        _ => {}
    }
}

fn geometry_input(input: GeometryInput) -> Mode {
    match input {
        GeometryInput::Line => Mode::InputLines,
        GeometryInput::Triangle => Mode::Triangles,
        GeometryInput::LineAdjacency => Mode::InputLinesAdjacency,
        GeometryInput::TriangleAdjacency => Mode::InputTrianglesAdjacency,
        _ => Mode::InputPoints,
    }
}

fn geometry_output(output: GeometryOutput) -> Mode {
    match output {
        GeometryOutput::LineStrip => Mode::OutputLineStrip,
        GeometryOutput::TriangleStrip => Mode::OutputTriangleStrip,
        _ => Mode::OutputPoints,
    }
}

fn surface(domain: TessellatorDomain) -> Mode {
    match domain {
        TessellatorDomain::Isoline => Mode::Isolines,
        TessellatorDomain::Triangle => Mode::Triangles,
        _ => Mode::Quads,
    }
}

fn spacing(partitioning: Partitioning) -> Result<Mode> {
    match partitioning {
        Partitioning::Integer => Ok(Mode::SpacingEqual),
        Partitioning::FractionalOdd => Ok(Mode::SpacingFractionalOdd),
        Partitioning::FractionalEven => Ok(Mode::SpacingFractionalEven),
        _ => bail!(Unsupported, "Vulkan has no `{partitioning}` partitioning"),
    }
}
