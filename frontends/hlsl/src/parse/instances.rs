//! Making the instances of templates.
//!
//! An instance may need another, and that a third, as in `Factorial<N - 1>::value`. To keep such a chain off the stack,
//! it is abandoned once it gets deep. The instance that it had come to is then made first, and the chain begun again.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{
    Parser,
    declarations::Context,
    deduction::Fit,
    templates::{Form, Kind, Template},
};
use crate::{
    check::{Entity, ScopeId, ScopeKind, TemplateArgument, TemplateId},
    constant::Constant,
    limits,
    modifiers::Modifiers,
    report::{Diagnostic, Result, fail, require},
    symbol::sym,
    token::Span,
    tree::FunctionId,
    types::{StructId, Ty, TypeArgument},
};

#[derive(Clone, Copy)]
pub enum Instance {
    Type(Ty),
    Variable(Entity),
    Function(FunctionId),
}

/// The levels of nesting that a chain of instances may take before it is abandoned.
const CHAIN_DEPTH: u32 = 48;

#[derive(Clone)]
pub struct Request {
    template: TemplateId,
    arguments: Vec<TemplateArgument>,
    span: Span,
}

#[derive(Clone, Default)]
pub struct Instances {
    by_digest: FxHashMap<u64, Vec<(Vec<TemplateArgument>, Instance)>>,
    count: usize,
    /// Each struct that has been defined, with the detail of the specialisation that it comes from, or zero.
    pub defined: Vec<(StructId, u32)>,
}

