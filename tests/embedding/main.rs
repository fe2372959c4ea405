//! The library as an engine uses it: the driver, modules of several languages, reflection and root signatures.

mod comforts;
mod debugging;
mod driver;
mod headers;
mod including;
mod linking;
mod loops;
mod permutations;
mod root_signatures;
mod vulkan;

use dixel::{
    Compiler, Options, Result, Source, Target,
    ir::{Binding, Builder, EntryPoint, Module, Pipeline, ResourceType, Type, Value},
};

fn compute() -> Target {
    "cs_6_0".parse().unwrap()
}

/// A module of the functions in some text, whose name gives its language.
fn functions(name: &str, text: &str) -> Module {
    let translated = Compiler::new().translate_functions(Source::memory(name, text), &Options::new(compute()));
    translated.unwrap_or_else(|error| panic!("{error}")).into_module()
}

/// A compute shader that stores what `body` gives.
fn storing(mut b: Builder, body: impl FnOnce(&mut Builder) -> Result<Value>) -> Result<Module> {
    let results = b.resource("results", ResourceType::raw_buffer().writable(), Binding::new(9, 0))?;
    let main = b.begin_function("main", &[], Type::VOID)?;
    let value = body(&mut b)?;
    b.buffer_store(results, 0u32, value, None)?;
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [1; 3] }))?;
    b.finish()
}

/// The container of a module, which is also that of its text.
fn compile(module: &Module) -> Vec<u8> {
    let mut compiler = Compiler::new().with_validation();
    let container = compiler.compile(module, None, compute()).unwrap();
    let read_back: Module = module.to_string().parse().unwrap();
    assert_eq!(read_back.to_string(), module.to_string());
    assert!(compiler.compile(&read_back, None, compute()).unwrap() == container);
    container
}

/// The words that a container's only store has been folded to.
fn stored(container: &[u8]) -> Vec<u32> {
    let listing = dixel::validation::disassemble(container).unwrap();
    let store = listing.lines().find(|line| line.contains("call void @dx.op.bufferStore")).unwrap();
    let values = store.split(", ").skip(4).take(4).filter_map(|operand| operand.split_once(' '));
    values.filter(|&(_, value)| value != "undef").map(|(_, value)| value.parse().expect(store)).collect()
}

fn stored_floats(container: &[u8]) -> Vec<f32> {
    stored(container).into_iter().map(f32::from_bits).collect()
}
