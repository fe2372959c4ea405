//! What a buffer holds, as reflection reports it. The code goes by offsets and placements, and needs none of this.

use std::sync::Arc;

use dixel_spec::resource::{Binding, ResourceKind};

use crate::{Builder, Result, Type, Value, bail, ensure, limits, verify};

/// The type of a buffer's contents or of one member, in HLSL's terms. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Layout {
    shape: Shape,
    /// How many types it holds once written out, itself included.
    parts: u32,
    depth: u32,
    /// By whether 16-bit types are native.
    sizes_in_rows: [u32; 2],
    is_class: bool,
    is_object: bool,
    differs_on_host: bool,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Type),
    Vector(Type, u32),
    Matrix { scalar: Type, rows: u32, columns: u32, row_major: bool },
    Array(Arc<Layout>, u32),
    Struct(Arc<str>, Arc<[Member]>),
}

/// A member of a struct, or a variable of a constant buffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    #[doc(hidden)]
    pub name: String,
    #[doc(hidden)]
    pub offset: u32,
    #[doc(hidden)]
    pub layout: Layout,
    #[doc(hidden)]
    pub bit_fields: Vec<BitField>,
}

/// Some bits of an integer. The first field of an integer has its lowest bits, and each next one follows with no gap.
#[derive(Clone, Debug)]
pub struct BitField {
    /// Empty if it only pads.
    pub name: String,
    pub width: u32,
}

impl Member {
    /// A member that starts `offset` bytes into what holds it.
    pub fn new(name: &str, offset: u32, layout: Layout) -> Self {
        Self { name: name.to_owned(), offset, layout, bit_fields: Vec::new() }
    }

    /// Adds a bit field to an integer, which then needs no name of its own.
    #[doc(hidden)]
    pub fn push_bit_field(&mut self, name: &str, width: u32) {
        self.bit_fields.push(BitField { name: name.to_owned(), width });
    }

    fn check(&self) -> Result<()> {
        // What holds bit fields has no name, nor has an anonymous struct or a field that pads.
        let may_be_unnamed = !self.bit_fields.is_empty() || matches!(self.layout.shape, Shape::Struct(..));
        if !may_be_unnamed || !self.name.is_empty() {
            verify::name(&self.name)?;
        }
        let mut free_bits = match self.layout.shape {
            Shape::Scalar(scalar) => scalar.numeric().map_or(0, |it| it.scalar.bits()),
            _ => 0,
        };
        for BitField { name, width } in &self.bit_fields {
            ensure!((1..=free_bits).contains(width), "a bit field of {width} bits does not fit in its integer");
            free_bits -= width;
            if !name.is_empty() {
                verify::name(name)?;
            }
        }
        self.layout.check()
    }

    #[doc(hidden)]
    pub fn field(&self) -> Field<'_> {
        Field { name: &self.name, offset: self.offset, layout: &self.layout, bit_fields: &self.bit_fields }
    }
}

/// A borrowed member.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub layout: &'a Layout,
    pub bit_fields: &'a [BitField],
}

/// What a resource was said to be or to hold.
#[derive(Clone, Debug)]
pub enum Description {
    /// The variables of a `cbuffer` or `tbuffer`.
    Block(Vec<Member>),
    /// The `T` of a `ConstantBuffer<T>`, `TextureBuffer<T>` or structured buffer.
    Element(Layout),
    /// The resource as its source declares it. Linkers and tools go by these names.
    Declared {
        /// For a constant or texture buffer, a struct of its variables. For any other resource, its class in HLSL,
        /// whose first member is the element or texel.
        class: Layout,
        /// Those of an array of resources, from the outside in. The first is zero if the array is unbounded.
        lengths: Vec<u32>,
        /// What other libraries know it by.
        symbol: Option<String>,
    },
}

