//! What the command's arguments give, held against what they give DXC.

mod dxv;
mod material;
mod root_signatures;

use std::path::PathBuf;

use dixel_conformance::{
    Scratch, dxc, in_parallel,
    job::{Job, Outcome},
    ours,
};

/// A source file and its flags, which must be spelled apart.
type Case = (PathBuf, String);

/// Our container and DXC's for each case, if they make one.
fn compile_both(scratch: &Scratch, cases: &[Case]) -> Vec<(Result<PathBuf, String>, Option<PathBuf>)> {
    in_parallel(&cases.iter().enumerate().collect::<Vec<_>>(), |&(index, (source, flags))| {
        let job = Job::new(source, flags.split(' '));
        let ours = match ours::compile(&job) {
            Outcome::Refused(message) => Err(message),
            outcome => Ok(scratch.write(&format!("{index}.dxil"), outcome.unwrap())),
        };
        (ours, scratch.keep(&format!("{index}.dxc"), &dxc::compile(dxc::Version::V1_8, &job)))
    })
}
