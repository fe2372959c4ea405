//! Giving each input and output its elements.

use dixel_ir::{Numeric, Result, Scalar, bail, ensure, vulkan};
use dixel_spec::{
    pipeline::TessellatorDomain,
    semantic::{Direction, Interpolation},
    triple::Stage,
};
use smallvec::SmallVec;
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::{Element, Interface, Leaf, POINT_SIZE, Port, Tree};
use crate::{
    annotations::Annotation,
    binary::Id,
    limits,
    module::{Entry, Module},
    reader::Reader,
    types::Ty,
};

/// What the decorations so far say of a variable's part.
#[derive(Clone, Copy, Default)]
struct Qualifiers {
    is_output: bool,
    built_in: Option<BuiltIn>,
    location: Option<u32>,
    component: u32,
    /// Of a second source for blending.
    index: u32,
    stream: u8,
    is_flat: bool,
    is_linear: bool,
    is_centroid: bool,
    is_per_sample: bool,
    is_patch: bool,
    is_per_primitive: bool,
    is_per_vertex: bool,
    is_invariant: bool,
}

impl Qualifiers {
    fn with(self, module: &Module, id: Id, member: Option<u32>) -> Result<Self> {
        let mut own = Self { built_in: None, component: 0, ..self };
        for Annotation { decoration, operands } in module.annotations.of(id, member) {
            let (Some(decoration), number) = (decoration, operands.first().copied().unwrap_or(0)) else { continue };
            match decoration {
                Decoration::BuiltIn => {
                    let Some(built_in) = BuiltIn::from_u32(number) else { bail!("there is no built-in {number}") };
                    own.built_in = Some(built_in);
                    own.is_patch |= matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner);
                }
                Decoration::Location => own.location = Some(number),
                Decoration::Component => own.component = number,
                Decoration::Index => own.index = number,
                Decoration::Stream => own.stream = number.min(u8::MAX.into()) as u8,
                Decoration::Flat => own.is_flat = true,
                Decoration::NoPerspective => own.is_linear = true,
                Decoration::Centroid => own.is_centroid = true,
                Decoration::Sample => own.is_per_sample = true,
                Decoration::Patch => own.is_patch = true,
                Decoration::PerPrimitiveEXT => own.is_per_primitive = true,
                Decoration::PerVertexKHR => own.is_per_vertex = true,
                Decoration::Invariant => own.is_invariant = true,
                Decoration::OverrideCoverageNV | Decoration::PassthroughNV | Decoration::ViewportRelativeNV => {
                    bail!(Unsupported, "the decoration {decoration:?} is not supported")
                }
                _ => {}
            }
        }
        Ok(own)
    }

    fn interpolation(self, scalar: Scalar) -> Interpolation {
        use Interpolation::*;
        let modes = if self.is_linear {
            [Linear, LinearCentroid, LinearSample]
        } else {
            [Perspective, PerspectiveCentroid, PerspectiveSample]
        };
        match self.is_flat || self.is_per_primitive || self.is_per_vertex || !scalar.is_float() {
            true => Flat,
            false if self.is_per_sample => modes[2],
            false => modes[usize::from(self.is_centroid)],
        }
    }

    fn element(self, name: &'static str, index: u32, row: Numeric) -> Element {
        let direction = match (self.is_patch, self.is_output) {
            (true, _) => Direction::PatchConstant,
            (_, true) if self.is_per_primitive => Direction::Primitive,
            (_, true) => Direction::Output,
            (_, false) => Direction::Input,
        };
        let Self { stream, is_invariant, is_per_primitive, .. } = self;
        let port = vulkan::Port { is_invariant, is_per_primitive, ..vulkan::Port::default() };
        Element { direction, name: name.into(), index, row, rows: None, interpolation: None, stream, port }
    }
}

/// Whether Direct3D has only a stand-in for a built-in, or nothing at all.
fn is_vulkans_alone(built_in: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(
        built_in,
        BaseInstance
            | BaseVertex
            | DeviceIndex
            | DrawIndex
            | NumSubgroups
            | NumWorkgroups
            | PatchVertices
            | PointCoord
            | PointSize
            | SamplePosition
            | SubgroupId
    )
}

