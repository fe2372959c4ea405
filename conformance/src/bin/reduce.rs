//! Shrinks an HLSL file for as long as dixel and DXC 1.9 disagree about it in the same way, and prints what is left.
//!
//! It deletes lines and then tokens, and so may bring in undefined behaviour. Read the result before believing it.

use std::{ops::Range, process::ExitCode};

use dixel_conformance::{
    dxc::{self, Version},
    job::{Job, Outcome},
    ours, values,
};
use dixel_evaluator::Verdict;

const RUNS: u32 = 6;
const DXC: Version = Version::V1_9Rounded;
const MOST_TOKENS_AT_ONCE: usize = 8;

/// What must stay the same, less the places and numbers that change as the text shrinks.
#[derive(Debug, PartialEq)]
enum Symptom {
    DixelFails(String),
    DxcFails(String),
    ValuesDiffer,
    CannotEvaluate,
}

fn gist(failure: &Outcome) -> String {
    let text = failure.to_string();
    let mut errors = text.split("error: ").skip(1).filter(|error| !error.starts_with("validation errors"));
    let first_line = errors.next().unwrap_or(&text).lines().next().unwrap_or_default();
    first_line.chars().take_while(|letter| !"'`".contains(*letter)).filter(|letter| !letter.is_numeric()).collect()
}

struct Reducer {
    file: tempfile::NamedTempFile,
    job: Job,
}

impl Reducer {
    /// Asks DXC only if dixel's outcome leaves `wanted` possible.
    fn symptom(&self, text: &str, wanted: Option<&Symptom>) -> Option<Symptom> {
        std::fs::write(&self.file, text).unwrap();
        let own = ours::compile(&self.job);
        match (wanted, own.container()) {
            (Some(Symptom::DixelFails(cause)), None) if *cause == gist(&own) => {}
            (Some(Symptom::DixelFails(_)), _) | (Some(_), None) => return None,
            _ => {}
        }
        let reference = dxc::compile(DXC, &self.job);
        match (own.container(), reference.container()) {
            (None, None) => None,
            (None, Some(_)) => Some(Symptom::DixelFails(gist(&own))),
            (Some(_), None) => Some(Symptom::DxcFails(gist(&reference))),
            (Some(own), Some(reference)) => match self.verdict(own, reference) {
                Verdict::Same => None,
                Verdict::Different(_) | Verdict::Hangs(_) => Some(Symptom::ValuesDiffer),
                Verdict::Inconclusive(_) | Verdict::Unsupported(_) => Some(Symptom::CannotEvaluate),
            },
        }
    }

    fn verdict(&self, own: &[u8], reference: &[u8]) -> Verdict {
        let first = dixel_evaluator::compare(own, reference, RUNS);
        values::review(first, own, reference, DXC, &self.job, RUNS).verdict
    }

    /// Tries each run of pieces of each length, from the end, since uses follow their declarations.
    fn shrink(&self, mut pieces: Vec<&str>, lengths: &[usize], symptom: &Symptom) -> String {
        for &length in lengths {
            let mut end = pieces.len();
            while end >= length {
                let run = end - length..end;
                if is_balanced(&pieces[run.clone()]) && self.can_drop(&pieces, run.clone(), symptom) {
                    pieces.drain(run);
                    end -= length;
                } else {
                    end -= length.div_ceil(8).min(end);
                }
            }
        }
        pieces.concat()
    }

    fn can_drop(&self, pieces: &[&str], run: Range<usize>, symptom: &Symptom) -> bool {
        let text = pieces[..run.start].concat() + &pieces[run.end..].concat();
        self.symptom(&text, Some(symptom)).as_ref() == Some(symptom)
    }
}

fn is_balanced(pieces: &[&str]) -> bool {
    let step = |depth: u32, letter| match letter {
        '(' | '[' | '{' => Some(depth + 1),
        ')' | ']' | '}' => depth.checked_sub(1),
        _ => Some(depth),
    };
    pieces.iter().flat_map(|piece| piece.chars()).try_fold(0, step) == Some(0)
}

/// Words and single marks, each with the spaces after it.
fn tokens(text: &str) -> Vec<&str> {
    let is_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte) || !byte.is_ascii();
    let belongs = |last: &u8, next: &u8| next.is_ascii_whitespace() || (is_of_word(last) && is_of_word(next));
    text.as_bytes().chunk_by(belongs).map(|token| std::str::from_utf8(token).unwrap()).collect()
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Some((Ok(mut text), flags)) = arguments.split_first().map(|(it, flags)| (std::fs::read_to_string(it), flags))
    else {
        eprintln!("usage: reduce FILE FLAGS..., where FILE is HLSL in UTF-8 without includes");
        return ExitCode::from(2);
    };
    let file = tempfile::Builder::new().suffix(".hlsl").tempfile().unwrap();
    let reducer = Reducer { job: Job::new(file.path(), flags).small(), file };
    let Some(symptom) = reducer.symptom(&text, None) else {
        eprintln!("dixel and DXC agree on {}", arguments[0]);
        return ExitCode::FAILURE;
    };
    text = reducer.shrink(text.split_inclusive('\n').collect(), &[16, 6, 1, 2, 3, 4, 1], &symptom);
    text = reducer.shrink(tokens(&text), &Vec::from_iter((2..=MOST_TOKENS_AT_ONCE).rev()), &symptom);
    text = reducer.shrink(text.split_inclusive('\n').collect(), &[1, 2], &symptom);
    println!("// {symptom:?}\n{}", text.trim());
    ExitCode::SUCCESS
}
