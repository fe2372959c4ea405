//! Textures and typed buffers.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Result, Scalar, ensure, op::Op as IrOp};
use dixel_legalise::Operand;
use dixel_spec::triple::{Stage, Stages};
use spirv::{Capability, ImageFormat, ImageOperands, Op};

use super::{Emitter, Step, lanes::Part, resources::Handle};
use crate::{
    builder::{BOOL, F32, Id, Shaped, U32, Val, Word},
    descriptors::{View, sampled_scalar},
};

/// The operands of an instruction on an image.
struct Operands {
    required: ArrayVec<Id, 4>,
    mask: ImageOperands,
    /// In the order of their bits in the mask.
    optional: ArrayVec<Id, 5>,
}

impl Operands {
    fn new(required: impl IntoIterator<Item = Id>) -> Self {
        Self { required: required.into_iter().collect(), mask: ImageOperands::empty(), optional: ArrayVec::new() }
    }

    fn add(&mut self, kind: ImageOperands, value: Option<Val>) {
        self.mask.set(kind, value.is_some());
        self.optional.extend(value.map(|value| value.id));
    }

    fn words(&self) -> ArrayVec<u32, 10> {
        let mask = (!self.mask.is_empty()).then_some(self.mask.word());
        self.required.iter().map(|id| id.word()).chain(mask).chain(self.optional.iter().map(|id| id.word())).collect()
    }
}

/// The form of a read that also tells whether its memory was mapped.
fn sparse(op: Op) -> Op {
    match op {
        Op::ImageSampleImplicitLod => Op::ImageSparseSampleImplicitLod,
        Op::ImageSampleExplicitLod => Op::ImageSparseSampleExplicitLod,
        Op::ImageSampleDrefImplicitLod => Op::ImageSparseSampleDrefImplicitLod,
        Op::ImageSampleDrefExplicitLod => Op::ImageSparseSampleDrefExplicitLod,
        Op::ImageGather => Op::ImageSparseGather,
        Op::ImageDrefGather => Op::ImageSparseDrefGather,
        Op::ImageFetch => Op::ImageSparseFetch,
        _ => Op::ImageSparseRead,
    }
}

/// How many components a texel that is written must have.
fn channel_count(format: ImageFormat) -> usize {
    use ImageFormat::*;
    match format {
        R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui | R64i | R64ui => 1,
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui => 2,
        _ => 4,
    }
}

impl Emitter<'_, '_> {
    /// The first operand's descriptor, and its image without any sampler.
    fn image(&mut self, step: &Step) -> Result<(Handle, Id)> {
        let handle = self.handle(step.resource(0), View::Contents)?;
        let loaded = self.load_handle(handle);
        if !self.job.descriptor(handle.owner).is_combined {
            return Ok((handle, loaded));
        }
        let ty = self.job.image_type(self.b, handle.owner);
        Ok((handle, self.b.decorated(Op::Image, ty, &[loaded], handle.decoration)))
    }

    /// It must be made in the block that uses it, so it is never reused.
    fn sampled_image(&mut self, step: &Step) -> Result<Id> {
        let [texture, sampler] = [self.owner_of(step.resource(0))?, self.owner_of(step.resource(1))?];
        if self.job.descriptor(sampler).is_combined {
            let is_pair = self.job.descriptor(texture).is_combined && self.job.share_binding(texture, sampler);
            ensure!(is_pair, Resource, "a combined sampler samples only the texture that has its binding");
            let handle = self.handle(step.resource(0), View::Contents)?;
            return Ok(self.load_handle(handle));
        }
        let (texture, image) = self.image(step)?;
        let sampler = self.handle(step.resource(1), View::Contents)?;
        let operands = [image, self.load_handle(sampler)];
        let image_type = self.job.image_type(self.b, texture.owner);
        let ty = self.b.plain_type(Op::TypeSampledImage, &words![image_type]);
        let id = self.b.fresh(Op::SampledImage, ty, &operands);
        texture.decoration.or(sampler.decoration).into_iter().for_each(|it| self.b.decorate(id, it, &[]));
        Ok(id)
    }

    fn texel_type(&self, step: &Step) -> Numeric {
        sampled_scalar(self.data_of(step.resource(0))).times(4)
    }

