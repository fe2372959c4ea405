//! HLSL's types as the IR's.

use dixel_ir::{Literal, ResourceType, Result, Type, Value, bail};
use dixel_spec::{
    Coded,
    resource::{FeedbackKind, ResourceKind},
};

use super::{Converter, mangle};
use crate::{
    constant::Constant,
    layout,
    types::{Access, Coherence, Family, Normalization, Numeric, Object, ObjectKind, Scalar, Shape, Ty},
};

pub fn ir_scalar(scalar: Scalar) -> dixel_ir::Scalar {
    use Scalar::*;
    use dixel_ir::Scalar as Ir;
    match scalar {
        Bool => Ir::Bool,
        Min16Int | Int16 => Ir::I16,
        Min16Uint | Uint16 => Ir::U16,
        LiteralInt | Int => Ir::I32,
        Uint | PackedInt8 | PackedUint8 => Ir::U32,
        Int64 => Ir::I64,
        Uint64 => Ir::U64,
        Min16Float | Float16 => Ir::F16,
        LiteralFloat | WideHalf | Float => Ir::F32,
        Double => Ir::F64,
    }
}

pub fn numeric_type(numeric: Numeric) -> Type {
    let scalar = ir_scalar(numeric.scalar).ty();
    match numeric.shape {
        Shape::Scalar => scalar,
        Shape::Vector(length) => scalar.long_vector(length.into()),
        Shape::Matrix(rows, columns) => scalar.matrix(rows.into(), columns.into()),
    }
}

pub fn literal(value: Constant, scalar: Scalar) -> Value {
    match value {
        Constant::Integer(bits) if !scalar.is_float() => Literal::from_bits(ir_scalar(scalar), bits as u64),
        Constant::Integer(value) => Literal::nearest(ir_scalar(scalar), value as f64),
        Constant::Float(value) => Literal::nearest(ir_scalar(scalar), value),
    }
    .into()
}

impl Converter<'_> {
    pub(super) fn ty(&mut self, ty: Ty) -> Result<Type> {
        if let Some(numeric) = self.types.arithmetic(ty) {
            return Ok(numeric_type(numeric));
        }
        match ty {
            Ty::Void => Ok(Type::VOID),
            // The IR has no empty arrays.
            Ty::Array(_) if self.types.is_empty_array(ty) => self.b.struct_type("anon", &[Type::U32]),
            _ if let Some((element, Some(length))) = self.types.elements(ty) => {
                let element = self.ty(element)?;
                self.b.array_type(element, length)
            }
            Ty::Struct(id) => {
                if let Some(known) = self.struct_types[id] {
                    return Ok(known);
                }
                let declared = &self.types.structs[id];
                let mut members = declared.members().map(|member| self.ty(member.ty)).collect::<Result<Vec<_>>>()?;
                // The IR has no empty structs.
                members.extend(members.is_empty().then_some(Type::U32));
                Ok(*self.struct_types[id].insert(self.b.struct_type(&mangle::struct_name(self.types, id), &members)?))
            }
            Ty::Object(id) => match self.types.objects[id].kind {
                ObjectKind::Resource(_) => self.b.handle_type(self.incoherent_type(ty)?),
                ObjectKind::HeapEntry { .. } => Ok(Type::U32),
                ObjectKind::RayQuery => Ok(Type::RAY_QUERY),
                ObjectKind::HitObject => Ok(Type::HIT_OBJECT),
                ObjectKind::Node(kind) => self.node_type(kind, self.types.objects[id].element),
                _ => self.refuse_type(ty),
            },
            _ => self.refuse_type(ty),
        }
    }

    fn refuse_type(&self, ty: Ty) -> Result<Type> {
        bail!("`{}` cannot be copied, assigned or kept inside another type", self.types.display(ty))
    }

    pub(super) fn resource_of(&self, ty: Ty) -> Result<(Object, Family)> {
        match self.types.as_object(ty) {
            Some(object @ Object { kind: ObjectKind::Resource(family), .. }) => Ok((object, family)),
            _ => bail!("expected a resource of a known type, not `{}`", self.types.display(ty)),
        }
    }

    /// The vector in which a typed resource keeps an element.
    pub(super) fn texel_of(&self, element: Ty) -> Result<Numeric> {
        match layout::texel(self.types, element) {
            Some(texel) if texel.scalar == Scalar::Bool => Ok(texel.of(Scalar::Uint)),
            Some(texel) => Ok(texel),
            None => bail!("a texel is up to four numbers of one type, unlike `{}`", self.types.display(element)),
        }
    }

    /// DXC states a structured buffer's alignment only if LLVM sees its element as a struct, as it does a matrix.
    fn base_alignment(&self, element: Ty) -> u32 {
        let is_struct = matches!(element, Ty::Struct(_) | Ty::Numeric(Numeric { shape: Shape::Matrix(..), .. }));
        if is_struct { self.layouts.alignment(element) } else { 1 }
    }

    pub(super) fn resource_type(&self, ty: Ty) -> Result<ResourceType> {
        let plain = self.incoherent_type(ty)?;
        Ok(match self.resource_of(ty)?.0.coherence {
            Coherence::Group => plain,
            Coherence::Reorder => plain.reorder_coherent(),
            Coherence::Global => plain.globally_coherent(),
        })
    }

    fn incoherent_type(&self, ty: Ty) -> Result<ResourceType> {
        let (object, Family { kind, access }) = self.resource_of(ty)?;
        let size = || self.layouts.size(object.element, self.rules_of(kind));
        let plain = match kind {
            ResourceKind::Sampler if access == Access::Compare => ResourceType::comparison_sampler(),
            ResourceKind::Sampler => ResourceType::sampler(),
            ResourceKind::AccelerationStructure => ResourceType::acceleration_structure(),
            ResourceKind::RawBuffer => ResourceType::raw_buffer(),
            ResourceKind::StructuredBuffer if self.is_for_vulkan() => ResourceType::structured_buffer(
                self.layouts.stride(self.structured_element(object.element), self.rules_of(kind)),
            ),
            ResourceKind::StructuredBuffer => {
                ResourceType::structured_buffer(size()).with_alignment(self.base_alignment(object.element))
            }
            ResourceKind::ConstantBuffer => ResourceType::constant_buffer(size()),
            ResourceKind::TextureBuffer => ResourceType::texture_buffer(size()),
            _ if kind.is_feedback()
                && let Some(feedback) = FeedbackKind::from_code(object.number) =>
            {
                ResourceType::feedback(kind, feedback)
            }
            _ => {
                let texel = self.texel_of(object.element)?;
                let typed = ResourceType::typed(kind, numeric_type(texel)).with_samples(object.number);
                match texel.normalization {
                    Some(Normalization::Unsigned) => typed.unorm(),
                    Some(Normalization::Signed) => typed.snorm(),
                    None => typed,
                }
            }
        };
        Ok(match access {
            Access::Read | Access::Compare | Access::Attachment => plain,
            Access::Ordered => plain.rasterizer_ordered(),
            Access::Write | Access::Append | Access::Consume => plain.writable(),
        })
    }
}
