//! Operators and built-in functions, from their definitions in the WGSL specification.

use naga::{BinaryOperator, BinaryOperator::*, MathFunction, ScalarKind, UnaryOperator};

use super::Value::{self, *};

/// A number, exactly.
fn number(value: &Value) -> f64 {
    match *value {
        I32(value) => value.into(),
        F32(value) => value.into(),
        _ => value.word().into(),
    }
}

/// The low bits of `bits`, in the type of `like`.
fn wrapped(like: &Value, bits: i128) -> Value {
    match like {
        Bool(_) => Bool(bits & 1 != 0),
        I32(_) => I32(bits as i32),
        _ => U32(bits as u32),
    }
}

pub fn unary(op: UnaryOperator, x: &Value) -> Value {
    match (op, x) {
        (_, &F32(x)) => F32(-x),
        (UnaryOperator::Negate, _) => wrapped(x, -(number(x) as i128)),
        _ => wrapped(x, !(number(x) as i128)),
    }
}

pub fn convert(x: &Value, kind: ScalarKind) -> Value {
    match (x, kind) {
        (_, ScalarKind::Bool) => Bool(number(x) != 0.0),
        (_, ScalarKind::Float) => F32(number(x) as f32),
        (&F32(x), ScalarKind::Sint) => I32(x as i32),
        (&F32(x), _) => U32(x as u32),
        _ => Value::from_word(kind, x.word()),
    }
}

fn is_matrix(value: &Value) -> bool {
    matches!(value.parts()[0], Composite(_))
}

fn sum(terms: impl Iterator<Item = Value>) -> Value {
    terms.reduce(|total, term| binary(Add, &total, &term)).unwrap()
}

/// The parts of `a`, each times the matching scalar of `b`, summed: a dot product, or a matrix times a vector.
fn combine(a: &Value, b: &Value) -> Value {
    sum(a.parts().iter().zip(b.parts()).map(|(a, b)| binary(Multiply, a, b)))
}

pub fn binary(op: BinaryOperator, a: &Value, b: &Value) -> Value {
    match (op, a, b) {
        (Multiply, Composite(_), Composite(columns)) if is_matrix(b) => {
            Composite(columns.iter().map(|column| combine(a, column)).collect())
        }
        (Multiply, Composite(_), Composite(_)) if is_matrix(a) => combine(a, b),
        _ => Value::zip(&[a, b], &|it| scalar_binary(op, it[0], it[1])),
    }
}

fn scalar_binary(op: BinaryOperator, a: &Value, b: &Value) -> Value {
    let (x, y) = (number(a), number(b));
    let (i, j, is_float) = (x as i128, y as i128, matches!(a, F32(_)));
    let either = |float: f64, integer| if is_float { F32(float as f32) } else { wrapped(a, integer) };
    match op {
        Add => either(x + y, i + j),
        Subtract => either(x - y, i - j),
        Multiply => either(x * y, i * j),
        Divide => either(x / y, i.checked_div(j).unwrap_or(i)),
        Modulo => either(x % y, i.checked_rem(j).unwrap_or(0)),
        Equal => Bool(x == y),
        NotEqual => Bool(x != y),
        Less => Bool(x < y),
        LessEqual => Bool(x <= y),
        Greater => Bool(x > y),
        GreaterEqual => Bool(x >= y),
        And | LogicalAnd => wrapped(a, i & j),
        InclusiveOr | LogicalOr => wrapped(a, i | j),
        ExclusiveOr => wrapped(a, i ^ j),
        ShiftLeft => wrapped(a, i << (j % 32)),
        ShiftRight => wrapped(a, i >> (j % 32)),
    }
}

fn determinant(columns: &[Vec<f64>]) -> f64 {
    let Some((first, rest)) = columns.split_first() else { return 1.0 };
    let minor =
        |row: usize| rest.iter().map(|column| [&column[..row], &column[row + 1..]].concat()).collect::<Vec<_>>();
    (0..first.len()).map(|row| first[row] * determinant(&minor(row)) * if row % 2 == 0 { 1.0 } else { -1.0 }).sum()
}

pub fn math(function: MathFunction, arguments: &[Value]) -> Value {
    let (a, b) = (&arguments[0], arguments.last().unwrap());
    let rotated = |vector: &Value, by| Composite(vector.parts().iter().cycle().skip(by).take(3).cloned().collect());
    match function {
        MathFunction::Dot => combine(a, b),
        MathFunction::Cross => binary(
            Subtract,
            &binary(Multiply, &rotated(a, 1), &rotated(b, 2)),
            &binary(Multiply, &rotated(a, 2), &rotated(b, 1)),
        ),
        MathFunction::Reflect => {
            binary(Subtract, a, &binary(Multiply, b, &binary(Multiply, &F32(2.0), &combine(a, b))))
        }
        MathFunction::Determinant => {
            F32(determinant(&a.parts().iter().map(|it| it.parts().iter().map(number).collect()).collect::<Vec<_>>())
                as f32)
        }
        MathFunction::Transpose => {
            let row = |index: usize| Composite(a.parts().iter().map(|column| column.parts()[index].clone()).collect());
            Composite((0..a.parts()[0].parts().len()).map(row).collect())
        }
        _ => Value::zip(&arguments.iter().collect::<Vec<_>>(), &|scalars| scalar_math(function, scalars)),
    }
}

fn scalar_math(function: MathFunction, arguments: &[&Value]) -> Value {
    use MathFunction::*;
    let [x, y, z] = [0, 1, 2].map(|index| arguments.get(index).map_or(0.0, |it| number(it)));
    let (word, last) = (arguments[0].word(), arguments.len() - 1);
    let field = || {
        let offset = arguments[last - 1].word().min(32);
        (offset, arguments[last].word().min(32 - offset))
    };
    let result = match function {
        Abs => x.abs(),
        Sign => f64::from(x > 0.0) - f64::from(x < 0.0),
        Saturate => x.clamp(0.0, 1.0),
        Floor => x.floor(),
        Ceil => x.ceil(),
        Round => x.round_ties_even(),
        Trunc => x.trunc(),
        Min => x.min(y),
        Max => x.max(y),
        Clamp => x.max(y).min(z),
        Step => (x <= y).into(),
        Fma => x * y + z,
        Mix => x * (1.0 - z) + y * z,
        CountOneBits => word.count_ones().into(),
        ReverseBits => word.reverse_bits().into(),
        CountLeadingZeros => word.leading_zeros().into(),
        CountTrailingZeros => word.trailing_zeros().into(),
        FirstLeadingBit => 31.0 - f64::from(if x < 0.0 { word.leading_ones() } else { word.leading_zeros() }),
        FirstTrailingBit if word == 0 => -1.0,
        FirstTrailingBit => word.trailing_zeros().into(),
        ExtractBits => {
            let (offset, count) = field();
            let bits = (x as i64 >> offset) & ((1 << count) - 1);
            let is_negative = matches!(arguments[0], I32(_)) && count > 0 && bits >> (count - 1) == 1;
            (bits - (i64::from(is_negative) << count)) as f64
        }
        InsertBits => {
            let (offset, count) = field();
            let mask = ((1i64 << count) - 1) << offset;
            (x as i64 & !mask | (y as i64) << offset & mask) as f64
        }
        other => panic!("{other:?} is not generated"),
    };
    if let F32(_) = arguments[0] { F32(result as f32) } else { wrapped(arguments[0], result as i128) }
}
