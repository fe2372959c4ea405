//! The pipelines that are judged: the project's own, and those that a corpus's modules make up.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use dixel_conformance::{Scratch, corpus, in_repository, job::Job, khronos};

/// By extension, in the order of a pipeline.
const PROFILES: [(&str, &str); 14] = [
    ("comp", "cs_6_8"),
    ("task", "as_6_8"),
    ("mesh", "ms_6_8"),
    ("vert", "vs_6_8"),
    ("tesc", "hs_6_8"),
    ("tese", "ds_6_8"),
    ("geom", "gs_6_8"),
    ("frag", "ps_6_8"),
    ("rgen", "lib_6_8"),
    ("rint", "lib_6_8"),
    ("rahit", "lib_6_8"),
    ("rchit", "lib_6_8"),
    ("rmiss", "lib_6_8"),
    ("rcall", "lib_6_8"),
];

#[derive(Clone)]
pub struct Shader {
    /// What lavapipe runs directly.
    pub module: PathBuf,
    /// How dixel compiles the same shader.
    pub job: Job,
}

impl Shader {
    /// `text` is a GLSL file, beside which its module is written.
    pub fn from_glsl(text: &Path) -> Self {
        let extension = text.extension().unwrap();
        let (_, profile) = PROFILES.iter().find(|(known, _)| *known == extension).unwrap();
        let module = khronos::glslang(text, "vulkan1.2");
        Self { job: Job::new(&module, ["-T", profile]), module }
    }

    /// Such as `vs`. All the ray-tracing stages have `li`.
    pub fn prefix(&self) -> &str {
        &self.job.arguments[2][..2]
    }

    fn with_source(&self, source: &Path) -> Self {
        Self { job: Job::new(source, &self.job.arguments[1..]), module: self.module.clone() }
    }
}

#[derive(Clone)]
pub struct Case {
    pub label: String,
    /// In the order of a pipeline. A draw may lack its first stage or its last.
    pub shaders: Vec<Shader>,
}

impl Case {
    fn new(label: String, mut shaders: Vec<Shader>) -> Self {
        shaders.sort_by_key(|shader| PROFILES.iter().position(|(_, profile)| profile.starts_with(shader.prefix())));
        Self { label, shaders }
    }

    /// A file of GLSL, or a folder of them.
    pub fn own(scratch: &Scratch, name: &str) -> Self {
        let path = own_folder().join(name);
        let files = if path.is_dir() { listing(&path) } else { vec![path] };
        let shader = |file: &PathBuf| {
            let copy = format!("{name}-{}", file.file_name().unwrap().display());
            Shader::from_glsl(&scratch.write(&copy, fs::read(file).unwrap()))
        };
        Self::new(name.to_owned(), files.iter().map(shader).collect())
    }

    /// This case, for which dixel gets the file that `source` makes of each module.
    pub fn variant(&self, name: &str, source: impl Fn(&Path) -> PathBuf) -> Self {
        let shaders = self.shaders.iter().map(|shader| shader.with_source(&source(&shader.module)));
        Self { label: format!("{} {name}", self.label), shaders: shaders.collect() }
    }
}

fn own_folder() -> PathBuf {
    in_repository("conformance/tests/lavapipe/shaders")
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

/// The GLSL that one of the project's own modules was made from.
pub fn text_of(module: &Path) -> PathBuf {
    module.with_extension("")
}

/// Each as its text, as glslang's module, and as `spirv-opt` leaves that.
pub fn own(scratch: &Scratch) -> Vec<Case> {
    let forms = |path: &PathBuf| {
        let case = Case::own(scratch, path.file_name().unwrap().to_str().unwrap());
        [case.variant("text", text_of), case.variant("optimised", khronos::optimise), case]
    };
    listing(&own_folder()).iter().flat_map(forms).collect()
}

/// Stages that cannot run alone share a label: those of a folder that trace rays, and pairs that share a name.
fn label(case: &corpus::Case) -> String {
    let file = case.file.strip_prefix(&case.folder).unwrap();
    let stem = file.with_file_name(file.file_prefix().unwrap());
    match &case.profile[..2] {
        "li" => format!("{} rays", file.parent().unwrap().display()),
        "hs" | "ds" => format!("{} patches", stem.display()),
        "as" | "ms" => format!("{} meshes", stem.display()),
        _ => file.display().to_string(),
    }
}

pub fn given() -> Vec<Case> {
    let (only, mut pipelines) = (std::env::var("DIXEL_ONLY").unwrap_or_default(), BTreeMap::<_, Vec<_>>::new());
    for case in corpus::given().unwrap_or_default().iter().filter(|case| case.has_extension("spv")) {
        pipelines.entry(label(case)).or_default().push(Shader { module: case.file.clone(), job: case.job() });
    }
    pipelines.retain(|label, _| only.split(',').any(|part| label.contains(part)));
    pipelines.into_iter().map(|(label, shaders)| Case::new(label, shaders)).collect()
}
