//! The inputs and outputs of one entry point: which are built in, where the others are, and their variables.

use std::collections::BTreeSet;

use dixel_ir::{EntryPoint, Map, Numeric, Pipeline, Result, Scalar, Varying, VaryingData, bail, ensure, vulkan::Port};
use dixel_spec::{
    semantic::{Direction, Interpolation, SemanticKind},
    triple::{Stage, Stages},
};
use spirv::{BuiltIn, Capability, Decoration, StorageClass};

use crate::{
    Job,
    blocks::stored,
    builder::{BOOL, Builder, F32, I32, Id, Pointer, Shaped, U32},
};

/// How the numbers of one vertex lie in a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Single,
    /// An array or a matrix, with an element for each row of the varying.
    Rows,
    /// A built-in array of scalars. Those of the varying follow each other from this one on.
    Scalars {
        first: u32,
    },
}

/// The variable behind a varying.
#[derive(Clone, Copy)]
pub struct Connection {
    pub pointer: Pointer,
    /// The scalar or vector that it is made of.
    pub element: Numeric,
    pub form: Form,
    /// Whether it is an array, with an element for each vertex or primitive.
    pub is_arrayed: bool,
    pub built_in: Option<BuiltIn>,
}

pub struct Ports<'a> {
    job: Job<'a>,
    entry: &'a EntryPoint,
    locations: Map<Varying, u32>,
    connections: Map<Varying, Connection>,
    built_ins: Map<(BuiltIn, StorageClass), Pointer>,
    /// The inputs of a pixel shader that it reads at the vertices of its triangle.
    pub read_at_vertices: Vec<Varying>,
}

static UNDESCRIBED: Port = Port {
    spelling: None,
    location: None,
    index: None,
    built_in: None,
    is_matrix: false,
    is_invariant: false,
    is_per_primitive: false,
};

impl<'a> Ports<'a> {
    pub fn new(job: Job<'a>, entry: &'a EntryPoint) -> Result<Self> {
        let (locations, connections, built_ins, read_at_vertices) = Default::default();
        let mut ports = Self { job, entry, locations, connections, built_ins, read_at_vertices };
        ports.assign_locations(StorageClass::Input)?;
        ports.assign_locations(StorageClass::Output)?;
        Ok(ports)
    }

    fn stage(&self) -> Stage {
        self.entry.pipeline.stage()
    }

    fn describe(&self, varying: Varying) -> (&'a VaryingData, &'a Port) {
        (&self.job.ir.varyings[varying.index()], self.job.interface.ports.get(&varying).unwrap_or(&UNDESCRIBED))
    }

    fn spelling(&self, varying: Varying) -> String {
        let (data, port) = self.describe(varying);
        port.spelling.clone().unwrap_or_else(|| data.semantic())
    }

    pub fn class(&self, varying: Varying) -> StorageClass {
        match (self.describe(varying).0.direction, self.stage()) {
            (Direction::Input, _) | (Direction::PatchConstant, Stage::Domain) => StorageClass::Input,
            _ => StorageClass::Output,
        }
    }

