//! Default arguments. In a template each is read only by a call that needs it, since it may not suit every instance.

use super::Parser;
use crate::{
    arena::Few,
    check::Declarator,
    report::Result,
    symbol::sym,
    tree::{ExprId, FunctionId},
    types::Ty,
};

impl Parser<'_> {
    /// The default that comes next, if one does. One that is left unread has a placeholder.
    pub(super) fn default_argument(&mut self, parameter: &mut Declarator) -> Result<Option<ExprId>> {
        if self.peek() == sym::ASSIGN && self.is_in_template() {
            let placeholder = self.check.constant(false.into(), Ty::Void, self.here());
            self.unread_defaults.insert(placeholder, (self.cursor, self.check.scope));
            self.skip_default_argument()?;
            return Ok(Some(placeholder));
        }
        self.initial_value(parameter)
    }

    fn initial_value(&mut self, parameter: &mut Declarator) -> Result<Option<ExprId>> {
        self.initializer()?.map(|default| self.check.initial_value(parameter, default)).transpose()
    }

    /// From the `=` on.
    pub(super) fn skip_default_argument(&mut self) -> Result<()> {
        while !matches!(self.peek(), sym::COMMA | sym::CLOSE_PAREN | sym::SEMICOLON) {
            self.skip_balanced()?;
            self.skip_argument()?;
        }
        Ok(())
    }

    /// The arguments of a call, with the callee's defaults after them.
    pub(super) fn with_defaults(&mut self, callee: FunctionId, given: &[ExprId]) -> Result<Few<ExprId>> {
        let mut arguments = Few::from_slice(given);
        for position in given.len()..self.check.written_parameters(callee).len() {
            let local = &self.check.program.locals[self.check.written_parameters(callee)[position]];
            let mut parameter = Declarator::new(local.name, local.span, local.ty, local.modifiers);
            let default = match local.value.and_then(|default| self.unread_defaults.get(&default)) {
                Some(&(start, scope)) => self.detour(start, scope, |this| this.initial_value(&mut parameter))?,
                None => local.value,
            };
            arguments.extend(default);
        }
        Ok(arguments)
    }
}
