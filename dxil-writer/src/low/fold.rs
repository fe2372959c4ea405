//! Constant folding and identities. Floats are computed in `f64` and rounded once, which for arithmetic gives the
//! narrower types' own results; `libm` makes the other functions the same on every host.

use dixel_ir::Literal;
use dixel_spec::{
    bitcode::{BinaryOp, CastOp, Predicate},
    ops::DxOp,
};
use half::f16;

use super::{Builder, Op, Precision, Ty, Val};

impl Builder {
    /// The other operand, if `value` is this operation with a constant on the right.
    pub fn with_constant(&self, op: BinaryOp, value: Val) -> Option<(Val, u64)> {
        let &[x, constant] = (self[value].op == Op::Binary(op)).then(|| self.operands(value))? else { return None };
        Some((x, self.as_bits(constant)?))
    }

    #[inline(never)]
    pub(super) fn fold_binary(&mut self, op: BinaryOp, a: Val, b: Val) -> Option<Val> {
        use BinaryOp::*;
        let ty = self[a].ty;
        match (self.as_bits(b), op) {
            (Some(_), _) if ty.is_float() => self.fold_float(op, a, b),
            (Some(bits), _) => self.fold_integer(op, a, b, bits),
            (None, And | Or) if a == b => Some(a),
            (None, Sub | Xor) if a == b && !ty.is_float() => Some(self.number(ty, 0)),
            (None, _) => None,
        }
    }

    fn fold_float(&mut self, op: BinaryOp, a: Val, b: Val) -> Option<Val> {
        use BinaryOp::*;
        let (ty, y) = (self[a].ty, self.as_float(b)?);
        let result = match (op, self.as_float(a)) {
            (Add, Some(x)) => x + y,
            (Sub, Some(x)) => x - y,
            (Mul, Some(x)) => x * y,
            (Div, Some(x)) => x / y,
            (Rem, Some(x)) => Literal::remainder(x, y, ty.bits()),
            (Add | Sub, None) if y == 0.0 && self.precision == Precision::Relaxed => return Some(a),
            (Mul | Div, None) if y == 1.0 && self.precision != Precision::Stated => return Some(a),
            (Mul, None) if y == 0.0 && self.precision == Precision::Relaxed => y,
            _ => return None,
        };
        Some(self.nearest(ty, result))
    }

