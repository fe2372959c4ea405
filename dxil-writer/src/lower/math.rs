//! Componentwise operations, on one component.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use dixel_ir::{
    Scalar,
    op::{Lowering, Op},
};
use dixel_spec::{
    bitcode::{BinaryOp, BinaryOp::*, CastOp, Predicate, Predicate::*},
    ops::DxOp,
};

use super::{convert::convert, plain::by_kind};
use crate::low::{Builder, Ty, Val};

/// One component of `op`, whose first operand is a `scalar`. Only as many `operands` are read as it takes.
#[inline(never)]
pub fn component(b: &mut Builder, op: Op, scalar: Scalar, result: Scalar, operands: &[Val; 4]) -> Val {
    let [x, y, z, _] = *operands;
    match op {
        Op::Add | Op::Sub | Op::Mul => b.binary(arithmetic(op), x, y),
        Op::Select => b.select(x, y, z),
        Op::Convert => convert(b, x, scalar, result),
        Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal if scalar == Scalar::F16 && !b.classifies_halves => {
            classify_half(b, op, x)
        }
        Op::Msad if scalar == Scalar::U64 => wide_msad(b, x, y, z),
        _ => match (op.info().lowering, op.info().required()) {
            (Lowering::Map(call), count) if call.info().overloads.is_empty() => {
                b.call(call, Ty::VOID, &operands[..count])
            }
            (Lowering::Map(call), 1) => unary(b, call, x),
            (Lowering::Map(call), count) => b.call_on(call, &operands[..count]),
            (Lowering::ByKind(float, signed, unsigned), count) => {
                b.call_on(by_kind(scalar, float, signed, unsigned), &operands[..count])
            }
            _ => expand(b, op, scalar, x, y, z),
        },
    }
}

/// The instruction for `add`, `sub` or `mul`, which is the same for every kind of number.
#[inline]
pub fn arithmetic(op: Op) -> BinaryOp {
    match op {
        Op::Add => Add,
        Op::Sub => Sub,
        _ => Mul,
    }
}

/// Word by word, since validator 1.9 has no overload for 64 bits.
fn wide_msad(b: &mut Builder, reference: Val, source: Val, sum: Val) -> Val {
    [0, 32].into_iter().fold(sum, |sum, shift| {
        let [reference, source] = [reference, source].map(|whole| {
            let shifted = b.binary_with(LShr, whole, shift);
            b.resize(shifted, Ty::I32, false)
        });
        let zero = b.i32(0);
        let differences = b.call_on(DxOp::Msad, &[reference, source, zero]);
        let differences = b.resize(differences, Ty::I64, false);
        b.add(sum, differences)
    })
}

/// What DXIL lacks, or spells by the operands' kind.
fn expand(b: &mut Builder, op: Op, scalar: Scalar, x: Val, y: Val, z: Val) -> Val {
    let ty = Ty::of(scalar);
    let order = |float, signed, unsigned| -> Predicate { by_kind(scalar, float, signed, unsigned) };
    match op {
        Op::Div => b.binary(by_kind(scalar, Div, Div, UDiv), x, y),
        Op::Rem => b.binary(by_kind(scalar, Rem, Rem, URem), x, y),
        Op::Neg => b.neg(x),
        Op::NonUniform => x,
        Op::Not => b.not(x),
        Op::And => b.binary(And, x, y),
        Op::Or => b.binary(Or, x, y),
        Op::Xor => b.binary(Xor, x, y),
        Op::Shl | Op::Shr => {
            let count = b.binary_with(And, y, ty.bits() - 1);
            let count = b.resize(count, ty, false);
            b.binary(if op == Op::Shl { Shl } else { by_kind(scalar, AShr, AShr, LShr) }, x, count)
        }
        Op::Equal => b.compare(order(FloatEq, Eq, Eq), x, y),
        Op::NotEqual => b.compare(order(FloatNe, Ne, Ne), x, y),
        Op::Less => b.compare(order(FloatLt, SLt, ULt), x, y),
        Op::LessEqual => b.compare(order(FloatLe, SLe, ULe), x, y),
        Op::Greater => b.compare(order(FloatGt, SGt, UGt), x, y),
        Op::GreaterEqual => b.compare(order(FloatGe, SGe, UGe), x, y),
        Op::Abs if scalar.is_float() => b.call_on(DxOp::FAbs, &[x]),
        Op::Abs if scalar.is_signed() => {
            let negated = b.neg(x);
            b.call_on(DxOp::IMax, &[x, negated])
        }
        Op::Abs => x,
        Op::Sign => {
            let [zero, one, minus_one] = [0.0, 1.0, -1.0].map(|value| b.nearest(ty, value));
            let (is_positive, is_negative) =
                (b.compare(order(FloatGt, SGt, UGt), x, zero), b.compare(order(FloatLt, SLt, ULt), x, zero));
            let rest = b.select(is_negative, minus_one, zero);
            b.select(is_positive, one, rest)
        }
        Op::Clamp if scalar.is_float() && (b.as_float(y), b.as_float(z)) == (Some(0.0), Some(1.0)) => {
            b.call_on(DxOp::Saturate, &[x])
        }
        Op::Clamp => {
            let raised = b.call_on(by_kind(scalar, DxOp::FMax, DxOp::IMax, DxOp::UMax), &[x, y]);
            b.call_on(by_kind(scalar, DxOp::FMin, DxOp::IMin, DxOp::UMin), &[raised, z])
        }
        Op::FirstBitHigh => {
            let from_top = b.call_on(if scalar.is_signed() { DxOp::FirstbitSHi } else { DxOp::FirstbitHi }, &[x]);
            let (top, is_none) = (b.i32(ty.bits() - 1), b.compare_with(Eq, from_top, -1));
            let position = b.sub(top, from_top);
            b.select(is_none, from_top, position)
        }
        _ => float_component(b, op, ty, [x, y, z]),
    }
}

