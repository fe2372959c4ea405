//! Debug information. Its calls lie beside the instructions, so that the rules for code need not know of them.

use dixel_spec::debug::{Field, Node};

use super::{FunctionId, InstId, Metadata, MetadataId, Module, Span, ValueId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    pub inlined_at: Option<MetadataId>,
}

/// A call of `llvm.dbg.value` or `llvm.dbg.declare`.
#[derive(Clone, Copy)]
pub struct DebugCall {
    pub before: InstId,
    pub callee: FunctionId,
    /// The value or address of a variable's part. It has none if that has been optimised away.
    pub subject: Option<ValueId>,
    pub is_address: bool,
    pub variable: MetadataId,
    pub expression: MetadataId,
    pub location: Option<Location>,
    pub layout: Option<MetadataId>,
}

/// A node with all the fields of its kind.
#[derive(Clone, Copy)]
pub struct DebugNode<'a> {
    module: &'a Module,
    pub kind: Node,
    pub numbers: &'a [u64],
}

impl<'a> DebugNode<'a> {
    pub fn fields(self) -> impl Iterator<Item = (&'static str, Field, u64)> {
        self.kind.fields().iter().zip(self.numbers).map(|(&(name, field), &number)| (name, field, number))
    }

    /// Zero if its kind has no such field.
    pub fn number(self, name: &str) -> u64 {
        self.fields().find(|field| field.0 == name).map_or(0, |field| field.2)
    }

    pub fn id(self, name: &str) -> Option<MetadataId> {
        self.fields().find(|field| field.0 == name).and_then(|(_, field, number)| referent(field, number))
    }

    pub fn node(self, name: &str) -> Option<Self> {
        self.module.debug_node(self.id(name)?)
    }

    pub fn text(self, name: &str) -> &'a [u8] {
        self.id(name).and_then(|id| self.module.string(id)).unwrap_or_default()
    }
}

/// The metadata that a field names. It may not exist.
pub fn referent(field: Field, number: u64) -> Option<MetadataId> {
    let index = match field {
        Field::Number => return None,
        Field::BareScope => number,
        _ => number.checked_sub(1)?,
    };
    Some(MetadataId::new(index.min(u32::MAX.into()) as usize))
}

impl Module {
    pub fn debug_node(&self, id: MetadataId) -> Option<DebugNode<'_>> {
        let &Metadata::Debug { kind: Some(kind), numbers, .. } = self.metadata.get(id.index())? else { return None };
        Some(DebugNode { module: self, kind, numbers: &self[numbers] })
    }

    pub fn string(&self, id: MetadataId) -> Option<&[u8]> {
        if let &Metadata::String(text) = self.metadata.get(id.index())? { Some(&self[text]) } else { None }
    }

    pub fn tuple(&self, id: MetadataId) -> &[Option<MetadataId>] {
        self.metadata.get(id.index()).map_or(&[], |&node| match node {
            Metadata::Node { members, .. } => &self[members],
            _ => &self[Span::<Option<MetadataId>>::default()],
        })
    }

    pub fn location(&self, inst: InstId) -> Option<Location> {
        self.locations.get(inst.index()).copied().flatten()
    }

    pub fn debug_calls_before(&self, inst: InstId) -> &[DebugCall] {
        let later = &self.debug_calls[self.debug_calls.partition_point(|call| call.before < inst)..];
        &later[..later.partition_point(|call| call.before == inst)]
    }

    /// The name of the file that a scope is in.
    pub fn file_of(&self, scope: MetadataId) -> &[u8] {
        self.debug_node(scope).and_then(|scope| scope.node("file")).map_or(&[], |file| file.text("filename"))
    }

    /// The texts in each tuple of some named metadata.
    pub fn named_texts(&self, name: &str) -> impl Iterator<Item = Vec<&[u8]>> {
        let texts = |&tuple: &MetadataId| self.tuple(tuple).iter().filter_map(|&id| self.string(id?)).collect();
        self.named(name).into_iter().flatten().flatten().map(texts)
    }
}
