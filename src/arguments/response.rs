//! `@file`: arguments from a file.

use std::{ffi::OsString, path::PathBuf};

use dixel_ir::limits::TEXT_BYTES;

use super::Open;
use crate::{Code, Error, Result};

/// Also ends a file that names itself.
const MAX_FILES: usize = 64;

/// Replaces each `@file` with its words, and adds the file to `opened`.
pub(super) fn expand(words: Vec<OsString>, open: Open, opened: &mut Vec<PathBuf>) -> Result<Vec<OsString>> {
    let mut pending = words;
    pending.reverse();
    let mut expanded = Vec::new();
    while let Some(word) = pending.pop() {
        let Some(path) = word.to_str().and_then(|word| word.strip_prefix('@')) else {
            expanded.push(word);
            continue;
        };
        let refusal = |code, problem: &dyn std::fmt::Display| Error::of(code, format_args!("{path}: {problem}"));
        if opened.len() == MAX_FILES {
            return Err(refusal(
                Code::Limit,
                &format_args!("the arguments come from more than the limit of {MAX_FILES} files"),
            ));
        }
        let bytes = open(path.as_ref()).map_err(|error| refusal(Code::File, &error))?;
        let text = dixel_ir::decode(bytes.into(), TEXT_BYTES)
            .ok_or_else(|| refusal(Code::Limit, &format_args!("it is longer than the limit of {TEXT_BYTES} bytes")))?;
        let inner = words_of(&text).ok_or_else(|| refusal(Code::Syntax, &"a `\"` is not closed"))?;
        pending.extend(inner.into_iter().rev().map(OsString::from));
        opened.push(path.into());
    }
    Ok(expanded)
}

/// Splits as Windows splits a command line: backslashes are plain, but before a quote each pair stands for one, and an
/// odd one makes the quote plain.
fn words_of(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut backslashes) = (false, 0);
    for character in text.chars() {
        match character {
            '"' => {
                let word = word.get_or_insert_default();
                word.truncate(word.len() - usize::div_ceil(backslashes, 2));
                if backslashes % 2 == 1 { word.push('"') } else { is_quoted = !is_quoted }
            }
            _ if character.is_ascii_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::words_of;

    #[test]
    fn quotes_and_backslashes_follow_windows() {
        let text = "-I \"my shaders\\\\\" C:\\a\\\\b\r\n\t-DA=\\\"x\\\" \"\" -Fo\"a b\".cso";
        assert_eq!(words_of(text).unwrap(), ["-I", "my shaders\\", "C:\\a\\\\b", "-DA=\"x\"", "", "-Foa b.cso"]);
        assert_eq!(words_of("\"open"), None);
    }
}
