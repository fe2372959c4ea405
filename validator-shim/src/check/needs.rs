//! What each function needs of the device, the stage and the model, derived from its code.
//!
//! Flags must equal what Microsoft's validator derives, so this follows it version by version, quirks included.

use dixel_spec::{
    bitcode::BinaryOp,
    flags::ShaderFlags as F,
    ops::{DxOp, Lanes},
    resource::ResourceClass,
    semantic::SemanticKind,
    triple::{ShaderModel, Stage, Stages},
};

use super::{Checker, Findings, Site, handles::Handle};
use crate::{
    module::{Cast, FunctionId, Op, ValueId},
    operations::Operation,
    rule::{Flow, Meta, Sm},
    shader::{Entry, Resource, Side},
};

/// The stage of work graphs, which [`Stage`] lacks. It can do whatever a compute shader can.
const NODE: u16 = 1 << 15;
/// Stated by the compiler, and never derived: bits 0, 1, 8, 14 and 36 are options and leftovers.
const UNCHECKED: F = F::from_bits_retain(0b11 | 1 << 8 | 1 << 14 | 1 << 36 | u64::MAX << 41)
    .union(F::EARLY_DEPTH_STENCIL)
    .union(F::NATIVE_LOW_PRECISION);

#[derive(Clone, Copy)]
pub struct Needs {
    pub flags: F,
    pub first_model: ShaderModel,
    /// The stages that may call it, as RDAT has them.
    pub stages: u16,
}

impl Default for Needs {
    fn default() -> Self {
        Self { flags: F::empty(), first_model: ShaderModel::V6_0, stages: u16::MAX }
    }
}

impl Needs {
    fn model(&mut self, model: ShaderModel) {
        self.first_model = self.first_model.max(model);
    }

    fn within(&mut self, stages: Stages) {
        self.stages &= stages.bits() | if stages.contains(Stage::Compute) { NODE } else { 0 };
    }

    fn add(&mut self, flag: F, is_needed: bool) {
        self.flags |= if is_needed { flag } else { F::empty() };
    }
}

