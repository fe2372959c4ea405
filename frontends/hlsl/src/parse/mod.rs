//! The parser. As in C++, it must know which names are types, so it has each construct checked as soon as it is read.
//!
//! Templates, and the bodies of methods, are kept as positions among the tokens and read when they are needed.

mod annotations;
mod attributes;
mod calls;
mod declarations;
mod deduction;
mod defaults;
mod expressions;
mod function_instances;
mod functions;
mod instances;
mod outside_members;
mod paths;
mod pause;
mod payloads;
mod statements;
mod structs;
mod templates;
mod types;

use dixel_ir::Code;
pub use pause::{Paused, Plan};
use rustc_hash::FxHashMap;

use crate::{
    arena::Arena,
    check::{Checked, Checker, ScopeId, ScopeKind, TemplateArgument, TemplateId},
    limits,
    report::{Diagnostic, Result},
    symbol::{Symbol, sym},
    token::{Kind, Marks, Span, Token},
    tree::{ExprId, FunctionId},
    types::StructId,
};

/// The place of the next token.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cursor {
    at: usize,
    /// The token's symbol, or `>` once half of a `>>` has been taken.
    next: Symbol,
}

struct Parser<'a> {
    check: Checker<'a>,
    tokens: &'a [Token],
    cursor: Cursor,
    depth: u32,
    reread_tokens: usize,
    /// Whether `>` ends an expression.
    is_in_angles: bool,
    templates: Arena<TemplateId, templates::Template>,
    /// The template and arguments that each struct instance came from.
    origins: FxHashMap<StructId, (TemplateId, Vec<TemplateArgument>)>,
    unread_bodies: FxHashMap<FunctionId, functions::UnreadBody>,
    /// By its placeholder, where a default argument starts.
    unread_defaults: FxHashMap<ExprId, (Cursor, ScopeId)>,
    /// Functions whose bodies must be read once the current declaration ends, with where each was called.
    wanted: Vec<(FunctionId, Option<Span>)>,
    /// What asked for the template instance that is being read.
    instance_site: Option<Span>,
    /// The depth at which the outermost of the instances that are being made was asked for.
    outermost_instance: Option<u32>,
    /// An instance that lies too deep among others. It is made once they have been abandoned.
    postponed: Option<instances::Request>,
    /// The local variable whose initialiser is being read.
    newcomer: Option<declarations::Newcomer>,
}

pub fn parse(check: Checker, plan: Plan) -> Result<Checked> {
    let tokens = check.tokens;
    let (templates, origins, unread_bodies, wanted) = Default::default();
    let cursor = Cursor { at: 0, next: tokens[0].symbol };
    let mut parser = Parser {
        check,
        tokens,
        cursor,
        depth: 0,
        reread_tokens: 0,
        is_in_angles: false,
        templates,
        origins,
        unread_bodies,
        unread_defaults: FxHashMap::default(),
        wanted,
        instance_site: None,
        outermost_instance: None,
        postponed: None,
        newcomer: None,
    };
    match plan {
        Plan::Whole => {}
        Plan::PauseAt(token, copy) => {
            let first_report = parser.check.reports.all.len();
            parser.declarations_before(token)?;
            let paused = (parser.cursor.at == token).then(|| parser.pause(first_report)).flatten();
            *copy = paused.map(|paused| (paused, parser.check.symbols.clone()));
        }
        Plan::Resume(paused) => parser.resume(paused),
    }
    parser.declarations_before(tokens.len())?;
    parser.read_late_bodies()?;
    Ok(parser.check.finish())
}

