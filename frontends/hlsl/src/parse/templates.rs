//! Declaring templates, and reading their arguments.

use super::{Cursor, Parser, instances::Instances};
use crate::{
    Version,
    check::{Entity, Overload, ScopeId, TemplateArgument, TemplateId},
    limits,
    report::{Result, fail, require},
    symbol::{Symbol, sym},
    token,
    types::StructMarks,
};

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Symbol,
    /// Where the type of a value is written. `None` for a parameter that is a type or a template.
    pub ty: Option<Cursor>,
    pub is_template: bool,
    pub default: Option<Cursor>,
}

/// The text of a template, or of one of its specialisations.
#[derive(Clone)]
pub struct Form {
    pub parameters: std::sync::Arc<[Parameter]>,
    pub scope: ScopeId,
    /// What follows the template's parameters.
    pub head: Cursor,
    /// What follows the declared name, or an alias's `=`.
    pub start: Cursor,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Struct { is_class: bool, marks: StructMarks },
    Alias,
    Variable,
    Function,
}

#[derive(Clone)]
pub struct Template {
    pub name: Symbol,
    pub kind: Kind,
    pub form: Form,
    pub is_defined: bool,
    pub specializations: Vec<Form>,
    /// Each starts at the arguments of this template.
    pub outside_members: Vec<Form>,
    pub instances: Instances,
}