impl Site<'_> {
    pub(super) fn plain_flags(&self, touched: F) -> F {
        use Cast::*;
        match self.inst.op {
            Op::ExtractElement | Op::InsertElement => F::empty(),
            Op::Binary { op: BinaryOp::Div, .. }
            | Op::Cast(FloatToSigned | FloatToUnsigned | SignedToFloat | UnsignedToFloat)
                if touched.contains(F::DOUBLES) =>
            {
                touched | F::DOUBLE_EXTENSIONS
            }
            Op::Atomic { .. } | Op::CompareExchange { .. } if touched.contains(F::INT64) => {
                touched | F::ATOMIC_INT64_GROUPSHARED
            }
            _ => touched,
        }
    }

    pub(super) fn operation_needs(&self, operation: &Operation, touched: F, findings: &mut Findings) {
        use DxOp::*;
        let shader = self.checker.shader;
        let needs = &mut findings.needs[self.function.index()];
        needs.flags |= touched;
        needs.add(F::WAVE_OPS, operation.lanes == Lanes::Wave);
        needs.add(F::USES_DERIVATIVES, operation.lanes == Lanes::Gradient);
        needs.within(match operation.lanes {
            Lanes::Gradient if !shader.follows(8) && operation.op != Some(SampleCmpBias) => {
                Stages::of(&[Stage::Library, Stage::Pixel])
            }
            Lanes::Wave if !shader.follows(5) => Stages::ALL,
            _ => operation.stages,
        });
        // A linker can turn these into what model 6.0 has.
        let is_translated = match operation.op {
            Some(RawBufferLoad | RawBufferStore | CreateHandleForLib | QuadVote) => true,
            Some(AnnotateHandle | CreateHandleFromBinding) => shader.validator != [1, 6],
            Some(BarrierByMemoryType) => self.has_older_barrier(),
            _ => false,
        };
        if !(is_translated && shader.is_library()) {
            needs.model(operation.first_model);
        }

        let Some(op) = operation.op else { return };
        match op {
            CheckAccessFullyMapped => needs.flags |= F::TILED_RESOURCES,
            Msad => needs.flags |= F::MSAD,
            Fma => needs.flags |= F::DOUBLE_EXTENSIONS,
            InnerCoverage => needs.flags |= F::INNER_COVERAGE,
            ViewID => needs.flags |= F::VIEW_ID,
            AllocateRayQuery | GeometryIndex => needs.flags |= F::RAYTRACING_1_1,
            AttributeAtVertex => needs.flags |= F::BARYCENTRICS,
            StartVertexLocation | StartInstanceLocation => needs.flags |= F::EXTENDED_COMMAND_INFO,
            TextureStoreSample => needs.flags |= F::WRITABLE_MSAA | F::ADVANCED_TEXTURE_OPS,
            SampleCmpLevel | TextureGatherRaw => needs.flags |= F::ADVANCED_TEXTURE_OPS,
            CreateHandleFromHeap => {
                needs.flags |= if self.int(2) == Some(0) { F::RESOURCE_HEAP } else { F::SAMPLER_HEAP }
            }
            SampleLevel | SampleCmpLevelZero => needs.add(F::ADVANCED_TEXTURE_OPS, self.has_computed_offset(7)),
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                needs.add(F::ADVANCED_TEXTURE_OPS, self.has_computed_offset(7));
                let clamp = self.operands[self.operands.len() - 1];
                let clamps = !self.module.is_undef(clamp) && self.module.float(clamp) != Some(0.0);
                needs.add(F::TILED_RESOURCES, clamps && shader.follows(8));
                // The last sample decides.
                needs.flags.set(F::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(op, SampleCmpBias | SampleCmpGrad));
            }
            TextureLoad | BufferLoad => {
                needs.add(F::ADVANCED_TEXTURE_OPS, op == TextureLoad && self.has_computed_offset(6));
                let is_wide = |uav: Handle| !shader.follows(1) || uav.kind.is_typed() && uav.components > 1;
                needs.add(F::TYPED_UAV_LOAD_FORMATS, self.noticed_uav(self.operands[1]).is_some_and(is_wide));
            }
            CreateHandle | CreateHandleForLib | AnnotateHandle if shader.follows(8) => {
                if let Some(uav) = self.inst.result.and_then(|handle| self.noticed_uav(handle)) {
                    needs.flags |= F::RESOURCES_MAY_NOT_ALIAS;
                    needs.add(F::WRITABLE_MSAA, uav.kind.is_multisampled());
                }
            }
            AtomicBinOp | AtomicCompareExchange if touched.contains(F::INT64) => {
                needs.model(ShaderModel::V6_6);
                needs.add(
                    F::ATOMIC_INT64_TYPED,
                    self.noticed_uav(self.operands[1]).is_some_and(|uav| uav.kind.is_typed()),
                );
                match self.annotated_uav() {
                    Some(uav) => findings.has_atomic_64[uav.id as usize] = true,
                    None => needs.flags |= F::ATOMIC_INT64_HEAP,
                }
            }
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle => {
                needs.add(F::REQUIRES_GROUP, self.barrier_needs_group(op));
                if self.barrier_needs_node(op) {
                    needs.stages &= Stages::of(&[Stage::Library]).bits() | NODE;
                } else if self.barrier_needs_group(op) && shader.follows(5) {
                    needs.within(Stages::THREAD_GROUP.and(&[Stage::Library]));
                }
            }
            _ => {}
        }
    }

    fn has_computed_offset(&self, first: usize) -> bool {
        self.operands[first..first + 3].iter().any(|&offset| !self.module[offset].def.is_constant())
    }

    fn noticed_uav(&self, handle: ValueId) -> Option<Handle> {
        self.checker.handle(handle).filter(|found| found.is_uav() && !self.checker.is_library_element(handle))
    }

    /// The record behind the annotated handle that is the first argument.
    fn annotated_uav(&self) -> Option<&Resource<'_>> {
        let checker = self.checker;
        let (DxOp::AnnotateHandle, &[_, bare, _]) = checker.maker(self.operands[1])? else { return None };
        if let (DxOp::CreateHandleFromBinding, operands) = checker.maker(bare)? {
            let binding = self.module.int_members(operands[1])?;
            let of = |uav: &Resource| [uav.register, uav.last_register(), uav.space, uav.class as u32].map(u64::from);
            return checker.shader.resources(ResourceClass::Uav).iter().find(|uav| of(uav) == binding);
        }
        checker.record_of(bare).filter(|uav| uav.class == ResourceClass::Uav && !checker.is_library_element(bare))
    }
}

