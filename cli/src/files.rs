//! Reading files within a limit, and writing them whole or not at all.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use crate::Failure;

fn read_within(path: &Path, most_mib: u64) -> io::Result<Vec<u8>> {
    let (file, most) = (File::open(path)?, most_mib << 20);
    let stated = file.metadata()?.len();
    if stated <= most {
        let mut bytes = Vec::with_capacity(stated as usize + 1);
        if file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {most_mib} MiB")))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_within(path, 256)
}

/// Reads a container, or a pack, which may be larger.
pub fn read_compiled(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = if is_pack_name(path) { read_within(path, 4096) } else { read(path) };
    bytes.map_err(|error| Failure::in_file(path, error))
}

pub fn is_pack_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dxpack"))
}

/// Where a file is or would be, with links followed.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

/// Files that are written aside, and put in place only once all are whole.
#[derive(Default)]
pub struct Outputs {
    /// By their lengths, since those are cheaper to ask for than their places.
    inputs: HashMap<u64, Vec<PathBuf>>,
    places: HashSet<PathBuf>,
    staged: Vec<(TempPath, PathBuf)>,
    leaves_equal_files: bool,
}

impl Outputs {
    /// No output may replace one of the inputs.
    pub fn sparing(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let mut outputs = Self::default();
        for path in inputs {
            if let Ok(metadata) = fs::metadata(&path) {
                outputs.inputs.entry(metadata.len()).or_default().push(path.as_ref().to_owned());
            }
        }
        outputs
    }

    /// A file that has the new contents already keeps its time, so that what depends on it is not built again.
    pub fn leaving_equal_files(self) -> Self {
        Self { leaves_equal_files: true, ..self }
    }

    /// A link is followed. A device or pipe is written to at once, as it is.
    pub fn add(&mut self, path: &Path, contents: &[u8]) -> Result<(), Failure> {
        let failed = |error| Failure::in_file(path, error);
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(path, contents).map_err(failed);
        }
        let place = resolve(path).map_err(failed)?;
        let mut as_long = existing.as_ref().and_then(|existing| self.inputs.get(&existing.len())).into_iter().flatten();
        if as_long.any(|input| fs::canonicalize(input).is_ok_and(|input| input == place)) {
            return Err(Failure::usage(format_args!("the output {} would replace an input", path.display())));
        }
        if !self.places.insert(place.clone()) {
            return Err(Failure::usage(format_args!("two outputs would be written to {}", path.display())));
        }
        let is_as_long = existing.as_ref().is_some_and(|existing| existing.len() == contents.len() as u64);
        if self.leaves_equal_files && is_as_long && fs::read(&place).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        let create = |path: &Path| File::create_new(path);
        let folder = place.parent().unwrap_or(&place);
        let (mut file, aside) =
            tempfile::Builder::new().prefix(".dixel").make_in(folder, create).map_err(failed)?.into_parts();
        file.write_all(contents).map_err(failed)?;
        existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions())).map_err(failed)?;
        self.staged.push((aside, place));
        Ok(())
    }

    /// As [`Self::add`], in a folder that need not exist yet.
    pub fn add_with_folder(&mut self, path: &Path, contents: &[u8]) -> Result<(), Failure> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))?;
        self.add(path, contents)
    }

    /// Puts the files in place, in the order that they were added.
    pub fn commit(self) -> Result<(), Failure> {
        let mut staged = self.staged.into_iter();
        staged.try_for_each(|(aside, place)| aside.persist(&place).map_err(|it| Failure::in_file(&place, it.error)))
    }
}
