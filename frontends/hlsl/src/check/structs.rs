//! Declaring structs and enums.

use dixel_spec::payload::PayloadAccess;

use super::{Checker, Declarator, Entity, ScopeId, ScopeKind};
use crate::{
    Version,
    constant::Constant,
    modifiers::Modifiers,
    report::{Result, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::ExprId,
    types::{Bits, Enum, EnumId, Field, Numeric, Shape, Struct, StructId, Ty},
};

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
            _ = self.add_field(id, &field, None, None);
        }
        _ = self.program.types.complete(id);
        self.scope = outer;
        Ty::Struct(id)
    }

    pub fn add_base(&mut self, id: StructId, base: Ty, span: Span) -> Result<()> {
        let Ty::Struct(base_id) = base else { fail!(span, "a base must be a struct, not {}", self.quoted(base)) };
        self.add_field(id, &Declarator::new(sym::EMPTY, span, base, Modifiers::empty()), None, None)?;
        self.program.types.structs[id].bases.push(base_id);
        self.scope_of(base).into_iter().for_each(|base| self.scopes.import(self.scope, base));
        Ok(())
    }

    pub fn add_field(
        &mut self,
        id: StructId,
        declarator: &Declarator,
        width: Option<ExprId>,
        access: Option<PayloadAccess>,
    ) -> Result<()> {
        let &Declarator { name, span, ty, modifiers, semantic, .. } = declarator;
        declarator.allow(Modifiers::INTERPOLATION, "a member")?;
        self.check_complete(ty, span)?;
        require!(width.is_none() || access.is_none(), span, "a bit field cannot have payload access qualifiers");
        let width = width.map(|width| self.bit_width(ty, width)).transpose()?;
        let is_bool = width.is_some() && self.program.types.same(ty, Ty::BOOL);
        let ty = if is_bool { Ty::UINT } else { ty };
        let fields = &self.program.types.structs[id].fields;
        let (position, next_member) = (fields.len() as u32, fields.last().map_or(0, |last| last.member + 1));
        let storage_bits = |ty| self.program.types.arithmetic(ty).map_or(0, |numeric| numeric.scalar.bytes() * 8);
        let used = fields.last().filter(|last| storage_bits(last.ty) == storage_bits(ty)).and_then(|last| last.bits);
        let shift = used
            .map(|bits| bits.shift + bits.width)
            .zip(width)
            .filter(|(shift, width)| u32::from(shift + width) <= storage_bits(ty));
        let (member, bits) = match shift {
            Some((shift, width)) => (next_member - 1, Some(Bits { shift, width, is_bool })),
            None => (next_member, width.map(|width| Bits { shift: 0, width, is_bool })),
        };
        self.declare(name, Entity::Field(id, position), span)?;
        self.program.types.structs[id].fields.push(Field { name, ty, member, bits, modifiers, semantic, access, span });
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

    pub fn new_enum(&mut self, name: Symbol, stated: Option<Ty>, is_scoped: bool, span: Span) -> Result<EnumId> {
        self.require_version(Version::V2017, "enums", span)?;
        let is_stored_unsigned = stated.is_none() && !is_scoped;
        let underlying = stated.unwrap_or(Ty::INT);
        let underlying = match underlying {
            Ty::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => scalar,
            _ => fail!(span, "an enum is made of integers, not of {}", self.quoted(underlying)),
        };
        let id = self.program.types.enums.push(Enum {
            name: self.qualified(self.text(name)),
            underlying,
            is_scoped,
            is_stored_unsigned,
        });
        self.enum_scopes.insert(id, self.scopes.open(ScopeKind::Block, Some(self.scope)));
        self.declare(name, Entity::Type(Ty::Enum(id)), span).map(|()| id)
    }

    /// While the enum is being read, its enumerators are plain integers in the current scope.
    pub fn add_enumerator(&mut self, id: EnumId, name: Symbol, value: i64, span: Span) -> Result<Entity> {
        let underlying = self.program.types.enums[id].underlying;
        self.program.types.enums[id].is_stored_unsigned &= value >= 0;
        let value = Constant::Integer(value).fitted(underlying);
        self.declare(name, Entity::Constant(value, Ty::scalar(underlying)), span)?;
        self.scopes.set(self.enum_scopes[&id], name, Entity::Constant(value, Ty::Enum(id)), span);
        Ok(Entity::Constant(value, Ty::Enum(id)))
    }
}
