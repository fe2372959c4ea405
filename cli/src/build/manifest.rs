//! Reading `shaders.toml`.

use std::{
    ffi::OsString,
    ops::Range,
    path::{Path, PathBuf},
};

use dixel::{
    Code, Error, Language, Product,
    arguments::{Arguments, Output, portable_path},
};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::permutation::{Axis, Choice, Setting, Shader};
use crate::files;

const MAX_PERMUTATIONS: usize = 1 << 20;

type Value<'a> = Spanned<DeValue<'a>>;
type Result<T> = dixel::Result<T>;

pub struct Manifest {
    pub output: PathBuf,
    pub shaders: Vec<Shader>,
}

impl Manifest {
    /// An error's diagnostic has the manifest's name and line.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let bytes = files::read(path).map_err(|error| Error::of(Code::File, error).in_source(&name, ""))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        Self::parse(path, &text).map_err(|error| error.in_source(&name, &text))
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let top = DeTable::parse(text).map_err(|error| fault(error.span().unwrap_or_default(), error.message()))?;
        let [output, include, flags, listed] = fields(top.get_ref(), ["output", "include", "flags", "shader"])?;
        let shared = words(include, flags)?;

        let (mut shaders, mut count) = (Vec::<Shader>::new(), 0usize);
        for table in listed.map_or(&[][..], one_or_list) {
            let shader = shader(table, folder, &shared)?;
            if shaders.iter().any(|other| other.name == shader.name) {
                return Err(fault(
                    table.span(),
                    format_args!("two shaders are named `{}`; give one a `name`", shader.name),
                ));
            }
            count = count.saturating_add(shader.permutation_count());
            if count > MAX_PERMUTATIONS {
                return Err(fault(
                    table.span(),
                    format_args!("this passes the limit of {MAX_PERMUTATIONS} permutations"),
                ));
            }
            shaders.push(shader);
        }
        if shaders.is_empty() {
            return Err(Error::of(Code::Usage, "the manifest has no [[shader]]"));
        }
        let output = output.map(string).transpose()?;
        Ok(Self { output: output.map_or(path.with_extension("dxpack"), |it| folder.join(portable_path(it))), shaders })
    }
}

fn shader(value: &Value, folder: &Path, shared: &[OsString]) -> Result<Shader> {
    let [name, file, entry, profile, include, flags, defines, overrides] =
        fields(table(value)?, ["name", "file", "entry", "profile", "include", "flags", "defines", "overrides"])?;
    let lacks = |key| fault(value.span(), format_args!("this shader has no `{key}`"));
    let file = portable_path(string(file.ok_or_else(|| lacks("file"))?)?);
    let profile = profile.ok_or_else(|| lacks("profile"))?;
    string(profile)?.parse::<dixel::Triple>().map_err(|error| fault(profile.span(), error))?;
    let entry = entry.map(string).transpose()?;

    let mut line = [shared, &words(include, flags)?].concat();
    line.extend(["-T", string(profile)?].map(OsString::from));
    line.extend(entry.into_iter().flat_map(|entry| ["-E", entry]).map(OsString::from));
    let parse = |line: &[OsString]| {
        let line = [line, &["--".into(), file.clone().into()]].concat();
        Arguments::parse(line, |path| files::read(&folder.join(path))).map_err(|error| {
            Error::of(error.code(), format_args!("in this shader's flags, {error}")).with_span(value.span())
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
        value,
        "a manifest's flags say only how to compile, not what to write",
    )?;

    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let default_name = entry.map_or(stem.to_string(), |entry| format!("{stem}_{entry}"));
    let name = name.map(string).transpose()?.map_or(default_name, str::to_owned);
    // Where only the text will tell, the shader is GLSL or HLSL.
    let language = options.language().unwrap_or(Language::Glsl);
    let response_files = arguments.response_files().to_vec();
    let pdb_folder = pdb_folder.map(|pdbs| folder.join(pdbs));
    let mut shader = Shader { name, file: folder.join(file), response_files, pdb_folder, options, axes: Vec::new() };
    if let Some(defines) = defines {
        ensure(matches!(language, Language::Hlsl | Language::Glsl), defines, "only HLSL and GLSL take `defines`")?;
        add_axes(&mut shader, defines, macro_choice)?;
    }
    if let Some(overrides) = overrides {
        ensure(language != Language::Hlsl, overrides, "only WGSL, GLSL, SPIR-V and .dix take `overrides`")?;
        shader.options = shader.options.with_language(language);
        add_axes(&mut shader, overrides, override_choice)?;
    }
    shader.axes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(shader)
}

/// A list makes an axis; a single value is set for every permutation.
fn add_axes(shader: &mut Shader, settings: &Value, choice: fn(&Value) -> Result<Choice>) -> Result<()> {
    for (key, value) in table(settings)? {
        let name = key.get_ref().to_string();
        let DeValue::Array(values) = value.get_ref() else {
            shader.options = choice(value)?.setting.apply(&name, shader.options.clone());
            continue;
        };
        ensure(!values.is_empty(), value, "an empty list would leave no permutation")?;
        ensure(shader.axes.iter().all(|axis| axis.name != name), value, "a define has this override's name")?;
        let choices = values.iter().map(choice).collect::<Result<Vec<_>>>()?;
        let mut seen = std::collections::HashSet::new();
        for (choice, value) in choices.iter().zip(values.iter()) {
            ensure(seen.insert(&choice.label), value, "this value is listed twice")?;
        }
        shader.axes.push(Axis { name, choices });
    }
    Ok(())
}

fn label(value: &Value) -> Result<String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map(|number| number.to_string())
            .map_err(|error| fault(value.span(), error)),
        _ => Err(expected("a string, a number, true or false", value)),
    }
}

