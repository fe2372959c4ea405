//! PSV0. Its tables of strings and indices may be in any order, so it is read and not rebuilt.

use std::fmt::Display;

use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    resource::{ResourceClass, ResourceKind},
    semantic::SemanticKind,
    triple::{Stage, ValidatorVersion},
};

use super::{Fields, Parts, signature::register_type};
use crate::{
    fault::Fault,
    rule::{Container as Rules, Meta},
    shader::{Element, Entry, Resource, Side, State, rows_used},
};

const ELEMENT_BYTES: u32 = 16;

fn cut_short() -> Fault {
    Fault::new(Rules::ContentInvalid, "the PSV0 part ends too soon, or points outside itself")
}

/// A table that the part's records point into. Every item must be pointed to.
struct Table<'a> {
    bytes: Fields<'a>,
    is_used: Vec<bool>,
}

impl<'a> Table<'a> {
    fn read(part: &mut Fields<'a>, item_bytes: usize) -> Option<Self> {
        let count = part.word()?;
        let bytes = part.bytes((count as usize).checked_mul(item_bytes)?)?;
        Some(Self { bytes: Fields(bytes), is_used: vec![false; bytes.len()] })
    }

    fn take(&mut self, start: usize, length: usize) -> Option<&'a [u8]> {
        self.is_used.get_mut(start..)?.get_mut(..length)?.fill(true);
        Some(&self.bytes.0[start..][..length])
    }

    fn string(&mut self, offset: u32) -> Option<&'a [u8]> {
        self.take(offset as usize, self.bytes.at(offset)?.string()?.len())
    }
}

