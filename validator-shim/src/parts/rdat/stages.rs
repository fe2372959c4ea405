//! What RDAT must hold, from validator 1.9, of the entry points that are neither nodes nor for ray tracing.

use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    rdat::{EntryFlags, NONE, STAGE_SECTIONS, Section},
    semantic::SemanticKind,
    triple::Stage,
};

use super::{Pools, Records};
use crate::shader::{Element, Entry, Side, State};

pub(super) fn flags(entry: &Entry, needed: ShaderFlags) -> EntryFlags {
    let [inputs, outputs] = [Side::Input, Side::Output].map(|side| entry.signature(side));
    let has_position = outputs.iter().any(|element| element.kind == SemanticKind::Position);
    let is_pixel = entry.stage == Stage::Pixel;
    let mut flags = EntryFlags::empty();
    flags.set(EntryFlags::WRITES_POSITION, has_position && !is_pixel && entry.stage != Stage::Hull);
    flags.set(EntryFlags::WRITES_DEPTH, is_pixel && outputs.iter().any(|element| element.kind.is_depth()));
    flags.set(EntryFlags::PER_SAMPLE, is_pixel && inputs.iter().any(Element::is_per_sample));
    flags.set(EntryFlags::USES_VIEW_ID, needed.contains(ShaderFlags::VIEW_ID));
    flags
}

fn pack(bytes: [u32; 4]) -> u32 {
    u32::from_le_bytes(bytes.map(|byte| byte as u8))
}

#[derive(Default)]
pub(super) struct Tables {
    elements: Records,
    stages: [Records; STAGE_SECTIONS.len()],
}

impl Tables {
    pub fn into_sections(self) -> impl Iterator<Item = (Section, Vec<u8>)> {
        let sections = [Section::Elements].into_iter().chain(STAGE_SECTIONS.map(|(_, section)| section));
        sections.zip([self.elements].into_iter().chain(self.stages).map(Records::into_bytes))
    }

    fn signature<'a>(&mut self, elements: &[Element<'a>], pools: &mut Pools<'a>) -> u32 {
        let add = |element: &Element<'a>| {
            let (row, column) = element.start.unwrap_or((u32::MAX, u32::MAX));
            let shape = (element.columns - 1) & 3 | (column & 3) << 2 | (element.stream & 3) << 4;
            self.elements.add([
                pools.string(element.name),
                pools.list(&element.indices),
                pack([
                    element.kind.code(),
                    element.component.code(),
                    element.interpolation.map_or(0, Coded::code),
                    row,
                ]),
                pack([shape, element.usage_mask & 15 | element.dynamic_mask << 4, 0, 0]),
            ])
        };
        let indices: Vec<_> = elements.iter().map(add).collect();
        pools.list(&indices)
    }

    pub fn add<'a>(&mut self, entry: &Entry<'a>, groupshared_bytes: impl Fn() -> u32, pools: &mut Pools<'a>) -> u32 {
        let Some(table) = STAGE_SECTIONS.iter().position(|&(stage, _)| stage == entry.stage) else { return NONE };
        // After the signatures come words for their dependencies, which are left zero.
        let (sides, zeros) = match entry.stage {
            Stage::Pixel => (0..2, 0),
            Stage::Vertex => (0..2, 2),
            Stage::Geometry => (0..2, 4),
            Stage::Domain => (0..3, 6),
            Stage::Hull => (0..3, 8),
            Stage::Mesh => (1..3, 4),
            _ => (0..0, 0),
        };
        let mut record: Vec<_> =
            Side::ALL[sides].iter().map(|&side| self.signature(entry.signature(side), pools)).collect();
        record.extend(std::iter::repeat_n(0, zeros));
        if entry.has_group() {
            record.extend([pools.list(&entry.threads), groupshared_bytes()]);
        }
        match entry.state {
            State::None => record.extend((entry.stage == Stage::Amplification).then_some(entry.payload_bytes)),
            State::Geometry { input, output, max_vertices, .. } => {
                let streams =
                    entry.signature(Side::Output).iter().fold(0, |all, element| all | 1 << (element.stream & 7));
                record.push(pack([input, output.code(), max_vertices, streams]));
            }
            State::Domain { domain, input_points } => record.push(pack([input_points, domain.code(), 0, 0])),
            State::Hull { input_points, output_points, domain, output, .. } => {
                record.push(pack([input_points, output_points, domain.code(), output.code()]));
            }
            State::Mesh { max_vertices, max_primitives, topology } => {
                record.extend([0, entry.payload_bytes, max_vertices & 0xffff | max_primitives << 16, topology & 0xff]);
            }
        }
        self.stages[table].add(record)
    }
}
