//! The decorations of an input or output.

use dixel_ir::{Numeric, Result, Scalar, bail, vulkan};
use dixel_spec::{
    semantic::{Direction, Interpolation},
    triple::Stage,
};
use spirv::{BuiltIn, Decoration};

use super::Element;
use crate::{binary::Id, module::Module};

/// What the decorations so far say of a variable's part.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub is_output: bool,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    /// Of a second source for blending.
    pub index: u32,
    pub stream: u8,
    pub is_flat: bool,
    pub is_linear: bool,
    pub is_centroid: bool,
    pub is_per_sample: bool,
    pub is_patch: bool,
    pub is_per_primitive: bool,
    pub is_per_vertex: bool,
    pub is_invariant: bool,
}

impl Qualifiers {
    #[inline]
    pub fn with(self, module: &Module, id: Id, member: Option<u32>) -> Result<Self> {
        let mut own = Self { built_in: None, component: 0, ..self };
        own.add(module, id, member)?;
        Ok(own)
    }

    /// Unlike [`Self::with`], it keeps the built-in and the component.
    #[inline(never)]
    pub fn add(&mut self, module: &Module, id: Id, member: Option<u32>) -> Result<()> {
        for annotation in module.annotations.of(id, member) {
            let (Some(decoration), number) = (annotation.decoration, annotation.number()) else { continue };
            match decoration {
                Decoration::BuiltIn => {
                    let Some(built_in) = BuiltIn::from_u32(number) else { bail!("there is no built-in {number}") };
                    self.built_in = Some(built_in);
                    self.is_patch |= matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner);
                }
                Decoration::Location => self.location = Some(number),
                Decoration::Component => self.component = number,
                Decoration::Index => self.index = number,
                Decoration::Stream => self.stream = number.min(u8::MAX.into()) as u8,
                Decoration::Flat => self.is_flat = true,
                Decoration::NoPerspective => self.is_linear = true,
                Decoration::Centroid => self.is_centroid = true,
                Decoration::Sample => self.is_per_sample = true,
                Decoration::Patch => self.is_patch = true,
                Decoration::PerPrimitiveEXT => self.is_per_primitive = true,
                Decoration::PerVertexKHR => self.is_per_vertex = true,
                Decoration::Invariant => self.is_invariant = true,
                Decoration::OverrideCoverageNV | Decoration::PassthroughNV | Decoration::ViewportRelativeNV => {
                    bail!(Unsupported, "the decoration {decoration:?} is not supported")
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn interpolation(self, scalar: Scalar) -> Interpolation {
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

    pub fn element(self, name: &'static str, index: u32, row: Numeric) -> Element {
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

    /// Whether the variable has an element for each vertex or primitive.
    pub fn is_arrayed(self, stage: Stage) -> bool {
        use BuiltIn::*;
        let is_of_vertex =
            !self.is_patch && matches!(self.built_in, None | Some(Position | PointSize | ClipDistance | CullDistance));
        match (stage, self.is_output) {
            (Stage::Hull, _) | (Stage::Domain | Stage::Geometry, false) => is_of_vertex,
            (Stage::Mesh, true) => true,
            _ => self.is_per_vertex,
        }
    }
}
