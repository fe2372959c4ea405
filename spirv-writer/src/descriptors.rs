//! The variables of buffers, images, samplers and scenes.

use dixel_ir::{
    Code, Error, Map, Numeric, ResourceData, ResourceId, Result, Scalar, Type, bail, ensure,
    limits::LAYOUT_PARTS,
    vulkan::{Block, Declaration, DeclarationId, Descriptor, Layout, Source},
};
use dixel_legalise::{Origin, Program, Resource};
use dixel_spec::{
    resource::{Binding, ResourceClass, ResourceKind},
    triple::{Stage, Stages},
};
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};

use crate::{
    Job,
    bindings::{self, Claim},
    blocks::{self, Structs},
    builder::{Builder, I32, Id, Pointer, Shaped, U32},
};

/// A resource, or an array of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Declared(ResourceId),
    /// One element of a declared array that is flattened.
    Element(ResourceId, u32),
    /// The entries of a heap that have this type.
    Heap(Type),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    Contents,
    Counter,
    /// A buffer of words as one of 64-bit integers, for atomic operations.
    Wide,
}

impl View {
    /// The other view of the same memory.
    fn twin(self) -> Option<Self> {
        match self {
            Self::Contents => Some(Self::Wide),
            Self::Wide => Some(Self::Contents),
            Self::Counter => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub pointer: Pointer,
    /// The type of one resource.
    pub ty: Id,
    pub is_array: bool,
}

#[derive(Default)]
pub struct Descriptors {
    variables: Map<(Owner, View), Variable>,
    structs: Structs,
    /// The blocks of buffers that are arrays of numbers, by those and by whether they are writable.
    word_blocks: Map<(Numeric, bool), Id>,
    counter_block: Option<Id>,
}

static UNDESCRIBED: Descriptor = Descriptor {
    source: Source::Register,
    block: None,
    is_array: false,
    has_several_dimensions: false,
    format: None,
    attachment_index: None,
    is_combined: false,
    is_never_written: false,
};

impl Owner {
    fn resource(self) -> Option<ResourceId> {
        if let Self::Declared(id) | Self::Element(id, _) = self { Some(id) } else { None }
    }
}

impl<'a> Job<'a> {
    pub fn descriptor(self, owner: Owner) -> &'a Descriptor {
        owner.resource().and_then(|id| self.interface.descriptors.get(&id)).unwrap_or(&UNDESCRIBED)
    }

    /// What a constant buffer holds, or each element of a structured one, if that has been stated.
    pub fn layout_of(self, program: &Program, buffer: Resource) -> Option<&'a Layout> {
        let Origin::Declared(id) = program.origin(buffer)? else { return None };
        Some(&self.descriptor(Owner::Declared(id)).block.as_ref()?.contents)
    }

    /// Whether a buffer of words has them in fours, as the layout of uniform buffers demands of an array.
    pub fn has_words_in_fours(self, owner: Owner) -> bool {
        let is_bound = !matches!(self.descriptor(owner).source, Source::PushConstants | Source::ShaderRecord);
        is_bound && self.resource_type(owner).kind.has_rows()
    }

    /// How many variables an array of resources becomes, if it is flattened.
    pub fn flattened_count(self, id: ResourceId) -> Option<u32> {
        let count = self.ir.resources[id.index()].binding.count();
        let is_array = count > 1 || self.descriptor(Owner::Declared(id)).is_array;
        (self.options.flattens_resource_arrays && is_array && count != Binding::UNBOUNDED).then_some(count)
    }

    /// Whether the source gives two resources one binding.
    pub fn share_binding(self, one: Owner, other: Owner) -> bool {
        let stated = |owner: Owner| {
            let register = self.ir.resources[owner.resource()?.index()].binding;
            let declaration = match self.descriptor(owner).source {
                Source::Declared(id, _) => Some(&self.interface.declarations[id.index()]),
                _ => None,
            };
            let by_attribute = declaration.and_then(|it| Some((it.set.unwrap_or(0), it.binding?)));
            by_attribute.or((!register.is_automatic()).then_some((register.space(), register.register())))
        };
        stated(one).is_some() && stated(one) == stated(other)
    }

    pub fn resource_type(self, owner: Owner) -> ResourceData {
        let ty = match owner {
            Owner::Declared(id) | Owner::Element(id, _) => self.ir.resources[id.index()].ty,
            Owner::Heap(ty) => ty,
        };
        self.ir.types.resource(ty).unwrap_or_else(|| unreachable!("the verifier demands a resource"))
    }

