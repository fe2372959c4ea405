//! The metadata of entry points: their signatures and tagged properties.

use arrayvec::ArrayVec;
use dixel_container::signature::Element;
use dixel_ir::{Pipeline, WaveSize};
use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    tags::{
        element::{DYNAMIC_MASK, STREAM, USAGE_MASK},
        entry as tag,
    },
    triple::{ShaderModel, Stage, Target, ValidatorVersion},
};

use super::{nodes, stream_mask};
use crate::{
    facts::{EntryFacts, Facts},
    low::{Md, MdName, Module, Ty},
    program::{Program, input_primitive},
};

pub type Properties = ArrayVec<(u32, Md), 16>;

pub fn tagged(module: &mut Module, properties: &[(u32, Md)]) -> Md {
    let list = module.md_open();
    for &(tag, value) in properties {
        module.md_push_i32s([tag]);
        module.md_push([value]);
    }
    module.md_close(list)
}

fn flags_property(module: &mut Module, flags: ShaderFlags) -> Option<(u32, Md)> {
    (!flags.is_empty()).then(|| (tag::FLAGS, module.md_number(Ty::I64, flags.bits())))
}

/// An entry point's node, but for its resources. Those are added later, since only reflection has their names.
struct Record {
    function: Md,
    name: Md,
    signatures: Md,
    properties: Md,
}

impl Record {
    #[cold]
    fn of_library(program: &Program, facts: &Facts, module: &mut Module) -> Self {
        let space = program.target.binding_space().map(|space| (tag::BINDING_SPACE, module.md_i32s([space])));
        let properties: Properties = flags_property(module, facts.flags).into_iter().chain(space).collect();
        Self {
            function: Md::NULL,
            name: module.md_string(""),
            signatures: Md::NULL,
            properties: tagged(module, &properties),
        }
    }

    fn of_shader(program: &Program, facts: &Facts, entry: &EntryFacts, module: &mut Module) -> Self {
        let function = facts.functions[entry.unit].value;
        let properties = properties(program, facts, entry, module);
        Self {
            function: module.md_value(function),
            name: module.md_symbol(function),
            signatures: signatures(entry, program.target, module),
            properties: tagged(module, &properties),
        }
    }

    fn push(&self, module: &mut Module, resources: Md) {
        let node = module.md_tuple(&[self.function, self.name, self.signatures, resources, self.properties]);
        module.md_push([node]);
    }
}

pub struct Records {
    /// That of a lone shader, or a library's own. It holds the resources and flags.
    first: Record,
    shaders_of_library: Vec<Record>,
}

impl Records {
    pub fn write(program: &Program, facts: &Facts, module: &mut Module) -> Self {
        if !program.is_library() {
            return Self {
                first: Record::of_shader(program, facts, &facts.entries[0], module),
                shaders_of_library: Vec::new(),
            };
        }
        let first = Record::of_library(program, facts, module);
        let shaders = facts.entries.iter().map(|entry| Record::of_shader(program, facts, entry, module));
        Self { first, shaders_of_library: shaders.collect() }
    }

    pub fn finish(&self, module: &mut Module, resources: Md) {
        let list = module.md_open();
        self.first.push(module, resources);
        self.shaders_of_library.iter().for_each(|record| record.push(module, Md::NULL));
        module.md_close_named(const { &MdName::new("dx.entryPoints") }, list);
    }
}

/// The nodes that have been made for the first few keys. Most elements have their name, indices and extras in common
/// with others.
struct Shared<K>(ArrayVec<(K, Md), 8>);

impl<K: Copy + PartialEq> Shared<K> {
    fn new() -> Self {
        Self(ArrayVec::new())
    }

    fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Md) -> Md {
        if let Some(&(_, node)) = self.0.iter().find(|&&(known, _)| known == key) {
            return node;
        }
        let node = make();
        if !self.0.is_full() {
            self.0.push((key, node));
        }
        node
    }
}

fn signatures(entry: &EntryFacts, target: Target, module: &mut Module) -> Md {
    if entry.signatures.is_empty() {
        return Md::NULL;
    }
    let has_usage = target.follows(ValidatorVersion::V1_5) && target.stage() != Stage::Library;
    let (mut names, mut single_indices, mut all_extras) = (Shared::new(), Shared::new(), Shared::new());
    let mut lists = [Md::NULL; 3];
    for (list, elements) in lists.iter_mut().zip(entry.signatures.iter()) {
        *list = module.md_list(elements.iter().zip(0..), |module, (it, id)| {
            let masks = [it.stream, it.dynamically_indexed, if has_usage { it.used } else { 0 }];
            let name = names.get_or_make(it.name, || module.md_string(it.name));
            let extras = all_extras.get_or_make(masks, || extras(masks, module));
            let indices = match it.rows {
                1 => single_indices.get_or_make(it.index, || module.md_i32s([it.index])),
                _ => module.md_i32s(it.indices()),
            };
            element(it, id, [name, indices, extras], module)
        });
    }
    module.md_tuple(&lists)
}

