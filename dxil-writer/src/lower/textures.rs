//! Textures and typed buffers, and questions about any resource.

use dixel_ir::{ResourceData, op::Op};
use dixel_legalise::Operand;
use dixel_spec::{ops::DxOp, resource::ResourceKind};

use super::{Arguments, Lowerer, Step, convert::reinterpret, numeric};
use crate::low::{self, Run, Ty, Val};

/// The type in which operations move a texel's components.
fn carrier(resource: ResourceData) -> Ty {
    let scalar = resource.texel().scalar;
    if scalar.bits() == 64 { Ty::I32 } else { Ty::of(scalar) }
}

impl Lowerer<'_> {
    /// Appends the scalars of `run`, then `undef` up to `width` in all.
    fn pad(&mut self, arguments: &mut Arguments, run: Run, width: usize, ty: Ty) {
        arguments.extend(self.scalars(run).iter().copied());
        arguments.extend(std::iter::repeat_n(self.b.undef(ty), width - run.len as usize));
    }

    /// Sampling wants zeros for the offsets that a texture could have.
    fn pad_offset(&mut self, arguments: &mut Arguments, offset: Run, width: usize, kind: ResourceKind) {
        let start = arguments.len();
        self.pad(arguments, offset, width, Ty::I32);
        if offset.len == 0 && !kind.is_cube() {
            arguments[start..][..kind.dimensions() as usize].fill(self.b.i32(0));
        }
    }

    fn push_texel(&mut self, call: Val, step: &Step) {
        let ty = numeric(step.ty);
        let carrier = self.b.types.element(self.b[call].ty, 0);
        let pieces: Arguments =
            (0..ty.scalars() * ty.scalar.bits() / carrier.bits()).map(|index| self.b.extract(call, index)).collect();
        let values = reinterpret(self.b, &pieces, Ty::of(ty.scalar));
        self.s.pool.extend(values);
        self.s.statuses.push((step.position, call));
    }

    pub(super) fn texture(&mut self, step: &Step) {
        let [first, second, third, ..] = step.runs;
        if let Operand::Status(read) = step.operands[0] {
            let (_, call) = self.s.statuses[self.s.statuses.partition_point(|&(position, _)| position < read)];
            // It follows four scalars, or one vector.
            let is_vector = self.b[call].op == low::Op::Call(DxOp::RawBufferVectorLoad);
            let status = self.b.extract(call, if is_vector { 1 } else { 4 });
            return self.push_each(1, |lowerer, _| lowerer.b.call_on(DxOp::CheckAccessFullyMapped, &[status]));
        }
        let (resource, handle) = (self.resource_type(step.operands[0].ty()), self.at(first, 0));
        match step.op {
            Op::TexelLoad => self.load_texel(resource, step),
            Op::TexelStore => self.store_texel(resource, step),
            Op::Sample => self.sample(resource, step),
            Op::Gather | Op::GatherRaw => self.gather(resource, step),
            Op::LevelOfDetail => {
                let mut arguments = Arguments::from_iter([handle, self.at(second, 0)]);
                self.pad(&mut arguments, third, 3, Ty::F32);
                arguments.push(self.at(step.runs[3], 0));
                self.push_each(1, |lowerer, _| lowerer.b.call(DxOp::CalculateLOD, Ty::F32, &arguments));
            }
            Op::SamplePosition => {
                let position = self.b.call(DxOp::Texture2DMSGetSamplePosition, Ty::VOID, &[handle, self.at(second, 0)]);
                self.push_members(position, 2);
            }
            Op::IncrementCounter | Op::DecrementCounter => {
                let change = self.b.i8(if step.op == Op::IncrementCounter { 1 } else { u32::MAX });
                self.push_each(1, |lowerer, _| lowerer.b.call(DxOp::BufferUpdateCounter, Ty::VOID, &[handle, change]));
            }
            Op::ResourceBarrier => {
                self.b.call(DxOp::BarrierByMemoryHandle, Ty::VOID, &[handle, self.at(second, 0)]);
                self.s.forwarding.forget_shared();
            }
            _ => {
                let has_levels = resource.kind.is_texture() && !resource.kind.is_multisampled();
                let level = self
                    .first(second)
                    .unwrap_or_else(|| if has_levels { self.b.i32(0) } else { self.b.undef(Ty::I32) });
                let dimensions = self.b.call(DxOp::GetDimensions, Ty::VOID, &[handle, level]);
                match step.op {
                    Op::Size => self.push_members(dimensions, numeric(step.ty).scalars()),
                    _ => self.push_each(1, |lowerer, _| lowerer.b.extract(dimensions, 3)),
                }
            }
        }
    }

    fn load_texel(&mut self, resource: ResourceData, step: &Step) {
        let [handle, coordinates, level, sample, offset, ..] = step.runs;
        let mut arguments = Arguments::from_iter([self.at(handle, 0)]);
        let op = if resource.kind == ResourceKind::TypedBuffer {
            self.pad(&mut arguments, coordinates, 2, Ty::I32);
            DxOp::BufferLoad
        } else {
            let unstated = if resource.writable { self.b.undef(Ty::I32) } else { self.b.i32(0) };
            arguments.push(self.first(level).or(self.first(sample)).unwrap_or(unstated));
            self.pad(&mut arguments, coordinates, 3, Ty::I32);
            self.pad(&mut arguments, offset, 3, Ty::I32);
            DxOp::TextureLoad
        };
        let call = self.b.call_shared_if(!resource.writable, op, carrier(resource), &arguments);
        self.push_texel(call, step);
    }

    fn store_texel(&mut self, resource: ResourceData, step: &Step) {
        let [handle, coordinates, value, sample, ..] = step.runs;
        let (op, width) = match resource.kind {
            ResourceKind::TypedBuffer => (DxOp::BufferStore, 2),
            kind if kind.is_multisampled() => (DxOp::TextureStoreSample, 3),
            _ => (DxOp::TextureStore, 3),
        };
        let mut arguments = Arguments::from_iter([self.at(handle, 0)]);
        self.pad(&mut arguments, coordinates, width, Ty::I32);
        // A typed store must write all four components. As in DXC, the first fills the rest, which a wider format keeps.
        let (components, carrier) = (&self.s.pool[value.range()], carrier(resource));
        let (pieces, filler) =
            (reinterpret(self.b, components, carrier), reinterpret(self.b, &components[..1], carrier));
        arguments.extend(pieces.iter().chain(filler.iter().cycle()).copied().take(4));
        arguments.extend([self.b.i8(15)].into_iter().chain(self.first(sample)));
        self.b.call(op, carrier, &arguments);
    }

    fn sample(&mut self, texture: ResourceData, step: &Step) {
        let [handle, sampler, coordinates, offset, bias, level, ddx, ddy, compare, min_level, _] = step.runs;
        let is_level_zero = self.first(level).is_some_and(|level| self.b.as_float(level) == Some(0.0));
        let op = match (compare.len > 0, bias.len > 0, level.len > 0, ddx.len > 0) {
            (false, true, ..) => DxOp::SampleBias,
            (false, _, true, _) => DxOp::SampleLevel,
            (false, .., true) => DxOp::SampleGrad,
            (false, ..) => DxOp::Sample,
            (true, true, ..) => DxOp::SampleCmpBias,
            (true, _, true, _) if is_level_zero => DxOp::SampleCmpLevelZero,
            (true, _, true, _) => DxOp::SampleCmpLevel,
            (true, .., true) => DxOp::SampleCmpGrad,
            (true, ..) => DxOp::SampleCmp,
        };
        let mut arguments = Arguments::from_iter([self.at(handle, 0), self.at(sampler, 0)]);
        self.pad(&mut arguments, coordinates, 4, Ty::F32);
        self.pad_offset(&mut arguments, offset, 3, texture.kind);
        arguments.extend(self.first(compare).into_iter().chain(self.first(bias)));
        arguments.extend(self.first(level).filter(|_| op != DxOp::SampleCmpLevelZero));
        self.pad_gradients_and_clamp(&mut arguments, [ddx, ddy], level, min_level);
        let call = self.b.call_shared_if(level.len > 0, op, Ty::of(numeric(step.ty).scalar), &arguments);
        self.push_texel(call, step);
    }

    pub(super) fn write_feedback(&mut self, step: &Step) {
        let [feedback, texture, sampler, coordinates, bias, level, ddx, ddy, min_level, ..] = step.runs;
        let op = match (bias.len > 0, level.len > 0, ddx.len > 0) {
            (true, ..) => DxOp::WriteSamplerFeedbackBias,
            (_, true, _) => DxOp::WriteSamplerFeedbackLevel,
            (.., true) => DxOp::WriteSamplerFeedbackGrad,
            _ => DxOp::WriteSamplerFeedback,
        };
        let mut arguments = Arguments::from_iter([feedback, texture, sampler].map(|handle| self.at(handle, 0)));
        self.pad(&mut arguments, coordinates, 4, Ty::F32);
        arguments.extend(self.first(bias).or(self.first(level)));
        self.pad_gradients_and_clamp(&mut arguments, [ddx, ddy], level, min_level);
        self.b.call(op, Ty::VOID, &arguments);
    }

    fn pad_gradients_and_clamp(&mut self, arguments: &mut Arguments, gradients: [Run; 2], level: Run, min_level: Run) {
        for gradient in gradients.into_iter().filter(|gradient| gradient.len > 0) {
            self.pad(arguments, gradient, 3, Ty::F32);
        }
        if level.len == 0 {
            self.pad(arguments, min_level, 1, Ty::F32);
        }
    }

    fn gather(&mut self, texture: ResourceData, step: &Step) {
        let [handle, sampler, coordinates, fourth, fifth, compare, ..] = step.runs;
        let (op, channel, offset) = match step.op {
            Op::GatherRaw => (DxOp::TextureGatherRaw, None, fourth),
            _ => {
                (if compare.len > 0 { DxOp::TextureGatherCmp } else { DxOp::TextureGather }, self.first(fourth), fifth)
            }
        };
        let mut arguments = Arguments::from_iter([self.at(handle, 0), self.at(sampler, 0)]);
        self.pad(&mut arguments, coordinates, 4, Ty::F32);
        self.pad_offset(&mut arguments, offset, 2, texture.kind);
        arguments.extend(channel.into_iter().chain(self.first(compare)));
        let call = self.b.call_shared_if(true, op, Ty::of(numeric(step.ty).scalar), &arguments);
        self.push_texel(call, step);
    }
}
