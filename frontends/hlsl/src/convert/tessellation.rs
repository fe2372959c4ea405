//! The `Process…TessFactors` intrinsics, which clamp and round factors as the hull shader's partitioning will.

use dixel_ir::{Result, Value, bail, op::Op};
use dixel_spec::pipeline::Partitioning;

use super::{Converter, types::numeric_type};
use crate::{
    builtin::{Action, Tessellation},
    tree::ExprId,
    types::{Numeric, Scalar, Shape, Ty},
};

/// With odd partitioning, an inside factor below this is taken from the edges unscaled.
const SMALL: f64 = 3.0;

const fn floats(count: u32) -> Numeric {
    Numeric::new(Scalar::Float, Shape::Vector(count as u16))
}

impl Converter<'_> {
    pub(super) fn process_factors(&mut self, action: Action, arguments: &[ExprId]) -> Result<()> {
        let Some(partitioning) = self.partitioning else {
            bail!("tessellation factors can be processed only if every hull shader here has the same partitioning")
        };
        let (operands, outputs) = (self.values(&arguments[..2])?, &arguments[2..]);
        let Action::ProcessFactors(how) = action else {
            return operands.iter().zip(outputs).try_for_each(|(&raw, &output)| {
                let [_, rounded] = self.clamped_and_rounded(raw, floats(1), partitioning)?;
                self.give(output, rounded, Ty::FLOAT)
            });
        };
        let (edges, inside) =
            (self.number(self.program[arguments[0]].ty)?, self.number(self.program[arguments[1]].ty)?);
        let [_, rounded_edges] = self.clamped_and_rounded(operands[0], edges, partitioning)?;
        self.give(outputs[0], rounded_edges, edges.into())?;

        let (one, scale) = (self.constant(1.0, edges)?, self.b.saturate(operands[1])?);
        let cleaned = self.b.max(operands[0], one)?;
        let combined = self.combined_edges(cleaned, edges, inside, how)?;
        let scaled = self.b.mul(combined, scale)?;
        let mut factors = self.clamped_and_rounded(scaled, inside, partitioning)?;
        if partitioning == Partitioning::FractionalOdd {
            let how = if how == Tessellation::Greatest { how } else { Tessellation::Average };
            let unscaled = self.combined_edges(cleaned, edges, inside, how)?;
            factors = [self.raised_if_small(factors[0], unscaled, inside)?; 2];
        }
        self.give(outputs[1], factors[1], inside.into())?;
        self.give(outputs[2], factors[0], inside.into())
    }

    fn clamped_and_rounded(&mut self, raw: Value, ty: Numeric, partitioning: Partitioning) -> Result<[Value; 2]> {
        let low = self.constant(if partitioning == Partitioning::FractionalEven { 2.0 } else { 1.0 }, ty)?;
        let high = self.constant(if partitioning == Partitioning::FractionalOdd { 63.0 } else { 64.0 }, ty)?;
        let clamped = self.b.clamp(raw, low, high)?;
        let steps: &[Op] = match partitioning {
            Partitioning::Integer => &[Op::Ceil],
            Partitioning::Pow2 => &[Op::Log2, Op::Ceil, Op::Exp2],
            _ => &[],
        };
        Ok([clamped, steps.iter().try_fold(clamped, |value, &step| self.op(step, &[value]))?])
    }

    /// Each inside factor comes from an equal share of the edges.
    fn combined_edges(&mut self, factors: Value, edges: Numeric, inside: Numeric, how: Tessellation) -> Result<Value> {
        let share = edges.count() / inside.count();
        let op = match how {
            Tessellation::Average => Op::Add,
            Tessellation::Least => Op::Min,
            Tessellation::Greatest => Op::Max,
        };
        let each = (0..inside.count()).map(|axis| {
            let first = self.b.extract(factors, axis * share)?;
            (1..share).try_fold(first, |so_far, edge| {
                self.b.extract(factors, axis * share + edge).and_then(|next| self.op(op, &[so_far, next]))
            })
        });
        let each = each.collect::<Result<Vec<_>>>()?;
        let combined = self.b.construct(numeric_type(inside), &each)?;
        if how == Tessellation::Average { self.scaled(combined, 1.0 / f64::from(share), inside) } else { Ok(combined) }
    }

    fn raised_if_small(&mut self, factors: Value, unscaled: Value, ty: Numeric) -> Result<Value> {
        let small = self.constant(SMALL, ty)?;
        let replace = |this: &mut Self, factors, with| {
            let (is_small, capped) = (this.b.less(factors, small)?, this.b.min(with, small)?);
            this.b.select(is_small, capped, factors)
        };
        let factors = replace(self, factors, unscaled)?;
        if ty.count() == 1 {
            return Ok(factors);
        }
        let swapped = self.b.swizzle(factors, &[1, 0])?;
        let greater = self.b.max(factors, swapped)?;
        replace(self, factors, greater)
    }
}
