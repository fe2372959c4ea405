//! Tracing rays: with shaders, with ray queries and with hit objects.

use dixel_ir::{Result, Value, bail, op::Op};

use super::{Converter, expressions::NOTHING};
use crate::{
    builtin::{Action, Method},
    tree::ExprId,
    types::{Object, ObjectKind},
};

impl Converter<'_> {
    /// What the declaration of a ray query or a hit object gives.
    pub(super) fn new_object(&mut self, object: Object) -> Result<Value> {
        match (object.kind, u32::from(object.query_flags)) {
            (ObjectKind::HitObject, _) => self.b.nop_hit(),
            (_, 0) => self.b.ray_query(object.number),
            (_, query_flags) => self.b.ray_query_with(object.number, query_flags),
        }
    }

    pub(super) fn ray_intrinsic(&mut self, action: Action, arguments: &[ExprId]) -> Result<Value> {
        match (action, arguments) {
            (Action::TraceRay | Action::TraceHit, &[scene, ref numbers @ .., ray, payload]) => {
                let (scene, numbers, ray) = (self.handle(scene)?, self.values(numbers)?, self.ray(ray)?);
                let op = if action == Action::TraceRay { Op::TraceRay } else { Op::TraceHit };
                self.check_traced_payload(payload)?;
                self.with_payload(payload, true, |this, payload| {
                    this.op(op, &[&[scene], &*numbers, &ray, &[payload]].concat())
                })
            }
            (Action::ReportHit | Action::CallShader, &[ref numbers @ .., data]) => {
                let (numbers, is_call) = (self.values(numbers)?, action == Action::CallShader);
                let op = if is_call { Op::CallShader } else { Op::ReportHit };
                self.with_payload(data, is_call, |this, data| this.op(op, &[&*numbers, &[data]].concat()))
            }
            (Action::MissHit, &[flags, index, ray]) => {
                let (numbers, ray) = (self.values(&[flags, index])?, self.ray(ray)?);
                self.op(Op::MissHit, &[&*numbers, &ray].concat())
            }
            (Action::HitFromQuery, &[query]) => {
                let query = self.values(&[query])?[0];
                self.b.hit_from_query(query, None)
            }
            (Action::HitFromQuery, &[query, kind, attributes]) => {
                let operands = self.values(&[query, kind])?;
                self.with_payload(attributes, false, |this, attributes| {
                    this.b.hit_from_query(operands[0], Some((operands[1], attributes)))
                })
            }
            (Action::InvokeHit, &[hit, payload]) => {
                let hit = self.values(&[hit])?[0];
                self.check_traced_payload(payload)?;
                self.with_payload(payload, true, |this, payload| this.op(Op::InvokeHit, &[hit, payload]))
            }
            _ => {
                let operands = match *self.values(arguments)? {
                    [hit] => [hit, 0u32.into(), 0u32.into()],
                    [hint, bits] => [self.b.nop_hit()?, hint, bits],
                    [hit, hint, bits] => [hit, hint, bits],
                    _ => bail!("this intrinsic cannot take these arguments"),
                };
                self.op(Op::ReorderThread, &operands)
            }
        }
    }

    /// A `RayDesc`'s origin, start, direction and end.
    fn ray(&mut self, ray: ExprId) -> Result<[Value; 4]> {
        let ray = self.values(&[ray])?[0];
        Ok([self.b.extract(ray, 0)?, self.b.extract(ray, 1)?, self.b.extract(ray, 2)?, self.b.extract(ray, 3)?])
    }

    pub(super) fn trace_inline(&mut self, query: Value, [scene, flags, mask, ray]: [ExprId; 4]) -> Result<Value> {
        let span = self.span;
        let (scene, numbers, ray) = (self.handle(scene)?, self.values(&[flags, mask])?, self.ray(ray)?);
        self.at(span);
        self.op(Op::QueryTrace, &[&[query, scene], &*numbers, &ray].concat())
    }

    /// A method that changes its hit object or its argument.
    pub(super) fn writing_hit_method(&mut self, method: Method, object: ExprId, argument: ExprId) -> Result<Value> {
        if method == Method::HitAttributes {
            let hit = self.values(&[object])?[0];
            return self
                .with_payload(argument, true, |this, attributes| this.op(Op::HitAttributes, &[hit, attributes]));
        }
        let span = self.span;
        let place = self.place(object)?;
        self.at(span);
        let index = self.values(&[argument])?[0];
        let old = self.load(&place)?;
        let new = self.b.hit_with_shader_index(old, index)?;
        self.store(&place, new).map(|()| NOTHING)
    }
}
