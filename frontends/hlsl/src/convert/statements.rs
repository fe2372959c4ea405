//! The statements of a function's body.

use dixel_ir::{Hint, Result, Type, Value};

use super::{
    Converter,
    place::{Home, Place},
    unroll_count::is_cut_short,
};
use crate::{
    modifiers::Modifiers,
    token::Span,
    tree::{ExprId, FunctionId, LocalId, Statement},
};

impl Converter<'_> {
    /// Converts a body whose parameters have their places.
    pub(super) fn body(&mut self, id: FunctionId) -> Result<()> {
        let statements = self.program.body(id);
        self.spend(statements.len() as u32)?;
        for &(statement, span) in statements {
            if let Statement::Declare(local, _) = statement
                && self.program.locals[local].is_among_cases
            {
                self.at(span);
                let early = self.storage(local)?;
                self.name_local(local, early.ty, early.operand())?;
                self.locals[local] = Some(early);
            }
        }
        let mut rest = statements;
        while let [(statement, span), later @ ..] = rest {
            self.at(*span);
            rest = later;
            match *statement {
                Statement::Case(first) => rest = self.cases(first, later)?,
                Statement::Return(value) => self.return_(id, value)?,
                Statement::Loop(hint, Some(most)) if is_cut_short(self.program, self.options.version, later) => {
                    rest = self.counted_loop(hint, most, later)?;
                }
                statement => self.statement(statement, *span)?,
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: Statement, span: Span) -> Result<()> {
        let hint = |this: &mut Self, hint: Option<Hint>| hint.map_or(Ok(()), |hint| this.b.hint(hint));
        match statement {
            Statement::Evaluate(value) => self.evaluate(value),
            Statement::Declare(local, value) => self.declare(local, value),
            Statement::If(condition, wish) => {
                let condition = self.value(condition)?;
                self.at(span);
                self.b.begin_if(condition).and_then(|()| hint(self, wish))
            }
            Statement::Switch(selector, wish) => {
                let selector = self.value(selector)?;
                self.at(span);
                self.b.begin_switch(selector).and_then(|()| hint(self, wish))
            }
            Statement::Loop(wish, _) => self.b.begin_loop().and_then(|()| hint(self, wish)),
            Statement::While(condition) => self.value(condition).and_then(|condition| self.break_unless(condition)),
            Statement::Else => self.b.begin_else(),
            Statement::Continuing => self.b.begin_continuing(),
            Statement::Default => self.b.begin_default(),
            Statement::Break => self.b.break_(),
            Statement::Continue => self.b.continue_(),
            Statement::Discard => self.discard_if(true.into()),
            Statement::End => self.b.end(),
            Statement::Case(_) | Statement::Return(_) => unreachable!("`body` takes these"),
        }
    }

    /// Opens a loop that ends after `most` iterations, and gives the statements that are left. Its test still runs
    /// after the last.
    fn counted_loop<'s>(
        &mut self,
        hint: Option<Hint>,
        most: u32,
        mut rest: &'s [(Statement, Span)],
    ) -> Result<&'s [(Statement, Span)]> {
        let counter = self.b.variable(Type::U32)?;
        self.b.store(counter, 0u32)?;
        self.statement(Statement::Loop(hint, None), self.span)?;
        if let [(test @ Statement::While(_), span), later @ ..] = rest {
            self.statement(*test, *span)?;
            rest = later;
        }
        let done = self.b.load(counter)?;
        let next = self.b.add(done, 1u32)?;
        self.b.store(counter, next)?;
        let goes_on = self.b.less(done, most)?;
        self.break_unless(goes_on)?;
        Ok(rest)
    }

    fn break_unless(&mut self, condition: Value) -> Result<()> {
        self.b.begin_if(condition)?;
        self.b.begin_else()?;
        self.b.break_()?;
        self.b.end()
    }

    pub(super) fn discard_if(&mut self, condition: Value) -> Result<()> {
        if let Some(flag) = self.helper_flag {
            let was_helper = self.b.load(flag)?;
            let is_helper = self.b.or(was_helper, condition)?;
            self.b.store(flag, is_helper)?;
        }
        self.b.discard_if(condition)
    }

    /// Takes the labels that follow each other as one, and gives the statements after them.
    fn cases<'s>(&mut self, first: u32, later: &'s [(Statement, Span)]) -> Result<&'s [(Statement, Span)]> {
        let more =
            later.iter().map_while(|&(next, _)| if let Statement::Case(value) = next { Some(value) } else { None });
        let values: Vec<_> = [first].into_iter().chain(more).collect();
        self.b.begin_case(&values).map(|()| &later[values.len() - 1..])
    }

    /// A variable with no initialiser.
    fn storage(&mut self, local: LocalId) -> Result<Place> {
        let ty = self.program.locals[local].ty;
        if !self.types.census(ty).is_constructed() {
            return self.variable(ty);
        }
        let value = self.blank(ty)?;
        self.spilled(ty, value)
    }

    fn declare(&mut self, id: LocalId, value: Option<ExprId>) -> Result<()> {
        let local = &self.program.locals[id];
        let (is_precise, has_arrays) =
            (local.modifiers.contains(Modifiers::PRECISE), self.types.census(local.ty).has_arrays);
        // The initialiser may mention the variable only by a name that is not yet its own, so it comes first.
        let source = value.map(|value| self.place(value)).transpose()?;
        self.at(local.span);
        let is_alias = !local.is_assigned && !local.is_among_cases && !is_precise;
        let place = match source {
            Some(source) if is_alias && source.is_fixed() && (has_arrays || matches!(source.home, Home::Port(_))) => {
                source
            }
            Some(source) if is_alias && !has_arrays => match source.whole().home {
                Home::Port(_) => source,
                _ => Place::new(local.ty, Home::Value(self.load(&source)?)),
            },
            _ => return self.declare_variable(id, source, is_precise),
        };
        if self.shows_variables() {
            self.show_local(id, &place)?;
        }
        self.locals[id] = Some(place);
        Ok(())
    }

    fn declare_variable(&mut self, id: LocalId, source: Option<Place>, is_precise: bool) -> Result<()> {
        let local = &self.program.locals[id];
        let variable = match self.locals[id].take().filter(|_| local.is_among_cases) {
            Some(early) => early,
            None => {
                let variable = if source.is_some() { self.variable(local.ty)? } else { self.storage(id)? };
                self.name_local(id, local.ty, variable.operand())?;
                variable
            }
        };
        if let Some(source) = source {
            self.copy(&variable, &source, is_precise)?;
        }
        self.locals[id] = Some(variable);
        Ok(())
    }

    fn return_(&mut self, id: FunctionId, value: Option<ExprId>) -> Result<()> {
        let span = self.span;
        let value = value.map(|value| self.value(value)).transpose()?;
        self.at(span);
        let is_precise = self.program.functions[id].modifiers.contains(Modifiers::PRECISE);
        self.precisely(is_precise, |this| this.b.return_(value))
    }
}
