//! Ray tracing: with shaders, and with queries.

use dixel_ir::{Result, Scalar, Set, bail, ensure, op::Op as IrOp};
use dixel_legalise::{Operation, Position, Value};
use dixel_spec::triple::Stage;
use spirv::{Capability, Op};

use super::{Emitter, Step};
use crate::{
    builder::{Id, Val},
    descriptors::View,
};

/// Which hit of a query is asked about.
#[derive(Clone, Copy)]
enum Hit {
    Candidate = 0,
    Committed = 1,
}

/// The instruction that asks a query what an operation does, and about which hit.
fn question(op: IrOp) -> Option<(Op, Option<Hit>)> {
    use IrOp::*;
    let (instruction, candidate) = match op {
        QueryProceed => return Some((Op::RayQueryProceedKHR, None)),
        QueryFlags => return Some((Op::RayQueryGetRayFlagsKHR, None)),
        QueryTMin => return Some((Op::RayQueryGetRayTMinKHR, None)),
        QueryOrigin => return Some((Op::RayQueryGetWorldRayOriginKHR, None)),
        QueryDirection => return Some((Op::RayQueryGetWorldRayDirectionKHR, None)),
        CandidateNonOpaque => return Some((Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, None)),
        CandidateType | CommittedStatus => (Op::RayQueryGetIntersectionTypeKHR, CandidateType),
        CandidateT | CommittedT => (Op::RayQueryGetIntersectionTKHR, CandidateT),
        CandidateFrontFace | CommittedFrontFace => (Op::RayQueryGetIntersectionFrontFaceKHR, CandidateFrontFace),
        CandidateBarycentrics | CommittedBarycentrics => {
            (Op::RayQueryGetIntersectionBarycentricsKHR, CandidateBarycentrics)
        }
        CandidateInstanceId | CommittedInstanceId => {
            (Op::RayQueryGetIntersectionInstanceCustomIndexKHR, CandidateInstanceId)
        }
        CandidateInstanceIndex | CommittedInstanceIndex => {
            (Op::RayQueryGetIntersectionInstanceIdKHR, CandidateInstanceIndex)
        }
        CandidateGeometryIndex | CommittedGeometryIndex => {
            (Op::RayQueryGetIntersectionGeometryIndexKHR, CandidateGeometryIndex)
        }
        CandidatePrimitiveIndex | CommittedPrimitiveIndex => {
            (Op::RayQueryGetIntersectionPrimitiveIndexKHR, CandidatePrimitiveIndex)
        }
        CandidateHitGroupOffset | CommittedHitGroupOffset => {
            (Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, CandidateHitGroupOffset)
        }
        CandidateObjectOrigin | CommittedObjectOrigin => {
            (Op::RayQueryGetIntersectionObjectRayOriginKHR, CandidateObjectOrigin)
        }
        CandidateObjectDirection | CommittedObjectDirection => {
            (Op::RayQueryGetIntersectionObjectRayDirectionKHR, CandidateObjectDirection)
        }
        CandidateObjectToWorld | CommittedObjectToWorld => {
            (Op::RayQueryGetIntersectionObjectToWorldKHR, CandidateObjectToWorld)
        }
        CandidateWorldToObject | CommittedWorldToObject => {
            (Op::RayQueryGetIntersectionWorldToObjectKHR, CandidateWorldToObject)
        }
        _ => return None,
    };
    Some((instruction, Some(if op == candidate { Hit::Candidate } else { Hit::Committed })))
}

