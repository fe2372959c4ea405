//! The LLVM types that stand for resources. Reflection reads a buffer's members from them.

use dixel_ir::{Description, Field, Layout, Member, Resource, ResourceData, Scalar, Shape, Type};
use dixel_spec::{
    resource::{Binding, ComponentType, ResourceKind},
    triple::Target,
};

use crate::{
    low::{Module, Ty},
    signature::component_type,
};

/// The scalar that stands for another in a buffer.
pub fn in_buffer(scalar: Scalar, target: Target) -> Scalar {
    match scalar {
        Scalar::Bool => Scalar::U32,
        _ if target.has_native_16bit_types() => scalar,
        Scalar::I16 => Scalar::I32,
        Scalar::U16 => Scalar::U32,
        Scalar::F16 => Scalar::F32,
        _ => scalar,
    }
}

/// A texel's components as the format has them: 64-bit ones are pairs of words, and the validator knows normalised ones
/// only at 32 bits.
pub fn texel_component(ty: ResourceData) -> ComponentType {
    match ty.texel().scalar {
        _ if ty.unorm => ComponentType::UnormF32,
        _ if ty.snorm => ComponentType::SnormF32,
        scalar if scalar.bits() == 64 => ComponentType::U32,
        scalar => component_type(scalar),
    }
}

/// The bytes that a layout takes in a constant buffer.
pub fn size_in_rows(layout: &Layout, target: Target) -> u32 {
    layout.size_in_rows(&|scalar| in_buffer(scalar, target).bits() / 8)
}

/// The first of the members, or of those inside them, that breaks the packing rules of constant buffers.
pub fn misplaced<'a>(fields: &mut dyn Iterator<Item = Field<'a>>, bytes: u32, target: Target) -> Option<&'a str> {
    // A bit for every two bytes, since the members may come in any order.
    let mut taken = [0u64; 512];
    for Field { name, offset, layout } in fields {
        let (size, inner) = (size_in_rows(layout, target), layout.innermost().shape());
        // DXC puts some matrices of one row or column inside a row, however many rows they take.
        let is_thin =
            matches!(inner, Shape::Vector(..) | Shape::Matrix { rows: 1, .. } | Shape::Matrix { columns: 1, .. });
        let starts_row = matches!(layout.shape(), Shape::Array(..)) || size > 16 && !is_thin;
        let mut take = |half: u32| {
            let (word, bit) = (&mut taken[half as usize / 64], 1 << (half % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let is_aligned = offset % if starts_row { 16 } else { 2 } == 0;
        if !is_aligned || offset.saturating_add(size) > bytes || !(offset / 2..(offset + size) / 2).all(&mut take) {
            return Some(name);
        }
        if let Shape::Struct(_, members) = inner
            && let Some(name) = misplaced(&mut members.iter().map(Member::field), size, target)
        {
            return Some(name);
        }
    }
    None
}

/// The struct that stands for a resource, or the array of them.
pub fn symbol_type(module: &mut Module, target: Target, resource: &Resource, ty: ResourceData) -> Ty {
    let single = match resource.description.as_ref().filter(|_| target.reflects()) {
        Some(description) => described_struct(module, target, &resource.name, ty, description),
        None => resource_struct(module, ty),
    };
    match resource.binding.count() {
        1 => single,
        Binding::UNBOUNDED => module.types.array(single, 0),
        count => module.types.array(single, count),
    }
}

/// The format gives these names no meaning. They are HLSL's, for the sake of tools that show them.
fn resource_struct(module: &mut Module, ty: ResourceData) -> Ty {
    use ResourceKind::*;
    let access = if ty.ordered {
        "RasterizerOrdered"
    } else if ty.writable {
        "RW"
    } else {
        ""
    };
    let (types, bytes) = (&mut module.types, ty.bytes);
    match ty.kind {
        Sampler if ty.comparison => types.structure("struct.SamplerComparisonState", &[Ty::I32]),
        Sampler => types.structure("struct.SamplerState", &[Ty::I32]),
        AccelerationStructure => types.structure("struct.RaytracingAccelerationStructure", &[Ty::I32]),
        RawBuffer => types.structure(format_args!("struct.{access}ByteAddressBuffer"), &[Ty::I32]),
        ConstantBuffer | TextureBuffer => {
            let row = types.vector(Ty::I32, 4);
            let rows = types.array(row, bytes.div_ceil(16).max(1));
            types.structure(format_args!("cbuffer.{bytes}"), &[rows])
        }
        StructuredBuffer => {
            let word = if bytes.is_multiple_of(4) { Ty::I32 } else { Ty::I16 };
            let words = types.array(word, bytes * 8 / word.bits());
            types.structure(format_args!("class.{access}StructuredBuffer.{bytes}"), &[words])
        }
        kind => {
            let shapes = ["1D", "2D", "2DMS", "3D", "Cube", "1DArray", "2DArray", "2DMSArray", "CubeArray"];
            let (noun, shape) = shapes.get(kind as usize - 1).map_or(("Buffer", ""), |shape| ("Texture", shape));
            let texel = types.vector(Ty::of(ty.texel().scalar), ty.texel().rows.into());
            types.structure(format_args!("class.{access}{noun}{shape}<{}>", ty.texel()), &[texel])
        }
    }
}

/// Each buffer has a struct of its own, which says which of its variables are used.
pub fn described_struct(
    module: &mut Module,
    target: Target,
    name: &str,
    ty: ResourceData,
    description: &Description,
) -> Ty {
    let (start, access) = (module.types.pending.len(), if ty.writable { "RW" } else { "" });
    push_members(module, target, description.fields(name));
    if ty.kind.has_rows() {
        module.types.structure_from(start, format_args!("hostlayout.cbuffer.{name}"))
    } else {
        module.types.structure_from(start, format_args!("hostlayout.class.{access}StructuredBuffer<{name}>"))
    }
}

fn push_members<'a>(module: &mut Module, target: Target, fields: impl Iterator<Item = Field<'a>>) {
    for field in fields {
        let ty = match *field.layout.shape() {
            // The validator refuses an array inside a row, which is where DXC puts some thin matrices.
            Shape::Matrix { scalar, rows, columns, .. } if field.offset % 16 != 0 && rows.min(columns) == 1 => {
                layout_type(module, target, &Layout::vector(scalar, rows * columns))
            }
            _ => layout_type(module, target, field.layout),
        };
        module.types.pending.push(ty);
    }
}

pub fn layout_type(module: &mut Module, target: Target, layout: &Layout) -> Ty {
    let stored = |scalar: Type| scalar.numeric().map_or(Ty::I32, |numeric| Ty::of(in_buffer(numeric.scalar, target)));
    match *layout.shape() {
        Shape::Scalar(scalar) => stored(scalar),
        Shape::Vector(scalar, length) => module.types.true_vector(stored(scalar), length),
        Shape::Matrix { scalar, rows, columns, row_major } => {
            let (lines, length) = if row_major { (rows, columns) } else { (columns, rows) };
            let line = module.types.true_vector(stored(scalar), length);
            // An array must start a row, which a single line need not.
            if lines == 1 { line } else { module.types.array(line, lines) }
        }
        Shape::Array(ref element, length) => {
            let element = layout_type(module, target, element);
            module.types.array(element, length)
        }
        Shape::Struct(ref name, ref members) => {
            let start = module.types.pending.len();
            push_members(module, target, members.iter().map(Member::field));
            module.types.structure_from(start, format_args!("hostlayout.struct.{name}"))
        }
    }
}
