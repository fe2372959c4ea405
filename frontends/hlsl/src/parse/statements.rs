//! Statements.

use dixel_ir::Hint;

use super::{Parser, attributes::Subject, declarations::Context};
use crate::{
    Version,
    check::{Entity, Initializer, ScopeKind},
    constant::Constant,
    report::{Result, Warning, fail, require},
    symbol::sym,
    token::Span,
    tree::{Argument, Attribute, ExprId, Statement},
};

/// The one of two hints that the attributes name.
fn hint(attributes: &[Attribute], choices: [(&str, Hint); 2]) -> Result<Option<Hint>> {
    let [first, second] =
        choices.map(|(name, hint)| attributes.iter().find(|it| it.name == name).map(|it| (hint, it.span)));
    if let (Some(_), Some((_, span))) = (first, second) {
        fail!(span, "`{}` and `{}` exclude each other", choices[0].0, choices[1].0);
    }
    Ok(first.or(second).map(|(hint, _)| hint))
}

const CHOICE_HINTS: [(&str, Hint); 2] = [("branch", Hint::Branch), ("flatten", Hint::Flatten)];

impl Parser<'_> {
    /// Statements between braces, in the current scope.
    pub(super) fn statements(&mut self) -> Result<()> {
        self.expect(sym::OPEN_BRACE)?;
        while self.peek() != sym::CLOSE_BRACE && !self.is_at_end() {
            self.recovering(Self::statement)?;
        }
        self.expect(sym::CLOSE_BRACE)
    }

    fn scoped(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = self.check.enter(ScopeKind::Block);
        self.nested(read)?;
        self.check.scope = outer;
        Ok(())
    }

    /// A statement inside another, which has a scope of its own with or without braces.
    fn substatement(&mut self) -> Result<()> {
        let start = self.here();
        self.scoped(|this| if this.peek() == sym::OPEN_BRACE { this.statements() } else { this.statement() })?;
        self.check.note_lexical_block(self.since(start));
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        while matches!(self.peek(), sym::CASE | sym::DEFAULT) {
            let start = self.here();
            let value = (self.advance() == sym::CASE).then(|| self.assignment()).transpose()?;
            self.check.label(value, self.since(start))?;
            self.expect(sym::COLON)?;
        }
        let (attributes, start, depth) = (self.attributes(Subject::Statement)?, self.here(), self.check.region_depth());
        let (outer, is_for) = (self.check.scope, self.peek() == sym::FOR);
        match self.peek() {
            sym::OPEN_BRACE => self.substatement()?,
            sym::IF => self.if_chain(attributes)?,
            sym::FOR if self.check.is_at_least(Version::V2021) => {
                self.scoped(|this| this.for_loop(&attributes, false))?
            }
            sym::FOR => self.for_loop(&attributes, true)?,
            sym::WHILE | sym::DO => self.while_loop(&attributes)?,
            sym::SWITCH => {
                self.advance();
                let selector = self.parenthesized_condition()?;
                self.check.begin_switch(selector, hint(&attributes, CHOICE_HINTS)?, self.since(start))?;
                self.substatement()?;
            }
            sym::USING => self.using()?,
            sym::STATIC_ASSERT => self.assertion()?,
            sym::BREAK | sym::CONTINUE | sym::DISCARD | sym::RETURN | sym::GOTO => self.jump()?,
            _ => self.simple_statement(false)?,
        }
        self.check.end_regions(depth, self.previous());
        if is_for || self.check.scope != outer {
            self.check.note_lexical_block(self.since(start));
        }
        self.check.scope = outer;
        Ok(())
    }

    /// An expression, or the declaration of a variable. That opens a scope, which ends with the statement.
    fn condition(&mut self) -> Result<ExprId> {
        let start = self.cursor;
        let Some(specifier) = self.try_specifier()?.filter(|_| self.is_at_name()) else {
            self.rewind(start)?;
            return self.expression();
        };
        let (name, span) = self.name()?;
        let declarator = self.declarator(specifier, name, span)?;
        self.expect(sym::ASSIGN)?;
        let value = self.assignment()?;
        self.check.enter(ScopeKind::Block);
        self.check.declare_local(declarator, Some(Initializer::Value(value)), false)?;
        let variable = self.check.lookup(name).unwrap_or(Entity::Broken);
        self.check.name(variable, name, span)
    }

    fn parenthesized_condition(&mut self) -> Result<ExprId> {
        self.expect(sym::OPEN_PAREN)?;
        let condition = self.condition()?;
        self.expect(sym::CLOSE_PAREN)?;
        Ok(condition)
    }

    fn jump(&mut self) -> Result<()> {
        let start = self.here();
        match self.advance() {
            sym::BREAK => self.check.jump(Statement::Break, start)?,
            sym::CONTINUE => self.check.jump(Statement::Continue, start)?,
            sym::DISCARD => self.check.push(Statement::Discard, start),
            sym::RETURN => {
                let value = (self.peek() != sym::SEMICOLON).then(|| self.expression()).transpose()?;
                self.check.return_(value, self.since(start))?;
            }
            _ => fail!(start, "HLSL has no `goto`"),
        }
        self.expect(sym::SEMICOLON)
    }

    /// A declaration, an expression or nothing, with its semicolon.
    fn simple_statement(&mut self, may_repeat: bool) -> Result<()> {
        let start = self.cursor;
        match self.try_specifier()? {
            Some(specifier) if self.peek() != sym::OPEN_PAREN => {
                return self.declarators(specifier, Vec::new(), Context::Local { may_repeat });
            }
            _ => self.rewind(start)?,
        }
        if self.peek() != sym::SEMICOLON {
            let value = self.expression()?;
            self.check.push(Statement::Evaluate(value), self.check.span(value));
        }
        self.expect(sym::SEMICOLON)
    }

    /// Each `else if` opens a region, which the caller ends.
    fn if_chain(&mut self, mut attributes: Vec<Attribute>) -> Result<()> {
        loop {
            let start = self.here();
            self.advance();
            let condition = self.parenthesized_condition()?;
            self.check.begin_if(condition, hint(&attributes, CHOICE_HINTS)?, start)?;
            self.substatement()?;
            let end = self.previous();
            if !self.eat(sym::ELSE) {
                return Ok(());
            }
            self.check.push(Statement::Else, end);
            let before = self.cursor;
            attributes = self.attributes(Subject::Statement)?;
            if self.peek() != sym::IF {
                self.rewind(before)?;
                return self.substatement();
            }
        }
    }

    fn begin_loop(&mut self, attributes: &[Attribute], span: Span) -> Result<()> {
        let most = match attributes.iter().find(|it| it.name == "unroll").map(|it| (&it.arguments[..], it.span)) {
            Some((&[Argument::Number(Constant::Integer(most @ 1..))], _)) => u32::try_from(most).ok(),
            Some((&[Argument::Number(Constant::Float(_))], span)) => {
                self.check.warn(Warning::IgnoredAttributes, span, "this count is no integer, and is ignored");
                None
            }
            Some((arguments, span)) => {
                require!(
                    matches!(arguments, [] | [Argument::Number(Constant::Integer(0))]),
                    span,
                    "`unroll` takes a positive integer"
                );
                None
            }
            None => None,
        };
        self.check.begin_loop(hint(attributes, [("unroll", Hint::Unroll), ("loop", Hint::Loop)])?, most, span)
    }

    fn for_loop(&mut self, attributes: &[Attribute], may_repeat: bool) -> Result<()> {
        let start = self.here();
        self.advance();
        self.expect(sym::OPEN_PAREN)?;
        self.simple_statement(may_repeat)?;
        self.begin_loop(attributes, start)?;
        if self.peek() != sym::SEMICOLON {
            let condition = self.condition()?;
            self.check.leave_loop_unless(condition)?;
        }
        self.expect(sym::SEMICOLON)?;
        let step = (self.peek() != sym::CLOSE_PAREN).then(|| self.expression()).transpose()?;
        self.expect(sym::CLOSE_PAREN)?;
        self.substatement()?;
        self.check.push(Statement::Continuing, start);
        step.into_iter().for_each(|step| self.check.push(Statement::Evaluate(step), self.check.span(step)));
        Ok(())
    }

    fn while_loop(&mut self, attributes: &[Attribute]) -> Result<()> {
        let (start, tests_last) = (self.here(), self.advance() == sym::DO);
        self.begin_loop(attributes, start)?;
        if tests_last {
            self.substatement()?;
            self.check.push(Statement::Continuing, start);
            self.expect(sym::WHILE)?;
        }
        let condition = if tests_last { self.parenthesized()? } else { self.parenthesized_condition()? };
        self.check.leave_loop_unless(condition)?;
        if tests_last { self.expect(sym::SEMICOLON) } else { self.substatement() }
    }
}