impl Parser<'_> {
    /// Opens a scope in which a form's parameters have these values, or else their defaults. Gives all the values too.
    pub(super) fn bind(
        &mut self,
        form: &Form,
        given: &[Option<TemplateArgument>],
        span: Span,
    ) -> Result<(ScopeId, Vec<TemplateArgument>)> {
        let (scope, mut values) = (self.check.scopes.open(ScopeKind::Template, Some(form.scope)), Vec::new());
        require!(
            given.len() <= form.parameters.len(),
            span,
            "the template takes {} arguments, not {}",
            form.parameters.len(),
            given.len()
        );
        for (index, parameter) in form.parameters.iter().enumerate() {
            let value = match (given.get(index).copied().flatten(), parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => self.detour(default, scope, Self::template_argument)?,
                (None, None) => fail!(span, "the template needs an argument for `{}`", self.check.text(parameter.name)),
            };
            let ty = parameter.ty.map(|start| self.detour(start, scope, Self::ty)).transpose()?;
            let (entity, value) = match (value, ty.map(|ty| (ty, self.check.program.types.arithmetic(ty)))) {
                (TemplateArgument::Type(ty), None) if !parameter.is_template => (Entity::Type(ty), value),
                (TemplateArgument::Type(ty), None) if let Some(id) = self.template_of(Entity::Type(ty)) => {
                    (Entity::Template(id), TemplateArgument::Template(id))
                }
                (TemplateArgument::Template(id), None) if parameter.is_template => (Entity::Template(id), value),
                (TemplateArgument::Integer(value), Some((ty, Some(numeric))))
                    if let fitted @ Constant::Integer(value) = Constant::Integer(value).fitted(numeric.scalar)
                        && !numeric.scalar.is_float() =>
                {
                    (Entity::Constant(fitted, ty), TemplateArgument::Integer(value))
                }
                (_, ty) => fail!(
                    span,
                    "`{}` must be {}",
                    self.check.text(parameter.name),
                    if ty.is_some() {
                        "an integer"
                    } else if parameter.is_template {
                        "a template"
                    } else {
                        "a type"
                    }
                ),
            };
            self.check.scopes.set(scope, parameter.name, entity, span);
            values.push(value);
        }
        Ok((scope, values))
    }

    pub(super) fn are_same(&self, a: &[TemplateArgument], b: &[TemplateArgument]) -> bool {
        a.len() == b.len()
            && a.iter().zip(b).all(|pair| match pair {
                (TemplateArgument::Type(a), TemplateArgument::Type(b)) => self.check.program.types.same(*a, *b),
                (TemplateArgument::Integer(a), TemplateArgument::Integer(b)) => a == b,
                (TemplateArgument::Template(a), TemplateArgument::Template(b)) => a == b,
                _ => false,
            })
    }

    /// Equal for lists that [are the same](Self::are_same).
    fn digest(&self, arguments: &[TemplateArgument]) -> u64 {
        let mut hasher = FxHasher::default();
        for &argument in arguments {
            match argument {
                TemplateArgument::Type(ty) => self.check.program.types.hash_identity(ty, &mut hasher),
                TemplateArgument::Integer(value) => value.hash(&mut hasher),
                TemplateArgument::Template(id) => id.hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    pub(super) fn known_instance(
        &self,
        id: TemplateId,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Result<Option<Instance>> {
        let instances = &self.templates[id].instances;
        if instances.count >= limits::INSTANCES {
            return Err(Diagnostic::new(format_args!("a template has at most {} instances", limits::INSTANCES))
                .or_code(dixel_ir::Code::Limit)
                .at(span)
                .fatal());
        }
        let mut alike = instances.by_digest.get(&self.digest(arguments)).into_iter().flatten();
        Ok(alike.find(|(known, _)| self.are_same(known, arguments)).map(|&(_, instance)| instance))
    }

    pub(super) fn add_instance(&mut self, id: TemplateId, arguments: Vec<TemplateArgument>, instance: Instance) {
        let digest = self.digest(&arguments);
        let instances = &mut self.templates[id].instances;
        instances.by_digest.entry(digest).or_default().push((arguments, instance));
        instances.count += 1;
    }

    /// The type or variable that a template gives for some arguments.
    pub(super) fn instance(&mut self, id: TemplateId, given: &[TemplateArgument], span: Span) -> Result<Entity> {
        if self.outermost_instance.is_some() {
            return self.one_instance(id, given, span);
        }
        self.outermost_instance = Some(self.depth);
        let mut waiting = Vec::<Request>::new();
        let made = loop {
            let made = match waiting.last() {
                Some(next) => self.one_instance(next.template, &next.arguments, next.span),
                None => self.one_instance(id, given, span),
            };
            if let Some(needed) = self.postponed.take() {
                waiting.push(needed);
            } else if made.is_err() || waiting.pop().is_none() {
                break made;
            }
        };
        self.outermost_instance = None;
        made
    }

    /// Abandons the instances that are being made, if a new one would lie too deep among them.
    fn postpone_if_deep(&mut self, template: TemplateId, arguments: &[TemplateArgument], span: Span) -> Result<()> {
        if self.outermost_instance.is_some_and(|outermost| self.depth > outermost + CHAIN_DEPTH) {
            self.postponed = Some(Request { template, arguments: arguments.to_vec(), span });
            return Err(Diagnostic::repeated().fatal());
        }
        Ok(())
    }

    fn one_instance(&mut self, id: TemplateId, given: &[TemplateArgument], span: Span) -> Result<Entity> {
        match self.templates[id].kind {
            Kind::Variable => self.variable_instance(id, given, span),
            _ => self.type_instance(id, given, span).map(Entity::Type),
        }
    }

    fn variable_instance(&mut self, id: TemplateId, given: &[TemplateArgument], span: Span) -> Result<Entity> {
        let Template { name, ref form, .. } = self.templates[id];
        let form = form.clone();
        let (scope, arguments) = self.bind(&form, &given.iter().copied().map(Some).collect::<Vec<_>>(), span)?;
        if let Some(Instance::Variable(known)) = self.known_instance(id, &arguments, span)? {
            return Ok(known);
        }
        self.postpone_if_deep(id, &arguments, span)?;
        let fit = self.specialization(id, &arguments, span)?.unwrap_or(Fit::primary(&form, scope));
        let specifier = self.detour(fit.head, fit.scope, Self::specifier)?;
        let is_static = specifier.modifiers.contains(Modifiers::STATIC);
        require!(is_static, span, Unsupported, "a template of a variable must be `static`");
        let own_scope = self.check.scopes.open(ScopeKind::Block, Some(fit.scope));
        self.detour(fit.rest, own_scope, |this| {
            let declarator = this.declarator(specifier, name, Span::at(form.start.at - 1))?;
            this.variable(declarator, Context::Global(None), false)?;
            this.expect(sym::SEMICOLON)
        })?;
        let variable = self.check.lookup_in(own_scope, name).unwrap_or(Entity::Broken);
        self.add_instance(id, arguments, Instance::Variable(variable));
        Ok(variable)
    }

    fn type_instance(&mut self, id: TemplateId, given: &[TemplateArgument], span: Span) -> Result<Ty> {
        let Template { name, kind, ref form, is_defined, .. } = self.templates[id];
        let form = form.clone();
        let (scope, arguments) = self.bind(&form, &given.iter().copied().map(Some).collect::<Vec<_>>(), span)?;
        let ty = match (self.known_instance(id, &arguments, span)?, kind) {
            (Some(Instance::Type(ty)), _) => ty,
            (_, kind) => {
                let ty = match kind {
                    Kind::Struct { is_class, .. } => {
                        self.detour(form.start, scope, |this| Ok(this.new_instance(id, &arguments, is_class)))?
                    }
                    _ => self.detour(form.start, scope, Self::ty)?,
                };
                self.add_instance(id, arguments.clone(), Instance::Type(ty));
                ty
            }
        };
        let (Ty::Struct(instance), Kind::Struct { marks, .. }, None) = (ty, kind, self.check.scope_of(ty)) else {
            return Ok(ty);
        };
        self.check.program.types.structs[instance].marks = marks;
        let Some(fit) = self.specialization(id, &arguments, span)?.or(is_defined.then_some(Fit::primary(&form, scope)))
        else {
            return Ok(ty);
        };
        self.postpone_if_deep(id, &arguments, span)?;
        self.check.scopes.set(fit.scope, name, Entity::Type(ty), span);
        let (body, site) = (self.check.suspend(), self.instance_site.replace(span));
        let read = self.detour(fit.rest, fit.scope, |this| this.struct_definition(instance));
        let read = read.and_then(|()| self.define_outside_members(id, instance, fit.detail));
        if self.postponed.is_some() {
            self.templates[id].instances.defined.retain(|&(defined, _)| defined != instance);
            self.check.forget_definition(instance);
        }
        self.check.resume(body);
        self.instance_site = site;
        read.map(|()| ty)
    }

    fn new_instance(&mut self, id: TemplateId, arguments: &[TemplateArgument], is_class: bool) -> Ty {
        const LONGEST_NAME: usize = 512;
        let spell = |argument: &TemplateArgument| match *argument {
            TemplateArgument::Type(ty) => self.check.program.types.display(ty),
            TemplateArgument::Integer(value) => value.to_string(),
            TemplateArgument::Template(id) => self.check.text(self.templates[id].name).to_owned(),
        };
        let list = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        let name = format!(
            "{}<{}>",
            self.check.text(self.templates[id].name),
            &list[..list.floor_char_boundary(LONGEST_NAME)]
        );
        let instance = self.check.new_struct(self.check.qualified(&name), is_class);
        let plain = arguments.iter().map(|argument| match *argument {
            TemplateArgument::Type(ty) => Some(TypeArgument::Type(ty)),
            TemplateArgument::Integer(value) => Some(TypeArgument::Integer(value)),
            TemplateArgument::Template(_) => None,
        });
        let template = self.check.qualified(self.check.text(self.templates[id].name));
        self.check.program.types.structs[instance].template =
            plain.collect::<Option<_>>().map(|plain| (template, plain));
        self.origins.insert(instance, (id, arguments.to_vec()));
        Ty::Struct(instance)
    }
}
