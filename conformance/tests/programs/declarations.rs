//! The shader as a whole: its inputs, functions, structs and templates.

use crate::{
    expr::{Binding, Expr},
    facts::{Facts, Known},
    generator::{Access, Callee, Direction, Generator, Parameter, Struct, Variable},
    types::{Scalar, Scalar::*, Shape, Type},
};

impl Generator {
    pub fn shader(&mut self) {
        let names = [Int, Uint, Long, Ulong, Float, Double].map(|scalar| self.scalar_name(scalar));
        for (register, name) in names.into_iter().enumerate() {
            self.line(format!("RWStructuredBuffer<{name}4> {name}s : register(u{register});"));
        }
        self.line("RWByteAddressBuffer raw : register(u6);");
        self.line("cbuffer Inputs { uint4 words; uint4 more; uint3x2 grid; };");
        self.overloads_by_type();
        self.wants_constants = true;
        for _ in 0..self.random.usize(..3) {
            self.declaration("static ");
        }
        self.wants_constants = false;
        if self.one_in(3) {
            self.structure();
        }
        for _ in 0..self.random.usize(..=2) {
            self.free_function();
        }
        self.block("[numthreads(1, 1, 1)]\nvoid main()", "", |this| {
            this.is_in_function = true;
            this.line("float blur = (words.x % 3 + 1) / 3.1f;");
            (0..3).for_each(|_| this.input());
            if !this.structs.is_empty() {
                this.object();
            }
            this.statements(7, 2);
            for _ in 0..this.callees.len().min(2) {
                this.call_statement();
            }
            this.show_variables_from(0);
        });
    }

    /// `type_of` shows the type of an expression.
    fn overloads_by_type(&mut self) {
        let scalars = [Bool, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double];
        let names = scalars.map(|scalar| self.scalar_name(scalar));
        for (number, name) in names.into_iter().chain((!self.has_native_16_bits).then_some("half")).enumerate() {
            self.line(format!("uint type_of({name} x) {{ return {number}; }}"));
        }
    }

    /// A variable whose value no compiler knows.
    fn input(&mut self) {
        let (source, shape) = self.pick(&[
            ("more.x", Shape::Single),
            ("more.y", Shape::Single),
            ("more.z", Shape::Single),
            ("more.wx", Shape::Vector(2)),
            ("grid._m01_m20_m11", Shape::Vector(3)),
            ("more", Shape::Vector(4)),
            ("grid", Shape::Matrix(3, 2)),
        ]);
        let (name, ty) = (self.name("v"), Type::new(self.scalar(), shape));
        let (spelling, signed) = (self.spell(ty), self.spell(ty.of(Int)));
        let value = match ty.scalar {
            Bool => format!("{source} % 3"),
            Ushort | Uint => source.to_owned(),
            Ulong => format!("{source} * 0x100000001ull"),
            Short | Int => format!("({signed})({source} % 41) - 20"),
            Long => format!("(({signed})({source} % 41) - 20) * 400000001ll"),
            _ => format!("(({signed})({source} % 65) - 32) * 0.25f"),
        };
        self.line(format!("{spelling} {name} = {value};"));
        let value = self.domain(name, ty);
        self.variables.push(Variable { value, length: None, access: Access::Write });
    }

    /// Opens a template at times, and gives the arguments that its uses must state.
    fn template_head(&mut self) -> String {
        if self.version < 2021 || self.random.bool() {
            return String::new();
        }
        let (scalar, count) = (self.pick(&[Int, Uint, Float, Float, Half, Ulong]), self.random.usize(1..8) as f64);
        self.line("template <typename T, int N>");
        self.template_argument = Some(scalar);
        let value =
            Expr::new("N".to_owned(), Type::single(Int), Facts::literal(count).no_sooner_than(Known::Eventually));
        self.variables.push(Variable { value, length: None, access: Access::Read });
        format!("<{}, {count}>", self.scalar_name(scalar))
    }

    fn end_template(&mut self) {
        if self.template_argument.take().is_some() {
            self.variables.pop();
        }
    }

    fn type_or_parameter(&mut self) -> Type {
        let ty = self.ty();
        self.template_argument.filter(|_| self.random.bool()).map_or(ty, |scalar| ty.of(scalar))
    }

    fn free_function(&mut self) {
        let (name, arguments) = (self.name("f"), self.template_head());
        let (count, has_effects) = (self.random.usize(1..=3), self.random.bool());
        let callee = self.function(&name, count, has_effects);
        self.end_template();
        self.callees.push(Callee { pattern: format!("{name}{arguments}(#)"), ..callee });
    }

