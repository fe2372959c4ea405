//! The state of one translation, and what each id stands for in it.

use dixel_ir::{Builder, Building, Code, Error, Numeric, Result, Scalar, Type, Value, bail, stack::Stack, vulkan};
use dixel_spec::triple::Target;
use rustc_hash::FxHashMap;
use spirv::Capability;

use crate::{
    Options, Warning,
    binary::{Id, Inst},
    debug::Places,
    descriptors::{Descriptor, DescriptorId, Resources},
    entry::Shader,
    flow::Homes,
    module::{Definition, Module},
    pointers::{Pointer, PointerId},
    types::Number,
};

/// A list that is nearly always short, and then needs no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 4]>;

/// What an id of a function stands for.
#[derive(Clone, Copy)]
pub enum Term {
    None,
    Value(Value),
    Pointer(PointerId),
    /// A [variable](crate::variables) that is not made, before its store and after it.
    Unset,
    Held(Value),
    Descriptor(DescriptorId),
    SampledImage([DescriptorId; 2]),
}

#[derive(Clone, Copy)]
pub struct Local {
    pub term: Term,
    pub ty: Id,
    /// The visit of a block in which it was made.
    pub visit: u32,
    /// The variable that carries it to other blocks, since the IR's regions hide what dominance would not.
    pub carrier: Option<Value>,
}

pub struct Reader<'a> {
    pub module: &'a Module<'a>,
    pub target: Target,
    pub options: &'a Options<'a>,
    pub b: &'a mut Builder,
    pub types: &'a mut FxHashMap<Id, Type>,
    pub resources: &'a mut Resources,
    pub places: Places,
    /// What belongs to the current entry point.
    pub shader: &'a mut Shader,
    /// By id.
    pub locals: &'a mut [Local],
    /// Those of the functions that are being translated, and the ids that stand for them.
    pub pointers: &'a mut Vec<Pointer>,
    pub descriptors: &'a mut Vec<Descriptor>,
    symbolic_ids: &'a mut Vec<Id>,
    pub homes: &'a mut Homes,
    /// Counts the blocks that have been entered, in all functions.
    pub visit: u32,
    pub steps: usize,
    pub stack: Stack,
    /// The instruction that is being translated.
    pub current: Option<&'a Inst<'a>>,
    pub vulkan: vulkan::Interface,
    warnings: Vec<Warning>,
}

/// What a [`Reader`] borrows. It empties each first.
#[derive(Default)]
pub struct Tables {
    pub builder: Builder,
    types: FxHashMap<Id, Type>,
    resources: Resources,
    shader: Shader,
    locals: Vec<Local>,
    pointers: Vec<Pointer>,
    descriptors: Vec<Descriptor>,
    symbolic_ids: Vec<Id>,
    homes: Homes,
}

impl Building for Reader<'_> {
    fn builder(&mut self) -> &mut Builder {
        self.b
    }
}

impl<'a> Reader<'a> {
    pub fn new(
        module: &'a Module<'a>,
        target: Target,
        options: &'a Options<'a>,
        stack: Stack,
        tables: &'a mut Tables,
    ) -> Self {
        let Tables { builder: b, types, resources, shader, locals, pointers, descriptors, symbolic_ids, homes } =
            tables;
        b.restart();
        b.reserve(2 * (module.insts.len() - module.first_function));
        b.keep_names();
        types.clear();
        resources.clear();
        locals.clear();
        locals.resize(module.definitions.len(), Local { term: Term::None, ty: Id(0), visit: 0, carrier: None });
        pointers.clear();
        descriptors.clear();
        symbolic_ids.clear();
        homes.clear();
        Self {
            module,
            target,
            options,
            b,
            stack,
            types,
            resources,
            places: Places::default(),
            shader,
            locals,
            pointers,
            symbolic_ids,
            descriptors,
            homes,
            visit: 0,
            steps: 0,
            current: None,
            vulkan: vulkan::Interface::default(),
            warnings: Vec::new(),
        }
    }

