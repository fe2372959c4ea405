//! The one error type of the compiler.

mod code;
mod diagnostic;

use std::{fmt, ops::Range};

pub use code::Code;
use codespan_reporting::{
    diagnostic::{self as codespan, Label},
    files::SimpleFile,
    term,
};
pub use diagnostic::{Diagnostic, Severity};
use dixel_spec::triple::TargetError;

use crate::{Location, SourceFile, SourceMap, Span};

/// A result whose error is dixel's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an error with a formatted message. A [`Code`]'s variant may come first; otherwise the phase gives the code.
#[macro_export]
macro_rules! bail {
    ($code:ident, $($message:tt)*) => {
        return Err($crate::Error::formatted(Some($crate::Code::$code), format_args!($($message)*)))
    };
    ($($message:tt)*) => {
        return Err($crate::Error::formatted(None, format_args!($($message)*)))
    };
}

/// As [`bail`], unless a condition holds.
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
    code: Option<Code>,
    message: String,
    /// The place of the fault comes first.
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    /// Empty until the error has been looked up in its source.
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// An error of your own, to report beside dixel's.
    #[cold]
    pub fn of(code: Code, message: impl fmt::Display) -> Self {
        Self::formatted(Some(code), format_args!("{message}"))
    }

    /// This error, about these bytes of a source text.
    pub fn with_span(mut self, span: Range<usize>) -> Self {
        self.0.labels.insert(0, (span.into(), String::new()));
        self
    }

    /// This error, with a line of advice.
    pub fn with_note(mut self, note: impl fmt::Display) -> Self {
        self.0.notes.push(note.to_string());
        self
    }

    /// This error, with the text that its [`span`](Self::span) counts in, so that its diagnostic has a file and line.
    pub fn in_source(mut self, file_name: &str, source: &str) -> Self {
        let file = SourceFile::new(file_name, source.to_owned());
        let diagnostic = self.diagnostic(&|span| file.location(span)).in_file(file_name);
        self.0.diagnostics = vec![diagnostic.with_rendering(self.render(file_name, source))];
        self
    }

    /// The kind of fault. Of several faults, that of the first.
    pub fn code(&self) -> Code {
        self.0.code.unwrap_or(Code::Ir)
    }

    /// The faults as data, of which there is at least one, after any warnings from the same compilation.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        if self.0.diagnostics.is_empty() { vec![self.diagnostic(&|_| None)] } else { self.0.diagnostics.clone() }
    }

    fn diagnostic(&self, locate: &dyn Fn(Span) -> Option<Location>) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(Severity::Error, self.code(), self).at(locate(self.place()));
        for (span, text) in self.0.labels.iter().skip(1).filter(|(_, text)| !text.is_empty()) {
            diagnostic = diagnostic.with_note(locate(*span), text);
        }
        self.0.notes.iter().fold(diagnostic, |diagnostic, note| diagnostic.with_note(None, note))
    }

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
            codespan::Diagnostic::error().with_message(&message).with_labels(labels).with_notes(self.0.notes.clone());
        term::emit_into_string(&term::Config::default(), &SimpleFile::new(file_name, source), &diagnostic)
            .unwrap_or_else(|_| format!("error: {message}\n"))
    }
}

#[doc(hidden)]
impl Error {
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        Self::formatted(None, format_args!("{message}"))
    }

    /// Errors are raised in hundreds of places, each of which is one call of this.
    #[cold]
    #[inline(never)]
    pub fn formatted(code: Option<Code>, message: fmt::Arguments) -> Self {
        Self(Box::new(Report {
            code,
            message: fmt::format(message),
            labels: Vec::new(),
            notes: Vec::new(),
            diagnostics: Vec::new(),
        }))
    }

    /// The failure of a whole compilation, whose message is all that the command prints.
    pub fn from_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        let mut error = Self::new(diagnostics.iter().map(Diagnostic::render).collect::<String>().trim_end());
        error.0.code = diagnostics.iter().find(|it| it.severity() == Severity::Error).map(Diagnostic::code);
        error.0.diagnostics = diagnostics;
        error
    }

    /// Gives the error a code, unless it has one. Each phase does so to all its errors.
    #[cold]
    pub fn or_code(mut self, code: Code) -> Self {
        self.0.code.get_or_insert(code);
        self
    }

    /// Looks up the error's places, which may lie in several sources.
    #[cold]
    pub fn located(mut self, locate: &dyn Fn(Span) -> Option<Location>) -> Self {
        self.0.diagnostics = vec![self.diagnostic(locate)];
        self
    }

    pub fn stated_code(&self) -> Option<Code> {
        self.0.code
    }

    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub fn place(&self) -> Span {
        self.0.labels.first().map_or(Span::Nowhere, |&(span, _)| span)
    }

    /// Gives the error a place, unless it has one.
    #[cold]
    pub fn at(self, span: Span) -> Self {
        if self.0.labels.is_empty() { self.with_label(span, "") } else { self }
    }

    pub fn with_label(mut self, span: Span, text: &str) -> Self {
        if span != Span::Nowhere {
            self.0.labels.push((span, text.to_owned()));
        }
        self
    }

    #[cold]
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
        Self::of(Code::Target, error)
    }
}
