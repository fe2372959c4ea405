//! Where DXC puts values in Vulkan's buffers.

use dixel_spec::{
    resource::ResourceKind,
    rows::{ROW_BYTES, aligned},
};

use crate::{
    layout::{Layouts, Rules},
    types::{Numeric, Shape, Ty},
};

/// The family of rules that a `-fvk-use-…-layout` flag chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BufferLayout {
    /// GLSL's, but a vector needs only the alignment of its scalars, as long as it straddles no row.
    #[default]
    Relaxed,
    Gl,
    Dx,
    Scalar,
}

/// The rules for one kind of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140 {
        is_relaxed: bool,
    },
    Std430 {
        is_relaxed: bool,
    },
    /// Nearly those of Direct3D's constant buffers.
    Rows,
    /// Those of C.
    Scalar,
}

impl BufferLayout {
    /// Push constants and shader records are packed as structured buffers are.
    pub fn packing(self, kind: ResourceKind) -> Packing {
        let is_relaxed = self == Self::Relaxed;
        match self {
            Self::Dx if kind.has_rows() => Packing::Rows,
            Self::Dx | Self::Scalar => Packing::Scalar,
            _ if kind == ResourceKind::ConstantBuffer => Packing::Std140 { is_relaxed },
            _ => Packing::Std430 { is_relaxed },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u32,
    pub alignment: u32,
}

impl Packing {
    /// The least alignment of an array, a matrix or a struct.
    fn of_aggregates(self) -> u32 {
        if matches!(self, Self::Std140 { .. } | Self::Rows) { ROW_BYTES } else { 1 }
    }

    fn is_relaxed(self) -> bool {
        matches!(self, Self::Std140 { is_relaxed: true } | Self::Std430 { is_relaxed: true } | Self::Rows)
    }

    fn of_vector(self, vector: Numeric) -> Extent {
        let bytes = vector.scalar.bytes();
        let is_aligned_whole = matches!(self, Self::Std140 { .. } | Self::Std430 { .. });
        let alignment = if is_aligned_whole { bytes * vector.count().next_power_of_two() } else { bytes };
        Extent { size: bytes * vector.count(), alignment }
    }
}

impl Layouts<'_> {
    /// Whether a matrix with one row or column lies as a vector does.
    pub fn is_like_vector(&self, numeric: Numeric, packing: Packing) -> bool {
        match numeric.shape {
            Shape::Matrix(2.., 2..) => false,
            Shape::Matrix(..) => packing != Packing::Rows || self.vectors(numeric).1 == 1,
            Shape::Scalar | Shape::Vector(_) => true,
        }
    }

    /// From one of the vectors in which a matrix is stored to the next.
    pub fn matrix_stride(&self, matrix: Numeric, packing: Packing) -> u32 {
        let (vector, _) = self.vectors(matrix);
        let size = vector.scalar.bytes() * vector.count();
        match packing {
            _ if self.is_like_vector(matrix, packing) => size,
            Packing::Scalar => size,
            _ => size.next_power_of_two().max(packing.of_aggregates()),
        }
    }

    pub fn array_stride(&self, element: Ty, packing: Packing) -> u32 {
        let Extent { size, alignment } = self.extent_in(element, packing);
        let least = packing.of_aggregates();
        let size = if size == 0 && least > 1 { least } else { size };
        aligned(size, alignment.max(least))
    }

    pub fn extent_in(&self, ty: Ty, packing: Packing) -> Extent {
        match (ty, self.types().arithmetic(ty)) {
            (_, Some(numeric)) if self.is_like_vector(numeric, packing) => packing.of_vector(numeric),
            (_, Some(matrix)) => {
                let (vector, count) = self.vectors(matrix);
                let stride = self.matrix_stride(matrix, packing);
                let last = if packing == Packing::Rows { packing.of_vector(vector).size } else { stride };
                let alignment = if packing == Packing::Scalar { matrix.scalar.bytes() } else { stride };
                Extent { size: stride * (count - 1) + last, alignment }
            }
            (Ty::Array(id), _) => {
                let array = self.types().arrays[id];
                let element = self.extent_in(array.element, packing);
                let stride = self.array_stride(array.element, packing);
                let last = if packing == Packing::Rows && element.size > 0 { element.size } else { stride };
                let size = array
                    .length
                    .unwrap_or(1)
                    .checked_sub(1)
                    .map(|rest| stride.saturating_mul(rest).saturating_add(last));
                Extent { size: size.unwrap_or(0), alignment: element.alignment.max(packing.of_aggregates()) }
            }
            (Ty::Struct(id), _) => self.of_struct(id, Rules::Vulkan(packing)).extent(),
            _ => Extent { size: 0, alignment: 1 },
        }
    }

    /// The offsets of some members, of which some are stated, and the extent of them all.
    pub fn pack(&self, members: impl Iterator<Item = (Ty, Option<u32>)>, packing: Packing) -> (Vec<u32>, Extent) {
        let mut offsets = Vec::new();
        let mut end = 0;
        let mut whole = Extent { size: 0, alignment: packing.of_aggregates() };
        for (ty, stated) in members {
            let extent = self.extent_in(ty, packing);
            let offset = stated.unwrap_or_else(|| self.place_after(end, ty, extent, packing));
            offsets.push(offset);
            end = offset.saturating_add(extent.size);
            whole.size = whole.size.max(end);
            whole.alignment = whole.alignment.max(extent.alignment);
        }
        if packing != Packing::Rows {
            whole.size = aligned(whole.size, whole.alignment);
        }
        (offsets, whole)
    }

    fn place_after(&self, end: u32, ty: Ty, Extent { size, alignment }: Extent, packing: Packing) -> u32 {
        let vector = self.types().arithmetic(ty).filter(|it| !matches!(it.shape, Shape::Matrix(2.., 2..)));
        let Some(vector) = vector.filter(|it| packing.is_relaxed() && it.count() > 1) else {
            return aligned(end, alignment);
        };
        let bytes = vector.scalar.bytes();
        let offset = aligned(end, if bytes <= 4 { bytes } else { alignment });
        let straddles = offset % ROW_BYTES + size.min(ROW_BYTES) > ROW_BYTES;
        if straddles { aligned(offset, ROW_BYTES) } else { offset }
    }
}
