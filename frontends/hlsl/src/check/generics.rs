//! The types that modifiers and template arguments make of built-in ones.

use dixel_spec::{
    node::IoKind,
    ray::{QueryFlags, RayFlags},
    resource::ResourceKind,
    triple::ShaderModel,
};

use super::{Checker, Generic, TemplateId};
use crate::{
    modifiers::Modifiers,
    report::{Result, fail, require},
    token::{Orientation, Span},
    types::{Coherence, Normalization, Numeric, Object, ObjectKind, Scalar, Shape, Ty, TypeArgument},
};

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(Ty),
    Integer(i64),
    Template(TemplateId),
}

impl From<TypeArgument> for TemplateArgument {
    fn from(argument: TypeArgument) -> Self {
        match argument {
            TypeArgument::Type(ty) => Self::Type(ty),
            TypeArgument::Integer(value) => Self::Integer(value),
        }
    }
}

/// For the flags in a query's type, or those of one of its rays.
pub fn check_micromap_flags(query: Object, ray_flags: u32, span: Span) -> Result<()> {
    let is_forced = RayFlags::from_bits_retain(ray_flags).contains(RayFlags::FORCE_MICROMAP_2_STATE);
    let is_allowed = QueryFlags::from_bits_retain(query.query_flags.into()).contains(QueryFlags::ALLOW_MICROMAPS);
    require!(
        is_allowed || !is_forced,
        span,
        "RAY_FLAG_FORCE_OMM_2_STATE needs a query with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS"
    );
    Ok(())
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
            (Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT, element @ Ty::Object(id))
                if types.family(element).is_some_and(|it| it.is_writable())
                    || (modifier == Modifiers::GLOBALLYCOHERENT
                        && types.node_kind(element) == Some(IoKind::RwDispatchInput)) =>
            {
                let stated =
                    if modifier == Modifiers::GLOBALLYCOHERENT { Coherence::Global } else { Coherence::Reorder };
                types.object(Object { coherence: stated.max(types.objects[id].coherence), ..types.objects[id] })
            }
            _ => fail!(span, "{} cannot be `{}`", self.quoted(ty), modifier.name()),
        };
        let ty = types.with_innermost(ty, element)?;
        self.modified(ty, modifiers - modifier, None, span)
    }

    pub fn generic(&mut self, generic: Generic, arguments: &[TemplateArgument], span: Span) -> Result<Ty> {
        match generic {
            Generic::Vector | Generic::Matrix => self.vector_or_matrix(generic, arguments, span),
            Generic::Object(ObjectKind::RayQuery) => self.ray_query(arguments, span),
            Generic::Object(kind) => self.object(kind, arguments, span),
        }
    }

    fn vector_or_matrix(&self, generic: Generic, arguments: &[TemplateArgument], span: Span) -> Result<Ty> {
        use TemplateArgument::{Integer, Type};
        const LONGEST: i64 = dixel_ir::limits::VECTOR_LENGTH as i64;
        let (element, sizes) = match arguments {
            [Type(element), sizes @ ..] => (*element, sizes),
            _ => (Ty::FLOAT, arguments),
        };
        let Ty::Numeric(element @ Numeric { shape: Shape::Scalar, .. }) = element else {
            fail!(span, "vectors and matrices take a scalar type, not {}", self.quoted(element))
        };
        let shape = match (generic, sizes) {
            (Generic::Vector, []) => Shape::Vector(4),
            (Generic::Vector, &[Integer(length @ 1..=LONGEST)]) => Shape::Vector(length as u16),
            (Generic::Vector, _) => fail!(span, "a vector has 1 to 4 components, or from model 6.9 up to {LONGEST}"),
            (_, []) => Shape::Matrix(4, 4),
            (_, &[Integer(rows @ 1..=4)]) => Shape::Matrix(rows as u8, 4),
            (_, &[Integer(rows @ 1..=4), Integer(columns @ 1..=4)]) => Shape::Matrix(rows as u8, columns as u8),
            _ => fail!(span, "a matrix has 1 to 4 rows and columns"),
        };
        let is_allowed = !shape.is_long() || self.target.has_model(ShaderModel::V6_9);
        require!(is_allowed, span, "a vector of more than 4 components needs model 6.9");
        // DXC loses the `unorm` or `snorm` of an argument.
        Ok(Numeric { shape, normalization: None, ..element }.into())
    }

    fn ray_query(&mut self, arguments: &[TemplateArgument], span: Span) -> Result<Ty> {
        use TemplateArgument::Integer;
        let (ray_flags, query_flags) = match *arguments {
            [Integer(ray_flags @ 0..0x800)] => (ray_flags as u32, 0),
            [Integer(ray_flags @ 0..0x800), Integer(query_flags @ 0..2)] => (ray_flags as u32, query_flags as u8),
            _ => fail!(span, "these are not the arguments that `RayQuery` takes"),
        };
        let query = Object { number: ray_flags, query_flags, ..Object::new(ObjectKind::RayQuery, Ty::Void) };
        check_micromap_flags(query, ray_flags, span)?;
        Ok(self.program.types.object(query))
    }

    fn object(&mut self, kind: ObjectKind, arguments: &[TemplateArgument], span: Span) -> Result<Ty> {
        use TemplateArgument::{Integer, Type};
        let family = Object::new(kind, Ty::Void).family();
        if family.is_some_and(|it| it.kind.is_feedback()) {
            let &[Integer(feedback @ 0..2)] = arguments else {
                fail!(
                    span,
                    Unsupported,
                    "`{}` takes SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED",
                    kind.name()
                )
            };
            return Ok(self.program.types.object(Object { number: feedback as u32, ..Object::new(kind, Ty::Void) }));
        }
        let (is_typed, is_multisampled) =
            family.map_or((false, false), |it| (it.kind.is_typed(), it.kind.is_multisampled()));
        let (element, number) = match (kind, arguments) {
            (ObjectKind::InputPatch | ObjectKind::OutputPatch, &[Type(element), Integer(count @ 1..=32)]) => {
                (element, count)
            }
            (_, &[Type(element), Integer(samples @ 0..=128)]) if is_multisampled => (element, samples),
            (_, []) if is_typed => (Ty::vector(Scalar::Float, 4), 0),
            (ObjectKind::Resource(_) | ObjectKind::Stream(_) | ObjectKind::Node(_), &[Type(element)]) => (element, 0),
            _ => fail!(span, "these are not the arguments that `{}` takes", kind.name()),
        };
        self.check_complete(element, span)?;
        self.check_has_layout(element, span)?;
        let census = self.program.types.census(element);
        require!(!census.has_objects, span, "`{}` cannot hold an object", kind.name());
        let takes_long_vectors = family.is_some_and(|it| it.kind == ResourceKind::StructuredBuffer);
        require!(
            takes_long_vectors || !census.has_long_vectors,
            span,
            "`{}` cannot hold a vector of more than 4 components",
            kind.name()
        );
        let is_record = matches!(kind, ObjectKind::Node(_));
        require!(
            !is_record || census.leaves > 0,
            span,
            "a record cannot be empty; use `EmptyNodeInput` or `EmptyNodeOutput`"
        );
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
        let needs_struct = is_record || family.is_some_and(|it| it.is_view_of_constants());
        require!(
            matches!(element, Ty::Struct(_)) || !needs_struct,
            span,
            "`{}` holds a struct, not {}",
            kind.name(),
            self.quoted(element)
        );
        // For DXIL, DXC forgets how the matrices of a structured buffer are declared, unless they are in a struct.
        let element = match (family.map(|it| it.kind), element) {
            (Some(ResourceKind::StructuredBuffer), Ty::Numeric(numeric)) if self.target.vulkan().is_none() => {
                numeric.of(numeric.scalar).into()
            }
            _ => element,
        };
        Ok(self.program.types.object(Object { number: number as u32, ..Object::new(kind, element) }))
    }
}
