//! Operations across a wave, which has one lane.

use dixel_spec::ops::DxOp;

use super::{Call, whole_number};
use crate::{
    machine::{Machine, Result},
    number::Number,
    value::Value,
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
            DxOp::WaveGetLaneCount => word(1).into(),
            DxOp::WaveReadLaneFirst => self.data(call, 0)?.into(),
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
}
