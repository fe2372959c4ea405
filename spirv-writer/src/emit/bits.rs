//! Operations on the bits and bytes of integers. Vulkan has most of them only for 32 bits.

use dixel_ir::{Numeric, Scalar, op::Op as IrOp};
use spirv::{GlslStd450Op as Glsl, Op};

use crate::builder::{Builder, F32, I32, Shaped, U32, Val, by_kind};

pub fn componentwise(b: &mut Builder, op: IrOp, operands: &[Val]) -> Val {
    match (op, operands) {
        (IrOp::ReverseBits, &[x]) => reverse(b, x),
        (IrOp::CountBits, &[x]) => {
            let (low, high) = words_of(b, x);
            let count = b.unary(Op::BitCount, low);
            high.map_or(count, |high| {
                let further = b.unary(Op::BitCount, high);
                b.add(count, further)
            })
        }
        (IrOp::FirstBitLow, &[x]) => first_bit(b, x, Glsl::FindILsb, Glsl::UMin),
        (IrOp::FirstBitHigh, &[x]) if x.ty.scalar == Scalar::I32 => {
            b.glsl(Glsl::FindSMsb, x.shape_of(Scalar::U32), &[x])
        }
        (IrOp::FirstBitHigh, &[x]) if x.ty.scalar.is_signed() => {
            let sign = b.binary_with(Op::ShiftRightArithmetic, x, (x.ty.scalar.bits() - 1).into());
            let differing = b.binary(Op::BitwiseXor, x, sign);
            first_bit(b, differing, Glsl::FindUMsb, Glsl::SMax)
        }
        (IrOp::FirstBitHigh, &[x]) => first_bit(b, x, Glsl::FindUMsb, Glsl::SMax),
        (IrOp::InsertBits, &[width, offset, bits, base]) => insert(b, [width, offset], bits, base),
        (IrOp::Msad, &[reference, source, sum]) => masked_differences(b, reference, source, sum),
        (IrOp::ToHalfBits, &[x]) => b.by_components(x.length(), |b, index| {
            let parts = [b.extract(x, index), b.number(F32, 0.0)];
            let pair = b.construct(F32.times(2), &parts);
            b.glsl(Glsl::PackHalf2x16, U32, &[pair])
        }),
        (IrOp::FromHalfBits, &[x]) => b.by_components(x.length(), |b, index| {
            let word = b.extract(x, index);
            let pair = b.glsl(Glsl::UnpackHalf2x16, F32.times(2), &[word]);
            b.extract(pair, 0)
        }),
        _ => unreachable!("`{}` has no formula", op.name()),
    }
}

/// The low word of an integer's bits, and the high one if it has two.
fn words_of(b: &mut Builder, x: Val) -> (Val, Option<Val>) {
    let unsigned = b.convert(x, x.ty.scalar.unsigned());
    let high = (x.ty.scalar.bits() == 64).then(|| {
        let shifted = b.binary_with(Op::ShiftRightLogical, unsigned, 32);
        b.convert(shifted, Scalar::U32)
    });
    (b.convert(unsigned, Scalar::U32), high)
}

fn reverse(b: &mut Builder, x: Val) -> Val {
    let scalar = x.ty.scalar;
    if scalar.bits() == 32 {
        return b.unary(Op::BitReverse, x);
    }
    let (low, high) = words_of(b, x);
    let low = b.unary(Op::BitReverse, low);
    let reversed = match high {
        None => b.binary_with(Op::ShiftRightLogical, low, 16),
        Some(high) => {
            let high = b.unary(Op::BitReverse, high);
            let [upper, lower] = [low, high].map(|word| b.convert(word, Scalar::U64));
            let upper = b.binary_with(Op::ShiftLeftLogical, upper, 32);
            b.binary(Op::BitwiseOr, upper, lower)
        }
    };
    let unsigned = b.convert(reversed, scalar.unsigned());
    b.convert(unsigned, scalar)
}

/// `choose` picks between the findings of two words, and passes over the all-ones of a word without bits.
fn first_bit(b: &mut Builder, x: Val, find: Glsl, choose: Glsl) -> Val {
    let (low, high) = words_of(b, x);
    let in_low = b.glsl(find, low.ty, &[low]);
    let Some(high) = high else { return in_low };
    let in_high = b.glsl(find, low.ty, &[high]);
    let in_high = b.binary_with(Op::BitwiseOr, in_high, 32);
    b.glsl(choose, low.ty, &[in_low, in_high])
}

/// `OpBitFieldInsert` is undefined for a field that runs past the end.
fn insert(b: &mut Builder, counts: [Val; 2], bits: Val, base: Val) -> Val {
    let [width, offset] = counts.map(|count| b.binary_with(Op::BitwiseAnd, count, 31));
    let one = b.integer(base.ty, 1);
    let past_field = b.binary(Op::ShiftLeftLogical, one, width);
    let ones = b.sub(past_field, one);
    let mask = b.binary(Op::ShiftLeftLogical, ones, offset);
    let moved = b.binary(Op::ShiftLeftLogical, bits, offset);
    let differing = b.binary(Op::BitwiseXor, moved, base);
    let flipped = b.binary(Op::BitwiseAnd, differing, mask);
    b.binary(Op::BitwiseXor, base, flipped)
}

fn masked_differences(b: &mut Builder, reference: Val, source: Val, sum: Val) -> Val {
    let zero = b.integer(sum.ty, 0);
    (0..u64::from(sum.ty.scalar.bits())).step_by(8).fold(sum, |sum, shift| {
        let bytes = [reference, source].map(|whole| {
            let shifted = b.binary_with(Op::ShiftRightLogical, whole, shift);
            b.binary_with(Op::BitwiseAnd, shifted, 0xff)
        });
        let [greater, lesser] = [Glsl::UMax, Glsl::UMin].map(|op| b.glsl(op, sum.ty, &bytes));
        let difference = b.sub(greater, lesser);
        let is_masked = b.compare(Op::IEqual, bytes[0], zero);
        let counted = b.select(is_masked, zero, difference);
        b.add(sum, counted)
    })
}

/// The four bytes of a word, as integers of this type.
pub fn unpack(b: &mut Builder, word: Val, scalar: Scalar) -> Val {
    let ty: Numeric = if scalar.is_signed() { I32 } else { U32 };
    let word = b.bitcast(word, ty);
    let op = by_kind(scalar, Op::Nop, Op::BitFieldSExtract, Op::BitFieldUExtract);
    let bytes = b.by_components(4, |b, index| {
        let operands = [word, b.word(8 * index), b.word(8)];
        b.compute(op, ty, &operands)
    });
    b.convert(bytes, scalar)
}

pub fn pack(b: &mut Builder, op: IrOp, x: Val) -> Val {
    let signed = b.convert(x, x.ty.scalar.signed());
    let words = b.convert(signed, Scalar::I32);
    let bounds = match op {
        IrOp::Pack4x8Unsigned => Some([0.0, 255.0]),
        IrOp::Pack4x8Signed => Some([-128.0, 127.0]),
        _ => None,
    };
    let clamped = bounds.map_or(words, |bounds| {
        let [low, high] = bounds.map(|bound| b.number(words.ty, bound));
        b.glsl(Glsl::SClamp, words.ty, &[words, low, high])
    });
    let bytes = b.bitcast(clamped, U32.times(4));
    let first = b.extract(bytes, 0);
    (1..4).fold(first, |packed, index| {
        let operands = [packed, b.extract(bytes, index), b.word(8 * index), b.word(8)];
        b.compute(Op::BitFieldInsert, U32, &operands)
    })
}
