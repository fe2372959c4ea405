//! Where values lie in buffers.
//!
//! DXC places the members of a struct and the variables of a constant buffer by two sets of rules, which differ for
//! enums, empty structs, minimum precision and matrices of one vector.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{
    Options,
    token::Orientation,
    types::{Field, Numeric, Scalar, Shape, StructId, Ty, Types},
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
    default_orientation: Orientation,
    structs: RefCell<FxHashMap<(StructId, Rules), Rc<StructLayout>>>,
}

fn aligned(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// The first aligned offset from `offset` on at which `size` bytes cross no row's end.
fn within_row(offset: u32, size: u32, alignment: u32) -> u32 {
    aligned(offset, if (offset % ROW).saturating_add(size) > ROW { ROW } else { alignment })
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
        let default_orientation = if options.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor };
        Self { types, default_orientation, structs: RefCell::default() }
    }

    pub fn default_orientation(&self) -> Orientation {
        self.default_orientation
    }

    pub fn is_row_major(&self, matrix: Numeric) -> bool {
        matrix.orientation.unwrap_or(self.default_orientation) == Orientation::RowMajor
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
                // Under the rules of rows, a 16-bit matrix takes as much room as one of `float`.
                let is_widened = rules == Rules::Rows && matrix.scalar.bytes() == 2;
                repeated(if is_widened { vector.of(Scalar::Float) } else { vector }.into(), count)
            }
            (_, Some(numeric)) => numeric.count() * numeric.scalar.bytes(),
            (Ty::Array(id), _) => repeated(self.types.arrays[id].element, self.types.arrays[id].length.unwrap_or(1)),
            (Ty::Struct(id), _) => self.of_struct(id, rules).size,
            _ => 0,
        }
    }

    pub fn alignment(&self, ty: Ty) -> u32 {
        match self.types.innermost(ty).0 {
            Ty::Struct(id) => self.of_struct(id, Rules::Natural).alignment,
            element => self.types.arithmetic(element).map_or(1, |numeric| numeric.scalar.bytes()),
        }
    }

    fn starts_row(&self, ty: Ty) -> bool {
        ty.is_aggregate() || ty.numeric().is_some_and(|numeric| self.vectors(numeric).1 > 1)
    }

    /// The first offset from `offset` on at which a constant buffer may hold a member of a struct.
    fn place_member(&self, offset: u32, member: &Field) -> u32 {
        let ty = member.ty;
        match ty {
            _ if member.is_base() && self.size(ty, Rules::Rows) == 0 => offset,
            _ if self.starts_row(ty) => aligned(offset, ROW),
            Ty::Enum(_) => within_row(offset, self.size(ty, Rules::Natural), 4),
            _ => within_row(offset, self.size(ty, Rules::Natural), self.alignment(ty)),
        }
    }

    /// The first offset from `offset` on at which a constant buffer may hold a variable.
    pub fn place_variable(&self, offset: u32, ty: Ty) -> u32 {
        match self.size(ty, Rules::Rows) {
            0 => offset,
            _ if self.starts_row(ty) => aligned(offset, ROW),
            size if ty.is_matrix() => within_row(offset, size, 1),
            size => within_row(offset, size, self.alignment(ty)),
        }
    }

    /// The bytes of a constant buffer from a variable's start to the end of its last scalar.
    pub fn extent(&self, ty: Ty) -> u32 {
        let unused = match self.types.innermost(ty).0 {
            Ty::Numeric(it) if Ty::from(it).is_matrix() && it.scalar.bytes() == 2 => 2 * self.vectors(it).0.count(),
            _ => 0,
        };
        self.size(ty, Rules::Rows) - unused
    }

    pub fn of_struct(&self, id: StructId, rules: Rules) -> Rc<StructLayout> {
        if let Some(known) = self.structs.borrow().get(&(id, rules)) {
            return known.clone();
        }
        let (mut offsets, mut end, mut alignment) = (Vec::new(), 0u32, 1);
        for member in self.types.structs[id].members() {
            let offset = match rules {
                Rules::Rows => self.place_member(end, member),
                Rules::Natural => aligned(end, self.alignment(member.ty)),
            };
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
    pub fn of_block(&self, variables: &[(Ty, Option<u32>)], has_minimum_precision: bool) -> (Vec<u32>, u32) {
        let end_of = |offset: u32, ty| offset.saturating_add(self.size(ty, Rules::Rows));
        let mut end = variables.iter().filter_map(|&(ty, stated)| Some(end_of(stated?, ty))).max().unwrap_or(0);
        let mut is_row_of_minimum = false;
        let mut next = |ty: Ty| {
            // Minimum-precision variables share no row with others. DXC counts matrices of `bool` among them, and
            // overlooks arrays.
            let is_minimum = self.types.arithmetic(ty).is_some_and(|it| {
                it.scalar.is_minimum_precision()
                    || (has_minimum_precision && it.scalar == Scalar::Bool && ty.is_matrix())
            });
            let is_counted = !matches!(ty, Ty::Array(_)) && self.size(ty, Rules::Rows) > 0;
            if is_counted && is_minimum != is_row_of_minimum {
                is_row_of_minimum = is_minimum;
                end = aligned(end, ROW);
            }
            let offset = self.place_variable(end, ty);
            end = end_of(offset, ty);
            offset
        };
        let offsets = variables.iter().map(|&(ty, stated)| stated.unwrap_or_else(|| next(ty))).collect();
        (offsets, end)
    }
}
