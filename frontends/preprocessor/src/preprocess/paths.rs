//! The paths of included files. They are only text, since an include callback may serve them from anywhere.

use std::{
    ffi::OsString,
    path::{Component, Path, PathBuf},
};

/// Whether a path starts as `engine://` does. [`Path`] would merge the two slashes.
pub fn has_scheme(path: &str) -> bool {
    // A single letter is a drive.
    let is_scheme = |word: &str| word.len() > 1 && !word.contains(['/', '\\']);
    // The search for one character is much the quicker.
    path.contains(':') && path.split_once("://").is_some_and(|(word, _)| is_scheme(word))
}

fn with_scheme(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| has_scheme(text))
}

pub fn folder_of(file: &Path) -> Option<&Path> {
    match with_scheme(file) {
        Some(text) => Some(Path::new(&text[..=text.rfind('/')?])),
        None => file.parent(),
    }
}

pub fn join(folder: &Path, name: &str) -> PathBuf {
    match with_scheme(folder).filter(|_| !name.starts_with('/')) {
        Some(text) => format!("{}/{name}", text.strip_suffix('/').unwrap_or(text)).into(),
        None => folder.join(name).components().collect(),
    }
}

/// The same for paths that differ only in `.` and `..`. It is no [`Path`], which would be taken apart again to be hashed.
pub fn identity(path: &Path) -> OsString {
    let mut parts = smallvec::SmallVec::<[_; 16]>::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let mut identity = OsString::with_capacity(path.as_os_str().len() + 2);
    for part in parts {
        identity.push(if part == Component::RootDir { "".as_ref() } else { part.as_os_str() });
        identity.push("/");
    }
    identity
}
