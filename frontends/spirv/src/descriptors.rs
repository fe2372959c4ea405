//! Descriptors, and the registers that they are bound to.

use dixel_ir::{ResourceType, Result, Scalar, Type, Value, bail, ensure};
use dixel_spec::{
    resource::{Binding, ResourceClass, ResourceKind},
    rows,
    triple::Stage,
};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, Dim, ImageFormat, StorageClass};

use crate::{
    aliases::{BindPoint, Need},
    binary::Id,
    limits,
    pointers::{Index, Path, Pointer},
    reader::{Reader, Term},
    types::{Image, Ty},
};

/// Where what has no binding goes, unless the options say otherwise.
const PUSH_CONSTANTS: Binding = Binding::new(255, 0);
const DRAW_CONSTANTS: Binding = Binding::new(255, 1);
const SHADER_RECORD: Binding = Binding::new(255, 2);

/// One image, sampler, buffer or scene, perhaps of an array.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Descriptor {
    pub variable: Id,
    pub indices: Path,
    pub is_non_uniform: bool,
}

/// A position among the reader's descriptors.
#[derive(Clone, Copy)]
pub struct DescriptorId(u32);

#[derive(Default)]
pub struct Resources {
    /// By variable, and whether it is the sampler of that.
    declared: FxHashMap<(Id, bool), (Value, Need)>,
    /// Those that variables with the same binding can share.
    shared: FxHashMap<(BindPoint, Need), Value>,
    draw_constants: Option<Value>,
}

impl Resources {
    pub fn clear(&mut self) {
        let Self { declared, shared, draw_constants } = self;
        declared.clear();
        shared.clear();
        *draw_constants = None;
    }
}

