//! Conversions of values and of bits.

use dixel_ir::{Result, Scalar, ensure};
use dixel_spec::{
    bitcode::{BinaryOp, CastOp::*, Predicate},
    ops::DxOp,
};

use super::{Arguments, Lowerer, Step, in_fours, numeric};
use crate::low::{Builder, Ty, Val};

pub fn convert(b: &mut Builder, value: Val, from: Scalar, to: Scalar) -> Val {
    let ty = Ty::of(to);
    match (from.is_float(), to.is_float()) {
        _ if from == to => value,
        (is_float, _) if to == Scalar::Bool => {
            b.compare_with(if is_float { Predicate::FloatNe } else { Predicate::Ne }, value, 0)
        }
        (true, true) => b.cast(if to.bits() < from.bits() { FloatTrunc } else { FloatExt }, value, ty),
        (true, false) => b.cast(if to.is_signed() { FloatToSigned } else { FloatToUnsigned }, value, ty),
        (false, true) => b.cast(if from.is_signed() { SignedToFloat } else { UnsignedToFloat }, value, ty),
        (false, false) => b.resize(value, ty, from.is_signed()),
    }
}

/// The same bits as numbers of type `to`. Doubles are split and joined without 64-bit integers.
pub fn reinterpret(b: &mut Builder, values: &[Val], to: Ty) -> Arguments {
    let from = b[values[0]].ty;
    if from == to {
        return values.iter().copied().collect();
    }
    let (narrow, wide) = (Ty::integer(from.bits().min(to.bits())), Ty::integer(from.bits().max(to.bits())));
    let ratio = wide.bits() / narrow.bits();
    if ratio == 1 {
        values.iter().map(|&value| b.cast(Bitcast, value, to)).collect()
    } else if from == Ty::F64 {
        let split = |&value| {
            let halves = b.call_on(DxOp::SplitDouble, &[value]);
            [0, 1].map(|index| b.extract(halves, index))
        };
        let words: Arguments = values.iter().flat_map(split).collect();
        reinterpret(b, &words, to)
    } else if to == Ty::F64 {
        reinterpret(b, values, Ty::I32).chunks(2).map(|words| b.call(DxOp::MakeDouble, Ty::F64, words)).collect()
    } else if from.bits() > to.bits() {
        let pieces = values.iter().flat_map(|&value| (0..ratio).map(move |index| (value, index)));
        let cut = |(value, index): (Val, u32)| {
            let bits = b.cast(Bitcast, value, wide);
            let shifted = b.binary_with(BinaryOp::LShr, bits, index * narrow.bits());
            let piece = b.cast(Trunc, shifted, narrow);
            b.cast(Bitcast, piece, to)
        };
        pieces.map(cut).collect()
    } else {
        let join = |pieces: &[Val]| {
            let bits = pieces.iter().zip(0..).fold(b.number(wide, 0), |all, (&piece, index)| {
                let bits = b.cast(Bitcast, piece, narrow);
                let widened = b.cast(ZExt, bits, wide);
                let shifted = b.binary_with(BinaryOp::Shl, widened, index * narrow.bits());
                b.binary(BinaryOp::Or, all, shifted)
            });
            b.cast(Bitcast, bits, to)
        };
        values.chunks(ratio as usize).map(join).collect()
    }
}

impl Lowerer<'_> {
    pub(super) fn bitcast(&mut self, step: &Step) -> Result<()> {
        let (from, to) = (step.numeric(0).scalar, numeric(step.ty).scalar);
        let has_exact_bits = self.target.has_native_16bit_types() || from.bits().min(to.bits()) > 16;
        ensure!(has_exact_bits, Target, "a `bitcast` of 16-bit types needs native 16-bit types");
        // Four of any scalar make a whole number of any other.
        for part in in_fours(step.runs[0]) {
            let cast = reinterpret(self.b, &self.s.pool[part.range()], Ty::of(to));
            self.s.pool.extend_from_slice(&cast);
        }
        Ok(())
    }
}
