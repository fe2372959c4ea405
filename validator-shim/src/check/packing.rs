//! Where signature elements may stand beside each other.

use dixel_spec::{
    resource::ComponentType,
    semantic::{Interpolation, Packing},
};

use crate::{rule::Meta, shader::Element};

/// The 32 rows of one stream.
#[derive(Default)]
pub(super) struct Grid([Row; 32]);

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of the element in each column. Ranks may not fall from left to right.
    ranks: [Option<u8>; 4],
    interpolation: Option<Interpolation>,
    is_narrow: Option<bool>,
    /// Whether an array goes on from this row upwards, and downwards.
    continues: [bool; 2],
    /// A system value has settled `continues`.
    is_fixed: bool,
}

fn covers(wide: [bool; 2], narrow: [bool; 2]) -> bool {
    wide[0] >= narrow[0] && wide[1] >= narrow[1]
}

impl Grid {
    /// Places an element, or gives the rule that forbids it and why.
    pub fn place(&mut self, element: &Element, has_narrow_types: bool) -> Result<(), (Meta, &'static str)> {
        use ComponentType::*;
        let Some((first_row, column)) = element.start else { return Ok(()) };
        let (rank, is_single) = match element.packing {
            Packing::Arbitrary => (0, false),
            Packing::ClipCull | Packing::TessFactor => (1, false),
            Packing::System => (1, true),
            Packing::Generated => (2, true),
            Packing::Target | Packing::Unpacked | Packing::Shadow => return Ok(()),
        };
        let is_factor = element.packing == Packing::TessFactor;
        let is_narrow = has_narrow_types && matches!(element.component, I16 | U16 | F16 | SnormF16 | UnormF16);
        let (rows, columns) = (element.indices.len(), column as usize..(column + element.columns) as usize);
        for (index, row) in self.0[first_row as usize..][..rows].iter_mut().enumerate() {
            let continues = [index > 0, index + 1 < rows];
            if is_single && row.continues != [false; 2]
                || row.is_fixed && !covers(row.continues, continues)
                || is_factor && !covers(continues, row.continues)
            {
                return Err((Meta::SignatureIndexConflict, "shares a row between a system value and an array"));
            } else if row.interpolation.is_some() && row.interpolation != element.interpolation {
                return Err((Meta::InterpModeInOneRow, "shares a row with another mode of interpolation"));
            } else if row.is_narrow.is_some_and(|other| other != is_narrow) {
                return Err((Meta::SignatureDataWidth, "shares a row with components of another width"));
            } else if row.ranks[columns.clone()].iter().any(Option::is_some) {
                return Err((Meta::SignatureOverlap, "overlaps another"));
            }
            row.ranks[columns.clone()].fill(Some(rank));
            if !row.ranks.iter().flatten().is_sorted() {
                return Err((Meta::SignatureIllegalComponentOrder, "is on the wrong side of another in its row"));
            }
            (row.interpolation, row.is_narrow) = (element.interpolation, Some(is_narrow));
            row.continues = [row.continues[0] | continues[0], row.continues[1] | continues[1]];
            row.is_fixed |= is_single || is_factor;
        }
        Ok(())
    }

    /// Whether a driver can add the view's index, as a flat generated value.
    pub fn has_room_for_view_id(&self) -> bool {
        self.0.iter().any(|row| {
            row.ranks[3].is_none()
                && row.continues == [false; 2]
                && matches!(row.interpolation, None | Some(Interpolation::Flat))
                && row.is_narrow != Some(true)
        })
    }
}