impl Reader<'_> {
    pub fn load_descriptor(&mut self, variable: Id, pointer: Pointer) -> Result<Term> {
        let descriptor = Descriptor { variable, indices: pointer.path, is_non_uniform: pointer.is_non_uniform };
        self.descriptor_term(descriptor, pointer.pointee)
    }

    /// An element of an array that has been loaded whole, as DXC does to pass one on.
    pub fn descriptor_within(&mut self, array: DescriptorId, ty: Id, indices: &[u32]) -> Result<Term> {
        let mut descriptor = self.descriptor_at(array);
        descriptor.indices.extend(indices.iter().copied().map(Index::Constant));
        ensure!(descriptor.indices.len() <= limits::NESTING as usize, "there are more indices than arrays");
        self.descriptor_term(descriptor, ty)
    }

    fn descriptor_term(&mut self, descriptor: Descriptor, ty: Id) -> Result<Term> {
        Ok(match self.module.ty(ty)? {
            Ty::SampledImage(_) => Term::SampledImage([self.keep_descriptor(descriptor); 2]),
            _ if self.module.declared(ty)?.is_symbolic => Term::Descriptor(self.keep_descriptor(descriptor)),
            _ => bail!(Unsupported, "Vulkan has no uniforms outside blocks"),
        })
    }

    pub fn keep_descriptor(&mut self, descriptor: Descriptor) -> DescriptorId {
        self.descriptors.push(descriptor);
        DescriptorId(self.descriptors.len() as u32 - 1)
    }

    pub fn descriptor_at(&self, id: DescriptorId) -> Descriptor {
        self.descriptors[id.0 as usize].clone()
    }

    /// An image's, sampler's or scene's. That of a sampled image is its image's.
    pub fn descriptor(&mut self, id: Id) -> Result<Descriptor> {
        self.descriptor_id(id).map(|kept| self.descriptor_at(kept))
    }

    pub fn descriptor_id(&mut self, id: Id) -> Result<DescriptorId> {
        match self.local(id)?.term {
            Term::Descriptor(kept) | Term::SampledImage([kept, _]) => Ok(kept),
            _ => bail!(Unsupported, "a descriptor must come from one variable, which is known before the shader runs"),
        }
    }

    pub fn image_of(&self, descriptor: &Descriptor) -> Result<Image> {
        match self.module.ty(self.module.innermost(self.module.variable(descriptor.variable)?.pointee))? {
            &(Ty::Image(image) | Ty::SampledImage(image)) => Ok(image),
            _ => bail!("expected an image"),
        }
    }

    pub fn texture(&mut self, descriptor: &Descriptor) -> Result<Value> {
        self.handle(descriptor, false, &|it| {
            let image = it.image_of(descriptor)?;
            let ty = ResourceType::typed(kind_of(image)?, image.texel.ty().vector(texel_length(image)));
            ensure!(
                image.texel != Scalar::F16 || it.target.has_native_16bit_types(),
                Target,
                "an image of halves needs `-enable-16bit-types`"
            );
            let decorated = [(descriptor.variable, None)];
            let ty = if image.is_storage { it.writable(normalized(ty, image.format), &decorated) } else { ty };
            it.need(descriptor, ty)
        })
    }

    /// A sampler compares in all its uses or in none. One that has had none yet does as `compares` says.
    pub fn sampler(&mut self, descriptor: &Descriptor, compares: bool, is_free: bool) -> Result<Value> {
        let ty = if compares { ResourceType::comparison_sampler() } else { ResourceType::sampler() };
        let earlier = self.resources.declared.get(&(descriptor.variable, true));
        let message = "a sampler cannot both compare depths and filter without comparing";
        ensure!(is_free || earlier.is_none_or(|(_, earlier)| earlier.ty == ty), Resource, "{message}");
        self.handle(descriptor, true, &|it| it.need(descriptor, ty))
    }

    pub fn scene(&mut self, id: Id) -> Result<Value> {
        let descriptor = self.descriptor(id)?;
        self.handle(&descriptor, false, &|it| it.need(&descriptor, ResourceType::acceleration_structure()))
    }

    fn need(&self, descriptor: &Descriptor, ty: ResourceType) -> Result<Need> {
        Ok(Need { ty, count: self.module.descriptor_count(descriptor.variable)? })
    }

    pub fn is_storage_buffer(&self, variable: Id) -> Result<bool> {
        let variable = self.module.variable(variable)?;
        let is_old_form = self.module.has(self.module.innermost(variable.pointee), Decoration::BufferBlock);
        Ok(variable.class == StorageClass::StorageBuffer || is_old_form)
    }

    pub fn buffer(&mut self, descriptor: &Descriptor) -> Result<Value> {
        self.handle(descriptor, false, &|it| it.shared_buffer(descriptor.variable))
    }

    pub fn buffer_type(&self, variable: Id) -> Result<ResourceType> {
        let module = self.module;
        let block = module.innermost(module.variable(variable)?.pointee);
        if !self.is_storage_buffer(variable)? {
            // A byte is read as the word that it is in.
            let unit = if module.declared(block)?.has_bytes { 4 } else { 1 };
            return Ok(ResourceType::constant_buffer(rows::aligned(module.extent(block, Default::default())?, unit)));
        }
        let members = (0..module.part_count(block)?.unwrap_or(0)).map(|member| (block, Some(member)));
        let is_read_only = |(id, member)| module.decoration(id, member, Decoration::NonWritable).is_some();
        if is_read_only((variable, None)) || members.clone().all(is_read_only) {
            return Ok(ResourceType::raw_buffer());
        }
        Ok(self.writable(ResourceType::raw_buffer(), &Vec::from_iter(members.chain([(variable, None)]))))
    }

    /// Under Vulkan's memory model it is each access that asks to be coherent, so any access that does counts for all.
    fn writable(&self, ty: ResourceType, decorated: &[(Id, Option<u32>)]) -> ResourceType {
        let has =
            |decoration| decorated.iter().any(|&(id, member)| self.module.decoration(id, member, decoration).is_some());
        let is_coherent = has(Decoration::Coherent) || has(Decoration::Volatile) || self.module.has_coherent_accesses();
        let ty = if is_coherent { ty.globally_coherent() } else { ty.writable() };
        if self.shader.modes.is_interlocked { ty.rasterizer_ordered() } else { ty }
    }

    fn handle(
        &mut self,
        descriptor: &Descriptor,
        is_sampler: bool,
        need: &dyn Fn(&Self) -> Result<Need>,
    ) -> Result<Value> {
        let (module, key) = (self.module, (descriptor.variable, is_sampler));
        let (whole, need) = match self.resources.declared.get(&key) {
            Some(&known) => known,
            None => {
                if module.has(descriptor.variable, Decoration::Aliased) {
                    self.b.alias_resources();
                }
                let need = need(self)?;
                let resource = self.share_or_declare(descriptor.variable, need)?;
                *self.resources.declared.entry(key).or_insert((resource, need))
            }
        };
        let (mut ty, mut flat) = (module.variable(descriptor.variable)?.pointee, None);
        for &index in &descriptor.indices {
            let &Ty::Array(element, length) = module.ty(ty)? else {
                bail!(Unsupported, "a descriptor cannot lie in a struct")
            };
            let index = match index {
                Index::Constant(_) => self.index_into(ty, index)?,
                _ => self.index(index)?,
            };
            flat = Some(flat.map_or(Ok(index), |outer| self.advanced(Some(index), outer, length.unwrap_or(1)))?);
            ty = element;
        }
        ensure!(ty == module.innermost(ty), "expected one descriptor, and not an array");
        // One that is no array may share the resource of one that is.
        match flat.or((need.count != 1).then_some(0u32.into())) {
            Some(index) if descriptor.is_non_uniform => self.b.non_uniform_element(whole, index),
            Some(index) => self.b.element(whole, index),
            None => Ok(whole),
        }
    }

    fn share_or_declare(&mut self, variable: Id, need: Need) -> Result<Value> {
        let key = self.shared_bind_point(variable, need.ty.class()).map(|bind_point| (bind_point, need));
        if let Some(&known) = key.and_then(|key| self.resources.shared.get(&key)) {
            return Ok(known);
        }
        let place = self.b.place();
        let resource = self.declare(variable, need)?;
        self.b.set_place(place);
        if let Some(key) = key {
            self.resources.shared.insert(key, resource);
        }
        Ok(resource)
    }

    fn declare(&mut self, id: Id, Need { ty, count }: Need) -> Result<Value> {
        let (module, variable) = (self.module, self.module.variable(id)?);
        self.at_declaration(variable.position as usize)?;
        for decoration in [Decoration::BankNV, Decoration::MemberOffsetNV] {
            ensure!(!module.has(id, decoration), Unsupported, "the decoration {decoration:?} is not supported");
        }
        let [set, binding] =
            [Decoration::DescriptorSet, Decoration::Binding].map(|it| module.decoration(id, None, it).unwrap_or(0));
        let by_binding = self.options.registers.get(&(set, binding, ty.class())).copied();
        let unless_named = match variable.class {
            StorageClass::PushConstant => self.options.push_constants.unwrap_or(PUSH_CONSTANTS),
            StorageClass::ShaderRecordBufferKHR => SHADER_RECORD,
            _ => by_binding.unwrap_or(Binding::new(set, binding)),
        };
        let register = self.register_by_name(id, ty.class()).unwrap_or(unless_named);
        let element = module.innermost(variable.pointee);
        let name = module.resource_name(id).unwrap_or_else(|| format!("set{set}_binding{binding}").into());
        let is_half = ty.class() == ResourceClass::Sampler && matches!(module.ty(element)?, Ty::SampledImage(_));
        let name = if is_half { [&name, "_sampler"].concat().into() } else { name };
        let resource = self.b.resource(&name, ty, register.array(count))?;
        if self.is_for_vulkan() {
            self.pass_on_descriptor(resource, id)?;
        } else if ty.class() == ResourceClass::Cbv {
            let is_anonymous = count == 1 && module.name(id, None).is_none();
            self.describe(resource, element, is_anonymous)?;
        }
        Ok(resource)
    }

    /// The first vertex, the first instance and the draw's number; or the groups of a dispatch, and for a mesh then the
    /// draw's number. The application fills them.
    pub fn draw_constants(&mut self, ty: Type, offset: u32) -> Result<Value> {
        let bytes =
            if self.shader.stage != Stage::Vertex && self.shader.interface.uses(BuiltIn::DrawIndex) { 16 } else { 12 };
        let buffer = match self.resources.draw_constants {
            Some(known) => known,
            None => self.b.resource("special_constants", ResourceType::constant_buffer(bytes), DRAW_CONSTANTS)?,
        };
        self.resources.draw_constants = Some(buffer);
        self.b.buffer_load(ty, buffer, offset, None)
    }
}

