//! Typed places in buffers, as offsets.
//!
//! A pointer into a buffer is a computed [`Base`], a constant number of bytes from it, and the placement of what lies
//! there. So a member or a constant index costs no instruction, and one function serves buffers of every layout.

use dixel_ir::{self as ir, Numeric, Placement, PlacementData, Placements, Result, Run, Scalar, Type, bail, op::Op};

use super::Pointer;
use crate::{Operand, Place, Resource, Value, walk::Walker};

/// The bytes of a row of a constant buffer.
pub const ROW: u32 = 16;

#[derive(Clone, Copy)]
pub struct Base {
    buffer: Resource,
    /// A structured buffer's element, or a number of a constant buffer's rows.
    element: Option<Value>,
    bytes: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Address {
    /// It indexes the walk's bases.
    base: u32,
    offset: u32,
    pub(super) placement: Option<Placement>,
}

/// Scalars of a vector or matrix that follow each other in the buffer.
#[derive(Clone, Copy)]
struct Stretch {
    offset: u32,
    length: u32,
    /// Which of the value's scalars comes first, and how far on each next one is.
    first: u32,
    step: u32,
}

impl Stretch {
    fn components(self) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |index| (self.first + index * self.step) as usize)
    }
}

/// How a matrix lies in a buffer.
enum Order {
    ByColumns,
    ByRows,
}

/// Cuts a vector or matrix into stretches.
struct Stretches<'a> {
    placements: &'a Placements,
    scalar_bytes: u32,
}

impl Stretches<'_> {
    /// Visits the stretches of a `ty` that starts with the value's scalar `first`.
    fn visit(
        &self,
        ty: Numeric,
        placement: Option<Placement>,
        offset: u32,
        first: u32,
        visit: &mut dyn FnMut(Stretch),
    ) {
        let Some(placement) = placement else { return visit(Stretch { offset, length: ty.scalars(), first, step: 1 }) };
        let &PlacementData::Elements { stride, each } = &self.placements[placement] else { return };
        let (rows, columns) = (u32::from(ty.rows), u32::from(ty.columns));
        let row_stride = match each.map(|column| &self.placements[column]) {
            Some(&PlacementData::Elements { stride, each: None }) => Some(stride),
            _ => (rows == 1 && each.is_none()).then_some(0),
        };
        if let Some(row_stride) = row_stride.filter(|_| ty.is_matrix() && stride == self.scalar_bytes) {
            for row in 0..rows {
                visit(Stretch {
                    offset: offset.wrapping_add(row.wrapping_mul(row_stride)),
                    length: columns,
                    first: row,
                    step: rows,
                });
            }
            return;
        }
        let (element, count) =
            if ty.is_matrix() { (Numeric { columns: 0, ..ty }, columns) } else { (Numeric { rows: 1, ..ty }, rows) };
        for index in 0..count {
            self.visit(
                element,
                each,
                offset.wrapping_add(index.wrapping_mul(stride)),
                first + index * element.scalars(),
                visit,
            );
        }
    }
}

