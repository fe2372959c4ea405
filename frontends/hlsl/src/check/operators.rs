//! The built-in operators.

use super::{Checker, evaluate};
use crate::{
    Version,
    constant::Constant,
    operator::Binary,
    report::{Diagnostic, Result, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::{ExprId, ExprKind, Unary},
    types::{Numeric, Scalar, Shape, Ty},
};

impl Checker<'_> {
    #[inline]
    fn operand(&self, value: ExprId) -> Result<Numeric> {
        self.program.types.arithmetic(self.ty(value)).ok_or_else(|| self.no_operand(value))
    }

    #[cold]
    fn no_operand(&self, value: ExprId) -> Diagnostic {
        let ty = self.quoted(self.ty(value));
        Diagnostic::new(format_args!("this operator takes scalars, vectors and matrices, not {ty}"))
            .at(self.span(value))
    }

    /// Like a coercion, but also of a scoped enum.
    #[inline]
    fn operand_as(&mut self, value: ExprId, ty: Numeric) -> Result<ExprId> {
        if matches!(self.ty(value), Ty::Enum(_)) {
            Ok(self.converted(value, ty.into()))
        } else {
            self.coerce(value, ty)
        }
    }

    pub fn unary(&mut self, operator: Symbol, operand: ExprId, span: Span) -> Result<ExprId> {
        let from = self.operand(operand)?;
        let own_enum = self.shared_enum(operand, operand).filter(|_| operator != sym::BANG);
        require!(operator != sym::TILDE || !from.scalar.is_float(), span, "`~` takes integers, not `{from}`");
        let ty = from.of(match (operator, from.scalar) {
            (sym::BANG, _) => Scalar::Bool,
            (_, Scalar::Bool) => Scalar::Int,
            (_, scalar) => scalar,
        });
        let (op, operand) =
            (if operator == sym::MINUS { Unary::Negate } else { Unary::Not }, self.coerce(operand, ty)?);
        let result = match self.folded(operand) {
            _ if operator == sym::PLUS && own_enum.is_none() => return Ok(operand),
            _ if operator == sym::PLUS => operand,
            Some(value) => self.constant(evaluate::unary(op, ty.scalar, value), ty.into(), span),
            None => self.add(ExprKind::Unary(op, operand), ty, span),
        };
        Ok(match own_enum {
            Some(own) => self.converted(result, own),
            None => self.spelled_from(result, &[operand], operator == sym::MINUS),
        })
    }

    /// The scalar in which an operator works.
    fn common_scalar(&self, op: Binary, left: Numeric, right: Numeric, span: Span) -> Result<Scalar> {
        let takes_integers = op.is_shift() || op.is_bitwise();
        if let Some(float) = [left, right].into_iter().find(|operand| takes_integers && operand.scalar.is_float()) {
            fail!(span, "this operator takes integers, not `{float}`");
        }
        let scalar = match (left.scalar, right.scalar) {
            _ if op.is_logical() => return Ok(Scalar::Bool),
            (Scalar::LiteralInt, Scalar::Uint) if op.is_shift() => Scalar::Uint,
            (Scalar::LiteralInt, count) if op.is_shift() && !count.is_literal() => Scalar::Int,
            (shifted, _) if op.is_shift() => shifted,
            (left, right) => left.combined(right),
        };
        let is_division = matches!(op, Binary::Div | Binary::Rem);
        require!(
            !(is_division && scalar == Scalar::Min16Int),
            span,
            "`min16int` cannot be divided; convert it to `int`"
        );
        require!(!(op == Binary::Rem && scalar == Scalar::Double), span, "`%` cannot take a `double`");
        Ok(if scalar == Scalar::Bool && !matches!(op, Binary::Equal | Binary::NotEqual) { Scalar::Int } else { scalar })
    }

    pub fn binary(&mut self, op: Binary, left: ExprId, right: ExprId) -> Result<ExprId> {
        let (a, b, span) = (self.operand(left)?, self.operand(right)?, self.span(left).to(self.span(right)));
        if op.is_logical() && self.is_at_least(Version::V2021) {
            return self.short_circuit(op, left, right);
        }
        let Some(shape) = a.shape.combined(b.shape) else {
            fail!(span, "`{a}` and `{b}` have shapes that do not combine")
        };
        let shared_enum = self.shared_enum(left, right);
        let ty = match shared_enum.and_then(|shared| self.program.types.as_stored(shared)) {
            Some(stored) => Numeric::new(self.common_scalar(op, stored, stored, span)?, shape),
            None => Numeric::new(self.common_scalar(op, a, b, span)?, shape),
        };
        let (left, right) = (self.operand_as(left, ty)?, self.operand_as(right, ty)?);
        let result = if op.gives_bool() { ty.of(Scalar::Bool) } else { ty };
        let known = self.folded(left).zip(self.folded(right)).filter(|&(_, b)| !b.shifts_too_far(op, ty.scalar));
        let kind = match known.and_then(|(a, b)| Constant::binary(op, ty.scalar, a, b)) {
            Some(value) => ExprKind::Constant(value),
            None => ExprKind::Binary(op, left, right),
        };
        let result = self.add(kind, result, span);
        if op.gives_bool() && ty.scalar.is_literal() {
            self.settle(result);
        }
        Ok(match shared_enum {
            Some(shared) if !op.gives_bool() => self.converted(result, shared),
            _ => self.spelled_from(result, &[left, right], false),
        })
    }

    /// As in DXC, arithmetic on values of one enum stays in that enum.
    #[inline]
    fn shared_enum(&self, left: ExprId, right: ExprId) -> Option<Ty> {
        match (self.ty(left), self.ty(right)) {
            (Ty::Enum(a), Ty::Enum(b)) if a == b && !self.program.types.enums[a].is_scoped => Some(Ty::Enum(a)),
            _ => None,
        }
    }

    /// Whether evaluating it needlessly costs nothing and changes nothing.
    fn is_trivial(&self, id: ExprId, depth: u32) -> bool {
        let is_trivial = |operand| depth > 0 && self.is_trivial(operand, depth - 1);
        match self.program[id].kind {
            ExprKind::Constant(_) | ExprKind::Local(_) => true,
            ExprKind::Field(operand, _)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Convert(operand)
            | ExprKind::Unary(_, operand) => is_trivial(operand),
            ExprKind::Binary(op, left, right) => {
                !matches!(op, Binary::Div | Binary::Rem) && is_trivial(left) && is_trivial(right)
            }
            _ => false,
        }
    }

    fn short_circuit(&mut self, op: Binary, left: ExprId, right: ExprId) -> Result<ExprId> {
        let (span, is_or) = (self.span(left).to(self.span(right)), op == Binary::LogicalOr);
        let is_scalar = |value| self.operand(value).is_ok_and(|operand| operand.shape == Shape::Scalar);
        let (spelling, function) = if is_or { ("||", "or") } else { ("&&", "and") };
        require!(
            is_scalar(left) && is_scalar(right),
            span,
            "from HLSL 2021 `{spelling}` takes scalars; use `{function}(a, b)`"
        );
        let (left, right) = (self.coerce(left, Ty::BOOL)?, self.coerce(right, Ty::BOOL)?);
        if self.is_trivial(right, 3) && self.folded(left).is_none() {
            return Ok(self.add(ExprKind::Binary(op, left, right), Ty::BOOL, span));
        }
        let decided = self.constant(is_or.into(), Ty::BOOL, span);
        Ok(if is_or { self.choice(left, decided, right, span) } else { self.choice(left, right, decided, span) })
    }

    fn choice(&mut self, condition: ExprId, first: ExprId, second: ExprId, span: Span) -> ExprId {
        let ty = self.ty(first);
        match self.folded(condition).and_then(|it| self.folded(if it.is_true() { first } else { second })) {
            Some(value) => self.constant(value, ty, span),
            None if self.folded(condition).is_some() => {
                self.add(ExprKind::Conditional(condition, first, second), ty, span)
            }
            None if ty.numeric().is_some() && self.is_trivial(first, 3) && self.is_trivial(second, 3) => {
                self.add(ExprKind::Select(condition, first, second), ty, span)
            }
            None => self.add(ExprKind::Conditional(condition, first, second), ty, span),
        }
    }

    /// In C, a bit field that fits an `int` is one.
    fn promoted(&self, value: ExprId, scalar: Scalar) -> Scalar {
        let ExprKind::Field(whole, position) = self.program[value].kind else { return scalar };
        let Ty::Struct(id) = self.ty(whole) else { return scalar };
        let bits = self.program.types.structs[id].fields[position as usize].bits;
        if bits.is_some_and(|bits| bits.width < 32) { Scalar::Int } else { scalar }
    }

    pub fn conditional(&mut self, condition: ExprId, first: ExprId, second: ExprId) -> Result<ExprId> {
        let (test, span) = (self.operand(condition)?, self.span(condition).to(self.span(second)));
        let (is_lazy, a, b) = (self.is_at_least(Version::V2021), self.ty(first), self.ty(second));
        require!(
            !is_lazy || test.count() == 1,
            self.span(condition),
            "from HLSL 2021 `?:` takes a scalar condition; use `select(c, a, b)`"
        );
        let types = &self.program.types;
        let ty = match (types.arithmetic(a), types.arithmetic(b)) {
            _ if types.same(a, b) && test.count() == 1 => Some(a),
            (Some(a), Some(b)) if self.is_at_least(Version::V202x) && [a.shape, b.shape] == [Shape::Scalar; 2] => {
                Some(Ty::scalar(self.promoted(first, a.scalar).combined_as_in_c(self.promoted(second, b.scalar))))
            }
            (Some(a), Some(b)) => {
                let shape = a
                    .shape
                    .combined(b.shape)
                    .and_then(|shape| if test.count() == 1 { Some(shape) } else { shape.combined(test.shape) });
                shape.map(|shape| Numeric::new(a.scalar.combined(b.scalar), shape).into())
            }
            _ => None,
        };
        let Some(ty) = ty else { fail!(span, "`?:` cannot choose between {} and {}", self.quoted(a), self.quoted(b)) };
        let lanes = ty.numeric().filter(|_| test.count() > 1).map_or(Ty::BOOL, |it| it.of(Scalar::Bool).into());
        let condition = self.coerce(condition, lanes)?;
        let [first, second] =
            if ty.is_void() { [first, second] } else { [self.coerce(first, ty)?, self.coerce(second, ty)?] };
        // Before 2021 both sides are evaluated, unless a constant chooses between scalars.
        let is_decided = self.folded(condition).is_some()
            && !self.has_folded_call(condition)
            && ty.numeric().is_none_or(|it| it.shape == Shape::Scalar);
        let result = if is_lazy || is_decided || ty.is_void() {
            self.choice(condition, first, second, span)
        } else {
            self.add(ExprKind::Select(condition, first, second), ty, span)
        };
        Ok(self.spelled_from(result, &[first, second], false))
    }

    pub fn assign(&mut self, target: ExprId, value: ExprId) -> Result<ExprId> {
        self.require_assignable(self.program.shortened(target).unwrap_or(target))?;
        let (ty, span) = (self.ty(target), self.span(target).to(self.span(value)));
        let value = self.coerce(value, ty)?;
        if let Some(local) = self.program.root_local(target) {
            let reads = &mut self.program.locals[local].reads;
            *reads = reads.saturating_sub(1);
        }
        Ok(self.add(ExprKind::Assign(target, value), ty, span))
    }

    pub fn update(&mut self, op: Binary, target: ExprId, value: ExprId, gives_old: bool, span: Span) -> Result<ExprId> {
        let (old, change) = (self.operand(target)?, self.operand(value)?);
        self.require_assignable(target)?;
        require!(old.scalar != Scalar::Bool || op.is_bitwise(), span, "a `bool` cannot be changed by arithmetic");
        let fits = self.ty(target).numeric().is_some() || self.shared_enum(target, value).is_some();
        require!(fits, span, "an enum cannot be changed by arithmetic with another type");
        let scalar = match self.shared_enum(target, value).and_then(|shared| self.program.types.as_stored(shared)) {
            Some(stored) => self.common_scalar(op, stored, stored, span)?,
            None => self.common_scalar(op, old, change, span)?,
        };
        let value = self.operand_as(value, old.of(scalar))?;
        Ok(self.add(ExprKind::Update { op, target, value, gives_old }, self.ty(target), span))
    }

    /// `++` and `--`.
    pub fn step(&mut self, operator: Symbol, target: ExprId, gives_old: bool, span: Span) -> Result<ExprId> {
        let one = self.constant(Constant::Integer(1), Ty::scalar(Scalar::LiteralInt), span);
        self.update(if operator == sym::INCREMENT { Binary::Add } else { Binary::Sub }, target, one, gives_old, span)
    }

    pub fn comma(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.add(ExprKind::Comma(first, second), self.ty(second), self.span(first).to(self.span(second)))
    }

    pub fn size_of(&mut self, ty: Ty, span: Span) -> Result<ExprId> {
        self.check_complete(ty, span)?;
        self.check_has_layout(ty, span)?;
        require!(
            !self.program.types.census(ty).has_objects,
            span,
            "{} holds an object, so it has no size",
            self.quoted(ty)
        );
        let size =
            crate::layout::Layouts::new(&self.program.types, self.options).size(ty, crate::layout::Rules::SizeOf);
        Ok(self.constant(Constant::Integer(size.into()), Ty::UINT, span))
    }
}
