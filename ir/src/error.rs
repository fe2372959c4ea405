//! The one error type of the compiler.

use std::{fmt, ops::Range};

use codespan_reporting::{
    diagnostic::{Diagnostic, Label},
    files::SimpleFile,
    term,
};
use dixel_spec::triple::TargetError;

use crate::Span;

/// A result whose error is dixel's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an error with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)))
    };
}

/// Returns an error with a formatted message unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::bail!($($message)*);
        }
    };
}

/// Why a shader could not be built, compiled or read.
#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug)]
struct Report {
    message: String,
    /// The place of the fault comes first.
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
}

impl Error {
    /// The bytes of the source text that are at fault, if there was a text.
    pub fn span(&self) -> Option<Range<usize>> {
        self.place().bytes()
    }

    /// The message with the lines of `source` that it is about, as a compiler prints it.
    pub fn render(&self, file_name: &str, source: &str) -> String {
        let labels = self.0.labels.iter().filter_map(|(span, text)| Some((span.bytes()?, text)));
        let within = labels.filter(|(range, _)| source.get(range.clone()).is_some());
        let labels = within.enumerate().map(|(index, (range, text))| {
            let label = if index == 0 { Label::primary } else { Label::secondary };
            label((), range).with_message(text)
        });
        let labels: Vec<_> = labels.collect();
        let message = if labels.is_empty() { format!("{file_name}: {self}") } else { self.to_string() };
        let diagnostic =
            Diagnostic::error().with_message(&message).with_labels(labels).with_notes(self.0.notes.clone());
        term::emit_into_string(&term::Config::default(), &SimpleFile::new(file_name, source), &diagnostic)
            .unwrap_or_else(|_| format!("error: {message}\n"))
    }
}

#[doc(hidden)]
impl Error {
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Report { message: message.to_string(), labels: Vec::new(), notes: Vec::new() }))
    }

    pub fn place(&self) -> Span {
        self.0.labels.first().map_or(Span::Nowhere, |&(span, _)| span)
    }

    /// Gives the error a place, unless it has one.
    pub fn at(self, span: Span) -> Self {
        if self.0.labels.is_empty() { self.with_label(span, "") } else { self }
    }

    pub fn with_label(mut self, span: Span, text: &str) -> Self {
        if span != Span::Nowhere {
            self.0.labels.push((span, text.to_owned()));
        }
        self
    }

    pub fn with_note(mut self, note: impl fmt::Display) -> Self {
        self.0.notes.push(note.to_string());
        self
    }

    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.message = reword(&self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<TargetError> for Error {
    fn from(error: TargetError) -> Self {
        Self::new(error)
    }
}
