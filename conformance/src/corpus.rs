//! The shaders to check or time: a corpus if one is given, and otherwise the project's own.

use std::path::{Path, PathBuf};

use dixel::{
    Stage, Target,
    ir::Module,
    naga31::{Options, Shader},
};

use crate::{in_repository, target};

pub struct Case {
    pub file: PathBuf,
    pub entry: Option<String>,
    pub target: Target,
    pub flags: Vec<String>,
}

impl Case {
    pub fn name(&self) -> String {
        format!("{}-{}", self.file.file_name().unwrap().display(), self.entry.as_deref().unwrap_or("all"))
    }

    pub fn shader(&self) -> dixel::Result<Shader> {
        let text = || std::fs::read_to_string(&self.file).unwrap();
        match self.file.extension().and_then(|extension| extension.to_str()) {
            Some("spv") => Shader::from_spirv(&std::fs::read(&self.file).unwrap()),
            Some("vert") => Shader::from_glsl(&text(), Stage::Vertex),
            Some("frag") => Shader::from_glsl(&text(), Stage::Pixel),
            Some("comp") => Shader::from_glsl(&text(), Stage::Compute),
            _ => Shader::from_wgsl(&text()),
        }
    }

    pub fn module(&self) -> Module {
        let module = if self.file.extension().is_some_and(|extension| extension == "dix") {
            std::fs::read_to_string(&self.file).unwrap().parse()
        } else {
            self.shader().and_then(|shader| shader.translate(self.entry.as_deref(), self.target, &Options::default()))
        };
        module.unwrap_or_else(|error| panic!("{}: {error}", self.name()))
    }

    pub fn compile(&self, target: Target) -> Vec<u8> {
        let container = dixel::Compiler::new().compile(&self.module(), self.entry.as_deref(), target);
        container.unwrap_or_else(|error| panic!("{} for {target}: {error}", self.name()))
    }
}

fn entry(name: &str) -> Option<String> {
    (name != "-").then(|| name.to_owned())
}

/// Each `// compile: ENTRY PROFILE FLAGS` line of the tests' and examples' shaders.
pub fn own() -> Vec<Case> {
    let folders = ["tests/shaders", "examples/shaders"].map(|folder| std::fs::read_dir(in_repository(folder)).unwrap());
    let mut files: Vec<_> = folders.into_iter().flatten().map(|file| file.unwrap().path()).collect();
    files.sort();
    let cases_of = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().filter_map(|line| line.strip_prefix("// compile: ")?.split_once(' '));
        lines
            .map(|(name, profile)| Case {
                file: file.clone(),
                entry: entry(name),
                target: target(profile),
                flags: profile.split(' ').skip(1).map(str::to_owned).collect(),
            })
            .collect::<Vec<_>>()
    };
    files.into_iter().flat_map(cases_of).collect()
}

/// The cases of a corpus's `cases.tsv` whose set and file are `wanted`.
fn read_rows(folder: &Path, wanted: impl Fn(&str, &str) -> bool) -> Vec<Case> {
    let table = std::fs::read_to_string(folder.join("cases.tsv"))
        .unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let rows = table.lines().skip(1).map(|row| <[&str; 5]>::try_from(row.split('\t').collect::<Vec<_>>()).unwrap());
    let case = |[_, file, name, profile, flags]: [&str; 5]| Case {
        file: folder.join(file),
        entry: entry(name),
        target: target(&format!("{profile} {flags}")),
        flags: flags.split(' ').filter(|&flag| flag != "-").map(str::to_owned).collect(),
    };
    let cases: Vec<_> = rows.filter(|row| wanted(row[0], row[1])).map(case).collect();
    for Case { file, .. } in &cases {
        assert!(file.is_file(), "cases.tsv lists {}, which is missing", file.display());
    }
    cases
}

/// The cases of a corpus, other than HLSL.
pub fn read(folder: &Path) -> Vec<Case> {
    read_rows(folder, |_, file| !file.ends_with(".hlsl"))
}

pub fn read_set(folder: &Path, name: &str) -> Vec<Case> {
    read_rows(folder, |set, _| set == name)
}

/// The corpus that `DIXEL_CORPUS` names, if it does.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os("DIXEL_CORPUS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn given() -> Option<Vec<Case>> {
    folder().map(|folder| read(&folder))
}
