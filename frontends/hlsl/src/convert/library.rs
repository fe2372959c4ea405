//! What a library shows to others.

use dixel_ir::Result;
use dixel_spec::{
    mangling,
    triple::{ShaderModel, Stage, Stages},
};

use super::{Converter, Root, mangle};
use crate::{
    modifiers::Modifiers,
    report::{self, Diagnostic},
    tree::{FunctionId, Generality},
};

/// A listing shows a symbol after LLVM's mark for a name that is final.
fn unmarked(name: &str) -> &str {
    name.strip_prefix("\\01").unwrap_or(name)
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
            let is_listed = || self.listed_exports().any(|(_, own)| own == name || self.has_symbol(id, own));
            if stage.is_some()
                || function.modifiers.contains(Modifiers::EXPORT)
                || (is_external && (exports_all || is_listed()))
            {
                roots.push(self.root(id, name.to_owned(), stage)?);
            }
        }
        let patch_functions: Vec<_> = roots.iter().filter_map(|root| root.patch_constants).collect();
        roots.retain(|root| root.stage.is_some() || !patch_functions.contains(&root.function));
        let mut roots = if self.options.exports.is_empty() { roots } else { self.listed_roots(&roots)? };
        roots.retain(|root| root.stage.is_some() || !self.options.exports_shaders_only);
        Ok(roots)
    }

    /// A symbol names one overload. Outside ray tracing, that of a shader names it only as a function.
    fn listed_roots(&self, roots: &[Root]) -> report::Result<Vec<Root>> {
        let mut listed = Vec::new();
        for (shown, own) in self.listed_exports() {
            let before = listed.len();
            for root in roots {
                let name = mangling::name(shown).to_owned();
                if root.name == own {
                    listed.push(Root { name, ..*root });
                } else if self.has_symbol(root.function, own) {
                    let stage = root.stage.filter(|&stage| Stages::RAY_TRACING.contains(stage));
                    listed.push(Root { name, stage, patch_constants: None, ..*root });
                }
            }
            if listed.len() == before {
                return Err(Diagnostic::new(format_args!("`-exports` names `{own}`, but there is no such function")));
            }
        }
        Ok(listed)
    }

    fn has_symbol(&self, id: FunctionId, symbol: &str) -> bool {
        let name = &self.symbols[self.program.functions[id].name];
        symbol.starts_with('?')
            && mangling::name(symbol) == name
            && mangle::symbol(self.program, self.symbols, id, name).is_ok_and(|own| own == symbol)
    }

    /// Each name that `-exports` shows, with the function's own. It takes `a;b` and `new,other=old`.
    fn listed_exports(&self) -> impl Iterator<Item = (&str, &str)> {
        let groups = self.options.exports.iter().flat_map(|list| list.split(';')).filter(|group| !group.is_empty());
        groups.flat_map(|group| {
            let (shown, own) = group.split_once('=').map_or((group, None), |(shown, own)| (shown, Some(own)));
            shown.split(',').map(move |name| (unmarked(name), unmarked(own.unwrap_or(name))))
        })
    }

    /// Whether a shader is exported a second time, as a function that other libraries can call. DXC does that to
    /// those that `-exports` names. A ray-tracing shader has the function's symbol already.
    pub(super) fn is_also_function(&self, root: &Root) -> bool {
        let is_listed = self.target.stage() == Stage::Library && !self.options.exports.is_empty();
        is_listed
            && !self.options.exports_shaders_only
            && root.stage.is_some_and(|stage| !Stages::RAY_TRACING.contains(stage))
            && self.has_plain_signature(root.function)
    }

    pub(super) fn subobjects(&mut self) -> Result<()> {
        let is_library = self.target.stage() == Stage::Library;
        self.program.subobjects.iter().filter(|_| is_library).try_for_each(|(name, subobject, span)| {
            self.at(*span);
            self.b.subobject(name, subobject.clone())
        })
    }
}
