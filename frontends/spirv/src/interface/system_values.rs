//! The elements that built-ins have in a signature.

use dixel_ir::{Numeric, Result, Scalar, bail, ensure, vulkan};
use dixel_spec::{
    pipeline::TessellatorDomain,
    semantic::{Direction, Interpolation},
    triple::Stage,
};
use spirv::BuiltIn;

use super::{Element, Interface, Leaf, POINT_SIZE, Port, qualifiers::Qualifiers, vector};
use crate::{binary::Id, reader::Reader};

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

impl Reader<'_> {
    pub(super) fn built_in(&mut self, mut qualifiers: Qualifiers, ty: Id, is_used: bool) -> Result<Port> {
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
            (PointSize, true) if !qualifiers.is_arrayed(stage) => {
                return Ok(self.dropped(qualifiers, POINT_SIZE, float));
            }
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
    pub(super) fn add_missing_factors(&mut self) -> Result<()> {
        if matches!(self.shader.stage, Stage::Hull | Stage::Domain) {
            self.factors(Qualifiers::default(), false)?;
            self.factors(Qualifiers::default(), true)?;
        }
        Ok(())
    }

    pub(super) fn note_rate(&mut self, qualifiers: Qualifiers) {
        let names_sample = matches!(qualifiers.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition));
        let is_read_by_fragment = self.shader.stage == Stage::Pixel && !qualifiers.is_output;
        self.shader.interface.is_per_sample |= is_read_by_fragment && (qualifiers.is_per_sample || names_sample);
    }

    /// Vulkan gives a shader that runs for each sample that sample's position. Direct3D does so only if asked.
    pub(super) fn move_position_to_sample(&mut self) {
        let Interface { slots, is_per_sample: true, .. } = &mut self.shader.interface else { return };
        if let Some(position) = slots.iter_mut().find(|slot| slot.element.name == "SV_Position") {
            position.element.interpolation = Some(Interpolation::LinearSample);
        }
    }
}
