//! Folding for the legaliser. It knows the operations on which the ends of loops and the values of tables depend.

use dixel_ir::{Literal, Numeric, Scalar, Type, op::Op};
use dixel_legalise::{Formulas, Operand, Program, Value, ValueData};

pub struct Folder {
    pub has_native_16bit_types: bool,
}

/// The constant that a value is, read as a `scalar`. What was never written counts as zero.
pub fn literal(program: &Program, value: Value, scalar: Scalar) -> Option<Literal> {
    match program.data(value) {
        ValueData::Number(literal) => Some(Literal::from_bits(scalar, literal.bits())),
        ValueData::Unset(_) => Some(Literal::from_bits(scalar, 0)),
        ValueData::Computed(_) | ValueData::NoObject(_) | ValueData::Origin(_) => None,
    }
}

fn literals(program: &Program, operand: Operand) -> Option<Vec<Literal>> {
    let scalar = operand.ty().numeric()?.scalar;
    program.scalars_of(operand).iter().map(|&value| literal(program, value, scalar)).collect()
}

impl Formulas for Folder {
    fn evaluate(&mut self, program: &Program, op: Op, ty: Type, operands: &[Operand], _: bool) -> Option<[u64; 16]> {
        let ty = ty.numeric()?;
        let operands: Vec<_> = operands.iter().map(|&operand| literals(program, operand)).collect::<Option<_>>()?;
        let from = operands[0][0].scalar;
        // A device may well compute with 32 bits here, so rounding to 16 would lose what it keeps.
        let is_relaxed = |scalar| scalar == Scalar::F16 && !self.has_native_16bit_types;
        let results = match (op, &operands[..]) {
            (Op::Bitcast, [_]) if is_relaxed(from) || is_relaxed(ty.scalar) => return None,
            (Op::Bitcast, [x]) => bitcast(x, ty),
            (Op::Dot, [x, y]) if from.is_float() => vec![Literal::nearest(from, dot(x, y))],
            (Op::Length, [x]) => vec![Literal::nearest(from, libm::sqrt(dot(x, x)))],
            (Op::Normalize, [x]) => {
                let length = libm::sqrt(dot(x, x));
                x.iter().map(|it| Literal::nearest(from, it.to_f64() / length)).collect()
            }
            _ if op.nature() != dixel_ir::op::Nature::Componentwise => return None,
            _ => vec![component(op, &Vec::from_iter(operands.iter().map(|it| it[0])), ty.scalar)?],
        };
        let mut bits = [0; 16];
        bits.iter_mut().zip(results).for_each(|(bits, result)| *bits = result.bits());
        Some(bits)
    }
}

fn dot(x: &[Literal], y: &[Literal]) -> f64 {
    let rounded = |value| Literal::rounded(value, x[0].scalar.bits());
    x.iter().zip(y).fold(0.0, |sum, (x, y)| rounded(sum + rounded(x.to_f64() * y.to_f64())))
}

fn bitcast(x: &[Literal], ty: Numeric) -> Vec<Literal> {
    let bytes_of = |it: &Literal| it.bits().to_le_bytes().into_iter().take(it.scalar.bits() as usize / 8);
    let bytes = Vec::from_iter(x.iter().flat_map(bytes_of));
    let bits = |chunk: &[u8]| chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    bytes.chunks(ty.scalar.bits() as usize / 8).map(|chunk| Literal::from_bits(ty.scalar, bits(chunk))).collect()
}

fn component(op: Op, operands: &[Literal], to: Scalar) -> Option<Literal> {
    let operand = |index: usize| operands[index.min(operands.len() - 1)];
    if operands[0].scalar.is_float() {
        on_floats(op, [0, 1, 2].map(|index| operand(index).to_f64()), to)
    } else {
        on_integers(op, [0, 1, 2].map(operand), to)
    }
}

fn on_integers(op: Op, operands: [Literal; 3], to: Scalar) -> Option<Literal> {
    let from = operands[0].scalar;
    let unused = 64 - from.bits();
    let [x, y, z] = operands.map(|it| match from.is_signed() {
        true => i128::from((it.bits() << unused) as i64 >> unused),
        false => i128::from(it.bits()),
    });
    let bits = operands[0].bits();
    let result = match op {
        // By way of a double, a long integer would be rounded twice.
        Op::Convert if to == Scalar::F32 => return Some(Literal::from_bits(to, (x as f32).to_bits().into())),
        Op::Convert => return Some(Literal::nearest(to, x as f64)),
        Op::Abs => x.abs(),
        Op::Sign => x.signum(),
        Op::Clamp => x.max(y).min(z),
        Op::Mad => x.wrapping_mul(y).wrapping_add(z),
        Op::CountBits => bits.count_ones().into(),
        Op::ReverseBits => (bits.reverse_bits() >> unused).into(),
        Op::FirstBitLow if bits == 0 => -1,
        Op::FirstBitLow => bits.trailing_zeros().into(),
        Op::FirstBitHigh => (if x < 0 { !x } else { x }).checked_ilog2().map_or(-1, i128::from),
        _ => return None,
    };
    Some(Literal::from_bits(to, result as u64))
}

fn on_floats(op: Op, [x, y, z]: [f64; 3], to: Scalar) -> Option<Literal> {
    let truth = |holds: bool| Some(Literal::from_bits(Scalar::Bool, holds.into()));
    let result = match op {
        Op::Equal => return truth(x == y),
        Op::NotEqual => return truth(x != y),
        Op::Less => return truth(x < y),
        Op::LessEqual => return truth(x <= y),
        Op::Greater => return truth(x > y),
        Op::GreaterEqual => return truth(x >= y),
        Op::IsNan => return truth(x.is_nan()),
        Op::IsInf => return truth(x.is_infinite()),
        Op::IsFinite => return truth(x.is_finite()),
        Op::Convert if to == Scalar::Bool => return truth(x != 0.0),
        Op::Convert if to.is_integer() => return Literal::holding(to, x.trunc()),
        Op::Convert => x,
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::Div => x / y,
        Op::Neg => -x,
        Op::Abs => x.abs(),
        Op::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Op::Min => libm::fmin(x, y),
        Op::Max => libm::fmax(x, y),
        Op::Clamp => libm::fmin(libm::fmax(x, y), z),
        Op::Saturate => libm::fmin(libm::fmax(x, 0.0), 1.0),
        Op::Step => f64::from(y >= x),
        Op::Floor => x.floor(),
        Op::Ceil => x.ceil(),
        Op::Round => x.round_ties_even(),
        Op::Trunc => x.trunc(),
        Op::Fract => x - x.floor(),
        Op::Sqrt => libm::sqrt(x),
        Op::Rsqrt => 1.0 / libm::sqrt(x),
        Op::Exp2 => libm::exp2(x),
        Op::Log2 => libm::log2(x),
        Op::Exp => libm::exp(x),
        Op::Log => libm::log(x),
        Op::Pow if x > 0.0 => libm::pow(x, y),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::Tan => libm::tan(x),
        _ => return None,
    };
    // The bits of a NaN that arithmetic makes differ between hosts.
    Some(Literal::nearest(to, if result.is_nan() { f64::NAN } else { result }))
}
