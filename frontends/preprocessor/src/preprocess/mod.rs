//! The C preprocessor: files in, one vector of tokens out.

mod condition;
mod directives;
mod expansion;
mod includes;
mod letter_case;
mod lexer;
mod macros;
mod paths;
mod preamble;
mod print;
mod spelling;
mod window;

use std::{io, path::Path, sync::Arc};

use dixel_ir::{Code, SourceFile};
pub use includes::{Files, decode};
use lexer::Lexer;
use preamble::Recording;
pub use preamble::{Answers, Preamble};
pub use print::print;

use crate::{
    Options, limits,
    report::{Diagnostic, Reports, Result, Warning},
    source::{Inclusion, Position, Sources},
    symbol::sym,
    token::{Kind, Marks, Orientation, Token},
};

/// Reads a file for `#include`. `NotFound` makes the search go on.
pub type Open<'a> = dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Hlsl,
    Glsl,
}

/// A file that is being read.
struct Frame {
    lexer: Lexer,
    /// How many conditionals were open when it was entered.
    outer_conditionals: usize,
}

pub struct Preprocessor<'a, 'b> {
    options: &'a Options,
    sources: &'a mut Sources,
    reports: &'a mut Reports,
    files: &'a mut Files,
    open: &'a mut Open<'b>,
    current: Frame,
    includers: Vec<Frame>,
    conditionals: Vec<directives::Conditional>,
    macros: macros::Macros,
    /// Tokens to read before the file's, the next one last.
    pending: Vec<Token>,
    /// The file's next token, if the lexer has given it already.
    read_ahead: Option<Token>,
    /// Memory for the next directive's tokens.
    spare_line: Vec<Token>,
    /// And for the next expansion's.
    spare_expansion: Vec<Token>,
    packing: Option<Orientation>,
    /// The pragmas and other directives that preprocessed text must keep, after the number of tokens before each.
    pragmas: Vec<(usize, String)>,
    depth: u32,
    is_in_arguments: bool,
    wants_preamble: bool,
    recording: Option<Recording>,
    pub preamble: Option<Preamble>,
    /// The size of an earlier text of the shader that is still among the sources, and counts towards no limit.
    replaced_bytes: Option<usize>,
    dialect: Dialect,
    /// GLSL's `#version`, and each `#extension` and `#pragma STDGL`, with the rest of its line.
    pub declarations: Vec<Vec<Token>>,
}

impl<'a, 'b> Preprocessor<'a, 'b> {
    pub fn new(
        options: &'a Options,
        sources: &'a mut Sources,
        reports: &'a mut Reports,
        files: &'a mut Files,
        open: &'a mut Open<'b>,
    ) -> Self {
        let lexer = Lexer::new(SourceFile::new("", String::new()), Position::default());
        Self {
            options,
            sources,
            reports,
            files,
            open,
            current: Frame { lexer, outer_conditionals: 0 },
            includers: Vec::new(),
            conditionals: Vec::new(),
            macros: macros::Macros::default(),
            pending: Vec::new(),
            read_ahead: None,
            spare_line: Vec::new(),
            spare_expansion: Vec::new(),
            packing: None,
            pragmas: Vec::new(),
            depth: 0,
            is_in_arguments: false,
            wants_preamble: false,
            recording: None,
            preamble: None,
            replaced_bytes: None,
            dialect: Dialect::Hlsl,
            declarations: Vec::new(),
        }
    }

    /// Fills the sources' tokens. The last one is an end.
    pub fn run(&mut self, dialect: Dialect, predefined: String, path: &Path, bytes: &[u8]) -> Result<()> {
        self.dialect = dialect;
        self.sources.renew();
        self.current.lexer = self.lexer(SourceFile::new("<built in>", predefined), None)?;
        self.next()?;
        for (name, value) in &self.options.defines {
            let line = [name, " ", value].concat().replace(['\n', '\r'], " ");
            self.current.lexer = self.lexer(SourceFile::new("<command line>", line), None)?;
            self.define(None)?;
        }
        let text = self.files.add(path, bytes.into())?;
        self.sources.tokens.reserve((text.contents.len() / 4).min(limits::TOKENS));
        self.recording = self.wants_preamble.then(|| Recording::of(&text.contents)).flatten();
        self.current.lexer = self.lexer(text, None)?;
        self.read_to_end()
    }

    fn read_to_end(&mut self) -> Result<()> {
        loop {
            self.copy_plain_tokens();
            let token = self.next()?;
            if self.sources.tokens.len() >= limits::TOKENS {
                return Err(self.past_limit(token, format_args!("the shader has more than {} tokens", limits::TOKENS)));
            }
            self.sources.tokens.push(Token { packing: self.packing, ..token });
            if token.kind == Kind::End {
                return Ok(());
            }
        }
    }

