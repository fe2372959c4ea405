//! Operations that combine the components of their operands.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Result, Scalar, ensure, op::Op as IrOp};
use dixel_legalise::Value;
use spirv::{GlslStd450Op as Glsl, Op};

use super::{Emitter, Step, bits, lanes::Part};
use crate::builder::{Builder, Shaped, U32, Val};

/// Whether SPIR-V has a matrix type for it.
pub fn is_native_matrix(ty: Numeric) -> bool {
    ty.scalar.is_float() && ty.rows > 1 && ty.columns > 1
}

fn dot(b: &mut Builder, x: Val, y: Val) -> Val {
    if x.ty.scalar.is_float() && x.length() > 1 {
        return b.compute(Op::Dot, x.ty.single(), &[x, y]);
    }
    let products = b.mul(x, y);
    b.sum_of_components(products)
}

impl Emitter<'_, '_> {
    pub(super) fn combining(&mut self, step: &Step) -> Result<()> {
        match step.op {
            IrOp::Bitcast => self.bitcast(step),
            IrOp::MatrixMultiply => self.matrix_multiply(step),
            _ => {
                let result = self.whole_result(step)?;
                self.define(step, result);
            }
        }
        Ok(())
    }

    fn whole_result(&mut self, step: &Step) -> Result<Val> {
        let first = step.type_of(0);
        Ok(match step.op {
            IrOp::All | IrOp::Any | IrOp::Dot => self.reduce(step),
            IrOp::Determinant | IrOp::Inverse if first.rows > 1 => {
                let op = if step.op == IrOp::Inverse { Glsl::MatrixInverse } else { Glsl::Determinant };
                let matrix = self.numbers(step, 0);
                self.b.glsl(op, step.ty, &[matrix])
            }
            op => {
                ensure!(!first.is_long(), Unsupported, "in Vulkan, `{}` takes up to 4 components", op.name());
                let operands: ArrayVec<Val, 3> = (0..step.operands.len()).map(|it| self.operand(step, it)).collect();
                formula(self.b, op, step.ty, &operands)
            }
        })
    }

    /// An operand that is a matrix of SPIR-V's, or has up to four scalars.
    pub(super) fn numbers(&mut self, step: &Step, index: usize) -> Val {
        match step.type_of(index) {
            ty if is_native_matrix(ty) => self.gather_matrix(self.program.scalars_of(step.operands[index]), ty),
            _ => self.operand(step, index),
        }
    }

    fn reduce(&mut self, step: &Step) -> Val {
        let ty = step.type_of(0);
        let width = usize::from(ty.rows).min(4);
        let [first, last] = [0, step.operands.len() - 1].map(|index| self.program.scalars_of(step.operands[index]));
        let (within, between) = if step.op == IrOp::All { (Op::All, Op::LogicalAnd) } else { (Op::Any, Op::LogicalOr) };
        let mut total = None;
        for (x, y) in first.chunks(width).zip(last.chunks(width)) {
            let [x, y] = [x, y].map(|values| self.gather(values, ty.scalar));
            let part = match step.op {
                IrOp::Dot => dot(self.b, x, y),
                _ if x.length() == 1 => x,
                _ => self.b.compute(within, step.ty, &[x]),
            };
            total = Some(match total {
                None => part,
                Some(total) if step.op == IrOp::Dot => self.b.add(total, part),
                Some(total) => self.b.binary(between, total, part),
            });
        }
        total.unwrap_or_else(|| unreachable!("no vector is empty"))
    }

    fn bitcast(&mut self, step: &Step) {
        let from = step.type_of(0).scalar;
        let values = self.program.scalars_of(step.operands[0]);
        let to = step.ty.scalar;
        // As many scalars as make up to four on both sides.
        let width = 4.min(4 * to.bits() / from.bits()) as usize;
        let mut first = 0;
        for chunk in values.chunks(width) {
            let count = chunk.len() as u32 * from.bits() / to.bits();
            let parts = self.parts(chunk, from);
            let keeps_lanes = from.bits() == to.bits() && !self.b.is_relaxed(from);
            if keeps_lanes && parts.iter().all(|part| matches!(part, Part::Lane(_))) {
                for (component, part) in (first..).zip(parts) {
                    let Part::Lane(lane) = part else { continue };
                    self.set_lane(step.result(component), lane.whole, lane.index);
                }
            } else {
                let x = self.assemble(&parts, from);
                let cast = self.b.bitcast(x, to.times(count));
                self.define_from(step, first, cast);
            }
            first += count;
        }
    }

