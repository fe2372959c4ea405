//! Seeded WGSL compute programs whose results WGSL defines exactly.
//!
//! Floats stay small whole numbers, so no order of operations can change them. Invocations share only atomics whose
//! updates commute. Every value that is computed is also mixed into a hash, so that little is dead.

mod expressions;
pub mod glsl;
mod statements;
mod types;

use std::fmt::Write;

use dixel::naga31::Shader;
use fastrand::Rng;
use serde_json::{Value, json};
pub use types::interesting_word;
use types::{Kind, Ty};

const INVOCATIONS: u32 = 4;

/// Something with a name that an expression can start from.
#[derive(Clone)]
struct Place {
    text: String,
    ty: Ty,
    is_writable: bool,
    /// WGSL lets an index past the end of a buffer reach any part of it.
    is_buffer: bool,
    can_be_passed: bool,
}

#[derive(Clone)]
struct Function {
    parameters: Vec<Ty>,
    pointer: Ty,
    result: Ty,
}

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

pub struct Program {
    pub source: String,
    pub shader: Shader,
    /// The words of each buffer, by binding. The last two are writable.
    pub buffers: [Vec<u32>; 4],
    /// Which words of the first output are floats.
    pub is_float: Vec<bool>,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        // naga refuses a program now and then, for a constant expression that overflows.
        let valid = (0..100).find_map(|_| {
            let source = Generator::program(rng.fork());
            Some((Shader::from_wgsl(&source).ok()?, source))
        });
        let (shader, source) = valid.unwrap_or_else(|| {
            let source = Generator::program(rng.fork());
            panic!("{}", Shader::from_wgsl(&source).unwrap_err().render("generated", &source))
        });
        let mut buffer = |name: &str| {
            let is_float = float_words(shader.module(), name);
            let word = |&is_float: &bool| {
                if is_float { (rng.i32(-9..=9) as f32).to_bits() } else { interesting_word(&mut rng) }
            };
            (is_float.iter().map(word).collect::<Vec<_>>(), is_float)
        };
        let [(uniforms, _), (inputs, _), (outputs, is_float)] = ["uniforms", "inputs", "outputs"].map(&mut buffer);
        Self { source, shader, buffers: [uniforms, inputs, outputs, vec![0; 4 + 2 * INVOCATIONS as usize]], is_float }
    }

    pub fn job(&self) -> Value {
        let resources = ["b0", "t1", "u2", "u3"]
            .iter()
            .zip(&self.buffers)
            .map(|(register, data)| json!({"register": register, "type": "u32", "data": data}));
        json!({"dispatch": [1, 1, 1], "resources": resources.collect::<Vec<_>>()})
    }
}

/// For each word of a buffer, up to a whole row, whether it holds a float. An open array gets `open_length` elements.
pub fn layout_words(module: &naga::Module, ty: naga::Handle<naga::Type>, open_length: u32) -> Vec<bool> {
    fn mark(module: &naga::Module, ty: naga::Handle<naga::Type>, start: u32, open_length: u32, words: &mut Vec<bool>) {
        match module.types[ty].inner {
            naga::TypeInner::Array { base, size, stride } => {
                let length = if let naga::ArraySize::Constant(length) = size { length.get() } else { open_length };
                (0..length).for_each(|index| mark(module, base, start + index * stride, open_length, words));
            }
            naga::TypeInner::Struct { ref members, .. } => {
                members.iter().for_each(|member| mark(module, member.ty, start + member.offset, open_length, words));
            }
            ref inner => {
                words.resize(start as usize / 4, false);
                let is_float = inner.scalar_kind() == Some(naga::ScalarKind::Float);
                words.resize((start + inner.size(module.to_ctx())).div_ceil(4) as usize, is_float);
            }
        }
    }
    let mut words = Vec::new();
    mark(module, ty, 0, open_length, &mut words);
    words.resize(words.len().max(module.types[ty].inner.size(module.to_ctx()) as usize / 4).next_multiple_of(4), false);
    words
}

fn float_words(module: &naga::Module, name: &str) -> Vec<bool> {
    let (_, global) = module.global_variables.iter().find(|(_, global)| global.name.as_deref() == Some(name)).unwrap();
    layout_words(module, global.ty, 1)
}

