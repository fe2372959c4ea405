//! GLSL's tokens: first as written, to bound what its macros can make of them, and then as expanded.

use dixel_ir::{Code, Error, Result, Span, ensure, limits};
use pp_rs::{
    pp::Preprocessor,
    token::{Location, Punct, TokenValue},
};
use rustc_hash::FxHashMap;

use super::{
    counts,
    expansion::Definitions,
    tally::{DEPTH, Tally, Token},
};

/// The tokens that expanding may handle, those that it drops included.
const STEPS: u64 = 1 << 20;
const PARAMETERS: usize = 127;

fn span(location: Location) -> Span {
    (location.start as usize..location.end as usize).into()
}

/// A fault in the text is left for naga to report.
pub fn check(source: &str, defines: &[(String, String)]) -> Result<()> {
    counts::check_size(source.len())?;
    bound_macros(source, defines)?;
    let mut preprocessor = Preprocessor::new(source);
    for (name, text) in defines {
        let refusal = |_| Error::of(Code::Preprocessor, format_args!("macro `{name}` cannot be defined as `{text}`"));
        preprocessor.add_define(name, text).map_err(refusal)?;
    }
    let (mut tally, mut structs) = (Tally::default(), Definitions::new());
    let (mut name_comes, mut is_in_struct) = (false, false);
    for pp_rs::token::Token { value, location } in preprocessor.take(STEPS as usize).flatten() {
        let token = classify(&value);
        is_in_struct &= token != Token::CloseBrace;
        match value {
            TokenValue::Ident(word) if word == "struct" => name_comes = true,
            TokenValue::Ident(name) if std::mem::take(&mut name_comes) => {
                structs.begin(name, location.start as usize..location.end as usize, true);
                is_in_struct = true;
            }
            TokenValue::Ident(name) if is_in_struct => structs.mention(name, false),
            _ => {}
        }
        tally.add(token).map_err(|error| error.at(span(location)))?;
    }
    structs.check()?;
    tally.finish().map(drop)
}

fn classify(token: &TokenValue) -> Token {
    match token {
        TokenValue::Punct(Punct::LeftParen | Punct::LeftBracket) => Token::Open,
        TokenValue::Punct(Punct::RightParen | Punct::RightBracket) => Token::Close,
        TokenValue::Punct(Punct::LeftBrace) => Token::OpenBrace,
        TokenValue::Punct(Punct::RightBrace) => Token::CloseBrace,
        TokenValue::Punct(Punct::Comma) => Token::Comma,
        TokenValue::Punct(Punct::Semicolon) | TokenValue::Version(_) | TokenValue::Extension(_) => Token::Semicolon,
        TokenValue::Punct(_) => Token::Operator,
        TokenValue::Ident(word) if word == "else" => Token::Else,
        TokenValue::Ident(word) if matches!(&**word, "if" | "for" | "while" | "do") => Token::Control,
        _ => Token::Other,
    }
}

/// What expanding some tokens takes.
#[derive(Clone, Copy, Default)]
struct Cost {
    steps: u64,
    /// How often the tokens of an argument are handled.
    copies: u64,
}

type Tokens<'a> = &'a [&'a str];

#[derive(Default)]
struct Macros<'a> {
    /// The parameters and the text of each definition, whether or not an `#if` passes over it.
    definitions: FxHashMap<&'a str, Vec<(Tokens<'a>, Tokens<'a>)>>,
    costs: FxHashMap<&'a str, Cost>,
}

impl<'a> Macros<'a> {
    fn of_name(&mut self, name: &'a str, depth: usize) -> Result<Cost> {
        if let Some(&known) = self.costs.get(name) {
            return Ok(known);
        }
        let Some(definitions) = self.definitions.remove(name) else { return Ok(Cost::default()) };
        ensure!(depth < limits::NESTING, Limit, "macros nest at most {} deep", limits::NESTING);
        let mut most = Cost::default();
        for (parameters, text) in definitions {
            let Cost { steps, copies } = self.of_text(text, parameters, depth + 1)?;
            most = Cost { steps: most.steps.max(steps), copies: most.copies.max(copies) };
        }
        self.costs.insert(name, most);
        Ok(most)
    }

