//! Signatures: each element, the elements together, and the masks against the code.

use dixel_spec::{
    resource::ComponentType,
    semantic::{Interpolation, Packing, SemanticKind},
    triple::{Stage, ValidatorVersion},
};

use super::{Accesses, Checker, packing::Grid};
use crate::{
    rule::{Meta, Rule, Sm},
    shader::{Element, Entry, Side},
};

impl Checker<'_> {
    pub(super) fn signatures(&self, entry: &Entry, accesses: &Accesses) {
        for side in Side::ALL {
            let elements = entry.signature(side);
            for (index, element) in elements.iter().enumerate() {
                self.element(element);
                self.interpolation(entry.stage, side, element);
                let [read, written] = [&accesses.read, &accesses.written].map(|masks| masks[side as usize][index]);
                self.usage(entry.stage, side, element, read, written);
            }
            for stream in 0..=elements.iter().map(|element| element.stream).max().unwrap_or(0) {
                let elements: Vec<_> = elements.iter().filter(|element| element.stream == stream).collect();
                let needs_view_id = accesses.reads_view_id && (entry.stage, side) == (Stage::Pixel, Side::Input);
                self.distinct_semantics(&elements);
                self.system_values(&elements);
                self.packing(&elements, needs_view_id);
            }
        }
        let reads_both = accesses.reads_coverage && accesses.reads_inner_coverage;
        self.report.require(!reads_both, Sm::PSCoverageAndInnerCoverage, "both kinds of coverage are read");
        if entry.stage == Stage::Pixel {
            self.conservative_depth(entry);
        }
    }

    fn element_must(&self, element: &Element, holds: bool, rule: impl Into<Rule>, cause: &str) {
        self.report.require(holds, rule, format_args!("{element} {cause}"));
    }

    fn element(&self, element: &Element) {
        use ComponentType::*;
        use SemanticKind::*;
        let must = |holds, rule: Meta, cause| self.element_must(element, holds, rule, cause);
        let (kind, component, columns) = (element.kind, element.component, element.columns);
        match element.packing {
            Packing::Unpacked | Packing::Shadow => {
                must(element.start.is_none(), Meta::SemanticShouldNotBeAllocated, "has a register");
            }
            _ => must(element.start.is_some(), Meta::SemanticShouldBeAllocated, "has no register"),
        }
        let is_float = component >= F16 && component != F64;
        let has_type = match kind {
            Arbitrary => return,
            Depth | DepthLessEqual | DepthGreaterEqual => is_float && columns == 1,
            Position => is_float && columns == 4,
            ClipDistance | CullDistance | TessFactor | InsideTessFactor | Barycentrics => is_float,
            Target => !matches!(component, I64 | U64 | F64),
            Coverage => component == U32 && columns == 1,
            IsFrontFace => matches!(component, I32 | U32) && columns == 1,
            CullPrimitive => component == I1 && columns == 1,
            _ => matches!(component, U16 | U32) && columns == 1,
        };
        must(has_type, Meta::SemanticCompType, "does not have its semantic's type");
        let (last_index, may_be_array) = match kind {
            ClipDistance | CullDistance => (u32::MAX, true),
            TessFactor | InsideTessFactor => (0, true),
            Target => (7, true),
            Barycentrics => (1, false),
            _ => (0, false),
        };
        must(element.indices[0] <= last_index, Meta::SemanticIndexMax, "has too high an index");
        must(may_be_array || element.rows() == 1, Meta::SystemValueRows, "has more than one row");
        if kind == Barycentrics {
            must(element.is_interpolated(), Meta::BarycentricsInterpolation, "is not interpolated");
            must(columns == 3, Meta::BarycentricsFloat3, "does not have three components");
        } else if let (Target, Some((row, column))) = (kind, element.start) {
            let must = |holds, rule: Sm, cause| self.element_must(element, holds, rule, cause);
            must(row == element.indices[0], Sm::PSTargetIndexMatchesRow, "is not in the row of its index");
            must(column == 0, Sm::PSTargetCol0, "does not start in the first column");
            must(element.rows() == 1, Sm::NoPSOutputIdx, "is an array");
        }
    }

    fn interpolation(&self, stage: Stage, side: Side, element: &Element) {
        let is_integer = element.component < ComponentType::F16;
        self.element_must(
            element,
            !(is_integer && element.is_interpolated()),
            Meta::IntegerInterpMode,
            "interpolates integers",
        );
        match (stage, side) {
            (Stage::Mesh, Side::PatchOrPrimitive) => {
                let is_flat = element.interpolation == Some(Interpolation::Flat);
                self.element_must(element, is_flat, Sm::ConstantInterpMode, "is per primitive, and not flat");
            }
            (Stage::Vertex, Side::Input) | (Stage::Pixel, Side::Output) | (_, Side::PatchOrPrimitive) => {
                self.element_must(element, element.interpolation.is_none(), Sm::NoInterpMode, "cannot be interpolated");
            }
            _ => {}
        }
    }

    fn usage(&self, stage: Stage, side: Side, element: &Element, read: u32, written: u32) {
        let must_be_whole = side == if stage == Stage::Hull { Side::PatchOrPrimitive } else { Side::Output };
        if must_be_whole && !matches!(element.kind, SemanticKind::Arbitrary | SemanticKind::Target) {
            let rule = if element.kind == SemanticKind::Position { Sm::CompletePosition } else { Sm::UndefinedOutput };
            self.element_must(element, written == element.mask(), rule, "has a component that is never written");
        }
        // The runtime links stages by these masks. Microsoft's validator takes them on trust.
        if self.shader.follows(ValidatorVersion::V1_5) && !self.shader.is_library() {
            let is_input = side == Side::Input || (stage, side) == (Stage::Domain, Side::PatchOrPrimitive);
            let is_covered = if is_input { read } else { written } & !element.usage_mask == 0;
            self.element_must(
                element,
                is_covered,
                Rule::UNNAMED,
                "has a usage mask that lacks a component the code uses",
            );
        }
    }

    fn distinct_semantics(&self, elements: &[&Element]) {
        let mut rows: Vec<_> =
            elements.iter().flat_map(|element| element.indices.iter().map(move |&index| (index, element))).collect();
        let name = |element: &Element| element.name.to_ascii_uppercase();
        rows.sort_by_cached_key(|&(index, element)| (index, name(element)));
        for pair in rows.windows(2) {
            let are_distinct = pair[0].0 != pair[1].0 || !pair[0].1.name.eq_ignore_ascii_case(pair[1].1.name);
            self.element_must(pair[1].1, are_distinct, Meta::NoSemanticOverlap, "repeats a semantic and its index");
        }
    }

    fn system_values(&self, elements: &[&Element]) {
        use SemanticKind::*;
        let (mut kinds, mut has_depth, mut perspectives) = (0u64, false, [false; 2]);
        let (mut distance_rows, mut distances) = (0u64, 0);
        for element in elements {
            let must = |holds, rule: Meta, cause| self.element_must(element, holds, rule, cause);
            match element.kind {
                Arbitrary | Target => {}
                ClipDistance | CullDistance => {
                    distance_rows |= ((1 << element.rows()) - 1) << element.start.map_or(0, |(row, _)| row);
                    distances += element.columns;
                    must(distance_rows.count_ones() <= 2, Meta::ClipCullMaxRows, "takes distances past two rows");
                    must(distances <= 8, Meta::ClipCullMaxComponents, "takes distances past eight components");
                }
                Depth | DepthLessEqual | DepthGreaterEqual => {
                    let is_first = !std::mem::replace(&mut has_depth, true);
                    self.element_must(element, is_first, Sm::PSMultipleDepthSemantic, "is a second depth");
                }
                Barycentrics => {
                    use Interpolation::*;
                    let is_linear = matches!(element.interpolation, Some(Linear | LinearCentroid | LinearSample));
                    let is_first = !std::mem::replace(&mut perspectives[usize::from(is_linear)], true);
                    must(is_first, Meta::BarycentricsTwoPerspectives, "has the same perspective as another");
                }
                kind => {
                    must(kinds >> kind as u32 & 1 == 0, Meta::DuplicateSysValue, "repeats a system value");
                    kinds |= 1 << kind as u32;
                }
            }
        }
    }

    fn packing(&self, elements: &[&Element], needs_view_id: bool) {
        let mut grid = Grid::default();
        for element in elements {
            if let Err((rule, cause)) = grid.place(element, !self.shader.has_minimum_precision()) {
                self.element_must(element, false, rule, cause);
            }
        }
        let has_room = !needs_view_id || grid.has_room_for_view_id();
        self.report.require(has_room, Sm::ViewIDNeedsSlot, "the inputs leave no room for the view's index");
    }

    fn conservative_depth(&self, entry: &Entry) {
        use SemanticKind::*;
        let inputs = entry.signature(Side::Input);
        let is_bounded = |element: &Element| matches!(element.kind, DepthLessEqual | DepthGreaterEqual);
        if entry.signature(Side::Output).iter().any(is_bounded) && !inputs.iter().any(Element::is_per_sample) {
            for position in inputs.iter().filter(|element| element.kind == Position) {
                let is_centroid = matches!(position.interpolation, None | Some(Interpolation::LinearCentroid));
                let cause = "is not taken at the centroid, which conservative depth needs";
                self.element_must(position, is_centroid, Sm::PSConsistentInterp, cause);
            }
        }
    }
}
