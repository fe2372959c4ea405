//! The module's named metadata.

use arrayvec::ArrayVec;
use dixel_container::{psv::STREAMS, signature::Element};
use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    resource::{ComponentType, ResourceClass, ResourceKind},
    tags::resource::{ATOMIC_64, COMPONENT, FEEDBACK, REORDER_COHERENT, STRIDE},
    triple::{Stage, Target, ValidatorVersion},
};

use super::{annotations, entries};
use crate::{
    IDENTITY,
    bind::UsedResource,
    facts::{EntryFacts, Facts},
    low::{AddressSpace, Mark, Md, MdName, Module, Val},
    program::Program,
    resource_types::texel_component,
    signature::Which,
};

/// What the metadata of a program and of its reflection both start with: the versions, and most of the entry points.
pub struct Start {
    records: entries::Records,
}

impl Start {
    /// Takes the place of any metadata that the module has.
    pub fn write(program: &Program, facts: &Facts, module: &mut Module) -> Self {
        module.metadata.clear();
        versions(program.target, module);
        Self { records: entries::Records::write(program, facts, module) }
    }

    pub fn finish_entry_points(&self, module: &mut Module, resources: Md) {
        self.records.finish(module, resources);
    }
}

/// The program's own. `start` is there if reflection has left it in the module.
pub fn metadata(program: &Program, facts: &Facts, start: Option<Start>, view_state: Option<Val>, module: &mut Module) {
    let start = start.unwrap_or_else(|| Start::write(program, facts, module));
    let resources = resources(facts, module, program.is_library());
    annotations::write(program, facts, module);
    name_view_state(view_state, module);
    start.finish_entry_points(module, resources);
    attachments(facts, module);
}

/// Takes the place of the program's metadata in the debug module, which as from DXC has all that reflection needs.
#[cfg(feature = "debug-info")]
pub fn debug_metadata(program: &Program, facts: &Facts, module: &mut Module, handles: &crate::lower::Handles) {
    let start = Start::write(program, facts, module);
    let resources = resources(facts, module, true);
    let reads = super::reflection::live_reads(module, handles);
    annotations::write_for_reflection(program, facts, module, &reads);
    annotations::write_payloads(program, module);
    name_view_state(view_state(program, facts, module), module);
    start.finish_entry_points(module, resources);
    attachments(facts, module);
}

fn versions(target: Target, module: &mut Module) {
    let (dxil, validator, model) = (target.dxil_version(), target.validator_version(), target.shader_model());
    let identity = [module.md_string(IDENTITY)];
    let profile = module.md_string(target.stage().profile_prefix().unwrap_or_default());
    let model = [profile, module.md_i32(model.major().into()), module.md_i32(model.minor().into())];
    let nodes = [
        (const { &MdName::new("llvm.ident") }, module.md_tuple(&identity)),
        (const { &MdName::new("dx.version") }, module.md_i32s([dxil.major(), dxil.minor()].map(u32::from))),
        (const { &MdName::new("dx.valver") }, module.md_i32s([validator.major(), validator.minor()].map(u32::from))),
        (const { &MdName::new("dx.shaderModel") }, module.md_tuple(&model)),
    ];
    nodes.into_iter().for_each(|(name, node)| module.md_named(name, &[node]));
}

fn attachments(facts: &Facts, module: &mut Module) {
    let mut flag = None;
    let marked = facts.functions.iter().filter(|function| function.has_attachments);
    for (function, position) in marked.flat_map(|it| (0..it.length).map(|position| (it.value, position))) {
        let mark = module[module.body(function)[position]].mark;
        let node = match mark {
            Mark::None | Mark::Fast => continue,
            Mark::Branch | Mark::Flatten => {
                let hint =
                    [module.md_string("dx.controlflow.hints"), module.md_i32(1 + u32::from(mark == Mark::Flatten))];
                module.md_hint(&hint)
            }
            Mark::Rolled => {
                let name = module.md_string("llvm.loop.unroll.disable");
                let hint = module.md_tuple(&[name]);
                module.md_hint(&[hint])
            }
            Mark::Precise | Mark::NonUniform => *flag.get_or_insert_with(|| module.md_i32s([1])),
        };
        module.metadata.attachments.push(node);
    }
}

/// Gives the lists of resources.
pub fn resources(facts: &Facts, module: &mut Module, has_names: bool) -> Md {
    if facts.resources.is_empty() {
        return Md::NULL;
    }
    let lists = [ResourceClass::Srv, ResourceClass::Uav, ResourceClass::Cbv, ResourceClass::Sampler].map(|class| {
        let of_class = facts.resources.iter().filter(|resource| resource.record.class == class);
        module.md_list(of_class, |module, used| resource(used, module, has_names))
    });
    let lists = module.md_tuple(&lists);
    module.md_named(const { &MdName::new("dx.resources") }, &[lists]);
    lists
}