impl Parser<'_> {
    #[inline]
    fn peek(&self) -> Symbol {
        self.cursor.next
    }

    #[inline]
    fn token(&self, ahead: usize) -> &Token {
        &self.tokens[(self.cursor.at + ahead).min(self.tokens.len() - 1)]
    }

    fn is_at_end(&self) -> bool {
        self.cursor.at + 1 == self.tokens.len()
    }

    #[inline]
    fn is_at_name(&self) -> bool {
        self.token(0).kind == Kind::Name && !self.peek().is_keyword()
    }

    #[inline]
    fn here(&self) -> Span {
        Span::at(self.cursor.at)
    }

    fn previous(&self) -> Span {
        Span::at(self.cursor.at.saturating_sub(1))
    }

    fn is_in_template(&self) -> bool {
        self.check.scopes.chain(self.check.scope).any(|scope| self.check.scopes.kind(scope) == ScopeKind::Template)
    }

    /// From `start` to the last token that was taken.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    #[inline]
    fn advance(&mut self) -> Symbol {
        let (taken, at) = (self.peek(), (self.cursor.at + 1).min(self.tokens.len() - 1));
        self.cursor = Cursor { at, next: self.tokens[at].symbol };
        taken
    }

    #[inline]
    fn eat(&mut self, symbol: Symbol) -> bool {
        self.peek() == symbol && { self.advance() == symbol }
    }

    #[inline]
    fn expect(&mut self, symbol: Symbol) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { self.do_without(symbol) }
    }

    /// A `;` that is missing at the end of a line is reported and then assumed, so that the next line is still read.
    #[cold]
    fn do_without(&mut self, symbol: Symbol) -> Result<()> {
        let error = self.lacking(symbol);
        let is_on_next_line = self.token(0).kind == Kind::Name && self.token(0).marks.contains(Marks::STARTS_LINE);
        if symbol == sym::SEMICOLON && is_on_next_line { self.check.reports.recover(error) } else { Err(error) }
    }

    #[cold]
    fn lacking(&self, symbol: Symbol) -> Diagnostic {
        if symbol != sym::SEMICOLON || self.token(0).kind == Kind::Stray || self.peek() == sym::ARROW {
            return self.unexpected(&format!("`{}`", self.check.text(symbol)));
        }
        let last = self.cursor.at.saturating_sub(1);
        Diagnostic::new(format_args!("expected `;` after `{}`", self.check.text(self.tokens[last].symbol)))
            .or_code(Code::Syntax)
            .at(Span::at(last))
    }

    fn eat_closing_angle(&mut self) -> bool {
        if self.peek() == sym::SHR {
            self.cursor.next = sym::GREATER;
            return true;
        }
        self.eat(sym::GREATER)
    }

    fn name(&mut self) -> Result<(Symbol, Span)> {
        let span = self.here();
        if self.is_at_name() { Ok((self.advance(), span)) } else { Err(self.unexpected("a name")) }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let text = self.check.text(self.peek());
        let message = match self.token(0).kind {
            Kind::End => format!("expected {wanted}, but the file ends"),
            Kind::Stray if text == "\"" || text == "'" => "this quote is not closed on its line".to_owned(),
            Kind::Stray if text == "\0" || text == "\u{fffd}" => {
                "this is not UTF-8 text; save the file as UTF-8, or as UTF-16 with a byte order mark".to_owned()
            }
            Kind::Stray => format!("the character {text:?} has no meaning here"),
            _ if self.peek() == sym::ARROW => "HLSL has no pointers; use `.`".to_owned(),
            _ => format!("expected {wanted}, found `{text}`"),
        };
        Diagnostic::new(message).or_code(Code::Syntax).at(self.here())
    }

    /// Reads something that may hold more of its own kind.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(Diagnostic::new(format_args!("this nests more than {} deep", limits::NESTING))
                .or_code(Code::Limit)
                .at(self.here())
                .fatal());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Goes back, to read tokens another way.
    fn rewind(&mut self, to: Cursor) -> Result<()> {
        self.reread_tokens += self.cursor.at.saturating_sub(to.at);
        self.cursor = to;
        if self.reread_tokens > limits::TEMPLATE_TOKENS + self.tokens.len() {
            let error =
                Diagnostic::new(format_args!("templates expand to more than {} tokens", limits::TEMPLATE_TOKENS));
            return Err(error.or_code(Code::Limit).at(self.here()).fatal());
        }
        Ok(())
    }

    /// Reads tokens elsewhere, in their own scope, and comes back.
    fn detour<T>(&mut self, start: Cursor, scope: ScopeId, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let saved = (self.cursor, self.check.scope, self.is_in_angles);
        (self.cursor, self.check.scope, self.is_in_angles) = (start, scope, false);
        let result = self.nested(read);
        let counted = self.rewind(start);
        (self.cursor, self.check.scope, self.is_in_angles) = saved;
        counted.and(result)
    }

    /// Skips a token, or all that lies between a bracket and its partner.
    fn skip_balanced(&mut self) -> Result<()> {
        let (start, mut depth) = (self.here(), 0usize);
        loop {
            if self.is_at_end() {
                let error = if depth > 0 {
                    Diagnostic::new("this bracket is not closed").at(start)
                } else {
                    self.unexpected("more")
                };
                return Err(error.fatal());
            }
            match self.advance() {
                sym::OPEN_PAREN | sym::OPEN_BRACKET | sym::OPEN_BRACE => depth += 1,
                sym::CLOSE_PAREN | sym::CLOSE_BRACKET | sym::CLOSE_BRACE => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Skips to the end of a declaration or statement, and tells whether that was a block.
    fn skip_item(&mut self) -> Result<bool> {
        while !matches!(self.peek(), sym::CLOSE_BRACE | sym::EMPTY) && !self.eat(sym::SEMICOLON) {
            let is_block =
                self.peek() == sym::OPEN_BRACE && self.tokens[self.cursor.at.saturating_sub(1)].symbol != sym::ASSIGN;
            self.skip_balanced()?;
            if is_block {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads one declaration or statement. After an error it is skipped, so that the rest can be checked.
    #[inline]
    fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (start, scope, regions) = (self.cursor, self.check.scope, self.check.region_depth());
        let Err(error) = read(self) else { return Ok(()) };
        (self.check.scope, self.is_in_angles) = (scope, false);
        self.check.end_regions(regions, self.here());
        self.recover(error, start)
    }

    #[cold]
    fn recover(&mut self, error: Diagnostic, start: Cursor) -> Result<()> {
        let mut error = error.at(self.here());
        if error.is_unsupported() && self.check.is_in_function() {
            return Err(error);
        }
        if let Some(name) = error.unknown_name().and_then(|unknown| self.check.suggestion(unknown)) {
            error = error.note(format_args!("did you mean `{name}`?"));
        }
        let error = self
            .instance_site
            .filter(|_| !error.is_fatal())
            .into_iter()
            .fold(error, |error, site| error.related(site, "in the template instance used here"));
        self.check.reports.recover(error)?;
        self.cursor = start;
        // `Type name` declares a name, whatever else is wrong.
        let words = self.tokens[start.at..].iter().take_while(|token| token.kind == Kind::Name).count();
        if words > 1 && !matches!(start.next, sym::RETURN | sym::CASE | sym::ELSE | sym::DO) {
            self.check.declare_broken(self.token(words - 1).symbol, Span::at(start.at + words - 1));
        }
        let skipped = self.skip_item().and_then(|mut was_block| {
            while self.peek() == sym::ELSE || (was_block && start.next == sym::DO) {
                was_block = self.skip_item()?;
            }
            Ok(())
        });
        if self.cursor == start {
            self.advance();
        }
        skipped.map_err(|_| Diagnostic::repeated().fatal())
    }

    /// Reads items separated by commas, up to and including a closing bracket.
    fn separated<T>(&mut self, close: Symbol, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each_separated(close, |this| item(this).map(|item| items.push(item)))?;
        Ok(items)
    }

    fn each_separated(&mut self, close: Symbol, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let (mut is_first, was_in_angles) = (true, std::mem::take(&mut self.is_in_angles));
        while !self.eat(close) {
            if !is_first && !self.eat(sym::COMMA) {
                return Err(self.unexpected(&format!("`,` or `{}`", self.check.text(close))));
            }
            if !is_first && close == sym::CLOSE_BRACE && self.eat(close) {
                break;
            }
            item(self)?;
            is_first = false;
        }
        self.is_in_angles = was_in_angles;
        Ok(())
    }
}
