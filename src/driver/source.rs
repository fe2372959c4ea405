//! Where a shader and its includes come from.

use std::{
    borrow::Cow,
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{Code, Error, Result, ir::Module};

/// More than any language takes, so that a device without an end is refused as too long.
const MOST_BYTES_READ: u64 = 256 << 20;

type Callback<'a> = Box<dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a>;

/// A shader, and the way to the files that it includes.
pub struct Source<'a> {
    pub(super) path: PathBuf,
    pub(super) shader: Shader<'a>,
    callback: Option<Callback<'a>>,
    root: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub(super) enum Shader<'a> {
    File,
    Memory(&'a [u8]),
    Module(&'a Module),
}

impl<'a> Source<'a> {
    /// A shader that is read from the file system with its includes, unless a callback is given.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), shader: Shader::File, callback: None, root: None }
    }

    /// A shader in memory: text, or SPIR-V. It includes nothing until it is given a callback or the file system.
    ///
    /// The name is for messages. As a file's path does, it also gives the language and the folder of includes.
    pub fn memory(name: impl Into<PathBuf>, contents: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { shader: Shader::Memory(contents.as_ref()), ..Self::file(name) }
    }

    /// A module of the IR, such as one from the builder.
    pub fn module(module: &'a Module) -> Self {
        Self { shader: Shader::Module(module), ..Self::file("") }
    }

    /// This source, with every file read by `open`. `docs/embedding.md` says which paths it is asked for.
    ///
    /// [`io::ErrorKind::NotFound`] sends the search for an include on to the next folder.
    pub fn with_callback(self, open: impl FnMut(&Path) -> io::Result<Vec<u8>> + 'a) -> Self {
        Self { callback: Some(Box::new(open)), ..self }
    }

    /// This source, with leave to use the file system, where relative paths start at `folder`.
    ///
    /// Folders are listed to find an include whose letter case is wrong. A callback still reads the files.
    pub fn with_file_system(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Where relative paths start, if dixel may use the file system.
    pub(super) fn root(&self) -> Option<&Path> {
        let is_on_disk = matches!(self.shader, Shader::File) && self.callback.is_none();
        self.root.as_deref().or(is_on_disk.then_some(Path::new("")))
    }

    pub(super) fn open(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(callback) = &mut self.callback {
            return callback(path);
        }
        read_at_most(&self.root().ok_or(io::ErrorKind::NotFound)?.join(path), MOST_BYTES_READ)
    }

    /// The shader itself.
    pub(super) fn bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        if let Shader::Memory(bytes) = self.shader {
            return Ok(bytes.into());
        }
        let path = self.path.clone();
        self.open(&path).map(Cow::from).map_err(|error| Error::of(Code::File, error))
    }
}

fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("path", &self.path).finish_non_exhaustive()
    }
}
