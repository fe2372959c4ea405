//! Lines that start with `#`.

use super::{Dialect, Preprocessor};
use crate::{
    literal::unquote,
    report::{Level, Result, Setting, Warning},
    symbol::sym,
    token::{Kind, Orientation, Token},
};

#[derive(Clone)]
pub struct Conditional {
    pub directive: Token,
    was_taken: bool,
    has_else: bool,
}

impl Preprocessor<'_, '_> {
    pub(super) fn token_in_line(&mut self) -> Option<Token> {
        self.current.lexer.token_in_line(&mut self.sources.symbols)
    }

    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        let mut line = std::mem::take(&mut self.spare_line);
        line.clear();
        while let Some(token) = self.token_in_line() {
            line.push(token);
        }
        line
    }

    pub(super) fn macro_name(&mut self, directive: Option<Token>) -> Result<Token> {
        match (self.token_in_line(), directive) {
            (Some(name), _) if name.kind == Kind::Name && name.symbol != sym::DEFINED => Ok(name),
            (Some(place), _) | (None, Some(place)) => Err(self.error(place, "expected the name of a macro")),
            (None, None) => Err(crate::report::Diagnostic::new("a definition on the command line has no name")),
        }
    }

    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Token) -> Result<()> {
        let Some(name) = self.token_in_line() else { return Ok(()) };
        match self.text(name) {
            "define" => self.define(Some(name))?,
            "undef" => {
                let name = self.macro_name(Some(name))?;
                self.macros.undefine(name.symbol);
            }
            "include" => return self.include(name),
            "if" | "ifdef" | "ifndef" => {
                let was_taken = self.holds(name)?;
                self.conditionals.push(Conditional { directive: name, was_taken, has_else: false });
                if !was_taken {
                    return self.skip_groups();
                }
            }
            "elif" | "else" | "endif" => {
                if !self.next_group(name)? {
                    return self.skip_groups();
                }
            }
            "line" if self.options.ignores_line_directives => {}
            "line" => self.line(name, None)?,
            _ if name.kind == Kind::Number => self.line(hash, Some(name))?,
            "error" => {
                let message = format!("#error {}", self.current.lexer.skip_line());
                return Err(self.error(name, message));
            }
            "warning" => {
                let message = self.current.lexer.skip_line().to_owned();
                self.warn(Warning::User, name, message);
            }
            "pragma" => {
                let line = self.rest_of_line();
                self.pragma(&line)?;
                if self.dialect == Dialect::Glsl && line.first().is_some_and(|&first| self.text(first) == "STDGL") {
                    self.declarations.push(line);
                }
            }
            "version" | "extension" if self.dialect == Dialect::Glsl => return self.declaration(name),
            unknown => {
                let message = format!("there is no directive `#{unknown}`");
                return Err(self.error(name, message));
            }
        }
        self.current.lexer.skip_line();
        Ok(())
    }

    fn declaration(&mut self, directive: Token) -> Result<()> {
        let line = [vec![directive], self.rest_of_line()].concat();
        let words: Vec<_> = line.iter().map(|&token| self.text(token)).collect();
        let macros = match words[..] {
            ["version", number, "es"] => vec![format!("__VERSION__ {number}"), "GL_ES 1".to_owned()],
            ["version", number, ..] => vec![format!("__VERSION__ {number}"), "GL_core_profile 1".to_owned()],
            _ => Vec::new(),
        };
        for definition in macros {
            let lexer = self.lexer(dixel_ir::SourceFile::new("<built in>", definition), None)?;
            let file = std::mem::replace(&mut self.current.lexer, lexer);
            self.define(None)?;
            self.current.lexer = file;
        }
        self.pragmas
            .push((self.sources.tokens.len(), line.iter().map(|&it| self.text(it)).collect::<Vec<_>>().join(" ")));
        self.declarations.push(line);
        Ok(())
    }

    fn holds(&mut self, directive: Token) -> Result<bool> {
        let wants_defined = match self.text(directive) {
            "ifdef" => true,
            "ifndef" => false,
            _ => return self.condition(directive),
        };
        let name = self.macro_name(Some(directive))?;
        Ok(self.macros.is_defined(name.symbol) == wants_defined)
    }

    /// Follows an `#elif`, `#else` or `#endif`, and tells whether the text after it is read.
    fn next_group(&mut self, directive: Token) -> Result<bool> {
        let open = (self.conditionals.len() > self.current.outer_conditionals).then(|| self.conditionals.pop());
        let Some(open) = open.flatten() else {
            let message = format!("this `#{}` has no `#if`", self.text(directive));
            return Err(self.error(directive, message));
        };
        if self.text(directive) == "endif" {
            return Ok(true);
        }
        if open.has_else {
            return Err(self.error(directive, "the conditional has had its `#else`"));
        }
        let has_else = directive.symbol == sym::ELSE;
        let is_taken = !open.was_taken && (has_else || self.condition(directive)?);
        self.conditionals.push(Conditional { was_taken: open.was_taken || is_taken, has_else, ..open });
        Ok(is_taken)
    }

    fn skip_groups(&mut self) -> Result<()> {
        let mut depth = 0usize;
        while self.current.lexer.skip_to_directive() {
            let Some(name) = self.token_in_line() else { continue };
            let starts_group = depth == 0 && matches!(self.text(name), "elif" | "else" | "endif");
            match self.text(name) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                _ => {}
            }
            if starts_group && self.next_group(name)? {
                break;
            }
        }
        self.current.lexer.skip_line();
        Ok(())
    }

    /// `number` is that of a line marker, which has no word `line`.
    fn line(&mut self, directive: Token, number: Option<Token>) -> Result<()> {
        let line: Vec<_> = number.into_iter().chain(self.rest_of_line()).collect();
        let tokens = self.expanded(&line)?;
        let number = tokens.first().and_then(|&first| self.text(first).parse::<u32>().ok());
        // GLSL numbers its sources.
        let names_source =
            |token: &Token| token.kind == Kind::String || (token.kind, self.dialect) == (Kind::Number, Dialect::Glsl);
        let Some(number) = number.filter(|_| tokens.get(1).is_none_or(names_source)) else {
            return Err(self.error(directive, "expected a line number, and perhaps a \"file\""));
        };
        let name = tokens.get(1).map(|&name| match name.kind {
            Kind::String => unquote(self.text(name)).into(),
            _ => self.text(name).into(),
        });
        let position = self.current.lexer.position();
        let index = self.sources.inclusion_index(position);
        let marks = &mut self.sources.inclusions[index].line_marks;
        marks.push((position, number as usize, name.or_else(|| marks.last()?.2.clone())));
        Ok(())
    }

    pub(super) fn pragma(&mut self, line: &[Token]) -> Result<()> {
        let (words, here): (Vec<_>, _) =
            (line.iter().map(|token| &self.sources.symbols[token.symbol]).collect(), self.sources.tokens.len());
        let set = |group: &str, level| Some(Setting::Set(unquote(group).strip_prefix("-W")?.to_owned(), level));
        let setting = match words[..] {
            ["once"] => {
                self.files.read_only_once(&self.current.lexer.text.path);
                return Ok(());
            }
            [change @ ("push_macro" | "pop_macro"), "(", name, ")"] => {
                let (is_push, name) = (change == "push_macro", unquote(name).into_owned());
                let name = self.sources.symbols.intern(&name);
                if is_push {
                    self.macros.save(name)
                } else {
                    self.macros.restore(name)
                }
                return Ok(());
            }
            ["dxc" | "clang", "diagnostic", "push"] => Some(Setting::Push),
            ["dxc" | "clang", "diagnostic", "pop"] => Some(Setting::Pop),
            ["dxc" | "clang", "diagnostic", "ignored", group] => set(group, Level::Ignored),
            ["dxc" | "clang", "diagnostic", "warning", group] => set(group, Level::Warning),
            ["dxc" | "clang", "diagnostic", "error" | "fatal", group] => set(group, Level::Error),
            _ => None,
        };
        self.pragmas.push((here, format!("pragma {}", words.join(" "))));
        let problem = match words[..] {
            ["pack_matrix", "(", order @ ("row_major" | "column_major"), ")", ..] => {
                self.packing =
                    Some(if order == "row_major" { Orientation::RowMajor } else { Orientation::ColumnMajor });
                None
            }
            ["pack_matrix", ..] => Some("expected `(row_major)` or `(column_major)`"),
            ["dxc", "diagnostic", ..] if setting.is_none() => {
                Some("expected `push`, `pop`, or `ignored`, `warning` or `error` with a \"-Wname\"")
            }
            _ => None,
        };
        self.reports.settings.extend(setting.map(|setting| (here, setting)));
        if let Some(problem) = problem {
            self.warn(Warning::IgnoredPragmas, line[0], format_args!("this pragma is ignored: {problem}"));
        }
        Ok(())
    }
}
