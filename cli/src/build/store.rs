//! The cache's folder: small files that are each written whole, so that several builds may share it without a lock.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use blake3::Hash;

use crate::files;

/// Nothing else in the folder is ever removed.
const EXTENSION: &str = "dixel-cache";

pub struct Store(PathBuf);

/// Covers the name too, so that a file cannot stand in for another.
fn checksum(name: Hash, contents: &[u8]) -> Hash {
    blake3::keyed_hash(name.as_bytes(), contents)
}

impl Store {
    pub fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder).map(|()| Self(folder.to_owned()))
    }

    fn path(&self, name: Hash) -> PathBuf {
        self.0.join(format!("{name}.{EXTENSION}"))
    }

    /// `None` if it is missing or damaged.
    pub fn get(&self, name: Hash) -> Option<Vec<u8>> {
        let path = self.path(name);
        let mut contents = files::read(&path).ok()?;
        let stated = contents.split_off(contents.len().checked_sub(blake3::OUT_LEN)?);
        if checksum(name, &contents) != stated[..] {
            return None;
        }
        // The time says what has gone unused. A folder that cannot be written is still of use.
        _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(contents)
    }

    pub fn put(&self, name: Hash, contents: &[u8]) -> io::Result<()> {
        let (suffix, create) = (format!(".{EXTENSION}"), |path: &Path| File::create_new(path));
        let mut file = tempfile::Builder::new().suffix(&suffix).make_in(&self.0, create)?;
        file.write_all(&[contents, checksum(name, contents).as_bytes()].concat())?;
        file.persist(self.path(name)).map(drop).map_err(|failure| failure.error)
    }

    /// Removes the files that were used longest ago, until the rest fit.
    pub fn trim(&self, most_bytes: u64) -> io::Result<()> {
        /// What a file system gives the smallest file.
        const BLOCK_BYTES: u64 = 4096;
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let path = entry?.path();
            // Another build may have removed it since.
            if let Ok(metadata) = path.metadata()
                && path.extension().is_some_and(|it| it == EXTENSION)
            {
                files.push((metadata.modified()?, metadata.len().next_multiple_of(BLOCK_BYTES), path));
            }
        }
        files.sort();
        let mut kept_bytes = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            kept_bytes += bytes;
            if kept_bytes > most_bytes
                && let Err(error) = fs::remove_file(path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error);
            }
        }
        Ok(())
    }
}
