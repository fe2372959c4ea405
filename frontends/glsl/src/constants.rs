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

pub fn floats(atoms: &[Atom]) -> Vec<f64> {
    atoms.iter().map(|atom| atom.float()).collect()
}

pub fn dot<'x>(x: impl IntoIterator<Item = &'x f64>, y: &[f64]) -> f64 {
    x.into_iter().zip(y).map(|(x, y)| x * y).sum()
}

/// The columns of a product. The left side has this many rows, so a vector there has one.
pub fn product(left: &[Atom], rows: usize, right: &[Atom]) -> Vec<Atom> {
    let (left, right) = (floats(left), floats(right));
    let row = |index| left.iter().skip(index).step_by(rows);
    let columns = right.chunks(left.len() / rows);
    columns.flat_map(|column| (0..rows).map(move |index| Atom::Float(dot(row(index), column)))).collect()
}
