//! One function's flags, resources, stages and lowest model. The validator works each out again and demands equality,
//! so the rules here are its rules, version by version.

use dixel_ir::{Error, Function, FunctionData, ResourceId, Result, heap_sort};
use dixel_spec::{
    flags::ShaderFlags as Flags,
    ops::{DxOp, Lanes, Operand},
    resource::ResourceKind,
    semantic::SemanticKind,
    triple::{ShaderModel, Stage, Stages, Target, ValidatorVersion},
};

use super::{
    Code, barriers, legality,
    outline::{Outline, ignores_arguments},
};
use crate::{
    bind::Views,
    low::{AddressSpace, Module, Op, Ty, Val, View},
    program::{Program, Role, Unit, first_model},
    signature::Which,
};

pub struct FunctionFacts<'a> {
    pub value: Val,
    pub source: Function,
    pub name: &'a str,
    /// [`Stage::Library`] unless it is an entry point.
    pub stage: Stage,
    pub flags: Flags,
    pub allowed_stages: Stages,
    /// The lowest model that a linker could make of it.
    pub first_model: ShaderModel,
    /// In a library, those that it uses.
    pub resources: Vec<ResourceId>,
    pub with_atomic_int64: Vec<ResourceId>,
    pub updates_counters: bool,
    /// The size of the struct that it hands to, or is handed by, a mesh shader; or of its first parameter's.
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    pub has_attachments: bool,
    /// How many labels and instructions it has.
    pub length: usize,
    /// The declarations of the imported and outlined functions that it calls.
    pub imports: Vec<Val>,
    /// In a library, the groupshared globals that it or its callees use.
    pub shared: Vec<Val>,
}

/// The resource that the validator traces a handle back to. It finds none for an element of a library's array.
fn traced(program: &Program, view: View) -> Option<ResourceId> {
    view.resource.filter(|id| !program.is_library() || program.ir.resources[id.index()].binding.count() == 1)
}

/// Whether no call of an operation can give a shader a flag or an error.
#[inline]
fn is_harmless(op: DxOp, unit: &Unit, target: Target) -> bool {
    let info = op.info();
    let is_basic = ignores_arguments(op) && info.lanes == Lanes::Solo && op != DxOp::Msad;
    let is_available = info.stages.contains(unit.stage()) && info.first_model == ShaderModel::V6_0;
    is_basic && is_available && target.stage() != Stage::Library
}

impl<'a> FunctionFacts<'a> {
    pub fn collect(program: &Program<'a>, unit: &Unit, value: Val, outline: &Outline, code: &Code) -> Result<Self> {
        let Code { module, views, .. } = *code;
        let (target, function) = (program.target, module.function(value));
        let bytes = |ty| module.types.size(ty, target.has_native_16bit_types());
        let size = |pointer: Val| bytes(module.types.pointee(module[pointer].ty).0);
        let parameter_size =
            |index| function.arguments().nth(index).filter(|_| unit.role == Role::Entry).map_or(0, size);
        let mut facts = Self {
            value,
            source: unit.function,
            name: unmangled(program.ir.function(unit.function)),
            stage: if unit.role == Role::Entry { unit.stage() } else { Stage::Library },
            flags: if target.has_native_16bit_types() { Flags::NATIVE_LOW_PRECISION } else { Flags::empty() },
            allowed_stages: Stages::ALL,
            first_model: ShaderModel::V6_0,
            resources: Vec::new(),
            with_atomic_int64: Vec::new(),
            updates_counters: false,
            payload_bytes: function.mesh_payload.map_or_else(|| parameter_size(0), bytes),
            attribute_bytes: parameter_size(1),
            has_attachments: false,
            length: module.body(value).len(),
            imports: Vec::new(),
            shared: Vec::new(),
        };
        if has_telling_types(module) {
            facts.note_types(program, unit, module)?;
        }
        for &value in &outline.notable {
            let inst = &module[value];
            facts.has_attachments |= inst.mark.is_attached();
            match inst.op {
                Op::CallImport => facts.imports.push(module.operands(value)[0]),
                Op::Unknown => {
                    let message = "a resource variable must always hold the same global resource or array";
                    return Err(program.ir.locate(Error::of(dixel_ir::Code::Resource, message), module.origin(value)));
                }
                _ => {}
            }
            if let Op::Call(op) = inst.op
                && !is_harmless(op, unit, target)
            {
                facts.note_call(program, module, views, value, op);
                facts.note_compatibility(module, value, op, target);
                let blame = |error| legality::blame(program.ir, error, module.origin(value));
                match op {
                    DxOp::GetMeshPayload if function.mesh_payload != Some(module.types.pointee(inst.ty).0) => {
                        return Err(blame(Error::new("has another type than it had before")));
                    }
                    DxOp::DispatchMesh => facts.payload_bytes = size(module.argument(value, Operand::Payload)),
                    _ => {}
                }
                legality::check_call(program, unit, module, views, value, op).map_err(blame)?;
            }
        }
        heap_sort(&mut facts.resources);
        facts.resources.dedup();
        legality::check_payloads(&facts).map_err(|error| error.at(program.ir.function(unit.function).span))?;
        Ok(facts)
    }