    pub fn finish(self, place: &mut dixel_ir::Module) -> Result<Vec<Warning>> {
        if self.is_for_vulkan() {
            self.b.set_vulkan_interface(self.vulkan);
        }
        self.b.finish_into(place).map(|()| self.warnings)
    }

    /// Whether a debugger will stop at every statement, and so see even what has no effect. Asking for debug information
    /// is not enough, since that must leave the code as it is.
    pub fn is_stepped(&self) -> bool {
        !self.target.optimizes()
    }

    pub fn warn(&mut self, message: &'static str) {
        if self.warnings.iter().all(|warning| warning.message != message) {
            self.warnings.push(Warning { message, span: self.b.place(), location: self.b.location() });
        }
    }

    /// Adds the place of an error, and the capabilities that may be its cause.
    #[cold]
    pub fn explain(&self, mut error: Error) -> Error {
        let lacking: Vec<_> =
            self.module.capabilities.iter().filter(|&&it| !is_known(it)).map(|it| format!("{it:?}")).collect();
        if error.stated_code() == Some(Code::Unsupported) && !lacking.is_empty() {
            let lacker = if self.is_for_vulkan() { "dixel" } else { "Direct3D" };
            error = error.reworded(|message| {
                format!("{lacker} has nothing for the capability {}: {message}", lacking.join(" or "))
            });
        }
        let error = error.or_code(Code::Language).at(self.b.place());
        match (self.options.tokens, self.b.location(), self.current) {
            (None, Some(location), _) => error.located(&|_| Some(location.clone())),
            (None, None, Some(inst)) => inst.blame(error),
            _ => error,
        }
    }

    #[inline]
    pub fn local(&mut self, id: Id) -> Result<&mut Local> {
        self.locals.get_mut(id.index()).ok_or_else(|| past_bound(id))
    }

    /// Gives the result of an instruction its meaning.
    #[inline(always)]
    pub fn define(&mut self, inst: &Inst, term: Term) -> Result<()> {
        if let Term::Value(value) = term {
            return self.define_value(inst, value);
        }
        let (ty, id) = (inst.id(0)?, inst.id(1)?);
        self.result(id, ty)?.term = term;
        self.symbolic_ids.push(id);
        Ok(())
    }

    #[inline]
    pub fn define_value(&mut self, inst: &Inst, value: Value) -> Result<()> {
        let (ty, id) = (inst.id(0)?, inst.id(1)?);
        self.assign(id, ty, value)
    }

    #[inline(always)]
    pub fn assign(&mut self, id: Id, ty: Id, value: Value) -> Result<()> {
        let local = self.result(id, ty)?;
        local.term = Term::Value(value);
        local.carrier.map_or(Ok(()), |carrier| self.b.store(carrier, value))
    }

    /// Notes the type of an instruction's result, and where it is made.
    #[inline(always)]
    fn result(&mut self, id: Id, ty: Id) -> Result<&mut Local> {
        let visit = self.visit;
        let local = self.local(id)?;
        local.ty = ty;
        local.visit = visit;
        Ok(local)
    }