    /// Only a format of one integer channel is certain from the texel's type. Atomic operations need it stated.
    pub fn format(self, owner: Owner) -> ImageFormat {
        let data = self.resource_type(owner);
        self.descriptor(owner).format.unwrap_or(match data.texel {
            _ if !data.writable => ImageFormat::Unknown,
            Type::I32 => ImageFormat::R32i,
            Type::U32 => ImageFormat::R32ui,
            Type::I64 => ImageFormat::R64i,
            Type::U64 => ImageFormat::R64ui,
            _ => ImageFormat::Unknown,
        })
    }

    /// The type of the image alone, even if it is combined with a sampler.
    pub fn image_type(self, b: &mut Builder, owner: Owner) -> Id {
        use ResourceKind::*;
        /// Whether it holds depths is not known.
        const ANY_DEPTH: u32 = 2;
        let data = self.resource_type(owner);
        let format = self.format(owner);
        let is_attachment = self.descriptor(owner).attachment_index.is_some();
        let dim = match data.kind {
            _ if is_attachment => Dim::DimSubpassData,
            Texture1D | Texture1DArray => Dim::Dim1D,
            Texture3D => Dim::Dim3D,
            TextureCube | TextureCubeArray => Dim::DimCube,
            TypedBuffer => Dim::DimBuffer,
            _ => Dim::Dim2D,
        };
        let needs: &[_] = match (data.kind, data.writable) {
            _ if is_attachment => &[Capability::InputAttachment],
            (Texture1D | Texture1DArray, false) => &[Capability::Sampled1D],
            (Texture1D | Texture1DArray, true) => &[Capability::Image1D],
            (TypedBuffer, false) => &[Capability::SampledBuffer],
            (TypedBuffer, true) => &[Capability::ImageBuffer],
            (TextureCubeArray, _) => &[Capability::SampledCubeArray],
            (Texture2DMs, true) => &[Capability::StorageImageMultisample],
            (Texture2DMsArray, true) => &[Capability::StorageImageMultisample, Capability::ImageMSArray],
            _ => &[],
        };
        needs.iter().copied().chain(capability_of(format)).for_each(|capability| b.require(capability));
        let scalar = sampled_scalar(data);
        if scalar.bits() == 64 {
            b.require(Capability::Int64ImageEXT);
        }
        let texel = b.ty(scalar.single());
        let usage = if data.writable || is_attachment { 2 } else { 1 };
        let operands = words![texel, dim, ANY_DEPTH, data.kind.is_array(), data.kind.is_multisampled(), usage, format];
        b.plain_type(Op::TypeImage, &operands)
    }
}

/// Vulkan's images give nothing narrower than 32 bits.
pub fn sampled_scalar(data: ResourceData) -> Scalar {
    match data.texel().scalar {
        Scalar::I16 => Scalar::I32,
        Scalar::U16 => Scalar::U32,
        Scalar::F16 => Scalar::F32,
        scalar => scalar,
    }
}

fn capability_of(format: ImageFormat) -> Option<Capability> {
    use ImageFormat::*;
    match format {
        Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm => None,
        Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => None,
        R64i | R64ui => Some(Capability::Int64ImageEXT),
        _ => Some(Capability::StorageImageExtendedFormats),
    }
}

impl Descriptors {
    pub fn variable(&mut self, job: Job, b: &mut Builder, owner: Owner, view: View) -> Result<Variable> {
        let variable = match self.variables.get(&(owner, view)) {
            Some(&known) => known,
            None => self.declare(job, b, owner, view)?,
        };
        b.mention(variable.pointer);
        Ok(variable)
    }

    /// Declares each resource that takes a binding, used or not.
    pub fn declare_all(&mut self, job: Job, b: &mut Builder, stage: Stage) -> Result<()> {
        for (index, resource) in job.ir.resources.iter().enumerate() {
            let id = ResourceId::at(index);
            if !matches!(job.descriptor(Owner::Declared(id)).source, Source::Declared(..)) {
                continue;
            }
            // Elsewhere only a query's operations bring the capability that a scene's type needs.
            let is_scene = job.resource_type(Owner::Declared(id)).kind == ResourceKind::AccelerationStructure;
            if is_scene && !Stages::RAY_TRACING.contains(stage) {
                b.require(Capability::RayQueryKHR);
            }
            let mut declare = |owner| self.variable(job, b, owner, View::Contents).map(drop);
            let declared = match job.flattened_count(id) {
                None => declare(Owner::Declared(id)),
                Some(count @ ..=LAYOUT_PARTS) => (0..count).try_for_each(|index| declare(Owner::Element(id, index))),
                Some(_) => {
                    Err(Error::of(Code::Limit, format_args!("it is flattened to over {LAYOUT_PARTS} variables")))
                }
            };
            declared.map_err(|error| error.at(resource.span))?;
        }
        Ok(())
    }

