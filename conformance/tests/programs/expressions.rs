//! Random expressions without effects.

use crate::{
    expr::{Binding, Expr, listed},
    facts::{Facts, Known},
    generator::{Callee, Direction, Generator, Variable},
    types::{Scalar, Scalar::*, Shape, Shape::*, Type},
};

impl Generator {
    /// Of any scalar type.
    pub fn expression(&mut self, shape: Shape, depth: usize) -> Expr {
        let made = (depth > 0).then(|| self.attempt(|this| this.compound(shape, depth - 1))).flatten();
        made.unwrap_or_else(|| self.leaf(shape))
    }

    /// One that may stand for `shape`, as a scalar does.
    pub fn operand(&mut self, shape: Shape, depth: usize) -> Expr {
        let (shape, depth) = (if self.one_in(3) { Single } else { shape }, self.random.usize(..=depth));
        self.expression(shape, depth)
    }

    fn compound(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        match self.random.usize(..24) {
            0..5 => self.operation(&["+", "-", "*", "*", "/", "%"], shape, depth),
            5..7 => self.operation(&["&", "|", "^", "<<", ">>"], shape, depth),
            7 => self.test(shape, depth),
            8 => self.expression(shape, depth).unary(self.pick(&['-', '-', '~', '!', '+'])),
            9..11 => self.choice(shape, depth),
            11..13 => self.conversion(shape, depth),
            13 => self.constructor(shape, depth),
            14 => self.selection(shape, depth),
            15 if self.wants_constants => None,
            15 => {
                let fits = |callee: &Callee| !callee.has_effects && callee.result.ty.shape == shape;
                let callee = self.pick_if(&self.callees.clone(), fits)?;
                self.call(&callee, depth)
            }
            _ => self.intrinsic(shape, depth),
        }
    }

    fn leaf(&mut self, shape: Shape) -> Expr {
        let is_usable = |variable: &Variable| !self.wants_constants || variable.value.facts.known != Known::Perhaps;
        let usable: Vec<_> = self.variables.iter().filter(|variable| is_usable(variable)).cloned().collect();
        if !self.one_in(if self.wants_constants { 1 } else { 3 }) || self.one_in(4) {
            let has_shape = |variable: &Variable| variable.value.ty.shape == shape;
            let variable = if self.random.bool() { self.pick_if(&usable, has_shape) } else { None };
            let variable = variable.or_else(|| self.pick_if(&usable, |_| true));
            if let Some(part) = variable.map(|it| self.element(&it)).and_then(|whole| self.part_of(whole, shape)) {
                return part;
            }
        }
        match shape {
            Single if self.one_in(5) => self.literal().unary('-').unwrap_or_else(|| self.literal()),
            Single => self.literal(),
            _ => self.attempt(|this| this.constructor(shape, 0)).unwrap_or_else(|| {
                let ty = Type::new(Float, shape);
                self.number(1.0).cast(&self.spell(ty), ty).unwrap()
            }),
        }
    }

    /// The variable itself unless it is an array.
    pub fn element(&mut self, variable: &Variable) -> Expr {
        let Some(length) = variable.length else { return variable.value.clone() };
        self.indexed(&variable.value, length, variable.value.ty.shape)
    }

    pub fn indexed(&mut self, whole: &Expr, length: usize, shape: Shape) -> Expr {
        let computed = (!self.wants_constants && self.random.bool()).then(|| self.below(length));
        let index = computed.unwrap_or_else(|| {
            let index = self.random.usize(..length);
            self.number(index as f64)
        });
        let element = whole.part(&format!("[{}]", index.text), shape);
        Expr { facts: element.facts.no_sooner_than(index.facts.known), ..element }
    }

    /// An unsigned scalar that no compiler knows.
    pub fn below(&mut self, end: usize) -> Expr {
        let text = format!("words.{} % {end}", self.pick(&['x', 'y', 'z', 'w']));
        Expr::new(text, Type::single(Uint), Facts::whole(0.0, end as f64 - 1.0)).bound(Binding::Product)
    }

    /// The value itself, or components of it.
    fn part_of(&mut self, whole: Expr, shape: Shape) -> Option<Expr> {
        Some(match (whole.ty.shape, shape) {
            (own, _) if own == shape && (own == Single || !self.one_in(4)) => whole,
            (_, Matrix(..)) => return None,
            // DXC loses the swizzle of a scalar when it instantiates a template.
            (Single, _) if self.template_argument.is_some() => return None,
            (Matrix(rows, columns), Vector(length)) if length == columns && self.random.bool() => {
                self.indexed(&whole, rows, shape)
            }
            (Vector(length), Single) if self.one_in(3) && !whole.ty.scalar.is_literal() => {
                self.indexed(&whole, length, shape)
            }
            (own, _) => {
                let positions: Vec<_> = (0..shape.count()).map(|_| self.random.usize(..own.count())).collect();
                whole.part(&self.swizzle(own, &positions), shape)
            }
        })
    }

