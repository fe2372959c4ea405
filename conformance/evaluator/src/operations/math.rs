//! The operations that compute a value from their operands alone.

use std::f64::consts::FRAC_PI_2;

use dixel_spec::{bitcode::BinaryOp, ops::DxOp};

use super::Call;
use crate::{
    instructions::{Update, float_binary, float_resized},
    machine::Result,
    number::{Doubt, Number, Rigour, mask},
    program::Program,
    real::{Real, limits},
    value::Value,
};

/// The units in the last place by which a transcendental function may be off.
const TRANSCENDENTAL_SLACK: f64 = 4.0;

/// `None` if the operation is of another kind.
pub(super) fn compute(op: DxOp, call: &Call, program: &Program) -> Result<Option<Value>> {
    let Ok(operands) = call.values.iter().map(Value::number).collect::<Result<Vec<_>>>() else { return Ok(None) };
    if operands.is_empty() {
        return Ok(None);
    }
    let rigour = program.rigour_of_call(call.id);
    let scalar = float(op, &operands, rigour).or_else(|| integer(op, &operands));
    Ok(match (op, &operands[..]) {
        (DxOp::UAddc, &[a, b]) => {
            let sum = a.binary(BinaryOp::Add, b);
            Some(Value::from_iter([sum, sum.is_below(a, false)]))
        }
        (DxOp::SplitDouble, &[double]) => Some(Value::from_iter([double.field(0, 32), double.field(32, 32)])),
        (DxOp::Unpack4x8, &[mode, packed]) => {
            let module = program.module;
            let width = module[call.result].member(0).map_or(32, |member| module[member].bits());
            let widen = |byte: Number| if mode.bits == 0 { byte.resized(width) } else { byte.sign_extended(width) };
            Some(bytes(packed).into_iter().map(widen).collect())
        }
        _ => scalar.map(Value::Number),
    })
}

fn bytes(word: Number) -> [Number; 4] {
    [0, 8, 16, 24].map(|start| word.field(start, 8))
}

fn float(op: DxOp, operands: &[Number], rigour: Rigour) -> Option<Number> {
    let first = operands[0];
    let finish = |real: Real| real.into_number(first.width, rigour, operands);
    let add = |a, b| float_binary(BinaryOp::Add, rigour, a, b);
    let multiply = |a, b| float_binary(BinaryOp::Mul, rigour, a, b);
    let real = |index: usize| Real::operand(operands[index]);
    let class = |holds: fn(f64) -> bool| {
        let is_unsure =
            real(0).ends().iter().any(|&end| holds(end) != holds(real(0).value)) || real(0).error.is_infinite();
        let doubt = if first.undefined != 0 {
            Doubt::Undefined
        } else if is_unsure {
            Doubt::Unsure
        } else {
            Doubt::None
        };
        Number::truth(holds(real(0).value)).doubted(doubt)
    };
    Some(match op {
        DxOp::FAbs => finish(Real { value: real(0).value.abs(), ..real(0) }),
        DxOp::Saturate => finish(real(0).max(Real::exact(0.0)).min(Real::exact(1.0))),
        DxOp::FMax => finish(real(0).max(real(1))),
        DxOp::FMin => finish(real(0).min(real(1))),
        DxOp::IsNaN => class(f64::is_nan),
        DxOp::IsInf => class(f64::is_infinite),
        DxOp::IsFinite => class(f64::is_finite),
        DxOp::IsNormal => {
            let is_normal = match first.width {
                16 => |value: f64| value.is_finite() && value.abs() >= 1.0 / 16384.0,
                _ => |value: f64| (value as f32).is_normal(),
            };
            class(is_normal)
        }
        DxOp::RoundNearest => finish(real(0).monotonic(f64::round_ties_even)),
        DxOp::RoundDown => finish(real(0).monotonic(f64::floor)),
        DxOp::RoundUp => finish(real(0).monotonic(f64::ceil)),
        DxOp::RoundToZero => finish(real(0).monotonic(f64::trunc)),
        DxOp::Frc => finish(real(0).plus(real(0).monotonic(f64::floor).negated(), first.width)),
        DxOp::FMad | DxOp::Fma => add(multiply(first, operands[1]), operands[2]),
        DxOp::Dot2 | DxOp::Dot3 | DxOp::Dot4 => {
            let (a, b) = operands.split_at(operands.len() / 2);
            a.iter().zip(b).map(|(&a, &b)| multiply(a, b)).reduce(add)?
        }
        DxOp::Dot2AddHalf => {
            let product = |a: usize, b: usize| float_resized(multiply(operands[a], operands[b]), 32);
            add(add(product(1, 3), product(2, 4)), first)
        }
        DxOp::LegacyF32ToF16 => float_resized(first, 16).resized(32),
        DxOp::LegacyF16ToF32 => float_resized(first.resized(16), 32),
        DxOp::MakeDouble => first.joined(operands[1]),
        _ => {
            let result = transcendental(op, || real(0))?;
            let is_exact = result.error == 0.0 && (result.value.fract() == 0.0 || !result.value.is_finite());
            let slack = TRANSCENDENTAL_SLACK * limits(first.width).0 * result.value.abs();
            finish(if is_exact { result } else { result.widened(slack) })
        }
    })
}

