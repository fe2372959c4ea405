//! The types that are interned: arrays, structs, pointers, and the handles of resources and nodes.

use crate::{
    Error, Map, NodeData, NodeRole, Numeric, ResourceData, Result, Scalar, Space, StructForm, Type, ensure, limits,
    map::Slots,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    RayQuery,
    HitObject,
    Array(Type, u32),
    Struct(Box<str>, Box<[Type]>),
    Pointer(Type, Space),
    Handle(ResourceData),
    Node(NodeData),
}

/// A value that only operations can make or look into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Hit,
    /// A node's output, or an array of them.
    Output,
    /// A node's input, or records of an output.
    Records,
}

impl Object {
    pub const ALL: [Self; 3] = [Self::Hit, Self::Output, Self::Records];
}

/// What a data type splits into.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    /// A scalar, vector or matrix. A ray query is one `u32`, and a long vector splits as an array does.
    Numbers(Numeric),
    /// Which array a resource is an element of. Its index there follows, as one `u32`.
    Origin,
    Object(Object),
}

impl Piece {
    const WORD: Numeric = Numeric { scalar: Scalar::U32, rows: 1, columns: 0 };

    #[inline]
    pub fn numeric(self) -> Numeric {
        if let Self::Numbers(numeric) = self { numeric } else { Self::WORD }
    }

    /// Only numbers can be kept in memory.
    #[inline]
    pub fn is_numbers(self) -> bool {
        matches!(self, Self::Numbers(_))
    }
}

#[derive(Clone, Debug)]
struct Entry {
    data: TypeData,
    scalars: u32,
    leaves: u32,
    depth: u8,
    /// Whether it is or holds anything but numbers.
    is_opaque: bool,
    /// For each member of a struct, the scalars and the leaves before it.
    starts: Box<[(u32, u32)]>,
}

#[derive(Clone, Debug)]
pub struct Types {
    entries: Vec<Entry>,
    /// Of the entries after the fixed ones.
    interned: Slots,
    /// Those that have been stated.
    pub struct_forms: Map<Type, StructForm>,
}

/// How many entries every module starts with.
const FIXED: usize = (Type::FIRST_INTERNED - Type::FIRST_OTHER) as usize;

impl Default for Types {
    fn default() -> Self {
        let fixed =
            |data, scalars| Entry { data, scalars, leaves: 1, depth: 0, is_opaque: true, starts: Box::default() };
        // Room for a small shader's types.
        let mut entries = Vec::with_capacity(12);
        entries.extend([fixed(TypeData::Void, 0), fixed(TypeData::RayQuery, 1), fixed(TypeData::HitObject, 1)]);
        Self { entries, interned: Slots::default(), struct_forms: Map::default() }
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
        if ty.0 < Type::FIRST_OTHER + self.entries.len() as u32 { Ok(()) } else { Err(unknown(ty)) }
    }

    /// Checks that a variable can hold values of `ty`.
    pub(crate) fn check_data(&self, ty: Type) -> Result<()> {
        self.check(ty)?;
        let is_data = !matches!(self.other(ty), Some(TypeData::Void | TypeData::Pointer(..)));
        ensure!(is_data, "expected numbers, resources, arrays or structs, found {}", self.display(ty));
        Ok(())
    }

    /// Checks that values of `ty` can be kept where other invocations see them.
    pub(crate) fn check_numbers(&self, ty: Type) -> Result<()> {
        self.check(ty)?;
        ensure!(!self.is_opaque(ty), "expected numbers, or arrays or structs of them, found {}", self.display(ty));
        Ok(())
    }

    pub fn is_opaque(&self, ty: Type) -> bool {
        self.entry(ty).is_some_and(|entry| entry.is_opaque)
    }

    pub(crate) fn intern(&mut self, data: TypeData) -> Result<Type> {
        match self.interned.find(&data, |position| self.is_at(FIXED + position, &data)) {
            Ok(position) => Ok(Type(Type::FIRST_INTERNED + position as u32)),
            Err(hash) => self.add(data, hash),
        }
    }

    /// Inlined, it would load every field of every kind of type before the search.
    #[inline(never)]
    fn is_at(&self, position: usize, data: &TypeData) -> bool {
        self.entries[position].data == *data
    }

