//! LLVM 3.7 types. A type's id is its position in the bitcode's table.

use std::{
    borrow::Cow,
    hash::{BuildHasher, Hasher},
};

use dixel_ir::{Object, Scalar, Slots};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::{Run, Text, Texts, spelled};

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

    #[inline]
    pub fn of(scalar: Scalar) -> Self {
        [Self::I1, Self::I16, Self::I16, Self::I32, Self::I32, Self::I64, Self::I64, Self::F16, Self::F32, Self::F64]
            [scalar as usize]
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

    pub fn primitive_name(self) -> &'static str {
        static NAMES: [&str; Ty::PRIMITIVES] = ["", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"];
        NAMES[self.0 as usize]
    }

    pub fn is_float(self) -> bool {
        (Self::F16..=Self::F64).contains(&self)
    }

    /// The width of a number; 32 for the other types, which is their alignment.
    pub fn bits(self) -> u32 {
        static BITS: [u8; Ty::PRIMITIVES] = [32, 1, 8, 16, 32, 64, 16, 32, 64];
        BITS.get(self.0 as usize).map_or(32, |&bits| bits.into())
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
    Record = dixel_spec::node::RECORD_ADDRESS_SPACE as isize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeData {
    Pointer(Ty, AddressSpace),
    Array(Ty, u32),
    Vector(Ty, u32),
    /// It is anonymous if the name is empty. `asked` is the name before it was made unique.
    Struct {
        name: Text,
        asked: Text,
        members: Run,
    },
    /// The result, then the parameters.
    Function(Run),
    /// What the intrinsics of debug information take.
    #[cfg(feature = "debug-info")]
    Metadata,
}

#[derive(Default)]
struct Table {
    derived: Vec<TypeData>,
    lists: Vec<Ty>,
    names: Texts,
}

impl Table {
    fn hash_name(&self, name: Text) -> u32 {
        FxBuildHasher.hash_one(self.names.bytes_of(name)) as u32
    }
}

/// `seed` stands for whatever else there is to a type than its parts.
fn hash_parts(seed: u32, parts: &[Ty]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(seed);
    parts.iter().for_each(|part| hasher.write_u32(part.0 + 1));
    hasher.finish() as u32
}

#[derive(Default)]
pub struct Types {
    table: Table,
    ids: Vec<Ty>,
    id_slots: Slots,
    struct_names: Vec<Text>,
    name_slots: Slots,
    /// By pointee, and then by address space. They are not among the `ids`.
    pointers: Vec<[Option<Ty>; 3]>,
    handle: Option<Ty>,
    has_groupshared_pointers: bool,
    /// The members of the structs that are being put together, innermost last.
    pub pending: Vec<Ty>,
}

impl Types {
    pub fn clear(&mut self) {
        self.table.derived.clear();
        self.table.lists.clear();
        self.table.names.clear();
        self.ids.clear();
        self.id_slots.clear();
        self.struct_names.clear();
        self.name_slots.clear();
        self.pointers.clear();
        (self.handle, self.has_groupshared_pointers) = Default::default();
    }

    pub fn len(&self) -> usize {
        Ty::PRIMITIVES + self.table.derived.len()
    }

    /// The types after the primitive ones.
    pub fn derived(&self) -> &[TypeData] {
        &self.table.derived
    }

    /// How many members, parameters and bytes of names there are in all.
    pub fn operand_count(&self) -> usize {
        self.table.lists.len() + self.table.names.bytes()
    }

    #[inline]
    pub fn get(&self, ty: Ty) -> Option<TypeData> {
        self.table.derived.get((ty.0 as usize).wrapping_sub(Ty::PRIMITIVES)).copied()
    }

    pub fn list(&self, run: Run) -> &[Ty] {
        &self.table.lists[run.range()]
    }

    pub fn name(&self, name: Text) -> &str {
        &self.table.names[name]
    }

    /// The type that `is_wanted` accepts, or else the id of the next, which the caller must then add.
    #[inline]
    fn look_up(&mut self, hash: u32, is_wanted: impl Fn(&Table, TypeData) -> bool) -> Result<Ty, Ty> {
        let (table, ids) = (&self.table, &self.ids);
        let is_at = |position: usize| is_wanted(table, table.derived[ids[position].0 as usize - Ty::PRIMITIVES]);
        self.id_slots.find_hashed(hash, &is_at).map(|position| self.ids[position]).ok_or_else(|| self.add_id(hash))
    }

    fn add_id(&mut self, hash: u32) -> Ty {
        let next = Ty(self.len() as u32);
        self.ids.push(next);
        self.id_slots.push(hash);
        next
    }

    /// Interns a type that has no list of parts.
    #[inline(never)]
    fn intern(&mut self, hash: u32, data: TypeData) -> Ty {
        self.look_up(hash, |_, known| known == data).unwrap_or_else(|new| {
            self.table.derived.push(data);
            new
        })
    }

    #[inline]
    pub fn pointer(&mut self, pointee: Ty, space: AddressSpace) -> Ty {
        let place = match space {
            AddressSpace::Default => 0,
            AddressSpace::Groupshared => 1,
            AddressSpace::Record => 2,
        };
        let known = self.pointers.get(pointee.0 as usize).and_then(|known| known[place]);
        known.unwrap_or_else(|| self.add_pointer(pointee, space, place))
    }

    #[inline(never)]
    fn add_pointer(&mut self, pointee: Ty, space: AddressSpace, place: usize) -> Ty {
        let pointer = Ty(self.len() as u32);
        self.table.derived.push(TypeData::Pointer(pointee, space));
        if self.pointers.len() < self.len() {
            self.pointers.resize(self.len() + 32, [None; 3]);
        }
        self.pointers[pointee.0 as usize][place] = Some(pointer);
        self.has_groupshared_pointers |= space == AddressSpace::Groupshared;
        pointer
    }

    pub fn array(&mut self, element: Ty, length: u32) -> Ty {
        self.intern(hash_parts(length, &[element]), TypeData::Array(element, length))
    }

    #[cfg(feature = "debug-info")]
    pub fn metadata(&mut self) -> Ty {
        self.intern(0, TypeData::Metadata)
    }

    /// A vector, or `element` itself for a length of one.
    pub fn vector(&mut self, element: Ty, length: u32) -> Ty {
        if length == 1 { element } else { self.true_vector(element, length) }
    }

    pub fn true_vector(&mut self, element: Ty, length: u32) -> Ty {
        self.intern(hash_parts(!length, &[element]), TypeData::Vector(element, length))
    }

    fn add_list(&mut self, parts: &[Ty]) -> Run {
        let start = self.table.lists.len();
        self.table.lists.extend_from_slice(parts);
        Run::between(start, self.table.lists.len())
    }

    pub fn function(&mut self, signature: &[Ty]) -> Ty {
        let is_same = |table: &Table, known| matches!(known, TypeData::Function(parts) if table.lists[parts.range()] == *signature);
        self.look_up(hash_parts(0, signature), is_same).unwrap_or_else(|new| {
            let signature = self.add_list(signature);
            self.table.derived.push(TypeData::Function(signature));
            new
        })
    }

    /// Its name comes in parts.
    pub fn structure(&mut self, name: &[&str], members: &[Ty]) -> Ty {
        let wanted = self.table.names.join(name);
        let name_hash = self.table.hash_name(wanted);
        let is_same = |table: &Table, known| {
            matches!(known, TypeData::Struct { asked, members: parts, .. }
                if table.names.bytes_of(asked) == table.names.bytes_of(wanted) && table.lists[parts.range()] == *members)
        };
        match self.look_up(hash_parts(name_hash, members), is_same) {
            Ok(known) => {
                self.table.names.pop(wanted);
                known
            }
            Err(new) => {
                let name = self.take_name(wanted, name_hash, new);
                let members = self.add_list(members);
                self.table.derived.push(TypeData::Struct { name, asked: wanted, members });
                new
            }
        }
    }

    /// DXC's class for a matrix.
    pub fn matrix(&mut self, scalar: Ty, scalar_name: &str, rows: u32, columns: u32) -> Ty {
        let row = self.true_vector(scalar, columns);
        let all = self.array(row, rows);
        self.structure(&["class.matrix.", scalar_name, ".", &spelled(&rows), ".", &spelled(&columns)], &[all])
    }

    /// The struct of the pending members from `start` on.
    pub fn structure_from(&mut self, start: usize, name: &[&str]) -> Ty {
        let pending = std::mem::take(&mut self.pending);
        let ty = self.structure(name, &pending[start..]);
        self.pending = pending;
        self.pending.truncate(start);
        ty
    }

    /// A name that no other struct has, unless it is empty. Operations are named after their struct, so a reader must
    /// have no reason to rename one.
    fn take_name(&mut self, mut name: Text, mut hash: u32, ty: Ty) -> Text {
        while !self.table.names.bytes_of(name).is_empty() {
            let names = &self.table.names;
            let is_at = |position: usize| names.bytes_of(self.struct_names[position]) == names.bytes_of(name);
            if self.name_slots.find_hashed(hash, &is_at).is_none() {
                self.struct_names.push(name);
                self.name_slots.push(hash);
                break;
            }
            name = self.table.names.extended(name, format_args!(".{}", ty.0));
            hash = self.table.hash_name(name);
        }
        name
    }

    pub fn handle(&mut self) -> Ty {
        let handle = self.handle.unwrap_or_else(|| self.opaque("dx.types.Handle"));
        *self.handle.insert(handle)
    }

    #[cold]
    pub fn object(&mut self, object: Object) -> Ty {
        self.opaque(match object {
            Object::Hit => "dx.types.HitObject",
            Object::Output => "dx.types.NodeHandle",
            Object::Records => "dx.types.NodeRecordHandle",
        })
    }

    fn opaque(&mut self, name: &str) -> Ty {
        let pointer = self.pointer(Ty::I8, AddressSpace::Default);
        self.structure(&[name], &[pointer])
    }

    /// What a pointer points to, and where. Any other type points to nothing.
    #[inline]
    pub fn pointee(&self, pointer: Ty) -> (Ty, AddressSpace) {
        match self.get(pointer) {
            Some(TypeData::Pointer(pointee, space)) => (pointee, space),
            _ => (Ty::VOID, AddressSpace::Default),
        }
    }

    /// The type of a struct's member, or of the elements of an array or vector.
    #[inline]
    pub fn element(&self, ty: Ty, index: u32) -> Ty {
        match self.get(ty) {
            Some(TypeData::Struct { members, .. }) => self.list(members)[index as usize],
            Some(TypeData::Array(element, _) | TypeData::Vector(element, _)) => element,
            _ => Ty::VOID,
        }
    }

    /// What an array, however nested, is made of.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let Some(TypeData::Array(element, _)) = self.get(ty) {
            ty = element;
        }
        ty
    }

    pub fn has_groupshared_pointers(&self) -> bool {
        self.has_groupshared_pointers
    }

    /// How an overload on this type is spelled in an operation's name.
    pub fn suffix(&self, overload: Ty) -> Cow<'_, str> {
        match self.get(overload) {
            Some(TypeData::Pointer(pointee, _)) => self.suffix(pointee),
            Some(TypeData::Struct { name, .. }) => self.name(name).into(),
            Some(TypeData::Vector(element, length)) => format!("v{length}{}", element.primitive_name()).into(),
            _ => overload.primitive_name().into(),
        }
    }

    /// In bytes, by the module's data layout. Vectors are as aligned as their elements.
    pub fn alignment(&self, ty: Ty, native_16bit: bool) -> u32 {
        match self.get(ty) {
            Some(TypeData::Array(element, _) | TypeData::Vector(element, _)) => self.alignment(element, native_16bit),
            Some(TypeData::Struct { members, .. }) => {
                self.list(members).iter().map(|&member| self.alignment(member, native_16bit)).max().unwrap_or(1)
            }
            _ => (ty.bits() / 8).max(if native_16bit { 2 } else { 4 }),
        }
    }

    /// In bytes, by the module's data layout.
    pub fn size(&self, ty: Ty, native_16bit: bool) -> u32 {
        match self.get(ty) {
            Some(TypeData::Array(element, length) | TypeData::Vector(element, length)) => {
                self.size(element, native_16bit) * length
            }
            Some(TypeData::Struct { members, .. }) => {
                let end = self.list(members).iter().fold(0u32, |end, &member| {
                    end.next_multiple_of(self.alignment(member, native_16bit)) + self.size(member, native_16bit)
                });
                end.next_multiple_of(self.alignment(ty, native_16bit))
            }
            _ => self.alignment(ty, native_16bit),
        }
    }
}
