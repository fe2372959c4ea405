//! Subgroup operations as wave operations.

use dixel_ir::{Builder, Building, Literal, Result, Scalar, Type, Value, bail, op::Op as Ir};
use spirv::{
    GroupOperation,
    Op::{self, *},
};

use crate::{binary::Inst, reader::Reader};

const MASK: Type = Type::U32.vector(4);

pub fn is_one(op: Op) -> bool {
    (GroupNonUniformElect as u32..=GroupNonUniformQuadSwap as u32).contains(&(op as u32))
        || matches!(op, GroupNonUniformRotateKHR | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR)
        || older(op).is_some()
}

/// The opcodes from before SPIR-V 1.3, which have no scope.
fn older(op: Op) -> Option<Op> {
    Some(match op {
        SubgroupBallotKHR => GroupNonUniformBallot,
        SubgroupFirstInvocationKHR => GroupNonUniformBroadcastFirst,
        SubgroupReadInvocationKHR => GroupNonUniformBroadcast,
        SubgroupAllKHR => GroupNonUniformAll,
        SubgroupAnyKHR => GroupNonUniformAny,
        SubgroupAllEqualKHR => GroupNonUniformAllEqual,
        _ => return None,
    })
}

/// A bit for each lane whose number is less than `end`.
pub fn lanes_below(b: &mut Builder, end: Value) -> Result<Value> {
    let word = |start: u32| {
        let within = b.sub(end, start).and_then(|it| b.cast(it, Scalar::I32)).and_then(|it| b.max(it, 0))?;
        let (is_full, count) = (b.greater_equal(within, 32)?, b.cast(within, Scalar::U32)?);
        let some = b.shl(1u32, count).and_then(|bit| b.sub(bit, 1u32))?;
        b.select(is_full, u32::MAX, some)
    };
    let words = [0, 32, 64, 96].into_iter().map(word).collect::<Result<Vec<_>>>()?;
    b.construct(MASK, &words)
}

fn has_lane(b: &mut Builder, ballot: Value, lane: Value) -> Result<Value> {
    let word = b.shr(lane, 5u32).and_then(|index| b.and(index, 3u32)).and_then(|index| b.extract(ballot, index))?;
    let bit = b.shr(word, lane).and_then(|low| b.and(low, 1u32))?;
    b.not_equal(bit, 0u32)
}

/// The bits of a ballot that stand for lanes below `end`.
fn kept_below(b: &mut Builder, ballot: Value, end: Value) -> Result<Value> {
    lanes_below(b, end).and_then(|mask| b.and(ballot, mask))
}

