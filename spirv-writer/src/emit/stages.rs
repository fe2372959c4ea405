//! System values, derivatives, and the operations that only one stage has.

use dixel_ir::{Pipeline, Result, Scalar, bail, ensure, op::Op as IrOp};
use dixel_legalise::Place;
use dixel_spec::{pipeline::MeshTopology, triple::Stage};
use spirv::{BuiltIn, Capability, Op, StorageClass};

use super::{Emitter, Step};
use crate::builder::{BOOL, Pointer, Shaped, U32, Val};

const DEMOTE: &str = "SPV_EXT_demote_to_helper_invocation";

/// The built-in that an operation gives as it is.
fn built_in_of(op: IrOp) -> Option<BuiltIn> {
    Some(match op {
        IrOp::ThreadId => BuiltIn::GlobalInvocationId,
        IrOp::GroupId => BuiltIn::WorkgroupId,
        IrOp::ThreadIdInGroup => BuiltIn::LocalInvocationId,
        IrOp::ThreadIndexInGroup => BuiltIn::LocalInvocationIndex,
        IrOp::ViewId => BuiltIn::ViewIndex,
        IrOp::StartVertex => BuiltIn::BaseVertex,
        IrOp::StartInstance => BuiltIn::BaseInstance,
        IrOp::GeometryInstance | IrOp::ControlPointId => BuiltIn::InvocationId,
        IrOp::PatchId | IrOp::HitPrimitiveIndex => BuiltIn::PrimitiveId,
        IrOp::DomainLocation => BuiltIn::TessCoord,
        IrOp::RayIndex => BuiltIn::LaunchIdKHR,
        IrOp::RayDimensions => BuiltIn::LaunchSizeKHR,
        IrOp::RayFlags => BuiltIn::IncomingRayFlagsKHR,
        IrOp::RayTMin => BuiltIn::RayTminKHR,
        IrOp::RayTCurrent => BuiltIn::RayTmaxKHR,
        IrOp::WorldRayOrigin => BuiltIn::WorldRayOriginKHR,
        IrOp::WorldRayDirection => BuiltIn::WorldRayDirectionKHR,
        IrOp::ObjectRayOrigin => BuiltIn::ObjectRayOriginKHR,
        IrOp::ObjectRayDirection => BuiltIn::ObjectRayDirectionKHR,
        IrOp::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        IrOp::WorldToObject => BuiltIn::WorldToObjectKHR,
        IrOp::HitInstanceId => BuiltIn::InstanceCustomIndexKHR,
        IrOp::HitInstanceIndex => BuiltIn::InstanceId,
        IrOp::HitGeometryIndex => BuiltIn::RayGeometryIndexKHR,
        IrOp::HitKind => BuiltIn::HitKindKHR,
        _ => return None,
    })
}

impl Emitter<'_, '_> {
    pub(super) fn stage_operation(&mut self, step: &Step) -> Result<()> {
        use IrOp::*;
        match step.op {
            DdxCoarse => self.derivative(step, Op::DPdxCoarse),
            DdyCoarse => self.derivative(step, Op::DPdyCoarse),
            DdxFine => self.derivative(step, Op::DPdxFine),
            DdyFine => self.derivative(step, Op::DPdyFine),
            SharedBarrier | SharedBarrierSync | DeviceBarrier | DeviceBarrierSync | AllBarrier | AllBarrierSync
            | MemoryBarrier | ResourceBarrier => self.barrier(step),
            Discard => self.discard(step),
            EmitVertex | EndStrip => self.stream_operation(step),
            SetMeshCounts => {
                let counts =
                    [0, 1].map(|index| self.gather(self.program.scalars_of(step.operands[index]), Scalar::U32));
                self.b.effect(Op::SetMeshOutputsEXT, &counts);
                Ok(())
            }
            WriteIndices => self.write_indices(step),
            DispatchMesh => self.dispatch_mesh(step),
            _ => self.system_value(step).map(|value| self.define(step, value)),
        }
    }

    fn require_stage(&self, stage: Stage, step: &Step) -> Result<()> {
        ensure!(self.shader.stage() == stage, Stage, "only a {stage} shader can use `{}`", step.op.name());
        Ok(())
    }

    fn system_value(&mut self, step: &Step) -> Result<Val> {
        if step.op == IrOp::DomainLocation {
            self.require_stage(Stage::Domain, step)?;
        }
        match step.op {
            op if let Some(built_in) = built_in_of(op) => self.built_in(built_in, step.ty),
            IrOp::InnerCoverage => {
                self.built_in(BuiltIn::FullyCoveredEXT, BOOL).map(|it| self.b.convert(it, Scalar::U32))
            }
            IrOp::Coverage => {
                let word = self.b.ty(U32);
                let ty = self.b.array_type(word, Some(1));
                let masks =
                    self.shader.ports.built_in(self.b, BuiltIn::SampleMask, StorageClass::Input, ty, U32.scalar)?;
                let first = self.b.word(0);
                let mask = self.b.access(masks, word, &[first.id], None);
                Ok(self.b.compute(Op::Load, U32, &[mask.id]))
            }
            IrOp::IsHelperLane if self.shader.stage() != Stage::Pixel => Ok(self.b.integer(BOOL, 0)),
            IrOp::IsHelperLane if self.demotes() => {
                self.b.require(Capability::DemoteToHelperInvocation);
                let ty = self.b.ty(BOOL);
                Ok(Val { id: self.b.fresh(Op::IsHelperInvocationEXT, ty, &[0; 0]), ty: BOOL })
            }
            IrOp::IsHelperLane => self.built_in(BuiltIn::HelperInvocation, BOOL),
            op => bail!(Unsupported, "Vulkan has no counterpart of `{}`", op.name()),
        }
    }

