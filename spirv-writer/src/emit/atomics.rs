//! Atomic operations, counters and barriers.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Result, Scalar, ensure, op::Op as IrOp};
use dixel_legalise::{Place, Resource, Value};
use dixel_spec::triple::Stages;
use spirv::{Capability, ImageFormat, MemorySemantics, Op, Scope, StorageClass};

use super::{Emitter, Step, buffers::Address};
use crate::{
    builder::{I32, Id, Pointer, Shaped, Val},
    descriptors::View,
};

impl Emitter<'_, '_> {
    pub(super) fn atomic(&mut self, step: &Step) -> Result<()> {
        let scalar = step.ty.scalar;
        let (pointer, ty) = match self.program[step.place(0)] {
            Place::Resource { resource, coordinates } => {
                self.point_for_atomic(resource, self.program.scalars(coordinates), scalar)?
            }
            place => self.address(place, step.ty, 0, 1)?,
        };
        let op = match step.op {
            IrOp::AtomicAdd => Op::AtomicIAdd,
            IrOp::AtomicAnd => Op::AtomicAnd,
            IrOp::AtomicOr => Op::AtomicOr,
            IrOp::AtomicXor => Op::AtomicXor,
            IrOp::AtomicMin if scalar.is_signed() => Op::AtomicSMin,
            IrOp::AtomicMin => Op::AtomicUMin,
            IrOp::AtomicMax if scalar.is_signed() => Op::AtomicSMax,
            IrOp::AtomicMax => Op::AtomicUMax,
            IrOp::AtomicExchange => Op::AtomicExchange,
            _ => Op::AtomicCompareExchange,
        };
        let compares_floats = op == Op::AtomicCompareExchange && ty.scalar.is_float();
        ensure!(!compares_floats, Unsupported, "Vulkan compares and exchanges floats only in a raw buffer");
        if scalar.bits() == 64 {
            self.b.require(Capability::Int64Atomics);
        }
        // The new value comes before the expected one.
        let values = step.operands[1..].iter().rev().map(|&operand| self.program.scalars_of(operand));
        let values: ArrayVec<Val, 2> = values.map(|values| self.gather(values, ty.scalar)).collect();
        let is_shared = matches!(pointer.class, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT);
        let old = self.atomic_update(op, pointer, if is_shared { Scope::Workgroup } else { Scope::Device }, &values);
        self.define(step, old);
        Ok(())
    }

    /// As in Direct3D, it orders no other access.
    pub(super) fn atomic_update(&mut self, op: Op, pointer: Pointer, scope: Scope, values: &[Val]) -> Val {
        let relaxed = self.b.word(MemorySemantics::RELAXED.bits());
        let mut operands = ArrayVec::<Id, 6>::from_iter([pointer.id, self.b.word(scope as u32).id]);
        operands.extend(values.iter().map(|_| relaxed.id));
        operands.extend(values.iter().map(|value| value.id));
        let ty = self.b.ty(values[0].ty);
        self.b.clobber();
        Val { id: self.b.fresh(op, ty, &operands), ..values[0] }
    }

    fn point_for_atomic(
        &mut self,
        resource: Resource,
        coordinates: &[Value],
        scalar: Scalar,
    ) -> Result<(Pointer, Numeric)> {
        if !self.data_of(resource).kind.is_typed() {
            let offset = coordinates[coordinates.len() - 1];
            let element = (coordinates.len() > 1).then_some(coordinates[0]);
            return self.atomic_in_buffer(Address { buffer: resource, offset, element }, scalar);
        }
        let handle = self.handle(resource, View::Contents)?;
        let format = self.job.format(handle.owner);
        let has_atomics = matches!(
            format,
            ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R32f | ImageFormat::R64i | ImageFormat::R64ui
        );
        ensure!(
            has_atomics,
            Resource,
            "an atomic operation needs an image of one 32-bit or 64-bit channel, not {format:?}"
        );
        let operands = [self.point_to(handle).id, self.gather(coordinates, Scalar::U32).id, self.b.word(0).id];
        let texel = self.b.ty(scalar.single());
        let ty = self.b.pointer_type(StorageClass::Image, texel);
        let id = self.b.decorated(Op::ImageTexelPointer, ty, &operands, handle.decoration);
        Ok((Pointer { id, class: StorageClass::Image }, scalar.single()))
    }

    pub(super) fn count(&mut self, step: &Step) -> Result<()> {
        let handle = self.handle(step.resource(0), View::Counter)?;
        let ty = self.b.ty(I32);
        let member = self.b.word(0);
        let pointer = self.point_into(handle, ty, &[member.id]);
        let is_up = step.op == IrOp::IncrementCounter;
        let change = self.b.number(I32, if is_up { 1.0 } else { -1.0 });
        let before = self.atomic_update(Op::AtomicIAdd, pointer, Scope::Device, &[change]);
        let result = if is_up { before } else { self.b.add(before, change) };
        self.define(step, result);
        Ok(())
    }

    pub(super) fn barrier(&mut self, step: &Step) -> Result<()> {
        // The flags of `Barrier` in HLSL.
        const RESOURCES: u32 = 1;
        const SHARED: u32 = 2;
        const WAITS: u32 = 1;
        const GROUP: u32 = 2;
        const DEVICE: u32 = 4;
        let constant = |index: usize| self.constant(step.operands[index]).unwrap_or(0);
        let (memory, manner) = match step.op {
            IrOp::SharedBarrier => (SHARED, GROUP),
            IrOp::SharedBarrierSync | IrOp::DispatchMesh => (SHARED, GROUP | WAITS),
            IrOp::DeviceBarrier => (RESOURCES, DEVICE),
            IrOp::DeviceBarrierSync => (RESOURCES, DEVICE | WAITS),
            IrOp::AllBarrier => (RESOURCES | SHARED, DEVICE),
            IrOp::AllBarrierSync => (RESOURCES | SHARED, DEVICE | WAITS),
            IrOp::ResourceBarrier => (RESOURCES, constant(1)),
            _ => (constant(0), constant(1)),
        };
        let stage = self.shader.stage();
        let needs_group = manner & WAITS != 0 || manner & DEVICE == 0;
        ensure!(
            !needs_group || Stages::THREAD_GROUP.contains(stage),
            Stage,
            "a {stage} shader has no group for this barrier"
        );

        let mut semantics = MemorySemantics::empty();
        semantics.set(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY, memory & RESOURCES != 0);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, memory & SHARED != 0);
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !semantics.is_empty());
        let scope = if manner & DEVICE != 0 { Scope::Device } else { Scope::Workgroup };
        let operands = [Scope::Workgroup as u32, scope as u32, semantics.bits()];
        if manner & WAITS != 0 {
            let operands = operands.map(|operand| self.b.word(operand));
            self.b.effect(Op::ControlBarrier, &operands);
        } else if !semantics.is_empty() {
            let operands = [operands[1], operands[2]].map(|operand| self.b.word(operand));
            self.b.effect(Op::MemoryBarrier, &operands);
        }
        self.b.clobber();
        Ok(())
    }
}
