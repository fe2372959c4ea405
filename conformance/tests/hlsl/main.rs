//! HLSL, held against DXC.

mod interfaces;
mod values;
mod wrong;

use std::path::{Path, PathBuf};

use dixel::Compiler;
use dixel_conformance::{Scratch, dxref::dxref, in_repository};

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

    fn compile(&self, scratch: &Scratch) -> PathBuf {
        let arguments = self.flags.split(' ').map(Path::new).chain([self.source.as_path()]);
        match Compiler::new().compile_file(arguments, |path| std::fs::read(path)) {
            Ok(compiled) => scratch.write(&format!("{}.dxil", self.name()), compiled.output),
            Err(error) => panic!("{}\n{error}", self.name()),
        }
    }
}

/// DXC's container for each case, unless it refuses.
fn compile_with_dxc(scratch: &Scratch, cases: &[Case]) -> Vec<Option<PathBuf>> {
    let output = |case: &Case| scratch.path(&format!("{}.dxc.dxil", case.name()));
    // Under Wine, DXC finds includes only from a drive.
    let job = |case: &Case| {
        format!("Z:{}\t{}\t-Fo\t{}\n", case.source.display(), case.flags.replace(' ', "\t"), output(case).display())
    };
    let log = dxref("batch", &[scratch.write("jobs", cases.iter().map(job).collect::<String>())]);
    scratch.write("dxc.log", &log);
    let last = cases.last().expect("there are cases");
    assert!(log.contains(&last.source.display().to_string()), "DXC stopped early:\n{log}");
    cases.iter().map(|case| Some(output(case)).filter(|output| output.exists())).collect()
}
