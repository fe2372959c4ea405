//! Ray-tracing pipelines and ray queries.

use dixel_ir::{Result, Type, Value, bail, op::Op as Ir};
use spirv::{
    Decoration,
    Op::{self, *},
    StorageClass,
};

use crate::{
    binary::{Id, Inst},
    ending::Ending,
    pointers::Root,
    reader::Reader,
};

pub fn is_one(op: Op) -> bool {
    property(op).is_some()
        || (RayQueryInitializeKHR as u32..=RayQueryProceedKHR as u32).contains(&(op as u32))
        || matches!(
            op,
            TraceRayKHR
                | TraceNV
                | ExecuteCallableKHR
                | ExecuteCallableNV
                | ReportIntersectionKHR
                | IgnoreIntersectionNV
                | TerminateRayNV
        )
}

/// The operation for the candidate, and that for the committed hit.
fn property(op: Op) -> Option<[Ir; 2]> {
    Some(match op {
        RayQueryProceedKHR => [Ir::QueryProceed; 2],
        RayQueryGetRayTMinKHR => [Ir::QueryTMin; 2],
        RayQueryGetRayFlagsKHR => [Ir::QueryFlags; 2],
        RayQueryGetWorldRayOriginKHR => [Ir::QueryOrigin; 2],
        RayQueryGetWorldRayDirectionKHR => [Ir::QueryDirection; 2],
        RayQueryGetIntersectionCandidateAABBOpaqueKHR => [Ir::CandidateNonOpaque; 2],
        RayQueryGetIntersectionTypeKHR => [Ir::CandidateType, Ir::CommittedStatus],
        RayQueryGetIntersectionTKHR => [Ir::CandidateT, Ir::CommittedT],
        RayQueryGetIntersectionInstanceCustomIndexKHR => [Ir::CandidateInstanceId, Ir::CommittedInstanceId],
        RayQueryGetIntersectionInstanceIdKHR => [Ir::CandidateInstanceIndex, Ir::CommittedInstanceIndex],
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            [Ir::CandidateHitGroupOffset, Ir::CommittedHitGroupOffset]
        }
        RayQueryGetIntersectionGeometryIndexKHR => [Ir::CandidateGeometryIndex, Ir::CommittedGeometryIndex],
        RayQueryGetIntersectionPrimitiveIndexKHR => [Ir::CandidatePrimitiveIndex, Ir::CommittedPrimitiveIndex],
        RayQueryGetIntersectionBarycentricsKHR => [Ir::CandidateBarycentrics, Ir::CommittedBarycentrics],
        RayQueryGetIntersectionFrontFaceKHR => [Ir::CandidateFrontFace, Ir::CommittedFrontFace],
        RayQueryGetIntersectionObjectRayDirectionKHR => [Ir::CandidateObjectDirection, Ir::CommittedObjectDirection],
        RayQueryGetIntersectionObjectRayOriginKHR => [Ir::CandidateObjectOrigin, Ir::CommittedObjectOrigin],
        RayQueryGetIntersectionObjectToWorldKHR => [Ir::CandidateObjectToWorld, Ir::CommittedObjectToWorld],
        RayQueryGetIntersectionWorldToObjectKHR => [Ir::CandidateWorldToObject, Ir::CommittedWorldToObject],
        _ => return None,
    })
}

impl Reader<'_> {
    fn ray_query(&mut self, id: Id) -> Result<Value> {
        self.pointer(id).and_then(|pointer| self.read(&pointer))
    }

    pub(super) fn ray_value(&mut self, inst: &Inst) -> Result<Value> {
        let Some(operations) = property(inst.op) else {
            let (distance, kind) = (self.operand(inst, 2)?, self.word(inst.id(3)?)?);
            let is_attributes =
                |&id: &Id| self.module.variable(id).is_ok_and(|it| it.class == StorageClass::HitAttributeKHR);
            let attributes = match self.shader.mentioned.iter().copied().find(is_attributes) {
                Some(id) => self.record(id)?,
                None => self.empty_record(StorageClass::HitAttributeKHR)?,
            };
            return self.b.report_hit(distance, kind, attributes);
        };
        let is_committed = inst.ids(3).next().map_or(Ok(0), |id| self.module.integer(id))? != 0;
        let query = self.ray_query(inst.id(2)?)?;
        let value = self.b.push(operations[usize::from(is_committed)], Type::VOID, &[query])?;
        let value = if inst.op == RayQueryGetIntersectionCandidateAABBOpaqueKHR { self.b.not(value)? } else { value };
        self.fitted(value, self.module.number(inst.id(0)?)?)
    }

    pub(super) fn ray_effect(&mut self, inst: &Inst) -> Result<()> {
        let values = |it: &mut Self, positions: std::ops::Range<usize>| {
            positions.map(|at| it.operand(inst, at)).collect::<Result<Vec<_>>>()
        };
        let (op, operands) = match inst.op {
            IgnoreIntersectionNV => return self.end_shader(Ending::IgnoreHit),
            TerminateRayNV => return self.end_shader(Ending::AcceptHit),
            TraceRayKHR | TraceNV => {
                let payload = self.payload(inst.id(10)?, StorageClass::RayPayloadKHR)?;
                (Ir::TraceRay, [vec![self.scene(inst.id(0)?)?], values(self, 1..10)?, vec![payload]].concat())
            }
            ExecuteCallableKHR | ExecuteCallableNV => (
                Ir::CallShader,
                vec![self.operand(inst, 0)?, self.payload(inst.id(1)?, StorageClass::CallableDataKHR)?],
            ),
            RayQueryInitializeKHR => (
                Ir::QueryTrace,
                [vec![self.ray_query(inst.id(0)?)?, self.scene(inst.id(1)?)?], values(self, 2..8)?].concat(),
            ),
            RayQueryTerminateKHR => (Ir::QueryAbort, vec![self.ray_query(inst.id(0)?)?]),
            RayQueryConfirmIntersectionKHR => (Ir::QueryCommitTriangle, vec![self.ray_query(inst.id(0)?)?]),
            RayQueryGenerateIntersectionKHR => {
                (Ir::QueryCommitProcedural, vec![self.ray_query(inst.id(0)?)?, self.operand(inst, 1)?])
            }
            op => bail!("Op{op:?} has no result"),
        };
        self.b.push(op, Type::VOID, &operands).map(drop)
    }

    /// A variable, or in NVIDIA's form the constant that is its location.
    fn payload(&mut self, id: Id, class: StorageClass) -> Result<Value> {
        let module = self.module;
        let Ok(location) = module.integer(id) else {
            let Root::Global(variable) = self.pointer(id)?.root else { bail!("a payload is a global variable") };
            return self.record(variable);
        };
        let is_there = |&id: &Id| module.decoration(id, None, Decoration::Location).unwrap_or(0) == location;
        let is_of = |id: Id, class| module.variable(id).is_ok_and(|variable| variable.class == class);
        let incoming = if class == StorageClass::RayPayloadKHR {
            StorageClass::IncomingRayPayloadKHR
        } else {
            StorageClass::IncomingCallableDataKHR
        };
        let found = [class, incoming]
            .into_iter()
            .find_map(|class| module.variables.iter().map(|it| it.id).filter(is_there).find(|&id| is_of(id, class)));
        let Some(variable) = found else { bail!("there is no payload at location {location}") };
        self.record(variable)
    }
}
