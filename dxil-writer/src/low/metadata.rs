//! Metadata. A node's id is its position in the bitcode; readers merge equal nodes themselves.

use dixel_spec::bitcode::metadata as code;

use super::{Module, Run, Text, Texts, Ty, Val, ValueMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Md(pub u32);

impl Md {
    /// One less than the first id, as nodes hold their operands plus one.
    pub const NULL: Self = Self(u32::MAX);
}

#[derive(Clone, Copy)]
pub enum MdNode {
    String(Text),
    Value(Val),
    Tuple(Run),
    /// A distinct tuple or a node of debug information, with its record's code.
    Record(u32, Run),
}

/// A list whose operands are being pushed. Lists nest, so they end in the opposite order.
#[must_use]
pub struct OpenList(usize);

/// How much metadata there was at some time.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    nodes: usize,
    operands: usize,
    named: usize,
}

#[derive(Default)]
pub struct Metadata {
    pub nodes: Vec<MdNode>,
    pub texts: Texts,
    pub operands: Vec<Md>,
    pub named: Vec<(&'static str, Run)>,
    /// What each instruction whose mark is attached gets, in the order of the output.
    pub attachments: Vec<Md>,
    pending: Vec<Md>,
    values: ValueMap<Md>,
    small: SmallNumbers,
}

/// The nodes of the least `i32`s and then of the least `i8`s, which most numbers are. Null where there is none yet.
struct SmallNumbers([Md; SMALL_WORDS + SMALL_BYTES]);

const SMALL_WORDS: usize = 32;
const SMALL_BYTES: usize = 16;

impl Default for SmallNumbers {
    fn default() -> Self {
        Self([Md::NULL; _])
    }
}

impl SmallNumbers {
    #[inline]
    fn place(&mut self, ty: Ty, bits: u64) -> Option<&mut Md> {
        match ty {
            Ty::I32 => self.0[..SMALL_WORDS].get_mut(bits as u32 as usize),
            Ty::I8 => self.0[SMALL_WORDS..].get_mut(bits as u8 as usize),
            _ => None,
        }
    }
}

impl Metadata {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.texts.clear();
        self.operands.clear();
        self.named.clear();
        self.attachments.clear();
        self.values.clear();
        self.small = SmallNumbers::default();
    }

    pub fn extent(&self) -> Extent {
        Extent { nodes: self.nodes.len(), operands: self.operands.len(), named: self.named.len() }
    }

    fn add(&mut self, node: MdNode) -> Md {
        self.nodes.push(node);
        Md(self.nodes.len() as u32 - 1)
    }

    fn tuple_or_null(&mut self, operands: Run) -> Md {
        if operands.len == 0 { Md::NULL } else { self.add(MdNode::Tuple(operands)) }
    }

    fn store(&mut self, operands: &[Md]) -> Run {
        self.operands.extend_from_slice(operands);
        Run::between(self.operands.len() - operands.len(), self.operands.len())
    }

    fn store_list(&mut self, OpenList(start): OpenList) -> Run {
        let first = self.operands.len();
        self.operands.extend_from_slice(&self.pending[start..]);
        self.pending.truncate(start);
        Run::between(first, self.operands.len())
    }
}

impl Module {
    /// Replaces the metadata with the start of some other, and keeps the values that this holds.
    pub(super) fn copy_metadata(&mut self, other: &Metadata, extent: Extent) {
        let own = &mut self.metadata;
        own.clear();
        own.nodes.extend_from_slice(&other.nodes[..extent.nodes]);
        own.operands.extend_from_slice(&other.operands[..extent.operands]);
        own.named.extend_from_slice(&other.named[..extent.named]);
        own.texts.copy_from(&other.texts);
        own.small.0 = other.small.0.map(|node| if node.0 < extent.nodes as u32 { node } else { Md::NULL });
        for (node, id) in other.nodes[..extent.nodes].iter().zip(0..) {
            if let MdNode::Value(value) = *node {
                self.keep(value);
                self.metadata.values.insert(value, Md(id));
            }
        }
    }

