//! Types. Scalars, vectors and matrices are spelled out in their ids; the rest are interned in a table.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::{ResourceData, Result, bail, ensure, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Self; 10] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    pub fn name(self) -> &'static str {
        ["bool", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"][self as usize]
    }

    /// The width in memory, where a bool takes 32 bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub const fn ty(self) -> Type {
        Numeric { scalar: self, rows: 1, columns: 0 }.ty()
    }
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    /// The length of a vector, or of a matrix's columns.
    pub rows: u8,
    /// Zero unless it is a matrix.
    pub columns: u8,
}

impl Numeric {
    pub const fn ty(self) -> Type {
        if self.rows == 0 || self.rows > 4 || self.columns > 4 {
            return Type::MALFORMED;
        }
        Type(self.scalar as u32 | (self.rows as u32 - 1) << 4 | (self.columns as u32) << 6)
    }

    pub fn scalars(self) -> u32 {
        u32::from(self.rows * self.columns.max(1))
    }

    pub fn is_matrix(self) -> bool {
        self.columns != 0
    }

    /// The same shape, of another scalar.
    pub fn of(self, scalar: Scalar) -> Type {
        Self { scalar, ..self }.ty()
    }
}

/// The type of a value.
///
/// The 16-bit types have exactly 16 bits if the target has native 16-bit types, and are minimum-precision otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    /// True or false.
    pub const BOOL: Self = Scalar::Bool.ty();
    /// A signed integer of 16 bits.
    pub const I16: Self = Scalar::I16.ty();
    /// An unsigned integer of 16 bits.
    pub const U16: Self = Scalar::U16.ty();
    /// A signed integer of 32 bits.
    pub const I32: Self = Scalar::I32.ty();
    /// An unsigned integer of 32 bits.
    pub const U32: Self = Scalar::U32.ty();
    /// A signed integer of 64 bits.
    pub const I64: Self = Scalar::I64.ty();
    /// An unsigned integer of 64 bits.
    pub const U64: Self = Scalar::U64.ty();
    /// A float of 16 bits.
    pub const F16: Self = Scalar::F16.ty();
    /// A float of 32 bits.
    pub const F32: Self = Scalar::F32.ty();
    /// A float of 64 bits.
    pub const F64: Self = Scalar::F64.ty();
    /// The result of a function that returns nothing.
    pub const VOID: Self = Self(Self::FIRST_OTHER);
    /// The state of an inline ray query.
    pub const RAY_QUERY: Self = Self(Self::FIRST_OTHER + 1);

    const FIRST_OTHER: u32 = 5 << 6;
    const FIRST_INTERNED: u32 = Self::FIRST_OTHER + 2;
    const MALFORMED: Self = Self(u32::MAX);

    /// A vector of 1 to 4 of this scalar; a vector of one is the scalar. The builder refuses any other.
    pub const fn vector(self, length: u32) -> Self {
        match self.numeric() {
            Some(Numeric { scalar, rows: 1, columns: 0 }) if length <= 4 => {
                Numeric { scalar, rows: length as u8, columns: 0 }.ty()
            }
            _ => Self::MALFORMED,
        }
    }

    /// A matrix of this scalar, with 1 to 4 columns and rows. Its elements are its columns.
    pub const fn matrix(self, columns: u32, rows: u32) -> Self {
        match self.vector(rows).numeric() {
            Some(column) if columns >= 1 && columns <= 4 => Numeric { columns: columns as u8, ..column }.ty(),
            _ => Self::MALFORMED,
        }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn numeric(self) -> Option<Numeric> {
        if self.0 >= Self::FIRST_OTHER {
            return None;
        }
        let (rows, columns) = ((self.0 >> 4 & 3) as u8 + 1, (self.0 >> 6) as u8);
        Some(Numeric { scalar: SCALARS[self.0 as usize & 15], rows, columns })
    }
}

/// [`Scalar::ALL`], filled up so that any four bits index it.
static SCALARS: [Scalar; 16] = {
    let mut all = [Scalar::Bool; 16];
    all.split_at_mut(Scalar::ALL.len()).0.copy_from_slice(&Scalar::ALL);
    all
};

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// A variable of one invocation, or its ray payload.
    Local,
    /// Groupshared memory.
    Shared,
    /// A mesh shader's payload, which is read-only.
    Payload,
    /// A place in a writable resource, for atomic operations only.
    Resource,
}

