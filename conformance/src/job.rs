//! One compile, for dixel or for DXC, and what comes of it.

use std::{
    fmt,
    path::{Path, PathBuf},
    time::Duration,
};

use dixel::Target;

/// A command line of `dxc`, less its outputs.
#[derive(Clone, Debug)]
pub struct Job {
    /// Where relative paths start.
    pub folder: PathBuf,
    /// The source file, and then the flags.
    pub arguments: Vec<String>,
    /// The processor time after which a compiler counts as hung.
    pub limit: Duration,
}

impl Job {
    /// A job that works in its source's folder.
    pub fn new(source: &Path, flags: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::in_folder(source.parent().unwrap(), source.file_name().unwrap().as_ref()).with(flags)
    }

    /// A job with no flags yet. `source` starts from `folder`.
    pub fn in_folder(folder: &Path, source: &Path) -> Self {
        let arguments = vec![source.to_str().unwrap().to_owned()];
        Self { folder: folder.to_owned(), arguments, limit: Duration::from_secs(120) }
    }

    /// A job whose flags spell `target`.
    pub fn for_target(source: &Path, entry: Option<&str>, target: Target) -> Self {
        Self::new(source, ["-T", &target.to_string(), "-validator-version", &target.validator_version().to_string()])
            .with(entry.into_iter().flat_map(|entry| ["-E", entry]))
            .with(target.has_native_16bit_types().then_some("-enable-16bit-types"))
    }

    pub fn with(mut self, flags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.arguments.extend(flags.into_iter().map(Into::into));
        self
    }

    /// For a generated shader, on which a compiler that takes seconds has hung.
    pub fn small(self) -> Self {
        Self { limit: Duration::from_secs(3), ..self }
    }

    pub fn source(&self) -> PathBuf {
        self.folder.join(&self.arguments[0])
    }
}

impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.source().display(), self.arguments[1..].join(" "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// With the container.
    Compiled(Vec<u8>),
    /// With the compiler's messages.
    Refused(String),
    /// A panic, a signal or an internal error, with what is known of it.
    Crashed(String),
    Hung,
}

impl Outcome {
    pub fn container(&self) -> Option<&[u8]> {
        match self {
            Self::Compiled(container) => Some(container),
            _ => None,
        }
    }

    /// The container, which must exist.
    #[track_caller]
    pub fn unwrap(self) -> Vec<u8> {
        match self {
            Self::Compiled(container) => container,
            failure => panic!("{failure}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Compiled(_) => write!(out, "compiled"),
            Self::Refused(message) => write!(out, "refused: {message}"),
            Self::Crashed(message) => write!(out, "crashed: {message}"),
            Self::Hung => write!(out, "hung"),
        }
    }
}
