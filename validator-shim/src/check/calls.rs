//! Calls: each operation against its stage and model, and then its own rules.

use dixel_spec::{
    flags::ShaderFlags,
    ops::{
        DxOp, Lanes, Operand,
        barrier::{Memory, Mode, Semantics},
    },
    triple::{ShaderModel, Stage, Stages, ValidatorVersion},
};

use super::{Seen, Site};
use crate::{
    module::{FunctionId, Type},
    operations::Operation,
    rule::{Instr, Sm},
};

impl Site<'_> {
    pub(super) fn call(&self, callee: FunctionId, touched: ShaderFlags, seen: &mut Seen) {
        seen.is_used[self.module[callee].value.index()] = true;
        let Some(operation) = self.checker.operations[self.id.index()] else {
            return seen.findings.callees[self.function.index()].push(callee);
        };
        self.availability(operation);
        self.handle_arguments(operation);
        if let Some(op) = operation.op {
            self.operation(op, seen);
        }
        self.operation_needs(operation, touched, &mut seen.findings);
    }

    fn availability(&self, operation: &Operation) {
        let (stage, model, name) = (self.checker.stage_of(self.function), self.checker.shader.model, operation.name);
        self.require(operation.stages.contains(stage), Sm::Opcode, format_args!("a {stage} shader cannot use {name}"));
        let first = operation.first_model;
        self.require(model >= first, Sm::Opcode, format_args!("{name} needs shader model {first}"));
        if operation.lanes == Lanes::Gradient && Stages::THREAD_GROUP.contains(self.checker.shader.stage) {
            let message = "derivatives in a thread group need shader model 6.6";
            self.require(model >= ShaderModel::V6_6, Sm::OpcodeInInvalidFunction, message);
        }
    }

    fn operation(&self, op: DxOp, seen: &mut Seen) {
        use DxOp::*;
        match op {
            Asin => self.finite_operand(Instr::NoIndefiniteAsin),
            Acos => self.finite_operand(Instr::NoIndefiniteAcos),
            Log => self.finite_operand(Instr::NoIndefiniteLog),
            DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => self.finite_operand(Instr::NoIndefiniteDsxy),
            Barrier => self.older_barrier(),
            BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => self.newer_barrier(),
            IsNaN | IsInf | IsFinite | IsNormal => self.classification(),
            ThreadId | GroupId | ThreadIdInGroup | FlattenedThreadIdInGroup => self.thread_index(op),
            CreateHandle | CreateHandleForLib | CreateHandleFromHeap | AnnotateHandle => self.new_handle(op),

            Sample | SampleBias | SampleLevel | SampleGrad => self.sample(false),
            SampleCmp | SampleCmpBias | SampleCmpLevel | SampleCmpLevelZero | SampleCmpGrad => self.sample(true),
            TextureGather | TextureGatherCmp => self.gather(op == TextureGatherCmp),
            CalculateLOD => self.level_of_detail(),
            TextureLoad => self.texture_load(),
            TextureStore => self.texture_store(),
            GetDimensions => self.dimensions(),
            CheckAccessFullyMapped => self.residency(),

            CBufferLoadLegacy => self.constant_load(),
            BufferLoad | RawBufferLoad | BufferStore | RawBufferStore => self.buffer_access(op),
            RawBufferVectorLoad | RawBufferVectorStore => self.buffer_access(op),
            BufferUpdateCounter => self.counter_update(&mut seen.counts_up),
            AtomicBinOp | AtomicCompareExchange => self.resource_atomic(),
            TraceRay => self.ray_target(),
            AllocateRayQuery | AllocateRayQuery2 => self.new_query(op),

            LoadInput
            | StoreOutput
            | StoreVertexOutput
            | StorePrimitiveOutput
            | LoadOutputControlPoint
            | LoadPatchConstant
            | StorePatchConstant
            | EvalCentroid
            | EvalSampleIndex
            | EvalSnapped
            | AttributeAtVertex
            | DomainLocation
            | OutputControlPointID
            | Coverage
            | InnerCoverage
            | ViewID
            | EmitStream
            | CutStream => self.varying(op, &mut seen.accesses),
            _ if op.info().first_model == ShaderModel::V6_9 => self.hit_object(op.info().class),
            _ => {}
        }
    }

    fn finite_operand(&self, rule: Instr) {
        self.require(
            !self.module.float(self.argument(Operand::Value)).is_some_and(f64::is_infinite),
            rule,
            "the operand is infinite",
        );
    }

    /// dxil.dll 1.9 applies this rule whichever validator a container names, but earlier ones sign such code.
    fn classification(&self) {
        let (module, shader) = (self.module, self.checker.shader);
        let is_half = *module.types.scalar(module[self.argument(Operand::Value)].ty) == Type::Half;
        let is_allowed = !is_half || shader.has_model(ShaderModel::V6_9) || !shader.follows(ValidatorVersion::V1_9);
        self.require(is_allowed, Sm::IsSpecialFloat, "classifying a 16-bit float needs shader model 6.9");
    }

    fn has_group(&self) -> bool {
        Stages::THREAD_GROUP.and(&[Stage::Library]).contains(self.checker.stage_of(self.function))
    }

    fn older_barrier(&self) {
        let Some(mode) = self.constant(Operand::Mode, "barrier's mode") else { return };
        if !self.has_group() {
            return self.groupless_barrier();
        }
        let mode = Mode::from_bits_truncate(mode as u32);
        let is_twice = mode.contains(Mode::DEVICE_FENCE | Mode::GROUP_FENCE);
        self.require(!is_twice, Instr::BarrierModeUselessUGroup, "a barrier fences UAVs in two scopes");
        self.require(!(mode - Mode::SYNC).is_empty(), Instr::BarrierModeNoMemory, "a barrier fences no memory");
    }

    fn newer_barrier(&self) {
        self.barrier_flags(Operand::Memory, Memory::all().bits());
        let mut known = Semantics::all();
        known.set(Semantics::REORDER_SCOPE, self.checker.shader.has_model(ShaderModel::V6_9));
        self.barrier_flags(Operand::Semantics, known.bits());
        let stage = self.checker.stage_of(self.function);
        let is_allowed = !self.barrier_needs_node() || matches!(stage, Stage::Library | Stage::Node);
        self.require(is_allowed, Instr::BarrierRequiresNode, "a barrier fences the records of work graphs");
        if !self.has_group() {
            self.groupless_barrier();
        }
    }

    fn barrier_flags(&self, name: Operand, known: u32) {
        let Some(&flags) = self.arguments(name).first() else { return };
        match self.module.int(flags) {
            Some(bits) => {
                self.require(bits as u32 & !known == 0, Instr::BarrierFlagInvalid, "a barrier has an unknown flag")
            }
            None => self.fault(Instr::BarrierNonConstantFlagArgument, "a barrier's flags are not constant"),
        }
    }

    fn groupless_barrier(&self) {
        let message = "a barrier needs a thread group, which this stage lacks";
        self.require(!self.barrier_needs_group(), Instr::BarrierModeForNonCS, message);
    }

    fn memory(&self) -> Memory {
        Memory::from_bits_retain(self.int(Operand::Memory).unwrap_or(0) as u32)
    }

    fn semantics(&self) -> Semantics {
        Semantics::from_bits_retain(self.int(Operand::Semantics).unwrap_or(0) as u32)
    }

    /// The kinds of memory that a barrier names one by one. "All memory" means whatever the stage has.
    fn named_memory(&self) -> Memory {
        let memory = self.memory();
        if memory == Memory::all() { Memory::empty() } else { memory }
    }

    pub(super) fn barrier_needs_node(&self) -> bool {
        self.named_memory().intersects(Memory::NODE_INPUT | Memory::NODE_OUTPUT)
            || !self.arguments(Operand::Node).is_empty()
    }

    pub(super) fn barrier_needs_reordering(&self) -> bool {
        self.semantics().contains(Semantics::REORDER_SCOPE) && self.arguments(Operand::Node).is_empty()
    }

    pub(super) fn barrier_needs_group(&self) -> bool {
        self.int(Operand::Mode).is_some_and(|mode| Mode::from_bits_retain(mode as u32) != Mode::DEVICE_FENCE)
            || self.named_memory().contains(Memory::GROUPSHARED)
            || self.semantics().intersects(Semantics::SYNC | Semantics::GROUP_SCOPE)
    }

    /// Whether a linker can turn this barrier by memory type into the older kind.
    pub(super) fn has_older_barrier(&self) -> bool {
        let does_something = self.memory().contains(Memory::GROUPSHARED)
            || self.semantics().contains(Semantics::SYNC)
            || self.memory().contains(Memory::UAVS) && !self.semantics().is_empty();
        does_something && !self.barrier_needs_node()
    }
}
