//! `IDxcPdbUtils2`: what a PDB or a container says of how its shader was made.

use std::{
    ffi::CString,
    sync::{Arc, Mutex},
};

use dixel::debug::{CompilerVersion, Origin};

use crate::{
    blob::Blob,
    com::{Bool, Borrowed, Class, HResult, Interface, Object, Out, Status, TaskMemory, Unknown, interface},
    includes, text,
};

type Given = Out<Option<Unknown>>;

#[derive(Default)]
pub struct PdbUtils(Mutex<Arc<Loaded>>);

#[derive(Default)]
struct Loaded {
    origin: Origin,
    hash: Option<Vec<u8>>,
    has_code: bool,
}

impl Class for PdbUtils {
    const INTERFACES: &[Interface] = &[interface![PDB_UTILS_2;
        Self::load,
        |utils: &Self, out| count(utils.get().origin.files.len(), out),
        Self::source,
        |utils: &Self, index, out| string_at(utils.get().names(), index, out),
        // Only DXC's linker writes PDBs that hold those of libraries.
        |_: &Self, out| count(0, out),
        |_: &Self, _index: u32, _pdb: Given, _name: Given| HResult::INVALID_ARGUMENT,
        |utils: &Self, out| count(utils.get().flags().len(), out),
        |utils: &Self, index, out| string_at(utils.get().flags(), index, out),
        |utils: &Self, out| count(utils.get().words(|_| true).len(), out),
        |utils: &Self, index, out| string_at(utils.get().words(|_| true), index, out),
        |utils: &Self, out| count(utils.get().origin.arguments.len(), out),
        Self::pair,
        |utils: &Self, out| count(utils.get().values_of("D").len(), out),
        |utils: &Self, index, out| string_at(utils.get().values_of("D"), index, out),
        |utils: &Self, out| string(utils.get().values_of("T").pop(), out),
        |utils: &Self, out| string(utils.get().entry_point(), out),
        |utils: &Self, out| string(utils.get().names().into_iter().next(), out),
        |utils: &Self, out: Given| out.cleared(HResult::POINTER)?.give(Blob::data(utils.get().hash.clone().ok_or(HResult::FAIL)?)),
        |utils: &Self, out| string(utils.get().origin.pdb_name.clone(), out),
        Self::version,
        // No custom toolchain, no data of one, and no whole container.
        |_: &Self, out| count(0, out),
        |_: &Self, out| string(None, out),
        |_: &Self, out| string(None, out),
        |utils: &Self| Bool::from(utils.get().has_code),
        |utils: &Self| Bool::from(utils.get().origin.files.is_empty()),
    ]];
}

fn count(count: usize, out: Out<u32>) -> Status {
    out.or(HResult::POINTER)?.put(count as u32)
}

fn string(text: Option<String>, out: Given) -> Status {
    out.or(HResult::POINTER)?.put(text.filter(|text| !text.is_empty()).map(Blob::wide))
}

fn string_at(texts: Vec<String>, index: u32, out: Given) -> Status {
    let text = texts.into_iter().nth(index as usize).ok_or(HResult::INVALID_ARGUMENT)?;
    out.or(HResult::POINTER)?.give(Blob::wide(text))
}

/// The hash and the container in a PDB.
pub fn contents(pdb: &[u8]) -> Status<(Option<Vec<u8>>, Vec<u8>)> {
    let container = dixel::debug::container(pdb).map_err(|_| HResult::FAIL)?.into_owned();
    let parts = dixel::container::parts(&container).map_err(|_| HResult::FAIL)?;
    Ok((parts.iter().find(|part| part.name == *b"HASH").map(|part| part.data.to_vec()), container))
}

impl PdbUtils {
    fn get(&self) -> Arc<Loaded> {
        self.0.lock().unwrap().clone()
    }