    /// Takes tokens as they are, until one needs more. This loop is where most of the time goes.
    fn copy_plain_tokens(&mut self) {
        let Self { current: Frame { lexer, .. }, sources: Sources { symbols, tokens, .. }, macros, .. } = self;
        while tokens.len() < limits::TOKENS {
            let Some(&token) = self.pending.last() else {
                let needs_more = |symbol| matches!(symbol, sym::HASH | sym::EMPTY) || macros.is_defined(symbol);
                self.read_ahead = lexer.copy_tokens(symbols, tokens, self.packing, needs_more);
                return;
            };
            match token.kind {
                Kind::EndOfMacro => macros.leave(token.symbol),
                _ if token.kind == Kind::End || macros.is_defined(token.symbol) => return,
                _ => tokens.push(Token { packing: self.packing, ..token }),
            }
            self.pending.pop();
        }
    }

    /// The text that a macro gives, quoted or bare, once the shader has been read. `None` if there is no such macro.
    pub fn text_of_macro(&mut self, name: &str) -> Result<Option<String>> {
        let call = self.scratch_tokens(name.to_owned())?;
        let tokens = self.expanded(&call)?;
        if let [only] = tokens[..]
            && self.text(only) == name
        {
            return Ok(None);
        }
        let piece = |&token: &Token| match token.kind {
            Kind::String => crate::literal::unquote(self.text(token)),
            _ if token.marks.contains(Marks::AFTER_SPACE) => format!(" {}", self.text(token)).into(),
            _ => self.text(token).into(),
        };
        Ok(Some(tokens.iter().map(piece).collect()))
    }

    fn lexer(&mut self, text: Arc<SourceFile>, included_at: Option<Position>) -> Result<Lexer> {
        let start = self.sources.end();
        if start.0 as usize + text.contents.len() > limits::TEXT_BYTES + self.replaced_bytes.unwrap_or(0) {
            return Err(includes::too_much_text());
        }
        if self.sources.inclusions.len() >= limits::TEXTS + usize::from(self.replaced_bytes.is_some()) {
            return Err(Diagnostic::new(format_args!("the shader includes more than {} files", limits::TEXTS))
                .or_code(Code::Limit));
        }
        self.sources.inclusions.push(Inclusion { text: text.clone(), start, included_at, line_marks: Vec::new() });
        Ok(Lexer::new(text, start))
    }

    fn scratch_tokens(&mut self, line: String) -> Result<Vec<Token>> {
        let mut lexer = self.lexer(SourceFile::new("<macro>", line), None)?;
        Ok(std::iter::from_fn(|| lexer.token_in_line(&mut self.sources.symbols)).collect())
    }

    fn file_token(&mut self) -> Token {
        self.read_ahead.take().unwrap_or_else(|| self.current.lexer.token(&mut self.sources.symbols))
    }

    /// The next token, with no macro expanded.
    #[inline]
    fn next_raw(&mut self) -> Result<Token> {
        loop {
            match self.pending.pop() {
                Some(token) if token.kind == Kind::EndOfMacro => {
                    self.macros.leave(token.symbol);
                    continue;
                }
                Some(token) => return Ok(token),
                None => match self.file_token() {
                    hash @ Token { symbol: sym::HASH, marks, .. } if marks.contains(Marks::STARTS_LINE) => {
                        self.directive(hash)?
                    }
                    token if token.kind != Kind::End || !self.leave_file(token)? => return Ok(token),
                    _ => {}
                },
            }
            self.pass_boundary();
        }
    }

    #[inline]
    fn next(&mut self) -> Result<Token> {
        loop {
            let mut token = self.next_raw()?;
            if !self.macros.is_defined(token.symbol) || !self.expand(&mut token)? {
                return Ok(token);
            }
        }
    }

    /// Goes back to the includer, if there is one.
    fn leave_file(&mut self, end: Token) -> Result<bool> {
        if let Some(position) = self.current.lexer.open_comment {
            return Err(self.error(Token { position, symbol: sym::SLASH, ..end }, "this comment has no end"));
        }
        if let Some(open) = self.conditionals.get(self.current.outer_conditionals) {
            return Err(self.error(open.directive, "this conditional has no `#endif`"));
        }
        Ok(self.includers.pop().map(|includer| self.current = includer).is_some())
    }

    fn text(&self, token: Token) -> &str {
        &self.sources.symbols[token.symbol]
    }

    /// An error at a token that will never be parsed, since the preprocessor's errors end the run.
    #[cold]
    fn error(&mut self, token: Token, message: impl std::fmt::Display) -> Diagnostic {
        self.place(Diagnostic::new(message), token)
    }

    #[cold]
    fn past_limit(&mut self, token: Token, message: impl std::fmt::Display) -> Diagnostic {
        self.error(token, message).or_code(Code::Limit)
    }

    fn place(&mut self, diagnostic: Diagnostic, token: Token) -> Diagnostic {
        diagnostic.at(self.sources.keep_aside(token))
    }

    fn warn(&mut self, warning: Warning, token: Token, message: impl std::fmt::Display) {
        let span = self.sources.keep_aside(token);
        self.reports.warn(self.options, warning, span, message);
    }
}
