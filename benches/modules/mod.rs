//! Modules of any size, with the mix of loads, arithmetic, intrinsics and branches that real shaders have.

use dixel::{
    Result,
    ir::{Binding, Builder, EntryPoint, Module, Pipeline, ResourceType, Type},
};

/// About how many DXIL instructions one round of [`shader`] becomes.
const ROUND: u32 = 33;

/// A compute shader of about this many DXIL instructions.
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
