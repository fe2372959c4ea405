//! The list of operations.

use dixel_spec::{
    names::{Lists, Names, item_count},
    ops::DxOp as Dx,
};

use super::{Class, Lowering::*, OpInfo, Pattern, Shape, Signature};
use crate::{Builder, Result, Scalar, Type, Value};

macro_rules! no_patterns {
    ($op:ident) => {
        &[]
    };
}

macro_rules! ops {
    (
        special { $($special:ident $text:literal ($($needed:ident),*) $([$($optional:ident),*])?;)* }
        values { $(
            $(#[$doc:meta])*
            $op:ident $method:ident($($operand:ident: $pattern:expr),*) -> $result:expr, $class:expr, $lowering:expr;
        )* }
        effects { $(
            $(#[$effect_doc:meta])*
            $effect:ident $effect_method:ident($($input:ident: $input_pattern:expr),*), $effect_lowering:expr;
        )* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($special,)* $($op,)* $($effect,)*
        }

        impl Op {
            pub const ALL: &[Self] = &[$(Self::$special,)* $(Self::$op,)* $(Self::$effect,)*];

            pub fn name(self) -> &'static str {
                static NAMES: Names<{ Op::ALL.len() }> = Names::new(concat!(
                    $($text, "\n",)* $(stringify!($method), "\n",)* $(stringify!($effect_method), "\n",)*
                ));
                NAMES.get(self as usize)
            }

            /// Each operand's name, and a space.
            pub(super) fn operand_list(self) -> &'static str {
                static LISTS: Names<{ Op::ALL.len() }> = Names::new(concat!(
                    $($(stringify!($needed), " ",)* $($(stringify!($optional), " ",)*)? "\n",)*
                    $($(stringify!($operand), " ",)* "\n",)*
                    $($(stringify!($input), " ",)* "\n",)*
                ));
                LISTS.get(self as usize)
            }

            /// Whether it has a [`Signature`].
            #[inline]
            pub(crate) fn is_plain(self) -> bool {
                self as usize >= [$(Self::$special),*].len()
            }

            /// The operands' types, for an operation that has a [`Signature`].
            #[inline]
            pub fn patterns(self) -> &'static [Pattern] {
                const EACH: [&[Pattern]; Op::ALL.len()] =
                    [$(no_patterns!($special),)* $(&[$($pattern),*],)* $(&[$($input_pattern),*],)*];
                static PATTERNS: Lists<Pattern, { EACH.len() }, { item_count(&EACH) }> =
                    Lists::new(&EACH, Pattern::Generic);
                PATTERNS.get(self as usize)
            }

            #[inline]
            pub fn info(self) -> &'static OpInfo {
                static TABLE: [OpInfo; Op::ALL.len()] = [
                    $(OpInfo {
                        required: <[&str]>::len(&[$(stringify!($needed)),*]) as u8,
                        optional: <[&str]>::len(&[$($(stringify!($optional)),*)?]) as u8,
                        signature: None,
                        lowering: Expand,
                    },)*
                    $(plain(&[$($pattern),*], $result, $class, $lowering),)*
                    $(plain(&[$($input_pattern),*], Pattern::Exact(Type::VOID), NONE, $effect_lowering),)*
                ];
                &TABLE[self as usize]
            }
        }

        /// Arithmetic, system values and the other plain operations.
        ///
        /// Unless it says otherwise, an operation works on each component of scalars, vectors and matrices, and its
        /// operands have one type. A scalar beside vectors or matrices of it stands for each component. Integers wrap.
        #[allow(clippy::too_many_arguments, reason = "the operands are DXIL's")]
        impl Builder {
            $($(#[$doc])*
            pub fn $method(&mut self, $($operand: impl Into<Value>),*) -> Result<Value> {
                self.push_broadcasting(Op::$op, &[$($operand.into()),*])
            })*

            $($(#[$effect_doc])*
            pub fn $effect_method(&mut self, $($input: impl Into<Value>),*) -> Result<()> {
                self.effect(Op::$effect, &[$($input.into()),*])
            })*
        }
    };
}

const fn plain(operands: &[Pattern], result: Pattern, generic: Class, lowering: super::Lowering) -> OpInfo {
    let (mut generic_operands, mut rest) = (0, operands);
    while let [earlier @ .., last] = rest {
        generic_operands = generic_operands << 1 | matches!(last, Pattern::Generic) as u32;
        rest = earlier;
    }
    let signature = Some(Signature { result, generic, generic_operands });
    OpInfo { required: operands.len() as u8, optional: 0, signature, lowering }
}

const fn class(mut members: &[Scalar]) -> Class {
    let mut scalars = 0;
    while let [first, rest @ ..] = members {
        scalars |= 1 << *first as u8;
        members = rest;
    }
    Class { scalars, shape: Shape::Any }
}

const fn shaped(class: Class, shape: Shape) -> Class {
    Class { shape, ..class }
}

const NONE: Class = class(&[]);
const ANY: Class = class(&Scalar::ALL);
const NUMBERS: Class = class(Scalar::ALL.split_at(1).1);
const BITS: Class = class(Scalar::ALL.split_at(7).0);
const INTEGERS: Class = class(&[Scalar::I16, Scalar::U16, Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64]);
const FLOATS: Class = class(&[Scalar::F16, Scalar::F32, Scalar::F64]);
const NARROW: Class = class(&[Scalar::F16, Scalar::F32]);
const SINGLES: Class = class(&[Scalar::F32]);
const DOUBLES: Class = class(&[Scalar::F64]);
const BOOLS: Class = class(&[Scalar::Bool]);
const WORDS: Class = class(&[Scalar::I32, Scalar::U32]);
const UINTS: Class = class(&[Scalar::U32]);
const NARROW_VECTORS: Class = shaped(NARROW, Shape::UpToVector);
const FLOAT_VECTORS: Class = shaped(FLOATS, Shape::UpToVector);
const SQUARE: Class = shaped(FLOATS, Shape::Square);
const PACKABLE: Class = shaped(class(&[Scalar::I16, Scalar::U16, Scalar::I32, Scalar::U32]), Shape::Vector(4));