impl Parts<'_> {
    fn agree(&self, holds: bool, what: impl Display) {
        self.report.require(holds, Rules::ContentMatches, format_args!("PSV0 disagrees with the module on {what}"));
    }

    /// A count or size, without which the rest cannot be read.
    fn expect(&self, part: &mut Fields, expected: u32, what: &str) -> Result<(), Fault> {
        match part.word().ok_or_else(cut_short)? {
            found if found == expected => Ok(()),
            found => Err(Fault::new(Rules::ContentMatches, format_args!("PSV0 has {found} {what}, not {expected}"))),
        }
    }

    pub(super) fn pipeline_state(&self, data: &[u8]) -> Result<(), Fault> {
        let (shader, entry, part) = (self.shader, &self.shader.entries[0], &mut Fields(data));
        let info_words = match () {
            () if shader.follows(ValidatorVersion::V1_8) => 13,
            () if shader.follows(ValidatorVersion::V1_6) => 12,
            () if shader.follows(ValidatorVersion::V1_1) => 9,
            () => 6,
        };
        self.expect(part, 4 * info_words, "bytes of runtime information")?;
        for (expected, what) in self.runtime_information(entry).into_iter().take(info_words as usize) {
            self.agree(part.word().ok_or_else(cut_short)? == expected, what);
        }
        let entry_name =
            shader.follows(ValidatorVersion::V1_8).then(|| part.word().ok_or_else(cut_short)).transpose()?;
        self.bindings(part)?;
        if shader.follows(ValidatorVersion::V1_1) {
            self.names_and_elements(part, entry, entry_name)?;
            for expected in self.dependencies(entry)? {
                if part.word().ok_or_else(cut_short)? != expected {
                    return Err(Fault::new(Rules::ContentMatches, "PSV0's dependencies differ from `dx.viewIdState`"));
                }
            }
        }
        self.report.require(part.0.is_empty(), Rules::ContentInvalid, "the PSV0 part is too long");
        Ok(())
    }

    fn runtime_information(&self, entry: &Entry) -> [(u32, &'static str); 12] {
        let [inputs, outputs, third] = Side::ALL.map(|side| entry.signature(side));
        let pack = |bytes: [u32; 4]| u32::from_le_bytes(bytes.map(|byte| byte as u8));
        let has_position = outputs.iter().any(|element| element.kind == SemanticKind::Position).into();
        let stage = match (entry.state, entry.stage) {
            (State::Hull { input_points, output_points, domain, output, .. }, _) => {
                [input_points, output_points, domain.code(), output.code()]
            }
            (State::Domain { domain, input_points }, _) => [input_points, has_position, domain.code(), 0],
            (State::Geometry { input, output, streams, .. }, _) => [input, output.code(), streams, has_position],
            (State::Mesh { max_vertices, max_primitives, .. }, _) => {
                let counts = max_vertices & 0xffff | max_primitives << 16;
                [self.findings.groupshared_bytes as u32, 0, entry.payload_bytes, counts]
            }
            (_, Stage::Vertex) => [has_position, 0, 0, 0],
            (_, Stage::Amplification) => [entry.payload_bytes, 0, 0, 0],
            (_, Stage::Pixel) => {
                let has_depth = outputs.iter().any(|element| element.kind.is_depth());
                [pack([has_depth.into(), inputs.iter().any(Element::is_per_sample).into(), 0, 0]), 0, 0, 0]
            }
            _ => [0; 4],
        };
        let extra = match entry.state {
            State::Geometry { max_vertices, .. } => [max_vertices, max_vertices >> 8],
            State::Mesh { topology, .. } => [rows_used(third, 0), topology],
            _ => [rows_used(third, 0), 0],
        };
        let [least_lanes, most_lanes] = entry.wave_lanes().unwrap_or([0, u32::MAX]);
        let counts = [inputs.len() as u32, outputs.len() as u32, third.len() as u32, rows_used(inputs, 0)];
        let [state, waves, threads] = ["the stage's state", "the wave size", "the thread counts"];
        [
            (stage[0], state),
            (stage[1], state),
            (stage[2], state),
            (stage[3], state),
            (least_lanes, waves),
            (most_lanes, waves),
            (
                pack([entry.stage.code(), self.uses_view_id().into(), extra[0], extra[1]]),
                "the stage, or its use of views",
            ),
            (pack(counts), "the sizes of the signatures"),
            (pack([0, 1, 2, 3].map(|stream| rows_used(outputs, stream))), "the rows of outputs"),
            (entry.threads[0], threads),
            (entry.threads[1], threads),
            (entry.threads[2], threads),
        ]
    }

    fn uses_view_id(&self) -> bool {
        self.shader.flags.contains(ShaderFlags::VIEW_ID)
    }

    fn bindings(&self, part: &mut Fields) -> Result<(), Fault> {
        let (count, words) =
            (self.shader.all_resources().count(), if self.shader.follows(ValidatorVersion::V1_6) { 6 } else { 4 });
        self.expect(part, count as u32, "resources")?;
        if count > 0 {
            self.expect(part, 4 * words as u32, "bytes for a resource")?;
        }
        for resource in self.shader.all_resources() {
            let (space, first, last) = (resource.space, resource.register, resource.last_register());
            let expected = [
                resource_type(resource),
                space,
                first,
                last,
                resource.kind.code(),
                self.has_atomic_64(resource).into(),
            ];
            let found = part.bytes(4 * words).ok_or_else(cut_short)?;
            self.agree(found == &expected.map(u32::to_le_bytes).as_flattened()[..found.len()], resource);
        }
        Ok(())
    }

    pub(super) fn has_atomic_64(&self, resource: &Resource) -> bool {
        resource.class == ResourceClass::Uav && self.findings.has_atomic_64[resource.id as usize]
    }

    fn names_and_elements(&self, part: &mut Fields, entry: &Entry, entry_name: Option<u32>) -> Result<(), Fault> {
        let is_closed = |strings: &Table| {
            strings.bytes.0.len().is_multiple_of(4) && strings.bytes.0.last().is_none_or(|&last| last == 0)
        };
        let mut strings = Table::read(part, 1).filter(is_closed).ok_or_else(cut_short)?;
        let mut indices = Table::read(part, 4).ok_or_else(cut_short)?;
        if let Some(offset) = entry_name {
            self.agree(strings.string(offset).ok_or_else(cut_short)? == entry.name, "the entry point's name");
        }
        if entry.elements().next().is_some() {
            self.expect(part, ELEMENT_BYTES, "bytes for a signature element")?;
        }
        for element in entry.elements() {
            let [name, first_index, record @ ..] = part.words::<4>().ok_or_else(cut_short)?;
            let name = strings.string(name).ok_or_else(cut_short)?;
            let found = indices.take((first_index as usize).saturating_mul(4), 4 * element.indices.len());
            let found = found.ok_or_else(cut_short)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            let is_named = element.kind != SemanticKind::Arbitrary || name == element.name;
            self.agree(
                is_named && found.eq(element.indices.iter().copied()) && record == self.element_record(element),
                element,
            );
        }
        let are_used = strings.bytes.0.iter().zip(&strings.is_used).all(|(&byte, &is_used)| byte == 0 || is_used);
        let message = "PSV0 holds a name or semantic index that nothing uses";
        self.report.require(are_used && !indices.is_used.contains(&false), Rules::UnusedItemInTable, message);
        Ok(())
    }

    fn element_record(&self, element: &Element) -> [u32; 2] {
        const IS_ALLOCATED: u32 = 1 << 6;
        let (row, column) = element.start.map_or((0, 0), |(row, column)| (row, IS_ALLOCATED | column << 4));
        let (ty, mode) = (register_type(self.shader, element.component), element.interpolation.map_or(0, Coded::code));
        [
            element.rows() | row << 8 | (element.columns | column) << 16 | element.kind.code() << 24,
            ty | mode << 8 | (element.dynamic_mask & 15 | element.stream << 4) << 16,
        ]
    }

    /// The tables of `dx.viewIdState` in PSV0's order and sizes: the view's masks, and then each input's.
    fn dependencies(&self, entry: &Entry) -> Result<Vec<u32>, Fault> {
        let malformed = || Fault::new(Meta::WellFormed, "`dx.viewIdState` does not have the sizes of the signatures");
        let is_given = !self.shader.dependencies.is_empty();
        let mut given = self.shader.dependencies.iter().map(|&word| word as u32);
        let mut next = || if is_given { given.next().ok_or_else(malformed) } else { Ok(0) };
        let scalars = |side, stream| 4 * rows_used(entry.signature(side), stream);
        let (mut masks, mut tables) = (Vec::new(), Vec::new());

        // A count of scalars as the metadata has it, then rounded up to rows.
        let mut inputs = (next()?, scalars(Side::Input, 0));
        let mut first_outputs = (0, 0);
        let streams = (0..if entry.stage == Stage::Geometry { 4 } else { 1 }).map(|stream| (Side::Output, stream));
        let has_third = matches!(entry.stage, Stage::Hull | Stage::Domain | Stage::Mesh);
        for (side, stream) in streams.chain(has_third.then_some((Side::PatchOrPrimitive, 0))) {
            let (mut outputs, mut has_mask) = ((next()?, scalars(side, stream)), self.uses_view_id());
            match (side, entry.stage) {
                (Side::PatchOrPrimitive, Stage::Domain) => {
                    (inputs, outputs, has_mask) = (outputs, first_outputs, false)
                }
                _ => first_outputs = outputs,
            }
            let width = outputs.1.div_ceil(32);
            if inputs.0 > inputs.1 || is_given && outputs.0.div_ceil(32) != width {
                return Err(malformed());
            }
            for _ in 0..width * u32::from(has_mask) {
                masks.push(next()?);
            }
            for word in 0..width * inputs.1 {
                tables.push(if word < width * inputs.0 { next()? } else { 0 });
            }
        }
        masks.append(&mut tables);
        Ok(masks)
    }
}

fn resource_type(resource: &Resource) -> u32 {
    let first_of_class = if resource.class == ResourceClass::Uav { 6 } else { 3 };
    match resource.kind {
        ResourceKind::Sampler => 1,
        ResourceKind::ConstantBuffer => 2,
        ResourceKind::AccelerationStructure => 4,
        ResourceKind::RawBuffer => first_of_class + 1,
        ResourceKind::StructuredBuffer => first_of_class + 2 + u32::from(resource.has_counter),
        _ => first_of_class,
    }
}
