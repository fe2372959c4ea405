//! Defining and expanding macros.

use smallvec::{SmallVec, smallvec};

use super::{Preprocessor, lexer};
use crate::{
    arena::{Few, List, Pool},
    limits,
    literal::{quote, unquote},
    report::{Result, Warning},
    symbol::{Symbol, sym},
    token::{Kind, Marks, Token},
};

#[derive(Clone, Copy)]
struct Macro {
    /// `None` unless it is like a function.
    parameters: Option<u16>,
    is_variadic: bool,
    has_paste: bool,
    body: List<Token>,
}

#[derive(Clone, Copy, Default)]
enum Meaning {
    #[default]
    None,
    BuiltIn,
    Defined(Macro),
}

pub struct Macros {
    /// By symbol: what it means, and whether it is being expanded.
    slots: Vec<(Meaning, bool)>,
    bodies: Pool<Token>,
    saved: Vec<(Symbol, Meaning)>,
    counter: u32,
    copied_tokens: usize,
}

impl Default for Macros {
    fn default() -> Self {
        let mut macros =
            Self { slots: Vec::new(), bodies: Pool::default(), saved: Vec::new(), counter: 0, copied_tokens: 0 };
        for name in [sym::FILE_MACRO, sym::LINE_MACRO, sym::COUNTER_MACRO, sym::PRAGMA, sym::HAS_INCLUDE] {
            macros.slot(name).0 = Meaning::BuiltIn;
        }
        macros
    }
}

impl Macros {
    fn slot(&mut self, name: Symbol) -> &mut (Meaning, bool) {
        if name.index() >= self.slots.len() {
            self.slots.resize(2 * name.index() + 1, Default::default());
        }
        &mut self.slots[name.index()]
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.slots.get(name.index()).is_some_and(|slot| !matches!(slot.0, Meaning::None))
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.slot(name).0 = Meaning::None;
    }

    pub fn leave(&mut self, name: Symbol) {
        self.slot(name).1 = false;
    }

    pub fn save(&mut self, name: Symbol) {
        let meaning = self.slot(name).0;
        self.saved.push((name, meaning));
    }

    pub fn restore(&mut self, name: Symbol) {
        if let Some(index) = self.saved.iter().rposition(|&(saved, _)| saved == name) {
            self.slot(name).0 = self.saved.remove(index).1;
        }
    }

    /// Bars a name from ever expanding if it was met inside its own expansion.
    fn paint(&self, token: &mut Token) {
        if self.slots.get(token.symbol.index()).is_some_and(|slot| slot.1) {
            token.marks |= Marks::NEVER_EXPANDS;
        }
    }

    fn are_alike(&self, a: Macro, b: Macro) -> bool {
        let spelling = |it: Macro| self.bodies[it.body].iter().map(|token| (token.kind, token.symbol));
        a.parameters == b.parameters && spelling(a).eq(spelling(b))
    }
}

