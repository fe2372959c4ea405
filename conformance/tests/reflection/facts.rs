//! Reflection as a flat list of facts, and Direct3D's.

use std::{collections::BTreeMap, path::PathBuf};

use dixel_conformance::{dxc::Version, dxref::dxref_with};

/// Values by key. A key is a path such as `buffer:View/variable:light/member:range`, a space, and a field.
#[derive(Clone, Default, PartialEq)]
pub struct Facts(pub BTreeMap<String, String>);

/// A key, and its value on each side.
pub type Difference<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

impl Facts {
    pub fn set(&mut self, path: &str, field: &str, value: impl ToString) {
        self.0.insert(format!("{path} {field}"), value.to_string());
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Difference<'a>> {
        let keys = self.0.keys().chain(other.0.keys().filter(|key| !self.0.contains_key(*key)));
        keys.map(|key| (key.as_str(), self.get(key), other.get(key))).filter(|(_, own, other)| own != other)
    }

    /// From the lines that `dxref reflect` prints for one file.
    fn parse(lines: &[&str]) -> Self {
        let (mut facts, mut function, mut parents) = (Self::default(), String::new(), Vec::new());
        for line in lines {
            let mut cells = line.trim_start().split('\t');
            let [kind, name] = [(); 2].map(|()| cells.next().unwrap_or_default());
            let step = match kind {
                "input" | "output" | "patch" => format!("{kind}:{}", name.to_ascii_uppercase()),
                _ => format!("{kind}:{}", name.trim_start_matches('\u{1}')),
            };
            parents.truncate((line.len() - line.trim_start().len()) / 2);
            parents.push(step);
            let mut path = parents.join("/");
            match kind {
                "function" => function = format!("{path}/"),
                _ => path.insert_str(0, &function),
            }
            for cell in cells {
                if cell.contains('=') {
                    cell.split(' ').filter_map(|it| it.split_once('=')).for_each(|it| facts.set(&path, it.0, it.1));
                } else {
                    facts.set(&path, "name", cell);
                }
            }
        }
        facts
    }
}

/// What Direct3D's reflection says of each container, if it can read it.
pub fn of_direct3d(version: Version, files: &[PathBuf]) -> Vec<Option<Facts>> {
    let mut all = Vec::new();
    while all.len() < files.len() {
        let (rest, known) = (&files[all.len()..], all.len());
        let report = dxref_with(version, "reflect", &rest[..rest.len().min(100)]);
        let lines: Vec<_> = report.lines().collect();
        let is_heading = |line: &str| line.starts_with("file\t") || line.starts_with("failed\t");
        for file in lines.chunk_by(|_, next| !is_heading(next)) {
            all.push(file[0].starts_with("file").then(|| Facts::parse(&file[1..])));
        }
        assert!(all.len() > known, "Direct3D's reflection crashes on {}", rest[0].display());
    }
    all
}
