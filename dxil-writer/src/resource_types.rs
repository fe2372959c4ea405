//! The LLVM types that stand for resources. Reflection reads a buffer's members from them, tools find constant buffers
//! by their names, and DXC's linker joins two resources only if their types are alike. So they are DXC's:
//!
//! ```text
//! cbuffer Pass { float gain; }      %Pass = type { float }
//! cbuffer View { float4x4 m; }      %hostlayout.View = type { [4 x <4 x float>] }
//!   with native 16-bit types        %View = type { %class.matrix.float.4.4 }
//! StructuredBuffer<Ray> rays[2]     [2 x %"class.StructuredBuffer<Ray>"]
//! ```

use arrayvec::ArrayVec;
use dixel_ir::{Description, Field, Layout, Member, Resource, ResourceData, Scalar, Shape, Type};
use dixel_spec::{
    mangling,
    resource::{Binding, ComponentType, ResourceKind},
    triple::{ShaderModel, Target},
};

use crate::{
    low::{Module, Ty, spelled},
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
    layout.size_in_rows(target.has_native_16bit_types())
}

/// The first of the members, or of those inside them, that breaks the packing rules of constant buffers.
pub fn misplaced<'a>(fields: &mut dyn Iterator<Item = Field<'a>>, bytes: u32, target: Target) -> Option<&'a str> {
    // A bit for every two bytes, since the members may come in any order.
    let mut taken = ArrayVec::<u64, 512>::new();
    taken.extend((0..bytes.div_ceil(2 * 64)).map(|_| 0));
    for Field { name, offset, layout, .. } in fields.filter(|field| !field.layout.innermost().is_object()) {
        let (size, inner) = (size_in_rows(layout, target), layout.innermost().shape());
        // DXC puts some matrices of one row or column inside a row, however many rows they take.
        let is_thin =
            matches!(inner, Shape::Vector(..) | Shape::Matrix { rows: 1, .. } | Shape::Matrix { columns: 1, .. });
        let starts_row = matches!(layout.shape(), Shape::Array(..)) && size > 0 || size > 16 && !is_thin;
        let halves = offset / 2..offset.saturating_add(size) / 2;
        let take = |index: u32| {
            let below = |half: u32| !u64::MAX.unbounded_shl(half.saturating_sub(64 * index));
            let (word, bits) = (&mut taken[index as usize], below(halves.end) & !below(halves.start));
            std::mem::replace(word, *word | bits) & bits == 0
        };
        let is_aligned = offset % if starts_row { 16 } else { 2 } == 0;
        if !is_aligned || offset.saturating_add(size) > bytes || !(halves.start / 64..halves.end.div_ceil(64)).all(take)
        {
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

/// A resource's description, if its type is to follow it. What a source declares stays when reflection is stripped.
pub fn description_of(resource: &Resource, target: Target) -> Option<&Description> {
    resource.description.as_ref().filter(|it| target.reflects() || matches!(it, Description::Declared { .. }))
}

/// The struct that stands for a resource, or the array of them.
pub fn symbol_type(module: &mut Module, target: Target, resource: &Resource, ty: ResourceData) -> Ty {
    let single = match description_of(resource, target) {
        Some(description) => described_struct(module, target, &resource.name, ty, description),
        None => resource_struct(module, ty),
    };
    array_type(module, single, resource, ty.kind)
}

/// The lengths of an array of resources that keeps the dimensions of its declaration. Constant buffers cannot.
pub fn declared_lengths(resource: &Resource, kind: ResourceKind) -> Option<&[u32]> {
    match &resource.description {
        Some(Description::Declared { lengths, .. }) if lengths.len() < 2 || !kind.has_rows() => Some(lengths),
        _ => None,
    }
}

/// One of `single` for each of the resource's registers.
pub fn array_type(module: &mut Module, single: Ty, resource: &Resource, kind: ResourceKind) -> Ty {
    match (declared_lengths(resource, kind), resource.binding.count()) {
        // DXC gives an unbounded array of constant buffers the greatest length, and any other none.
        (Some([0]), _) if kind.has_rows() => module.types.array(single, u32::MAX),
        (Some(lengths), _) => lengths.iter().rfold(single, |inner, &length| module.types.array(inner, length)),
        (None, 1) => single,
        (None, Binding::UNBOUNDED) => module.types.array(single, 0),
        (None, count) => module.types.array(single, count),
    }
}

/// For a resource with no description. The names are near HLSL's, for the sake of tools that show them.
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
        Sampler if ty.comparison => types.structure(&["struct.SamplerComparisonState"], &[Ty::I32]),
        Sampler => types.structure(&["struct.SamplerState"], &[Ty::I32]),
        AccelerationStructure => types.structure(&["struct.RaytracingAccelerationStructure"], &[Ty::I32]),
        RawBuffer => types.structure(&["struct.", access, "ByteAddressBuffer"], &[Ty::I32]),
        ConstantBuffer | TextureBuffer => {
            let row = types.vector(Ty::I32, 4);
            let rows = types.array(row, bytes.div_ceil(16).max(1));
            types.structure(&["cbuffer.", &spelled(&bytes)], &[rows])
        }
        StructuredBuffer => {
            let word = if bytes.is_multiple_of(4) { Ty::I32 } else { Ty::I16 };
            let words = types.array(word, bytes * 8 / word.bits());
            types.structure(&["class.", access, "StructuredBuffer.", &spelled(&bytes)], &[words])
        }
        kind => {
            let shapes = ["1D", "2D", "2DMS", "3D", "Cube", "1DArray", "2DArray", "2DMSArray", "CubeArray"];
            let (noun, shape) = shapes.get(kind as usize - 1).map_or(("Buffer", ""), |shape| ("Texture", shape));
            let texel = types.vector(Ty::of(ty.texel().scalar), ty.texel().rows.into());
            types.structure(&["class.", access, noun, shape, "<", &spelled(&ty.texel()), ">"], &[texel])
        }
    }
}

