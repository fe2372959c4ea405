//! Calls: each operation against its stage and model, and then its own rules.

use dixel_spec::{
    flags::ShaderFlags,
    ops::{DxOp, Lanes},
    triple::{ShaderModel, Stage, Stages},
};

use super::{Seen, Site};
use crate::{
    module::FunctionId,
    operations::Operation,
    rule::{Instr, Sm},
};

/// The bits of the older barrier's mode.
mod mode {
    pub const DEVICE_FENCE: u64 = 2;
    pub const GROUP_FENCE: u64 = 4;
    pub const GROUPSHARED_FENCE: u64 = 8;
}

/// The bits of the newer barriers' two arguments.
mod barrier {
    pub const UAVS: u64 = 1;
    pub const GROUPSHARED: u64 = 2;
    pub const NODES: u64 = 12;
    pub const ALL_MEMORY: u64 = 15;
    pub const SYNC: u64 = 1;
    pub const GROUP_SCOPE: u64 = 2;
    pub const ALL_SEMANTICS: u64 = 7;
}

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
            BarrierByMemoryType | BarrierByMemoryHandle => self.newer_barrier(op),
            CreateHandle | CreateHandleForLib | CreateHandleFromHeap | AnnotateHandle => self.new_handle(op),

            Sample | SampleBias | SampleLevel | SampleGrad => self.sample(op, false),
            SampleCmp | SampleCmpBias | SampleCmpLevel | SampleCmpLevelZero | SampleCmpGrad => self.sample(op, true),
            TextureGather | TextureGatherCmp => self.gather(op == TextureGatherCmp),
            CalculateLOD => self.level_of_detail(),
            TextureLoad => self.texture_load(),
            TextureStore => self.texture_store(),
            GetDimensions => self.dimensions(),
            CheckAccessFullyMapped => self.residency(),

            CBufferLoadLegacy => self.constant_load(),
            BufferLoad | RawBufferLoad | BufferStore | RawBufferStore => self.buffer_access(op),
            BufferUpdateCounter => self.counter_update(&mut seen.counts_up),
            AtomicBinOp | AtomicCompareExchange => self.resource_atomic(),
            TraceRay => self.ray_target(),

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
            _ => {}
        }
    }

    fn finite_operand(&self, rule: Instr) {
        self.require(
            !self.module.float(self.operands[1]).is_some_and(f64::is_infinite),
            rule,
            "the operand is infinite",
        );
    }

    fn has_group(&self) -> bool {
        Stages::THREAD_GROUP.and(&[Stage::Library]).contains(self.checker.stage_of(self.function))
    }

    fn older_barrier(&self) {
        let Some(bits) = self.constant(1, "barrier's mode") else { return };
        let both = mode::DEVICE_FENCE | mode::GROUP_FENCE;
        if self.has_group() {
            self.require(bits & both != both, Instr::BarrierModeUselessUGroup, "a barrier fences UAVs in two scopes");
            let fences = bits & (both | mode::GROUPSHARED_FENCE) != 0;
            self.require(fences, Instr::BarrierModeNoMemory, "a barrier fences no memory");
        } else {
            self.groupless_barrier(DxOp::Barrier);
        }
    }

    fn newer_barrier(&self, op: DxOp) {
        let memory = (op == DxOp::BarrierByMemoryType).then_some((1, barrier::ALL_MEMORY));
        for (operand, known) in memory.into_iter().chain([(2, barrier::ALL_SEMANTICS)]) {
            match self.int(operand) {
                Some(bits) => {
                    self.require(bits & !known == 0, Instr::BarrierFlagInvalid, "a barrier has an unknown flag")
                }
                None => self.fault(Instr::BarrierNonConstantFlagArgument, "a barrier's flags are not constant"),
            }
        }
        let is_allowed = !self.barrier_needs_node(op) || self.checker.stage_of(self.function) == Stage::Library;
        self.require(is_allowed, Instr::BarrierRequiresNode, "a barrier fences the records of work graphs");
        if !self.has_group() {
            self.groupless_barrier(op);
        }
    }

    fn groupless_barrier(&self, op: DxOp) {
        let message = "a barrier needs a thread group, which this stage lacks";
        self.require(!self.barrier_needs_group(op), Instr::BarrierModeForNonCS, message);
    }

    /// The kinds of memory that a barrier names one by one. "All memory" means whatever the stage has.
    fn named_memory(&self, op: DxOp) -> u64 {
        self.int(1).filter(|&bits| op == DxOp::BarrierByMemoryType && bits != barrier::ALL_MEMORY).unwrap_or(0)
    }

    pub(super) fn barrier_needs_node(&self, op: DxOp) -> bool {
        self.named_memory(op) & barrier::NODES != 0
    }

    pub(super) fn barrier_needs_group(&self, op: DxOp) -> bool {
        if op == DxOp::Barrier {
            return self.int(1).is_some_and(|bits| bits != mode::DEVICE_FENCE);
        }
        self.named_memory(op) & barrier::GROUPSHARED != 0
            || self.int(2).is_some_and(|bits| bits & (barrier::SYNC | barrier::GROUP_SCOPE) != 0)
    }

    /// Whether a linker can turn this barrier by memory type into the older kind.
    pub(super) fn has_older_barrier(&self) -> bool {
        let (memory, semantics) = (self.int(1).unwrap_or(0), self.int(2).unwrap_or(0));
        let does_something = memory & barrier::GROUPSHARED != 0
            || semantics & barrier::SYNC != 0
            || memory & barrier::UAVS != 0 && semantics != 0;
        does_something && !self.barrier_needs_node(DxOp::BarrierByMemoryType)
    }
}
