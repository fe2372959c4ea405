//! Operations on signatures, and what they touch.

use dixel_spec::{
    ops::{DxOp, Operand},
    pipeline::TessellatorDomain,
    semantic::{Interpolation, SemanticKind},
};

use super::{Checker, Site};
use crate::{
    module::Quoted,
    rule::{Instr, Sm},
    shader::{Element, Entry, Side, State},
};

/// What one entry point's code does with its signatures.
pub(super) struct Accesses {
    /// By side and element: the columns that are loaded, and those that are stored. Evaluating one is neither.
    pub read: [Vec<u32>; 3],
    pub written: [Vec<u32>; 3],
    pub reads_coverage: bool,
    pub reads_inner_coverage: bool,
    pub reads_view_id: bool,
}

impl Accesses {
    pub fn new(entry: &Entry) -> Self {
        let masks = || Side::ALL.map(|side| vec![0; entry.signature(side).len()]);
        Self {
            read: masks(),
            written: masks(),
            reads_coverage: false,
            reads_inner_coverage: false,
            reads_view_id: false,
        }
    }
}

impl Checker<'_> {
    /// A patch function is checked against the first hull shader that has it. This tells the others what it writes.
    pub(super) fn share_patch_functions(&self, all: &mut [Accesses]) {
        const PATCH: usize = Side::PatchOrPrimitive as usize;
        for (index, entry) in self.shader.entries.iter().enumerate() {
            let State::Hull { patch_function, .. } = entry.state else { continue };
            let Some(first) = self.roles[patch_function.index()].filter(|&first| first != index) else { continue };
            let mut written = all[first].written[PATCH].clone();
            let count = all[index].written[PATCH].len();
            let message = format_args!("{} lacks a patch constant that its function writes", Quoted(entry.name));
            self.report.require(written.iter().skip(count).all(|&mask| mask == 0), Instr::OpConstRange, message);
            written.resize(count, 0);
            all[index].written[PATCH] = written;
        }
    }
}

impl<'a> Site<'a> {
    pub(super) fn varying(&self, op: DxOp, all: &mut [Accesses]) {
        use DxOp::*;
        let Some(index) = self.checker.roles[self.function.index()] else {
            return self.fault(Instr::SignatureOperationNotInEntry, "a signature is used outside an entry point");
        };
        let (entry, accesses) = (&self.checker.shader.entries[index], &mut all[index]);
        let is_patch_function = entry.function != self.function;
        let placed = |is_right: bool| {
            let message = format_args!("{} is in the wrong one of a hull shader's functions", op.name());
            self.require(is_right, Sm::OpcodeInInvalidFunction, message);
        };
        match op {
            LoadInput => {
                self.access(entry, Side::Input, &mut accesses.read);
                self.input_vertex(entry);
            }
            StoreOutput | StoreVertexOutput => self.access(entry, Side::Output, &mut accesses.written),
            StorePrimitiveOutput => self.access(entry, Side::PatchOrPrimitive, &mut accesses.written),
            LoadPatchConstant => self.access(entry, Side::PatchOrPrimitive, &mut accesses.read),
            StorePatchConstant => {
                placed(is_patch_function);
                self.access(entry, Side::PatchOrPrimitive, &mut accesses.written);
            }
            LoadOutputControlPoint => {
                placed(is_patch_function);
                self.access(entry, Side::Output, &mut accesses.read);
            }
            OutputControlPointID => placed(!is_patch_function),
            EvalCentroid | EvalSampleIndex | EvalSnapped => {
                let Some((element, _)) = self.element(entry, Side::Input) else { return };
                let message = format_args!("{element} cannot be evaluated at another place");
                self.require(element.is_interpolated(), Instr::EvalInterpolationMode, message);
                self.require(element.kind != SemanticKind::Position, Instr::CannotPullPosition, message);
            }
            AttributeAtVertex => {
                let Some((element, _)) = self.element(entry, Side::Input) else { return };
                let is_flat = element.interpolation == Some(Interpolation::Flat);
                self.require(
                    is_flat,
                    Instr::AttributeAtVertexNoInterpolation,
                    format_args!("{element} is interpolated"),
                );
            }
            DomainLocation => {
                let count = if entry.state.domain() == Some(TessellatorDomain::Quad) { 2 } else { 3 };
                let exists = self.constant(Operand::Column, "component").is_none_or(|component| component < count);
                self.require(exists, Sm::DomainLocationIdxOOB, "the domain has no such coordinate");
            }
            EmitStream | CutStream => {
                let State::Geometry { streams, .. } = entry.state else { return };
                let exists = self
                    .constant(Operand::Stream, "stream")
                    .is_none_or(|stream| stream < 4 && streams >> stream & 1 != 0);
                self.require(exists, Instr::OperandRange, "the stream is not declared");
            }
            Coverage => accesses.reads_coverage = true,
            InnerCoverage => accesses.reads_inner_coverage = true,
            _ => accesses.reads_view_id = true,
        }
    }

    fn access(&self, entry: &'a Entry<'a>, side: Side, masks: &mut [Vec<u32>; 3]) {
        if let Some((_, (id, column))) = self.element(entry, side) {
            masks[side as usize][id] |= 1 << column;
        }
    }

    /// The element, with its index and the column.
    fn element(&self, entry: &'a Entry<'a>, side: Side) -> Option<(&'a Element<'a>, (usize, u64))> {
        let id = self.constant(Operand::Element, "signature element")? as usize;
        let Some(element) = entry.signature(side).get(id) else {
            self.fault(Instr::OpConstRange, format_args!("the signature has no element {id}"));
            return None;
        };
        let has_row = self.int(Operand::Row).is_none_or(|row| row < element.rows().into());
        self.require(has_row, Instr::OperandRange, format_args!("{element} has no such row"));
        let column = self.constant(Operand::Column, "column")?;
        let has_column = column < element.columns.into();
        self.require(has_column, Instr::OperandRange, format_args!("{element} has no such column"));
        has_column.then_some((element, (id, column)))
    }

    fn input_vertex(&self, entry: &Entry) {
        match entry.state.input_vertices() {
            Some(count) => {
                let exists = self.int(Operand::Vertex).is_none_or(|vertex| vertex < count.into());
                self.require(exists, Instr::OperandRange, format_args!("the input has only {count} vertices"));
            }
            None => self.require(self.is_undef(Operand::Vertex), Sm::Operand, "this stage's inputs have no vertices"),
        }
    }
}
