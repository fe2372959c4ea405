//! What the command's arguments give, held against what they give DXC.

mod dxv;
mod material;
mod reflection;
mod root_signatures;

use std::path::{Path, PathBuf};

use dixel::Compiler;
use dixel_conformance::{Scratch, dxref::dxref};

/// A source file and its flags, which must be spelled apart.
type Case = (PathBuf, String);

/// Our container and DXC's for each case, if they make one.
fn compile_both(scratch: &Scratch, cases: &[Case]) -> Vec<(dixel::Result<PathBuf>, Option<PathBuf>)> {
    let theirs = |index: usize| scratch.path(&format!("{index}.dxc"));
    let jobs = cases.iter().enumerate().map(|(index, (source, flags))| {
        format!("{}\t{}\t-Fo\t{}\n", source.display(), flags.replace(' ', "\t"), theirs(index).display())
    });
    dxref("batch", &[scratch.write("jobs", jobs.collect::<String>())]);
    let both = cases.iter().enumerate().map(|(index, (source, flags))| {
        let arguments = flags.split(' ').map(Path::new).chain([source.as_path()]);
        let ours = Compiler::new().compile_file(arguments, |path| std::fs::read(path));
        (
            ours.map(|it| scratch.write(&format!("{index}.dxil"), it.output)),
            Some(theirs(index)).filter(|it| it.exists()),
        )
    });
    both.collect()
}