impl Space {
    pub(crate) const NAMES: [(Self, &str); 4] =
        [(Self::Local, "local"), (Self::Shared, "shared"), (Self::Payload, "payload"), (Self::Resource, "resource")];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    RayQuery,
    Array(Type, u32),
    Struct(Box<str>, Box<[Type]>),
    Pointer(Type, Space),
    Handle(ResourceData),
}

#[derive(Clone, Debug)]
struct Entry {
    data: TypeData,
    scalars: u32,
    leaves: u32,
    depth: u8,
    /// For each member of a struct, the scalars and the leaves before it.
    starts: Box<[(u32, u32)]>,
}

#[derive(Clone, Debug)]
pub struct Types {
    entries: Vec<Entry>,
    ids: FxHashMap<TypeData, Type>,
}

impl Default for Types {
    fn default() -> Self {
        let fixed = |data, scalars| Entry { data, scalars, leaves: 1, depth: 0, starts: Box::default() };
        Self { entries: vec![fixed(TypeData::Void, 0), fixed(TypeData::RayQuery, 1)], ids: FxHashMap::default() }
    }
}

impl Types {
    #[inline]
    fn entry(&self, ty: Type) -> Option<&Entry> {
        self.entries.get(ty.0.checked_sub(Type::FIRST_OTHER)? as usize)
    }

    /// What a type other than a scalar, vector or matrix is.
    #[inline]
    pub fn other(&self, ty: Type) -> Option<&TypeData> {
        self.entry(ty).map(|entry| &entry.data)
    }

    #[inline]
    pub(crate) fn check(&self, ty: Type) -> Result<()> {
        if ty.0 < Type::FIRST_OTHER + self.entries.len() as u32 {
            return Ok(());
        }
        ensure!(ty != Type::MALFORMED, "vectors and matrices are made of a scalar type, and 1 to 4 long");
        bail!("the type belongs to another module")
    }

    /// Checks that values of `ty` can be kept in memory.
    pub(crate) fn check_data(&self, ty: Type) -> Result<()> {
        self.check(ty)?;
        ensure!(self.is_data(ty), "expected numbers, arrays or structs, found {}", self.display(ty));
        Ok(())
    }

    pub fn is_data(&self, ty: Type) -> bool {
        matches!(self.other(ty), None | Some(TypeData::Array(..) | TypeData::Struct(..)))
    }

    pub(crate) fn intern(&mut self, data: TypeData) -> Result<Type> {
        if let Some(&known) = self.ids.get(&data) {
            return Ok(known);
        }
        let (parts, copies): (&[Type], u32) = match data {
            TypeData::Array(ref element, length) => (std::slice::from_ref(element), length),
            TypeData::Struct(_, ref members) => (members, 1),
            _ => (&[], 1),
        };
        parts.iter().try_for_each(|&part| self.check_data(part))?;
        let is_aggregate = matches!(data, TypeData::Array(..) | TypeData::Struct(..));
        let scalars = parts.iter().map(|&part| u64::from(self.scalars(part))).sum::<u64>();
        let scalars = if is_aggregate { scalars.saturating_mul(copies.into()) } else { 1 };
        ensure!(scalars > 0, "an array or struct cannot be empty");
        ensure!(scalars <= limits::TYPE_SCALARS.into(), "a type holds at most {} scalars", limits::TYPE_SCALARS);
        let inner = parts.iter().filter_map(|&part| Some(self.entry(part)?.depth)).max().unwrap_or(0);
        ensure!(usize::from(inner) < limits::NESTING, "types nest at most {} deep", limits::NESTING);

        let ty = Type(Type::FIRST_OTHER + self.entries.len() as u32);
        let leaves = parts.iter().map(|&part| self.leaves(part)).sum();
        let starts = parts.iter().scan((0, 0), |next: &mut (u32, u32), &part| {
            Some(std::mem::replace(next, (next.0 + self.scalars(part), next.1 + self.leaves(part))))
        });
        let starts = starts.filter(|_| matches!(data, TypeData::Struct(..))).collect();
        self.entries.push(Entry { data: data.clone(), scalars: scalars as u32, leaves, depth: inner + 1, starts });
        self.ids.insert(data, ty);
        Ok(ty)
    }

