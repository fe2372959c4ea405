//! Placing signature elements as DXC does by default: each at the first place that fits, so that two signatures with
//! the same start agree on it. Tight packing sorts them first, as DXC's `-pack-optimized` does.

use std::{cmp::Reverse, ops::Range};

use dixel_container::signature::{Element, Start};
use dixel_spec::{
    Coded,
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
    fn of(element: &Element, packing: Packing, native_16bit: bool) -> Self {
        use ComponentType::{F16, I16, SnormF16, U16, UnormF16};
        let is_narrow = matches!(element.component, F16 | I16 | U16 | SnormF16 | UnormF16);
        let format = Format { interpolation: element.interpolation, is_16_bit: is_narrow && native_16bit };
        Self { rows: element.rows.into(), columns: element.columns.into(), packing, format }
    }

    /// Its turn in tight packing.
    fn turn(self) -> impl Ord {
        let group = match self.packing {
            Packing::Arbitrary | Packing::System if self.columns == 4 => 0,
            Packing::TessFactor if self.rows > 1 => 1,
            Packing::Arbitrary => 2,
            Packing::ClipCull => 4,
            Packing::Generated => 5,
            _ => 3,
        };
        (group, self.format.interpolation.map_or(0, Coded::code), Reverse(self.rows), Reverse(self.columns))
    }

    /// Arrays of tessellation factors stand in the last column.
    fn first_column(self) -> usize {
        if self.packing == Packing::TessFactor && self.rows > 1 { 3 } else { 0 }
    }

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

    /// The first place where it fits: a row and a column.
    fn find_room(self, rows: &[Row], first_column: usize) -> Option<(usize, usize)> {
        for (top, window) in rows.windows(self.rows).enumerate() {
            if window.iter().all(|row| row.format.is_none()) {
                return (first_column + self.columns <= 4).then_some((top, first_column));
            }
            if window[0].columns.iter().filter(|column| column.is_none()).count() < self.columns {
                continue;
            }
            let fits_at = |left: usize| {
                window.iter().zip(0..).all(|(row, index)| self.fits(row, self.links(index), left..left + self.columns))
            };
            if let Some(left) = (first_column..=4 - self.columns).find(|&left| fits_at(left)) {
                return Some((top, left));
            }
        }
        None
    }

    fn place(self, rows: &mut [Row], first_column: usize) -> Option<(usize, usize)> {
        let (top, left) = self.find_room(rows, first_column)?;
        let columns = left..left + self.columns;
        for (index, row) in rows[top..][..self.rows].iter_mut().enumerate() {
            row.columns =
                std::array::from_fn(|at| if columns.contains(&at) { Some(self.rank()) } else { row.columns[at] });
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
        let mut request = Request::of(element, packing, native_16bit);
        if own_rows {
            request.columns = 4;
        }
        match packing {
            Packing::ClipCull => self.place_distance(request).map(start),
            _ => request.place(&mut self.rows, request.first_column()).map(start),
        }
    }

    #[cold]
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

fn start((row, column): (usize, usize)) -> Start {
    Start { row: row as u8, column: column as u8 }
}

/// Places the elements at some positions of a signature. One that does not fit is left without a start.
pub fn pack_tightly(signature: &mut [Element], members: impl Iterator<Item = (usize, Packing)>, native_16bit: bool) {
    let mut waiting: Vec<_> = members
        .map(|(position, packing)| (position, Request::of(&signature[position], packing, native_16bit)))
        .collect();
    let mut rows = [Row::default(); ROWS];
    while let Some(next) = (0..waiting.len()).min_by_key(|&index| waiting[index].1.turn()) {
        let (position, request) = waiting.remove(next);
        if request.packing != Packing::ClipCull {
            signature[position].start = request.place(&mut rows, request.first_column()).map(start);
            continue;
        }
        let mut distances = vec![(position, request)];
        let is_distance = |request: Request| request.packing == Packing::ClipCull;
        while let Some(next) =
            (0..waiting.len()).filter(|&it| is_distance(waiting[it].1)).min_by_key(|&it| waiting[it].1.turn())
        {
            distances.push(waiting.remove(next));
        }
        let requests: Vec<_> = distances.iter().map(|&(_, request)| request).collect();
        let has_arrays = requests.iter().any(|request| request.rows > 1);
        let places =
            if has_arrays { place_in_two_rows(&mut rows, &requests) } else { place_row_by_row(&mut rows, &requests) };
        for (&(position, _), place) in distances.iter().zip(places.unwrap_or_default()) {
            signature[position].start = Some(start(place));
        }
    }
}

fn place_all(rows: &mut [Row], requests: &[Request]) -> Option<Vec<(usize, usize)>> {
    requests.iter().map(|request| request.place(rows, 0)).collect()
}

/// Places distances in the first two rows in a row that hold them all.
fn place_in_two_rows(rows: &mut [Row], requests: &[Request]) -> Option<Vec<(usize, usize)>> {
    let top = (0..ROWS - 1).find(|&top| place_all(&mut [rows[top], rows[top + 1]], requests).is_some())?;
    let places = place_all(&mut rows[top..][..DISTANCE_ROWS], requests)?;
    Some(places.into_iter().map(|(row, column)| (top + row, column)).collect())
}

/// Packs distances among themselves, and then places each of their rows as one element.
fn place_row_by_row(rows: &mut [Row], requests: &[Request]) -> Option<Vec<(usize, usize)>> {
    let among_themselves = place_all(&mut [Row::default(); DISTANCE_ROWS], requests)?;
    let mut starts = [(0, 0); DISTANCE_ROWS];
    for (row, start) in starts.iter_mut().enumerate() {
        let own =
            requests.iter().zip(&among_themselves).filter(|(_, place)| place.0 == row).map(|(&request, _)| request);
        if let Some(joined) = own.reduce(|all, next| Request { columns: all.columns + next.columns, ..all }) {
            *start = joined.place(rows, 0)?;
        }
    }
    Some(among_themselves.into_iter().map(|(row, column)| (starts[row].0, starts[row].1 + column)).collect())
}
