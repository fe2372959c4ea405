//! `IDxcCompilerArgs`, and the command line that a source's name, entry point, profile and macros make.

use std::{ffi::OsString, sync::Mutex};

use crate::com::{Array, Class, Define, HResult, Interface, NarrowStr, Status, WChar, WideStr, interface, to_wide};

pub fn words(arguments: &Array<WideStr>, count: u32) -> Status<Vec<OsString>> {
    arguments.get(count)?.iter().map(|word| word.get().ok_or(HResult::INVALID_ARGUMENT)).collect()
}

pub fn definitions(defines: &Array<Define>, count: u32) -> Status<Vec<OsString>> {
    let mut words = Vec::new();
    for Define { name, value } in defines.get(count)? {
        let mut definition = name.get().ok_or(HResult::INVALID_ARGUMENT)?;
        definition.extend(value.get().into_iter().flat_map(|value| ["=".into(), value]));
        words.extend(["-D".into(), definition]);
    }
    Ok(words)
}

/// An entry point or profile that is given apart takes the place of any among the arguments.
pub fn command_line(
    name: Option<OsString>,
    [entry, profile]: [Option<OsString>; 2],
    mut arguments: Vec<OsString>,
    definitions: Vec<OsString>,
) -> Vec<OsString> {
    let mut line = Vec::from_iter(name);
    for (flag, value) in [("-E", entry), ("-T", profile)] {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            arguments = without_flag(flag.as_bytes()[1], arguments);
            line.extend([flag.into(), value]);
        }
    }
    line.extend(arguments);
    line.extend(definitions);
    line
}

fn without_flag(letter: u8, arguments: Vec<OsString>) -> Vec<OsString> {
    let (mut kept, mut rest) = (Vec::new(), arguments.into_iter());
    while let Some(word) = rest.next() {
        match word.as_encoded_bytes() {
            [b'-' | b'/', first] if *first == letter => drop(rest.next()),
            [b'-' | b'/', first, ..] if *first == letter => {}
            _ => kept.push(word),
        }
    }
    kept
}

#[derive(Default)]
pub struct ArgumentList(Mutex<Words>);

#[derive(Default)]
struct Words {
    texts: Vec<Vec<WChar>>,
    /// Of the texts, as `GetArguments` gives them.
    addresses: Vec<usize>,
}

impl Class for ArgumentList {
    const INTERFACES: &[Interface] = &[interface![COMPILER_ARGS;
        |list: &Self| list.0.lock().unwrap().addresses.as_ptr(),
        |list: &Self| list.0.lock().unwrap().addresses.len() as u32,
        |list: &Self, arguments, count| words(&arguments, count).map(|words| list.extend(words)),
        Self::add_utf8,
        |list: &Self, defines, count| definitions(&defines, count).map(|words| list.extend(words)),
    ]];
}

impl ArgumentList {
    pub fn extend(&self, words: impl IntoIterator<Item = OsString>) {
        let Words { texts, addresses } = &mut *self.0.lock().unwrap();
        for text in words.into_iter().map(to_wide) {
            addresses.push(text.as_ptr().expose_provenance());
            texts.push(text);
        }
    }

    fn add_utf8(&self, arguments: Array<NarrowStr>, count: u32) -> Status {
        let word = |word: &NarrowStr| Some(word.get()?.to_string_lossy().into_owned().into());
        let words: Option<Vec<_>> = arguments.get(count)?.iter().map(word).collect();
        self.extend(words.ok_or(HResult::INVALID_ARGUMENT)?);
        Ok(())
    }
}
