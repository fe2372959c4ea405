//! Scopes, and what names mean in them.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::{
    arena::{Arena, Few, Id, ids},
    builtin,
    constant::Constant,
    report::{Diagnostic, Result},
    symbol::{Symbol, sym},
    token::Span,
    tree::{FunctionId, GlobalId, LocalId},
    types::{Numeric, Object, ObjectKind, StructId, Ty},
};

ids! { ScopeId OverloadsId TemplateId }

/// A built-in type that takes arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generic {
    Vector,
    Matrix,
    Object(ObjectKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

/// Those that one call may mean.
pub type Overloads = smallvec::SmallVec<[Overload; 16]>;

#[derive(Clone, Copy, Debug)]
pub enum Entity {
    Type(Ty),
    Generic(Generic),
    /// Of a struct or an alias.
    Template(TemplateId),
    Namespace(ScopeId),
    Local(LocalId),
    Global(GlobalId),
    Field(StructId, u32),
    Constant(Constant, Ty),
    Functions(OverloadsId),
    Heap {
        is_sampler: bool,
    },
    /// A name whose declaration had an error.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScopeKind {
    Namespace(Symbol),
    Struct(StructId),
    Block,
    /// It binds a template's parameters.
    Template,
}

struct Scope {
    kind: ScopeKind,
    parent: Option<ScopeId>,
    /// Bases, and namespaces named by `using`.
    imports: Vec<ScopeId>,
    /// A bit for each name, by its number, which spares most misses a search.
    filter: u64,
}

/// Where a name is declared. Those of types and functions mostly need no search of the scopes.
#[derive(Clone, Copy, Default)]
enum Reach {
    #[default]
    Nowhere,
    /// Nowhere, and it is known not to be built in.
    Unknown,
    /// Only in the global scope, or only in the built-in one.
    Everywhere(Entity),
    /// With its latest declaration, which is the one that most lookups find.
    Scoped(ScopeId, Entity),
}

#[derive(Default)]
pub struct Scopes {
    /// By symbol.
    reaches: Vec<Reach>,
    scopes: Arena<ScopeId, Scope>,
    names: FxHashMap<(ScopeId, Symbol), (Entity, Span)>,
    /// Structs and enums whose names a variable or function has taken.
    hidden_types: FxHashMap<(ScopeId, Symbol), Ty>,
    pub overloads: Arena<OverloadsId, Few<Overload>>,
}

fn bit(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}

impl Scopes {
    /// The built-in and global scopes, in the memory of these.
    pub fn renewed(mut self) -> Self {
        self.names.clear();
        self.reaches.clear();
        self.names.reserve(448);
        let mut scopes = Self {
            scopes: self.scopes.emptied(),
            names: self.names,
            reaches: self.reaches,
            overloads: self.overloads.emptied(),
            ..Self::default()
        };
        let built_in = scopes.open(ScopeKind::Block, None);
        scopes.open(ScopeKind::Namespace(sym::EMPTY), Some(built_in));
        scopes
    }

    /// Around the global scope. It is filled as its names are asked for.
    fn built_in() -> ScopeId {
        ScopeId::at(0)
    }

    pub fn global() -> ScopeId {
        ScopeId::at(1)
    }

    pub fn open(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        self.scopes.push(Scope { kind, parent, imports: Vec::new(), filter: 0 })
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.scopes[scope].kind
    }

    /// A scope and those around it.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn import(&mut self, scope: ScopeId, imported: ScopeId) {
        if !self.scopes[scope].imports.contains(&imported) {
            self.scopes[scope].imports.push(imported);
        }
    }

    #[inline]
    pub fn own(&self, scope: ScopeId, name: Symbol) -> Option<(Entity, Span)> {
        (self.scopes[scope].filter & bit(name) != 0).then(|| self.names.get(&(scope, name)).copied())?
    }

    pub fn set(&mut self, scope: ScopeId, name: Symbol, entity: Entity, span: Span) {
        self.scopes[scope].filter |= bit(name);
        self.names.insert((scope, name), (entity, span));
        let reach = self.reach(name);
        let is_sole =
            matches!(reach, Reach::Nowhere | Reach::Unknown) && [Self::built_in(), Self::global()].contains(&scope);
        *reach = if is_sole { Reach::Everywhere(entity) } else { Reach::Scoped(scope, entity) };
    }

    /// The value of a number that has been read before.
    #[inline]
    pub fn literal(&mut self, token: Symbol) -> Option<(Constant, Ty)> {
        if let Reach::Everywhere(Entity::Constant(value, ty)) = *self.reach(token) { Some((value, ty)) } else { None }
    }

    pub fn set_literal(&mut self, token: Symbol, value: Constant, ty: Ty) {
        *self.reach(token) = Reach::Everywhere(Entity::Constant(value, ty));
    }

    #[inline]
    fn reach(&mut self, name: Symbol) -> &mut Reach {
        if name.index() >= self.reaches.len() {
            self.reaches.resize(2 * name.index() + 1, Reach::Nowhere);
        }
        &mut self.reaches[name.index()]
    }

    /// What a name means in the scopes that one imports, the nearest first.
    fn imported(&self, scope: ScopeId, name: Symbol) -> Vec<Entity> {
        let (mut reached, mut found, mut next) = (self.scopes[scope].imports.clone(), Vec::new(), 0);
        while let Some(&import) = reached.get(next) {
            next += 1;
            match self.own(import, name) {
                Some((entity, _)) => found.push(entity),
                None => {
                    let further = self.scopes[import].imports.iter().filter(|it| !reached.contains(it));
                    reached.extend(further.collect::<Vec<_>>());
                }
            }
        }
        found
    }

    /// What `scope::name` means.
    #[inline]
    pub fn member(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        let inherited =
            || (!self.scopes[scope].imports.is_empty()).then(|| self.imported(scope, name).first().copied())?;
        self.own(scope, name).map(|(entity, _)| entity).or_else(inherited)
    }

    /// The functions that an unqualified name means: those of the nearest scope, and those that `using` adds to them.
    pub fn visible_overloads(&self, start: ScopeId, name: Symbol, all: &mut Overloads) {
        if let Some(&Reach::Everywhere(entity)) = self.reaches.get(name.index()) {
            return self.add_overloads(entity, all);
        }
        for scope in self.chain(start) {
            let (own, is_struct) = (self.own(scope, name), matches!(self.kind(scope), ScopeKind::Struct(_)));
            let has_imports = !(self.scopes[scope].imports.is_empty() || is_struct && own.is_some());
            let imported = if has_imports { self.imported(scope, name) } else { Vec::new() };
            own.map(|(entity, _)| entity)
                .into_iter()
                .chain(imported)
                .for_each(|entity| self.add_overloads(entity, all));
            if own.is_some() || (is_struct && !all.is_empty()) {
                return;
            }
        }
    }

    pub fn add_overloads(&self, entity: Entity, all: &mut Overloads) {
        let (Entity::Functions(id), known) = (entity, all.len()) else { return };
        if known == 0 {
            return all.extend_from_slice(&self.overloads[id]);
        }
        for &overload in &self.overloads[id] {
            if !all[..known].contains(&overload) {
                all.push(overload);
            }
        }
    }
}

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
            "sampler" => Entity::Type(self.plain_object(text.to_owned())?),
            _ if !text.starts_with(|first: char| first.is_ascii_uppercase()) => return None,
            "RAY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Entity::Type(Ty::UINT),
            "ResourceDescriptorHeap" | "SamplerDescriptorHeap" => Entity::Heap { is_sampler: text.starts_with('S') },
            _ if let Some(value) = builtin::constant(text) => {
                Entity::Constant(Constant::Integer(value.into()), Ty::UINT)
            }
            _ if let Some(fields) = builtin::structure(text) => Entity::Type(self.built_in_struct(name, fields)),
            _ => match ObjectKind::named(text)? {
                ObjectKind::Resource(family) if !family.has_element() => {
                    Entity::Type(self.plain_object(text.to_owned())?)
                }
                kind => Entity::Generic(Generic::Object(kind)),
            },
        };
        self.scopes.set(Scopes::built_in(), name, entity, Span::default());
        Some(entity)
    }

    fn plain_object(&mut self, name: String) -> Option<Ty> {
        Some(self.program.types.object(Object::new(ObjectKind::named(&name)?, Ty::Void)))
    }

    /// The scope that a declaration's name goes into, which is never that of a template's parameters.
    pub fn home(&self) -> ScopeId {
        self.scopes
            .chain(self.scope)
            .find(|&scope| self.scopes.kind(scope) != ScopeKind::Template)
            .unwrap_or(self.scope)
    }

    pub fn declare(&mut self, name: Symbol, entity: Entity, span: Span) -> Result<()> {
        let scope = self.home();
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

    /// The scope of a struct or enum.
    pub fn scope_of(&self, ty: Ty) -> Option<ScopeId> {
        match ty {
            Ty::Struct(id) => self.struct_scopes.get(&id).copied(),
            Ty::Enum(id) => self.enum_scopes.get(&id).copied(),
            _ => None,
        }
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
    pub fn undeclared(&self, name: Symbol, span: Span) -> Diagnostic {
        let text = self.text(name);
        let message = match text {
            _ if Numeric::named(text, true).is_some() => format!("`{text}` needs `-enable-16bit-types`"),
            "FeedbackTexture2D" | "FeedbackTexture2DArray" => "sampler feedback is not supported".to_owned(),
            _ if text.contains("Node") && ["Record", "Input", "Output"].iter().any(|part| text.contains(part)) => {
                format!("`{text}` is not declared, and work graphs are not supported")
            }
            "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" | "texture" | "tex2D" | "tex2Dlod" => {
                format!("`{text}` belongs to Direct3D 9; use a `Texture2D` and a `SamplerState`")
            }
            "printf" | "abort" => format!("DXIL has no `{text}`"),
            _ => format!("`{text}` is not declared"),
        };
        Diagnostic::new(message).at(span)
    }
}
