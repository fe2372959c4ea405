//! A pipeline layout and data for any naga module, so that two compilers' shaders can be run alike.

use dixel::naga31::{BindingType, LayoutEntry, Options, Register};
use fastrand::Rng;
use naga::{AddressSpace, GlobalVariable, ImageClass, ImageDimension, Module, ScalarKind, StorageAccess, TypeInner};
use serde_json::{Value, json};

use crate::programs::layout_words;

/// The elements of an open array, and the side of a texture.
const OPEN_LENGTH: u32 = 1024;
const SIDE: u32 = 8;
const DYNAMIC_OFFSET: u32 = 256;

/// Buffers at bindings 0 to 2 have dynamic offsets, so that both ways of binding them occur.
fn entry(module: &Module, global: &GlobalVariable, binding: u32) -> LayoutEntry {
    let (inner, count) = match module.types[global.ty].inner {
        TypeInner::BindingArray { base, size: naga::ArraySize::Constant(size) } => {
            (&module.types[base].inner, Some(size))
        }
        TypeInner::BindingArray { base, .. } => (&module.types[base].inner, 8.try_into().ok()),
        ref single => (single, None),
    };
    let has_dynamic_offset = binding < 3 && count.is_none();
    let ty = match (global.space, inner) {
        (AddressSpace::Uniform, _) => BindingType::Uniform { has_dynamic_offset },
        (AddressSpace::Storage { access }, _) => {
            BindingType::Storage { read_only: !access.contains(StorageAccess::STORE), has_dynamic_offset }
        }
        (_, TypeInner::Sampler { .. }) => BindingType::Sampler,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => BindingType::StorageTexture,
        (_, TypeInner::Image { class: ImageClass::External, .. }) => BindingType::ExternalTexture,
        (_, TypeInner::Image { .. }) => BindingType::Texture,
        _ => BindingType::AccelerationStructure,
    };
    LayoutEntry { binding, ty, count }
}

/// The globals that some of the named entry points use.
pub fn used_globals<'a>(module: &'a Module, entries: &[&str]) -> Vec<&'a GlobalVariable> {
    let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all())
        .validate(module)
        .unwrap();
    let indices: Vec<_> =
        (0..module.entry_points.len()).filter(|&index| entries.contains(&&*module.entry_points[index].name)).collect();
    let is_used = |handle: naga::Handle<GlobalVariable>| {
        indices.iter().any(|&index| !info.get_entry_point(index)[handle].is_empty())
    };
    module.global_variables.iter().filter(|&(handle, _)| is_used(handle)).map(|(_, global)| global).collect()
}

/// wgpu's options for a layout of exactly these globals.
pub fn wgpu_options(module: &Module, globals: &[&GlobalVariable]) -> Options {
    let mut groups: Vec<Vec<LayoutEntry>> = Vec::new();
    for (global, slot) in globals.iter().filter_map(|global| Some((global, global.binding?))) {
        groups.resize(groups.len().max(slot.group as usize + 1), Vec::new());
        groups[slot.group as usize].push(entry(module, global, slot.binding));
    }
    let immediates = globals.iter().find(|global| global.space == AddressSpace::Immediate);
    let immediate_size = immediates.map_or(0, |global| module.types[global.ty].inner.size(module.to_ctx()));
    Options::for_wgpu(&groups.iter().map(Vec::as_slice).collect::<Vec<_>>(), immediate_size)
}

fn at(letter: char, register: Register, mut resource: Value) -> Value {
    resource["register"] = format!("{letter}{}", register.register).into();
    resource["space"] = register.space.into();
    resource
}

/// Floats from 0 to 1, or integers small enough to be counts and indices.
fn number(rng: &mut Rng, is_float: bool) -> Value {
    if is_float { (f64::from(rng.u32(1..64)) / 64.0).into() } else { rng.u32(..4).into() }
}

fn type_name(kind: ScalarKind) -> &'static str {
    match kind {
        ScalarKind::Sint => "i32",
        ScalarKind::Uint => "u32",
        _ => "f32",
    }
}

fn buffer(module: &Module, global: &GlobalVariable, skipped: u32, rng: &mut Rng) -> Value {
    let words = (0..skipped / 4).map(|_| false).chain(layout_words(module, global.ty, OPEN_LENGTH));
    let word = |is_float| if is_float { number(rng, true) } else { format!("{:#x}", rng.u32(..4)).into() };
    json!({"type": "f32", "data": words.map(word).collect::<Vec<_>>()})
}

