//! LLVM 3.7 types. A type's id is its position in the bitcode's table.

use dixel_ir::Scalar;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ty(pub u32);

impl Ty {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self(1);
    pub const I8: Self = Self(2);
    pub const I16: Self = Self(3);
    pub const I32: Self = Self(4);
    pub const I64: Self = Self(5);
    pub const F16: Self = Self(6);
    pub const F32: Self = Self(7);
    pub const F64: Self = Self(8);
    pub const PRIMITIVES: usize = 9;

    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::I1,
            Scalar::I16 | Scalar::U16 => Self::I16,
            Scalar::I32 | Scalar::U32 => Self::I32,
            Scalar::I64 | Scalar::U64 => Self::I64,
            Scalar::F16 => Self::F16,
            Scalar::F32 => Self::F32,
            Scalar::F64 => Self::F64,
        }
    }

    /// The type that holds a scalar in memory and in signatures.
    pub fn stored(scalar: Scalar) -> Self {
        if scalar == Scalar::Bool { Self::I32 } else { Self::of(scalar) }
    }

    pub fn integer(bits: u32) -> Self {
        match bits {
            16 => Self::I16,
            64 => Self::I64,
            _ => Self::I32,
        }
    }

    pub fn is_float(self) -> bool {
        (Self::F16..=Self::F64).contains(&self)
    }

    /// The width of a number; 32 for the other types, which is their alignment.
    pub fn bits(self) -> u32 {
        [32, 1, 8, 16, 32, 64, 16, 32, 64].get(self.0 as usize).map_or(32, |&bits| bits)
    }

    /// Every bit of an integer type.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Default = 0,
    Groupshared = 3,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Pointer(Ty, AddressSpace),
    Array(Ty, u32),
    Vector(Ty, u32),
    /// Anonymous if the name is empty.
    Struct(String, Vec<Ty>),
    /// The result, then the parameters.
    Function(Vec<Ty>),
}

#[derive(Default)]
pub struct Types {
    /// The types after the primitive ones.
    pub derived: Vec<TypeData>,
    ids: FxHashMap<TypeData, Ty>,
    struct_names: FxHashSet<String>,
}

impl Types {
    pub fn clear(&mut self) {
        self.derived.clear();
        self.ids.clear();
        self.struct_names.clear();
    }

    pub fn len(&self) -> usize {
        Ty::PRIMITIVES + self.derived.len()
    }

    pub fn get(&self, ty: Ty) -> Option<&TypeData> {
        self.derived.get((ty.0 as usize).checked_sub(Ty::PRIMITIVES)?)
    }

    pub fn intern(&mut self, data: TypeData) -> Ty {
        let next = Ty(self.len() as u32);
        *self.ids.entry(data).or_insert_with_key(|data| {
            let mut data = data.clone();
            // Operations are named after their struct, so a reader must have no reason to rename one.
            if let TypeData::Struct(name, _) = &mut data {
                while !name.is_empty() && !self.struct_names.insert(name.clone()) {
                    *name = format!("{name}.{}", next.0);
                }
            }
            self.derived.push(data);
            next
        })
    }

    pub fn pointer(&mut self, pointee: Ty, space: AddressSpace) -> Ty {
        self.intern(TypeData::Pointer(pointee, space))
    }

    pub fn array(&mut self, element: Ty, length: u32) -> Ty {
        self.intern(TypeData::Array(element, length))
    }

    /// A vector, or `element` itself for a length of one.
    pub fn vector(&mut self, element: Ty, length: u32) -> Ty {
        if length == 1 { element } else { self.intern(TypeData::Vector(element, length)) }
    }

    pub fn structure(&mut self, name: &str, members: &[Ty]) -> Ty {
        self.intern(TypeData::Struct(name.to_owned(), members.to_vec()))
    }

    pub fn handle(&mut self) -> Ty {
        let opaque = self.pointer(Ty::I8, AddressSpace::Default);
        self.structure("dx.types.Handle", &[opaque])
    }

    /// What a pointer points to, and where. Any other type points to nothing.
    #[inline]
    pub fn pointee(&self, pointer: Ty) -> (Ty, AddressSpace) {
        match self.get(pointer) {
            Some(&TypeData::Pointer(pointee, space)) => (pointee, space),
            _ => (Ty::VOID, AddressSpace::Default),
        }
    }

    /// The type of a struct's member, or of the elements of an array or vector.
    pub fn element(&self, ty: Ty, index: u32) -> Ty {
        match self.get(ty) {
            Some(TypeData::Struct(_, members)) => members[index as usize],
            Some(&(TypeData::Array(element, _) | TypeData::Vector(element, _))) => element,
            _ => Ty::VOID,
        }
    }

    /// The size and alignment in bytes, by the module's data layout. Vectors are as aligned as their elements.
    pub fn layout(&self, ty: Ty, native_16bit: bool) -> (u32, u32) {
        match self.get(ty) {
            Some(&(TypeData::Array(element, length) | TypeData::Vector(element, length))) => {
                let (size, alignment) = self.layout(element, native_16bit);
                (size * length, alignment)
            }
            Some(TypeData::Struct(_, members)) => {
                let layouts = members.iter().map(|&member| self.layout(member, native_16bit));
                let (end, alignment) = layouts.fold((0u32, 1), |(end, widest), (size, alignment)| {
                    (end.next_multiple_of(alignment) + size, alignment.max(widest))
                });
                (end.next_multiple_of(alignment), alignment)
            }
            _ => {
                let size = (ty.bits() / 8).max(if native_16bit { 2 } else { 4 });
                (size, size)
            }
        }
    }
}
