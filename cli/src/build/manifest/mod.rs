//! Reading `shaders.toml`.

mod axes;
mod block;
mod values;

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use block::Shared;
use dixel::{Code, Error, Result, arguments::portable_path};
use toml::de::DeTable;
use values::{Value, fault, fields, one_or_list, string};

use super::permutation::Shader;

const MAX_PERMUTATIONS: usize = 1 << 20;

/// Reads the manifest, or a response file that it names.
type Read<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

pub struct Manifest {
    pub output: PathBuf,
    pub shaders: Vec<Shader>,
}

impl Manifest {
    /// An error's diagnostic has the manifest's name and line.
    pub fn read(path: &Path, read: Read) -> Result<Self> {
        let name = path.to_string_lossy();
        let bytes = read(path).map_err(|error| Error::of(Code::File, error).in_source(&name, ""))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        Self::parse(path, &text, read).map_err(|error| error.in_source(&name, &text))
    }

    fn parse(path: &Path, text: &str, read: Read) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let top = DeTable::parse(text).map_err(|error| fault(error.span().unwrap_or_default(), error.message()))?;
        let [output, include, flags, defines, listed] =
            fields(top.get_ref(), ["output", "include", "flags", "defines", "shader"])?;
        let shared = Shared { folder, read, words: block::words(include, flags)?, defines };

        let (mut shaders, mut count) = (Vec::new(), 0usize);
        for table in listed.map_or(&[][..], one_or_list) {
            for shader in block::shaders(table, &shared)? {
                count = count.saturating_add(shader.combination_count());
                if count > MAX_PERMUTATIONS {
                    let problem = format_args!("this passes the limit of {MAX_PERMUTATIONS} permutations");
                    return Err(fault(table.span(), problem));
                }
                shaders.push((shader, table));
            }
        }
        if shaders.is_empty() {
            return Err(Error::of(Code::Usage, "the manifest has no [[shader]]"));
        }
        check_distinct(&shaders)?;
        let output = output.map(string).transpose()?;
        let output = output.map_or(path.with_extension("dxpack"), |it| folder.join(portable_path(it)));
        Ok(Self { output, shaders: shaders.into_iter().map(|(shader, _)| shader).collect() })
    }
}

/// Shaders may share a name, so long as no two of their permutations have the same values too.
fn check_distinct(shaders: &[(Shader, &Value)]) -> Result<()> {
    let mut bearers = HashMap::<&str, usize>::new();
    shaders.iter().for_each(|(shader, _)| *bearers.entry(&shader.name).or_default() += 1);
    let mut seen = HashSet::new();
    for (shader, table) in shaders.iter().filter(|(shader, _)| bearers[&*shader.name] > 1) {
        if let Some(again) = shader.permutations().find(|it| !seen.insert((&shader.name, Vec::from_iter(it.values()))))
        {
            let problem = format_args!("two shaders are named `{again}`; give one a `name`, or a list of other values");
            return Err(fault(table.span(), problem));
        }
    }
    Ok(())
}