    pub fn md_string(&mut self, text: &str) -> Md {
        let text = self.metadata.texts.join(&[text]);
        self.metadata.add(MdNode::String(text))
    }

    pub fn md_symbol(&mut self, function: Val) -> Md {
        let text =
            self.metadata.texts.join(&[&self.symbols[self.functions[self.insts[function.index()].position()].name]]);
        self.metadata.add(MdNode::String(text))
    }

    #[inline]
    pub fn md_value(&mut self, value: Val) -> Md {
        self.metadata.values.get(value).copied().unwrap_or_else(|| self.add_md_value(value))
    }

    #[inline(never)]
    fn add_md_value(&mut self, value: Val) -> Md {
        self.keep(value);
        let node = self.metadata.add(MdNode::Value(value));
        self.metadata.values.insert(value, node);
        node
    }

    #[inline]
    pub fn md_number(&mut self, ty: Ty, bits: impl Into<u64>) -> Md {
        let bits = bits.into();
        match self.metadata.small.place(ty, bits) {
            Some(&mut known) if known != Md::NULL => known,
            _ => self.look_up_number(ty, bits),
        }
    }

    #[inline(never)]
    fn look_up_number(&mut self, ty: Ty, bits: u64) -> Md {
        let value = self.number(ty, bits);
        let node = self.md_value(value);
        if let Some(known) = self.metadata.small.place(ty, bits) {
            *known = node;
        }
        node
    }

    /// It has so many callers that inlining it would add kilobytes.
    #[inline(never)]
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
        let len = self.metadata.store(rest).len + 1;
        self.metadata.add(MdNode::Record(code::DISTINCT_NODE, Run { start, len }))
    }

    pub fn md_open(&self) -> OpenList {
        OpenList(self.metadata.pending.len())
    }

    pub fn md_push(&mut self, operands: impl IntoIterator<Item = Md>) {
        self.metadata.pending.extend(operands);
    }

    pub fn md_push_i32s(&mut self, values: impl IntoIterator<Item = u32>) {
        for value in values {
            let node = self.md_i32(value);
            self.metadata.pending.push(node);
        }
    }

    /// A tuple of what has been pushed since `list` was opened, or null in place of an empty one.
    pub fn md_close(&mut self, list: OpenList) -> Md {
        let operands = self.metadata.store_list(list);
        self.metadata.tuple_or_null(operands)
    }

    /// A tuple of a node for each item, or null if there is none.
    pub fn md_list<T>(&mut self, items: impl IntoIterator<Item = T>, mut node: impl FnMut(&mut Self, T) -> Md) -> Md {
        let list = self.md_open();
        for item in items {
            let node = node(self, item);
            self.metadata.pending.push(node);
        }
        self.md_close(list)
    }

    pub fn md_i32s(&mut self, values: impl IntoIterator<Item = u32>) -> Md {
        // A number has no operands, so these can go straight to their place.
        let start = self.metadata.operands.len();
        for value in values {
            let node = self.md_i32(value);
            self.metadata.operands.push(node);
        }
        let operands = Run::between(start, self.metadata.operands.len());
        self.metadata.tuple_or_null(operands)
    }

    pub fn md_named(&mut self, name: &'static str, operands: &[Md]) {
        let operands = self.metadata.store(operands);
        self.metadata.named.push((name, operands));
    }

    /// Names what has been pushed since `list` was opened.
    pub fn md_close_named(&mut self, name: &'static str, list: OpenList) {
        let operands = self.metadata.store_list(list);
        self.metadata.named.push((name, operands));
    }
}

#[cfg(feature = "debug-info")]
impl Module {
    pub fn md_record(&mut self, code: u32, first: Md, rest: &[Md]) -> Md {
        let start = self.metadata.store(&[first]).start;
        let len = self.metadata.store(rest).len + 1;
        self.metadata.add(MdNode::Record(code, Run { start, len }))
    }
}

#[cfg(feature = "debug-info")]
impl Metadata {
    /// No value may have been given a node since.
    pub fn rewind(&mut self, Extent { nodes, operands, named }: Extent) {
        self.nodes.truncate(nodes);
        self.operands.truncate(operands);
        self.named.truncate(named);
    }
}
