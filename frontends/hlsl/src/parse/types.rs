//! Qualified names, types, and what follows a declared name.

use dixel_spec::resource::ResourceClass;

use super::Parser;
use crate::{
    check::{Declarator, Entity, ScopeId, Scopes},
    modifiers::Modifiers,
    report::{Diagnostic, Result, Warning, fail, require},
    symbol::{Symbol, sym},
    token::{Kind, Orientation, Span},
    tree::Register,
    types::{Numeric, Scalar, Ty},
};

/// A name, perhaps qualified, and what it means.
pub struct Path {
    pub name: Symbol,
    pub span: Span,
    pub entity: Option<Entity>,
    pub qualifier: Option<ScopeId>,
}

/// What a declaration says before its names.
#[derive(Clone, Copy)]
pub struct Specifier {
    pub ty: Ty,
    pub modifiers: Modifiers,
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn path(&mut self) -> Result<Path> {
        if self.is_at_name()
            && !matches!(self.token(1).symbol, sym::SCOPE | sym::LESS)
            && let entity = self.check.lookup(self.peek())
            && !matches!(entity, Some(Entity::Generic(_) | Entity::Template(_)))
        {
            let span = self.here();
            return Ok(Path { name: self.advance(), span, entity, qualifier: None });
        }
        self.long_path()
    }

    /// One with qualifiers or a template's arguments.
    fn long_path(&mut self) -> Result<Path> {
        let (start, mut qualifier) = (self.here(), self.eat(sym::SCOPE).then(Scopes::global));
        loop {
            if qualifier.is_some() {
                self.eat(sym::TEMPLATE);
            }
            let (name, span) = self.name_or_operator()?;
            let entity = self.check.lookup_after(qualifier, name);
            let entity = entity.map(|entity| self.with_arguments(entity, span)).transpose()?;
            if !self.eat(sym::SCOPE) {
                return Ok(Path { name, span: self.since(start), entity, qualifier });
            }
            qualifier = Some(self.scope_named(entity, name, span)?);
        }
    }

    pub(super) fn scope_named(&self, entity: Option<Entity>, name: Symbol, span: Span) -> Result<ScopeId> {
        match entity {
            Some(Entity::Namespace(scope)) => Ok(scope),
            Some(Entity::Type(ty)) if let Some(scope) = self.check.scope_of(ty) => Ok(scope),
            Some(Entity::Broken) => Err(Diagnostic::repeated()),
            Some(_) => fail!(span, "`{}` has no members", self.check.text(name)),
            None => Err(self.check.undeclared(name, span)),
        }
    }

    /// Turns a template, with the arguments that follow it, into a type.
    #[inline]
    fn with_arguments(&mut self, entity: Entity, name: Span) -> Result<Entity> {
        let template = match entity {
            Entity::Generic(generic) => {
                let arguments = self.template_arguments()?;
                return self.check.generic(generic, &arguments, self.since(name)).map(Entity::Type);
            }
            Entity::Template(template) => template,
            // Inside a template, its name alone means the instance.
            Entity::Type(Ty::Struct(id))
                if self.peek() == sym::LESS
                    && let Some((origin, _)) = self.origins.get(&id) =>
            {
                *origin
            }
            _ => return Ok(entity),
        };
        let arguments = self.template_arguments()?;
        self.type_instance(template, &arguments, self.since(name)).map(Entity::Type)
    }

    #[inline(always)]
    pub(super) fn name_or_operator(&mut self) -> Result<(Symbol, Span)> {
        if self.peek() == sym::OPERATOR { self.operator_name() } else { self.name() }
    }

    #[cold]
    fn operator_name(&mut self) -> Result<(Symbol, Span)> {
        let start = self.here();
        self.advance();
        self.check.require_version(crate::Version::V2021, "overloaded operators", start)?;
        let name = match self.advance() {
            sym::OPEN_PAREN => self.expect(sym::CLOSE_PAREN).map(|()| sym::CALL_OPERATOR)?,
            sym::OPEN_BRACKET => self.expect(sym::CLOSE_BRACKET).map(|()| sym::INDEX_OPERATOR)?,
            name if matches!(name, sym::TILDE | sym::BANG) || crate::operator::Binary::of(name).is_some() => name,
            _ => fail!(self.since(start), "this operator cannot be overloaded"),
        };
        Ok((name, self.since(start)))
    }

    /// The modifier that comes next. Some are ordinary names unless a type follows them.
    #[inline]
    pub(super) fn next_modifier(&mut self) -> Option<Modifiers> {
        let modifier = Modifiers::of(self.peek())?;
        let is_modifier = self.peek().is_keyword()
            || (self.token(1).kind == Kind::Name && !matches!(self.check.lookup(self.peek()), Some(Entity::Type(_))));
        is_modifier.then_some(modifier)
    }