const T: Pattern = Pattern::Generic;
const S: Pattern = Pattern::Element;
const BOOL_T: Pattern = Pattern::Shaped(Scalar::Bool);
const U32_T: Pattern = Pattern::Shaped(Scalar::U32);
const F32_T: Pattern = Pattern::Shaped(Scalar::F32);
const INDEX: Pattern = Pattern::Index;
const BOOL: Pattern = Pattern::Exact(Type::BOOL);
const I32: Pattern = Pattern::Exact(Type::I32);
const U32: Pattern = Pattern::Exact(Type::U32);
const F32: Pattern = Pattern::Exact(Type::F32);
const U32X2: Pattern = Pattern::Exact(Type::U32.vector(2));
const U32X3: Pattern = Pattern::Exact(Type::U32.vector(3));
const U32X4: Pattern = Pattern::Exact(Type::U32.vector(4));
const F16X2: Pattern = Pattern::Exact(Type::F16.vector(2));
const F32X2: Pattern = Pattern::Exact(Type::F32.vector(2));
const F32X3: Pattern = Pattern::Exact(Type::F32.vector(3));
const F32X4X3: Pattern = Pattern::Exact(Type::F32.matrix(4, 3));
const HIT: Pattern = Pattern::Exact(Type::HIT_OBJECT);
const QUERY: Pattern = Pattern::Exact(Type::RAY_QUERY);