    /// Some system values are only passed along where they stand, and then have a location like any other.
    fn built_in_of(&self, varying: Varying) -> Option<BuiltIn> {
        use SemanticKind::*;
        let (data, port) = self.describe(varying);
        let stage = self.stage();
        let is_input = data.direction == Direction::Input;
        let is_pixel_input = is_input && stage == Stage::Pixel;
        let is_rasterized = is_pixel_input || (!is_input && stage != Stage::Hull);
        let is_passed_on = data.direction == Direction::PatchConstant || (is_input && stage == Stage::Vertex);
        let is_linear = matches!(
            data.interpolation,
            Some(Interpolation::Linear | Interpolation::LinearCentroid | Interpolation::LinearSample)
        );
        Some(match data.kind {
            _ if port.built_in.is_some() => return port.built_in,
            VertexId => BuiltIn::VertexIndex,
            InstanceId if is_passed_on => BuiltIn::InstanceIndex,
            TessFactor => BuiltIn::TessLevelOuter,
            InsideTessFactor => BuiltIn::TessLevelInner,
            _ if is_passed_on => return None,
            Position if is_pixel_input => BuiltIn::FragCoord,
            Position => BuiltIn::Position,
            ClipDistance => BuiltIn::ClipDistance,
            CullDistance => BuiltIn::CullDistance,
            RenderTargetArrayIndex if is_rasterized => BuiltIn::Layer,
            ViewportArrayIndex if is_rasterized => BuiltIn::ViewportIndex,
            ShadingRate if is_pixel_input => BuiltIn::ShadingRateKHR,
            ShadingRate if is_rasterized && stage != Stage::Domain => BuiltIn::PrimitiveShadingRateKHR,
            IsFrontFace if is_pixel_input => BuiltIn::FrontFacing,
            PrimitiveId => BuiltIn::PrimitiveId,
            SampleIndex => BuiltIn::SampleId,
            Coverage => BuiltIn::SampleMask,
            Depth | DepthLessEqual | DepthGreaterEqual => BuiltIn::FragDepth,
            StencilRef => BuiltIn::FragStencilRefEXT,
            Barycentrics if is_linear => BuiltIn::BaryCoordNoPerspKHR,
            Barycentrics => BuiltIn::BaryCoordKHR,
            CullPrimitive => BuiltIn::CullPrimitiveEXT,
            Arbitrary
            | Target
            | InstanceId
            | RenderTargetArrayIndex
            | ViewportArrayIndex
            | ShadingRate
            | IsFrontFace => {
                return None;
            }
        })
    }

    fn assign_locations(&mut self, class: StorageClass) -> Result<()> {
        let mut varyings = Vec::from_iter(self.entry.varyings.iter().copied().filter(|&it| self.class(it) == class));
        for &varying in &varyings {
            let (data, port) = self.describe(varying);
            let may_stand_here = port.built_in.is_some() || data.kind.packing(self.stage(), data.direction).is_some();
            let (stage, direction) = (self.stage(), data.direction);
            self.check(may_stand_here, varying, format_args!("cannot be among a {stage} shader's {direction}s"))?;
        }
        varyings.retain(|&varying| self.built_in_of(varying).is_none());
        // Each side of the tessellator may order its control points and patch constants as it likes.
        let meets_tessellator =
            matches!((self.stage(), class), (Stage::Hull, StorageClass::Output) | (Stage::Domain, StorageClass::Input));
        if meets_tessellator || self.job.options.sorts_locations {
            varyings.sort_by_cached_key(|&varying| self.spelling(varying));
        }

        let are_stated = varyings.iter().any(|&varying| self.describe(varying).1.location.is_some());
        let mut taken = BTreeSet::new();
        let mut next = 0u32;
        for varying in varyings {
            let (data, port) = self.describe(varying);
            self.check(port.location.is_some() == are_stated, varying, "needs a location, since another has one")?;
            let first = port.location.or((data.kind == SemanticKind::Target).then_some(data.index)).unwrap_or(next);
            next = first.saturating_add(data.rows.unwrap_or(1).into());
            let is_free = (first..next).all(|location| taken.insert((location, port.index.unwrap_or(0))));
            self.check(is_free, varying, "has a location that another has too")?;
            self.locations.insert(varying, first);
        }
        Ok(())
    }

    fn check(&self, holds: bool, varying: Varying, problem: impl std::fmt::Display) -> Result<()> {
        if holds {
            return Ok(());
        }
        let error =
            dixel_ir::Error::of(dixel_ir::Code::Signature, format_args!("{} {problem}", self.spelling(varying)));
        Err(error.at(self.describe(varying).0.span))
    }

