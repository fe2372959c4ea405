//! PSV0: what the runtime checks a pipeline against without reading bitcode.

mod dependencies;

pub use dependencies::{Dependencies, DependencyTable, ScalarSet};
use dixel_spec::{
    Coded,
    pipeline::{GeometryOutput, InputPrimitive, MeshTopology, TessellatorDomain, TessellatorOutput},
    resource::{Binding, ResourceClass, ResourceKind},
    semantic::{Interpolation, SemanticKind},
    triple::{Stage, Target, ValidatorVersion},
};

use crate::{
    bytes::{Append, Reader, Result},
    reflection::BoundResource,
    signature::{Element, register_type, rows_used},
};

pub const STREAMS: u8 = 4;
const ELEMENT_SIZE: u32 = 16;
const THREADS_OFFSET: u32 = 36;
const ENTRY_NAME_OFFSET: u32 = 48;

pub struct PipelineState<'a> {
    pub entry_name: &'a str,
    pub stage: StageState,
    pub threads: [u32; 3],
    pub wave_lanes: Option<(u32, u32)>,
    pub uses_view_id: bool,
    /// Constant buffers, samplers, SRVs, then UAVs.
    pub resources: &'a [Resource<'a>],
    pub inputs: &'a [Element<'a>],
    pub outputs: &'a [Element<'a>],
    pub patch_or_primitive: &'a [Element<'a>],
    pub dependencies: &'a Dependencies,
}

#[derive(Clone, Copy)]
pub enum StageState {
    Vertex,
    Pixel,
    Compute,
    Hull { input_points: u32, output_points: u32, domain: TessellatorDomain, output: TessellatorOutput },
    Domain { input_points: u32, domain: TessellatorDomain },
    Geometry { input: InputPrimitive, output: GeometryOutput, streams: u8, max_vertices: u32 },
    Mesh { groupshared_bytes: u32, payload_bytes: u32, max_vertices: u32, max_primitives: u32, topology: MeshTopology },
    Amplification { payload_bytes: u32 },
}

/// A resource that the code uses, as PSV0 and RDAT record it.
#[derive(Clone, Copy, Debug)]
pub struct Resource<'a> {
    pub name: &'a str,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// Its number among the resources of its class.
    pub id: u32,
    pub binding: Binding,
    pub has_counter: bool,
    pub globally_coherent: bool,
    pub reorder_coherent: bool,
    pub rasterizer_ordered: bool,
    pub uses_atomic_int64: bool,
}

/// How many rows each signature takes up.
#[derive(Clone, Copy)]
struct Rows {
    inputs: u8,
    outputs: [u8; STREAMS as usize],
    patch_or_primitive: u8,
}

/// The name that an element has in the string table. A system value is known by its kind.
fn listed_name<'a>(element: &Element<'a>) -> Option<&'a str> {
    (element.kind == SemanticKind::Arbitrary).then_some(element.name)
}

/// Where an element's semantic indices stand in a row in a table of them.
fn find_indices(table: &[u8], element: &Element) -> Option<usize> {
    let (table, run) = (table.as_chunks().0, element.indices());
    table.windows(run.len()).position(|window| window.iter().zip(run.clone()).all(|(&it, own)| it == own.to_le_bytes()))
}

fn element_record(element: &Element, name: u32, first_index: u32, target: Target) -> [u32; 4] {
    const ALLOCATED: u8 = 0x40;
    let (row, column) = element.start.map_or((0, 0), |start| (start.row, ALLOCATED | start.column << 4));
    let shape = [element.rows, row, element.columns | column, element.kind as u8];
    let interpolation = element.interpolation.map_or(0, |mode| mode as u8);
    let indexing = element.dynamically_indexed | element.stream << 4;
    let traits = [register_type(element.component, target) as u8, interpolation, indexing, 0];
    [name, first_index, u32::from_le_bytes(shape), u32::from_le_bytes(traits)]
}