    #[inline(never)]
    fn add(&mut self, data: TypeData, hash: u32) -> Result<Type> {
        ensure!(self.entries.len() < limits::TYPES, Limit, "a module has at most {} types", limits::TYPES);
        let ty = Type(Type::FIRST_OTHER + self.entries.len() as u32);
        if let TypeData::Array(..) | TypeData::Struct(..) = data {
            self.entries.push(self.aggregate(data)?);
        } else {
            let scalars = if let TypeData::Handle(_) = data { 2 } else { 1 };
            self.entries.push(Entry {
                data,
                scalars,
                leaves: scalars,
                depth: 1,
                is_opaque: true,
                starts: Box::default(),
            });
        }
        self.interned.push(hash);
        Ok(ty)
    }

    #[inline(never)]
    fn aggregate(&self, data: TypeData) -> Result<Entry> {
        let (parts, copies): (&[Type], u32) = match data {
            TypeData::Array(ref element, length) => (std::slice::from_ref(element), length),
            TypeData::Struct(_, ref members) => (members, 1),
            _ => (&[], 1),
        };
        parts.iter().try_for_each(|&part| self.check_data(part))?;
        let scalars = parts.iter().map(|&part| u64::from(self.scalars(part))).sum::<u64>();
        let scalars = scalars.saturating_mul(copies.into());
        ensure!(scalars > 0, "an array or struct cannot be empty");
        ensure!(scalars <= limits::TYPE_SCALARS.into(), Limit, "a type holds at most {} scalars", limits::TYPE_SCALARS);
        let inner = parts.iter().filter_map(|&part| Some(self.entry(part)?.depth)).max().unwrap_or(0);
        ensure!(usize::from(inner) < limits::NESTING, Limit, "types nest at most {} deep", limits::NESTING);

        let leaves = parts.iter().map(|&part| self.leaves(part)).sum();
        let is_opaque = parts.iter().any(|&part| self.is_opaque(part));
        let starts = if let TypeData::Struct(_, members) = &data { self.starts(members) } else { Box::default() };
        Ok(Entry { data, scalars: scalars as u32, leaves, depth: inner + 1, is_opaque, starts })
    }

    fn starts(&self, members: &[Type]) -> Box<[(u32, u32)]> {
        let mut next = (0, 0);
        let start = |&member: &Type| {
            let own = next;
            next = (own.0 + self.scalars(member), own.1 + self.leaves(member));
            own
        };
        members.iter().map(start).collect()
    }

    /// Leaves only the types that every module has.
    pub(crate) fn clear(&mut self) {
        self.entries.truncate(FIXED);
        self.interned.clear();
        self.struct_forms.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets the types that were made since there were `len`.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.entries.truncate(len);
        self.interned.truncate(len - FIXED);
        self.struct_forms.retain(|ty, _| ty.0 < Type::FIRST_OTHER + len as u32);
    }

    /// How many scalars a value splits into. A resource counts as two, and any other object or pointer as one.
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

    pub fn points_to_resources(&self, ty: Type) -> bool {
        self.pointee(ty).is_some_and(|(pointee, _)| self.holds_resources(pointee))
    }

    pub fn holds_resources(&self, ty: Type) -> bool {
        let mut has_origin = false;
        if self.is_opaque(ty) {
            self.for_each_leaf(ty, 1, &mut |piece, _| has_origin |= piece == Piece::Origin);
        }
        has_origin
    }

    /// Whether a type, or what it points to, holds what came with model 6.9.
    pub fn holds_long_vectors_or_hits(&self, ty: Type) -> bool {
        match self.other(ty) {
            Some(&(TypeData::Array(inner, _) | TypeData::Pointer(inner, _))) => self.holds_long_vectors_or_hits(inner),
            Some(TypeData::Struct(_, members)) => members.iter().any(|&member| self.holds_long_vectors_or_hits(member)),
            _ => ty == Type::HIT_OBJECT || ty.numeric().is_some_and(Numeric::is_long),
        }
    }

    pub fn node(&self, ty: Type) -> Option<NodeData> {
        match *self.other(ty)? {
            TypeData::Node(node) => Some(node),
            _ => None,
        }
    }