    fn matrix_multiply(&mut self, step: &Step) {
        let [left, right] = [0, 1].map(|index| step.type_of(index));
        let [left_values, right_values] = [0, 1].map(|index| self.program.scalars_of(step.operands[index]));
        let is_native = |ty: Numeric| is_native_matrix(ty) || (!ty.is_matrix() && ty.rows > 1);
        if !is_native(left) || !is_native(right) {
            return self.multiply_by_components(step, left_values, right_values);
        }
        // A transposed matrix is the same as the other side's.
        let (op, operands) = match (left.is_matrix(), right.is_matrix()) {
            (true, false) if let Some(matrix) = self.transposed_matrix(left_values, left) => {
                (Op::VectorTimesMatrix, [self.operand(step, 1), matrix])
            }
            (false, true) if let Some(matrix) = self.transposed_matrix(right_values, right) => {
                (Op::MatrixTimesVector, [matrix, self.operand(step, 0)])
            }
            (true, false) => (Op::MatrixTimesVector, [0, 1].map(|index| self.numbers(step, index))),
            (false, _) => (Op::VectorTimesMatrix, [0, 1].map(|index| self.numbers(step, index))),
            (true, true) => (Op::MatrixTimesMatrix, [0, 1].map(|index| self.numbers(step, index))),
        };
        let product = self.b.compute(op, step.ty, &operands);
        self.define(step, product);
    }

    fn multiply_by_components(&mut self, step: &Step, left: &[Value], right: &[Value]) {
        let inner = usize::from(step.type_of(1).rows);
        let rows = left.len() / inner;
        for component in self.live_components(step) {
            let (column, row) = (component as usize / rows, component as usize % rows);
            let across: ArrayVec<Value, 4> = left[row..].iter().step_by(rows).copied().collect();
            let [x, y] = [&across, &right[column * inner..][..inner]].map(|it| self.gather(it, step.ty.scalar));
            let product = dot(self.b, x, y);
            self.define_from(step, component, product);
        }
    }
}

fn formula(b: &mut Builder, op: IrOp, ty: Numeric, operands: &[Val]) -> Val {
    match (op, operands) {
        (IrOp::Cross, _) => b.glsl(Glsl::Cross, ty, operands),
        (IrOp::Length, _) => b.glsl(Glsl::Length, ty, operands),
        (IrOp::Normalize, _) => b.glsl(Glsl::Normalize, ty, operands),
        (IrOp::Reflect, _) => b.glsl(Glsl::Reflect, ty, operands),
        (IrOp::Refract, _) => b.glsl(Glsl::Refract, ty, operands),
        (IrOp::Determinant, &[x]) => x,
        (IrOp::Inverse, &[x]) => {
            let one = b.number(x.ty, 1.0);
            b.binary(Op::FDiv, one, x)
        }
        (IrOp::AddWithCarry, &[x, y]) => {
            let sum = b.add(x, y);
            let has_wrapped = b.compare(Op::ULessThan, sum, x);
            let carry = b.convert(has_wrapped, Scalar::U32);
            b.construct(U32.times(2), &[sum, carry])
        }
        (IrOp::Dot2Add, &[sum, x, y]) => {
            let [x, y] = [x, y].map(|halves| b.convert(halves, Scalar::F32));
            let product = dot(b, x, y);
            b.add(sum, product)
        }
        (IrOp::Dot4AddSigned | IrOp::Dot4AddUnsigned, &[sum, x, y]) => {
            let [x, y] = [x, y].map(|word| bits::unpack(b, word, ty.scalar));
            let product = dot(b, x, y);
            b.add(sum, product)
        }
        (IrOp::Unpack4x8, &[word]) => bits::unpack(b, word, ty.scalar),
        (IrOp::Pack4x8 | IrOp::Pack4x8Unsigned | IrOp::Pack4x8Signed, &[x]) => bits::pack(b, op, x),
        _ => unreachable!("`{}` has no formula", op.name()),
    }
}
