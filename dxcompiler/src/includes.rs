//! Include handlers: ours, which reads files, and the calls of the caller's.

use std::{
    io,
    path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf},
};

use crate::{
    blob::Blob,
    com::{Class, HResult, Interface, Out, Status, Unknown, WideStr, interface},
    text,
};

pub struct FileHandler;

impl Class for FileHandler {
    const INTERFACES: &[Interface] = &[interface![INCLUDE_HANDLER; |_: &Self, path, out| load_file(path, None, out)]];
}

pub fn load_file(path: WideStr, code_page: Option<u32>, out: Out<Option<Unknown>>) -> Status {
    let out = out.cleared(HResult::POINTER)?;
    out.give(Blob::owning(std::fs::read(path.get().ok_or(HResult::POINTER)?)?, code_page))
}

/// Asks a handler for one candidate of an include. Without one, nothing is found.
pub fn load(handler: Option<&Unknown>, path: &Path) -> io::Result<Vec<u8>> {
    let blob = handler.and_then(|handler| handler.load_source(&as_dxc_spells(path))).ok_or(io::ErrorKind::NotFound)?;
    let source = text::source(blob.bytes(), blob.code_page().unwrap_or(text::UNKNOWN));
    Ok(source.map_err(|_| io::Error::other("it is not text in the code page of its blob"))?.into_owned())
}

/// With the host's separators, and a `.` before a relative path.
pub fn as_dxc_spells(path: &Path) -> PathBuf {
    let start = (!path.has_root() && !path.starts_with(".")).then_some(Component::CurDir);
    let whole: PathBuf = start.into_iter().chain(path.components()).collect();
    whole.to_str().map(|text| text.replace('/', MAIN_SEPARATOR_STR).into()).unwrap_or(whole)
}