impl Parser<'_> {
    /// `<...>`, if that comes next.
    pub(super) fn template_arguments(&mut self) -> Result<Vec<TemplateArgument>> {
        let mut arguments = Vec::new();
        if self.eat(sym::LESS) {
            while !self.eat_closing_angle() {
                if !arguments.is_empty() && !self.eat(sym::COMMA) {
                    return Err(self.unexpected("`,` or `>`"));
                }
                arguments.push(self.nested(Self::template_argument)?);
            }
        }
        Ok(arguments)
    }

    pub(super) fn template_argument(&mut self) -> Result<TemplateArgument> {
        if let Some(template) = self.try_bare_template()? {
            return Ok(TemplateArgument::Template(template));
        }
        let start = self.cursor;
        match self.try_type()? {
            Some(ty) if self.peek() != sym::OPEN_PAREN => return Ok(TemplateArgument::Type(ty)),
            _ => self.rewind(start)?,
        }
        let was_in_angles = std::mem::replace(&mut self.is_in_angles, true);
        let value = self.assignment();
        self.is_in_angles = was_in_angles;
        self.check.integer(value?, "a template's argument").map(TemplateArgument::Integer)
    }

    /// The name of a template that needs arguments, if none follow it. One that needs none is a type.
    fn try_bare_template(&mut self) -> Result<Option<TemplateId>> {
        let start = self.cursor;
        if self.is_at_name()
            && matches!(self.check.lookup(start.next), Some(Entity::Template(_) | Entity::Namespace(_)))
        {
            let (name, _, qualifier) = self.declared_name()?;
            if let Some(Entity::Template(template)) = self.check.lookup_after(qualifier, name)
                && self.peek() != sym::LESS
                && self.templates[template].form.parameters.iter().any(|parameter| parameter.default.is_none())
            {
                return Ok(Some(template));
            }
        }
        self.rewind(start).map(|()| None)
    }

    /// Skips to the `,`, `=`, `)` or `>` that ends a parameter or an argument.
    pub(super) fn skip_argument(&mut self) -> Result<()> {
        let mut angles = 0;
        loop {
            match self.peek() {
                sym::COMMA | sym::ASSIGN | sym::GREATER | sym::SHR if angles == 0 => return Ok(()),
                sym::CLOSE_PAREN | sym::SEMICOLON | sym::OPEN_BRACE => return Ok(()),
                sym::GREATER | sym::SHR => angles -= i32::from(self.eat_closing_angle()),
                _ => {
                    angles += i32::from(self.is_at_opening_angle());
                    self.skip_balanced()?;
                }
            }
        }
    }

    /// Skips from a `<` past its partner, or as far as shows that it has none.
    pub(super) fn skip_template_arguments(&mut self) -> Result<()> {
        let mut separator = sym::LESS;
        while self.eat(separator) {
            self.skip_argument()?;
            separator = sym::COMMA;
        }
        self.eat_closing_angle();
        Ok(())
    }

    /// Whether a `<` comes next that follows the name of a template, rather than a value.
    fn is_at_opening_angle(&mut self) -> bool {
        let before = |back: usize| self.tokens[self.cursor.at.saturating_sub(back)];
        let (name, is_member) = (before(1), matches!(before(2).symbol, sym::SCOPE | sym::TEMPLATE));
        let is_template = |entity| {
            matches!(entity, Entity::Generic(_) | Entity::Template(_) | Entity::Type(_) | Entity::Functions(_))
        };
        self.peek() == sym::LESS
            && name.kind == token::Kind::Name
            && (is_member || self.check.lookup(name.symbol).is_some_and(is_template))
    }

    fn template_parameter(&mut self) -> Result<Parameter> {
        let is_template = self.eat(sym::TEMPLATE);
        if is_template {
            self.skip_template_arguments()?;
        }
        let start = self.cursor;
        self.skip_argument()?;
        let (words, is_class) =
            (&self.tokens[start.at..self.cursor.at], matches!(start.next, sym::TYPENAME | sym::CLASS));
        require!(
            words.iter().all(|word| word.symbol != sym::ELLIPSIS),
            token::Span::at(start.at),
            "HLSL has no variadic templates"
        );
        let name = match words {
            [] => return Err(self.unexpected("a template's parameter")),
            [.., before, last] if last.kind == token::Kind::Name && before.symbol != sym::SCOPE => last.symbol,
            _ => sym::EMPTY,
        };
        let ty = (!is_class || words.len() > 2).then_some(start);
        let default = self.eat(sym::ASSIGN).then_some(self.cursor);
        self.skip_argument()?;
        Ok(Parameter { name, ty, is_template, default })
    }

    /// From the word `template` on.
    pub(super) fn template(&mut self) -> Result<()> {
        self.check.require_version(Version::V2021, "templates", self.here())?;
        self.advance();
        if !self.eat(sym::LESS) {
            return self.explicit_instance();
        }
        let mut parameters = Vec::new();
        while !self.eat_closing_angle() {
            require!(
                parameters.len() < limits::TEMPLATE_PARAMETERS,
                self.here(),
                Limit,
                "a template has at most {} parameters",
                limits::TEMPLATE_PARAMETERS
            );
            if !parameters.is_empty() {
                self.expect(sym::COMMA)?;
            }
            parameters.push(self.template_parameter()?);
        }
        let form =
            Form { parameters: parameters.into(), scope: self.check.scope, head: self.cursor, start: self.cursor };
        match self.peek() {
            sym::USING => self.alias_template(form),
            sym::TEMPLATE if form.parameters.is_empty() => self.nested(Self::template),
            _ if let Some((owner, member)) = self.try_outside_member(&form)? => self.add_outside_member(owner, member),
            sym::STRUCT | sym::CLASS => self.struct_template(form),
            _ => self.function_or_variable_template(form),
        }
    }

    /// After a `template` that has no parameters. It changes nothing, since instances are made when they are used.
    fn explicit_instance(&mut self) -> Result<()> {
        if matches!(self.peek(), sym::STRUCT | sym::CLASS) {
            self.ty()?;
        } else {
            self.template_header()?;
        }
        self.expect(sym::SEMICOLON)
    }

    fn alias_template(&mut self, mut form: Form) -> Result<()> {
        self.advance();
        let (name, span) = self.name()?;
        self.expect(sym::ASSIGN)?;
        form.start = self.cursor;
        self.skip_item()?;
        let id = self.new_template(name, Kind::Alias, form, true);
        self.check.declare(name, Entity::Template(id), span)
    }

    /// Skips a declaration's type, which may depend on parameters that have no values yet.
    pub(super) fn skip_to_declared_name(&mut self) -> Result<()> {
        loop {
            let start = self.cursor;
            match self.peek() {
                sym::SEMICOLON | sym::OPEN_BRACE | sym::CLOSE_BRACE => {
                    return Err(self.unexpected("the name of a template"));
                }
                sym::TEMPLATE => {
                    self.advance();
                    self.skip_template_arguments()?;
                }
                word if self.is_at_name() || matches!(word, sym::SCOPE | sym::OPERATOR) => {
                    self.skip_path()?;
                    let follows_type = self.token(0).kind == token::Kind::Name;
                    if !follows_type {
                        return self.rewind(start);
                    }
                }
                _ => self.skip_balanced()?,
            }
        }
    }

    fn skip_path(&mut self) -> Result<()> {
        self.eat(sym::SCOPE);
        loop {
            self.eat(sym::TEMPLATE);
            self.name_or_operator()?;
            if self.peek() == sym::LESS {
                self.skip_template_arguments()?;
            }
            if !self.eat(sym::SCOPE) {
                return Ok(());
            }
        }
    }

    fn function_or_variable_template(&mut self, mut form: Form) -> Result<()> {
        self.skip_to_declared_name()?;
        let (name, span, qualifier) = self.declared_name()?;
        form.start = self.cursor;
        let has_arguments = self.peek() == sym::LESS;
        if has_arguments {
            self.skip_template_arguments()?;
        }
        let is_function = self.peek() == sym::OPEN_PAREN;
        if !is_function && !matches!(self.peek(), sym::ASSIGN | sym::SEMICOLON | sym::OPEN_BRACKET) {
            return Err(self.unexpected("`(` or `=`"));
        }
        if form.parameters.is_empty() && is_function {
            self.rewind(form.head)?;
            return self.function_specialization();
        }
        let has_body = self.skip_item()?;
        form.scope = self.check.scope_for(qualifier);
        let outer = std::mem::replace(&mut self.check.scope, form.scope);
        if has_arguments || form.parameters.is_empty() {
            match self.check.lookup(name) {
                Some(Entity::Template(id))
                    if matches!(self.templates[id].kind, Kind::Variable) && has_arguments && !is_function =>
                {
                    self.templates[id].specializations.push(form);
                }
                _ => fail!(span, "`{}` is no template that can be specialised this way", self.check.text(name)),
            }
        } else if is_function {
            let is_known = !self.check.own_overloads(name).is_empty();
            require!(is_known || qualifier.is_none(), span, "no `{}` is declared there", self.check.text(name));
            let id = self.new_template(name, Kind::Function, form, has_body);
            self.check.add_overload(name, Overload::Template(id), span)?;
        } else {
            let id = self.new_template(name, Kind::Variable, form, true);
            self.check.declare(name, Entity::Template(id), span)?;
        }
        self.check.scope = outer;
        Ok(())
    }

    fn new_template(&mut self, name: Symbol, kind: Kind, form: Form, is_defined: bool) -> TemplateId {
        self.templates.push(Template {
            name,
            kind,
            form,
            is_defined,
            specializations: Vec::new(),
            outside_members: Vec::new(),
            instances: Instances::default(),
        })
    }

    /// Makes a struct's definition the declaration that counts. It keeps the defaults of the earlier one.
    fn redeclare_template(&mut self, id: TemplateId, kind: Kind, mut form: Form) {
        let template = &mut self.templates[id];
        let merged = form
            .parameters
            .iter()
            .zip(&*template.form.parameters)
            .map(|(new, old)| Parameter { default: new.default.or(old.default), ..*new });
        form.parameters = merged.collect();
        (template.kind, template.form, template.is_defined) = (kind, form, true);
    }

    fn struct_template(&mut self, mut form: Form) -> Result<()> {
        let is_class = self.advance() == sym::CLASS;
        let kind = Kind::Struct { is_class, marks: self.struct_attributes()? };
        let (name, span, qualifier) = self.declared_name()?;
        form.start = self.cursor;
        let (is_special, is_defined) = (self.peek() == sym::LESS, self.skip_item()?);
        if is_defined {
            self.expect(sym::SEMICOLON)?;
        }
        match self.check.scopes.own(qualifier.unwrap_or(self.check.scope), name) {
            Some((Entity::Template(id), _)) if is_special => {
                self.templates[id].specializations.extend(is_defined.then_some(form))
            }
            _ if is_special => fail!(span, "`{}` is no template of this scope", self.check.text(name)),
            Some((Entity::Template(_), _)) if !is_defined => {}
            Some((Entity::Template(id), _)) if !self.templates[id].is_defined => {
                self.redeclare_template(id, kind, form)
            }
            _ => {
                let id = self.new_template(name, kind, form, is_defined);
                self.check.declare(name, Entity::Template(id), span)?;
            }
        }
        Ok(())
    }
}