    /// Reads modifiers and a type, or nothing at all if what comes next is no type.
    pub(super) fn try_specifier(&mut self) -> Result<Option<Specifier>> {
        let (start, mut modifiers) = (self.here(), Modifiers::empty());
        while let Some(modifier) = self.next_modifier() {
            modifiers |= modifier;
            self.advance();
        }
        let Some(ty) = self.try_base_type()? else {
            return if modifiers.is_empty() { Ok(None) } else { Err(self.expected_type()) };
        };
        while let Some(modifier) = Modifiers::of(self.peek()).filter(|_| self.peek().is_keyword()) {
            modifiers |= modifier;
            self.advance();
        }
        let ty = self.check.modified(ty, modifiers, self.packing(), self.since(start))?;
        Ok(Some(Specifier { ty, modifiers }))
    }

    fn packing(&self) -> Option<Orientation> {
        self.tokens[self.cursor.at.saturating_sub(1)].packing
    }

    pub(super) fn specifier(&mut self) -> Result<Specifier> {
        self.try_specifier()?.ok_or_else(|| self.expected_type())
    }

    #[cold]
    pub(super) fn expected_type(&mut self) -> Diagnostic {
        match self.peek() {
            sym::INTERFACE | sym::UNION | sym::AUTO => {
                Diagnostic::new(format_args!("`{}` is not supported", self.check.text(self.peek()))).at(self.here())
            }
            _ if self.is_at_name() => match self.path() {
                Ok(Path { entity: None, name, span, .. }) => self.check.undeclared(name, span),
                Ok(Path { entity: Some(Entity::Broken), .. }) => Diagnostic::repeated(),
                Ok(Path { name, span, .. }) => {
                    Diagnostic::new(format_args!("`{}` is not a type", self.check.text(name))).at(span)
                }
                Err(error) => error,
            },
            _ => self.unexpected("a type"),
        }
    }

    fn try_base_type(&mut self) -> Result<Option<Ty>> {
        let start = self.cursor;
        match self.peek() {
            sym::VOID => return Ok(self.eat(sym::VOID).then_some(Ty::Void)),
            sym::STRUCT | sym::CLASS => return self.nested(Self::struct_type).map(Some),
            sym::ENUM => return self.nested(Self::enum_type).map(Some),
            sym::UNSIGNED | sym::SIGNED => return self.signed_type().map(Some),
            sym::DECLTYPE => {
                self.advance();
                return self.nested(Self::parenthesized).map(|value| Some(self.check.ty(value)));
            }
            sym::TYPENAME => _ = self.advance(),
            sym::SCOPE => {}
            _ if !self.is_at_name() => return Ok(None),
            name => match self.check.lookup(name) {
                Some(Entity::Type(ty)) if !matches!(self.token(1).symbol, sym::SCOPE | sym::LESS) => {
                    return Ok(self.eat(name).then_some(ty));
                }
                Some(Entity::Type(_) | Entity::Generic(_) | Entity::Template(_) | Entity::Namespace(_)) => {}
                _ => return Ok(None),
            },
        }
        match self.path()?.entity {
            Some(Entity::Type(ty)) => Ok(Some(ty)),
            _ => self.rewind(start).map(|()| None),
        }
    }

    fn signed_type(&mut self) -> Result<Ty> {
        let (start, is_unsigned) = (self.here(), self.advance() == sym::UNSIGNED);
        let ty = self.nested(Self::try_base_type)?.unwrap_or(Ty::INT);
        let scalar = match ty.numeric().map(|numeric| numeric.scalar) {
            Some(scalar) if scalar.is_integer() && scalar.is_unsigned() == is_unsigned => scalar,
            Some(Scalar::Int) => Scalar::Uint,
            Some(Scalar::Int16) => Scalar::Uint16,
            Some(Scalar::Int64) => Scalar::Uint64,
            Some(Scalar::Min16Int) => Scalar::Min16Uint,
            _ => fail!(self.since(start), "{} cannot be given a sign", self.check.quoted(ty)),
        };
        Ok(ty.numeric().map_or(ty, |numeric| Numeric { scalar, ..numeric }.into()))
    }

    /// A type with no name after it, as in a cast.
    pub(super) fn try_type(&mut self) -> Result<Option<Ty>> {
        self.try_specifier()?.map(|specifier| self.dimensions(specifier.ty)).transpose()
    }

    pub(super) fn ty(&mut self) -> Result<Ty> {
        self.try_type()?.ok_or_else(|| self.expected_type())
    }

    pub(super) fn dimensions(&mut self, element: Ty) -> Result<Ty> {
        let start = self.here();
        if !self.eat(sym::OPEN_BRACKET) {
            return Ok(element);
        }
        let length = (self.peek() != sym::CLOSE_BRACKET).then(|| self.enclosed(Self::assignment)).transpose()?;
        let length =
            length.map(|length| self.check.integer_in(length, "an array's length", 1..=i32::MAX as u32)).transpose()?;
        self.expect(sym::CLOSE_BRACKET)?;
        let element = self.nested(|this| this.dimensions(element))?;
        self.check.check_complete(element, start)?;
        self.check.program.types.array(element, length).map_err(|error| error.at(self.since(start)))
    }

