//! Subgroup operations as wave operations.

use dixel_ir::{Result, Scalar, Value, bail};
use naga::{BallotFindBitOrder, CollectiveOperation, Direction, GatherMode, SubgroupOperation};

use crate::translator::Translator;

impl Translator<'_> {
    pub fn subgroup_gather(&mut self, mode: GatherMode, x: Value) -> Result<Value> {
        let lane = match mode {
            GatherMode::BroadcastFirst => return self.b.wave_read_first(x),
            GatherMode::QuadBroadcast(lane) => return self.b.quad_read_lane(x, self.value(lane)?),
            GatherMode::QuadSwap(direction) => return self.quad_swap(direction, x),
            GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) => self.value(lane)?,
            GatherMode::ShuffleDown(delta) => {
                self.b.wave_lane_index().and_then(|own| self.b.add(own, self.value(delta)?))?
            }
            GatherMode::ShuffleUp(delta) => {
                self.b.wave_lane_index().and_then(|own| self.b.sub(own, self.value(delta)?))?
            }
            GatherMode::ShuffleXor(mask) => {
                self.b.wave_lane_index().and_then(|own| self.b.xor(own, self.value(mask)?))?
            }
        };
        self.b.wave_read_lane(x, lane)
    }

    fn quad_swap(&mut self, direction: Direction, x: Value) -> Result<Value> {
        let scalar = self.shape(x)?.scalar;
        let number = self.cast(x, if scalar == Scalar::Bool { Scalar::U32 } else { scalar })?;
        let swapped = match direction {
            Direction::X => self.b.quad_across_x(number),
            Direction::Y => self.b.quad_across_y(number),
            Direction::Diagonal => self.b.quad_across_diagonal(number),
        };
        self.cast(swapped?, scalar)
    }

    pub fn subgroup_collective(
        &mut self,
        op: SubgroupOperation,
        reach: CollectiveOperation,
        x: Value,
    ) -> Result<Value> {
        use CollectiveOperation::*;
        use SubgroupOperation::*;
        let b = &mut self.b;
        match (reach, op) {
            (Reduce, All) => b.wave_all(x),
            (Reduce, Any) => b.wave_any(x),
            (Reduce, Add) => b.wave_sum(x),
            (Reduce, Mul) => b.wave_product(x),
            (Reduce, Min) => b.wave_min(x),
            (Reduce, Max) => b.wave_max(x),
            (Reduce, And) => b.wave_and(x),
            (Reduce, Or) => b.wave_or(x),
            (Reduce, Xor) => b.wave_xor(x),
            (ExclusiveScan, Add) => b.wave_prefix_sum(x),
            (ExclusiveScan, Mul) => b.wave_prefix_product(x),
            (InclusiveScan, Add) => b.wave_prefix_sum(x).and_then(|before| b.add(before, x)),
            (InclusiveScan, Mul) => b.wave_prefix_product(x).and_then(|before| b.mul(before, x)),
            (ExclusiveScan | InclusiveScan, All | Any | Min | Max | And | Or | Xor) => {
                bail!("only sums and products can be scanned")
            }
        }
    }

    pub fn find_ballot_bit(&mut self, order: BallotFindBitOrder, ballot: Value) -> Result<Value> {
        let b = &mut self.b;
        // The word that takes precedence comes last.
        let (positions, words) = match order {
            BallotFindBitOrder::Lsb => (b.first_bit_low(ballot)?, [3u32, 2, 1, 0]),
            BallotFindBitOrder::Msb => (b.first_bit_high(ballot)?, [0, 1, 2, 3]),
        };
        words.into_iter().try_fold(u32::MAX.into(), |found: Value, word| {
            let within = b.extract(positions, word)?;
            let (has_bit, position) = (b.not_equal(within, u32::MAX)?, b.add(within, 32 * word)?);
            b.select(has_bit, position, found)
        })
    }
}
