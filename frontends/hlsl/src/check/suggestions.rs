//! What a name that is not declared may have been meant to be.

use super::{Checker, Entity, ScopeId};
use crate::{
    builtin,
    nearest::{nearest, neighbours},
    symbol::{self, Symbol},
    types::{Numeric, ObjectKind, Scalar, Ty},
};

#[derive(Clone, Copy, Debug)]
pub struct UnknownName {
    pub name: Symbol,
    pub among: Among,
}

/// Where a name was looked for.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    VisibleFrom(ScopeId),
    DeclaredIn(ScopeId),
    MembersOf(Ty),
}

impl Checker<'_> {
    #[cold]
    pub fn suggestion(&self, UnknownName { name, among }: UnknownName) -> Option<String> {
        let text = self.text(name);
        let scopes: Vec<_> = match among {
            Among::VisibleFrom(scope) => self.scopes.chain(scope).collect(),
            Among::DeclaredIn(scope) => vec![scope],
            Among::MembersOf(ty) => self.scope_of(ty).into_iter().collect(),
        };
        let is_declared = |&name: &Symbol| {
            let meaning = scopes.iter().find_map(|&scope| self.scopes.member(scope, name));
            !matches!(meaning, None | Some(Entity::Broken))
        };
        let declared = self.scopes.names().filter(is_declared).map(|name| self.text(name));
        let mut built_in = neighbours(text);
        built_in.retain(|name| self.is_built_in(name, among));
        nearest(text, declared.chain(built_in.iter().map(String::as_str))).map(str::to_owned)
    }

    fn is_built_in(&self, name: &str, among: Among) -> bool {
        match among {
            Among::VisibleFrom(_) => {
                symbol::is_keyword(name)
                    || Numeric::named(name, self.target.has_native_16bit_types()).is_some()
                    || ObjectKind::named(name).is_some()
                    || builtin::intrinsic(name, 1).is_some()
                    || builtin::constant(name).is_some()
                    || builtin::structure(name).is_some()
            }
            Among::MembersOf(ty) if let Some(object) = self.program.types.as_object(ty) => {
                builtin::method(object, Scalar::Float, name, 1, None).is_some()
            }
            _ => false,
        }
    }
}
