//! Telling flags, their values and paths apart.

use std::{
    ffi::{OsStr, OsString},
    io::ErrorKind,
    sync::LazyLock,
};

use super::{
    Open,
    table::{Flag, Form, flags},
};
use crate::{Error, Result};

pub(super) struct Given<'a> {
    pub flag: &'static Flag,
    /// Which of its names was spelled.
    pub name: &'static str,
    pub word: &'a OsStr,
    pub values: Vec<&'a OsStr>,
}

impl Given<'_> {
    /// The first, or nothing.
    pub fn value(&self) -> &OsStr {
        self.values.first().copied().unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Line<'a> {
    pub flags: Vec<Given<'a>>,
    pub paths: Vec<&'a OsStr>,
    /// Which of the paths comes right after `-P`.
    pub after_preprocess: Option<usize>,
}

pub(super) fn split<'a>(words: &'a [OsString], open: Open) -> Result<Line<'a>> {
    let mut line = Line::default();
    let mut words = words.iter().map(OsString::as_os_str);
    let mut follows_preprocess = false;
    let mut first_unknown = None;
    while let Some(word) = words.next() {
        let given = recognize(word, &mut words)?;
        let is_preprocess = given.as_ref().is_some_and(|given| given.flag.name() == "P");
        match given {
            Some(given) => line.flags.push(given),
            None if word == "--" => line.paths.extend(&mut words),
            None if word.as_encoded_bytes().starts_with(b"-") => first_unknown = first_unknown.or(Some(word)),
            // A build script's empty variable, which dxc passes over.
            None if word.is_empty() => {}
            None => {
                line.after_preprocess = line.after_preprocess.or(follows_preprocess.then_some(line.paths.len()));
                line.paths.push(word);
            }
        }
        follows_preprocess = is_preprocess;
    }
    if let Some(word) = first_unknown
        && !line.flags.iter().any(|given| given.flag.name() == "Qunused-arguments")
    {
        return Err(unknown(word));
    }
    // `/Data/a.hlsl` reads as a macro. It is the shader if nothing else is, and there is such a file.
    let wanted = 1 + usize::from(line.after_preprocess.is_some());
    let mut is_file = |given: &Given| {
        given.word.as_encoded_bytes().starts_with(b"/")
            && !open(given.word.as_ref()).is_err_and(|error| error.kind() == ErrorKind::NotFound)
    };
    if line.paths.len() < wanted
        && let Some(index) = line.flags.iter().rposition(|given| given.flag.form != Form::Alone && is_file(given))
    {
        line.paths.push(line.flags.remove(index).word);
    }
    Ok(line)
}

/// The names with this first letter, each with its flag.
fn starting_with(first: Option<u8>) -> &'static [(&'static Flag, &'static str)] {
    static SORTED: LazyLock<Vec<(&Flag, &str)>> = LazyLock::new(|| {
        let mut all: Vec<_> = flags().iter().flat_map(|flag| flag.names().map(move |name| (flag, name))).collect();
        all.sort_by_key(|(_, name)| name.bytes().next());
        all
    });
    let start = SORTED.partition_point(|(_, name)| name.bytes().next() < first);
    &SORTED[start..SORTED.partition_point(|(_, name)| name.bytes().next() <= first)]
}

/// The flag with the longest name that `word` spells. It takes its values from `rest`.
fn recognize<'a>(word: &'a OsStr, rest: &mut impl Iterator<Item = &'a OsStr>) -> Result<Option<Given<'a>>> {
    let bytes = word.as_encoded_bytes();
    let (is_slashed, body) = match bytes {
        [b'-', b'-', body @ ..] | [b'-', body @ ..] => (false, body),
        [b'/', body @ ..] => (true, body),
        _ => return Ok(None),
    };
    let matching = starting_with(body.first().copied()).iter().copied().filter(|&(flag, name)| {
        let dash = |byte: &u8| if *byte == b'_' { b'-' } else { *byte };
        let fits = match flag.form {
            Form::Alone | Form::Apart(_) => body.len() == name.len(),
            Form::Valued => true,
            Form::Dashed | Form::Prefix => !is_slashed,
        };
        fits && body.get(..name.len()).is_some_and(|start| start.iter().map(dash).eq(name.as_bytes().iter().map(dash)))
    });
    let Some((flag, name)) = matching.max_by_key(|(_, name)| name.len()) else { return Ok(None) };

    let mut next = || rest.next().ok_or_else(|| Error::new(format_args!("`{}` needs a value", word.display())));
    let values = match flag.form {
        Form::Alone => Vec::new(),
        Form::Apart(count) => (0..count).map(|_| next()).collect::<Result<_>>()?,
        Form::Valued | Form::Dashed if body[name.len()..].iter().all(|&byte| byte == b' ') => vec![next()?],
        Form::Valued | Form::Dashed | Form::Prefix => {
            let Some(text) = word.to_str() else {
                let problem = format_args!("`{}` is not Unicode, so its value must be given apart", word.display());
                return if is_slashed { Ok(None) } else { Err(Error::new(problem)) };
            };
            let joined = &text[bytes.len() - body.len() + name.len()..];
            vec![joined.strip_prefix('=').unwrap_or(joined.trim_start_matches(' ')).as_ref()]
        }
    };
    Ok(Some(Given { flag, name, word, values }))
}

fn unknown(word: &OsStr) -> Error {
    let text = word.to_string_lossy();
    let name = text.trim_start_matches('-').split('=').next().unwrap_or_default().to_lowercase();
    let names = flags().iter().flat_map(Flag::names);
    let distances = names.map(|known| (strsim::damerau_levenshtein(&name, &known.to_lowercase()), known));
    match distances.min().filter(|&(distance, _)| distance <= name.len() / 4) {
        Some((_, nearest)) => Error::new(format_args!("there is no flag `{text}`; did you mean `-{nearest}`?")),
        None => Error::new(format_args!("there is no flag `{text}`; see `dixel --help`")),
    }
}
