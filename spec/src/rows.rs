//! The packing of constant buffers, which are read in rows of 16 bytes.
//!
//! Nothing crosses the end of a row unless it starts one. Structs, the elements of arrays and the vectors of matrices
//! each start a row, but what follows them may fill up their last. So in `float a; float2 b[2]; float c; float2 d;`
//! the offsets are 0, 16, 40 and 48.
//!
//! Sizes and offsets saturate, so that a limit on the whole buffer catches every overflow.

pub const ROW_BYTES: u32 = 16;

/// The room that a value needs in a constant buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The bytes from its start to the end of its last scalar.
    pub size: u32,
    pub alignment: u32,
}

/// The first multiple of `alignment` from `offset` on.
pub fn aligned(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Footprint {
    pub const NOTHING: Self = Self { size: 0, alignment: 1 };

    /// A scalar is a vector of one.
    pub fn vector(scalar_bytes: u32, length: u32) -> Self {
        Self { size: scalar_bytes * length, alignment: scalar_bytes }
    }

    /// A struct whose members end at `size`.
    pub fn structure(size: u32) -> Self {
        Self { size, alignment: ROW_BYTES }
    }

    /// A matrix that is stored as `count` of this vector. A matrix of one vector packs as that does.
    pub fn matrix(self, count: u32) -> Self {
        if count == 1 { self } else { self.array(count) }
    }

    pub fn array(self, length: u32) -> Self {
        let before_last = self.stride().saturating_mul(length.saturating_sub(1));
        Self { size: before_last.saturating_add(self.size), alignment: ROW_BYTES }
    }

    /// From one element of an array of it to the next.
    pub fn stride(self) -> u32 {
        aligned(self.size, ROW_BYTES)
    }

    /// The first offset from `offset` on at which it may start.
    pub fn place(self, offset: u32) -> u32 {
        let crosses_row = (offset % ROW_BYTES).saturating_add(self.size) > ROW_BYTES;
        aligned(offset, if crosses_row { ROW_BYTES } else { self.alignment })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offsets<const N: usize>(members: [Footprint; N]) -> [u32; N] {
        let mut end = 0;
        members.map(|member| {
            let offset = member.place(end);
            end = offset.saturating_add(member.size);
            offset
        })
    }

    #[test]
    fn members_fill_rows_but_do_not_cross_them() {
        let [half, float, pair] = [(2, 1), (4, 1), (4, 2)].map(|(bytes, length)| Footprint::vector(bytes, length));
        assert_eq!(offsets([float, pair.array(2), float, pair]), [0, 16, 40, 48]);
        assert_eq!(offsets([half, pair.matrix(1), pair.matrix(2), half]), [0, 4, 16, 40]);
        assert_eq!(offsets([half, Footprint::structure(4), half, Footprint::vector(8, 3)]), [0, 16, 20, 32]);
        assert_eq!(offsets([pair.array(u32::MAX), float]), [0, u32::MAX]);
    }
}
