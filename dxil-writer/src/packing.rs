//! Placing signature elements as DXC does by default: each at the first place that fits, so that two signatures with
//! the same start agree on it.

use std::ops::Range;

use dixel_container::signature::{Element, Start};
use dixel_spec::{
    resource::ComponentType,
    semantic::{Interpolation, Packing},
};

const ROWS: usize = 32;
const DISTANCE_ROWS: usize = 2;
/// A row continues an array from the row above, or into the row below.
const FROM_ABOVE: u8 = 1;
const INTO_BELOW: u8 = 2;

/// Within a row, ranks never fall from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Arbitrary,
    System,
    Generated,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Format {
    interpolation: Option<Interpolation>,
    is_16_bit: bool,
}

#[derive(Clone, Copy)]
struct Request {
    rows: usize,
    columns: usize,
    packing: Packing,
    format: Format,
}

#[derive(Clone, Copy, Default)]
struct Row {
    columns: [Option<Rank>; 4],
    format: Option<Format>,
    links: u8,
    /// A system value stands here, so no array may join the row to others.
    links_are_final: bool,
}

#[derive(Default)]
pub struct Registers {
    rows: [Row; ROWS],
    /// Clip and cull distances are packed among themselves, in whole rows that are reserved as they are needed.
    distances: [Row; DISTANCE_ROWS],
    distance_rows: Vec<usize>,
}

impl Request {
    fn rank(self) -> Rank {
        match self.packing {
            Packing::Arbitrary => Rank::Arbitrary,
            Packing::Generated => Rank::Generated,
            _ => Rank::System,
        }
    }

    fn links(self, row: usize) -> u8 {
        (if row > 0 { FROM_ABOVE } else { 0 }) | if row + 1 < self.rows { INTO_BELOW } else { 0 }
    }

    fn fits(self, row: &Row, links: u8, columns: Range<usize>) -> bool {
        let links_agree = match self.packing {
            Packing::System | Packing::Generated => row.links == 0,
            Packing::TessFactor => row.links | links == links,
            _ => true,
        };
        links_agree
            && (!row.links_are_final || row.links | links == row.links)
            && row.format.is_none_or(|format| format == self.format)
            && row.columns[columns.clone()].iter().all(Option::is_none)
            && row.columns[..columns.start].iter().flatten().all(|&rank| rank <= self.rank())
            && row.columns[columns.end..].iter().flatten().all(|&rank| rank >= self.rank())
    }

    fn place(self, rows: &mut [Row], first_column: usize) -> Option<(usize, usize)> {
        let tops = 0..(rows.len() + 1).saturating_sub(self.rows);
        let mut places = tops.flat_map(|top| (first_column..=4 - self.columns).map(move |left| (top, left)));
        let (top, left) = places.find(|&(top, left)| {
            (0..self.rows).all(|row| self.fits(&rows[top + row], self.links(row), left..left + self.columns))
        })?;
        for (index, row) in rows[top..][..self.rows].iter_mut().enumerate() {
            row.columns[left..][..self.columns].fill(Some(self.rank()));
            row.format = Some(self.format);
            row.links |= self.links(index);
            row.links_are_final |= matches!(self.packing, Packing::System | Packing::Generated | Packing::TessFactor);
        }
        Some((top, left))
    }
}

impl Registers {
    /// With `own_rows`, the element shares no row with another.
    pub fn place(&mut self, element: &Element, packing: Packing, own_rows: bool, native_16bit: bool) -> Option<Start> {
        use ComponentType::{F16, I16, SnormF16, U16, UnormF16};
        let is_narrow = matches!(element.component, F16 | I16 | U16 | SnormF16 | UnormF16);
        let format = Format { interpolation: element.interpolation, is_16_bit: is_narrow && native_16bit };
        let columns = if own_rows { 4 } else { element.columns.into() };
        let request = Request { rows: element.rows.into(), columns, packing, format };
        let (row, column) = match packing {
            Packing::ClipCull => self.place_distance(request)?,
            Packing::TessFactor if request.rows > 1 => request.place(&mut self.rows, 3)?,
            _ => request.place(&mut self.rows, 0)?,
        };
        Some(Start { row: row as u8, column: column as u8 })
    }

    fn place_distance(&mut self, request: Request) -> Option<(usize, usize)> {
        let (top, left) = request.place(&mut self.distances, 0)?;
        let missing = (top + request.rows).saturating_sub(self.distance_rows.len());
        if missing > 0 {
            let (first, _) = Request { rows: missing, columns: 4, ..request }.place(&mut self.rows, 0)?;
            self.distance_rows.extend(first..first + missing);
        }
        let is_contiguous = self.distance_rows[top + request.rows - 1] == self.distance_rows[top] + request.rows - 1;
        is_contiguous.then_some((self.distance_rows[top], left))
    }
}