    fn fold_integer(&mut self, op: BinaryOp, a: Val, b: Val, y: u64) -> Option<Val> {
        use BinaryOp::*;
        let ty = self[a].ty;
        if let (Some(x), Some(signed_x), Some(signed_y)) = (self.as_bits(a), self.as_signed(a), self.as_signed(b)) {
            let bits = match op {
                Add => x.wrapping_add(y),
                Sub => x.wrapping_sub(y),
                Mul => x.wrapping_mul(y),
                UDiv | Div | URem | Rem if y == 0 => u64::MAX,
                UDiv => x / y,
                URem => x % y,
                Div => signed_x.wrapping_div(signed_y) as u64,
                Rem => signed_x.wrapping_rem(signed_y) as u64,
                Shl => x.wrapping_shl(y as u32),
                LShr => x.wrapping_shr(y as u32),
                AShr => signed_x.wrapping_shr(y as u32) as u64,
                And => x & y,
                Or => x | y,
                Xor => x ^ y,
            };
            return Some(self.number(ty, bits));
        }
        match (op, y) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | Div, 1) => Some(a),
            (Mul | And, 0) => Some(b),
            (URem | Rem, 1) => Some(self.number(ty, 0)),
            (And, _) if y == ty.mask() => Some(a),
            (Or, _) if y == ty.mask() => Some(b),
            (Sub, _) => {
                let negated = self.number(ty, y.wrapping_neg());
                Some(self.add(a, negated))
            }
            (UDiv, _) if y.is_power_of_two() => Some(self.binary_with(LShr, a, y.ilog2())),
            (URem, _) if y.is_power_of_two() => {
                let mask = self.number(ty, y - 1);
                Some(self.binary(And, a, mask))
            }
            (And, _) if y & (y + 1) == 0 && self.upper_bound(a) <= y => Some(a),
            (LShr, _) if self.upper_bound(a) >> (y % 64) == 0 => Some(self.number(ty, 0)),
            (Add | Mul | And | Or | Xor, _) if self.with_constant(op, a).is_some() => {
                let &[x, inner] = self.operands(a) else { return None };
                let both = self.binary(op, inner, b);
                Some(self.binary(op, x, both))
            }
            _ => None,
        }
    }

    pub(super) fn fold_compare(&mut self, predicate: Predicate, a: Val, b: Val) -> Option<Val> {
        use Predicate::*;
        if self[a].ty == Ty::I1 && matches!(predicate, Eq | Ne) && self.as_bits(a).or(self.as_bits(b)).is_some() {
            let differs = self.binary(BinaryOp::Xor, a, b);
            return Some(if predicate == Ne { differs } else { self.not(differs) });
        }
        let y = self.as_bits(b)?;
        if (predicate, y, self[a].op) == (Ne, 0, Op::Cast(CastOp::ZExt)) && self[self.operands(a)[0]].ty == Ty::I1 {
            return Some(self.operands(a)[0]);
        }
        if matches!(predicate, Eq | Ne | UGt | UGe | ULt | ULe)
            && y > 0
            && self[a].op != Op::Number
            && self.upper_bound(a) < y
        {
            return Some(self.i1(matches!(predicate, Ne | ULt | ULe)));
        }
        if matches!(predicate, Eq | Ne) && self.never_equals(a, y) {
            return Some(self.i1(predicate == Ne));
        }
        let order = match predicate {
            FloatEq | FloatGt | FloatGe | FloatLt | FloatLe | FloatNe => {
                self.as_float(a)?.partial_cmp(&self.as_float(b)?)
            }
            SGt | SGe | SLt | SLe => Some(self.as_signed(a)?.cmp(&self.as_signed(b)?)),
            Eq | Ne | UGt | UGe | ULt | ULe => Some(self.as_bits(a)?.cmp(&y)),
        };
        let holds = order.map_or(predicate == FloatNe, |order| match predicate {
            FloatEq | Eq => order.is_eq(),
            FloatNe | Ne => order.is_ne(),
            FloatGt | UGt | SGt => order.is_gt(),
            FloatGe | UGe | SGe => order.is_ge(),
            FloatLt | ULt | SLt => order.is_lt(),
            FloatLe | ULe | SLe => order.is_le(),
        });
        Some(self.i1(holds))
    }

    pub(super) fn fold_cast(&mut self, op: CastOp, value: Val, ty: Ty) -> Option<Val> {
        use CastOp::*;
        if self[value].ty == ty {
            return Some(value);
        }
        if let (Bitcast, Op::Cast(Bitcast)) | (Trunc, Op::Cast(ZExt | SExt)) = (op, self[value].op) {
            return Some(self.operands(value)[0]).filter(|&original| self[original].ty == ty);
        }
        if let (ZExt | SExt, Op::Cast(Trunc)) = (op, self[value].op) {
            return self.widen_in_place(op, value, ty);
        }
        let (bits, signed) = (self.as_bits(value)?, self.as_signed(value)?);
        let half_range = (ty.mask() >> 1) as i64;
        Some(match op {
            Trunc | ZExt | Bitcast => self.number(ty, bits),
            SExt => self.number(ty, signed as u64),
            FloatToUnsigned => self.as_float(value).map(|x| self.number(ty, (x as u64).min(ty.mask())))?,
            FloatToSigned => {
                self.as_float(value).map(|x| self.number(ty, (x as i64).clamp(!half_range, half_range) as u64))?
            }
            // Going through `f64` would round a 64-bit integer twice.
            UnsignedToFloat if ty == Ty::F32 => self.nearest(ty, (bits as f32).into()),
            SignedToFloat if ty == Ty::F32 => self.nearest(ty, (signed as f32).into()),
            UnsignedToFloat => self.nearest(ty, bits as f64),
            SignedToFloat => self.nearest(ty, signed as f64),
            FloatTrunc | FloatExt => self.as_float(value).map(|x| self.nearest(ty, x))?,
        })
    }

    /// Narrowing and widening again needs no narrow type, which would be a feature that the shader requires.
    fn widen_in_place(&mut self, op: CastOp, narrowed: Val, ty: Ty) -> Option<Val> {
        let original = Some(self.operands(narrowed)[0]).filter(|&original| self[original].ty == ty)?;
        let narrow = self[narrowed].ty;
        if op == CastOp::ZExt {
            let mask = self.number(ty, narrow.mask());
            return Some(self.binary(BinaryOp::And, original, mask));
        }
        let raised = self.binary_with(BinaryOp::Shl, original, ty.bits() - narrow.bits());
        Some(self.binary_with(BinaryOp::AShr, raised, ty.bits() - narrow.bits()))
    }

    pub(super) fn fold_select(&mut self, condition: Val, if_true: Val, if_false: Val) -> Option<Val> {
        if let Some(known) = self.as_bits(condition) {
            return Some(if known != 0 { if_true } else { if_false });
        }
        if let Some((flipped, _)) = self.with_constant(BinaryOp::Xor, condition) {
            return Some(self.select(flipped, if_false, if_true));
        }
        match (self[if_true].ty, self.as_bits(if_true), self.as_bits(if_false)) {
            _ if if_true == if_false || self.is_unset(if_false) => Some(if_true),
            _ if self.is_unset(if_true) => Some(if_false),
            (Ty::I1, _, Some(0)) => Some(self.binary(BinaryOp::And, condition, if_true)),
            (Ty::I1, Some(1), _) => Some(self.binary(BinaryOp::Or, condition, if_false)),
            _ => None,
        }
    }

    /// A quick test, which most calls fail.
    #[inline]
    pub(super) fn may_fold_call(&self, op: DxOp, arguments: &[Val]) -> bool {
        let is_known = |&argument: &Val| self[argument].op == Op::Number;
        match (op, arguments) {
            (DxOp::FMad, [a, b, sum]) => is_known(a) || is_known(b) || is_known(sum),
            (DxOp::UMin, [_, most]) => is_known(most),
            (_, [first, .., last]) => is_known(last) && is_known(first),
            (_, _) => arguments.first().is_some_and(is_known),
        }
    }

    #[inline(never)]
    pub(super) fn fold_call(&mut self, op: DxOp, arguments: &[Val]) -> Option<Val> {
        let all_known = arguments.iter().all(|&argument| self[argument].op == Op::Number);
        if !all_known {
            self.simplify_call(op, arguments)
        } else if self[arguments[0]].ty.is_float() {
            self.fold_float_call(op, arguments)
        } else {
            self.fold_integer_call(op, arguments)
        }
    }

    #[inline]
    fn simplify_call(&mut self, op: DxOp, arguments: &[Val]) -> Option<Val> {
        match (op, arguments) {
            (DxOp::UMin, &[x, most]) => (self.as_bits(most)? >= self.upper_bound(x)).then_some(x),
            (DxOp::FMad, &[a, b, sum]) if self.precision == Precision::Relaxed => {
                let is = |value, number| self.as_float(value) == Some(number);
                match (a, b) {
                    _ if is(a, 0.0) || is(b, 0.0) => Some(sum),
                    _ if is(sum, 0.0) => Some(self.mul(a, b)),
                    (one, other) | (other, one) if is(one, 1.0) => Some(self.add(other, sum)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn fold_float_call(&mut self, op: DxOp, arguments: &[Val]) -> Option<Val> {
        use DxOp::*;
        let (ty, x) = (self[arguments[0]].ty, self.as_float(arguments[0])?);
        let at = |index: usize| self.as_float(arguments[index]);
        // DXC rounds each product and each sum.
        let unfused = |a: f64, b: f64, sum: f64| Literal::rounded(Literal::rounded(a * b, ty.bits()) + sum, ty.bits());
        let result = match op {
            FAbs => x.abs(),
            Saturate => libm::fmin(libm::fmax(x, 0.0), 1.0),
            IsNaN => return Some(self.i1(x.is_nan())),
            IsInf => return Some(self.i1(x.is_infinite())),
            IsFinite => return Some(self.i1(x.is_finite())),
            LegacyF32ToF16 if f16::from_f64(x).to_f64() == x => {
                return Some(self.i32(f16::from_f64(x).to_bits().into()));
            }
            Cos => libm::cos(x),
            Sin => libm::sin(x),
            Tan => libm::tan(x),
            Acos => libm::acos(x),
            Asin => libm::asin(x),
            Atan => libm::atan(x),
            Hcos => libm::cosh(x),
            Hsin => libm::sinh(x),
            Htan => libm::tanh(x),
            Exp => exp2(x),
            Log => libm::log2(x),
            Sqrt => libm::sqrt(x),
            Rsqrt => 1.0 / libm::sqrt(x),
            Frc => x - libm::floor(x),
            RoundNearest => libm::rint(x),
            RoundDown => libm::floor(x),
            RoundUp => libm::ceil(x),
            RoundToZero => libm::trunc(x),
            DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => 0.0,
            FMax => libm::fmax(x, at(1)?),
            FMin => libm::fmin(x, at(1)?),
            FMad if self.precision != Precision::Stated => unfused(x, at(1)?, at(2)?),
            Fma if self.precision != Precision::Stated => libm::fma(x, at(1)?, at(2)?),
            Dot2 | Dot3 | Dot4 if self.precision != Precision::Stated => {
                let length = arguments.len() / 2;
                (0..length).try_fold(0.0, |sum, index| Some(unfused(at(index)?, at(length + index)?, sum)))?
            }
            _ => return None,
        };
        Some(self.nearest(ty, result))
    }

    fn fold_integer_call(&mut self, op: DxOp, arguments: &[Val]) -> Option<Val> {
        use DxOp::*;
        let (ty, x) = (self[arguments[0]].ty, self.as_bits(arguments[0])?);
        let (at, unused) = (|index: usize| self.as_bits(arguments[index]), 64 - ty.bits());
        let from_top = |bits: u64| if bits == 0 { u64::MAX } else { (bits.leading_zeros() - unused).into() };
        let (ty, bits) = match op {
            IMax => return arguments.iter().copied().max_by_key(|&value| self.as_signed(value)),
            IMin => return arguments.iter().copied().min_by_key(|&value| self.as_signed(value)),
            UMax => (ty, x.max(at(1)?)),
            UMin => (ty, x.min(at(1)?)),
            IMad | UMad => (ty, x.wrapping_mul(at(1)?).wrapping_add(at(2)?)),
            Bfrev => (ty, x.reverse_bits() >> unused),
            Countbits => (Ty::I32, x.count_ones().into()),
            FirstbitLo => (Ty::I32, if x == 0 { u64::MAX } else { x.trailing_zeros().into() }),
            FirstbitHi => (Ty::I32, from_top(x)),
            FirstbitSHi => (Ty::I32, from_top(if self.as_signed(arguments[0])? < 0 { !x & ty.mask() } else { x })),
            MakeDouble => (Ty::F64, x | at(1)? << 32),
            LegacyF16ToF32 => return Some(self.nearest(Ty::F32, f16::from_bits(x as u16).to_f64())),
            _ => return None,
        };
        Some(self.number(ty, bits))
    }
}

/// As close as libm's for the floats and halves that `Exp` takes, and without its 4 KB table.
fn exp2(x: f64) -> f64 {
    let x = x.clamp(-2000.0, 2000.0);
    let whole = libm::rint(x);
    libm::scalbn(libm::exp((x - whole) * std::f64::consts::LN_2), whole as i32)
}
