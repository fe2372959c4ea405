//! The access qualifiers of a ray payload's members.

use dixel_spec::{
    Coded,
    payload::{PayloadAccess, PayloadStage, PayloadUse},
};

use super::Parser;
use crate::{
    check::Declarator,
    report::{Result, fail, require},
    symbol::sym,
    token::Kind,
};

/// Whether one stage can see what another has written.
fn precedes(writer: PayloadStage, reader: PayloadStage) -> bool {
    matches!(writer, PayloadStage::Caller | PayloadStage::AnyHit) || reader == PayloadStage::Caller
}

impl Parser<'_> {
    /// What `: read` or `: write` says, if that comes next.
    pub(super) fn next_payload_use(&self) -> Option<PayloadUse> {
        let is_annotation = self.peek() == sym::COLON && self.token(1).kind == Kind::Name;
        is_annotation.then(|| PayloadUse::from_name(self.check.text(self.token(1).symbol)))?
    }

    /// A member's qualifiers, if it has any, and the annotations among them.
    pub(super) fn payload_access(&mut self, member: &mut Declarator) -> Result<Option<PayloadAccess>> {
        let mut access = None;
        while let Some(usage) = self.next_payload_use() {
            self.advance();
            let (span, access) = (self.here(), access.get_or_insert(PayloadAccess::default()));
            self.advance();
            self.expect(sym::OPEN_PAREN)?;
            let stages = self.separated(sym::CLOSE_PAREN, Self::payload_stage)?;
            let is_repeated = !stages.is_empty() && access.stages(usage).next().is_some();
            require!(!is_repeated, span, "a member has only one `{usage}` qualifier");
            stages.into_iter().for_each(|stage| access.allow(usage, stage));
            self.annotations(member)?;
        }
        access.map_or(Ok(()), |access| self.check_payload_access(member, access)).map(|()| access)
    }

    fn payload_stage(&mut self) -> Result<PayloadStage> {
        let (name, span) = self.name()?;
        match PayloadStage::from_name(self.check.text(name)) {
            Some(stage) => Ok(stage),
            None => fail!(span, Syntax, "expected `caller`, `anyhit`, `closesthit` or `miss`"),
        }
    }

    fn check_payload_access(&self, member: &Declarator, access: PayloadAccess) -> Result<()> {
        let (name, span) = (self.check.text(member.name), member.span);
        for writer in access.stages(PayloadUse::Write) {
            let is_consumed = access.stages(PayloadUse::Read).any(|reader| precedes(writer, reader));
            require!(is_consumed, span, "`{name}` is qualified `write({writer})`, but no later stage reads it");
        }
        for reader in access.stages(PayloadUse::Read) {
            let is_produced = access.stages(PayloadUse::Write).any(|writer| precedes(writer, reader));
            require!(is_produced, span, "`{name}` is qualified `read({reader})`, but no earlier stage writes it");
        }
        Ok(())
    }
}
