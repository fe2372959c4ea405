//! Reading inputs, and writing outputs.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Result, Scalar, Varying, ensure, op::Op as IrOp};
use dixel_legalise::{Kind, Operand, Position, Value};
use dixel_spec::triple::Stage;
use spirv::{BuiltIn, Capability, GlslStd450Op as Glsl, Op, StorageClass};

use super::{Emitter, Step};
use crate::{
    builder::{F32, I32, Id, Pointer, Shaped, U32, Val},
    ports::{Connection, Form, is_volatile},
};

/// One row of a varying, at one vertex.
#[derive(Clone, Copy)]
struct Row {
    connection: Connection,
    vertex: Option<Id>,
    index: Option<Value>,
    /// The type that the program gives it.
    ty: Numeric,
}

fn varying_of(operands: &[Operand]) -> Varying {
    let Operand::Varying(varying) = operands[0] else { unreachable!("the verifier demands a varying") };
    varying
}

impl Emitter<'_, '_> {
    /// Such an input is declared in another way, so this must be known before any other read of it.
    pub(super) fn find_inputs_read_at_vertices(&mut self) {
        if self.shader.stage() != Stage::Pixel {
            return;
        }
        for (index, inst) in self.program.insts.iter().enumerate() {
            if let Kind::Operation(operation) = &inst.kind
                && let (IrOp::Read, operands @ [_, _, Operand::Value { .. }]) =
                    (operation.op, self.program.operands_of(operation))
                && self.plan.keeps(Position::at(index))
            {
                self.shader.ports.read_at_vertices.push(varying_of(operands));
            }
        }
    }

    fn row(&mut self, step: &Step) -> Result<Row> {
        let varying = varying_of(step.operands);
        let data = &self.job.ir.varyings[varying.index()];
        let connection = self.shader.ports.connect(self.b, varying)?;
        let first_optional = step.op.info().required();
        let scalar =
            |index: usize| step.operands.get(index).and_then(|&it| self.program.scalars_of(it).first().copied());
        let (index, vertex) = (scalar(first_optional), scalar(first_optional + 1));
        let vertex = match (vertex, connection.is_arrayed, self.shader.stage()) {
            (Some(vertex), true, _) => Some(self.index(vertex).id),
            (None, true, Stage::Hull) if step.op == IrOp::Write => Some(self.shader.control_point(self.b)?.id),
            (None, true, Stage::Pixel) => Some(self.b.word(0).id),
            _ => None,
        };
        ensure!(vertex.is_some() == connection.is_arrayed, Signature, "{} needs `vertex` here", data.semantic());
        Ok(Row { connection, vertex, index, ty: data.row })
    }

    /// A pointer to all of a row, or to one of its components, and the type that it points to.
    fn point_to_row(&mut self, row: Row, component: Option<u32>) -> (Pointer, Numeric) {
        let Connection { pointer, mut element, form, .. } = row.connection;
        let mut indices = ArrayVec::<Id, 3>::from_iter(row.vertex);
        let index = row.index.unwrap_or(Value::ZERO);
        match form {
            Form::Single => {}
            Form::Rows => indices.push(self.index(index).id),
            Form::Scalars { first } => {
                let offset = first + component.unwrap_or(0);
                let flat = match self.program.as_u32(index) {
                    Some(known) => self.b.word(known.wrapping_mul(row.ty.scalars()).wrapping_add(offset)),
                    None => self.scaled_sum(index, row.ty.scalars(), offset),
                };
                indices.push(flat.id);
            }
        }
        if let Some(component) = component.filter(|_| element.rows > 1) {
            indices.push(self.b.word(component).id);
            element = element.single();
        }
        let ty = self.b.ty(element);
        (self.b.access(pointer, ty, &indices, None), element)
    }

    pub(super) fn read(&mut self, step: &Step) -> Result<()> {
        let row = self.row(step)?;
        if let Form::Scalars { .. } = row.connection.form {
            for component in self.live_components(step) {
                let value = self.read_part(step, row, Some(component))?;
                self.define_from(step, component, value);
            }
            return Ok(());
        }
        let value = self.read_part(step, row, None)?;
        self.define(step, value);
        if row.connection.built_in == Some(BuiltIn::FragCoord)
            && self.job.options.has_direct3d_position_w
            && self.live_components(step).any(|component| component == 3)
        {
            let one = self.b.number(value.ty.single(), 1.0);
            let reciprocal = self.b.extract(value, 3);
            let w = self.b.binary(Op::FDiv, one, reciprocal);
            self.define_from(step, 3, w);
        }
        Ok(())
    }

