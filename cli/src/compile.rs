//! Compiling one file.

use std::{borrow::Cow, io::Write, path::Path};

use dixel::{
    Compiler, Stage, Target,
    ir::Module,
    naga31::{Options, Shader},
};

use crate::{Failure, arguments::Compile, read};

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Dix,
    Wgsl,
    Glsl(Stage),
    Spirv,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "dix" => Self::Dix,
            "wgsl" => Self::Wgsl,
            "vert" => Self::Glsl(Stage::Vertex),
            "frag" => Self::Glsl(Stage::Pixel),
            "comp" => Self::Glsl(Stage::Compute),
            "spv" => Self::Spirv,
            _ => return None,
        })
    }
}

fn target(arguments: &Compile) -> Result<Target, dixel::TargetError> {
    let target =
        arguments.validator_version.map_or(Ok(arguments.target), |it| arguments.target.with_validator_version(it))?;
    if arguments.enable_16bit_types { target.with_native_16bit_types() } else { Ok(target) }
}

fn options(arguments: &Compile) -> Options {
    let mut options = Options::default();
    options.overrides.extend(arguments.overrides.iter().cloned());
    options.restrict_indexing = !arguments.no_restrict_indexing;
    options.force_loop_bounding = !arguments.no_loop_bounding;
    options.zero_initialize_workgroup_memory = !arguments.no_zero_workgroup_memory;
    options
}

pub fn run(arguments: &Compile) -> Result<(), Failure> {
    let (path, entry) = (&arguments.file, arguments.entry.as_deref());
    let target = target(arguments).map_err(|error| Failure::Usage(error.to_string()))?;
    let language = Language::of(path)
        .ok_or_else(|| Failure::in_file(path, "the name must end in .wgsl, .vert, .frag, .comp, .spv or .dix"))?;
    if language == Language::Dix && !arguments.overrides.is_empty() {
        return Err(Failure::Usage("a .dix file has no overrides to set".to_owned()));
    }
    if std::fs::canonicalize(&arguments.output)
        .is_ok_and(|output| std::fs::canonicalize(path).is_ok_and(|input| input == output))
    {
        return Err(Failure::Usage(format!("the output would replace the shader, {}", path.display())));
    }
    let bytes = read(path)?;
    let source = if language == Language::Spirv { Cow::from("") } else { encoding_rs::UTF_8.decode(&bytes).0 };

    let translate = |shader: Shader| shader.translate(entry, target, &options(arguments));
    let module = match language {
        Language::Dix => source.parse::<Module>(),
        Language::Wgsl => Shader::from_wgsl(&source).and_then(translate),
        Language::Glsl(stage) => Shader::from_glsl(&source, stage).and_then(translate),
        Language::Spirv => Shader::from_spirv(&bytes).and_then(translate),
    };
    let output = module.and_then(|module| match arguments.dix {
        true => Ok(module.to_string().into_bytes()),
        false => Compiler::new().compile(&module, entry, target),
    });
    let output = output.map_err(|error| Failure::Input(error.render(&path.to_string_lossy(), &source)))?;
    replace(&arguments.output, &output).map_err(|error| Failure::in_file(&arguments.output, error))
}

/// Writes a file whole or not at all. A link is followed, and a device or pipe is written to as it is.
fn replace(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let existing = std::fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(path, contents);
    }
    let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".dixel").make_in(path.parent().unwrap_or(&path), create)?;
    file.write_all(contents)?;
    existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
