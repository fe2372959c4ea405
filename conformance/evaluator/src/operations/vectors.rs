//! Operations on whole vectors. Each gives what its scalars would, since a compiler is free to split it.

use dixel_spec::{
    bitcode::BinaryOp,
    ops::{DxOp, whole_vector},
};

use super::Call;
use crate::{
    instructions::float_binary,
    machine::{Machine, Result, unsupported},
    number::Number,
    value::Value,
};

fn numbers(vector: &Value) -> Result<Vec<Number>> {
    vector.members()?.iter().map(Value::number).collect()
}

impl Machine<'_> {
    pub(super) fn by_lanes(&mut self, op: DxOp, call: &Call, count: usize) -> Result<Value> {
        let ty = &self.program.module[call.result];
        let result = ty.member(0).filter(|_| !ty.is_struct()).unwrap_or(call.result);
        let mut lanes = Vec::new();
        for lane in 0..count {
            let pick =
                |value: &Value| if let Value::Aggregate(all) = value { all[lane].clone() } else { value.clone() };
            let values = call.values.iter().map(pick).collect();
            lanes.push(self.on_scalars(op, Call { result, values, lane: Some(lane), ..*call })?);
        }
        if op != DxOp::WaveMatch {
            return Ok(Value::from_iter(lanes));
        }
        // Vectors match where all their scalars do.
        let mut matching = [Number::new(32, u64::MAX); 4];
        for lane in &lanes {
            for (word, own) in matching.iter_mut().zip(numbers(lane)?) {
                *word = word.binary(BinaryOp::And, own);
            }
        }
        Ok(Value::from_iter(matching))
    }

    /// The operations that dixel never emits.
    pub(super) fn reduction(&self, opcode: u64, call: &Call) -> Result<Value> {
        let reduce = |op| Ok(numbers(&call.values[0])?.into_iter().reduce(|a, b| a.binary(op, b)));
        let result = match u32::try_from(opcode) {
            Ok(whole_vector::REDUCE_AND) => reduce(BinaryOp::And)?,
            Ok(whole_vector::REDUCE_OR) => reduce(BinaryOp::Or)?,
            Ok(whole_vector::DOT) => {
                let rigour = self.program.rigour_of_call(call.id);
                let pairs = numbers(&call.values[0])?.into_iter().zip(numbers(&call.values[1])?);
                let products = pairs.map(|(a, b)| float_binary(BinaryOp::Mul, rigour, a, b));
                products.reduce(|a, b| float_binary(BinaryOp::Add, rigour, a, b))
            }
            _ => None,
        };
        result.map_or_else(|| unsupported(format_args!("opcode {opcode}")), |number| Ok(number.into()))
    }
}