    pub fn swizzle(&mut self, whole: Shape, positions: &[usize]) -> String {
        let is_usual = !self.one_in(3);
        let name = |&position: &usize| match whole {
            Matrix(_, columns) if is_usual => format!("_m{}{}", position / columns, position % columns),
            Matrix(_, columns) => format!("_{}{}", position / columns + 1, position % columns + 1),
            _ => (if is_usual { "xyzw" } else { "rgba" })[position..=position].to_owned(),
        };
        format!(".{}", positions.iter().map(name).collect::<String>())
    }

    fn selection(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let own = self.shape();
        let whole = self.expression(own, depth);
        self.part_of(whole, shape)
    }

    pub fn integer(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        self.attempt(|this| {
            let value = this.expression(shape, depth);
            let ty = value.ty.of(this.pick(&[Int, Int, Uint, Short, Long]));
            if value.ty.scalar.is_float() { value.cast(&this.spell(ty), ty) } else { Some(value) }
        })
    }

    pub fn operation(&mut self, operators: &[&str], shape: Shape, depth: usize) -> Option<Expr> {
        let operator = self.pick(operators);
        let shapes = self.pick(&[[shape, shape], [shape, Single], [Single, shape]]);
        let left = self.side(operator, shapes[0], depth)?;
        self.attempt(|this| {
            let right = this.right_side(&left, operator, shapes[1], depth)?;
            left.binary(operator, &right)
        })
    }

    fn side(&mut self, operator: &str, shape: Shape, depth: usize) -> Option<Expr> {
        let takes_integers = matches!(operator, "&" | "|" | "^" | "<<" | ">>");
        if takes_integers { self.integer(shape, depth) } else { Some(self.expression(shape, depth)) }
    }

    pub fn right_side(&mut self, left: &Expr, operator: &str, shape: Shape, depth: usize) -> Option<Expr> {
        let depth = self.random.usize(..=depth);
        let right = self.side(operator, shape, depth)?;
        if !matches!(operator, "/" | "%") {
            return Some(right);
        }
        let right = if right.facts.is_far_from_zero() { right } else { self.positive(right)? };
        let has_minimum_precision =
            matches!(left.common_scalar(operator, &right), Short | Ushort) && !self.has_native_16_bits;
        (!has_minimum_precision).then_some(right)
    }

    pub fn positive(&mut self, value: Expr) -> Option<Expr> {
        match value.ty.scalar.is_float() {
            _ if value.facts.low > 0.05 => Some(value),
            true => self.apply("abs", &[value])?.binary("+", &self.number(0.5)),
            false => value.binary("&", &self.number(7.0))?.binary("+", &self.number(1.0)),
        }
    }

    pub fn test(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        if self.one_in(4) && (shape == Single || self.version < 2021) {
            return self.operation(&["&&", "||"], shape, depth);
        }
        self.operation(&["<", "<=", ">", ">=", "==", "!="], shape, depth)
    }

    /// Mostly one that goes either way.
    pub fn condition(&mut self, depth: usize) -> Expr {
        let made = if self.wants_constants || self.random.bool() { self.test(Single, depth) } else { None };
        made.unwrap_or_else(|| match self.wants_constants {
            true => self.integer_literal(),
            false => self.below(3).binary("==", &self.number(1.0)).unwrap(),
        })
    }

    fn choice(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let is_by_component = shape != Single && self.random.bool();
        // DXC gives a choice inside a template the wrong type if only its condition depends on a parameter.
        if self.template_argument.is_some() {
            return None;
        }
        let condition = if is_by_component { self.test(shape, depth)? } else { self.condition(depth) };
        let side_shape = if is_by_component && self.random.bool() { Single } else { shape };
        let (first, second) = match side_shape == Single && self.random.bool() {
            true if self.random.bool() => (self.integer_literal(), self.integer_literal()),
            true => (self.literal(), self.literal()),
            false => (self.expression(side_shape, depth), self.operand(side_shape, depth)),
        };
        let choice = condition.choice(&first, &second)?;
        // DXC has no matrices of literals.
        if matches!(shape, Matrix(..)) && choice.ty.scalar.is_literal() {
            return None;
        }
        // In 202x DXC crashes as it ranks an integer of minimum precision against another.
        let is_minimum = |side: &Expr| matches!(side.ty.scalar, Short | Ushort) && !self.has_native_16_bits;
        if self.version > 2021 && first.ty.scalar != second.ty.scalar && (is_minimum(&first) || is_minimum(&second)) {
            return None;
        }
        // From 202x scalars follow C's rules, by which the result may be signed.
        let choice = match first.ty.scalar.max(second.ty.scalar) {
            signed @ (Int | Long)
                if self.version > 2021
                    && choice.ty == Type::single(choice.ty.scalar)
                    && choice.ty.scalar.is_unsigned() =>
            {
                let facts = first.facts_as(signed)?.or(second.facts_as(signed)?).no_sooner_than(choice.facts.known);
                Expr { ty: Type::single(signed), facts, ..choice }
            }
            _ => choice,
        };
        if is_by_component && self.version >= 2021 {
            let text = format!("select({})", listed(&[condition, first, second]));
            return Some(Expr::new(text, choice.ty, choice.facts.no_sooner_than(Known::Eventually)));
        }
        Some(choice)
    }

