//! An entry point's signatures: the rules for its varyings, and their packing into registers.

use dixel_container::signature::{Element, Start};
use dixel_ir::{Contents, EntryPoint, Pipeline, Result, Scalar, Varying, VaryingData, bail, ensure};
use dixel_spec::{
    Coded,
    pipeline::{GeometryOutput, TessellatorDomain},
    resource::ComponentType,
    semantic::{Direction, Interpolation, Normalization, Packing, SemanticKind},
    triple::{ShaderModel, Stage, Target},
};

use crate::packing::{self, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    Inputs,
    Outputs,
    /// Patch constants, or a mesh's per-primitive outputs.
    Third,
}

#[derive(Clone, Default)]
pub struct Signatures<'a> {
    elements: [Vec<Element<'a>>; 3],
    ids: Vec<(Varying, u32)>,
}

impl<'a> std::ops::Index<Which> for Signatures<'a> {
    type Output = [Element<'a>];

    fn index(&self, which: Which) -> &Self::Output {
        &self.elements[which as usize]
    }
}

impl std::ops::IndexMut<Which> for Signatures<'_> {
    fn index_mut(&mut self, which: Which) -> &mut Self::Output {
        &mut self.elements[which as usize]
    }
}

fn place(direction: Direction) -> usize {
    (direction as usize).min(Which::Third as usize)
}

pub fn component_type(scalar: Scalar) -> ComponentType {
    use ComponentType::*;
    [I1, I16, U16, I32, U32, I64, U64, F16, F32, F64][scalar as usize]
}

fn element_type(varying: &VaryingData, kind: SemanticKind) -> ComponentType {
    match (varying.normalization, varying.row.scalar) {
        _ if kind == SemanticKind::IsFrontFace => ComponentType::U32,
        (None, scalar) => component_type(scalar),
        (Some(Normalization::Signed), Scalar::F16) => ComponentType::SnormF16,
        (Some(Normalization::Signed), _) => ComponentType::SnormF32,
        (Some(Normalization::Unsigned), Scalar::F16) => ComponentType::UnormF16,
        (Some(Normalization::Unsigned), _) => ComponentType::UnormF32,
    }
}

fn check_placed(varying: &VaryingData, element: &Element, packing: Packing) -> Result<()> {
    let message = match (element.start, packing) {
        (Some(_), _) => return Ok(()),
        (None, Packing::ClipCull) => "clip and cull distances must fit in two registers".to_owned(),
        (None, _) => {
            format!("{} does not fit in the 32 registers of the {} signature", varying.semantic(), varying.direction)
        }
    };
    Err(dixel_ir::Error::of(dixel_ir::Code::Signature, message).at(varying.span))
}

impl<'a> Signatures<'a> {
    pub fn new(ir: &'a Contents, entry: &EntryPoint, target: Target) -> Result<Self> {
        let mut counts = [0; 3];
        entry.varyings.iter().for_each(|id| counts[place(ir.varyings[id.index()].direction)] += 1);
        let mut signatures =
            Self { elements: counts.map(Vec::with_capacity), ids: Vec::with_capacity(entry.varyings.len()) };
        // One for each signature, and more for the streams after the first.
        let mut registers: [Option<Registers>; 6] = Default::default();
        let mut postponed = Vec::new();
        for &id in &entry.varyings {
            let varying = &ir.varyings[id.index()];
            let registers = match varying.stream {
                0 => &mut registers[place(varying.direction)],
                stream => &mut registers[2 + usize::from(stream)],
            };
            let registers = registers.get_or_insert_default();
            let packing =
                signatures.add(id, varying, entry.pipeline, target).map_err(|error| error.at(varying.span))?;
            let signature = &mut signatures.elements[place(varying.direction)];
            let position = signature.len() - 1;
            let element = &mut signature[position];
            let own_rows = (entry.pipeline.stage(), varying.direction) == (Stage::Vertex, Direction::Input);
            match packing {
                Packing::Unpacked | Packing::Shadow => {}
                Packing::Target => element.start = Some(Start { row: element.index as u8, column: 0 }),
                _ if entry.packs_tightly && !own_rows => postponed.push((varying, position, packing)),
                _ => {
                    element.start = registers.place(element, packing, own_rows, target.has_native_16bit_types());
                    check_placed(varying, element, packing)?;
                }
            }
        }
        signatures.pack_tightly(&postponed, target)?;
        signatures.check_whole(entry.pipeline).map_err(|error| error.at(ir.function(entry.function).span))?;
        Ok(signatures)
    }

