//! Global variables, and where they are bound.

use std::borrow::Cow;

use dixel_ir::{ResourceType, Result, Type, Value, bail, ensure};
use dixel_spec::resource::Binding;
use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, ResourceBinding, TypeInner};
use rustc_hash::FxHashMap;

use crate::{
    BindTarget, ExternalTextureTarget, Register, SamplerHeaps,
    buffers::BufferPointer,
    external::External,
    translator::{Term, Translator, name_or},
    types::{length, resource_type},
};

pub const SAMPLER_HEAP_SIZE: u32 = 2048;
/// Where what the shader gives no binding goes, unless the options say otherwise.
const FAKE_IMMEDIATES: Register = Register { space: 255, register: 0 };
const FAKE_SPECIAL_CONSTANTS: Register = Register { space: 255, register: 1 };
const FAKE_PLANE_SPACES: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Global(Handle<GlobalVariable>),
    Plane(Handle<GlobalVariable>, usize),
    SamplerHeap { comparison: bool },
    SamplerIndices { group: u32 },
    DynamicOffsets { group: u32 },
    SpecialConstants,
}

pub type Declared = FxHashMap<Key, Value>;

fn binding(Register { space, register }: Register) -> Binding {
    Binding::new(space, register)
}

impl<'a> Translator<'a> {
    fn once(&mut self, key: Key, declare: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        if let Some(&known) = self.declared.get(&key) {
            return Ok(known);
        }
        let value = declare(self)?;
        self.declared.insert(key, value);
        Ok(value)
    }

    fn or_fake<T>(&self, given: Option<T>, fake: T, what: impl std::fmt::Display) -> Result<T> {
        ensure!(
            given.is_some() || self.options.fake_missing_bindings,
            Resource,
            "the options give no register for {what}"
        );
        Ok(given.unwrap_or(fake))
    }