impl Checker<'_> {
    /// Adds what the metadata and the callees imply, then holds the result against what the module declares.
    pub(super) fn complete_needs(&self, findings: &mut Findings, has_tier_1_1_subobject: bool) {
        let shader = self.shader;
        let uavs = shader.resources(ResourceClass::Uav);
        // Before validator 1.8, these are the same for every function.
        let mut common = Needs::default();
        if !shader.follows(8) {
            common.add(F::RESOURCES_MAY_NOT_ALIAS, !uavs.is_empty());
            common.add(F::WRITABLE_MSAA, uavs.iter().any(|uav| uav.kind.is_multisampled()));
            common.add(F::RAYTRACING_1_1, has_tier_1_1_subobject && shader.follows(5));
        }
        for function in self.callees_first(findings) {
            let mut needs = findings.needs[function.index()];
            needs.flags |= common.flags;
            self.add_own_needs(function, &mut needs);
            for callee in findings.callees[function.index()].iter().filter(|_| shader.follows(8)) {
                let Needs { flags, first_model, stages } = findings.needs[callee.index()];
                needs.flags |= flags;
                needs.model(first_model);
                needs.stages &= stages;
            }
            findings.needs[function.index()] = needs;
        }
        for function in self.module.definitions() {
            self.settle(self.entry_of(function), &mut findings.needs[function.index()]);
        }
        self.module_flags(findings);
    }

    /// The defined functions, each after those that it calls.
    fn callees_first(&self, findings: &Findings) -> Vec<FunctionId> {
        let module = self.module;
        let (mut is_begun, mut is_done) = (vec![false; module.functions.len()], vec![false; module.functions.len()]);
        let (mut order, mut stack) = (Vec::new(), Vec::new());
        let roots: Vec<_> = module.definitions().collect();
        stack.push((None, roots.iter()));
        while let Some((function, callees)) = stack.last_mut() {
            match callees.find(|&&callee| !module[callee].is_declaration && !is_done[callee.index()]) {
                Some(&callee) if std::mem::replace(&mut is_begun[callee.index()], true) => {
                    self.report
                        .add(Flow::NoRecursion, format_args!("{} calls itself", module.quote(module[callee].name)));
                }
                Some(&callee) => stack.push((Some(callee), findings.callees[callee.index()].iter())),
                None => {
                    order.extend(function.inspect(|function| is_done[function.index()] = true));
                    stack.pop();
                }
            }
        }
        order
    }

    fn add_own_needs(&self, function: FunctionId, needs: &mut Needs) {
        use {SemanticKind::*, Stage::*};
        let shader = self.shader;
        if let Some(entry) = self.entry_of(function) {
            let has = |side, kind| entry.signature(side).iter().any(|element| element.kind == kind);
            let has_layer = |side| has(side, RenderTargetArrayIndex) || has(side, ViewportArrayIndex);
            let reads_early = entry.stage == Geometry || matches!(entry.stage, Hull | Domain) && shader.follows(4);
            let writes_early = matches!(entry.stage, Vertex | Hull | Domain);
            let is_early = reads_early && has_layer(Side::Input) || writes_early && has_layer(Side::Output);
            needs.add(F::ARRAY_INDEX_BEFORE_RASTERIZER, is_early);
            needs.add(F::SHADING_RATE, has(Side::Input, ShadingRate) || has(Side::Output, ShadingRate));
            needs.add(F::BARYCENTRICS, has(Side::Input, Barycentrics));
            needs.add(F::STENCIL_REF, has(Side::Output, StencilRef));
            let is_mesh = matches!(if shader.follows(8) { entry.stage } else { shader.stage }, Mesh | Amplification);
            needs.add(F::MESH_DERIVATIVES, is_mesh && needs.flags.contains(F::USES_DERIVATIVES));
        }
        needs.flags |= shader.flags & F::NATIVE_LOW_PRECISION;
        if shader.dxil < [1, 7] || !shader.flags.contains(F::RESOURCES_MAY_NOT_ALIAS) && !shader.flags.is_empty() {
            needs.flags -= F::RESOURCES_MAY_NOT_ALIAS;
        }
        if !shader.follows(6) {
            needs.flags -= F::BARYCENTRICS;
        }
        if !shader.follows(8) {
            needs.flags -= F::FUNCTION_ONLY;
        }
    }

    /// Fixes a function's model and stages, and checks that an entry point can do all that it calls.
    fn settle(&self, entry: Option<&Entry>, needs: &mut Needs) {
        let shader = self.shader;
        needs.model(model_for(needs.flags, shader.follows(8)));
        let Some(entry) = entry else {
            needs.stages &= u16::MAX
                >> if shader.follows(8) {
                    0
                } else if shader.follows(5) {
                    1
                } else {
                    3
                };
            return;
        };
        needs.stages &= Stages::of(&[entry.stage]).bits();
        let has_group = Stages::THREAD_GROUP.contains(entry.stage);
        let has_quads = has_group && needs.flags.contains(F::USES_DERIVATIVES);
        if shader.follows(8) {
            needs.model(entry.stage.first_model());
            needs.add(F::MESH_DERIVATIVES, has_quads && entry.stage != Stage::Compute);
            match entry.wave_size {
                [(1..), (1..), _] => needs.model(ShaderModel::V6_8),
                [least, ..] if least > 0 || has_quads => needs.model(ShaderModel::V6_6),
                _ => {}
            }
        }

        let name = self.module.quote(self.module[entry.function].name);
        let require = |holds, rule: Sm, cause: std::fmt::Arguments| {
            self.report.require(holds, rule, format_args!("{name} {cause}"))
        };
        let (stage, first) = (entry.stage, needs.first_model);
        require(needs.stages != 0, Sm::IncompatibleStage, format_args!("does what no {stage} shader can"));
        let rule = if has_quads { Sm::IncompatibleDerivInComputeShaderModel } else { Sm::IncompatibleShaderModel };
        require(shader.model >= first, rule, format_args!("needs shader model {first}"));
        let [x, y, z] = entry.threads;
        let forms_quads = if [y, z] == [1, 1] { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
        let cause = format_args!("takes derivatives in a group of {x}x{y}x{z}, which does not divide into quads");
        require(!has_quads || forms_quads, Sm::IncompatibleThreadGroupDim, cause);
        let lacks_group = !has_group && needs.flags.contains(F::REQUIRES_GROUP);
        require(!lacks_group, Sm::IncompatibleRequiresGroup, format_args!("needs a thread group, and has none"));
    }

    fn module_flags(&self, findings: &Findings) {
        use Stage::*;
        let shader = self.shader;
        let mut needs = Needs { flags: findings.needs.iter().map(|needs| needs.flags).collect(), ..Needs::default() };
        let is_mesh = matches!(shader.stage, Mesh | Amplification);
        needs.add(F::MESH_DERIVATIVES, is_mesh && needs.flags.contains(F::USES_DERIVATIVES));
        needs.flags -= F::FUNCTION_ONLY;

        let uavs = shader.resources(ResourceClass::Uav);
        let slots: u64 = uavs.iter().map(|uav| u64::from(uav.count)).sum();
        needs.add(F::UAVS_64, if shader.follows(6) { slots > 8 } else { uavs.len() > 8 });
        let is_unusual = match shader.stage {
            Compute | Pixel => false,
            stage => matches!(stage, Vertex | Hull | Domain | Geometry) || !shader.follows(8),
        };
        needs.add(F::UAVS_AT_EVERY_STAGE, slots > 0 && is_unusual);
        needs.add(F::RAW_AND_STRUCTURED_BUFFERS, shader.all_resources().any(Resource::is_raw_or_structured));
        // Microsoft's validator compares neither of these two with the code.
        let tolerated = F::RASTERIZER_ORDERED_VIEWS
            | if shader.follows(5) && !shader.follows(8) { shader.flags & F::RAYTRACING_1_1 } else { F::empty() };

        let (derived, declared) = (needs.flags - UNCHECKED - tolerated, shader.flags - UNCHECKED - tolerated);
        for (flags, state) in [(derived - declared, "missing"), (declared - derived, "set without cause")] {
            let names = std::fmt::from_fn(|f| bitflags::parser::to_writer(&flags, f));
            self.report.require(flags.is_empty(), Meta::FlagsUsage, format_args!("shader flags are {state}: {names}"));
        }
    }
}

