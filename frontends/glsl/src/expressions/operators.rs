//! What the operators do.

use dixel_preprocessor::{
    operator::Binary,
    report::{Result, fail, require},
    symbol::{Symbol, sym},
    token::Span,
};
use spirv::Op;

use super::{Expr, Form, Place};
use crate::{
    constants::{self, Atom},
    parser::Parser,
    types::{Base, Num, Ty},
    writer::Code,
};

/// A comparison of wholes is written out, one instruction for each part.
const MAX_COMPARED_SCALARS: u32 = 1 << 12;

/// For floats, signed integers, unsigned ones and `bool`. `Nop` stands where there is none.
pub fn by_kind(base: Base, [float, signed, unsigned, logical]: [Op; 4]) -> Op {
    match base {
        Base::Bool => logical,
        _ if base.is_float() => float,
        _ if base.is_signed() => signed,
        _ => unsigned,
    }
}

pub fn opcodes(op: Binary) -> [Op; 4] {
    use Op::*;
    match op {
        Binary::Add => [FAdd, IAdd, IAdd, Nop],
        Binary::Sub => [FSub, ISub, ISub, Nop],
        Binary::Mul => [FMul, IMul, IMul, Nop],
        Binary::Div => [FDiv, SDiv, UDiv, Nop],
        Binary::Rem => [Nop, SMod, UMod, Nop],
        Binary::And => [Nop, BitwiseAnd, BitwiseAnd, Nop],
        Binary::Or => [Nop, BitwiseOr, BitwiseOr, Nop],
        Binary::Xor => [Nop, BitwiseXor, BitwiseXor, Nop],
        Binary::Shl => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        Binary::Shr => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        Binary::Equal => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        Binary::NotEqual => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        Binary::Less => [FOrdLessThan, SLessThan, ULessThan, Nop],
        Binary::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        Binary::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        Binary::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
        Binary::LogicalAnd => [Nop, Nop, Nop, LogicalAnd],
        Binary::LogicalOr => [Nop, Nop, Nop, LogicalOr],
    }
}