    fn load(&self, blob: Borrowed) -> Status {
        let bytes = blob.or(HResult::POINTER)?.bytes();
        *self.0.lock().unwrap() = Arc::default();
        let (hash, container) = contents(bytes).map_err(|_| HResult::INVALID_ARGUMENT)?;
        let origin = dixel::debug::origin(&container).map_err(|_| HResult::FAIL)?;
        let has_code = dixel::container::parts(&container).is_ok_and(|all| all.iter().any(|it| it.name == *b"ILDB"));
        *self.0.lock().unwrap() = Arc::new(Loaded { origin, hash, has_code });
        Ok(())
    }

    fn source(&self, index: u32, out: Given) -> Status {
        let loaded = self.get();
        let (_, text) = loaded.origin.files.get(index as usize).ok_or(HResult::INVALID_ARGUMENT)?;
        out.or(HResult::POINTER)?.give(Blob::copy_of(text.as_bytes(), text::UTF_8))
    }

    fn pair(&self, index: u32, name: Given, value: Given) -> Status {
        let (name_out, value_out, loaded) = (name.or(HResult::POINTER)?, value.or(HResult::POINTER)?, self.get());
        let (name, value) = loaded.origin.arguments.get(index as usize).cloned().ok_or(HResult::INVALID_ARGUMENT)?;
        string(Some(name), name_out)?;
        string(Some(value), value_out)
    }

    fn version(&self, out: Given) -> Status {
        let out = out.cleared(HResult::POINTER)?;
        out.give(Object::create(Version(self.get().origin.compiler.clone().ok_or(HResult::FAIL)?)))
    }
}

impl Loaded {
    /// As a handler of includes would be given them.
    fn names(&self) -> Vec<String> {
        self.origin.files.iter().map(|(name, _)| includes::as_dxc_spells(name.as_ref()).display().to_string()).collect()
    }

    fn values_of(&self, flag: &str) -> Vec<String> {
        self.origin.arguments.iter().filter(|(name, _)| name == flag).map(|(_, value)| value.clone()).collect()
    }

    fn words(&self, is_listed: impl Fn(&str) -> bool) -> Vec<String> {
        let listed = self.origin.arguments.iter().filter(|(name, _)| is_listed(name));
        let words =
            listed.flat_map(|(name, value)| [(!name.is_empty()).then(|| format!("-{name}")), Some(value.clone())]);
        words.flatten().filter(|word| !word.is_empty()).collect()
    }

    fn flags(&self) -> Vec<String> {
        self.words(|name| !matches!(name, "E" | "T" | "D"))
    }

    fn entry_point(&self) -> Option<String> {
        let has_default = self.values_of("T").pop().is_some_and(|profile| !profile.starts_with("lib"));
        self.values_of("E").pop().or(has_default.then(|| "main".to_owned()))
    }
}

/// The compiler that a PDB names.
struct Version(CompilerVersion);

impl Class for Version {
    const INTERFACES: &[Interface] = &[
        interface![VERSION_INFO, VERSION_INFO_2;
            Self::numbers,
            |version: &Self, out: Out<u32>| out.or(HResult::POINTER)?.put(version.0.flags),
            Self::commit,
        ],
        interface![VERSION_INFO_3; |version: &Self, out| give_text(&version.0.description, out)],
    ];
}

impl Version {
    fn numbers(&self, major: Out<u32>, minor: Out<u32>) -> Status {
        let (major, minor) = (major.or(HResult::POINTER)?, minor.or(HResult::POINTER)?);
        major.set(self.0.numbers[0]);
        minor.put(self.0.numbers[1])
    }

    fn commit(&self, count: Out<u32>, hash: Out<Option<TaskMemory<u8>>>) -> Status {
        count.set(self.0.commit_count);
        give_text(&self.0.commit, hash)
    }
}

fn give_text(text: &str, out: Out<Option<TaskMemory<u8>>>) -> Status {
    let (out, text) = (out.cleared(HResult::POINTER)?, CString::new(text).unwrap_or_default());
    out.give(TaskMemory::copy_of(text.as_bytes_with_nul())?)
}