    /// For how many vertices or primitives a varying has a value, if for more than its own.
    fn vertex_count(&self, varying: Varying) -> Option<u32> {
        let (data, port) = self.describe(varying);
        let count = match (self.entry.pipeline, data.direction) {
            (_, Direction::Input) if port.built_in.is_some_and(|it| it != BuiltIn::PointSize) => return None,
            (Pipeline::Geometry { .. }, Direction::Input) if data.kind == SemanticKind::PrimitiveId => return None,
            (Pipeline::Geometry { input, .. }, Direction::Input) => input.vertex_count(),
            (Pipeline::Hull { input_points, .. } | Pipeline::Domain { input_points, .. }, Direction::Input) => {
                input_points
            }
            (Pipeline::Hull { output_points, .. }, Direction::Output) => output_points,
            (Pipeline::Mesh { max_vertices, .. }, Direction::Output) => max_vertices,
            (Pipeline::Mesh { max_primitives, .. }, Direction::Primitive) => max_primitives,
            _ if self.read_at_vertices.contains(&varying) => 3,
            _ => return None,
        };
        Some(count.max(1))
    }

    pub fn connect(&mut self, b: &mut Builder, varying: Varying) -> Result<Connection> {
        if let Some(&known) = self.connections.get(&varying) {
            return Ok(known);
        }
        let name = &self.job.ir.function(self.entry.function).name;
        self.check(self.entry.varyings.contains(&varying), varying, format_args!("is no varying of `{name}`"))?;
        let connection = match self.built_in_of(varying) {
            Some(built_in) => self.connect_built_in(b, varying, built_in),
            None => Ok(self.connect_located(b, varying)),
        };
        let connection = connection.map_err(|error| error.at(self.describe(varying).0.span))?;
        Ok(*self.connections.get_or_insert_with(varying, || connection))
    }

    fn connect_located(&mut self, b: &mut Builder, varying: Varying) -> Connection {
        let (data, port) = self.describe(varying);
        let class = self.class(varying);
        let element = stored(data.row);
        let element_type = b.ty(element);
        let (form, ty) = match data.rows {
            None => (Form::Single, element_type),
            Some(1) if port.is_matrix => (Form::Single, element_type),
            Some(columns) if port.is_matrix && element.scalar.is_float() => {
                (Form::Rows, b.ty(Numeric { columns, ..element }))
            }
            Some(rows) => (Form::Rows, b.array_type(element_type, Some(rows.into()))),
        };
        let vertex_count = self.vertex_count(varying);
        let ty = vertex_count.map_or(ty, |count| b.array_type(ty, Some(count)));
        let pointer = b.global(class, ty, None);
        let side = if class == StorageClass::Input { "in" } else { "out" };
        b.name(pointer.id, &format!("{side}.var.{}", self.spelling(varying)));
        b.decorate(pointer.id, Decoration::Location, self.locations.get(&varying).copied().as_slice());
        if let Some(index) = port.index {
            b.decorate(pointer.id, Decoration::Index, &[index]);
        }
        if b.is_relaxed(element.scalar) {
            b.decorate(pointer.id, Decoration::RelaxedPrecision, &[]);
        } else if element.scalar.bits() == 16 {
            b.require(Capability::StorageInputOutput16);
        }
        self.decorate_interpolation(b, pointer.id, varying);
        self.decorate_role(b, pointer.id, varying);
        Connection { pointer, element, form, is_arrayed: vertex_count.is_some(), built_in: None }
    }

    fn decorate_interpolation(&self, b: &mut Builder, id: Id, varying: Varying) {
        use Decoration::{Centroid, Flat, NoPerspective, Sample};
        let (data, _) = self.describe(varying);
        let decorations: &[_] = match (self.stage(), self.class(varying)) {
            _ if self.read_at_vertices.contains(&varying) => {
                b.require(Capability::FragmentBarycentricKHR);
                &[Decoration::PerVertexKHR]
            }
            (Stage::Pixel, StorageClass::Input) | (Stage::Vertex | Stage::Mesh, StorageClass::Output) => {
                match data.interpolation {
                    _ if !data.row.scalar.is_float() => &[Flat],
                    Some(Interpolation::Flat) if data.normalization.is_none() => &[Flat],
                    Some(Interpolation::PerspectiveCentroid) => &[Centroid],
                    Some(Interpolation::PerspectiveSample) => &[Sample],
                    Some(Interpolation::Linear) => &[NoPerspective],
                    Some(Interpolation::LinearCentroid) => &[NoPerspective, Centroid],
                    Some(Interpolation::LinearSample) => &[NoPerspective, Sample],
                    _ => &[],
                }
            }
            _ => &[],
        };
        if decorations.contains(&Sample) {
            b.require(Capability::SampleRateShading);
        }
        decorations.iter().for_each(|&decoration| b.decorate(id, decoration, &[]));
    }

