//! Resources, as metadata and their LLVM types have them.

use dixel_container::reflection as records;
use dixel_spec::{
    resource::{Binding, ComponentType, ResourceClass, ResourceKind},
    rows::{ROW_BYTES, aligned},
};
use dixel_validator_shim::{
    module::{Type, TypeId},
    shader::Resource,
};

use super::{Decoder, Result, variables::VariableReader};
use crate::reflection::{BoundResource, Reflection, ScalarType, Texel};

/// How many dimensions of an array, and how many structs inside each other, are followed.
pub const MAX_NESTING: usize = 64;

impl Decoder<'_> {
    pub(super) fn add_resources(&self, reflection: &mut Reflection) -> Result<()> {
        // A library's functions name their resources by position.
        if self.shader.all_resources().count() != reflection.resources.len() && !reflection.exports.is_empty() {
            return Err(self.malformed("the library", "other resources than its RDAT part"));
        }
        let mut reader = VariableReader::new(self)?;
        reflection.resources.clear();
        for (position, declared) in self.shader.all_resources().enumerate() {
            let mut resource = self.resource(declared);
            if !declared.name.is_empty() {
                resource.name = Some(reader.name(declared.name)?);
                if declared.kind.has_rows() {
                    reflection.constant_buffers.extend(reader.constant_buffer(declared, position)?);
                } else if declared.kind == ResourceKind::StructuredBuffer {
                    resource.element = reader.element(declared)?;
                }
            }
            reflection.resources.push(resource);
        }
        Ok(())
    }

    fn resource(&self, declared: &Resource) -> BoundResource {
        let &Resource { class, kind, space, register, count, .. } = declared;
        let binding = Binding::new(space, register).array(count);
        let (single, mut dimensions) = self.without_arrays(declared.ty);
        if let Some(first) = dimensions.first_mut().filter(|_| declared.is_unbounded()) {
            *first = Binding::UNBOUNDED;
        }
        BoundResource {
            dimensions,
            texel: self.texel(single, declared.component).filter(|_| kind.is_typed()),
            samples: (declared.samples != 0).then_some(declared.samples),
            bytes: (class == ResourceClass::Cbv).then(|| aligned(declared.bytes, ROW_BYTES)),
            stride: (kind == ResourceKind::StructuredBuffer).then_some(declared.bytes),
            feedback: declared.feedback,
            has_counter: declared.has_counter,
            is_comparison: declared.is_comparison,
            is_globally_coherent: declared.is_coherent,
            is_reorder_coherent: declared.is_reorder_coherent,
            is_rasterizer_ordered: declared.is_ordered,
            ..BoundResource::of_record(records::BoundResource { name: None, class, kind: Some(kind), binding })
        }
    }

    fn texel(&self, class: TypeId, component: Option<ComponentType>) -> Option<Texel> {
        use ComponentType::*;
        let ty = self.module[class].member(0)?;
        // Metadata has the format's components, which for 64-bit numbers are pairs of words.
        let stored = self.module.types.scalar(ty);
        Some(Texel {
            scalar: self.scalar_type(component.filter(|_| stored.bits() != 64), stored)?,
            components: saturated(self.shapes[ty].scalars),
            is_unorm: matches!(component, Some(UnormF16 | UnormF32)),
            is_snorm: matches!(component, Some(SnormF16 | SnormF32)),
        })
    }

    /// The type of a number that is `stored` so. Only the metadata's `component` knows its sign and precision.
    pub(super) fn scalar_type(&self, component: Option<ComponentType>, stored: &Type) -> Option<ScalarType> {
        use ComponentType::*;
        let component = component.or(match stored {
            Type::Half => Some(F16),
            Type::Float => Some(F32),
            Type::Double => Some(F64),
            Type::Int(16) => Some(U16),
            Type::Int(32) => Some(U32),
            Type::Int(64) => Some(U64),
            _ => None,
        });
        Some(match (component?, self.shader.has_minimum_precision()) {
            (I1, _) => ScalarType::Bool,
            (I16, true) => ScalarType::MinI16,
            (U16, true) => ScalarType::MinU16,
            (F16 | SnormF16 | UnormF16, true) => ScalarType::MinF16,
            (I16, false) => ScalarType::I16,
            (U16, false) => ScalarType::U16,
            (F16 | SnormF16 | UnormF16, false) => ScalarType::F16,
            (I32, _) => ScalarType::I32,
            (U32, _) => ScalarType::U32,
            (F32 | SnormF32 | UnormF32, _) => ScalarType::F32,
            (I64, _) => ScalarType::I64,
            (U64, _) => ScalarType::U64,
            (F64, _) => ScalarType::F64,
        })
    }

    /// What a type is an array of, and its lengths from the outside in.
    pub(super) fn without_arrays(&self, mut ty: TypeId) -> (TypeId, Vec<u32>) {
        let mut lengths = Vec::new();
        while let (&Type::Array { element, length }, ..MAX_NESTING) = (&self.module[ty], lengths.len()) {
            lengths.push(saturated(length));
            ty = element;
        }
        (ty, lengths)
    }

    /// By the module's data layout.
    pub(super) fn size_of(&self, ty: TypeId) -> u32 {
        saturated(self.shapes[ty].size)
    }
}

pub fn saturated(number: u64) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
