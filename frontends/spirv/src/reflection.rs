//! What reflection says of a uniform buffer.

use std::borrow::Cow;

use dixel_ir::{Layout, Member, Result, Shape, Type, Value, limits::LAYOUT_PARTS};
use dixel_spec::rows::{self, ROW_BYTES};

use crate::{
    binary::Id,
    buffers::{Matrices, Step},
    module::Module,
    reader::Reader,
    types::Ty,
};

impl Module<'_> {
    pub fn member_name(&self, ty: Id, member: u32) -> Cow<'_, str> {
        self.name(ty, Some(member)).unwrap_or_else(|| format!("_{member}").into())
    }
}

struct Describer<'a> {
    module: &'a Module<'a>,
    /// Direct3D has no way to tell of narrower numbers, so they are left out.
    least_bits: u32,
}

impl Describer<'_> {
    fn has_any_told(&self, ty: Id) -> bool {
        match self.module.ty(self.module.innermost(ty)) {
            Ok(Ty::Number(number, _)) => number.bits() >= self.least_bits,
            Ok(Ty::Struct(members)) => members.is_empty() || members.iter().any(|member| self.has_any_told(member)),
            _ => true,
        }
    }

    fn members(&self, ty: Id) -> Result<Vec<Member>> {
        let (module, count) = (self.module, self.module.part_count(ty)?.unwrap_or(0));
        let mut members = Vec::with_capacity(count as usize);
        for index in 0..count {
            let step = module.step(ty, Matrices::default(), Some(index))?;
            if self.has_any_told(step.ty) {
                push(&mut members, &module.member_name(ty, index), step.bytes, self.layout(step.ty, step.matrices)?);
            }
        }
        Ok(members)
    }

    fn layout(&self, ty: Id, matrices: Matrices) -> Result<Layout> {
        let module = self.module;
        let struct_name = || module.name(ty, None).unwrap_or_else(|| format!("Type{}", ty.0).into());
        let (element, count, stride) = match *module.ty(ty)? {
            Ty::Struct(_) => return Ok(Layout::structure(&struct_name(), self.members(ty)?)),
            Ty::Number(number, _) => {
                let (shape, scalar) = (number.shape, number.shape.scalar.ty());
                let [rows, columns] = [u32::from(shape.rows), shape.columns.into()];
                let [length, count] = if matrices.is_row_major { [columns, rows] } else { [rows, columns] };
                if !shape.is_matrix() {
                    return Ok(vector(scalar, rows));
                }
                if matrices.stride == (length * number.bits() / 8).next_multiple_of(ROW_BYTES) {
                    return Ok(if matrices.is_row_major { Layout::row_major } else { Layout::column_major }(
                        shape.ty(),
                    ));
                }
                (vector(scalar, length), count, matrices.stride)
            }
            _ => {
                let (Step { bytes, ty: element, matrices }, count) =
                    (module.step(ty, matrices, None)?, module.part_count(ty)?);
                let (layout, count) = (self.layout(element, matrices)?, count.unwrap_or(1));
                if Some(bytes) == extent(&layout).checked_next_multiple_of(ROW_BYTES) || bytes == 0 {
                    return Ok(layout.array(count));
                }
                (layout, count, bytes)
            }
        };
        // Reflection implies HLSL's strides. What has others is a struct of its elements.
        let mut elements = Vec::new();
        for index in 0..count {
            push(&mut elements, &format!("_{index}"), index.saturating_mul(stride), element.clone());
        }
        Ok(Layout::structure(&format!("Elements{}", ty.0), elements))
    }
}

/// In HLSL only a scalar or a vector starts inside a row. So anything else that does is told of by its parts.
fn push(members: &mut Vec<Member>, name: &str, offset: u32, layout: Layout) {
    let (part, count) = match *layout.shape() {
        _ if offset.is_multiple_of(ROW_BYTES) => return members.push(Member::new(name, offset, layout)),
        Shape::Scalar(_) | Shape::Vector(..) => return members.push(Member::new(name, offset, layout)),
        Shape::Struct(_, ref parts) => {
            for part in parts.iter() {
                let name = format!("{name}.{}", part.name);
                push(members, &name, offset.saturating_add(part.offset), part.layout.clone());
            }
            return;
        }
        Shape::Matrix { scalar, rows, columns, row_major: true } => (vector(scalar, columns), rows),
        Shape::Matrix { scalar, rows, columns, .. } => (vector(scalar, rows), columns),
        Shape::Array(ref element, length) => (Layout::clone(element), length),
    };
    let stride = rows::aligned(extent(&part), ROW_BYTES);
    // Too many are refused when the buffer is described.
    for index in 0..count.min(LAYOUT_PARTS) {
        if members.len() > LAYOUT_PARTS as usize {
            return;
        }
        push(members, &format!("{name}._{index}"), offset.saturating_add(index.saturating_mul(stride)), part.clone());
    }
}

fn extent(layout: &Layout) -> u32 {
    layout.size_in_rows(true)
}

fn vector(scalar: Type, length: u32) -> Layout {
    if length == 1 { Layout::scalar(scalar) } else { Layout::vector(scalar, length) }
}

impl Reader<'_> {
    /// A block with no name of its own is as HLSL's `cbuffer`, and any other as its `ConstantBuffer<T>`.
    pub fn describe(&mut self, buffer: Value, block: Id, is_anonymous: bool) -> Result<()> {
        let least_bits = if self.target.has_native_16bit_types() { 16 } else { 32 };
        let describer = Describer { module: self.module, least_bits };
        match is_anonymous {
            _ if !self.target.reflects() => Ok(()),
            true => self.b.describe_block(buffer, describer.members(block)?),
            false => self.b.describe(buffer, describer.layout(block, Matrices::default())?),
        }
    }
}
