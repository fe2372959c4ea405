//! The types that modifiers and template arguments make of built-in ones.

use dixel_spec::resource::ResourceKind;

use super::{Checker, Generic, TemplateId};
use crate::{
    modifiers::Modifiers,
    report::{Result, fail, require},
    token::{Orientation, Span},
    types::{Normalization, Numeric, Object, ObjectKind, Scalar, Shape, Ty},
};

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(Ty),
    Integer(i64),
    Template(TemplateId),
}

impl Checker<'_> {
    /// Moves the modifiers that say how a type is stored into it. `packing` is what a pragma asks for.
    #[inline]
    pub fn modified(
        &mut self,
        mut ty: Ty,
        modifiers: Modifiers,
        packing: Option<Orientation>,
        span: Span,
    ) -> Result<Ty> {
        let types = &mut self.program.types;
        if let Some(packing) = packing {
            ty = types.oriented(ty, packing, false)?;
        }
        let Some(modifier) = (modifiers & (Modifiers::OF_TYPES - Modifiers::CONST)).iter().next() else {
            return Ok(ty);
        };
        let element = match (modifier, types.innermost(ty).0) {
            (
                Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR,
                Ty::Numeric(matrix @ Numeric { shape: Shape::Matrix(..), .. }),
            ) => {
                require!(
                    !modifiers.contains(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR),
                    span,
                    "a matrix has one orientation"
                );
                let orientation =
                    if modifier == Modifiers::ROW_MAJOR { Orientation::RowMajor } else { Orientation::ColumnMajor };
                Numeric { orientation: Some(orientation), ..matrix }.into()
            }
            (Modifiers::UNORM | Modifiers::SNORM, Ty::Numeric(floats)) if floats.scalar.is_float() => {
                let normalization =
                    if modifier == Modifiers::UNORM { Normalization::Unsigned } else { Normalization::Signed };
                Numeric { normalization: Some(normalization), ..floats }.into()
            }
            (Modifiers::GLOBALLYCOHERENT, element @ Ty::Object(id))
                if types.family(element).is_some_and(|it| it.is_writable()) || types.refusal(element).is_some() =>
            {
                types.object(Object { is_coherent: true, ..types.objects[id] })
            }
            _ => fail!(span, "{} cannot be `{}`", self.quoted(ty), modifier.name()),
        };
        let ty = types.with_innermost(ty, element)?;
        self.modified(ty, modifiers - modifier, None, span)
    }

    pub fn generic(&mut self, generic: Generic, arguments: &[TemplateArgument], span: Span) -> Result<Ty> {
        use TemplateArgument::{Integer, Type};
        let Generic::Object(kind) = generic else {
            let (element, sizes) = match arguments {
                [Type(element), sizes @ ..] => (*element, sizes),
                _ => (Ty::FLOAT, arguments),
            };
            let size = |index| match sizes.get(index) {
                Some(&Integer(size @ 1..=4)) => Some(size as u8),
                given => given.is_none().then_some(4),
            };
            let shape = match generic {
                Generic::Vector => size(0).filter(|_| sizes.len() <= 1).map(Shape::Vector),
                _ => size(0)
                    .zip(size(1))
                    .filter(|_| sizes.len() <= 2)
                    .map(|(rows, columns)| Shape::Matrix(rows, columns)),
            };
            return match (element, shape) {
                (Ty::Numeric(element @ Numeric { shape: Shape::Scalar, .. }), Some(shape)) => {
                    // DXC loses the `unorm` or `snorm` of an argument.
                    Ok(Numeric { shape, normalization: None, ..element }.into())
                }
                _ => fail!(span, "vectors and matrices take a scalar type, and sizes from 1 to 4"),
            };
        };
        let family = Object::new(kind, Ty::Void).family();
        let (is_typed, is_multisampled) =
            family.map_or((false, false), |it| (it.kind.is_typed(), it.kind.is_multisampled()));
        let (element, number) = match (kind, arguments) {
            (ObjectKind::Unsupported(_), []) => (Ty::Void, 0),
            (ObjectKind::Unsupported(_), &[Integer(number)]) => (Ty::Void, number),
            (ObjectKind::RayQuery, &[Integer(flags @ 0..0x400)]) => (Ty::Void, flags),
            (ObjectKind::InputPatch | ObjectKind::OutputPatch, &[Type(element), Integer(count @ 1..=32)]) => {
                (element, count)
            }
            (_, &[Type(element), Integer(samples @ 0..=128)]) if is_multisampled => (element, samples),
            (_, []) if is_typed => (Ty::vector(Scalar::Float, 4), 0),
            (ObjectKind::Resource(_) | ObjectKind::Stream(_) | ObjectKind::Unsupported(_), &[Type(element)]) => {
                (element, 0)
            }
            _ => fail!(span, "these are not the arguments that `{}` takes", kind.name()),
        };
        if !matches!(kind, ObjectKind::RayQuery | ObjectKind::Unsupported(_)) {
            self.check_complete(element, span)?;
            self.check_has_layout(element, span)?;
            require!(!self.program.types.census(element).has_objects, span, "`{}` cannot hold an object", kind.name());
        }
        let is_texel = crate::layout::texel(&self.program.types, element).is_some();
        require!(
            is_texel || !is_typed,
            span,
            "a texel is up to four numbers of one type in 16 bytes, which {} is not",
            self.quoted(element)
        );
        let is_plain = self.program.types.arithmetic(element).is_some_and(|it| !matches!(it.shape, Shape::Matrix(..)));
        require!(
            is_plain || !family.is_some_and(|it| it.kind.is_texture()),
            span,
            "a texture holds scalars or vectors, not {}",
            self.quoted(element)
        );
        let holds_struct = matches!(element, Ty::Struct(_)) || !family.is_some_and(|it| it.is_view_of_constants());
        require!(holds_struct, span, "`{}` holds a struct, not {}", kind.name(), self.quoted(element));
        // DXC forgets how the matrices of a structured buffer are declared, unless they are in a struct.
        let element = match (family.map(|it| it.kind), element) {
            (Some(ResourceKind::StructuredBuffer), Ty::Numeric(numeric)) => numeric.of(numeric.scalar).into(),
            _ => element,
        };
        Ok(self.program.types.object(Object { number: number as u32, ..Object::new(kind, element) }))
    }
}
