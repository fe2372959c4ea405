//! Where values lie in buffers.
//!
//! Constant buffers are packed by [`Footprint`]. DXC departs from that for enums, empty structs, minimum precision and
//! some matrices, and not in the same way for the members of a struct as for the variables of a buffer.

use std::{cell::RefCell, rc::Rc};

use dixel_spec::rows::{Footprint, ROW_BYTES, aligned};
use rustc_hash::FxHashMap;

use crate::{
    Options,
    token::Orientation,
    types::{Field, Numeric, Scalar, Shape, StructId, Ty, Types},
    vulkan::{Extent, Packing},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Those of constant buffers: nothing straddles a row of 16 bytes, and aggregates start one.
    Rows,
    /// Those of C, as in raw and structured buffers.
    Natural,
    /// Those of `sizeof`: as `Natural`, but a minimum-precision scalar fills only two of its four bytes.
    SizeOf,
    Vulkan(Packing),
    /// Those of raw buffers in Vulkan: as `Natural`, but a struct's members lie as in a structured buffer.
    RawInVulkan(Packing),
}

pub struct StructLayout {
    /// By member.
    pub offsets: Vec<u32>,
    size: u32,
    alignment: u32,
}

impl StructLayout {
    pub fn extent(&self) -> Extent {
        Extent { size: self.size, alignment: self.alignment }
    }
}

pub struct Layouts<'a> {
    types: &'a Types,
    default_orientation: Orientation,
    structs: RefCell<FxHashMap<(StructId, Rules), Rc<StructLayout>>>,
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
    (count <= 4 && count * first.scalar.bytes() <= ROW_BYTES)
        .then(|| Numeric { shape: Shape::of_components(count as usize), ..first })
}

impl<'a> Layouts<'a> {
    pub fn new(types: &'a Types, options: &Options) -> Self {
        let default_orientation = if options.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor };
        Self { types, default_orientation, structs: RefCell::default() }
    }

    pub fn types(&self) -> &'a Types {
        self.types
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
                (numeric.shaped(Shape::Vector(length.into())), count.into())
            }
            _ => (numeric, 1),
        }
    }

    /// From one element of an array to the next.
    pub fn stride(&self, element: Ty, rules: Rules) -> u32 {
        match rules {
            Rules::Rows => self.footprint(element).stride(),
            Rules::Natural | Rules::SizeOf | Rules::RawInVulkan(_) => self.size(element, rules),
            Rules::Vulkan(packing) => self.array_stride(element, packing),
        }
    }

    /// Objects take no room.
    pub fn size(&self, ty: Ty, rules: Rules) -> u32 {
        match ty {
            _ if rules == Rules::Rows => self.footprint(ty).size,
            _ if let Rules::Vulkan(packing) = rules => self.extent_in(ty, packing).size,
            Ty::Array(id) => {
                let array = self.types.arrays[id];
                self.size(array.element, rules).saturating_mul(array.length.unwrap_or(1))
            }
            Ty::Struct(id) => self.of_struct(id, rules).size,
            Ty::Numeric(Numeric { scalar, shape: Shape::Scalar, .. })
                if rules == Rules::SizeOf && scalar.is_minimum_precision() =>
            {
                2
            }
            _ => self.types.arithmetic(ty).map_or(0, |numeric| numeric.count() * numeric.scalar.bytes()),
        }
    }

    /// The room that DXC gives a type in a constant buffer.
    fn footprint(&self, ty: Ty) -> Footprint {
        match (ty, self.types.arithmetic(ty)) {
            // A 16-bit matrix takes as much as one of `float`.
            (_, Some(matrix)) if ty.is_matrix() && matrix.scalar.bytes() == 2 => {
                self.needed_by(Numeric { scalar: Scalar::Float, ..matrix })
            }
            (_, Some(numeric)) => self.needed_by(numeric),
            _ if self.types.is_empty_array(ty) => Footprint::structure(0),
            (Ty::Array(id), _) => {
                let array = self.types.arrays[id];
                self.footprint(array.element).array(array.length.unwrap_or(1))
            }
            (Ty::Struct(id), _) => Footprint::structure(self.of_struct(id, Rules::Rows).size),
            _ => Footprint::NOTHING,
        }
    }

    fn needed_by(&self, numeric: Numeric) -> Footprint {
        let (vector, count) = self.vectors(numeric);
        Footprint::vector(vector.scalar.bytes(), vector.count()).matrix(count)
    }

    pub fn alignment(&self, ty: Ty) -> u32 {
        match self.types.innermost(ty).0 {
            Ty::Struct(id) => self.of_struct(id, Rules::Natural).alignment,
            element => self.types.arithmetic(element).map_or(1, |numeric| numeric.scalar.bytes()),
        }
    }

    /// The first offset from `offset` on at which a constant buffer may hold a member of a struct.
    fn place_member(&self, offset: u32, member: &Field) -> u32 {
        let footprint = self.footprint(member.ty);
        match member.ty {
            _ if member.is_base() && footprint.size == 0 => offset,
            Ty::Enum(_) => Footprint { alignment: 4, ..footprint }.place(offset),
            // Whether a matrix starts a row goes by the default orientation, not its own.
            Ty::Numeric(numeric) => {
                let needed = self.needed_by(Numeric { orientation: None, ..numeric });
                let least = if numeric.is_promoted() { 4 } else { 1 };
                Footprint { alignment: needed.alignment.max(least), ..needed }.place(offset)
            }
            _ => footprint.place(offset),
        }
    }

    /// The first offset from `offset` on at which a constant buffer may hold a variable.
    pub fn place_variable(&self, offset: u32, ty: Ty) -> u32 {
        let footprint = self.footprint(ty);
        match ty {
            _ if footprint.size == 0 => offset,
            Ty::Numeric(matrix) if ty.is_matrix() && self.vectors(matrix).1 == 1 => {
                Footprint { alignment: 1, ..footprint }.place(offset)
            }
            _ => footprint.place(offset),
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
        let layout = Rc::new(match rules {
            Rules::Vulkan(packing) | Rules::RawInVulkan(packing) => {
                let stated = |member: &Field| (member.ty, member.vulkan.as_ref().and_then(|stated| stated.offset));
                let (offsets, Extent { size, alignment }) =
                    self.pack(self.types.structs[id].members().map(stated), packing);
                StructLayout { offsets, size, alignment }
            }
            _ => self.lay_out(id, rules),
        });
        self.structs.borrow_mut().insert((id, rules), layout.clone());
        layout
    }

    fn lay_out(&self, id: StructId, rules: Rules) -> StructLayout {
        let (mut offsets, mut end, mut alignment) = (Vec::new(), 0u32, 1);
        for member in self.types.structs[id].members() {
            let offset = match rules {
                Rules::Rows => self.place_member(end, member),
                _ => aligned(end, self.alignment(member.ty)),
            };
            offsets.push(offset);
            (end, alignment) =
                (offset.saturating_add(self.size(member.ty, rules)), alignment.max(self.alignment(member.ty)));
        }
        let size = if rules == Rules::Rows { end } else { aligned(end, alignment) };
        StructLayout { offsets, size, alignment }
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
                end = aligned(end, ROW_BYTES);
            }
            let offset = self.place_variable(end, ty);
            end = end_of(offset, ty);
            offset
        };
        let offsets = variables.iter().map(|&(ty, stated)| stated.unwrap_or_else(|| next(ty))).collect();
        (offsets, end)
    }
}
