//! Intrinsics on scalar constants.
//!
//! DXC folds a call at one of two times, with different results. While it generates code, it takes `pow(10, 3)` from
//! the host's library, which gives 1000. A call that it meets only after optimising has become `exp2(log2(10) * 3)` by
//! then, which is a little less.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2};

use dixel_ir::op::Op;

use crate::{
    Version,
    builtin::Action,
    constant::Constant::{self, Float, Integer},
    operator::Binary,
    types::Scalar,
};

/// The result for immediate operands of type `scalar`. `None` for the calls that DXC leaves to its optimiser.
pub fn early(action: Action, scalar: Scalar, operands: &[Constant], version: Version) -> Option<Constant> {
    let is_less = |a, b| Constant::binary(Binary::Less, scalar, a, b).is_some_and(Constant::is_true);
    let result = match (action, operands) {
        (Action::Op(Op::Min), &[a, b]) => return Some(if is_less(a, b) { a } else { b }),
        (Action::Op(Op::Max), &[a, b]) => return Some(if is_less(b, a) { a } else { b }),
        (Action::Op(Op::Clamp), _) if scalar.is_unsigned() => return None,
        (Action::Op(Op::Clamp), &[x, low, _]) if is_less(x, low) => return Some(low),
        (Action::Op(Op::Clamp), &[x, _, high]) => return Some(if is_less(high, x) { high } else { x }),
        (Action::Op(Op::IsNan), &[Float(x)]) => return Some(x.is_nan().into()),
        (Action::Op(Op::Round), &[Float(x)]) if version <= Version::V2016 => libm::round(x),
        (Action::Op(Op::Rsqrt), &[Float(x)]) => 1.0 / scalar.rounded(libm::sqrt(x)),
        (Action::Op(Op::Atan2), &[Float(y), Float(x)]) => libm::atan2(y, x),
        (Action::Op(op), &[Float(x)]) => library_function(op)?(x),
        (Action::Log10, &[Float(x)]) => libm::log10(x),
        (Action::Rcp, &[Float(x)]) => 1.0 / x,
        (Action::Pow, &[Float(x), Float(y)]) => libm::pow(x, y),
        _ => return None,
    };
    Some(Float(result).fitted(scalar))
}

fn library_function(op: Op) -> Option<fn(f64) -> f64> {
    Some(match op {
        Op::Sin => libm::sin,
        Op::Cos => libm::cos,
        Op::Tan => libm::tan,
        Op::Sinh => libm::sinh,
        Op::Cosh => libm::cosh,
        Op::Tanh => libm::tanh,
        Op::Asin => libm::asin,
        Op::Acos => libm::acos,
        Op::Atan => libm::atan,
        Op::Sqrt => libm::sqrt,
        Op::Exp => libm::exp,
        Op::Exp2 => libm::exp2,
        Op::Log => libm::log,
        Op::Log2 => libm::log2,
        Op::Ceil => libm::ceil,
        Op::Floor => libm::floor,
        Op::Round => libm::rint,
        Op::Trunc => libm::trunc,
        Op::Fract => |x| x - libm::floor(x),
        _ => return None,
    })
}

/// The result of the formula that a call expands to, in 64 bits.
///
/// Lowering folds the same formulas, but not in the 64 bits that literals have, nor in time for an array's length.
pub fn late(action: Action, scalar: Scalar, operands: &[Constant]) -> Option<Constant> {
    let step = |op, operands: &[Constant]| early(Action::Op(op), scalar, operands, Version::V2021);
    let result = match (action, operands) {
        (Action::Op(Op::Clamp), &[x, low, high]) => step(Op::Min, &[step(Op::Max, &[x, low])?, high])?,
        (Action::Op(Op::Mul), &[a, b]) => Constant::binary(Binary::Mul, scalar, a, b)?,
        (Action::Op(Op::Mad), &[a, b, c]) => {
            Constant::binary(Binary::Add, scalar, Constant::binary(Binary::Mul, scalar, a, b)?, c)?
        }
        (Action::Op(Op::Abs), &[x @ Integer(_)]) if scalar.is_unsigned() => x,
        (Action::Op(Op::Abs), &[Integer(x)]) => Integer(x.wrapping_abs()),
        (Action::Op(Op::ReverseBits), &[Integer(x)]) if scalar.is_literal() => Integer(x.reverse_bits()),
        _ if let Some(value) = float_formula(action, operands) => Float(value),
        _ => return early(action, scalar, operands, Version::V2021),
    };
    Some(result.fitted(scalar))
}

fn float_formula(action: Action, operands: &[Constant]) -> Option<f64> {
    let saturated = |x| libm::fmin(libm::fmax(x, 0.0), 1.0);
    Some(match (action, operands) {
        (Action::Op(Op::Abs), &[Float(x)]) => x.abs(),
        (Action::Op(Op::Saturate), &[Float(x)]) => saturated(x),
        (Action::Op(Op::Exp), &[Float(x)]) => libm::exp2(x * LOG2_E),
        (Action::Op(Op::Log), &[Float(x)]) => libm::log2(x) * LN_2,
        (Action::Log10, &[Float(x)]) => libm::log2(x) * LOG10_2,
        (Action::Scale(factor), &[Float(x)]) => x * factor,
        (Action::Pow, &[Float(x), Float(2.0)]) => x * x,
        (Action::Pow, &[Float(x), Float(y)]) => libm::exp2(libm::log2(x) * y),
        (Action::Ldexp, &[Float(x), Float(exponent)]) => libm::exp2(exponent) * x,
        (Action::Op(Op::Step), &[Float(edge), Float(x)]) => {
            f64::from(u8::from(!Binary::Less.compares(x.partial_cmp(&edge))))
        }
        (Action::Op(Op::Fmod), &[Float(x), Float(y)]) => libm::modf(x / y).0 * y,
        (Action::Op(Op::Lerp), &[Float(from), Float(to), Float(t)]) => from + t * (to - from),
        (Action::Op(Op::SmoothStep), &[Float(low), Float(high), Float(x)]) => {
            let t = saturated((x - low) / (high - low));
            t * (t * (3.0 - t * 2.0))
        }
        _ => return None,
    })
}
