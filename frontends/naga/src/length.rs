//! Refusing text on which naga would hang: its readers take time quadratic in a function's length, and GLSL's macros
//! can make a long function of a tiny file.

use std::ops::Range;

use dixel_ir::{Error, Result};

const MAX_DECLARATION_TOKENS: usize = 1 << 18;
const MAX_TOKENS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    OpenBrace,
    CloseBrace,
    Semicolon,
    Other,
}

fn check(tokens: impl Iterator<Item = (Token, Range<usize>)>) -> Result<()> {
    let (mut depth, mut declaration) = (0usize, None);
    for (count, (token, place)) in tokens.enumerate() {
        let (first, start) = declaration.get_or_insert((count, place));
        let excess = [(count - *first, MAX_DECLARATION_TOKENS, "this declaration"), (count, MAX_TOKENS, "the shader")];
        if let Some((_, limit, what)) = excess.into_iter().find(|(length, limit, _)| length >= limit) {
            return Err(
                Error::new(format_args!("{what} is longer than the limit of {limit} tokens")).at(start.clone().into())
            );
        }
        depth = (depth + usize::from(token == Token::OpenBrace)).saturating_sub((token == Token::CloseBrace).into());
        if depth == 0 && matches!(token, Token::CloseBrace | Token::Semicolon) {
            declaration = None;
        }
    }
    Ok(())
}

/// Each word and each other character counts as a token, which is close enough for a limit.
#[cfg(feature = "wgsl")]
pub fn check_wgsl(source: &str) -> Result<()> {
    if source.len() < MAX_DECLARATION_TOKENS {
        return Ok(());
    }
    let (mut position, mut open_comments) = (0, 0usize);
    check(std::iter::from_fn(|| {
        loop {
            let (start, rest) = (position, &source[position..]);
            let first = rest.chars().next()?;
            let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
            let (length, token) = match (rest.get(..2), first) {
                (Some("/*"), _) => {
                    open_comments += 1;
                    (2, None)
                }
                (Some("*/"), _) if open_comments > 0 => {
                    open_comments -= 1;
                    (2, None)
                }
                _ if open_comments > 0 || first.is_whitespace() => (first.len_utf8(), None),
                (Some("//"), _) => (until(|c| c == '\n' || c == '\r'), None),
                (_, '{') => (1, Some(Token::OpenBrace)),
                (_, '}') => (1, Some(Token::CloseBrace)),
                (_, ';') => (1, Some(Token::Semicolon)),
                _ => (until(|c| !c.is_alphanumeric() && c != '_').max(first.len_utf8()), Some(Token::Other)),
            };
            position += length;
            if let Some(token) = token {
                return Some((token, start..position));
            }
        }
    }))
}

/// Counts after macros are expanded. A fault in the text is left for naga to report.
#[cfg(feature = "glsl")]
pub fn check_glsl(source: &str, defines: &[(String, String)]) -> Result<()> {
    use pp_rs::token::{Punct, TokenValue};
    let mut preprocessor = pp_rs::pp::Preprocessor::new(source);
    for (name, text) in defines {
        preprocessor
            .add_define(name, text)
            .map_err(|_| Error::new(format_args!("macro `{name}` cannot be defined as `{text}`")))?;
    }
    check(preprocessor.map_while(Result::ok).map(|token| {
        let kind = match token.value {
            TokenValue::Punct(Punct::LeftBrace) => Token::OpenBrace,
            TokenValue::Punct(Punct::RightBrace) => Token::CloseBrace,
            TokenValue::Punct(Punct::Semicolon) | TokenValue::Version(_) | TokenValue::Extension(_) => Token::Semicolon,
            _ => Token::Other,
        };
        (kind, token.location.start as usize..token.location.end as usize)
    }))
}
