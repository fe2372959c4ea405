//! DXC as the reference compiler.

mod cache;
mod server;

use dixel_container::{Container, PartName, program::Program};
use dixel_validator_shim::{read::read, shader::Shader};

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
    /// No DXC, but dixel's DLLs in its place.
    StandIn,
}

impl Version {
    /// The releases whose validators are judges.
    pub const VALIDATORS: [Self; 2] = [Self::V1_8, Self::V1_9];

    /// The oldest whose validator knows the one that a container names. It is 1.8 for what cannot be read.
    pub fn needed_by(container: &[u8]) -> Self {
        let is_recent = || {
            let part = Container::read(container).ok()?.part(PartName::PROGRAM)?;
            let module = read(Program::read(part).ok()?.bitcode).ok()?;
            Shader::read(&module).ok().map(|shader| shader.validator.max(shader.dxil) >= [1, 9])
        };
        if is_recent() == Some(true) { Self::V1_9 } else { Self::V1_8 }
    }

    /// As `tools/dxref` spells it.
    pub fn name(self) -> String {
        let name = match self {
            Self::V1_8 => "1.8",
            Self::V1_9 => "1.9",
            Self::V1_9Rounded => "1.9-rounded",
            Self::StandIn => return crate::stand_in::for_windows().display().to_string(),
        };
        name.to_owned()
    }
}

/// What DXC makes of a job whose flags are spelled apart. Results are cached, and DXC stays loaded between calls.
pub fn compile(version: Version, job: &Job) -> Outcome {
    if version == Version::StandIn {
        return server::compile(version, job).outcome;
    }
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
