//! Random statements, and the stores that show their results.

use crate::{
    expr::{Binding, Expr, listed},
    facts::{Facts, Known},
    generator::{Access, Callee, Direction, Generator, Variable},
    types::{Scalar::*, Shape, Shape::*, Type},
};

impl Generator {
    pub fn statements(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            self.attempt(|this| this.statement(depth));
        }
    }

    fn statement(&mut self, depth: usize) -> Option<()> {
        match self.random.usize(..if depth > 0 { 20 } else { 16 }) {
            0..5 if self.result.is_none() => self.shown_expression(),
            0..7 => self.declaration(""),
            7..9 => self.assignment()?,
            9..11 => self.update()?,
            11 => self.hidden_increment()?,
            12 | 13 => self.call_statement()?,
            14 => self.split()?,
            15 => self.jump()?,
            16 | 17 => self.branch(depth - 1),
            18 => self.repetition(depth - 1),
            _ => self.switch(depth - 1),
        }
        Some(())
    }

    /// Stores a value in the widest type of its kind that tells as much.
    pub fn show(&mut self, value: &Expr) {
        let scalar = match value.ty.scalar {
            Bool | Ushort => Uint,
            Short => Int,
            Half => Float,
            LiteralInt => self.pick(&[Int, Uint, Long]),
            LiteralFloat => self.pick(&[Float, Float, Double]),
            scalar => scalar,
        };
        if let Matrix(rows, columns) = value.ty.shape {
            return (0..rows).for_each(|row| self.show(&value.part(&format!("[{row}]"), Vector(columns))));
        }
        let (buffer, components) = (self.scalar_name(scalar), &"xyzw"[..value.ty.shape.count()]);
        let (position, is_word) = (self.stores, value.ty.shape == Single && value.facts_as(Uint).is_some());
        let statement = match value.facts.is_reproducible() {
            // The evaluator allows for rounding only in what is computed at run time.
            false => {
                let (value, scale) = (value.operand(Binding::Prefix), value.facts.magnitude().clamp(1.0, 1e3).ceil());
                format!("{buffer}s[{position}].{components} = ({buffer}{}){value} + {scale} * blur;", components.len())
            }
            true if is_word && value.ty.scalar.bits() != 16 && !value.ty.scalar.is_literal() && self.one_in(8) => {
                format!("raw.Store({}, {});", 32 * position, value.text)
            }
            true => format!("{buffer}s[{position}].{components} = {};", value.text),
        };
        self.line(statement);
        self.stores += 1;
    }

    fn shown_expression(&mut self) {
        let shape = Shape::of_components(self.pick(&[1, 1, 1, 1, 2, 3, 4]));
        self.wants_constants = self.random.bool();
        let value = self.expression(shape, 3);
        self.wants_constants = false;
        let scalar = self.scalar();
        let converted = if self.random.bool() { self.exactly(scalar, value.clone()) } else { None };
        self.show(&converted.unwrap_or(value.clone()));
        if shape == Single && !value.ty.scalar.is_literal() && self.one_in(3) {
            self.show(&Expr::new(format!("type_of({})", value.text), Type::single(Uint), Facts::any(Uint)));
        }
    }

    /// `storage` is empty or `static `.
    pub fn declaration(&mut self, storage: &str) {
        match self.random.usize(..8) {
            0..3 => self.constant(storage),
            3 | 4 if storage.is_empty() && !self.structs.is_empty() => self.object(),
            _ => {
                let variable = self.variable("v");
                let declarator = self.declarator(&variable);
                let value = self.initializer(&variable);
                self.line(format!("{storage}{declarator} = {value};"));
                self.variables.push(variable);
            }
        }
    }

    pub fn variable(&mut self, stem: &str) -> Variable {
        let (name, ty) = (self.name(stem), self.ty());
        let length = (ty.shape.count() < 4 && self.one_in(5)).then(|| self.random.usize(2..=5));
        Variable { value: self.domain(name, ty), length, access: Access::Write }
    }

    pub fn declarator(&mut self, variable: &Variable) -> String {
        let is_matrix = matches!(variable.value.ty.shape, Matrix(..)) && self.template_argument.is_none();
        let order = if is_matrix { self.pick(&["", "", "row_major ", "column_major "]) } else { "" };
        let length = variable.length.map_or(String::new(), |length| format!("[{length}]"));
        format!("{order}{} {}{length}", self.spell(variable.value.ty), variable.value.text)
    }

    fn initializer(&mut self, variable: &Variable) -> String {
        match variable.length.is_some() || (variable.value.ty.shape != Single && self.one_in(4)) {
            true => format!("{{ {} }}", self.initializer_parts(variable)),
            false => self.value_for(&variable.value, 2).text,
        }
    }

    /// One value for each scalar.
    fn initializer_parts(&mut self, variable: &Variable) -> String {
        let count = variable.length.unwrap_or(1) * variable.value.ty.shape.count();
        let leaf = Expr { ty: Type::single(variable.value.ty.scalar), ..variable.value.clone() };
        listed(&(0..count).map(|_| self.value_for(&leaf, usize::from(count < 4))).collect::<Vec<_>>())
    }

    /// A variable that is never assigned, and so keeps the facts of its value.
    fn constant(&mut self, storage: &str) {
        let (shape, were_wanted) = (self.shape(), self.wants_constants);
        self.wants_constants |= self.one_in(3);
        let value = self.expression(shape, 2);
        self.wants_constants = were_wanted;
        let ty = Type::new(self.scalar(), shape);
        let Some(facts) = value.facts_as(ty.scalar) else { return };
        let (name, spelling) = (self.name("k"), self.spell(ty));
        let qualifier = if storage.is_empty() { self.pick(&["", "const "]) } else { "const " };
        self.line(format!("{storage}{qualifier}{spelling} {name} = {};", value.text));
        let is_immediate = shape == Single && !qualifier.is_empty() && !value.text.contains('(');
        let facts = if is_immediate { facts } else { facts.no_sooner_than(Known::Eventually) };
        self.variables.push(Variable { value: Expr::new(name, ty, facts), length: None, access: Access::Read });
    }

    pub fn object(&mut self) {
        let (declared, name) = (self.pick(&self.structs.clone()), self.name("s"));
        let value = match self.one_in(4) {
            true => format!("({}){}", declared.name, self.pick(&["0", "1", "1.0"])),
            false => {
                let parts: Vec<_> = declared.fields.iter().map(|field| self.initializer_parts(field)).collect();
                format!("{{ {} }}", parts.join(", "))
            }
        };
        self.line(format!("{} {name} = {value};", declared.name));
        for mut field in declared.fields {
            field.value.text = format!("{name}.{}", field.value.text);
            self.variables.push(field);
        }
        for method in declared.methods {
            self.callees.push(Callee { pattern: method.pattern.replace('@', &name), ..method });
        }
    }

    /// A variable or some components of one, and whether it takes any integer.
    fn target(&mut self) -> Option<(Expr, bool)> {
        let variable = self.pick_if(&self.variables.clone(), |variable| variable.access != Access::Read)?;
        let whole = self.element(&variable);
        let target = match (whole.ty.shape, self.random.usize(..4)) {
            (Vector(length), 0) => self.indexed(&whole, length, Single),
            (Matrix(rows, columns), 0) => self.indexed(&whole, rows, Vector(columns)),
            (shape @ (Vector(_) | Matrix(..)), 1) => {
                let mut positions: Vec<_> = (0..shape.count()).collect();
                self.random.shuffle(&mut positions);
                positions.truncate(self.random.usize(1..=3));
                whole.part(&self.swizzle(shape, &positions), Shape::of_components(positions.len()))
            }
            _ => whole,
        };
        Some((target, variable.access == Access::BitField))
    }

    fn assignment(&mut self) -> Option<()> {
        let (target, wraps) = self.target()?;
        let facts = if wraps { Facts::any(target.ty.scalar) } else { target.facts };
        let value = self.value_for(&Expr { facts, ..target.clone() }, 2);
        self.line(format!("{} = {};", target.text, value.text));
        Some(())
    }

    /// A compound assignment, and if need be another that brings the variable back to its facts.
    fn update(&mut self) -> Option<()> {
        let (target, wraps) = self.target().filter(|(target, _)| target.ty.scalar != Bool)?;
        let operator = self.pick(&["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]);
        let is_step = matches!(operator, "+" | "-") && self.one_in(3);
        let shape = self.pick(&[Single, target.ty.shape]);
        let change = if is_step { self.number(1.0) } else { self.right_side(&target, operator, shape, 1)? };
        // DXC's output is invalid if it updates a matrix in another type.
        if matches!(target.ty.shape, Matrix(..)) && target.common_scalar(operator, &change) != target.ty.scalar {
            return None;
        }
        let changed = Expr { facts: target.binary(operator, &change)?.facts_as(target.ty.scalar)?, ..target.clone() };
        let repair =
            if wraps || changed.facts.fits(target.facts) { None } else { Some(self.fitted(changed, &target)?) };
        let statement = match (is_step, self.random.bool()) {
            (true, true) => format!("{operator}{operator}{};", target.text),
            (true, false) => format!("{}{operator}{operator};", target.text),
            (false, _) => format!("{} {operator}= {};", target.text, change.text),
        };
        self.line(statement);
        repair.into_iter().for_each(|repair| self.line(format!("{} = {};", target.text, repair.text)));
        Some(())
    }

    /// Whether this counts depends on whether the version short-circuits.
    fn hidden_increment(&mut self) -> Option<()> {
        let (counter, _) = self.target().filter(|(it, _)| it.ty.scalar.is_unsigned() && it.ty.shape == Single)?;
        let (name, condition) = (self.name("k"), self.condition(1).text);
        let rest = self.pick(&["&& ++# > 5", "|| #-- > 5", "? #++ : 7", "? 7 : (# += 3)"]).replace('#', &counter.text);
        self.line(format!("uint {name} = ({condition}) {rest};"));
        let value = Expr::new(name, Type::single(Uint), Facts::any(Uint));
        self.variables.push(Variable { value, length: None, access: Access::Read });
        Some(())
    }

    /// A variable for an `out` or `inout` parameter, which may have another type. It is declared if need be.
    pub fn output_for(&mut self, parameter: &Expr, direction: Direction) -> Expr {
        let fits = |argument: &Expr| {
            // DXC crashes if it must convert a matrix on the way out.
            (argument.ty == parameter.ty || !matches!(parameter.ty.shape, Matrix(..)))
                && Self::passes(parameter, argument)
                && (direction == Direction::Out || Self::passes(argument, parameter))
        };
        if let Some(target) = self.attempt(|this| this.target().filter(|(it, wraps)| !wraps && fits(it))) {
            return target.0;
        }
        let (name, ty) = (self.name("v"), parameter.ty.of(self.scalar()));
        let other = self.domain(name.clone(), ty);
        let value = if fits(&other) { other } else { Expr { text: name, ..parameter.clone() } };
        let variable = Variable { value: value.clone(), length: None, access: Access::Write };
        let (declarator, first) = (self.declarator(&variable), self.value_for(&value, 0));
        self.line(format!("{declarator} = {};", first.text));
        self.variables.push(variable);
        value
    }

    pub fn call_statement(&mut self) -> Option<()> {
        let callee = self.pick_if(&self.callees.clone(), |_| true)?;
        let call = self.call(&callee, 1)?;
        self.keep(call);
        Some(())
    }

    fn keep(&mut self, value: Expr) {
        let (name, spelling) = (self.name("k"), self.spell(value.ty));
        self.line(format!("{spelling} {name} = {};", value.text));
        let value = Expr::new(name, value.ty, value.facts);
        self.variables.push(Variable { value, length: None, access: Access::Read });
    }

    /// An intrinsic with `out` parameters.
    fn split(&mut self) -> Option<()> {
        let shape = Shape::of_components(self.random.usize(1..=3));
        let value = Some(self.expression(shape, 1)).filter(|value| value.facts.magnitude() < 100.0)?;
        let facts = value.facts_as(Float).filter(|facts| facts.fraction_bits.is_some())?;
        let (ty, [first, second]) = (Type::new(Float, shape), ["k"; 2].map(|stem| self.name(stem)));
        let (ty, statement, facts) = match self.random.usize(..4) {
            0 => (ty, format!("sincos({}, {first}, {second})", value.text), Facts::rounded(-1.0, 1.0)),
            1 => (ty, format!("{first} = modf({}, {second})", value.text), facts.or(Facts::whole(-100.0, 100.0))),
            2 => (ty, format!("{first} = frexp({}, {second})", value.text), Facts::rounded(-16.0, 16.0)),
            _ if facts.is_far_from_zero() => {
                (ty.of(Uint), format!("asuint({}, {first}, {second})", value.text), Facts::any(Uint))
            }
            _ => return None,
        };
        let spelling = self.spell(ty);
        self.line(format!("{spelling} {first}, {second};"));
        self.line(statement + ";");
        let outputs = [first, second].map(|name| Expr::new(name, ty, facts.no_sooner_than(Known::Perhaps)));
        self.variables.extend(outputs.map(|value| Variable { value, length: None, access: Access::Read }));
        Some(())
    }

    fn jump(&mut self) -> Option<()> {
        let jump = match self.result.clone() {
            _ if self.is_in_loop => self.pick(&["break", "continue"]).to_owned(),
            Some(result) => format!("return {}", self.value_for(&result, 1).text),
            None => return None,
        };
        let condition = self.condition(1);
        self.line(format!("if ({}) {jump};", condition.text));
        Some(())
    }

    fn body(&mut self, depth: usize) {
        let (count, first) = (self.random.usize(1..=2), self.variables.len());
        self.statements(count, depth);
        self.attempt(Self::update);
        self.show_variables_from(first);
    }

    pub fn show_variables_from(&mut self, first: usize) {
        let shown = if self.result.is_none() { self.variables[first..].to_vec() } else { Vec::new() };
        for variable in shown {
            let value = self.element(&variable);
            self.show(&value);
        }
    }

    fn branch(&mut self, depth: usize) {
        let (hint, condition) = (self.pick(&["", "", "[branch] ", "[flatten] "]), self.condition(2));
        self.block(&format!("{hint}if ({})", condition.text), "", |this| this.body(depth));
        if self.random.bool() {
            self.block("else", "", |this| this.body(depth));
        }
    }

    fn repetition(&mut self, depth: usize) {
        let (counter, is_counted) = (self.name("i"), self.random.bool());
        let end = if is_counted { self.random.usize(1..=3).to_string() } else { self.below(4).text };
        let hint = self.pick(&["", "", "[loop] ", if is_counted { "[unroll] " } else { "" }]);
        let (head, tail) = match self.random.usize(..4) {
            0 => (format!("{hint}while ({counter}++ < {end})"), String::new()),
            1 => (format!("{hint}do"), format!(" while (++{counter} < {end});")),
            _ => (format!("{hint}for (int {counter} = 0; {counter} < {end}; {counter}++)"), String::new()),
        };
        if !head.contains("for") {
            self.line(format!("int {counter} = 0;"));
        }
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        self.block(&head, &tail, |this| {
            let value = Expr::new(counter, Type::single(Int), Facts::whole(0.0, 4.0));
            this.variables.push(Variable { value, length: None, access: Access::Read });
            this.body(depth);
        });
        self.is_in_loop = was_in_loop;
    }

    fn switch(&mut self, depth: usize) {
        let selector = self.below(5);
        self.block(&format!("switch ({})", selector.text), "", |this| {
            for label in ["case 0:", "case 1: case 0x2:", "default:"] {
                if label.contains('0') && this.one_in(3) {
                    continue;
                }
                this.block(label, "", |this| this.body(depth));
                if label == "default:" || !this.one_in(4) {
                    this.line("break;");
                }
            }
        });
    }
}
