//! Where the members of a block lie.

use dixel_preprocessor::{
    report::{Result, require},
    token::Span,
};
use rustc_hash::FxHashMap;
use spirv::Decoration;

use crate::{
    parser::Parser,
    types::{Struct, Ty},
    writer::Id,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules {
    pub packing: Packing,
    pub is_row_major: bool,
}

/// A type with its offsets and strides.
#[derive(Clone, Copy)]
pub struct Laid {
    pub id: Id,
    size: u32,
    alignment: u32,
    /// Of the matrices that it is or is an array of.
    matrix_stride: Option<u32>,
}

pub type Layouts = FxHashMap<(Ty, Rules), Laid>;

/// By the position of a struct's end among the tokens, and the member's place in it.
pub type MemberSizes = FxHashMap<(u32, usize, Rules), u32>;

impl Rules {
    /// That of an array or struct whose parts have this alignment.
    fn outer_alignment(self, alignment: u32) -> u32 {
        if self.packing == Packing::Std140 { alignment.max(16) } else { alignment }
    }
}

fn aligned(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Parser<'_> {
    pub fn lay_out(&mut self, ty: &Ty, rules: Rules, span: Span) -> Result<Laid> {
        if let Some(&known) = self.layouts.get(&(ty.clone(), rules)) {
            return Ok(known);
        }
        let laid = match ty {
            Ty::Num(num) => {
                let [length, count] = if num.is_matrix() && rules.is_row_major {
                    [num.columns, num.rows]
                } else {
                    [num.rows, num.columns]
                };
                let (id, bytes) = (self.writer.ty(ty), num.base.bits() / 8);
                let alignment =
                    if rules.packing == Packing::Scalar { bytes } else { bytes * length.next_power_of_two() };
                let stride = aligned(bytes * length, rules.outer_alignment(alignment));
                match num.is_matrix() {
                    true => Laid {
                        id,
                        size: stride * count,
                        alignment: rules.outer_alignment(alignment),
                        matrix_stride: Some(stride),
                    },
                    false => Laid { id, size: bytes * length, alignment, matrix_stride: None },
                }
            }
            Ty::Array(element, length) => {
                let element = self.lay_out(element, rules, span)?;
                let (id, alignment) =
                    (self.writer.new_array(element.id, *length), rules.outer_alignment(element.alignment));
                let stride = aligned(element.size, alignment);
                self.writer.decorate(id, None, Decoration::ArrayStride, stride);
                // As in glslang, the scalar layout lets a member start in the padding of the last element before it.
                let spare = if rules.packing == Packing::Scalar { stride - element.size } else { 0 };
                let size = stride.saturating_mul(length.unwrap_or(0)).saturating_sub(spare);
                Laid { id, size, alignment, ..element }
            }
            Ty::Struct(declared) => self.lay_out_members(declared, rules, span)?,
            _ => dixel_preprocessor::fail!(span, "a block cannot hold a `{ty}`"),
        };
        self.layouts.insert((ty.clone(), rules), laid);
        Ok(laid)
    }

    fn lay_out_members(&mut self, declared: &Struct, rules: Rules, span: Span) -> Result<Laid> {
        let (mut placed, mut end, mut alignment) = (Vec::new(), 0, rules.outer_alignment(1));
        let mut ranges = Vec::new();
        for (index, member) in declared.members.iter().enumerate() {
            let (stated, name) = (&member.qualifiers, &member.name);
            let own = Rules { is_row_major: stated.is_row_major.unwrap_or(rules.is_row_major), ..rules };
            let laid = self.lay_out(&member.ty, own, span)?;
            let start = stated.offset.unwrap_or(end);
            let is_aligned = stated.offset.is_none() || start % laid.alignment == 0;
            require!(is_aligned, span, "the offset of `{name}` must be a multiple of {}", laid.alignment);
            let offset = aligned(start, laid.alignment.max(stated.align.unwrap_or(1)));
            let size = *self.member_sizes.entry((declared.end, index, rules)).or_insert(laid.size);
            end = offset.saturating_add(size);
            alignment = alignment.max(laid.alignment);
            placed.push((laid, offset, own.is_row_major));
            ranges.push((offset, end, name));
        }
        // Vulkan lets stated offsets come in any order.
        ranges.sort_unstable();
        for [(_, end, earlier), (start, _, later)] in ranges.array_windows() {
            require!(start >= end, span, "`{later}` overlaps `{earlier}`, which ends at byte {end}");
        }
        let end = ranges.last().map_or(0, |&(_, end, _)| end);
        let id = self.writer.new_struct(declared, &Vec::from_iter(placed.iter().map(|(laid, ..)| laid.id)));
        for ((laid, offset, is_row_major), index) in placed.into_iter().zip(0..) {
            self.writer.decorate(id, Some(index), Decoration::Offset, offset);
            if let Some(stride) = laid.matrix_stride {
                self.writer.decorate(id, Some(index), Decoration::MatrixStride, stride);
                self.writer.decorate(
                    id,
                    Some(index),
                    if is_row_major { Decoration::RowMajor } else { Decoration::ColMajor },
                    0,
                );
            }
        }
        let size = if rules.packing == Packing::Scalar { end } else { aligned(end, alignment) };
        Ok(Laid { id, size, alignment, matrix_stride: None })
    }
}
