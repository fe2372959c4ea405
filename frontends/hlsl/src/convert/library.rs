//! What a library shows to others, and takes from them.

use dixel_ir::{Result, Type, bail, ensure};
use dixel_spec::triple::{ShaderModel, Stage};

use super::{Converter, Root, arguments::Argument, mangle};
use crate::{
    modifiers::Modifiers,
    report::{self, Diagnostic},
    tree::{FunctionId, Generality, Local},
};

/// Between libraries, structs and arrays go by pointer, as do `out` parameters.
fn is_linked_by_pointer(parameter: &Local) -> bool {
    parameter.ty.is_aggregate() || parameter.modifiers.contains(Modifiers::OUT)
}

impl Converter<'_> {
    pub(super) fn library_roots(&self) -> report::Result<Vec<Root>> {
        let exports_all =
            self.options.external_linkage.unwrap_or(self.target.shader_model() == ShaderModel::OFFLINE_LIBRARY);
        let mut roots = Vec::new();
        for (id, function) in self.program.functions.iter().filter(|(_, function)| function.body.is_some()) {
            let is_plain = function.owner.is_none() && function.generality == Generality::NO_TEMPLATE;
            let is_external = is_plain && !function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE);
            let (stage, name) = (self.declared_stage(id)?, &self.symbols[function.name]);
            let stage = stage.or_else(|| self.implied_stage(id).filter(|_| is_external));
            let is_listed = || self.listed_exports().any(|(_, own)| own == name);
            if stage.is_some()
                || function.modifiers.contains(Modifiers::EXPORT)
                || (is_external && (exports_all || is_listed()))
            {
                roots.push(self.root(id, name.to_owned(), stage)?);
            }
        }
        let patch_functions: Vec<_> = roots.iter().filter_map(|root| root.patch_constants).collect();
        roots.retain(|root| root.stage.is_some() || !patch_functions.contains(&root.function));
        if self.options.exports.is_empty() {
            return Ok(roots);
        }
        let mut listed = Vec::new();
        for (shown, own) in self.listed_exports() {
            let before = listed.len();
            listed.extend(
                roots.iter().filter(|root| root.name == own).map(|root| Root { name: shown.to_owned(), ..*root }),
            );
            if listed.len() == before {
                return Err(Diagnostic::new(format_args!("`-exports` names `{own}`, but there is no such function")));
            }
        }
        Ok(listed)
    }

    /// Each name that `-exports` shows, with the function's own. It takes `a;b` and `new,other=old`.
    fn listed_exports(&self) -> impl Iterator<Item = (&str, &str)> {
        let groups = self.options.exports.iter().flat_map(|list| list.split(';')).filter(|group| !group.is_empty());
        groups.flat_map(|group| {
            let (shown, own) = group.split_once('=').map_or((group, None), |(shown, own)| (shown, Some(own)));
            shown.split(',').map(move |name| (name, own.unwrap_or(name)))
        })
    }

    /// Whether a shader is exported a second time, as a function that other libraries can call. DXC does that to
    /// those that `-exports` names. A ray-tracing shader has the function's symbol already.
    pub(super) fn is_also_function(&self, root: &Root) -> bool {
        let is_listed = self.target.stage() == Stage::Library && !self.options.exports.is_empty();
        is_listed
            && matches!(root.stage, Some(Stage::Vertex | Stage::Pixel | Stage::Compute))
            && self.helper_flag.is_none()
            && self.privates_of(root.function).is_empty()
            && mangle::symbol(self.program, self.symbols, root.function, &root.name).is_ok()
    }

    /// The IR's parameters and result for a function between libraries. A struct is returned through a first pointer.
    fn linked_types(&mut self, id: FunctionId) -> Result<(Vec<Type>, Type)> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        let returned = function.result.is_aggregate().then_some((function.result, true));
        let all = returned
            .into_iter()
            .chain(function.parameters.iter().map(|&it| (locals[it].ty, is_linked_by_pointer(&locals[it]))));
        let types = all
            .map(
                |(ty, is_by_pointer)| {
                    if is_by_pointer { self.payload_pointer_type(ty) } else { self.parameter_type(ty, false) }
                },
            )
            .collect::<Result<_>>()?;
        Ok((types, if returned.is_some() { Type::VOID } else { self.ty(function.result)? }))
    }

    pub(super) fn export(&mut self, root: &Root) -> Result<()> {
        let (function, locals) = (&self.program.functions[root.function], &self.program.locals);
        if let Some(&global) = self.privates_of(root.function).first() {
            bail!(
                "an exported function cannot use `{}`, a static variable that may change",
                self.program.globals[global].name
            );
        }
        let symbol = mangle::symbol(self.program, self.symbols, root.function, &root.name)?;
        let ((types, result), first) = (self.linked_types(root.function)?, usize::from(function.result.is_aggregate()));
        self.b.begin_function(&root.name, &types, result)?;
        let arguments = function.parameters.iter().zip(first..).map(|(&parameter, position)| {
            let ty = locals[parameter].ty;
            let is_by_pointer = is_linked_by_pointer(&locals[parameter]);
            if is_by_pointer { self.received_payload(position, ty) } else { self.received(position, ty, false) }
                .map(Argument::plain)
        });
        let arguments = arguments.collect::<Result<_>>()?;
        let value = self.invoke(root.function, arguments)?;
        if function.result.is_aggregate() {
            self.received_payload(0, function.result).and_then(|returned| self.store(&returned, value))?;
        }
        self.b.return_((result != Type::VOID).then_some(value))?;
        let exported = self.b.end_function()?;
        self.b.export_as(exported, &symbol)
    }

    /// Defines a function without a body as one that calls another library's.
    pub(super) fn import(&mut self, id: FunctionId) -> Result<()> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        let name = &self.symbols[function.name];
        ensure!(
            function.owner.is_none() && !function.modifiers.contains(Modifiers::STATIC),
            "`{name}` is used, but has no body"
        );
        let (symbol, (types, result)) = (mangle::symbol(self.program, self.symbols, id, name)?, self.linked_types(id)?);
        let imported = self.b.import(name, &symbol, &types, result)?;
        let own = self.begin_definition(id)?;
        let returned = function.result.is_aggregate().then(|| self.payload_variable(function.result)).transpose()?;
        let mut arguments = Vec::from_iter(returned.iter().map(|place| place.operand()));
        let mut outputs = Vec::new();
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let place = self.received(position, locals[parameter].ty, self.is_by_pointer(parameter))?;
            arguments.push(if locals[parameter].modifiers.contains(Modifiers::OUT) {
                let lent = self.lent(&place)?;
                outputs.push((place, lent.clone()));
                lent.operand()
            } else if place.ty.is_aggregate() {
                self.copied_to_payload(&place)?.operand()
            } else {
                place.operand()
            });
        }
        let value = self.b.call(imported, &arguments)?;
        outputs.iter().try_for_each(|(place, lent)| self.take_back(place, lent))?;
        let value = returned.map_or(Ok(value), |returned| self.load(&returned))?;
        self.b.return_((!function.result.is_void()).then_some(value))?;
        self.functions[id] = Some(own);
        self.b.end()
    }

    pub(super) fn subobjects(&mut self) -> Result<()> {
        let is_library = self.target.stage() == Stage::Library;
        self.program.subobjects.iter().filter(|_| is_library).try_for_each(|(name, subobject, span)| {
            self.at(*span);
            self.b.subobject(name, subobject.clone())
        })
    }
}