    fn of_text(&mut self, text: Tokens<'a>, parameters: &[&str], depth: usize) -> Result<Cost> {
        let (mut steps, mut copies) = (0u64, vec![0u64; parameters.len()]);
        // How often a token here is handled, by the brackets around it, and how often one in the next brackets is.
        let (mut factors, mut next) = (vec![1u64], 1);
        for &token in text {
            let factor = factors[factors.len() - 1];
            steps = steps.saturating_add(factor);
            let inside = std::mem::replace(&mut next, 1);
            match (token, parameters.iter().position(|&parameter| parameter == token)) {
                ("(", _) => {
                    ensure!(factors.len() <= DEPTH, Limit, "brackets nest past the limit of {DEPTH}");
                    factors.push(factor.saturating_mul(inside));
                }
                (")", _) => factors.truncate((factors.len() - 1).max(1)),
                (",", _) => {}
                // It may stand for a macro, which is taken to double its arguments.
                (_, Some(index)) => (copies[index], next) = (copies[index].saturating_add(factor), 2),
                (name, None) => {
                    let inner = self.of_name(name, depth)?;
                    (steps, next) = (steps.saturating_add(inner.steps.saturating_mul(factor)), inner.copies.max(1));
                }
            }
        }
        // A macro that ends with another's name hands it its arguments.
        Ok(Cost { steps, copies: copies.into_iter().max().unwrap_or(0).max(next) })
    }
}

/// Words, line ends and single characters, without comments.
fn split(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let until = |found: Option<usize>| found.unwrap_or(rest.len());
            let (length, is_token) = match rest.get(..2) {
                Some("/*") => (until(rest[2..].find("*/").map(|at| at + 4)), false),
                Some("//") => (until(rest.find('\n')), false),
                _ if first.is_whitespace() => (first.len_utf8(), first == '\n'),
                _ => (until(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')).max(first.len_utf8()), true),
            };
            let token;
            (token, rest) = rest.split_at(length);
            if is_token {
                return Some(token);
            }
        }
    })
}

fn bound_macros(source: &str, defines: &[(String, String)]) -> Result<()> {
    let given: String = defines.iter().map(|(name, text)| format!("#define {name} {text}\n")).collect();
    let text = (given + source).replace("\r\n", "\n").replace('\r', "\n").replace("\\\n", "");
    let tokens: Vec<_> = split(&text).take(STEPS as usize + 1).collect();
    ensure!(tokens.len() <= STEPS as usize, Limit, "the shader is longer than the limit of {STEPS} tokens");

    let (mut macros, mut directives, mut code) = (Macros::default(), Vec::new(), Vec::new());
    for line in tokens.split(|&token| token == "\n") {
        match line {
            ["#", "define", name, rest @ ..] => {
                let touches_name = |next: &&str| name.as_bytes().as_ptr_range().end == next.as_ptr();
                let is_function = rest.first().is_some_and(|next| *next == "(" && touches_name(next));
                let end = rest.iter().position(|&token| token == ")").filter(|_| is_function);
                ensure!(end.unwrap_or(0) <= 2 * PARAMETERS, Limit, "macro `{name}` has over {PARAMETERS} parameters");
                macros.definitions.entry(name).or_default().push(rest.split_at(end.map_or(0, |end| end + 1)));
            }
            ["#", rest @ ..] => directives.push(rest),
            _ => code.extend_from_slice(line),
        }
    }
    let mut steps = macros.of_text(&code, &[], 0)?.steps;
    for text in directives {
        let own = macros.of_text(text, &[], 0)?.steps;
        ensure!(own <= DEPTH as u64, Limit, "an `#{}` is longer than the limit of {DEPTH} tokens", text[0]);
        steps = steps.saturating_add(own);
    }
    ensure!(steps <= STEPS, Limit, "the macros can expand past the limit of {STEPS} tokens");
    Ok(())
}
