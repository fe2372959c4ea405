//! Diagnostics as the library gives them: the source underlined, then the macros and includes that led there.

use std::ops::Range;

use codespan_reporting::{
    diagnostic::{self as codespan, Label, LabelStyle},
    files::{self, Files},
    term,
};
use dixel_ir::Severity;

use super::Diagnostic;
use crate::{
    source::{Inclusion, Sources},
    token::{Span, Token},
};

/// A stretch of an inclusion that no `#line` interrupts, by the inclusion's index and the number of marks before it.
#[derive(Clone, Copy, PartialEq)]
struct Stretch(usize, usize);

struct Stretches<'a>(&'a Sources);

impl Stretches<'_> {
    fn inclusion(&self, stretch: Stretch) -> &Inclusion {
        &self.0.inclusions[stretch.0]
    }
}

impl<'a> Files<'a> for Stretches<'a> {
    type FileId = Stretch;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, stretch: Stretch) -> Result<String, files::Error> {
        let inclusion = self.inclusion(stretch);
        let start = inclusion.line_marks[..stretch.1].last().map_or(0, |&(at, ..)| inclusion.offset(at) + 1);
        Ok(inclusion.presumed(start).file.into_owned())
    }

    fn source(&'a self, stretch: Stretch) -> Result<&'a str, files::Error> {
        Ok(&self.inclusion(stretch).text.contents)
    }

    fn line_index(&'a self, stretch: Stretch, offset: usize) -> Result<usize, files::Error> {
        Ok(self.inclusion(stretch).text.line_index(offset))
    }

    fn line_number(&'a self, stretch: Stretch, index: usize) -> Result<usize, files::Error> {
        // After `#line 0` there is a line zero, on which codespan panics.
        Ok(self.inclusion(stretch).presumed(self.line_range(stretch, index)?.start).line.max(1))
    }

    fn line_range(&'a self, stretch: Stretch, index: usize) -> Result<Range<usize>, files::Error> {
        self.inclusion(stretch).text.line_range(index).ok_or(files::Error::FileMissing)
    }
}

fn label(sources: &Sources, style: LabelStyle, first: Token, last: Token) -> Label<Stretch> {
    let index = sources.inclusion_index(first.position);
    let inclusion = &sources.inclusions[index];
    let is_run = first.expansion == last.expansion
        && first.position <= last.position
        && sources.inclusion_index(last.position) == index;
    let last = if is_run { last } else { first };
    let end = inclusion.offset(last.position) + sources.symbols[last.symbol].len();
    let range = inclusion.offset(first.position)..inclusion.text.contents.floor_char_boundary(end);
    let marks = inclusion.line_marks.partition_point(|&(at, ..)| at < first.position);
    Label::new(style, Stretch(index, marks), range)
}

fn ends(sources: &Sources, span: Span) -> Option<(Token, Token)> {
    sources.token(span.first).zip(sources.token(span.last))
}

/// The same facts as data, and for codespan to lay out.
struct Draft<'a> {
    sources: &'a Sources,
    data: dixel_ir::Diagnostic,
    labels: Vec<Label<Stretch>>,
    notes: Vec<String>,
}

impl Draft<'_> {
    fn with_label(mut self, first: Token, last: Token, text: &str) -> Self {
        self.labels.push(label(self.sources, LabelStyle::Secondary, first, last).with_message(text));
        Self { data: self.data.with_note(Some(self.sources.location_of(first.position)), text), ..self }
    }

    /// Adds the place of the fault, and the macros and includes that led there.
    fn at(mut self, first: Token, last: Token) -> Self {
        const LONGEST_TRAIL: usize = 6;
        let sources = self.sources;
        self.labels.push(label(sources, LabelStyle::Primary, first, last));
        self.data = self.data.at(Some(sources.location_of(first.position)));
        let macros: Vec<_> = sources.trail(first).skip(1).collect();
        let is_shown = |&(index, _): &(usize, _)| index < LONGEST_TRAIL || index + 1 == macros.len();
        for (_, &name) in macros.iter().enumerate().filter(is_shown) {
            self = self.with_label(name, name, &format!("in this use of macro `{}`", &sources.symbols[name.symbol]));
        }
        let includer = |&position: &_| sources.inclusions[sources.inclusion_index(position)].included_at;
        for position in std::iter::successors(includer(&sources.outermost(first)), includer).take(LONGEST_TRAIL) {
            let location = sources.location_of(position);
            self.notes.push(format!("included from {}:{}", location.file, location.line));
            self.data = self.data.with_note(Some(location), "included from here");
        }
        self
    }
}

/// `file` names the shader in a diagnostic that has no place.
pub fn publish(sources: &Sources, file: &str, diagnostic: &Diagnostic) -> dixel_ir::Diagnostic {
    let details = &diagnostic.0;
    let severity = if details.is_error { Severity::Error } else { Severity::Warning };
    let data = dixel_ir::Diagnostic::new(severity, diagnostic.code(), &details.message).in_file(file);
    let data = details.notes.iter().fold(data, |data, note| data.with_note(None, note));
    let mut draft = Draft { sources, data, labels: Vec::new(), notes: details.notes.clone() };
    let mut headline = details.message.clone();
    match details.span.and_then(|span| ends(sources, span)) {
        Some((first, last)) => draft = draft.at(first, last),
        None => headline = format!("{file}: {headline}"),
    }
    for (span, text) in &details.related {
        if let Some((first, last)) = ends(sources, *span) {
            draft = draft.with_label(first, last, text);
        }
    }
    if let Some(warning) = details.warning {
        headline += &format!(" [-W{}]", warning.code());
    }

    let shown = if details.is_error { codespan::Diagnostic::error() } else { codespan::Diagnostic::warning() };
    let shown = shown.with_message(headline).with_labels(draft.labels).with_notes(draft.notes);
    match term::emit_into_string(&term::Config::default(), &Stretches(sources), &shown) {
        Ok(rendering) => draft.data.with_rendering(rendering),
        Err(_) => draft.data,
    }
}
