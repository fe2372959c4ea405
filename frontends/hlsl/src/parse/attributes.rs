//! Attributes in square brackets.

use super::Parser;
use crate::{
    report::{Diagnostic, Result, Warning, fail, require},
    symbol::sym,
    token::Kind,
    tree::{Argument, Attribute},
    types::{Scalar, Ty},
    vulkan::{self, Holder, Stated},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Declaration,
    Statement,
}

/// Each name in lower case, what it belongs before, and the fewest and most arguments.
const KNOWN: &[(&str, Subject, usize, usize)] = {
    use Subject::*;
    &[
        ("unroll", Statement, 0, 1),
        ("loop", Statement, 0, 0),
        ("fastopt", Statement, 0, 0),
        ("allow_uav_condition", Statement, 0, 0),
        ("branch", Statement, 0, 0),
        ("flatten", Statement, 0, 0),
        ("forcecase", Statement, 0, 0),
        ("call", Statement, 0, 0),
        ("numthreads", Declaration, 3, 3),
        ("shader", Declaration, 1, 1),
        ("rootsignature", Declaration, 1, 1),
        ("earlydepthstencil", Declaration, 0, 0),
        ("wavesize", Declaration, 1, 3),
        ("waveopsincludehelperlanes", Declaration, 0, 0),
        ("maxvertexcount", Declaration, 1, 1),
        ("instance", Declaration, 1, 1),
        ("domain", Declaration, 1, 1),
        ("partitioning", Declaration, 1, 1),
        ("outputtopology", Declaration, 1, 1),
        ("outputcontrolpoints", Declaration, 1, 1),
        ("patchconstantfunc", Declaration, 1, 1),
        ("maxtessfactor", Declaration, 1, 1),
        ("noinline", Declaration, 0, 0),
        ("raypayload", Declaration, 0, 0),
        ("clipplanes", Declaration, 1, 6),
        ("nodelaunch", Declaration, 1, 1),
        ("nodeisprogramentry", Declaration, 0, 0),
        ("nodeid", Declaration, 1, 2),
        ("nodelocalrootargumentstableindex", Declaration, 1, 1),
        ("nodeshareinputof", Declaration, 1, 2),
        ("nodedispatchgrid", Declaration, 3, 3),
        ("nodemaxdispatchgrid", Declaration, 3, 3),
        ("nodemaxrecursiondepth", Declaration, 1, 1),
        ("nodetrackrwinputsharing", Declaration, 0, 0),
        ("nodearraysize", Declaration, 1, 1),
        ("maxrecords", Declaration, 1, 1),
        ("maxrecordssharedwith", Declaration, 1, 1),
        ("allowsparsenodes", Declaration, 0, 0),
        ("unboundedsparsenodes", Declaration, 0, 0),
    ]
};

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self, subject: Subject) -> Result<Vec<Attribute>> {
        if self.peek() == sym::OPEN_BRACKET { self.some_attributes(subject) } else { Ok(Vec::new()) }
    }

    fn some_attributes(&mut self, subject: Subject) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        self.double_attributes(&mut attributes)?;
        while self.eat(sym::OPEN_BRACKET) {
            attributes
                .extend(self.separated(sym::CLOSE_BRACKET, |this| this.attribute(subject))?.into_iter().flatten());
            self.double_attributes(&mut attributes)?;
        }
        if subject == Subject::Statement {
            self.stated(&attributes, Holder::Other)?;
        }
        Ok(attributes)
    }

    /// Those in double brackets. Only Vulkan's mean anything, and only if that is the target.
    #[inline]
    pub(super) fn double_attributes(&mut self, attributes: &mut Vec<Attribute>) -> Result<()> {
        while self.peek() == sym::OPEN_BRACKET && self.token(1).symbol == sym::OPEN_BRACKET {
            if self.check.target.vulkan().is_none() {
                self.skip_balanced()?;
                continue;
            }
            self.advance();
            self.advance();
            attributes.extend(self.separated(sym::CLOSE_BRACKET, Self::vulkan_attribute)?.into_iter().flatten());
            self.expect(sym::CLOSE_BRACKET)?;
        }
        Ok(())
    }

    fn vulkan_attribute(&mut self) -> Result<Option<Attribute>> {
        let start = self.here();
        let mut name = String::new();
        while self.token(0).kind == Kind::Name || self.peek() == sym::SCOPE {
            let word = self.advance();
            name += self.check.text(word);
        }
        let Some(signature) = vulkan::signature_of(&name) else {
            if name.starts_with("vk::") || name.starts_with("spv::") {
                let error = Diagnostic::new(format_args!("dixel does not have the attribute `{name}`"));
                return Err(error.at(self.since(start)).unsupported());
            }
            return self.skip_attribute_arguments().map(|()| None);
        };
        let argument = |this: &mut Self| this.attribute_argument(signature.name);
        let arguments =
            if self.eat(sym::OPEN_PAREN) { self.separated(sym::CLOSE_PAREN, argument)? } else { Vec::new() };
        let span = self.since(start);
        require!(
            signature.arguments.contains(&arguments.len()),
            span,
            "`{name}` cannot take {} arguments",
            arguments.len()
        );
        Ok(Some(Attribute { name: signature.name, arguments, span }))
    }

    /// What some attributes say for Vulkan. Each of them must suit what they stand before.
    #[inline]
    pub(super) fn stated(&self, attributes: &[Attribute], holder: Holder) -> Result<Option<Box<Stated>>> {
        if attributes.is_empty() || self.check.target.vulkan().is_none() {
            return Ok(None);
        }
        for Attribute { name, span, .. } in attributes {
            if vulkan::signature_of(name).is_some_and(|signature| !signature.holders.contains(&holder)) {
                fail!(*span, "`{name}` has no meaning here");
            }
        }
        Ok(Stated::of(attributes)?)
    }

    fn skip_attribute_arguments(&mut self) -> Result<()> {
        if self.peek() == sym::OPEN_PAREN { self.skip_balanced() } else { Ok(()) }
    }

    fn attribute_argument(&mut self, attribute: &str) -> Result<Argument> {
        match attribute {
            "maxrecordssharedwith" => self.name().map(|(name, _)| Argument::Text(self.check.text(name).to_owned())),
            "clipplanes" => {
                let body = self.check.suspend();
                let plane = self.assignment().and_then(|plane| self.check.coerce(plane, Ty::vector(Scalar::Float, 4)));
                let uses = self.check.resume(body);
                Ok(Argument::Computed(plane?, uses))
            }
            _ => self.assignment().and_then(|value| self.check.argument(value)),
        }
    }

    fn attribute(&mut self, subject: Subject) -> Result<Option<Attribute>> {
        if self.token(0).kind != Kind::Name {
            return Err(self.unexpected("an attribute"));
        }
        let (span, word) = (self.here(), self.advance());
        let text = self.check.text(word).to_ascii_lowercase();
        let known = KNOWN.iter().find(|known| known.0 == text);
        let Some(&(name, _, fewest, most)) = known.filter(|known| known.1 == subject) else {
            let (warning, problem) = match known {
                Some(_) => (Warning::IgnoredAttributes, "has no meaning here"),
                None => (Warning::UnknownAttributes, "is unknown"),
            };
            self.check.warn(warning, span, format_args!("the attribute `{text}` {problem}, and is ignored"));
            return self.skip_attribute_arguments().map(|()| None);
        };
        let argument = |this: &mut Self| this.attribute_argument(name);
        let arguments =
            if self.eat(sym::OPEN_PAREN) { self.separated(sym::CLOSE_PAREN, argument)? } else { Vec::new() };
        let span = self.since(span);
        require!(
            (fewest..=most).contains(&arguments.len()),
            span,
            "`{name}` cannot take {} arguments",
            arguments.len()
        );
        Ok(Some(Attribute { name, arguments, span }))
    }
}