/// The first model that has these flags' features. Validators before 1.8 know only the oldest.
fn model_for(flags: F, knows_all: bool) -> ShaderModel {
    let wide_atomics = F::ATOMIC_INT64_TYPED | F::ATOMIC_INT64_GROUPSHARED | F::ATOMIC_INT64_HEAP;
    let newer = [
        (F::SAMPLE_CMP_GRADIENT_OR_BIAS | F::EXTENDED_COMMAND_INFO, ShaderModel::V6_8),
        (F::ADVANCED_TEXTURE_OPS | F::WRITABLE_MSAA, ShaderModel::V6_7),
        (wide_atomics | F::RESOURCE_HEAP | F::SAMPLER_HEAP, ShaderModel::V6_6),
        (F::RAYTRACING_1_1, ShaderModel::V6_5),
        (F::SHADING_RATE, ShaderModel::V6_4),
    ];
    match newer.into_iter().find(|&(features, _)| knows_all && flags.intersects(features)) {
        Some((_, model)) => model,
        None if flags.contains(F::LOW_PRECISION | F::NATIVE_LOW_PRECISION) => ShaderModel::V6_2,
        None if flags.intersects(F::VIEW_ID | F::BARYCENTRICS) => ShaderModel::V6_1,
        None => ShaderModel::V6_0,
    }
}