    fn name(&self, handle: Handle<GlobalVariable>) -> Cow<'a, str> {
        name_or(self.module.global_variables[handle].name.as_deref(), "global")
    }

    fn slot(&self, handle: Handle<GlobalVariable>) -> ResourceBinding {
        self.module.global_variables[handle].binding.unwrap_or(ResourceBinding { group: 0, binding: 0 })
    }

    fn bind_target(&self, handle: Handle<GlobalVariable>) -> Result<BindTarget> {
        if self.module.global_variables[handle].space == AddressSpace::Immediate {
            let register = self.or_fake(self.options.immediates_target, FAKE_IMMEDIATES, "the immediates")?;
            return Ok(BindTarget { register, restrict_indexing: true, ..BindTarget::default() });
        }
        let slot @ ResourceBinding { group, binding } = self.slot(handle);
        let what = format_args!("`{}`, binding {binding} of group {group}", self.name(handle));
        self.or_fake(self.options.binding_map.get(&slot).copied(), BindTarget::new(group, binding), what)
    }

    /// The type of a global, or of its elements if it is a binding array.
    fn element_type(&self, handle: Handle<GlobalVariable>) -> &'a TypeInner {
        match self.module.types[self.module.global_variables[handle].ty].inner {
            TypeInner::BindingArray { base, .. } => &self.module.types[base].inner,
            ref single => single,
        }
    }

    fn register_count(&self, handle: Handle<GlobalVariable>, target: BindTarget) -> Result<u32> {
        let slot = self.slot(handle);
        match (&self.module.types[self.module.global_variables[handle].ty].inner, target.binding_array_size) {
            (TypeInner::BindingArray { .. }, Some(size)) => Ok(size),
            (TypeInner::BindingArray { size: ArraySize::Dynamic, .. }, None) => {
                // With registers named after bindings, an open array can only reach to the next binding.
                let all = self.module.global_variables.iter().filter_map(|(_, global)| global.binding);
                let later = all.filter(|other| other.group == slot.group && other.binding > slot.binding);
                let gap = later.map(|other| other.binding - slot.binding).min();
                Ok(gap.filter(|_| !self.options.binding_map.contains_key(&slot)).unwrap_or(Binding::UNBOUNDED))
            }
            (&TypeInner::BindingArray { size, .. }, None) => length(size),
            _ => Ok(1),
        }
    }

    fn resource(&mut self, handle: Handle<GlobalVariable>) -> Result<Value> {
        self.once(Key::Global(handle), |it| {
            let (global, element) = (&it.module.global_variables[handle], it.element_type(handle));
            let ty = match global.space {
                AddressSpace::Storage { access } if !access.contains(naga::StorageAccess::STORE) => {
                    ResourceType::raw_buffer()
                }
                AddressSpace::Storage { .. }
                    if global.memory_decorations.contains(naga::MemoryDecorations::COHERENT) =>
                {
                    ResourceType::raw_buffer().globally_coherent()
                }
                AddressSpace::Storage { .. } => ResourceType::raw_buffer().writable(),
                AddressSpace::Handle => resource_type(element)?,
                _ => ResourceType::constant_buffer(element.size(it.module.to_ctx())),
            };
            let target = it.bind_target(handle)?;
            let registers = binding(target.register).array(it.register_count(handle, target)?);
            let resource = it.b.resource(&it.name(handle), ty, registers)?;
            if it.is_for_vulkan() {
                it.describe_resource(resource, global.space, element);
            }
            Ok(resource)
        })
    }

    pub fn global(&mut self, handle: Handle<GlobalVariable>) -> Result<Term> {
        let global = &self.module.global_variables[handle];
        self.at(self.module.global_variables.get_span(handle));
        Ok(match global.space {
            AddressSpace::Function | AddressSpace::Private | AddressSpace::WorkGroup => {
                Term::Value(self.once(Key::Global(handle), |it| {
                    let (name, ty) = (it.name(handle), it.ty(global.ty)?);
                    if global.space == AddressSpace::WorkGroup {
                        it.b.shared_variable(&name, ty)
                    } else {
                        let (pointer, span) =
                            (it.b.private_variable(&name, ty)?, it.module.global_variables.get_span(handle));
                        let ty = naga::proc::TypeResolution::Handle(global.ty);
                        it.name_variable(pointer, global.name.as_deref(), span, &ty, None).map(|()| pointer)
                    }
                })?)
            }
            AddressSpace::TaskPayload => {
                let wrapper = self.task_payload(handle)?;
                Term::Value(self.b.access(wrapper, 0)?)
            }
            AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Immediate | AddressSpace::Handle => {
                match self.module.types[global.ty].inner {
                    TypeInner::BindingArray { .. } => Term::BindingArray(handle),
                    TypeInner::Image { class: naga::ImageClass::External, .. } => {
                        Term::External(self.external(handle)?)
                    }
                    _ => self.bound(handle, None)?,
                }
            }
            AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => bail!("{}", crate::rays::NO_PIPELINES),
        })
    }

    /// A pointer to a struct around the payload, which DXIL needs where WGSL allows any type.
    pub fn task_payload(&mut self, handle: Handle<GlobalVariable>) -> Result<Value> {
        let contents = self.ty(self.module.global_variables[handle].ty)?;
        let ty = self.b.struct_type("TaskPayload", &[contents])?;
        if self.has_stage(naga::ShaderStage::Mesh) {
            return self.b.mesh_payload(ty);
        }
        self.once(Key::Global(handle), |it| it.b.shared_variable(&it.name(handle), ty))
    }

    /// A bound resource, or the element of a binding array at an index that may be non-uniform.
    pub fn bound(&mut self, handle: Handle<GlobalVariable>, element: Option<(Value, bool)>) -> Result<Term> {
        let (target, group) = (self.bind_target(handle)?, self.slot(handle).group);
        if let (&TypeInner::Sampler { comparison }, Some(heaps)) =
            (self.element_type(handle), &self.options.sampler_heaps)
        {
            let (index, is_non_uniform) = element.unwrap_or((0u32.into(), false));
            let place = self.b.add(index, target.register.register)?;
            return self.heap_sampler(heaps, group, comparison, place, is_non_uniform).map(Term::Value);
        }
        let whole = self.resource(handle)?;
        let resource =
            element.map_or(Ok(whole), |(index, is_non_uniform)| self.element(whole, index, is_non_uniform))?;
        Ok(match self.module.global_variables[handle].space {
            AddressSpace::Handle => Term::Value(resource),
            AddressSpace::Storage { .. } => {
                let offset = target.dynamic_storage_buffer_offsets_index.map(|index| self.dynamic_offset(group, index));
                Term::Buffer(BufferPointer::storage(resource, offset.transpose()?))
            }
            _ => Term::Buffer(BufferPointer::uniform(resource, target.restrict_indexing)),
        })
    }

    fn element(&mut self, array: Value, index: Value, is_non_uniform: bool) -> Result<Value> {
        if is_non_uniform { self.b.non_uniform_element(array, index) } else { self.b.element(array, index) }
    }

    fn heap_sampler(
        &mut self,
        heaps: &SamplerHeaps,
        group: u32,
        comparison: bool,
        place: Value,
        is_non_uniform: bool,
    ) -> Result<Value> {
        let indices = self.once(Key::SamplerIndices { group }, |it| {
            let fake = Register { space: u8::MAX.into(), register: group };
            let register = it.or_fake(
                heaps.index_buffers.get(&group).copied(),
                fake,
                format_args!("the sampler indices of group {group}"),
            )?;
            it.b.resource("sampler_indices", ResourceType::structured_buffer(4), binding(register))
        })?;
        let heap = self.once(Key::SamplerHeap { comparison }, |it| {
            let (ty, register) = if comparison {
                (ResourceType::comparison_sampler(), heaps.comparison)
            } else {
                (ResourceType::sampler(), heaps.standard)
            };
            it.b.resource("sampler_heap", ty, binding(register).array(SAMPLER_HEAP_SIZE))
        })?;
        let index = self.b.buffer_load(Type::U32, indices, 0, Some(place))?;
        self.element(heap, index, is_non_uniform)
    }

    fn dynamic_offset(&mut self, group: u32, index: u32) -> Result<Value> {
        let offsets = self.once(Key::DynamicOffsets { group }, |it| {
            let Some(&register) = it.options.dynamic_storage_buffer_offsets_targets.get(&group) else {
                bail!(Resource, "the options give no register for the dynamic offsets of group {group}")
            };
            let in_group = it.options.binding_map.iter().filter(|(slot, _)| slot.group == group);
            let last =
                in_group.filter_map(|(_, target)| target.dynamic_storage_buffer_offsets_index).max().unwrap_or(index);
            it.b.resource(
                "dynamic_offsets",
                ResourceType::constant_buffer(last.saturating_add(1).saturating_mul(4)),
                binding(register),
            )
        })?;
        self.b.buffer_load(Type::U32, offsets, index.saturating_mul(4), None)
    }

    /// The first vertex, the first instance and a spare word; or the groups of a dispatch.
    pub fn special_constants(&mut self) -> Result<Value> {
        let buffer = self.once(Key::SpecialConstants, |it| {
            let what = "the special constants, which `num_workgroups` needs";
            let register = it.or_fake(it.options.special_constants_binding, FAKE_SPECIAL_CONSTANTS, what)?;
            it.b.resource("special_constants", ResourceType::constant_buffer(12), binding(register))
        })?;
        self.b.buffer_load(Type::U32.vector(3), buffer, 0, None)
    }

    fn external(&mut self, handle: Handle<GlobalVariable>) -> Result<External> {
        let (slot, name) = (self.slot(handle), self.name(handle));
        let is_placed = !self.is_for_vulkan() || self.options.external_texture_binding_map.contains_key(&slot);
        ensure!(is_placed, Resource, "in Vulkan the options must say where the planes of `{name}` are bound");
        let space = slot.group.saturating_add(FAKE_PLANE_SPACES);
        let planes =
            [0, 1, 2].map(|plane| Register { space, register: slot.binding.saturating_mul(3).saturating_add(plane) });
        let fake = ExternalTextureTarget { planes, params: Register { space: slot.group, register: slot.binding } };
        let target = self.or_fake(
            self.options.external_texture_binding_map.get(&slot).copied(),
            fake,
            format_args!("`{name}`"),
        )?;
        let mut part = |index: usize, register| {
            self.once(Key::Plane(handle, index), |it| it.b.resource(&name, External::TYPES[index], binding(register)))
        };
        let [y, u, v] = target.planes;
        Ok(External { planes: [part(0, y)?, part(1, u)?, part(2, v)?], params: part(3, target.params)? })
    }
}
