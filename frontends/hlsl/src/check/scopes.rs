//! The table of scopes, and of what each declares.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::overloads::{Overload, OverloadSet, Overloads};
use crate::{
    arena::{Arena, Id, ids},
    builtin::DxFunction,
    constant::Constant,
    symbol::{Symbol, sym},
    token::Span,
    tree::{GlobalId, LocalId},
    types::{ObjectKind, StructId, Ty},
};

ids! { ScopeId OverloadsId TemplateId ListedId }

/// A block has few names, and a short list of them costs less than a place in a large table.
const MOST_LISTED: u8 = 12;

/// A built-in type that takes arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generic {
    Vector,
    Matrix,
    Object(ObjectKind),
}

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
    DxFunction(DxFunction),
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

#[derive(Clone)]
struct Scope {
    kind: ScopeKind,
    parent: Option<ScopeId>,
    /// Bases, and namespaces named by `using`.
    imports: Vec<ScopeId>,
    /// A bit for each name, by its number, which spares most misses a search.
    filter: u64,
    last_listed: Option<ListedId>,
    /// How many more names its list may take.
    room: u8,
}

#[derive(Clone, Copy)]
struct Listed {
    name: Symbol,
    earlier: Option<ListedId>,
    meaning: (Entity, Span),
}

/// Where a name is declared. Those of types and functions mostly need no search of the scopes.
#[derive(Clone, Copy, Default)]
pub(super) enum Reach {
    #[default]
    Nowhere,
    /// Nowhere, and it is known not to be built in.
    Unknown,
    /// Only in the global scope, or only in the built-in one.
    Everywhere(Entity),
    /// With its latest declaration, which is the one that most lookups find.
    Scoped(ScopeId, Entity),
}

#[derive(Clone, Default)]
pub struct Scopes {
    /// By symbol.
    reaches: Vec<Reach>,
    scopes: Arena<ScopeId, Scope>,
    listed: Arena<ListedId, Listed>,
    /// Those that are in no list.
    names: FxHashMap<(ScopeId, Symbol), (Entity, Span)>,
    /// Those of them that have been set since the table was rewound, if it has been.
    changed_names: Option<Vec<(ScopeId, Symbol)>>,
    /// Structs and enums whose names a variable or function has taken.
    pub(super) hidden_types: FxHashMap<(ScopeId, Symbol), Ty>,
    pub overloads: Arena<OverloadsId, OverloadSet>,
}

fn bit(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}

impl Scopes {
    /// An empty table, in the memory of this one.
    pub fn emptied(mut self) -> Self {
        self.names.clear();
        self.reaches.clear();
        Self {
            scopes: self.scopes.emptied(),
            listed: self.listed.emptied(),
            names: self.names,
            reaches: self.reaches,
            overloads: self.overloads.emptied(),
            ..Self::default()
        }
    }

    /// Opens the built-in and global scopes.
    pub fn open_outermost(&mut self) {
        self.names.reserve(448);
        let built_in = self.open(ScopeKind::Block, None);
        self.open(ScopeKind::Namespace(sym::EMPTY), Some(built_in));
    }

    /// As [`Arena::rewind_to`].
    pub fn rewind_to(&mut self, original: &Self) {
        let Self { reaches, scopes, listed, names, changed_names: _, hidden_types, overloads } = original;
        self.reaches.clone_from(reaches);
        self.scopes.rewind_to(scopes);
        self.listed.rewind_to(listed);
        self.hidden_types.clone_from(hidden_types);
        self.overloads.rewind_to(overloads);
        let Some(changed) = self.changed_names.replace(Vec::new()) else { return self.names.clone_from(names) };
        for key in changed {
            match names.get(&key) {
                Some(&meaning) => self.names.insert(key, meaning),
                None => self.names.remove(&key),
            };
        }
    }

    /// No less than the memory that it holds.
    pub fn bytes(&self) -> usize {
        64 * (self.reaches.len() + self.scopes.len() + self.listed.len() + self.names.capacity())
            + 128 * self.overloads.len()
    }