    /// Writes a read that gives a `ty`, and defines the operation's results by it.
    fn read_image(&mut self, step: &Step, op: Op, ty: Numeric, operands: &Operands) {
        let type_id = self.b.ty(ty);
        let id = if self.plan.sparse_reads.contains(&step.position) {
            self.b.require(Capability::SparseResidency);
            let code = self.b.ty(U32);
            let both = self.b.struct_type("SparseResidencyStruct", &[code, type_id], 0);
            let read = self.b.fresh(sparse(op), both, &operands.words());
            self.residencies.insert(step.position, self.b.pure(Op::CompositeExtract, code, &words![read, 0]));
            self.b.pure(Op::CompositeExtract, type_id, &words![read, 1])
        } else if op == Op::ImageRead {
            self.b.reading(op, type_id, &operands.words())
        } else {
            self.b.pure(op, type_id, &operands.words())
        };
        let texel = self.b.convert(Val { id, ty }, step.ty.scalar);
        self.define(step, texel);
    }

    /// Vulkan does not say whether a buffer's memory is mapped, and reads it as zero if it is not.
    pub(super) fn is_mapped(&mut self, step: &Step) -> Result<()> {
        let Operand::Status(read) = step.operands[0] else { unreachable!("the legaliser names the read") };
        let code = self.residencies.get(&read).copied();
        ensure!(code.is_some(), Unsupported, "Vulkan does not tell whether the memory of a buffer is mapped");
        let is_mapped = self.b.compute(Op::ImageSparseTexelsResident, BOOL, code.as_slice());
        self.define(step, is_mapped);
        Ok(())
    }

    fn is_zero(&self, step: &Step, index: usize) -> bool {
        let parts = self.parts(self.program.scalars_of(step.operands[index]), Scalar::I32);
        parts.iter().all(|part| matches!(part, Part::Constant(it) if it.bits() == 0))
    }

    /// Gives the offset if it is a computed one, which most instructions cannot take.
    fn add_constant_offset(&mut self, operands: &mut Operands, step: &Step, index: usize) -> Option<Val> {
        if self.is_zero(step, index) {
            return None;
        }
        let parts = self.parts(self.program.scalars_of(step.operands[index]), Scalar::I32);
        let offset = self.assemble(&parts, Scalar::I32);
        let is_computed = parts.iter().any(|part| matches!(part, Part::Lane(_)));
        operands.add(ImageOperands::CONST_OFFSET, (!is_computed).then_some(offset));
        is_computed.then_some(offset)
    }

    pub(super) fn texel_load(&mut self, step: &Step) -> Result<()> {
        let [level, sample, offset] = [2, 3, 4];
        let data = self.data_of(step.resource(0));
        let (handle, image) = self.image(step)?;
        let is_attachment = self.job.descriptor(handle.owner).attachment_index.is_some();
        ensure!(
            !is_attachment || self.shader.stage() == Stage::Pixel,
            Stage,
            "only a pixel shader has input attachments"
        );
        ensure!(
            !is_attachment || self.is_zero(step, 1),
            Resource,
            "an input attachment is read only at the pixel itself"
        );
        let coordinates = self.operand(step, 1);
        let mut operands = Operands::new([image, coordinates.id]);
        let has_levels = data.kind.is_texture() && !data.kind.is_multisampled() && !data.writable && !is_attachment;
        let level = has_levels.then(|| self.optional(step, level).unwrap_or_else(|| self.b.word(0)));
        operands.add(ImageOperands::LOD, level);
        if let Some(offset) = self.add_constant_offset(&mut operands, step, offset) {
            let layer = (offset.length() < coordinates.length()).then(|| self.b.integer(offset.ty.single(), 0));
            let parts: ArrayVec<Val, 2> = [offset].into_iter().chain(layer).collect();
            let offset = self.b.construct(coordinates.shape_of(Scalar::I32), &parts);
            operands.required[1] = self.b.add(coordinates, offset).id;
        }
        operands.add(ImageOperands::SAMPLE, self.optional(step, sample));
        if data.writable && self.job.format(handle.owner) == ImageFormat::Unknown {
            self.b.require(Capability::StorageImageReadWithoutFormat);
        }
        let op = if data.writable || is_attachment { Op::ImageRead } else { Op::ImageFetch };
        self.read_image(step, op, self.texel_type(step), &operands);
        Ok(())
    }

    pub(super) fn texel_store(&mut self, step: &Step) -> Result<()> {
        let (handle, image) = self.image(step)?;
        let format = self.job.format(handle.owner);
        if format == ImageFormat::Unknown {
            self.b.require(Capability::StorageImageWriteWithoutFormat);
        }
        let scalar = step.type_of(2).scalar;
        let mut parts = self.parts(self.program.scalars_of(step.operands[2]), scalar);
        parts.extend((parts.len()..channel_count(format)).map(|_| Part::Any));
        let texel = self.assemble(&parts, scalar);
        let texel = self.b.convert(texel, self.texel_type(step).scalar);
        let mut operands = Operands::new([image, self.operand(step, 1).id, texel.id]);
        operands.add(ImageOperands::SAMPLE, self.optional(step, 3));
        self.b.effect(Op::ImageWrite, &operands.words());
        self.b.clobber();
        Ok(())
    }

