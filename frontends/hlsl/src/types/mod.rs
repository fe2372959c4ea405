//! HLSL's types.

mod numeric;
mod object;

use std::hash::{Hash, Hasher};

use dixel_ir::Code;
pub use dixel_spec::semantic::Normalization;
use dixel_spec::{node::IoKind, payload::PayloadAccess};
pub use numeric::{Numeric, Scalar, Shape, Spelling};
pub use object::{Access, Coherence, Family, Object, ObjectKind, TypeArgument};

use crate::{
    arena::{Arena, Id, ids},
    limits,
    modifiers::Modifiers,
    report::{Diagnostic, Result},
    symbol::{Symbol, Symbols, sym},
    token::{Orientation, Span},
    vulkan::Stated,
};

ids! { ArrayId StructId EnumId ObjectId }

/// Compare two with [`Types::same`].
#[derive(Clone, Copy, Debug)]
pub enum Ty {
    Void,
    Numeric(Numeric),
    Enum(EnumId),
    Array(ArrayId),
    Struct(StructId),
    Object(ObjectId),
    String,
}

impl Ty {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::Uint);
    pub const FLOAT: Self = Self::scalar(Scalar::Float);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Numeric(Numeric::new(scalar, Shape::Scalar))
    }

    pub const fn vector(scalar: Scalar, length: u32) -> Self {
        Self::Numeric(Numeric::new(scalar, Shape::Vector(length as u16)))
    }

    pub fn numeric(self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(numeric) } else { None }
    }

    /// A key for caches. Types with equal keys are the same, and are stored alike; the reverse need not hold.
    pub fn key(self) -> impl Eq + Hash {
        let id = match self {
            Self::Enum(id) => id.index(),
            Self::Array(id) => id.index(),
            Self::Struct(id) => id.index(),
            Self::Object(id) => id.index(),
            Self::Void | Self::Numeric(_) | Self::String => 0,
        };
        (std::mem::discriminant(&self), id, self.numeric().map(|it| (it, it.orientation, it.normalization)))
    }

    pub fn is_void(self) -> bool {
        matches!(self, Self::Void)
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Self::Numeric(Numeric { shape: Shape::Matrix(..), .. }))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Array(_) | Self::Struct(_))
    }
}

impl From<Numeric> for Ty {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

/// What a type is made of, all the way down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// The scalars and objects that an initialiser list must give.
    pub leaves: u32,
    /// The members that it and its elements have, which bounds a walk over them.
    pub parts: u32,
    pub has_numbers: bool,
    pub has_objects: bool,
    pub has_queries: bool,
    pub has_hit_objects: bool,
    pub has_long_vectors: bool,
    pub has_arrays: bool,
    pub has_bit_fields: bool,
    pub has_interfaces: bool,
    depth: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub element: Ty,
    /// `None` if it is not stated.
    pub length: Option<u32>,
    census: Census,
}

/// The bits of its member that a bit field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub shift: u8,
    pub width: u8,
    /// A `bool` is kept in a `uint`, which is then the field's type.
    pub is_bool: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for a base, an anonymous struct, and a bit field that only pads.
    pub name: Symbol,
    pub ty: Ty,
    /// The position of its storage. Bit fields share theirs.
    pub member: u32,
    pub bits: Option<Bits>,
    pub modifiers: Modifiers,
    pub semantic: Option<Symbol>,
    pub access: Option<PayloadAccess>,
    /// What its attributes say for Vulkan.
    pub vulkan: Option<Box<Stated>>,
    pub span: Span,
}

impl Field {
    /// The type that an expression gives it.
    pub fn value_type(&self) -> Ty {
        if self.bits.is_some_and(|bits| bits.is_bool) { Ty::BOOL } else { self.ty }
    }

    /// An anonymous struct counts as one, since its members too are those of the struct around it.
    pub fn is_base(&self) -> bool {
        self.name == sym::EMPTY && self.bits.is_none()
    }

    pub fn is_padding(&self) -> bool {
        self.name == sym::EMPTY && self.bits.is_some()
    }
}

