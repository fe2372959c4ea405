//! Subgroup operations as wave operations.

use dixel_ir::{Builder, Result, Value, bail};
use naga::{CollectiveOperation, Direction, GatherMode, SubgroupOperation};

use crate::translator::Translator;

impl Translator<'_> {
    pub fn subgroup_gather(&mut self, mode: GatherMode, x: Value) -> Result<Value> {
        let lane = match mode {
            GatherMode::BroadcastFirst => return self.b.wave_read_first(x),
            GatherMode::QuadBroadcast(lane) => return self.b.quad_read_lane(x, self.value(lane)?),
            GatherMode::QuadSwap(Direction::X) => return self.b.as_number(x, Builder::quad_across_x),
            GatherMode::QuadSwap(Direction::Y) => return self.b.as_number(x, Builder::quad_across_y),
            GatherMode::QuadSwap(Direction::Diagonal) => return self.b.as_number(x, Builder::quad_across_diagonal),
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
}
