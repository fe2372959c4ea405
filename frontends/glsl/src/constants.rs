//! Constant expressions.

use dixel_ir::Literal;
use dixel_preprocessor::operator::Binary;

use crate::types::Base;

/// A scalar, within the range of its type. A `bool` is an integer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Atom {
    Integer(i128),
    Float(f64),
}

impl Atom {
    pub fn integer(self) -> i128 {
        match self {
            Self::Integer(value) => value,
            Self::Float(value) => value as i128,
        }
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    pub fn to(self, base: Base) -> Self {
        let unused = 128 - base.bits();
        match base {
            Base::Bool => Self::Integer((self.float() != 0.0).into()),
            _ if base.is_float() => Self::Float(Literal::rounded(self.float(), base.bits())),
            _ if base.is_signed() => Self::Integer(self.integer() << unused >> unused),
            _ => Self::Integer(((self.integer() << unused) as u128 >> unused) as i128),
        }
    }

    /// As SPIR-V holds it.
    pub fn bits(self, base: Base) -> u64 {
        use dixel_ir::Scalar::*;
        match self {
            Self::Integer(value) => value as u64,
            Self::Float(value) => Literal::nearest([F16, F32, F64][base.bits() as usize / 32], value).bits(),
        }
    }
}

/// The result, before it is brought into its type. `None` where that is left to run time.
pub fn binary(op: Binary, a: Atom, b: Atom) -> Option<Atom> {
    let truth = |holds: bool| Atom::Integer(holds.into());
    Some(match (op, a, b) {
        (Binary::Equal, ..) => truth(a == b),
        (Binary::NotEqual, ..) => truth(a != b),
        (Binary::Less, ..) => truth(a < b),
        (Binary::LessEqual, ..) => truth(a <= b),
        (Binary::Greater, ..) => truth(a > b),
        (Binary::GreaterEqual, ..) => truth(a >= b),
        (_, Atom::Integer(x), Atom::Integer(y)) => Atom::Integer(match op {
            Binary::Add => x + y,
            Binary::Sub => x - y,
            Binary::Mul => x.wrapping_mul(y),
            Binary::Div => x.checked_div(y)?,
            Binary::Rem => x.checked_rem(y)?,
            Binary::And | Binary::LogicalAnd => x & y,
            Binary::Or | Binary::LogicalOr => x | y,
            Binary::Shl => x.checked_shl(y.try_into().ok()?)?,
            Binary::Shr => x.checked_shr(y.try_into().ok()?)?,
            _ => x ^ y,
        }),
        (Binary::Add, ..) => Atom::Float(a.float() + b.float()),
        (Binary::Sub, ..) => Atom::Float(a.float() - b.float()),
        (Binary::Mul, ..) => Atom::Float(a.float() * b.float()),
        _ => Atom::Float(a.float() / b.float()),
    })
}

fn dot(x: impl IntoIterator<Item = Atom>, y: &[Atom]) -> f64 {
    x.into_iter().zip(y).map(|(x, y)| x.float() * y.float()).sum()
}

/// The columns of a product. The left side has this many rows, so a vector there has one.
pub fn product(left: &[Atom], rows: usize, right: &[Atom]) -> Vec<Atom> {
    let row = |index| left.iter().copied().skip(index).step_by(rows);
    let columns = right.chunks(left.len() / rows);
    columns.flat_map(|column| (0..rows).map(move |index| Atom::Float(dot(row(index), column)))).collect()
}

/// The built-in functions that lengths and layouts are computed with. Any other is folded later, as code.
pub fn call(name: &str, arguments: &[&[Atom]]) -> Option<Vec<Atom>> {
    let length = |x: &[Atom]| libm::sqrt(dot(x.iter().copied(), x));
    match (name, arguments) {
        ("dot", &[x, y]) => Some(vec![Atom::Float(dot(x.iter().copied(), y))]),
        ("length", &[x]) => Some(vec![Atom::Float(length(x))]),
        ("normalize", &[x]) => Some(x.iter().map(|it| Atom::Float(it.float() / length(x))).collect()),
        _ => {
            let components = |index| arguments.iter().map(|it| it.get(index).copied()).collect::<Option<Vec<_>>>();
            (0..arguments.first()?.len()).map(|index| of_components(name, &components(index)?)).collect()
        }
    }
}

fn of_components(name: &str, arguments: &[Atom]) -> Option<Atom> {
    let least = |a: Atom, b: Atom| if b < a { b } else { a };
    let greatest = |a: Atom, b: Atom| if b > a { b } else { a };
    Some(match (name, arguments) {
        ("min", &[a, b]) => least(a, b),
        ("max", &[a, b]) => greatest(a, b),
        ("clamp", &[x, low, high]) => least(greatest(x, low), high),
        ("abs", &[Atom::Integer(x)]) => Atom::Integer(x.abs()),
        ("abs", &[x]) => Atom::Float(x.float().abs()),
        ("floor", &[x]) => Atom::Float(libm::floor(x.float())),
        ("ceil", &[x]) => Atom::Float(libm::ceil(x.float())),
        ("trunc", &[x]) => Atom::Float(libm::trunc(x.float())),
        ("round" | "roundEven", &[x]) => Atom::Float(libm::rint(x.float())),
        ("sqrt", &[x]) => Atom::Float(libm::sqrt(x.float())),
        ("exp2", &[x]) => Atom::Float(libm::exp2(x.float())),
        ("log2", &[x]) => Atom::Float(libm::log2(x.float())),
        ("pow", &[x, y]) => Atom::Float(libm::pow(x.float(), y.float())),
        ("exp", &[x]) => Atom::Float(libm::exp(x.float())),
        ("log", &[x]) => Atom::Float(libm::log(x.float())),
        ("sin", &[x]) => Atom::Float(libm::sin(x.float())),
        ("cos", &[x]) => Atom::Float(libm::cos(x.float())),
        ("tan", &[x]) => Atom::Float(libm::tan(x.float())),
        ("asin", &[x]) => Atom::Float(libm::asin(x.float())),
        ("acos", &[x]) => Atom::Float(libm::acos(x.float())),
        ("atan", &[x]) => Atom::Float(libm::atan(x.float())),
        ("atan", &[y, x]) => Atom::Float(libm::atan2(y.float(), x.float())),
        ("radians", &[x]) => Atom::Float(x.float().to_radians()),
        ("degrees", &[x]) => Atom::Float(x.float().to_degrees()),
        ("inversesqrt", &[x]) => Atom::Float(1.0 / libm::sqrt(x.float())),
        ("sign", &[x]) => Atom::Integer(i128::from(x.float() > 0.0) - i128::from(x.float() < 0.0)),
        ("fract", &[x]) => Atom::Float(x.float() - libm::floor(x.float())),
        ("mod", &[x, y]) => Atom::Float(x.float() - y.float() * libm::floor(x.float() / y.float())),
        _ => return None,
    })
}