bitflags::bitflags! {
    /// A struct's attributes.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct StructMarks: u8 {
        const RAY_PAYLOAD = 1;
        /// `[NodeTrackRWInputSharing]`.
        const TRACKS_SHARING = 2;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Struct {
    /// With its namespaces.
    pub name: String,
    /// If it is an instance, its template's name with its namespaces, and the arguments.
    pub template: Option<(String, Vec<TypeArgument>)>,
    pub is_class: bool,
    pub marks: StructMarks,
    pub is_interface: bool,
    /// Whether neither its definition nor a typedef has named it.
    pub is_anonymous: bool,
    /// Whether an interface is among its bases. That adds no field.
    pub implements_interface: bool,
    pub is_complete: bool,
    /// Bases come first, as fields.
    pub fields: Vec<Field>,
    pub bases: Vec<StructId>,
    census: Census,
}

impl Struct {
    pub fn is_ray_payload(&self) -> bool {
        self.marks.contains(StructMarks::RAY_PAYLOAD)
    }
    /// The first field of each member.
    pub fn members(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.bits.is_none_or(|bits| bits.shift == 0))
    }
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub underlying: Scalar,
    pub is_scoped: bool,
    /// With no stated type and no negative value it is a `uint`, except in arithmetic with an `int`.
    pub is_stored_unsigned: bool,
}

#[derive(Clone, Default)]
pub struct Types {
    pub arrays: Arena<ArrayId, Array>,
    pub structs: Arena<StructId, Struct>,
    pub enums: Arena<EnumId, Enum>,
    pub objects: Arena<ObjectId, Object>,
}

