//! One `[[shader]]`, which stands for a shader for each of its entry points and profiles.

use std::{ffi::OsString, path::Path};

use dixel::{
    Error, Language, Product, Result, Triple,
    arguments::{Arguments, Output, portable_path},
};

use super::{
    super::permutation::{Axis, Choice, Setting, Shader},
    Read, axes,
    values::{Value, ensure, expected, fault, fields, one_or_list, string, table},
};

/// The axis that tells the profiles of one entry point apart.
const PROFILE_AXIS: &str = "profile";

/// A block has at most this many pairs of an entry point and a profile.
const MAX_TARGETS: usize = 4096;

/// What the top of the manifest says.
pub struct Shared<'a> {
    pub folder: &'a Path,
    pub read: Read<'a>,
    pub words: Vec<OsString>,
    pub defines: Option<&'a Value<'a>>,
}

struct Target<'a> {
    entry: Option<&'a str>,
    profile: &'a str,
    /// Whether its entry point has a list of profiles.
    is_on_axis: bool,
}

fn is_list(value: &Value) -> bool {
    value.get_ref().is_array()
}

/// Every entry point with every profile. But where the profiles are of several stages, the two lists go side by side.
fn targets<'a>(entry: Option<&'a Value>, profile: &'a Value) -> Result<Vec<Target<'a>>> {
    let mut stages = Vec::new();
    for value in one_or_list(profile) {
        stages.push(string(value)?.parse::<Triple>().map_err(|error| fault(value.span(), error))?.stage());
    }
    let strings = |list: &'a Value| {
        ensure(!one_or_list(list).is_empty(), list, "an empty list would leave no permutation")?;
        one_or_list(list).iter().map(string).collect::<Result<Vec<_>>>()
    };
    let profiles = strings(profile)?;
    let entries = entry.map(strings).transpose()?.map_or(vec![None], |names| names.into_iter().map(Some).collect());
    if entry.is_some_and(is_list) && stages.iter().any(|&stage| stage != stages[0]) {
        let problem = "these are of several stages, so there must be one for each entry point, in their order";
        ensure(entries.len() == profiles.len(), profile, problem)?;
        let pair = |(entry, profile)| Target { entry, profile, is_on_axis: false };
        return Ok(entries.into_iter().zip(profiles).map(pair).collect());
    }
    let problem = format!("a block has at most {MAX_TARGETS} pairs of an entry point and a profile");
    ensure(entries.len().saturating_mul(profiles.len()) <= MAX_TARGETS, profile, &problem)?;
    let is_on_axis = is_list(profile);
    let with_each = |entry| profiles.iter().map(move |&profile| Target { entry, profile, is_on_axis });
    Ok(entries.into_iter().flat_map(with_each).collect())
}

pub fn shaders(block: &Value, shared: &Shared) -> Result<Vec<Shader>> {
    let keys = ["name", "file", "entry", "profile", "include", "flags", "defines", "overrides", "exclude"];
    let [name, file, entry, profile, include, flags, defines, overrides, exclude] = fields(table(block)?, keys)?;
    let lacks = |key| fault(block.span(), format_args!("this shader has no `{key}`"));
    let file = portable_path(string(file.ok_or_else(|| lacks("file"))?)?);
    let targets = targets(entry, profile.ok_or_else(|| lacks("profile"))?)?;
    let (name, line) = (name.map(string).transpose()?, [&shared.words[..], &words(include, flags)?].concat());

    let mut shaders = Vec::new();
    for target in targets {
        let stem = name.map_or(file.file_stem().unwrap_or_default().to_string_lossy(), Into::into);
        let suffix = target.entry.filter(|_| name.is_none() || entry.is_some_and(is_list));
        let name = suffix.map_or(stem.to_string(), |entry| format!("{stem}_{entry}"));
        let mut shader = shader(block, shared, name, &file, &target, line.clone())?;
        add_settings(&mut shader, shared, defines, overrides)?;
        shaders.push(shader);
    }
    for rule in exclude.map_or(&[][..], one_or_list) {
        let exclusion = axes::exclusion(rule, &shaders)?;
        ensure(!exclusion.0.is_empty(), rule, "this would exclude every permutation")?;
        shaders.iter_mut().for_each(|shader| shader.exclusions.push(exclusion.clone()));
    }
    Ok(shaders)
}

