//! DXC as the reference compiler.

mod cache;
mod server;

use crate::{
    in_parallel,
    job::{Job, Outcome},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    V1_8,
    V1_9,
    /// 1.9 on a C library that rounds functions such as `acosf` correctly. DXC folds with them, and Wine's do not.
    V1_9Rounded,
}

impl Version {
    /// As `tools/dxref` spells it.
    fn name(self) -> &'static str {
        match self {
            Self::V1_8 => "1.8",
            Self::V1_9 => "1.9",
            Self::V1_9Rounded => "1.9-rounded",
        }
    }
}

/// What DXC makes of a job whose flags are spelled apart. Results are cached, and DXC stays loaded between calls.
pub fn compile(version: Version, job: &Job) -> Outcome {
    let mut entry = cache::Entry::lock(version, job);
    entry.read().unwrap_or_else(|| {
        let reply = server::compile(version, job);
        entry.write(&reply);
        reply.outcome
    })
}

/// As [`compile`], on every core.
pub fn compile_all(version: Version, jobs: &[Job]) -> Vec<Outcome> {
    in_parallel(jobs, |job| compile(version, job))
}
