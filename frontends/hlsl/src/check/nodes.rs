//! The inputs, outputs and records of a work graph's nodes.

use dixel_spec::node::{IoFlags, IoKind};

use super::Checker;
use crate::{
    constant::Constant,
    report::{Result, fail, require},
    token::Span,
    tree::{ExprId, ExprKind},
    types::{Object, ObjectKind, Ty},
};

pub fn has_writable_records(kind: IoKind) -> bool {
    kind.flags().contains(IoFlags::READ_WRITE) && !kind.flags().contains(IoFlags::ARRAY)
}

impl Checker<'_> {
    fn record_type(&self, node: ExprId) -> Ty {
        self.program.types.as_object(self.ty(node)).map_or(Ty::Void, |object| object.element)
    }

    /// The type of another kind for the records that `node` has.
    pub(super) fn with_same_record(&mut self, node: ExprId, kind: IoKind) -> Ty {
        let record = self.record_type(node);
        self.program.types.object(Object::new(ObjectKind::Node(kind), record))
    }

    /// `records.Get(index)`, which names the record and does not copy it.
    pub(super) fn record(&mut self, records: ExprId, index: Option<ExprId>, span: Span) -> ExprId {
        let index = index.unwrap_or_else(|| self.constant(Constant::Integer(0), Ty::UINT, span));
        self.add(ExprKind::Index(records, index), self.record_type(records), span)
    }

    /// `whole[index]`: one of several records, or one output of an array.
    pub(super) fn node_element(&mut self, whole: ExprId, kind: IoKind, index: ExprId, span: Span) -> Result<ExprId> {
        use IoKind::*;
        let element = match kind {
            GroupInput | RwGroupInput | ThreadOutputRecords | GroupOutputRecords => self.record_type(whole),
            OutputArray => self.with_same_record(whole, Output),
            EmptyOutputArray => self.with_same_record(whole, EmptyOutput),
            _ => fail!(span, "{} cannot be indexed", self.quoted(self.ty(whole))),
        };
        let index = self.coerce(index, Ty::UINT)?;
        Ok(self.add(ExprKind::Index(whole, index), element, span))
    }

    pub(super) fn check_tracks_sharing(&self, input: ExprId, span: Span) -> Result<()> {
        let record = self.record_type(input);
        let name = self.quoted(record);
        require!(self.program.types.tracks_sharing(record), span, "this needs `[NodeTrackRWInputSharing]` on {name}");
        Ok(())
    }
}