impl PipelineState<'_> {
    pub fn write(&self, out: &mut Vec<u8>, target: Target) {
        let has_signatures = target.follows(ValidatorVersion::V1_1);
        let has_kinds = target.follows(ValidatorVersion::V1_6);
        let has_entry_name = target.follows(ValidatorVersion::V1_8);
        let rows = Rows {
            inputs: rows_used(self.inputs)[0],
            outputs: rows_used(self.outputs),
            patch_or_primitive: rows_used(self.patch_or_primitive)[0],
        };

        let info_start = out.len() + 4;
        out.word(0);
        out.fields(self.stage_words());
        let (min_lanes, max_lanes) = self.wave_lanes.unwrap_or((0, u32::MAX));
        out.fields([min_lanes, max_lanes]);
        if has_signatures {
            self.write_signature_counts(out, rows, target.stage());
        }
        if has_kinds {
            out.fields(self.threads);
        }
        if has_entry_name {
            // It follows the empty string and the names of the elements.
            out.word(self.elements().filter_map(listed_name).fold(1, |end, name| end + name.len() as u32 + 1));
        }
        out.patch_word(info_start - 4, (out.len() - info_start) as u32);

        let record_words = if has_kinds { 6 } else { 4 };
        out.word(self.resources.len() as u32);
        if !self.resources.is_empty() {
            out.word(4 * record_words as u32);
            self.resources.iter().for_each(|resource| out.words(&resource_record(resource)[..record_words]));
        }
        if has_signatures {
            self.write_strings(out, has_entry_name);
            self.write_elements(out, target);
            self.write_dependencies(out, rows);
        }
    }

    fn elements(&self) -> impl Iterator<Item = &Element<'_>> {
        self.inputs.iter().chain(self.outputs).chain(self.patch_or_primitive)
    }

    pub(crate) fn writes_position(&self) -> bool {
        self.outputs.iter().any(|element| element.kind == SemanticKind::Position)
    }

    pub(crate) fn writes_depth(&self) -> bool {
        self.outputs.iter().any(|element| element.kind.is_depth())
    }

    pub(crate) fn runs_per_sample(&self) -> bool {
        self.inputs.iter().any(|element| {
            element.kind == SemanticKind::SampleIndex
                || matches!(element.interpolation, Some(Interpolation::PerspectiveSample | Interpolation::LinearSample))
        })
    }

    fn stage_words(&self) -> [u32; 4] {
        let position = self.writes_position().into();
        match self.stage {
            StageState::Compute => [0; 4],
            StageState::Vertex => [position, 0, 0, 0],
            StageState::Pixel => [u32::from(self.writes_depth()) | u32::from(self.runs_per_sample()) << 8, 0, 0, 0],
            StageState::Hull { input_points, output_points, domain, output } => {
                [input_points, output_points, domain.code(), output.code()]
            }
            StageState::Domain { input_points, domain } => [input_points, position, domain.code(), 0],
            StageState::Geometry { input, output, streams, .. } => {
                [input.code(), output.code(), streams.into(), position]
            }
            StageState::Mesh { groupshared_bytes, payload_bytes, max_vertices, max_primitives, .. } => {
                [groupshared_bytes, 0, payload_bytes, max_vertices | max_primitives << 16]
            }
            StageState::Amplification { payload_bytes } => [payload_bytes, 0, 0, 0],
        }
    }

    fn write_signature_counts(&self, out: &mut Vec<u8>, rows: Rows, stage: Stage) {
        out.extend([stage as u8, self.uses_view_id.into()]);
        let third_rows = rows.patch_or_primitive;
        out.extend(match self.stage {
            StageState::Geometry { max_vertices, .. } => (max_vertices as u16).to_le_bytes(),
            StageState::Mesh { topology, .. } => [third_rows, topology as u8],
            _ => [third_rows, 0],
        });
        out.extend([self.inputs, self.outputs, self.patch_or_primitive].map(|elements| elements.len() as u8));
        out.push(rows.inputs);
        out.extend(rows.outputs);
    }

    fn write_strings(&self, out: &mut Vec<u8>, has_entry_name: bool) {
        out.word(0);
        let start = out.len();
        out.push(0);
        self.elements().filter_map(listed_name).for_each(|name| out.zero_terminated(name));
        if has_entry_name {
            out.zero_terminated(self.entry_name);
        }
        out.pad_since(start);
        out.patch_word(start - 4, (out.len() - start) as u32);
    }

    /// The table of semantic indices, and then the records, which point into it and into the strings.
    fn write_elements(&self, out: &mut Vec<u8>, target: Target) {
        out.word(0);
        let start = out.len();
        for element in self.elements() {
            if find_indices(&out[start..], element).is_none() {
                element.indices().for_each(|index| out.word(index));
            }
        }
        let table = start..out.len();
        if table.is_empty() {
            return;
        }
        out.patch_word(start - 4, table.len() as u32 / 4);
        out.word(ELEMENT_SIZE);
        let mut next_name = 1;
        for element in self.elements() {
            let name = listed_name(element).map_or(0, |_| next_name);
            next_name += listed_name(element).map_or(0, |name| name.len() as u32 + 1);
            let first_index = find_indices(&out[table.clone()], element);
            let first_index = first_index.unwrap_or_else(|| unreachable!("the table has every element's indices"));
            out.fields(element_record(element, name, first_index as u32, target));
        }
    }

    fn write_dependencies(&self, out: &mut Vec<u8>, rows: Rows) {
        let scalars = |rows: u8| 4 * u32::from(rows);
        let (inputs, outputs, third) =
            (scalars(rows.inputs), rows.outputs.map(scalars), scalars(rows.patch_or_primitive));
        let has_third = matches!(self.stage, StageState::Hull { .. } | StageState::Mesh { .. });
        let last = has_third.then_some((&self.dependencies.inputs_to_patch_or_primitive, third));
        let tables = self.dependencies.inputs_to_outputs.iter().zip(outputs).chain(last);
        let push = &mut |word: u32| out.extend(word.to_le_bytes());
        if self.uses_view_id {
            tables.clone().for_each(|(table, sinks)| table.push_of_view_id(sinks, push));
        }
        tables.for_each(|(table, sinks)| table.push_of_sources(inputs, sinks, push));
        if let StageState::Domain { .. } = self.stage {
            self.dependencies.patch_to_outputs.push_of_sources(third, outputs[0], push);
        }
    }
}

