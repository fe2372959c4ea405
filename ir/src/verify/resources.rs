//! The typing of operations on buffers and textures.

use dixel_spec::resource::ResourceKind::{self, *};

use super::Check;
use crate::{Operand, ResourceData, Result, Scalar, Space, Type, bail, ensure, op::Op};

fn is_mipmapped(resource: ResourceData) -> bool {
    resource.kind.is_texture() && !resource.kind.is_multisampled() && !resource.writable
}

fn is_plain_buffer(resource: ResourceData) -> bool {
    matches!(resource.kind, RawBuffer | StructuredBuffer)
}

impl Check<'_> {
    pub(super) fn resource_operation(&self) -> Result<Type> {
        let multisampled = |resource: ResourceData| resource.kind.is_multisampled();
        Ok(match self.op {
            Op::Element | Op::NonUniformElement => {
                let Operand::Resource(id) = self.operand(0) else { return self.mismatch(0, "a declared resource") };
                self.bounded_index(1, self.contents.resources[id.index()].binding.count())?;
                self.ty(0)
            }
            Op::HeapHandle | Op::NonUniformHeapHandle | Op::NumberedResource => {
                ensure!(self.contents.types.resource(self.given).is_some(), "it gives a resource");
                let check = |index| if index < 2 { self.index(index) } else { self.exact(index, Type::BOOL) };
                (0..self.operands.len()).try_for_each(check).map(|()| self.given)?
            }
            Op::BufferPointer => self.buffer_pointer()?,
            Op::BufferLoad => {
                let fits = |buffer: ResourceData| is_plain_buffer(buffer) || buffer.kind.has_rows();
                self.buffer(self.resource(0, "a constant, raw or structured buffer", fits)?, self.given, 2)?;
                self.given
            }
            Op::BufferStore => {
                let fits = |buffer: ResourceData| is_plain_buffer(buffer) && buffer.writable;
                self.buffer(self.resource(0, "a writable raw or structured buffer", fits)?, self.ty(2), 3)?;
                Type::VOID
            }
            Op::TexelLoad => self.texel_load()?,
            Op::TexelStore => {
                let fits = |resource: ResourceData| resource.kind.is_typed() && resource.writable;
                let resource = self.resource(0, "a writable texture or typed buffer", fits)?;
                self.integers(1, resource.kind.coordinates())?;
                self.exact(2, resource.texel)?;
                self.index_if(3, multisampled(resource)).map(|()| Type::VOID)?
            }
            Op::Sample => self.sample()?,
            Op::Gather | Op::GatherRaw => self.gather()?,
            Op::LevelOfDetail => {
                let texture = self.resource(0, "a texture with levels", is_mipmapped)?;
                self.resource(1, "a sampler", |sampler| sampler.kind == Sampler)?;
                self.exact(2, Type::F32.vector(texture.kind.dimensions()))?;
                ensure!(matches!(self.operand(3), Operand::Literal(_)), "`clamped` must be a constant");
                self.exact(3, Type::BOOL).map(|()| Type::F32)?
            }
            Op::WriteFeedback => self.write_feedback().map(|()| Type::VOID)?,
            Op::IsMapped => {
                ensure!(self.has_status(self.operand(0)), "`loaded` must come straight from a texture or buffer");
                Type::BOOL
            }
            Op::Size => {
                let fits = |resource: ResourceData| resource.kind < ConstantBuffer || resource.kind.is_feedback();
                let resource = self.resource(0, "a texture or buffer", fits)?;
                self.optional(1, |index| self.index_if(index, is_mipmapped(resource)))?;
                Type::U32.vector(resource.kind.coordinates() - u32::from(resource.kind.is_cube()))
            }
            Op::LevelCount => self.resource(0, "a texture with levels", is_mipmapped).map(|_| Type::U32)?,
            Op::SampleCount => self.resource(0, "a multisampled texture", multisampled).map(|_| Type::U32)?,
            Op::SamplePosition => {
                self.resource(0, "a multisampled texture", multisampled)?;
                self.index(1).map(|()| Type::F32.vector(2))?
            }
            Op::IncrementCounter | Op::DecrementCounter => {
                let fits = |buffer: ResourceData| buffer.kind == StructuredBuffer && buffer.writable;
                self.resource(0, "a writable structured buffer", fits).map(|_| Type::U32)?
            }
            Op::ResourceBarrier => {
                self.resource(0, "a writable resource", |resource| resource.writable)?;
                self.below(1, 16).map(|_| Type::VOID)?
            }
            Op::AtomicPointer => {
                let scalar = self.given_pointer(Space::Resource)?;
                let fits = |it: ResourceData| it.writable && !multisampled(it) && !it.kind.is_feedback();
                let resource = self.resource(0, "a writable resource of one sample", fits)?;
                let fits = !resource.kind.is_typed() || resource.texel == scalar;
                ensure!(fits, "the texel must be one {}, not {}", self.display(scalar), self.display(resource.texel));
                self.check_atomic(scalar, true)?;
                self.integers(1, resource.kind.coordinates())?;
                self.index_if(2, resource.kind == StructuredBuffer).map(|()| self.given)?
            }
            _ => {
                let (scalar, Space::Shared | Space::Resource | Space::Buffer | Space::Record) = self.pointer(0)? else {
                    return self.mismatch(0, "a shared or atomic pointer");
                };
                self.check_atomic(scalar, matches!(self.op, Op::AtomicExchange | Op::AtomicCompareExchange))?;
                (1..self.operands.len()).try_for_each(|index| self.exact(index, scalar)).map(|()| scalar)?
            }
        })
    }

    fn check_atomic(&self, ty: Type, allows_float: bool) -> Result<()> {
        let fits = matches!(ty, Type::I32 | Type::U32 | Type::I64 | Type::U64) || (allows_float && ty == Type::F32);
        ensure!(fits, "it cannot be atomic on {}", self.display(ty));
        Ok(())
    }

    fn has_status(&self, loaded: Operand) -> bool {
        let Operand::Inst(id) = loaded else { return false };
        let inst = &self.contents.insts[id.index()];
        let source = || self.contents.types.resource(self.contents.type_of(self.contents.operands(inst)[0]));
        matches!(inst.op, Op::Sample | Op::Gather | Op::GatherRaw | Op::TexelLoad)
            || (inst.op == Op::BufferLoad && source().is_some_and(is_plain_buffer))
            || (inst.op == Op::Load
                && self.contents.types.space_within(self.contents.type_of(self.contents.operands(inst)[0])).is_some())
    }

    fn buffer_pointer(&self) -> Result<Type> {
        const WANTED: &str = "a constant, raw or structured buffer, or a pointer into one";
        let types = &self.contents.types;
        let Some(space) = types.space_within(self.ty(0)) else { return self.mismatch(0, WANTED) };
        let pointee = self.given_pointer(space)?;
        self.index(1)?;
        if types.resource(self.ty(0)).is_some() {
            let buffer = self.resource(0, WANTED, |buffer| is_plain_buffer(buffer) || buffer.kind.has_rows())?;
            self.index_if(2, buffer.kind == StructuredBuffer || (buffer.kind.has_rows() && self.has(2)))?;
        } else {
            self.absent(2)?;
        }
        let placement = match self.operand(3) {
            Operand::Absent => None,
            Operand::Placement(placement) => Some(placement),
            _ => return self.mismatch(3, "a placement"),
        };
        self.contents.placements.check(types, pointee, placement, self.operands[1].as_u32().unwrap_or(0))?;
        Ok(self.given)
    }

    fn buffer(&self, buffer: ResourceData, ty: Type, element: usize) -> Result<()> {
        let Some(numeric) = ty.numeric().filter(|numeric| !numeric.is_matrix()) else {
            bail!("it moves a scalar or vector, not {}", self.display(ty))
        };
        self.index(1)?;
        if let Some(offset) = self.operands[1].as_u32() {
            let size = numeric.scalar.bits() / 8;
            ensure!(offset % size.min(4) == 0, "offset {offset} is not aligned for {numeric}");
            let is_inside = buffer.kind == RawBuffer || offset.saturating_add(size * numeric.scalars()) <= buffer.bytes;
            ensure!(
                is_inside,
                "{numeric} at offset {offset} ends past the {} bytes of the {}",
                buffer.bytes,
                buffer.kind
            );
        }
        self.index_if(element, buffer.kind == StructuredBuffer || (buffer.kind.has_rows() && self.has(element)))
    }

    fn offset(&self, index: usize, kind: ResourceKind) -> Result<()> {
        if kind.is_cube() {
            self.absent(index)
        } else {
            self.optional(index, |index| self.integers(index, kind.dimensions()))
        }
    }

    fn texel_load(&self) -> Result<Type> {
        let fits = |resource: ResourceData| resource.kind.is_typed() && !resource.kind.is_cube();
        let resource = self.resource(0, "a typed buffer or a texture other than a cube", fits)?;
        self.integers(1, resource.kind.coordinates())?;
        self.optional(2, |index| self.index_if(index, is_mipmapped(resource)))?;
        self.index_if(3, resource.kind.is_multisampled())?;
        if resource.writable || resource.kind == TypedBuffer { self.absent(4) } else { self.offset(4, resource.kind) }?;
        Ok(resource.texel)
    }

    /// Checks the texture, sampler and coordinates that sampling and gathering start with.
    fn sampled(&self, compare: Option<usize>) -> Result<ResourceData> {
        let texture = self.resource(0, "a texture with levels", is_mipmapped)?;
        let compares = compare.is_some_and(|index| self.has(index));
        let wanted = if compares { "a comparison sampler" } else { "a sampler that does not compare" };
        self.resource(1, wanted, |sampler| sampler.kind == Sampler && sampler.comparison == compares)?;
        self.exact(2, Type::F32.vector(texture.kind.coordinates()))?;
        if let Some(index) = compare.filter(|_| compares) {
            self.exact(index, Type::F32)?;
            let has_depths = texture.texel().scalar.is_float() || self.op == Op::Gather;
            ensure!(has_depths && texture.kind != Texture3D, "a {texture} cannot be compared");
        }
        ensure!(texture.texel().scalar.bits() < 64 || self.op == Op::GatherRaw, "a {texture} cannot be sampled");
        Ok(texture)
    }

    fn choice_of_level(&self, texture: ResourceData, [bias, level, ddx, ddy, min_level]: [usize; 5]) -> Result<()> {
        [bias, level, min_level]
            .into_iter()
            .try_for_each(|index| self.optional(index, |_| self.exact(index, Type::F32)))?;
        if self.has(ddx) || self.has(ddy) {
            [ddx, ddy]
                .into_iter()
                .try_for_each(|index| self.exact(index, Type::F32.vector(texture.kind.dimensions())))?;
        }
        let ways = [bias, level, ddx].into_iter().filter(|&index| self.has(index)).count();
        ensure!(ways <= 1, "it takes only one of a bias, a level and gradients");
        ensure!(!(self.has(level) && self.has(min_level)), "`min_level` has no meaning with a `level`");
        Ok(())
    }

    fn write_feedback(&self) -> Result<()> {
        let feedback = self.resource(0, "a feedback texture", |feedback| feedback.kind.is_feedback())?;
        let kind = if feedback.kind == FeedbackTexture2D { Texture2D } else { Texture2DArray };
        let texture = self.resource(1, &format!("a read-only {kind}"), |it| it.kind == kind && !it.writable)?;
        self.resource(2, "a sampler that does not compare", |sampler| sampler.kind == Sampler && !sampler.comparison)?;
        self.exact(3, Type::F32.vector(kind.coordinates()))?;
        self.choice_of_level(texture, [4, 5, 6, 7, 8])
    }

    fn sample(&self) -> Result<Type> {
        let [offset, bias, level, ddx, ddy, compare, min_level] = [3, 4, 5, 6, 7, 8, 9];
        let texture = self.sampled(Some(compare))?;
        self.offset(offset, texture.kind)?;
        self.choice_of_level(texture, [bias, level, ddx, ddy, min_level])?;
        Ok(match self.has(compare) {
            true if self.given == Type::F32 => Type::F32,
            true => texture.texel().scalar.ty(),
            false => texture.texel,
        })
    }

    fn gather(&self) -> Result<Type> {
        let is_raw = self.op == Op::GatherRaw;
        let texture = self.sampled((!is_raw).then_some(5))?;
        let fits = matches!(texture.kind, Texture2D | Texture2DArray) || (texture.kind.is_cube() && !is_raw);
        ensure!(fits, "it cannot gather from a {}", texture.kind);
        self.offset(self.op.info().required(), texture.kind)?;
        if is_raw {
            let fits = [Scalar::U16, Scalar::U32, Scalar::U64].iter().any(|scalar| scalar.ty().vector(4) == self.given);
            ensure!(fits, "it gives four u16, u32 or u64, not {}", self.display(self.given));
            return Ok(self.given);
        }
        self.below(3, 4).map(|_| texture.texel().scalar.ty().vector(4))
    }
}
