//! Working out a layout's offsets by HLSL's rules.

use dixel_spec::rows::{Footprint, aligned};

use crate::{Layout, Member, Shape, Type};

/// The rules by which HLSL places the parts of a value. They take 16-bit types to be native, with two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// That of constant and texture buffers. Nothing crosses a row of 16 bytes, and a struct, each element of an array
    /// and each vector of a matrix starts one.
    Rows,
    /// That of structured and raw buffers, which is C's: everything is aligned as its largest scalar.
    Natural,
}

fn scalar_bytes(scalar: Type) -> u32 {
    scalar.numeric().map_or(1, |numeric| numeric.scalar.bits() / 8)
}

impl Packing {
    /// The room for `count` of something, one after the other.
    fn repeat(self, each: Footprint, count: u32) -> Footprint {
        match self {
            Self::Rows => each.array(count),
            Self::Natural => Footprint { size: each.size.saturating_mul(count), ..each },
        }
    }

    /// From one element of an array to the next.
    pub(crate) fn stride(self, element: &Layout) -> u32 {
        match self {
            Self::Rows => self.footprint(element).stride(),
            Self::Natural => self.footprint(element).size,
        }
    }

    fn footprint(self, layout: &Layout) -> Footprint {
        match *layout.shape() {
            _ if !layout.is_within_limits() => Footprint { size: u32::MAX, alignment: 1 },
            Shape::Scalar(scalar) => Footprint::vector(scalar_bytes(scalar), 1),
            Shape::Vector(scalar, length) => Footprint::vector(scalar_bytes(scalar), length.min(u16::MAX.into())),
            Shape::Matrix { scalar, rows, columns, row_major } => {
                let (vectors, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let vector = Footprint::vector(scalar_bytes(scalar), length);
                if vectors == 1 { vector } else { self.repeat(vector, vectors) }
            }
            Shape::Array(ref element, length) => self.repeat(self.footprint(element), length),
            Shape::Struct(_, ref members) => {
                let (mut end, mut alignment) = (0, 1);
                for member in members.iter() {
                    let own = self.footprint(&member.layout);
                    end = end.max(member.offset.saturating_add(own.size));
                    alignment = alignment.max(own.alignment);
                }
                match self {
                    Self::Rows => Footprint::structure(end),
                    Self::Natural => Footprint { size: aligned(end, alignment), alignment },
                }
            }
        }
    }
}

impl Layout {
    /// A struct whose members are placed as HLSL places them. Any struct among them must have the same packing.
    pub fn packed<'a>(name: &str, packing: Packing, members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let mut end = 0;
        let place = |(name, layout): (&str, Self)| {
            let footprint = packing.footprint(&layout);
            let offset = match packing {
                Packing::Rows => footprint.place(end),
                Packing::Natural => aligned(end, footprint.alignment),
            };
            end = offset.saturating_add(footprint.size);
            Member::new(name, offset, layout)
        };
        Self::structure(name, members.into_iter().map(place))
    }

    /// The size of a constant buffer that holds this, which ends with its last scalar, or a structured buffer's stride.
    pub fn bytes(&self, packing: Packing) -> u32 {
        packing.footprint(self).size
    }
}
