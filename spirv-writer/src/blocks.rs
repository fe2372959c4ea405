//! The types of buffers, and the way from an offset in one to the indices of an access chain.

use std::sync::Arc;

use arrayvec::ArrayVec;
use dixel_ir::{
    Map, Numeric, Scalar,
    op::Op as IrOp,
    vulkan::{Layout, Member, Struct},
};
use dixel_legalise::{Program, Value};
use spirv::{Decoration, Op};

use crate::builder::{Builder, Id, Shaped};

/// What a number is in a buffer or a varying, where no `bool` can be.
pub fn stored(ty: Numeric) -> Numeric {
    if ty.scalar == Scalar::Bool { Numeric { scalar: Scalar::U32, ..ty } } else { ty }
}

pub fn has_16bit_numbers(layout: &Layout) -> bool {
    match layout {
        Layout::Numbers(ty) | Layout::Matrix { ty, .. } => ty.scalar.bits() == 16,
        Layout::Array { element, .. } => has_16bit_numbers(element),
        Layout::Struct(declared) => declared.members.iter().any(|member| has_16bit_numbers(&member.layout)),
    }
}

/// The structs that have been declared within buffers.
#[derive(Default)]
pub struct Structs(Map<*const Struct, Id>);

impl Structs {
    pub fn type_of(&mut self, b: &mut Builder, layout: &Layout) -> Id {
        match layout {
            &(Layout::Numbers(ty) | Layout::Matrix { ty, .. }) => b.ty(stored(ty)),
            Layout::Array { element, length, stride } => {
                let element = self.type_of(b, element);
                b.strided_array_type(element, Some(*length), *stride)
            }
            Layout::Struct(declared) if let Some(&known) = self.0.get(&Arc::as_ptr(declared)) => known,
            Layout::Struct(declared) => {
                let id = self.declare(b, &declared.name, &declared.members);
                *self.0.get_or_insert_with(Arc::as_ptr(declared), || id)
            }
        }
    }

    /// A struct that is unlike any other.
    pub fn declare(&mut self, b: &mut Builder, name: &str, members: &[Member]) -> Id {
        let types = Vec::from_iter(members.iter().map(|member| self.type_of(b, &member.layout)));
        let id = b.declare(Op::TypeStruct, None, &types);
        b.name(id, name);
        for (position, member) in (0..).zip(members) {
            b.name_member(id, position, &member.name);
            place_member(b, id, position, member.offset, &member.layout);
        }
        id
    }
}

/// A member says how its matrices lie, however many arrays are around them.
pub fn place_member(b: &mut Builder, id: Id, position: u32, offset: u32, mut layout: &Layout) {
    b.decorate_member(id, position, Decoration::Offset, &[offset]);
    while let Layout::Array { element, .. } = layout {
        layout = element;
    }
    if let &Layout::Matrix { stride, is_by_rows, .. } = layout {
        b.decorate_member(id, position, Decoration::MatrixStride, &[stride]);
        b.decorate_member(id, position, if is_by_rows { Decoration::RowMajor } else { Decoration::ColMajor }, &[]);
    }
    if matches!(layout, Layout::Numbers(ty) | Layout::Matrix { ty, .. } if b.is_relaxed(ty.scalar)) {
        b.decorate_member(id, position, Decoration::RelaxedPrecision, &[]);
    }
}

/// An offset in a block, as the legaliser has put it together.
#[derive(Clone, Default)]
pub struct Offset {
    /// Each computed index with its stride. The outermost is last.
    pub steps: Vec<(Value, u32)>,
    pub constant: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Index {
    pub computed: Option<Value>,
    pub constant: u32,
}

/// Where one scalar lies in a block.
pub struct Path {
    /// They lead to the scalar, vector or matrix that holds it.
    pub indices: Vec<Index>,
    pub holder: Numeric,
    /// They lead on from that to the scalar: a column, and then a component.
    pub within: ArrayVec<Index, 2>,
}

pub enum Miss {
    /// A constant index has led past the end of its array. What that reaches is unspecified.
    Outside,
    /// A computed index steps through something that is no array.
    NoArray,
}

impl Offset {
    pub fn of(program: &Program, mut value: Value) -> Self {
        let mut offset = Self::default();
        let parts = |value| {
            let (_, operation, component) = program.producer(value)?;
            let scalar = |&operand| program.scalars_of(operand).get(component as usize).copied();
            let scalars: Option<ArrayVec<Value, 3>> =
                program.operands_of(operation).iter().take(3).map(scalar).collect();
            Some((operation.op, scalars?))
        };
        if let Some((IrOp::Add, terms)) = parts(value)
            && let Some(constant) = program.as_u32(terms[1])
        {
            offset.constant = constant;
            value = terms[0];
        }
        while let Some((IrOp::Mad, terms)) = parts(value)
            && let Some(stride) = program.as_u32(terms[1])
        {
            offset.steps.push((terms[0], stride));
            value = terms[2];
        }
        match program.as_u32(value) {
            Some(constant) => offset.constant = offset.constant.wrapping_add(constant),
            None => offset.steps.push((value, 1)),
        }
        offset
    }

    /// Takes as much of the offset as one level of elements accounts for.
    fn step(&mut self, stride: u32, length: u32) -> Result<Index, Miss> {
        let constant = self.constant.checked_div(stride).filter(|&index| index < length).ok_or(Miss::Outside)?;
        self.constant %= stride;
        let position = self.steps.iter().rposition(|&(_, own)| own == stride);
        Ok(Index { computed: position.map(|position| self.steps.remove(position).0), constant })
    }

    /// The path to the scalar of this many bytes that lies here.
    pub fn follow(mut self, b: &Builder, mut layout: &Layout, bytes: u32) -> Result<Path, Miss> {
        let mut indices = Vec::new();
        let mut within = ArrayVec::new();
        let holder = loop {
            match *layout {
                Layout::Struct(ref declared) => {
                    let (position, member) = declared.member_at(self.constant).ok_or(Miss::Outside)?;
                    indices.push(Index { computed: None, constant: position });
                    self.constant -= member.offset;
                    layout = &member.layout;
                }
                Layout::Array { ref element, length, stride } => {
                    indices.push(self.step(stride, length)?);
                    layout = element;
                }
                Layout::Numbers(ty) => {
                    if ty.rows > 1 {
                        within.push(self.step(bytes, ty.rows.into())?);
                    }
                    break ty;
                }
                Layout::Matrix { ty, stride, is_by_rows: false } => {
                    within.push(self.step(stride, ty.columns.into())?);
                    within.push(self.step(bytes, ty.rows.into())?);
                    break ty;
                }
                Layout::Matrix { ty, stride, is_by_rows: true } => {
                    let row = self.step(stride, ty.rows.into())?;
                    within.extend([self.step(bytes, ty.columns.into())?, row]);
                    break ty;
                }
            }
        };
        if self.constant != 0 || b.physical(holder.scalar).bits() != 8 * bytes {
            return Err(Miss::Outside);
        }
        if self.steps.is_empty() { Ok(Path { indices, holder: stored(holder), within }) } else { Err(Miss::NoArray) }
    }
}

impl Path {
    /// The type that `count` of the indices within the holder lead to.
    pub fn type_within(&self, count: usize) -> Numeric {
        match count {
            0 => self.holder,
            _ if count == self.within.len() => self.holder.single(),
            _ => self.holder.times(self.holder.rows.into()),
        }
    }
}
