//! Built-in functions.

use std::f64::consts::PI;

use dixel_ir::{Builder, Result, Scalar, Type, Value};
use naga::{
    BinaryOperator::{Multiply, ShiftLeft, ShiftRight},
    MathFunction::{self, *},
};

use crate::{packing::Format, translator::Translator};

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
        let shape = self.shape(x)?;
        if shape.scalar == Scalar::F64 && lacks_doubles(function) {
            let [x, y, z] = [self.cast(x, Scalar::F32)?, self.cast(y, Scalar::F32)?, self.cast(z, Scalar::F32)?];
            return self.math(function, [x, y, z, x], result).and_then(|single| self.cast(single, Scalar::F64));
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
            Asinh => self.inverse_hyperbolic(x, 1),
            Acosh => self.inverse_hyperbolic(x, -1),
            Atanh => {
                let one = self.like(x, 1)?;
                let (above, below) = (self.b.add(one, x)?, self.b.sub(one, x)?);
                let ratio = self.b.div(above, below)?;
                self.b.log(ratio).and_then(|logarithm| self.scaled(logarithm, 0.5))
            }
            Radians => self.scaled(x, PI / 180.0),
            Degrees => self.scaled(x, 180.0 / PI),
            Ceil => b.ceil(x),
            Floor => b.floor(x),
            Round => b.round(x),
            Fract => b.fract(x),
            Trunc => b.trunc(x),
            Modf => {
                let whole = b.trunc(x)?;
                b.sub(x, whole).and_then(|fraction| b.construct(result, &[fraction, whole]))
            }
            Frexp => self.frexp(x, result),
            Ldexp => self.ldexp(x, y),
            Exp => b.exp(x),
            Exp2 => b.exp2(x),
            Log => b.log(x),
            Log2 => b.log2(x),
            Pow => b.pow(x, y),
            Dot => b.dot(x, y),
            Dot4I8Packed => self.packed_dot(x, y, Scalar::I32),
            Dot4U8Packed => self.packed_dot(x, y, Scalar::U32),
            Outer => {
                let column = |index: u32| self.b.extract(y, index).and_then(|factor| self.binary(Multiply, x, factor));
                let columns = (0..result.numeric().map_or(0, |matrix| matrix.columns.into()))
                    .map(column)
                    .collect::<Result<Vec<_>>>()?;
                self.b.construct(result, &columns)
            }
            Cross => b.cross(x, y),
            Distance => b.sub(x, y).and_then(|between| b.length(between)),
            Length => b.length(x),
            Normalize => b.normalize(x),
            FaceForward => {
                let (facing, flipped) = (b.dot(y, z)?, b.neg(x)?);
                let zero = self.like(facing, 0)?;
                self.b.less(facing, zero).and_then(|opposes| self.b.select(opposes, x, flipped))
            }
            Reflect => b.reflect(x, y),
            Refract => b.refract(x, y, z),
            Sign => b.sign(x),
            Fma => b.mad(x, y, z),
            Mix => self.spread(z, shape).and_then(|t| self.b.lerp(x, y, t)),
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
                let width = self.like(lowest, shape.scalar.bits())?;
                self.b.min(lowest, width).and_then(|count| self.cast(count, shape.scalar))
            }
            CountLeadingZeros => {
                let highest = self.cast(x, unsigned(shape.scalar)).and_then(|bits| self.b.first_bit_high(bits))?;
                let top = self.like(highest, shape.scalar.bits() - 1)?;
                self.b.sub(top, highest).and_then(|count| self.cast(count, shape.scalar))
            }
            CountOneBits => b.count_bits(x).and_then(|count| self.cast(count, shape.scalar)),
            ReverseBits => b.reverse_bits(x),
            ExtractBits => self.extract_bits(x, y, z),
            InsertBits => self.insert_bits(x, y, z, w),
            FirstTrailingBit => self.bit_position(x, Builder::first_bit_low),
            FirstLeadingBit => self.bit_position(x, Builder::first_bit_high),
            Pack4x8snorm | Pack2x16snorm => self.pack(x, Format::Snorm),
            Pack4x8unorm | Pack2x16unorm => self.pack(x, Format::Unorm),
            Pack2x16float => self.pack(x, Format::Half),
            Pack4xI8 | Pack4xU8 => self.pack(x, Format::Wrapped),
            Pack4xI8Clamp | Pack4xU8Clamp => self.pack(x, Format::Clamped),
            Unpack4x8snorm => self.unpack(x, 4, Scalar::I32).and_then(|parts| self.normalized(parts)),
            Unpack4x8unorm => self.unpack(x, 4, Scalar::U32).and_then(|parts| self.normalized(parts)),
            Unpack2x16snorm => self.unpack(x, 2, Scalar::I32).and_then(|parts| self.normalized(parts)),
            Unpack2x16unorm => self.unpack(x, 2, Scalar::U32).and_then(|parts| self.normalized(parts)),
            Unpack2x16float => self.unpack(x, 2, Scalar::U32).and_then(|parts| self.b.from_half_bits(parts)),
            Unpack4xI8 => self.unpack(x, 4, Scalar::I32),
            Unpack4xU8 => self.unpack(x, 4, Scalar::U32),
        }
    }

    pub fn scaled(&mut self, x: Value, factor: f64) -> Result<Value> {
        self.like(x, factor).and_then(|factor| self.b.mul(x, factor))
    }

    fn inverse_hyperbolic(&mut self, x: Value, addend: i32) -> Result<Value> {
        let (squared, addend) = (self.b.mul(x, x)?, self.like(x, addend)?);
        let sum = self.b.add(squared, addend)?;
        let root = self.b.sqrt(sum)?;
        self.b.add(x, root).and_then(|sum| self.b.log(sum))
    }

    /// Goes through `i32`, so that "none" stays all ones at any width.
    fn bit_position(&mut self, x: Value, find: fn(&mut Builder, Value) -> Result<Value>) -> Result<Value> {
        let position = find(&mut self.b, x)?;
        self.cast(position, Scalar::I32).and_then(|position| self.cast(position, self.shape(x)?.scalar))
    }

    /// Applies `each` to the components of a scalar or vector, and gathers its two results.
    fn per_component(&mut self, x: Value, each: impl Fn(&mut Self, Value) -> Result<[Value; 2]>) -> Result<[Value; 2]> {
        let shape = self.shape(x)?;
        let components =
            (0..shape.scalars()).map(|index| self.b.swizzle(x, &[index]).and_then(|component| each(self, component)));
        let pairs = components.collect::<Result<Vec<_>>>()?;
        let mut gather = |side: usize| {
            let ty = shape.of(self.shape(pairs[0][side])?.scalar);
            self.b.construct(ty, &pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>())
        };
        Ok([gather(0)?, gather(1)?])
    }

    fn frexp(&mut self, x: Value, result: Type) -> Result<Value> {
        let scalar = self.shape(x)?.scalar;
        let (float, words, mantissa_bits, bias) =
            if scalar == Scalar::F64 { (Scalar::F64, 2, 20u32, 1022u32) } else { (Scalar::F32, 1, 23, 126) };
        let exponent_mask = (u32::MAX >> 1) & (u32::MAX << mantissa_bits);
        let [fraction, exponent] = self.per_component(x, |it, x| {
            let bits = it.cast(x, float).and_then(|x| it.b.bitcast(Type::U32.vector(words), x))?;
            let b = &mut it.b;
            let top = b.swizzle(bits, &[words - 1])?;
            let (field, rest) = (b.and(top, exponent_mask)?, b.and(top, !exponent_mask)?);
            let (biased, halved, is_zero) =
                (b.shr(field, mantissa_bits)?, b.or(rest, bias << mantissa_bits)?, b.equal(field, 0u32)?);
            let (exponent, top) = (b.sub(biased, bias)?, b.select(is_zero, top, halved)?);
            let bits = if words == 1 { top } else { b.insert(bits, 1, top)? };
            Ok([b.bitcast(float.ty(), bits)?, b.select(is_zero, 0u32, exponent)?])
        })?;
        // naga's exponent is as wide as its float.
        let exponent = self.cast(exponent, Scalar::I32)?;
        let wide = [Scalar::I16, Scalar::I32, Scalar::I64][scalar.bits() as usize / 32];
        let parts = [self.cast(fraction, scalar)?, self.cast(exponent, wide)?];
        self.b.construct(result, &parts)
    }

    fn ldexp(&mut self, x: Value, exponent: Value) -> Result<Value> {
        let scalar = self.shape(x)?.scalar;
        if scalar != Scalar::F64 {
            let (single, power) =
                (self.cast(x, Scalar::F32)?, self.cast(exponent, Scalar::F32).and_then(|it| self.b.exp2(it))?);
            return self.b.mul(single, power).and_then(|product| self.cast(product, scalar));
        }
        let [power, _] = self.per_component(exponent, |Translator { b, .. }, exponent| {
            let exponent = b.convert(Type::I32, exponent).and_then(|exponent| b.clamp(exponent, -1023, 1024))?;
            let top = b.add(exponent, 1023).and_then(|biased| b.shl(biased, 20u32))?;
            let bits = b.construct(Type::I32.vector(2), &[0.into(), top])?;
            Ok([b.bitcast(Type::F64, bits)?; 2])
        })?;
        self.b.mul(x, power)
    }

    /// WGSL clamps a bit field to its word. Gives its offset, the bits outside it, and whether it is empty.
    fn bit_field(&mut self, x: Value, offset: Value, count: Value) -> Result<[Value; 3]> {
        let (width, b) = (self.shape(x)?.scalar.bits(), &mut self.b);
        let offset = b.min(offset, width)?;
        let count = b.sub(width, offset).and_then(|room| b.min(count, room))?;
        Ok([offset, b.sub(width, count)?, b.equal(count, 0u32)?])
    }

    fn extract_bits(&mut self, x: Value, offset: Value, count: Value) -> Result<Value> {
        let [offset, outside, is_empty] = self.bit_field(x, offset, count)?;
        let (above, zero) = (self.b.sub(outside, offset)?, self.like(x, 0)?);
        let raised = self.binary(ShiftLeft, x, above)?;
        self.binary(ShiftRight, raised, outside).and_then(|field| self.b.select(is_empty, zero, field))
    }

    fn insert_bits(&mut self, x: Value, bits: Value, offset: Value, count: Value) -> Result<Value> {
        let ([offset, outside, is_empty], shape) = (self.bit_field(x, offset, count)?, self.shape(x)?);
        let ones = dixel_ir::Literal::from_bits(unsigned(shape.scalar), u64::MAX);
        let mask = self.b.shr(ones, outside).and_then(|low| self.b.shl(low, offset))?;
        let mask = self.cast(mask, shape.scalar).and_then(|mask| self.spread(mask, shape))?;
        let placed = self.binary(ShiftLeft, bits, offset)?;
        let changed = self.b.xor(x, placed).and_then(|differing| self.b.and(differing, mask))?;
        self.b.xor(x, changed).and_then(|merged| self.b.select(is_empty, x, merged))
    }
}

fn unsigned(scalar: Scalar) -> Scalar {
    match scalar.bits() {
        16 => Scalar::U16,
        64 => Scalar::U64,
        _ => Scalar::U32,
    }
}
