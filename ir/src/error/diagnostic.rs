//! Errors, warnings and notes as data.

use std::{fmt, ops::Range};

use codespan_reporting::{
    diagnostic::{self as codespan, Label},
    files::{self, Files},
    term,
};

use super::Code;
use crate::Location;

/// How grave a diagnostic is. It prints as `note`, `warning` or `error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It only informs.
    Note,
    /// The shader compiles, but may not do what was meant.
    Warning,
    /// The shader does not compile.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// An error, warning or note. It prints in clang's form, `file:line:column: error: message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    severity: Severity,
    code: Code,
    message: String,
    place: Place,
    notes: Vec<Diagnostic>,
    /// From a maker that had the whole source, and so could show more than one line.
    rendering: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    Nowhere,
    File(String),
    /// With the column in characters. A very long line has lost its text.
    Line(Location, usize),
}

impl Diagnostic {
    /// Whether it is an error, a warning or a note. A warning that was made an error is one, and keeps its code.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Its kind.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What is wrong, for people. The words may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that it is about, as that was opened or as a `#line` names it.
    pub fn file(&self) -> Option<&str> {
        match &self.place {
            Place::Nowhere => None,
            Place::File(file) | Place::Line(Location { file, .. }, _) => Some(file),
        }
    }

    /// The line in that file, counted from one.
    pub fn line(&self) -> Option<usize> {
        if let Place::Line(location, _) = &self.place { Some(location.line) } else { None }
    }

    /// The character in that line, counted from one.
    pub fn column(&self) -> Option<usize> {
        if let Place::Line(_, column) = self.place { Some(column) } else { None }
    }

    /// Related places, the macros and includes that led here, and advice. Each is a note with this one's code.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// As the command prints it: with its notes, and the source underlined. The text ends with a line break.
    pub fn render(&self) -> String {
        if let Some(rendering) = &self.rendering {
            return rendering.clone();
        }
        let (mut lines, mut labels, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(location) = self.shown_line() {
            labels.push(Label::primary(lines.len(), first_word(location)));
            lines.push(location);
        }
        for note in &self.notes {
            match note.shown_line() {
                Some(location) => {
                    labels.push(Label::secondary(lines.len(), first_word(location)).with_message(&note.message));
                    lines.push(location);
                }
                None => notes.push(note.message.clone()),
            }
        }
        let headline = match &self.place {
            Place::File(file) => format!("{file}: {}", self.message),
            Place::Line(Location { file, line, text, .. }, column) if text.is_empty() => {
                format!("{file}:{line}:{column}: {}", self.message)
            }
            Place::Nowhere | Place::Line(..) => self.message.clone(),
        };
        if labels.is_empty() && notes.is_empty() {
            return format!("{}: {headline}\n", self.severity);
        }
        let severity = match self.severity {
            Severity::Note => codespan::Severity::Note,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Error => codespan::Severity::Error,
        };
        let whole = codespan::Diagnostic::new(severity).with_message(headline).with_labels(labels).with_notes(notes);
        term::emit_into_string(&term::Config::default(), &Lines(lines), &whole).unwrap_or_else(|_| format!("{self}\n"))
    }

    fn shown_line(&self) -> Option<&Location> {
        match &self.place {
            Place::Line(location, _) if !location.text.is_empty() => Some(location),
            _ => None,
        }
    }
}

#[doc(hidden)]
impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self { severity, code, message, place: Place::Nowhere, notes: Vec::new(), rendering: None }
    }

    pub fn at(self, location: Option<Location>) -> Self {
        const LONGEST_LINE: usize = 1024;
        let Some(mut location) = location else { return self };
        let column = location.text[..location.text.floor_char_boundary(location.column - 1)].chars().count() + 1;
        if location.text.len() > LONGEST_LINE {
            location.text = String::new();
        }
        Self { place: Place::Line(location, column), ..self }
    }

    /// Names the file that it is about, unless it has a place.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        if self.place == Place::Nowhere {
            self.place = Place::File(file.to_string());
        }
        self
    }

    pub fn with_note(mut self, location: Option<Location>, message: impl fmt::Display) -> Self {
        self.notes.push(Self::new(Severity::Note, self.code, message).at(location));
        self
    }

    pub fn with_rendering(self, rendering: String) -> Self {
        Self { rendering: Some(rendering), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            f.write_str(file)?;
            if let Some((line, column)) = self.line().zip(self.column()) {
                write!(f, ":{line}:{column}")?;
            }
            f.write_str(": ")?;
        }
        write!(f, "{}: {}", self.severity, self.message)
    }
}

/// The bytes to underline in a location's line, since it says only where a fault starts.
fn first_word(Location { text, column, .. }: &Location) -> Range<usize> {
    let start = text.floor_char_boundary(column - 1);
    let length = text[start..].find(|character: char| !character.is_alphanumeric() && character != '_');
    start..length.map_or(text.len(), |length| start + length)
}

/// Single lines, each shown as a file of its own.
struct Lines<'a>(Vec<&'a Location>);

impl<'a> Files<'a> for Lines<'a> {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, line: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[line].file)
    }

    fn source(&'a self, line: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[line].text)
    }

    fn line_index(&'a self, _line: usize, _offset: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&'a self, line: usize, _index: usize) -> Result<usize, files::Error> {
        Ok(self.0[line].line)
    }

    fn line_range(&'a self, line: usize, _index: usize) -> Result<Range<usize>, files::Error> {
        Ok(0..self.0[line].text.len())
    }
}