fn macro_choice(value: &Value) -> Result<Choice> {
    let label = label(value)?;
    let text = value.get_ref().as_bool().map_or(label.clone(), |truth| u8::from(truth).to_string());
    Ok(Choice { label, setting: Setting::Macro(text) })
}

fn override_choice(value: &Value) -> Result<Choice> {
    let label = label(value)?;
    let number = value.get_ref().as_bool().map(f64::from).or(label.parse().ok());
    Ok(Choice { label, setting: Setting::Override(number.ok_or_else(|| expected("a number, true or false", value))?) })
}

/// The arguments that `include` and `flags` stand for.
fn words(include: Option<&Value>, flags: Option<&Value>) -> Result<Vec<OsString>> {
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

/// The values of a table's keys, which must all be known.
fn fields<'a, const N: usize>(table: &'a DeTable<'a>, known: [&str; N]) -> Result<[Option<&'a Value<'a>>; N]> {
    let mut values = [None; N];
    for (key, value) in table {
        let word = key.get_ref();
        let Some(index) = known.iter().position(|known| known == word) else {
            let likeness = |known: &&str| strsim::jaro_winkler(known, &word.to_lowercase());
            let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
            let error = fault(key.span(), format_args!("there is no key `{word}` here; did you mean `{nearest}`?"));
            return Err(error.with_note(format_args!("the keys here are {}", known.join(", "))));
        };
        values[index] = Some(value);
    }
    Ok(values)
}

fn one_or_list<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list)
}

fn table<'a>(value: &'a Value<'a>) -> Result<&'a DeTable<'a>> {
    value.get_ref().as_table().ok_or_else(|| expected("a table", value))
}

fn string<'a>(value: &'a Value) -> Result<&'a str> {
    value.get_ref().as_str().ok_or_else(|| expected("a string", value))
}

fn ensure(holds: bool, value: &Value, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(fault(value.span(), problem)) }
}

fn expected(wanted: &str, value: &Value) -> Error {
    fault(value.span(), format_args!("expected {wanted} in place of this {}", value.get_ref().type_str()))
}

fn fault(place: Range<usize>, problem: impl std::fmt::Display) -> Error {
    Error::of(Code::Usage, problem).with_span(place)
}
