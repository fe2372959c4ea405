//! The route that dixel replaces: naga's HLSL output, then DXC.

use std::borrow::Cow;

use dixel::{
    Target,
    naga31::{Options, Register},
};
use naga::{
    back::{hlsl, pipeline_constants::process_overrides},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

use crate::{Scratch, job::Job};

fn bind_target(Register { space, register }: Register) -> hlsl::BindTarget {
    hlsl::BindTarget { space: space.try_into().unwrap(), register, ..Default::default() }
}

/// The same options, as naga spells them.
pub fn hlsl_options(options: &Options, target: Target) -> hlsl::Options {
    use hlsl::ShaderModel::*;
    let bindings = options.binding_map.iter().map(|(&slot, own)| {
        let target = hlsl::BindTarget {
            binding_array_size: own.binding_array_size,
            dynamic_storage_buffer_offsets_index: own.dynamic_storage_buffer_offsets_index,
            restrict_indexing: own.restrict_indexing,
            ..bind_target(own.register)
        };
        (slot, target)
    });
    let offsets = options.dynamic_storage_buffer_offsets_targets.iter().map(|(&group, at)| {
        let in_group = options.binding_map.iter().filter(|(slot, _)| slot.group == group);
        let size = in_group.filter(|(_, own)| own.dynamic_storage_buffer_offsets_index.is_some()).count() as u32;
        (group, hlsl::OffsetsBindTarget { space: at.space as u8, register: at.register, size })
    });
    let externals = options.external_texture_binding_map.iter().map(|(&slot, own)| {
        (slot, hlsl::ExternalTextureBindTarget { planes: own.planes.map(bind_target), params: bind_target(own.params) })
    });
    let index_buffers = options.sampler_heaps.iter().flat_map(|heaps| &heaps.index_buffers);
    hlsl::Options {
        shader_model: [V6_0, V6_1, V6_2, V6_3, V6_4, V6_5, V6_6, V6_7, V6_8]
            [usize::from(target.shader_model().minor())],
        binding_map: bindings.collect(),
        fake_missing_bindings: options.fake_missing_bindings,
        special_constants_binding: options.special_constants_binding.map(bind_target),
        immediates_target: options.immediates_target.map(bind_target),
        sampler_heap_target: options.sampler_heaps.as_ref().map_or_else(Default::default, |heaps| {
            hlsl::SamplerHeapBindTargets {
                standard_samplers: bind_target(heaps.standard),
                comparison_samplers: bind_target(heaps.comparison),
            }
        }),
        sampler_buffer_binding_map: index_buffers
            .map(|(&group, &at)| (hlsl::SamplerIndexBufferKey { group }, bind_target(at)))
            .collect(),
        dynamic_storage_buffer_offsets_targets: offsets.collect(),
        external_texture_binding_map: externals.collect(),
        zero_initialize_workgroup_memory: options.zero_initialize_workgroup_memory,
        restrict_indexing: options.restrict_indexing,
        force_loop_bounding: options.force_loop_bounding,
        ..Default::default()
    }
}

/// The module with its overrides' defaults put in, and the entry point's stage.
pub fn specialized<'a>(
    module: &'a naga::Module,
    info: &'a ModuleInfo,
    entry: &str,
) -> (Cow<'a, naga::Module>, Cow<'a, ModuleInfo>, naga::ShaderStage) {
    let stage = module.entry_points.iter().find(|point| point.name == entry).unwrap().stage;
    let (module, info) = process_overrides(module, info, Some((stage, entry)), &Default::default()).unwrap();
    (module, info, stage)
}

/// One entry point as naga's HLSL, and its name there.
pub fn hlsl(
    module: &naga::Module,
    info: &ModuleInfo,
    entry: &str,
    fragment: Option<&str>,
    options: &hlsl::Options,
    multisampled: bool,
) -> (String, String) {
    let fragment = fragment.map(|name| hlsl::FragmentEntryPoint::new(module, name).unwrap());
    let (module, info, stage) = specialized(module, info, entry);
    let (mut text, pipeline) =
        (String::new(), hlsl::PipelineOptions { entry_point: Some((stage, entry.to_owned())), multisampled });
    let mut written =
        hlsl::Writer::new(&mut text, options, &pipeline).write(&module, &info, fragment.as_ref()).unwrap();
    (text, written.entry_point_names.remove(0).unwrap())
}

/// Writes one entry point as `NAME.hlsl`, and gives the job that compiles it as wgpu would.
pub fn job(
    scratch: &Scratch,
    name: &str,
    module: &naga::Module,
    entry: &str,
    fragment: Option<&str>,
    target: Target,
    options: &Options,
) -> Job {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
    let (text, entry) = hlsl(module, &info, entry, fragment, &hlsl_options(options, target), options.multisampled);
    Job::for_target(&scratch.write(&format!("{name}.hlsl"), text), Some(&entry), target).with(["-HV", "2018"])
}