    #[inline(never)]
    fn note_types(&mut self, program: &Program, unit: &Unit, module: &Module) -> Result<()> {
        for &value in module.body(self.value) {
            let flags = type_flags(module, value);
            self.flags |= flags;
            if flags.contains(Flags::REQUIRES_GROUP) && program.is_library() {
                self.shared.extend(module.operands(value).iter().filter(|&&it| is_groupshared_global(module, it)));
            }
            legality::check_memory(unit, flags)
                .map_err(|error| legality::blame(program.ir, error, module.origin(value)))?;
        }
        Ok(())
    }

    /// Takes over what an outlined function needs, as validators from 1.8 on do.
    pub fn absorb(&mut self, callee: &Self) {
        self.flags |= callee.flags;
        self.allowed_stages = self.allowed_stages.intersection(callee.allowed_stages);
        self.first_model = self.first_model.max(callee.first_model);
        self.shared.extend(&callee.shared);
    }

    fn note_call(&mut self, program: &Program, module: &Module, views: &Views, call: Val, op: DxOp) {
        use DxOp::*;
        let target = program.target;
        let is_recent = target.follows(ValidatorVersion::V1_8);
        let accessed = || views.get(module.argument(call, Operand::Resource)).copied();
        let is_feedback = matches!(op, WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackGrad);
        let least_level = module.arguments(call, Operand::Clamp).first().copied().filter(|_| !is_feedback);
        let is_computed = |&value: &Val| !matches!(module[value].op, Op::Number | Op::Undef);
        let mut add = |flag: Flags, applies: bool| self.flags |= if applies { flag } else { Flags::empty() };
        add(Flags::ADVANCED_TEXTURE_OPS, module.arguments(call, Operand::Offset).iter().any(is_computed));
        add(Flags::WAVE_OPS, op.info().lanes == Lanes::Wave);
        add(Flags::USES_DERIVATIVES, op.info().lanes == Lanes::Gradient && !is_feedback);
        add(Flags::REQUIRES_GROUP, barriers::needs_group(module, call, op));
        if let Some(level) = least_level {
            add(
                Flags::TILED_RESOURCES,
                is_recent && module[level].op != Op::Undef && module.as_float(level) != Some(0.0),
            );
        }
        match op {
            CheckAccessFullyMapped => add(Flags::TILED_RESOURCES, true),
            BufferUpdateCounter => self.updates_counters = true,
            Msad => add(Flags::MSAD, true),
            InnerCoverage => add(Flags::INNER_COVERAGE, true),
            ViewID => add(Flags::VIEW_ID, true),
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => add(Flags::RAYTRACING_1_1, true),
            AttributeAtVertex => add(Flags::BARYCENTRICS, target.follows(ValidatorVersion::V1_6)),
            StartVertexLocation | StartInstanceLocation => add(Flags::EXTENDED_COMMAND_INFO, true),
            SampleCmpLevel | TextureGatherRaw => add(Flags::ADVANCED_TEXTURE_OPS, true),
            TextureStoreSample => add(Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MSAA, true),
            TextureLoad | BufferLoad => {
                let is_annotated = target.shader_model() >= ShaderModel::V6_6;
                let is_wide =
                    |ty: dixel_ir::ResourceData| ty.texel().scalars() > 1 || !target.follows(ValidatorVersion::V1_1);
                let noticed = accessed().filter(|&view| is_annotated || traced(program, view).is_some());
                add(Flags::TYPED_UAV_LOAD_FORMATS, noticed.is_some_and(|it| it.ty.writable && is_wide(it.ty)));
            }
            AtomicBinOp | AtomicCompareExchange if module[call].ty == Ty::I64 => {
                if let Some(view) = accessed() {
                    let resource = traced(program, view);
                    add(Flags::ATOMIC_INT64_TYPED, view.ty.kind.is_typed());
                    add(Flags::ATOMIC_INT64_HEAP, resource.is_none());
                    self.with_atomic_int64.extend(resource.filter(|id| !self.with_atomic_int64.contains(id)));
                }
            }
            CreateHandle | CreateHandleForLib | AnnotateHandle => {
                if let Some(handle) = views.get(call) {
                    let heap = if handle.ty.kind == ResourceKind::Sampler {
                        Flags::SAMPLER_HEAP
                    } else {
                        Flags::RESOURCE_HEAP
                    };
                    add(heap, handle.resource.is_none());
                    add(Flags::RESOURCES_MAY_NOT_ALIAS, handle.ty.writable && target.rules_out_aliasing());
                    add(Flags::WRITABLE_MSAA, handle.ty.writable && handle.ty.kind.is_multisampled() && is_recent);
                    self.resources.extend(handle.resource.filter(|_| program.is_library()));
                }
            }
            _ => {}
        }
        // The validator lets the last such call decide, rather than any.
        if least_level.is_some() {
            self.flags.set(Flags::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(op, SampleCmpGrad | SampleCmpBias));
        }
    }