    fn conversion(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let from = match (shape, self.random.usize(..6)) {
            (_, 0) => Single,
            (Single | Vector(_), 1) => Vector(4),
            (Matrix(rows @ ..4, columns), 1) => Matrix(rows + 1, columns.max(3)),
            (Vector(4), 2) => Matrix(2, 2),
            (Matrix(2, 2), 2) => Vector(4),
            _ => shape,
        };
        let (value, ty) = (self.expression(from, depth), Type::new(self.scalar(), shape));
        let cast = value.cast(&self.spell(ty), ty)?;
        Some(Expr { facts: cast.facts.no_sooner_than(value.facts.known), ..cast })
    }

    fn constructor(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let ty = Type::new(self.scalar(), shape);
        let (mut parts, mut left) = (Vec::new(), shape.count());
        while left > 0 {
            let count = if depth > 0 || matches!(shape, Matrix(..)) { self.random.usize(1..=left.min(4)) } else { 1 };
            let depth = self.random.usize(..=depth);
            let part = |this: &mut Self| {
                Some(this.expression(Shape::of_components(count), depth)).filter(|it| it.facts_as(ty.scalar).is_some())
            };
            parts.push(self.attempt(part)?);
            left -= count;
        }
        let facts = parts.iter().filter_map(|part| part.facts_as(ty.scalar)).reduce(Facts::or)?;
        Some(Expr::new(format!("{}({})", self.spell(ty), listed(&parts)), ty, facts))
    }

    /// A value that may be assigned to `target`, with an implicit conversion where it can.
    pub fn value_for(&mut self, target: &Expr, depth: usize) -> Expr {
        let made = self.attempt(|this| {
            let shape = if this.one_in(8) { Single } else { target.ty.shape };
            let value = this.expression(shape, depth);
            this.fitted(value, target)
        });
        made.unwrap_or_else(|| self.number(1.0))
    }

    pub fn fitted(&mut self, value: Expr, target: &Expr) -> Option<Expr> {
        let (scalar, domain) = (target.ty.scalar, target.facts);
        let fits = |value: &Expr| value.facts_as(scalar).is_some_and(|facts| facts.fits(domain));
        if fits(&value) {
            return Some(value);
        }
        let is_too_fine = domain.fraction_bits.is_some() && value.facts.fraction_bits.is_none_or(|bits| bits > 2);
        let value = if is_too_fine { self.apply("trunc", &[value])? } else { value };
        let is_unsigned = value.ty.scalar.is_unsigned() || scalar.is_unsigned();
        let end = domain.high.min(if value.ty.scalar.bits() == 16 { 100.0 } else { 1e4 });
        let bounds = [if is_unsigned { 0.0 } else { -end }, end].map(|bound| self.number(bound));
        let value = match value.ty.scalar {
            _ if fits(&value) => value,
            Int | Uint | Long | Ulong => value.binary("%", &bounds[1])?,
            _ => self.apply("clamp", &[value, bounds[0].clone(), bounds[1].clone()])?,
        };
        fits(&value).then_some(value)
    }

    pub fn call(&mut self, callee: &Callee, depth: usize) -> Option<Expr> {
        let mut arguments = Vec::new();
        for parameter in &callee.parameters {
            let argument = match parameter.direction {
                Direction::In if parameter.has_default && self.random.bool() => break,
                // DXC converts no argument of `operator[]`.
                Direction::In if callee.pattern.contains("[#") => {
                    let value = self.value_for(&parameter.value, depth);
                    value.cast(&self.spell(parameter.value.ty), parameter.value.ty)?
                }
                Direction::In => self.value_for(&parameter.value, depth),
                direction => self.output_for(&parameter.value, direction),
            };
            arguments.push(argument);
        }
        let is_infix = !callee.pattern.contains("(#") && !callee.pattern.contains("[#");
        let arguments = if is_infix { arguments[0].operand(Binding::Prefix) } else { listed(&arguments) };
        Some(Expr { text: callee.pattern.replace('#', &arguments), ..callee.result.clone() })
    }

    /// Whether a value of the one may be copied to the other.
    pub fn passes(from: &Expr, to: &Expr) -> bool {
        from.ty.shape == to.ty.shape && from.facts_as(to.ty.scalar).is_some_and(|facts| facts.fits(to.facts))
    }

    /// The same value, where an intrinsic takes only certain types.
    pub fn exactly(&mut self, scalar: Scalar, value: Expr) -> Option<Expr> {
        let ty = value.ty.of(scalar);
        if value.ty == ty { Some(value) } else { value.cast(&self.spell(ty), ty) }
    }
}
