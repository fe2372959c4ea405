//! The LLVM types that stand for resources. Reflection reads a buffer's members from them.

use dixel_ir::{Description, Layout, Member, Resource, ResourceData, Scalar, Shape, Type};
use dixel_spec::{
    resource::{Binding, ResourceKind},
    triple::Target,
};

use crate::low::{Module, Ty, TypeData};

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

/// The bytes that a layout takes in a constant buffer.
pub fn size_in_rows(layout: &Layout, target: Target) -> u32 {
    layout.size_in_rows(&|scalar| in_buffer(scalar, target).bits() / 8)
}

/// The first of the members, or of those inside them, that breaks the packing rules of constant buffers.
pub fn misplaced(members: &[Member], bytes: u32, target: Target) -> Option<&Member> {
    let mut in_order: Vec<_> = members.iter().collect();
    in_order.sort_by_key(|member| member.offset);
    let mut end = 0;
    in_order.into_iter().find_map(|member| {
        let (size, inner) = (size_in_rows(&member.layout, target), member.layout.innermost().shape());
        let starts_row =
            matches!(member.layout.shape(), Shape::Array(..)) || size > 16 && !matches!(inner, Shape::Vector(..));
        let overlaps = size > 0 && member.offset < end;
        end = end.max(member.offset.saturating_add(size));
        match inner {
            _ if overlaps || end > bytes || (starts_row && member.offset % 16 != 0) => Some(member),
            Shape::Struct(_, members) => misplaced(members, size, target),
            _ => None,
        }
    })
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
    let (name, member) = match ty.kind {
        Sampler if ty.comparison => ("struct.SamplerComparisonState".to_owned(), Ty::I32),
        Sampler => ("struct.SamplerState".to_owned(), Ty::I32),
        AccelerationStructure => ("struct.RaytracingAccelerationStructure".to_owned(), Ty::I32),
        RawBuffer => (format!("struct.{access}ByteAddressBuffer"), Ty::I32),
        ConstantBuffer | TextureBuffer => {
            let row = module.types.vector(Ty::I32, 4);
            (format!("cbuffer.{}", ty.bytes), module.types.array(row, ty.bytes.div_ceil(16).max(1)))
        }
        StructuredBuffer => {
            let word = if ty.bytes.is_multiple_of(4) { Ty::I32 } else { Ty::I16 };
            (
                format!("class.{access}StructuredBuffer.{}", ty.bytes),
                module.types.array(word, ty.bytes * 8 / word.bits()),
            )
        }
        kind => {
            let shapes = ["1D", "2D", "2DMS", "3D", "Cube", "1DArray", "2DArray", "2DMSArray", "CubeArray"];
            let shape = shapes.get(kind as usize - 1).map_or("Buffer".to_owned(), |shape| format!("Texture{shape}"));
            let texel = ty.texel();
            (format!("class.{access}{shape}<{texel}>"), module.types.vector(Ty::of(texel.scalar), texel.rows.into()))
        }
    };
    module.types.structure(&name, &[member])
}

/// Each buffer has a struct of its own, which says which of its variables are used.
pub fn described_struct(
    module: &mut Module,
    target: Target,
    name: &str,
    ty: ResourceData,
    description: &Description,
) -> Ty {
    let members = match description {
        Description::Block(members) => member_types(module, target, members),
        Description::Element(layout) => vec![layout_type(module, target, layout)],
    };
    let access = if ty.writable { "RW" } else { "" };
    let name = if ty.kind.has_rows() {
        format!("hostlayout.cbuffer.{name}")
    } else {
        format!("hostlayout.class.{access}StructuredBuffer<{name}>")
    };
    module.types.structure(&name, &members)
}

fn member_types(module: &mut Module, target: Target, members: &[Member]) -> Vec<Ty> {
    members.iter().map(|member| layout_type(module, target, &member.layout)).collect()
}

pub fn layout_type(module: &mut Module, target: Target, layout: &Layout) -> Ty {
    let stored = |scalar: Type| scalar.numeric().map_or(Ty::I32, |numeric| Ty::of(in_buffer(numeric.scalar, target)));
    match *layout.shape() {
        Shape::Scalar(scalar) => stored(scalar),
        Shape::Vector(scalar, length) => module.types.intern(TypeData::Vector(stored(scalar), length)),
        Shape::Matrix { scalar, rows, columns, row_major } => {
            let (lines, length) = if row_major { (rows, columns) } else { (columns, rows) };
            let line = module.types.intern(TypeData::Vector(stored(scalar), length));
            module.types.array(line, lines)
        }
        Shape::Array(ref element, length) => {
            let element = layout_type(module, target, element);
            module.types.array(element, length)
        }
        Shape::Struct(ref name, ref members) => {
            let members = member_types(module, target, members);
            module.types.structure(&format!("hostlayout.struct.{name}"), &members)
        }
    }
}
