//! The grammar of expressions.

mod constructors;
mod operators;
mod places;

use std::rc::Rc;

use dixel_preprocessor::{
    literal::{self, FloatSuffix, Number},
    operator::{Binary, Precedence},
    report::{Diagnostic, Result, fail, require},
    symbol::sym,
    token::{Kind, Span},
};
pub use operators::by_kind;
pub use places::Place;

use crate::{
    constants::Atom,
    parser::{Entity, Parser},
    types::{Base, Ty},
    writer::{Code, Id},
};

#[derive(Clone)]
pub enum Form {
    /// All its scalars, in order.
    Constant(Rc<[Atom]>),
    Value(Id),
    Place(Place),
}

#[derive(Clone)]
pub struct Expr {
    pub ty: Ty,
    pub form: Form,
    pub span: Span,
}

/// Its code is put in only once it is known whether the argument is read.
pub struct Argument {
    pub expr: Expr,
    pub code: Code,
}

impl Expr {
    pub fn value(ty: impl Into<Ty>, id: Id, span: Span) -> Self {
        Self { ty: ty.into(), form: Form::Value(id), span }
    }

    pub fn scalar(base: Base, value: Atom, span: Span) -> Self {
        Self { ty: base.into(), form: Form::Constant([value.to(base)].into()), span }
    }

    pub fn integer(base: Base, value: impl Into<i128>, span: Span) -> Self {
        Self::scalar(base, Atom::Integer(value.into()), span)
    }