fn texture(dim: ImageDimension, arrayed: bool, class: ImageClass, rng: &mut Rng) -> Value {
    let mut size = vec![SIDE; [1, 2, 3, 2][dim as usize]];
    size.extend(if dim == ImageDimension::Cube { Some(6) } else { arrayed.then_some(2) });
    let (ty, channels) = match class {
        ImageClass::Sampled { kind, .. } => (type_name(kind), 4),
        ImageClass::Storage { format, .. } => (type_name(naga::Scalar::from(format).kind), 4),
        _ => ("depth32", 1),
    };
    let data: Vec<_> =
        (0..size.iter().product::<u32>() * channels).map(|_| number(rng, ty.starts_with(['f', 'd']))).collect();
    json!({"type": ty, "channels": channels, "size": size, "data": data})
}

/// A job that draws with `vertex`, or dispatches one group if there is none.
pub fn job(
    module: &Module,
    globals: &[&GlobalVariable],
    options: &Options,
    vertex: Option<&naga::Function>,
    seed: u64,
) -> Value {
    let (mut rng, mut resources) = (Rng::with_seed(seed), Vec::new());
    for global in globals.iter().filter(|global| global.binding.is_some() || global.space == AddressSpace::Immediate) {
        let target = global.binding.map(|slot| options.binding_map[&slot]);
        let register = target.map(|target| target.register).or(options.immediates_target).unwrap();
        let skipped =
            target.and_then(|target| target.dynamic_storage_buffer_offsets_index).map_or(0, |_| DYNAMIC_OFFSET);
        resources.push(match (global.space, &module.types[global.ty].inner) {
            (_, TypeInner::Sampler { .. }) => continue,
            (_, &TypeInner::Image { dim, arrayed, class }) => at(
                if matches!(class, ImageClass::Storage { .. }) { 'u' } else { 't' },
                register,
                texture(dim, arrayed, class, &mut rng),
            ),
            (AddressSpace::Storage { access }, _) => at(
                if access.contains(StorageAccess::STORE) { 'u' } else { 't' },
                register,
                buffer(module, global, skipped, &mut rng),
            ),
            _ => at('b', register, buffer(module, global, 0, &mut rng)),
        });
    }
    let words = |fill: u32| json!({"type": "u32", "count": 16, "fill": fill});
    resources.extend(
        options
            .dynamic_storage_buffer_offsets_targets
            .values()
            .map(|&register| at('b', register, words(DYNAMIC_OFFSET))),
    );
    resources.extend(
        options
            .sampler_heaps
            .iter()
            .flat_map(|heaps| heaps.index_buffers.values())
            .map(|&register| at('t', register, words(0))),
    );
    resources
        .extend(options.special_constants_binding.map(|register| at('b', register, words(vertex.is_none().into()))));
    let samplers =
        json!([{"register": "s0", "min": "linear", "mag": "linear"}, {"register": "s2048", "compare": "less"}]);
    let Some(vertex) = vertex else {
        return json!({"dispatch": [1, 1, 1], "resources": resources, "samplers": samplers});
    };

    const VERTICES: u32 = 30;
    let inputs = vertex.arguments.iter().flat_map(|argument| match &module.types[argument.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().map(|member| (&member.binding, member.ty)).collect(),
        _ => vec![(&argument.binding, argument.ty)],
    });
    let attributes = inputs.filter_map(|(binding, ty)| {
        let (Some(naga::Binding::Location { location, .. }), Some(kind)) =
            (binding, module.types[ty].inner.scalar_kind())
        else {
            return None;
        };
        let data: Vec<_> = (0..4 * VERTICES).map(|_| number(&mut rng, kind == ScalarKind::Float)).collect();
        Some(json!({"semantic": "LOC", "index": location, "type": type_name(kind), "channels": 4, "data": data}))
    });
    let draw = json!({"vertices": VERTICES, "instances": 2, "attributes": attributes.collect::<Vec<_>>()});
    resources.push(json!({"register": "o0", "type": "f32", "channels": 4, "size": [16, 16], "count": 1024}));
    json!({"draw": draw, "resources": resources, "samplers": samplers})
}
