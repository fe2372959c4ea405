//! Ray queries and hit objects. Each is known by how it came about, and answers questions with a function of that.

use dixel_spec::ops::{Attribute, DxOp};

use super::Call;
use crate::{
    machine::{Machine, Result, unsupported},
    number::Number,
    value::Value,
    world::Format,
};

impl Call<'_> {
    fn without_first(&self) -> Self {
        Self { operands: &self.operands[1..], values: self.values[1..].to_vec(), ..*self }
    }
}

impl Machine<'_> {
    /// `None` if the operation is of another kind, or is an event or a question like any other.
    pub(super) fn ray_operation(&mut self, op: DxOp, call: &Call) -> Result<Option<Value>> {
        let value = match op {
            DxOp::AllocateRayQuery | DxOp::AllocateRayQuery2 => {
                let query_flags = if op == DxOp::AllocateRayQuery { 0 } else { call.constant(1)? };
                let state = self.world.random((call.constant(0)?, query_flags));
                self.thread.invocation.queries.push(state);
                Number::new(32, self.thread.invocation.queries.len() as u64 - 1).into()
            }
            DxOp::HitObjectMakeMiss | DxOp::HitObjectMakeNop | DxOp::HitObjectSetShaderTableIndex => {
                self.digest(op, call, 0).into_hit_object().into()
            }
            DxOp::HitObjectFromRayQuery | DxOp::HitObjectFromRayQueryWithAttrs => self.hit_of_query(op, call)?,
            DxOp::HitObjectAttributes => {
                let Some(result) = self.program.module.type_of(call.operands[1]).pointee() else {
                    return unsupported("attributes that are no struct");
                };
                let attributes = self.opaque(op, &Call { result, values: call.values.clone(), ..*call }, 0);
                self.store(call.values[1].pointer()?, &attributes);
                Value::Nothing
            }
            _ if op.info().class.name().starts_with("rayQuery_") => self.ray_query(op, call)?,
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    /// Compilers may make their queries in any order, so one is known by what has been done to it.
    fn state_of_query(&self, call: &Call) -> Result<u64> {
        let state = self.thread.invocation.queries.get(call.constant(0)? as usize);
        state.map_or_else(|| unsupported("an unknown query"), |&state| Ok(state))
    }

    fn ray_query(&mut self, op: DxOp, call: &Call) -> Result<Value> {
        let (state, rest) = (self.state_of_query(call)?, call.without_first());
        if op.info().attribute == Attribute::ReadOnly {
            // Which kind of hit it is decides most of what a shader does next.
            let kinds = match op {
                DxOp::QueryCommittedStatus => 3,
                DxOp::QueryCandidateType => 2,
                _ => return Ok(self.opaque(op, &rest, state)),
            };
            return Ok(Number::new(32, self.world.random((op, state)) % kinds).into());
        }
        self.thread.invocation.queries[call.constant(0)? as usize] =
            self.world.random((state, self.effects.events.len()));
        self.event(&format!("{} of query {state:x}", op.name()), &rest)
    }

    fn hit_of_query(&mut self, op: DxOp, call: &Call) -> Result<Value> {
        let (module, layouts) = (self.program.module, &self.program.layouts);
        let mut digest = self.digest(op, &call.without_first(), self.state_of_query(call)?);
        if let Some(ty) = call.operands.get(2).and_then(|&attributes| module.type_of(attributes).pointee()) {
            let mut scalars = Vec::new();
            self.load(call.values[2].pointer()?, ty).flatten(&mut scalars);
            for (scalar, (_, format)) in scalars.iter().zip(layouts.leaves(module, ty)) {
                digest.add_number(scalar.number()?, matches!(format, Some(Format::Float(_))), self.world);
            }
        }
        Ok(digest.into_hit_object().into())
    }
}
