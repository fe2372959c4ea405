//! RDAT: a library's resources, functions, nodes and subobjects.
//!
//! The validator rebuilds this part and compares bytes, so the order in which strings are added matters.

mod nodes;
mod stages;

use dixel_spec::{
    Coded,
    flags::Features,
    node::Node,
    rdat::{EntryFlags, NONE, Section, VERSION, subobject},
    root_signature::{RootFlags, RootSignature},
    subobject::Subobject,
    triple::{ShaderModel, Stage, Stages, Target, ValidatorVersion},
};

pub use nodes::read_nodes;
use rustc_hash::FxHashMap;

use crate::{
    bytes::{Append, Reader, Result},
    program::{split_version_word, version_word},
    psv::{PipelineState, Resource, binding_between},
    reflection::{BoundResource, Export},
    root_signature,
};

pub struct Function<'a> {
    pub symbol: &'a str,
    pub name: &'a str,
    /// [`Stage::Library`] for a function that is no entry point.
    pub stage: Stage,
    /// Ascending indices into the library's resources.
    pub resources: &'a [u32],
    /// Ascending indices into the library's imports.
    pub imports: &'a [u32],
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    pub features: Features,
    pub allowed_stages: Stages,
    pub first_model: ShaderModel,
    pub wave_lanes: Option<(u32, u32)>,
    pub node: Option<&'a Node>,
    /// For an entry point that is neither a node nor for ray tracing. Its resources and dependencies are not read.
    pub pipeline: Option<&'a PipelineState<'a>>,
    /// Of the variables that the function or its callees use.
    pub groupshared_bytes: u32,
}

/// Stores each distinct run of bytes once.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn add(&mut self, item: Vec<u8>) -> u32 {
        *self.offsets.entry(item).or_insert_with_key(|item| {
            self.bytes.extend(item);
            (self.bytes.len() - item.len()) as u32
        })
    }
}

/// Records of one size, each stored once.
#[derive(Default)]
struct Table {
    records: Pool,
    stride: u32,
}

impl Table {
    fn add(&mut self, record: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        bytes.words(record);
        self.stride = bytes.len() as u32;
        self.records.add(bytes) / self.stride
    }

    fn into_bytes(self) -> Vec<u8> {
        let mut out = Vec::new();
        if let Some(count) = (self.records.bytes.len() as u32).checked_div(self.stride) {
            out.words(&[count, self.stride]);
            out.extend(self.records.bytes);
        }
        out
    }
}

#[derive(Default)]
struct Pools {
    strings: Pool,
    indices: Pool,
    bytes: Pool,
    nodes: nodes::Tables,
    stages: stages::Tables,
}

impl Pools {
    fn string(&mut self, text: &str) -> u32 {
        self.strings.add([text.as_bytes(), &[0]].concat())
    }

    fn array(&mut self, items: &[u32]) -> u32 {
        let mut array = Vec::new();
        array.word(items.len() as u32);
        array.words(items);
        self.indices.add(array) / 4
    }

    fn resource(&mut self, resource: &Resource) -> Vec<u32> {
        let flags = u32::from(resource.globally_coherent)
            | u32::from(resource.has_counter) << 1
            | u32::from(resource.rasterizer_ordered) << 2
            | u32::from(resource.uses_atomic_int64) << 4
            | u32::from(resource.reorder_coherent) << 5;
        let (binding, name) = (resource.binding, self.string(resource.name));
        let (class, kind) = (resource.class.code(), resource.kind.code());
        vec![class, kind, resource.id, binding.space(), binding.register(), binding.last_register(), name, flags]
    }