    fn note_compatibility(&mut self, module: &Module, call: Val, op: DxOp, target: Target) {
        use DxOp::*;
        if target.stage() != Stage::Library {
            return;
        }
        let (info, is_1_5) = (op.info(), target.follows(ValidatorVersion::V1_5));
        // A linker can rewrite some operations for older models.
        self.first_model = self.first_model.max(match op {
            AnnotateHandle if target.validator_version() == ValidatorVersion::V1_6 => info.first_model,
            _ if barriers::reorders(module, call, op) => ShaderModel::V6_9,
            BarrierByMemoryType if !barriers::has_older_form(module, call) => info.first_model,
            RawBufferLoad | RawBufferStore | CreateHandleForLib | AnnotateHandle | QuadVote | BarrierByMemoryType => {
                ShaderModel::V6_0
            }
            AtomicBinOp | AtomicCompareExchange if module[call].ty == Ty::I64 => ShaderModel::V6_6,
            _ => info.first_model,
        });
        self.allowed_stages = self.allowed_stages.intersection(match info.lanes {
            Lanes::Gradient if !target.follows(ValidatorVersion::V1_8) => Stages::of(&[Stage::Library, Stage::Pixel]),
            Lanes::Wave if !is_1_5 => Stages::ALL,
            _ if is_1_5 => barriers::stages(module, call, op),
            _ => info.stages,
        });
    }

    /// Adds what follows from the function as a whole, once it has absorbed its callees.
    pub fn finish(&mut self, unit: &Unit, target: Target) {
        heap_sort(&mut self.shared);
        self.shared.dedup();
        let is_recent = target.follows(ValidatorVersion::V1_8);
        let takes_derivatives = self.flags.contains(Flags::USES_DERIVATIVES);
        if let Some(entry) = unit.entry.filter(|_| unit.role == Role::Entry) {
            self.flags |= signature_flags(unit, target);
            self.flags.set(
                Flags::MESH_DERIVATIVES,
                takes_derivatives && matches!(self.stage, Stage::Mesh | Stage::Amplification),
            );
            self.allowed_stages = self.allowed_stages.intersection(Stages::of(&[self.stage]));
            if is_recent {
                let needs_quads = takes_derivatives && Stages::THREAD_GROUP.contains(self.stage);
                self.first_model = self.first_model.max(first_model(entry).0).max(if needs_quads {
                    ShaderModel::V6_6
                } else {
                    ShaderModel::V6_0
                });
            }
        }
        if !is_recent {
            self.flags -= Flags::FUNCTION_ONLY;
        }
        if target.stage() == Stage::Library {
            self.first_model = self.first_model.max(model_of_flags(self.flags, is_recent));
        }
    }
}

