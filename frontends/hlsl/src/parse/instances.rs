//! Making the instances of templates.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{
    Parser,
    functions::UnreadBody,
    templates::{Form, Kind, Template},
};
use crate::{
    check::{Entity, ScopeId, ScopeKind, TemplateArgument, TemplateId},
    constant::Constant,
    limits,
    report::{Diagnostic, Result, fail, require},
    token::Span,
    tree::FunctionId,
    types::Ty,
};

#[derive(Clone, Copy)]
enum Instance {
    Type(Ty),
    Function(FunctionId),
}

#[derive(Default)]
pub struct Instances {
    by_digest: FxHashMap<u64, Vec<(Vec<TemplateArgument>, Instance)>>,
    count: usize,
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
                (TemplateArgument::Type(ty), None) => (Entity::Type(ty), value),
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
                    if ty.is_some() { "an integer" } else { "a type" }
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
            }
        }
        hasher.finish()
    }

    fn known_instance(&self, id: TemplateId, arguments: &[TemplateArgument], span: Span) -> Result<Option<Instance>> {
        let instances = &self.templates[id].instances;
        if instances.count >= limits::INSTANCES {
            return Err(Diagnostic::new(format_args!("a template has at most {} instances", limits::INSTANCES))
                .at(span)
                .fatal());
        }
        let mut alike = instances.by_digest.get(&self.digest(arguments)).into_iter().flatten();
        Ok(alike.find(|(known, _)| self.are_same(known, arguments)).map(|&(_, instance)| instance))
    }

    fn add_instance(&mut self, id: TemplateId, arguments: Vec<TemplateArgument>, instance: Instance) {
        let digest = self.digest(&arguments);
        let instances = &mut self.templates[id].instances;
        instances.by_digest.entry(digest).or_default().push((arguments, instance));
        instances.count += 1;
    }

    pub(super) fn type_instance(&mut self, id: TemplateId, given: &[TemplateArgument], span: Span) -> Result<Ty> {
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
        let (Ty::Struct(instance), Kind::Struct { is_ray_payload, .. }, None) = (ty, kind, self.check.scope_of(ty))
        else {
            return Ok(ty);
        };
        self.check.program.types.structs[instance].is_ray_payload = is_ray_payload;
        let Some((start, scope)) =
            self.specialization(id, &arguments, span)?.or(is_defined.then_some((form.start, scope)))
        else {
            return Ok(ty);
        };
        self.check.scopes.set(scope, name, Entity::Type(ty), span);
        let (body, site) = (self.check.suspend(), self.instance_site.replace(span));
        let read = self.detour(start, scope, |this| this.struct_definition(instance));
        self.check.resume(body);
        self.instance_site = site;
        read.map(|()| ty)
    }

    fn new_instance(&mut self, id: TemplateId, arguments: &[TemplateArgument], is_class: bool) -> Ty {
        const LONGEST_NAME: usize = 512;
        let spell = |argument: &TemplateArgument| match *argument {
            TemplateArgument::Type(ty) => self.check.program.types.display(ty),
            TemplateArgument::Integer(value) => value.to_string(),
        };
        let list = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        let name = format!("{}<{}>", self.check.text(self.templates[id].name), &list[..list.len().min(LONGEST_NAME)]);
        let instance = self.check.new_struct(self.check.qualified(&name), is_class);
        self.origins.insert(instance, (id, arguments.to_vec()));
        Ty::Struct(instance)
    }

    /// The instance that a call with arguments of these types asks for, or `None` if the template has none for them.
    pub(super) fn function_instance(
        &mut self,
        id: TemplateId,
        stated: &[TemplateArgument],
        types: &[Ty],
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let instance = self.deduce_call(id, stated, types).and_then(|deduced| {
            let Some((given, generality)) = deduced else { return Ok(None) };
            let form = self.templates[id].form.clone();
            let (scope, arguments) = self.bind(&form, &given, span)?;
            if let Some(Instance::Function(known)) = self.known_instance(id, &arguments, span)? {
                return Ok(Some(known));
            }
            let declare = |this: &mut Self| {
                this.template_header().and_then(|(header, ..)| this.check.new_function(header, generality))
            };
            let function = self.detour(form.start, scope, declare)?;
            self.unread_bodies.insert(function, UnreadBody::Instance(id, arguments.clone()));
            self.add_instance(id, arguments, Instance::Function(function));
            Ok(Some(function))
        });
        instance.or_else(|error| if error.is_fatal() { Err(error) } else { Ok(None) })
    }

    pub(super) fn read_instance_body(
        &mut self,
        function: FunctionId,
        id: TemplateId,
        arguments: &[TemplateArgument],
    ) -> Result<()> {
        let (form, given) = (self.templates[id].form.clone(), arguments.iter().copied().map(Some).collect::<Vec<_>>());
        let (scope, _) = self.bind(&form, &given, Span::at(form.start.at))?;
        self.detour(form.start, scope, |this| {
            let (header, ..) = this.template_header()?;
            this.check.redeclare(function, header)?;
            this.body(function)
        })
    }
}
