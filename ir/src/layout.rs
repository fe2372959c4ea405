//! What a buffer holds, as reflection reports it. The code goes by offsets and placements, and needs none of this.

use std::sync::Arc;

use crate::{Result, Scalar, Type, bail, ensure, limits, verify};

/// The type of a buffer's contents or of one member, in HLSL's terms. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Layout {
    shape: Shape,
    /// How many types it holds once written out, itself included.
    parts: u32,
    depth: u32,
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
}

impl Member {
    /// A member that starts `offset` bytes into what holds it.
    pub fn new(name: &str, offset: u32, layout: Layout) -> Self {
        Self { name: name.to_owned(), offset, layout }
    }

    #[doc(hidden)]
    pub fn field(&self) -> Field<'_> {
        Field { name: &self.name, offset: self.offset, layout: &self.layout }
    }
}

/// A borrowed member.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub layout: &'a Layout,
}

/// What a buffer was said to hold.
#[derive(Clone, Debug)]
pub enum Description {
    /// The variables of a `cbuffer` or `tbuffer`.
    Block(Vec<Member>),
    /// The `T` of a `ConstantBuffer<T>`, `TextureBuffer<T>` or structured buffer.
    Element(Layout),
}

impl Layout {
    fn new(shape: Shape) -> Self {
        let (parts, depth) = match &shape {
            Shape::Array(element, _) => (element.parts, element.depth),
            Shape::Struct(_, members) => parts_and_depth(members),
            _ => (0, 0),
        };
        Self { shape, parts: parts.saturating_add(1), depth: depth + 1 }
    }

    /// A scalar.
    pub fn scalar(scalar: Type) -> Self {
        Self::new(Shape::Scalar(scalar))
    }

    /// A vector of 1 to 4 scalars.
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
    pub fn size_in_rows(&self, bytes: &impl Fn(Scalar) -> u32) -> u32 {
        let size = |scalar: Type| scalar.numeric().map_or(0, |numeric| bytes(numeric.scalar));
        let repeated = |size: u32, count: u32| {
            let stride = size.checked_next_multiple_of(16).unwrap_or(u32::MAX);
            stride.saturating_mul(count - 1).saturating_add(size)
        };
        match self.shape {
            Shape::Scalar(scalar) => size(scalar),
            Shape::Vector(scalar, length) => size(scalar) * length,
            Shape::Matrix { scalar, rows, columns, row_major: true } => repeated(size(scalar) * columns, rows),
            Shape::Matrix { scalar, rows, columns, .. } => repeated(size(scalar) * rows, columns),
            Shape::Array(ref element, length) => repeated(element.size_in_rows(bytes), length),
            Shape::Struct(_, ref members) => {
                let end = |member: &Member| member.offset.saturating_add(member.layout.size_in_rows(bytes));
                members.iter().map(end).max().unwrap_or(0)
            }
        }
    }

    fn check(&self) -> Result<()> {
        let ty = match self.shape {
            Shape::Scalar(scalar) => scalar.vector(1),
            Shape::Vector(scalar, length) => scalar.vector(length),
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
    members.iter().try_for_each(|member| verify::name(&member.name).and_then(|()| member.layout.check()))
}

impl Description {
    /// The variables of the buffer called `name`.
    pub fn fields<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Field<'a>> {
        let (members, only) = match self {
            Self::Block(members) => (&members[..], None),
            Self::Element(layout) => (&[][..], Some(Field { name, offset: 0, layout })),
        };
        members.iter().map(Member::field).chain(only)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (parts, depth) = match self {
            Self::Block(members) => parts_and_depth(members),
            Self::Element(layout) => (layout.parts, layout.depth),
        };
        ensure!(parts <= limits::LAYOUT_PARTS, "a buffer's layout has at most {} parts", limits::LAYOUT_PARTS);
        ensure!(
            depth as usize <= limits::LAYOUT_NESTING,
            "a buffer's layout nests at most {} deep",
            limits::LAYOUT_NESTING
        );
        match self {
            Self::Block(members) => check_members(members),
            Self::Element(layout) => layout.check(),
        }
    }
}