    fn function(&mut self, function: &Function, imports: &[u32], target: Target) -> Vec<u32> {
        let known_stages = match target {
            _ if target.follows(ValidatorVersion::V1_8) => 16,
            _ if target.follows(ValidatorVersion::V1_5) => 15,
            _ => 13,
        };
        let called: Vec<_> = function.imports.iter().map(|&index| imports[index as usize]).collect();
        let mut record = vec![
            self.string(function.symbol),
            self.string(function.name),
            if function.resources.is_empty() { NONE } else { self.array(function.resources) },
            if called.is_empty() { NONE } else { self.array(&called) },
            function.stage.code(),
            function.payload_bytes,
            function.attribute_bytes,
            function.features.bits() as u32,
            (function.features.bits() >> 32) as u32,
            u32::from(function.allowed_stages.bits()) & ((1 << known_stages) - 1),
            version_word(function.stage, function.first_model),
        ];
        if target.follows(ValidatorVersion::V1_8) {
            let lanes = function.wave_lanes.map_or(0, |(min, max)| min | max << 8);
            let mut flags = EntryFlags::empty();
            let details = match (function.node, function.pipeline) {
                (Some(node), _) => {
                    flags.set(EntryFlags::PROGRAM_ENTRY, node.is_program_entry);
                    self.node(node, function.groupshared_bytes)
                }
                (_, Some(pipeline)) if target.follows(ValidatorVersion::V1_9) => {
                    flags = stages::flags(pipeline);
                    self.stage(function, pipeline)
                }
                _ => NONE,
            };
            record.extend([lanes | flags.bits(), details]);
        }
        record
    }

    fn root_signature(&mut self, signature: &RootSignature, flags: RootFlags) -> [u32; 4] {
        let mut bytes = Vec::new();
        root_signature::write(&mut bytes, &signature.clone().with_flags(signature.flags | flags));
        let size = bytes.len() as u32;
        [self.bytes.add(bytes), size, 0, 0]
    }

    fn subobject(&mut self, name: &str, subobject: &Subobject) -> Vec<u32> {
        use subobject::*;
        let name = self.string(name);
        let (kind, fields) = match *subobject {
            Subobject::StateObjectConfig { flags } => (STATE_OBJECT_CONFIG, [flags, 0, 0, 0]),
            Subobject::GlobalRootSignature(ref signature) => {
                (GLOBAL_ROOT_SIGNATURE, self.root_signature(signature, RootFlags::empty()))
            }
            Subobject::LocalRootSignature(ref signature) => {
                (LOCAL_ROOT_SIGNATURE, self.root_signature(signature, RootFlags::LOCAL))
            }
            Subobject::Association { ref subobject, ref exports } => {
                let subobject = self.string(subobject);
                let exports: Vec<_> = exports.iter().map(|export| self.string(export)).collect();
                (ASSOCIATION, [subobject, self.array(&exports), 0, 0])
            }
            Subobject::ShaderConfig { max_payload_bytes, max_attribute_bytes } => {
                (SHADER_CONFIG, [max_payload_bytes, max_attribute_bytes, 0, 0])
            }
            Subobject::PipelineConfig { max_recursion, flags: None } => (PIPELINE_CONFIG, [max_recursion, 0, 0, 0]),
            Subobject::HitGroup { kind, ref any_hit, ref closest_hit, ref intersection } => {
                (HIT_GROUP, [kind.code(), self.string(any_hit), self.string(closest_hit), self.string(intersection)])
            }
            Subobject::PipelineConfig { max_recursion, flags: Some(flags) } => {
                (PIPELINE_CONFIG_1, [max_recursion, flags, 0, 0])
            }
            _ => unreachable!("this crate is released together with the list of subobjects"),
        };
        [kind, name].into_iter().chain(fields).collect()
    }
}

fn table(records: impl Iterator<Item = Vec<u32>>) -> Vec<u8> {
    let records: Vec<_> = records.collect();
    let mut out = Vec::new();
    if let Some(first) = records.first() {
        out.words(&[records.len() as u32, 4 * first.len() as u32]);
        records.iter().for_each(|record| out.words(record));
    }
    out
}

/// `resources` run constant buffers, samplers, SRVs, then UAVs.
pub fn write(
    out: &mut Vec<u8>,
    resources: &[Resource],
    imports: &[&str],
    functions: &[Function],
    subobjects: &[(String, Subobject)],
    target: Target,
) {
    let mut pools = Pools::default();
    pools.string("");
    let resources = table(resources.iter().map(|resource| pools.resource(resource)));
    let imports: Vec<_> = imports.iter().map(|symbol| pools.string(symbol)).collect();
    let functions = table(functions.iter().map(|function| pools.function(function, &imports, target)));
    let subobjects = table(subobjects.iter().map(|(name, subobject)| pools.subobject(name, subobject)));
    let mut sections = vec![
        (Section::Strings, pools.strings.bytes),
        (Section::Resources, resources),
        (Section::Functions, functions),
        (Section::Indices, pools.indices.bytes),
        (Section::Bytes, pools.bytes.bytes),
        (Section::Subobjects, subobjects),
    ];
    sections.extend(pools.nodes.into_sections());
    sections.extend(pools.stages.into_sections());
    sections.retain(|(_, bytes)| !bytes.is_empty());

    let start = out.len();
    out.words(&[VERSION, sections.len() as u32]);
    out.resize(out.len() + 4 * sections.len(), 0);
    for (index, (section, mut bytes)) in sections.into_iter().enumerate() {
        out.patch_word(start + 8 + 4 * index, (out.len() - start) as u32);
        bytes.pad_since(0);
        out.words(&[section as u32, bytes.len() as u32]);
        out.extend(bytes);
    }
}