impl Generator {
    fn program(rng: Rng) -> String {
        let mut it = Self {
            rng,
            text: String::new(),
            structs: Vec::new(),
            places: Vec::new(),
            functions: Vec::new(),
            names: 0,
            budget: 0,
        };
        for _ in 0..it.rng.u32(1..4) {
            it.declare_struct(Self::any_type);
        }
        let (uniforms, inputs, outputs) = (
            it.declare_struct(Self::uniform_type),
            it.declare_struct(Self::any_type),
            it.declare_struct(Self::any_type),
        );
        let (shared, private) = (it.any_type(), it.any_type());
        writeln!(
            it.text,
            "struct Tally {{ common_: array<atomic<u32>, 4>, own: array<atomic<i32>, {INVOCATIONS}>, hashes: array<u32, {INVOCATIONS}> }}
@group(0) @binding(0) var<uniform> uniforms: {uniforms};
@group(0) @binding(1) var<storage> inputs: {inputs};
@group(0) @binding(2) var<storage, read_write> outputs: array<{outputs}, {INVOCATIONS}>;
@group(0) @binding(3) var<storage, read_write> tally: Tally;
var<workgroup> tile: array<{shared}, {INVOCATIONS}>;
var<workgroup> counters: array<atomic<i32>, {INVOCATIONS}>;
var<private> kept: {private};
var<private> lane: u32;
var<private> hash: u32 = 1u;
fn note(word: u32) {{ hash = (hash ^ word) * 16777619u + 1u; }}"
        )
        .unwrap();
        for (text, ty, is_writable, is_buffer) in [
            ("uniforms", uniforms, false, true),
            ("inputs", inputs, false, true),
            ("outputs[lane]", outputs, true, true),
            ("tile[lane]", shared.clone(), true, false),
            ("kept", private, true, false),
            ("lane", Ty::scalar(Kind::U32), false, false),
            ("hash", Ty::scalar(Kind::U32), false, false),
        ] {
            it.places.push(Place { text: text.into(), ty, is_writable, is_buffer, can_be_passed: false });
        }
        (0..it.rng.u32(1..4)).for_each(|_| it.function());
        it.function_named(
            "body",
            &Function { parameters: Vec::new(), pointer: Ty::scalar(Kind::U32), result: Ty::scalar(Kind::U32) },
            28,
        );

        it.line(format!(
            "@compute @workgroup_size({INVOCATIONS}) fn main(@builtin(local_invocation_index) index: u32) {{"
        ));
        it.line("lane = index; var scratch = index; note(body(&scratch)); note(scratch); workgroupBarrier();");
        it.note_all(&format!("tile[(index + 1u) % {INVOCATIONS}u]"), &shared);
        it.line("tally.hashes[index] = hash; }");
        it.text
    }

    fn line(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "{}", line.as_ref()).unwrap();
    }

    fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn function(&mut self) {
        let parameters = (0..self.rng.u32(..3)).map(|_| self.local_type()).collect();
        let function = Function { parameters, pointer: self.local_type(), result: self.local_type() };
        self.function_named(&format!("f{}", self.functions.len()), &function, 10);
        self.functions.push(function);
    }

    fn function_named(&mut self, name: &str, function: &Function, budget: u32) {
        let outer = self.places.len();
        let mut parameters = vec![format!("p: ptr<function, {}>", function.pointer)];
        self.places.push(Place {
            text: "(*p)".into(),
            ty: function.pointer.clone(),
            is_writable: true,
            is_buffer: false,
            can_be_passed: true,
        });
        for ty in &function.parameters {
            let name = self.add_local(ty.clone(), false);
            parameters.push(format!("{name}: {ty}"));
        }
        self.line(format!("fn {name}({}) -> {} {{", parameters.join(", "), function.result));
        self.budget = budget;
        self.body(&function.result);
        self.line("}");
        self.places.truncate(outer);
    }

    fn add_local(&mut self, ty: Ty, is_variable: bool) -> String {
        let text = self.fresh_name();
        self.places.push(Place {
            text: text.clone(),
            ty,
            is_writable: is_variable,
            is_buffer: false,
            can_be_passed: is_variable,
        });
        text
    }
}
