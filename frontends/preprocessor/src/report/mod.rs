//! Errors and warnings.

mod render;

use std::{any::Any, fmt, sync::Arc};

use dixel_ir::Code;
use render::publish;

use crate::{Options, WarningFlag, limits, source::Sources, token::Span};

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// Returns an error with a place and a formatted message. A [`Code`]'s variant may come before the message.
#[macro_export]
macro_rules! fail {
    ($span:expr, $code:ident, $($message:tt)*) => {
        return Err($crate::report::Diagnostic::new(format_args!($($message)*)).or_code(dixel_ir::Code::$code).at($span))
    };
    ($span:expr, $($message:tt)*) => {
        return Err($crate::report::Diagnostic::new(format_args!($($message)*)).at($span))
    };
}

/// Returns an error with a place and a formatted message unless a condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $span:expr, $($message:tt)*) => {
        if !$condition {
            $crate::report::fail!($span, $($message)*);
        }
    };
}

pub use fail;
pub use require;

#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    code: Option<Code>,
    message: String,
    span: Option<Span>,
    related: Vec<(Span, String)>,
    notes: Vec<String>,
    warning: Option<Warning>,
    is_error: bool,
    is_fatal: bool,
    is_unsupported: bool,
    unknown: Option<Arc<dyn Any + Send + Sync>>,
}

impl Diagnostic {
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        let (message, related, notes) = (message.to_string(), Vec::new(), Vec::new());
        Self(Box::new(Details {
            code: None,
            message,
            span: None,
            related,
            notes,
            warning: None,
            is_error: true,
            is_fatal: false,
            is_unsupported: false,
            unknown: None,
        }))
    }

    /// Stands for an error that only follows from one that has been reported.
    pub fn repeated() -> Self {
        Self::new("")
    }

    /// Gives it a code, unless it has one.
    pub fn or_code(mut self, code: Code) -> Self {
        self.0.code.get_or_insert(code);
        self
    }

    pub fn code(&self) -> Code {
        match *self.0 {
            Details { warning: Some(warning), .. } => warning.code(),
            Details { code: Some(code), .. } => code,
            Details { is_unsupported: true, .. } => Code::Unsupported,
            Details { unknown: Some(_), .. } => Code::Undeclared,
            _ => Code::Language,
        }
    }

    /// Gives it a place, unless it has one.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn related(mut self, span: Span, text: impl fmt::Display) -> Self {
        const MOST: usize = 8;
        if self.0.related.len() < MOST {
            self.0.related.push((span, text.to_string()));
        }
        self
    }

    pub fn note(mut self, note: impl fmt::Display) -> Self {
        self.0.notes.push(note.to_string());
        self
    }

    /// Marks an error after which nothing more is checked.
    pub fn fatal(mut self) -> Self {
        self.0.is_fatal = true;
        self
    }

    pub fn is_fatal(&self) -> bool {
        self.0.is_fatal
    }

    /// Marks a refusal of what DXC compiles. Inside a function, it counts only if the shader reaches that function.
    pub fn unsupported(mut self) -> Self {
        self.0.is_unsupported = true;
        self
    }

    pub fn is_unsupported(&self) -> bool {
        self.0.is_unsupported
    }

    /// Keeps what a suggestion needs. Finding one is slow, so it waits until the error is known to be reported.
    pub fn about(mut self, unknown: impl Any + Send + Sync) -> Self {
        self.0.unknown = Some(Arc::new(unknown));
        self
    }

    pub fn unknown_name<T: Any + Copy>(&self) -> Option<T> {
        self.0.unknown.as_ref()?.downcast_ref().copied()
    }
}

