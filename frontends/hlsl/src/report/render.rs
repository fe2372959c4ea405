//! Diagnostics as text: the source underlined, then the macros and includes that led there.

use std::ops::Range;

use codespan_reporting::{
    diagnostic::{self, Label, LabelStyle, Severity},
    files::{self, Files},
    term,
};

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
        Ok(inclusion.presumed(start).0)
    }

    fn source(&'a self, stretch: Stretch) -> Result<&'a str, files::Error> {
        Ok(&self.inclusion(stretch).text.contents)
    }

    fn line_index(&'a self, stretch: Stretch, offset: usize) -> Result<usize, files::Error> {
        Ok(self.inclusion(stretch).text.line_index(offset))
    }

    fn line_number(&'a self, stretch: Stretch, index: usize) -> Result<usize, files::Error> {
        Ok(self.inclusion(stretch).presumed(self.line_range(stretch, index)?.start).1)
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

/// `file` names the shader in a diagnostic that has no place.
pub fn render(sources: &Sources, file: &str, Diagnostic(details): &Diagnostic) -> String {
    const LONGEST_TRAIL: usize = 6;
    let (mut labels, mut notes) = (Vec::new(), details.notes.clone());
    if let Some((first, last)) = details.span.and_then(|span| ends(sources, span)) {
        labels.push(label(sources, LabelStyle::Primary, first, last));
        let macros: Vec<_> = sources.trail(first).skip(1).collect();
        let is_shown = |&(index, _): &(usize, _)| index < LONGEST_TRAIL || index + 1 == macros.len();
        labels.extend(macros.iter().enumerate().filter(is_shown).map(|(_, &name)| {
            let text = format!("in this use of macro `{}`", &sources.symbols[name.symbol]);
            label(sources, LabelStyle::Secondary, name, name).with_message(text)
        }));
        let includer = |&position: &_| sources.inclusions[sources.inclusion_index(position)].included_at;
        let includes = std::iter::successors(includer(&sources.outermost(first)), includer);
        notes.extend(includes.take(LONGEST_TRAIL).map(|position| {
            let (file, line) = sources.presumed(position);
            format!("included from {file}:{line}")
        }));
    }
    let message = if labels.is_empty() { format!("{file}: {}", details.message) } else { details.message.clone() };
    labels.extend(details.related.iter().filter_map(|(span, text)| {
        ends(sources, *span).map(|(first, last)| label(sources, LabelStyle::Secondary, first, last).with_message(text))
    }));

    let message = details.warning.map_or_else(|| message.clone(), |it| format!("{message} [-W{}]", it.name()));
    let severity = if details.is_error { Severity::Error } else { Severity::Warning };
    let diagnostic = diagnostic::Diagnostic::new(severity).with_message(&message).with_labels(labels).with_notes(notes);
    term::emit_into_string(&term::Config::default(), &Stretches(sources), &diagnostic)
        .unwrap_or_else(|_| format!("error: {message}\n"))
}