impl Reader<'_> {
    pub(super) fn subgroup(&mut self, inst: &Inst) -> Result<Value> {
        let value = self.wave_operation(inst)?;
        self.fitted(value, self.module.number(inst.id(0)?)?)
    }

    fn wave_operation(&mut self, inst: &Inst) -> Result<Value> {
        let has_scope =
            older(inst.op).is_none() && !matches!(inst.op, GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR);
        let (op, first) = (older(inst.op).unwrap_or(inst.op), 2 + usize::from(has_scope));
        match op {
            GroupNonUniformElect => return self.b.wave_is_first_lane(),
            GroupNonUniformBallotBitCount => return self.count_lanes(inst),
            _ if (GroupNonUniformIAdd as u32..=GroupNonUniformLogicalXor as u32).contains(&(op as u32)) => {
                return self.combine(inst);
            }
            _ => {}
        }
        let x = self.operand(inst, first)?;
        let other = inst.ids(first + 1).next().map_or(Ok(x), |id| self.word(id))?;
        let b = &mut self.b;
        let own = b.wave_lane_index()?;
        let lane = match op {
            GroupNonUniformAll => return b.wave_all(x),
            GroupNonUniformAny => return b.wave_any(x),
            GroupNonUniformAllEqual => return b.wave_all_equal(x).and_then(|each| b.all(each)),
            GroupNonUniformBroadcastFirst => return b.wave_read_first(x),
            GroupNonUniformBallot => return b.wave_ballot(x),
            GroupNonUniformInverseBallot => return has_lane(b, x, own),
            GroupNonUniformBallotBitExtract => return has_lane(b, x, other),
            GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
                let ballot = b.wave_lane_count().and_then(|count| kept_below(b, x, count))?;
                return b.find_ballot_bit(ballot, op == GroupNonUniformBallotFindMSB);
            }
            GroupNonUniformQuadBroadcast => return b.quad_read_lane(x, other),
            GroupNonUniformQuadAllKHR => return b.quad_all(x),
            GroupNonUniformQuadAnyKHR => return b.quad_any(x),
            GroupNonUniformQuadSwap => {
                let swaps = [Builder::quad_across_x, Builder::quad_across_y, Builder::quad_across_diagonal];
                let Some(&swap) = other.as_u32().and_then(|it| swaps.get(it as usize)) else {
                    bail!("a quad has three directions")
                };
                return b.as_number(x, swap);
            }
            GroupNonUniformShuffleXor => b.xor(own, other)?,
            GroupNonUniformShuffleUp => b.sub(own, other)?,
            GroupNonUniformShuffleDown => b.add(own, other)?,
            GroupNonUniformRotateKHR => {
                let size = inst
                    .ids(first + 2)
                    .next()
                    .map_or_else(|| b.wave_lane_count(), |id| self.module.integer(id).map(Value::from))?;
                let (low_bits, moved) = (b.sub(size, 1u32)?, b.add(own, other)?);
                let changed = b.xor(own, moved).and_then(|differing| b.and(differing, low_bits))?;
                b.xor(own, changed)?
            }
            _ => other,
        };
        b.wave_read_lane(x, lane)
    }

    fn count_lanes(&mut self, inst: &Inst) -> Result<Value> {
        let (reach, ballot) = (inst.choice(3, GroupOperation::from_u32)?, self.operand(inst, 4)?);
        let b = &mut self.b;
        let end = match reach {
            GroupOperation::Reduce => b.wave_lane_count()?,
            _ => b.wave_lane_index().and_then(|own| b.add(own, u32::from(reach == GroupOperation::InclusiveScan)))?,
        };
        let counts = kept_below(b, ballot, end).and_then(|kept| b.count_bits(kept))?;
        b.like(counts, 1).and_then(|ones| b.dot(counts, ones))
    }

    /// A reduction or a scan.
    fn combine(&mut self, inst: &Inst) -> Result<Value> {
        let (reach, id) = (inst.choice(3, GroupOperation::from_u32)?, inst.id(4)?);
        let x = match inst.op {
            GroupNonUniformSMin | GroupNonUniformSMax => self.integer(id, true)?,
            GroupNonUniformUMin | GroupNonUniformUMax => self.integer(id, false)?,
            GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => self.word(id)?,
            _ => self.value(id)?,
        };
        let (op, reduction, scan) = match inst.op {
            GroupNonUniformIAdd | GroupNonUniformFAdd => (Ir::Add, Ir::WaveSum, Some(Ir::WavePrefixSum)),
            GroupNonUniformIMul | GroupNonUniformFMul => (Ir::Mul, Ir::WaveProduct, Some(Ir::WavePrefixProduct)),
            GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => (Ir::Min, Ir::WaveMin, None),
            GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => (Ir::Max, Ir::WaveMax, None),
            GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => (Ir::And, Ir::WaveAnd, None),
            GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => (Ir::Or, Ir::WaveOr, None),
            _ => (Ir::Xor, Ir::WaveXor, None),
        };
        let (bits, b) = (self.number_of(id)?.bits(), &mut self.b);
        let comparison = match (reach, scan) {
            (GroupOperation::Reduce, _) => return b.push(reduction, Type::VOID, &[x]),
            (GroupOperation::ExclusiveScan, Some(scan)) => return b.push(scan, Type::VOID, &[x]),
            (GroupOperation::InclusiveScan, Some(scan)) => {
                return b.push(scan, Type::VOID, &[x]).and_then(|before| b.push(op, Type::VOID, &[before, x]));
            }
            (GroupOperation::ExclusiveScan, None) => Ir::Less,
            (GroupOperation::InclusiveScan, None) => Ir::LessEqual,
            (GroupOperation::ClusteredReduce, _) => Ir::Equal,
            _ => bail!(Unsupported, "a subgroup cannot be partitioned"),
        };
        let cluster = inst.ids(5).next().map_or(Ok(1), |id| self.module.integer(id))?;
        let identity = identity(op, b.shape(x)?.scalar, bits);
        lane_by_lane(b, x, op, identity.into(), comparison, cluster.max(1).ilog2())
    }
}

fn identity(op: Ir, scalar: Scalar, bits: u32) -> Literal {
    let greatest = u64::MAX >> (64 - bits + u32::from(scalar.is_signed()));
    match op {
        Ir::Min if scalar.is_float() => Literal::nearest(scalar, f64::INFINITY),
        Ir::Max if scalar.is_float() => Literal::nearest(scalar, f64::NEG_INFINITY),
        Ir::Min => Literal::from_bits(scalar, greatest),
        Ir::Max if scalar.is_signed() => Literal::from_bits(scalar, !greatest),
        Ir::And => Literal::from_bits(scalar, u64::MAX),
        _ => Literal::nearest(scalar, f64::from(op == Ir::Mul)),
    }
}

/// Combines the active lanes whose numbers, without their low bits, compare so with this lane's.
fn lane_by_lane(b: &mut Builder, x: Value, op: Ir, identity: Value, comparison: Ir, low_bits: u32) -> Result<Value> {
    let shape = b.shape(x)?;
    let total = b.spread(identity, shape).and_then(|start| b.variable_with(shape.ty(), start))?;
    let (active, count) = (b.wave_ballot(true)?, b.wave_lane_count()?);
    let own = b.wave_lane_index().and_then(|own| b.shr(own, low_bits))?;
    b.for_each(0u32.into(), count, 1, |b, lane| {
        let (theirs, old, group) = (b.wave_read_lane(x, lane)?, b.load(total)?, b.shr(lane, low_bits)?);
        let (is_active, is_within) = (has_lane(b, active, lane)?, b.push(comparison, Type::VOID, &[group, own])?);
        let (counts, combined) =
            (b.and(is_active, is_within)?, b.precisely(|b| b.push(op, Type::VOID, &[old, theirs]))?);
        b.select(counts, combined, old).and_then(|new| b.store(total, new))
    })?;
    b.load(total)
}
