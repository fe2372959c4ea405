//! The table of macros, and `#define`.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Preprocessor;
use crate::{
    arena::{Few, List, Pool},
    report::{Result, Warning},
    symbol::{Symbol, sym},
    token::{Kind, Marks, Token},
};

#[derive(Clone, Copy)]
pub(super) struct Macro {
    /// `None` unless it is like a function.
    pub(super) parameters: Option<u16>,
    pub(super) is_variadic: bool,
    pub(super) has_paste: bool,
    pub(super) body: List<Token>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Meaning {
    #[default]
    None,
    BuiltIn,
    Defined(Macro),
}

/// What is asked of every name. It lies apart from the meanings, so that all of it stays in the cache.
#[derive(Clone, Copy, Default)]
struct State {
    is_defined: bool,
    is_expanding: bool,
}

#[derive(Clone)]
pub struct Macros {
    /// By symbol.
    states: Vec<State>,
    meanings: FxHashMap<Symbol, Meaning>,
    pub(super) bodies: Pool<Token>,
    saved: Vec<(Symbol, Meaning)>,
    pub(super) counter: u32,
    pub(super) copied_tokens: usize,
}

impl Default for Macros {
    fn default() -> Self {
        let (states, bodies, saved) = Default::default();
        let meanings = FxHashMap::with_capacity_and_hasher(112, FxBuildHasher);
        let mut macros = Self { states, meanings, bodies, saved, counter: 0, copied_tokens: 0 };
        for name in [sym::FILE_MACRO, sym::LINE_MACRO, sym::COUNTER_MACRO, sym::PRAGMA, sym::HAS_INCLUDE] {
            macros.replace(name, Meaning::BuiltIn);
        }
        macros
    }
}

impl Macros {
    fn state(&mut self, name: Symbol) -> &mut State {
        if name.index() >= self.states.len() {
            self.states.resize(2 * name.index() + 1, State::default());
        }
        &mut self.states[name.index()]
    }

    pub(super) fn count(&self) -> usize {
        self.meanings.len()
    }

    pub(super) fn meaning(&self, name: Symbol) -> Meaning {
        self.meanings.get(&name).copied().unwrap_or_default()
    }

    /// Gives what it meant before.
    fn replace(&mut self, name: Symbol, meaning: Meaning) -> Meaning {
        self.state(name).is_defined = !matches!(meaning, Meaning::None);
        self.meanings.insert(name, meaning).unwrap_or_default()
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.states.get(name.index()).is_some_and(|state| state.is_defined)
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.replace(name, Meaning::None);
    }

    pub fn enter(&mut self, name: Symbol) {
        self.state(name).is_expanding = true;
    }

    pub fn leave(&mut self, name: Symbol) {
        self.state(name).is_expanding = false;
    }

    pub fn save(&mut self, name: Symbol) {
        self.saved.push((name, self.meaning(name)));
    }

    pub fn restore(&mut self, name: Symbol) {
        if let Some(index) = self.saved.iter().rposition(|&(saved, _)| saved == name) {
            let (_, meaning) = self.saved.remove(index);
            self.replace(name, meaning);
        }
    }

    /// Bars a name from ever expanding if it was met inside its own expansion.
    pub(super) fn paint(&self, token: &mut Token) {
        if self.states.get(token.symbol.index()).is_some_and(|state| state.is_expanding) {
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
        let old = self.macros.replace(name.symbol, Meaning::Defined(new));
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
                return Err(self.past_limit(parameter[0], "a macro has at most 256 parameters"));
            }
            names.push(name);
        }
        Ok(names)
    }
}
