//! Operations across the lanes of a wave, which is Vulkan's subgroup.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Result, Scalar, bail, op::Op as IrOp};
use spirv::{BuiltIn, Capability, GroupOperation, Op, Scope};

use super::{Emitter, Step};
use crate::builder::{BOOL, Shaped, U32, Val, Word, by_kind};

/// The instruction that combines the values of all lanes, or of the lower ones.
fn arithmetic(op: IrOp, scalar: Scalar) -> Option<(Op, GroupOperation)> {
    let sum = by_kind(scalar, Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd);
    let product = by_kind(scalar, Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul);
    let reduction = match op {
        IrOp::WavePrefixSum => return Some((sum, GroupOperation::ExclusiveScan)),
        IrOp::WavePrefixProduct => return Some((product, GroupOperation::ExclusiveScan)),
        IrOp::WaveSum => sum,
        IrOp::WaveProduct => product,
        IrOp::WaveMin => by_kind(scalar, Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin),
        IrOp::WaveMax => by_kind(scalar, Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax),
        IrOp::WaveAnd => Op::GroupNonUniformBitwiseAnd,
        IrOp::WaveOr => Op::GroupNonUniformBitwiseOr,
        IrOp::WaveXor => Op::GroupNonUniformBitwiseXor,
        _ => return None,
    };
    Some((reduction, GroupOperation::Reduce))
}

impl Emitter<'_, '_> {
    pub(super) fn wave(&mut self, step: &Step) -> Result<()> {
        use IrOp::*;
        self.b.require(Capability::GroupNonUniform);
        let result = match step.op {
            WaveLaneIndex => self.built_in(BuiltIn::SubgroupLocalInvocationId, U32)?,
            WaveLaneCount => self.built_in(BuiltIn::SubgroupSize, U32)?,
            WaveIsFirstLane => self.across(Capability::GroupNonUniform, Op::GroupNonUniformElect, BOOL, &[]),
            WaveAny | WaveAll => {
                let op = if step.op == WaveAny { Op::GroupNonUniformAny } else { Op::GroupNonUniformAll };
                let condition = self.operand(step, 0);
                self.across(Capability::GroupNonUniformVote, op, BOOL, &words![condition])
            }
            WaveBallot => self.ballot(step),
            WaveCount | WavePrefixCount => {
                let lanes = if step.op == WaveCount { GroupOperation::Reduce } else { GroupOperation::ExclusiveScan };
                let operands = words![lanes, self.ballot(step)];
                self.across(Capability::GroupNonUniformBallot, Op::GroupNonUniformBallotBitCount, U32, &operands)
            }
            WaveMatch | WaveMultiSum | WaveMultiAnd | WaveMultiOr | WaveMultiXor | WaveMultiProduct
            | WaveMultiCount => {
                bail!(Unsupported, "`{}` needs a vendor's extension of Vulkan", step.op.name())
            }
            _ => {
                self.by_batches(step, |emitter, operands| {
                    let x = emitter.assemble(&operands[0], step.type_of(0).scalar);
                    emitter.wave_of_components(step, x)
                });
                return Ok(());
            }
        };
        self.define(step, result);
        Ok(())
    }

    /// Its result depends on which lanes are active, so it is never reused.
    fn across(&mut self, capability: Capability, op: Op, ty: Numeric, operands: &[u32]) -> Val {
        self.b.require(capability);
        let mut all = ArrayVec::<u32, 3>::from_iter([self.b.word(Scope::Subgroup as u32).word()]);
        all.extend(operands.iter().copied());
        let type_id = self.b.ty(ty);
        Val { id: self.b.fresh(op, type_id, &all), ty }
    }

    fn ballot(&mut self, step: &Step) -> Val {
        let condition = self.operand(step, 0);
        self.across(Capability::GroupNonUniformBallot, Op::GroupNonUniformBallot, U32.times(4), &words![condition])
    }

    fn swap_in_quad(&mut self, x: Val, direction: u32) -> Val {
        let direction = self.b.word(direction);
        self.across(Capability::GroupNonUniformQuad, Op::GroupNonUniformQuadSwap, x.ty, &words![x, direction])
    }

    fn wave_of_components(&mut self, step: &Step, x: Val) -> Val {
        if let Some((op, lanes)) = arithmetic(step.op, x.ty.scalar) {
            return self.across(Capability::GroupNonUniformArithmetic, op, x.ty, &words![lanes, x]);
        }
        match step.op {
            IrOp::WaveAllEqual => {
                let compare = |index| {
                    let component = self.b.extract(x, index);
                    self.across(Capability::GroupNonUniformVote, Op::GroupNonUniformAllEqual, BOOL, &words![component])
                };
                let each: ArrayVec<Val, 4> = (0..x.length()).map(compare).collect();
                self.b.construct(x.shape_of(Scalar::Bool), &each)
            }
            IrOp::WaveReadFirst => {
                self.across(Capability::GroupNonUniformBallot, Op::GroupNonUniformBroadcastFirst, x.ty, &words![x])
            }
            IrOp::WaveReadLane | IrOp::QuadReadLane => self.read_lane(step, x),
            IrOp::QuadAcrossX => self.swap_in_quad(x, 0),
            IrOp::QuadAcrossY => self.swap_in_quad(x, 1),
            IrOp::QuadAcrossDiagonal => self.swap_in_quad(x, 2),
            _ => {
                let combine = if step.op == IrOp::QuadAny { Op::LogicalOr } else { Op::LogicalAnd };
                (0..2).fold(x, |votes, direction| {
                    let others = self.swap_in_quad(votes, direction);
                    self.b.binary(combine, votes, others)
                })
            }
        }
    }

    fn read_lane(&mut self, step: &Step, x: Val) -> Val {
        let mut lane = self.gather(self.program.scalars_of(step.operands[1]), Scalar::U32);
        if step.op == IrOp::QuadReadLane && (self.b.has_version(5) || self.constant(step.operands[1]).is_some()) {
            return self.across(
                Capability::GroupNonUniformQuad,
                Op::GroupNonUniformQuadBroadcast,
                x.ty,
                &words![x, lane],
            );
        }
        if step.op == IrOp::QuadReadLane {
            // Before SPIR-V 1.5 a broadcast takes only a constant, so all four are made.
            let (capability, op) = (Capability::GroupNonUniformQuad, Op::GroupNonUniformQuadBroadcast);
            lane = self.b.construct(x.shape_of(Scalar::U32), &[lane; 4][..x.length() as usize]);
            return (0..4).fold(x, |chosen, corner| {
                let [one, each] = [U32, lane.ty].map(|ty| self.b.integer(ty, corner));
                let value = self.across(capability, op, x.ty, &words![x, one]);
                let is_wanted = self.b.compare(Op::IEqual, lane, each);
                self.b.select(is_wanted, value, chosen)
            });
        }
        self.across(Capability::GroupNonUniformShuffle, Op::GroupNonUniformShuffle, x.ty, &words![x, lane])
    }
}
