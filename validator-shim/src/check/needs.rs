//! What each function needs of the device, the stage and the model, derived from its code.
//!
//! Flags must equal what Microsoft's validator derives, so this follows it version by version, quirks included.

use dixel_spec::{
    bitcode::BinaryOp,
    flags::ShaderFlags as F,
    ops::{DxOp, Lanes, Operand},
    resource::ResourceClass,
    triple::{ShaderModel, Stage, Stages, ValidatorVersion},
};

use super::{Findings, Site, handles::Handle};
use crate::{
    module::{Cast, Op, ValueId},
    operations::Operation,
    shader::Resource,
};

/// Stated by the compiler, and never derived: bits 0, 1, 8, 14 and 36 are options and leftovers.
pub(super) const UNCHECKED: F = F::from_bits_retain(0b11 | 1 << 8 | 1 << 14 | 1 << 36 | u64::MAX << 41)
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
    pub(super) fn model(&mut self, model: ShaderModel) {
        self.first_model = self.first_model.max(model);
    }

    fn within(&mut self, stages: Stages) {
        self.stages &= stages.bits();
    }

    pub(super) fn add(&mut self, flag: F, is_needed: bool) {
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
        needs.add(F::USES_DERIVATIVES, operation.flags_derivatives());
        needs.within(match operation.lanes {
            Lanes::Gradient if !shader.follows(ValidatorVersion::V1_8) && operation.op != Some(SampleCmpBias) => {
                Stages::of(&[Stage::Library, Stage::Pixel])
            }
            Lanes::Wave if !shader.follows(ValidatorVersion::V1_5) => Stages::ALL,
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
            // Flags take no notice of what is in vectors.
            Fma => needs.add(F::DOUBLE_EXTENSIONS, touched.contains(F::DOUBLES)),
            InnerCoverage => needs.flags |= F::INNER_COVERAGE,
            ViewID => needs.flags |= F::VIEW_ID,
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => needs.flags |= F::RAYTRACING_1_1,
            AttributeAtVertex => needs.flags |= F::BARYCENTRICS,
            StartVertexLocation | StartInstanceLocation => needs.flags |= F::EXTENDED_COMMAND_INFO,
            TextureStoreSample => needs.flags |= F::WRITABLE_MSAA | F::ADVANCED_TEXTURE_OPS,
            SampleCmpLevel | TextureGatherRaw => needs.flags |= F::ADVANCED_TEXTURE_OPS,
            CreateHandleFromHeap => {
                needs.flags |=
                    if self.int(Operand::IsSamplerHeap) == Some(0) { F::RESOURCE_HEAP } else { F::SAMPLER_HEAP }
            }
            SampleLevel | SampleCmpLevelZero => needs.add(F::ADVANCED_TEXTURE_OPS, self.has_computed_offset()),
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                needs.add(F::ADVANCED_TEXTURE_OPS, self.has_computed_offset());
                let clamp = self.argument(Operand::Clamp);
                let clamps = !self.module.is_undef(clamp) && self.module.float(clamp) != Some(0.0);
                needs.add(F::TILED_RESOURCES, clamps && shader.follows(ValidatorVersion::V1_8));
                // The last sample decides.
                needs.flags.set(F::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(op, SampleCmpBias | SampleCmpGrad));
            }
            TextureLoad | BufferLoad => {
                needs.add(F::ADVANCED_TEXTURE_OPS, self.has_computed_offset());
                let is_wide =
                    |uav: Handle| !shader.follows(ValidatorVersion::V1_1) || uav.kind.is_typed() && uav.components > 1;
                needs.add(
                    F::TYPED_UAV_LOAD_FORMATS,
                    self.noticed_uav(self.argument(Operand::Resource)).is_some_and(is_wide),
                );
            }
            CreateHandle | CreateHandleForLib | AnnotateHandle => {
                if let Some(uav) = self.inst.result.and_then(|handle| self.noticed_uav(handle)) {
                    needs.flags |= F::RESOURCES_MAY_NOT_ALIAS;
                    needs.add(F::WRITABLE_MSAA, uav.kind.is_multisampled() && shader.follows(ValidatorVersion::V1_8));
                }
            }
            AtomicBinOp | AtomicCompareExchange if touched.contains(F::INT64) => {
                needs.model(ShaderModel::V6_6);
                needs.add(
                    F::ATOMIC_INT64_TYPED,
                    self.noticed_uav(self.argument(Operand::Resource)).is_some_and(|uav| uav.kind.is_typed()),
                );
                match self.annotated_uav() {
                    Some(uav) => findings.has_atomic_64[uav.id as usize] = true,
                    None => needs.flags |= F::ATOMIC_INT64_HEAP,
                }
            }
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                needs.add(F::REQUIRES_GROUP, self.barrier_needs_group());
                if self.barrier_needs_reordering() {
                    needs.model(ShaderModel::V6_9);
                    needs.within(Stages::of(&[Stage::Library, Stage::RayGeneration]));
                } else if self.barrier_needs_node() {
                    needs.within(Stages::of(&[Stage::Library, Stage::Node]));
                } else if self.barrier_needs_group() && shader.follows(ValidatorVersion::V1_5) {
                    needs.within(Stages::THREAD_GROUP.and(&[Stage::Library]));
                }
            }
            _ => {}
        }
    }

    fn has_computed_offset(&self) -> bool {
        self.arguments(Operand::Offset).iter().any(|&offset| !self.module[offset].def.is_constant())
    }

    fn noticed_uav(&self, handle: ValueId) -> Option<Handle> {
        self.checker.handle(handle).filter(|found| found.is_uav() && !self.checker.is_library_element(handle))
    }

    /// The record behind the annotated handle that is accessed.
    fn annotated_uav(&self) -> Option<&Resource<'_>> {
        let checker = self.checker;
        let (DxOp::AnnotateHandle, annotation) = checker.maker(self.argument(Operand::Resource))? else { return None };
        let bare = annotation.get(Operand::Resource);
        if let (DxOp::CreateHandleFromBinding, arguments) = checker.maker(bare)? {
            let binding = self.module.int_members(arguments.get(Operand::Binding))?;
            let of = |uav: &Resource| [uav.register, uav.last_register(), uav.space, uav.class as u32].map(u64::from);
            return checker.shader.resources(ResourceClass::Uav).iter().find(|uav| of(uav) == binding);
        }
        checker.record_of(bare).filter(|uav| uav.class == ResourceClass::Uav && !checker.is_library_element(bare))
    }
}
