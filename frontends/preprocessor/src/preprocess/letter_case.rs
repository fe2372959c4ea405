//! Finding files whatever their letter case, as Windows does.

use std::{
    ffi::OsString,
    path::{Component, Path, PathBuf},
};

use rustc_hash::FxHashMap;

/// Bounds the search where links or many spellings of a folder multiply the paths.
const MOST_SPELLINGS: usize = 16;

/// The names in each folder that has been listed, in order.
#[derive(Clone, Default)]
pub struct Listings(FxHashMap<PathBuf, Vec<OsString>>);

impl Listings {
    fn names_in(&mut self, root: &Path, folder: &Path) -> &[OsString] {
        self.0.entry(folder.to_owned()).or_insert_with(|| {
            let entries = std::fs::read_dir(Path::new(".").join(root).join(folder)).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort();
            names
        })
    }

    /// The files whose paths differ from `path` at most in the case of ASCII letters. Relative ones start at `root`.
    pub fn spellings(&mut self, root: &Path, path: &Path) -> Vec<PathBuf> {
        let mut found = vec![PathBuf::new()];
        for part in path.components() {
            let mut longer = Vec::new();
            for folder in &found {
                match part {
                    Component::Normal(wanted) if !root.join(folder).join(wanted).exists() => {
                        let alike = self.names_in(root, folder).iter().filter(|name| name.eq_ignore_ascii_case(wanted));
                        longer.extend(alike.map(|name| folder.join(name)));
                    }
                    _ => longer.push(folder.join(part)),
                }
            }
            longer.truncate(MOST_SPELLINGS);
            found = longer;
        }
        found.retain(|path| root.join(path).is_file());
        found
    }
}