    fn parameter(&mut self, may_be_output: bool, may_have_default: bool) -> (Parameter, String) {
        let (name, ty) = (self.name("p"), self.type_or_parameter());
        let (direction, keyword) = match may_be_output {
            true => self.pick(&[(Direction::In, "in "), (Direction::Out, "out "), (Direction::InOut, "inout ")]),
            false => (Direction::In, ""),
        };
        let has_default = may_have_default && direction == Direction::In && self.one_in(4);
        let text = format!("{keyword}{} {name}{}", self.spell(ty), if has_default { " = 1" } else { "" });
        (Parameter { value: self.domain(name, ty), direction, has_default }, text)
    }

    /// Defines a function or method. The caller fills in the pattern.
    fn function(&mut self, name: &str, count: usize, has_effects: bool) -> Callee {
        let may_have_default = |position| position + 1 == count && !name.starts_with("operator");
        let (parameters, texts): (Vec<_>, Vec<_>) =
            (0..count).map(|position| self.parameter(has_effects, may_have_default(position))).unzip();
        let ty = self.type_or_parameter();
        let (result, spelling) = (self.domain(String::new(), ty), self.spell(ty));

        let (variables, callees) = (self.variables.clone(), self.callees.clone());
        if !has_effects {
            self.variables.iter_mut().for_each(|variable| variable.access = Access::Read);
            self.callees.retain(|callee| !callee.has_effects);
        }
        self.result = Some(result.clone());
        self.block(&format!("{spelling} {name}({})", texts.join(", ")), "", |this| {
            this.is_in_function = true;
            let (outputs, inputs): (Vec<_>, Vec<_>) = parameters.iter().partition(|it| it.direction == Direction::Out);
            for Parameter { value, direction, .. } in inputs.into_iter().chain(outputs) {
                if *direction == Direction::Out {
                    let first = this.value_for(value, 1);
                    this.line(format!("{} = {};", value.text, first.text));
                }
                this.variables.push(Variable { value: value.clone(), length: None, access: Access::Write });
            }
            let count = this.random.usize(..=2);
            this.statements(count + usize::from(has_effects), 1);
            let value = this.value_for(&result, 2);
            this.line(format!("return {};", value.text));
        });
        self.result = None;
        self.is_in_function = false;
        self.variables = variables;
        self.callees = callees;
        Callee { pattern: String::new(), parameters, result, has_effects }
    }

    fn structure(&mut self) {
        let (name, mut fields) = (self.name("S"), Vec::new());
        let mut head = format!("struct {name}");
        if self.one_in(4) {
            let base = self.name("Base");
            fields.push(self.block(&format!("struct {base}"), ";", Self::field));
            head += &format!(" : {base}");
        }
        let arguments = self.template_head();
        let methods = self.block(&head, ";", |this| {
            for _ in 0..this.random.usize(1..=3) {
                fields.push(this.field());
            }
            this.variables.extend(fields.clone());
            let mut methods = vec![this.method()];
            methods.extend((this.version >= 2021).then(|| this.operator()));
            methods
        });
        self.end_template();
        self.structs.push(Struct { name: name + &arguments, fields, methods });
    }

    fn field(&mut self) -> Variable {
        if self.version >= 2021 && self.one_in(3) {
            let scalar = self.pick(&[Int, Uint]);
            return self.bit_field(scalar);
        }
        let field = self.variable("m");
        let declarator = self.declarator(&field);
        self.line(declarator + ";");
        field
    }

    fn bit_field(&mut self, scalar: Scalar) -> Variable {
        let (name, width) = (self.name("m"), self.random.i32(2..=20));
        self.line(format!("{} {name} : {width};", self.scalar_name(scalar)));
        let count = 2f64.powi(width);
        let low = if scalar == Int { -count / 2.0 } else { 0.0 };
        let value = Expr::new(name, Type::single(scalar), Facts::whole(low, low + count - 1.0));
        Variable { value, length: None, access: Access::BitField }
    }

    fn method(&mut self) -> Callee {
        let (name, count, has_effects) = (self.name("method"), self.random.usize(..=2), self.random.bool());
        Callee { pattern: format!("@.{name}(#)"), ..self.function(&name, count, has_effects) }
    }

    fn operator(&mut self) -> Callee {
        let operator = self.pick(&["+", "-", "*", "/", "%", "<", "==", "&", "|", "[]", "()"]);
        let callee = self.function(&format!("operator{operator}"), 1, false);
        let (pattern, binding) = match operator {
            "[]" => ("@[#]".to_owned(), Binding::Postfix),
            "()" => ("@(#)".to_owned(), Binding::Postfix),
            _ => (format!("@ {operator} #"), Binding::LogicalOr),
        };
        Callee { pattern, result: callee.result.clone().bound(binding), ..callee }
    }
}