    pub fn atoms(&self) -> Option<&[Atom]> {
        if let Form::Constant(atoms) = &self.form { Some(atoms) } else { None }
    }
}

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Result<Expr> {
        let mut last = self.assignment()?;
        while self.eat(sym::COMMA) {
            last = self.assignment().and_then(|value| self.loaded(value))?;
        }
        Ok(last)
    }

    pub fn assignment(&mut self) -> Result<Expr> {
        let target = self.nested(Self::conditional)?;
        let op = Binary::of_assignment(self.peek());
        if op.is_none() && self.peek() != sym::ASSIGN {
            return Ok(target);
        }
        self.advance();
        let value = self.nested(Self::assignment).and_then(|value| self.loaded(value))?;
        let span = self.since(target.span);
        let value = match op {
            Some(op) => self.binary(op, target.clone(), value, span)?,
            None => value,
        };
        let value = self.converted(value, &target.ty)?;
        self.store(&target, &value, span)?;
        Ok(Expr { span, ..value })
    }

    pub fn constant_integer(&mut self) -> Result<i128> {
        let (value, _) = self.captured(|it| it.nested(Self::conditional))?;
        match (value.atoms(), value.ty.num()) {
            (Some(&[Atom::Integer(integer)]), Some(num)) if num.base.is_integer() => Ok(integer),
            _ => fail!(value.span, "expected a constant integer"),
        }
    }

    pub fn constant_word(&mut self) -> Result<u32> {
        let (start, integer) = (self.here(), self.constant_integer()?);
        integer.try_into().or_else(|_| fail!(self.since(start), "{integer} is out of range here"))
    }

    fn conditional(&mut self) -> Result<Expr> {
        let condition = self.logical(0)?;
        if !self.eat(sym::QUESTION) {
            return Ok(condition);
        }
        let condition = self.loaded(condition)?;
        let then = self.captured(Self::expression)?;
        self.expect(sym::COLON)?;
        let otherwise = self.captured(Self::assignment)?;
        let span = self.since(condition.span);
        self.choose(condition, [then, otherwise], span)
    }

    fn is_at_exclusive_or(&self) -> bool {
        self.peek() == sym::CARET && self.token(1).symbol == sym::CARET
    }

    /// `||`, `^^` and `&&`, by their level from zero.
    fn logical(&mut self, level: u32) -> Result<Expr> {
        let operand = |it: &mut Self| {
            if level < 2 { it.logical(level + 1) } else { it.operators(Binary::LogicalAnd.precedence()) }
        };
        let mut left = operand(self)?;
        while [self.peek() == sym::OR, self.is_at_exclusive_or(), self.peek() == sym::AND][level as usize] {
            (0..=u32::from(level == 1)).for_each(|_| _ = self.advance());
            let (first, second) = (self.loaded(left)?, self.captured(operand)?);
            let span = self.since(first.span);
            for side in [&first, &second.0] {
                require!(side.ty == Base::Bool.into(), side.span, "this operator takes a `bool`, not `{}`", side.ty);
            }
            let decided = (Expr::integer(Base::Bool, level == 0, span), Code::default());
            left = match level {
                0 => self.choose(first, [decided, second], span)?,
                2 => self.choose(first, [second, decided], span)?,
                _ => {
                    self.code.append(second.1);
                    self.binary(Binary::NotEqual, first, second.0, span)?
                }
            };
        }
        Ok(left)
    }

    fn operators(&mut self, above: Precedence) -> Result<Expr> {
        let mut left = self.prefixed()?;
        while let Some(op) = Binary::of(self.peek()).filter(|op| op.precedence() > above && !self.is_at_exclusive_or())
        {
            self.advance();
            let (first, second) = (self.loaded(left)?, self.operators(op.precedence())?);
            let span = self.since(first.span);
            left = self.binary(op, first, second, span)?;
        }
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let symbol = self.peek();
        if !matches!(symbol, sym::PLUS | sym::MINUS | sym::BANG | sym::TILDE | sym::INCREMENT | sym::DECREMENT) {
            return self.primary().and_then(|first| self.suffixes(first));
        }
        let (start, operand) = (self.advance(), self.nested(Self::prefixed)?);
        match symbol {
            sym::INCREMENT | sym::DECREMENT => {
                self.step(operand, symbol == sym::INCREMENT, self.since(start)).map(|[_, new]| new)
            }
            _ => self.unary(symbol, operand, self.since(start)),
        }
    }

    fn suffixes(&mut self, mut whole: Expr) -> Result<Expr> {
        while let symbol @ (sym::OPEN_BRACKET | sym::DOT | sym::INCREMENT | sym::DECREMENT) = self.peek() {
            let start = whole.span;
            self.advance();
            whole = match symbol {
                sym::OPEN_BRACKET => {
                    let index = self.expression()?;
                    self.expect(sym::CLOSE_BRACKET)?;
                    self.element(whole, index, self.since(start))?
                }
                sym::DOT if self.text(0) == "length" && self.token(1).symbol == sym::OPEN_PAREN => {
                    self.advance();
                    self.expect(sym::OPEN_PAREN)?;
                    self.expect(sym::CLOSE_PAREN)?;
                    self.length(whole, self.since(start))?
                }
                sym::DOT => self.name().and_then(|(name, span)| self.member(whole, name, span))?,
                _ => self.step(whole, symbol == sym::INCREMENT, self.since(start)).map(|[old, _]| old)?,
            };
        }
        Ok(whole)
    }

    fn primary(&mut self) -> Result<Expr> {
        let (start, text) = (self.here(), self.text(0));
        match self.token(0).kind {
            Kind::Number => number(text, self.advance()),
            Kind::Name if matches!(text, "true" | "false") => {
                Ok(Expr::integer(Base::Bool, text == "true", self.advance()))
            }
            Kind::Name if self.type_at(0).is_some() => {
                let (ty, arguments) = (self.type_specifier()?, self.arguments()?);
                let values = self.evaluated(arguments)?;
                self.construct(ty, values, self.since(start))
            }
            Kind::Name if self.token(1).symbol == sym::OPEN_PAREN => self.named_call(),
            Kind::Name => self.name().and_then(|(name, span)| self.named(name, span)),
            _ if self.eat(sym::OPEN_PAREN) => {
                let inner = self.expression()?;
                self.expect(sym::CLOSE_PAREN).map(|close| Expr { span: start.to(close), ..inner })
            }
            _ => Err(self.unexpected("an expression")),
        }
    }

    pub fn named(&mut self, name: &'a str, span: Span) -> Result<Expr> {
        match self.look_up(name) {
            Some(Entity::Value(value)) => Ok(Expr { span, ..value.clone() }),
            _ => self.built_in_variable(name, span),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Argument>> {
        self.expect(sym::OPEN_PAREN)?;
        self.list(sym::CLOSE_PAREN, |it| it.captured(Self::assignment).map(|(expr, code)| Argument { expr, code }))
    }

    /// The values of the arguments, from left to right.
    pub fn evaluated(&mut self, arguments: Vec<Argument>) -> Result<Vec<Expr>> {
        let evaluate = |Argument { expr, code }| {
            self.code.append(code);
            self.loaded(expr)
        };
        arguments.into_iter().map(evaluate).collect()
    }

    fn named_call(&mut self) -> Result<Expr> {
        let (name, start) = self.name()?;
        if name == "debugPrintfEXT" {
            return self.print(start);
        }
        let (arguments, span) = (self.arguments()?, self.since(start));
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.expr.ty.clone()));
        let built_in = crate::built_ins::resolve(name, &types);
        // As in glslang, a built-in comes before the shader's own overloads only if it fits exactly and none of those does.
        let is_exact = built_in.as_ref().is_some_and(|it| it.is_exact(&types));
        match (self.overload(name, &arguments, is_exact, span)?, built_in) {
            (Some(function), _) => self.call(name, &function, arguments, span),
            (None, Some(built_in)) => self.call_built_in(name, built_in, arguments, span),
            _ if crate::built_ins::names().any(|it| it == name) || self.functions.names().any(|it| it == name) => {
                let types = Vec::from_iter(types.iter().map(Ty::to_string)).join(", ");
                Err(self.with_overloads(
                    Diagnostic::new(format_args!("no form of `{name}` takes ({types})")).at(span),
                    name,
                ))
            }
            _ => self.undeclared(
                "function",
                name,
                start,
                self.functions.names().chain(crate::built_ins::names().map(|it| it as &str)),
            ),
        }
    }

    /// Its arguments are evaluated, and the reader warns that the rest is left out.
    fn print(&mut self, start: Span) -> Result<Expr> {
        self.expect(sym::OPEN_PAREN)?;
        while self.token(0).kind == Kind::String {
            self.advance();
        }
        while self.eat(sym::COMMA) {
            self.assignment()?;
        }
        self.expect(sym::CLOSE_PAREN)?;
        Ok(Expr::value(Ty::Void, self.emit(start, spirv::Op::ExtInst, &Ty::Void, &[crate::writer::PRINTING, 1]), start))
    }
}