impl From<dixel_ir::Error> for Diagnostic {
    fn from(error: dixel_ir::Error) -> Self {
        let mut diagnostic = Self::new(&error);
        diagnostic.0.code = error.stated_code();
        diagnostic.0.notes = error.notes().to_vec();
        match error.place() {
            dixel_ir::Span::Tokens { first, last } => diagnostic.at(Span { first, last }),
            _ => diagnostic,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warning {
    Conversion,
    DxcFault,
    EffectsSyntax,
    ForRedefinition,
    IgnoredAttributes,
    IgnoredPragmas,
    IncludeCase,
    LeftOut,
    MacroRedefined,
    PayloadAccess,
    UnknownAttributes,
    User,
}

impl Warning {
    fn code(self) -> Code {
        match self {
            Self::Conversion => Code::Conversion,
            Self::DxcFault => Code::DxcFault,
            Self::EffectsSyntax => Code::EffectsSyntax,
            Self::ForRedefinition => Code::ForRedefinition,
            Self::IgnoredAttributes => Code::IgnoredAttributes,
            Self::IgnoredPragmas => Code::IgnoredPragmas,
            Self::IncludeCase => Code::IncludeCase,
            Self::LeftOut => Code::LeftOut,
            Self::MacroRedefined => Code::MacroRedefined,
            Self::PayloadAccess => Code::PayloadAccess,
            Self::UnknownAttributes => Code::UnknownAttributes,
            Self::User => Code::WarningDirective,
        }
    }

    /// `-WX` leaves the others alone, since DXC compiles the shader with it.
    fn is_known_to_dxc(self) -> bool {
        !matches!(self, Self::DxcFault | Self::IncludeCase | Self::LeftOut)
    }

    fn is_in_group(self, group: &str) -> bool {
        let is_attribute = matches!(self, Self::IgnoredAttributes | Self::UnknownAttributes);
        group == self.code().name() || group == "everything" || (group == "attributes" && is_attribute)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Ignored,
    Warning,
    Error,
}

/// A `#pragma dxc diagnostic`.
#[derive(Clone, Debug)]
pub enum Setting {
    Push,
    Pop,
    Set(String, Level),
}

#[derive(Clone, Default)]
pub struct Reports {
    /// In the order in which they were found.
    pub all: Vec<Diagnostic>,
    /// Each pragma, after the number of tokens that come before it.
    pub settings: Vec<(usize, Setting)>,
    errors: usize,
    has_repeats: bool,
}

impl Reports {
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether an error has gone untold because it followed from another.
    pub fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    pub fn error(&mut self, error: Diagnostic) {
        self.has_repeats |= error.0.message.is_empty();
        if !error.0.message.is_empty() {
            self.errors += 1;
            self.all.push(error);
        }
    }

    /// Keeps an error so that checking can go on, or gives it back if it must stop.
    pub fn recover(&mut self, error: Diagnostic) -> Result<()> {
        if error.is_fatal() || self.errors + 1 >= limits::REPORTS {
            return Err(error.fatal());
        }
        self.error(error);
        Ok(())
    }

    pub fn warn(&mut self, options: &Options, warning: Warning, span: Span, message: impl fmt::Display) {
        let level = self.level(options, warning, span);
        let count = if level == Level::Error { self.errors } else { self.all.len() - self.errors };
        if level != Level::Ignored && count < limits::REPORTS {
            let mut diagnostic = Diagnostic::new(message).at(span);
            (diagnostic.0.warning, diagnostic.0.is_error) = (Some(warning), level == Level::Error);
            self.errors += usize::from(level == Level::Error);
            self.all.push(diagnostic);
        }
    }

    fn level(&self, options: &Options, warning: Warning, span: Span) -> Level {
        let (mut level, mut is_spared) = (Level::Warning, !warning.is_known_to_dxc());
        for (flag, _) in options.warning_flags.iter().filter(|(_, group)| warning.is_in_group(group)) {
            match flag {
                WarningFlag::On => level = level.max(Level::Warning),
                WarningFlag::Off => level = Level::Ignored,
                WarningFlag::Error => level = Level::Error,
                WarningFlag::NoError => {
                    level = level.min(Level::Warning);
                    is_spared = true;
                }
            }
        }
        let mut saved = Vec::new();
        for (_, setting) in self.settings.iter().take_while(|(tokens, _)| *tokens <= span.first as usize) {
            match setting {
                Setting::Push => saved.push(level),
                Setting::Pop => level = saved.pop().unwrap_or(level),
                Setting::Set(group, new) if warning.is_in_group(group) => level = *new,
                Setting::Set(..) => {}
            }
        }
        match level {
            Level::Warning if options.no_warnings => Level::Ignored,
            Level::Warning if options.warnings_as_errors && !is_spared => Level::Error,
            _ => level,
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.all.iter().filter(|diagnostic| !diagnostic.0.is_error)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.all.iter().filter(|diagnostic| diagnostic.0.is_error)
    }

    /// The warnings, and then the errors. If there were none, `failure` is taken to come from compiling the module.
    pub fn published(
        &self,
        sources: &Sources,
        file: &str,
        failure: Option<&dixel_ir::Error>,
    ) -> Vec<dixel_ir::Diagnostic> {
        let later = failure.filter(|_| self.errors == 0).cloned().map(Diagnostic::from);
        self.warnings().chain(self.errors()).chain(&later).map(|it| publish(sources, file, it)).collect()
    }

    /// A run's result, unless it or anything before it was an error.
    pub fn conclude<T>(&mut self, result: Result<T>) -> dixel_ir::Result<T> {
        let result = result.map_err(|error| self.error(error));
        match (self.first_error(), result) {
            (None, Ok(value)) => Ok(value),
            (error, _) => Err(error.unwrap_or_else(|| dixel_ir::Error::of(Code::Language, "the shader has an error"))),
        }
    }

    /// The first error, as the rest of dixel knows errors.
    fn first_error(&self) -> Option<dixel_ir::Error> {
        self.errors().next().map(|first| dixel_ir::Error::of(first.code(), &first.0.message))
    }
}
