//! Operators and conversions, with the results that WGSL defines where DXIL does not.

use dixel_ir::{Literal, Numeric, Result, Scalar, Value};
use naga::{BinaryOperator, DerivativeAxis, DerivativeControl, RelationalFunction, ScalarKind, UnaryOperator};

use crate::translator::Translator;

impl Translator<'_> {
    pub fn unary(&mut self, op: UnaryOperator, x: Value) -> Result<Value> {
        match op {
            UnaryOperator::Negate => self.b.neg(x),
            UnaryOperator::LogicalNot | UnaryOperator::BitwiseNot => self.b.not(x),
        }
    }

    pub fn binary(&mut self, op: BinaryOperator, a: Value, b: Value) -> Result<Value> {
        use BinaryOperator::*;
        let (left, right) = (self.b.shape(a)?, self.b.shape(b)?);
        if op == Multiply && (left.is_matrix() || right.is_matrix()) && left.scalars().min(right.scalars()) > 1 {
            return self.b.matrix_multiply(a, b);
        }
        let (a, b, shape) =
            (self.b.spread(a, right)?, self.b.spread(b, left)?, if left.scalars() > 1 { left } else { right });
        match op {
            Add => self.b.add(a, b),
            Subtract => self.b.sub(a, b),
            Multiply => self.b.mul(a, b),
            Divide if shape.scalar.is_float() => self.b.div(a, b),
            Modulo if shape.scalar.is_float() => self.b.trunc_rem(a, b),
            Divide => self.safe_divisor(a, b, shape).and_then(|b| self.b.div(a, b)),
            Modulo if shape.scalar.is_signed() => {
                self.safe_divisor(a, b, shape).and_then(|b| self.b.signed_remainder(a, b))
            }
            Modulo => self.safe_divisor(a, b, shape).and_then(|b| self.b.rem(a, b)),
            Equal => self.b.equal(a, b),
            NotEqual => self.b.not_equal(a, b),
            Less => self.b.less(a, b),
            LessEqual => self.b.less_equal(a, b),
            Greater => self.b.greater(a, b),
            GreaterEqual => self.b.greater_equal(a, b),
            And | LogicalAnd => self.b.and(a, b),
            InclusiveOr | LogicalOr => self.b.or(a, b),
            ExclusiveOr => self.b.xor(a, b),
            ShiftLeft => self.b.cast(b, Scalar::U32).and_then(|count| self.b.shl(a, count)),
            ShiftRight => self.b.cast(b, Scalar::U32).and_then(|count| self.b.shr(a, count)),
        }
    }

    /// One in place of a divisor that is zero, or that would overflow.
    fn safe_divisor(&mut self, a: Value, b: Value, shape: Numeric) -> Result<Value> {
        let (zero, one) = (self.b.filled(shape, 0)?, self.b.filled(shape, 1)?);
        let mut is_unsafe = self.b.equal(b, zero)?;
        if shape.scalar.is_signed() {
            let least =
                self.b.spread(Literal::from_bits(shape.scalar, 1 << (shape.scalar.bits() - 1)).into(), shape)?;
            let minus_one = self.b.filled(shape, -1)?;
            let (is_least, negates) = (self.b.equal(a, least)?, self.b.equal(b, minus_one)?);
            let overflows = self.b.and(is_least, negates)?;
            is_unsafe = self.b.or(is_unsafe, overflows)?;
        }
        self.b.select(is_unsafe, one, b)
    }

    pub fn conversion(&mut self, mut x: Value, from: Option<naga::Scalar>, to: naga::Scalar) -> Result<Value> {
        let (shape, scalar) = (self.b.shape(x)?, self.scalar(to)?);
        if let Some(from) = from.filter(|from| from.kind == ScalarKind::Float && scalar.is_integer()) {
            let (low, high) = naga::proc::min_max_float_representable_by(from, to);
            let (low, high) = (self.b.spread(self.literal(low)?, shape)?, self.b.spread(self.literal(high)?, shape)?);
            x = self.b.clamp(x, low, high)?;
        }
        self.b.cast(x, scalar)
    }

    pub fn derivative(&mut self, axis: DerivativeAxis, control: DerivativeControl, x: Value) -> Result<Value> {
        let is_fine = match control {
            DerivativeControl::Fine => true,
            DerivativeControl::Coarse | DerivativeControl::None => false,
        };
        match axis {
            DerivativeAxis::X if is_fine => self.b.ddx_fine(x),
            DerivativeAxis::X => self.b.ddx_coarse(x),
            DerivativeAxis::Y if is_fine => self.b.ddy_fine(x),
            DerivativeAxis::Y => self.b.ddy_coarse(x),
            DerivativeAxis::Width => self.b.derivative_width(x, is_fine),
        }
    }

    pub fn relational(&mut self, function: RelationalFunction, x: Value) -> Result<Value> {
        match function {
            RelationalFunction::All => self.b.all(x),
            RelationalFunction::Any => self.b.any(x),
            RelationalFunction::IsNan => self.b.is_any_nan(x),
            RelationalFunction::IsInf => self.b.is_any_inf(x),
        }
    }
}
