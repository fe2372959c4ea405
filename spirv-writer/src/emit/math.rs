//! Componentwise operations.

use arrayvec::ArrayVec;
use dixel_ir::{Literal, Numeric, Scalar, op::Op as IrOp};
use spirv::{GlslStd450Op as Glsl, Op};

use super::{
    Emitter, Step, bits,
    lanes::{Part, Parts, is_at_hand},
};
use crate::builder::{Builder, Shaped, Val, by_kind};

/// The components of an operation that one instruction computes. `None` stands for one that nothing depends on.
type Batch = ArrayVec<Option<u32>, 4>;

impl Emitter<'_, '_> {
    pub(super) fn componentwise(&mut self, step: &Step) {
        self.by_batches(step, |emitter, operands| emitter.batch(step, operands));
    }

    /// Computes the live components of an operation, a column of a matrix or four of a long vector at a time.
    /// `compute` is given the parts of each operand that has the result's shape.
    pub(super) fn by_batches(&mut self, step: &Step, mut compute: impl FnMut(&mut Self, &mut [Parts]) -> Val) {
        let count = step.ty.scalars();
        let width = u32::from(step.ty.rows).min(4);
        for first in (0..count).step_by(width as usize) {
            let components = first..count.min(first + width);
            let mut batch: Batch = components.map(|it| self.plan.is_live(step.result(it)).then_some(it)).collect();
            if batch.iter().all(Option::is_none) {
                continue;
            }
            let mut operands = self.parts_of_batch(step, &batch);
            // Computing dead components costs nothing, but putting operands together for them does.
            if batch.contains(&None) && !operands.iter().all(|parts| is_at_hand(parts)) {
                batch.retain(|component| component.is_some());
                operands = self.parts_of_batch(step, &batch);
            }
            let result = compute(self, &mut operands);
            for (index, component) in (0..).zip(batch) {
                component.into_iter().for_each(|component| self.set_lane(step.result(component), result, index));
            }
        }
    }

    fn parts_of_batch(&self, step: &Step, batch: &Batch) -> ArrayVec<Parts, 4> {
        let alike = (0..step.operands.len()).take_while(|&index| step.type_of(index).scalars() == step.ty.scalars());
        let parts_of = |index: usize| {
            let values = self.program.scalars_of(step.operands[index]);
            let part = |component: u32| self.part(values[component as usize], step.type_of(index).scalar);
            batch.iter().map(|component| component.map_or(Part::Any, part)).collect()
        };
        alike.map(parts_of).collect()
    }

