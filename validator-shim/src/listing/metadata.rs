//! Metadata: attached, named and numbered.

use std::fmt::{self, Write};

use super::{
    Escaped, Printer,
    terms::{Term, comma},
};
use crate::module::{InstId, Metadata, MetadataId, Module, referent};

/// Nodes are numbered as a depth-first walk from the names and the attachments meets them.
pub(super) struct Numbering {
    order: Vec<MetadataId>,
    numbers: Vec<Option<usize>>,
}

impl Numbering {
    pub fn new(module: &Module) -> Self {
        let named = module.named_metadata.iter().flat_map(|named| module[named.1].iter().flatten().copied());
        let mut pending: Vec<_> = named.chain(module.attachments.iter().map(|attachment| attachment.node)).collect();
        pending.extend(module.debug_calls.iter().flat_map(|call| [call.variable, call.expression]));
        pending.reverse();
        let (mut order, mut numbers) = (Vec::new(), vec![None; module.metadata.len()]);
        while let Some(id) = pending.pop() {
            let is_new = numbers.get(id.index()).is_some_and(Option::is_none);
            if !is_new || matches!(module[id], Metadata::String(_) | Metadata::Value(_)) {
                continue;
            }
            numbers[id.index()] = Some(order.len());
            order.push(id);
            let fields = module.debug_node(id).into_iter().flat_map(|node| node.fields());
            let fields: Vec<_> = fields.filter_map(|(_, field, number)| referent(field, number)).collect();
            pending.extend(module.tuple(id).iter().flatten().chain(&fields).rev());
        }
        Self { order, numbers }
    }
}

impl Printer<'_> {
    pub(super) fn attachments(&mut self, inst: InstId) -> fmt::Result {
        let module = self.module;
        let own = &module.attachments[module.attachments.partition_point(|attachment| attachment.inst < inst)..];
        for attachment in own.iter().take_while(|attachment| attachment.inst == inst) {
            write!(self.out, ", !{} ", Escaped(&module[attachment.kind]))?;
            self.member(Some(attachment.node))?;
        }
        Ok(())
    }

    pub(super) fn metadata(&mut self) -> fmt::Result {
        let (module, start) = (self.module, self.out.text.len());
        for &(name, members) in &module.named_metadata {
            write!(self.out, "!{} = ", Escaped(&module[name]))?;
            self.members(&module[members])?;
        }
        self.end_section(start)?;
        for (number, id) in std::mem::take(&mut self.nodes.order).into_iter().enumerate() {
            let is_distinct = matches!(
                module[id],
                Metadata::Node { is_distinct: true, .. } | Metadata::Debug { is_distinct: true, .. }
            );
            write!(self.out, "!{number} = {}", if is_distinct { "distinct " } else { "" })?;
            match module.debug_node(id) {
                Some(node) => self.debug_node(node)?,
                None => self.members(module.tuple(id))?,
            }
        }
        Ok(())
    }

    fn members(&mut self, members: &[Option<MetadataId>]) -> fmt::Result {
        self.out.write_str("!{")?;
        for (index, &member) in members.iter().enumerate() {
            self.terms(&[comma(index)])?;
            self.member(member)?;
        }
        self.out.write_str("}\n")
    }

    pub(super) fn member(&mut self, member: Option<MetadataId>) -> fmt::Result {
        let Some(id) = member.filter(|id| id.index() < self.module.metadata.len()) else {
            return self.out.write_str("null");
        };
        match self.module[id] {
            Metadata::String(text) => write!(self.out, "!\"{}\"", Escaped(&self.module[text])),
            Metadata::Value(value) => self.terms(&[Term::Typed(value)]),
            _ => write!(self.out, "!{}", self.nodes.numbers[id.index()].unwrap_or_default()),
        }
    }
}