impl Walker<'_> {
    pub(super) fn bytes_of(&self, scalar: Scalar) -> u32 {
        if scalar.bits() == 16 && !self.options.has_native_16bit_types { 4 } else { scalar.bits() / 8 }
    }

    fn base(&self, address: Address) -> Base {
        self.now.variables.bases[address.base as usize]
    }

    fn add_base(&mut self, base: Base) -> u32 {
        self.now.variables.bases.push(base);
        self.now.variables.bases.len() as u32 - 1
    }

    /// The operands are a buffer or a pointer into one, an offset, an element and a placement.
    pub(super) fn buffer_pointer(&mut self, operands: &[ir::Operand]) -> Address {
        let placement = if let ir::Operand::Placement(placement) = operands[3] { Some(placement) } else { None };
        let start = if self.ir.types.resource(self.ir.type_of(operands[0])).is_some() {
            let buffer = self.use_resource(operands[0]);
            let element = (operands[2] != ir::Operand::Absent).then(|| self.scalar(operands[2]));
            Address { base: self.add_base(Base { buffer, element, bytes: Value::ZERO }), offset: 0, placement }
        } else {
            let Pointer::Buffer(address) = self.pointer(operands[0]) else {
                unreachable!("the verifier demands a buffer")
            };
            Address { placement, ..address }
        };
        let offset = self.scalar(operands[1]);
        self.advance(start, offset, 1)
    }

    /// `index * stride` bytes on. Whole rows spare a constant buffer the search for a component.
    fn advance(&mut self, address: Address, index: Value, stride: u32) -> Address {
        if let Some(known) = self.now.program.as_u32(index) {
            return Address { offset: address.offset.wrapping_add(known.wrapping_mul(stride)), ..address };
        }
        let mut base = self.base(address);
        let has_rows = self.ir.types.resource(base.buffer.ty).is_some_and(|buffer| buffer.kind.has_rows());
        if self.is_for_vulkan() {
            base.bytes = self.indexed_offset(index, stride, base.bytes);
        } else if has_rows && stride.is_multiple_of(ROW) {
            base.element = Some(self.scaled_sum(index, stride / ROW, base.element.unwrap_or(Value::ZERO)));
        } else {
            base.bytes = self.scaled_sum(index, stride, base.bytes);
        }
        Address { base: self.add_base(base), ..address }
    }

    /// One member or element of the `ty` at `address`.
    pub(super) fn step_in_buffer(&mut self, address: Address, ty: Type, index: Value) -> Address {
        match address.placement.map(|placement| &self.ir.placements[placement]) {
            Some(PlacementData::Nowhere) => address,
            Some(&PlacementData::Elements { stride, each }) => {
                self.advance(Address { placement: each, ..address }, index, stride)
            }
            Some(PlacementData::Members(members)) => {
                let (offset, placement) = members[self.now.program.as_u32(index).unwrap_or(0) as usize];
                Address { offset: address.offset.wrapping_add(offset), placement, ..address }
            }
            None => self.advance(address, index, ty.numeric().map_or(0, |vector| self.bytes_of(vector.scalar))),
        }
    }

    fn for_each_stretch(&mut self, address: Address, ty: Numeric, mut visit: impl FnMut(&mut Self, Stretch)) {
        let stretches = Stretches { placements: &self.ir.placements, scalar_bytes: self.bytes_of(ty.scalar) };
        stretches.visit(ty, address.placement, address.offset, 0, &mut |stretch| visit(self, stretch));
    }

    /// The buffer, the offset and the element, as operations on buffers take them.
    fn address_operands(&mut self, Base { buffer, element, bytes }: Base, offset: u32) -> [Operand; 3] {
        let offset = self.now.program.constants.word(offset);
        let offset = if bytes == Value::ZERO { offset } else { self.on_indices(Op::Add, bytes, offset) };
        let element = element.map_or(Operand::Absent, |element| self.scalar_operand(Type::U32, element));
        [Operand::Resource(buffer), self.scalar_operand(Type::U32, offset), element]
    }

    /// DXC's strides for a 64-bit matrix can lead past the end of its constant buffer, where nothing can be read.
    pub(super) fn check_wide_load(&mut self, address: Address, ty: Numeric) -> Result<()> {
        let base = self.base(address);
        let is_constant = base.element.is_none() && base.bytes == Value::ZERO;
        let buffer = self
            .ir
            .types
            .resource(base.buffer.ty)
            .filter(|buffer| is_constant && buffer.kind.has_rows() && !self.is_for_vulkan());
        let Some(size) = buffer.map(|buffer| buffer.bytes) else { return Ok(()) };
        let mut past_end = None;
        self.for_each_stretch(address, ty, |walker, Stretch { offset, length, .. }| {
            if offset.saturating_add(length * walker.bytes_of(ty.scalar)) > size {
                past_end.get_or_insert(offset);
            }
        });
        let Some(offset) = past_end else { return Ok(()) };
        bail!(Resource, "the value at offset {offset} ends past the {size} bytes of its buffer")
    }

    /// Most of what shaders read of constant buffers is matrices that fill four rows, so one operation loads those.
    fn order_in_full_rows(&self, address: Address, ty: Numeric) -> Option<Order> {
        let has_rows = self.ir.types.resource(self.base(address).buffer.ty)?.kind.has_rows();
        if ty.ty() != Type::F32.matrix(4, 4) || !has_rows || self.is_for_vulkan() {
            return None;
        }
        let placements = &self.ir.placements;
        match placements[address.placement?] {
            PlacementData::Elements { stride: ROW, each: None } => Some(Order::ByColumns),
            PlacementData::Elements { stride: 4, each: Some(column) } => {
                matches!(placements[column], PlacementData::Elements { stride: ROW, each: None })
                    .then_some(Order::ByRows)
            }
            _ => None,
        }
    }

    pub(super) fn load_from_buffer(&mut self, address: Address, ty: Numeric, results: &mut Vec<Value>) {
        if let Some(order) = self.order_in_full_rows(address, ty) {
            let operands = self.address_operands(self.base(address), address.offset);
            let loaded = self.emit(Op::BufferLoad, ty.scalar.ty().long_vector(ty.scalars()), &operands);
            let loaded = self.now.program.scalars(loaded);
            return match order {
                Order::ByColumns => results.extend_from_slice(loaded),
                Order::ByRows => results.extend((0..16).map(|index| loaded[index % 4 * 4 + index / 4])),
            };
        }
        let start = results.len();
        results.resize(start + ty.scalars() as usize, Value::unset(ty.scalar));
        self.for_each_stretch(address, ty, |walker, stretch| {
            let operands = walker.address_operands(walker.base(address), stretch.offset);
            let loaded = walker.emit(Op::BufferLoad, ty.scalar.ty().long_vector(stretch.length), &operands);
            for (component, &value) in stretch.components().zip(walker.now.program.scalars(loaded)) {
                results[start + component] = value;
            }
        });
    }

    pub(super) fn store_to_buffer(&mut self, address: Address, ty: Numeric, values: Run) {
        self.for_each_stretch(address, ty, |walker, stretch| {
            let [buffer, offset, element] = walker.address_operands(walker.base(address), stretch.offset);
            let program = &mut walker.now.program;
            let start = program.values.len();
            for component in stretch.components() {
                program.values.push(program.scalars(values)[component]);
            }
            let stored =
                Operand::Value { ty: ty.scalar.ty().long_vector(stretch.length), scalars: program.values_since(start) };
            walker.emit(Op::BufferStore, Type::VOID, &[buffer, offset, stored, element]);
        });
    }

    /// Where an atomic operation goes.
    pub(super) fn place_in_buffer(&mut self, address: Address) -> Place {
        let base = self.base(address);
        let [_, offset, _] = self.address_operands(base, address.offset);
        let program = &mut self.now.program;
        let start = program.values.len();
        program.values.extend(base.element);
        program.values.push(program.scalar_of(offset));
        Place::Resource { resource: base.buffer, coordinates: program.values_since(start) }
    }
}
