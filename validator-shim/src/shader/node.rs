//! Metadata read as DXIL's records.

use std::{cell::Cell, fmt};

use dixel_spec::Coded;

use crate::{
    fault::Fault,
    module::{Def, FunctionId, Metadata, MetadataId, Module, ValueId},
    rule::{Meta, Rule},
};

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// Nodes can be shared, so a small module could otherwise stand for any amount of reading.
pub struct Source<'a> {
    pub module: &'a Module,
    budget: Cell<usize>,
}

impl<'a> Source<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, budget: Cell::new((1 << 20) + 16 * module.members.len()) }
    }

    pub fn node(&self, id: Option<MetadataId>, what: &'static str) -> Node<'_, 'a> {
        Node { source: self, id, what }
    }

    /// The nodes of a name, or none if it is absent.
    pub fn named(&self, name: &'static str) -> impl ExactSizeIterator<Item = Node<'_, 'a>> {
        self.module.named(name).unwrap_or_default().iter().map(move |&id| self.node(id, name))
    }

    pub fn only(&self, name: &'static str) -> Result<Option<Node<'_, 'a>>> {
        let mut nodes = self.named(name);
        match (nodes.next(), nodes.len()) {
            (None, _) if self.module.named(name).is_none() => Ok(None),
            (Some(node), 0) => Ok(Some(node)),
            _ => Err(Fault::new(Meta::WellFormed, format_args!("`{name}` does not hold exactly one node"))),
        }
    }

    pub fn required(&self, name: &'static str) -> Result<Node<'_, 'a>> {
        self.only(name)?.ok_or_else(|| Fault::new(Meta::Required, format_args!("`{name}` is missing")))
    }
}

/// One piece of metadata, or null.
#[derive(Clone, Copy)]
pub struct Node<'s, 'a> {
    source: &'s Source<'a>,
    id: Option<MetadataId>,
    /// The record that it is part of, for messages.
    what: &'static str,
}

impl<'s, 'a> Node<'s, 'a> {
    pub fn part_of(self, what: &'static str) -> Self {
        Self { what, ..self }
    }

    pub fn id(self) -> Option<MetadataId> {
        self.id
    }

    pub fn is_null(self) -> bool {
        self.id.is_none()
    }

    fn get(self) -> Option<Metadata> {
        self.id.map(|id| self.source.module[id])
    }

    #[cold]
    pub(crate) fn fault(self, rule: impl Into<Rule>, cause: impl fmt::Display) -> Fault {
        Fault::new(rule, format_args!("the metadata of {} has {cause}", self.what))
    }

    pub fn malformed(self, cause: impl fmt::Display) -> Fault {
        self.fault(Meta::WellFormed, cause)
    }

    pub fn unknown_tag(self, tag: u32) -> Fault {
        self.malformed(format_args!("the unknown tag {tag}"))
    }

    fn members(self) -> Result<&'a [Option<MetadataId>]> {
        let Some(Metadata::Node { members, .. }) = self.get() else {
            return Err(self.malformed("something else where a list belongs"));
        };
        self.spend(members.range().len())?;
        Ok(&self.source.module[members])
    }

    fn spend(self, amount: usize) -> Result<()> {
        let budget = &self.source.budget;
        budget.set(budget.get().checked_sub(amount).ok_or_else(|| self.malformed("too much to read"))?);
        Ok(())
    }

    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Self> + Clone> {
        Ok(self.members()?.iter().map(move |&id| Self { id, ..self }))
    }

    /// Null counts as an empty list.
    pub fn optional_list(self) -> Result<impl ExactSizeIterator<Item = Self>> {
        let members = if self.is_null() { &[] } else { self.members()? };
        Ok(members.iter().map(move |&id| Self { id, ..self }))
    }

    pub fn fields<const N: usize>(self) -> Result<[Self; N]> {
        let members = self.members()?;
        match <[_; N]>::try_from(members) {
            Ok(members) => Ok(members.map(|id| Self { id, ..self })),
            Err(_) => Err(self.malformed(format_args!("{} fields where {N} belong", members.len()))),
        }
    }

    pub fn optional_fields<const N: usize>(self) -> Result<[Self; N]> {
        if self.is_null() { Ok([self; N]) } else { self.fields() }
    }

    /// Visits a list of tags and their values, which may be null.
    pub fn for_each_tag(self, mut visit: impl FnMut(u32, Self) -> Result<()>) -> Result<()> {
        let mut items = self.optional_list()?;
        while let Some(tag) = items.next() {
            visit(tag.u32()?, items.next().ok_or_else(|| self.malformed("a tag with no value"))?)?;
        }
        Ok(())
    }

    pub fn text(self) -> Result<&'a [u8]> {
        match self.get() {
            Some(Metadata::String(text)) => Ok(&self.source.module[text]),
            _ => Err(self.malformed("something else where a string belongs")),
        }
    }

    /// A copy of a string, which must be UTF-8.
    pub fn string(self) -> Result<String> {
        let text = self.text()?;
        self.spend(text.len() / 8)?;
        Ok(str::from_utf8(text).map_err(|_| self.malformed("a name that is not UTF-8"))?.to_owned())
    }

    pub fn value(self) -> Result<ValueId> {
        match self.get() {
            Some(Metadata::Value(value)) => Ok(value),
            _ => Err(self.malformed("something else where a constant belongs")),
        }
    }

    pub fn function(self) -> Result<FunctionId> {
        match self.source.module[self.value()?].def {
            Def::Function(function) => Ok(function),
            _ => Err(self.malformed("something else where a function belongs")),
        }
    }

    pub fn u64(self) -> Result<u64> {
        self.source.module.int(self.value()?).ok_or_else(|| self.malformed("something else where an integer belongs"))
    }

    pub fn u32(self) -> Result<u32> {
        self.u64().map(|number| number as u32)
    }

    pub fn bool(self) -> Result<bool> {
        self.u64().map(|number| number != 0)
    }

    pub fn float(self) -> Result<f64> {
        self.source.module.float(self.value()?).ok_or_else(|| self.malformed("something else where a float belongs"))
    }

    pub fn numbers<const N: usize>(self) -> Result<[u32; N]> {
        let mut numbers = [0; N];
        for (number, field) in numbers.iter_mut().zip(self.fields::<N>()?) {
            *number = field.u32()?;
        }
        Ok(numbers)
    }

    pub(crate) fn coded<T: Coded>(self, rule: impl Into<Rule>, what: &str) -> Result<T> {
        let code = self.u32()?;
        T::from_code(code).ok_or_else(|| self.fault(rule, format_args!("{code}, which is no {what}")))
    }
}
