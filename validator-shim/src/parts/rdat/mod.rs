//! What RDAT must hold, byte for byte. Subobjects exist nowhere else, so they are read from it and written again.

mod nodes;
mod stages;

use std::borrow::Cow;

use dixel_spec::{
    Coded,
    ray::PipelineFlags,
    rdat::{EntryFlags, NONE, Section, VERSION, subobject},
    triple::{Stage, ValidatorVersion},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fields, Parts, put};
use crate::{
    module::{FunctionId, GlobalId},
    shader::Entry,
};

/// A flag of a state object's configuration.
const ALLOWS_ADDITIONS: u32 = 4;

fn section(part: &[u8], wanted: Section) -> Option<Fields<'_>> {
    let mut offsets = Fields(part).at(4)?;
    for _ in 0..offsets.word()? {
        let mut section = Fields(part).at(offsets.word()?)?;
        let [kind, size] = section.words()?;
        if kind == wanted as u32 {
            return section.bytes(size as usize).map(Fields);
        }
    }
    None
}

/// Each one's kind, name and four fields.
fn subobjects(part: &[u8]) -> impl Iterator<Item = [u32; 6]> {
    let mut records = section(part, Section::Subobjects).and_then(|table| table.at(8));
    std::iter::from_fn(move || records.as_mut()?.words())
}

pub fn has_tier_1_1_subobject(part: &[u8]) -> bool {
    subobjects(part).any(|[kind, _, flags, ..]| {
        kind == subobject::PIPELINE_CONFIG_1 || kind == subobject::STATE_OBJECT_CONFIG && flags & ALLOWS_ADDITIONS != 0
    })
}

/// Runs of bytes, each stored once.
#[derive(Default)]
struct Pool<'a> {
    bytes: Vec<u8>,
    offsets: FxHashMap<Cow<'a, [u8]>, u32>,
}

impl<'a> Pool<'a> {
    fn add(&mut self, item: impl Into<Cow<'a, [u8]>>, end: &[u8]) -> u32 {
        *self.offsets.entry(item.into()).or_insert_with_key(|item| {
            let offset = self.bytes.len() as u32;
            self.bytes.extend(item.iter().chain(end));
            offset
        })
    }
}

#[derive(Default)]
struct Pools<'a> {
    strings: Pool<'a>,
    indices: Pool<'a>,
    bytes: Pool<'a>,
}

impl<'a> Pools<'a> {
    fn string(&mut self, text: &'a [u8]) -> u32 {
        self.strings.add(text, &[0])
    }

    fn list(&mut self, items: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        put(&mut bytes, [items.len() as u32].iter().chain(items).copied());
        self.indices.add(bytes, &[]) / 4
    }

    fn optional_list(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    /// `budget` bounds the reading, since records may point to the same long things again and again.
    fn subobject(&mut self, part: &'a [u8], record: [u32; 6], budget: &mut usize) -> Option<[u32; 6]> {
        use subobject::*;
        let [kind, name, first, second, third, fourth] = record;
        let strings = section(part, Section::Strings)?;
        let mut spend =
            |bytes: &'a [u8]| budget.checked_sub(bytes.len() + 1).map(|rest| *budget = rest).map(|()| bytes);
        let mut string = |offset| Some(self.string(spend(strings.at(offset)?.string()?)?));
        let name = string(name)?;
        let fields = match kind {
            STATE_OBJECT_CONFIG if first < 8 => [first, 0, 0, 0],
            PIPELINE_CONFIG => [first, 0, 0, 0],
            SHADER_CONFIG => [first, second, 0, 0],
            PIPELINE_CONFIG_1 if PipelineFlags::from_bits(second).is_some() => [first, second, 0, 0],
            HIT_GROUP if first < 2 => [first, string(second)?, string(third)?, string(fourth)?],
            ASSOCIATION => {
                let (target, mut list) = (string(first)?, section(part, Section::Indices)?.at(second.checked_mul(4)?)?);
                let exports = (0..list.word()?).map(|_| string(list.word()?)).collect::<Option<Vec<_>>>()?;
                [target, self.list(&exports), 0, 0]
            }
            GLOBAL_ROOT_SIGNATURE | LOCAL_ROOT_SIGNATURE if second > 0 => {
                let bytes = section(part, Section::Bytes)?.at(first)?.bytes(second as usize)?;
                [self.bytes.add(spend(bytes)?, &[]), second, 0, 0]
            }
            _ => return None,
        };
        Some([kind, name, fields[0], fields[1], fields[2], fields[3]])
    }
}

/// Records of one length. Equal ones share an index.
#[derive(Default)]
struct Records {
    words: Vec<u32>,
    indices: FxHashMap<Vec<u32>, u32>,
}

impl Records {
    fn add(&mut self, record: impl Into<Vec<u32>>) -> u32 {
        let next = self.indices.len() as u32;
        *self.indices.entry(record.into()).or_insert_with_key(|record| {
            self.words.extend(record);
            next
        })
    }

    fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Some(length) = self.words.len().checked_div(self.indices.len()) {
            put(&mut bytes, [self.indices.len() as u32, 4 * length as u32]);
            put(&mut bytes, self.words);
        }
        bytes
    }
}

/// What the last word of a function's record points into.
#[derive(Default)]
struct Details {
    nodes: nodes::Tables,
    stages: stages::Tables,
}

fn table<const N: usize>(records: &[[u32; N]], words: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    if !records.is_empty() {
        put(&mut bytes, [records.len() as u32, 4 * words as u32]);
        put(&mut bytes, records.iter().flat_map(|record| &record[..words]).copied());
    }
    bytes
}

impl<'a> Parts<'a> {
    /// `None` if the subobjects of the given part are malformed.
    pub(super) fn runtime_data(&self, part: &'a [u8]) -> Option<Vec<u8>> {
        let mut pools = Pools::default();
        pools.string(b"");
        let resources = self.resource_records(&mut pools);
        let mut details = Details::default();
        let functions = self.function_records(&mut pools, &mut details);

        let (mut budget, mut names) = ((1 << 20) + 16 * part.len(), FxHashSet::default());
        let may_have_subobjects = self.shader.follows(ValidatorVersion::V1_4)
            && Fields(part).words().is_some_and(|[_, sections]| sections <= 20);
        let records = subobjects(part).filter(|_| may_have_subobjects);
        let records =
            records.map(|record| pools.subobject(part, record, &mut budget).filter(|record| names.insert(record[1])));
        let subobjects = records.collect::<Option<Vec<_>>>()?;

        let mut sections = vec![
            (Section::Strings, pools.strings.bytes),
            (Section::Resources, table(&resources, 8)),
            (Section::Functions, table(&functions, if self.shader.follows(ValidatorVersion::V1_8) { 13 } else { 11 })),
            (Section::Indices, pools.indices.bytes),
            (Section::Bytes, pools.bytes.bytes),
            (Section::Subobjects, table(&subobjects, 6)),
        ];
        sections.extend(details.nodes.into_sections().chain(details.stages.into_sections()));
        sections.retain(|(_, bytes)| !bytes.is_empty());
        let (mut header, mut body) = (Vec::new(), Vec::new());
        put(&mut header, [VERSION, sections.len() as u32]);
        for (section, bytes) in &sections {
            put(&mut header, [(8 + 4 * sections.len() + body.len()) as u32]);
            put(&mut body, [*section as u32, bytes.len().next_multiple_of(4) as u32]);
            body.extend(bytes);
            body.resize(body.len().next_multiple_of(4), 0);
        }
        Some([header, body].concat())
    }

    fn resource_records(&self, pools: &mut Pools<'a>) -> Vec<[u32; 8]> {
        let records = self.shader.all_resources().map(|found| {
            let is_wide = self.has_atomic_64(found);
            let traits =
                [found.is_coherent, found.has_counter, found.is_ordered, false, is_wide, found.is_reorder_coherent];
            let flags = traits.iter().rev().fold(0, |flags, &is_set| flags << 1 | u32::from(is_set));
            let (class, kind) = (found.class, found.kind);
            [
                class.code(),
                kind.code(),
                found.id,
                found.space,
                found.register,
                found.last_register(),
                pools.string(found.name),
                flags,
            ]
        });
        records.collect()
    }