impl Shape {
    /// It may yet be refused, so nothing here overflows.
    #[inline(always)]
    fn size_in_rows(&self, has_native_16bit_types: bool) -> u32 {
        let line = |scalar: Type, length: u32| match scalar.numeric().map_or(0, |numeric| numeric.scalar.bits()) {
            16 if has_native_16bit_types => length.saturating_mul(2),
            64 => length.saturating_mul(8),
            _ => length.saturating_mul(4),
        };
        let (size, count) = match *self {
            Self::Scalar(scalar) => return line(scalar, 1),
            Self::Vector(scalar, length) => return line(scalar, length),
            Self::Matrix { scalar, rows, columns, row_major: true } => (line(scalar, columns), rows),
            Self::Matrix { scalar, rows, columns, .. } => (line(scalar, rows), columns),
            Self::Array(ref element, length) => (element.size_in_rows(has_native_16bit_types), length),
            Self::Struct(_, ref members) => {
                let size = |member: &Member| member.layout.size_in_rows(has_native_16bit_types);
                return members.iter().map(|member| member.offset.saturating_add(size(member))).max().unwrap_or(0);
            }
        };
        let stride = size.checked_next_multiple_of(16).unwrap_or(u32::MAX);
        stride.saturating_mul(count.saturating_sub(1)).saturating_add(size)
    }
}

impl Layout {
    fn new(shape: Shape) -> Self {
        let (parts, depth) = match &shape {
            Shape::Array(element, _) => (element.parts, element.depth),
            Shape::Struct(_, members) => parts_and_depth(members),
            _ => (0, 0),
        };
        let differs_on_host = match &shape {
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) => {
                scalar.numeric().is_some_and(|it| it.scalar.bits() == 16)
            }
            Shape::Matrix { .. } => true,
            Shape::Array(element, _) => element.differs_on_host,
            Shape::Struct(_, members) => members.iter().any(|member| member.layout.differs_on_host),
        };
        let parts = parts.saturating_add(1);
        let sizes_in_rows = [false, true].map(|is_native| shape.size_in_rows(is_native));
        Self { shape, parts, depth: depth + 1, sizes_in_rows, is_class: false, is_object: false, differs_on_host }
    }

    /// A scalar.
    pub fn scalar(scalar: Type) -> Self {
        Self::new(Shape::Scalar(scalar))
    }

    /// A vector of scalars.
    pub fn vector(scalar: Type, length: u32) -> Self {
        Self::new(Shape::Vector(scalar, length))
    }

    /// A [matrix](Type::matrix), stored column by column. HLSL's `float4x3` has three columns.
    pub fn column_major(matrix: Type) -> Self {
        Self::matrix(matrix, false)
    }

    /// A [matrix](Type::matrix), stored row by row.
    pub fn row_major(matrix: Type) -> Self {
        Self::matrix(matrix, true)
    }

    fn matrix(matrix: Type, row_major: bool) -> Self {
        // Any other type gets no columns, which is refused when a buffer is described with it.
        let (scalar, rows, columns) =
            matrix.numeric().map_or((matrix, 0, 0), |it| (it.scalar.ty(), it.rows.into(), it.columns.into()));
        Self::new(Shape::Matrix { scalar, rows, columns, row_major })
    }

    /// An array of this. In a constant buffer, each element starts a new row.
    pub fn array(self, length: u32) -> Self {
        Self::new(Shape::Array(Arc::new(self), length))
    }

    /// A struct.
    pub fn structure(name: &str, members: impl IntoIterator<Item = Member>) -> Self {
        Self::new(Shape::Struct(name.into(), members.into_iter().collect()))
    }

    /// This struct, declared with `class`.
    #[doc(hidden)]
    pub fn into_class(self) -> Self {
        Self { is_class: true, ..self }
    }

    /// This struct as the type of a resource, which takes no room in what holds it.
    #[doc(hidden)]
    pub fn into_object(self) -> Self {
        Self { is_object: true, sizes_in_rows: [0; 2], differs_on_host: true, ..self }
    }

    #[doc(hidden)]
    pub fn is_class(&self) -> bool {
        self.is_class
    }

    #[doc(hidden)]
    pub fn is_object(&self) -> bool {
        self.is_object
    }

    /// Whether it is or holds a matrix, a 16-bit number or a resource, none of which a host stores as it is declared.
    #[doc(hidden)]
    pub fn differs_on_host(&self) -> bool {
        self.differs_on_host
    }

    #[doc(hidden)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// What an array, however nested, is made of.
    #[doc(hidden)]
    pub fn innermost(&self) -> &Self {
        if let Shape::Array(element, _) = &self.shape { element.innermost() } else { self }
    }

    /// The bytes from its start to the end of its last scalar, by the packing rules of constant buffers.
    #[doc(hidden)]
    pub fn size_in_rows(&self, has_native_16bit_types: bool) -> u32 {
        self.sizes_in_rows[usize::from(has_native_16bit_types)]
    }

    /// The position of a struct's member, by which [`Builder::extract`] takes it from a value.
    pub fn position_of(&self, member: &str) -> Option<u32> {
        let Shape::Struct(_, members) = &self.shape else { return None };
        members.iter().position(|it| it.name == member).map(|position| position as u32)
    }

    /// Whether it has few enough parts and levels to be walked.
    pub(crate) fn is_within_limits(&self) -> bool {
        self.parts <= limits::LAYOUT_PARTS && self.depth as usize <= limits::LAYOUT_NESTING
    }

    fn check(&self) -> Result<()> {
        let ty = match self.shape {
            Shape::Scalar(scalar) => scalar.vector(1),
            Shape::Vector(scalar, length) => scalar.long_vector(length),
            Shape::Matrix { scalar, rows, columns, .. } => scalar.matrix(columns, rows),
            Shape::Array(_, 0) => bail!("an array cannot be empty"),
            Shape::Array(ref element, _) => return element.check(),
            Shape::Struct(ref name, ref members) => return verify::name(name).and_then(|()| check_members(members)),
        };
        ensure!(ty.numeric().is_some(), "vectors and matrices are made of a scalar type, and 1 to 4 long");
        Ok(())
    }
}

