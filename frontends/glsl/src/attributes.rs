//! What stands in `[[…]]`, before a statement or beside a function's header.

use dixel_preprocessor::{
    report::{Result, fail},
    symbol::sym,
    token::Span,
};
use spirv::{ExecutionMode, LoopControl, SelectionControl};

use crate::parser::Parser;

/// What attributes ask of the statement after them.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub selection: u32,
    pub repetition: u32,
}

impl<'a> Parser<'a> {
    pub fn statement_attributes(&mut self) -> Result<Hints> {
        let mut hints = Hints::default();
        for (name, span) in self.attributes()? {
            let is_for_selection = matches!(name, "flatten" | "dont_flatten" | "branch");
            let keywords: &[_] = if is_for_selection { &["if", "switch"] } else { &["for", "while", "do"] };
            match name {
                "unroll" => hints.repetition = LoopControl::UNROLL.bits(),
                "dont_unroll" | "loop" => hints.repetition = LoopControl::DONT_UNROLL.bits(),
                "flatten" => hints.selection = SelectionControl::FLATTEN.bits(),
                "dont_flatten" | "branch" => hints.selection = SelectionControl::DONT_FLATTEN.bits(),
                // These promise something of a loop, and ask for nothing.
                "dependency_infinite" | "dependency_length" => {}
                "min_iterations" | "max_iterations" | "iteration_multiple" => {}
                _ => fail!(span, Unsupported, "dixel has no attribute `{name}` for a statement"),
            }
            if !keywords.contains(&self.text(0)) {
                self.warn_of_ignored(span);
            }
        }
        Ok(hints)
    }

    pub fn function_attributes(&mut self) -> Result<()> {
        for (name, span) in self.attributes()? {
            match name {
                "maximally_reconverges" => self.shader.add_mode(ExecutionMode::MaximallyReconvergesKHR),
                "subgroup_uniform_control_flow" => self.shader.add_mode(ExecutionMode::SubgroupUniformControlFlowKHR),
                // Every function is.
                "inline" => {}
                _ => fail!(span, Unsupported, "dixel has no attribute `{name}` for a function"),
            }
        }
        Ok(())
    }

    fn attributes(&mut self) -> Result<Vec<(&'a str, Span)>> {
        let mut all = Vec::new();
        while self.eat(sym::OPEN_BRACKET) {
            self.expect(sym::OPEN_BRACKET)?;
            all.extend(self.list(sym::CLOSE_BRACKET, Self::attribute)?);
            self.expect(sym::CLOSE_BRACKET)?;
        }
        Ok(all)
    }

    fn attribute(&mut self) -> Result<(&'a str, Span)> {
        let name = self.name()?;
        if self.eat(sym::OPEN_PAREN) {
            self.list(sym::CLOSE_PAREN, Self::constant_word)?;
        }
        Ok(name)
    }
}
