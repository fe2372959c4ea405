//! What validation finds.

use std::fmt;

use crate::rule::Rule;

/// One thing that is wrong with a container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    rule: Rule,
    message: String,
}

impl Fault {
    #[cold]
    pub(crate) fn new(rule: impl Into<Rule>, message: impl fmt::Display) -> Self {
        Self { rule: rule.into(), message: message.to_string() }
    }

    pub(crate) fn add_place(&mut self, place: impl fmt::Display) {
        self.message = format!("{}, at {place}", self.message);
    }

    /// Microsoft's name for the broken rule, such as `Instr.NoReadingUninitialized`, if it has one.
    pub fn rule(&self) -> Option<&'static str> {
        self.rule.name()
    }

    /// What is wrong, and where, on one line. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rule) = self.rule() {
            write!(f, "{rule}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Why a container is invalid: one fault or more. It prints a line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub(crate) fn check(faults: Vec<Fault>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }

    /// The faults, in the order in which they were found.
    pub fn iter(&self) -> std::slice::Iter<'_, Fault> {
        self.0.iter()
    }
}

impl<'a> IntoIterator for &'a Faults {
    type Item = &'a Fault;
    type IntoIter = std::slice::Iter<'a, Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter()
            .enumerate()
            .try_for_each(|(index, fault)| write!(f, "{}{fault}", if index == 0 { "" } else { "\n" }))
    }
}

impl std::error::Error for Faults {}