pub fn kind_of(image: Image) -> Result<ResourceKind> {
    use ResourceKind::*;
    let kinds = match image.dim {
        Dim::Dim1D => [Texture1D, Texture1DArray],
        Dim::Dim2D | Dim::DimSubpassData if image.is_multisampled => [Texture2DMs, Texture2DMsArray],
        Dim::Dim2D | Dim::DimSubpassData => [Texture2D, Texture2DArray],
        Dim::Dim3D => [Texture3D; 2],
        // Faces are written as layers.
        Dim::DimCube if image.is_storage => [Texture2DArray; 2],
        Dim::DimCube => [TextureCube, TextureCubeArray],
        Dim::DimBuffer => [TypedBuffer; 2],
        Dim::DimRect | Dim::DimTileImageDataEXT => bail!(Unsupported, "there is no image of the kind {:?}", image.dim),
    };
    Ok(kinds[usize::from(image.is_arrayed)])
}

/// One channel is declared as one, since atomic operations and every device's typed loads need that.
pub fn texel_length(image: Image) -> u32 {
    use ImageFormat::*;
    let has_one =
        matches!(image.format, R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui);
    if (has_one && image.is_storage) || image.texel.bits() == 64 { 1 } else { 4 }
}

fn normalized(ty: ResourceType, format: ImageFormat) -> ResourceType {
    use ImageFormat::*;
    match format {
        Rgba8 | Rgba16 | Rgb10A2 | Rg16 | Rg8 | R16 | R8 => ty.unorm(),
        Rgba8Snorm | Rgba16Snorm | Rg16Snorm | Rg8Snorm | R16Snorm | R8Snorm => ty.snorm(),
        _ => ty,
    }
}
