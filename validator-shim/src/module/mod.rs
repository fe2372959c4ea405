//! An LLVM 3.7 module, as flat tables.
//!
//! The reader guarantees that every id is in range, that every operand has the type its place demands, and that every
//! block ends in its only terminator. So tables are indexed freely. Dominance and all of DXIL's rules are not implied.

mod debug;
mod instruction;
mod types;

use std::{fmt, marker::PhantomData, ops::Index};

pub use debug::{DebugCall, DebugNode, Location, referent};
use dixel_spec::debug::Node;
pub use instruction::{Cast, Inst, Op, Ordering};
use rustc_hash::FxHashMap;
pub use types::{Alignments, GROUPSHARED, Type, Types};

/// How deeply constant expressions may nest, and how far a pointer is followed to its variable.
pub const MAX_POINTER_STEPS: usize = 16;

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident $(in $table:ident: $item:ty)?,)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$name> for Module {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$table[id.index()]
            }
        })?
    )*};
}

ids! {
    /// Equal types have equal ids.
    TypeId in types: Type,
    /// Numbered through the whole module, unlike in bitcode, where each function starts over.
    ValueId in values: Value,
    GlobalId in globals: Global,
    FunctionId in functions: Function,
    InstId in insts: Inst,
    MetadataId in metadata: Metadata,
    /// Numbered within its function.
    BlockId,
}

/// A run of one of the module's tables.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Span<T>(u32, u32, PhantomData<T>);

impl<T> Span<T> {
    /// From `start` to the present end of `table`.
    pub fn since(start: usize, table: &[T]) -> Self {
        Self(start as u32, table.len() as u32, PhantomData)
    }