impl Parser<'_> {
    pub fn unary(&mut self, symbol: Symbol, operand: Expr, span: Span) -> Result<Expr> {
        let (base, ty) = (self.numeric(&operand)?.base, operand.ty.clone());
        let (op, fold): (_, fn(Atom) -> Atom) = match symbol {
            sym::BANG if ty == Base::Bool.into() => (Op::LogicalNot, |x| Atom::Integer(1 - x.integer())),
            sym::TILDE if base.is_integer() => (Op::Not, |x| Atom::Integer(!x.integer())),
            sym::MINUS if base.is_float() => (Op::FNegate, |x| Atom::Float(-x.float())),
            sym::MINUS if base.is_integer() => (Op::SNegate, |x| Atom::Integer(-x.integer())),
            sym::PLUS if base != Base::Bool => return self.loaded(Expr { span, ..operand }),
            _ => fail!(span, "this operator does not take a `{ty}`"),
        };
        let form = match operand.atoms() {
            Some(atoms) => Form::Constant(atoms.iter().map(|&atom| fold(atom).to(base)).collect()),
            None => self.value(&operand).map(|value| Form::Value(self.emit(span, op, &ty, &[value])))?,
        };
        Ok(Expr { ty, form, span })
    }

    /// `++` or `--`. Gives the value before, and that after.
    pub fn step(&mut self, target: Expr, is_up: bool, span: Span) -> Result<[Expr; 2]> {
        let (one, old) = (Expr::integer(self.numeric(&target)?.base, 1, span), self.loaded(target.clone())?);
        let new = self.binary(if is_up { Binary::Add } else { Binary::Sub }, old.clone(), one, span)?;
        self.store(&target, &new, span).map(|()| [Expr { span, ..old }, new])
    }

    pub fn binary(&mut self, op: Binary, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let (left, right) = (self.loaded(left)?, self.loaded(right)?);
        let types = [left.ty.clone(), right.ty.clone()];
        let result = match (op, left.ty.num().zip(right.ty.num())) {
            (Binary::Equal | Binary::NotEqual, _) => self.equality(op, left, right, span)?,
            (_, Some(shapes)) => self.arithmetic(op, shapes, left, right, span)?,
            _ => None,
        };
        result.map_or_else(|| fail!(span, "this operator does not take `{}` and `{}`", types[0], types[1]), Ok)
    }

    fn arithmetic(
        &mut self,
        op: Binary,
        (a, b): (Num, Num),
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Option<Expr>> {
        let is_shift = matches!(op, Binary::Shl | Binary::Shr);
        let base = if is_shift {
            Some(a.base).filter(|_| b.base.is_integer() && a.rows >= b.rows)
        } else {
            a.base.common(b.base)
        };
        let Some(base) = base.filter(|&base| by_kind(base, opcodes(op)) != Op::Nop) else { return Ok(None) };
        let (left, right) = (self.cast(left, base)?, if is_shift { right } else { self.cast(right, base)? });
        if op == Binary::Mul && (a.is_matrix() || b.is_matrix()) && a.scalars().min(b.scalars()) > 1 {
            return self.product(a.of(base), b.of(base), [left, right], span);
        }
        let shape = if a.scalars() == 1 { b } else { a }.of(base);
        let compares = matches!(op, Binary::Less | Binary::LessEqual | Binary::Greater | Binary::GreaterEqual);
        if (b.scalars() > 1 && b.of(base) != shape) || (compares && shape.scalars() > 1) {
            return Ok(None);
        }
        let (left, right) = (self.spread(left, shape)?, self.spread(right, shape)?);
        self.for_each_component(op, &left, &right, if compares { shape.of(Base::Bool) } else { shape }, span).map(Some)
    }

    /// The operands have the result's shape.
    pub fn for_each_component(
        &mut self,
        op: Binary,
        left: &Expr,
        right: &Expr,
        result: Num,
        span: Span,
    ) -> Result<Expr> {
        let fold = |(a, b): (&[Atom], &[Atom])| {
            a.iter().zip(b).map(|(&a, &b)| Some(constants::binary(op, a, b)?.to(result.base))).collect()
        };
        let form = match left.atoms().zip(right.atoms()).and_then(fold) {
            Some(atoms) => Form::Constant(atoms),
            None => {
                let (op, operands) =
                    (by_kind(self.numeric(left)?.base, opcodes(op)), [self.value(left)?, self.value(right)?]);
                Form::Value(self.emit(span, op, &result.into(), &operands))
            }
        };
        Ok(Expr { ty: result.into(), form, span })
    }

    fn product(&mut self, a: Num, b: Num, [left, right]: [Expr; 2], span: Span) -> Result<Option<Expr>> {
        let (op, inner, result) = match (a.is_matrix(), b.is_matrix()) {
            (true, true) => (Op::MatrixTimesMatrix, a.columns, Num { columns: b.columns, ..a }),
            (true, false) => (Op::MatrixTimesVector, a.columns, a.base.vector(a.rows)),
            _ => (Op::VectorTimesMatrix, a.rows, a.base.vector(b.columns)),
        };
        if inner != b.rows {
            return Ok(None);
        }
        let form = match left.atoms().zip(right.atoms()) {
            Some((x, y)) => {
                let atoms = constants::product(x, if a.is_matrix() { a.rows as usize } else { 1 }, y);
                Form::Constant(atoms.into_iter().map(|atom| atom.to(result.base)).collect())
            }
            None => {
                let operands = [self.value(&left)?, self.value(&right)?];
                Form::Value(self.emit(span, op, &result.into(), &operands))
            }
        };
        Ok(Some(Expr { ty: result.into(), form, span }))
    }

    /// Both as one type, if either converts to the other's.
    fn alike(&mut self, left: &Ty, right: &Ty) -> Option<Ty> {
        let Some((a, b)) = left.num().zip(right.num()) else {
            return Some(left.clone()).filter(|_| left == right && !left.is_opaque());
        };
        a.base.common(b.base).filter(|&base| a.of(base) == b.of(base)).map(|base| a.of(base).into())
    }

    fn equality(&mut self, op: Binary, left: Expr, right: Expr, span: Span) -> Result<Option<Expr>> {
        let Some(ty) = self.alike(&left.ty, &right.ty).filter(|ty| ty.scalars() > 0) else { return Ok(None) };
        require!(
            ty.scalars() <= MAX_COMPARED_SCALARS,
            span,
            Limit,
            "at most {MAX_COMPARED_SCALARS} scalars are compared at once"
        );
        let (left, right, truth) = (self.converted(left, &ty)?, self.converted(right, &ty)?, Base::Bool.vector(1));
        let Some(count) = ty.part_count() else {
            return self.for_each_component(op, &left, &right, truth, span).map(Some);
        };
        let (join, mut all) = (if op == Binary::Equal { Binary::LogicalAnd } else { Binary::LogicalOr }, None);
        for index in 0..count {
            let (a, b) = (self.part(left.clone(), index, span)?, self.part(right.clone(), index, span)?);
            let own = self.binary(op, a, b, span)?;
            all = Some(
                all.map_or(Ok(own.clone()), |earlier| self.for_each_component(join, &earlier, &own, truth, span))?,
            );
        }
        Ok(all)
    }

    /// Runs the code of only one arm.
    pub fn choose(&mut self, condition: Expr, arms: [(Expr, Code); 2], span: Span) -> Result<Expr> {
        require!(
            condition.ty == Base::Bool.into(),
            condition.span,
            "a condition must be a `bool`, not `{}`",
            condition.ty
        );
        let (a, b) = (&arms[0].0.ty, &arms[1].0.ty);
        let Some(ty) = self.alike(a, b) else { fail!(span, "one side is `{a}`, and the other `{b}`") };
        if let Some([decided]) = condition.atoms() {
            let [then, otherwise] = arms;
            let (value, code) = if decided.integer() != 0 { then } else { otherwise };
            self.code.append(code);
            return self.converted(Expr { span, ..value }, &ty).and_then(|value| self.loaded(value));
        }
        let (condition, [then, otherwise, merge]) = (self.value(&condition)?, self.labels());
        let result = (ty != Ty::Void).then(|| Place::to(self.local_variable(span, &ty)));
        let result = result.map(|place| Expr { ty: ty.clone(), form: Form::Place(place), span });
        self.code.put(Op::SelectionMerge, &[merge, 0]);
        self.end_block(span, Op::BranchConditional, &[condition, then, otherwise], then);
        for ((value, code), next) in arms.into_iter().zip([otherwise, merge]) {
            self.code.append(code);
            result.iter().try_for_each(|result| self.store(result, &value, span))?;
            self.end_block(span, Op::Branch, &[merge], next);
        }
        result.map_or(Ok(Expr::value(Ty::Void, 0, span)), |result| self.loaded(result))
    }
}