fn transcendental(op: DxOp, operand: impl Fn() -> Real) -> Option<Real> {
    let periodic =
        |function: fn(f64) -> f64| Real { value: function(operand().value), error: operand().error.min(2.0) };
    let monotonic = |function: fn(f64) -> f64| operand().monotonic(function);
    Some(match op {
        DxOp::Cos => periodic(f64::cos),
        DxOp::Sin => periodic(f64::sin),
        DxOp::Tan if operand().error > FRAC_PI_2 / 2.0 => Real::unsure(operand().value.tan()),
        DxOp::Tan => monotonic(f64::tan),
        DxOp::Acos => monotonic(f64::acos),
        DxOp::Asin => monotonic(f64::asin),
        DxOp::Atan => monotonic(f64::atan),
        DxOp::Hcos => monotonic(f64::cosh),
        DxOp::Hsin => monotonic(f64::sinh),
        DxOp::Htan => monotonic(f64::tanh),
        DxOp::Exp => monotonic(f64::exp2),
        DxOp::Log => monotonic(f64::log2),
        DxOp::Sqrt => monotonic(f64::sqrt),
        DxOp::Rsqrt => monotonic(|value| value.sqrt().recip()),
        _ => return None,
    })
}

fn integer(op: DxOp, operands: &[Number]) -> Option<Number> {
    let first = operands[0];
    let add = |a: Number, b| a.binary(BinaryOp::Add, b);
    let multiply = |a: Number, b| a.binary(BinaryOp::Mul, b);
    let word = |value: u32| Number::new(32, value.into()).derived_from(operands);
    // These count from the top, and give -1 if there is no such bit.
    let highest = |bits: u64| word(if bits == 0 { u32::MAX } else { bits.leading_zeros() - (64 - first.width) });
    Some(match op {
        DxOp::Bfrev => first.rearranged(first.width, |number| number.bits.reverse_bits() >> (64 - number.width)),
        DxOp::Countbits => word(first.bits.count_ones()),
        DxOp::FirstbitLo => word(if first.bits == 0 { u32::MAX } else { first.bits.trailing_zeros() }),
        DxOp::FirstbitHi => highest(first.bits),
        DxOp::FirstbitSHi => highest(if first.signed() < 0 { !first.bits & mask(first.width) } else { first.bits }),
        DxOp::IMax | DxOp::UMax => Update::Max { is_signed: op == DxOp::IMax }.apply(first, operands[1]),
        DxOp::IMin | DxOp::UMin => Update::Min { is_signed: op == DxOp::IMin }.apply(first, operands[1]),
        DxOp::IMad | DxOp::UMad => add(multiply(first, operands[1]), operands[2]),
        DxOp::Msad => {
            let pairs = bytes(first).into_iter().zip(bytes(operands[1])).filter(|(reference, _)| reference.bits != 0);
            let sum: u64 = pairs.map(|(reference, source)| reference.bits.abs_diff(source.bits)).sum();
            Number::new(first.width, operands[2].bits.wrapping_add(sum)).derived_from(operands)
        }
        DxOp::Bfi => {
            let [width, offset, value, base] = [0, 1, 2, 3].map(|index| operands[index].bits as u32);
            let field = ((1u32 << (width & 31)) - 1) << (offset & 31);
            word(value << (offset & 31) & field | base & !field)
        }
        DxOp::Dot4AddI8Packed | DxOp::Dot4AddU8Packed => {
            let is_signed = op == DxOp::Dot4AddI8Packed;
            let widen = |byte: Number| if is_signed { byte.sign_extended(32) } else { byte.resized(32) };
            let pairs = bytes(operands[1]).into_iter().zip(bytes(operands[2]));
            pairs.map(|(a, b)| multiply(widen(a), widen(b))).fold(first, add)
        }
        DxOp::Pack4x8 => {
            let (least, most) = [(i64::MIN, i64::MAX), (0, 255), (-128, 127)].get(first.bits as usize).copied()?;
            let clamp = |part: &Number| Number::new(8, part.signed().clamp(least, most) as u64).derived_from(&[*part]);
            operands[1..].iter().map(clamp).reduce(Number::joined)?
        }
        _ => return None,
    })
}