    /// Drops the pointers and descriptors that `translate` makes, since a function may be translated many times.
    pub fn in_own_frame<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        let (pointers, descriptors, ids) = (self.pointers.len(), self.descriptors.len(), self.symbolic_ids.len());
        let outcome = translate(self);
        self.pointers.truncate(pointers);
        self.descriptors.truncate(descriptors);
        self.symbolic_ids.drain(ids..).for_each(|id| self.locals[id.index()].term = Term::None);
        outcome
    }

    #[inline(always)]
    pub fn value(&mut self, id: Id) -> Result<Value> {
        match self.locals.get(id.index()) {
            Some(&Local { carrier: Some(carrier), visit, .. }) if visit != self.visit => {
                std::hint::cold_path();
                self.b.load(carrier)
            }
            Some(&Local { term: Term::Value(value), .. }) => Ok(value),
            _ => self.other_value(id),
        }
    }

    #[inline(never)]
    fn other_value(&mut self, id: Id) -> Result<Value> {
        let module = self.module;
        if let Definition::Constant(index) = module.definition(id) {
            let (ty, constant) = &module.constants[index as usize];
            return self.constant(*ty, constant);
        }
        // What has no type of the IR says why.
        self.ty(self.type_of(id)?)?;
        bail!("{id} is no value here")
    }

    pub fn type_of(&self, id: Id) -> Result<Id> {
        match (self.module.definition(id), self.locals.get(id.index())) {
            (Definition::Constant(index), _) => Ok(self.module.constants[index as usize].0),
            (Definition::Variable(_), _) => self.module.insts[self.module.variable(id)?.position as usize].id(0),
            (_, Some(local)) if !matches!(local.term, Term::None) => Ok(local.ty),
            _ => bail!("{id} is used before it is defined"),
        }
    }

    pub fn number_of(&self, id: Id) -> Result<Number> {
        self.module.number(self.type_of(id)?)
    }

    #[inline]
    pub fn operand(&mut self, inst: &Inst, position: usize) -> Result<Value> {
        self.value(inst.id(position)?)
    }

    /// An integer, read as having a sign or as having none, whatever its type says.
    pub fn integer(&mut self, id: Id, is_signed: bool) -> Result<Value> {
        let (value, number) = (self.value(id)?, self.number_of(id)?);
        let own = number.shape.scalar;
        let wanted = if is_signed { own.signed() } else { own.unsigned() };
        if own == wanted {
            return Ok(value);
        }
        self.fitted(value, Number { shape: Numeric { scalar: wanted, ..number.shape }, ..number })
    }

    /// An index, a count or the like.
    pub fn word(&mut self, id: Id) -> Result<Value> {
        self.value(id).and_then(|value| self.b.cast(value, Scalar::U32))
    }

    /// An integer as one of this type.
    pub fn fitted(&mut self, value: Value, number: Number) -> Result<Value> {
        let value = self.b.cast(value, number.shape.scalar)?;
        if !number.is_byte {
            return Ok(value);
        }
        let spare = self.b.filled(Numeric { scalar: Scalar::U32, ..number.shape }, 24)?;
        self.b.shl(value, spare).and_then(|raised| self.b.shr(raised, spare))
    }
}

#[cold]
fn past_bound(id: Id) -> Error {
    Error::new(format_args!("{id} is past the module's bound"))
}

/// Whether dixel has what a capability stands for. Any other is an error only where it is used.
fn is_known(capability: Capability) -> bool {
    use Capability::*;
    const LAST_CORE: u32 = UniformDecoration as u32;
    let is_core = (capability as u32) <= LAST_CORE
        && !matches!(capability, Addresses | Linkage | Kernel | AtomicStorage | TransformFeedback | GenericPointer);
    is_core
        || (ShaderNonUniform as u32..=StorageTexelBufferArrayNonUniformIndexing as u32).contains(&(capability as u32))
        || (StorageBuffer16BitAccess as u32..=MultiView as u32).contains(&(capability as u32))
        || (StorageBuffer8BitAccess as u32..=SignedZeroInfNanPreserve as u32).contains(&(capability as u32))
        || (DotProductInputAll as u32..=DotProduct as u32).contains(&(capability as u32))
        || matches!(
            capability,
            DrawParameters
                | SubgroupBallotKHR
                | SubgroupVoteKHR
                | FragmentShadingRateKHR
                | RayQueryKHR
                | RayTracingKHR
                | RayTraversalPrimitiveCullingKHR
                | StencilExportEXT
                | Int64ImageEXT
                | ShaderViewportIndexLayerEXT
                | FragmentFullyCoveredEXT
                | MeshShadingEXT
                | FragmentBarycentricKHR
                | ComputeDerivativeGroupQuadsKHR
                | ComputeDerivativeGroupLinearKHR
                | VulkanMemoryModel
                | VulkanMemoryModelDeviceScope
                | RayTracingNV
                | DemoteToHelperInvocation
                | FragmentShaderSampleInterlockEXT
                | FragmentShaderPixelInterlockEXT
                | AtomicFloat32AddEXT
                | AtomicFloat32MinMaxEXT
                | GroupNonUniformRotateKHR
                | QuadControlKHR
                | ReplicatedCompositesEXT
                | ExpectAssumeKHR
                | FloatControls2
        )
}