fn shader(
    block: &Value,
    Shared { folder, read, .. }: &Shared,
    name: String,
    file: &Path,
    target: &Target,
    mut line: Vec<OsString>,
) -> Result<Shader> {
    line.extend(["-T", target.profile].map(OsString::from));
    line.extend(target.entry.into_iter().flat_map(|entry| ["-E", entry]).map(OsString::from));
    let parse = |line: &[OsString]| {
        let line = [line, &["--".into(), file.into()]].concat();
        Arguments::parse(line, |path| read(&folder.join(path))).map_err(|error| {
            Error::of(error.code(), format_args!("in this shader's flags, {error}")).with_span(block.span())
        })
    };
    let mut arguments = parse(&line)?;
    // One name cannot serve every permutation, so only the folder of `-Fd` counts.
    let pdb_folder = arguments.pdb_path("any").map(|path| path.with_file_name(""));
    if let Some(pdbs) = &pdb_folder {
        line.extend(["-Fd".into(), Path::new(".").join(pdbs).join("").into()]);
        arguments = parse(&line)?;
    }
    let arguments = arguments.in_folder(folder);
    let options = arguments.options().clone();
    let compiles =
        options.product() == Product::Container && !arguments.asks_for_help() && !arguments.asks_for_version();
    ensure(
        compiles && arguments.outputs().keys().all(|&output| output == Output::Pdb),
        block,
        "a manifest's flags say only how to compile, not what to write",
    )?;

    let label = target.profile.to_owned();
    let axis = Axis { name: PROFILE_AXIS.to_owned(), choices: vec![Choice { label, setting: Setting::Profile }] };
    Ok(Shader {
        name,
        file: folder.join(file),
        pdb_folder: pdb_folder.map(|pdbs| folder.join(pdbs)),
        options,
        axes: target.is_on_axis.then_some(axis).into_iter().collect(),
        exclusions: Vec::new(),
    })
}

fn add_settings(
    shader: &mut Shader,
    shared: &Shared,
    defines: Option<&Value>,
    overrides: Option<&Value>,
) -> Result<()> {
    // Where only the text will tell, the shader is GLSL or HLSL.
    let language = shader.options.language().unwrap_or(Language::Glsl);
    let has_macros = matches!(language, Language::Hlsl | Language::Glsl);
    if let Some(defines) = defines {
        ensure(has_macros, defines, "only HLSL and GLSL take `defines`")?;
    }
    let (own, common) = (defines.map(table).transpose()?, shared.defines.map(table).transpose()?);
    let is_inherited = |name: &str| has_macros && own.is_none_or(|own| !own.contains_key(name));
    let inherited = common.into_iter().flatten().filter(|(key, _)| is_inherited(key.get_ref()));
    for (key, value) in inherited.chain(own.into_iter().flatten()) {
        axes::add(shader, key.get_ref(), value, axes::macro_choice)?;
    }
    if let Some(overrides) = overrides {
        ensure(language != Language::Hlsl, overrides, "only WGSL, GLSL, SPIR-V and .dix take `overrides`")?;
        shader.options = shader.options.clone().with_language(language);
        for (key, value) in table(overrides)? {
            axes::add(shader, key.get_ref(), value, axes::override_choice)?;
        }
    }
    shader.axes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(())
}

/// The arguments that `include` and `flags` stand for.
pub fn words(include: Option<&Value>, flags: Option<&Value>) -> Result<Vec<OsString>> {
    let mut words = Vec::new();
    for folder in include.map_or(&[][..], one_or_list) {
        words.extend(["-I".into(), string(folder)?.into()]);
    }
    if let Some(flags) = flags {
        let list =
            flags.get_ref().as_array().ok_or_else(|| expected("a list with a string for each argument", flags))?;
        words.extend(list.iter().map(|word| string(word).map(OsString::from)).collect::<Result<Vec<_>>>()?);
    }
    Ok(words)
}