    fn declare(&mut self, job: Job, b: &mut Builder, owner: Owner, view: View) -> Result<Variable> {
        let data = job.resource_type(owner);
        let descriptor = job.descriptor(owner);
        let (class, ty) = match data.kind {
            ResourceKind::Sampler => (StorageClass::UniformConstant, b.plain_type(Op::TypeSampler, &[])),
            ResourceKind::AccelerationStructure => {
                (StorageClass::UniformConstant, b.plain_type(Op::TypeAccelerationStructureKHR, &[]))
            }
            kind if kind.is_feedback() => bail!(Unsupported, "Vulkan has no sampler feedback"),
            kind if kind.is_typed() => {
                ensure!(data.texel().scalar != Scalar::F64, Unsupported, "Vulkan has no images of 64-bit floats");
                let image = job.image_type(b, owner);
                let combined = descriptor.is_combined.then(|| b.plain_type(Op::TypeSampledImage, &words![image]));
                (StorageClass::UniformConstant, combined.unwrap_or(image))
            }
            _ => self.buffer_type(job, b, owner, view),
        };
        let (name, count) = match owner {
            Owner::Declared(id) => {
                (job.ir.resources[id.index()].name.clone(), job.ir.resources[id.index()].binding.count())
            }
            Owner::Element(id, index) => (format!("{}[{index}]", job.ir.resources[id.index()].name), 1),
            Owner::Heap(_) if data.kind == ResourceKind::Sampler => {
                ("SamplerDescriptorHeap".into(), Binding::UNBOUNDED)
            }
            Owner::Heap(_) => ("ResourceDescriptorHeap".into(), Binding::UNBOUNDED),
        };
        ensure!(
            !descriptor.has_several_dimensions || matches!(owner, Owner::Element(..)),
            Unsupported,
            "Vulkan's arrays of resources have one dimension, so `{name}` needs `-fspv-flatten-resource-arrays`"
        );
        if count == Binding::UNBOUNDED {
            b.require(Capability::RuntimeDescriptorArray);
        }
        let is_array = count != 1 || (descriptor.is_array && matches!(owner, Owner::Declared(_)));
        let whole = if is_array { b.array_type(ty, Some(count).filter(|&it| it != Binding::UNBOUNDED)) } else { ty };
        let pointer = b.global(class, whole, None);
        b.name(pointer.id, &if view == View::Counter { format!("counter.var.{name}") } else { name });
        if data.coherent || data.ordered {
            b.decorate(pointer.id, Decoration::Coherent, &[]);
        }
        if job.target.has_aliased_resources() && (data.writable || class == StorageClass::StorageBuffer) {
            b.decorate(pointer.id, Decoration::Aliased, &[]);
        } else if let Some(twin) = view.twin().and_then(|twin| self.variables.get(&(owner, twin))) {
            [twin.pointer, pointer].iter().for_each(|it| b.decorate(it.id, Decoration::Aliased, &[]));
        }
        if descriptor.is_never_written && data.writable {
            b.decorate(pointer.id, Decoration::NonWritable, &[]);
        }
        if let Some(index) = descriptor.attachment_index {
            b.decorate(pointer.id, Decoration::InputAttachmentIndex, &[index]);
        }
        Ok(*self.variables.get_or_insert_with((owner, view), || Variable { pointer, ty, is_array }))
    }

