//! HLSL, held against DXC.

mod interfaces;
mod kept_headers;
mod reference;
mod values;
mod wrong;

use std::path::PathBuf;

use dixel_conformance::{Scratch, dxc, in_parallel, in_repository, job::Job, ours};

struct Case {
    source: PathBuf,
    /// Spelled apart, with single spaces.
    flags: String,
}

impl Case {
    /// One for each `// compile: PROFILE FLAGS` line of each shader in a folder.
    fn all_in(folder: &str) -> Vec<Self> {
        let files = std::fs::read_dir(in_repository(folder)).unwrap().map(|file| file.unwrap().path());
        let mut cases = Vec::new();
        for source in files.filter(|file| file.extension() == Some("hlsl".as_ref())) {
            let (text, before) = (std::fs::read_to_string(&source).unwrap(), cases.len());
            let lines = text.lines().filter_map(|line| line.strip_prefix("// compile: "));
            cases.extend(lines.map(|line| Self { source: source.clone(), flags: format!("-T {line}") }));
            assert!(cases.len() > before, "{} does not say how to compile it", source.display());
        }
        cases
    }

    fn name(&self) -> String {
        format!("{}{}", self.source.file_stem().unwrap().display(), self.flags.replace(' ', ""))
    }

    fn job(&self) -> Job {
        Job::new(&self.source, self.flags.split(' '))
    }

    fn compile(&self, scratch: &Scratch) -> PathBuf {
        scratch.write(&format!("{}.dxil", self.name()), ours::compile(&self.job()).unwrap())
    }
}

/// DXC's container for each case, if it makes one.
fn compile_with_dxc(scratch: &Scratch, cases: &[Case]) -> Vec<Option<PathBuf>> {
    assert!(!cases.is_empty(), "there are no cases");
    in_parallel(cases, |case| {
        scratch.keep(&format!("{}.dxc.dxil", case.name()), &dxc::compile(dxc::Version::V1_8, &case.job()))
    })
}