ops! {
    special {
        Parameter "parameter" ();
        If "if" (condition);
        Else "else" ();
        Loop "loop" () [bounded];
        Continuing "continuing" ();
        Switch "switch" (selector);
        Case "case" (values);
        Default "default" ();
        End "end" ();
        Break "break" ();
        Continue "continue" ();
        Return "return" () [value];
        Call "call" (function, arguments);
        Variable "variable" ();
        Access "access" (pointer, index);
        Load "load" (pointer);
        Store "store" (pointer, value);
        Copy "copy" (to, from);
        Zero "zero" ();
        Construct "construct" (parts);
        Extract "extract" (composite, index);
        Insert "insert" (composite, index, element);
        Swizzle "swizzle" (vector, components);
        Select "select" (condition, if_true, if_false);
        Convert "convert" (value);
        Bitcast "bitcast" (value);
        MatrixMultiply "matrix_multiply" (left, right);
        Transpose "transpose" (matrix);
        Unpack4x8 "unpack_4x8" (packed);
        Element "element" (array, index);
        NonUniformElement "non_uniform_element" (array, index);
        HeapHandle "heap_handle" (index);
        NonUniformHeapHandle "non_uniform_heap_handle" (index);
        NumberedResource "numbered_resource" (number, index, non_uniform);
        BufferPointer "buffer_pointer" (buffer, offset) [element, placement];
        BufferLoad "buffer_load" (buffer, offset) [element];
        BufferStore "buffer_store" (buffer, offset, value) [element];
        TexelLoad "texel_load" (resource, coordinates) [level, sample, offset];
        TexelStore "texel_store" (resource, coordinates, value) [sample];
        Sample "sample" (texture, sampler, coordinates) [offset, bias, level, ddx, ddy, compare, min_level];
        Gather "gather" (texture, sampler, coordinates, channel) [offset, compare];
        GatherRaw "gather_raw" (texture, sampler, coordinates) [offset];
        LevelOfDetail "level_of_detail" (texture, sampler, coordinates, clamped);
        WriteFeedback "write_feedback" (feedback, texture, sampler, coordinates) [bias, level, ddx, ddy, min_level];
        IsMapped "is_mapped" (loaded);
        Size "size" (resource) [level];
        LevelCount "level_count" (texture);
        SampleCount "sample_count" (texture);
        SamplePosition "sample_position" (texture, sample);
        IncrementCounter "increment_counter" (buffer);
        DecrementCounter "decrement_counter" (buffer);
        ResourceBarrier "resource_barrier" (resource, semantics);
        AtomicPointer "atomic_pointer" (resource, address) [element];
        AtomicAdd "atomic_add" (pointer, value);
        AtomicAnd "atomic_and" (pointer, value);
        AtomicOr "atomic_or" (pointer, value);
        AtomicXor "atomic_xor" (pointer, value);
        AtomicMin "atomic_min" (pointer, value);
        AtomicMax "atomic_max" (pointer, value);
        AtomicExchange "atomic_exchange" (pointer, value);
        AtomicCompareExchange "atomic_compare_exchange" (pointer, expected, value);
        Read "read" (varying) [row, vertex];
        Write "write" (varying, value) [row, vertex];
        ReadAtCentroid "read_at_centroid" (varying) [row];
        ReadAtSample "read_at_sample" (varying, sample) [row];
        ReadAtOffset "read_at_offset" (varying, offset) [row];
        WriteIndices "write_indices" (primitive, indices);
        MeshPayload "mesh_payload" ();
        DispatchMesh "dispatch_mesh" (groups, payload);
        TraceRay "trace_ray"
            (scene, flags, mask, hit_group_offset, hit_group_stride, miss_index,
             origin, t_min, direction, t_max, payload);
        ReportHit "report_hit" (t, kind, attributes);
        CallShader "call_shader" (index, parameter);
        TraceHit "trace_hit"
            (scene, flags, mask, hit_group_offset, hit_group_stride, miss_index,
             origin, t_min, direction, t_max, payload);
        HitFromQuery "hit_from_query" (query) [kind, attributes];
        InvokeHit "invoke_hit" (hit, payload);
        HitAttributes "hit_object_attributes" (hit, attributes);
        OutputAt "output_at" (outputs, index);
        OutputIsValid "output_is_valid" (output);
        AllocateRecords "allocate_records" (output, count);
        AllocateGroupRecords "allocate_group_records" (output, count);
        CountOutputs "count_outputs" (output, count);
        CountGroupOutputs "count_group_outputs" (output, count);
        Record "record" (records, index);
        RecordCount "record_count" (input);
        CompleteRecords "complete_records" (records);
        FinishSharing "finish_sharing" (input);
        RecordBarrier "record_barrier" (records, semantics);
    }

    values {
        /// `a + b`.
        Add add(a: T, b: T) -> T, NUMBERS, Expand;
        /// `a - b`.
        Sub sub(a: T, b: T) -> T, NUMBERS, Expand;
        /// `a * b`, for each component. See also [`Self::matrix_multiply`].
        Mul mul(a: T, b: T) -> T, NUMBERS, Expand;
        /// `a / b`. An integer divided by zero is unspecified.
        Div div(a: T, b: T) -> T, NUMBERS, Expand;
        /// HLSL's `%`: the device's remainder, with the sign of `a`. Not for `f64`.
        Rem rem(a: T, b: T) -> T, Class { scalars: INTEGERS.scalars | NARROW.scalars, ..NUMBERS }, Expand;
        /// WGSL's float `%`: `a - b * trunc(a / b)`.
        TruncRem trunc_rem(a: T, b: T) -> T, FLOATS, Expand;
        /// HLSL's `fmod`: the fraction of `|a / b|`, with the quotient's sign, times `b`. Takes `f16` or `f32`.
        Fmod fmod(a: T, b: T) -> T, NARROW_VECTORS, Expand;
        /// `-x`.
        Neg neg(x: T) -> T, NUMBERS, Expand;
        /// Flips every bit.
        Not not(x: T) -> T, BITS, Expand;
        /// `a & b`.
        And and(a: T, b: T) -> T, BITS, Expand;
        /// `a | b`.
        Or or(a: T, b: T) -> T, BITS, Expand;
        /// `a ^ b`.
        Xor xor(a: T, b: T) -> T, BITS, Expand;
        /// `x << count`, with a `u32` count taken modulo the width.
        Shl shl(x: T, count: U32_T) -> T, INTEGERS, Expand;
        /// `x >> count`, with a `u32` count taken modulo the width. Signed types keep their sign.
        Shr shr(x: T, count: U32_T) -> T, INTEGERS, Expand;
        /// `a == b`.
        Equal equal(a: T, b: T) -> BOOL_T, ANY, Expand;
        /// `a != b`, which holds for a NaN.
        NotEqual not_equal(a: T, b: T) -> BOOL_T, ANY, Expand;
        /// `a < b`.
        Less less(a: T, b: T) -> BOOL_T, NUMBERS, Expand;
        /// `a <= b`.
        LessEqual less_equal(a: T, b: T) -> BOOL_T, NUMBERS, Expand;
        /// `a > b`.
        Greater greater(a: T, b: T) -> BOOL_T, NUMBERS, Expand;
        /// `a >= b`.
        GreaterEqual greater_equal(a: T, b: T) -> BOOL_T, NUMBERS, Expand;
        /// Whether every component is true.
        All all(x: T) -> S, BOOLS, Expand;
        /// Whether some component is true.
        Any any(x: T) -> S, BOOLS, Expand;

        /// `|x|`.
        Abs abs(x: T) -> T, NUMBERS, Expand;
        /// -1, 0 or 1, in the type of `x`.
        Sign sign(x: T) -> T, NUMBERS, Expand;
        /// The lesser; of a NaN and a number, the number.
        Min min(a: T, b: T) -> T, NUMBERS, ByKind(Dx::FMin, Dx::IMin, Dx::UMin);
        /// The greater; of a NaN and a number, the number.
        Max max(a: T, b: T) -> T, NUMBERS, ByKind(Dx::FMax, Dx::IMax, Dx::UMax);
        /// `min(max(x, low), high)`.
        Clamp clamp(x: T, low: T, high: T) -> T, NUMBERS, Expand;
        /// Clamps to 0 to 1.
        Saturate saturate(x: T) -> T, FLOATS, Map(Dx::Saturate);
        /// `a * b + c`, fused or not.
        Mad mad(a: T, b: T, c: T) -> T, NUMBERS, ByKind(Dx::FMad, Dx::IMad, Dx::UMad);
        /// `a * b + c` on `f64`, rounded once.
        Fma fma(a: T, b: T, c: T) -> T, DOUBLES, Map(Dx::Fma);
        /// `a + t * (b - a)`.
        Lerp lerp(a: T, b: T, t: T) -> T, FLOATS, Expand;
        /// 0 where `x < edge`, and 1 elsewhere.
        Step step(edge: T, x: T) -> T, FLOATS, Expand;
        /// A Hermite curve from 0 at `low` to 1 at `high`.
        SmoothStep smooth_step(low: T, high: T, x: T) -> T, FLOATS, Expand;
        /// Rounds down.
        Floor floor(x: T) -> T, FLOATS, Map(Dx::RoundDown);
        /// Rounds up.
        Ceil ceil(x: T) -> T, FLOATS, Map(Dx::RoundUp);
        /// Rounds to the nearest integer, and halves to the even one.
        Round round(x: T) -> T, FLOATS, Map(Dx::RoundNearest);
        /// Rounds towards zero.
        Trunc trunc(x: T) -> T, FLOATS, Map(Dx::RoundToZero);
        /// `x - floor(x)`.
        Fract fract(x: T) -> T, FLOATS, Map(Dx::Frc);
        /// The square root.
        Sqrt sqrt(x: T) -> T, NARROW, Map(Dx::Sqrt);
        /// One over the square root.
        Rsqrt rsqrt(x: T) -> T, NARROW, Map(Dx::Rsqrt);
        /// 2 to the power of `x`.
        Exp2 exp2(x: T) -> T, NARROW, Map(Dx::Exp);
        /// The logarithm to base 2.
        Log2 log2(x: T) -> T, NARROW, Map(Dx::Log);
        /// e to the power of `x`.
        Exp exp(x: T) -> T, NARROW, Expand;
        /// The natural logarithm.
        Log log(x: T) -> T, NARROW, Expand;
        /// `exp2(log2(x) * y)`.
        Pow pow(x: T, y: T) -> T, NARROW, Expand;
        /// The sine.
        Sin sin(x: T) -> T, NARROW, Map(Dx::Sin);
        /// The cosine.
        Cos cos(x: T) -> T, NARROW, Map(Dx::Cos);
        /// The tangent.
        Tan tan(x: T) -> T, NARROW, Map(Dx::Tan);
        /// The inverse sine.
        Asin asin(x: T) -> T, NARROW, Map(Dx::Asin);
        /// The inverse cosine.
        Acos acos(x: T) -> T, NARROW, Map(Dx::Acos);
        /// The inverse tangent.
        Atan atan(x: T) -> T, NARROW, Map(Dx::Atan);
        /// The angle of the point (`x`, `y`).
        Atan2 atan2(y: T, x: T) -> T, NARROW, Expand;
        /// The hyperbolic sine.
        Sinh sinh(x: T) -> T, NARROW, Map(Dx::Hsin);
        /// The hyperbolic cosine.
        Cosh cosh(x: T) -> T, NARROW, Map(Dx::Hcos);
        /// The hyperbolic tangent.
        Tanh tanh(x: T) -> T, NARROW, Map(Dx::Htan);
        /// Whether `x` is a NaN.
        IsNan is_nan(x: T) -> BOOL_T, NARROW, Map(Dx::IsNaN);
        /// Whether `x` is infinite.
        IsInf is_inf(x: T) -> BOOL_T, NARROW, Map(Dx::IsInf);
        /// Whether `x` is neither infinite nor a NaN.
        IsFinite is_finite(x: T) -> BOOL_T, NARROW, Map(Dx::IsFinite);
        /// Whether `x` is finite, and neither zero nor denormal.
        IsNormal is_normal(x: T) -> BOOL_T, NARROW, Map(Dx::IsNormal);

        /// The dot product of two vectors.
        Dot dot(a: T, b: T) -> S, shaped(NUMBERS, Shape::UpToVector), Expand;
        /// The cross product of two vectors of three.
        Cross cross(a: T, b: T) -> T, shaped(FLOATS, Shape::Vector(3)), Expand;
        /// A vector's length.
        Length length(x: T) -> S, NARROW_VECTORS, Expand;
        /// The vector of length one with the direction of `x`.
        Normalize normalize(x: T) -> T, NARROW_VECTORS, Expand;
        /// The direction of a ray that bounces off a surface.
        Reflect reflect(incident: T, normal: T) -> T, FLOAT_VECTORS, Expand;
        /// The direction of a ray that enters a surface, or zero if it cannot.
        Refract refract(incident: T, normal: T, eta: S) -> T, NARROW_VECTORS, Expand;
        /// A square matrix's determinant.
        Determinant determinant(matrix: T) -> S, SQUARE, Expand;
        /// A square matrix's inverse.
        Inverse inverse(matrix: T) -> T, SQUARE, Expand;

        /// Reverses the bits.
        ReverseBits reverse_bits(x: T) -> T, INTEGERS, Map(Dx::Bfrev);
        /// How many bits are set, as a `u32`.
        CountBits count_bits(x: T) -> U32_T, INTEGERS, Map(Dx::Countbits);
        /// The position of the lowest set bit, as a `u32`; all ones if there is none.
        FirstBitLow first_bit_low(x: T) -> U32_T, INTEGERS, Map(Dx::FirstbitLo);
        /// The position of the highest bit that differs from the sign, as a `u32`; all ones if there is none.
        FirstBitHigh first_bit_high(x: T) -> U32_T, INTEGERS, Expand;
        /// Replaces `width` bits of `base` from `offset` up with the low bits of `bits`. Both counts are modulo 32.
        InsertBits insert_bits(width: U32_T, offset: U32_T, bits: T, base: T) -> T, WORDS, Map(Dx::Bfi);
        /// The sum of two `u32`, and its carry.
        AddWithCarry add_with_carry(a: U32, b: U32) -> U32X2, NONE, Expand;
        /// Adds to `sum` the differences between the bytes of `source` and the non-zero bytes of `reference`.
        Msad msad(reference: T, source: T, sum: T) -> T, class(&[Scalar::U32, Scalar::U64]), Map(Dx::Msad);
        /// The bits of the nearest half float, in a `u32`.
        ToHalfBits to_half_bits(x: T) -> U32_T, SINGLES, Map(Dx::LegacyF32ToF16);
        /// The half float in the low bits of a `u32`, as an `f32`.
        FromHalfBits from_half_bits(bits: T) -> F32_T, UINTS, Map(Dx::LegacyF16ToF32);
        /// Adds to an `f32` the dot product of two `f16` pairs.
        Dot2Add dot2_add(sum: F32, a: F16X2, b: F16X2) -> F32, NONE, Flat(Dx::Dot2AddHalf);
        /// Adds to an `i32` the dot product of the signed bytes of two `u32`.
        Dot4AddSigned dot4_add_signed(sum: I32, a: U32, b: U32) -> I32, NONE, Flat(Dx::Dot4AddI8Packed);
        /// Adds to a `u32` the dot product of the bytes of two `u32`.
        Dot4AddUnsigned dot4_add_unsigned(sum: U32, a: U32, b: U32) -> U32, NONE, Flat(Dx::Dot4AddU8Packed);
        /// Packs the low bytes of four integers into a `u32`.
        Pack4x8 pack_4x8(x: T) -> U32, PACKABLE, Expand;
        /// Packs four integers, read as signed and clamped to 0 to 255, into a `u32`.
        Pack4x8Unsigned pack_4x8_clamp_unsigned(x: T) -> U32, PACKABLE, Expand;
        /// Packs four integers, read as signed and clamped to -128 to 127, into a `u32`.
        Pack4x8Signed pack_4x8_clamp_signed(x: T) -> U32, PACKABLE, Expand;

        /// The change in `x` across the quad, from left to right.
        DdxCoarse ddx_coarse(x: T) -> T, NARROW, Map(Dx::DerivCoarseX);
        /// The change in `x` across the quad, from top to bottom.
        DdyCoarse ddy_coarse(x: T) -> T, NARROW, Map(Dx::DerivCoarseY);
        /// The change in `x` across this row of the quad.
        DdxFine ddx_fine(x: T) -> T, NARROW, Map(Dx::DerivFineX);
        /// The change in `x` across this column of the quad.
        DdyFine ddy_fine(x: T) -> T, NARROW, Map(Dx::DerivFineY);

        /// Whether this is the wave's first active lane.
        WaveIsFirstLane wave_is_first_lane() -> BOOL, NONE, Flat(Dx::WaveIsFirstLane);
        /// This lane's number.
        WaveLaneIndex wave_lane_index() -> U32, NONE, Flat(Dx::WaveGetLaneIndex);
        /// How many lanes a wave has.
        WaveLaneCount wave_lane_count() -> U32, NONE, Flat(Dx::WaveGetLaneCount);
        /// `x`, stated to differ between lanes. An element or a heap's handle whose index is computed from it is
        /// non-uniform, unless the way there leads through a resource or a wave operation.
        NonUniform non_uniform(x: T) -> T, ANY, Expand;
        /// Whether `x` holds in some active lane.
        WaveAny wave_any(x: BOOL) -> BOOL, NONE, Flat(Dx::WaveAnyTrue);
        /// Whether `x` holds in every active lane.
        WaveAll wave_all(x: BOOL) -> BOOL, NONE, Flat(Dx::WaveAllTrue);
        /// Whether `x` is the same in every active lane.
        WaveAllEqual wave_all_equal(x: T) -> BOOL_T, ANY, Map(Dx::WaveActiveAllEqual);
        /// A bit, in four `u32`, for each active lane where `x` holds.
        WaveBallot wave_ballot(x: BOOL) -> U32X4, NONE, Flat(Dx::WaveActiveBallot);
        /// In how many active lanes `x` holds.
        WaveCount wave_count(x: BOOL) -> U32, NONE, Flat(Dx::WaveAllBitCount);
        /// In how many lower active lanes `x` holds.
        WavePrefixCount wave_prefix_count(x: BOOL) -> U32, NONE, Flat(Dx::WavePrefixBitCount);
        /// The value of `x` in another lane.
        WaveReadLane wave_read_lane(x: T, lane: INDEX) -> T, ANY, Map(Dx::WaveReadLaneAt);
        /// The value of `x` in the first active lane.
        WaveReadFirst wave_read_first(x: T) -> T, ANY, Map(Dx::WaveReadLaneFirst);
        /// The sum over the active lanes.
        WaveSum wave_sum(x: T) -> T, NUMBERS, SignedVariant(Dx::WaveActiveOp, 0);
        /// The product over the active lanes.
        WaveProduct wave_product(x: T) -> T, NUMBERS, SignedVariant(Dx::WaveActiveOp, 1);
        /// The least over the active lanes.
        WaveMin wave_min(x: T) -> T, NUMBERS, SignedVariant(Dx::WaveActiveOp, 2);
        /// The greatest over the active lanes.
        WaveMax wave_max(x: T) -> T, NUMBERS, SignedVariant(Dx::WaveActiveOp, 3);
        /// The bits that every active lane has.
        WaveAnd wave_and(x: T) -> T, INTEGERS, Variant(Dx::WaveActiveBit, 0);
        /// The bits that some active lane has.
        WaveOr wave_or(x: T) -> T, INTEGERS, Variant(Dx::WaveActiveBit, 1);
        /// The bits that an odd number of active lanes have.
        WaveXor wave_xor(x: T) -> T, INTEGERS, Variant(Dx::WaveActiveBit, 2);
        /// The sum over the lower active lanes.
        WavePrefixSum wave_prefix_sum(x: T) -> T, NUMBERS, SignedVariant(Dx::WavePrefixOp, 0);
        /// The product over the lower active lanes.
        WavePrefixProduct wave_prefix_product(x: T) -> T, NUMBERS, SignedVariant(Dx::WavePrefixOp, 1);
        /// A bit, in four `u32`, for each active lane whose whole `x` equals this lane's.
        WaveMatch wave_match(x: T) -> U32X4, NUMBERS, Expand;
        /// The sum over the lower lanes of `mask`.
        WaveMultiSum wave_multi_prefix_sum(x: T, mask: U32X4) -> T, NUMBERS, SignedVariant(Dx::WaveMultiPrefixOp, 0);
        /// The bits that all lower lanes of `mask` have.
        WaveMultiAnd wave_multi_prefix_and(x: T, mask: U32X4) -> T, INTEGERS, BitwiseVariant(Dx::WaveMultiPrefixOp, 1);
        /// The bits that some lower lane of `mask` has.
        WaveMultiOr wave_multi_prefix_or(x: T, mask: U32X4) -> T, INTEGERS, BitwiseVariant(Dx::WaveMultiPrefixOp, 2);
        /// The bits that an odd number of lower lanes of `mask` have.
        WaveMultiXor wave_multi_prefix_xor(x: T, mask: U32X4) -> T, INTEGERS, BitwiseVariant(Dx::WaveMultiPrefixOp, 3);
        /// The product over the lower lanes of `mask`.
        WaveMultiProduct wave_multi_prefix_product(x: T, mask: U32X4) -> T, NUMBERS,
            SignedVariant(Dx::WaveMultiPrefixOp, 4);
        /// In how many lower lanes of `mask` `x` holds.
        WaveMultiCount wave_multi_prefix_count(x: BOOL, mask: U32X4) -> U32, NONE, Flat(Dx::WaveMultiPrefixBitCount);
        /// The value of `x` in one of the quad's four lanes.
        QuadReadLane quad_read_lane(x: T, lane: INDEX) -> T, ANY, Map(Dx::QuadReadLaneAt);
        /// The value of `x` in the other lane of this row.
        QuadAcrossX quad_across_x(x: T) -> T, NUMBERS, Variant(Dx::QuadOp, 0);
        /// The value of `x` in the other lane of this column.
        QuadAcrossY quad_across_y(x: T) -> T, NUMBERS, Variant(Dx::QuadOp, 1);
        /// The value of `x` in the opposite lane.
        QuadAcrossDiagonal quad_across_diagonal(x: T) -> T, NUMBERS, Variant(Dx::QuadOp, 2);
        /// Whether `x` holds in some lane of the quad.
        QuadAny quad_any(x: T) -> T, BOOLS, Variant(Dx::QuadVote, 0);
        /// Whether `x` holds in every lane of the quad.
        QuadAll quad_all(x: T) -> T, BOOLS, Variant(Dx::QuadVote, 1);
        /// Whether this lane runs only for its neighbours' derivatives.
        IsHelperLane is_helper_lane() -> BOOL, NONE, Flat(Dx::IsHelperLane);

        /// `SV_DispatchThreadID`.
        ThreadId thread_id() -> U32X3, NONE, Components(Dx::ThreadId);
        /// `SV_GroupID`.
        GroupId group_id() -> U32X3, NONE, Components(Dx::GroupId);
        /// `SV_GroupThreadID`.
        ThreadIdInGroup thread_id_in_group() -> U32X3, NONE, Components(Dx::ThreadIdInGroup);
        /// `SV_GroupIndex`.
        ThreadIndexInGroup thread_index_in_group() -> U32, NONE, Flat(Dx::FlattenedThreadIdInGroup);
        /// `SV_ViewID`.
        ViewId view_id() -> U32, NONE, Flat(Dx::ViewID);
        /// `SV_StartVertexLocation`.
        StartVertex start_vertex() -> I32, NONE, Flat(Dx::StartVertexLocation);
        /// `SV_StartInstanceLocation`.
        StartInstance start_instance() -> U32, NONE, Flat(Dx::StartInstanceLocation);
        /// `SV_Coverage`, as a pixel shader's input.
        Coverage coverage() -> U32, NONE, Flat(Dx::Coverage);
        /// `SV_InnerCoverage`.
        InnerCoverage inner_coverage() -> U32, NONE, Flat(Dx::InnerCoverage);
        /// How many samples the render target has.
        TargetSampleCount target_sample_count() -> U32, NONE, Flat(Dx::RenderTargetGetSampleCount);
        /// Where a sample of the render target lies within its pixel.
        TargetSamplePosition target_sample_position(sample: INDEX) -> F32X2, NONE,
            Flat(Dx::RenderTargetGetSamplePosition);
        /// `SV_GSInstanceID`.
        GeometryInstance geometry_instance() -> U32, NONE, Flat(Dx::GSInstanceID);
        /// `SV_PrimitiveID` in a hull or domain shader. Other stages read it as a varying.
        PatchId patch_id() -> U32, NONE, Flat(Dx::PrimitiveID);
        /// `SV_OutputControlPointID`.
        ControlPointId control_point_id() -> U32, NONE, Flat(Dx::OutputControlPointID);
        /// `SV_DomainLocation`. Only a triangle has a third component; elsewhere it is zero.
        DomainLocation domain_location() -> F32X3, NONE, Expand;

        /// `DispatchRaysIndex`.
        RayIndex ray_index() -> U32X3, NONE, Components(Dx::DispatchRaysIndex);
        /// `DispatchRaysDimensions`.
        RayDimensions ray_dimensions() -> U32X3, NONE, Components(Dx::DispatchRaysDimensions);
        /// The current ray's flags.
        RayFlags ray_flags() -> U32, NONE, Flat(Dx::RayFlags);
        /// Where the current ray starts.
        RayTMin ray_t_min() -> F32, NONE, Flat(Dx::RayTMin);
        /// Where the current ray ends so far.
        RayTCurrent ray_t_current() -> F32, NONE, Flat(Dx::RayTCurrent);
        /// The current ray's origin in world space.
        WorldRayOrigin world_ray_origin() -> F32X3, NONE, Components(Dx::WorldRayOrigin);
        /// The current ray's direction in world space.
        WorldRayDirection world_ray_direction() -> F32X3, NONE, Components(Dx::WorldRayDirection);
        /// The current ray's origin in object space.
        ObjectRayOrigin object_ray_origin() -> F32X3, NONE, Components(Dx::ObjectRayOrigin);
        /// The current ray's direction in object space.
        ObjectRayDirection object_ray_direction() -> F32X3, NONE, Components(Dx::ObjectRayDirection);
        /// The hit instance's transform, as four columns of three.
        ObjectToWorld object_to_world() -> F32X4X3, NONE, Components(Dx::ObjectToWorld);
        /// The inverse of the hit instance's transform.
        WorldToObject world_to_object() -> F32X4X3, NONE, Components(Dx::WorldToObject);
        /// The hit instance's user-given number.
        HitInstanceId hit_instance_id() -> U32, NONE, Flat(Dx::InstanceID);
        /// The hit instance's position in the scene.
        HitInstanceIndex hit_instance_index() -> U32, NONE, Flat(Dx::InstanceIndex);
        /// The hit geometry's position in its instance.
        HitGeometryIndex hit_geometry_index() -> U32, NONE, Flat(Dx::GeometryIndex);
        /// The hit primitive's position in its geometry.
        HitPrimitiveIndex hit_primitive_index() -> U32, NONE, Flat(Dx::PrimitiveIndex);
        /// The kind that was reported for the hit.
        HitKind hit_kind() -> U32, NONE, Flat(Dx::HitKind);

        /// A new inline ray query. `flags` are constant ray flags that every trace of it has.
        RayQuery ray_query(flags: Pattern::Below(0x800)) -> QUERY, NONE, Flat(Dx::AllocateRayQuery);
        /// As [`Self::ray_query`], with the constant flags of the query itself: 1 allows opacity micromaps. It needs
        /// model 6.9.
        RayQueryWith ray_query_with(flags: Pattern::Below(0x800), query_flags: Pattern::Below(2)) -> QUERY, NONE,
            Flat(Dx::AllocateRayQuery2);
        /// Searches on, and tells whether there is a candidate to judge.
        QueryProceed query_proceed(query: QUERY) -> BOOL, NONE, Flat(Dx::QueryProceed);
        /// The query's ray flags.
        QueryFlags query_flags(query: QUERY) -> U32, NONE, Flat(Dx::QueryRayFlags);
        /// Where the query's ray starts.
        QueryTMin query_t_min(query: QUERY) -> F32, NONE, Flat(Dx::QueryRayTMin);
        /// The query's origin in world space.
        QueryOrigin query_origin(query: QUERY) -> F32X3, NONE, Components(Dx::QueryWorldRayOrigin);
        /// The query's direction in world space.
        QueryDirection query_direction(query: QUERY) -> F32X3, NONE, Components(Dx::QueryWorldRayDirection);
        /// 0 if the candidate is a triangle, 1 if it is procedural.
        CandidateType candidate_type(query: QUERY) -> U32, NONE, Flat(Dx::QueryCandidateType);
        /// 0 if nothing is committed, 1 for a triangle, 2 for a procedural primitive.
        CommittedStatus committed_status(query: QUERY) -> U32, NONE, Flat(Dx::QueryCommittedStatus);
        /// Whether the procedural candidate is not opaque.
        CandidateNonOpaque candidate_non_opaque(query: QUERY) -> BOOL, NONE,
            Flat(Dx::QueryCandidateProceduralPrimitiveNonOpaque);
        /// How far along the ray the candidate is.
        CandidateT candidate_t(query: QUERY) -> F32, NONE, Flat(Dx::QueryCandidateTriangleRayT);
        /// How far along the ray the committed hit is.
        CommittedT committed_t(query: QUERY) -> F32, NONE, Flat(Dx::QueryCommittedRayT);
        /// Whether the candidate is a triangle's front.
        CandidateFrontFace candidate_front_face(query: QUERY) -> BOOL, NONE, Flat(Dx::QueryCandidateTriangleFrontFace);
        /// Whether the committed hit is a triangle's front.
        CommittedFrontFace committed_front_face(query: QUERY) -> BOOL, NONE, Flat(Dx::QueryCommittedTriangleFrontFace);
        /// Where on its triangle the candidate is.
        CandidateBarycentrics candidate_barycentrics(query: QUERY) -> F32X2, NONE,
            Components(Dx::QueryCandidateTriangleBarycentrics);
        /// Where on its triangle the committed hit is.
        CommittedBarycentrics committed_barycentrics(query: QUERY) -> F32X2, NONE,
            Components(Dx::QueryCommittedTriangleBarycentrics);
        /// The user-given number of the candidate's instance.
        CandidateInstanceId candidate_instance_id(query: QUERY) -> U32, NONE, Flat(Dx::QueryCandidateInstanceID);
        /// The user-given number of the committed hit's instance.
        CommittedInstanceId committed_instance_id(query: QUERY) -> U32, NONE, Flat(Dx::QueryCommittedInstanceID);
        /// The position of the candidate's instance in the scene.
        CandidateInstanceIndex candidate_instance_index(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCandidateInstanceIndex);
        /// The position of the committed hit's instance in the scene.
        CommittedInstanceIndex committed_instance_index(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCommittedInstanceIndex);
        /// The position of the candidate's geometry in its instance.
        CandidateGeometryIndex candidate_geometry_index(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCandidateGeometryIndex);
        /// The position of the committed hit's geometry in its instance.
        CommittedGeometryIndex committed_geometry_index(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCommittedGeometryIndex);
        /// The position of the candidate's primitive in its geometry.
        CandidatePrimitiveIndex candidate_primitive_index(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCandidatePrimitiveIndex);
        /// The position of the committed hit's primitive in its geometry.
        CommittedPrimitiveIndex committed_primitive_index(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCommittedPrimitiveIndex);
        /// What the candidate's instance adds to the hit group's index.
        CandidateHitGroupOffset candidate_hit_group_offset(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCandidateInstanceContributionToHitGroupIndex);
        /// What the committed hit's instance adds to the hit group's index.
        CommittedHitGroupOffset committed_hit_group_offset(query: QUERY) -> U32, NONE,
            Flat(Dx::QueryCommittedInstanceContributionToHitGroupIndex);
        /// The ray's origin in the candidate's object space.
        CandidateObjectOrigin candidate_object_origin(query: QUERY) -> F32X3, NONE,
            Components(Dx::QueryCandidateObjectRayOrigin);
        /// The ray's origin in the committed hit's object space.
        CommittedObjectOrigin committed_object_origin(query: QUERY) -> F32X3, NONE,
            Components(Dx::QueryCommittedObjectRayOrigin);
        /// The ray's direction in the candidate's object space.
        CandidateObjectDirection candidate_object_direction(query: QUERY) -> F32X3, NONE,
            Components(Dx::QueryCandidateObjectRayDirection);
        /// The ray's direction in the committed hit's object space.
        CommittedObjectDirection committed_object_direction(query: QUERY) -> F32X3, NONE,
            Components(Dx::QueryCommittedObjectRayDirection);
        /// The transform of the candidate's instance.
        CandidateObjectToWorld candidate_object_to_world(query: QUERY) -> F32X4X3, NONE,
            Components(Dx::QueryCandidateObjectToWorld);
        /// The transform of the committed hit's instance.
        CommittedObjectToWorld committed_object_to_world(query: QUERY) -> F32X4X3, NONE,
            Components(Dx::QueryCommittedObjectToWorld);
        /// The inverse transform of the candidate's instance.
        CandidateWorldToObject candidate_world_to_object(query: QUERY) -> F32X4X3, NONE,
            Components(Dx::QueryCandidateWorldToObject);
        /// The inverse transform of the committed hit's instance.
        CommittedWorldToObject committed_world_to_object(query: QUERY) -> F32X4X3, NONE,
            Components(Dx::QueryCommittedWorldToObject);

        /// A hit object that runs no shader.
        NopHit nop_hit() -> HIT, NONE, Flat(Dx::HitObjectMakeNop);
        /// A hit object for a ray that has missed.
        MissHit miss_hit(
            flags: INDEX, miss_index: INDEX, origin: F32X3, t_min: F32, direction: F32X3, t_max: F32
        ) -> HIT, NONE, Flat(Dx::HitObjectMakeMiss);
        /// A hit object like `hit`, which runs other shaders.
        HitWithShader hit_with_shader_index(hit: HIT, index: INDEX) -> HIT, NONE,
            Flat(Dx::HitObjectSetShaderTableIndex);
        /// The word at a byte offset among the local root arguments of a hit object's shaders.
        HitObjectRootConstant hit_object_root_constant(hit: HIT, offset: INDEX) -> U32, NONE,
            Flat(Dx::HitObjectLoadLocalRootTableConstant);
        /// Whether it is a miss.
        HitObjectIsMiss hit_object_is_miss(hit: HIT) -> BOOL, NONE, Flat(Dx::HitObjectIsMiss);
        /// Whether it is a hit.
        HitObjectIsHit hit_object_is_hit(hit: HIT) -> BOOL, NONE, Flat(Dx::HitObjectIsHit);
        /// Whether it is neither a hit nor a miss.
        HitObjectIsNop hit_object_is_nop(hit: HIT) -> BOOL, NONE, Flat(Dx::HitObjectIsNop);
        /// Its ray's flags.
        HitObjectRayFlags hit_object_ray_flags(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectRayFlags);
        /// Where its ray starts.
        HitObjectTMin hit_object_t_min(hit: HIT) -> F32, NONE, Flat(Dx::HitObjectRayTMin);
        /// Where its ray ends.
        HitObjectTCurrent hit_object_t_current(hit: HIT) -> F32, NONE, Flat(Dx::HitObjectRayTCurrent);
        /// Its ray's origin in world space.
        HitObjectWorldOrigin hit_object_world_origin(hit: HIT) -> F32X3, NONE, Components(Dx::HitObjectWorldRayOrigin);
        /// Its ray's direction in world space.
        HitObjectWorldDirection hit_object_world_direction(hit: HIT) -> F32X3, NONE,
            Components(Dx::HitObjectWorldRayDirection);
        /// Its ray's origin in object space.
        HitObjectObjectOrigin hit_object_object_origin(hit: HIT) -> F32X3, NONE,
            Components(Dx::HitObjectObjectRayOrigin);
        /// Its ray's direction in object space.
        HitObjectObjectDirection hit_object_object_direction(hit: HIT) -> F32X3, NONE,
            Components(Dx::HitObjectObjectRayDirection);
        /// Its instance's transform.
        HitObjectObjectToWorld hit_object_object_to_world(hit: HIT) -> F32X4X3, NONE,
            Components(Dx::HitObjectObjectToWorld);
        /// The inverse of its instance's transform.
        HitObjectWorldToObject hit_object_world_to_object(hit: HIT) -> F32X4X3, NONE,
            Components(Dx::HitObjectWorldToObject);
        /// Its geometry's position in the instance.
        HitObjectGeometryIndex hit_object_geometry_index(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectGeometryIndex);
        /// Its instance's position in the scene.
        HitObjectInstanceIndex hit_object_instance_index(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectInstanceIndex);
        /// Its instance's user-given number.
        HitObjectInstanceId hit_object_instance_id(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectInstanceID);
        /// Its primitive's position in the geometry.
        HitObjectPrimitiveIndex hit_object_primitive_index(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectPrimitiveIndex);
        /// The kind that was reported for it.
        HitObjectKind hit_object_kind(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectHitKind);
        /// Its shaders' position in their table.
        HitObjectShaderIndex hit_object_shader_index(hit: HIT) -> U32, NONE, Flat(Dx::HitObjectShaderTableIndex);

        /// How many more times in a row a node may launch itself.
        RemainingRecursion remaining_recursion() -> U32, NONE, Flat(Dx::GetRemainingRecursionLevels);
    }

    effects {
        /// Discards the pixel where `condition` holds. The invocation goes on as a helper lane.
        Discard discard_if(condition: BOOL), Flat(Dx::Discard);
        /// `GroupMemoryBarrier`.
        SharedBarrier shared_barrier(), Fixed(Dx::Barrier, 8);
        /// `GroupMemoryBarrierWithGroupSync`.
        SharedBarrierSync shared_barrier_sync(), Fixed(Dx::Barrier, 9);
        /// `DeviceMemoryBarrier`.
        DeviceBarrier device_barrier(), Fixed(Dx::Barrier, 2);
        /// `DeviceMemoryBarrierWithGroupSync`.
        DeviceBarrierSync device_barrier_sync(), Fixed(Dx::Barrier, 3);
        /// `AllMemoryBarrier`.
        AllBarrier all_barrier(), Fixed(Dx::Barrier, 10);
        /// `AllMemoryBarrierWithGroupSync`.
        AllBarrierSync all_barrier_sync(), Fixed(Dx::Barrier, 11);
        /// Model 6.8's `Barrier`, with constant flags. Memory: 1 writable resources, 2 groupshared, 4 a node's input,
        /// 8 its outputs. Semantics: 1 wait for the group, 2 group scope, 4 device scope, 8 reorder scope.
        MemoryBarrier memory_barrier(memory: Pattern::Below(16), semantics: Pattern::Below(16)),
            Flat(Dx::BarrierByMemoryType);
        /// Appends the outputs written so far to a constant stream, as a vertex.
        EmitVertex emit_vertex(stream: Pattern::Below(4)), Expand;
        /// Ends the strip of a constant stream.
        EndStrip end_strip(stream: Pattern::Below(4)), Expand;
        /// States how much the group writes. It must come once, before any mesh output is written.
        SetMeshCounts set_mesh_counts(vertices: INDEX, primitives: INDEX), Flat(Dx::SetMeshOutputCounts);
        /// Rejects the hit and ends the shader.
        IgnoreHit ignore_hit(), Flat(Dx::IgnoreHit);
        /// Accepts the hit, and ends the shader and the search.
        AcceptHit accept_hit_and_end_search(), Flat(Dx::AcceptHitAndEndSearch);
        /// Lets the device regroup threads by their hit objects, and then by the low `hint_bits` of `hint`.
        ReorderThread reorder_thread(hit: HIT, hint: INDEX, hint_bits: INDEX), Flat(Dx::MaybeReorderThread);
        /// Starts a query's search.
        QueryTrace query_trace(
            query: QUERY, scene: Pattern::Scene, flags: INDEX, mask: INDEX,
            origin: F32X3, t_min: F32, direction: F32X3, t_max: F32
        ), Flat(Dx::QueryTraceRayInline);
        /// Ends a query's search.
        QueryAbort query_abort(query: QUERY), Flat(Dx::QueryAbort);
        /// Commits the candidate triangle.
        QueryCommitTriangle query_commit_triangle(query: QUERY), Flat(Dx::QueryCommitNonOpaqueTriangleHit);
        /// Commits the procedural candidate at distance `t`.
        QueryCommitProcedural query_commit_procedural(query: QUERY, t: F32),
            Flat(Dx::QueryCommitProceduralPrimitiveHit);
    }
}
