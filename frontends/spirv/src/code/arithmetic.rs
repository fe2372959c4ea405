//! Arithmetic, comparisons and conversions. It is the opcode that says whether an integer has a sign, and not its type.

use dixel_ir::{Builder, Building, Numeric, Result, Scalar, Type, Value, bail, op::Op as Ir};
use spirv::Op::{self, *};

use crate::{
    binary::{Id, Inst},
    reader::Reader,
    types::Number,
};

pub const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;

/// How an operation reads its operands.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    AsTyped,
    Signed,
    Unsigned,
    /// The sign makes no difference, as long as all have the same.
    Alike,
}

/// The opcodes that are one operation of the IR.
#[inline(always)]
pub(super) fn plain(op: Op) -> Option<(Ir, Reading)> {
    use Reading::*;
    Some(match op {
        FAdd => (Ir::Add, AsTyped),
        FSub => (Ir::Sub, AsTyped),
        FMul => (Ir::Mul, AsTyped),
        FDiv => (Ir::Div, AsTyped),
        FRem => (Ir::TruncRem, AsTyped),
        FNegate => (Ir::Neg, AsTyped),
        Dot => (Ir::Dot, AsTyped),
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => (Ir::MatrixMultiply, AsTyped),
        Transpose => (Ir::Transpose, AsTyped),
        FOrdEqual | LogicalEqual => (Ir::Equal, AsTyped),
        FUnordNotEqual | LogicalNotEqual => (Ir::NotEqual, AsTyped),
        FOrdLessThan => (Ir::Less, AsTyped),
        FOrdLessThanEqual => (Ir::LessEqual, AsTyped),
        FOrdGreaterThan => (Ir::Greater, AsTyped),
        FOrdGreaterThanEqual => (Ir::GreaterEqual, AsTyped),
        LogicalAnd => (Ir::And, AsTyped),
        LogicalOr => (Ir::Or, AsTyped),
        LogicalNot => (Ir::Not, AsTyped),
        Any => (Ir::Any, AsTyped),
        All => (Ir::All, AsTyped),
        DPdx | DPdxCoarse => (Ir::DdxCoarse, AsTyped),
        DPdy | DPdyCoarse => (Ir::DdyCoarse, AsTyped),
        DPdxFine => (Ir::DdxFine, AsTyped),
        DPdyFine => (Ir::DdyFine, AsTyped),
        IAdd => (Ir::Add, Alike),
        ISub => (Ir::Sub, Alike),
        IMul => (Ir::Mul, Alike),
        SNegate => (Ir::Neg, Alike),
        Not => (Ir::Not, Alike),
        BitwiseAnd => (Ir::And, Alike),
        BitwiseOr => (Ir::Or, Alike),
        BitwiseXor => (Ir::Xor, Alike),
        IEqual => (Ir::Equal, Alike),
        INotEqual => (Ir::NotEqual, Alike),
        BitCount => (Ir::CountBits, Unsigned),
        UDiv => (Ir::Div, Unsigned),
        UMod => (Ir::Rem, Unsigned),
        SDiv => (Ir::Div, Signed),
        ULessThan => (Ir::Less, Unsigned),
        ULessThanEqual => (Ir::LessEqual, Unsigned),
        UGreaterThan => (Ir::Greater, Unsigned),
        UGreaterThanEqual => (Ir::GreaterEqual, Unsigned),
        SLessThan => (Ir::Less, Signed),
        SLessThanEqual => (Ir::LessEqual, Signed),
        SGreaterThan => (Ir::Greater, Signed),
        SGreaterThanEqual => (Ir::GreaterEqual, Signed),
        _ => return None,
    })
}