    pub(super) fn take_derivatives(&mut self) -> Result<()> {
        let stage = self.shader.stage();
        ensure!(
            stage == Stage::Pixel || Stages::THREAD_GROUP.contains(stage),
            Stage,
            "a {stage} shader has no derivatives"
        );
        self.shader.takes_derivatives = true;
        Ok(())
    }

    pub(super) fn sample(&mut self, step: &Step) -> Result<()> {
        let [offset, bias, level, ddx, ddy, compare, min_level] = [3, 4, 5, 6, 7, 8, 9];
        let is_explicit = step.has(level) || step.has(ddx);
        if !is_explicit {
            self.take_derivatives()?;
        }
        let mut operands = Operands::new([self.sampled_image(step)?, self.operand(step, 2).id]);
        operands.required.extend(self.optional(step, compare).map(|reference| reference.id));
        operands.add(ImageOperands::BIAS, self.optional(step, bias));
        operands.add(ImageOperands::LOD, self.optional(step, level));
        operands.add(ImageOperands::GRAD, self.optional(step, ddx));
        operands.add(ImageOperands::GRAD, self.optional(step, ddy));
        let computed = self.add_constant_offset(&mut operands, step, offset);
        ensure!(computed.is_none(), Unsupported, "in Vulkan the offset of a sample must be a constant");
        if step.has(min_level) {
            self.b.require(Capability::MinLod);
            operands.add(ImageOperands::MIN_LOD, self.optional(step, min_level));
        }
        let texel = self.texel_type(step);
        let (op, ty) = match (step.has(compare), is_explicit) {
            (false, false) => (Op::ImageSampleImplicitLod, texel),
            (false, true) => (Op::ImageSampleExplicitLod, texel),
            (true, false) => (Op::ImageSampleDrefImplicitLod, texel.single()),
            (true, true) => (Op::ImageSampleDrefExplicitLod, texel.single()),
        };
        self.read_image(step, op, ty, &operands);
        Ok(())
    }

    pub(super) fn gather_texels(&mut self, step: &Step) -> Result<()> {
        let [channel, offset, compare] = [3, 4, 5];
        let (op, last) = if step.has(compare) { (Op::ImageDrefGather, compare) } else { (Op::ImageGather, channel) };
        let is_red = self.constant(step.operands[channel]) == Some(0);
        ensure!(is_red || !step.has(compare), Unsupported, "Vulkan compares only the first channel of a texture");
        let mut operands =
            Operands::new([self.sampled_image(step)?, self.operand(step, 2).id, self.operand(step, last).id]);
        if let Some(offset) = self.add_constant_offset(&mut operands, step, offset) {
            self.b.require(Capability::ImageGatherExtended);
            operands.add(ImageOperands::OFFSET, Some(offset));
        }
        self.read_image(step, op, self.texel_type(step), &operands);
        Ok(())
    }

    pub(super) fn level_of_detail(&mut self, step: &Step) -> Result<()> {
        self.take_derivatives()?;
        self.b.require(Capability::ImageQuery);
        let operands = [self.sampled_image(step)?, self.operand(step, 2).id];
        let levels = self.b.compute(Op::ImageQueryLod, F32.times(2), &operands);
        let is_clamped = self.constant(step.operands[3]) != Some(0);
        self.set_lane(step.result(0), levels, u32::from(!is_clamped));
        Ok(())
    }

    pub(super) fn image_query(&mut self, step: &Step) -> Result<()> {
        self.b.require(Capability::ImageQuery);
        let data = self.data_of(step.resource(0));
        let (_, image) = self.image(step)?;
        let result = match step.op {
            IrOp::LevelCount => self.b.compute(Op::ImageQueryLevels, step.ty, &[image]),
            IrOp::SampleCount => self.b.compute(Op::ImageQuerySamples, step.ty, &[image]),
            _ if data.kind.is_texture() && !data.kind.is_multisampled() && !data.writable => {
                let level = self.optional(step, 1).unwrap_or_else(|| self.b.word(0));
                self.b.compute(Op::ImageQuerySizeLod, step.ty, &[image, level.id])
            }
            _ => self.b.compute(Op::ImageQuerySize, step.ty, &[image]),
        };
        self.define(step, result);
        Ok(())
    }
}
