//! A compute shader for each seed: its flags, what is in scope, and how types are spelled.

use std::collections::BTreeMap;

use crate::{
    expr::Expr,
    facts::{Facts, Known},
    types::{Scalar, Scalar::*, Shape, Type},
};

pub struct Program {
    pub text: String,
    pub flags: Vec<&'static str>,
    /// By its line, the variables in scope before each statement that is no loop.
    pub statements: BTreeMap<u32, Vec<Variable>>,
}

/// A variable or a member. Whatever is assigned to it keeps to its facts.
#[derive(Clone)]
pub struct Variable {
    pub value: Expr,
    /// If it is an array of such values.
    pub length: Option<usize>,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// It takes any integer, and keeps the low bits.
    BitField,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
pub struct Parameter {
    pub value: Expr,
    pub direction: Direction,
    pub has_default: bool,
}

/// A function, a method or an operator.
#[derive(Clone)]
pub struct Callee {
    /// A call's text, with `@` for the object and `#` for the arguments.
    pub pattern: String,
    pub parameters: Vec<Parameter>,
    pub result: Expr,
    /// Such a call stands in a statement of its own, since the order within an expression is unspecified.
    pub has_effects: bool,
}

#[derive(Clone)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Variable>,
    pub methods: Vec<Callee>,
}

pub struct Generator {
    pub random: fastrand::Rng,
    /// 2029 stands for 202x.
    pub version: u32,
    pub has_native_16_bits: bool,
    pub is_optimised: bool,
    pub text: String,
    pub indent: usize,
    pub variables: Vec<Variable>,
    pub callees: Vec<Callee>,
    pub structs: Vec<Struct>,
    /// What `T` stands for, inside a template.
    pub template_argument: Option<Scalar>,
    /// What the current function returns. `None` in the entry point.
    pub result: Option<Expr>,
    pub is_in_loop: bool,
    /// Whether expressions may use nothing but constants.
    pub wants_constants: bool,
    names: usize,
    pub stores: usize,
    pub is_in_function: bool,
    statements: BTreeMap<u32, Vec<Variable>>,
}

pub fn program(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let version = ["2016", "2017", "2018", "2018", "2021", "2021", "2021", "202x"][random.usize(..8)];
    let mut flags = vec!["-T", "cs_6_6", "-no-warnings", "-HV", version];
    let version = version.parse().unwrap_or(2029);
    let has_native_16_bits = version >= 2018 && random.bool();
    let is_optimised = random.usize(..5) > 0;
    flags.extend(has_native_16_bits.then_some("-enable-16bit-types"));
    flags.extend((!is_optimised).then_some("-Od"));
    flags.extend((random.usize(..3) == 0).then_some("-Zpr"));
    let mut generator = Generator {
        random,
        version,
        has_native_16_bits,
        is_optimised,
        text: format!("// {}\n", flags.join(" ")),
        indent: 0,
        variables: Vec::new(),
        callees: Vec::new(),
        structs: Vec::new(),
        template_argument: None,
        result: None,
        is_in_loop: false,
        wants_constants: false,
        names: 0,
        stores: 0,
        is_in_function: false,
        statements: BTreeMap::new(),
    };
    generator.shader();
    Program { text: generator.text, flags, statements: generator.statements }
}

/// Whether a line of a function does something, once each time that it is reached.
fn is_statement(line: &str) -> bool {
    let is_simple = line.ends_with(';') && !line.starts_with('}');
    let only_declares = !line.contains(['=', '(', '+', '-']) && line.contains(", ");
    (is_simple && !only_declares) || line.contains("if (") || line.starts_with("switch")
}

