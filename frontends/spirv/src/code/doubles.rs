//! Roots of doubles, which DXIL lacks. They only multiply and add, so they need no more of a device than doubles do.

use dixel_ir::{Builder, Building, Result, Scalar, Value};
use spirv::GlslStd450Op::{self, *};

/// `None` for an instruction that needs no root.
pub fn with_root(b: &mut Builder, op: GlslStd450Op, [x, y, z]: [Value; 3]) -> Option<Result<Value>> {
    Some(match op {
        Sqrt => roots(b, x).map(|roots| roots.plain),
        InverseSqrt => roots(b, x).map(|roots| roots.inverse),
        Length => lengths(b, x).map(|lengths| lengths.plain),
        Distance => b.sub(x, y).and_then(|between| lengths(b, between)).map(|lengths| lengths.plain),
        Normalize => lengths(b, x).and_then(|lengths| b.mul(x, lengths.inverse)),
        Refract => refract(b, x, y, z),
        _ => return None,
    })
}

struct Roots {
    plain: Value,
    inverse: Value,
}

fn roots(b: &mut Builder, x: Value) -> Result<Roots> {
    b.precisely(|b| {
        // An even power of two comes out first, since a float's root is the first guess.
        let [fraction, exponent] = b.frexp(x)?;
        let one = b.like(exponent, 1)?;
        let half = b.cast(one, Scalar::U32).and_then(|count| b.shr(exponent, count))?;
        let odd = b.and(exponent, one)?;
        let reduced = times_power(b, fraction, odd).and_then(|reduced| newton(b, reduced))?;
        let plain = times_power(b, reduced.plain, half)?;
        let inverse = b.neg(half).and_then(|negated| times_power(b, reduced.inverse, negated))?;

        // Zeros, infinities and NaNs come out as a float's do.
        let (least, greatest) = (b.like(x, f64::MIN_POSITIVE)?, b.like(x, f64::MAX)?);
        let (is_large_enough, is_finite) = (b.greater_equal(x, least)?, b.less_equal(x, greatest)?);
        let (is_ordinary, single) = (b.and(is_large_enough, is_finite)?, b.cast(x, Scalar::F32)?);
        let rough_plain = b.sqrt(single).and_then(|root| b.cast(root, Scalar::F64))?;
        let rough_inverse = b.rsqrt(single).and_then(|root| b.cast(root, Scalar::F64))?;
        Ok(Roots {
            plain: b.select(is_ordinary, plain, rough_plain)?,
            inverse: b.select(is_ordinary, inverse, rough_inverse)?,
        })
    })
}

/// Half of a double's exponent needs none of the care that `ldexp` takes of the greatest.
fn times_power(b: &mut Builder, x: Value, exponent: Value) -> Result<Value> {
    b.power_of_two(exponent, Scalar::F64).and_then(|power| b.mul(x, power))
}

/// For a number near one. Each step doubles the digits that are right.
fn newton(b: &mut Builder, x: Value) -> Result<Roots> {
    let guess = b.cast(x, Scalar::F32).and_then(|single| b.rsqrt(single))?;
    let (mut inverse, one) = (b.cast(guess, Scalar::F64)?, b.like(x, 1)?);
    for _ in 0..2 {
        let root = b.mul(x, inverse)?;
        let lack = b.mul(root, inverse).and_then(|product| b.sub(one, product))?;
        inverse = corrected(b, inverse, lack, inverse)?;
    }
    let root = b.mul(x, inverse)?;
    let lack = b.mul(root, root).and_then(|square| b.sub(x, square))?;
    Ok(Roots { plain: corrected(b, root, lack, inverse)?, inverse })
}

/// `estimate + lack * inverse / 2`.
fn corrected(b: &mut Builder, estimate: Value, lack: Value, inverse: Value) -> Result<Value> {
    let step = b.scaled(inverse, 0.5).and_then(|slope| b.mul(lack, slope))?;
    b.add(estimate, step)
}

fn lengths(b: &mut Builder, x: Value) -> Result<Roots> {
    b.dot(x, x).and_then(|square| roots(b, square))
}

fn refract(b: &mut Builder, incident: Value, normal: Value, eta: Value) -> Result<Value> {
    let (eta, cosine) = (b.cast(eta, Scalar::F64)?, b.dot(normal, incident)?);
    let (zero, one) = (b.like(eta, 0)?, b.like(eta, 1)?);
    let sine_squared = b.mul(cosine, cosine).and_then(|square| b.sub(one, square))?;
    let bent_sine_squared = b.mul(eta, eta).and_then(|square| b.mul(square, sine_squared))?;
    let bent_cosine_squared = b.sub(one, bent_sine_squared)?;
    let bent_cosine = roots(b, bent_cosine_squared)?.plain;

    let depth = b.mul(eta, cosine).and_then(|scaled| b.add(scaled, bent_cosine))?;
    let (along, across) = (b.mul(incident, eta)?, b.mul(normal, depth)?);
    let (bent, nothing) = (b.sub(along, across)?, b.like(incident, 0)?);
    b.less(bent_cosine_squared, zero).and_then(|reflects| b.select(reflects, nothing, bent))
}