    /// Vulkan has them only for 32 bits.
    fn derivative(&mut self, step: &Step, op: Op) -> Result<()> {
        self.take_derivatives()?;
        self.b.require(Capability::DerivativeControl);
        self.by_batches(step, |emitter, operands| {
            let x = emitter.assemble(&operands[0], step.ty.scalar);
            let x = emitter.b.convert(x, Scalar::F32);
            let change = emitter.b.unary(op, x);
            emitter.b.convert(change, step.ty.scalar)
        });
        Ok(())
    }

    /// As with DXC, a discarded pixel goes on as a helper only where that takes no extension, or that is named.
    fn demotes(&self) -> bool {
        self.b.has_version(6) || self.job.options.names(DEMOTE)
    }

    fn discard(&mut self, step: &Step) -> Result<()> {
        let known = self.constant(step.operands[0]);
        if known == Some(0) {
            return Ok(());
        }
        if self.demotes() {
            self.b.require(Capability::DemoteToHelperInvocation);
        }
        if self.demotes() && known.is_some() {
            self.b.effect(Op::DemoteToHelperInvocation, &[0; 0]);
            return Ok(());
        }
        let condition = self.operand(step, 0);
        let merge = self.b.begin_guarded(condition.id);
        match self.demotes() {
            true => self.b.effect(Op::DemoteToHelperInvocation, &[0; 0]),
            false => self.b.end_block(None, Op::Kill, &[]),
        }
        self.b.end_guarded(merge);
        Ok(())
    }

    fn stream_operation(&mut self, step: &Step) -> Result<()> {
        self.require_stage(Stage::Geometry, step)?;
        let varyings = self.shader.entry.varyings.iter();
        let has_streams = varyings.into_iter().any(|varying| self.job.ir.varyings[varying.index()].stream != 0);
        let emits = step.op == IrOp::EmitVertex;
        if has_streams || self.constant(step.operands[0]) != Some(0) {
            self.b.require(Capability::GeometryStreams);
            let stream = self.operand(step, 0);
            self.b.effect(if emits { Op::EmitStreamVertex } else { Op::EndStreamPrimitive }, &[stream]);
        } else {
            self.b.effect(if emits { Op::EmitVertex } else { Op::EndPrimitive }, &[0; 0]);
        }
        Ok(())
    }

    fn write_indices(&mut self, step: &Step) -> Result<()> {
        let Pipeline::Mesh { topology, max_primitives, .. } = self.shader.entry.pipeline else {
            return self.require_stage(Stage::Mesh, step);
        };
        let (built_in, corners) = match topology {
            MeshTopology::Line => (BuiltIn::PrimitiveLineIndicesEXT, 2),
            _ => (BuiltIn::PrimitiveTriangleIndicesEXT, 3),
        };
        ensure!(step.type_of(1).scalars() == corners, Signature, "a {topology} has {corners} indices");
        let element = self.b.ty(U32.times(corners));
        let ty = self.b.array_type(element, Some(max_primitives.max(1)));
        let all = self.shader.ports.built_in(self.b, built_in, StorageClass::Output, ty, U32.scalar)?;
        let [primitive, indices] = [0, 1].map(|index| self.operand(step, index));
        let pointer = self.b.access(all, element, &[primitive.id], None);
        self.b.store(pointer, indices.id);
        Ok(())
    }

    /// Vulkan's instruction ends the shader, and Direct3D's does not. So it is left to the end.
    fn dispatch_mesh(&mut self, step: &Step) -> Result<()> {
        self.require_stage(Stage::Amplification, step)?;
        self.shader.dispatched_payload = Some(self.payload(step)?);
        self.barrier(step)?;
        let groups = self.operand(step, 0);
        let ty = self.b.ty(groups.ty);
        let variable = *self.shader.mesh_groups.get_or_insert_with(|| self.b.local(ty));
        self.b.store(variable, groups.id);
        Ok(())
    }

    /// The variable that an operation's last operand hands to another shader.
    pub(super) fn payload(&mut self, step: &Step) -> Result<Pointer> {
        let Place::Part { whole, .. } = self.program[step.place(step.operands.len() - 1)] else {
            unreachable!("the legaliser lends only wholes")
        };
        self.whole(whole)
    }
}
