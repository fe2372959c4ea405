//! The registers that wgpu 31's Direct3D 12 back end gives a pipeline layout.

use std::{collections::BTreeMap, num::NonZeroU32};

use naga::ResourceBinding;

use crate::{
    BindTarget, ExternalTextureTarget, Options, Register, SamplerHeaps, TaskDispatchLimits, globals::SAMPLER_HEAP_SIZE,
};

/// What `wgpu::BindingType` says that matters to registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingType {
    /// A uniform buffer.
    Uniform {
        /// Whether its offset is given when the group is set.
        has_dynamic_offset: bool,
    },
    /// A storage buffer.
    Storage {
        /// Whether the layout calls it read-only.
        read_only: bool,
        /// Whether its offset is given when the group is set.
        has_dynamic_offset: bool,
    },
    /// A sampler of any kind.
    Sampler,
    /// A sampled texture.
    Texture,
    /// A storage texture with any access.
    StorageTexture,
    /// An acceleration structure.
    AccelerationStructure,
    /// An external texture.
    ExternalTexture,
}

/// One entry of a bind group layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutEntry {
    /// Its `@binding`.
    pub binding: u32,
    /// What it binds.
    pub ty: BindingType,
    /// The length, if it is a binding array.
    pub count: Option<NonZeroU32>,
}

impl LayoutEntry {
    /// An entry that is no array.
    pub fn new(binding: u32, ty: BindingType) -> Self {
        Self { binding, ty, count: None }
    }
}

/// The next free register of each class.
#[derive(Default)]
struct Free {
    constant: Register,
    read_only: Register,
    writable: Register,
}

fn take(next: &mut Register, count: u32) -> Register {
    let register = next.register.saturating_add(count);
    std::mem::replace(next, Register { register, ..*next })
}

impl Options {
    /// The options with which wgpu 31 compiles for a pipeline layout: its bind group layouts, with an empty one for
    /// each gap, and its `immediate_size`.
    ///
    /// [`Self::task_dispatch_limits`] are Direct3D's. Lower them if your device was opened with lower limits.
    pub fn for_wgpu(groups: &[&[LayoutEntry]], immediate_size: u32) -> Self {
        let (mut options, mut free) = (Self { fake_missing_bindings: false, ..Self::default() }, Free::default());
        if immediate_size != 0 {
            options.immediates_target = Some(take(&mut free.constant, 1));
            free.constant.space += 1;
        }
        let mut index_buffers = BTreeMap::new();
        for (entries, group) in groups.iter().zip(0..) {
            let mut entries = entries.to_vec();
            // Dynamic uniform buffers are root descriptors, which come after the group's table.
            entries.sort_by_key(|entry| (entry.ty == BindingType::Uniform { has_dynamic_offset: true }, entry.binding));
            index_buffers.extend(options.bind_group(group, &entries, &mut free).map(|buffer| (group, buffer)));
        }
        let comparison = Register { space: 0, register: SAMPLER_HEAP_SIZE };
        options.sampler_heaps = Some(SamplerHeaps { standard: Register::default(), comparison, index_buffers });
        options.special_constants_binding = Some(free.constant);
        options.task_dispatch_limits = Some(TaskDispatchLimits { per_dimension: 65_535, total: 1 << 22 });
        options
    }

    /// Gives the group's sampler index buffer, if it has one.
    fn bind_group(&mut self, group: u32, entries: &[LayoutEntry], free: &mut Free) -> Option<Register> {
        let (mut samplers, mut offsets) = (Register::default(), Register::default());
        for &LayoutEntry { binding, ty, count } in entries {
            let (key, size) = (ResourceBinding { group, binding }, count.map(NonZeroU32::get));
            let (count, mut target) =
                (size.unwrap_or(1), BindTarget { binding_array_size: size, ..BindTarget::default() });
            target.register = match ty {
                BindingType::Uniform { has_dynamic_offset } => {
                    target.restrict_indexing = has_dynamic_offset;
                    take(&mut free.constant, count)
                }
                BindingType::Storage { read_only, has_dynamic_offset } => {
                    target.dynamic_storage_buffer_offsets_index =
                        has_dynamic_offset.then(|| take(&mut offsets, 1).register);
                    take(if read_only { &mut free.read_only } else { &mut free.writable }, count)
                }
                BindingType::Sampler => take(&mut samplers, 1),
                BindingType::Texture | BindingType::AccelerationStructure => take(&mut free.read_only, count),
                BindingType::StorageTexture => take(&mut free.writable, count),
                BindingType::ExternalTexture => {
                    let planes = [(); 3].map(|()| take(&mut free.read_only, count));
                    let params = take(&mut free.constant, count);
                    self.external_texture_binding_map.insert(key, ExternalTextureTarget { planes, params });
                    continue;
                }
            };
            self.binding_map.insert(key, target);
        }
        if offsets.register > 0 {
            self.dynamic_storage_buffer_offsets_targets.insert(group, take(&mut free.constant, 1));
        }
        (samplers.register > 0).then(|| take(&mut free.read_only, 1))
    }
}
