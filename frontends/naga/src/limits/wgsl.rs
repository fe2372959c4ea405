//! WGSL's tokens, as closely as the limits need: each character of an operator counts as one.

use dixel_ir::Result;

use super::{
    counts,
    expansion::Definitions,
    tally::{Tally, Token},
};

#[derive(Clone, Copy)]
enum Class {
    Space,
    Word,
    Slash,
    Mark(Token),
}

static CLASSES: [Class; 256] = {
    let (mut classes, mut byte) = ([Class::Word; 256], 0u8);
    while byte < 128 {
        classes[byte as usize] = match byte {
            0..=b' ' => Class::Space,
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => Class::Word,
            b'/' => Class::Slash,
            b'(' | b'[' => Class::Mark(Token::Open),
            b')' | b']' => Class::Mark(Token::Close),
            b'{' => Class::Mark(Token::OpenBrace),
            b'}' => Class::Mark(Token::CloseBrace),
            b',' => Class::Mark(Token::Comma),
            b';' => Class::Mark(Token::Semicolon),
            b'<' | b'>' => Class::Mark(Token::Angle { opens: byte == b'<' }),
            b':' | b'@' => Class::Mark(Token::Other),
            _ => Class::Mark(Token::Operator),
        };
        byte += 1;
    }
    classes
};

/// The length of the line break or other space outside ASCII that `text` starts with, if it does.
fn wide_space(text: &[u8]) -> Option<(usize, bool)> {
    match *text {
        [0xc2, 0x85, ..] => Some((2, true)),
        [0xe2, 0x80, last @ (0x8e | 0x8f | 0xa8 | 0xa9), ..] => Some((3, last >= 0xa8)),
        _ => None,
    }
}

/// The length of the comment that `text` starts with, if it does.
fn comment(text: &[u8]) -> Option<usize> {
    let ends_line = |at: usize| {
        matches!(text[at], b'\n'..=b'\r')
            || (text[at] >= 0xc2 && wide_space(&text[at..]).is_some_and(|(_, breaks)| breaks))
    };
    if text.starts_with(b"//") {
        return Some((2..text.len()).find(|&at| ends_line(at)).unwrap_or(text.len()));
    }
    let (mut length, mut open) = text.starts_with(b"/*").then_some((2, 1))?;
    while open > 0 && length < text.len() {
        (length, open) = match text[length..] {
            [b'/', b'*', ..] => (length + 2, open + 1),
            [b'*', b'/', ..] => (length + 2, open - 1),
            _ => (length + 1, open),
        };
    }
    Some(length)
}

#[derive(Clone, Copy, PartialEq)]
enum Defining {
    No,
    /// The name comes next.
    Name {
        is_struct: bool,
    },
    Contents,
}

/// Gives the depth to which naga may recurse.
pub fn check(source: &str) -> Result<usize> {
    counts::check_size(source.len())?;
    let (text, mut tally, mut definitions) = (source.as_bytes(), Tally::default(), Definitions::new());
    let (mut end, mut defining) = (0, Defining::No);
    while let Some(&byte) = text.get(end) {
        let start = end;
        end += 1;
        let token = match CLASSES[usize::from(byte)] {
            Class::Space => continue,
            Class::Mark(token) => token,
            Class::Slash => match comment(&text[start..]) {
                Some(length) => {
                    end = start + length;
                    continue;
                }
                None => Token::Operator,
            },
            Class::Word => {
                if let Some((length, _)) = wide_space(&text[start..]).filter(|_| byte >= 0xc2) {
                    end = start + length;
                    continue;
                }
                let is_in_word = |at: usize| {
                    matches!(CLASSES[usize::from(text[at])], Class::Word)
                        && (text[at] < 0xc2 || wide_space(&text[at..]).is_none())
                };
                end = (end..text.len()).find(|&at| !is_in_word(at)).unwrap_or(text.len());
                let word = &text[start..end];
                match (defining, word) {
                    (Defining::No, b"struct" | b"alias" | b"const") => {
                        defining = Defining::Name { is_struct: word == b"struct" }
                    }
                    (Defining::No, _) => {}
                    (Defining::Name { is_struct }, _) => {
                        definitions.begin(word, start..end, is_struct);
                        defining = Defining::Contents;
                    }
                    // A member's name comes before a colon.
                    (Defining::Contents, _) if byte.is_ascii_digit() || text.get(end) == Some(&b':') => {}
                    (Defining::Contents, _) => definitions.mention(word, word == b"array"),
                }
                if word == b"else" { Token::Else } else { Token::Other }
            }
        };
        if matches!(token, Token::Semicolon | Token::CloseBrace) {
            defining = Defining::No;
        }
        tally.add(token).map_err(|error| error.at((start..end).into()))?;
    }
    definitions.check()?;
    tally.finish()
}
