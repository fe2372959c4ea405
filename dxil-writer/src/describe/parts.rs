//! The container's parts that come before the hash and the program, in DXC's order.

use dixel_container::{
    Assembler, PartName,
    psv::{PipelineState, Resource, StageState},
    rdat, root_signature,
    signature::{self, Access},
};
use dixel_ir::{Map, Pipeline, heap_sort};
use dixel_spec::{flags::ShaderFlags, triple::Stage};

use super::stream_mask;
use crate::{
    facts::{EntryFacts, Facts},
    low::{Module, ValueMap},
    program::{Program, input_primitive},
    signature::Which,
};

pub fn parts(program: &Program, facts: &Facts, module: &Module, assembler: &mut Assembler) {
    assembler.part(PartName::FEATURES, |out| out.extend(facts.flags.features().bits().to_le_bytes()));
    let resources: Vec<_> = facts.resources.iter().map(|resource| resource.record).collect();
    if program.is_library() {
        library(program, facts, &resources, module, assembler)
    } else {
        shader(program, facts, &resources, assembler)
    }
}

fn wave_lanes(entry: &EntryFacts) -> Option<(u32, u32)> {
    entry.entry.wave_size.map(|size| (size.min, size.max))
}

fn shader(program: &Program, facts: &Facts, resources: &[Resource], assembler: &mut Assembler) {
    let (target, entry) = (program.target, &facts.entries[0]);
    let (signatures, pipeline) = (&entry.signatures, entry.entry.pipeline);
    let domain = match pipeline {
        Pipeline::Hull { domain, .. } | Pipeline::Domain { domain, .. } => Some(domain),
        _ => None,
    };
    let mut write_signature = |name, which, access| {
        assembler.part(name, |out| signature::write(out, &signatures[which], access, domain, target));
    };
    write_signature(PartName::INPUTS, Which::Inputs, Access::Read);
    write_signature(PartName::OUTPUTS, Which::Outputs, Access::Written);
    if !signatures[Which::Third].is_empty() {
        let access = if target.stage() == Stage::Domain { Access::Read } else { Access::Written };
        write_signature(PartName::PATCH_OR_PRIMITIVE, Which::Third, access);
    }

    let state = pipeline_state(facts, entry, facts.flags, resources);
    assembler.part(PartName::PIPELINE_STATE, |out| state.write(out, target));
    if let Some(signature) = &entry.entry.root_signature {
        assembler.part(PartName::ROOT_SIGNATURE, |out| root_signature::write(out, signature));
    }
}

fn pipeline_state<'a>(
    facts: &'a Facts,
    entry: &'a EntryFacts,
    flags: ShaderFlags,
    resources: &'a [Resource],
) -> PipelineState<'a> {
    let signatures = &entry.signatures;
    PipelineState {
        entry_name: facts.functions[entry.unit].name,
        stage: stage_state(facts, entry),
        threads: entry.entry.pipeline.threads().unwrap_or_default(),
        wave_lanes: wave_lanes(entry),
        uses_view_id: flags.contains(ShaderFlags::VIEW_ID),
        resources,
        inputs: &signatures[Which::Inputs],
        outputs: &signatures[Which::Outputs],
        patch_or_primitive: &signatures[Which::Third],
        dependencies: &entry.dependencies,
    }
}

fn stage_state(facts: &Facts, entry: &EntryFacts) -> StageState {
    let payload_bytes = facts.functions[entry.unit].payload_bytes;
    match entry.entry.pipeline {
        Pipeline::Vertex => StageState::Vertex,
        Pipeline::Pixel => StageState::Pixel,
        Pipeline::Geometry { input, output, max_vertices, .. } => StageState::Geometry {
            input: input_primitive(entry.entry, input),
            output,
            streams: stream_mask(entry),
            max_vertices,
        },
        Pipeline::Hull { input_points, output_points, domain, output, .. } => {
            StageState::Hull { input_points, output_points, domain, output }
        }
        Pipeline::Domain { domain, input_points } => StageState::Domain { input_points, domain },
        Pipeline::Mesh { topology, max_vertices, max_primitives, .. } => StageState::Mesh {
            groupshared_bytes: facts.groupshared_bytes,
            payload_bytes,
            max_vertices,
            max_primitives,
            topology,
        },
        Pipeline::Amplification { .. } => StageState::Amplification { payload_bytes },
        _ => StageState::Compute,
    }
}

#[cold]
fn library<'a>(
    program: &Program,
    facts: &'a Facts,
    resources: &[Resource],
    module: &Module,
    assembler: &mut Assembler,
) {
    let target = program.target;
    let mut places = Map::default();
    places.extend(facts.resources.iter().map(|resource| resource.source).zip(0..));
    let used_by = |sources: &[_]| {
        let mut used: Vec<_> = sources.iter().filter_map(|source| places.get(source).copied()).collect();
        heap_sort(&mut used);
        used
    };
    let indices: Vec<Vec<u32>> = facts.functions.iter().map(|function| used_by(&function.resources)).collect();
    let mut positions = ValueMap::default();
    for (&(_, callee), position) in facts.imports.iter().zip(0..) {
        positions.insert(callee, position);
    }
    let position = |callee| positions.get(callee).copied();
    let called: Vec<Vec<u32>> = facts
        .functions
        .iter()
        .map(|function| {
            let mut called: Vec<_> = function.imports.iter().copied().filter_map(position).collect();
            heap_sort(&mut called);
            called.dedup();
            called
        })
        .collect();
    let imports: Vec<_> = facts.imports.iter().map(|&(_, callee)| module.symbol(callee)).collect();
    let state_of = |entry: &'a EntryFacts| {
        let function = &facts.functions[entry.unit];
        let has_state = function.stage.profile_prefix().is_some();
        has_state.then(|| pipeline_state(facts, entry, function.flags, &[]))
    };
    let states: Vec<_> = facts.entries.iter().map(state_of).collect();
    let records = facts.functions.iter().zip(&indices).enumerate().map(|(unit, (function, resources))| {
        let is_ray_stage = !matches!(function.stage, Stage::Mesh | Stage::Amplification);
        let position = facts.entries.binary_search_by_key(&unit, |entry| entry.unit).ok();
        let entry = position.map(|position| &facts.entries[position]);
        rdat::Function {
            symbol: module.symbol(function.value),
            name: function.name,
            stage: function.stage,
            resources,
            imports: &called[unit],
            payload_bytes: if is_ray_stage { function.payload_bytes } else { 0 },
            attribute_bytes: function.attribute_bytes,
            features: function.flags.features(),
            allowed_stages: function.allowed_stages,
            first_model: function.first_model,
            wave_lanes: entry.and_then(wave_lanes),
            node: entry.and_then(|entry| entry.node.as_deref()),
            pipeline: position.and_then(|position| states[position].as_ref()),
            groupshared_bytes: function.shared.iter().map(|&global| module.global_bytes(global)).sum(),
        }
    });
    let functions: Vec<_> = records.collect();
    assembler.part(PartName::RUNTIME_DATA, |out| {
        rdat::write(out, resources, &imports, &functions, &program.ir.subobjects, target)
    });
}
