//! Long vectors as LLVM's own, which model 6.9 allows.
//!
//! The legal program has only scalars. Those that were all taken from one vector, in order, still stand for it. An
//! operation on such operands is lowered for one made-up component, and that formula is then copied with vector types.
//! Its results are again taken apart, and the sweep drops the parts that nothing uses.

use dixel_ir::{Map, Numeric, op::Op as IrOp};
use dixel_legalise::Operand;
use dixel_spec::triple::ShaderModel;

use super::{Lowerer, math, numeric};
use crate::low::{Builder, Mark, Op, Ty, TypeData, Val};

/// The vector whose components these are.
pub fn source_of(b: &Builder, scalars: &[Val]) -> Option<Val> {
    let parts = |scalar: Val| match (b[scalar].op, b[scalar].has_operands().then(|| b.operands(scalar))) {
        (Op::ExtractElement, Some(&[vector, index])) => Some((vector, b.as_u32(index)?)),
        _ => None,
    };
    let (vector, _) = parts(*scalars.first()?)?;
    let is_all =
        matches!(b.types.get(b[vector].ty), Some(TypeData::Vector(_, length)) if length as usize == scalars.len());
    (is_all && scalars.iter().zip(0..).all(|(&scalar, index)| parts(scalar) == Some((vector, index)))).then_some(vector)
}

/// A formula for one component, on its way to being one for a vector.
pub struct Widening {
    length: u32,
    /// Whatever is older than this is the same for every component.
    first: Option<Val>,
    vectors: Map<Val, Val>,
}

impl Widening {
    pub fn new(length: u32) -> Self {
        Self { length, first: None, vectors: Map::default() }
    }

    /// A scalar that stands for any component of `vector`. No identity knows anything about it.
    pub fn component(&mut self, b: &mut Builder, vector: Val) -> Val {
        let (ty, index) = (b.types.element(b[vector].ty, 0), b.undef(Ty::I32));
        let component = b.effect(Op::ExtractElement, ty, &[vector, index]);
        self.first.get_or_insert(component);
        self.vectors.insert(component, vector);
        component
    }

    /// `None` if the formula has an operation that DXIL has only for scalars.
    pub fn widen(&mut self, b: &mut Builder, scalar: Val) -> Option<Val> {
        if let Some(&known) = self.vectors.get(&scalar) {
            return Some(known);
        }
        let (inst, ty) = (b[scalar], self.ty(b, scalar));
        let vector = match inst.op {
            _ if !inst.has_operands() || self.first.is_none_or(|first| scalar < first) => self.splat(b, scalar),
            Op::Binary(_) | Op::Compare(_) | Op::Cast(_) | Op::Select => {
                let operands = self.widen_all(b, b.operands(scalar).to_vec())?;
                let vector = b.effect(inst.op, ty, &operands);
                b.set_mark(vector, inst.mark);
                vector
            }
            Op::Call(op) if op.info().overloads.has_vectors() => {
                let arguments = self.widen_all(b, b.all_arguments(scalar).to_vec())?;
                let vector = b.call_on(op, &arguments);
                b.set_mark(vector, inst.mark);
                vector
            }
            _ => return None,
        };
        self.vectors.insert(scalar, vector);
        Some(vector)
    }

    fn widen_all(&mut self, b: &mut Builder, scalars: Vec<Val>) -> Option<Vec<Val>> {
        scalars.into_iter().map(|scalar| self.widen(b, scalar)).collect()
    }

    fn ty(&self, b: &mut Builder, scalar: Val) -> Ty {
        let element = b[scalar].ty;
        b.types.true_vector(element, self.length)
    }

    fn splat(&self, b: &mut Builder, scalar: Val) -> Val {
        let ty = self.ty(b, scalar);
        if b[scalar].op == Op::Number {
            return b.aggregate(ty, &vec![scalar; self.length as usize]);
        }
        let (nothing, zero) = (b.undef(ty), b.i32(0));
        let first = b.pure(Op::InsertElement, Mark::None, ty, &[nothing, scalar, zero]);
        let mask = self.splat(b, zero);
        b.pure(Op::ShuffleVector, Mark::None, ty, &[first, nothing, mask])
    }
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn keeps_whole(&self, ty: Numeric) -> bool {
        ty.is_long() && self.target.has_model(ShaderModel::V6_9)
    }

    /// The result of a componentwise operation as one vector, if that takes fewer instructions than its components.
    #[cold]
    pub(super) fn whole_operation(&mut self, op: IrOp, ty: Numeric, operands: &[Operand]) -> Option<Val> {
        let (mut widening, mut components) = (Widening::new(ty.scalars()), [Val::NONE; 4]);
        self.s.pool.clear();
        let runs: Vec<_> = operands.iter().map(|&operand| self.run(operand)).collect();
        for (component, run) in components.iter_mut().zip(runs) {
            let scalars = &self.s.pool[run.range()];
            *component = match source_of(self.b, scalars) {
                Some(vector) => widening.component(self.b, vector),
                None if scalars.iter().all(|&scalar| scalar == scalars[0]) => scalars[0],
                None if scalars.iter().all(|&scalar| self.b[scalar].op == Op::Number) => {
                    let ty = widening.ty(self.b, scalars[0]);
                    let constant = self.b.aggregate(ty, scalars);
                    widening.component(self.b, constant)
                }
                None => return None,
            };
        }
        widening.first?;
        let result = math::component(self.b, op, numeric(operands[0].ty()).scalar, ty.scalar, &components);
        widening.widen(self.b, result)
    }
}