#[derive(Default)]
pub(crate) struct Summary {
    pub resources: Vec<BoundResource>,
    pub exports: Vec<Export>,
    pub subobjects: Vec<String>,
}

fn find_section<'a>(part: Reader<'a>, wanted: Section) -> Result<Option<Reader<'a>>> {
    let mut offsets = part.at(4);
    for _ in 0..offsets.word()? {
        let mut section = part.at(offsets.word()?);
        let [kind, size] = section.words()?;
        if kind == wanted as u32 {
            return section.section(size).map(Some);
        }
    }
    Ok(None)
}

fn read_table<const N: usize, T>(
    part: Reader,
    section: Section,
    mut read: impl FnMut([u32; N]) -> Result<T>,
) -> Result<Vec<T>> {
    let Some(mut table) = find_section(part, section)? else { return Ok(Vec::new()) };
    let [count, stride] = table.words()?;
    (0..count).map(|_| read(table.section(stride)?.words()?)).collect()
}

/// Functions can share a list of resources, so a small part could stand for any number of uses.
const MAX_USES: u32 = 1 << 24;

/// Reads the lists of the resources that functions use.
struct UseReader<'a> {
    part: Reader<'a>,
    indices: Option<Reader<'a>>,
    budget: u32,
}

impl UseReader<'_> {
    fn read(&mut self, position: u32, resource_count: usize) -> Result<Vec<usize>> {
        if position == NONE {
            return Ok(Vec::new());
        }
        let part = self.part;
        let mut list = self.indices.ok_or_else(|| part.damaged("it has no indices"))?.at(position.saturating_mul(4));
        let count = list.word()?;
        let too_many = || part.damaged(format_args!("its functions use resources more than {MAX_USES} times"));
        self.budget = self.budget.checked_sub(count).ok_or_else(too_many)?;
        let next = |_| match list.word()? as usize {
            resource if resource < resource_count => Ok(resource),
            _ => Err(list.damaged("a function uses a resource that is not listed")),
        };
        (0..count).map(next).collect()
    }
}

pub(crate) fn read(part: Reader) -> Result<Summary> {
    let strings = find_section(part, Section::Strings)?.ok_or_else(|| part.damaged("it has no strings"))?;
    let string = |offset| strings.at(offset).string().map(str::to_owned);
    let resources = read_table(part, Section::Resources, |[class, kind, _, space, first, last, name]| {
        Ok(BoundResource {
            name: Some(string(name)?),
            class: part.decode(class, "resource class")?,
            kind: Some(part.decode(kind, "resource kind")?),
            binding: binding_between(&part, space, first, last)?,
        })
    })?;
    let mut uses = UseReader { part, indices: find_section(part, Section::Indices)?, budget: MAX_USES };
    let exports = read_table(part, Section::Functions, |record: [u32; 11]| {
        let [symbol, name, used, _, _, payload_bytes, attribute_bytes, low, high, _, version] = record;
        let (stage, first_model) = split_version_word(&part, version)?;
        Ok(Export {
            name: string(name)?,
            symbol: string(symbol)?,
            stage: (stage != Stage::Library).then_some(stage),
            first_model,
            payload_bytes,
            attribute_bytes,
            features: Features::from_bits(u64::from(high) << 32 | u64::from(low)),
            resources: uses.read(used, resources.len())?,
        })
    })?;
    let subobjects = read_table(part, Section::Subobjects, |[_, name]| string(name))?;
    Ok(Summary { resources, exports, subobjects })
}