fn parts_and_depth(members: &[Member]) -> (u32, u32) {
    members.iter().fold((0, 0), |(parts, depth), Member { layout, .. }| {
        (parts.saturating_add(layout.parts), depth.max(layout.depth))
    })
}

fn check_members(members: &[Member]) -> Result<()> {
    members.iter().try_for_each(Member::check)
}

impl Description {
    /// The members of the struct that stands for the resource. If there is only an element, it is called `name`.
    pub fn fields<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Field<'a>> + Clone {
        let (members, only) = match self {
            Self::Block(members) => (&members[..], None),
            Self::Element(layout) => (&[][..], Some(Field { name, offset: 0, layout, bit_fields: &[] })),
            Self::Declared { class: Layout { shape: Shape::Struct(_, members), .. }, .. } => (&members[..], None),
            Self::Declared { .. } => (&[][..], None),
        };
        members.iter().map(Member::field).chain(only)
    }

    /// Whether a resource of this kind and with these registers can be described so.
    pub(crate) fn fits(&self, kind: ResourceKind, binding: Binding) -> bool {
        let (class, lengths) = match self {
            Self::Block(_) => return kind.has_rows() && binding.count() == 1,
            Self::Element(_) => return kind.has_rows() || kind == ResourceKind::StructuredBuffer,
            Self::Declared { class, lengths, .. } => (class, lengths),
        };
        let Shape::Struct(_, members) = &class.shape else { return false };
        let product = |lengths: &[u32]| lengths.iter().fold(1, |product: u32, &it| product.saturating_mul(it));
        let has_count = match &lengths[..] {
            [0, inner @ ..] => binding.count() == Binding::UNBOUNDED && product(inner) != 0,
            lengths => binding.count() == product(lengths),
        };
        has_count && lengths.len() <= limits::LAYOUT_NESTING && (kind.has_rows() || !members.is_empty())
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (parts, depth) = match self {
            Self::Block(members) => parts_and_depth(members),
            Self::Element(layout) => (layout.parts, layout.depth),
            // The limits are on what the buffer holds.
            Self::Declared { class, .. } => (class.parts - 1, class.depth - 1),
        };
        ensure!(parts <= limits::LAYOUT_PARTS, Limit, "a buffer's layout has at most {} parts", limits::LAYOUT_PARTS);
        ensure!(
            depth as usize <= limits::LAYOUT_NESTING,
            Limit,
            "a buffer's layout nests at most {} deep",
            limits::LAYOUT_NESTING
        );
        match self {
            Self::Block(members) => check_members(members),
            Self::Element(layout) => layout.check(),
            Self::Declared { class, symbol, .. } => {
                symbol.as_deref().map_or(Ok(()), verify::name)?;
                class.check()
            }
        }
    }
}

impl Builder {
    /// Describes any resource by the fields of [`Description::Declared`].
    #[doc(hidden)]
    pub fn describe_declared(
        &mut self,
        resource: Value,
        class: Layout,
        lengths: Vec<u32>,
        symbol: Option<String>,
    ) -> Result<()> {
        self.set_description(resource, Description::Declared { class, lengths, symbol })
    }
}
