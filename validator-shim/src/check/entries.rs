//! The properties of entry points, against Direct3D's limits.

use std::{fmt::Arguments, ops::RangeInclusive};

use dixel_spec::{
    pipeline::{GeometryOutput, TessellatorDomain, TessellatorOutput},
    semantic::SemanticKind,
    triple::Stage,
};

use super::Checker;
use crate::{
    module::Quoted,
    report::Report,
    rule::{Meta, Rule, Sm},
    shader::{Element, Entry, Side, State, rows_used},
};

struct Properties<'a> {
    entry: &'a Entry<'a>,
    report: &'a Report,
}

impl Checker<'_> {
    pub(super) fn entry(&self, entry: &Entry) {
        let properties = Properties { entry, report: self.report };
        properties.wave_size();
        match entry.stage {
            Stage::Compute | Stage::Node => properties.threads([1024, 1024, 64], 1024),
            Stage::Mesh | Stage::Amplification => properties.threads([128; 3], 128),
            _ => {}
        }
        properties.state();
    }
}

impl Properties<'_> {
    fn require(&self, holds: bool, rule: impl Into<Rule>, cause: Arguments) {
        self.report.require(holds, rule, format_args!("the entry point {} {cause}", Quoted(self.entry.name)));
    }

    fn within(&self, number: impl Into<u64>, range: RangeInclusive<u64>, rule: Sm, what: &str) {
        let (number, least, most) = (number.into(), range.start(), range.end());
        self.require(range.contains(&number), rule, format_args!("has {number} {what}, not from {least} to {most}"));
    }

    fn scalars(&self, side: Side) -> u64 {
        self.entry.signature(side).iter().map(Element::scalars).sum::<u32>().into()
    }

    fn wave_size(&self) {
        let sizes @ [least, most, preferred] = self.entry.wave_size;
        let is_size = |lanes: &u32| *lanes == 0 || lanes.is_power_of_two() && (4..=128).contains(lanes);
        let rule = match sizes {
            [0, 0, 0] => return,
            [0, ..] => Sm::WaveSizeAllZeroWhenUndefined,
            _ if !matches!(self.entry.stage, Stage::Compute | Stage::Node) => Sm::WaveSizeOnComputeOrNode,
            _ if !sizes.iter().all(is_size) => Sm::WaveSizeValue,
            [_, 0, (1..)] => Sm::WaveSizeMaxAndPreferredZeroWhenNoRange,
            [_, (1..), _] if most < least => Sm::WaveSizeMaxGreaterThanMin,
            [_, _, (1..)] if !(least..=most).contains(&preferred) => Sm::WaveSizePreferredInRange,
            _ => return,
        };
        self.require(false, rule, format_args!("cannot have the wave size ({least}, {most}, {preferred})"));
    }

    fn threads(&self, limits: [u64; 3], total: u64) {
        for (count, limit) in self.entry.threads.into_iter().zip(limits) {
            self.within(count, 1..=limit, Sm::ThreadGroupChannelRange, "threads along one axis");
        }
        let product = self.entry.threads.iter().fold(1u64, |product, &count| product.saturating_mul(count.into()));
        self.within(product, 0..=total, Sm::MaxTheadGroup, "threads in a group");
    }

    fn state(&self) {
        let entry = self.entry;
        match entry.state {
            State::None => {}
            State::Geometry { input, max_vertices, streams, output, instances } => {
                let is_known = input == 0 || entry.state.input_vertices() != Some(0);
                self.require(is_known, Sm::GSValidInputPrimitive, format_args!("reads no known primitive"));
                self.require(streams != 0, Sm::GSValidOutputPrimitiveTopology, format_args!("has no stream"));
                self.within(max_vertices, 0..=1024, Sm::GSOutputVertexCountRange, "output vertices");
                self.within(instances, 1..=32, Sm::GSInstanceCountRange, "instances");
                let scalars = self.scalars(Side::Output) * u64::from(max_vertices);
                self.within(scalars, 0..=1024, Sm::GSTotalOutputVertexDataRange, "output scalars in all");
                let is_allowed = output == GeometryOutput::Points
                    || entry.signature(Side::Output).iter().all(|element| element.stream == 0);
                self.require(
                    is_allowed,
                    Sm::MultiStreamMustBePoint,
                    format_args!("has several streams, not of points"),
                );
            }
            State::Hull { input_points, output_points, domain, output, max_factor, .. } => {
                self.within(input_points, 0..=32, Sm::HSInputControlPointCountRange, "input control points");
                self.within(output_points, 1..=32, Sm::OutputControlPointCountRange, "output control points");
                let is_fed = input_points > 0 || entry.signature(Side::Input).is_empty();
                self.require(is_fed, Sm::ZeroHSInputControlPointWithInput, format_args!("has inputs, and no points"));
                let cause = format_args!("has a largest factor of {max_factor}, not from 1 to 64");
                self.require((1.0..=64.0).contains(&max_factor), Meta::MaxTessFactor, cause);
                let is_line = domain == TessellatorDomain::Isoline;
                let suits = output == TessellatorOutput::Point || is_line == (output == TessellatorOutput::Line);
                let rule = if is_line { Sm::IsoLineOutputPrimitiveMismatch } else { Sm::TriOutputPrimitiveMismatch };
                self.require(suits, rule, format_args!("cannot make the primitive {output} from the domain {domain}"));
                self.factors(domain);
            }
            State::Domain { domain, input_points } => {
                self.within(input_points, 0..=32, Sm::DSInputControlPointCountRange, "input control points");
                self.factors(domain);
            }
            State::Mesh { max_vertices, max_primitives, .. } => self.mesh(max_vertices, max_primitives),
        }
    }

    fn factors(&self, domain: TessellatorDomain) {
        let (edges, insides) = match domain {
            TessellatorDomain::Isoline => (2, 0),
            TessellatorDomain::Triangle => (3, 1),
            _ => (4, 2),
        };
        for (kind, count, rule) in [
            (SemanticKind::TessFactor, edges, Sm::TessFactorSizeMatchDomain),
            (SemanticKind::InsideTessFactor, insides, Sm::InsideTessFactorSizeMatchDomain),
        ] {
            let cause = format_args!("needs {count} rows of one {kind} each for the domain {domain}");
            match self.entry.signature(Side::PatchOrPrimitive).iter().find(|element| element.kind == kind) {
                Some(element) => self.require((element.rows(), element.columns) == (count, 1), rule, cause),
                None => self.require(count == 0 || self.entry.stage != Stage::Hull, Sm::TessFactorForDomain, cause),
            }
        }
    }

    fn mesh(&self, vertices: u32, primitives: u32) {
        self.within(vertices, 0..=256, Sm::MeshShaderMaxVertexCount, "output vertices");
        self.within(primitives, 0..=256, Sm::MeshShaderMaxPrimitiveCount, "output primitives");
        let outputs = [(Side::Output, vertices), (Side::PatchOrPrimitive, primitives)];
        let rows: u32 = outputs.iter().map(|&(side, _)| rows_used(self.entry.signature(side), 0)).sum();
        self.within(rows, 0..=32, Sm::MeshTotalSigRowCount, "rows of outputs");
        let bytes: u64 =
            outputs.iter().map(|&(side, count)| 4 * self.scalars(side) * u64::from(count).next_multiple_of(32)).sum();
        self.within(bytes, 0..=32768, Sm::MeshShaderOutputSize, "bytes of outputs");
        let with_payload = bytes + u64::from(self.entry.payload_bytes);
        self.within(with_payload, 0..=48128, Sm::MeshShaderInOutSize, "bytes of outputs and payload");
    }
}
