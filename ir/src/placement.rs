//! Where the parts of a value lie in a buffer.
//!
//! The front end states this, since each language has rules of its own. A scalar, or a vector whose components follow
//! each other, needs no placement. A matrix's elements are its columns. So in a matrix that is stored by rows of 16
//! bytes, they are one scalar apart, and their own elements are 16 bytes apart.

use crate::{Result, Type, Types, bail, ensure, map::Slots};

id! {
    /// How the values of one type lie in a buffer.
    Placement;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlacementData {
    /// What takes no room, as HLSL's empty structs do. It reads as unspecified, and a store to it does nothing.
    Nowhere,
    /// The elements of an array, matrix or vector, each `stride` bytes after the last.
    Elements { stride: u32, each: Option<Placement> },
    /// The members of a struct, each with its offset in bytes.
    Members(Box<[(u32, Option<Placement>)]>),
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    data: PlacementData,
    alignment: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Placements {
    entries: Vec<Entry>,
    interned: Slots,
}

impl std::ops::Index<Placement> for Placements {
    type Output = PlacementData;

    #[inline]
    fn index(&self, placement: Placement) -> &PlacementData {
        &self.entries[placement.index()].data
    }
}

impl Placements {
    pub(crate) fn has(&self, placement: Placement) -> bool {
        placement.index() < self.entries.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.interned.clear();
    }

    /// Forgets the placements that were made since there were `len`.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.entries.truncate(len);
        self.interned.truncate(len);
    }

    pub(crate) fn type_of(&self, placement: Placement) -> Type {
        self.entries[placement.index()].ty
    }

    /// Each comes after its parts.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Placement, Type)> {
        (0..).map(Placement).zip(self.entries.iter().map(|entry| entry.ty))
    }

    /// Checks that a placement is one of `ty`, and that `offset` is aligned for it. Gives the alignment.
    pub(crate) fn check(&self, types: &Types, ty: Type, placement: Option<Placement>, offset: u32) -> Result<u32> {
        let alignment = match (placement, ty.numeric()) {
            (None, Some(vector)) if !vector.is_matrix() => (vector.scalar.bits() / 8).min(4),
            (None, _) => bail!("{} needs a placement", types.display(ty)),
            (Some(placement), _) => {
                let Some(own) = self.entries.get(placement.index()) else {
                    bail!("the placement belongs to another module")
                };
                ensure!(own.ty == ty, "the placement is of {}, not of {}", types.display(own.ty), types.display(ty));
                own.alignment
            }
        };
        ensure!(offset.is_multiple_of(alignment), "offset {offset} is not aligned for {}", types.display(ty));
        Ok(alignment)
    }

    pub(crate) fn intern(&mut self, types: &Types, ty: Type, data: PlacementData) -> Result<Placement> {
        let is_at = |position: usize| self.entries[position].ty == ty && self.entries[position].data == data;
        let hash = match self.interned.find(&(ty, &data), is_at) {
            Ok(position) => return Ok(Placement::at(position)),
            Err(hash) => hash,
        };
        types.check_data(ty)?;
        let alignment = match (&data, types.elements(ty), types.members(ty)) {
            (PlacementData::Nowhere, ..) => 1,
            (&PlacementData::Elements { stride, each }, Some((element, _)), _) => {
                self.check(types, element, each, stride)?
            }
            (PlacementData::Members(placed), _, Some(members)) if placed.len() == members.len() => {
                let mut alignment = 1;
                for (&member, &(offset, placement)) in members.iter().zip(placed) {
                    alignment = alignment.max(self.check(types, member, placement, offset)?);
                }
                alignment
            }
            _ => bail!("the placement has other parts than {}", types.display(ty)),
        };
        let placement = Placement::at(self.entries.len());
        self.entries.push(Entry { ty, data, alignment });
        self.interned.push(hash);
        Ok(placement)
    }
}