fn float_component(b: &mut Builder, op: Op, ty: Ty, [x, y, z]: [Val; 3]) -> Val {
    match op {
        Op::TruncRem => {
            let quotient = b.binary(Div, x, y);
            let whole = unary(b, DxOp::RoundToZero, quotient);
            let taken = b.mul(y, whole);
            b.sub(x, taken)
        }
        Op::Fmod => {
            let quotient = b.binary(Div, x, y);
            let negated = b.neg(quotient);
            let is_positive = b.compare(FloatGe, quotient, negated);
            let magnitude = b.call_on(DxOp::FAbs, &[quotient]);
            let fraction = b.call_on(DxOp::Frc, &[magnitude]);
            let negative = b.neg(fraction);
            let signed = b.select(is_positive, fraction, negative);
            b.mul(signed, y)
        }
        Op::Lerp => {
            let span = b.sub(y, x);
            let part = b.mul(span, z);
            b.add(part, x)
        }
        Op::Step => {
            let (is_below, zero, one) = (b.compare(FloatLt, y, x), b.nearest(ty, 0.0), b.nearest(ty, 1.0));
            b.select(is_below, zero, one)
        }
        Op::SmoothStep => {
            let (span, part, three) = (b.sub(y, x), b.sub(z, x), b.nearest(ty, 3.0));
            let ratio = b.binary(Div, part, span);
            let t = b.call_on(DxOp::Saturate, &[ratio]);
            let twice = b.binary_with(Mul, t, 2);
            let falling = b.sub(three, twice);
            let slope = b.mul(t, falling);
            b.mul(t, slope)
        }
        Op::Exp => {
            let scaled = b.binary_with(Mul, x, LOG2_E);
            b.call_on(DxOp::Exp, &[scaled])
        }
        Op::Log => {
            let binary = b.call_on(DxOp::Log, &[x]);
            b.binary_with(Mul, binary, LN_2)
        }
        // Shaders rely on DXC squaring, which also works for negative numbers.
        Op::Pow if b.as_float(y) == Some(2.0) => b.mul(x, x),
        Op::Pow => {
            let logarithm = b.call_on(DxOp::Log, &[x]);
            let scaled = b.mul(logarithm, y);
            b.call_on(DxOp::Exp, &[scaled])
        }
        Op::Atan2 => atan2(b, ty, x, y),
        _ => unreachable!("`{}` has no lowering", op.name()),
    }
}

fn atan2(b: &mut Builder, ty: Ty, y: Val, x: Val) -> Val {
    let slope = b.binary(Div, y, x);
    let angle = b.call_on(DxOp::Atan, &[slope]);
    let (is_left, is_upright, is_below) =
        (b.compare_with(FloatLt, x, 0), b.compare_with(FloatEq, x, 0), b.compare_with(FloatLt, y, 0));
    let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
        let (back, forth) = (b.nearest(ty, -turn), b.nearest(ty, turn));
        b.select(is_below, back, forth)
    });
    let turned = b.add(angle, half_turn);
    let sloped = b.select(is_left, turned, angle);
    b.select(is_upright, quarter_turn, sloped)
}

