//! Stage inputs and outputs.

use dixel_ir::{Pipeline, Result, VaryingData, bail, ensure, op::Op};
use dixel_legalise::Operand;
use dixel_spec::{
    ops::DxOp,
    semantic::{Direction, Interpolation, SemanticKind},
    triple::Stage,
};

use super::{Arguments, Lowerer, Step};
use crate::{
    low::{Ty, Val},
    program::Role,
    program::input_primitive,
};

/// Whether an operation takes a vertex after the element's row and column.
#[derive(Clone, Copy, PartialEq)]
enum Vertex {
    No,
    Undefined,
    Given,
}

impl Lowerer<'_> {
    fn access_op(&self, op: Op, varying: &VaryingData, has_vertex: bool) -> Result<(DxOp, Vertex)> {
        use Direction::*;
        use Stage as S;
        let (stage, is_patch_phase) = (self.unit.stage(), self.unit.role == Role::PatchConstants);
        Ok(match (op, varying.direction, stage) {
            (Op::ReadAtCentroid, ..) => (DxOp::EvalCentroid, Vertex::No),
            (Op::ReadAtSample, ..) => (DxOp::EvalSampleIndex, Vertex::No),
            (Op::ReadAtOffset, ..) => (DxOp::EvalSnapped, Vertex::No),
            (Op::Read, Input, S::Pixel) if varying.kind == SemanticKind::SampleIndex => (DxOp::SampleIndex, Vertex::No),
            (Op::Read, Input, S::Geometry) if varying.kind == SemanticKind::PrimitiveId => {
                (DxOp::PrimitiveID, Vertex::No)
            }
            (Op::Read, Input, S::Pixel) if has_vertex => (DxOp::AttributeAtVertex, Vertex::Given),
            (Op::Read, Input, S::Geometry | S::Hull | S::Domain) => (DxOp::LoadInput, Vertex::Given),
            (Op::Read, Input, _) => (DxOp::LoadInput, Vertex::Undefined),
            (Op::Read, Output, S::Hull) if is_patch_phase => (DxOp::LoadOutputControlPoint, Vertex::Given),
            (Op::Read, PatchConstant, S::Domain) => (DxOp::LoadPatchConstant, Vertex::No),
            (Op::Write, Output, S::Mesh) => (DxOp::StoreVertexOutput, Vertex::Given),
            (Op::Write, Primitive, _) => (DxOp::StorePrimitiveOutput, Vertex::Given),
            (Op::Write, Output, _) if !is_patch_phase => (DxOp::StoreOutput, Vertex::No),
            (Op::Write, PatchConstant, _) if is_patch_phase => (DxOp::StorePatchConstant, Vertex::No),
            (_, direction, _) => {
                let who =
                    if is_patch_phase { "a patch-constant function".to_owned() } else { format!("a {stage} shader") };
                bail!(Signature, "{who} cannot {} its {direction} {}", op.name(), varying.semantic())
            }
        })
    }

    pub(super) fn varying(&mut self, step: &Step) -> Result<()> {
        let Operand::Varying(id) = step.operands[0] else { return Ok(()) };
        let (varying, row_at) = (&self.ir.varyings[id.index()], step.op.info().required());
        let Some(element) = self.unit.signatures.id(id) else {
            bail!(
                Signature,
                "{} is not among the varyings of `{}`",
                varying.semantic(),
                self.ir.function(self.unit.function).name
            )
        };
        let vertex = self.first(step.runs[row_at + 1]);
        let (op, takes) = self.access_op(step.op, varying, vertex.is_some())?;
        let verb = if takes == Vertex::Given { "needs" } else { "takes no" };
        ensure!(vertex.is_some() == (takes == Vertex::Given), Signature, "{} {verb} `vertex` here", varying.semantic());
        let vertex = match (op, vertex) {
            (DxOp::AttributeAtVertex, Some(vertex)) => Some(self.triangle_corner(varying, vertex)?),
            _ if takes == Vertex::Undefined => Some(self.b.undef(Ty::I32)),
            (_, Some(vertex)) => {
                let count = self.vertex_count(op);
                ensure!(
                    count > 0,
                    Signature,
                    "the entry point declares no vertex or primitive that could have {}",
                    varying.semantic()
                );
                Some(self.clamped_if_known(vertex, count))
            }
            _ => None,
        };
        if matches!(op, DxOp::StoreVertexOutput | DxOp::StorePrimitiveOutput) {
            self.check_mesh_is_sized()?;
        }
        let is_evaluated = matches!(op, DxOp::EvalCentroid | DxOp::EvalSampleIndex | DxOp::EvalSnapped);
        let is_interpolated =
            varying.interpolation != Some(Interpolation::Flat) && varying.kind != SemanticKind::Position;
        ensure!(is_interpolated || !is_evaluated, Signature, "{} cannot be interpolated anew", varying.semantic());

        let row = match self.first(step.runs[row_at]) {
            Some(row) => self.clamped_if_known(row, varying.rows.map_or(1, u32::from)),
            None => self.b.i32(0),
        };
        let (element, scalar) = (self.b.i32(element), varying.row.scalar);
        let (overload, given) = (Ty::stored(scalar), step.runs[1]);
        if matches!(op, DxOp::SampleIndex | DxOp::PrimitiveID) {
            self.push_each(varying.row.scalars(), |lowerer, _| {
                let result = lowerer.b.call(op, overload, &[]);
                lowerer.unstored(result, scalar)
            });
        } else if step.op == Op::Write {
            for column in 0..varying.row.scalars() {
                let value = self.at(given, column);
                if !self.b.is_unset(value) {
                    let arguments = [element, row, self.b.i8(column), self.stored(value), vertex.unwrap_or(Val::NONE)];
                    self.b.call(op, overload, &arguments[..4 + usize::from(vertex.is_some())]);
                }
            }
        } else {
            let mut arguments = Arguments::new();
            arguments.extend([element, row, Val::NONE]);
            if matches!(step.op, Op::ReadAtSample | Op::ReadAtOffset) {
                arguments.extend(self.scalars(given).iter().copied());
            }
            arguments.extend(vertex);
            self.push_each(varying.row.scalars(), |lowerer, column| {
                arguments[2] = lowerer.b.i8(column);
                let result = lowerer.b.call(op, overload, &arguments);
                lowerer.unstored(result, scalar)
            });
        }
        Ok(())
    }

    /// The validator refuses a constant index past the end. What it reaches is unspecified, so the last will do.
    fn clamped_if_known(&mut self, index: Val, count: u32) -> Val {
        self.b.as_u32(index).map_or(index, |known| self.b.i32(known.min(count.saturating_sub(1))))
    }

    /// How many vertices or control points `op` can read.
    fn vertex_count(&self, op: DxOp) -> u32 {
        match (op, self.unit.pipeline()) {
            (DxOp::LoadOutputControlPoint, Some(Pipeline::Hull { output_points, .. })) => output_points,
            (_, Some(Pipeline::Hull { input_points, .. } | Pipeline::Domain { input_points, .. })) => input_points,
            (_, Some(Pipeline::Geometry { input, .. })) => {
                self.unit.entry.map_or(0, |entry| input_primitive(entry, input).vertices())
            }
            _ => u32::MAX,
        }
    }

    fn triangle_corner(&mut self, varying: &VaryingData, vertex: Val) -> Result<Val> {
        let is_flat = varying.interpolation == Some(Interpolation::Flat) || !varying.row.scalar.is_float();
        ensure!(is_flat, Signature, "{} must be flat to be read at a vertex", varying.semantic());
        match self.b.as_u32(vertex) {
            Some(corner @ 0..3) => Ok(self.b.i8(corner)),
            _ => bail!(Signature, "a pixel shader's `vertex` must be the constant 0, 1 or 2"),
        }
    }

    pub(super) fn check_mesh_is_sized(&self) -> Result<()> {
        let is_sized = self.s.flow.mesh_call.is_some_and(|block| self.b.dominates_current(block));
        ensure!(
            is_sized || self.unit.stage() != Stage::Mesh,
            ControlFlow,
            "every path here must pass `set_mesh_counts` first"
        );
        Ok(())
    }
}