    /// Around the global scope. It is filled as its names are asked for.
    pub(super) fn built_in() -> ScopeId {
        ScopeId::at(0)
    }

    pub fn global() -> ScopeId {
        ScopeId::at(1)
    }

    pub fn open(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        let room = if kind == ScopeKind::Block && parent.is_some() { MOST_LISTED } else { 0 };
        self.scopes.push(Scope { kind, parent, imports: Vec::new(), filter: 0, last_listed: None, room })
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.scopes[scope].kind
    }

    /// A scope and those around it.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The nearest scope that is not that of a template's parameters.
    pub fn home(&self, start: ScopeId) -> ScopeId {
        self.chain(start).find(|&scope| self.kind(scope) != ScopeKind::Template).unwrap_or(start)
    }

    pub fn import(&mut self, scope: ScopeId, imported: ScopeId) {
        if !self.scopes[scope].imports.contains(&imported) {
            self.scopes[scope].imports.push(imported);
        }
    }

    #[inline]
    pub fn own(&self, scope: ScopeId, name: Symbol) -> Option<(Entity, Span)> {
        if self.scopes[scope].filter & bit(name) == 0 {
            return None;
        }
        match self.find_listed(scope, name) {
            Some(id) => Some(self.listed[id].meaning),
            None if self.scopes[scope].room > 0 => None,
            None => self.names.get(&(scope, name)).copied(),
        }
    }

    fn find_listed(&self, scope: ScopeId, name: Symbol) -> Option<ListedId> {
        let mut list = std::iter::successors(self.scopes[scope].last_listed, |&id| self.listed[id].earlier);
        list.find(|&id| self.listed[id].name == name)
    }

    /// Every name that any scope declares, in no order.
    pub(super) fn names(&self) -> impl Iterator<Item = Symbol> {
        self.names.keys().map(|&(_, name)| name).chain(self.listed.iter().map(|(_, listed)| listed.name))
    }

    #[inline]
    pub fn set(&mut self, scope: ScopeId, name: Symbol, entity: Entity, span: Span) {
        let known = (self.scopes[scope].filter & bit(name) != 0).then(|| self.find_listed(scope, name)).flatten();
        let (own, meaning) = (&mut self.scopes[scope], (entity, span));
        own.filter |= bit(name);
        match known {
            Some(id) => self.listed[id].meaning = meaning,
            None if own.room == 0 => {
                self.names.insert((scope, name), meaning);
                self.changed_names.iter_mut().for_each(|changed| changed.push((scope, name)));
            }
            None => {
                own.room -= 1;
                own.last_listed = Some(self.listed.push(Listed { name, earlier: own.last_listed, meaning }));
            }
        }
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
    pub(super) fn reach(&mut self, name: Symbol) -> &mut Reach {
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

    /// The function of the namespace `dx` that a name means in a scope, whatever else it means there.
    pub fn dx_function(&self, scope: ScopeId, name: Symbol) -> Option<DxFunction> {
        let mut meanings =
            self.own(scope, name).map(|(entity, _)| entity).into_iter().chain(self.imported(scope, name));
        meanings.find_map(|entity| if let Entity::DxFunction(function) = entity { Some(function) } else { None })
    }

    pub fn add_overloads(&self, entity: Entity, all: &mut Overloads) {
        if let Entity::Functions(id) = entity
            && !all.contains(&id)
        {
            all.push(id);
        }
    }

    /// The members of some sets. One that `using` has put into several comes once.
    pub fn members(&self, sets: &Overloads) -> SmallVec<[Overload; 16]> {
        if let [only] = sets[..] {
            return SmallVec::from_slice(self.overloads[only].members());
        }
        let mut seen = FxHashSet::default();
        sets.iter().flat_map(|&id| self.overloads[id].members()).copied().filter(|&it| seen.insert(it)).collect()
    }
}
