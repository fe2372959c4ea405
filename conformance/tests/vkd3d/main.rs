//! Wine's Direct3D 12 reads and runs our containers as it does DXC's.

mod compute;
mod draws;
mod reading;

use std::path::PathBuf;

use dixel_conformance::{
    Scratch, dxc,
    job::Job,
    ours,
    vkd3d::{Outputs, Run},
};

#[derive(Clone, Copy, Debug)]
enum Compiler {
    Dixel,
    /// Its output must pass too, which keeps the expected values honest.
    Dxc,
}

impl Compiler {
    const BOTH: [Self; 2] = [Self::Dixel, Self::Dxc];

    fn compile(self, scratch: &Scratch, job: &Job) -> PathBuf {
        let outcome = match self {
            Self::Dixel => ours::compile(job),
            Self::Dxc => dxc::compile(dxc::Version::V1_8, job),
        };
        scratch.write(&format!("{}.{self:?}.dxil", job.arguments.concat()), outcome.unwrap())
    }
}

/// Binds a resource that starts with `words`. `view` is as in `u0:raw`.
fn bind(run: Run, scratch: &Scratch, view: &str, words: impl IntoIterator<Item = u32>) -> Run {
    let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    run.with_file(view, &scratch.write(view, bytes))
}

/// The floats from zero up.
fn counting(count: u16) -> impl Iterator<Item = u32> {
    (0..count).map(|number| f32::from(number).to_bits())
}

fn outputs(run: &Run) -> Outputs {
    run.outputs().unwrap_or_else(|fault| panic!("{fault}"))
}
