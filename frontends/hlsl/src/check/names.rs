//! What a name means where the checker stands, and declaring one there.

use super::{Among, Checker, Entity, Generic, ScopeId, ScopeKind, Scopes, UnknownName, scopes::Reach};
use crate::{
    builtin,
    constant::Constant,
    report::{Diagnostic, Result},
    symbol::{Symbol, sym},
    token::Span,
    types::{Numeric, Object, ObjectKind, Ty},
};

impl Checker<'_> {
    /// Opens a scope inside the current one, and gives the one to go back to.
    pub fn enter(&mut self, kind: ScopeKind) -> ScopeId {
        let inner = self.scopes.open(kind, Some(self.scope));
        std::mem::replace(&mut self.scope, inner)
    }

    #[inline(always)]
    pub fn lookup(&mut self, name: Symbol) -> Option<Entity> {
        match *self.scopes.reach(name) {
            Reach::Everywhere(entity) => Some(entity),
            Reach::Unknown => None,
            Reach::Scoped(scope, entity) if scope == self.scope => Some(entity),
            _ => self.search(name),
        }
    }

    fn search(&mut self, name: Symbol) -> Option<Entity> {
        let Reach::Scoped(latest, entity) = *self.scopes.reach(name) else {
            *self.scopes.reach(name) = Reach::Unknown;
            return self.built_in(name);
        };
        let meaning = |scope| if scope == latest { Some(entity) } else { self.scopes.member(scope, name) };
        let declared = self.scopes.chain(self.scope).find_map(meaning);
        declared.or_else(|| self.built_in(name))
    }

    /// What a name means after `qualifier::`, or here if there is none.
    #[inline]
    pub fn lookup_after(&mut self, qualifier: Option<ScopeId>, name: Symbol) -> Option<Entity> {
        match qualifier {
            Some(scope) => self.lookup_in(scope, name),
            None => self.lookup(name),
        }
    }

    pub fn lookup_in(&mut self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        let built_in = |this: &mut Self| this.scopes.member(Scopes::built_in(), name).or_else(|| this.built_in(name));
        self.scopes.member(scope, name).or_else(|| (scope == Scopes::global()).then(|| built_in(self))?)
    }

    /// What `struct name` means, even where a variable has the same name.
    pub fn lookup_tag(&mut self, name: Symbol) -> Option<Ty> {
        let hidden = self.scopes.chain(self.scope).find_map(|scope| match self.scopes.member(scope, name) {
            Some(Entity::Type(ty)) => Some(ty),
            _ => self.scopes.hidden_types.get(&(scope, name)).copied(),
        });
        hidden.or_else(|| if let Some(Entity::Type(ty)) = self.built_in(name) { Some(ty) } else { None })
    }

    fn built_in(&mut self, name: Symbol) -> Option<Entity> {
        let text = self.text(name);
        let entity = match text {
            _ if let Some(numeric) = Numeric::named(text, self.target.has_native_16bit_types()) => {
                Entity::Type(numeric.into())
            }
            "vector" => Entity::Generic(Generic::Vector),
            "matrix" => Entity::Generic(Generic::Matrix),
            "string" => Entity::Type(Ty::String),
            "dx" => Entity::Namespace(self.dx_scope()),
            "vk" | "SubpassInput" | "SubpassInputMS" if self.target.vulkan().is_none() => return None,
            "vk" => Entity::Namespace(self.vk_scope()),
            _ if !text.starts_with(|first: char| first.is_ascii_uppercase()) && text != "sampler" => return None,
            "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Entity::Type(Ty::UINT),
            "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => Entity::Type(Ty::UINT),
            "ResourceDescriptorHeap" | "SamplerDescriptorHeap" => Entity::Heap { is_sampler: text.starts_with('S') },
            _ if let Some(value) = builtin::constant(text) => {
                Entity::Constant(Constant::Integer(value.into()), Ty::UINT)
            }
            _ if let Some(fields) = builtin::structure(text) => Entity::Type(self.built_in_struct(name, fields)),
            _ => match ObjectKind::named(text)? {
                kind if kind.takes_arguments() => Entity::Generic(Generic::Object(kind)),
                kind => Entity::Type(self.program.types.object(Object::new(kind, Ty::Void))),
            },
        };
        self.scopes.set(Scopes::built_in(), name, entity, Span::default());
        Some(entity)
    }

    /// It holds SPIR-V's scopes, each at its number.
    fn vk_scope(&mut self) -> ScopeId {
        let names = ["CrossDevice", "Device", "Workgroup", "Subgroup", "Invocation", "QueueFamily"];
        let scope = self.scopes.open(ScopeKind::Block, Some(Scopes::built_in()));
        for (number, name) in (0..).zip(names) {
            let constant = Entity::Constant(Constant::Integer(number), Ty::UINT);
            self.scopes.set(scope, self.symbols.intern(&format!("{name}Scope")), constant, Span::default());
        }
        scope
    }

    /// The scope that a declaration's name goes into.
    pub fn home(&self) -> ScopeId {
        self.scopes.home(self.scope)
    }

    /// The scope in which to read a declaration whose name has this qualifier. A template's parameters stay visible.
    #[inline]
    pub fn scope_for(&mut self, qualifier: Option<ScopeId>) -> ScopeId {
        let Some(named) = qualifier.filter(|&named| named != self.home()) else { return self.scope };
        if self.scopes.kind(self.scope) != ScopeKind::Template {
            return named;
        }
        let with_parameters = self.scopes.open(ScopeKind::Template, Some(named));
        self.scopes.import(with_parameters, self.scope);
        with_parameters
    }

    pub fn declare(&mut self, name: Symbol, entity: Entity, span: Span) -> Result<()> {
        let scope = self.home();
        if let Entity::Type(Ty::Struct(id)) = entity {
            self.program.types.structs[id].is_anonymous = false;
        }
        match (self.scopes.own(scope, name), entity) {
            _ if name == sym::EMPTY => return Ok(()),
            (None | Some((Entity::Broken, _)), _) => {}
            (Some((Entity::Type(old), _)), Entity::Type(new)) if self.program.types.same(old, new) => {}
            (Some((Entity::Type(ty @ (Ty::Struct(_) | Ty::Enum(_))), _)), _) if !matches!(entity, Entity::Type(_)) => {
                self.scopes.hidden_types.insert((scope, name), ty);
            }
            (Some((_, earlier)), _) => return Err(self.redeclared(name, span, earlier)),
        }
        self.scopes.set(scope, name, entity, span);
        Ok(())
    }

    /// Declares here what a name means elsewhere, as `using` does any number of times.
    pub fn declare_again(&mut self, name: Symbol, entity: Entity, span: Span) -> Result<()> {
        match (self.scopes.own(self.home(), name).map(|(known, _)| known), entity) {
            (_, Entity::Functions(set)) => {
                let overloads = self.scopes.overloads[set].members().to_vec();
                overloads.into_iter().try_for_each(|overload| self.adopt_overload(name, overload, span))
            }
            (Some(Entity::Global(known)), Entity::Global(new)) if known == new => Ok(()),
            (Some(Entity::Template(known)), Entity::Template(new)) if known == new => Ok(()),
            (Some(Entity::Constant(known, _)), Entity::Constant(new, _)) if known == new => Ok(()),
            _ => self.declare(name, entity, span),
        }
    }

    /// Keeps the uses of a name from each being an error, once its declaration was one.
    pub fn declare_broken(&mut self, name: Symbol, span: Span) {
        if self.scopes.own(self.home(), name).is_none() {
            self.scopes.set(self.home(), name, Entity::Broken, span);
        }
    }

    pub fn redeclared(&self, name: Symbol, span: Span, earlier: Span) -> Diagnostic {
        Diagnostic::new(format_args!("`{}` is defined twice", self.text(name)))
            .at(span)
            .related(earlier, "first defined here")
    }

    /// The scope of a struct, an enum or a hit object.
    pub fn scope_of(&self, ty: Ty) -> Option<ScopeId> {
        match ty {
            Ty::Struct(id) => self.struct_scopes.get(&id).copied(),
            Ty::Enum(id) => self.enum_scopes.get(&id).copied(),
            Ty::Object(id) if self.program.types.objects[id].kind == ObjectKind::HitObject => {
                self.dx.map(|dx| dx.hit_object_scope)
            }
            _ => None,
        }
    }

    /// Those around the current scope, the innermost first.
    pub(super) fn namespaces(&self) -> Vec<Symbol> {
        let namespace =
            |scope| if let ScopeKind::Namespace(name) = self.scopes.kind(scope) { Some(name) } else { None };
        self.scopes.chain(self.scope).filter_map(namespace).filter(|&name| name != sym::EMPTY).collect()
    }

    /// A name with the namespaces and structs around it.
    pub fn qualified(&self, name: &str) -> String {
        let mut qualified = name.to_owned();
        for scope in self.scopes.chain(self.scope) {
            match self.scopes.kind(scope) {
                ScopeKind::Namespace(outer) if outer != sym::EMPTY => {
                    qualified = format!("{}::{qualified}", self.text(outer))
                }
                ScopeKind::Struct(id) => return format!("{}::{qualified}", self.program.types.structs[id].name),
                _ => {}
            }
        }
        qualified
    }

    #[cold]
    pub fn undeclared(&self, qualifier: Option<ScopeId>, name: Symbol, span: Span) -> Diagnostic {
        let text = self.text(name);
        let error = match text {
            _ if Numeric::named(text, true).is_some() => {
                Diagnostic::new(format_args!("`{text}` needs `-enable-16bit-types`"))
            }
            "HitObject" | "MaybeReorderThread" if qualifier.is_none() => {
                Diagnostic::new(format_args!("`{text}` is not declared"))
                    .note(format_args!("did you mean `dx::{text}`?"))
            }
            "printf" | "abort" | "source_mark" => Diagnostic::new(format_args!("DXIL has no `{text}`")).unsupported(),
            "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" | "texture" | "tex2D" | "tex2Dlod" => {
                Diagnostic::new(format_args!("`{text}` belongs to Direct3D 9; use a `Texture2D` and a `SamplerState`"))
            }
            _ => {
                let among = qualifier.map_or(Among::VisibleFrom(self.scope), Among::DeclaredIn);
                Diagnostic::new(format_args!("`{text}` is not declared")).about(UnknownName { name, among })
            }
        };
        error.at(span)
    }
}
