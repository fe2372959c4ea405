//! Operations on textures.

use dixel_spec::{
    ops::{self, DxOp, Operand},
    resource::{ComponentType, ResourceClass, ResourceKind},
    triple::ShaderModel,
};

use super::{Site, handles::Handle};
use crate::{
    module::{Op, ValueId},
    rule::Instr,
};

fn is_filterable(kind: ResourceKind) -> bool {
    kind.is_texture() && !kind.is_multisampled()
}

impl Site<'_> {
    pub(super) fn sample(&self, compares: bool) {
        use ComponentType::*;
        self.sampler(compares);
        if let &[bias] = self.arguments(Operand::Bias) {
            let bias = self.module.float(bias).unwrap_or(0.0) as f32;
            let is_within = bias.is_nan() || (-16.0..=15.99).contains(&bias);
            self.require(is_within, Instr::ImmBiasForSampleB, "the bias is not from -16 to 15.99");
        }
        let Some(Handle { kind, component, .. }) = self.sampled_texture() else { return };
        let is_sampleable = match component {
            Some(F16 | F32 | SnormF16 | SnormF32 | UnormF16 | UnormF32) => true,
            Some(I16 | U16 | I32 | U32) => !compares && self.checker.shader.model >= ShaderModel::V6_7,
            _ => false,
        };
        self.require(is_sampleable, Instr::SampleCompType, "the texture's components cannot be sampled");
        if !is_filterable(kind) || compares && kind == ResourceKind::Texture3D {
            return self
                .wrong_kind(if compares { Instr::ResourceKindForSampleC } else { Instr::ResourceKindForSample }, kind);
        }
        self.coordinates(kind.coordinates());
        self.offsets(Operand::Offset, kind);
        self.immediate_offsets();
    }

    pub(super) fn gather(&self, compares: bool) {
        self.sampler(compares);
        let Some(Handle { kind, .. }) = self.sampled_texture() else { return };
        if !is_filterable(kind) || kind.dimensions() != 2 && !kind.is_cube() {
            return self.wrong_kind(Instr::ResourceKindForGather, kind);
        }
        self.coordinates(kind.coordinates());
        self.require(
            !kind.is_cube() || self.is_undef(Operand::FreeOffset),
            Instr::ResourceOffsetTooMany,
            "a cube takes no offset",
        );
        self.offsets(Operand::FreeOffset, kind);
    }

    pub(super) fn level_of_detail(&self) {
        let may_compare = self.checker.shader.model >= ShaderModel::V6_8;
        let suits =
            |sampler: Handle| sampler.class == ResourceClass::Sampler && (may_compare || !sampler.compares_or_counts);
        self.require(
            self.handle(Operand::Sampler).is_none_or(suits),
            Instr::SamplerModeForLOD,
            "the sampler is not an ordinary one",
        );
        match self.sampled_texture() {
            Some(Handle { kind, .. }) if is_filterable(kind) => self.coordinates(kind.dimensions()),
            Some(Handle { kind, .. }) => self.wrong_kind(Instr::ResourceKindForCalcLOD, kind),
            None => {}
        }
    }

    fn sampler(&self, compares: bool) {
        let suits = |sampler: Handle| sampler.class == ResourceClass::Sampler && sampler.compares_or_counts == compares;
        let (rule, message) = match compares {
            true => (Instr::SamplerModeForSampleC, "the sampler is not a comparison sampler"),
            false => (Instr::SamplerModeForSample, "the sampler is not an ordinary one"),
        };
        self.require(self.handle(Operand::Sampler).is_none_or(suits), rule, message);
    }

    fn sampled_texture(&self) -> Option<Handle> {
        let texture = self.handle(Operand::Resource)?;
        let is_srv = texture.class == ResourceClass::Srv;
        self.require(is_srv, Instr::ResourceClassForSamplerGather, "what is sampled is not an SRV");
        is_srv.then_some(texture)
    }

    fn coordinates(&self, count: u32) {
        for (&coordinate, axis) in self.arguments(Operand::Coordinate).iter().zip(0..) {
            match (axis < count, self.module.is_undef(coordinate)) {
                (true, true) => self.fault(Instr::ResourceCoordinateMiss, "a coordinate is undefined"),
                (false, false) => self.fault(Instr::ResourceCoordinateTooMany, "there is a coordinate too many"),
                _ => {}
            }
        }
    }

    /// The first offset says whether there are any.
    fn offsets(&self, name: Operand, kind: ResourceKind) {
        let has_offset = !self.is_undef(name);
        let count = if kind.is_cube() { 0 } else { kind.dimensions() };
        for (&offset, axis) in self.arguments(name).iter().zip(0..).skip(1) {
            match (axis < count, self.module.is_undef(offset)) {
                (true, true) if has_offset => self.fault(Instr::ResourceOffsetMiss, "an offset is undefined"),
                (false, false) => self.fault(Instr::ResourceOffsetTooMany, "there is an offset too many"),
                _ => {}
            }
        }
    }

    fn immediate_offsets(&self) {
        if self.checker.shader.model < ShaderModel::V6_7 && !self.is_undef(Operand::Offset) {
            let is_small = |offset| self.module.int(offset).is_some_and(|offset| (-8..=7).contains(&(offset as i32)));
            let are_small = self.arguments(Operand::Offset).iter().all(|&it| self.module.is_undef(it) || is_small(it));
            self.require(are_small, Instr::TextureOffset, "before model 6.7, an offset is a constant from -8 to 7");
        }
    }

    pub(super) fn texture_load(&self) {
        let Some(handle @ Handle { kind, .. }) = self.handle(Operand::Resource) else { return };
        self.load(handle);
        if !kind.is_texture() || kind.is_cube() {
            return self.wrong_kind(Instr::ResourceKindForTextureLoad, kind);
        }
        if handle.is_uav() {
            let has_none = self.arguments(Operand::Offset).iter().all(|&offset| self.module.is_undef(offset));
            self.require(has_none, Instr::OffsetOnUAVLoad, "a load from a UAV has an offset");
            self.require(
                kind.is_multisampled() || self.is_undef(Operand::Level),
                Instr::MipOnUAVLoad,
                "a UAV has no mip levels",
            );
        }
        let has_sample = !kind.is_multisampled() || !self.is_undef(Operand::Level);
        self.require(has_sample, Instr::SampleIndexForLoad2DMS, "the sample's index is undefined");
        self.offsets(Operand::Offset, kind);
        self.immediate_offsets();
    }

    pub(super) fn texture_store(&self) {
        let Some(handle @ Handle { kind, .. }) = self.handle(Operand::Resource) else { return };
        self.store(handle, true);
        if !kind.is_texture() || kind.is_cube() {
            self.wrong_kind(Instr::ResourceKindForTextureStore, kind);
        }
    }

    pub(super) fn dimensions(&self) {
        use ResourceKind::*;
        match self.handle(Operand::Resource).map(|handle| handle.kind) {
            Some(TypedBuffer | RawBuffer | StructuredBuffer | TextureBuffer) => {
                self.require(
                    self.is_undef(Operand::Level),
                    Instr::MipLevelForGetDimension,
                    "a buffer has no mip levels",
                );
            }
            Some(kind) if !kind.is_texture() => self.wrong_kind(Instr::ResourceKindForGetDim, kind),
            _ => {}
        }
    }

    /// An `extractvalue` of member `index` of `source`, if that is a resource's dimensions.
    pub(super) fn dimension_use(&self, source: ValueId, index: u32) {
        let Some((DxOp::GetDimensions, arguments)) = self.checker.maker(source) else { return };
        let Some(Handle { kind, .. }) = self.checker.handle(arguments.get(Operand::Resource)) else { return };
        let sizes = kind.coordinates() - u32::from(kind.is_cube());
        let exists = index < sizes || index == 3 && kind.is_texture();
        self.require(exists, Instr::UndefResultForGetDimension, format_args!("a {kind} has no dimension {index}"));
    }

    pub(super) fn residency(&self) {
        let module = self.module;
        // It follows four scalars, or one vector.
        let is_status = module.inst_of(self.argument(Operand::Value)).is_some_and(|inst| {
            let Op::ExtractValue(index) = inst.op else { return false };
            let source = self.checker.shapes[module[module[inst.operands][0]].ty].dxil;
            matches!((source, index), (Some(ops::Type::Texel), 4) | (Some(ops::Type::Loaded), 1))
        });
        self.require(is_status, Instr::CheckAccessFullyMapped, "the operand is not the status of a load or sample");
    }
}
