//! Built-in functions.

use std::f64::consts::PI;

use dixel_ir::{Builder, PackedFormat as Format, Result, Scalar, Type, Value};
use dixel_spec::triple::ShaderModel;
use naga::MathFunction::{self, *};

use crate::translator::Translator;

/// DXIL has these for floats of up to 32 bits only.
fn lacks_doubles(function: MathFunction) -> bool {
    matches!(
        function,
        Cos | Cosh
            | Sin
            | Sinh
            | Tan
            | Tanh
            | Acos
            | Asin
            | Atan
            | Atan2
            | Asinh
            | Acosh
            | Atanh
            | Exp
            | Exp2
            | Log
            | Log2
            | Pow
            | Distance
            | Length
            | Normalize
            | Refract
            | Sqrt
            | InverseSqrt
    )
}

impl Translator<'_> {
    /// Arguments that the function does not take repeat the first.
    pub fn math(&mut self, function: MathFunction, [x, y, z, w]: [Value; 4], result: Type) -> Result<Value> {
        let shape = self.b.shape(x)?;
        if shape.scalar == Scalar::F64 && lacks_doubles(function) {
            let [x, y, z] = [self.b.cast(x, Scalar::F32)?, self.b.cast(y, Scalar::F32)?, self.b.cast(z, Scalar::F32)?];
            return self.math(function, [x, y, z, x], result).and_then(|single| self.b.cast(single, Scalar::F64));
        }
        let b = &mut self.b;
        match function {
            Abs => b.abs(x),
            Min => b.min(x, y),
            Max => b.max(x, y),
            Clamp => b.clamp(x, y, z),
            Saturate => b.saturate(x),
            Cos => b.cos(x),
            Cosh => b.cosh(x),
            Sin => b.sin(x),
            Sinh => b.sinh(x),
            Tan => b.tan(x),
            Tanh => b.tanh(x),
            Acos => b.acos(x),
            Asin => b.asin(x),
            Atan => b.atan(x),
            Atan2 => b.atan2(x, y),
            Asinh => self.b.asinh(x),
            Acosh => self.b.acosh(x),
            Atanh => b.atanh(x),
            Radians => self.b.scaled(x, PI / 180.0),
            Degrees => self.b.scaled(x, 180.0 / PI),
            Ceil => b.ceil(x),
            Floor => b.floor(x),
            Round => b.round(x),
            Fract => b.fract(x),
            Trunc => b.trunc(x),
            Modf => {
                let whole = b.trunc(x)?;
                b.sub(x, whole).and_then(|fraction| b.construct(result, &[fraction, whole]))
            }
            Frexp => {
                // naga's exponent is as wide as its float.
                let wide = [Scalar::I16, Scalar::I32, Scalar::I64][shape.scalar.bits() as usize / 32];
                let [fraction, exponent] = b.frexp(x)?;
                b.cast(exponent, wide).and_then(|exponent| b.construct(result, &[fraction, exponent]))
            }
            Ldexp => self.b.ldexp(x, y),
            Exp => b.exp(x),
            Exp2 => b.exp2(x),
            Log => b.log(x),
            Log2 => b.log2(x),
            Pow => b.pow(x, y),
            Dot => b.dot(x, y),
            Dot4I8Packed => self.packed_dot(x, y, Scalar::I32),
            Dot4U8Packed => self.packed_dot(x, y, Scalar::U32),
            Outer => b.outer_product(x, y),
            Cross => b.cross(x, y),
            Distance => b.sub(x, y).and_then(|between| b.length(between)),
            Length => b.length(x),
            Normalize => b.normalize(x),
            FaceForward => b.face_forward(x, y, z),
            Reflect => b.reflect(x, y),
            Refract => b.refract(x, y, z),
            Sign => b.sign(x),
            Fma => b.mad(x, y, z),
            Mix => self.b.spread(z, shape).and_then(|t| self.b.lerp(x, y, t)),
            Step => b.step(x, y),
            SmoothStep => b.smooth_step(x, y, z),
            Sqrt => b.sqrt(x),
            InverseSqrt => b.rsqrt(x),
            Inverse => b.inverse(x),
            Transpose => b.transpose(x),
            Determinant => b.determinant(x),
            QuantizeToF16 => b.to_half_bits(x).and_then(|bits| b.from_half_bits(bits)),
            CountTrailingZeros => {
                let lowest = b.first_bit_low(x)?;
                let width = self.b.like(lowest, shape.scalar.bits())?;
                self.b.min(lowest, width).and_then(|count| self.b.cast(count, shape.scalar))
            }
            CountLeadingZeros => {
                let highest = self.b.cast(x, shape.scalar.unsigned()).and_then(|bits| self.b.first_bit_high(bits))?;
                let top = self.b.like(highest, shape.scalar.bits() - 1)?;
                self.b.sub(top, highest).and_then(|count| self.b.cast(count, shape.scalar))
            }
            CountOneBits => b.count_bits(x).and_then(|count| self.b.cast(count, shape.scalar)),
            ReverseBits => b.reverse_bits(x),
            ExtractBits => self.b.extract_bits(x, y, z),
            InsertBits => self.b.replace_bits(x, y, z, w),
            FirstTrailingBit => self.b.bit_position(x, Builder::first_bit_low),
            FirstLeadingBit => self.b.bit_position(x, Builder::first_bit_high),
            Pack4x8snorm | Pack2x16snorm => self.b.pack(x, Format::Snorm),
            Pack4x8unorm | Pack2x16unorm => self.b.pack(x, Format::Unorm),
            Pack2x16float => self.b.pack(x, Format::Half),
            Pack4xI8 | Pack4xU8 => self.b.pack(x, Format::Wrapped),
            Pack4xI8Clamp | Pack4xU8Clamp => self.b.pack(x, Format::Clamped),
            Unpack4x8snorm => self.b.unpack(x, 4, Scalar::I32).and_then(|parts| self.b.normalized(parts)),
            Unpack4x8unorm => self.b.unpack(x, 4, Scalar::U32).and_then(|parts| self.b.normalized(parts)),
            Unpack2x16snorm => self.b.unpack(x, 2, Scalar::I32).and_then(|parts| self.b.normalized(parts)),
            Unpack2x16unorm => self.b.unpack(x, 2, Scalar::U32).and_then(|parts| self.b.normalized(parts)),
            Unpack2x16float => self.b.unpack(x, 2, Scalar::U32).and_then(|parts| self.b.from_half_bits(parts)),
            Unpack4xI8 => self.b.unpack(x, 4, Scalar::I32),
            Unpack4xU8 => self.b.unpack(x, 4, Scalar::U32),
        }
    }

    fn packed_dot(&mut self, a: Value, b: Value, scalar: Scalar) -> Result<Value> {
        if self.target.shader_model() < ShaderModel::V6_4 {
            let (a, b) = (self.b.unpack(a, 4, scalar)?, self.b.unpack(b, 4, scalar)?);
            self.b.dot(a, b)
        } else if scalar.ty() == Type::I32 {
            self.b.dot4_add_signed(0, a, b)
        } else {
            self.b.dot4_add_unsigned(0u32, a, b)
        }
    }
}
