//! Declaring templates, and reading their arguments.

use super::{Cursor, Parser, attributes::Subject, functions::UnreadBody, instances::Instances};
use crate::{
    Version,
    check::{Entity, Header, Overload, ScopeId, ScopeKind, TemplateArgument, TemplateId},
    limits,
    report::{Result, fail, require},
    symbol::{Symbol, sym},
    token::Span,
};

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Symbol,
    /// Where the type of a value is written. `None` for a parameter that is a type.
    pub ty: Option<Cursor>,
    pub default: Option<Cursor>,
}

/// The text of a template, or of one of its specialisations.
#[derive(Clone)]
pub struct Form {
    pub parameters: std::rc::Rc<[Parameter]>,
    pub scope: ScopeId,
    /// A function's attributes, an alias's type, or what follows a struct's name.
    pub start: Cursor,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Struct {
        is_class: bool,
        is_ray_payload: bool,
    },
    Alias,
    /// With where its parameters start.
    Function(Cursor),
}

pub struct Template {
    pub name: Symbol,
    pub kind: Kind,
    pub form: Form,
    pub is_defined: bool,
    pub specializations: Vec<Form>,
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
            && name.kind == crate::token::Kind::Name
            && (is_member || self.check.lookup(name.symbol).is_some_and(is_template))
    }

    fn template_parameter(&mut self) -> Result<Parameter> {
        let start = self.cursor;
        require!(start.next != sym::TEMPLATE, self.here(), "a template cannot be a template's parameter");
        self.skip_argument()?;
        let (words, is_class) =
            (&self.tokens[start.at..self.cursor.at], matches!(start.next, sym::TYPENAME | sym::CLASS));
        require!(
            words.iter().all(|word| word.symbol != sym::ELLIPSIS),
            Span::at(start.at),
            "HLSL has no variadic templates"
        );
        let name = match words {
            [] => return Err(self.unexpected("a template's parameter")),
            [.., before, last] if last.kind == crate::token::Kind::Name && before.symbol != sym::SCOPE => last.symbol,
            _ => sym::EMPTY,
        };
        let ty = (!is_class || words.len() > 2).then_some(start);
        let default = self.eat(sym::ASSIGN).then_some(self.cursor);
        self.skip_argument()?;
        Ok(Parameter { name, ty, default })
    }

    /// From the word `template` on.
    pub(super) fn template(&mut self) -> Result<()> {
        self.check.require_version(Version::V2021, "templates", self.here())?;
        self.advance();
        self.expect(sym::LESS)?;
        let mut parameters = Vec::new();
        while !self.eat_closing_angle() {
            require!(
                parameters.len() < limits::TEMPLATE_PARAMETERS,
                self.here(),
                "a template has at most {} parameters",
                limits::TEMPLATE_PARAMETERS
            );
            if !parameters.is_empty() {
                self.expect(sym::COMMA)?;
            }
            parameters.push(self.template_parameter()?);
        }
        let mut form = Form { parameters: parameters.into(), scope: self.check.scope, start: self.cursor };
        match self.peek() {
            sym::STRUCT | sym::CLASS => self.struct_template(form),
            sym::USING => {
                self.advance();
                let (name, span) = self.name()?;
                self.expect(sym::ASSIGN)?;
                form.start = self.cursor;
                self.skip_item()?;
                let id = self.new_template(name, Kind::Alias, form, true);
                self.check.declare(name, Entity::Template(id), span)
            }
            _ if form.parameters.is_empty() => self.function_specialization(),
            _ => self.function_template(form),
        }
    }

    fn new_template(&mut self, name: Symbol, kind: Kind, form: Form, is_defined: bool) -> TemplateId {
        self.templates.push(Template {
            name,
            kind,
            form,
            is_defined,
            specializations: Vec::new(),
            instances: Instances::default(),
        })
    }

    /// Makes a later declaration the one that counts. It keeps the defaults of the earlier one.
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
        let kind = Kind::Struct { is_class, is_ray_payload: self.struct_attributes()? };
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

    fn function_template(&mut self, form: Form) -> Result<()> {
        let mut angles = 0i32;
        while angles > 0
            || !(self.peek() == sym::OPERATOR || (self.is_at_name() && self.token(1).symbol == sym::OPEN_PAREN))
        {
            require!(
                !matches!(self.peek(), sym::SEMICOLON | sym::OPEN_BRACE),
                self.here(),
                "only a struct, an alias or a function can be a template"
            );
            angles += match self.peek() {
                sym::GREATER => -1,
                sym::SHR => -2,
                _ => self.is_at_opening_angle().into(),
            };
            self.skip_balanced()?;
        }
        let is_qualified = self.tokens[self.cursor.at - 1].symbol == sym::SCOPE;
        let (name, span) = self.name_or_operator()?;
        require!(!is_qualified, span, "a template's method must be defined inside its struct");
        let (start, is_defined) = (self.cursor, self.skip_item()?);

        // The types of two lists of parameters cannot be compared yet, so their tokens are, but for the names.
        let shape = |form: &Form, start: Cursor| {
            let list = &self.tokens[start.at..];
            let end = list.iter().position(|token| token.symbol == sym::CLOSE_PAREN).unwrap_or(0);
            let own = |symbol| form.parameters.iter().position(|parameter| parameter.name == symbol).ok_or(symbol);
            let firsts = list[..end].split(|token| token.symbol == sym::COMMA).map(|part| {
                part.iter().skip_while(|it| it.symbol == sym::OPEN_PAREN || it.symbol.is_keyword()).take(1)
            });
            (form.parameters.len(), firsts.flatten().map(|token| own(token.symbol)).collect::<Vec<_>>())
        };
        let earlier = self.check.own_overloads(name).iter().find_map(|&overload| match overload {
            Overload::Template(id)
                if let Template { kind: Kind::Function(other), form: old, is_defined: was_defined, .. } =
                    &self.templates[id] =>
            {
                (!(*was_defined && is_defined) && shape(old, *other) == shape(&form, start)).then_some(id)
            }
            _ => None,
        });
        match earlier {
            Some(id) if is_defined => self.redeclare_template(id, Kind::Function(start), form),
            Some(_) => {}
            None => {
                let id = self.new_template(name, Kind::Function(start), form, is_defined);
                self.check.add_overload(name, Overload::Template(id), span)?;
            }
        }
        Ok(())
    }

    /// A template's declaration up to its body, the arguments that it states, and the scope that it names.
    pub(super) fn template_header(&mut self) -> Result<(Header, Vec<TemplateArgument>, Option<ScopeId>)> {
        let (attributes, specifier) = (self.attributes(Subject::Declaration)?, self.specifier()?);
        let (name, span, qualifier) = self.declared_name()?;
        let arguments = self.template_arguments()?;
        Ok((self.header(specifier, name, span, attributes)?, arguments, qualifier))
    }

    fn function_specialization(&mut self) -> Result<()> {
        let (header, stated, qualifier) = self.template_header()?;
        let (name, span, outer) = (header.declarator.name, header.declarator.span, self.check.scope);
        let types: Vec<_> = header.parameters.iter().map(|(parameter, _)| parameter.ty).collect();
        self.check.scope = qualifier.unwrap_or(outer);
        let mut fitting = Vec::new();
        for overload in self.check.own_overloads(name).to_vec() {
            let Overload::Template(template) = overload else { continue };
            fitting.extend(
                self.function_instance(template, &stated, &types, span)?
                    .filter(|&id| self.check.has_parameters(id, &header)),
            );
        }
        let Some(id) = fitting.into_iter().min_by_key(|&id| self.check.program.functions[id].generality) else {
            fail!(span, "this specialises no template called `{}`", self.check.text(name))
        };
        require!(
            self.check.program.functions[id].body.is_none(),
            span,
            "this specialisation has been used or defined already"
        );
        self.unread_bodies.remove(&id);
        self.check.redeclare(id, header)?;
        match self.check.scopes.kind(outer) {
            _ if self.eat(sym::SEMICOLON) => {}
            ScopeKind::Struct(_) => {
                self.unread_bodies.insert(id, UnreadBody::Method(self.cursor, outer));
                self.skip_balanced()?;
            }
            _ => self.body(id)?,
        }
        self.check.scope = outer;
        Ok(())
    }
}
