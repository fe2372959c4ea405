//! The languages of shaders, and telling which a file is in.

use std::{borrow::Cow, fmt, path::Path, str::FromStr};

use crate::{Code, Error, Stage};

/// A language of shaders. It is parsed from the name that it prints as: `hlsl`, `wgsl`, `glsl`, `spirv` or `dix`.
///
/// Each but the last needs the cargo feature of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// HLSL, as DXC reads it.
    Hlsl,
    /// WebGPU's language.
    Wgsl,
    /// Vulkan's GLSL.
    Glsl,
    /// A SPIR-V module.
    Spirv,
    /// The text form of dixel's IR.
    Dix,
}

impl Language {
    /// By a file's extension. `None` for `.glsl`, `.vert` and their like, which engines use for both GLSL and HLSL.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match &*extension(path) {
            "dix" => Some(Self::Dix),
            "wgsl" => Some(Self::Wgsl),
            "spv" => Some(Self::Spirv),
            "glsl" => None,
            _ => stage_of(path).is_none().then_some(Self::Hlsl),
        }
    }
}

/// In lower case.
fn extension(path: &Path) -> Cow<'_, str> {
    let text = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) { text.to_ascii_lowercase().into() } else { text.into() }
}

/// The stage that an extension of GLSL's names, as in `a.vert` or `a.vert.glsl`.
pub(super) fn stage_of(path: &Path) -> Option<Stage> {
    let name = if extension(path) == "glsl" { Path::new(path.file_stem()?) } else { path };
    match &*extension(name) {
        "vert" => Some(Stage::Vertex),
        "frag" => Some(Stage::Pixel),
        "comp" => Some(Stage::Compute),
        "tesc" => Some(Stage::Hull),
        "tese" => Some(Stage::Domain),
        "geom" => Some(Stage::Geometry),
        "mesh" => Some(Stage::Mesh),
        "task" => Some(Stage::Amplification),
        "rgen" => Some(Stage::RayGeneration),
        "rint" => Some(Stage::Intersection),
        "rahit" => Some(Stage::AnyHit),
        "rchit" => Some(Stage::ClosestHit),
        "rmiss" => Some(Stage::Miss),
        "rcall" => Some(Stage::Callable),
        _ => None,
    }
}

/// Whether `#version` is the first thing in a text, comments aside.
pub(super) fn starts_with_version(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let after_comment = match text.split_at_checked(2) {
            Some(("//", rest)) => rest.split_once(['\n', '\r']),
            Some(("/*", rest)) => rest.split_once("*/"),
            _ => return text.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("version")),
        };
        text = after_comment.map_or("", |(_, rest)| rest);
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hlsl => "hlsl",
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::Spirv => "spirv",
            Self::Dix => "dix",
        })
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [Self::Hlsl, Self::Wgsl, Self::Glsl, Self::Spirv, Self::Dix];
        all.into_iter().find(|language| language.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let message = format_args!("there is no language `{name}`; dixel reads hlsl, wgsl, glsl, spirv and dix");
            Error::of(Code::Usage, message)
        })
    }
}