    /// A varying's number within its signature.
    pub fn id(&self, varying: Varying) -> Option<u32> {
        self.ids.iter().find(|&&(known, _)| known == varying).map(|&(_, id)| id)
    }

    /// In the order of [`Which`].
    pub fn iter(&self) -> impl Iterator<Item = &[Element<'a>]> {
        self.elements.iter().map(Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// `postponed` has each element's position in its signature.
    fn pack_tightly(&mut self, postponed: &[(&VaryingData, usize, Packing)], target: Target) -> Result<()> {
        if postponed.is_empty() {
            return Ok(());
        }
        for (which, signature) in self.elements.iter_mut().enumerate() {
            for stream in 0..4 {
                let own = postponed.iter().filter(|(it, ..)| place(it.direction) == which && it.stream == stream);
                let members = own.map(|&(_, position, packing)| (position, packing));
                packing::pack_tightly(signature, members, target.has_native_16bit_types());
            }
        }
        postponed.iter().try_for_each(|&(varying, position, packing)| {
            check_placed(varying, &self.elements[place(varying.direction)][position], packing)
        })
    }

    /// Appends an element that has no place yet.
    fn add(&mut self, id: Varying, varying: &'a VaryingData, pipeline: Pipeline, target: Target) -> Result<Packing> {
        let (stage, &VaryingData { direction, kind, stream, .. }) = (pipeline.stage(), varying);
        let Some(packing) = kind.packing(stage, direction) else {
            bail!(Signature, "{} cannot be a {stage} shader's {direction}", varying.semantic())
        };
        // A system value's name means nothing where the system neither makes nor reads it.
        let kind = if packing == Packing::Arbitrary { SemanticKind::Arbitrary } else { kind };
        check_system_value(varying, kind, target)?;
        let has_streams = matches!(pipeline, Pipeline::Geometry { output: GeometryOutput::Points, .. });
        let fits = stream == 0 || (has_streams && direction == Direction::Output);
        ensure!(
            fits,
            Signature,
            "{} is in stream {stream}, but only a geometry shader that writes points has more than one",
            varying.semantic()
        );

        let element = Element {
            name: if kind == SemanticKind::Arbitrary { &varying.name } else { kind.name() },
            kind,
            index: varying.index,
            row_indices: &varying.row_indices,
            component: element_type(varying, kind),
            interpolation: interpolation(varying, stage)?,
            rows: varying.rows.unwrap_or(1),
            columns: varying.row.rows as u8,
            start: None,
            stream,
            used: 0,
            dynamically_indexed: 0,
        };
        let signature = &mut self.elements[place(direction)];
        let clashes = |other: &Element| {
            let shares_index = other.indices().any(|index| element.indices().any(|own| own == index));
            shares_index && other.stream == stream && other.name.eq_ignore_ascii_case(element.name)
        };
        ensure!(
            !signature.iter().any(clashes),
            Signature,
            "the {direction} signature has {} twice",
            varying.semantic()
        );

        self.ids.push((id, signature.len() as u32));
        signature.push(element);
        Ok(packing)
    }

    fn has_position_inside_primitive(&self) -> bool {
        use Interpolation::*;
        let is_per_sample = |it: &Element| {
            it.kind == SemanticKind::SampleIndex || matches!(it.interpolation, Some(PerspectiveSample | LinearSample))
        };
        let is_at_centre = |it: &Element| it.kind == SemanticKind::Position && it.interpolation == Some(Linear);
        self[Which::Inputs].iter().any(is_per_sample) || !self[Which::Inputs].iter().any(is_at_centre)
    }

    fn check_whole(&self, pipeline: Pipeline) -> Result<()> {
        let depths = self[Which::Outputs].iter().filter(|element| element.kind.is_depth());
        ensure!(depths.count() <= 1, Signature, "a pixel shader writes at most one depth");
        let is_bounded =
            |it: &Element| matches!(it.kind, SemanticKind::DepthLessEqual | SemanticKind::DepthGreaterEqual);
        ensure!(
            !self[Which::Outputs].iter().any(is_bounded) || self.has_position_inside_primitive(),
            Signature,
            "a pixel shader that writes conservative depth must read SV_Position at the centroid or for each sample"
        );
        let scalars =
            |which| self[which].iter().map(|element: &Element| u32::from(element.rows * element.columns)).sum::<u32>();
        match pipeline {
            Pipeline::Hull { domain, .. } => {
                let factors = |kind| {
                    self[Which::Third].iter().filter(|element| element.kind == kind).map(|it| it.rows).sum::<u8>()
                };
                let (edges, inside) = match domain {
                    TessellatorDomain::Isoline => (2, 0),
                    TessellatorDomain::Triangle => (3, 1),
                    _ => (4, 2),
                };
                let fits =
                    (factors(SemanticKind::TessFactor), factors(SemanticKind::InsideTessFactor)) == (edges, inside);
                ensure!(
                    fits,
                    Signature,
                    "the {domain} domain needs {edges} rows of SV_TessFactor and {inside} of SV_InsideTessFactor"
                );
            }
            Pipeline::Geometry { max_vertices, .. } => {
                let total = scalars(Which::Outputs) * max_vertices;
                ensure!(total <= 1024, Signature, "a geometry shader writes at most 1024 scalars, not {total}");
            }
            Pipeline::Mesh { max_vertices, max_primitives, .. } => {
                let bytes = 4
                    * (scalars(Which::Outputs) * max_vertices.next_multiple_of(32)
                        + scalars(Which::Third) * max_primitives.next_multiple_of(32));
                ensure!(bytes <= 32768, Signature, "a mesh shader's outputs take at most 32768 bytes, not {bytes}");
                let rows =
                    [Which::Outputs, Which::Third].map(|which| dixel_container::signature::rows_used(&self[which])[0]);
                ensure!(
                    rows[0] + rows[1] <= 32,
                    Signature,
                    "a mesh shader's vertex and primitive outputs share 32 registers"
                );
            }
            _ => {}
        }
        Ok(())
    }
}

fn check_system_value(varying: &VaryingData, kind: SemanticKind, target: Target) -> Result<()> {
    use SemanticKind::*;
    let (scalar, name) = (varying.row.scalar, kind.name());
    let (is_float, any) = (scalar.is_float(), varying.row.rows);
    let (fits, columns, wanted, indices) = match kind {
        Arbitrary => (varying.name.len() <= 64, any, "named in at most 64 characters", u32::MAX),
        Target => (true, any, "", 8),
        Position => (is_float, 4, "four floats", 1),
        Barycentrics => (is_float, 3, "three floats", 2),
        ClipDistance | CullDistance => (is_float, any, "made of floats", u32::MAX),
        TessFactor | InsideTessFactor => (is_float && varying.index == 0, 1, "a float or an array of floats", 4),
        Depth | DepthLessEqual | DepthGreaterEqual => (is_float, 1, "one float", 1),
        IsFrontFace => (matches!(scalar, Scalar::Bool | Scalar::U32), 1, "one bool or u32", 1),
        CullPrimitive => (scalar == Scalar::Bool, 1, "one bool", 1),
        _ => (scalar == Scalar::U32, 1, "one u32", 1),
    };
    ensure!(fits && columns == any, Signature, "{} must be {wanted}", varying.semantic());
    let rows = u32::from(varying.rows.unwrap_or(1));
    ensure!(varying.index + rows <= indices, Signature, "{name} has no index {}", varying.index + rows - 1);
    ensure!(
        rows == 1 || !matches!(kind, Target | Barycentrics),
        Signature,
        "{name} cannot be an array; declare each index apart"
    );
    let first_model = match kind {
        Barycentrics => ShaderModel::V6_1,
        ShadingRate => ShaderModel::V6_4,
        _ => ShaderModel::V6_0,
    };
    ensure!(
        target.shader_model() >= first_model,
        Target,
        "{name} needs shader model {first_model}, not {}",
        target.shader_model()
    );
    Ok(())
}

fn interpolation(varying: &VaryingData, stage: Stage) -> Result<Option<Interpolation>> {
    use Interpolation::*;
    if let (Stage::Vertex, Direction::Input) | (Stage::Pixel, Direction::Output) | (_, Direction::PatchConstant) =
        (stage, varying.direction)
    {
        return Ok(None);
    }
    if (stage, varying.direction, varying.kind) == (Stage::Geometry, Direction::Input, SemanticKind::PrimitiveId) {
        return Ok(None);
    }
    let is_flat = !varying.row.scalar.is_float() || varying.direction == Direction::Primitive;
    let mode = varying.interpolation.unwrap_or(if is_flat { Flat } else { Perspective });
    let must_vary = matches!(varying.kind, SemanticKind::Position | SemanticKind::Barycentrics);
    ensure!(
        if mode == Flat { !must_vary } else { !is_flat },
        Signature,
        "{} cannot have {mode} interpolation",
        varying.semantic()
    );
    Ok(Some(match (varying.kind, mode) {
        (SemanticKind::Position, Perspective) => Linear,
        (SemanticKind::Position, PerspectiveCentroid) => LinearCentroid,
        (SemanticKind::Position, PerspectiveSample) => LinearSample,
        _ => mode,
    }))
}