impl<'a> Emitter<'a, '_> {
    /// The operands in a range, with integers unsigned.
    fn ray_operands(&mut self, step: &Step, range: std::ops::Range<usize>) -> Vec<Id> {
        let gather = |index: usize| {
            let scalar = if step.type_of(index).scalar.is_float() { Scalar::F32 } else { Scalar::U32 };
            self.gather(self.program.scalars_of(step.operands[index]), scalar).id
        };
        range.map(gather).collect()
    }

    fn scene(&mut self, step: &Step, index: usize) -> Result<Id> {
        self.handle(step.resource(index), View::Contents).map(|handle| self.load_handle(handle))
    }

    pub(super) fn ray_operation(&mut self, step: &Step) -> Result<()> {
        use Stage::*;
        let stage = self.shader.stage();
        let may_use = match step.op {
            IrOp::TraceRay => matches!(stage, RayGeneration | ClosestHit | Miss),
            IrOp::CallShader => matches!(stage, RayGeneration | ClosestHit | Miss | Callable),
            IrOp::ReportHit => stage == Intersection,
            _ => stage == AnyHit,
        };
        ensure!(may_use, Stage, "a {stage} shader cannot use `{}`", step.op.name());
        match step.op {
            IrOp::IgnoreHit => self.b.end_block(None, Op::IgnoreIntersectionKHR, &[]),
            IrOp::AcceptHit => self.b.end_block(None, Op::TerminateRayKHR, &[]),
            IrOp::TraceRay => {
                let operands =
                    [vec![self.scene(step, 0)?], self.ray_operands(step, 1..10), vec![self.payload(step)?.id]];
                self.b.effect(Op::TraceRayKHR, &operands.concat());
            }
            IrOp::CallShader => {
                let operands = [self.ray_operands(step, 0..1), vec![self.payload(step)?.id]];
                self.b.effect(Op::ExecuteCallableKHR, &operands.concat());
            }
            _ => {
                self.payload(step)?;
                let operands = self.ray_operands(step, 0..2);
                let ty = self.b.ty(step.ty);
                let id = self.b.fresh(Op::ReportIntersectionKHR, ty, &operands);
                self.define(step, Val { id, ty: step.ty });
            }
        }
        self.b.clobber();
        Ok(())
    }

    /// The one operation that has made a query, whichever way the code has gone since.
    fn origin_of_query(&self, query: Value) -> Result<(Position, &'a Operation)> {
        let program = self.program;
        let mut pending = vec![query];
        let mut seen = Set::default();
        let mut origins = Vec::new();
        while let Some(value) = pending.pop().map(|value| program.resolve(value)) {
            if !value.number().is_some_and(|number| seen.insert(number)) {
                continue;
            }
            match program.choices(value, Position::at(0)) {
                Some(choices) => pending.extend(choices.into_iter().flatten()),
                None => origins.push(program.producer(value)),
            }
        }
        match origins[..] {
            [Some((position, operation, _))] if operation.op == IrOp::RayQuery => Ok((position, operation)),
            [Some((_, operation, _))] if operation.op == IrOp::RayQueryWith => {
                bail!(Unsupported, "the flags of a query itself need an extension of Vulkan that dixel lacks")
            }
            _ => bail!(Unsupported, "in Vulkan a ray query cannot be chosen while the shader runs"),
        }
    }

    pub(super) fn query(&mut self, step: &Step) -> Result<()> {
        self.b.require(Capability::RayQueryKHR);
        let (origin, made) = self.origin_of_query(self.program.scalars_of(step.operands[0])[0])?;
        let ty = self.b.plain_type(Op::TypeRayQueryKHR, &[]);
        let query = self.queries.get_or_insert_with(origin, || self.b.local(ty)).id;
        match step.op {
            IrOp::QueryAbort => self.b.effect(Op::RayQueryTerminateKHR, &[query]),
            IrOp::QueryCommitTriangle => self.b.effect(Op::RayQueryConfirmIntersectionKHR, &[query]),
            IrOp::QueryCommitProcedural => {
                let distance = self.operand(step, 1);
                self.b.effect(Op::RayQueryGenerateIntersectionKHR, &[query, distance.id]);
            }
            IrOp::QueryTrace => {
                let always = self.constant(self.program.operands_of(made)[0]).unwrap_or(0);
                let flags = match self.constant(step.operands[2]) {
                    Some(own) => self.b.word(own | always),
                    None => {
                        let own = self.gather(self.program.scalars_of(step.operands[2]), Scalar::U32);
                        self.b.binary_with(Op::BitwiseOr, own, always.into())
                    }
                };
                let operands = [vec![query, self.scene(step, 1)?, flags.id], self.ray_operands(step, 3..8)];
                self.b.effect(Op::RayQueryInitializeKHR, &operands.concat());
            }
            op => {
                let Some((instruction, hit)) = question(op) else {
                    bail!(Unsupported, "Vulkan has no counterpart of `{}`", op.name())
                };
                let operands = Vec::from_iter([query].into_iter().chain(hit.map(|hit| self.b.word(hit as u32).id)));
                let ty = self.b.ty(step.ty);
                let mut answer = Val { id: self.b.fresh(instruction, ty, &operands), ty: step.ty };
                if op == IrOp::CandidateNonOpaque {
                    answer = self.b.unary(Op::LogicalNot, answer);
                }
                self.define(step, answer);
            }
        }
        Ok(())
    }
}
