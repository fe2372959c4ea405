//! Metadata blocks, and the attachments of instructions.

use std::ops::RangeInclusive;

use dixel_spec::bitcode::metadata as code;

use super::Reader;
use crate::{
    bitstream::{Result, bail, ensure},
    module::{Attachment, Inst, InstId, Metadata, MetadataId, Span},
};

const DISTINCT_NODE: u32 = 5;
const DEBUG_LOCATION: u32 = 7;
const DEBUG_NODES: RangeInclusive<u32> = 12..=32;

pub(super) fn metadata_id(number: u64) -> MetadataId {
    MetadataId::new(number.min(u32::MAX.into()) as usize)
}

impl Reader<'_> {
    pub(super) fn metadata(&mut self) -> Result<()> {
        self.module.metadata.reserve(self.cursor.bits_left() / 40);
        self.module.members.reserve(self.cursor.bits_left() / 20);
        while let Some(code) = self.next_record()? {
            let item = match code {
                code::STRING => Metadata::String(self.text(0)),
                code::VALUE => {
                    let [ty, number] = self.record[..] else { bail!("a metadata value is not a type and a value") };
                    ensure!(number < self.module_values as u64, "metadata holds a value of a function");
                    let ty = self.ty(ty)?;
                    Metadata::Value(self.expect(self.value_id(number), ty)?)
                }
                code::NODE | DISTINCT_NODE => {
                    let members = self.record.iter().map(|number| number.checked_sub(1).map(metadata_id));
                    let members = Span::append(&mut self.module.members, members);
                    Metadata::Node { members, is_distinct: code == DISTINCT_NODE }
                }
                code::NAME => {
                    let name = self.text(0);
                    ensure!(self.next_record()? == Some(code::NAMED_NODE), "a metadata name has no list after it");
                    let members = self.record.iter().map(|&number| Some(metadata_id(number)));
                    let members = Span::append(&mut self.module.members, members);
                    self.module.named_metadata.push((name, members));
                    continue;
                }
                code::KIND => {
                    let ([kind], name) = (self.fields()?, self.text(1));
                    ensure!(self.kind_names.insert(kind, name).is_none(), "metadata kind {kind} has two names");
                    continue;
                }
                _ if code == DEBUG_LOCATION || DEBUG_NODES.contains(&code) => self.debug_node(code)?,
                _ => bail!("record {code} is no metadata"),
            };
            self.module.metadata.push(item);
        }
        Ok(())
    }

    /// Bitcode counts the debug calls, from `first_call` on, among the instructions.
    pub(super) fn attachments(&mut self, insts: Span<Inst>, first_call: usize) -> Result<()> {
        let calls = self.module.debug_calls[first_call..].iter().zip(0..);
        let calls: Vec<_> = calls.map(|(call, earlier)| call.before.index() - insts.range().start + earlier).collect();
        while let Some(code) = self.next_record()? {
            ensure!(code == code::ATTACHMENT, "record {code} is no metadata attachment");
            ensure!(self.record.len() % 2 == 1, "metadata is attached to a function");
            let position = self.record[0] as usize;
            for &[kind, node] in self.record[1..].as_chunks().0 {
                let Some(&kind) = self.kind_names.get(&kind) else { bail!("metadata kind {kind} has no name") };
                let node = metadata_id(node);
                match calls.binary_search(&position) {
                    Ok(call) => self.module.debug_calls[first_call + call].layout = Some(node),
                    Err(earlier_calls) => {
                        let Some(inst) = insts.range().nth(position - earlier_calls).map(InstId::new) else {
                            bail!("metadata is attached to an instruction that does not exist");
                        };
                        self.module.attachments.push(Attachment { inst, kind, node });
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish_metadata(&mut self) -> Result<()> {
        self.module.attachments.sort_by_key(|attachment| attachment.inst);
        let module = &self.module;
        let are_defined = module.members.iter().flatten().all(|member| member.index() < module.metadata.len());
        ensure!(are_defined, "a metadata node has a member that is not defined");
        let named = module.named_metadata.iter().flat_map(|named| module[named.1].iter().flatten());
        for id in named.chain(module.attachments.iter().map(|attachment| &attachment.node)) {
            let is_node =
                matches!(module.metadata.get(id.index()), Some(Metadata::Node { .. } | Metadata::Debug { .. }));
            ensure!(is_node, "named or attached metadata is no node");
        }
        Ok(())
    }
}
