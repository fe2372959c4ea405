//! Expanding macros.

use smallvec::smallvec;

use super::{
    Dialect, Preprocessor,
    macros::{Macro, Meaning},
    spelling,
};
use crate::{
    arena::Few,
    limits,
    literal::{quote, unquote},
    report::Result,
    symbol::{Symbol, sym},
    token::{Kind, Marks, Token},
};

impl Preprocessor<'_, '_> {
    /// Makes a macro's expansion the next tokens, or returns false and leaves the token that stands in its place.
    #[inline(never)]
    pub(super) fn expand(&mut self, name: &mut Token) -> Result<bool> {
        self.macros.paint(name);
        let definition = match self.macros.meaning(name.symbol) {
            _ if name.marks.contains(Marks::NEVER_EXPANDS) => return Ok(false),
            Meaning::Defined(definition) => definition,
            _ => return self.built_in(name),
        };
        let end = Token { kind: Kind::EndOfMacro, ..*name };
        if definition.parameters.is_some() || definition.has_paste {
            let was_in_arguments = std::mem::replace(&mut self.is_in_arguments, true);
            let arguments = self.arguments(*name, definition)?;
            self.is_in_arguments = was_in_arguments;
            let Some(arguments) = arguments else { return Ok(false) };
            let mut tokens = std::mem::take(&mut self.spare_expansion);
            self.substitute(*name, definition, &arguments, &mut tokens)?;
            self.pending.push(end);
            self.pending.extend(tokens.drain(..).rev());
            self.spare_expansion = tokens;
        } else {
            self.count_copies(*name, definition.body.len() + 1)?;
            let (body, expansion) = (&self.macros.bodies[definition.body], self.sources.add_expansion(*name));
            self.pending.push(end);
            self.pending.extend(body.iter().rev().map(|&it| Token { expansion, ..it }));
        }
        self.macros.enter(name.symbol);
        if let Some(first) = self.pending.last_mut() {
            first.marks = (first.marks & Marks::NEVER_EXPANDS) | name.marks;
        }
        Ok(true)
    }

    fn count_copies(&mut self, name: Token, count: usize) -> Result<()> {
        self.macros.copied_tokens += count;
        if self.macros.copied_tokens > limits::MACRO_TOKENS {
            return Err(self.past_limit(name, format_args!("macros make more than {} tokens", limits::MACRO_TOKENS)));
        }
        Ok(())
    }

    fn built_in(&mut self, name: &mut Token) -> Result<bool> {
        let place = || self.sources.presumed(self.sources.outermost(*name));
        let (kind, text) = match name.symbol {
            sym::FILE_MACRO if self.dialect == Dialect::Glsl => {
                (Kind::Number, place().file.parse::<u32>().unwrap_or(0).to_string())
            }
            sym::FILE_MACRO => (Kind::String, quote(&place().file)),
            sym::LINE_MACRO => (Kind::Number, place().line.to_string()),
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
        let line = self.scratch_tokens(unquote(self.text(text)).into_owned())?;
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
            return Err(self.past_limit(first, format_args!("macro arguments nest more than {} deep", limits::NESTING)));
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
        let expansion = self.sources.add_expansion(name);
        let mut expanded: Few<Option<Vec<Token>>> = smallvec![None; arguments.len()];
        // Where the left side of a `##` would start.
        let mut left = 0;
        for index in 0..definition.body.len() {
            let body = &self.macros.bodies[definition.body];
            let token = body[index];
            let symbol_at = |index: usize| body.get(index).map_or(sym::EMPTY, |token| token.symbol);
            let is_quoted = definition.parameters.is_some() && symbol_at(index.wrapping_sub(1)) == sym::HASH;
            let is_right_side = symbol_at(index.wrapping_sub(1 + usize::from(is_quoted))) == sym::PASTE;
            let is_pasted = is_right_side || symbol_at(index + 1) == sym::PASTE;
            let start = out.len();
            match token.kind {
                _ if token.symbol == sym::PASTE => continue,
                _ if token.symbol == sym::HASH && definition.parameters.is_some() => continue,
                Kind::Parameter(which) if is_quoted => {
                    let hash = body[index - 1];
                    let symbol = self.stringize(name, &arguments[which as usize])?;
                    out.push(Token { kind: Kind::String, symbol, expansion, ..hash });
                }
                Kind::Parameter(which)
                    if (is_pasted && !self.options.expands_pasted_arguments)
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
        match spelling::measure(&text) {
            (kind, length, _) if length == text.len() => {
                let marks = left.marks - Marks::NEVER_EXPANDS;
                Ok(Token { kind, marks, symbol: self.sources.symbols.intern(&text), ..left })
            }
            _ => Err(self.error(left, format_args!("pasting makes `{text}`, which is not one token"))),
        }
    }
}