    fn decorate_role(&self, b: &mut Builder, id: Id, varying: Varying) {
        let (data, port) = self.describe(varying);
        if data.direction == Direction::PatchConstant {
            b.decorate(id, Decoration::Patch, &[]);
        }
        if data.direction == Direction::Primitive || port.is_per_primitive {
            b.require(Capability::MeshShadingEXT);
            b.decorate(id, Decoration::PerPrimitiveEXT, &[]);
        }
        if data.stream != 0 {
            b.require(Capability::GeometryStreams);
            b.decorate(id, Decoration::Stream, &[data.stream.into()]);
        }
        if port.is_invariant {
            b.decorate(id, Decoration::Invariant, &[]);
        }
    }

    fn connect_built_in(&mut self, b: &mut Builder, varying: Varying, built_in: BuiltIn) -> Result<Connection> {
        use BuiltIn::*;
        let (data, _) = self.describe(varying);
        let class = self.class(varying);
        let is_distance = matches!(built_in, ClipDistance | CullDistance);
        let (first, distance_count) = if is_distance { self.place_among_distances(varying) } else { (0, 0) };
        let (element, length) = match built_in {
            ClipDistance | CullDistance => (F32, Some(distance_count)),
            TessLevelOuter => (F32, Some(4)),
            TessLevelInner => (F32, Some(2)),
            SampleMask => (U32, Some(1)),
            Position | FragCoord => (F32.times(4), None),
            BaryCoordKHR | BaryCoordNoPerspKHR => (F32.times(3), None),
            FragDepth | PointSize => (F32, None),
            FrontFacing | HelperInvocation | CullPrimitiveEXT => (BOOL, None),
            BaseVertex => (I32, None),
            _ if data.row.scalar.is_float() && data.kind == SemanticKind::Arbitrary => (data.row, None),
            _ => (U32.times(data.row.scalars()), None),
        };
        let scalar_count = scalar_count(data);
        let has_rows = length.is_none() && data.rows.is_some() && data.kind == SemanticKind::Arbitrary;
        let fits = has_rows || scalar_count <= length.unwrap_or(element.scalars());
        ensure!(fits, Signature, "{} has too many components", self.spelling(varying));

        let (form, length) = match length {
            Some(length) => (Form::Scalars { first }, Some(length)),
            None if has_rows => (Form::Rows, data.rows.map(u32::from)),
            None => (Form::Single, None),
        };
        let vertex_count = self.vertex_count(varying);
        let is_new = !self.built_ins.contains_key(&(built_in, class));
        let element_type = b.ty(element);
        let ty =
            [length, vertex_count].into_iter().flatten().fold(element_type, |ty, count| b.array_type(ty, Some(count)));
        let pointer = self.built_in(b, built_in, class, ty, element.scalar)?;
        if is_new {
            self.decorate_role(b, pointer.id, varying);
            match data.interpolation.filter(|_| matches!(built_in, BaryCoordKHR | BaryCoordNoPerspKHR)) {
                Some(Interpolation::PerspectiveCentroid | Interpolation::LinearCentroid) => {
                    b.decorate(pointer.id, Decoration::Centroid, &[]);
                }
                Some(Interpolation::PerspectiveSample | Interpolation::LinearSample) => {
                    b.require(Capability::SampleRateShading);
                    b.decorate(pointer.id, Decoration::Sample, &[]);
                }
                _ => {}
            }
        }
        Ok(Connection { pointer, element, form, is_arrayed: vertex_count.is_some(), built_in: Some(built_in) })
    }

    /// The distances of one kind are one array, in the order of their semantics. Gives a varying's start and the length.
    fn place_among_distances(&self, varying: Varying) -> (u32, u32) {
        let (own, _) = self.describe(varying);
        let all = self.entry.varyings.iter().map(|&other| self.describe(other).0);
        let alike =
            all.filter(|other| (other.kind, other.direction, other.stream) == (own.kind, own.direction, own.stream));
        (alike.clone().filter(|other| other.index < own.index).map(scalar_count).sum(), alike.map(scalar_count).sum())
    }

