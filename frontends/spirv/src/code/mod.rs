//! Instructions to operations.

mod arithmetic;
mod atomics;
mod composites;
mod doubles;
mod floats;
mod glsl;
mod images;
mod rays;
mod subgroups;
mod wide;

pub use arithmetic::LEAST_NORMAL_HALF;
pub use atomics::is_one as is_atomic;
use dixel_ir::{Building, Result, Type, Value, bail};
use dixel_spec::triple::Stage;
pub use floats::allows_fast_math;
use spirv::{Decoration, MemorySemantics, Op, Scope};
pub use subgroups::lanes_below;

use crate::{
    binary::{Id, Inst},
    debug::DEBUG_LINE,
    descriptors::Descriptor,
    ending::Ending,
    module::{Definition, Set},
    pointers::{Index, Pointer},
    reader::{Reader, Term},
};

impl Reader<'_> {
    /// Any but a phi, a call or a terminator.
    ///
    /// This is part of the walk, whose frame each call repeats. So what needs much of the stack is not inlined here.
    #[inline(always)]
    pub fn instruction(&mut self, inst: &Inst) -> Result<()> {
        match inst.op {
            Op::Load => self.load(inst),
            Op::Store if self.module.has(inst.id(0)?, Decoration::NoContraction) => self.precisely(|it| it.store(inst)),
            Op::Store | Op::CopyMemory => self.store(inst),
            Op::AccessChain | Op::InBoundsAccessChain => self.access_chain(inst),
            Op::Variable => self.local_variable(inst),
            Op::Line => self.line(inst),
            Op::CopyObject | Op::ExpectKHR | Op::Image | Op::SampledImage | Op::ImageTexelPointer => self.derive(inst),
            Op::CompositeExtract if matches!(self.local(inst.id(2)?)?.term, Term::Descriptor(_)) => self.derive(inst),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if !matches!(self.module.definition(inst.id(2)?), Definition::Set(Set::Glsl)) =>
            {
                self.foreign(inst)
            }
            _ => match self.module.result_of(inst) {
                Some((ty, id)) => self.define_computed(inst, ty, id),
                None => self.effect(inst),
            },
        }
    }

    #[inline(never)]
    fn define_computed(&mut self, inst: &Inst, ty: Id, id: Id) -> Result<()> {
        let value = if self.module.is_precise(id) { self.compute_precisely(inst) } else { self.compute(inst) };
        self.assign(id, ty, value?)
    }

    #[inline(never)]
    fn compute_precisely(&mut self, inst: &Inst) -> Result<Value> {
        self.precisely(|it| it.compute(inst))
    }

    /// An instruction whose result may be a pointer or a descriptor that is made of others.
    #[inline(never)]
    fn derive(&mut self, inst: &Inst) -> Result<()> {
        let term = match inst.op {
            Op::CompositeExtract => {
                let array = self.descriptor_id(inst.id(2)?)?;
                self.descriptor_within(array, inst.id(0)?, inst.rest(3))?
            }
            Op::SampledImage => {
                Term::SampledImage([self.descriptor_id(inst.id(2)?)?, self.descriptor_id(inst.id(3)?)?])
            }
            Op::ImageTexelPointer => {
                let mut pointer = self.pointer(inst.id(2)?)?;
                pointer.texel = Some(Index::Computed(inst.id(3)?));
                self.pointer_term(pointer)
            }
            Op::Image => Term::Descriptor(self.descriptor_id(inst.id(2)?)?),
            _ => self.copy(inst.id(2)?)?,
        };
        self.marked(inst, term).and_then(|term| self.define(inst, term))
    }

    #[inline(always)]
    fn compute(&mut self, inst: &Inst) -> Result<Value> {
        match inst.op {
            Op::CompositeExtract => self.extract(inst),
            op if let Some((own, reading)) = arithmetic::plain(op) => self.one_operation(inst, own, reading),
            _ => self.compute_other(inst),
        }
    }

    #[inline(never)]
    fn compute_other(&mut self, inst: &Inst) -> Result<Value> {
        use Op::*;
        match inst.op {
            Undef => self.ty(inst.id(0)?).and_then(|ty| self.b.zero(ty)),
            CompositeInsert
            | CompositeConstruct
            | CompositeConstructReplicateEXT
            | VectorShuffle
            | VectorExtractDynamic
            | VectorInsertDynamic
            | CopyLogical
            | Select => self.composite(inst),
            ExtInst => self.glsl(inst),
            ArrayLength => self.array_length(inst),
            IsHelperInvocationEXT => self.b.is_helper_lane(),
            op if images::is_one(op) => self.image(inst),
            op if atomics::is_one(op) => self.atomic(inst),
            op if subgroups::is_one(op) => self.subgroup(inst),
            op if rays::is_one(op) => self.ray_value(inst),
            _ => self.arithmetic(inst),
        }
    }

    fn copy(&mut self, source: Id) -> Result<Term> {
        let own = self.local(source)?.term;
        Ok(match own {
            _ if self.module.is_variable(source) => self.pointer(source).map(|it| self.pointer_term(it))?,
            Term::None | Term::Value(_) | Term::Unset | Term::Held(_) => Term::Value(self.value(source)?),
            symbolic => symbolic,
        })
    }

    /// The term, as non-uniform if the instruction's result is decorated so.
    fn marked(&mut self, inst: &Inst, term: Term) -> Result<Term> {
        if !self.module.has(inst.id(1)?, Decoration::NonUniform) {
            return Ok(term);
        }
        let mut mark = |kept| self.keep_descriptor(Descriptor { is_non_uniform: true, ..self.descriptor_at(kept) });
        Ok(match term {
            Term::None | Term::Unset | Term::Held(_) => term,
            Term::Descriptor(kept) => Term::Descriptor(mark(kept)),
            Term::SampledImage(pair) => Term::SampledImage(pair.map(mark)),
            Term::Value(value) => Term::Value(self.b.non_uniform(value).unwrap_or(value)),
            Term::Pointer(kept) => self.pointer_term(Pointer { is_non_uniform: true, ..self.pointer_at(kept).clone() }),
        })
    }

    /// An instruction of another set than GLSL's.
    #[inline(never)]
    fn foreign(&mut self, inst: &Inst) -> Result<()> {
        match self.module.definition(inst.id(2)?) {
            Definition::Set(Set::DebugInfo) if inst.word(3)? == DEBUG_LINE => return self.debug_line(inst),
            Definition::Set(Set::DebugInfo | Set::NonSemantic) => {}
            Definition::Set(Set::Printf) => self.warn("printing is left out, since Direct3D has nowhere to print to"),
            _ => bail!(Unsupported, "of the sets of extended instructions, dixel has only GLSL.std.450"),
        }
        Ok(())
    }

    #[inline(never)]
    fn effect(&mut self, inst: &Inst) -> Result<()> {
        use Op::*;
        match inst.op {
            // Merges are the walk's, and the order of a pixel's accesses is that of its resources.
            Nop
            | NoLine
            | SelectionMerge
            | LoopMerge
            | AssumeTrueKHR
            | BeginInvocationInterlockEXT
            | EndInvocationInterlockEXT => Ok(()),
            DemoteToHelperInvocation => self.b.discard_if(true),
            ImageWrite => self.write_image(inst),
            AtomicStore => self.atomic_store(inst),
            ControlBarrier => {
                let waits = self.module.integer(inst.id(0)?)? == Scope::Workgroup as u32;
                self.barrier(waits, self.module.integer(inst.id(2)?)?)
            }
            MemoryBarrier => self.barrier(false, self.module.integer(inst.id(1)?)?),
            EmitVertex | EmitStreamVertex | EndPrimitive | EndStreamPrimitive => {
                let stream = inst.ids(0).next().map_or(Ok(0), |id| self.module.integer(id))?;
                if matches!(inst.op, EndPrimitive | EndStreamPrimitive) {
                    return self.b.end_strip(stream);
                }
                self.shader.emits = true;
                self.write_outputs(|element| u32::from(element.stream) == stream)?;
                self.b.emit_vertex(stream)
            }
            SetMeshOutputsEXT => {
                let (vertices, primitives) = (self.word(inst.id(0)?)?, self.word(inst.id(1)?)?);
                self.set_mesh_counts(vertices, primitives)
            }
            op if rays::is_one(op) => self.ray_effect(inst),
            op => bail!(Unsupported, "Op{op:?} is not supported"),
        }
    }

    fn barrier(&mut self, waits: bool, semantics: u32) -> Result<()> {
        let semantics = MemorySemantics::from_bits_truncate(semantics);
        let has_groups = matches!(self.shader.stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
        let shared = has_groups && semantics.contains(MemorySemantics::WORKGROUP_MEMORY);
        let device = semantics.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY);
        match (waits && has_groups, shared, device) {
            (true, true, true) => self.b.all_barrier_sync(),
            (true, false, true) => self.b.device_barrier_sync(),
            (true, _, false) => self.b.shared_barrier_sync(),
            (false, true, true) => self.b.all_barrier(),
            (false, false, true) => self.b.device_barrier(),
            (false, true, false) => self.b.shared_barrier(),
            (false, false, false) => Ok(()),
        }
    }

    /// A terminator that leaves the function.
    pub fn leave(&mut self, inst: &Inst) -> Result<()> {
        match inst.op {
            Op::ReturnValue => self.operand(inst, 0).and_then(|value| self.b.return_(Some(value))),
            Op::Kill | Op::TerminateInvocation => self.kill(),
            Op::IgnoreIntersectionKHR => self.end_shader(Ending::IgnoreHit),
            Op::TerminateRayKHR => self.end_shader(Ending::AcceptHit),
            Op::EmitMeshTasksEXT => {
                let counts = [self.word(inst.id(0)?)?, self.word(inst.id(1)?)?, self.word(inst.id(2)?)?];
                let (groups, counts) = (self.groups()?, self.b.construct(Type::U32.vector(3), &counts)?);
                self.b.store(groups, counts)?;
                self.end_shader(Ending::Dispatch)
            }
            _ => self.return_nothing(),
        }
    }
}