fn resource(used: &UsedResource, module: &mut Module, has_name: bool) -> Md {
    let &UsedResource { ty, record, symbol, symbol_type, .. } = used;
    let pointer = module.types.pointer(symbol_type, AddressSpace::Default);
    let symbol = match symbol {
        Some(global) if module[global].ty == pointer => global,
        Some(global) => module.constant_cast(global, pointer),
        None => module.undef(pointer),
    };
    let name = if has_name { record.name } else { "" };
    let mut fields =
        ArrayVec::<_, 11>::from_iter([module.md_i32(record.id), module.md_value(symbol), module.md_string(name)]);
    fields.extend(
        [record.binding.space(), record.binding.register(), record.binding.count()].map(|field| module.md_i32(field)),
    );
    match record.class {
        ResourceClass::Srv => fields.extend([module.md_i32(ty.kind.code()), module.md_i32(ty.samples.into())]),
        ResourceClass::Uav => {
            fields.push(module.md_i32(ty.kind.code()));
            fields.extend([ty.coherent, record.has_counter, ty.ordered].map(|is_set| module.md_bool(is_set)));
        }
        ResourceClass::Cbv => fields.push(module.md_i32(ty.bytes)),
        ResourceClass::Sampler => fields.push(module.md_i32(ty.comparison.into())),
    }
    let tag = match ty.kind {
        ResourceKind::StructuredBuffer => Some([STRIDE, ty.bytes]),
        ResourceKind::AccelerationStructure => Some([COMPONENT, ComponentType::I32.code()]),
        ResourceKind::TextureBuffer => Some([COMPONENT, ComponentType::U32.code()]),
        kind if kind.is_feedback() => ty.feedback.map(|feedback| [FEEDBACK, feedback.code()]),
        kind => kind.is_typed().then(|| [COMPONENT, texel_component(ty).code()]),
    };
    let extras = module.md_open();
    module.md_push_i32s([tag, record.uses_atomic_int64.then_some([ATOMIC_64, 1])].into_iter().flatten().flatten());
    if ty.reorder_coherent {
        let tagged = [module.md_i32(REORDER_COHERENT), module.md_bool(true)];
        module.md_push(tagged);
    }
    fields.push(module.md_close(extras));
    module.md_tuple(&fields)
}

/// Without any, the view state would be all zeros, which readers take for a constant of another kind.
fn has_registers(entry: &EntryFacts) -> bool {
    let all = [Which::Inputs, Which::Outputs, Which::Third].into_iter().flat_map(|which| &entry.signatures[which]);
    all.into_iter().any(|element| element.start.is_some())
}

/// The dependency tables again, sized by the last scalar in use rather than by whole rows.
pub fn view_state(program: &Program, facts: &Facts, module: &mut Module) -> Option<Val> {
    let (target, flags) = (program.target, facts.flags);
    if program.is_library() || !target.follows(ValidatorVersion::V1_1) || !has_registers(&facts.entries[0]) {
        return None;
    }
    let entry = &facts.entries[0];
    let end = |element: &Element| {
        element.start.map(|start| 4 * (start.row + element.rows - 1) + start.column + element.columns)
    };
    let scalars = |which, stream| {
        u32::from(
            entry.signatures[which]
                .iter()
                .filter(|element: &&Element| element.stream == stream)
                .filter_map(end)
                .max()
                .unwrap_or(0),
        )
    };
    let (inputs, third, all) = (scalars(Which::Inputs, 0), scalars(Which::Third, 0), &entry.dependencies);
    let streams = 0..if target.stage() == Stage::Geometry { STREAMS } else { 1 };
    let mut tables: ArrayVec<_, 5> =
        all.inputs_to_outputs.iter().zip(streams.map(|stream| scalars(Which::Outputs, stream))).collect();
    if matches!(target.stage(), Stage::Hull | Stage::Mesh) {
        tables.push((&all.inputs_to_patch_or_primitive, third));
    }
    let state = module.word_array(|words| {
        let push = &mut |word| words.push(word);
        push(inputs);
        for (table, sinks) in tables {
            push(sinks);
            if flags.contains(ShaderFlags::VIEW_ID) {
                table.push_of_view_id(sinks, push);
            }
            table.push_of_sources(inputs, sinks, push);
        }
        if target.stage() == Stage::Domain {
            push(third);
            all.patch_to_outputs.push_of_sources(third, scalars(Which::Outputs, 0), push);
        }
    });
    Some(state)
}

fn name_view_state(state: Option<Val>, module: &mut Module) {
    let Some(state) = state else { return };
    let state = module.md_value(state);
    let state = module.md_tuple(&[state]);
    module.md_named(const { &MdName::new("dx.viewIdState") }, &[state]);
}