    fn buffer_type(&mut self, job: Job, b: &mut Builder, owner: Owner, view: View) -> (StorageClass, Id) {
        let data = job.resource_type(owner);
        let Descriptor { source, block, .. } = job.descriptor(owner);
        let is_storage = data.kind != ResourceKind::ConstantBuffer;
        let class = match source {
            Source::PushConstants => StorageClass::PushConstant,
            Source::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            _ if is_storage && b.has_version(4) => StorageClass::StorageBuffer,
            _ => StorageClass::Uniform,
        };
        let known = match (view, block) {
            (View::Counter, _) => self.counter_block,
            (_, None) if !data.kind.has_rows() => self.word_blocks.get(&(word_type(view), data.writable)).copied(),
            _ => None,
        };
        if let Some(known) = known {
            return (class, known);
        }
        let (ty, member_count) = match (view, block) {
            (View::Counter, _) => (*self.counter_block.insert(counter_block(b)), 1),
            (_, Some(block)) => self.stated_block(b, block, data.kind),
            (_, None) => (self.word_block(job, b, owner, word_type(view)), 1),
        };
        let is_old_storage = is_storage && class == StorageClass::Uniform;
        b.decorate(ty, if is_old_storage { Decoration::BufferBlock } else { Decoration::Block }, &[]);
        if is_storage && !data.writable {
            (0..member_count).for_each(|member| b.decorate_member(ty, member, Decoration::NonWritable, &[]));
        }
        if job.target.has_native_16bit_types()
            && block.as_ref().is_some_and(|it| blocks::has_16bit_numbers(&it.contents))
        {
            b.require(match class {
                StorageClass::PushConstant => Capability::StoragePushConstant16,
                StorageClass::Uniform if !is_storage => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
        (class, ty)
    }

    /// Gives the type, and how many members it has.
    fn stated_block(&mut self, b: &mut Builder, block: &Block, kind: ResourceKind) -> (Id, u32) {
        if let (Layout::Struct(declared), true) = (&block.contents, kind.has_rows()) {
            return (self.structs.declare(b, &block.name, &declared.members), declared.members.len() as u32);
        }
        let element = self.structs.type_of(b, &block.contents);
        let elements = b.strided_array_type(element, None, block.stride);
        (wrap(b, &block.name, elements, &block.contents), 1)
    }

    fn word_block(&mut self, job: Job, b: &mut Builder, owner: Owner, word: Numeric) -> Id {
        let data = job.resource_type(owner);
        if data.kind.has_rows() {
            let count = if job.has_words_in_fours(owner) { 4 } else { 1 };
            let (element, stride) = (b.ty(U32.times(count)), 4 * count);
            let elements = b.strided_array_type(element, Some(data.bytes.div_ceil(stride).max(1)), stride);
            return wrap(b, "type.ConstantBuffer", elements, &Layout::Numbers(U32));
        }
        let element = b.ty(word);
        let elements = b.strided_array_type(element, None, word.scalar.bits() / 8);
        let name = if data.writable { "type.RWByteAddressBuffer" } else { "type.ByteAddressBuffer" };
        *self.word_blocks.get_or_insert_with((word, data.writable), || wrap(b, name, elements, &Layout::Numbers(word)))
    }

    /// Gives every variable its set and binding.
    pub fn bind(&self, job: Job, b: &mut Builder) -> Result<()> {
        let mut declarations = job.interface.declarations.clone();
        let mut further = Vec::new();
        let mut sources = Vec::new();
        for (index, resource) in job.ir.resources.iter().enumerate() {
            let owner = Owner::Declared(ResourceId::at(index));
            let class = job.resource_type(owner).class();
            let mut source = job.descriptor(owner).source;
            if source == Source::Register {
                source = Source::Declared(DeclarationId::at(declarations.len()), 0);
                declarations.push(Declaration::new(class, resource.binding, resource.span));
            }
            further.extend((source == Source::Heap).then(|| heap_of(class)));
            sources.push(source);
        }

        let mut claims = Vec::new();
        for &((owner, view), variable) in self.variables.iter() {
            let element = if let Owner::Element(_, index) = owner { index } else { 0 };
            let (claim, skipped) = match (owner.resource().map_or(Source::Heap, |id| sources[id.index()]), view) {
                (Source::Declared(id, skipped), View::Counter) => (Claim::Counter(id), skipped + element),
                (Source::Declared(id, skipped), _) => (Claim::Resource(id), skipped + element),
                (Source::Heap, View::Counter) => (Claim::CounterHeap, 0),
                (Source::Heap, _) => (heap_of(job.resource_type(owner).class()), 0),
                (Source::Register | Source::PushConstants | Source::ShaderRecord, _) => continue,
            };
            further.push(claim);
            claims.push((variable.pointer.id, claim, skipped));
        }

        let points = bindings::assign(job, &declarations, &further)?;
        for (id, claim, skipped) in claims {
            let Some(point) = points.get(&claim) else { unreachable!("every claim is granted") };
            b.decorate(id, Decoration::DescriptorSet, &[point.set]);
            b.decorate(id, Decoration::Binding, &[point.binding.wrapping_add(skipped)]);
        }
        Ok(())
    }
}

fn heap_of(class: ResourceClass) -> Claim {
    if class == ResourceClass::Sampler { Claim::SamplerHeap } else { Claim::ResourceHeap }
}

fn word_type(view: View) -> Numeric {
    if view == View::Wide { Scalar::U64.single() } else { U32 }
}

/// A struct of one member, whose innermost elements have this layout.
fn wrap(b: &mut Builder, name: &str, member: Id, layout: &Layout) -> Id {
    let id = b.declare(Op::TypeStruct, None, &[member]);
    b.name(id, name);
    blocks::place_member(b, id, 0, 0, layout);
    id
}

fn counter_block(b: &mut Builder) -> Id {
    let counter = b.ty(I32);
    let id = wrap(b, "type.ACSBuffer.counter", counter, &Layout::Numbers(I32));
    b.name_member(id, 0, "counter");
    id
}