fn vector(scalar: Scalar, length: u32) -> Numeric {
    Numeric { scalar, rows: length as u16, columns: 0 }
}

impl Reader<'_> {
    pub fn lay_out(&mut self, entry: &Entry) -> Result<()> {
        let (module, place) = (self.module, self.b.place());
        for id in entry.interface().chain(SmallVec::<[Id; 16]>::from_slice(&self.shader.mentioned)) {
            let variable = module.variable(id)?;
            if !matches!(variable.class, StorageClass::Input | StorageClass::Output)
                || self.shader.interface.trees.contains_key(&id)
            {
                continue;
            }
            self.at_declaration(variable.position as usize)?;
            let is_output = variable.class == StorageClass::Output;
            let mut qualifiers = Qualifiers { is_output, ..Qualifiers::default() }.with(module, id, None)?;
            // A block may say of each member what holds for all.
            let block = module.innermost(variable.pointee);
            qualifiers.is_patch |= module.decoration(block, Some(0), Decoration::Patch).is_some();
            let is_arrayed = self.is_arrayed(qualifiers);
            let ty = if is_arrayed { module.part(variable.pointee, None)? } else { variable.pointee };
            if is_arrayed && !is_output {
                self.shader.interface.input_vertices = module.part_count(variable.pointee)?;
            }
            let port = match module.ty(ty)? {
                Ty::Struct(members) if module.decoration(ty, Some(0), Decoration::BuiltIn).is_some() => {
                    let member = |(&member, index)| {
                        let is_used = self.uses(id, usize::from(is_arrayed), Some(index));
                        self.built_in(qualifiers.with(module, ty, Some(index))?, member, is_used)
                    };
                    Port::Parts(members.iter().zip(0..).map(member).collect::<Result<_>>()?)
                }
                _ if qualifiers.built_in.is_some() => {
                    let is_used = variable.initializer.is_some() || self.uses(id, 0, None);
                    self.built_in(qualifiers, ty, is_used)?
                }
                _ => self.located(&mut qualifiers, ty)?,
            };
            self.shader.interface.trees.insert(id, Tree { port, is_arrayed, is_output, is_patch: qualifiers.is_patch });
        }
        self.add_missing_factors()?;
        self.move_position_to_sample();
        self.b.set_place(place);
        Ok(())
    }

    fn note_rate(&mut self, qualifiers: Qualifiers) {
        let names_sample = matches!(qualifiers.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition));
        let is_read_by_fragment = self.shader.stage == Stage::Pixel && !qualifiers.is_output;
        self.shader.interface.is_per_sample |= is_read_by_fragment && (qualifiers.is_per_sample || names_sample);
    }

    /// Vulkan gives a shader that runs for each sample that sample's position. Direct3D does so only if asked.
    fn move_position_to_sample(&mut self) {
        let Interface { slots, is_per_sample: true, .. } = &mut self.shader.interface else { return };
        if let Some(position) = slots.iter_mut().find(|slot| slot.element.name == "SV_Position") {
            position.element.interpolation = Some(Interpolation::LinearSample);
        }
    }

    fn is_arrayed(&self, qualifiers: Qualifiers) -> bool {
        use BuiltIn::*;
        let is_of_vertex = !qualifiers.is_patch
            && matches!(qualifiers.built_in, None | Some(Position | PointSize | ClipDistance | CullDistance));
        match (self.shader.stage, qualifiers.is_output) {
            (Stage::Hull, _) | (Stage::Domain | Stage::Geometry, false) => is_of_vertex,
            (Stage::Mesh, true) => true,
            _ => qualifiers.is_per_vertex,
        }
    }

    /// Whether the code may touch a variable, or the member that the index at `depth` picks.
    fn uses(&self, variable: Id, depth: usize, member: Option<u32>) -> bool {
        let may_touch = |inst: &crate::binary::Inst| match (inst.op, inst.ids(3 + depth).next(), member) {
            (Op::AccessChain | Op::InBoundsAccessChain, Some(index), Some(member)) => {
                inst.ids(2).next() == Some(variable) && self.module.integer(index).is_ok_and(|index| index == member)
            }
            _ => inst.operands.contains(&variable.0),
        };
        self.shader.mentions.iter().any(|&position| may_touch(&self.module.insts[position]))
    }

    /// Lays out a type from the location of `qualifiers` on, and moves that past it.
    fn located(&mut self, qualifiers: &mut Qualifiers, ty: Id) -> Result<Port> {
        let module = self.module;
        let number = match *module.ty(ty)? {
            Ty::Number(number, _) if !number.shape.is_matrix() => number,
            ref whole => {
                let Some(count) = module.part_count(ty)? else { bail!("an input or output holds only numbers") };
                let part = |index| {
                    let mut own = if matches!(whole, Ty::Struct(_)) {
                        qualifiers.with(module, ty, Some(index))?
                    } else {
                        *qualifiers
                    };
                    let port = self.located(&mut own, module.part(ty, Some(index))?)?;
                    qualifiers.location = own.location;
                    Ok(port)
                };
                return (0..count).map(part).collect::<Result<_>>().map(Port::Parts);
            }
        };
        self.ty(ty)?;
        self.note_rate(*qualifiers);
        ensure!(number.bits() < 64, Unsupported, "Direct3D has no inputs or outputs of 64 bits");
        let Some(location) = qualifiers.location else { bail!("an input or output has no location") };
        ensure!(location < limits::LOCATIONS, Limit, "a location must be below {}", limits::LOCATIONS);
        qualifiers.location = Some(location + 1);
        let (scalar, first) = (number.shape.scalar, qualifiers.component);
        let end = first.saturating_add(number.shape.scalars());
        ensure!(end <= 4, "an input or output runs past the components of its location");

        let mut element = match (self.shader.stage, qualifiers.is_output) {
            (Stage::Pixel, true) => {
                qualifiers.element("SV_Target", location.saturating_add(qualifiers.index), vector(scalar, end))
            }
            _ if qualifiers.is_patch => qualifiers.element("LOC", location, vector(scalar, end)),
            _ => Element {
                interpolation: Some(qualifiers.interpolation(scalar)),
                ..qualifiers.element("LOC", location, vector(scalar, end))
            },
        };
        element.port.location = Some(location);
        element.port.index = Some(qualifiers.index).filter(|&index| index != 0);
        let interface = &mut self.shader.interface;
        let is_same =
            |slot: &super::Slot| slot.element.direction == element.direction && slot.element.is_named_as(&element);
        let slot = interface.slots.iter().position(is_same).unwrap_or_else(|| interface.add(element));
        let super::Slot { element: Element { row, .. }, taken, .. } = &mut interface.slots[slot];
        let (components, kind) = ((1 << end) - (1 << first), if qualifiers.is_output { "outputs" } else { "inputs" });
        ensure!(*taken & components == 0, Signature, "two {kind} overlap at location {location}");
        *taken |= components;
        ensure!(row.scalar.is_float() == scalar.is_float(), "location {location} has both floats and integers");
        row.rows = row.rows.max(end as u16);
        Ok(Port::Leaf(Leaf::Slot { slot, row: None, first }))
    }

    fn built_in(&mut self, mut qualifiers: Qualifiers, ty: Id, is_used: bool) -> Result<Port> {
        use BuiltIn::*;
        let Some(built_in) = qualifiers.built_in else { bail!("a block has both built-ins and other members") };
        let (stage, modes) = (self.shader.stage, self.shader.modes);
        self.note_rate(qualifiers);
        self.shader.interface.used.extend(Some(built_in).filter(|_| is_used));
        qualifiers.is_per_primitive =
            stage == Stage::Mesh && !matches!(built_in, Position | PointSize | ClipDistance | CullDistance);
        let (word, float) = (vector(Scalar::U32, 1), vector(Scalar::F32, 1));
        let (name, row) = match (built_in, qualifiers.is_output) {
            (Position, _) if stage == Stage::Mesh && !is_used => return Ok(Port::Leaf(Leaf::Nothing)),
            (Position, _) => ("SV_Position", vector(Scalar::F32, 4)),
            (ClipDistance | CullDistance | PointSize, _) if !is_used => return Ok(Port::Leaf(Leaf::Nothing)),
            _ if self.is_for_vulkan() && is_vulkans_alone(built_in) => return self.passed_on(qualifiers, built_in, ty),
            (ClipDistance, _) => return self.distances(qualifiers, "SV_ClipDistance", ty),
            (CullDistance, _) => return self.distances(qualifiers, "SV_CullDistance", ty),
            (TessLevelOuter | TessLevelInner, _) => return self.factors(qualifiers, built_in == TessLevelInner),
            (Layer | ViewportIndex | PrimitiveId | CullPrimitiveEXT | PrimitiveShadingRateKHR, true) if !is_used => {
                return Ok(Port::Leaf(Leaf::Nothing));
            }
            // These would replace what the rasteriser gives.
            (FragDepth | FragStencilRefEXT | SampleMask, true) if !is_used => return Ok(Port::Leaf(Leaf::Nothing)),
            (PointSize, true) if !self.is_arrayed(qualifiers) => return Ok(self.dropped(qualifiers, POINT_SIZE, float)),
            (Layer, _) => ("SV_RenderTargetArrayIndex", word),
            (ViewportIndex, _) => ("SV_ViewportArrayIndex", word),
            (PrimitiveId, true) => ("SV_PrimitiveID", word),
            (PrimitiveShadingRateKHR | ShadingRateKHR, _) => ("SV_ShadingRate", word),
            (CullPrimitiveEXT, true) => ("SV_CullPrimitive", vector(Scalar::Bool, 1)),
            (FragDepth, true) if modes.keeps_depth || modes.tests_early => {
                return Ok(self.dropped(qualifiers, "depth", float));
            }
            (FragDepth, true) => (modes.conservative_depth.unwrap_or("SV_Depth"), float),
            (FragStencilRefEXT, true) if modes.tests_early => return Ok(self.dropped(qualifiers, "stencil", word)),
            (FragStencilRefEXT, true) => ("SV_StencilRef", word),
            (SampleMask, true) => {
                let slot = self.shader.interface.add(qualifiers.element("SV_Coverage", 0, word));
                return Ok(Port::Parts([Port::Leaf(Leaf::Slot { slot, row: None, first: 0 })].into()));
            }
            _ => {
                self.input_slot(built_in);
                return Ok(Port::Leaf(Leaf::Special(built_in)));
            }
        };
        let slot = self.shader.interface.add(qualifiers.element(name, 0, row));
        Ok(Port::Leaf(Leaf::Slot { slot, row: None, first: 0 }))
    }

    /// An output that has no effect, but that the shader can read back.
    fn dropped(&mut self, qualifiers: Qualifiers, name: &'static str, row: Numeric) -> Port {
        let interface = &mut self.shader.interface;
        let slot = interface.add(qualifiers.element(name, 0, row));
        interface.slots[slot].is_dropped = true;
        Port::Leaf(Leaf::Slot { slot, row: None, first: 0 })
    }

    fn passed_on(&mut self, qualifiers: Qualifiers, built_in: BuiltIn, ty: Id) -> Result<Port> {
        let row = self.module.number(ty)?.shape;
        let mut element = qualifiers.element(vulkan::Port::SEMANTIC_OF_BUILT_INS, built_in as u32, row);
        element.port.built_in = Some(built_in);
        Ok(Port::Leaf(Leaf::Slot { slot: self.shader.interface.add(element), row: None, first: 0 }))
    }

    /// The element that a built-in input is computed from, if it has one.
    pub(super) fn input_slot(&mut self, built_in: BuiltIn) -> Option<usize> {
        use BuiltIn::*;
        let word = vector(Scalar::U32, 1);
        let centroid = self.shader.modes.conservative_depth.map(|_| Interpolation::LinearCentroid);
        let (name, index, row, interpolation) = match (built_in, self.shader.stage) {
            (FragCoord, _) => ("SV_Position", 0, vector(Scalar::F32, 4), centroid),
            (VertexIndex, _) => ("SV_VertexID", 0, word, None),
            (InstanceIndex, _) => ("SV_InstanceID", 0, word, None),
            (PrimitiveId, Stage::Pixel | Stage::Geometry) => ("SV_PrimitiveID", 0, word, None),
            (FrontFacing, _) => ("SV_IsFrontFace", 0, vector(Scalar::Bool, 1), None),
            (SampleId | SamplePosition, _) => ("SV_SampleIndex", 0, word, None),
            (BaryCoordKHR, _) => ("SV_Barycentrics", 0, vector(Scalar::F32, 3), None),
            (BaryCoordNoPerspKHR, _) => ("SV_Barycentrics", 1, vector(Scalar::F32, 3), Some(Interpolation::Linear)),
            _ => return None,
        };
        let element = Element { interpolation, ..Qualifiers::default().element(name, index, row) };
        let interface = &mut self.shader.interface;
        let known = interface
            .slots
            .iter()
            .position(|slot| slot.element.direction == Direction::Input && slot.element.is_named_as(&element));
        Some(known.unwrap_or_else(|| interface.add(element)))
    }

    /// An array would take a register for each distance, and there are only two, so they are packed in fours.
    fn distances(&mut self, qualifiers: Qualifiers, name: &'static str, ty: Id) -> Result<Port> {
        let count = self.module.part_count(ty)?.unwrap_or(0);
        ensure!((1..=8).contains(&count), "there are 1 to 8 clip and cull distances");
        let mut leaves = Vec::new();
        for index in 0..count.div_ceil(4) {
            let length = (count - 4 * index).min(4);
            let slot = self.shader.interface.add(qualifiers.element(name, index, vector(Scalar::F32, length)));
            leaves.extend((0..length).map(|first| Port::Leaf(Leaf::Slot { slot, row: None, first })));
        }
        Ok(Port::Parts(leaves.into()))
    }

    /// Vulkan always has four and two.
    fn factors(&mut self, qualifiers: Qualifiers, are_inner: bool) -> Result<Port> {
        let [outer, inner] = match self.shader.modes.tessellation.domain {
            Some(TessellatorDomain::Isoline) => [2, 0],
            Some(TessellatorDomain::Triangle) => [3, 1],
            _ => [4, 2],
        };
        let (name, count, declared) =
            if are_inner { ("SV_InsideTessFactor", inner, 2) } else { ("SV_TessFactor", outer, 4) };
        let element = Qualifiers { is_patch: true, ..qualifiers }.element(name, 0, vector(Scalar::F32, 1));
        let interface = &mut self.shader.interface;
        let known = interface.slots.iter().position(|slot| slot.element.is_named_as(&element));
        let slot =
            (count > 0).then(|| known.unwrap_or_else(|| interface.add(Element { rows: Some(count), ..element })));
        let part = |row| match slot.filter(|_| row < count) {
            Some(slot) => Port::Leaf(Leaf::Slot { slot, row: Some(row), first: 0 }),
            None if qualifiers.is_output => self.dropped(qualifiers, "spare_factor", vector(Scalar::F32, 1)),
            None => Port::Leaf(Leaf::Nothing),
        };
        Ok(Port::Parts((0..declared).map(part).collect()))
    }

    /// Both of Direct3D's tessellation stages must declare the factors.
    fn add_missing_factors(&mut self) -> Result<()> {
        if matches!(self.shader.stage, Stage::Hull | Stage::Domain) {
            self.factors(Qualifiers::default(), false)?;
            self.factors(Qualifiers::default(), true)?;
        }
        Ok(())
    }
}
