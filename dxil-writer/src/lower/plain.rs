//! The operations whose row in the IR's table says how they are lowered.

use dixel_ir::{
    Result, Scalar, ensure,
    op::{Lowering, Op, Pattern},
};
use dixel_spec::{
    bitcode::{BinaryOp, CastOp},
    ops::{self, Attribute, DxOp, Overload},
};

use super::{Arguments, Lowerer, Step, numeric};
use crate::low::{Ty, Val};

pub fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// The overload of an operation that has at most one.
fn only_overload(op: DxOp) -> Ty {
    match op.info().overloads.iter().next() {
        Some(Overload::I1) => Ty::I1,
        Some(Overload::I32) => Ty::I32,
        Some(Overload::F32) => Ty::F32,
        _ => Ty::VOID,
    }
}

impl Lowerer<'_> {
    pub(super) fn plain(&mut self, step: &Step) -> Result<()> {
        let scalar = step.operands.first().map_or(Scalar::U32, |first| numeric(first.ty()).scalar);
        match step.op.info().lowering {
            Lowering::Expand => self.expand(step, scalar),
            Lowering::Map(op) => self.map(step, op, &[]),
            Lowering::ByKind(..) => unreachable!("only componentwise operations go by kind"),
            Lowering::Variant(op, variant) => self.map(step, op, &[variant]),
            Lowering::SignedVariant(op, variant) => self.map(step, op, &[variant, by_kind(scalar, 0, 0, 1)]),
            Lowering::BitwiseVariant(op, variant) => self.map(step, op, &[variant, 0]),
            Lowering::Flat(op) => return self.flat(step, op),
            Lowering::Fixed(op, constant) => {
                let constant = self.b.i32(constant);
                self.b.call(op, Ty::VOID, &[constant]);
                self.s.forwarding.forget_shared();
            }
            Lowering::Components(op) => self.components(step, op, self.ir.types.scalars(step.ty)),
        }
        Ok(())
    }

    fn expand(&mut self, step: &Step, scalar: Scalar) {
        let [a, b, ..] = step.runs;
        match step.op {
            Op::AddWithCarry => {
                let both = self.b.call_on(DxOp::UAddc, &[self.at(a, 0), self.at(b, 0)]);
                self.push_each(2, |lowerer, index| {
                    let part = lowerer.b.extract(both, index);
                    lowerer.b.cast(CastOp::ZExt, part, Ty::I32)
                });
            }
            Op::Pack4x8 | Op::Pack4x8Unsigned | Op::Pack4x8Signed => {
                let mode = self.b.i8(u32::from(step.op != Op::Pack4x8) + u32::from(step.op == Op::Pack4x8Signed));
                let arguments: Arguments = [mode].iter().chain(self.scalars(a)).copied().collect();
                self.push_each(1, |lowerer, _| lowerer.b.call(DxOp::Pack4x8, Ty::of(scalar), &arguments));
            }
            Op::Unpack4x8 => {
                let scalar = numeric(step.ty).scalar;
                let mode = self.b.i8(scalar.is_signed().into());
                let bytes = self.b.call(DxOp::Unpack4x8, Ty::of(scalar), &[mode, self.at(a, 0)]);
                self.push_members(bytes, 4);
            }
            Op::WaveMatch => {
                let masks: Vec<_> =
                    (0..a.len).map(|index| self.b.call_on(DxOp::WaveMatch, &[self.at(a, index)])).collect();
                self.push_each(4, |Lowerer { b, .. }, word| {
                    masks[1..].iter().fold(b.extract(masks[0], word), |all, &mask| {
                        let next = b.extract(mask, word);
                        b.binary(BinaryOp::And, all, next)
                    })
                });
            }
            _ => self.algebra(step),
        }
    }

    pub(super) fn push_members(&mut self, aggregate: Val, count: u32) {
        self.push_each(count, |lowerer, index| lowerer.b.extract(aggregate, index));
    }

    fn map(&mut self, step: &Step, op: DxOp, variants: &[u8]) {
        let (info, patterns) = (op.info(), step.op.patterns());
        let first = step.runs[0];
        self.push_each(first.len, |lowerer, index| {
            let (mut arguments, mut count) = ([lowerer.at(first, 0); 8], 0);
            let mut add = |value| (arguments[count], count) = (value, count + 1);
            for (&pattern, &run) in patterns.iter().zip(&step.runs) {
                let is_componentwise = matches!(pattern, Pattern::Generic | Pattern::Shaped(_));
                lowerer
                    .scalars(if is_componentwise { run.part(index, 1) } else { run })
                    .iter()
                    .copied()
                    .for_each(&mut add);
            }
            variants.iter().for_each(|&variant| add(lowerer.b.i8(variant.into())));
            let overload = if info.overloads.is_empty() { Ty::VOID } else { lowerer.b[arguments[0]].ty };
            lowerer.b.call(op, overload, &arguments[..count])
        });
    }

    /// Every scalar of the operands, in order.
    pub(super) fn flattened(&self, step: &Step) -> Arguments {
        step.runs[..step.operands.len()].iter().flat_map(|&run| self.scalars(run)).copied().collect()
    }

    fn flat(&mut self, step: &Step, op: DxOp) -> Result<()> {
        match op {
            DxOp::SetMeshOutputCounts => self.note_mesh_call(step.op)?,
            DxOp::BarrierByMemoryType => self.s.forwarding.forget_shared(),
            DxOp::Discard if self.b.as_bits(self.at(step.runs[0], 0)) == Some(0) => return Ok(()),
            _ => {}
        }
        let arguments = self.flattened(step);
        let result = self.b.call(op, only_overload(op), &arguments);
        match self.ir.types.scalars(step.ty) {
            0 if op.info().attribute == Attribute::NoReturn => self.abort(),
            0 => {}
            1 => self.push(result),
            count => self.push_members(result, count),
        }
        Ok(())
    }

    pub(super) fn note_mesh_call(&mut self, op: Op) -> Result<()> {
        let is_first = self.s.flow.mesh_call.replace(self.b.current()).is_none();
        ensure!(
            is_first && !self.s.flow.is_in_loop(),
            ControlFlow,
            "`{}` must stand once, outside any loop",
            op.name()
        );
        Ok(())
    }

    pub(super) fn components(&mut self, step: &Step, op: DxOp, count: u32) {
        let (shape, query) = (numeric(step.ty), self.first(step.runs[0]));
        let has_wide_index = op.info().class.operands().last().is_some_and(|(_, ty)| ty == ops::Type::I32);
        self.push_each(count, |Lowerer { b, .. }, index| {
            let rows = u32::from(shape.rows);
            let (row, column) =
                if shape.is_matrix() { (Some(b.i32(index % rows)), index / rows) } else { (None, index) };
            let column = b.number(if has_wide_index { Ty::I32 } else { Ty::I8 }, column.into());
            let arguments: Arguments = [query, row, Some(column)].into_iter().flatten().collect();
            b.call(op, only_overload(op), &arguments)
        });
    }
}