    /// The variable of a built-in, which is made of `scalar`s.
    pub fn built_in(
        &mut self,
        b: &mut Builder,
        built_in: BuiltIn,
        class: StorageClass,
        ty: Id,
        scalar: Scalar,
    ) -> Result<Pointer> {
        if let Some(&known) = self.built_ins.get(&(built_in, class)) {
            return Ok(known);
        }
        let stage = self.stage();
        if let Some(capability) = capability_of(b, built_in, stage)? {
            b.require(capability);
        }
        let pointer = b.global(class, ty, None);
        b.decorate(pointer.id, Decoration::BuiltIn, &words![built_in]);
        if (stage, class) == (Stage::Pixel, StorageClass::Input) && scalar.is_integer() {
            b.decorate(pointer.id, Decoration::Flat, &[]);
        }
        if is_volatile(b, built_in, stage) {
            b.decorate(pointer.id, Decoration::Volatile, &[]);
        }
        Ok(*self.built_ins.get_or_insert_with((built_in, class), || pointer))
    }
}

fn scalar_count(data: &VaryingData) -> u32 {
    data.row.scalars() * u32::from(data.rows.unwrap_or(1))
}

/// Whether a built-in may change while a shader runs.
pub fn is_volatile(b: &Builder, built_in: BuiltIn, stage: Stage) -> bool {
    match built_in {
        BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => Stages::RAY_TRACING.contains(stage),
        BuiltIn::RayTmaxKHR => stage == Stage::Intersection,
        BuiltIn::HelperInvocation => b.has_version(6),
        _ => false,
    }
}

fn capability_of(b: &Builder, built_in: BuiltIn, stage: Stage) -> Result<Option<Capability>> {
    use BuiltIn::*;
    Ok(Some(match (built_in, stage) {
        (Layer | ViewportIndex, Stage::Mesh) => return Ok(None),
        (Layer, Stage::Vertex | Stage::Domain) if b.has_version(5) => Capability::ShaderLayer,
        (ViewportIndex, Stage::Vertex | Stage::Domain) if b.has_version(5) => Capability::ShaderViewportIndex,
        (Layer | ViewportIndex, Stage::Vertex | Stage::Domain) => Capability::ShaderViewportIndexLayerEXT,
        (Layer | PrimitiveId, Stage::Pixel) => Capability::Geometry,
        (ViewportIndex, _) => Capability::MultiViewport,
        (PointSize, Stage::Geometry) => Capability::GeometryPointSize,
        (PointSize, Stage::Hull | Stage::Domain) => Capability::TessellationPointSize,
        (ClipDistance, _) => Capability::ClipDistance,
        (CullDistance, _) => Capability::CullDistance,
        (SampleId | SamplePosition, _) => Capability::SampleRateShading,
        (BaseVertex | BaseInstance, Stage::Vertex) => Capability::DrawParameters,
        (DrawIndex, Stage::Vertex | Stage::Mesh | Stage::Amplification) => Capability::DrawParameters,
        (BaseVertex | BaseInstance | DrawIndex, _) => bail!(Stage, "a {stage} shader has no {built_in:?}"),
        (HelperInvocation, _) if stage != Stage::Pixel => bail!(Stage, "a {stage} shader has no {built_in:?}"),
        (DeviceIndex, _) => Capability::DeviceGroup,
        (ViewIndex, _) => Capability::MultiView,
        (SubgroupSize | SubgroupLocalInvocationId | SubgroupId | NumSubgroups, _) => Capability::GroupNonUniform,
        (FragStencilRefEXT, _) => Capability::StencilExportEXT,
        (FullyCoveredEXT, _) => Capability::FragmentFullyCoveredEXT,
        (BaryCoordKHR | BaryCoordNoPerspKHR, _) => Capability::FragmentBarycentricKHR,
        (ShadingRateKHR | PrimitiveShadingRateKHR, _) => Capability::FragmentShadingRateKHR,
        _ => return Ok(None),
    }))
}