fn described_struct(
    module: &mut Module,
    target: Target,
    name: &str,
    ty: ResourceData,
    description: &Description,
) -> Ty {
    let (start, form) = (module.types.pending.len(), Form::of(ty.kind, target));
    form.push_members(module, description.fields(name));
    let host = form.prefix(description.fields(name));
    let types = &mut module.types;
    match description {
        // Names that start with `dx.` are DXIL's own.
        _ if ty.kind.has_rows() && name.starts_with("dx.") => types.structure_from(start, &[host, "cbuffer.", name]),
        _ if ty.kind.has_rows() => types.structure_from(start, &[host, name]),
        Description::Declared { class, .. } if let Shape::Struct(name, _) = class.shape() => {
            types.structure_from(start, &[host, keyword(class), ".", name])
        }
        _ => {
            let access = if ty.writable { "RW" } else { "" };
            types.structure_from(start, &[host, "class.", access, "StructuredBuffer<", name, ">"])
        }
    }
}

fn keyword(layout: &Layout) -> &'static str {
    if layout.is_class() { "class" } else { "struct" }
}

/// How the parts of a resource's type are spelled.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// As in the source: a matrix is a class of rows, and a resource is a member like any other.
    Declared,
    /// As memory holds them: a matrix is an array, minimum precision takes 32 bits, and resources are left out.
    Host,
}

impl Form {
    pub fn of(kind: ResourceKind, target: Target) -> Self {
        let has_members = kind.has_rows() || kind == ResourceKind::StructuredBuffer;
        // The linker gives an offline library's resources their final form.
        let is_final = target.shader_model() != ShaderModel::OFFLINE_LIBRARY;
        if has_members && is_final && !target.has_native_16bit_types() { Self::Host } else { Self::Declared }
    }

    pub fn keeps(self, field: &Field) -> bool {
        self == Self::Declared || !field.layout.innermost().is_object()
    }

    /// Whether a struct of these members is another in this form than it is in the source.
    pub fn changes<'a>(self, mut fields: impl Iterator<Item = Field<'a>>) -> bool {
        self == Self::Host && fields.any(|field| field.layout.differs_on_host())
    }

    fn prefix<'a>(self, fields: impl Iterator<Item = Field<'a>>) -> &'static str {
        if self.changes(fields) { "hostlayout." } else { "" }
    }

    fn push_members<'a>(self, module: &mut Module, fields: impl Iterator<Item = Field<'a>>) {
        for field in fields.filter(|field| self.keeps(field)) {
            let ty = self.layout_type(module, field.layout);
            module.types.pending.push(ty);
        }
    }

    fn scalar_type(self, scalar: Type) -> Ty {
        match Ty::stored(scalar_of(scalar)) {
            Ty::F16 if self == Self::Host => Ty::F32,
            Ty::I16 if self == Self::Host => Ty::I32,
            stored => stored,
        }
    }

    pub fn layout_type(self, module: &mut Module, layout: &Layout) -> Ty {
        match *layout.shape() {
            Shape::Scalar(scalar) => self.scalar_type(scalar),
            Shape::Vector(scalar, length) => module.types.true_vector(self.scalar_type(scalar), length),
            Shape::Matrix { scalar, rows, columns, .. } if self == Self::Declared => {
                matrix_class(module, scalar_of(scalar), rows, columns)
            }
            Shape::Matrix { scalar, rows, columns, row_major } => {
                let (lines, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let line = module.types.true_vector(self.scalar_type(scalar), length);
                // An array must start a row, which a single line need not.
                if lines == 1 { line } else { module.types.array(line, lines) }
            }
            Shape::Array(ref element, length) => {
                let element = self.layout_type(module, element);
                module.types.array(element, length)
            }
            Shape::Struct(ref name, ref members) => {
                let (start, fields) = (module.types.pending.len(), members.iter().map(Member::field));
                self.push_members(module, fields.clone());
                module.types.structure_from(start, &[self.prefix(fields), keyword(layout), ".", name])
            }
        }
    }
}

fn scalar_of(ty: Type) -> Scalar {
    ty.numeric().map_or(Scalar::U32, |numeric| numeric.scalar)
}

/// DXC's class for a matrix, which holds rows whatever its orientation.
pub fn matrix_class(module: &mut Module, scalar: Scalar, rows: u32, columns: u32) -> Ty {
    use mangling::Scalar as Spelled;
    let scalar_name = match scalar {
        Scalar::Bool => Spelled::Bool,
        Scalar::I16 => Spelled::I16,
        Scalar::U16 => Spelled::U16,
        Scalar::I32 => Spelled::I32,
        Scalar::U32 => Spelled::U32,
        Scalar::I64 => Spelled::I64,
        Scalar::U64 => Spelled::U64,
        Scalar::F16 => Spelled::F16,
        Scalar::F32 => Spelled::F32,
        Scalar::F64 => Spelled::F64,
    };
    module.types.matrix(Ty::of(scalar), scalar_name.name(), rows, columns)
}