    /// The space of a pointer into a buffer, or into what another such pointer points to.
    pub(crate) fn space_within(&self, source: Type) -> Option<Space> {
        match *self.other(source)? {
            TypeData::Handle(buffer) => Some(if buffer.writable { Space::Buffer } else { Space::ReadOnlyBuffer }),
            TypeData::Pointer(_, space) if space.is_in_buffer() => Some(space),
            _ => None,
        }
    }

    /// Calls `visit` with each piece of a data type, in order.
    pub fn for_each_piece(&self, ty: Type, visit: &mut dyn FnMut(Piece)) {
        match self.other(ty) {
            Some(&TypeData::Array(element, length)) => (0..length).for_each(|_| self.for_each_piece(element, visit)),
            Some(TypeData::Struct(_, members)) => members.iter().for_each(|&member| self.for_each_piece(member, visit)),
            _ => self.for_each_leaf(ty, 1, &mut |piece, copies| (0..copies).for_each(|_| visit(piece))),
        }
    }

    /// Calls `visit` with the piece and the count of each leaf of `copies` values of a data type, in order.
    #[inline]
    pub fn for_each_leaf(&self, ty: Type, copies: u32, visit: &mut impl FnMut(Piece, u32)) {
        match (ty.numeric(), self.other(ty)) {
            (Some(long), _) if long.is_long() => {
                visit(Piece::Numbers(Numeric { rows: 1, ..long }), copies * long.scalars())
            }
            (Some(numeric), _) => visit(Piece::Numbers(numeric), copies),
            (_, Some(&TypeData::Array(element, length))) => self.for_each_leaf(element, copies * length, visit),
            (_, Some(TypeData::Struct(_, members))) => {
                members.iter().for_each(|&member| self.for_each_leaf(member, copies, visit));
            }
            (_, Some(TypeData::Handle(_))) => {
                visit(Piece::Origin, copies);
                visit(Piece::Numbers(Piece::WORD), copies);
            }
            (_, Some(TypeData::RayQuery)) => visit(Piece::Numbers(Piece::WORD), copies),
            (_, Some(TypeData::HitObject)) => visit(Piece::Object(Object::Hit), copies),
            (_, Some(TypeData::Node(node))) => match node.role {
                NodeRole::Output | NodeRole::OutputArray => visit(Piece::Object(Object::Output), copies),
                NodeRole::Input | NodeRole::Records => visit(Piece::Object(Object::Records), copies),
            },
            _ => {}
        }
    }

    pub(crate) fn structs(&self) -> impl Iterator<Item = (Type, &str, &[Type])> {
        let interned = (Type::FIRST_INTERNED..).map(Type).zip(&self.entries[FIXED..]);
        interned.filter_map(|(ty, entry)| match &entry.data {
            TypeData::Struct(name, members) => Some((ty, &**name, &**members)),
            _ => None,
        })
    }

    /// A type as the text form spells it.
    #[cold]
    pub fn display(&self, ty: Type) -> String {
        self.spell(ty, &|_, name| format!("${name}"))
    }

    pub(crate) fn spell(&self, ty: Type, name_struct: &dyn Fn(Type, &str) -> String) -> String {
        match self.other(ty) {
            None => ty.numeric().map_or("?".into(), |numeric| numeric.to_string()),
            Some(TypeData::Void) => "void".into(),
            Some(TypeData::RayQuery) => "ray_query".into(),
            Some(TypeData::HitObject) => "hit_object".into(),
            Some(TypeData::Node(node)) => node.spell(&self.spell(node.record, name_struct)),
            Some(&TypeData::Array(element, length)) => format!("array({}, {length})", self.spell(element, name_struct)),
            Some(TypeData::Struct(name, _)) => name_struct(ty, name),
            Some(&TypeData::Pointer(pointee, space)) => {
                format!("pointer({}, {})", self.spell(pointee, name_struct), Space::NAMES[space as usize].1)
            }
            Some(TypeData::Handle(resource)) => resource.to_string(),
        }
    }
}

#[cold]
fn unknown(ty: Type) -> Error {
    Error::new(match ty {
        Type::MALFORMED => {
            "vectors and matrices are made of a scalar type, and 1 to 4 long, or up to 1024 for a long vector"
        }
        _ => "the type belongs to another module",
    })
}