fn number(text: &str, span: Span) -> Result<Expr> {
    let lower = text.to_ascii_lowercase();
    let is_decimal = !lower.starts_with("0x");
    // C's literals have no such suffixes.
    let (digits, stated) =
        match (lower.strip_suffix("lf").filter(|_| is_decimal), lower.strip_suffix("hf"), lower.strip_suffix('s')) {
            (Some(digits), ..) => (digits, Some(Base::Double)),
            (_, Some(digits), _) => (digits, Some(Base::Half)),
            (.., Some(digits)) => (digits, Some(if digits.ends_with('u') { Base::U16 } else { Base::I16 })),
            _ => (&*lower, None),
        };
    match literal::number(digits)
        .map_err(|message| Diagnostic::new(message).or_code(dixel_ir::Code::Syntax).at(span))?
    {
        Number::Integer { value, is_unsigned, longs, .. } => {
            let base = stated
                .unwrap_or([[Base::Int, Base::Uint], [Base::I64, Base::U64]][longs.min(1)][usize::from(is_unsigned)]);
            require!(u128::from(value) >> base.bits() == 0, span, "`{text}` does not fit in {} bits", base.bits());
            Ok(Expr::integer(base, value, span))
        }
        Number::Float { value, suffix: FloatSuffix::None | FloatSuffix::Float } => {
            Ok(Expr::scalar(stated.unwrap_or(Base::Float), Atom::Float(value), span))
        }
        Number::Float { .. } => fail!(span, Syntax, "`{text}` is not a number"),
    }
}