fn is_groupshared_global(module: &Module, value: Val) -> bool {
    module[value].op == Op::Global && module.types.pointee(module[value].ty).1 == AddressSpace::Groupshared
}

fn unmangled(function: &FunctionData) -> &str {
    function.symbol.as_deref().map_or(&function.name, dixel_spec::mangling::name)
}

fn model_of_flags(flags: Flags, is_recent: bool) -> ShaderModel {
    let atomics = Flags::ATOMIC_INT64_TYPED | Flags::ATOMIC_INT64_GROUPSHARED | Flags::ATOMIC_INT64_HEAP;
    let recent = [
        (Flags::SAMPLE_CMP_GRADIENT_OR_BIAS | Flags::EXTENDED_COMMAND_INFO, ShaderModel::V6_8),
        (Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MSAA, ShaderModel::V6_7),
        (atomics | Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP, ShaderModel::V6_6),
        (Flags::RAYTRACING_1_1, ShaderModel::V6_5),
        (Flags::SHADING_RATE, ShaderModel::V6_4),
    ];
    match recent.into_iter().find(|&(any, _)| is_recent && flags.intersects(any)) {
        Some((_, model)) => model,
        None if flags.contains(Flags::LOW_PRECISION | Flags::NATIVE_LOW_PRECISION) => ShaderModel::V6_2,
        None if flags.intersects(Flags::VIEW_ID | Flags::BARYCENTRICS) => ShaderModel::V6_1,
        None => ShaderModel::V6_0,
    }
}

/// Whether any value could have [`type_flags`].
fn has_telling_types(module: &Module) -> bool {
    [Ty::I16, Ty::I64, Ty::F16, Ty::F64].into_iter().any(|ty| module.has_value_of(ty))
        || module.types.has_groupshared_pointers()
}

/// The flags that follow from the types of an instruction and its operands.
fn type_flags(module: &Module, value: Val) -> Flags {
    let inst = &module[value];
    let of_type = |ty| match ty {
        Ty::F64 => Flags::DOUBLES,
        Ty::I64 => Flags::INT64,
        Ty::F16 | Ty::I16 => Flags::LOW_PRECISION,
        _ if module.types.pointee(ty).1 == AddressSpace::Groupshared => Flags::REQUIRES_GROUP,
        _ => Flags::empty(),
    };
    let flags =
        module.operands_of(inst).iter().fold(of_type(inst.ty), |flags, &operand| flags | of_type(module[operand].ty));
    match inst.op {
        _ if flags.is_empty() => flags,
        Op::ExtractElement | Op::InsertElement => Flags::empty(),
        op if op.extends_doubles() && flags.contains(Flags::DOUBLES) => flags | Flags::DOUBLE_EXTENSIONS,
        Op::Atomic(_) | Op::CompareExchange if flags.contains(Flags::INT64 | Flags::REQUIRES_GROUP) => {
            flags | Flags::ATOMIC_INT64_GROUPSHARED
        }
        _ => flags,
    }
}

fn signature_flags(unit: &Unit, target: Target) -> Flags {
    use SemanticKind::*;
    use Stage::*;
    use Which::*;
    let of = |which, kind| match (kind, which, unit.stage()) {
        (ViewportArrayIndex | RenderTargetArrayIndex, Inputs, Hull | Domain)
            if !target.follows(ValidatorVersion::V1_4) =>
        {
            Flags::empty()
        }
        (ViewportArrayIndex | RenderTargetArrayIndex, Inputs, Geometry | Hull | Domain)
        | (ViewportArrayIndex | RenderTargetArrayIndex, Outputs, Vertex | Hull | Domain) => {
            Flags::ARRAY_INDEX_BEFORE_RASTERIZER
        }
        (ShadingRate, ..) => Flags::SHADING_RATE,
        (Barycentrics, ..) if target.follows(ValidatorVersion::V1_6) => Flags::BARYCENTRICS,
        (StencilRef, ..) => Flags::STENCIL_REF,
        _ => Flags::empty(),
    };
    [Inputs, Outputs]
        .into_iter()
        .flat_map(|which| unit.signatures[which].iter().map(move |element| of(which, element.kind)))
        .collect()
}