impl Reader<'_> {
    /// Applies an operation to the operands from `first` on, of which there are at most three.
    #[inline(always)]
    pub(super) fn apply(&mut self, inst: &Inst, first: usize, op: Ir, reading: Reading) -> Result<Value> {
        match reading {
            Reading::AsTyped => self.apply_to(inst.rest(first), op, Self::value),
            _ => self.apply_to_integers(inst, first, op, reading),
        }
    }

    #[inline(never)]
    fn apply_to_integers(&mut self, inst: &Inst, first: usize, op: Ir, reading: Reading) -> Result<Value> {
        let is_signed = match reading {
            Reading::Alike => self.number_of(inst.id(first)?)?.shape.scalar.is_signed(),
            _ => matches!(reading, Reading::Signed),
        };
        self.apply_to(inst.rest(first), op, |it, id| it.integer(id, is_signed))
    }

    #[inline(always)]
    fn apply_to(&mut self, ids: &[u32], op: Ir, read: impl Fn(&mut Self, Id) -> Result<Value>) -> Result<Value> {
        let operands: &[Value] = match *ids {
            [] => &[],
            [x] => &[read(self, Id(x))?],
            [x, y] => {
                let operands = [read(self, Id(x))?, read(self, Id(y))?];
                return self.b.push_binary(op, &operands);
            }
            [x, y, z, ..] => &[read(self, Id(x))?, read(self, Id(y))?, read(self, Id(z))?],
        };
        self.b.push(op, Type::VOID, operands)
    }

    #[inline(always)]
    pub(super) fn one_operation(&mut self, inst: &Inst, op: Ir, reading: Reading) -> Result<Value> {
        let value = self.apply(inst, 2, op, reading)?;
        if matches!(reading, Reading::AsTyped) {
            Ok(value)
        } else {
            self.fitted(value, self.module.number(inst.id(0)?)?)
        }
    }

    /// Any that is not [`plain`].
    pub(super) fn arithmetic(&mut self, inst: &Inst) -> Result<Value> {
        if matches!(inst.op, IAddCarry | ISubBorrow | UMulExtended | SMulExtended) {
            return self.extended(inst);
        }
        self.ty(inst.id(0)?)?;
        let value = self.formula(inst)?;
        self.fitted(value, self.module.number(inst.id(0)?)?)
    }

    /// Gives a value that is yet to be converted to the result's type.
    fn formula(&mut self, inst: &Inst) -> Result<Value> {
        let Ok(first) = inst.id(2) else { bail!(Unsupported, "Op{:?} is not supported without operands", inst.op) };
        match inst.op {
            SConvert | ConvertSToF => self.integer(first, true),
            UConvert | ConvertUToF => self.integer(first, false),
            FConvert => self.convert_float(inst),
            ConvertFToS | ConvertFToU => {
                let scalar = self.module.number(inst.id(0)?)?.shape.scalar;
                let scalar = if inst.op == ConvertFToS { scalar.signed() } else { scalar.unsigned() };
                self.value(first).and_then(|float| self.b.cast(float, scalar))
            }
            Bitcast => self.bitcast(self.module.number(inst.id(0)?)?, first),
            ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
                let (x, count) = (self.integer(first, inst.op == ShiftRightArithmetic)?, self.word(inst.id(3)?)?);
                if inst.op == ShiftLeftLogical { self.b.shl(x, count) } else { self.b.shr(x, count) }
            }
            SRem | SMod => {
                let (x, y) = (self.integer(first, true)?, self.integer(inst.id(3)?, true)?);
                let rest = self.b.signed_remainder(x, y)?;
                if inst.op == SRem { Ok(rest) } else { with_sign_of(self.b, rest, y) }
            }
            BitReverse => {
                let reversed = self.integer(first, false).and_then(|x| self.b.reverse_bits(x))?;
                if !self.number_of(first)?.is_byte {
                    return Ok(reversed);
                }
                // A byte lies at the low end of a word.
                self.b.like(reversed, 24).and_then(|spare| self.b.shr(reversed, spare))
            }
            BitFieldSExtract | BitFieldUExtract => {
                let x = self.integer(first, inst.op == BitFieldSExtract)?;
                let (offset, count) = (self.word(inst.id(3)?)?, self.word(inst.id(4)?)?);
                self.b.extract_bits(x, offset, count)
            }
            BitFieldInsert => {
                let (base, bits) = (self.integer(first, false)?, self.integer(inst.id(3)?, false)?);
                let (offset, count) = (self.word(inst.id(4)?)?, self.word(inst.id(5)?)?);
                self.b.replace_bits(base, bits, offset, count)
            }
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(inst),
            VectorTimesScalar
            | MatrixTimesScalar
            | OuterProduct
            | FMod
            | FOrdNotEqual
            | FUnordEqual
            | FUnordLessThan
            | FUnordLessThanEqual
            | FUnordGreaterThan
            | FUnordGreaterThanEqual => {
                let (x, y) = (self.value(first)?, self.operand(inst, 3)?);
                of_two_floats(self.b, inst.op, x, y)
            }
            IsNan => self.value(first).and_then(|x| self.b.is_any_nan(x)),
            IsInf => self.value(first).and_then(|x| self.b.is_any_inf(x)),
            Fwidth | FwidthCoarse | FwidthFine => {
                self.value(first).and_then(|x| self.b.derivative_width(x, inst.op == FwidthFine))
            }
            QuantizeToF16 => self.value(first).and_then(|x| quantize_to_half(self.b, x)),
            op => bail!(Unsupported, "Op{op:?} is not supported"),
        }
    }

    fn bitcast(&mut self, wanted: Number, id: Id) -> Result<Value> {
        let (own, value) = (self.number_of(id)?, self.value(id)?);
        if own.is_byte == wanted.is_byte {
            return if own.is_byte { Ok(value) } else { self.b.bitcast(wanted.shape.ty(), value) };
        }
        // Two or four bytes are the low ones of a word.
        let (b, count) = (&mut self.b, if own.is_byte { own } else { wanted }.shape.scalars());
        let whole = if count == 2 { Scalar::U16 } else { Scalar::U32 };
        if wanted.is_byte {
            let word = b.bitcast(whole.ty(), value).and_then(|whole| b.cast(whole, Scalar::U32))?;
            return b.unpack(word, 4, Scalar::U32).and_then(|bytes| b.swizzle(bytes, &[0, 1, 2, 3][..count as usize]));
        }
        let four = b.swizzle(value, &[0, 1, 2, 3].map(|index| index % count))?;
        let packed = b.pack(four, dixel_ir::PackedFormat::Wrapped).and_then(|word| b.cast(word, whole))?;
        b.bitcast(wanted.shape.ty(), packed)
    }
}

