//! The state of one pass over the tokens: where it is, and what is in scope.

use dixel_ir::{Code as Fault, stack::Stack};
use dixel_preprocessor::{
    Options, limits,
    nearest::nearest,
    report::{Diagnostic, Reports, Result, Warning, fail},
    source::Sources,
    symbol::{Symbol, sym},
    token::{Kind, Span, Token},
};
use dixel_spec::triple::Stage;
use dixel_spirv::Overrides;
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::{
    declarations::{Functions, Shader},
    expressions::Expr,
    layout::{Layouts, MemberSizes},
    open_arrays::OpenArrays,
    passes::{ConstantIds, Hindsight, Passes},
    statements::Body,
    types::Ty,
    writer::{Code, Id, Writer},
};

/// Brackets, statements and `?:` inside each other.
const DEEPEST_NESTING: u32 = 8192;
/// As many as a stack of 1 MB has room for.
const SHALLOW_NESTING: u32 = if cfg!(debug_assertions) { 32 } else { limits::NESTING };

/// What a name stands for.
#[derive(Clone)]
pub enum Entity {
    Value(Expr),
    Type(Ty),
    /// Its declaration had an error, so its uses need none.
    Broken,
}

struct Binding {
    entity: Entity,
    depth: usize,
    span: Span,
}

pub struct Parser<'a> {
    sources: &'a Sources,
    options: &'a Options,
    position: usize,
    nesting: u32,
    stack: Stack,
    pub reports: &'a mut Reports,
    pub stage: Stage,
    pub writer: Writer,
    /// Where instructions go.
    pub code: Code,
    pub body: Body,
    pub shader: Shader<'a>,
    pub functions: Functions<'a>,
    pub layouts: Layouts,
    pub open_arrays: &'a mut OpenArrays,
    pub member_sizes: &'a mut MemberSizes,
    pub constant_ids: &'a mut ConstantIds,
    /// By name, the innermost last.
    bindings: FxHashMap<&'a str, Vec<Binding>>,
    /// The names that each open scope has declared.
    scopes: Vec<Vec<&'a str>>,
    built_in_types: FxHashMap<Symbol, Option<Ty>>,
    /// The name whose declaration is being read.
    pub declaring: Option<(&'a str, Span)>,
}

impl<'a> Parser<'a> {
    pub fn new(
        &Passes { sources, options, stage, has_invariant_outputs, stack, .. }: &Passes<'a>,
        overrides: Overrides<'a>,
        Hindsight { open_arrays, member_sizes, constant_ids }: &'a mut Hindsight,
        reports: &'a mut Reports,
    ) -> Self {
        Self {
            sources,
            options,
            position: 0,
            nesting: 0,
            stack,
            reports,
            stage,
            writer: Writer::new(),
            code: Code::default(),
            body: Body::default(),
            shader: Shader::new(overrides, has_invariant_outputs),
            functions: Functions::default(),
            layouts: Layouts::default(),
            open_arrays,
            member_sizes,
            constant_ids,
            bindings: FxHashMap::default(),
            scopes: vec![Vec::new()],
            built_in_types: FxHashMap::default(),
            declaring: None,
        }
    }

    /// The last token is an end, which is never passed.
    pub fn token(&self, ahead: usize) -> Token {
        self.sources.tokens[(self.position + ahead).min(self.sources.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Symbol {
        self.token(0).symbol
    }

    pub fn text(&self, ahead: usize) -> &'a str {
        &self.sources.symbols[self.token(ahead).symbol]
    }

    pub fn texts(&self, span: Span) -> impl Iterator<Item = &'a str> {
        self.sources
            .tokens
            .get(span.range())
            .unwrap_or_default()
            .iter()
            .map(|token| &self.sources.symbols[token.symbol])
    }

    pub fn here(&self) -> Span {
        Span::at(self.position)
    }

    /// From `start` to the last token that has been passed.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.last())
    }

    pub fn last(&self) -> Span {
        Span::at(self.position.saturating_sub(1))
    }

    /// The last token since `start` that is this name.
    pub fn spelling_since(&self, start: Span, name: &str) -> (&'a str, Span) {
        let text = |position: usize| &self.sources.symbols[self.sources.tokens[position].symbol];
        let position = self.since(start).range().rfind(|&position| text(position) == name).unwrap_or(self.position);
        (text(position), Span::at(position))
    }

    pub fn is_at_end(&self) -> bool {
        self.token(0).kind == Kind::End
    }

    pub fn advance(&mut self) -> Span {
        let span = self.here();
        self.position += usize::from(!self.is_at_end());
        span
    }

    pub fn eat(&mut self, symbol: Symbol) -> bool {
        (self.peek() == symbol).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, symbol: Symbol) -> Result<Span> {
        if self.peek() == symbol {
            Ok(self.advance())
        } else {
            Err(self.unexpected(format_args!("`{}`", &self.sources.symbols[symbol])))
        }
    }

    #[cold]
    pub fn unexpected(&self, wanted: impl std::fmt::Display) -> Diagnostic {
        let found = if self.is_at_end() { "the end of the file".to_owned() } else { format!("`{}`", self.text(0)) };
        Diagnostic::new(format_args!("expected {wanted}, not {found}")).or_code(Fault::Syntax).at(self.here())
    }

    pub fn warn(&mut self, warning: Warning, span: Span, message: impl std::fmt::Display) {
        self.reports.warn(self.options, warning, span, message);
    }

    /// `word` is the name of a qualifier or an attribute.
    pub fn warn_of_ignored(&mut self, word: Span) {
        let name = String::from_iter(self.texts(word));
        self.warn(Warning::IgnoredAttributes, word, format_args!("`{name}` has no meaning here, and is ignored"));
    }

