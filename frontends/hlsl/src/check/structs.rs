//! Declaring structs and enums, and making the built-in types that take arguments.

use dixel_spec::resource::ResourceKind;

use super::{Checker, Declarator, Entity, Generic, ScopeId, ScopeKind};
use crate::{
    Version,
    constant::Constant,
    modifiers::Modifiers,
    report::{Result, fail, require},
    symbol::{Symbol, sym},
    token::{Orientation, Span},
    tree::ExprId,
    types::{
        Bits, Enum, EnumId, Field, Normalization, Numeric, Object, ObjectKind, Scalar, Shape, Struct, StructId, Ty,
    },
};

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(Ty),
    Integer(i64),
}

impl Checker<'_> {
    pub fn new_struct(&mut self, name: String, is_class: bool) -> StructId {
        let mut declared = Struct::default();
        (declared.name, declared.is_class) = (name, is_class);
        self.program.types.structs.push(declared)
    }

    /// Opens a struct's scope, and gives the one to go back to.
    pub fn enter_struct(&mut self, id: StructId) -> ScopeId {
        let outer = self.enter(ScopeKind::Struct(id));
        self.struct_scopes.insert(id, self.scope);
        outer
    }

    pub(super) fn built_in_struct(&mut self, name: Symbol, fields: &[(&str, Ty)]) -> Ty {
        let id = self.new_struct(self.text(name).to_owned(), false);
        let outer = self.enter_struct(id);
        for &(name, ty) in fields {
            let field = Declarator::new(self.symbols.intern(name), Span::default(), ty, Modifiers::empty());
            _ = self.add_field(id, &field, None);
        }
        _ = self.program.types.complete(id);
        self.scope = outer;
        Ty::Struct(id)
    }

    pub fn add_base(&mut self, id: StructId, base: Ty, span: Span) -> Result<()> {
        let Ty::Struct(base_id) = base else { fail!(span, "a base must be a struct, not {}", self.quoted(base)) };
        self.add_field(id, &Declarator::new(sym::EMPTY, span, base, Modifiers::empty()), None)?;
        self.program.types.structs[id].bases.push(base_id);
        self.scope_of(base).into_iter().for_each(|base| self.scopes.import(self.scope, base));
        Ok(())
    }

    pub fn add_field(&mut self, id: StructId, declarator: &Declarator, width: Option<ExprId>) -> Result<()> {
        let &Declarator { name, span, ty, modifiers, semantic, .. } = declarator;
        declarator.allow(Modifiers::INTERPOLATION, "a member")?;
        self.check_complete(ty, span)?;
        let width = width.map(|width| self.bit_width(ty, width)).transpose()?;
        let fields = &self.program.types.structs[id].fields;
        let (position, next_member) = (fields.len() as u32, fields.last().map_or(0, |last| last.member + 1));
        let storage_bits = |ty| self.program.types.arithmetic(ty).map_or(0, |numeric| numeric.scalar.bytes() * 8);
        let used = fields.last().filter(|last| storage_bits(last.ty) == storage_bits(ty)).and_then(|last| last.bits);
        let shift = used
            .map(|bits| bits.shift + bits.width)
            .zip(width)
            .filter(|(shift, width)| u32::from(shift + width) <= storage_bits(ty));
        let (member, bits) = match shift {
            Some((shift, width)) => (next_member - 1, Some(Bits { shift, width })),
            None => (next_member, width.map(|width| Bits { shift: 0, width })),
        };
        self.declare(name, Entity::Field(id, position), span)?;
        self.program.types.structs[id].fields.push(Field { name, ty, member, bits, modifiers, semantic, span });
        Ok(())
    }

    fn bit_width(&self, ty: Ty, width: ExprId) -> Result<u8> {
        self.require_version(Version::V2021, "bit fields", self.span(width))?;
        match self.program.types.arithmetic(ty) {
            Some(Numeric { scalar, shape: Shape::Scalar, .. })
                if !scalar.is_float() && !scalar.is_minimum_precision() =>
            {
                Ok(self.integer_in(width, "a bit field's width", 1..=scalar.bytes() * 8)? as u8)
            }
            _ => fail!(self.span(width), "a bit field must be an integer or an enum, not {}", self.quoted(ty)),
        }
    }

    pub fn new_enum(&mut self, name: Symbol, underlying: Ty, is_scoped: bool, span: Span) -> Result<EnumId> {
        self.require_version(Version::V2017, "enums", span)?;
        let underlying = match underlying {
            Ty::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => scalar,
            _ => fail!(span, "an enum is made of integers, not of {}", self.quoted(underlying)),
        };
        let id = self.program.types.enums.push(Enum { name: self.qualified(self.text(name)), underlying, is_scoped });
        self.enum_scopes.insert(id, self.scopes.open(ScopeKind::Block, Some(self.scope)));
        self.declare(name, Entity::Type(Ty::Enum(id)), span).map(|()| id)
    }

    /// While the enum is being read, its enumerators are plain integers in the current scope.
    pub fn add_enumerator(&mut self, id: EnumId, name: Symbol, value: i64, span: Span) -> Result<Entity> {
        let underlying = self.program.types.enums[id].underlying;
        let value = Constant::Integer(value).fitted(underlying);
        self.declare(name, Entity::Constant(value, Ty::scalar(underlying)), span)?;
        self.scopes.set(self.enum_scopes[&id], name, Entity::Constant(value, Ty::Enum(id)), span);
        Ok(Entity::Constant(value, Ty::Enum(id)))
    }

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
                if types.family(element).is_some_and(|it| it.is_writable()) =>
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
                    Ok(Numeric { shape, ..element }.into())
                }
                _ => fail!(span, "vectors and matrices take a scalar type, and sizes from 1 to 4"),
            };
        };
        let family = Object::new(kind, Ty::Void).family();
        let (is_typed, is_multisampled) =
            family.map_or((false, false), |it| (it.kind.is_typed(), it.kind.is_multisampled()));
        let (element, number) = match (kind, arguments) {
            (ObjectKind::RayQuery, &[Integer(flags @ 0..0x400)]) => (Ty::Void, flags),
            (ObjectKind::InputPatch | ObjectKind::OutputPatch, &[Type(element), Integer(count @ 1..=32)]) => {
                (element, count)
            }
            (_, &[Type(element), Integer(samples @ 0..=128)]) if is_multisampled => (element, samples),
            (_, []) if is_typed => (Ty::vector(Scalar::Float, 4), 0),
            (ObjectKind::Resource(_) | ObjectKind::Stream(_), &[Type(element)]) => (element, 0),
            _ => fail!(span, "these are not the arguments that `{}` takes", kind.name()),
        };
        if kind != ObjectKind::RayQuery {
            self.check_complete(element, span)?;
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
