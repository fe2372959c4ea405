//! The differences that `docs/encodings.md` gives a reason for.

use dixel_conformance::in_repository;

use crate::encoding::{Difference, Side};

/// One row of the page's tables. Each cell lists patterns in backticks, in which `*` stands for any text.
pub struct Reason {
    pub subjects: Vec<String>,
    only_dixel: Vec<String>,
    only_dxc: Vec<String>,
    /// Whether only a corpus shows it. The project's own shaders get no such excuse.
    pub is_for_corpora: bool,
}

impl Reason {
    pub fn all() -> Vec<Self> {
        let page = std::fs::read_to_string(in_repository("docs/encodings.md")).unwrap();
        let patterns = |cell: &str| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect();
        let row = |line: &str, is_for_corpora| match line.split('|').collect::<Vec<_>>()[..] {
            [_, subjects, only_dixel, only_dxc, why, _] if !why.trim().is_empty() => Self {
                subjects: patterns(subjects),
                only_dixel: patterns(only_dixel),
                only_dxc: patterns(only_dxc),
                is_for_corpora,
            },
            _ => panic!("this row lacks a cell: {line}"),
        };
        let (always, in_corpora) = page.split_once("## In other people's shaders").unwrap();
        let rows = |text: &str, is_for_corpora| -> Vec<_> {
            text.lines().filter(|line| line.starts_with("| `")).map(|line| row(line, is_for_corpora)).collect()
        };
        rows(always, false).into_iter().chain(rows(in_corpora, true)).collect()
    }

    pub fn for_own_shaders() -> Vec<Self> {
        Self::all().into_iter().filter(|reason| !reason.is_for_corpora).collect()
    }

    pub fn covers(&self, difference: &Difference) -> bool {
        let choices = if difference.side == Side::Dixel { &self.only_dixel } else { &self.only_dxc };
        self.subjects.iter().any(|pattern| matches(pattern, &difference.subject))
            && choices.iter().any(|pattern| matches(pattern, &difference.choice))
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|text| (0..=text.len()).any(|skipped| matches(rest, &text[skipped..])))
}