    fn read_part(&mut self, step: &Step, row: Row, component: Option<u32>) -> Result<Val> {
        let (pointer, ty) = self.point_to_row(row, component);
        let options = self.job.options;
        let mut value = match step.op {
            IrOp::Read if pointer.class == StorageClass::Output => self.load_from(pointer, ty),
            IrOp::Read => self.load_input(pointer, ty, row.connection.built_in),
            _ => self.interpolate(step, pointer, ty)?,
        };
        let base = match row.connection.built_in {
            Some(BuiltIn::VertexIndex) if options.subtracts_base_vertex => {
                Some(self.built_in(BuiltIn::BaseVertex, I32)?)
            }
            Some(BuiltIn::InstanceIndex) if options.subtracts_base_instance => {
                Some(self.built_in(BuiltIn::BaseInstance, U32)?)
            }
            _ => None,
        };
        if let Some(base) = base {
            value = self.b.sub(value, base);
        }
        Ok(self.b.convert(value, step.ty.scalar))
    }

    fn load_input(&mut self, pointer: Pointer, ty: Numeric, built_in: Option<BuiltIn>) -> Val {
        if built_in.is_some_and(|built_in| is_volatile(self.b, built_in, self.shader.stage())) {
            let type_id = self.b.ty(ty);
            return Val { id: self.b.fresh(Op::Load, type_id, &[pointer.id]), ty };
        }
        self.b.compute(Op::Load, ty, &[pointer.id])
    }

    /// The value of a built-in input that no varying stands for.
    pub(super) fn built_in(&mut self, built_in: BuiltIn, ty: Numeric) -> Result<Val> {
        let type_id = self.b.ty(ty);
        let pointer = self.shader.ports.built_in(self.b, built_in, StorageClass::Input, type_id, ty.scalar)?;
        Ok(self.load_input(pointer, ty, Some(built_in)))
    }

    fn interpolate(&mut self, step: &Step, pointer: Pointer, ty: Numeric) -> Result<Val> {
        let is_possible = self.shader.stage() == Stage::Pixel && self.b.physical(ty.scalar) == Scalar::F32;
        ensure!(is_possible, Signature, "only a pixel shader's input of 32-bit floats can be interpolated anew");
        self.b.require(Capability::InterpolationFunction);
        Ok(match step.op {
            IrOp::ReadAtCentroid => self.b.glsl(Glsl::InterpolateAtCentroid, ty, &[pointer.id]),
            IrOp::ReadAtSample => {
                let sample = self.operand(step, 1);
                self.b.glsl(Glsl::InterpolateAtSample, ty, &[pointer.id, sample.id])
            }
            _ => {
                let sixteenths = self.gather(self.program.scalars_of(step.operands[1]), Scalar::I32);
                let sixteenths = self.b.convert(sixteenths, Scalar::F32);
                let unit = self.b.number(F32.times(2), 1.0 / 16.0);
                let offset = self.b.mul(sixteenths, unit);
                self.b.glsl(Glsl::InterpolateAtOffset, ty, &[pointer.id, offset.id])
            }
        })
    }

    /// A component that was never given a value keeps the one that it has.
    pub(super) fn write(&mut self, step: &Step) -> Result<()> {
        let row = self.row(step)?;
        let Connection { element, built_in, .. } = row.connection;
        let values = self.program.scalars_of(step.operands[1]);
        let is_inverted = built_in == Some(BuiltIn::Position) && self.job.options.inverts_y;
        let is_whole = values.len() == element.rows.into() && !values.iter().any(|&value| self.is_unset(value));
        let width = if is_whole && !is_inverted { values.len() } else { 1 };
        for (first, values) in (0..).step_by(width).zip(values.chunks(width)) {
            if self.is_unset(values[0]) {
                continue;
            }
            let (pointer, ty) = self.point_to_row(row, (width == 1).then_some(first));
            let mut value = match ty.scalar.is_float() == row.ty.scalar.is_float() {
                true => self.gather_stored(values, row.ty.scalar, ty.scalar),
                false => {
                    let value = self.gather(values, row.ty.scalar);
                    self.b.convert(value, ty.scalar)
                }
            };
            if is_inverted && first == 1 {
                value = self.b.unary(Op::FNegate, value);
            }
            self.b.store(pointer, value.id);
        }
        Ok(())
    }
}