impl Generator {
    pub fn one_in(&mut self, count: usize) -> bool {
        self.random.usize(..count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn pick_if<T: Clone>(&mut self, choices: &[T], fits: impl Fn(&T) -> bool) -> Option<T> {
        self.random.choice(choices.iter().filter(|choice| fits(choice)).collect::<Vec<_>>()).cloned()
    }

    /// The first of a few attempts that succeeds.
    pub fn attempt<T>(&mut self, mut make: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        (0..4).find_map(|_| make(self))
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        if self.is_in_function && is_statement(line) {
            // A template's argument and a static constant are no variables.
            let is_constant = |name: &str| {
                name == "N"
                    || self.text.lines().any(|it| it.starts_with("static const") && it.contains(&format!(" {name} =")))
            };
            let variables = self.variables.iter().filter(|variable| !is_constant(&variable.value.text));
            self.statements.insert(self.text.lines().count() as u32 + 1, variables.cloned().collect());
        }
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
    }

    /// Braces, whose declarations end with them.
    pub fn block<T>(&mut self, head: &str, tail: &str, fill: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, callees) = (self.variables.len(), self.callees.len());
        self.line(format!("{head} {{"));
        self.indent += 1;
        let result = fill(self);
        self.indent -= 1;
        self.line(format!("}}{tail}"));
        self.variables.truncate(variables);
        self.callees.truncate(callees);
        result
    }

    pub fn scalar(&mut self) -> Scalar {
        self.pick(&[Bool, Short, Ushort, Int, Int, Uint, Uint, Long, Ulong, Half, Float, Float, Float, Double])
    }

    pub fn shape(&mut self) -> Shape {
        match self.random.usize(..12) {
            0..7 => Shape::Single,
            7..11 => Shape::Vector(self.random.usize(2..=4)),
            _ => Shape::Matrix(self.random.usize(2..=3), self.random.usize(2..=3)),
        }
    }

    pub fn ty(&mut self) -> Type {
        Type::new(self.scalar(), self.shape())
    }

    /// A variable's name with what it may hold.
    pub fn domain(&mut self, name: String, ty: Type) -> Expr {
        let facts = match ty.scalar {
            Short => Facts::whole(-100.0, 100.0),
            Int => Facts::whole(-1000.0, 1000.0),
            Long => Facts::whole(-1e10, 1e10),
            scalar if !scalar.is_float() => Facts::any(scalar),
            _ if self.one_in(3) => Facts::rounded(-100.0, 100.0),
            _ => Facts { fraction_bits: Some(2), ..Facts::whole(-16.0, 16.0) },
        };
        Expr::new(name, ty, facts.no_sooner_than(Known::Perhaps))
    }

    /// The name of a type that is no literal's.
    pub fn scalar_name(&self, scalar: Scalar) -> &'static str {
        match (scalar, self.has_native_16_bits) {
            (Bool, _) => "bool",
            (Short, true) => "int16_t",
            (Short, false) => "min16int",
            (Ushort, true) => "uint16_t",
            (Ushort, false) => "min16uint",
            (Int | LiteralInt, _) => "int",
            (Uint, _) => "uint",
            (Long, _) => "int64_t",
            (Ulong, _) => "uint64_t",
            (Half, true) => "half",
            (Half, false) => "min16float",
            (Float | LiteralFloat, _) => "float",
            (Double, _) => "double",
        }
    }

    pub fn spell(&mut self, ty: Type) -> String {
        let scalar = match ty.scalar {
            scalar if self.template_argument == Some(scalar) => "T",
            Float if !self.has_native_16_bits && self.one_in(8) => "half",
            Half if self.has_native_16_bits && self.one_in(4) => "float16_t",
            scalar => self.scalar_name(scalar),
        };
        match (ty.shape, scalar == "T" || self.one_in(12)) {
            (Shape::Single, _) => scalar.to_owned(),
            (Shape::Vector(length), false) => format!("{scalar}{length}"),
            (Shape::Vector(length), true) => format!("vector<{scalar}, {length}>"),
            (Shape::Matrix(rows, columns), false) => format!("{scalar}{rows}x{columns}"),
            (Shape::Matrix(rows, columns), true) => format!("matrix<{scalar}, {rows}, {columns}>"),
        }
    }
}
