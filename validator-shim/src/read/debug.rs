//! Debug information: its nodes, the places of instructions, and the calls that take metadata.

use dixel_spec::{
    bitcode::{inst, metadata},
    debug::{Node, SAME_LOCATION, named},
};

use super::{Reader, metadata::metadata_id, too_short};
use crate::{
    bitstream::{Result, bail, ensure},
    module::{DebugCall, Def, InstId, Location, Metadata, MetadataId, Module, Span, Type, ValueId},
};

/// What the debug information of one body needs to remember.
pub(super) struct Body {
    /// The values that its own metadata names, whose ids follow the module's.
    locals: Vec<ValueId>,
    last_location: Option<Location>,
    /// Where its calls start among the module's.
    pub first_call: usize,
    pub may_have_calls: bool,
}

impl Body {
    pub fn new(module: &Module) -> Self {
        let may_have_calls = module.named(named::UNITS).is_some();
        Self { locals: Vec::new(), last_location: None, first_call: module.debug_calls.len(), may_have_calls }
    }
}

impl Reader<'_> {
    pub(super) fn debug_node(&mut self, code: u32) -> Result<Metadata> {
        let (kind, [is_distinct]) = (Node::from_code(code), self.fields()?);
        let is_whole = kind.is_none_or(|kind| self.record.len() > kind.fields().len());
        ensure!(is_whole, "a node of debug information lacks fields");
        let numbers = Span::append(&mut self.module.numbers, self.record[1..].iter().copied());
        Ok(Metadata::Debug { kind, numbers, is_distinct: is_distinct & 1 != 0 })
    }

    pub(super) fn local_metadata(&mut self, body: &mut Body) -> Result<()> {
        while let Some(code) = self.next_record()? {
            ensure!(code == metadata::VALUE, "record {code} is no metadata of a function");
            let [ty, number] = self.fields()?;
            body.locals.push(self.expect(self.value_id(number), self.ty(ty)?)?);
        }
        Ok(())
    }

    /// It belongs to the last instruction or call.
    pub(super) fn location(&mut self, code: u32, record: &[u64], body: &mut Body, first_inst: usize) -> Result<()> {
        if code != SAME_LOCATION {
            let &[line, column, scope, inlined_at] = record.first_chunk().ok_or_else(too_short)?;
            let (line, column, inlined_at) = (line as u32, column as u32, inlined_at.checked_sub(1).map(metadata_id));
            body.last_location =
                scope.checked_sub(1).map(|scope| Location { line, column, scope: metadata_id(scope), inlined_at });
        }
        let (count, module) = (self.module.insts.len(), &mut self.module);
        match module.debug_calls[body.first_call..].last_mut() {
            Some(call) if call.before.index() == count => call.location = body.last_location,
            _ => {
                ensure!(count > first_inst, "a place comes before any instruction");
                module.locations.resize(count, None);
                module.locations[count - 1] = body.last_location;
            }
        }
        Ok(())
    }

    /// Tells whether the record of a call is one that takes metadata, and then keeps it.
    pub(super) fn debug_call(&mut self, record: &[u64], body: &Body) -> Result<bool> {
        let &[_, convention, ref rest @ ..] = record else { return Ok(false) };
        let skipped = usize::from(convention & u64::from(inst::CALL_EXPLICIT_TYPE) != 0);
        let Some([callee, arguments @ ..]) = rest.get(skipped..) else { return Ok(false) };
        let next = (self.module.values.len() - self.earlier_locals) as u32;
        let number = |distance: u64| u64::from(next.wrapping_sub(distance as u32));
        let callee = self.module.values.get(self.value_id(number(*callee)).index());
        let Some(Def::Function(callee)) = callee.map(|value| value.def) else { return Ok(false) };
        let (_, parameters) = self.module.types.signature(self.module[callee].ty);
        if parameters.first().is_none_or(|&first| self.module[first] != Type::Metadata) {
            return Ok(false);
        }
        let (&[subject, variable, expression] | &[subject, _, variable, expression]) = arguments else {
            bail!("a call with metadata is no `llvm.dbg.value` or `llvm.dbg.declare`")
        };
        ensure!(arguments.len() == parameters.len(), "a call does not have its callee's count of arguments");
        let [subject, variable, expression] = [subject, variable, expression].map(|it| metadata_id(number(it)));
        self.module.debug_calls.push(DebugCall {
            before: InstId::new(self.module.insts.len()),
            callee,
            subject: self.subject(subject, body)?,
            is_address: arguments.len() == 3,
            variable,
            expression,
            location: None,
            layout: None,
        });
        Ok(true)
    }

    fn subject(&self, id: MetadataId, body: &Body) -> Result<Option<ValueId>> {
        let all = &self.module.metadata;
        match (all.get(id.index()), id.index().checked_sub(all.len()).and_then(|index| body.locals.get(index))) {
            (Some(&Metadata::Value(value)), _) | (_, Some(&value)) => Ok(Some(value)),
            (Some(_), _) => Ok(None),
            (None, None) => bail!("a call takes metadata that is not defined"),
        }
    }
}
