//! dxc's arguments, read into [`Options`] and the names of outputs. `docs/command-line.md` lists the flags.
//!
//! ```
//! # fn main() -> dixel::Result<()> {
//! use dixel::{Compiler, Source, arguments::Arguments};
//!
//! let arguments = Arguments::parse(["-T cs_6_0", "-DSIZE=64"], |path| std::fs::read(path))?;
//! let source = Source::memory("fill.hlsl", "[numthreads(SIZE, 1, 1)] void main() {}");
//! let compiled = Compiler::new().compile_source(source, arguments.options())?;
//! assert_eq!(compiled.reflection()?.threads, Some([64, 1, 1]));
//! # Ok(())
//! # }
//! ```

mod debug;
mod depfile;
mod registers;
mod response;
mod settle;
mod split;
mod table;
#[cfg(feature = "spirv-out")]
mod vulkan;

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

#[cfg(all(feature = "debug-info", feature = "validator"))]
pub(crate) use debug::pairs;
pub use depfile::make_rule;
use dixel_ir::bail;
use settle::Draft;
use table::Kind;
pub use table::{Flag, flags};

use crate::{Code, Compiled, Compiler, Error, Options, Result, ShaderModel, Source, Stage, Target};

/// Gives a file's contents.
type Open<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// A path that may have been written on Windows, with backslashes, as this host spells it.
pub fn portable_path(path: impl AsRef<OsStr>) -> PathBuf {
    let text = path.as_ref().to_str().filter(|_| !cfg!(windows));
    text.map_or_else(|| path.as_ref().into(), |text| text.replace('\\', "/").into())
}

/// A file that a flag names. The library writes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Output {
    /// `-Fo`.
    Container,
    /// `-Fh`: the container as an array in C.
    Header,
    /// `-Fc`.
    Listing,
    /// `-Frs`.
    RootSignature,
    /// `-Fre`.
    Reflection,
    /// `-Fsh`.
    Hash,
    /// `-Fi`, or its default under `-P`.
    Preprocessed,
    /// `-MF`, or its default under `-MD`.
    Depfile,
    /// `-Fe`: the warnings and errors.
    Messages,
    /// `-Fd`: the PDB, or a folder for it.
    Pdb,
}

/// Arguments that have been read and found to agree.
#[derive(Clone, Debug)]
pub struct Arguments {
    options: Options,
    shader: Option<PathBuf>,
    outputs: BTreeMap<Output, PathBuf>,
    header_variable: Option<String>,
    response_files: Vec<PathBuf>,
    implies_embedding: bool,
    asks_for_help: bool,
    asks_for_version: bool,
}

impl Arguments {
    /// Reads arguments, without the program's name. They need not name a shader, which is then taken to be HLSL.
    ///
    /// `open` reads each `@file`, and tells an absolute path from a flag where nothing else does. Arguments that make
    /// no sense give [`Code::Usage`], and those that ask for what dixel lacks [`Code::Unsupported`].
    pub fn parse(
        words: impl IntoIterator<Item: AsRef<OsStr>>,
        mut open: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let words = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
        Self::read(words, &mut open).map_err(|error| error.or_code(Code::Usage))
    }

    fn read(words: Vec<OsString>, open: Open) -> Result<Self> {
        let mut response_files = Vec::new();
        let words = response::expand(words, open, &mut response_files)?;
        let line = split::split(&words, open)?;
        let mut draft = Draft::new(Self {
            options: Options { validates: true, ..Options::new(Target::new(Stage::Library, ShaderModel::V6_8)?) },
            shader: None,
            outputs: BTreeMap::new(),
            header_variable: None,
            response_files,
            implies_embedding: false,
            asks_for_help: false,
            asks_for_version: false,
        });
        for given in &line.flags {
            match given.flag.kind {
                Kind::Harmless => {}
                Kind::Lacking(lack) => bail!(Unsupported, "`{}` is not supported: {lack}", given.word.display()),
                Kind::Done { apply, .. } => apply(&mut draft, given.value())
                    .map_err(|error| error.reworded(|problem| format!("{}: {problem}", given.flag.spelling())))?,
            }
        }
        if draft.arguments.asks_for_help || draft.arguments.asks_for_version {
            return Ok(draft.arguments);
        }
        draft.settle(&line)
    }

