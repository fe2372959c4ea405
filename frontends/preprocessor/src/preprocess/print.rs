//! Preprocessed tokens as text that compiles to the same shader.

use std::fmt::Write;

use super::{Preprocessor, spelling};
use crate::{
    literal::quote,
    token::{Kind, Marks},
};

pub fn print(Preprocessor { sources, pragmas, .. }: &Preprocessor) -> String {
    const MOST_BLANK_LINES: usize = 8;
    let (mut out, mut pragmas) = (String::new(), pragmas.iter().peekable());
    let (mut place, mut previous): (Option<(String, usize)>, _) = (None, "");
    for (index, &token) in sources.tokens.iter().enumerate() {
        while let Some((_, pragma)) = pragmas.next_if(|(before, _)| *before <= index) {
            _ = write!(out, "\n#{pragma}");
            place = None;
        }
        let text = &sources.symbols[token.symbol];
        if token.kind == Kind::End {
            break;
        } else if token.marks.contains(Marks::STARTS_LINE) || place.is_none() {
            let dixel_ir::Point { file, line, .. } = sources.presumed(sources.outermost(token));
            match place
                .filter(|(last_file, last)| *last_file == file && (last + 1..last + MOST_BLANK_LINES).contains(&line))
            {
                Some((_, last)) => out += &"\n".repeat(line - last),
                None => _ = write!(out, "\n#line {line} {}\n", quote(&file)),
            }
            place = Some((file.into_owned(), line));
        } else {
            let joined = [previous, text].concat();
            let would_join = spelling::measure(&joined).1 > previous.len() || previous == "/";
            out += if token.marks.contains(Marks::AFTER_SPACE) || would_join { " " } else { "" };
        }
        out += text;
        previous = text;
    }
    out.trim_start().to_owned() + "\n"
}
