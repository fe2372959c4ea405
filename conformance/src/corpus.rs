//! The shaders to check or time: corpora if any are given, and otherwise the project's own.

use std::path::{Path, PathBuf};

use dixel::{
    Stage, Target,
    ir::Module,
    naga31::{Options, Register, Shader},
};
use dixel_container::digest::shader_hash;

use crate::{Scratch, dxc, in_parallel, in_repository, job::Job, ours, reference, target};

#[derive(Clone, Debug)]
pub struct Case {
    pub set: String,
    /// Where the relative paths in `flags` start.
    pub folder: PathBuf,
    /// A full path, under `folder`.
    pub file: PathBuf,
    pub entry: Option<String>,
    pub profile: String,
    pub flags: Vec<String>,
}

impl Case {
    /// Short, and fit for a file's name. Cases that differ only in folder or flags share it.
    pub fn name(&self) -> String {
        // Wine opens no file with a colon in its name, and entry points from Rust have them.
        let entry = self.entry.as_deref().unwrap_or("all").replace(':', "_");
        format!("{}-{entry}", self.file.file_name().unwrap().display())
    }

    /// Tells the case from the others of its set. Flags can be very long, so they appear as a digest.
    pub fn label(&self) -> String {
        let file = self.file.strip_prefix(&self.folder).unwrap().display();
        let [a, b, c, ..] = shader_hash(self.flags.join("\t").as_bytes());
        let flags = if self.flags.is_empty() { String::new() } else { format!(" {a:02x}{b:02x}{c:02x}") };
        format!("{file} {} {}{flags}", self.entry.as_deref().unwrap_or("-"), self.profile)
    }

    /// The job for `tools/dxrun` that lies beside `NAME.hlsl` or `NAME.ps.hlsl`, if there is one.
    pub fn expected_values(&self) -> Option<PathBuf> {
        let name = self.file.to_str()?.strip_suffix(".hlsl")?;
        Some(PathBuf::from(format!("{}.json", name.trim_end_matches(".ps")))).filter(|job| job.is_file())
    }

    /// Panics for a profile that dixel does not know.
    pub fn target(&self) -> Target {
        target(&format!("{} {}", self.profile, self.flags.join(" ")))
    }

    pub fn has_extension(&self, wanted: &str) -> bool {
        self.file.extension().is_some_and(|extension| extension == wanted)
    }

    /// Some projects name their HLSL files by stage, so a set's name may say so instead.
    pub fn is_hlsl(&self) -> bool {
        self.has_extension("hlsl") || self.set.split('-').any(|word| word == "hlsl")
    }

    pub fn job(&self) -> Job {
        Job::in_folder(&self.folder, self.file.strip_prefix(&self.folder).unwrap())
            .with(["-T", &self.profile])
            .with(self.entry.iter().flat_map(|entry| ["-E", entry]))
            .with(&self.flags)
    }

    /// The oldest that knows the profile.
    pub fn dxc_version(&self) -> dxc::Version {
        if self.profile.ends_with("_6_9") { dxc::Version::V1_9 } else { dxc::Version::V1_8 }
    }

    /// The case itself if it is HLSL, or else naga's HLSL for its entry point, written to `NAME.hlsl`.
    pub fn job_for_dxc(&self, scratch: &Scratch, name: &str) -> Option<Job> {
        if self.is_hlsl() {
            return Some(self.job());
        }
        let entry = self.entry.as_deref().filter(|_| !self.has_extension("dix"))?;
        let mut options = Options::default();
        options.immediates_target = Some(Register { space: 100, register: 0 });
        Some(reference::job(scratch, name, self.shader().ok()?.module(), entry, None, self.target(), &options))
    }

    #[allow(deprecated, reason = "the reference is what naga reads")]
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

    /// Not for HLSL.
    pub fn module(&self) -> Module {
        let module = if self.has_extension("dix") {
            std::fs::read_to_string(&self.file).unwrap().parse()
        } else {
            self.shader().and_then(|shader| shader.translate(self.entry.as_deref(), self.target(), &Options::default()))
        };
        module.unwrap_or_else(|error| panic!("{}: {error}", self.name()))
    }

    /// Compiles [`Self::module`].
    pub fn compile(&self, target: Target) -> Vec<u8> {
        let container = dixel::Compiler::new().compile(&self.module(), self.entry.as_deref(), target);
        container.unwrap_or_else(|error| panic!("{} for {target}: {error}", self.name()))
    }
}

fn entry(name: &str) -> Option<String> {
    (name != "-").then(|| name.to_owned())
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each `// compile: ENTRY PROFILE FLAGS` line of the tests' and examples' shaders.
pub fn own() -> Vec<Case> {
    let mut cases = Vec::new();
    for file in ["examples/shaders", "tests/shaders"].iter().flat_map(|folder| files_under(&in_repository(folder))) {
        let text = std::fs::read_to_string(&file).unwrap();
        for line in text.lines().filter_map(|line| line.strip_prefix("// compile: ")) {
            let mut words = line.split(' ');
            cases.push(Case {
                set: "own".into(),
                folder: in_repository(""),
                file: file.clone(),
                entry: entry(words.next().unwrap()),
                profile: words.next().unwrap().into(),
                flags: words.map(str::to_owned).collect(),
            });
        }
    }
    cases
}

/// The `.dix` cases of [`own`], as written in HLSL.
pub fn twins() -> Vec<Case> {
    let twin = |case: Case| Case {
        set: "twins".into(),
        file: in_repository("conformance/twins").join(case.file.with_extension("hlsl").file_name().unwrap()),
        ..case
    };
    own().into_iter().filter(|case| case.has_extension("dix")).map(twin).collect()
}

/// Each `// compile: PROFILE FLAGS` line of the HLSL in a folder of the repository.
pub fn hlsl_in(folder: &str) -> Vec<Job> {
    let mut files: Vec<_> =
        std::fs::read_dir(in_repository(folder)).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.extension() == Some("hlsl".as_ref()));
    files.sort();
    let mut jobs = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("// compile: ")).collect();
        assert!(!lines.is_empty(), "{} does not say how to compile it", file.display());
        jobs.extend(lines.iter().map(|line| Job::new(&file, ["-T"]).with(line.split(' '))));
    }
    jobs
}

