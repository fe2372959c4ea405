//! The preprocessor's state after a shader's last `#include`, from which an edited shader can go on.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use dixel_ir::SourceFile;

use super::{Files, Open, Preprocessor, directives::Conditional, includes::means_missing, macros::Macros};
use crate::{
    report::{Reports, Result},
    source::{Position, Sources},
    symbol::Symbols,
    token::{Orientation, Token},
};

/// A file that was asked for, and its bytes if it was there.
pub(super) type Probe = (PathBuf, Option<Vec<u8>>);

/// What has been noted on the way to a preamble's end.
pub(super) struct Recording {
    /// Where the shader's last `#include` is.
    last_include: usize,
    pub probes: Vec<Probe>,
}

pub struct Preamble {
    shader: Arc<SourceFile>,
    /// Of the shader's text that it covers. That ends with a line.
    length: usize,
    probes: Vec<Probe>,
    sources: Sources,
    files: Files,
    reports: Reports,
    macros: Macros,
    conditionals: Vec<Conditional>,
    packing: Option<Orientation>,
}

/// What the caller has answered while a preamble was being checked. It is not asked the same again.
pub type Answers = std::collections::VecDeque<(PathBuf, io::Result<Vec<u8>>)>;

impl Recording {
    /// `None` if the text includes nothing. A line that only looks like a directive makes the preamble end later.
    pub(super) fn of(text: &str) -> Option<Self> {
        let is_directive = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with('#');
        let last_include = memchr::memmem::find_iter(text.as_bytes(), "include").filter(is_directive).last()?;
        Some(Self { last_include, probes: Vec::new() })
    }
}

impl Preamble {
    /// Whether a shader starts as this one did, and its includes are the same. They are asked for in the same order.
    pub fn holds_for(&self, text: &str, open: &mut Open, answers: &mut Answers) -> bool {
        let rest = text.strip_prefix(&self.shader.contents[..self.length]);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['\n', '\r']))
            && self.probes.iter().all(|(path, before)| {
                let answer = open(path);
                let is_same = match &answer {
                    Ok(bytes) => before.as_ref() == Some(bytes),
                    Err(error) => before.is_none() && means_missing(error),
                };
                answers.push_back((path.clone(), answer));
                is_same
            })
    }

    pub fn token_count(&self) -> usize {
        self.sources.tokens.len()
    }

    pub fn report_count(&self) -> usize {
        self.reports.all.len()
    }

    /// Takes a later state of its table of names, for the sake of a parser's state that is kept with it.
    pub fn extend_symbols(&mut self, symbols: Symbols) {
        self.sources.symbols = symbols;
    }

    /// No less than the memory that it holds.
    pub fn bytes(&self) -> usize {
        let texts = self.sources.end().0 as usize + self.sources.symbols.bytes();
        let probes: usize =
            self.probes.iter().map(|(path, it)| 8 * path.capacity() + it.as_ref().map_or(0, Vec::len)).sum();
        let tokens = self.sources.tokens.len() + self.sources.expansion_count() + self.macros.bodies.len();
        let records = self.sources.inclusions.len() + self.probes.len() + self.reports.all.len() + self.macros.count();
        2 * texts + probes + size_of::<Token>() * tokens + 512 * records
    }
}

impl Preprocessor<'_, '_> {
    /// Makes the next [`Self::run`] leave a [`Self::preamble`], if the shader has one.
    pub fn record_preamble(&mut self) {
        self.wants_preamble = true;
    }

    /// Called after each directive, and at the end of each included file.
    #[inline]
    pub(super) fn pass_boundary(&mut self) {
        let Some(recording) = &self.recording else { return };
        let is_at_top =
            self.includers.is_empty() && self.pending.is_empty() && self.depth == 0 && !self.is_in_arguments;
        if is_at_top && self.current.lexer.offset() > recording.last_include {
            self.end_preamble();
        }
    }

    #[cold]
    fn end_preamble(&mut self) {
        let (Some(Recording { probes, .. }), lexer) = (self.recording.take(), &self.current.lexer) else { return };
        let inclusions = self.sources.inclusions.iter().filter(|it| Arc::ptr_eq(&it.text, &lexer.text));
        // Then all of the shader's text counts.
        let includes_itself = inclusions.count() > 1;
        if includes_itself || lexer.open_comment.is_some() {
            return;
        }
        self.preamble = Some(Preamble {
            shader: lexer.text.clone(),
            length: lexer.offset(),
            probes,
            sources: self.sources.clone(),
            files: self.files.clone(),
            reports: self.reports.clone(),
            macros: self.macros.clone(),
            conditionals: self.conditionals.clone(),
            packing: self.packing,
        });
    }

    /// As [`Self::run`], for a shader that the preamble [holds for](Preamble::holds_for).
    pub fn resume(&mut self, preamble: &Preamble, path: &Path, text: String) -> Result<()> {
        self.sources.rewind_to(&preamble.sources, &preamble.shader);
        *self.files = preamble.files.clone();
        *self.reports = preamble.reports.clone();
        self.macros = preamble.macros.clone();
        self.conditionals = preamble.conditionals.clone();
        self.packing = preamble.packing;

        // The new text comes after all others, so that their positions stay. The old one has the same start.
        let old = self.sources.inclusions.iter().find(|it| Arc::ptr_eq(&it.text, &preamble.shader));
        let (old_start, mut line_marks) = old.map(|it| (it.start, it.line_marks.clone())).unwrap_or_default();
        self.replaced_bytes = Some(preamble.shader.contents.len() + 1);
        let shader = self.files.replace_shader(SourceFile::new(path, text));
        self.current.lexer = self.lexer(shader, None)?;
        let start = self.current.lexer.position();
        line_marks.iter_mut().for_each(|(at, ..)| *at = Position(at.0 - old_start.0 + start.0));
        if let Some(new) = self.sources.inclusions.last_mut() {
            new.line_marks = line_marks;
        }
        self.current.lexer.skip_to(preamble.length);
        self.read_to_end()
    }
}
