//! Expressions, and the operators that join them.

use crate::{
    facts::{Facts, Known},
    types::{Scalar, Shape, Type},
};

/// How tightly an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Choice,
    LogicalOr,
    LogicalAnd,
    Or,
    Xor,
    And,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

impl Binding {
    fn of(operator: &str) -> Self {
        match operator {
            "||" => Self::LogicalOr,
            "&&" => Self::LogicalAnd,
            "|" => Self::Or,
            "^" => Self::Xor,
            "&" => Self::And,
            "==" | "!=" => Self::Equality,
            "<<" | ">>" => Self::Shift,
            "+" | "-" => Self::Sum,
            "*" | "/" | "%" => Self::Product,
            _ => Self::Order,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub text: String,
    pub binding: Binding,
    pub ty: Type,
    pub facts: Facts,
}

pub fn listed(expressions: &[Expr]) -> String {
    expressions.iter().map(|expr| expr.text.as_str()).collect::<Vec<_>>().join(", ")
}

impl Expr {
    pub fn new(text: String, ty: Type, facts: Facts) -> Self {
        let facts = if matches!(ty.shape, Shape::Matrix(..)) { facts.no_sooner_than(Known::Eventually) } else { facts };
        Self { text, binding: Binding::Postfix, ty, facts }
    }

    pub fn bound(self, binding: Binding) -> Self {
        Self { binding, ..self }
    }

    /// Its text, in parentheses if it binds less tightly.
    pub fn operand(&self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn facts_as(&self, scalar: Scalar) -> Option<Facts> {
        // DXC computes some choices among literals in 32 bits, and others in 64.
        let may_wrap = self.ty.scalar == Scalar::LiteralInt && self.facts.known != Known::Immediately;
        let facts = if may_wrap { self.facts.or(self.facts.wrapped(Scalar::Int)) } else { self.facts };
        facts.converted(self.ty.scalar, scalar)
    }

    pub fn cast(&self, spelling: &str, ty: Type) -> Option<Self> {
        let text = format!("({spelling}){}", self.operand(Binding::Prefix));
        Some(Self::new(text, ty, self.facts_as(ty.scalar)?).bound(Binding::Prefix))
    }

    /// A member, swizzle or element.
    pub fn part(&self, suffix: &str, shape: Shape) -> Self {
        let is_number = self.text.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            || self.text.parse::<bool>().is_ok();
        let whole = if is_number { format!("({})", self.text) } else { self.operand(Binding::Postfix) };
        Self::new(whole + suffix, Type::new(self.ty.scalar, shape), self.facts.no_sooner_than(Known::Eventually))
    }

    pub fn unary(&self, operator: char) -> Option<Self> {
        let scalar = match (operator, self.ty.scalar) {
            ('!', _) => Scalar::Bool,
            (_, Scalar::Bool) => Scalar::Int,
            (_, scalar) => scalar,
        };
        let operand = self.facts_as(scalar)?;
        let facts = match operator {
            '-' => operand.negated().computed_in(scalar)?,
            '!' => Facts { known: operand.known, ..Facts::any(scalar) },
            '~' if scalar.is_float() => return None,
            '~' => operand.negated().minus(Facts::literal(1.0)).wrapped(scalar),
            _ => operand,
        };
        let text = format!("{operator}{}", self.operand(Binding::Postfix));
        Some(Self::new(text, self.ty.of(scalar), facts).bound(Binding::Prefix))
    }

    /// The type to which an operator converts both sides.
    pub fn common_scalar(&self, operator: &str, right: &Self) -> Scalar {
        let binding = Binding::of(operator);
        let scalar = match (binding, self.ty.scalar, right.ty.scalar) {
            (Binding::LogicalAnd | Binding::LogicalOr, ..) => return Scalar::Bool,
            (Binding::Shift, Scalar::LiteralInt, Scalar::Uint) => Scalar::Uint,
            (Binding::Shift, Scalar::LiteralInt, count) if !count.is_literal() => Scalar::Int,
            (Binding::Shift, shifted, _) => shifted,
            (_, left, right) => left.combined(right),
        };
        if scalar == Scalar::Bool && binding != Binding::Equality { Scalar::Int } else { scalar }
    }

    pub fn binary(&self, operator: &str, right: &Self) -> Option<Self> {
        let (binding, scalar) = (Binding::of(operator), self.common_scalar(operator, right));
        let (a, b) = (self.facts_as(scalar)?, right.facts_as(scalar)?);
        let (scalar, facts) = match binding {
            Binding::LogicalAnd | Binding::LogicalOr | Binding::Equality | Binding::Order => {
                let are_reproducible = a.is_reproducible() && b.is_reproducible();
                (Scalar::Bool, are_reproducible.then_some(Facts::any(Scalar::Bool))?)
            }
            Binding::Sum | Binding::Product => (scalar, arithmetic(operator, scalar, a, b)?.computed_in(scalar)?),
            // DXC does not mask the count by which it shifts a matrix.
            Binding::Shift
                if [self, right].iter().any(|it| matches!(it.ty.shape, Shape::Matrix(..))) && !b.lies_in(0.0, 15.0) =>
            {
                return None;
            }
            _ if self.ty.scalar.is_float() || right.ty.scalar.is_float() => return None,
            _ => (scalar, bitwise(operator, scalar, a, b)?.wrapped(scalar)),
        };
        let second = if right.binding == binding { format!("({})", right.text) } else { right.operand(binding) };
        let text = format!("{} {operator} {second}", self.operand(binding));
        let ty = Type::new(scalar, self.ty.shape.combined(right.ty.shape));
        Some(Self::new(text, ty, Facts { known: a.known.max(b.known), ..facts }).bound(binding))
    }

    pub fn choice(&self, first: &Self, second: &Self) -> Option<Self> {
        let scalar = first.ty.scalar.combined(second.ty.scalar);
        let facts = first.facts_as(scalar)?.or(second.facts_as(scalar)?);
        let facts = facts.no_sooner_than(self.facts_as(Scalar::Bool)?.known);
        let text = format!("{} ? {} : {}", self.operand(Binding::LogicalOr), first.text, second.text);
        let shape = first.ty.shape.combined(second.ty.shape).combined(self.ty.shape);
        Some(Self::new(text, Type::new(scalar, shape), facts).bound(Binding::Choice))
    }
}

fn arithmetic(operator: &str, scalar: Scalar, a: Facts, b: Facts) -> Option<Facts> {
    let remainder = || Facts::whole(if a.low < 0.0 { -b.magnitude() } else { 0.0 }, b.magnitude());
    match operator {
        "+" => Some(a.plus(b)),
        "-" => Some(a.minus(b)),
        "*" => Some(a.times(b)),
        "/" if scalar.is_float() => Some(a.times(b.reciprocal()?)),
        "%" if scalar == Scalar::Double || !a.is_reproducible() || !b.is_reproducible() => None,
        // A choice among literals would be a `double`.
        "%" if scalar == Scalar::LiteralFloat && a.known.max(b.known) != Known::Immediately => None,
        "%" if scalar.is_float() => {
            b.is_far_from_zero().then(|| Facts { fraction_bits: a.or(b).fraction_bits, ..remainder() })
        }
        _ if !b.is_far_from_zero() || (scalar == Scalar::LiteralInt && b.magnitude() > 1e9) => None,
        // The least integer has no negative.
        _ if b.low < 0.0 && a.negated().computed_in(scalar).is_none() => None,
        "/" => Some(if b.low > 0.0 { a.or(Facts::literal(0.0)) } else { a.either_sign() }),
        _ => Some(remainder()),
    }
}

fn bitwise(operator: &str, scalar: Scalar, a: Facts, b: Facts) -> Option<Facts> {
    let width = if scalar.is_literal() && a.known.max(b.known) != Known::Immediately { 32 } else { scalar.bits() };
    let is_short_shift = b.lies_in(0.0, f64::from(width - 1));
    let ceiling = 2f64.powf((a.or(b).magnitude() + 1.0).log2().floor() + 1.0);
    Some(match operator {
        // Whether DXC masks or clamps a constant count depends on where the shift stands.
        "<<" | ">>" if !is_short_shift && (scalar.is_literal() || b.known != Known::Perhaps) => return None,
        "<<" if is_short_shift => a.times(Facts::whole(b.low.exp2(), b.high.exp2())),
        "<<" => Facts::any(scalar),
        ">>" => a.or(Facts::literal(0.0)),
        "&" if b.low >= 0.0 => Facts::whole(0.0, b.high),
        "|" if a.or(b).low >= 0.0 => Facts::whole(a.low.max(b.low), ceiling - 1.0),
        _ => Facts::whole(if a.or(b).low < 0.0 { -ceiling } else { 0.0 }, ceiling - 1.0),
    })
}
