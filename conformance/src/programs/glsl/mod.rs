//! Seeded GLSL compute programs whose results GLSL defines exactly.
//!
//! They keep to the rules of the WGSL programs. GLSL leaves more undefined, so indices, divisors and the counts of
//! shifts are kept in range, and every variable starts with a value.

mod expressions;
mod statements;

use std::fmt::Write;

use fastrand::Rng;

use super::{
    INVOCATIONS,
    types::{Kind, NUMBERS, Ty},
};

#[derive(Clone)]
struct Place {
    text: String,
    ty: Ty,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    /// Each with `in`, `out` or `inout`.
    parameters: Vec<(&'static str, Ty)>,
    result: Ty,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    text: String,
    structs: Vec<Vec<Ty>>,
    places: Vec<Place>,
    functions: Vec<Function>,
    names: u32,
    /// The statements that the current function may still have.
    budget: u32,
}

fn spell(ty: &Ty) -> String {
    match *ty {
        Ty::Vector(kind, 1) => ["bool", "int", "uint", "float"][kind as usize].into(),
        Ty::Vector(kind, length) => format!("{}vec{length}", ["b", "i", "u", ""][kind as usize]),
        Ty::Matrix(columns, rows) => format!("mat{columns}x{rows}"),
        Ty::Struct(index) => format!("S{index}"),
        Ty::Array(ref element, length) => {
            // The outermost length comes first.
            let mut text = spell(element);
            text.insert_str(text.find('[').unwrap_or(text.len()), &format!("[{length}]"));
            text
        }
    }
}

/// Floats in its buffers must be whole numbers from -15 to 15.
pub fn program(seed: u64) -> String {
    let mut it = Generator { rng: Rng::with_seed(seed), ..Default::default() };
    it.line("#version 460\n#extension GL_EXT_scalar_block_layout : require");
    it.line(format!("layout(local_size_x = {INVOCATIONS}) in;"));
    it.line(format!(
        "layout(binding = 3) buffer Tally {{ uint joint[4]; int own[{INVOCATIONS}]; uint hashes[]; }} tally;
uint lane = gl_LocalInvocationIndex, hash = 1u, ticks = 0u;
void note(uint word) {{ hash = (hash ^ word) * 16777619u + 1u; }}
bool tick(bool truth) {{ ticks++; return truth; }}"
    ));
    for name in ["lane", "hash"] {
        it.places.push(Place { text: name.into(), ty: Ty::scalar(Kind::U32), is_writable: false });
    }
    it.globals();
    let shared = it.any_type();
    it.line(format!("shared {} tile[{INVOCATIONS}];", spell(&shared)));
    let first = it.value(&shared, 0);
    it.places.push(Place { text: "tile[lane]".into(), ty: shared.clone(), is_writable: true });

    for _ in 0..it.rng.u32(..3) {
        let parameters = (0..it.rng.u32(..4)).map(|_| (it.choose(&["in", "out", "inout"]), it.any_type())).collect();
        let function = Function { parameters, result: it.any_type() };
        it.function(&format!("f{}", it.functions.len()), &function, 4);
        it.functions.push(function);
    }
    it.function("body", &Function { parameters: Vec::new(), result: Ty::scalar(Kind::U32) }, 10);
    it.line(format!("void main() {{\ntile[lane] = {first};\nuint result = body();\nnote(result);\nbarrier();"));
    it.note_all(&format!("tile[(lane + 1u) % {INVOCATIONS}u]"), &shared);
    it.settle_bools("outputs[lane]", &Ty::Struct(it.structs.len() - 1));
    it.line("tally.hashes[lane] = hash + ticks;\n}");
    it.text
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "{}", line.as_ref()).unwrap();
    }

    fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        self.rng.choice(options).unwrap().clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    /// Gives it a fresh name.
    fn add_place(&mut self, ty: &Ty, is_writable: bool) -> String {
        self.names += 1;
        let text = format!("v{}", self.names);
        self.places.push(Place { text: text.clone(), ty: ty.clone(), is_writable });
        text
    }

    fn vector_type(&mut self) -> Ty {
        let kind = if self.one_in(10) { Kind::Bool } else { self.choose(&NUMBERS) };
        Ty::Vector(kind, self.choose(&[1, 1, 1, 2, 3, 4]))
    }

    fn any_type(&mut self) -> Ty {
        let element = match self.rng.u32(..8) {
            0 if !self.structs.is_empty() => return Ty::Struct(0),
            1 => Ty::Matrix(self.rng.u32(2..=4), self.rng.u32(2..=4)),
            _ => self.vector_type(),
        };
        match (self.rng.u32(..12), &element) {
            (0, Ty::Vector(_, ..3)) => Ty::Array(Ty::Array(element.into(), self.rng.u32(2..=3)).into(), 2),
            (0..3, Ty::Vector(..)) => Ty::Array(element.into(), self.rng.u32(1..=5)),
            (0..3, _) => Ty::Array(element.into(), 2),
            _ => element,
        }
    }

    fn declare_struct(&mut self, most: u32) -> Ty {
        let members = Vec::from_iter((0..self.rng.u32(2..=most)).map(|_| self.any_type()));
        let fields = String::from_iter(members.iter().enumerate().map(|(at, ty)| format!("{} m{at}; ", spell(ty))));
        self.line(format!("struct S{} {{ {fields}}};", self.structs.len()));
        self.structs.push(members);
        Ty::Struct(self.structs.len() - 1)
    }

    /// A block whose members are places of their own, under `instance` if it is not empty.
    fn block(&mut self, layout: &str, kind: &str, instance: &str, types: Vec<Ty>) {
        let packing = self.choose(&["std140", "std430", "scalar"]);
        let mut members = String::new();
        for ty in types {
            let (order, name) =
                (self.choose(&["", "layout(row_major) ", "layout(column_major) "]), self.add_place(&ty, false));
            write!(members, "{order}{} {name}; ", spell(&ty)).unwrap();
            if !instance.is_empty() {
                self.places.last_mut().unwrap().text = format!("{instance}.{name}");
            }
        }
        let order = self.choose(&["row_major", "column_major"]);
        self.line(format!("layout({layout}, {packing}, {order}) {kind} {{ {members}}} {instance};"));
    }

    fn globals(&mut self) {
        self.declare_struct(3);
        let types = |it: &mut Self| Vec::from_iter((0..it.rng.u32(2..5)).map(|_| it.any_type()));
        let (uniforms, inputs, pushed) = (types(self), types(self), vec![self.vector_type(), self.vector_type()]);
        self.block("binding = 0", "uniform Uniforms", "", uniforms);
        self.block("binding = 1", "readonly buffer Inputs", "inputs", inputs);
        self.block("push_constant", "uniform Pushed", "pushed", pushed);

        let output = self.declare_struct(5);
        let layout = [self.choose(&["std140", "std430", "scalar"]), self.choose(&["row_major", "column_major"])];
        self.line(format!(
            "layout(binding = 2, {}) buffer Outputs {{ {} outputs[{INVOCATIONS}]; }};",
            layout.join(", "),
            spell(&output)
        ));
        // Twice, so that it is written more often.
        let output = Place { text: "outputs[lane]".into(), ty: output, is_writable: true };
        self.places.extend([output.clone(), output]);

        let (literal, name) = (self.literal(Kind::I32), self.add_place(&Ty::scalar(Kind::I32), false));
        self.line(format!("layout(constant_id = 0) const int {name} = {literal};"));
        self.declaration();
    }

    /// Any word but zero is true, and a copy may keep that word. This makes each 0 or 1.
    fn settle_bools(&mut self, text: &str, ty: &Ty) {
        match *ty {
            Ty::Vector(Kind::Bool, length) => {
                self.line(format!("{text} = {}({}({text}));", spell(ty), spell(&Ty::Vector(Kind::U32, length))));
            }
            Ty::Array(ref element, length) => {
                (0..length).for_each(|index| self.settle_bools(&format!("{text}[{index}]"), element));
            }
            Ty::Struct(index) => {
                for (member, ty) in self.structs[index].clone().iter().enumerate() {
                    self.settle_bools(&format!("{text}.m{member}"), ty);
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, name: &str, function: &Function, budget: u32) {
        let outer = self.places.len();
        let (mut parameters, mut starts) = (Vec::new(), String::new());
        for (direction, ty) in &function.parameters {
            let (first, name) = (self.value(ty, 0), self.add_place(ty, true));
            parameters.push(format!("{direction} {} {name}", spell(ty)));
            if *direction == "out" {
                write!(starts, " {name} = {first};").unwrap();
            }
        }
        self.line(format!("{} {name}({}) {{{starts}", spell(&function.result), parameters.join(", ")));
        self.budget = budget;
        self.body(&function.result);
        self.line("}");
        self.places.truncate(outer);
    }
}
