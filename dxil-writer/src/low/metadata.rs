//! Metadata. A node's id is its position in the bitcode; readers merge equal nodes themselves.

use dixel_spec::bitcode::{CHAR6, metadata as code};

use super::{Module, Run, Text, Texts, Ty, Val, ValueMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Md(pub u32);

impl Md {
    /// One less than the first id, as nodes hold their operands plus one.
    pub const NULL: Self = Self(u32::MAX);
}

/// The two types of nearly all numbers in metadata.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Word,
    Byte,
}

impl Width {
    pub const ALL: [Self; 2] = [Self::Word, Self::Byte];

    pub fn ty(self) -> Ty {
        match self {
            Self::Word => Ty::I32,
            Self::Byte => Ty::I8,
        }
    }
}

#[derive(Clone, Copy)]
pub enum MdNode {
    String(Text),
    Value(Val),
    /// It is no value of the module, and its constant is written for it alone.
    Integer(Width, i32),
    Tuple(Run),
    /// A distinct tuple or a node of debug information, with its record's code.
    Record(u32, Run),
}

/// The name of a named node, in the six-bit alphabet. Make it in a `const` block, where that costs nothing.
pub struct MdName {
    pub length: u32,
    /// The codes of seven characters to a word, lowest first.
    pub codes: [u64; 4],
}

impl MdName {
    pub const fn new(text: &str) -> Self {
        let (mut codes, mut index) = ([0; 4], 0);
        while index < text.len() {
            let code = CHAR6[text.as_bytes()[index] as usize];
            assert!(code < 64, "the alphabet lacks a character");
            codes[index / 7] |= (code as u64) << (6 * (index % 7));
            index += 1;
        }
        Self { length: text.len() as u32, codes }
    }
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
    values: usize,
    integers: [usize; Width::ALL.len()],
}

#[derive(Default)]
pub struct Metadata {
    pub nodes: Vec<MdNode>,
    pub texts: Texts,
    pub operands: Vec<Md>,
    pub named: Vec<(&'static MdName, Run)>,
    /// What each instruction whose mark is attached gets, in the order of the output.
    pub attachments: Vec<Md>,
    pending: Vec<Md>,
    values: ValueMap<Md>,
    /// By width.
    pub integers: [Integers; Width::ALL.len()],
}

pub struct Integers {
    /// In the order of their nodes.
    pub all: Vec<i32>,
    /// The last node of each small integer. It is believed only if it still is that integer.
    small: [Md; 64],
}

impl Default for Integers {
    fn default() -> Self {
        Self { all: Vec::new(), small: [Md::NULL; _] }
    }
}

impl Metadata {
    pub fn clear(&mut self) {
        self.rewind(Extent::default());
        self.texts.clear();
        self.attachments.clear();
    }

    pub fn extent(&self) -> Extent {
        Extent {
            nodes: self.nodes.len(),
            operands: self.operands.len(),
            named: self.named.len(),
            values: self.values.len(),
            integers: self.integers.each_ref().map(|integers| integers.all.len()),
        }
    }

    /// Drops the nodes that have been added since.
    pub fn rewind(&mut self, Extent { nodes, operands, named, values, integers }: Extent) {
        self.nodes.truncate(nodes);
        self.operands.truncate(operands);
        self.named.truncate(named);
        self.values.truncate(values);
        self.integers.iter_mut().zip(integers).for_each(|(integers, count)| integers.all.truncate(count));
    }

    pub fn integer_count(&self) -> usize {
        self.integers.iter().map(|integers| integers.all.len()).sum()
    }

    #[inline(always)]
    fn integer(&mut self, width: Width, number: i32) -> Md {
        if let Some(&last) = self.integers[width as usize].small.get(number as usize)
            && let Some(&MdNode::Integer(its_width, its_number)) = self.nodes.get(last.0 as usize)
            && (its_width, its_number) == (width, number)
        {
            return last;
        }
        self.add_integer(width, number)
    }

    #[inline(never)]
    fn add_integer(&mut self, width: Width, number: i32) -> Md {
        let node = self.add(MdNode::Integer(width, number));
        let Integers { all, small } = &mut self.integers[width as usize];
        all.push(number);
        if let Some(last) = small.get_mut(number as usize) {
            *last = node;
        }
        node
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
    /// Makes the values that the metadata holds reach the output.
    pub(super) fn keep_described(&mut self) {
        let values = std::mem::take(&mut self.metadata.values);
        values.keys().for_each(|value| self.keep(value));
        self.metadata.values = values;
    }

    #[inline(never)]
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

    #[inline(never)]
    pub fn md_number(&mut self, ty: Ty, bits: u64) -> Md {
        let value = self.number(ty, bits);
        self.md_value(value)
    }

    pub fn md_bool(&mut self, is_set: bool) -> Md {
        self.md_number(Ty::I1, is_set.into())
    }

    #[inline]
    pub fn md_i8(&mut self, value: u8) -> Md {
        self.metadata.integer(Width::Byte, value.cast_signed().into())
    }

    /// It has so many callers that inlining it would add kilobytes. So have the makers of strings, tuples and names.
    #[inline(never)]
    pub fn md_i32(&mut self, value: u32) -> Md {
        self.metadata.integer(Width::Word, value.cast_signed())
    }

    #[inline(never)]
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

    #[inline(never)]
    pub fn md_named(&mut self, name: &'static MdName, operands: &[Md]) {
        let operands = self.metadata.store(operands);
        self.metadata.named.push((name, operands));
    }

    /// Names what has been pushed since `list` was opened.
    pub fn md_close_named(&mut self, name: &'static MdName, list: OpenList) {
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
