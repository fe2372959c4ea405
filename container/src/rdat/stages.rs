//! The tables that validator 1.9 adds to RDAT for the entry points of the older stages.
//!
//! They have room for dependencies between signatures, which are left empty.

use dixel_spec::{
    Coded,
    rdat::{EntryFlags, NONE, STAGE_SECTIONS, Section},
};

use super::{Function, Pools, Table};
use crate::{
    psv::{PipelineState, StageState},
    signature::Element,
};

#[derive(Default)]
pub(super) struct Tables {
    elements: Table,
    stages: [Table; STAGE_SECTIONS.len()],
}

impl Tables {
    pub fn into_sections(self) -> impl Iterator<Item = (Section, Vec<u8>)> {
        let stages = STAGE_SECTIONS.into_iter().zip(self.stages).map(|((_, section), table)| (section, table));
        [(Section::Elements, self.elements)]
            .into_iter()
            .chain(stages)
            .map(|(section, table)| (section, table.into_bytes()))
    }
}

pub(super) fn flags(pipeline: &PipelineState) -> EntryFlags {
    let mut flags = EntryFlags::empty();
    flags.set(EntryFlags::USES_VIEW_ID, pipeline.uses_view_id);
    match pipeline.stage {
        StageState::Hull { .. } => {}
        StageState::Pixel => {
            flags.set(EntryFlags::WRITES_DEPTH, pipeline.writes_depth());
            flags.set(EntryFlags::PER_SAMPLE, pipeline.runs_per_sample());
        }
        _ => flags.set(EntryFlags::WRITES_POSITION, pipeline.writes_position()),
    }
    flags
}

fn bytes(bytes: [u32; 4]) -> u32 {
    u32::from_le_bytes(bytes.map(|byte| byte as u8))
}

impl Pools {
    fn element(&mut self, element: &Element) -> u32 {
        // An element with no place has all ones for its row and column.
        let (row, column) = element.start.map_or((u8::MAX, 3), |start| (start.row, start.column));
        let interpolation = element.interpolation.map_or(0, |mode| mode as u8);
        let shape = (element.columns - 1) | column << 2 | element.stream << 4;
        let record = [
            self.string(element.name),
            self.array(&Vec::from_iter(element.indices())),
            u32::from_le_bytes([element.kind as u8, element.component as u8, interpolation, row]),
            // A library does not say which columns it uses.
            u32::from_le_bytes([shape, element.dynamically_indexed << 4, 0, 0]),
        ];
        self.stages.elements.add(&record)
    }

    /// A record that starts with signatures and goes on with so many empty tables of dependencies.
    fn signatures(&mut self, signatures: &[&[Element]], dependencies: usize) -> Vec<u32> {
        let mut record = Vec::new();
        for signature in signatures {
            let elements: Vec<_> = signature.iter().map(|element| self.element(element)).collect();
            record.push(self.array(&elements));
        }
        record.resize(record.len() + 2 * dependencies, 0);
        record
    }

    pub(super) fn stage(&mut self, function: &Function, pipeline: &PipelineState) -> u32 {
        let Some(table) = STAGE_SECTIONS.iter().position(|&(stage, _)| stage == function.stage) else { return NONE };
        let all = [pipeline.inputs, pipeline.outputs, pipeline.patch_or_primitive];
        let mut record = match pipeline.stage {
            StageState::Pixel => self.signatures(&all[..2], 0),
            StageState::Vertex => self.signatures(&all[..2], 1),
            StageState::Geometry { .. } => self.signatures(&all[..2], 2),
            StageState::Domain { .. } => self.signatures(&all, 3),
            StageState::Hull { .. } => self.signatures(&all, 4),
            StageState::Mesh { .. } => self.signatures(&all[1..], 2),
            StageState::Compute | StageState::Amplification { .. } => Vec::new(),
        };
        if pipeline.threads != [0; 3] {
            record.extend([self.array(&pipeline.threads), function.groupshared_bytes]);
        }
        match pipeline.stage {
            StageState::Pixel | StageState::Vertex | StageState::Compute => {}
            StageState::Geometry { input, output, max_vertices, .. } => {
                let streams = pipeline.outputs.iter().fold(0, |streams, element| streams | 1 << element.stream);
                record.push(bytes([input.code(), output.code(), max_vertices, streams]));
            }
            StageState::Domain { input_points, domain } => record.push(bytes([input_points, domain.code(), 0, 0])),
            StageState::Hull { input_points, output_points, domain, output } => {
                record.push(bytes([input_points, output_points, domain.code(), output.code()]));
            }
            StageState::Mesh { payload_bytes, max_vertices, max_primitives, topology, .. } => {
                record.extend([0, payload_bytes, max_vertices | max_primitives << 16, topology.code()]);
            }
            StageState::Amplification { payload_bytes } => record.push(payload_bytes),
        }
        self.stages.stages[table].add(&record)
    }
}
