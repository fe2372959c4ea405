//! Statements, and the regions that they open.

use dixel_ir::Hint;

use super::{Checker, switches::Switch};
use crate::{
    constant::Constant,
    report::{Result, fail, require},
    token::Span,
    tree::{ExprId, Statement},
    types::Ty,
};

pub enum Region {
    If,
    Loop,
    Switch(Switch),
}

impl Checker<'_> {
    pub fn push(&mut self, statement: Statement, span: Span) {
        self.body.statements.push((statement, span));
    }

    pub(super) fn is_among_cases(&self) -> bool {
        matches!(self.body.regions.last(), Some(Region::Switch(_)))
    }

    pub fn note_lexical_block(&mut self, span: Span) {
        if let Some(function) = self.body.function.filter(|_| self.options.describes_source) {
            self.program.lexical_blocks.entry(function).or_default().push(span);
        }
    }

    pub fn region_depth(&self) -> usize {
        self.body.regions.len()
    }

    /// Ends regions until only `depth` are open.
    pub fn end_regions(&mut self, depth: usize, span: Span) {
        while self.body.regions.len() > depth {
            if let Some(Region::Switch(switch)) = self.body.regions.pop()
                && switch.has_no_labels()
            {
                self.body.statements.truncate(switch.start);
            }
            self.push(Statement::End, span);
        }
    }

    pub(super) fn open(&mut self, statement: Statement, region: Region, span: Span) -> Result<()> {
        const MOST: usize = dixel_ir::limits::REGIONS - 1;
        require!(
            self.body.regions.len() < MOST,
            span,
            Limit,
            "statements nest more than {MOST} deep, with each `else if` one deeper"
        );
        self.push(statement, span);
        self.body.regions.push(region);
        Ok(())
    }

    pub fn begin_if(&mut self, condition: ExprId, hint: Option<Hint>, span: Span) -> Result<()> {
        let (condition, hint) =
            (self.condition(condition)?, hint.or(self.options.prefer_flow_control.then_some(Hint::Branch)));
        self.open(Statement::If(condition, hint), Region::If, span)
    }

    pub fn begin_loop(&mut self, hint: Option<Hint>, most: Option<u32>, span: Span) -> Result<()> {
        self.open(Statement::Loop(hint, most), Region::Loop, span)
    }

    pub fn leave_loop_unless(&mut self, condition: ExprId) -> Result<()> {
        let condition = self.condition(condition)?;
        if !self.folded(condition).is_some_and(Constant::is_true) {
            self.push(Statement::While(condition), self.span(condition));
        }
        Ok(())
    }

    pub fn jump(&mut self, statement: Statement, span: Span) -> Result<()> {
        let is_break = matches!(statement, Statement::Break);
        let is_target =
            |region: &Region| matches!(region, Region::Loop) || (is_break && matches!(region, Region::Switch(_)));
        require!(
            self.body.regions.iter().any(is_target),
            span,
            "this is in no loop{}",
            if is_break { " or switch" } else { "" }
        );
        self.push(statement, span);
        Ok(())
    }

    pub fn return_(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let result = self.body.function.map_or(Ty::Void, |function| self.program.functions[function].result);
        let value = match value {
            Some(value) if result.is_void() => {
                require!(self.ty(value).is_void(), span, "this function returns nothing");
                self.push(Statement::Evaluate(value), span);
                None
            }
            Some(value) => Some(self.coerce(value, result)?),
            None if result.is_void() => None,
            None => fail!(span, "this function must return {}", self.quoted(result)),
        };
        self.push(Statement::Return(value), span);
        Ok(())
    }
}