/// PSV0's resource types from 1 up, each with the kind that it implies, if any.
const RESOURCE_TYPES: [(ResourceClass, Option<ResourceKind>); 9] = {
    use ResourceClass::*;
    use ResourceKind as K;
    [
        (Sampler, Some(K::Sampler)),
        (Cbv, Some(K::ConstantBuffer)),
        (Srv, None),
        (Srv, Some(K::RawBuffer)),
        (Srv, Some(K::StructuredBuffer)),
        (Uav, None),
        (Uav, Some(K::RawBuffer)),
        (Uav, Some(K::StructuredBuffer)),
        // With a counter.
        (Uav, Some(K::StructuredBuffer)),
    ]
};

fn resource_record(resource: &Resource) -> [u32; 6] {
    let implied = match resource.kind {
        ResourceKind::AccelerationStructure => Some(ResourceKind::RawBuffer),
        ResourceKind::TextureBuffer | ResourceKind::FeedbackTexture2D | ResourceKind::FeedbackTexture2DArray => None,
        kind => (!kind.is_typed()).then_some(kind),
    };
    let ty = RESOURCE_TYPES.iter().position(|&ty| ty == (resource.class, implied)).map_or(0, |index| index as u32 + 1);
    let binding = resource.binding;
    [
        ty + u32::from(resource.has_counter),
        binding.space(),
        binding.register(),
        binding.last_register(),
        resource.kind.code(),
        resource.uses_atomic_int64.into(),
    ]
}

/// What reflection takes from PSV0. Older layouts lack the optional fields.
#[derive(Default)]
pub(crate) struct Summary {
    pub threads: Option<[u32; 3]>,
    pub entry_name: Option<String>,
    pub resources: Vec<BoundResource>,
}

pub(crate) fn read(mut part: Reader) -> Result<Summary> {
    let info_size = part.word()?;
    let info = part.section(info_size)?;
    let count = part.word()?;
    let record_size = if count == 0 { 0 } else { part.word()? };
    let resources = (0..count).map(|_| {
        let mut record = part.section(record_size)?;
        let [ty, space, first, last] = record.words()?;
        let known = RESOURCE_TYPES.get(ty.wrapping_sub(1) as usize);
        let &(class, implied) = known.ok_or_else(|| part.damaged(format_args!("{ty} is not a known resource type")))?;
        let kind = record.word().ok().map(|code| part.decode(code, "resource kind")).transpose()?;
        let binding = binding_between(&part, space, first, last)?;
        Ok(BoundResource { name: None, class, kind: kind.or(implied), binding })
    });
    let resources = resources.collect::<Result<_>>()?;
    let entry_name = match info.at(ENTRY_NAME_OFFSET).word() {
        Ok(offset) => {
            let size = part.word()?;
            Some(part.section(size)?.at(offset).string()?.to_owned())
        }
        Err(_) => None,
    };
    let threads = info.at(THREADS_OFFSET).words().ok().filter(|&threads| threads != [0; 3]);
    Ok(Summary { threads, entry_name, resources })
}

pub(crate) fn binding_between(reader: &Reader, space: u32, first: u32, last: u32) -> Result<Binding> {
    let binding = Binding::new(space, first);
    if binding.is_automatic() {
        return Ok(binding.array(last.wrapping_sub(first).saturating_add(1)));
    }
    let span = last.checked_sub(first).ok_or_else(|| reader.damaged("a range of registers ends before it starts"))?;
    Ok(binding.array(if last == u32::MAX { Binding::UNBOUNDED } else { span + 1 }))
}