/// Moves a remainder to the side of zero that its divisor is on.
fn with_sign_of(b: &mut Builder, rest: Value, divisor: Value) -> Result<Value> {
    let (zero, signs) = (b.like(rest, 0)?, b.xor(rest, divisor)?);
    let (differs, is_left) = (b.less(signs, zero)?, b.not_equal(rest, zero)?);
    let (moves, moved) = (b.and(differs, is_left)?, b.add(rest, divisor)?);
    b.select(moves, moved, rest)
}

/// Direct3D's conversion keeps denormals, and stops at the greatest half. SPIR-V's gives zero and infinity.
fn quantize_to_half(b: &mut Builder, x: Value) -> Result<Value> {
    const PAST_GREATEST_HALF: f64 = 65536.0;
    b.precisely(|b| {
        let (magnitude, converted) = (b.abs(x)?, b.to_half_bits(x).and_then(|bits| b.from_half_bits(bits))?);
        let is_tiny = b.like(x, LEAST_NORMAL_HALF).and_then(|least| b.less(magnitude, least))?;
        let is_huge = b.like(x, PAST_GREATEST_HALF).and_then(|limit| b.greater_equal(magnitude, limit))?;
        let (zero, infinity) = (b.like(x, 0)?, b.scaled(x, f64::INFINITY)?);
        b.select(is_huge, infinity, converted).and_then(|rest| b.select(is_tiny, zero, rest))
    })
}

fn of_two_floats(b: &mut Builder, op: Op, x: Value, y: Value) -> Result<Value> {
    let opposite = match op {
        VectorTimesScalar | MatrixTimesScalar => {
            let shape: Numeric = b.shape(x)?;
            return b.spread(y, shape).and_then(|factor| b.mul(x, factor));
        }
        OuterProduct => return b.outer_product(x, y),
        FMod => {
            let whole = b.div(x, y).and_then(|quotient| b.floor(quotient))?;
            return b.mul(y, whole).and_then(|taken| b.sub(x, taken));
        }
        FUnordLessThan => Some(Ir::GreaterEqual),
        FUnordLessThanEqual => Some(Ir::Greater),
        FUnordGreaterThan => Some(Ir::LessEqual),
        FUnordGreaterThanEqual => Some(Ir::Less),
        _ => None,
    };
    // Fast math would take the NaNs for impossible.
    b.precisely(|b| {
        let ordered = match opposite {
            Some(opposite) => b.push(opposite, Type::VOID, &[x, y])?,
            None => b.less(x, y).and_then(|less| b.greater(x, y).and_then(|greater| b.or(less, greater)))?,
        };
        if op == FOrdNotEqual { Ok(ordered) } else { b.not(ordered) }
    })
}
