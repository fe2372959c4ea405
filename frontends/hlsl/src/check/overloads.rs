//! The functions that share a name in one scope.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{TemplateId, scopes::OverloadsId};
use crate::{
    arena::Few,
    tree::{FunctionId, Program},
    types::{EnumId, StructId, Ty},
};

/// A set of up to this many is searched, and a larger one is indexed.
const SEARCHED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

/// The sets that one call may choose from, each once.
pub type Overloads = Few<OverloadsId>;

/// A type that no other converts to, or from, for free.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Nominal {
    Struct(StructId),
    Enum(EnumId),
}

impl Nominal {
    fn of(ty: Ty) -> Option<Self> {
        match ty {
            Ty::Struct(id) => Some(Self::Struct(id)),
            Ty::Enum(id) => Some(Self::Enum(id)),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
struct Index {
    by_parameter: FxHashMap<Nominal, Few<FunctionId>>,
    has_templates: bool,
}

impl Index {
    fn add(&mut self, program: &Program, overload: Overload) {
        let Overload::Function(id) = overload else {
            self.has_templates = true;
            return;
        };
        for ty in program.functions[id].parameters.iter().filter_map(|&it| Nominal::of(program.locals[it].ty)) {
            let functions = self.by_parameter.entry(ty).or_default();
            if functions.last() != Some(&id) {
                functions.push(id);
            }
        }
    }
}

#[derive(Clone)]
pub struct OverloadSet {
    members: Few<Overload>,
    index: Option<Box<Index>>,
}

impl OverloadSet {
    pub fn new(first: Overload) -> Self {
        Self { members: smallvec![first], index: None }
    }

    /// In the order of their declarations.
    pub fn members(&self) -> &[Overload] {
        &self.members
    }

    pub fn add(&mut self, program: &Program, overload: Overload) {
        self.members.push(overload);
        if let Some(index) = &mut self.index {
            index.add(program, overload);
        } else if self.members.len() > SEARCHED {
            let index = self.index.insert(Box::default());
            for &member in &self.members {
                index.add(program, member);
            }
        }
    }

    pub fn replace(&mut self, program: &Program, old: Overload, new: Overload) {
        self.members.retain(|member| *member != old);
        self.index = None;
        self.add(program, new);
    }

    /// A few functions, among which is every one that takes `types` with no conversion. `None` if the index cannot tell.
    #[inline]
    pub fn shortlist(&self, types: impl Iterator<Item = Ty>) -> Option<&[FunctionId]> {
        let index = self.index.as_ref().filter(|index| !index.has_templates)?;
        let takers = |ty| index.by_parameter.get(&ty).map_or(&[][..], |functions| functions);
        types.filter_map(Nominal::of).map(takers).min_by_key(|functions| functions.len())
    }
}
