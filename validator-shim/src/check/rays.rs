//! Ray queries, hit objects and the reordering of threads.

use dixel_spec::{
    ops::{Class, DxOp, Operand},
    ray::{QueryFlags, RayFlags},
    resource::ResourceKind,
};

use super::Site;
use crate::rule::{Decl, Instr};

impl Site<'_> {
    pub(super) fn ray_target(&self) {
        if let Some(handle) =
            self.handle(Operand::Resource).filter(|handle| handle.kind != ResourceKind::AccelerationStructure)
        {
            self.wrong_kind(Instr::ResourceKindForTraceRay, handle.kind);
        }
    }

    pub(super) fn new_query(&self, op: DxOp) {
        let are_constant = self.operands.iter().all(|&flags| self.module[flags].def.is_constant());
        if op == DxOp::AllocateRayQuery {
            return self.require(are_constant, Decl::AllocateRayQueryFlagsAreConst, "a query's flags are not constant");
        }
        self.require(are_constant, Decl::AllocateRayQuery2FlagsAreConst, "a query's flags are not constant");
        let Some((ray, query)) = self.int(Operand::RayFlags).zip(self.int(Operand::QueryFlags)) else { return };
        let forces = RayFlags::from_bits_retain(ray as u32).contains(RayFlags::FORCE_MICROMAP_2_STATE);
        let allows = QueryFlags::from_bits_retain(query as u32).contains(QueryFlags::ALLOW_MICROMAPS);
        let message = "a query forces two states on opacity micromaps, and does not allow them";
        self.require(allows || !forces, Decl::AllowOpacityMicromapsExpectedGivenForceOMM2State, message);
    }

    /// The rules for the operations on hit objects. Others have none here.
    pub(super) fn hit_object(&self, class: Class) {
        use Class::*;
        if let &[object] = self.arguments(Operand::HitObject) {
            // Microsoft's validator overlooks one of them.
            let is_defined = !self.module.is_undef(object) || class == HitAttributes;
            self.require(is_defined, Instr::UndefHitObject, "a hit object is undefined");
        }
        match class {
            HitTraceRay => {
                self.ray_target();
                self.defined_arguments(class.operands().map(|(name, _)| name));
            }
            HitFromRayQuery | HitFromRayQueryWithAttrs | HitInvoke | HitSetShaderTableIndex | HitMakeMiss => {
                use Operand::*;
                self.defined_arguments([Query, HitKind, Payload, RayFlags, Shader]);
            }
            HitLoadLocalRootTableConstant => {
                self.defined_arguments([Operand::ByteOffset]);
                let is_aligned = self.int(Operand::ByteOffset).is_none_or(|offset| offset % 4 == 0);
                self.require(is_aligned, Instr::ParamMultiple, "the offset is no multiple of 4");
            }
            HitStateVector => self.constant_below(Operand::Column, 3, "component"),
            HitStateMatrix => {
                self.constant_below(Operand::Row, 3, "row");
                self.constant_below(Operand::Column, 4, "column");
            }
            MaybeReorderThread => {
                let reads_hint = self.int(Operand::HintBits).is_some_and(|bits| bits != 0);
                let is_undefined = self.is_undef(Operand::HintBits) || reads_hint && self.is_undef(Operand::Hint);
                let message = "the hint or its number of bits is undefined";
                self.require(!is_undefined, Instr::MayReorderThreadUndefCoherenceHintParam, message);
            }
            _ => {}
        }
    }

    fn defined_arguments(&self, names: impl IntoIterator<Item = Operand>) {
        let mut arguments = names.into_iter().flat_map(|name| self.arguments(name));
        let are_defined = arguments.all(|&argument| !self.module.is_undef(argument));
        self.require(are_defined, Instr::NoReadingUninitialized, "an operand is undefined");
    }

    fn constant_below(&self, name: Operand, count: u64, what: &str) {
        if let Some(index) = self.constant(name, what) {
            self.require(index < count, Instr::OperandRange, format_args!("there is no {what} {index}"));
        }
    }
}