    pub fn name(&mut self) -> Result<(&'a str, Span)> {
        if self.token(0).kind == Kind::Name {
            Ok((self.text(0), self.advance()))
        } else {
            Err(self.unexpected("a name"))
        }
    }

    /// Items with commas between them, and then `close`.
    pub fn list<T>(&mut self, close: Symbol, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.peek() != close || (close != sym::CLOSE_BRACE && !items.is_empty()) {
            items.push(item(self)?);
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        self.expect(close).map(|_| items)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let most = if self.stack == Stack::Large { DEEPEST_NESTING } else { SHALLOW_NESTING };
        if self.nesting >= most {
            let message = format_args!("brackets and statements nest at most {most} deep");
            return Err(Diagnostic::new(message).or_code(Fault::Limit).at(self.here()).fatal());
        }
        self.nesting += 1;
        let outcome = parse(self);
        self.nesting -= 1;
        outcome
    }

    /// Reads a statement or a declaration. After an error in it, goes on with the next.
    pub fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.position;
        let Err(error) = parse(self) else { return Ok(()) };
        self.reports.recover(error)?;
        if let Some((name, span)) = self.declaring.take() {
            _ = self.declare(name, Entity::Broken, span);
        }
        let (failed, mut depth) = (std::mem::replace(&mut self.position, start), 0u32);
        while !self.is_at_end() && (depth > 0 || self.peek() != sym::CLOSE_BRACE || self.position == start) {
            let symbol = self.peek();
            self.advance();
            match symbol {
                sym::OPEN_BRACE | sym::OPEN_PAREN => depth += 1,
                sym::CLOSE_BRACE | sym::CLOSE_PAREN => depth = depth.saturating_sub(1),
                _ => {}
            }
            let has_ended =
                depth == 0 && matches!(symbol, sym::SEMICOLON | sym::CLOSE_BRACE) && self.peek() != sym::ELSE;
            if has_ended && self.position > failed {
                break;
            }
        }
        if self.is_at_end() { Err(Diagnostic::repeated().fatal()) } else { Ok(()) }
    }

    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.here();
        self.scopes.push(Vec::new());
        let outcome = self.nested(parse);
        for name in self.scopes.pop().unwrap_or_default() {
            self.bindings.get_mut(name).and_then(Vec::pop);
        }
        self.body.blocks.push(self.since(start).into());
        outcome
    }

    pub fn is_global(&self) -> bool {
        self.scopes.len() == 1
    }

    pub fn declare(&mut self, name: &'a str, entity: Entity, span: Span) -> Result<()> {
        let (depth, earlier) = (self.scopes.len(), self.bindings.entry(name).or_default());
        if let Some(other) = earlier.last().filter(|other| other.depth == depth) {
            return Err(Diagnostic::new(format_args!("`{name}` is declared already"))
                .at(span)
                .related(other.span, "first here"));
        }
        earlier.push(Binding { entity, depth, span });
        self.scopes[depth - 1].push(name);
        self.declaring = None;
        Ok(())
    }

    /// Changes what a declared name stands for.
    pub fn rebind(&mut self, name: &str, entity: Entity) {
        if let Some(binding) = self.bindings.get_mut(name).and_then(|all| all.last_mut()) {
            binding.entity = entity;
        }
    }

    pub fn look_up(&self, name: &str) -> Option<&Entity> {
        self.bindings.get(name)?.last().map(|binding| &binding.entity)
    }

    pub fn look_up_in_scope(&self, name: &str) -> Option<&Entity> {
        let binding = self.bindings.get(name)?.last()?;
        (binding.depth == self.scopes.len()).then_some(&binding.entity)
    }

    /// The type that a token names.
    pub fn type_at(&mut self, ahead: usize) -> Option<Ty> {
        let (token, name) = (self.token(ahead), self.text(ahead));
        match self.look_up(name) {
            _ if token.kind != Kind::Name => None,
            Some(Entity::Type(ty)) => Some(ty.clone()),
            Some(_) => None,
            None => self.built_in_types.entry(token.symbol).or_insert_with(|| Ty::built_in(name)).clone(),
        }
    }

    pub fn undeclared<T>(
        &self,
        what: &str,
        name: &str,
        span: Span,
        others: impl IntoIterator<Item = &'a str>,
    ) -> Result<T> {
        let declared = self.bindings.iter().filter(|(_, all)| !all.is_empty()).map(|(&name, _)| name);
        match nearest(name, declared.chain(others)) {
            _ if matches!(self.look_up(name), Some(Entity::Broken)) => Err(Diagnostic::repeated()),
            Some(near) => fail!(span, Undeclared, "there is no {what} `{name}`; did you mean `{near}`?"),
            None => fail!(span, Undeclared, "there is no {what} `{name}`"),
        }
    }

    /// Gives the instructions that `parse` writes, and does not put them in.
    pub fn captured<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Code)> {
        let outer = std::mem::take(&mut self.code);
        let outcome = parse(self);
        let code = std::mem::replace(&mut self.code, outer);
        outcome.map(|outcome| (outcome, code))
    }

    /// An instruction with a result.
    pub fn emit(&mut self, span: Span, op: Op, ty: &Ty, operands: &[u32]) -> Id {
        let (ty, id) = (self.writer.ty(ty), self.writer.id());
        self.code.at(span).put(op, &[&[ty, id], operands].concat());
        id
    }

    pub fn labels<const N: usize>(&mut self) -> [Id; N] {
        std::array::from_fn(|_| self.writer.id())
    }

    /// Ends the current block, and starts another.
    pub fn end_block(&mut self, span: Span, op: Op, operands: &[u32], next: Id) {
        self.code.at(span).put(op, operands);
        self.code.put(Op::Label, &[next]);
    }
}
