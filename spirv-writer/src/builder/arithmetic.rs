//! Typed values, and the instructions that every formula is made of.

use arrayvec::ArrayVec;
use dixel_ir::{Numeric, Scalar};
use spirv::{Decoration, GlslStd450Op, Op};

use super::{Builder, Id, Shaped, Word};

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Val {
    pub id: Id,
    pub ty: Numeric,
}

impl Word for Val {
    fn word(self) -> u32 {
        self.id.word()
    }
}

impl Val {
    pub fn length(self) -> u32 {
        self.ty.rows.into()
    }

    /// Its shape, of another scalar.
    pub fn shape_of(self, scalar: Scalar) -> Numeric {
        Numeric { scalar, ..self.ty }
    }
}

pub fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// Whether a driver might fuse or reorder it.
fn can_contract(op: Op) -> bool {
    use Op::*;
    let is_product = matches!(op, Dot | VectorTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix);
    is_product || matches!(op, FAdd | FSub | FMul | FDiv | FRem | FNegate)
}

impl Builder {
    pub fn compute(&mut self, op: Op, ty: Numeric, operands: &[impl Word]) -> Val {
        let decoration = match () {
            () if self.is_precise() && can_contract(op) => Some(Decoration::NoContraction),
            () if self.is_relaxed(ty.scalar) => Some(Decoration::RelaxedPrecision),
            () => None,
        };
        let type_id = self.ty(ty);
        Val { id: self.decorated(op, type_id, operands, decoration), ty }
    }

    pub fn unary(&mut self, op: Op, x: Val) -> Val {
        self.compute(op, x.ty, &[x])
    }

    pub fn binary(&mut self, op: Op, x: Val, y: Val) -> Val {
        self.compute(op, x.ty, &[x, y])
    }

    /// With an integer constant in each component of the second operand.
    pub fn binary_with(&mut self, op: Op, x: Val, bits: u64) -> Val {
        let y = self.integer(x.ty, bits);
        self.binary(op, x, y)
    }

    pub fn compare(&mut self, op: Op, x: Val, y: Val) -> Val {
        self.compute(op, x.shape_of(Scalar::Bool), &[x, y])
    }

    pub fn add(&mut self, x: Val, y: Val) -> Val {
        self.binary(by_kind(x.ty.scalar, Op::FAdd, Op::IAdd, Op::IAdd), x, y)
    }

    pub fn sub(&mut self, x: Val, y: Val) -> Val {
        self.binary(by_kind(x.ty.scalar, Op::FSub, Op::ISub, Op::ISub), x, y)
    }

    pub fn mul(&mut self, x: Val, y: Val) -> Val {
        self.binary(by_kind(x.ty.scalar, Op::FMul, Op::IMul, Op::IMul), x, y)
    }

    pub fn select(&mut self, condition: Val, if_true: Val, if_false: Val) -> Val {
        self.compute(Op::Select, if_true.ty, &[condition, if_true, if_false])
    }

    /// An instruction of `GLSL.std.450`.
    pub fn glsl(&mut self, op: GlslStd450Op, ty: Numeric, operands: &[impl Word]) -> Val {
        let set = self.glsl.unwrap_or_else(|| self.id());
        self.glsl = Some(set);
        let mut words = ArrayVec::<u32, 5>::from_iter(words![set, op]);
        words.extend(operands.iter().map(|operand| operand.word()));
        self.compute(Op::ExtInst, ty, &words)
    }

    /// A component of a vector, or a column of a matrix. A scalar is its own only component.
    pub fn extract(&mut self, whole: Val, index: u32) -> Val {
        let ty = match whole.ty {
            Numeric { rows: 1, columns: 0, .. } => return whole,
            Numeric { columns: 0, .. } => whole.ty.single(),
            _ => whole.ty.times(whole.length()),
        };
        self.compute(Op::CompositeExtract, ty, &words![whole, index])
    }

    pub fn construct(&mut self, ty: Numeric, parts: &[Val]) -> Val {
        if let [whole] = *parts { whole } else { self.compute(Op::CompositeConstruct, ty, parts) }
    }

    /// The vector of what `component` gives for each index.
    pub fn by_components(&mut self, length: u32, mut component: impl FnMut(&mut Self, u32) -> Val) -> Val {
        let parts: ArrayVec<Val, 4> = (0..length).map(|index| component(self, index)).collect();
        self.construct(parts[0].ty.times(length), &parts)
    }

    pub fn sum_of_components(&mut self, vector: Val) -> Val {
        let first = self.extract(vector, 0);
        (1..vector.length()).fold(first, |sum, index| {
            let next = self.extract(vector, index);
            self.add(sum, next)
        })
    }

    /// The same bits as another type of that size.
    pub fn bitcast(&mut self, x: Val, ty: Numeric) -> Val {
        if self.ty(x.ty) == self.ty(ty) { Val { ty, ..x } } else { self.compute(Op::Bitcast, ty, &[x]) }
    }

    /// The same number as another scalar.
    pub fn convert(&mut self, x: Val, to: Scalar) -> Val {
        let from = x.ty.scalar;
        let ty = x.shape_of(to);
        match (from, to) {
            _ if from == to => x,
            (Scalar::Bool, _) => {
                let [one, zero] = [1.0, 0.0].map(|value| self.number(ty, value));
                self.select(x, one, zero)
            }
            (_, Scalar::Bool) => {
                let zero = self.number(x.ty, 0.0);
                self.compare(by_kind(from, Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual), x, zero)
            }
            _ if from.is_float() && to.is_float() && self.physical(from) == self.physical(to) => Val { ty, ..x },
            _ if from.is_float() => self.compute(by_kind(to, Op::FConvert, Op::ConvertFToS, Op::ConvertFToU), ty, &[x]),
            _ if to.is_float() => {
                self.compute(if from.is_signed() { Op::ConvertSToF } else { Op::ConvertUToF }, ty, &[x])
            }
            _ => self.convert_integer(x, to),
        }
    }

    fn convert_integer(&mut self, x: Val, to: Scalar) -> Val {
        let from = x.ty.scalar;
        let ty = x.shape_of(to);
        if self.is_relaxed(from) && self.is_relaxed(to) {
            // The upper half of the word follows the sign, which changes here.
            let word = self.bitcast(x, x.shape_of(self.physical(to)));
            let raised = self.binary_with(Op::ShiftLeftLogical, word, 16);
            let shift = if to.is_signed() { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
            return Val { ty, ..self.binary_with(shift, raised, 16) };
        }
        if self.physical(from).bits() == self.physical(to).bits() {
            return self.bitcast(x, ty);
        }
        if from.is_signed() || (to.is_signed() && to.bits() < from.bits()) {
            return self.compute(Op::SConvert, ty, &[x]);
        }
        let resized = self.compute(Op::UConvert, x.shape_of(to.unsigned()), &[x]);
        self.bitcast(resized, ty)
    }
}
