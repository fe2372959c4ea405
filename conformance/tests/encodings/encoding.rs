//! The choices that a compiler made in one container, and how two compilers' choices differ.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Display},
};

use dixel_container::{Container, PartName, program::Program};
use dixel_validator_shim::{read::read, shader::Shader};

use crate::{code, declarations, metadata, records};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Dixel,
    Dxc,
}

/// A choice that only one side made.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    pub subject: String,
    pub side: Side,
    pub choice: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let side = if self.side == Side::Dixel { "dixel" } else { "DXC" };
        write!(f, "{}: only {side} has `{}`", self.subject, self.choice)
    }
}

/// The compilers optimise differently, so instructions cannot be paired. Instead each subject, such as the alignment of
/// a load of a double, has the set of choices made for it.
#[derive(Default)]
pub struct Encoding {
    /// By subject, and by which resource, function or type it concerns.
    choices: BTreeMap<(String, String), BTreeSet<String>>,
    /// The kinds of things that it uses. Which a shader needs is up to the optimiser, so only whole runs are compared.
    pub vocabulary: Vocabulary,
}

impl Encoding {
    pub fn of(container: &[u8]) -> Self {
        let container = Container::read(container).unwrap();
        let bitcode = Program::read(container.part(PartName::PROGRAM).unwrap()).unwrap().bitcode;
        let module = read(bitcode).unwrap();
        let shader = Shader::read(&module).unwrap();
        let mut encoding = Self::default();
        records::note(&mut encoding, &container, bitcode);
        declarations::note(&mut encoding, &module);
        code::note(&mut encoding, &module, &shader);
        metadata::note(&mut encoding, &module);
        encoding
    }

    pub fn note(&mut self, subject: impl Display, instance: impl Display, choice: impl Display) {
        self.note_all(subject, instance, [choice]);
    }

    pub fn note_all(&mut self, subject: impl Display, instance: impl Display, all: impl IntoIterator<Item: Display>) {
        let choices = self.choices.entry((subject.to_string(), instance.to_string())).or_default();
        choices.extend(all.into_iter().map(|choice| choice.to_string()));
    }

    pub fn uses(&mut self, subject: &'static str, word: impl Display) {
        self.vocabulary.0.insert((subject, word.to_string()));
    }

    /// Each difference in a subject that both have, with what it concerns. `self` is dixel's.
    pub fn differences(&self, reference: &Self) -> Vec<(Difference, String)> {
        let mut differences = Vec::new();
        for (key @ (subject, instance), ours) in &self.choices {
            let Some(theirs) = reference.choices.get(key) else { continue };
            for choice in ours.symmetric_difference(theirs) {
                let side = if ours.contains(choice) { Side::Dixel } else { Side::Dxc };
                differences
                    .push((Difference { subject: subject.clone(), side, choice: choice.clone() }, instance.clone()));
            }
        }
        differences
    }
}

#[derive(Default)]
pub struct Vocabulary(BTreeSet<(&'static str, String)>);

impl Vocabulary {
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// What only `self` uses.
    pub fn beyond<'a>(&'a self, other: &'a Self, side: Side) -> impl Iterator<Item = Difference> {
        let words = self.0.difference(&other.0);
        words.map(move |(subject, word)| Difference { subject: subject.to_string(), side, choice: word.clone() })
    }
}
