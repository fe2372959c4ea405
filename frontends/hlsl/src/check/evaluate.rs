//! Working out a checked expression, one scalar at a time.

use dixel_ir::op::Op;

use super::Checker;
use crate::{
    builtin::Action,
    constant::Constant,
    limits,
    modifiers::Modifiers,
    operator::Binary,
    tree::{ExprId, ExprKind, Program, Storage, Unary},
    types::{Scalar, Ty},
};

/// Works out single scalars of expressions, within a fixed amount of work.
struct Evaluator<'a> {
    program: &'a Program,
    fuel: u32,
    depth: u32,
}

impl Evaluator<'_> {
    /// The scalar at a position among an expression's leaves, with its type.
    fn leaf(&mut self, id: ExprId, position: u32) -> Option<(Constant, Scalar)> {
        (self.fuel, self.depth) = (self.fuel.checked_sub(1)?, self.depth.checked_sub(1)?);
        let leaf = self.leaf_of_kind(id, position);
        self.depth += 1;
        let ((value, scalar), wanted) = (leaf?, self.scalar_at(self.program[id].ty, position)?);
        Some((value.converted(scalar, wanted), wanted))
    }

    fn scalar_at(&self, ty: Ty, mut position: u32) -> Option<Scalar> {
        let types = &self.program.types;
        match ty {
            Ty::Array(id) => {
                let element = types.arrays[id].element;
                self.scalar_at(element, position.checked_rem(types.census(element).leaves)?)
            }
            Ty::Struct(id) => {
                let field = self.find(&types.structs[id].fields, |field| field.ty, &mut position)?;
                self.scalar_at(field.ty, position).filter(|_| field.bits.is_none())
            }
            _ => Some(types.arithmetic(ty)?.scalar),
        }
    }

    /// The part that holds a leaf. The position becomes one within that part.
    fn find<'t, T>(&self, parts: &'t [T], ty: impl Fn(&T) -> Ty, position: &mut u32) -> Option<&'t T> {
        parts.iter().find(|part| position.checked_sub(self.leaves(ty(part))).map(|rest| *position = rest).is_none())
    }

    fn leaves(&self, ty: Ty) -> u32 {
        self.program.types.census(ty).leaves
    }

    fn leaf_of_kind(&mut self, id: ExprId, mut position: u32) -> Option<(Constant, Scalar)> {
        let (program, ty) = (self.program, self.program[id].ty);
        match program[id].kind {
            ExprKind::Constant(value) => Some((value, program.types.arithmetic(ty)?.scalar)),
            ExprKind::Local(local) => {
                let local = &program.locals[local];
                self.leaf(local.value.filter(|_| !local.modifiers.contains(Modifiers::IN))?, position)
            }
            ExprKind::Global(global) => {
                let global = &program.globals[global];
                let is_constant = global.storage == Storage::Static && global.modifiers.contains(Modifiers::CONST);
                self.leaf(global.initializer.filter(|_| is_constant)?, position)
            }
            ExprKind::Field(whole, index) => {
                let Ty::Struct(id) = program[whole].ty else { return None };
                let before =
                    program.types.structs[id].fields[..index as usize].iter().map(|field| self.leaves(field.ty));
                self.leaf(whole, before.sum::<u32>() + position)
            }
            ExprKind::Index(whole, index) => {
                let Constant::Integer(index) = self.leaf(index, 0)?.0 else { return None };
                let position = u32::try_from(index).ok()?.checked_mul(self.leaves(ty))?.checked_add(position)?;
                (position < self.leaves(program[whole].ty)).then(|| self.leaf(whole, position))?
            }
            ExprKind::Swizzle(whole, components) => self.leaf(whole, components[position as usize].into()),
            ExprKind::Convert(source) => match (program[source].ty, ty) {
                (Ty::Numeric(from), Ty::Numeric(to)) => self.leaf(source, from.shape.source_of(to.shape, position)),
                (from, _) => self.leaf(source, if self.leaves(from) == 1 { 0 } else { position }),
            },
            ExprKind::Construct(parts) => {
                self.fuel = self.fuel.checked_sub(parts.len() as u32 / 16)?;
                let part = *self.find(&program[parts], |&part| program[part].ty, &mut position)?;
                self.leaf(part, position)
            }
            ExprKind::Unary(op, operand) => {
                self.leaf(operand, position).map(|(value, scalar)| (unary(op, scalar, value), scalar))
            }
            ExprKind::Binary(op, left, right) => {
                let ((a, scalar), (b, _)) = (self.leaf(left, position)?, self.leaf(right, position)?);
                Some((Constant::binary(op, scalar, a, b)?, if op.gives_bool() { Scalar::Bool } else { scalar }))
            }
            ExprKind::Conditional(condition, first, second) | ExprKind::Select(condition, first, second) => {
                let lane = if self.leaves(program[condition].ty) == 1 { 0 } else { position };
                let holds = self.leaf(condition, lane)?.0.is_true();
                self.leaf(if holds { first } else { second }, position)
            }
            ExprKind::Intrinsic(Action::Op(op @ (Op::Min | Op::Max | Op::Abs | Op::Sqrt)), operands) => {
                let (a, scalar) = self.leaf(program[operands][0], position)?;
                let b = match (op, a) {
                    (Op::Sqrt, Constant::Float(a @ 0.0..)) => {
                        return Some((Constant::Float(a.sqrt()).fitted(scalar), scalar));
                    }
                    (Op::Abs, Constant::Float(a)) => return Some((Constant::Float(a.abs()), scalar)),
                    (Op::Abs, _) => {
                        if scalar.is_unsigned() {
                            a
                        } else {
                            a.negated(scalar)
                        }
                    }
                    _ => self.leaf(*program[operands].get(1)?, position)?.0,
                };
                let is_less = |a, b| Constant::binary(Binary::Less, scalar, a, b).is_some_and(Constant::is_true);
                let is_ordered = is_less(a, b) || is_less(b, a) || a == b;
                is_ordered.then(|| (if is_less(a, b) == (op == Op::Min) { a } else { b }, scalar))
            }
            _ => None,
        }
    }
}

pub fn unary(op: Unary, scalar: Scalar, value: Constant) -> Constant {
    match (op, value) {
        (Unary::Not, Constant::Integer(bits)) if scalar != Scalar::Bool => Constant::Integer(!bits).fitted(scalar),
        (Unary::Not, _) => (!value.is_true()).into(),
        (Unary::Negate, _) => value.negated(scalar),
    }
}

impl Checker<'_> {
    /// The value of an expression that has been folded already.
    #[inline]
    pub(super) fn folded(&self, id: ExprId) -> Option<Constant> {
        if let ExprKind::Constant(value) = self.program[id].kind { Some(value) } else { None }
    }

    /// The value of a scalar expression, if it has no effects and depends on constants only.
    pub(super) fn evaluate(&self, id: ExprId) -> Option<Constant> {
        const FUEL: u32 = 2000;
        self.program.types.arithmetic(self.ty(id)).filter(|numeric| numeric.count() == 1)?;
        Evaluator { program: &self.program, fuel: FUEL, depth: limits::NESTING / 2 }.leaf(id, 0).map(|(value, _)| value)
    }
}