    /// How many scalars a value splits into. A pointer, handle or ray query counts as one.
    #[inline]
    pub fn scalars(&self, ty: Type) -> u32 {
        match ty.numeric() {
            Some(numeric) => numeric.scalars(),
            None => self.entry(ty).map_or(0, |entry| entry.scalars),
        }
    }

    /// How many flat arrays a variable splits into: one for each path through its structs.
    pub fn leaves(&self, ty: Type) -> u32 {
        self.entry(ty).map_or(1, |entry| entry.leaves)
    }

    /// The type and number of the elements of a vector, matrix or array.
    #[inline]
    pub fn elements(&self, ty: Type) -> Option<(Type, u32)> {
        match (ty.numeric(), self.other(ty)) {
            (Some(matrix), _) if matrix.is_matrix() => {
                Some((Numeric { columns: 0, ..matrix }.ty(), matrix.columns.into()))
            }
            (Some(vector), _) if vector.rows > 1 => Some((vector.scalar.ty(), vector.rows.into())),
            (_, Some(&TypeData::Array(element, length))) => Some((element, length)),
            _ => None,
        }
    }

    pub fn members(&self, ty: Type) -> Option<&[Type]> {
        match self.other(ty)? {
            TypeData::Struct(_, members) => Some(members),
            _ => None,
        }
    }

    /// How many scalars, and how many leaves, come before a struct's member.
    #[inline]
    pub fn member_start(&self, ty: Type, index: u32) -> (u32, u32) {
        self.entry(ty).map_or((0, 0), |entry| entry.starts[index as usize])
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<(Type, Space)> {
        match *self.other(ty)? {
            TypeData::Pointer(pointee, space) => Some((pointee, space)),
            _ => None,
        }
    }

    pub fn resource(&self, ty: Type) -> Option<ResourceData> {
        match *self.other(ty)? {
            TypeData::Handle(resource) => Some(resource),
            _ => None,
        }
    }

    /// Calls `visit` with each scalar of a data type, in order.
    pub fn for_each_scalar(&self, ty: Type, visit: &mut impl FnMut(Scalar)) {
        if let Some(numeric) = ty.numeric() {
            (0..numeric.scalars()).for_each(|_| visit(numeric.scalar));
        } else if let Some((element, length)) = self.elements(ty) {
            (0..length).for_each(|_| self.for_each_scalar(element, visit));
        } else {
            self.members(ty).into_iter().flatten().for_each(|&member| self.for_each_scalar(member, visit));
        }
    }

    pub(crate) fn structs(&self) -> impl Iterator<Item = (Type, &str, &[Type])> {
        let interned = (Type::FIRST_INTERNED..).map(Type).zip(&self.entries[2..]);
        interned.filter_map(|(ty, entry)| match &entry.data {
            TypeData::Struct(name, members) => Some((ty, &**name, &**members)),
            _ => None,
        })
    }

    /// A type as the text form spells it.
    pub fn display(&self, ty: Type) -> String {
        self.spell(ty, &|_, name| format!("${name}"))
    }

    pub(crate) fn spell(&self, ty: Type, name_struct: &dyn Fn(Type, &str) -> String) -> String {
        match self.other(ty) {
            None => ty.numeric().map_or("?".into(), |numeric| numeric.to_string()),
            Some(TypeData::Void) => "void".into(),
            Some(TypeData::RayQuery) => "ray_query".into(),
            Some(&TypeData::Array(element, length)) => format!("array({}, {length})", self.spell(element, name_struct)),
            Some(TypeData::Struct(name, _)) => name_struct(ty, name),
            Some(&TypeData::Pointer(pointee, space)) => {
                format!("pointer({}, {})", self.spell(pointee, name_struct), Space::NAMES[space as usize].1)
            }
            Some(TypeData::Handle(resource)) => resource.to_string(),
        }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Self { rows, columns, .. }) = (self.scalar.name(), self);
        match (columns, rows) {
            (0, 1) => f.write_str(name),
            (0, _) => write!(f, "{name}x{rows}"),
            _ => write!(f, "{name}x{columns}x{rows}"),
        }
    }
}