impl Census {
    /// Whether a declaration with no initialiser must still give it a value.
    pub fn is_constructed(self) -> bool {
        self.has_queries || self.has_hit_objects
    }
    fn checked(self) -> Result<Self> {
        if self.depth >= limits::NESTING {
            return Err(
                Diagnostic::new(format_args!("types nest more than {} deep", limits::NESTING)).or_code(Code::Limit)
            );
        }
        if self.has_numbers && self.leaves > limits::TYPE_PARTS || self.parts > limits::TYPE_PARTS {
            return Err(Diagnostic::new(format_args!("a type has at most {} members and scalars", limits::TYPE_PARTS))
                .or_code(Code::Limit));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl Types {
    pub fn array(&mut self, element: Ty, length: Option<u32>) -> Result<Ty> {
        let copies = length.unwrap_or(1);
        let mut inner = self.census(element);
        inner.has_numbers &= copies > 0;
        let (leaves, parts) = (inner.leaves.saturating_mul(copies), inner.parts.saturating_mul(copies));
        let census = Census { leaves, parts, has_arrays: true, ..inner }.checked()?;
        Ok(Ty::Array(self.arrays.push(Array { element, length, census })))
    }

    pub fn object(&mut self, object: Object) -> Ty {
        Ty::Object(self.objects.push(object))
    }

    pub fn complete(&mut self, id: StructId) -> Result<()> {
        let census = self.structs[id].fields.iter().map(|field| self.census(field.ty));
        let has_bit_fields = self.structs[id].fields.iter().any(|field| field.bits.is_some());
        let has_interfaces = self.structs[id].implements_interface;
        let census = census.fold(Census { has_bit_fields, has_interfaces, ..Census::default() }, |sum, field| Census {
            leaves: sum.leaves.saturating_add(field.leaves),
            parts: sum.parts.saturating_add(field.parts + 1),
            has_numbers: sum.has_numbers || field.has_numbers,
            has_objects: sum.has_objects || field.has_objects,
            has_queries: sum.has_queries || field.has_queries,
            has_hit_objects: sum.has_hit_objects || field.has_hit_objects,
            has_long_vectors: sum.has_long_vectors || field.has_long_vectors,
            has_arrays: sum.has_arrays || field.has_arrays,
            has_bit_fields: sum.has_bit_fields || field.has_bit_fields,
            has_interfaces: sum.has_interfaces || field.has_interfaces,
            depth: sum.depth.max(field.depth),
        });
        (self.structs[id].census, self.structs[id].is_complete) = (census.checked()?, true);
        Ok(())
    }

    /// As [`Self::arithmetic`], for what bit fields and reflection take it to be.
    pub fn as_stored(&self, ty: Ty) -> Option<Numeric> {
        match ty {
            Ty::Enum(id) if self.enums[id].is_stored_unsigned => Ty::UINT.numeric(),
            _ => self.arithmetic(ty),
        }
    }

    /// Callers want one field, so most of this folds away.
    #[inline(always)]
    pub fn census(&self, ty: Ty) -> Census {
        match ty {
            Ty::Void => Census::default(),
            Ty::Numeric(numeric) => Census {
                leaves: numeric.count(),
                has_numbers: true,
                has_long_vectors: numeric.shape.is_long(),
                ..Census::default()
            },
            Ty::Enum(_) => Census { leaves: 1, has_numbers: true, ..Census::default() },
            Ty::Array(id) => self.arrays[id].census,
            Ty::Struct(id) => self.structs[id].census,
            Ty::Object(id) => Census {
                leaves: 1,
                has_objects: true,
                has_queries: self.objects[id].kind == ObjectKind::RayQuery,
                has_hit_objects: self.objects[id].kind == ObjectKind::HitObject,
                ..Census::default()
            },
            Ty::String => Census { leaves: 1, has_objects: true, ..Census::default() },
        }
    }

    #[inline]
    pub fn same(&self, a: Ty, b: Ty) -> bool {
        if let (Ty::Numeric(a), Ty::Numeric(b)) = (a, b) { a == b } else { self.same_beyond_numbers(a, b) }
    }

    /// Hashes only what [`Self::same`] compares.
    pub fn hash_identity(&self, ty: Ty, hasher: &mut impl Hasher) {
        std::mem::discriminant(&ty).hash(hasher);
        match ty {
            Ty::Numeric(numeric) => (numeric.scalar, numeric.shape).hash(hasher),
            Ty::Struct(id) => id.hash(hasher),
            Ty::Enum(id) => id.hash(hasher),
            Ty::Array(id) => {
                self.arrays[id].length.hash(hasher);
                self.hash_identity(self.arrays[id].element, hasher);
            }
            Ty::Object(id) => {
                self.objects[id].number.hash(hasher);
                self.hash_identity(self.objects[id].element, hasher);
            }
            Ty::Void | Ty::String => {}
        }
    }

    fn same_beyond_numbers(&self, a: Ty, b: Ty) -> bool {
        match (a, b) {
            (Ty::Struct(a), Ty::Struct(b)) => a == b,
            (Ty::Enum(a), Ty::Enum(b)) => a == b,
            (Ty::Array(a), Ty::Array(b)) => {
                let (a, b) = (&self.arrays[a], &self.arrays[b]);
                a.length == b.length && self.same(a.element, b.element)
            }
            (Ty::Object(a), Ty::Object(b)) => {
                let (a, b) = (&self.objects[a], &self.objects[b]);
                (a.kind, a.number, a.query_flags) == (b.kind, b.number, b.query_flags)
                    && self.same(a.element, b.element)
            }
            _ => matches!((a, b), (Ty::Void, Ty::Void) | (Ty::String, Ty::String)),
        }
    }

    /// Whether `start` is `whole`, but for elements, members or components that are missing at its end.
    pub fn starts_with(&self, whole: Ty, start: Ty) -> bool {
        match (whole, start) {
            (Ty::Numeric(whole), Ty::Numeric(start))
                if !Ty::from(whole).is_matrix() && !Ty::from(start).is_matrix() =>
            {
                whole.scalar == start.scalar && whole.count() >= start.count()
            }
            (Ty::Array(whole), Ty::Array(start)) => {
                let (whole, start) = (self.arrays[whole], self.arrays[start]);
                whole.length >= start.length && self.same(whole.element, start.element)
            }
            (Ty::Struct(whole_id), Ty::Struct(start_id))
                if !self.census(whole).has_bit_fields && !self.census(start).has_bit_fields =>
            {
                let fields = &self.structs[whole_id].fields;
                let Some((last, others)) = self.structs[start_id].fields.split_last() else { return true };
                fields.get(others.len()).is_some_and(|field| self.starts_with(field.ty, last.ty))
                    && fields.iter().zip(others).all(|(field, other)| self.same(field.ty, other.ty))
            }
            _ => self.same(whole, start),
        }
    }

    /// A numeric type, or the one beneath an enum.
    pub fn arithmetic(&self, ty: Ty) -> Option<Numeric> {
        match ty {
            Ty::Enum(id) => Some(Numeric::new(self.enums[id].underlying, Shape::Scalar)),
            _ => ty.numeric(),
        }
    }

    /// Whether it is an array of no elements, which lies in memory as an empty struct does.
    pub fn is_empty_array(&self, ty: Ty) -> bool {
        self.innermost(ty).1 == Some(0)
    }

    /// The elements of an array or a patch, and how many there are if that is stated.
    pub fn elements(&self, ty: Ty) -> Option<(Ty, Option<u32>)> {
        match ty {
            Ty::Array(id) => Some((self.arrays[id].element, self.arrays[id].length)),
            _ => self.as_object(ty).filter(|it| it.is_patch()).map(|patch| (patch.element, Some(patch.number))),
        }
    }

    /// How many elements, rows or components an index can pick.
    pub fn length(&self, ty: Ty) -> Option<u32> {
        match ty {
            Ty::Array(id) => self.arrays[id].length,
            Ty::Object(id) => self.objects[id].is_patch().then_some(self.objects[id].number),
            _ => Some(ty.numeric()?.elements()?.1),
        }
    }

    pub fn as_array(&self, ty: Ty) -> Option<Array> {
        if let Ty::Array(id) = ty { Some(self.arrays[id]) } else { None }
    }

    pub fn as_object(&self, ty: Ty) -> Option<Object> {
        if let Ty::Object(id) = ty { Some(self.objects[id]) } else { None }
    }

    pub fn family(&self, ty: Ty) -> Option<Family> {
        self.as_object(ty)?.family()
    }

    /// The kind of a node's input or output, or of the records that an output gives.
    pub fn node_kind(&self, ty: Ty) -> Option<IoKind> {
        if let ObjectKind::Node(kind) = self.as_object(ty)?.kind { Some(kind) } else { None }
    }

    pub fn tracks_sharing(&self, record: Ty) -> bool {
        matches!(record, Ty::Struct(id) if self.structs[id].marks.contains(StructMarks::TRACKS_SHARING))
    }

    /// Whether what an index picks lies elsewhere, as a buffer's element or a node's record does.
    pub fn is_handle(&self, ty: Ty) -> bool {
        self.as_object(ty).is_some_and(|object| matches!(object.kind, ObjectKind::Resource(_) | ObjectKind::Node(_)))
    }

    /// The element beneath every dimension of an array, and how many there are if all are stated.
    pub fn innermost(&self, mut ty: Ty) -> (Ty, Option<u32>) {
        let mut count = Some(1u32);
        while let Some(array) = self.as_array(ty) {
            (ty, count) = (array.element, count.zip(array.length).map(|(outer, own)| outer.saturating_mul(own)));
        }
        (ty, count)
    }

    /// The same dimensions around a changed element.
    pub fn with_innermost(&mut self, ty: Ty, element: Ty) -> Result<Ty> {
        let Some(array) = self.as_array(ty) else { return Ok(element) };
        let inner = self.with_innermost(array.element, element)?;
        self.array(inner, array.length)
    }

    /// Gives a matrix, or the matrices of an array, an orientation if they have none or if `overrides`.
    pub fn oriented(&mut self, ty: Ty, orientation: Orientation, overrides: bool) -> Result<Ty> {
        match self.innermost(ty).0 {
            Ty::Numeric(matrix @ Numeric { shape: Shape::Matrix(..), .. })
                if overrides || matrix.orientation.is_none() =>
            {
                self.with_innermost(ty, Numeric { orientation: Some(orientation), ..matrix }.into())
            }
            _ => Ok(ty),
        }
    }

    /// The positions of the bases that lead from one struct to another; none if they are the same.
    pub fn path_to_base(&self, derived: StructId, base: StructId) -> Option<Vec<u32>> {
        if derived == base {
            return Some(Vec::new());
        }
        self.structs[derived].fields.iter().zip(0..).find_map(|(field, position)| match field.ty {
            Ty::Struct(next) if field.is_base() => Some([vec![position], self.path_to_base(next, base)?].concat()),
            _ => None,
        })
    }

    pub fn display(&self, ty: Ty) -> String {
        match ty {
            Ty::Void => "void".to_owned(),
            Ty::String => "string".to_owned(),
            Ty::Numeric(numeric) => numeric.to_string(),
            Ty::Enum(id) => self.enums[id].name.clone(),
            Ty::Struct(id) => self.structs[id].name.clone(),
            Ty::Array(_) => {
                let arrays = std::iter::successors(self.as_array(ty), |array| self.as_array(array.element));
                let dimension = |array: Array| array.length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                self.display(self.innermost(ty).0) + &arrays.map(dimension).collect::<String>()
            }
            Ty::Object(id) => {
                let kind = self.objects[id].kind;
                let spell = |argument| match argument {
                    TypeArgument::Type(ty) => self.display(ty),
                    TypeArgument::Integer(value) => value.to_string(),
                };
                let arguments: Vec<_> = self.objects[id].stated_arguments().into_iter().map(spell).collect();
                if arguments.is_empty() {
                    kind.name().to_owned()
                } else {
                    format!("{}<{}>", kind.name(), arguments.join(", "))
                }
            }
        }
    }

    /// The name that reflection gives a field.
    pub fn field_name<'a>(&'a self, field: &Field, symbols: &'a Symbols) -> &'a str {
        match field.ty {
            Ty::Struct(base) if field.is_base() => &self.structs[base].name,
            _ => &symbols[field.name],
        }
    }
}
