//! The answers of the interfaces that PIX is built on, from Microsoft's `dxcompiler.dll`.

use std::{collections::BTreeSet, path::Path};

use dixel_conformance::{dxc::Version, stand_in};

/// The lines that `client debug` prints, each split at its tabs. They end early if DXC's code crashes.
pub struct Answers(Vec<Vec<String>>);

impl Answers {
    pub fn about(file: &Path, profile: &str) -> Self {
        let mut client = stand_in::wine_client(Version::V1_9, "debug");
        client.arg(file.file_name().unwrap()).arg(profile).current_dir(file.parent().unwrap());
        let text = stand_in::partial_transcript(client);
        Self(text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect())
    }

    /// What follows the first word of each line of one kind.
    pub fn rows<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a [String]> {
        self.0.iter().filter(move |row| row[0] == kind).map(|row| &row[1..])
    }

    pub fn values(&self, kind: &str) -> Vec<String> {
        self.rows(kind).map(|row| row.join(" ")).collect()
    }

    /// Each `FILE:LINE` that a breakpoint can be set on.
    pub fn lines(&self) -> BTreeSet<String> {
        let with_breakpoints = self.rows("line").filter(|row| row.get(4).is_some_and(|it| it == "1"));
        with_breakpoints.map(|row| format!("{}:{}", plain(&row[0]), row[1])).collect()
    }

    /// Each `FILE:LINE FUNCTION DEPTH`.
    pub fn frames(&self) -> BTreeSet<String> {
        self.rows("line").map(|row| format!("{}:{} {} {}", plain(&row[0]), row[1], row[2], row[3])).collect()
    }

    /// Each `FUNCTION::NAME` that is live somewhere, and has a scalar in a register.
    pub fn variables(&self) -> BTreeSet<String> {
        let stored = self.rows("variable").filter(|row| row.get(4).is_some_and(|scalars| scalars != "0"));
        stored.map(|row| format!("{}::{}", without_template_arguments(&row[0]), row[1])).collect()
    }

    /// Each file's name, size and checksum.
    pub fn sources(&self) -> BTreeSet<String> {
        self.rows("source").map(|row| format!("{} {} {}", plain(&row[0]), row[1], row[2])).collect()
    }
}

fn without_template_arguments(function: &str) -> &str {
    function.split_once('<').filter(|(name, _)| *name != "operator").map_or(function, |(name, _)| name)
}

/// DXC spells a path with `.\`, the host's separators, and the case that the `#include` has.
fn plain(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split(['/', '\\']).filter(|name| !matches!(*name, "." | "")) {
        match (name, names.last()) {
            ("..", Some(&last)) if last != ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names.join("/").to_lowercase()
}
