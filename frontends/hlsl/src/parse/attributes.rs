//! Attributes in square brackets.

use super::Parser;
use crate::{
    report::{Result, Warning, require},
    symbol::sym,
    token::Kind,
    tree::{Argument, Attribute},
    types::{Scalar, Ty},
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
        self.skip_foreign_attributes()?;
        while self.eat(sym::OPEN_BRACKET) {
            attributes
                .extend(self.separated(sym::CLOSE_BRACKET, |this| this.attribute(subject))?.into_iter().flatten());
            self.skip_foreign_attributes()?;
        }
        Ok(attributes)
    }

    /// Those in double brackets, such as `[[vk::binding(0)]]`, are for other targets.
    #[inline]
    pub(super) fn skip_foreign_attributes(&mut self) -> Result<()> {
        while self.peek() == sym::OPEN_BRACKET && self.token(1).symbol == sym::OPEN_BRACKET {
            self.skip_balanced()?;
        }
        Ok(())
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