    fn function_records(&self, pools: &mut Pools<'a>, details: &mut Details) -> Vec<[u32; 13]> {
        let module = self.module;
        let name_of = |function: FunctionId| &module[module[function].name];
        let is_import = |&function: &FunctionId| {
            module[function].is_declaration
                && !name_of(function).starts_with(b"dx.op.")
                && !name_of(function).starts_with(b"llvm.")
        };
        let imports: FxHashMap<_, _> =
            module.function_ids().filter(is_import).map(|id| (id, pools.string(name_of(id)))).collect();
        let resources: FxHashMap<_, _> =
            self.shader.all_resources().zip(0..).map(|(found, index)| (found.global, index)).collect();
        let entries: FxHashMap<_, _> = self.shader.entries.iter().map(|entry| (entry.function, entry)).collect();

        let records = module.definitions().map(|function| {
            let (symbol, entry, needs) =
                (name_of(function), entries.get(&function), self.findings.needs[function.index()]);
            let name = symbol.strip_prefix(b"\x01?").and_then(|rest| rest.split(|&byte| byte == b'@').next());
            let globals = self.findings.globals[function.index()].iter();
            let mut used: Vec<u32> = globals.filter_map(|&global| resources.get(&Some(global)).copied()).collect();
            used.sort_unstable();
            let callees = self.findings.callees[function.index()].iter();
            let imported: Vec<u32> = callees.filter_map(|callee| imports.get(callee).copied()).collect();
            let stage = entry.map_or(Stage::Library, |entry| entry.stage);
            let [payload, attributes] = entry.map_or([0; 2], |entry| ray_sizes(entry));
            let (features, model) = (needs.flags.features().bits(), needs.first_model);
            let lanes = entry.and_then(|entry| entry.wave_lanes()).map_or(0, |[least, most]| least | most << 8);
            let mut record = [
                pools.string(symbol),
                pools.string(name.unwrap_or(symbol)),
                pools.optional_list(&used),
                pools.optional_list(&imported),
                stage.code(),
                payload,
                attributes,
                features as u32,
                (features >> 32) as u32,
                needs.stages.into(),
                stage.code() << 16 | u32::from(model.major() << 4 | model.minor()),
                lanes,
                NONE,
            ];
            let [.., flags, index] = &mut record;
            match entry {
                Some(Entry { node: Some(node), .. }) => {
                    *flags |= if node.is_program_entry { EntryFlags::PROGRAM_ENTRY.bits() } else { 0 };
                    *index = details.nodes.add(node, self.groupshared_bytes_of(function), pools);
                }
                Some(entry) if self.shader.follows(ValidatorVersion::V1_9) => {
                    *flags |= stages::flags(entry, needs.flags).bits();
                    *index = details.stages.add(entry, || self.groupshared_bytes_of(function), pools);
                }
                _ => {}
            }
            record
        });
        records.collect()
    }

    /// The size of the groupshared variables that a function or its callees use.
    fn groupshared_bytes_of(&self, function: FunctionId) -> u32 {
        let findings = self.findings;
        if findings.groupshared_bytes == 0 {
            return 0;
        }
        let (mut reached, mut globals) = (FxHashSet::from_iter([function]), FxHashSet::<GlobalId>::default());
        let mut pending = vec![function];
        while let Some(function) = pending.pop() {
            globals.extend(&findings.globals[function.index()]);
            pending.extend(findings.callees[function.index()].iter().filter(|&&callee| reached.insert(callee)));
        }
        globals.iter().map(|global| findings.shared_sizes[global.index()] as u32).fold(0, u32::wrapping_add)
    }
}

fn ray_sizes(entry: &Entry) -> [u32; 2] {
    match entry.stage {
        Stage::AnyHit | Stage::ClosestHit => [entry.payload_bytes, entry.attribute_bytes],
        Stage::Miss | Stage::Callable => [entry.payload_bytes, 0],
        _ => [0; 2],
    }
}
