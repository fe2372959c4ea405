//! The length and nesting of WGSL or GLSL, measured from its tokens alone.

use dixel_ir::{Result, ensure};

use super::counts;

const TOKENS: usize = 1 << 19;
/// Of one function, or of all that is outside functions. Long functions share it, by the sum of their squares.
const FUNCTION_TOKENS: usize = 1 << 16;
/// Brackets, with each operator and each `if`, `else` or loop that continues a chain counted as one more.
pub const DEPTH: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Open,
    Close,
    OpenBrace,
    CloseBrace,
    Comma,
    Semicolon,
    #[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
    Angle {
        opens: bool,
    },
    Operator,
    /// A keyword that a statement follows with no braces.
    #[cfg(feature = "glsl")]
    Control,
    Else,
    Other,
}

/// What is known of the inside of one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// In the current statement.
    controls: usize,
    /// In the current expression.
    operators: usize,
    /// A comma between angle brackets does not end an expression.
    open_angles: usize,
    /// The depth of the deepest brackets in the current statement, and of the deepest statement so far.
    inner: usize,
    deepest: usize,
}

impl Level {
    fn end_expression(&mut self) {
        self.deepest = self.deepest.max(self.controls + self.operators + self.inner);
        (self.operators, self.open_angles) = (0, 0);
    }
}

#[derive(Default)]
pub struct Tally {
    level: Level,
    outer: Vec<Level>,
    /// Whether the statement is over unless `else` follows.
    may_end: bool,
    tokens: usize,
    declaration_start: usize,
    /// Whether the current declaration has brackets and then braces.
    has_brackets: bool,
    is_function: bool,
    functions: usize,
    others: usize,
    outside_functions: usize,
    squares: u64,
}

impl Tally {
    fn is_at_top(&self) -> bool {
        self.outer.is_empty()
    }

    #[inline]
    pub fn add(&mut self, token: Token) -> Result<()> {
        self.tokens += 1;
        let level = &mut self.level;
        if std::mem::take(&mut self.may_end) && token != Token::Else {
            (level.controls, level.inner) = (0, 0);
        }
        match token {
            Token::Other => {}
            Token::Operator => level.operators += 1,
            Token::Angle { opens } => {
                level.operators += 1;
                level.open_angles = if opens { level.open_angles + 1 } else { level.open_angles.saturating_sub(1) };
            }
            #[cfg(feature = "glsl")]
            Token::Control => level.controls += 1,
            Token::Else => level.controls += 1,
            Token::Comma if level.open_angles == 0 => level.end_expression(),
            Token::Comma => {}
            Token::Open | Token::OpenBrace => {
                level.operators += 1;
                if self.outer.is_empty() {
                    self.is_function |= token == Token::OpenBrace && self.has_brackets;
                    self.has_brackets = token == Token::Open;
                }
                self.outer.push(std::mem::take(level));
                return check_depth(self.outer.len());
            }
            Token::Close => return self.close(),
            Token::CloseBrace => return self.close().and_then(|()| self.end_statement()),
            Token::Semicolon => return self.end_statement(),
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.level.end_expression();
        let inside = self.level.deepest;
        if let Some(outer) = self.outer.pop() {
            self.level = Level { inner: outer.inner.max(inside), ..outer };
        }
        check_depth(inside)
    }

    fn end_statement(&mut self) -> Result<()> {
        self.level.end_expression();
        self.may_end = true;
        check_depth(self.level.deepest)?;
        ensure!(self.tokens <= TOKENS, Limit, "the shader is longer than the limit of {TOKENS} tokens");
        let length = self.tokens - self.declaration_start;
        let current = if self.is_function { length } else { self.outside_functions + length } as u64;
        let what = if self.is_function { "this function" } else { "what is outside functions" };
        ensure!(
            current <= FUNCTION_TOKENS as u64,
            Limit,
            "{what} is longer than the limit of {FUNCTION_TOKENS} tokens"
        );
        if !self.is_at_top() {
            return Ok(());
        }
        if self.is_function {
            (self.functions, self.squares) = (self.functions + 1, self.squares + current * current);
        } else if length > 1 {
            (self.others, self.outside_functions) = (self.others + 1, current as usize);
        }
        (self.declaration_start, self.is_function, self.has_brackets) = (self.tokens, false, false);
        ensure!(
            self.squares <= (FUNCTION_TOKENS as u64).pow(2),
            Limit,
            "the long functions up to here add up to more than one of {FUNCTION_TOKENS} tokens, which is the limit"
        );
        counts::check_declarations(self.functions, self.others)
    }

    /// Gives the depth to which naga may recurse.
    pub fn finish(mut self) -> Result<usize> {
        while !self.is_at_top() {
            self.close()?;
        }
        self.end_statement()?;
        // Declarations may use each other in one long chain, at a small cost for each.
        Ok(self.level.deepest.max((self.functions + self.others) / 16))
    }
}

fn check_depth(depth: usize) -> Result<()> {
    ensure!(depth <= DEPTH, Limit, "brackets, operators and `else if` nest or chain past the limit of {DEPTH}");
    Ok(())
}