    /// These arguments, with each of their relative paths starting at `folder`.
    pub fn in_folder(mut self, folder: &Path) -> Self {
        let inputs = self.shader.iter_mut().chain(&mut self.response_files);
        let folders = self.options.include_folders.iter_mut().chain(&mut self.options.dxv_folder);
        for path in inputs.chain(folders).chain(self.outputs.values_mut()) {
            *path = folder.join(&path);
        }
        self
    }

    /// How to compile. With the feature `validator`, the container is validated unless `-Vd` was given.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The shader's path. It is an error if none was named.
    pub fn shader(&self) -> Result<&Path> {
        self.shader.as_deref().ok_or_else(|| Error::of(Code::Usage, "no shader is named; see `dixel --help`"))
    }

    /// The files to write.
    pub fn outputs(&self) -> &BTreeMap<Output, PathBuf> {
        &self.outputs
    }

    /// Where `-Fd` puts a PDB that has this [name](Compiled::pdb_name).
    pub fn pdb_path(&self, name: &str) -> Option<PathBuf> {
        let path = self.outputs.get(&Output::Pdb)?;
        Some(if debug::is_folder(path) { portable_path(path).join(name) } else { path.clone() })
    }

    /// Whether `-Zi` names no place for its information, which is then embedded. DXC's newer interface gives it apart.
    pub fn implies_embedding(&self) -> bool {
        self.implies_embedding
    }

    /// The name that `-Vn` gives the array in a header.
    pub fn header_variable(&self) -> Option<&str> {
        self.header_variable.as_deref()
    }

    /// Each `@file` that was read.
    pub fn response_files(&self) -> &[PathBuf] {
        &self.response_files
    }

    /// Whether `--help` was given. The other arguments then mean nothing.
    pub fn asks_for_help(&self) -> bool {
        self.asks_for_help
    }

    /// Whether `--version` was given. The other arguments then mean nothing.
    pub fn asks_for_version(&self) -> bool {
        self.asks_for_version
    }
}

impl Compiler {
    /// Compiles a file as the `dixel` command does, from the same arguments.
    ///
    /// `open` gives the shader, its includes and each `@file`; [`io::ErrorKind::NotFound`] sends the search for an
    /// include on to the next folder. dixel itself touches no file, so flags such as `-Fo` have no effect, and an
    /// include is found only in the letter case that `open` knows. [`Source::file`] has no such limit.
    ///
    /// An error's message is what the command would print, with the lines of source. With the `validator` feature,
    /// the container is validated unless `-Vd` is given.
    ///
    /// ```
    /// # fn main() -> dixel::Result<()> {
    /// let files = |path: &std::path::Path| match path.to_str() {
    ///     Some("fill.hlsl") => Ok(b"#include \"size.h\"\n[numthreads(SIZE, ROWS, 1)] void main() {}".to_vec()),
    ///     Some("size.h") => Ok(b"#define SIZE 64".to_vec()),
    ///     _ => Err(std::io::ErrorKind::NotFound.into()),
    /// };
    /// let compiled = dixel::Compiler::new().compile_file(["fill.hlsl", "-T", "cs_6_0", "-DROWS=2"], files)?;
    /// assert_eq!(dixel::reflect(&compiled.output)?.threads, Some([64, 2, 1]));
    /// assert_eq!(compiled.opened.len(), 2);
    /// # Ok(())
    /// # }
    /// ```
    pub fn compile_file(
        &mut self,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
        mut open: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Compiled> {
        let printed = |error: Error| Error::from_diagnostics(error.diagnostics());
        let arguments = Arguments::parse(arguments, &mut open).map_err(printed)?;
        if arguments.asks_for_help || arguments.asks_for_version {
            return Err(printed(Error::of(Code::Usage, "only the command prints its help and version")));
        }
        let source = Source::file(arguments.shader().map_err(printed)?).with_callback(open);
        let mut compiled = self.compile_source(source, &arguments.options)?;
        compiled.opened.extend(arguments.response_files);
        Ok(compiled)
    }
}
