//! Working out a template's arguments, by laying the tokens of its patterns over types.

use super::{
    Cursor, Parser,
    templates::{Form, Kind},
};
use crate::{
    check::{Entity, Generic, ScopeId, TemplateArgument, TemplateId},
    modifiers::Modifiers,
    report::{Result, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::Generality,
    types::{Numeric, Shape, Ty},
};

/// A form, with values for its parameters.
#[derive(Clone, Copy)]
pub struct Fit {
    /// Zero unless the form is a specialisation.
    pub detail: u32,
    pub head: Cursor,
    /// What follows the name and any arguments.
    pub rest: Cursor,
    pub scope: ScopeId,
}

impl Fit {
    pub fn primary(form: &Form, scope: ScopeId) -> Self {
        Self { detail: 0, head: form.head, rest: form.start, scope }
    }
}

struct Deduction {
    form: Form,
    values: Vec<Option<TemplateArgument>>,
    /// How many were stated, and so are not deduced.
    stated: usize,
    has_conflict: bool,
    /// How much of the patterns is more than a new parameter. Of two templates that fit, the one with more wins.
    detail: u32,
}

impl Deduction {
    fn new(form: &Form, stated: &[TemplateArgument]) -> Self {
        let mut values: Vec<_> = stated.iter().copied().map(Some).collect();
        values.resize(form.parameters.len().max(stated.len()), None);
        Self { form: form.clone(), values, stated: stated.len(), has_conflict: false, detail: 0 }
    }

    fn position(&self, name: Symbol) -> Option<usize> {
        self.form.parameters.iter().position(|parameter| parameter.name == name)
    }
}

impl Parser<'_> {
    pub(super) fn deduce_call(
        &mut self,
        id: TemplateId,
        stated: &[TemplateArgument],
        types: &[Ty],
    ) -> Result<Option<(Vec<Option<TemplateArgument>>, Generality)>> {
        let mut deduction = Deduction::new(&self.templates[id].form, stated);
        self.detour(deduction.form.start, deduction.form.scope, |this| {
            let mut separator = sym::OPEN_PAREN;
            for &ty in types {
                if this.eat(std::mem::replace(&mut separator, sym::COMMA)) {
                    this.deduce_parameter(ty, &mut deduction)?;
                }
            }
            Ok(())
        })?;
        Ok((!deduction.has_conflict).then_some((deduction.values, Generality::of_template(deduction.detail))))
    }

    fn deduce_parameter(&mut self, mut ty: Ty, deduction: &mut Deduction) -> Result<()> {
        let start = self.cursor;
        self.skip_argument()?;
        for bracket in (start.at..self.cursor.at).filter(|&at| self.tokens[at].symbol == sym::OPEN_BRACKET) {
            let Some(array) = self.check.program.types.as_array(ty) else {
                deduction.has_conflict = true;
                break;
            };
            if let (Some(length), sym::CLOSE_BRACKET) =
                (array.length, self.tokens[(bracket + 2).min(self.cursor.at)].symbol)
            {
                self.settle(self.tokens[bracket + 1].symbol, TemplateArgument::Integer(length.into()), deduction);
            }
            (ty, deduction.detail) = (array.element, deduction.detail + 1);
        }
        self.rewind(start)?;
        let ty = ty.numeric().map_or(ty, |numeric| numeric.of(numeric.scalar.concrete()).into());
        self.deduce(TemplateArgument::Type(ty), deduction)?;
        if self.peek() == sym::ASSIGN {
            self.skip_default_argument()?;
        }
        Ok(())
    }

    fn settle(&self, name: Symbol, value: TemplateArgument, deduction: &mut Deduction) {
        match deduction.position(name).map(|position| (position, deduction.values[position])) {
            Some((position, _)) if position < deduction.stated => {}
            Some((position, None)) => deduction.values[position] = Some(value),
            Some((_, Some(known))) => {
                deduction.has_conflict |= !self.are_same(&[known], &[value]);
                deduction.detail += 1;
            }
            None => deduction.detail += 2,
        }
    }

    /// Lays one pattern over a value, and skips to its end.
    fn deduce(&mut self, value: TemplateArgument, deduction: &mut Deduction) -> Result<()> {
        let start = self.cursor;
        while Modifiers::of(self.peek()).is_some() {
            self.advance();
        }
        let mut entity = self.is_at_name().then(|| self.check.lookup(self.peek())).flatten();
        while let (Some(Entity::Namespace(scope)), sym::SCOPE) = (entity, self.token(1).symbol) {
            self.advance();
            self.advance();
            entity = self.check.lookup_in(scope, self.peek());
        }
        let (name, is_integer) = (self.advance(), matches!(value, TemplateArgument::Integer(_)));
        // The template may itself be a parameter.
        if let TemplateArgument::Type(ty) = value
            && self.peek() == sym::LESS
            && deduction.position(name).is_some()
        {
            entity = self.template_of(Entity::Type(ty)).map(Entity::Template);
            if let Some(Entity::Template(origin)) = entity {
                self.settle(name, TemplateArgument::Template(origin), deduction);
            }
        }
        match (self.peek(), value, entity) {
            (sym::LESS, TemplateArgument::Type(ty), Some(template)) => {
                deduction.detail += 1;
                let arguments = match template {
                    Entity::Template(id) if let Kind::Alias = self.templates[id].kind => {
                        self.arguments_of_alias(ty, id)?
                    }
                    _ => self.arguments_of(ty, template),
                };
                let mut separator = sym::LESS;
                for argument in arguments {
                    if self.eat(std::mem::replace(&mut separator, sym::COMMA)) {
                        self.nested(|this| this.deduce(argument, deduction))?;
                    }
                }
            }
            (sym::OPEN_BRACKET, TemplateArgument::Type(Ty::Array(id)), _) => {
                let array = self.check.program.types.arrays[id];
                self.settle(name, TemplateArgument::Type(array.element), deduction);
                self.settle(
                    self.token(1).symbol,
                    TemplateArgument::Integer(array.length.unwrap_or(0).into()),
                    deduction,
                );
                deduction.detail += 1;
            }
            (sym::COMMA | sym::GREATER | sym::SHR, ..) => self.settle(name, value, deduction),
            (next, ..) if next != sym::SCOPE && !is_integer => self.settle(name, value, deduction),
            _ => deduction.detail += 1,
        }
        self.rewind(start)?;
        self.skip_argument()
    }

    /// As many of the arguments with which an alias gives a type as can be worked out.
    fn arguments_of_alias(&mut self, ty: Ty, alias: TemplateId) -> Result<Vec<TemplateArgument>> {
        let mut deduction = Deduction::new(&self.templates[alias].form, &[]);
        let Form { start, scope, .. } = deduction.form;
        self.detour(start, scope, |this| this.deduce(TemplateArgument::Type(ty), &mut deduction))?;
        Ok(deduction.values.into_iter().map_while(|value| value).collect())
    }

    /// The arguments with which `template` gives a type; none if it cannot.
    fn arguments_of(&self, ty: Ty, template: Entity) -> Vec<TemplateArgument> {
        use TemplateArgument::{Integer, Type};
        let types = &self.check.program.types;
        match (template, ty) {
            (Entity::Generic(Generic::Vector), Ty::Numeric(Numeric { scalar, shape: Shape::Vector(length), .. })) => {
                vec![Type(Ty::scalar(scalar)), Integer(length.into())]
            }
            (
                Entity::Generic(Generic::Matrix),
                Ty::Numeric(Numeric { scalar, shape: Shape::Matrix(rows, columns), .. }),
            ) => {
                vec![Type(Ty::scalar(scalar)), Integer(rows.into()), Integer(columns.into())]
            }
            (Entity::Generic(Generic::Object(kind)), Ty::Object(id)) if types.objects[id].kind == kind => {
                types.objects[id].arguments().into_iter().map(TemplateArgument::from).collect()
            }
            (Entity::Type(Ty::Struct(instance)), _) if let Some(&(origin, _)) = self.origins.get(&instance) => {
                self.arguments_of(ty, Entity::Template(origin))
            }
            (Entity::Template(wanted), Ty::Struct(id)) => match self.origins.get(&id) {
                Some((origin, arguments)) if *origin == wanted => arguments.clone(),
                _ => types.structs[id]
                    .bases
                    .first()
                    .map_or(Vec::new(), |&base| self.arguments_of(Ty::Struct(base), template)),
            },
            _ => Vec::new(),
        }
    }

    /// The specialisation that fits some arguments best.
    pub(super) fn specialization(
        &mut self,
        id: TemplateId,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Result<Option<Fit>> {
        let mut fitting = Vec::new();
        for form in self.templates[id].specializations.clone() {
            match self.try_specialization(id, &form, arguments, span) {
                Err(error) if error.is_fatal() => return Err(error),
                fit => fitting.extend(fit.ok().flatten()),
            }
        }
        fitting.sort_by_key(|fit| std::cmp::Reverse(fit.detail));
        require!(
            !matches!(fitting[..], [first, second, ..] if first.detail == second.detail),
            span,
            "several specialisations fit these arguments as well"
        );
        Ok(fitting.first().copied())
    }

    pub(super) fn try_specialization(
        &mut self,
        id: TemplateId,
        form: &Form,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Result<Option<Fit>> {
        let mut deduction = Deduction::new(form, &[]);
        self.detour(form.start, form.scope, |this| {
            let mut separator = sym::LESS;
            arguments.iter().try_for_each(|&argument| match this.eat(std::mem::replace(&mut separator, sym::COMMA)) {
                true => this.deduce(argument, &mut deduction),
                false => Ok(()),
            })
        })?;
        let (scope, _) = self.bind(form, &deduction.values, span)?;
        let (written, rest) = self.detour(form.start, scope, |this| Ok((this.template_arguments()?, this.cursor)))?;
        let primary = self.templates[id].form.clone();
        let (_, written) = self.bind(&primary, &written.into_iter().map(Some).collect::<Vec<_>>(), span)?;
        let detail = if form.parameters.is_empty() { u32::MAX } else { deduction.detail };
        Ok(self.are_same(&written, arguments).then_some(Fit { detail, head: form.head, rest, scope }))
    }
}
