//! Finding and entering included files.

use std::{
    borrow::Cow,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use dixel_ir::{Code, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Frame, Preprocessor,
    letter_case::Listings,
    paths::{self, identity},
};
use crate::{
    limits,
    report::{Diagnostic, Result, Warning},
    symbol::sym,
    token::{Kind, Token},
};

/// The files that have been read.
#[derive(Clone, Default)]
pub struct Files {
    /// The shader itself comes first.
    pub opened: Vec<Arc<SourceFile>>,
    by_identity: FxHashMap<OsString, Arc<SourceFile>>,
    missing: FxHashSet<OsString>,
    read_once: FxHashSet<OsString>,
    listings: Listings,
}

pub fn too_much_text() -> Diagnostic {
    Diagnostic::new(format_args!("the shader and its includes are larger than {} MiB", limits::TEXT_BYTES >> 20))
        .or_code(Code::Limit)
}

/// Whether the search for an include goes on after this.
pub(super) fn means_missing(error: &io::Error) -> bool {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | IsADirectory)
}

pub fn decode(bytes: Cow<[u8]>) -> Result<String> {
    dixel_ir::decode(bytes, limits::TEXT_BYTES).ok_or_else(too_much_text)
}

impl Files {
    pub(super) fn replace_shader(&mut self, text: Arc<SourceFile>) -> Arc<SourceFile> {
        self.by_identity.insert(identity(&text.path), text.clone());
        self.opened[0] = text.clone();
        text
    }

    pub fn add(&mut self, path: &Path, bytes: Cow<[u8]>) -> Result<Arc<SourceFile>> {
        let text = SourceFile::new(path, decode(bytes)?);
        self.opened.push(text.clone());
        self.by_identity.insert(identity(path), text.clone());
        Ok(text)
    }

    pub fn read_only_once(&mut self, path: &Path) {
        self.read_once.insert(identity(path));
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, directive: Token) -> Result<()> {
        let written = self.current.lexer.header_name(&mut self.sources.symbols);
        let line = self.rest_of_line();
        let tokens = if let Some(name) = written { vec![name] } else { self.expanded(&line)? };
        let (name, place) = (self.header_name(&tokens, directive)?, tokens[0]);
        let Some(text) = self.find(&name, place)? else {
            let tried: Vec<_> = self.candidates(&name).iter().map(|path| format!("`{}`", path.display())).collect();
            let note = if tried.is_empty() {
                "no include folder was given with `-I`".to_owned()
            } else {
                format!("tried {}", tried.join(", "))
            };
            let error = self.error(place, format_args!("cannot find the included file {name}"));
            return Err(error.or_code(Code::Include).note(note));
        };
        if !self.files.read_once.is_empty() && self.files.read_once.contains(&identity(&text.path)) {
            return Ok(());
        }
        if self.includers.len() >= limits::INCLUDE_DEPTH {
            return Err(self.past_limit(place, format_args!("includes nest more than {} deep", limits::INCLUDE_DEPTH)));
        }
        let lexer = self.lexer(text, Some(directive.position)).map_err(|error| self.place(error, place))?;
        let frame = Frame { lexer, outer_conditionals: self.conditionals.len() };
        self.includers.push(std::mem::replace(&mut self.current, frame));
        Ok(())
    }

    /// The name with its quotes or angle brackets.
    pub(super) fn header_name(&mut self, tokens: &[Token], directive: Token) -> Result<String> {
        match tokens {
            [Token { kind: Kind::String, .. }]
            | [Token { symbol: sym::LESS, .. }, .., Token { symbol: sym::GREATER, .. }] => {
                Ok(tokens.iter().map(|&token| self.text(token)).collect())
            }
            _ => Err(self.error(directive, "expected a \"file\" or <file> to include")),
        }
    }

    /// As in DXC, a quoted name is looked for beside every file that is being read, and then in the include folders.
    fn folders(&self, name: &str) -> impl Iterator<Item = &Path> {
        let frames = [&self.current].into_iter().chain(self.includers.iter().rev());
        let beside = frames.filter_map(|frame| paths::folder_of(&frame.lexer.text.path));
        let (count, mut seen) = (if name.starts_with('"') { usize::MAX } else { 0 }, FxHashSet::default());
        beside
            .take(count)
            .chain(self.options.include_folders.iter().map(PathBuf::as_path))
            .filter(move |&it| seen.insert(it))
    }

    /// The paths that a name may stand for, in the order in which they are tried.
    fn candidates(&self, name: &str) -> Vec<PathBuf> {
        let written = &name[1..name.len() - 1];
        if paths::has_scheme(written) {
            return vec![written.into()];
        }
        let path = written.replace('\\', "/");
        let absolute = Path::new(&path).is_absolute().then(|| PathBuf::from(&path));
        let mut all: Vec<_> = absolute.into_iter().chain(self.folders(name).map(|it| paths::join(it, &path))).collect();
        all.dedup();
        all
    }

    /// Where it is plain, the first of the candidates.
    fn first_candidate(&self, name: &str) -> Option<PathBuf> {
        let written =
            name.strip_prefix('"')?.strip_suffix('"').filter(|it| !it.contains([':', '\\']) && !it.starts_with('/'))?;
        Some(paths::join(paths::folder_of(&self.current.lexer.text.path)?, written))
    }

    pub(super) fn find(&mut self, name: &str, place: Token) -> Result<Option<Arc<SourceFile>>> {
        // Most includes are found at the first try, so the other paths are not worked out until then.
        if let Some(first) = self.first_candidate(name)
            && let Some(text) = self.try_open(&first).map_err(|error| self.place(error, place))?
        {
            return Ok(Some(text));
        }
        let candidates = self.candidates(name);
        for path in &candidates {
            if let Some(text) = self.try_open(path).map_err(|error| self.place(error, place))? {
                return Ok(Some(text));
            }
        }
        self.options.listed_root.as_ref().map_or(Ok(None), |root| self.find_in_any_case(root, &candidates, place))
    }

    #[cold]
    fn find_in_any_case(
        &mut self,
        root: &Path,
        candidates: &[PathBuf],
        place: Token,
    ) -> Result<Option<Arc<SourceFile>>> {
        // A preamble would not notice a change in a folder.
        self.recording = None;
        for written in candidates {
            let spellings = self.files.listings.spellings(root, written);
            if let [first, second, ..] = &spellings[..] {
                let [written, first, second] = [written, first, second].map(|path| path.display());
                let error = self.error(place, format_args!("`{written}` could be `{first}` or `{second}`"));
                return Err(error.or_code(Code::Include));
            }
            let Some(path) = spellings.first() else { continue };
            if let Some(text) = self.try_open(path).map_err(|error| self.place(error, place))? {
                self.warn(Warning::IncludeCase, place, format_args!("this file is spelled `{}`", path.display()));
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    fn try_open(&mut self, path: &Path) -> Result<Option<Arc<SourceFile>>> {
        if let Some(text) = self.files.by_identity.get(&identity(path)) {
            return Ok(Some(text.clone()));
        }
        if self.files.missing.contains(path.as_os_str()) {
            return Ok(None);
        }
        let answer = (self.open)(path);
        if let Some(recording) = &mut self.recording {
            recording.probes.push((path.to_owned(), answer.as_ref().ok().cloned()));
        }
        match answer {
            Ok(bytes) => self.files.add(path, bytes.into()).map(Some),
            Err(error) if means_missing(&error) => {
                self.files.missing.insert(path.into());
                Ok(None)
            }
            Err(error) => {
                Err(Diagnostic::new(format_args!("cannot read `{}`: {error}", path.display())).or_code(Code::File))
            }
        }
    }
}
