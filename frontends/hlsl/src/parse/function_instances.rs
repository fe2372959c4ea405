//! The instances and specialisations of function templates.
//!
//! The types in a template's declaration are known only once it has arguments. So each declaration is a template of its
//! own, and two are found to declare the same function when their instances have the same types.

use super::{Parser, attributes::Subject, functions::UnreadBody, instances::Instance};
use crate::{
    check::{Header, Overload, ScopeId, ScopeKind, TemplateArgument, TemplateId},
    report::{Result, fail, require},
    symbol::sym,
    token::Span,
    tree::FunctionId,
    types::Ty,
};

impl Parser<'_> {
    /// A template's declaration up to its body, the arguments that it states, and the scope that it belongs to.
    pub(super) fn template_header(&mut self) -> Result<(Header, Vec<TemplateArgument>, ScopeId)> {
        let attributes = self.attributes(Subject::Declaration)?;
        let specifier = self.specifier()?;
        let (name, span, qualifier) = self.declared_name()?;
        let arguments = self.template_arguments()?;
        let scope = self.check.scope_for(qualifier);
        let outer = std::mem::replace(&mut self.check.scope, scope);
        let header = self.header(specifier, name, span, attributes)?;
        self.check.scope = outer;
        Ok((header, arguments, scope))
    }

    /// The instance that a call with arguments of these types asks for, or `None` if the template has none for them.
    pub(super) fn function_instance(
        &mut self,
        id: TemplateId,
        stated: &[TemplateArgument],
        types: &[Ty],
        span: Span,
    ) -> Result<Option<FunctionId>> {
        match self.substituted(id, stated, types, span) {
            Err(error) if !error.is_fatal() => Ok(None),
            instance => instance,
        }
    }

    fn substituted(
        &mut self,
        id: TemplateId,
        stated: &[TemplateArgument],
        types: &[Ty],
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let Some((given, generality)) = self.deduce_call(id, stated, types)? else { return Ok(None) };
        let form = self.templates[id].form.clone();
        let (scope, arguments) = self.bind(&form, &given, span)?;
        if let Some(Instance::Function(known)) = self.known_instance(id, &arguments, span)? {
            return Ok(Some(known));
        }
        let function = self.detour(form.head, scope, |this| {
            let (header, ..) = this.template_header()?;
            if let Some(function) = this.declared_by_another(id, &arguments, &header)? {
                if this.templates[id].is_defined
                    && let Some(UnreadBody::Instance(template, _)) = this.unread_bodies.get_mut(&function)
                {
                    *template = id;
                }
                return Ok(function);
            }
            let function = this.check.new_function(header, generality)?;
            this.unread_bodies.insert(function, UnreadBody::Instance(id, arguments.clone()));
            Ok(function)
        })?;
        self.add_instance(id, arguments, Instance::Function(function));
        Ok(Some(function))
    }

    /// The templates that share a template's name and scope, and are not a second definition.
    fn other_declarations(&self, id: TemplateId) -> Vec<TemplateId> {
        let template = &self.templates[id];
        let overloads = self.check.overloads_in(template.form.scope, template.name).iter();
        let others = overloads.filter_map(|&overload| match overload {
            Overload::Template(other) if other != id => Some(other),
            _ => None,
        });
        others.filter(|&other| !(template.is_defined && self.templates[other].is_defined)).collect()
    }

    /// The function that `header`, which is a template's for `arguments`, declares again.
    fn declared_by_another(
        &mut self,
        id: TemplateId,
        arguments: &[TemplateArgument],
        header: &Header,
    ) -> Result<Option<FunctionId>> {
        for other in self.other_declarations(id) {
            let known = self.known_instance(other, arguments, header.declarator.span)?;
            let Some(Instance::Function(function)) = known else { continue };
            let program = &self.check.program;
            let has_result = program.types.same(program.functions[function].result, header.declarator.ty);
            if !has_result || !self.check.has_parameters(function, header) {
                continue;
            }
            // `f(T, int)` and `f(T, T)` agree where `T` is `int`, but one asks more of its arguments.
            let types: Vec<_> = header.parameters.iter().map(|(parameter, _)| parameter.ty).collect();
            let own = self.deduce_call(id, &[], &types)?.map(|(_, generality)| generality);
            let others = self.deduce_call(other, &[], &types)?.map(|(_, generality)| generality);
            if own == others {
                return Ok(Some(function));
            }
        }
        Ok(None)
    }

    /// Looks among the other declarations of an instance's template for its definition.
    pub(super) fn find_definition(&mut self, function: FunctionId) -> Result<()> {
        let (id, arguments) = match self.unread_bodies.get(&function) {
            Some(UnreadBody::Instance(id, arguments)) if !self.templates[*id].is_defined => (*id, arguments.clone()),
            _ => return Ok(()),
        };
        for other in self.other_declarations(id) {
            self.function_instance(other, &arguments, &[], self.check.program.functions[function].span)?;
        }
        Ok(())
    }

    pub(super) fn read_instance_body(
        &mut self,
        function: FunctionId,
        id: TemplateId,
        arguments: &[TemplateArgument],
    ) -> Result<()> {
        let form = self.templates[id].form.clone();
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        let (scope, _) = self.bind(&form, &given, Span::at(form.start.at))?;
        self.detour(form.head, scope, |this| {
            let (header, ..) = this.template_header()?;
            this.check.redeclare(function, header)?;
            this.body(function)
        })
    }

    /// What follows `template <>`: a function's instance, or a method of a struct's instance.
    pub(super) fn function_specialization(&mut self) -> Result<()> {
        let (header, stated, scope) = self.template_header()?;
        let outer = std::mem::replace(&mut self.check.scope, scope);
        let id = self.specialized_function(&header, &stated)?;
        let is_new = self.check.program.functions[id].body.is_none();
        require!(is_new, header.declarator.span, "this specialisation has been used or defined already");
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

    fn specialized_function(&mut self, header: &Header, stated: &[TemplateArgument]) -> Result<FunctionId> {
        let (name, span) = (header.declarator.name, header.declarator.span);
        let types: Vec<_> = header.parameters.iter().map(|(parameter, _)| parameter.ty).collect();
        let is_in_instance = stated.is_empty() && self.is_in_template();
        let mut fitting = Vec::new();
        for overload in self.check.own_overloads(name).to_vec() {
            let candidate = match overload {
                Overload::Template(template) => self.function_instance(template, stated, &types, span)?,
                Overload::Function(method) => is_in_instance.then_some(method),
            };
            fitting.extend(candidate.filter(|&id| self.check.has_parameters(id, header)));
        }
        match fitting.into_iter().min_by_key(|&id| self.check.program.functions[id].generality) {
            Some(id) => Ok(id),
            None => fail!(span, "this specialises no template called `{}`", self.check.text(name)),
        }
    }
}