    pub fn append(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(items);
        Self::since(start, table)
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

impl Span<Inst> {
    pub fn ids(self) -> impl Iterator<Item = InstId> {
        self.range().map(InstId::new)
    }
}

impl<T> Default for Span<T> {
    fn default() -> Self {
        Self(0, 0, PhantomData)
    }
}

impl<T> Clone for Span<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Span<T> {}

macro_rules! pools {
    ($($table:ident: $item:ty,)*) => {$(
        impl Index<Span<$item>> for Module {
            type Output = [$item];

            fn index(&self, span: Span<$item>) -> &[$item] {
                &self.$table[span.range()]
            }
        }
    )*};
}

pools! {
    text: u8,
    numbers: u64,
    operands: ValueId,
    targets: BlockId,
    members: Option<MetadataId>,
    insts: Inst,
    blocks: Span<Inst>,
    attributes: Attribute,
    listed_groups: usize,
}

pub type Text = Span<u8>;

#[derive(Default)]
pub struct Module {
    pub triple: Text,
    pub data_layout: Text,
    pub alignments: Alignments,
    pub types: Types,
    pub values: Vec<Value>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub blocks: Vec<Span<Inst>>,
    pub insts: Vec<Inst>,
    pub attribute_groups: Vec<AttributeGroup>,
    /// Each list's indices into `attribute_groups`.
    pub attribute_lists: Vec<Span<usize>>,
    pub metadata: Vec<Metadata>,
    pub named_metadata: Vec<(Text, Span<Option<MetadataId>>)>,
    /// Sorted by instruction.
    pub attachments: Vec<Attachment>,
    /// By instruction, up to the last that has one.
    pub locations: Vec<Option<Location>>,
    /// In the order of the code.
    pub debug_calls: Vec<DebugCall>,
    pub value_names: FxHashMap<ValueId, Text>,
    pub block_names: FxHashMap<(FunctionId, BlockId), Text>,

    pub text: Vec<u8>,
    pub numbers: Vec<u64>,
    pub operands: Vec<ValueId>,
    pub targets: Vec<BlockId>,
    pub members: Vec<Option<MetadataId>>,
    pub attributes: Vec<Attribute>,
    pub listed_groups: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Value {
    pub ty: TypeId,
    pub def: Def,
}

#[derive(Clone, Copy)]
pub enum Def {
    Global(GlobalId),
    Function(FunctionId),
    Argument,
    Inst(InstId),
    Undef,
    /// Of a pointer or aggregate; a zero scalar is an `Int` or `Float`.
    Null,
    /// Zero-extended.
    Int(u64),
    /// The bits, in the width of the type.
    Float(u64),
    Aggregate(Span<ValueId>),
    Data(Span<u64>),
    Cast(Cast, ValueId),
    Gep {
        in_bounds: bool,
        operands: Span<ValueId>,
    },
}

impl Def {
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Argument | Self::Inst(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    External,
    Internal,
    Other(&'static str),
}

pub struct Global {
    pub name: Text,
    pub value: ValueId,
    pub contents: TypeId,
    pub space: u32,
    pub is_constant: bool,
    pub has_unnamed_address: bool,
    pub initializer: Option<ValueId>,
    pub linkage: Linkage,
    /// The logarithm plus one, or zero for none.
    pub alignment: u8,
}

pub struct Function {
    pub name: Text,
    pub value: ValueId,
    pub ty: TypeId,
    pub linkage: Linkage,
    pub attributes: Option<usize>,
    pub is_declaration: bool,
    pub arguments: Span<Value>,
    pub blocks: Span<Span<Inst>>,
    pub insts: Span<Inst>,
}

pub struct AttributeGroup {
    /// [`Self::FUNCTION`], zero for the result, or a parameter's number from one.
    pub slot: u32,
    pub attributes: Span<Attribute>,
}

impl AttributeGroup {
    pub const FUNCTION: u32 = u32::MAX;
}

#[derive(Clone, Copy)]
pub enum Attribute {
    Keyword(&'static str, Option<u64>),
    Text(Text, Text),
}

#[derive(Clone, Copy)]
pub enum Metadata {
    String(Text),
    Value(ValueId),
    Node {
        members: Span<Option<MetadataId>>,
        is_distinct: bool,
    },
    /// Kinds that DXC never writes are not decoded.
    Debug {
        kind: Option<Node>,
        numbers: Span<u64>,
        is_distinct: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Attachment {
    pub inst: InstId,
    pub kind: Text,
    pub node: MetadataId,
}

impl Module {
    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId::new)
    }

    pub fn definitions(&self) -> impl Iterator<Item = FunctionId> {
        self.function_ids().filter(|&id| !self[id].is_declaration)
    }

    pub fn type_of(&self, value: ValueId) -> &Type {
        &self[self[value].ty]
    }

    pub fn int(&self, value: ValueId) -> Option<u64> {
        if let Def::Int(number) = self[value].def { Some(number) } else { None }
    }

    pub fn float(&self, value: ValueId) -> Option<f64> {
        let Def::Float(bits) = self[value].def else { return None };
        Some(match self.type_of(value) {
            Type::Half => half::f16::from_bits(bits as u16).into(),
            Type::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    pub fn is_undef(&self, value: ValueId) -> bool {
        matches!(self[value].def, Def::Undef)
    }

    /// The members of a constant struct of integers.
    pub fn int_members<const N: usize>(&self, value: ValueId) -> Option<[u64; N]> {
        match self[value].def {
            Def::Null => Some([0; N]),
            Def::Aggregate(members) => {
                let members = <[ValueId; N]>::try_from(&self[members]).ok()?.map(|member| self.int(member));
                members.iter().all(Option::is_some).then(|| members.map(Option::unwrap_or_default))
            }
            _ => None,
        }
    }

    pub fn inst_of(&self, value: ValueId) -> Option<&Inst> {
        if let Def::Inst(id) = self[value].def { Some(&self[id]) } else { None }
    }

    /// What a cast or an element pointer, constant or not, is made from.
    pub fn source_of(&self, value: ValueId) -> Option<ValueId> {
        match self[value].def {
            Def::Cast(_, source) => Some(source),
            Def::Gep { operands, .. } => Some(self[operands][0]),
            Def::Inst(id) if matches!(self[id].op, Op::Cast(_) | Op::Gep { .. }) => Some(self[self[id].operands][0]),
            _ => None,
        }
    }

    /// The variable that a pointer points into.
    pub fn global_behind(&self, pointer: ValueId) -> Option<GlobalId> {
        let chain = std::iter::successors(Some(pointer), |&value| self.source_of(value));
        let root = chain.take(MAX_POINTER_STEPS + 1).last()?;
        if let Def::Global(id) = self[root].def { Some(id) } else { None }
    }

    pub fn named(&self, name: &str) -> Option<&[Option<MetadataId>]> {
        self.named_metadata.iter().find(|named| self[named.0] == *name.as_bytes()).map(|named| &self[named.1])
    }

    pub fn attributes(&self, list: Option<usize>, slot: u32) -> impl Iterator<Item = Attribute> {
        let groups = list.into_iter().flat_map(|list| &self[self.attribute_lists[list]]);
        let groups = groups.map(|&group| &self.attribute_groups[group]).filter(move |group| group.slot == slot);
        groups.flat_map(|group| self[group.attributes].iter().copied())
    }

    pub fn quote(&self, text: Text) -> Quoted<'_> {
        Quoted(&self[text])
    }
}

/// A name from the input, made fit for a message.
#[derive(Clone, Copy)]
pub struct Quoted<'a>(pub &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.0.split_at(self.0.len().min(200));
        write!(f, "`{}{}`", shown.escape_ascii(), if rest.is_empty() { "" } else { "..." })
    }
}