    /// Reads the dimensions and the parts after colons that follow a name. A bit field's width is left unread.
    pub(super) fn declarator(&mut self, specifier: Specifier, name: Symbol, span: Span) -> Result<Declarator> {
        let mut declarator = Declarator::new(name, span, self.dimensions(specifier.ty)?, specifier.modifiers);
        self.annotations(&mut declarator)?;
        Ok(declarator)
    }

    pub(super) fn annotations(&mut self, declarator: &mut Declarator) -> Result<()> {
        while self.peek() == sym::COLON && self.token(1).kind == Kind::Name {
            let word = self.token(1).symbol;
            let is_width = matches!(self.check.scopes.kind(self.check.scope), crate::check::ScopeKind::Struct(_))
                && self.check.is_at_least(crate::Version::V2021)
                && (word == sym::SIZEOF
                    || matches!(self.check.lookup(word), Some(Entity::Constant(..) | Entity::Namespace(_))));
            if is_width {
                break;
            }
            self.advance();
            self.advance();
            match word {
                sym::REGISTER => self.register(declarator)?,
                sym::PACKOFFSET => declarator.packed_offset = Some(self.packed_offset()?),
                // How the stages use a member of a ray payload, which is only a hint.
                _ if self.peek() == sym::OPEN_PAREN && matches!(self.check.text(word), "read" | "write") => {
                    self.skip_balanced()?
                }
                _ => declarator.semantic = Some(word),
            }
        }
        if self.peek() == sym::LESS {
            self.check.warn(Warning::EffectsSyntax, self.here(), "the annotations of effects are ignored");
            while !self.eat(sym::GREATER) {
                self.skip_balanced()?;
            }
        }
        Ok(())
    }

    /// A name such as `t3`, as its lower-case prefix and its number.
    fn numbered_name(&mut self) -> Result<(String, u32, Span)> {
        let (name, span) = self.name()?;
        let text = self.check.text(name);
        let prefix = text.trim_end_matches(|last: char| last.is_ascii_digit());
        match text[prefix.len()..].parse() {
            Ok(number) => Ok((prefix.to_ascii_lowercase(), number, span)),
            Err(_) if matches!(prefix, "ps" | "vs" | "gs" | "hs" | "ds" | "cs") => Ok((prefix.to_owned(), 0, span)),
            Err(_) => fail!(span, "expected a register such as `t0`, or a space such as `space1`"),
        }
    }

    fn register(&mut self, declarator: &mut Declarator) -> Result<()> {
        self.expect(sym::OPEN_PAREN)?;
        let mut register = Register { class: None, number: 0, space: None, span: self.here() };
        let (mut applies, mut is_constant) = (true, false);
        self.separated(sym::CLOSE_PAREN, |this| {
            let (prefix, number, span) = this.numbered_name()?;
            let classes = [ResourceClass::Srv, ResourceClass::Uav, ResourceClass::Cbv, ResourceClass::Sampler];
            match classes.into_iter().find(|class| prefix.chars().eq([class.register_letter()])) {
                _ if prefix == "space" => register.space = Some(number),
                None if prefix.len() > 1 && prefix.get(1..2) == Some("s") => {
                    applies = this.check.target.stage().profile_prefix() == prefix.get(..2);
                }
                class => {
                    is_constant = prefix == "c";
                    require!(
                        class.is_some() || is_constant || prefix == "i",
                        span,
                        "a register starts with `b`, `c`, `s`, `t` or `u`"
                    );
                    let step = if this.eat(sym::OPEN_BRACKET) { Some(this.assignment()?) } else { None };
                    let step = step.map(|step| {
                        this.expect(sym::CLOSE_BRACKET).and(this.check.integer_in(step, "an offset", 0..=u32::MAX))
                    });
                    (register.class, register.number) = (class, number.saturating_add(step.unwrap_or(Ok(0))?));
                }
            }
            Ok(())
        })?;
        match (applies, is_constant) {
            (true, true) => declarator.constant_offset = Some(register.number.saturating_mul(crate::layout::ROW)),
            (true, false) => declarator.registers.push(register),
            (false, _) => {}
        }
        Ok(())
    }

    fn packed_offset(&mut self) -> Result<u32> {
        self.expect(sym::OPEN_PAREN)?;
        let start = self.here();
        let row = if self.check.text(self.peek()) == "c" {
            self.name().map(|(.., span)| ("c".to_owned(), 0, span))
        } else {
            self.numbered_name()
        }?;
        let component = if self.eat(sym::DOT) { Some(self.name()?.0) } else { None };
        let component = component.map_or(Some(0), |name| {
            [["x", "r"], ["y", "g"], ["z", "b"], ["w", "a"]]
                .iter()
                .position(|names| names.contains(&self.check.text(name)))
        });
        let (Some(component), "c") = (component, &*row.0) else {
            fail!(self.since(start), "expected an offset such as `c1` or `c1.y`")
        };
        self.expect(sym::CLOSE_PAREN)?;
        Ok(row.1.saturating_mul(crate::layout::ROW).saturating_add(component as u32 * 4))
    }
}
