//! The paths of included files. They are only text, since an include callback may serve them from anywhere.

use std::path::{Component, Path, PathBuf};

/// Whether a path starts as `engine://` does. [`Path`] would merge the two slashes.
pub fn has_scheme(path: &str) -> bool {
    // A single letter is a drive.
    let is_scheme = |word: &str| word.len() > 1 && !word.contains(['/', '\\']);
    path.split_once("://").is_some_and(|(word, _)| is_scheme(word))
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

/// The same for paths that differ only in `.` and `..`.
pub fn identity(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.iter().collect()
}
