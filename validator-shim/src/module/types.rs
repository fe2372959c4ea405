//! The type table. A type mentions only earlier ones.

use std::{ops::Deref, rc::Rc};

use rustc_hash::FxHashMap;

use super::{Text, TypeId};

/// The address space of groupshared memory.
pub const GROUPSHARED: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Half,
    Float,
    Double,
    Int(u32),
    Pointer { pointee: TypeId, space: u32 },
    Array { element: TypeId, length: u64 },
    Vector { element: TypeId, length: u64 },
    Struct { name: Option<Text>, fields: Rc<[TypeId]>, is_packed: bool },
    Opaque(Text),
    Function { result: TypeId, parameters: Rc<[TypeId]> },
}

impl Type {
    pub fn is_float(&self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub fn is_int(&self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub fn is_struct(&self) -> bool {
        matches!(self, Self::Struct { .. })
    }

    /// Whether memory can hold it.
    pub fn is_sized(&self) -> bool {
        !matches!(self, Self::Void | Self::Label | Self::Metadata | Self::Opaque(_) | Self::Function { .. })
    }

    /// The width of a number, and zero for anything else.
    pub fn bits(&self) -> u32 {
        match *self {
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::Int(bits) => bits,
            _ => 0,
        }
    }

    pub fn pointee(&self) -> Option<TypeId> {
        if let Self::Pointer { pointee, .. } = *self { Some(pointee) } else { None }
    }

    pub fn space(&self) -> Option<u32> {
        if let Self::Pointer { space, .. } = *self { Some(space) } else { None }
    }

    /// The type of one member of an aggregate or vector.
    pub fn member(&self, index: u64) -> Option<TypeId> {
        match *self {
            Self::Array { element, length } | Self::Vector { element, length } => (index < length).then_some(element),
            Self::Struct { ref fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    pub fn member_count(&self) -> Option<u64> {
        match *self {
            Self::Array { length, .. } | Self::Vector { length, .. } => Some(length),
            Self::Struct { ref fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }
}

pub struct Types {
    all: Vec<Type>,
    ids: FxHashMap<Type, TypeId>,
}

impl Types {
    pub const VOID: TypeId = TypeId::new(0);
    pub const BOOL: TypeId = TypeId::new(1);

    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| {
            self.all.push(ty.clone());
            TypeId::new(self.all.len() - 1)
        })
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self, id: TypeId) -> &Type {
        match self[id.index()] {
            Type::Vector { element, .. } => &self[element.index()],
            ref ty => ty,
        }
    }

    pub fn lanes(&self, id: TypeId) -> Option<u64> {
        if let Type::Vector { length, .. } = self[id.index()] { Some(length) } else { None }
    }

    /// The result and parameters of a function type.
    pub fn signature(&self, id: TypeId) -> (TypeId, &[TypeId]) {
        match self[id.index()] {
            Type::Function { result, ref parameters } => (result, parameters),
            _ => unreachable!("the reader gives functions function types"),
        }
    }
}

impl Default for Types {
    fn default() -> Self {
        let ids = FxHashMap::with_capacity_and_hasher(56, Default::default());
        let mut types = Self { all: Vec::with_capacity(64), ids };
        types.intern(Type::Void);
        types.intern(Type::Int(1));
        types
    }
}

impl Deref for Types {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        &self.all
    }
}

/// The alignments of i1, i8, i16, i32 and i64, then of the three floats, in bytes.
pub struct Alignments([u64; 8]);

impl Alignments {
    const WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];

    /// An integer of another width is aligned as the next wider one.
    fn index(is_float: bool, bits: u32) -> usize {
        Self::WIDTHS.partition_point(|&width| width < bits) + if is_float { 3 } else { 0 }
    }

    pub fn of(&self, number: &Type) -> u64 {
        self.0[Self::index(number.is_float(), number.bits())]
    }

    pub fn set(&mut self, is_float: bool, bits: u32, bytes: u64) {
        if Self::WIDTHS.contains(&bits) && (bits >= 16 || !is_float) {
            self.0[Self::index(is_float, bits)] = bytes;
        }
    }
}

/// LLVM's, for what a layout leaves out.
impl Default for Alignments {
    fn default() -> Self {
        Self([1, 1, 2, 4, 4, 2, 4, 8])
    }
}
