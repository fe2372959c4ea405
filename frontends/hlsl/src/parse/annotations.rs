//! What follows a declared name: dimensions, semantics, registers and offsets.

use dixel_spec::{resource::ResourceClass, rows::ROW_BYTES};

use super::{Parser, types::Specifier};
use crate::{
    check::{Declarator, Entity},
    report::{Result, Warning, fail, require},
    symbol::{Symbol, sym},
    token::{Kind, Span},
    tree::Register,
    types::Ty,
};

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn dimensions(&mut self, element: Ty) -> Result<Ty> {
        if self.peek() == sym::OPEN_BRACKET { self.some_dimensions(element) } else { Ok(element) }
    }

    fn some_dimensions(&mut self, element: Ty) -> Result<Ty> {
        let start = self.here();
        self.advance();
        let length = (self.peek() != sym::CLOSE_BRACKET).then(|| self.enclosed(Self::assignment)).transpose()?;
        let length =
            length.map(|length| self.check.integer_in(length, "an array's length", 0..=i32::MAX as u32)).transpose()?;
        self.expect(sym::CLOSE_BRACKET)?;
        let element = self.nested(|this| this.dimensions(element))?;
        self.check.check_complete(element, start)?;
        self.check.program.types.array(element, length).map_err(|error| error.at(self.since(start)))
    }

    /// Reads the dimensions and the parts after colons that follow a name. A bit field's width and payload access
    /// qualifiers are left unread.
    #[inline(always)]
    pub(super) fn declarator(&mut self, specifier: Specifier, name: Symbol, span: Span) -> Result<Declarator> {
        let mut declarator = Declarator::new(name, span, self.dimensions(specifier.ty)?, specifier.modifiers);
        if matches!(self.peek(), sym::COLON | sym::LESS) {
            self.annotations(&mut declarator)?;
        }
        Ok(declarator)
    }

    pub(super) fn annotations(&mut self, declarator: &mut Declarator) -> Result<()> {
        while self.peek() == sym::COLON && self.token(1).kind == Kind::Name {
            let word = self.token(1).symbol;
            let is_member = matches!(self.check.scopes.kind(self.check.scope), crate::check::ScopeKind::Struct(_));
            let is_qualifier = self.next_payload_use().is_some();
            require!(is_member || !is_qualifier, self.here(), "only a struct's member has payload access qualifiers");
            let is_width = is_member
                && self.check.is_at_least(crate::Version::V2021)
                && (word == sym::SIZEOF
                    || matches!(self.check.lookup(word), Some(Entity::Constant(..) | Entity::Namespace(_))));
            if is_width || is_qualifier {
                break;
            }
            self.advance();
            self.advance();
            match word {
                sym::REGISTER => self.register(declarator)?,
                sym::PACKOFFSET => declarator.annotate().packed_offset = Some(self.packed_offset()?),
                _ => declarator.semantic = Some(word),
            }
        }
        if self.peek() == sym::LESS {
            self.check.warn(Warning::EffectsSyntax, self.here(), "the annotations of effects are ignored");
            self.skip_effect_annotations()?;
        }
        Ok(())
    }

    pub(super) fn skip_effect_annotations(&mut self) -> Result<()> {
        while !self.eat(sym::GREATER) {
            self.skip_balanced()?;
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
            Err(_) if text.len() == 1 || matches!(prefix, "ps" | "vs" | "gs" | "hs" | "ds" | "cs") => {
                Ok((prefix.to_owned(), 0, span))
            }
            Err(_) => fail!(span, Syntax, "expected a register such as `t0`, or a space such as `space1`"),
        }
    }

    fn register(&mut self, declarator: &mut Declarator) -> Result<()> {
        self.expect(sym::OPEN_PAREN)?;
        let mut register = Register { class: None, number: 0, space: None, span: self.here() };
        let (mut applies, mut is_constant) = (true, false);
        self.separated(sym::CLOSE_PAREN, |this| {
            let (prefix, number, span) = this.numbered_name()?;
            match prefix.parse().ok().and_then(ResourceClass::of_register_letter) {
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
                    register.class = class;
                    register.number = number.saturating_add(this.register_step()?);
                }
            }
            Ok(())
        })?;
        match (applies, is_constant) {
            (true, true) => declarator.annotate().constant_offset = Some(register.number.saturating_mul(ROW_BYTES)),
            (true, false) => declarator.annotate().registers.push(register),
            (false, _) => {}
        }
        Ok(())
    }

    /// The `[2]` of `t1[2]`, if one comes next.
    fn register_step(&mut self) -> Result<u32> {
        if !self.eat(sym::OPEN_BRACKET) {
            return Ok(0);
        }
        let step = self.assignment()?;
        self.expect(sym::CLOSE_BRACKET)?;
        if self.check.ty(step).numeric().is_some_and(|numeric| numeric.scalar.is_float()) {
            self.check.warn(
                Warning::DxcFault,
                self.check.span(step),
                "as in DXC, an offset that is no integer is ignored",
            );
            return Ok(0);
        }
        self.check.integer_in(step, "an offset", 0..=u32::MAX)
    }

    fn packed_offset(&mut self) -> Result<u32> {
        self.expect(sym::OPEN_PAREN)?;
        let start = self.here();
        let row = self.numbered_name()?;
        let component = if self.eat(sym::DOT) { Some(self.name()?.0) } else { None };
        let component = component.map_or(Some(0), |name| {
            [["x", "r"], ["y", "g"], ["z", "b"], ["w", "a"]]
                .iter()
                .position(|names| names.contains(&self.check.text(name)))
        });
        let (Some(component), "c") = (component, &*row.0) else {
            fail!(self.since(start), Syntax, "expected an offset such as `c1` or `c1.y`")
        };
        self.expect(sym::CLOSE_PAREN)?;
        Ok(row.1.saturating_mul(ROW_BYTES).saturating_add(component as u32 * 4))
    }
}
