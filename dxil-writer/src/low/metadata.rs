//! Metadata. A node's id is its position in the bitcode; readers merge equal nodes themselves.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Module, Ty, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Md(pub u32);

impl Md {
    /// One less than the first id, as nodes hold their operands plus one.
    pub const NULL: Self = Self(u32::MAX);
}

pub enum MdNode {
    String(Range<usize>),
    Value(Val),
    Tuple(Range<usize>),
    /// A tuple that is merged with no other.
    Distinct(Range<usize>),
}

#[derive(Default)]
pub struct Metadata {
    pub nodes: Vec<MdNode>,
    pub text: String,
    pub operands: Vec<Md>,
    pub named: Vec<(&'static str, Range<usize>)>,
    /// What each instruction whose mark is attached gets, in the order of the output.
    pub attachments: Vec<Md>,
    values: FxHashMap<Val, Md>,
}

impl Metadata {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.text.clear();
        self.operands.clear();
        self.named.clear();
        self.attachments.clear();
        self.values.clear();
    }

    fn add(&mut self, node: MdNode) -> Md {
        self.nodes.push(node);
        Md(self.nodes.len() as u32 - 1)
    }

    fn store(&mut self, operands: &[Md]) -> Range<usize> {
        self.operands.extend(operands);
        self.operands.len() - operands.len()..self.operands.len()
    }
}

impl Module {
    pub fn md_string(&mut self, text: &str) -> Md {
        let start = self.metadata.text.len();
        self.metadata.text.push_str(text);
        self.metadata.add(MdNode::String(start..start + text.len()))
    }

    pub fn md_value(&mut self, value: Val) -> Md {
        self.metadata.values.get(&value).copied().unwrap_or_else(|| {
            self.keep(value);
            let node = self.metadata.add(MdNode::Value(value));
            self.metadata.values.insert(value, node);
            node
        })
    }

    pub fn md_number(&mut self, ty: Ty, bits: impl Into<u64>) -> Md {
        let value = self.number(ty, bits.into());
        self.md_value(value)
    }

    pub fn md_i32(&mut self, value: u32) -> Md {
        self.md_number(Ty::I32, value)
    }

    pub fn md_tuple(&mut self, operands: &[Md]) -> Md {
        let operands = self.metadata.store(operands);
        self.metadata.add(MdNode::Tuple(operands))
    }

    /// A distinct tuple that starts with itself, as hints do.
    pub fn md_hint(&mut self, rest: &[Md]) -> Md {
        let start = self.metadata.store(&[Md(self.metadata.nodes.len() as u32)]).start;
        let end = self.metadata.store(rest).end;
        self.metadata.add(MdNode::Distinct(start..end))
    }

    /// A tuple, or null in place of an empty one.
    pub fn md_list(&mut self, operands: &[Md]) -> Md {
        if operands.is_empty() { Md::NULL } else { self.md_tuple(operands) }
    }

    pub fn md_i32s(&mut self, values: impl IntoIterator<Item = u32>) -> Md {
        let operands: Vec<_> = values.into_iter().map(|value| self.md_i32(value)).collect();
        self.md_tuple(&operands)
    }

    pub fn md_named(&mut self, name: &'static str, operands: &[Md]) {
        let operands = self.metadata.store(operands);
        self.metadata.named.push((name, operands));
    }
}
