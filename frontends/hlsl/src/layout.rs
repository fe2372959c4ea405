//! Where values lie in buffers.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{
    Options,
    token::Orientation,
    types::{Numeric, Shape, StructId, Ty, Types},
};

pub const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Those of constant buffers: nothing straddles a row of 16 bytes, and aggregates start one.
    Rows,
    /// Those of C, as in raw and structured buffers.
    Natural,
}

pub struct StructLayout {
    /// By member.
    pub offsets: Vec<u32>,
    size: u32,
    alignment: u32,
}

pub struct Layouts<'a> {
    types: &'a Types,
    is_row_major_by_default: bool,
    structs: RefCell<FxHashMap<(StructId, Rules), Rc<StructLayout>>>,
}

fn aligned(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// The vector as which a typed resource holds its element, if it can.
pub fn texel(types: &Types, element: Ty) -> Option<Numeric> {
    let first = match element {
        Ty::Struct(id) => {
            let mut parts = types.structs[id].fields.iter().map(|field| texel(types, field.ty));
            let first = parts.next().filter(|_| types.census(element).parts <= 16)??;
            parts.all(|part| part.is_some_and(|part| part.scalar == first.scalar)).then_some(first)?
        }
        Ty::Array(id) => texel(types, types.arrays[id].element)?,
        _ => types.arithmetic(element)?,
    };
    let count = types.census(element).leaves;
    (count <= 4 && count * first.scalar.bytes() <= ROW)
        .then(|| Numeric { shape: Shape::of_components(count as usize), ..first })
}

impl<'a> Layouts<'a> {
    pub fn new(types: &'a Types, options: &Options) -> Self {
        Self { types, is_row_major_by_default: options.row_major, structs: RefCell::default() }
    }

    pub fn is_row_major(&self, matrix: Numeric) -> bool {
        matrix.orientation.map_or(self.is_row_major_by_default, |orientation| orientation == Orientation::RowMajor)
    }

    /// The vectors that lie whole in memory, and how many of them a value has.
    pub fn vectors(&self, numeric: Numeric) -> (Numeric, u32) {
        match numeric.shape {
            Shape::Matrix(rows, columns) => {
                let (count, length) = if self.is_row_major(numeric) { (rows, columns) } else { (columns, rows) };
                (numeric.shaped(Shape::Vector(length)), count.into())
            }
            _ => (numeric, 1),
        }
    }

    /// From one element of an array to the next.
    pub fn stride(&self, element: Ty, rules: Rules) -> u32 {
        aligned(self.size(element, rules), if rules == Rules::Rows { ROW } else { 1 })
    }

    /// Objects take no room.
    pub fn size(&self, ty: Ty, rules: Rules) -> u32 {
        let repeated = |element, count: u32| {
            let size = self.size(element, rules);
            aligned(size, if rules == Rules::Rows { ROW } else { 1 }).saturating_mul(count - 1).saturating_add(size)
        };
        match (ty, self.types.arithmetic(ty)) {
            (_, Some(matrix @ Numeric { shape: Shape::Matrix(..), .. })) => {
                let (vector, count) = self.vectors(matrix);
                repeated(vector.into(), count)
            }
            (_, Some(numeric)) => numeric.count() * numeric.scalar.bytes(),
            (Ty::Array(id), _) => repeated(self.types.arrays[id].element, self.types.arrays[id].length.unwrap_or(1)),
            (Ty::Struct(id), _) => self.of_struct(id, rules).size,
            _ => 0,
        }
    }

    fn alignment(&self, ty: Ty) -> u32 {
        match self.types.innermost(ty).0 {
            Ty::Struct(id) => self.of_struct(id, Rules::Natural).alignment,
            element => self.types.arithmetic(element).map_or(1, |numeric| numeric.scalar.bytes()),
        }
    }

    /// The first offset from `offset` on at which a value may start.
    pub fn place(&self, offset: u32, ty: Ty, rules: Rules) -> u32 {
        let offset = aligned(offset, self.alignment(ty));
        let size = self.size(ty, rules);
        let starts_row = ty.is_aggregate() || ty.numeric().is_some_and(|numeric| self.vectors(numeric).1 > 1);
        if rules == Rules::Rows && size > 0 && (starts_row || (offset % ROW).saturating_add(size) > ROW) {
            aligned(offset, ROW)
        } else {
            offset
        }
    }

    pub fn of_struct(&self, id: StructId, rules: Rules) -> Rc<StructLayout> {
        if let Some(known) = self.structs.borrow().get(&(id, rules)) {
            return known.clone();
        }
        let (mut offsets, mut end, mut alignment) = (Vec::new(), 0u32, 1);
        for member in self.types.structs[id].members() {
            let offset = self.place(end, member.ty, rules);
            offsets.push(offset);
            (end, alignment) =
                (offset.saturating_add(self.size(member.ty, rules)), alignment.max(self.alignment(member.ty)));
        }
        let size = if rules == Rules::Natural { aligned(end, alignment) } else { end };
        let layout = Rc::new(StructLayout { offsets, size, alignment });
        self.structs.borrow_mut().insert((id, rules), layout.clone());
        layout
    }

    /// The offsets of a constant buffer's variables, some of which are `stated`, and its size.
    pub fn of_block(&self, variables: &[(Ty, Option<u32>)]) -> (Vec<u32>, u32) {
        let end_of = |offset: u32, ty| offset.saturating_add(self.size(ty, Rules::Rows));
        let mut end = variables.iter().filter_map(|&(ty, stated)| Some(end_of(stated?, ty))).max().unwrap_or(0);
        let mut is_row_of_minimum = false;
        let mut next = |ty| {
            let is_minimum =
                self.types.arithmetic(self.types.innermost(ty).0).is_some_and(|it| it.scalar.is_minimum_precision());
            if self.size(ty, Rules::Rows) == 0 {
                return end;
            }
            // Minimum-precision variables share no row with others.
            let start = if std::mem::replace(&mut is_row_of_minimum, is_minimum) == is_minimum {
                end
            } else {
                aligned(end, ROW)
            };
            let offset = self.place(start, ty, Rules::Rows);
            end = end_of(offset, ty);
            offset
        };
        let offsets = variables.iter().map(|&(ty, stated)| stated.unwrap_or_else(|| next(ty))).collect();
        (offsets, end)
    }
}
