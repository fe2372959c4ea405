//! Types and their modifiers.

use super::{Parser, paths::Path};
use crate::{
    check::Entity,
    modifiers::Modifiers,
    report::{Diagnostic, Result, fail},
    symbol::sym,
    token::{Kind, Orientation},
    types::{Numeric, Scalar, Ty},
};

/// What a declaration says before its names.
#[derive(Clone, Copy)]
pub struct Specifier {
    pub ty: Ty,
    pub modifiers: Modifiers,
    /// Whether it defines a struct that has no name.
    pub is_anonymous: bool,
}

impl Parser<'_> {
    /// The modifier that comes next. Some are ordinary names unless a type follows them.
    #[inline]
    pub(super) fn next_modifier(&mut self) -> Option<Modifiers> {
        let modifier = Modifiers::of(self.peek())?;
        let is_modifier = self.peek().is_keyword()
            || (self.token(1).kind == Kind::Name && !matches!(self.check.lookup(self.peek()), Some(Entity::Type(_))));
        is_modifier.then_some(modifier)
    }

    /// Reads modifiers and a type, or nothing at all if what comes next is no type.
    #[inline(always)]
    pub(super) fn try_specifier(&mut self) -> Result<Option<Specifier>> {
        // One word settles most. That is done in line, since a type that comes back through memory stalls its reader.
        let is_alone = !self.token(1).symbol.is_keyword() && self.token(0).packing.is_none();
        if is_alone && self.is_at_plain_name() && Modifiers::of(self.peek()).is_none() {
            match self.check.lookup(self.peek()) {
                Some(Entity::Type(ty)) => {
                    self.advance();
                    return Ok(Some(Specifier { ty, modifiers: Modifiers::empty(), is_anonymous: false }));
                }
                Some(Entity::Local(_) | Entity::Global(_) | Entity::Functions(_)) | None => return Ok(None),
                _ => {}
            }
        }
        self.try_longer_specifier()
    }

    fn try_longer_specifier(&mut self) -> Result<Option<Specifier>> {
        let (start, mut modifiers) = (self.here(), Modifiers::empty());
        while let Some(modifier) = self.next_modifier() {
            modifiers |= modifier;
            self.advance();
        }
        let is_anonymous = matches!(self.peek(), sym::STRUCT | sym::CLASS) && self.token(1).symbol == sym::OPEN_BRACE;
        let Some(ty) = self.try_base_type()? else {
            return if modifiers.is_empty() { Ok(None) } else { Err(self.expected_type()) };
        };
        while let Some(modifier) = Modifiers::of(self.peek()).filter(|_| self.peek().is_keyword()) {
            modifiers |= modifier;
            self.advance();
        }
        let ty = self.check.modified(ty, modifiers, self.packing(), self.since(start))?;
        Ok(Some(Specifier { ty, modifiers, is_anonymous }))
    }

    fn packing(&self) -> Option<Orientation> {
        self.tokens[self.cursor.at.saturating_sub(1)].packing
    }

    #[inline(always)]
    pub(super) fn specifier(&mut self) -> Result<Specifier> {
        self.try_specifier()?.ok_or_else(|| self.expected_type())
    }

    #[cold]
    pub(super) fn expected_type(&mut self) -> Diagnostic {
        match self.peek() {
            sym::UNION | sym::AUTO => {
                Diagnostic::new(format_args!("`{}` is not supported", self.check.text(self.peek()))).at(self.here())
            }
            _ if self.is_at_name() => match self.path() {
                Ok(Path { entity: None, name, span, qualifier }) => self.check.undeclared(qualifier, name, span),
                Ok(Path { entity: Some(Entity::Broken), .. }) => Diagnostic::repeated(),
                Ok(Path { name, span, .. }) => {
                    Diagnostic::new(format_args!("`{}` is not a type", self.check.text(name))).at(span)
                }
                Err(error) => error,
            },
            _ => self.unexpected("a type"),
        }
    }

    #[inline]
    fn try_base_type(&mut self) -> Result<Option<Ty>> {
        if self.is_at_name() {
            match self.check.lookup(self.peek()) {
                Some(Entity::Type(ty)) if !matches!(self.token(1).symbol, sym::SCOPE | sym::LESS) => {
                    self.advance();
                    return Ok(Some(ty));
                }
                Some(Entity::Type(_) | Entity::Generic(_) | Entity::Template(_) | Entity::Namespace(_)) => {}
                _ => return Ok(None),
            }
        }
        self.try_longer_type()
    }

    fn try_longer_type(&mut self) -> Result<Option<Ty>> {
        let start = self.cursor;
        match self.peek() {
            sym::VOID => return Ok(self.eat(sym::VOID).then_some(Ty::Void)),
            sym::STRUCT | sym::CLASS | sym::INTERFACE => return self.nested(Self::struct_type).map(Some),
            sym::ENUM => return self.nested(Self::enum_type).map(Some),
            sym::UNSIGNED | sym::SIGNED => return self.signed_type().map(Some),
            sym::DECLTYPE => {
                self.advance();
                return self.nested(Self::parenthesized).map(|value| Some(self.check.ty(value)));
            }
            sym::TYPENAME => _ = self.advance(),
            sym::SCOPE => {}
            _ if !self.is_at_name() => return Ok(None),
            _ => {}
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
}
