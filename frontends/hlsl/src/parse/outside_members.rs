//! Members of a struct template that are defined outside it, as in `template <typename T> T Box<T>::twice() {…}`.
//!
//! Such a definition is read once for each instance that it fits, as if `T` were that instance's argument.

use super::{Cursor, Parser, declarations::Context, templates::Form};
use crate::{
    check::{Scopes, TemplateId},
    report::Result,
    symbol::sym,
    token::Span,
    types::StructId,
};

impl Parser<'_> {
    /// Skips the declaration that comes next, if it belongs to a struct that depends on the form's parameters.
    pub(super) fn try_outside_member(&mut self, form: &Form) -> Result<Option<(TemplateId, Form)>> {
        self.skip_to_declared_name()?;
        let Some((owner, start)) = self.dependent_qualifier(form)? else {
            return self.rewind(form.head).map(|()| None);
        };
        self.skip_item()?;
        Ok(Some((owner, Form { start, ..form.clone() })))
    }

    /// The template among a name's qualifiers whose arguments mention the form's parameters, and where those start.
    fn dependent_qualifier(&mut self, form: &Form) -> Result<Option<(TemplateId, Cursor)>> {
        let mut qualifier = self.eat(sym::SCOPE).then(Scopes::global);
        while self.is_at_name() {
            let (name, span) = self.name()?;
            if self.peek() == sym::LESS
                && let Some(template) = self.qualifying_template(qualifier, name)?
            {
                let start = self.cursor;
                self.skip_template_arguments()?;
                let mut words = self.tokens[start.at..self.cursor.at].iter();
                let depends = words.any(|word| form.parameters.iter().any(|parameter| parameter.name == word.symbol));
                return Ok(depends.then_some((template, start)));
            }
            if !self.eat(sym::SCOPE) {
                break;
            }
            let entity = self.check.lookup_after(qualifier, name);
            qualifier = Some(self.scope_named(entity, name, span)?);
        }
        Ok(None)
    }

    /// Gives a member to the instances that exist, and keeps it for later ones.
    pub(super) fn add_outside_member(&mut self, owner: TemplateId, member: Form) -> Result<()> {
        self.templates[owner].outside_members.push(member.clone());
        for (instance, detail) in self.templates[owner].instances.defined.clone() {
            self.define_outside_member(&member, instance, detail)?;
        }
        Ok(())
    }

    /// Gives a new instance the members that exist, and keeps it for later ones.
    pub(super) fn define_outside_members(&mut self, owner: TemplateId, instance: StructId, detail: u32) -> Result<()> {
        self.templates[owner].instances.defined.push((instance, detail));
        for member in self.templates[owner].outside_members.clone() {
            self.define_outside_member(&member, instance, detail)?;
        }
        Ok(())
    }

    /// No two specialisations that fit an instance have the same `detail`, so that tells which one a member is for.
    fn define_outside_member(&mut self, member: &Form, instance: StructId, detail: u32) -> Result<()> {
        let (owner, arguments) = self.origins[&instance].clone();
        match self.try_specialization(owner, member, &arguments, Span::at(member.start.at)) {
            Ok(Some(fit)) if fit.detail == detail => {
                self.detour(fit.head, fit.scope, |this| this.declaration(Context::OutsideMember))
            }
            Err(error) if error.is_fatal() => Err(error),
            _ => Ok(()),
        }
    }
}