impl Preprocessor<'_, '_> {
    /// Reads what follows `#define`, or a definition from the command line, which has no directive.
    pub(super) fn define(&mut self, directive: Option<Token>) -> Result<()> {
        let name = self.macro_name(directive)?;
        let mut body = self.rest_of_line();
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|first| first.symbol == sym::OPEN_PAREN && first.marks.is_empty()) {
            let Some(close) = body.iter().position(|token| token.symbol == sym::CLOSE_PAREN) else {
                return Err(self.error(body[0], "this list of parameters has no `)`"));
            };
            let names = self.parameters(&body[..close])?;
            (parameters, is_variadic) = (Some(names.len() as u16), body[close - 1].symbol == sym::ELLIPSIS);
            body.drain(..=close);
            for token in &mut body {
                token.kind =
                    names.iter().position(|&it| it == token.symbol).map_or(token.kind, |it| Kind::Parameter(it as u8));
            }
            let is_parameter = |index| matches!(body.get(index), Some(Token { kind: Kind::Parameter(_), .. }));
            if let Some(hash) =
                (0..body.len()).find(|&index| body[index].symbol == sym::HASH && !is_parameter(index + 1))
            {
                return Err(self.error(body[hash], "`#` must be followed by a parameter"));
            }
        }
        if let Some(&paste) = [body.first(), body.last()].into_iter().flatten().find(|it| it.symbol == sym::PASTE) {
            return Err(self.error(paste, "`##` cannot start or end a macro"));
        }
        let has_paste = body.iter().any(|token| token.symbol == sym::PASTE);
        let new = Macro { parameters, is_variadic, has_paste, body: self.macros.bodies.add(&body) };
        self.spare_line = body;
        let old = std::mem::replace(&mut self.macros.slot(name.symbol).0, Meaning::Defined(new));
        if matches!(old, Meaning::Defined(old) if !self.macros.are_alike(old, new)) {
            let message = format!("macro `{}` is defined anew", self.text(name));
            self.warn(Warning::MacroRedefined, name, message);
        }
        Ok(())
    }

    /// `list` starts with its `(`.
    fn parameters(&mut self, list: &[Token]) -> Result<Few<Symbol>> {
        let mut names = Few::new();
        let mut parameters = list[1..].split(|token| token.symbol == sym::COMMA).filter(|_| list.len() > 1).peekable();
        while let Some(parameter) = parameters.next() {
            let name = match (parameter, parameters.peek()) {
                ([Token { symbol: sym::ELLIPSIS, .. }], None) => sym::VA_ARGS,
                ([name], _) | ([name, Token { symbol: sym::ELLIPSIS, .. }], None) if name.kind == Kind::Name => {
                    name.symbol
                }
                _ => return Err(self.error(*parameter.first().unwrap_or(&list[0]), "expected the name of a parameter")),
            };
            if names.contains(&name) {
                return Err(self.error(parameter[0], "the macro has a parameter of this name already"));
            }
            if names.len() > u8::MAX.into() {
                return Err(self.error(parameter[0], "a macro has at most 256 parameters"));
            }
            names.push(name);
        }
        Ok(names)
    }

    /// Makes a macro's expansion the next tokens, or returns false and leaves the token that stands in its place.
    #[inline(never)]
    pub(super) fn expand(&mut self, name: &mut Token) -> Result<bool> {
        self.macros.paint(name);
        let definition = match self.macros.slot(name.symbol).0 {
            _ if name.marks.contains(Marks::NEVER_EXPANDS) => return Ok(false),
            Meaning::Defined(definition) => definition,
            _ => return self.built_in(name),
        };
        let end = Token { kind: Kind::EndOfMacro, ..*name };
        if definition.parameters.is_some() || definition.has_paste {
            let Some(arguments) = self.arguments(*name, definition)? else { return Ok(false) };
            let mut tokens = Vec::with_capacity(2 * definition.body.len());
            self.substitute(*name, definition, &arguments, &mut tokens)?;
            self.pending.push(end);
            self.pending.extend(tokens.iter().rev());
        } else {
            self.count_copies(*name, definition.body.len() + 1)?;
            let (body, expansion) = (&self.macros.bodies[definition.body], self.sources.add_expansion(*name));
            self.pending.push(end);
            self.pending.extend(body.iter().rev().map(|&it| Token { expansion, ..it }));
        }
        self.macros.slot(name.symbol).1 = true;
        if let Some(first) = self.pending.last_mut() {
            first.marks = (first.marks & Marks::NEVER_EXPANDS) | name.marks;
        }
        Ok(true)
    }

    fn count_copies(&mut self, name: Token, count: usize) -> Result<()> {
        self.macros.copied_tokens += count;
        if self.macros.copied_tokens > limits::MACRO_TOKENS {
            return Err(self.error(name, format_args!("macros make more than {} tokens", limits::MACRO_TOKENS)));
        }
        Ok(())
    }

    fn built_in(&mut self, name: &mut Token) -> Result<bool> {
        let place = || self.sources.presumed(self.sources.outermost(*name));
        let (kind, text) = match name.symbol {
            sym::FILE_MACRO => (Kind::String, quote(&place().0)),
            sym::LINE_MACRO => (Kind::Number, place().1.to_string()),
            sym::COUNTER_MACRO => {
                self.macros.counter += 1;
                (Kind::Number, (self.macros.counter - 1).to_string())
            }
            // Inside an argument it waits for the expansion to be read.
            sym::PRAGMA if self.depth == 0 => return self.pragma_operator(*name).map(|()| true),
            _ => return Ok(false),
        };
        *name = Token { kind, symbol: self.sources.symbols.intern(&text), ..*name };
        Ok(false)
    }

    fn pragma_operator(&mut self, name: Token) -> Result<()> {
        self.depth += 1;
        let (open, text, close) = (self.next()?, self.next()?, self.next()?);
        self.depth -= 1;
        if (open.symbol, text.kind, close.symbol) != (sym::OPEN_PAREN, Kind::String, sym::CLOSE_PAREN) {
            return Err(self.error(name, "`_Pragma` takes one string in parentheses"));
        }
        let line = self.scratch_tokens(unquote(self.text(text)))?;
        self.pragma(&line)
    }

    /// `None` if the macro needs arguments and is given none.
    fn arguments(&mut self, name: Token, definition: Macro) -> Result<Option<Few<Few<Token>>>> {
        let Some(wanted) = definition.parameters.map(usize::from) else { return Ok(Some(Few::new())) };
        let open = self.next_raw()?;
        if open.symbol != sym::OPEN_PAREN {
            self.pending.push(open);
            return Ok(None);
        }
        let (mut arguments, mut argument, mut depth) = (Few::with_capacity(wanted), Few::new(), 0usize);
        loop {
            let mut token = self.next_raw()?;
            self.count_copies(name, 1)?;
            match token.symbol {
                _ if token.kind == Kind::End => return Err(self.error(name, "the arguments of this macro have no `)`")),
                sym::CLOSE_PAREN if depth == 0 => break,
                sym::COMMA if depth == 0 && !(definition.is_variadic && arguments.len() + 1 == wanted) => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                sym::OPEN_PAREN => depth += 1,
                sym::CLOSE_PAREN => depth -= 1,
                _ => self.macros.paint(&mut token),
            }
            token.marks.remove(Marks::STARTS_LINE);
            argument.push(token);
        }
        arguments.extend((wanted > 0 || !arguments.is_empty() || !argument.is_empty()).then_some(argument));
        arguments.extend((definition.is_variadic && arguments.len() + 1 == wanted).then(Few::new));
        if arguments.len() != wanted {
            let message = format!("macro `{}` takes {wanted} arguments, not {}", self.text(name), arguments.len());
            return Err(self.error(name, message));
        }
        Ok(Some(arguments))
    }

    fn has_macros(&self, tokens: &[Token]) -> bool {
        tokens.iter().any(|token| self.macros.is_defined(token.symbol))
    }

    /// Expands the macros in some tokens, as if nothing came after them.
    pub(super) fn expanded(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let Some(&first) = tokens.iter().find(|token| self.macros.is_defined(token.symbol)) else {
            return Ok(tokens.to_vec());
        };
        if self.depth >= limits::NESTING {
            return Err(self.error(first, format_args!("macro arguments nest more than {} deep", limits::NESTING)));
        }
        self.depth += 1;
        self.read_next(tokens, first);
        let mut result = Vec::with_capacity(tokens.len());
        while let token = self.next()?
            && token.kind != Kind::End
        {
            result.push(token);
        }
        self.depth -= 1;
        Ok(result)
    }

    /// Makes some tokens the next ones, followed by an end at the place of `end`.
    pub(super) fn read_next(&mut self, tokens: &[Token], end: Token) {
        self.pending.push(Token { kind: Kind::End, symbol: sym::EMPTY, ..end });
        self.pending.extend(tokens.iter().rev());
    }

    fn substitute(
        &mut self,
        name: Token,
        definition: Macro,
        arguments: &[Few<Token>],
        out: &mut Vec<Token>,
    ) -> Result<()> {
        let (body, expansion) = (
            SmallVec::<[Token; 16]>::from_slice(&self.macros.bodies[definition.body]),
            self.sources.add_expansion(name),
        );
        let mut expanded: Few<Option<Vec<Token>>> = smallvec![None; arguments.len()];
        let symbol_at = |index: usize| body.get(index).map_or(sym::EMPTY, |token| token.symbol);
        // Where the left side of a `##` would start.
        let mut left = 0;
        for (index, &token) in body.iter().enumerate() {
            let is_quoted = definition.parameters.is_some() && symbol_at(index.wrapping_sub(1)) == sym::HASH;
            let is_right_side = symbol_at(index.wrapping_sub(1 + usize::from(is_quoted))) == sym::PASTE;
            let start = out.len();
            match token.kind {
                _ if token.symbol == sym::PASTE => continue,
                _ if token.symbol == sym::HASH && definition.parameters.is_some() => continue,
                Kind::Parameter(which) if is_quoted => {
                    let symbol = self.stringize(name, &arguments[which as usize])?;
                    out.push(Token { kind: Kind::String, symbol, expansion, ..body[index - 1] });
                }
                Kind::Parameter(which)
                    if is_right_side
                        || symbol_at(index + 1) == sym::PASTE
                        || !self.has_macros(&arguments[which as usize]) =>
                {
                    out.extend(&arguments[which as usize])
                }
                Kind::Parameter(which) => match &mut expanded[which as usize] {
                    Some(tokens) => out.extend(&*tokens),
                    empty => out.extend(&*empty.insert(self.expanded(&arguments[which as usize])?)),
                },
                _ => out.push(Token { expansion, ..token }),
            }
            self.count_copies(name, out.len() - start + 1)?;
            if let Some(first) = out.get_mut(start).filter(|_| !is_quoted) {
                first.marks = (first.marks & Marks::NEVER_EXPANDS) | token.marks;
            }
            let is_rest = definition.is_variadic && token.kind == Kind::Parameter((arguments.len() - 1) as u8);
            if !is_right_side {
                left = start;
            } else if start > left && is_rest && out[start - 1].symbol == sym::COMMA {
                // `, ## __VA_ARGS__` drops the comma if nothing follows it.
                out.truncate(if out.len() == start { start - 1 } else { out.len() });
            } else if start > left && out.len() > start {
                let right = out.remove(start);
                out[start - 1] = self.paste(out[start - 1], right)?;
            }
        }
        Ok(())
    }

    fn stringize(&mut self, name: Token, tokens: &[Token]) -> Result<Symbol> {
        let mut text = String::new();
        for &token in tokens {
            text += if token.marks.contains(Marks::AFTER_SPACE) && !text.is_empty() { " " } else { "" };
            text += self.text(token);
            self.count_copies(name, self.text(token).len())?;
        }
        Ok(self.sources.symbols.intern(&quote(&text)))
    }

    fn paste(&mut self, left: Token, right: Token) -> Result<Token> {
        let text = [self.text(left), self.text(right)].concat();
        self.count_copies(left, text.len() / 4)?;
        match lexer::measure(&text) {
            (kind, length, _) if length == text.len() => {
                let marks = left.marks - Marks::NEVER_EXPANDS;
                Ok(Token { kind, marks, symbol: self.sources.symbols.intern(&text), ..left })
            }
            _ => Err(self.error(left, format_args!("pasting makes `{text}`, which is not one token"))),
        }
    }
}