/// Calls an operation of one operand. DXIL rounds no doubles, so those are rounded through their bits.
pub fn unary(b: &mut Builder, op: DxOp, x: Val) -> Val {
    match op {
        _ if b[x].ty != Ty::F64 => b.call_on(op, &[x]),
        DxOp::RoundToZero => truncate_double(b, x),
        DxOp::RoundDown | DxOp::RoundUp => {
            let (predicate, step) = if op == DxOp::RoundDown { (FloatGt, -1) } else { (FloatLt, 1) };
            let whole = truncate_double(b, x);
            let (fell_short, stepped) = (b.compare(predicate, whole, x), b.binary_with(Add, whole, step));
            b.select(fell_short, stepped, whole)
        }
        DxOp::Frc => {
            let floor = unary(b, DxOp::RoundDown, x);
            b.sub(x, floor)
        }
        DxOp::RoundNearest => {
            let floor = unary(b, DxOp::RoundDown, x);
            let (fraction, halved) = (b.sub(x, floor), b.binary_with(Mul, floor, 0.5));
            let whole_half = truncate_double(b, halved);
            let (is_odd, is_tie) = (b.compare(FloatNe, whole_half, halved), b.compare_with(FloatEq, fraction, 0.5));
            let (is_odd_tie, is_past_half) = (b.binary(And, is_odd, is_tie), b.compare_with(FloatGt, fraction, 0.5));
            let (goes_up, ceiling) = (b.binary(Or, is_odd_tie, is_past_half), b.binary_with(Add, floor, 1));
            b.select(goes_up, ceiling, floor)
        }
        _ => b.call_on(op, &[x]),
    }
}

fn truncate_double(b: &mut Builder, x: Val) -> Val {
    const MANTISSA_BITS: i32 = 52;
    const EXPONENT_BIAS: i32 = 1023;
    let halves = b.call_on(DxOp::SplitDouble, &[x]);
    let [low, high] = [0, 1].map(|index| b.extract(halves, index));
    let exponent = b.binary_with(LShr, high, MANTISSA_BITS - 32);
    let exponent = b.binary_with(And, exponent, 0x7ff);
    let (whole_from, all_but_sign) = (b.i32((EXPONENT_BIAS + MANTISSA_BITS) as u32), b.i32(63));
    let (is_below_one, fraction_bits) = (b.compare_with(SLt, exponent, EXPONENT_BIAS), b.sub(whole_from, exponent));
    let dropped = b.select(is_below_one, all_but_sign, fraction_bits);
    let words = [(low, 0), (high, 32)].map(|(word, lowest_bit)| {
        let (count, zero, ones) = (b.binary_with(Sub, dropped, lowest_bit), b.i32(0), b.i32(u32::MAX));
        let count = b.call_on(DxOp::IMax, &[count, zero]);
        let (drops_all, count) = (b.compare_with(SGt, count, 31), b.binary_with(And, count, 31));
        let mask = b.binary(Shl, ones, count);
        let kept = b.binary(And, word, mask);
        b.select(drops_all, zero, kept)
    });
    b.call(DxOp::MakeDouble, Ty::F64, &words)
}

/// Validator 1.9 refuses these tests on 16 bits before model 6.9.
fn classify_half(b: &mut Builder, op: Op, x: Val) -> Val {
    const INFINITY: u32 = 0x7c00;
    const LEAST_NORMAL: u32 = 0x400;
    if b.has_min_precision {
        let wide = convert(b, x, Scalar::F16, Scalar::F32);
        return component(b, op, Scalar::F32, Scalar::Bool, &[wide, Val::NONE, Val::NONE, Val::NONE]);
    }
    let bits = b.cast(CastOp::Bitcast, x, Ty::I16);
    let magnitude = b.binary_with(And, bits, i16::MAX);
    match op {
        Op::IsNan => b.compare_with(UGt, magnitude, INFINITY),
        Op::IsInf => b.compare_with(Eq, magnitude, INFINITY),
        Op::IsFinite => b.compare_with(ULt, magnitude, INFINITY),
        _ => {
            let above_least = b.binary_with(Sub, magnitude, LEAST_NORMAL);
            b.compare_with(ULt, above_least, INFINITY - LEAST_NORMAL)
        }
    }
}