fn extras(values: [u8; 3], module: &mut Module) -> Md {
    let list = module.md_open();
    for (tag, value) in [STREAM, DYNAMIC_MASK, USAGE_MASK].into_iter().zip(values) {
        if value != 0 {
            module.md_push_i32s([tag, value.into()]);
        }
    }
    module.md_close(list)
}

fn element(element: &Element, id: u32, [name, indices, extras]: [Md; 3], module: &mut Module) -> Md {
    let fields = [
        module.md_i32(id),
        name,
        module.md_i8(element.component.code() as u8),
        module.md_i8(element.kind.code() as u8),
        indices,
        module.md_i8(element.interpolation.map_or(0, Coded::code) as u8),
        module.md_i32(element.rows.into()),
        module.md_i8(element.columns),
        module.md_i32(element.start.map_or(u32::MAX, |start| start.row.into())),
        module.md_i8(element.start.map_or(u8::MAX, |start| start.column)),
        extras,
    ];
    module.md_tuple(&fields)
}

fn properties(program: &Program, facts: &Facts, entry: &EntryFacts, module: &mut Module) -> Properties {
    let (function, pipeline) = (&facts.functions[entry.unit], entry.entry.pipeline);
    let mut flags = if program.is_library() { ShaderFlags::empty() } else { facts.flags };
    flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, entry.entry.early_depth_stencil);
    let mut properties: Properties =
        program.is_library().then(|| (tag::STAGE, module.md_i32(pipeline.stage().code()))).into_iter().collect();
    properties.extend(flags_property(module, flags));

    let threads = pipeline.threads().map(|threads| module.md_i32s(threads));
    let mut record = |tag, first: Option<Md>, numbers: &[u32]| {
        let fields: ArrayVec<_, 6> =
            first.into_iter().chain(numbers.iter().map(|&number| module.md_i32(number))).collect();
        (tag, module.md_tuple(&fields))
    };
    match pipeline {
        Pipeline::Compute { .. } => properties.extend(threads.map(|threads| (tag::THREADS, threads))),
        Pipeline::Geometry { input, output, max_vertices, instances } => {
            let input = input_primitive(entry.entry, input);
            let state = [input.code(), max_vertices, stream_mask(entry).into(), output.code(), instances];
            properties.push(record(tag::GEOMETRY, None, &state));
        }
        Pipeline::Domain { domain, input_points } => {
            properties.push(record(tag::DOMAIN, None, &[domain.code(), input_points]))
        }
        Pipeline::Mesh { topology, max_vertices, max_primitives, .. } => {
            let state = [max_vertices, max_primitives, topology.code(), function.payload_bytes];
            properties.push(record(tag::MESH, threads, &state));
        }
        Pipeline::Amplification { .. } => {
            properties.push(record(tag::AMPLIFICATION, threads, &[function.payload_bytes]))
        }
        Pipeline::Node { launch, .. } => properties.push((tag::NODE_LAUNCH, module.md_i32(launch.code()))),
        Pipeline::Hull { input_points, output_points, domain, partitioning, output, max_factor, .. } => {
            let mut fields = ArrayVec::<_, 7>::from_iter([module.md_value(facts.functions[entry.unit - 1].value)]);
            fields.extend(
                [input_points, output_points, domain.code(), partitioning.code(), output.code()]
                    .map(|it| module.md_i32(it)),
            );
            fields.push(module.md_number(Ty::F32, max_factor.to_bits().into()));
            properties.push((tag::HULL, module.md_tuple(&fields)));
        }
        _ => {
            let sizes = [(tag::PAYLOAD_SIZE, function.payload_bytes), (tag::ATTRIBUTE_SIZE, function.attribute_bytes)];
            properties.extend(
                sizes.into_iter().filter(|&(_, bytes)| bytes != 0).map(|(tag, bytes)| (tag, module.md_i32(bytes))),
            );
        }
    }
    properties.extend(entry.entry.wave_size.map(
        |WaveSize { min, max, preferred }| match program.target.shader_model() {
            model if model < ShaderModel::V6_8 => (tag::WAVE_SIZE, module.md_i32s([min])),
            _ if min == max => (tag::WAVE_RANGE, module.md_i32s([min, 0, 0])),
            _ => (tag::WAVE_RANGE, module.md_i32s([min, max, preferred.unwrap_or(0)])),
        },
    ));
    if let Some(node) = &entry.node {
        nodes::add_properties(node, module, &mut properties);
        properties.extend(threads.map(|threads| (tag::THREADS, threads)));
    }
    let space = if program.is_library() { Some(0) } else { program.target.binding_space() };
    properties.extend(space.map(|space| (tag::BINDING_SPACE, module.md_i32s([space]))));
    properties
}
