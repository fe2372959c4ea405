//! Working out a checked expression, one scalar at a time.

use super::Checker;
use crate::{
    arena::Few,
    builtin::Action,
    constant::Constant,
    fold, limits,
    modifiers::Modifiers,
    tree::{ExprId, ExprKind, Program, Storage, Unary},
    types::{Scalar, Shape, Ty, Types},
};

/// Works out single scalars of expressions, within a fixed amount of work.
struct Evaluator<'a> {
    program: &'a Program,
    fuel: u32,
    depth: u32,
    /// Whether to stop where DXC's code generator does: at variables, matrices and the calls that remain.
    wants_immediate: bool,
}

/// The type of the leaf at a position. `None` for an object or a bit field.
pub fn scalar_at(types: &Types, ty: Ty, mut position: u32) -> Option<Scalar> {
    match ty {
        Ty::Array(id) => {
            let element = types.arrays[id].element;
            scalar_at(types, element, position.checked_rem(types.census(element).leaves)?)
        }
        Ty::Struct(id) => {
            let field = find(types, &types.structs[id].fields, |field| field.ty, &mut position)?;
            scalar_at(types, field.ty, position).filter(|_| field.bits.is_none())
        }
        _ => Some(types.arithmetic(ty)?.scalar),
    }
}

/// The part that holds a leaf. The position becomes one within that part.
fn find<'t, T>(types: &Types, parts: &'t [T], ty: impl Fn(&T) -> Ty, position: &mut u32) -> Option<&'t T> {
    parts.iter().find(|part| position.checked_sub(types.census(ty(part)).leaves).map(|rest| *position = rest).is_none())
}

impl Evaluator<'_> {
    /// The scalar at a position among an expression's leaves, with its type.
    fn leaf(&mut self, id: ExprId, position: u32) -> Option<(Constant, Scalar)> {
        if self.wants_immediate && !self.is_immediate(id) {
            return None;
        }
        self.fuel = self.fuel.checked_sub(1)?;
        self.depth = self.depth.checked_sub(1)?;
        let leaf = self.leaf_of_kind(id, position);
        self.depth += 1;
        let ((value, scalar), wanted) = (leaf?, scalar_at(&self.program.types, self.program[id].ty, position)?);
        Some((value.converted(scalar, wanted), wanted))
    }

    fn is_immediate(&self, id: ExprId) -> bool {
        let Some(ty) = self.program.types.arithmetic(self.program[id].ty) else { return false };
        match self.program[id].kind {
            _ if matches!(ty.shape, Shape::Matrix(..)) => false,
            ExprKind::Swizzle(..) => ty.scalar.is_literal(),
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Field(..) | ExprKind::Index(..) => false,
            ExprKind::Intrinsic(..) => false,
            _ => true,
        }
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
                (from, _) if [from, ty].iter().any(|&it| program.types.census(it).has_bit_fields) => None,
                (from, _) => self.leaf(source, if self.leaves(from) == 1 { 0 } else { position }),
            },
            ExprKind::Construct(parts) => {
                self.fuel = self.fuel.checked_sub(parts.len() as u32 / 16)?;
                let part = *find(&program.types, &program[parts], |&part| program[part].ty, &mut position)?;
                self.leaf(part, position)
            }
            ExprKind::Unary(op, operand) => {
                self.leaf(operand, position).map(|(value, scalar)| (unary(op, scalar, value), scalar))
            }
            ExprKind::Binary(op, left, right) => {
                let ((a, scalar), (b, _)) = (self.leaf(left, position)?, self.leaf(right, position)?);
                // Code takes the count modulo the width, but a constant expression shifts as far as it can.
                let b = if b.shifts_too_far(op, scalar) { Constant::Integer((scalar.bits() - 1).into()) } else { b };
                Some((Constant::binary(op, scalar, a, b)?, if op.gives_bool() { Scalar::Bool } else { scalar }))
            }
            ExprKind::Conditional(condition, first, second) | ExprKind::Select(condition, first, second) => {
                let lane = if self.leaves(program[condition].ty) == 1 { 0 } else { position };
                let holds = self.leaf(condition, lane)?.0.is_true();
                if matches!(program[id].kind, ExprKind::Select(..)) && self.wants_immediate {
                    // The other side is evaluated too, and may have effects.
                    self.leaf(if holds { second } else { first }, position)?;
                }
                self.leaf(if holds { first } else { second }, position)
            }
            ExprKind::Intrinsic(action, operands) => {
                let from =
                    program[*program[operands].first()?].ty.numeric().filter(|it| it.count() == self.leaves(ty))?;
                let values = program[operands].iter().map(|&operand| {
                    let has_type = program[operand].ty.numeric() == Some(from);
                    Some(has_type.then(|| self.leaf(operand, position))??.0)
                });
                let (values, to) = (values.collect::<Option<Few<_>>>()?, ty.numeric()?.scalar);
                let result = match (action, &*values) {
                    (Action::Bitcast, &[Constant::Float(value)]) if from.scalar.bits() == 32 && to.is_integer() => {
                        Constant::Integer((value as f32).to_bits().into())
                    }
                    (Action::Bitcast, &[bits @ Constant::Integer(_)]) if to.is_integer() => bits,
                    _ => fold::late(action, from.scalar, &values)?,
                };
                Some((result, to))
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
        self.program.types.arithmetic(self.ty(id)).filter(|numeric| numeric.count() == 1)?;
        self.evaluated(id, 0, false)
    }

    /// A component of an expression whose value DXC knows as soon as it generates code for it.
    pub(super) fn immediate(&self, id: ExprId, position: u32) -> Option<Constant> {
        self.folded(id).or_else(|| self.evaluated(id, position, true))
    }

    fn evaluated(&self, id: ExprId, position: u32, wants_immediate: bool) -> Option<Constant> {
        const FUEL: u32 = 2000;
        let mut evaluator =
            Evaluator { program: &self.program, fuel: FUEL, depth: limits::NESTING / 2, wants_immediate };
        evaluator.leaf(id, position).map(|(value, _)| value)
    }
}