/// The project's own HLSL that both dixel and DXC compile.
pub fn own_hlsl() -> Vec<Job> {
    let folders = ["hlsl/values", "hlsl/interfaces", "encodings/shaders", "vkd3d/shaders"];
    let jobs = folders.into_iter().flat_map(|folder| hlsl_in(&format!("conformance/tests/{folder}")));
    jobs.chain(twins().iter().map(Case::job)).collect()
}

/// Each `// dxc:` line of the file tests, but for those that expect an error.
pub fn file_tests() -> Vec<Case> {
    let folder = in_repository("tests/files");
    let mut cases = Vec::new();
    for file in files_under(&folder) {
        if !file.with_extension("listing").exists() {
            continue;
        }
        let text = format!("\n{}", std::fs::read_to_string(&file).unwrap());
        for run in text.split("\n// dxc: ").skip(1).filter(|run| !run.contains("\n// error: ")) {
            let mut flags: Vec<_> = run.lines().next().unwrap().split_whitespace().map(str::to_owned).collect();
            let mut take = |flag| {
                let position = flags.iter().position(|word| word == flag)?;
                flags.drain(position..position + 2).next_back()
            };
            let entry = take("-E");
            let profile = take("-T").unwrap_or_else(|| panic!("{} has no `-T PROFILE`", file.display()));
            cases.push(Case { set: "files".into(), folder: folder.clone(), file: file.clone(), entry, profile, flags });
        }
    }
    cases
}

/// The cases of a folder's `cases.tsv`, whose first line names its columns. `docs/conformance.md` describes them.
pub fn read(folder: &Path) -> Vec<Case> {
    let path = folder.join("cases.tsv");
    let table = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let columns = rows.next().unwrap_or_default();
    // The prefix of each shader's columns, and the end of its file's name.
    let shaders: &[_] =
        if columns.contains(&"vs_entry") { &[("vs_", ".vs.hlsl"), ("ps_", ".ps.hlsl")] } else { &[("", ".hlsl")] };
    let mut cases = Vec::new();
    for row in rows {
        let optional = |name: &str| row.get(columns.iter().position(|&column| column == name)?).copied();
        let cell = |name: &str| optional(name).unwrap_or_else(|| panic!("{}: {row:?} has no {name}", path.display()));
        let listed = |name: &str| {
            let file = folder.join(name);
            assert!(file.is_file(), "{} lists {name}, which is missing", path.display());
            file
        };
        if let Some(name) = optional("name") {
            listed(&format!("{name}.json"));
        }
        for (prefix, ending) in shaders {
            let flags = cell(&format!("{prefix}flags")).split_whitespace().filter(|&flag| flag != "-");
            cases.push(Case {
                set: optional("set").unwrap_or_else(|| folder.file_name().unwrap().to_str().unwrap()).into(),
                folder: folder.to_owned(),
                file: listed(&optional("name").map_or_else(|| cell("file").into(), |name| format!("{name}{ending}"))),
                entry: entry(cell(&format!("{prefix}entry"))),
                profile: cell(&format!("{prefix}profile")).into(),
                flags: flags.map(|flag| flag.replace("%20", " ")).collect(),
            });
        }
    }
    cases
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn is_given() -> bool {
    variable("DIXEL_CORPUS").is_some()
}

/// The cases of the folders in `DIXEL_CORPUS`, which colons separate. `DIXEL_SETS=A,B` keeps only some of their sets.
/// Cases that ask for SPIR-V are left out, since dixel and its judges deal in DXIL.
pub fn given() -> Option<Vec<Case>> {
    let mut cases: Vec<_> =
        std::env::split_paths(&variable("DIXEL_CORPUS")?).flat_map(|folder| read(&folder)).collect();
    if let Some(sets) = variable("DIXEL_SETS") {
        for set in sets.split(',') {
            assert!(cases.iter().any(|case| case.set == set), "no corpus has the set `{set}`");
        }
        cases.retain(|case| sets.split(',').any(|set| set == case.set));
    }
    let spirv = cases.extract_if(.., |case| case.flags.iter().any(|flag| flag == "-spirv")).count();
    if spirv > 0 {
        println!("{spirv} cases ask for SPIR-V, and are left out");
    }
    Some(cases)
}

/// The given cases that have a [`Case::module`]. The scorer judges which should.
pub fn given_modules() -> Vec<Case> {
    let cases: Vec<_> = given().unwrap_or_default().into_iter().filter(|case| !case.is_hlsl()).collect();
    let compiling = in_parallel(&cases, |case| ours::compile(&case.job()).container().map(|_| case.clone()));
    compiling.into_iter().flatten().collect()
}
