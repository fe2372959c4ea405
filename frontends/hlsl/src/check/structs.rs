//! Declaring structs and enums.

use dixel_spec::payload::PayloadAccess;

use super::{Checker, Declarator, Entity, ScopeId, ScopeKind};
use crate::{
    Version,
    constant::Constant,
    modifiers::Modifiers,
    report::{Diagnostic, Result, fail, require},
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

    /// Takes back as much of a struct's definition as has been read.
    pub fn forget_definition(&mut self, id: StructId) {
        self.struct_scopes.remove(&id);
        let declared = &mut self.program.types.structs[id];
        declared.fields.clear();
        declared.bases.clear();
        declared.is_complete = false;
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
        let structs = &mut self.program.types.structs;
        require!(!structs[id].is_interface, span, "an interface has no bases");
        if structs[base_id].is_interface {
            structs[id].implements_interface = true;
            return Ok(());
        }
        structs[id].bases.push(base_id);
        self.embed(id, base, span)
    }

    /// Adds a field without a name, whose members count as the struct's own.
    fn embed(&mut self, id: StructId, part: Ty, span: Span) -> Result<()> {
        self.add_field(id, &Declarator::new(sym::EMPTY, span, part, Modifiers::empty()), None, None)?;
        if let Some(members) = self.scope_of(part) {
            self.scopes.import(self.scope, members);
        }
        Ok(())
    }

    /// A type with no name after it. Only an anonymous struct inside another means something there.
    pub fn declare_nothing(&mut self, ty: Ty, is_anonymous: bool, span: Span) -> Result<()> {
        match self.scopes.kind(self.scope) {
            ScopeKind::Struct(id) if is_anonymous => self.embed(id, ty, span),
            _ => Ok(()),
        }
    }

    pub fn complete_struct(&mut self, id: StructId, span: Span) -> Result<()> {
        self.program.types.complete(id).map_err(|error| error.at(span).fatal())?;
        let declared = &self.program.types.structs[id];
        match declared.fields.first() {
            Some(field) if declared.is_interface => fail!(field.span, "an interface has only methods"),
            _ => Ok(()),
        }
    }

    /// DXC gives a struct room for a pointer to each interface's methods, and then misplaces its members.
    pub(super) fn check_has_layout(&self, ty: Ty, span: Span) -> Result<()> {
        if self.program.types.census(ty).has_interfaces {
            let message = format!("{} implements an interface, so it has no layout in memory", self.quoted(ty));
            return Err(Diagnostic::new(message).at(span).unsupported());
        }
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
        let width = width.map(|width| self.bit_width(declarator, width)).transpose()?;
        require!(name != sym::EMPTY || semantic.is_none(), span, "a bit field's width must be a constant integer");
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
            // A width of zero ends the integer before it, so it lies at that one's end.
            Some((_, 0)) => (next_member - 1, Some(Bits { shift: storage_bits(ty) as u8, width: 0, is_bool })),
            None if width == Some(0) => {
                let follows_bits = fields.last().is_some_and(|last| last.bits.is_some());
                require!(!follows_bits, span, "a bit field of no width must have the size of the one before it");
                return Ok(());
            }
            Some((shift, width)) => (next_member - 1, Some(Bits { shift, width, is_bool })),
            None => (next_member, width.map(|width| Bits { shift: 0, width, is_bool })),
        };
        self.declare(name, Entity::Field(id, position), span)?;
        let vulkan = declarator.annotations().vulkan.clone();
        self.program.types.structs[id].fields.push(Field {
            name,
            ty,
            member,
            bits,
            modifiers,
            semantic,
            access,
            vulkan,
            span,
        });
        Ok(())
    }

    fn bit_width(&self, &Declarator { name, ty, .. }: &Declarator, width: ExprId) -> Result<u8> {
        let least = u32::from(name != sym::EMPTY);
        self.require_version(Version::V2021, "bit fields", self.span(width))?;
        match self.program.types.arithmetic(ty) {
            Some(Numeric { scalar, shape: Shape::Scalar, .. })
                if !scalar.is_float() && !scalar.is_minimum_precision() =>
            {
                Ok(self.integer_in(width, "a bit field's width", least..=scalar.bytes() * 8)? as u8)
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
