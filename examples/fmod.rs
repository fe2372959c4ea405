//! A compute shader that wraps each of a buffer's angles into one turn.

mod support;

use dixel::ir::{Binding, Builder, EntryPoint, Pipeline, ResourceType, Type};

fn main() -> support::Outcome {
    let mut b = Builder::new();
    let angles = b.resource("angles", ResourceType::structured_buffer(4).writable(), Binding::new(0, 0))?;

    let main = b.begin_function("main", &[], Type::VOID)?;
    let id = b.thread_id()?;
    let index = b.extract(id, 0)?;
    let angle = b.buffer_load(Type::F32, angles, 0, Some(index))?;
    let wrapped = b.fmod(angle, 360f32)?;
    b.buffer_store(angles, 0, wrapped, Some(index))?;
    b.end()?;

    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [64, 1, 1] }))?;
    support::save("fmod", &b.finish()?, "cs_6_0")
}
