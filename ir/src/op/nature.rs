//! What an operation depends on and what it may change, whatever it is compiled to.

use super::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// Each component of the result is a function of that component of the operands.
    Componentwise,
    /// The result is a function of the operands as a whole.
    Combining,
    /// It depends on which lanes of the wave are active.
    Wave,
    /// A resource or groupshared memory may hold something else after it.
    Write,
    Other,
}

impl Nature {
    /// Whether the operands alone decide the result.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Componentwise | Self::Combining)
    }
}

impl Op {
    #[inline]
    pub fn nature(self) -> Nature {
        use Op::*;
        match self {
            Add | Sub | Mul | Div | Rem | TruncRem | Fmod | Neg | Not | And | Or | Xor | Shl | Shr | Equal
            | NotEqual | Less | LessEqual | Greater | GreaterEqual | Abs | Sign | Min | Max | Clamp | Saturate
            | Mad | Fma | Lerp | Step | SmoothStep | Floor | Ceil | Round | Trunc | Fract | Sqrt | Rsqrt | Exp2
            | Log2 | Exp | Log | Pow | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | IsNan
            | IsInf | IsFinite | IsNormal | ReverseBits | CountBits | FirstBitLow | FirstBitHigh | InsertBits
            | Msad | ToHalfBits | FromHalfBits | NonUniform | Convert | Select => Nature::Componentwise,

            All | Any | Dot | Cross | Length | Normalize | Reflect | Refract | Determinant | Inverse
            | MatrixMultiply | Bitcast | AddWithCarry | Dot2Add | Dot4AddSigned | Dot4AddUnsigned | Pack4x8
            | Pack4x8Unsigned | Pack4x8Signed | Unpack4x8 => Nature::Combining,

            WaveIsFirstLane | WaveLaneIndex | WaveLaneCount | WaveAny | WaveAll | WaveAllEqual | WaveBallot
            | WaveCount | WavePrefixCount | WaveReadLane | WaveReadFirst | WaveSum | WaveProduct | WaveMin
            | WaveMax | WaveAnd | WaveOr | WaveXor | WavePrefixSum | WavePrefixProduct | WaveMatch | WaveMultiSum
            | WaveMultiAnd | WaveMultiOr | WaveMultiXor | WaveMultiProduct | WaveMultiCount | QuadReadLane
            | QuadAcrossX | QuadAcrossY | QuadAcrossDiagonal | QuadAny | QuadAll => Nature::Wave,

            BufferStore | TexelStore | SharedBarrier | SharedBarrierSync | DeviceBarrier | DeviceBarrierSync
            | AllBarrier | AllBarrierSync | MemoryBarrier | ResourceBarrier | RecordBarrier | TraceHit | InvokeHit
            | Call | TraceRay | CallShader | ReportHit | DispatchMesh => Nature::Write,

            _ if self.is_atomic() => Nature::Write,

            _ => Nature::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use dixel_spec::ops::{Attribute, DxOp, Lanes};

    use super::*;
    use crate::op::Lowering::*;

    #[test]
    fn natures_agree_with_the_operations_that_rows_lower_to() {
        let mut compared = 0;
        for &op in Op::ALL {
            let (Map(call)
            | ByKind(call, ..)
            | Variant(call, _)
            | SignedVariant(call, _)
            | BitwiseVariant(call, _)
            | Flat(call)
            | Fixed(call, _)
            | Components(call)) = op.info().lowering
            else {
                continue;
            };
            let is_pure = call.info().attribute == Attribute::ReadNone && call.info().lanes == Lanes::Solo;
            assert!(is_pure || !op.nature().is_arithmetic(), "{op:?}");
            assert_eq!(op.nature() == Nature::Wave, call.info().lanes == Lanes::Wave, "{op:?}");
            let is_barrier = matches!(call, DxOp::Barrier | DxOp::BarrierByMemoryType);
            assert_eq!(op.nature() == Nature::Write, is_barrier, "{op:?}");
            compared += 1;
        }
        assert!(compared > 100);
    }
}
