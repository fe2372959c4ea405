use super::{Builder, optional};
use crate::{Result, Type, Value, op::Op};

/// Hit objects, which part a ray's search from its shading so that threads can be [reordered](Self::reorder_thread).
impl Builder {
    /// As [`Self::trace_ray`], but it gives a hit object in place of running a closest-hit or miss shader.
    #[allow(clippy::too_many_arguments, reason = "the operands are DXIL's")]
    pub fn trace_hit(
        &mut self,
        scene: Value,
        flags: impl Into<Value>,
        mask: impl Into<Value>,
        hit_group_offset: impl Into<Value>,
        hit_group_stride: impl Into<Value>,
        miss_index: impl Into<Value>,
        origin: Value,
        t_min: impl Into<Value>,
        direction: Value,
        t_max: impl Into<Value>,
        payload: Value,
    ) -> Result<Value> {
        let search =
            [scene, flags.into(), mask.into(), hit_group_offset.into(), hit_group_stride.into(), miss_index.into()];
        let ray = [origin, t_min.into(), direction, t_max.into(), payload];
        self.push_all(Op::TraceHit, Type::VOID, search.into_iter().chain(ray))
    }

    /// The hit that a query has committed. A procedural one takes its kind, and a pointer to a local struct of attributes.
    pub fn hit_from_query(&mut self, query: Value, procedural: Option<(Value, Value)>) -> Result<Value> {
        let (kind, attributes) = procedural.unzip();
        self.push(Op::HitFromQuery, Type::VOID, &[query, optional(kind), optional(attributes)])
    }

    /// Runs a hit object's closest-hit or miss shader on a pointer to a local struct.
    pub fn invoke_hit(&mut self, hit: Value, payload: Value) -> Result<()> {
        self.effect(Op::InvokeHit, &[hit, payload])
    }

    /// Writes a hit object's attributes through a pointer to a local struct.
    pub fn hit_object_attributes(&mut self, hit: Value, attributes: Value) -> Result<()> {
        self.effect(Op::HitAttributes, &[hit, attributes])
    }
}
