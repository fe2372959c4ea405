//! Operations across a wave, which has one active lane.

use dixel_spec::ops::DxOp;

use super::{Call, whole_number};
use crate::{
    machine::{Machine, Result},
    number::Number,
    value::Value,
    world::Format,
};

const PREFIX_PRODUCT: u32 = 1;
const MULTI_PREFIX_AND: u32 = 1;
const MULTI_PREFIX_PRODUCT: u32 = 4;

impl Machine<'_> {
    pub(super) fn wave_operation(&mut self, op: DxOp, call: &Call) -> Result<Value> {
        let word = |value: u64| Number::new(32, value);
        let lanes = |first: Number| Value::from_iter([first.resized(32), word(0), word(0), word(0)]);
        Ok(match op {
            DxOp::WaveIsFirstLane | DxOp::WaveActiveAllEqual => Number::truth(true).into(),
            DxOp::WaveGetLaneIndex => word(0).into(),
            DxOp::WaveGetLaneCount => word(self.world.lane_count()).into(),
            DxOp::WaveReadLaneFirst => self.data(call, 0)?.into(),
            DxOp::QuadOp if self.world.has_opaque_waves() && self.may_be_truth(call)? => self.neighbours_truth(call)?,
            _ if self.world.has_opaque_waves() => self.opaque(op, call, 0),
            DxOp::WaveActiveBallot => lanes(call.number(0)?),
            DxOp::WaveMatch => lanes(word(1)),
            DxOp::WaveAllBitCount => call.number(0)?.resized(32).into(),
            DxOp::WavePrefixBitCount | DxOp::WaveMultiPrefixBitCount => word(0).into(),
            DxOp::WavePrefixOp => {
                whole_number((call.constant(1)? == PREFIX_PRODUCT).into(), self.format_of(call.result)?).into()
            }
            DxOp::WaveMultiPrefixOp => match (call.constant(5)?, self.format_of(call.result)?) {
                (MULTI_PREFIX_AND, format) => Number::new(format.width(), u64::MAX).into(),
                (kind, format) => whole_number((kind == MULTI_PREFIX_PRODUCT).into(), format).into(),
            },
            // Reductions, votes and reads of other lanes.
            _ => self.data(call, 0)?.into(),
        })
    }

    /// A `bool` crosses a quad as a word, in which one compiler spells true as 1 and another as -1.
    fn may_be_truth(&self, call: &Call) -> Result<bool> {
        Ok(self.format_of(call.result)? == Format::Int(32) && matches!(call.number(0)?.signed(), -1..=1))
    }

    fn neighbours_truth(&self, call: &Call) -> Result<Value> {
        let (own, direction) = (call.number(0)?, call.constant(1)?);
        let truth = self.world.random((DxOp::QuadOp, direction, own.bits != 0)) % 2;
        Ok(Number::new(32, truth).doubted(own.doubt()).into())
    }
}
