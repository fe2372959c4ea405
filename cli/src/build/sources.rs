//! The files that a build has read, and what each permutation saw of them.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use blake3::Hash;

use super::lock;
use crate::files;

/// Something that an outcome depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Observation {
    File(PathBuf, Hash),
    /// A file that would have been included, had it been there.
    Missing(PathBuf),
    /// The names in a folder.
    Listing(PathBuf, Hash),
}

/// What changes with a file, and is cheap to ask for. `None` if there is no file.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(Path::new(".").join(path)).ok().map(|it| (it.modified().ok(), it.len()))
}

struct Text {
    bytes: Vec<u8>,
    digest: Hash,
}

type Reading = Result<Arc<Text>, Arc<io::Error>>;

/// Each file is read once, so that all permutations see the same text even if it is being edited.
#[derive(Default)]
pub struct Sources {
    texts: Mutex<HashMap<PathBuf, Reading>>,
    listings: Mutex<HashMap<PathBuf, Hash>>,
    /// Each is from before its file was read.
    stamps: Mutex<BTreeMap<PathBuf, Stamp>>,
}

/// Whether the search for an include goes on after this.
fn means_missing(error: &io::Error) -> bool {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | IsADirectory)
}

impl Sources {
    fn note_stamp(&self, path: &Path) {
        let stamp = stamp(path);
        lock(&self.stamps).entry(path.to_owned()).or_insert(stamp);
    }

    fn text(&self, path: &Path) -> Reading {
        if let Some(known) = lock(&self.texts).get(path) {
            return known.clone();
        }
        self.note_stamp(path);
        let text = files::read(path).map(|bytes| Arc::new(Text { digest: blake3::hash(&bytes), bytes }));
        lock(&self.texts).entry(path.to_owned()).or_insert(text.map_err(Arc::new)).clone()
    }

    fn listing(&self, folder: &Path) -> Hash {
        *lock(&self.listings).entry(folder.to_owned()).or_insert_with(|| {
            self.note_stamp(folder);
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let mut names = Vec::from_iter(entries.map(|entry| entry.file_name()));
            names.sort();
            blake3::hash(names.join("/".as_ref()).as_encoded_bytes())
        })
    }

    /// Reads a file, and adds what came of that to `seen`.
    pub fn read(&self, path: &Path, seen: &mut Vec<Observation>) -> io::Result<Vec<u8>> {
        match self.text(path) {
            Ok(text) => {
                seen.push(Observation::File(path.to_owned(), text.digest));
                Ok(text.bytes.clone())
            }
            Err(error) => {
                seen.push(Observation::Missing(path.to_owned()));
                Err(io::Error::new(error.kind(), error))
            }
        }
    }

    /// An include in the wrong letter case is found by listing folders. If there was one, adds those folders to `seen`.
    pub fn add_listings(&self, seen: &mut Vec<Observation>) {
        let missing = Vec::from_iter(seen.iter().filter_map(Observation::missing_file).map(Path::to_owned));
        let is_respelled = |found: &Path| missing.iter().any(|path| path.as_os_str().eq_ignore_ascii_case(found));
        if !seen.iter().filter_map(Observation::file).any(is_respelled) {
            return;
        }
        let tried = seen.iter().filter_map(|it| it.file().or(it.missing_file()));
        let nearest_folder = |path: &Path| Some(path.ancestors().skip(1).find(|it| stamp(it).is_some())?.to_owned());
        let mut folders = Vec::from_iter(tried.filter_map(nearest_folder));
        folders.sort();
        folders.dedup();
        seen.extend(folders.into_iter().map(|folder| Observation::Listing(folder.clone(), self.listing(&folder))));
    }

    pub fn still_holds(&self, observation: &Observation) -> bool {
        match observation {
            Observation::File(path, digest) => self.text(path).is_ok_and(|text| text.digest == *digest),
            Observation::Missing(path) => self.text(path).is_err_and(|error| means_missing(&error)),
            Observation::Listing(folder, digest) => self.listing(folder) == *digest,
        }
    }

    /// Whether any file that was looked for is not as it was then.
    pub fn have_changed(&self) -> bool {
        lock(&self.stamps).iter().any(|(path, before)| stamp(path) != *before)
    }
}

impl Observation {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path, _) = self { Some(path) } else { None }
    }

    fn missing_file(&self) -> Option<&Path> {
        if let Self::Missing(path) = self { Some(path) } else { None }
    }
}
