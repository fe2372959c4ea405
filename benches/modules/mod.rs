//! Compute shaders of any size, in shapes that each stress another table of the compiler.

use dixel::{
    Result,
    ir::{Binding, Builder, EntryPoint, Module, Pipeline, ResourceType, Type, Value},
};

pub type Shape = fn(u32) -> Result<Module>;

pub const SHAPES: [(&str, Shape); 5] = [
    ("instructions", shader),
    ("blocks", blocks),
    ("variables", variables),
    ("resources", resources),
    ("functions", functions),
];

/// About how many DXIL instructions one round of [`shader`] becomes.
const ROUND: u32 = 33;

/// About this many DXIL instructions, in the mix of loads, arithmetic, intrinsics and branches that real shaders have.
pub fn shader(instructions: u32) -> Result<Module> {
    let mut b = Builder::new();
    let vector = Type::F32.vector(3);
    let input = b.resource("input", ResourceType::raw_buffer(), Binding::new(0, 0))?;
    let output = b.resource("output", ResourceType::raw_buffer().writable(), Binding::new(0, 0))?;
    let main = b.begin_function("main", &[], Type::VOID)?;
    let (index, sum, zero) = (b.thread_index_in_group()?, b.variable(vector)?, b.zero(vector)?);
    let start = b.shl(index, 4u32)?;
    b.store(sum, zero)?;
    for round in 0..instructions / ROUND {
        let offset = b.add(start, 16 * (round % 512))?;
        let (light, before) = (b.buffer_load(vector, output, offset, None)?, b.load(sum)?);
        let apart = b.sub(light, before)?;
        let (direction, tint) = (b.normalize(apart)?, b.buffer_load(vector, input, 16 * (round % 8), None)?);
        let facing = b.dot(direction, tint)?;
        let is_lit = b.greater(facing, (round % 64) as f32 / 64.0)?;
        b.begin_if(is_lit)?;
        let lit = b.mad(direction, tint, before)?;
        let scaled = b.mul(lit, light)?;
        b.store(sum, scaled)?;
        b.buffer_store(output, offset, lit, None)?;
        b.end()?;
    }
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [64, 1, 1] }))?;
    b.finish()
}

/// Ends `b` with an entry point whose body gets a writable buffer and the thread's index.
fn with_main(mut b: Builder, body: impl FnOnce(&mut Builder, Value, Value) -> Result<()>) -> Result<Module> {
    let output = b.resource("output", ResourceType::raw_buffer().writable(), Binding::new(0, 0))?;
    let main = b.begin_function("main", &[], Type::VOID)?;
    let index = b.buffer_load(Type::U32, output, 0u32, None)?;
    body(&mut b, output, index)?;
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [64, 1, 1] }))?;
    b.finish()
}

fn break_if_equal(b: &mut Builder, x: Value, y: impl Into<Value>) -> Result<()> {
    let is_done = b.equal(x, y)?;
    b.begin_if(is_done)?;
    b.break_()?;
    b.end()
}

/// One loop with this many ways out, each after a change to a variable.
fn blocks(count: u32) -> Result<Module> {
    with_main(Builder::new(), |b, output, index| {
        let state = b.variable(Type::U32)?;
        b.store(state, index)?;
        b.begin_loop()?;
        for exit in 0..count {
            let next = b.load(state).and_then(|before| b.mad(before, index, exit))?;
            b.store(state, next)?;
            break_if_equal(b, next, exit)?;
        }
        b.end()?;
        b.load(state).and_then(|state| b.buffer_store(output, 0u32, state, None))
    })
}

/// This many variables, all live around one loop.
fn variables(count: u32) -> Result<Module> {
    with_main(Builder::new(), |b, output, index| {
        let variable = |initial| b.variable(Type::U32).and_then(|it| b.store(it, initial).map(|()| it));
        let all = (0..count).map(variable).collect::<Result<Vec<_>>>()?;
        b.begin_loop()?;
        let last = all.iter().try_fold(index, |sum, &variable| {
            let sum = b.load(variable).and_then(|own| b.add(own, sum))?;
            b.store(variable, sum).map(|()| sum)
        })?;
        break_if_equal(b, last, index)?;
        b.end()?;
        b.load(all[0]).and_then(|first| b.buffer_store(output, 0u32, first, None))
    })
}

/// This many buffers at automatic registers, each read once.
fn resources(count: u32) -> Result<Module> {
    with_main(Builder::new(), |b, output, index| {
        let last = (0..count).try_fold(index, |offset, number| {
            let input = b.resource(&format!("input{number}"), ResourceType::raw_buffer(), Binding::AUTOMATIC)?;
            b.buffer_load(Type::U32, input, offset, None)
        })?;
        b.buffer_store(output, 0u32, last, None)
    })
}

/// This many functions, each of which calls the one before.
fn functions(count: u32) -> Result<Module> {
    let (mut b, mut latest) = (Builder::new(), None);
    for number in 0..count {
        let function = b.begin_function(&format!("step{number}"), &[Type::U32], Type::U32)?;
        let x = b.parameter(0)?;
        let inner = latest.replace(function).map_or(Ok(x), |callee| b.call(callee, &[x]))?;
        b.mad(inner, x, number).and_then(|result| b.return_(Some(result)))?;
        b.end()?;
    }
    with_main(b, |b, output, index| {
        let result = latest.map_or(Ok(index), |function| b.call(function, &[index]))?;
        b.buffer_store(output, 0u32, result, None)
    })
}