    fn batch(&mut self, step: &Step, operands: &mut [Parts]) -> Val {
        let scalar = step.type_of(0).scalar;
        match (step.op, &mut *operands) {
            (IrOp::Mul, [x, y]) if scalar.is_float() && (is_splat(x) != is_splat(y)) => {
                let (vector, splat) = if is_splat(x) { (y, x) } else { (x, y) };
                let operands = [self.assemble(vector, scalar), self.assemble(&splat[..1], scalar)];
                return self.b.compute(Op::VectorTimesScalar, operands[0].ty, &operands);
            }
            (IrOp::Select, [condition, ..]) if is_splat(condition) && self.b.has_version(4) => condition.truncate(1),
            (IrOp::Shl | IrOp::Shr, [x, count]) => {
                let x = self.assemble(x, scalar);
                let count = self.shift_count(count, scalar.bits());
                let right = if scalar.is_signed() { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
                return self.b.binary(if step.op == IrOp::Shl { Op::ShiftLeftLogical } else { right }, x, count);
            }
            (IrOp::Mad, [x, y, zero])
                if scalar.is_integer() && zero[..] == [Part::Constant(Literal::from_bits(scalar, 0))] =>
            {
                let [x, y] = [x, y].map(|parts| self.assemble(parts, scalar));
                return self.b.mul(x, y);
            }
            _ => {}
        }
        let assemble = |(index, parts): (usize, &Parts)| self.assemble(parts, step.type_of(index).scalar);
        let values: ArrayVec<Val, 4> = operands.iter().enumerate().map(assemble).collect();
        formula(self.b, step.op, step.ty.scalar, &values)
    }

    /// SPIR-V leaves a shift by the width or more undefined.
    fn shift_count(&mut self, parts: &mut [Part], width: u32) -> Val {
        let mask = u64::from(width - 1);
        for part in &mut *parts {
            if let Part::Constant(count) = part {
                *count = Literal::from_bits(count.scalar, count.bits() & mask);
            }
        }
        let count = self.assemble(parts, Scalar::U32);
        let is_masked = parts.iter().all(|part| !matches!(part, Part::Lane(_)));
        if is_masked { count } else { self.b.binary_with(Op::BitwiseAnd, count, mask) }
    }
}

/// Whether they are several times one computed scalar.
fn is_splat(parts: &[Part]) -> bool {
    matches!(parts, [first @ Part::Lane(_), rest @ ..] if !rest.is_empty() && rest.iter().all(|part| part == first))
}

/// The instruction that an operation is, if it is just one.
fn instruction(op: IrOp, scalar: Scalar) -> Option<Op> {
    let of_bits = |logical, bitwise| if scalar == Scalar::Bool { logical } else { bitwise };
    Some(match op {
        IrOp::Add => by_kind(scalar, Op::FAdd, Op::IAdd, Op::IAdd),
        IrOp::Sub => by_kind(scalar, Op::FSub, Op::ISub, Op::ISub),
        IrOp::Mul => by_kind(scalar, Op::FMul, Op::IMul, Op::IMul),
        IrOp::Div => by_kind(scalar, Op::FDiv, Op::SDiv, Op::UDiv),
        IrOp::Rem | IrOp::Fmod => by_kind(scalar, Op::FRem, Op::SRem, Op::UMod),
        IrOp::Neg => by_kind(scalar, Op::FNegate, Op::SNegate, Op::SNegate),
        IrOp::Not => of_bits(Op::LogicalNot, Op::Not),
        IrOp::And => of_bits(Op::LogicalAnd, Op::BitwiseAnd),
        IrOp::Or => of_bits(Op::LogicalOr, Op::BitwiseOr),
        IrOp::Xor => of_bits(Op::LogicalNotEqual, Op::BitwiseXor),
        IrOp::Equal => of_bits(Op::LogicalEqual, by_kind(scalar, Op::FOrdEqual, Op::IEqual, Op::IEqual)),
        IrOp::NotEqual => {
            of_bits(Op::LogicalNotEqual, by_kind(scalar, Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual))
        }
        IrOp::Less => by_kind(scalar, Op::FOrdLessThan, Op::SLessThan, Op::ULessThan),
        IrOp::LessEqual => by_kind(scalar, Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual),
        IrOp::Greater => by_kind(scalar, Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan),
        IrOp::GreaterEqual => by_kind(scalar, Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual),
        IrOp::IsNan => Op::IsNan,
        IrOp::IsInf => Op::IsInf,
        IrOp::Select => Op::Select,
        _ => return None,
    })
}

/// The instruction of `GLSL.std.450` that an operation is, if it is just one.
fn extended_instruction(op: IrOp, scalar: Scalar) -> Option<Glsl> {
    Some(match op {
        IrOp::Abs if scalar.is_float() => Glsl::FAbs,
        IrOp::Abs if scalar.is_signed() => Glsl::SAbs,
        IrOp::Sign if scalar.is_float() => Glsl::FSign,
        IrOp::Sign if scalar.is_signed() => Glsl::SSign,
        IrOp::Min => by_kind(scalar, Glsl::NMin, Glsl::SMin, Glsl::UMin),
        IrOp::Max => by_kind(scalar, Glsl::NMax, Glsl::SMax, Glsl::UMax),
        IrOp::Clamp if scalar.is_float() => Glsl::NClamp,
        IrOp::Fma => Glsl::Fma,
        IrOp::Lerp => Glsl::FMix,
        IrOp::Step => Glsl::Step,
        IrOp::SmoothStep => Glsl::SmoothStep,
        IrOp::Floor => Glsl::Floor,
        IrOp::Ceil => Glsl::Ceil,
        IrOp::Round => Glsl::RoundEven,
        IrOp::Trunc => Glsl::Trunc,
        IrOp::Fract => Glsl::Fract,
        IrOp::Sqrt => Glsl::Sqrt,
        IrOp::Rsqrt => Glsl::InverseSqrt,
        IrOp::Exp2 => Glsl::Exp2,
        IrOp::Log2 => Glsl::Log2,
        IrOp::Exp => Glsl::Exp,
        IrOp::Log => Glsl::Log,
        IrOp::Pow => Glsl::Pow,
        IrOp::Sin => Glsl::Sin,
        IrOp::Cos => Glsl::Cos,
        IrOp::Tan => Glsl::Tan,
        IrOp::Asin => Glsl::Asin,
        IrOp::Acos => Glsl::Acos,
        IrOp::Atan => Glsl::Atan,
        IrOp::Atan2 => Glsl::Atan2,
        IrOp::Sinh => Glsl::Sinh,
        IrOp::Cosh => Glsl::Cosh,
        IrOp::Tanh => Glsl::Tanh,
        _ => return None,
    })
}

/// An operation on whole scalars or vectors, whose result is made of `scalar`s.
pub fn formula(b: &mut Builder, op: IrOp, scalar: Scalar, operands: &[Val]) -> Val {
    let last = operands[operands.len() - 1];
    let ty = last.shape_of(scalar);
    if let Some(instruction) = instruction(op, last.ty.scalar) {
        return b.compute(instruction, ty, operands);
    }
    if let Some(instruction) = extended_instruction(op, last.ty.scalar) {
        return b.glsl(instruction, ty, operands);
    }
    match (op, operands) {
        (IrOp::Abs | IrOp::NonUniform, &[x]) => x,
        (IrOp::Convert, &[x]) => b.convert(x, scalar),
        (IrOp::Sign, &[x]) => {
            let one = b.integer(ty, 1);
            b.glsl(Glsl::UMin, ty, &[x, one])
        }
        // The instructions for this are undefined if the bounds cross.
        (IrOp::Clamp, &[x, low, high]) => {
            let raised = formula(b, IrOp::Max, scalar, &[x, low]);
            formula(b, IrOp::Min, scalar, &[raised, high])
        }
        (IrOp::Saturate, &[x]) => {
            let [zero, one] = [0.0, 1.0].map(|bound| b.number(ty, bound));
            b.glsl(Glsl::NClamp, ty, &[x, zero, one])
        }
        (IrOp::Mad, _) if scalar.is_float() && !b.is_precise() => b.glsl(Glsl::Fma, ty, operands),
        (IrOp::Mad, &[x, y, z]) => {
            let product = b.mul(x, y);
            b.add(product, z)
        }
        (IrOp::TruncRem, &[x, y]) => {
            let quotient = b.binary(Op::FDiv, x, y);
            let whole = b.glsl(Glsl::Trunc, ty, &[quotient]);
            let taken = b.mul(y, whole);
            b.sub(x, taken)
        }
        (IrOp::IsFinite, &[x]) => is_finite(b, x),
        (IrOp::IsNormal, &[x]) => {
            let is_half = b.physical(x.ty.scalar) == Scalar::F16;
            let physical = Val { ty: x.shape_of(b.physical(x.ty.scalar)), ..x };
            let least = b.number(physical.ty, if is_half { 1.0 / 16384.0 } else { f32::MIN_POSITIVE.into() });
            let magnitude = b.glsl(Glsl::FAbs, physical.ty, &[physical]);
            let is_large = b.compare(Op::FOrdGreaterThanEqual, magnitude, least);
            let is_finite = is_finite(b, x);
            b.binary(Op::LogicalAnd, is_large, is_finite)
        }
        _ => bits::componentwise(b, op, operands),
    }
}

fn is_finite(b: &mut Builder, x: Val) -> Val {
    let ty: Numeric = Scalar::Bool.times(x.length());
    let [is_nan, is_infinite] = [Op::IsNan, Op::IsInf].map(|test| b.compute(test, ty, &[x]));
    let is_special = b.binary(Op::LogicalOr, is_nan, is_infinite);
    b.unary(Op::LogicalNot, is_special)
}
