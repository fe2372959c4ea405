//! Resource records: their properties and their ranges of registers.

use dixel_spec::{
    Coded,
    resource::{ComponentType, ResourceClass, ResourceKind},
    triple::{ShaderModel, Stage},
};

use super::Checker;
use crate::{
    module::{Type, TypeId},
    rule::{Instr, Meta, Rule, Sm},
    shader::Resource,
};

const MAX_STRIDE: u32 = 2048;
const MAX_CONSTANT_BYTES: u32 = 65536;

impl Checker<'_> {
    pub(super) fn resource_records(&self) {
        for &class in ResourceClass::ALL {
            let resources = self.shader.resources(class);
            match class {
                ResourceClass::Srv | ResourceClass::Uav => resources.iter().for_each(|view| self.view(view)),
                ResourceClass::Cbv => resources.iter().for_each(|buffer| self.constant_buffer(buffer)),
                ResourceClass::Sampler => {}
            }
            self.ranges(resources);
        }
    }

    pub(super) fn texel_type(&self, resource: &Resource) -> Option<TypeId> {
        let record = &self.module[self.shapes[resource.ty].element];
        record.member(0).filter(|_| record.is_struct())
    }

    fn resource_must(&self, resource: &Resource, holds: bool, rule: impl Into<Rule>, cause: &str) {
        self.report.require(holds, rule, format_args!("{resource} {cause}"));
    }

    fn view(&self, view: &Resource) {
        use ComponentType::*;
        use ResourceKind::*;
        let must = |holds, rule: Sm, cause| self.resource_must(view, holds, rule, cause);
        let (kind, is_uav) = (view.kind, view.class == ResourceClass::Uav);
        let has_pixels = matches!(self.shader.stage, Stage::Pixel | Stage::Library);
        must(!view.is_ordered || has_pixels, Sm::ROVOnlyInPS, "is rasterizer-ordered, outside a pixel shader");
        must(!is_uav || !kind.is_cube(), Sm::InvalidTextureKindOnUAV, "is a writable cube");
        let is_structured = kind == StructuredBuffer;
        must(!view.has_counter || is_structured, Sm::CounterOnlyOnStructBuf, "has a counter, and no structure");
        let is_both = view.has_counter && view.is_coherent;
        self.resource_must(view, !is_both, Meta::GlcNotOnAppendConsume, "has a counter, and is globally coherent");
        if view.is_reorder_coherent {
            let cause = "has a counter, and is reorder-coherent";
            self.resource_must(view, !view.has_counter, Meta::CoherenceNotOnAppendConsume, cause);
            let cause = "is reorder-coherent before model 6.9";
            self.resource_must(
                view,
                self.shader.has_model(ShaderModel::V6_9),
                Instr::ReorderCoherentRequiresSM69,
                cause,
            );
        }
        let may_have_samples = kind.is_multisampled() || kind >= AccelerationStructure;
        must(view.samples == 0 || may_have_samples, Sm::SampleCountOnlyOn2DMS, "has samples, and is not multisampled");
        let has_component = !matches!(view.component, None | Some(I1 | SnormF16 | UnormF16));
        let needs_none = view.is_raw_or_structured() || kind.is_feedback();
        must(has_component || needs_none, Sm::InvalidResourceCompType, "has no valid component type");

        let must = |holds, rule: Meta, cause| self.resource_must(view, holds, rule, cause);
        if is_structured {
            let is_aligned = view.bytes.is_multiple_of(4) || !self.shader.has_minimum_precision();
            must(is_aligned, Meta::StructBufAlignment, "has a stride that is no multiple of 4");
            must(view.bytes <= MAX_STRIDE, Meta::StructBufAlignmentOutOfBound, "has a stride over 2048 bytes");
        } else if kind.is_typed() {
            let fits = self.texel_type(view).is_some_and(|texel| self.shapes[texel].size <= 16);
            must(fits, Meta::TextureType, "has no texel type of at most 16 bytes");
        }
    }

    fn constant_buffer(&self, buffer: &Resource) {
        let contents = match self.module[buffer.ty] {
            Type::Array { element, .. } => Some(element),
            _ => (buffer.count == 1).then_some(buffer.ty),
        };
        let is_struct = contents.is_some_and(|ty| self.module[ty].is_struct());
        self.resource_must(buffer, is_struct, Sm::CBufferTemplateTypeMustBeStruct, "does not hold a struct");
        self.resource_must(buffer, buffer.bytes <= MAX_CONSTANT_BYTES, Sm::CBufferSize, "is over 65536 bytes");
    }

    fn ranges(&self, resources: &[Resource]) {
        let mut bound: Vec<_> =
            resources.iter().filter(|found| found.is_bound() || !self.shader.is_library()).collect();
        bound.sort_by_key(|resource| (resource.space, resource.register));
        let mut furthest: Option<&Resource> = None;
        for resource in bound {
            match furthest {
                Some(other) if other.space == resource.space && other.last_register() >= resource.register => {
                    self.report.add(Sm::ResourceRangeOverlap, format_args!("{resource} overlaps {other}"));
                    furthest = [other, resource].into_iter().max_by_key(|resource| resource.last_register());
                }
                _ => furthest = Some(resource),
            }
        }
    }
}
