//! Operations on buffers.

use dixel_spec::{
    ops::{DxOp, Operand},
    resource::{ResourceClass, ResourceKind},
    triple::{ShaderModel, ValidatorVersion},
};

use super::{Site, handles::Handle};
use crate::rule::{Instr, Sm};

impl Site<'_> {
    pub(super) fn constant_load(&self) {
        let Some(handle) = self.handle(Operand::Resource) else { return };
        let Some(row) = self.int(Operand::Row) else { return };
        if handle.class != ResourceClass::Cbv {
            return self.fault(Instr::CBufferClassForCBufferHandle, "the handle is not of a constant buffer");
        }
        // In 32 signed bits, as Microsoft's validator has it.
        let (offset, size) = ((row as i32).wrapping_mul(16), handle.bytes as i32);
        let message = format_args!("row {row} is past the end of a constant buffer of {size} bytes");
        self.require(size <= 0 || offset < size, Instr::CBufferOutOfBound, message);
    }

    pub(super) fn buffer_access(&self, op: DxOp) {
        let Some(handle) = self.handle(Operand::Resource) else { return };
        let is_raw = !matches!(op, DxOp::BufferLoad | DxOp::BufferStore);
        let is_typed = matches!(handle.kind, ResourceKind::TypedBuffer | ResourceKind::TextureBuffer);
        let data = if matches!(op, DxOp::BufferStore | DxOp::RawBufferStore) {
            self.store(handle, is_typed && !is_raw);
            Some(self.module[self.argument(Operand::Value)].ty)
        } else if op == DxOp::RawBufferVectorStore {
            self.require(handle.is_uav(), Instr::ResourceClassForUAVStore, "a store is not to a UAV");
            let is_defined = !self.is_undef(Operand::Value);
            self.require(is_defined, Instr::UndefinedValueForUAVStore, "an undefined value is stored");
            None
        } else {
            self.load(handle);
            self.module[self.inst.ty].member(0)
        };
        if is_raw {
            let is_wide = data.is_some_and(|ty| self.module[ty].bits() == 64);
            let is_allowed = !is_wide || self.checker.shader.model >= ShaderModel::V6_3;
            self.require(is_allowed, Sm::WIDE_RAW_ACCESS, "64-bit raw loads and stores need shader model 6.3");
            let is_recent = self.checker.shader.follows(ValidatorVersion::V1_9);
            let rule = if is_recent { Instr::ConstAlignForRawBuf } else { Instr::OpConst };
            self.require(self.int(Operand::Alignment).is_some(), rule, "the alignment is not a constant");
        }
        match handle.kind {
            ResourceKind::StructuredBuffer => {
                let message = "a structured buffer's offset is undefined";
                self.require(!self.is_undef(Operand::ByteOffset), Instr::CoordinateCountForStructBuf, message);
            }
            kind if kind == ResourceKind::RawBuffer || is_typed && !is_raw => {
                let message = "a raw or typed buffer's second coordinate is not undefined";
                self.require(self.is_undef(Operand::ByteOffset), Instr::CoordinateCountForRawTypedBuf, message);
            }
            kind => self.wrong_kind(Instr::ResourceKindForBufferLoadStore, kind),
        }
    }

    pub(super) fn wrong_kind(&self, rule: Instr, kind: ResourceKind) {
        self.fault(rule, format_args!("this operation does not work on a {kind}"));
    }

    pub(super) fn load(&self, handle: Handle) {
        let is_view = matches!(handle.class, ResourceClass::Srv | ResourceClass::Uav);
        self.require(is_view, Instr::ResourceClassForLoad, "a load is from neither an SRV nor a UAV");
    }

    pub(super) fn store(&self, handle: Handle, is_typed: bool) {
        self.require(handle.is_uav(), Instr::ResourceClassForUAVStore, "a store is not to a UAV");
        let Some(mask) = self.constant(Operand::Mask, "write mask") else { return };
        let lanes = self.arguments(Operand::Value).iter().zip(0..);
        let defined: u64 = lanes.filter(|&(&value, _)| !self.module.is_undef(value)).map(|(_, lane)| 1 << lane).sum();
        self.require(!is_typed || mask == 15, Instr::WriteMaskForTypedUAVStore, "a typed store lacks a component");
        self.require(matches!(mask, 1 | 3 | 7 | 15), Instr::WriteMaskGapForUAV, "the write mask is no run from x");
        if mask & !defined != 0 {
            self.fault(Instr::UndefinedValueForUAVStore, "an undefined value is stored");
        } else {
            self.require(mask == defined, Instr::WriteMaskMatchValueForUAVStore, "a value lies outside the write mask");
        }
    }

    pub(super) fn counter_update(&self, counts_up: &mut [Option<bool>]) {
        let Some(handle) = self.handle(Operand::Resource) else { return };
        self.require(handle.is_uav(), Instr::BufferUpdateCounterOnUAV, "a counter is not a UAV's");
        let is_structured = handle.kind == ResourceKind::StructuredBuffer;
        self.require(is_structured, Sm::CounterOnlyOnStructBuf, "a counter is not a structured buffer's");
        self.require(handle.compares_or_counts, Instr::BufferUpdateCounterOnResHasCounter, "the buffer has no counter");
        let Some(step) = self.constant(Operand::Step, "counter's step") else { return };
        let record =
            self.checker.record_of(self.argument(Operand::Resource)).filter(|_| !self.checker.shader.is_library());
        if let Some(uav) = record.filter(|_| handle.is_uav()) {
            let is_steady = *counts_up[uav.id as usize].get_or_insert(step == 1) == (step == 1);
            self.require(is_steady, Instr::OnlyOneAllocConsume, "a counter is both incremented and decremented");
        }
    }

    pub(super) fn resource_atomic(&self) {
        self.wide_atomic(self.module[self.inst.ty].bits());
        self.require(
            self.handle(Operand::Resource).is_none_or(Handle::is_uav),
            Instr::AtomicIntrinNonUAV,
            "an atomic is not on a UAV",
        );
    }
}
