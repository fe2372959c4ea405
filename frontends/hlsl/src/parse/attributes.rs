//! Attributes in square brackets.

use super::Parser;
use crate::{
    report::{Result, Warning, require},
    symbol::sym,
    token::Kind,
    tree::Attribute,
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
    ]
};

const OF_NODE_PARAMETERS: [&str; 4] =
    ["maxrecords", "maxrecordssharedwith", "allowsparsenodes", "unboundedsparsenodes"];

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

    fn attribute(&mut self, subject: Subject) -> Result<Option<Attribute>> {
        if self.token(0).kind != Kind::Name {
            return Err(self.unexpected("an attribute"));
        }
        let (span, word) = (self.here(), self.advance());
        let text = self.check.text(word).to_ascii_lowercase();
        // These matter only to an entry point that is refused for them, or for being a node.
        if text == "clipplanes" || text.starts_with("node") || OF_NODE_PARAMETERS.contains(&&*text) {
            self.skip_attribute_arguments()?;
            return Ok((text == "clipplanes").then(|| Attribute { name: "clipplanes", arguments: Vec::new(), span }));
        }
        let known = KNOWN.iter().find(|known| known.0 == text);
        let Some(&(name, _, fewest, most)) = known.filter(|known| known.1 == subject) else {
            let (warning, problem) = match known {
                Some(_) => (Warning::IgnoredAttributes, "has no meaning here"),
                None => (Warning::UnknownAttributes, "is unknown"),
            };
            self.check.warn(warning, span, format_args!("the attribute `{text}` {problem}, and is ignored"));
            return self.skip_attribute_arguments().map(|()| None);
        };
        let argument = |this: &mut Self| this.assignment().and_then(|value| this.check.argument(value));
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
