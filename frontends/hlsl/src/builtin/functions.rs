//! The intrinsic functions.

use dixel_ir::op::Op;

use super::Parameter;
use crate::types::{Numeric, Scalar, Shape, Ty};

/// The scalars that an intrinsic's generic type may have. Others convert to one of them, unless it is strict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Any,
    Numbers,
    /// Floats of up to 32 bits.
    Narrow,
    Floats,
    Integers,
    /// Strictly signed integers.
    Signed,
    /// Strictly `uint` or `uint64_t`.
    Unsigned,
    /// Strictly of this width.
    Width(u32),
    Only(Scalar),
    /// Strictly `double`.
    Double,
}

/// A type in terms of the intrinsic's generic type.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Generic,
    /// The generic type, as a vector.
    Vector,
    /// The generic scalar.
    Element,
    /// A vector of the generic scalar.
    Elements(u16),
    /// The generic shape.
    Shaped(Scalar),
    OutGeneric,
    OutShaped(Scalar),
    Fixed(Parameter),
}

/// How an inside tessellation factor comes from the edges' factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tessellation {
    Average,
    Least,
    Greatest,
}

/// What a call does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// An operation of the IR on the same operands.
    Op(Op),
    /// An operation that takes the last operand first.
    Accumulate(Op),
    Transposed(Op),
    /// An operation on a stage input.
    Interpolate(Op),
    Atomic(Op),
    Scale(f64),
    AddUint64,
    AsDouble,
    Barrier,
    Bitcast,
    CallShader,
    Clip,
    ColorToBytes,
    DispatchMesh,
    Distance,
    DistanceVector,
    FaceForward,
    Frexp,
    Fwidth,
    HitFromQuery,
    InvokeHit,
    IsHelperLane,
    IsMapped,
    Ldexp,
    Lit,
    Log10,
    MissHit,
    Modf,
    Msad4,
    Mul,
    NonUniform,
    Pow,
    ProcessFactors(Tessellation),
    ProcessIsoline,
    Rcp,
    Reorder,
    ReportHit,
    SinCos,
    SplitDouble,
    TraceHit,
    TraceRay,
    Unpack,
}

#[derive(Clone, Copy, Debug)]
pub struct Intrinsic {
    pub action: Action,
    pub class: Class,
    pub parameters: &'static [Pattern],
    pub result: Pattern,
}

const fn fixed(ty: Ty) -> Pattern {
    Pattern::Fixed(Parameter::In(ty))
}

const fn vector(scalar: Scalar, length: u32) -> Pattern {
    fixed(Ty::vector(scalar, length))
}

const fn floats_out(length: u32) -> Pattern {
    Pattern::Fixed(Parameter::Out(Ty::vector(Scalar::Float, length)))
}

const T: Pattern = Pattern::Generic;
const V: Pattern = Pattern::Vector;
const S: Pattern = Pattern::Element;
const OUT: Pattern = Pattern::OutGeneric;
const BOOLS: Pattern = Pattern::Shaped(Scalar::Bool);
const UINTS: Pattern = Pattern::Shaped(Scalar::Uint);
const VOID: Pattern = fixed(Ty::Void);
const BOOL: Pattern = fixed(Ty::BOOL);
const INT: Pattern = fixed(Ty::INT);
const UINT: Pattern = fixed(Ty::UINT);
const FLOAT: Pattern = fixed(Ty::FLOAT);
const UINT3: Pattern = vector(Scalar::Uint, 3);
const UINT4: Pattern = vector(Scalar::Uint, 4);
const FLOAT2: Pattern = vector(Scalar::Float, 2);
const FLOAT3: Pattern = vector(Scalar::Float, 3);
const FLOAT4: Pattern = vector(Scalar::Float, 4);
const HALF2: Pattern = vector(Scalar::Float16, 2);
const SIGNED_BYTES: Pattern = fixed(Ty::scalar(Scalar::PackedInt8));
const BYTES: Pattern = fixed(Ty::scalar(Scalar::PackedUint8));
const PAYLOAD: Pattern = Pattern::Fixed(Parameter::Struct { is_written: true });
const STRUCT: Pattern = Pattern::Fixed(Parameter::Struct { is_written: false });
pub const FLOAT3X4: Ty = Ty::Numeric(Numeric::new(Scalar::Float, Shape::Matrix(3, 4)));
pub const FLOAT4X3: Ty = Ty::Numeric(Numeric::new(Scalar::Float, Shape::Matrix(4, 3)));

/// `count` is the number of arguments, which tells the two forms of `asuint` apart.
///
/// `mul`, `transpose`, `determinant` and the atomic operations have rules of their own beyond their rows.
pub fn intrinsic(name: &str, count: usize) -> Option<Intrinsic> {
    use Class::*;
    use Pattern::*;
    use Scalar::{Bool, Float, Float16, Int, Int16, Uint, Uint16};
    macro_rules! row {
        ($action:expr, $class:expr, ($($parameter:expr),*) -> $result:expr) => {
            Intrinsic { action: $action, class: $class, parameters: const { &[$($parameter),*] }, result: $result }
        };
    }
    macro_rules! op {
        ($op:ident, $($rest:tt)*) => { row!(Action::Op(Op::$op), $($rest)*) };
    }
    let narrow = |op| row!(Action::Op(op), Narrow, (T) -> T);
    let across = |op, class| row!(Action::Op(op), class, (T) -> T);
    let masked = |op, class| row!(Action::Op(op), class, (T, UINT4) -> T);
    let system = |op, result| row!(Action::Op(op), Any, () -> result);
    let atomic = |op| row!(Action::Atomic(op), Any, () -> VOID);
    let factors = |how| row!(Action::ProcessFactors(how), Any, (FLOAT3, FLOAT, floats_out(3), floats_out(1), floats_out(1)) -> VOID);
    let quad = |how| row!(Action::ProcessFactors(how), Any, (FLOAT4, FLOAT, floats_out(4), floats_out(2), floats_out(2)) -> VOID);
    let quad_2d = |how| row!(Action::ProcessFactors(how), Any, (FLOAT4, FLOAT2, floats_out(4), floats_out(2), floats_out(2)) -> VOID);
    Some(match name {
        "abs" => op!(Abs, Numbers, (T) -> T),
        "acos" => narrow(Op::Acos),
        "all" => op!(All, Only(Bool), (T) -> BOOL),
        "and" => op!(And, Only(Bool), (T, T) -> T),
        "any" => op!(Any, Only(Bool), (T) -> BOOL),
        "asdouble" => row!(Action::AsDouble, Only(Uint), (T, T) -> Shaped(Scalar::Double)),
        "asfloat" => row!(Action::Bitcast, Width(32), (T) -> Shaped(Float)),
        "asfloat16" => row!(Action::Bitcast, Width(16), (T) -> Shaped(Float16)),
        "asin" => narrow(Op::Asin),
        "asint" => row!(Action::Bitcast, Width(32), (T) -> Shaped(Int)),
        "asint16" => row!(Action::Bitcast, Width(16), (T) -> Shaped(Int16)),
        "asuint" if count == 3 => {
            row!(Action::SplitDouble, Only(Scalar::Double), (T, OutShaped(Uint), OutShaped(Uint)) -> VOID)
        }
        "asuint" => row!(Action::Bitcast, Width(32), (T) -> UINTS),
        "asuint16" => row!(Action::Bitcast, Width(16), (T) -> Shaped(Uint16)),
        "atan" => narrow(Op::Atan),
        "atan2" => op!(Atan2, Narrow, (T, T) -> T),
        "ceil" => narrow(Op::Ceil),
        "clamp" => op!(Clamp, Numbers, (T, T, T) -> T),
        "clip" => row!(Action::Clip, Only(Float), (T) -> VOID),
        "cos" => narrow(Op::Cos),
        "cosh" => narrow(Op::Cosh),
        "countbits" => op!(CountBits, Integers, (T) -> UINTS),
        "cross" => op!(Cross, Narrow, (Elements(3), Elements(3)) -> Elements(3)),
        "D3DCOLORtoUBYTE4" => row!(Action::ColorToBytes, Any, (FLOAT4) -> vector(Int, 4)),
        "ddx" | "ddx_coarse" => narrow(Op::DdxCoarse),
        "ddx_fine" => narrow(Op::DdxFine),
        "ddy" | "ddy_coarse" => narrow(Op::DdyCoarse),
        "ddy_fine" => narrow(Op::DdyFine),
        "degrees" => row!(Action::Scale(180.0 / std::f64::consts::PI), Narrow, (T) -> T),
        "determinant" => op!(Determinant, Narrow, (T) -> S),
        "distance" => row!(Action::Distance, Narrow, (V, V) -> S),
        "dot" => op!(Dot, Numbers, (V, V) -> S),
        "dot2add" => row!(Action::Accumulate(Op::Dot2Add), Any, (HALF2, HALF2, FLOAT) -> FLOAT),
        "dot4add_i8packed" => row!(Action::Accumulate(Op::Dot4AddSigned), Any, (UINT, UINT, INT) -> INT),
        "dot4add_u8packed" => row!(Action::Accumulate(Op::Dot4AddUnsigned), Any, (UINT, UINT, UINT) -> UINT),
        "dst" => row!(Action::DistanceVector, Numbers, (Elements(4), Elements(4)) -> Elements(4)),
        "exp" => narrow(Op::Exp),
        "exp2" => narrow(Op::Exp2),
        "f16tof32" => op!(FromHalfBits, Only(Uint), (T) -> Shaped(Float)),
        "f32tof16" => op!(ToHalfBits, Only(Float), (T) -> UINTS),
        "faceforward" => row!(Action::FaceForward, Narrow, (V, V, V) -> V),
        "firstbithigh" => op!(FirstBitHigh, Integers, (T) -> UINTS),
        "firstbitlow" => op!(FirstBitLow, Integers, (T) -> UINTS),
        "floor" => narrow(Op::Floor),
        "fma" => op!(Fma, Double, (T, T, T) -> T),
        "fmod" => op!(Fmod, Narrow, (T, T) -> T),
        "frac" => narrow(Op::Fract),
        "frexp" => row!(Action::Frexp, Only(Float), (T, OUT) -> T),
        "fwidth" => row!(Action::Fwidth, Narrow, (T) -> T),
        "isfinite" => op!(IsFinite, Narrow, (T) -> BOOLS),
        "isinf" => op!(IsInf, Narrow, (T) -> BOOLS),
        "isnan" => op!(IsNan, Narrow, (T) -> BOOLS),
        "isnormal" => op!(IsNormal, Narrow, (T) -> BOOLS),
        "ldexp" => row!(Action::Ldexp, Narrow, (T, T) -> T),
        "length" => op!(Length, Narrow, (V) -> S),
        "lerp" => op!(Lerp, Narrow, (T, T, T) -> T),
        "lit" => row!(Action::Lit, Narrow, (S, S, S) -> Elements(4)),
        "log" => narrow(Op::Log),
        "log10" => row!(Action::Log10, Narrow, (T) -> T),
        "log2" => narrow(Op::Log2),
        "mad" => op!(Mad, Numbers, (T, T, T) -> T),
        "max" => op!(Max, Numbers, (T, T) -> T),
        "min" => op!(Min, Numbers, (T, T) -> T),
        "modf" => row!(Action::Modf, Narrow, (T, OUT) -> T),
        "msad4" => row!(Action::Msad4, Any, (UINT, vector(Uint, 2), UINT4) -> UINT4),
        "mul" => row!(Action::Mul, Numbers, (S, S) -> S),
        "normalize" => op!(Normalize, Narrow, (V) -> V),
        "or" => op!(Or, Only(Bool), (T, T) -> T),
        "pack_clamp_s8" => op!(Pack4x8Signed, Signed, (Elements(4)) -> SIGNED_BYTES),
        "pack_clamp_u8" => op!(Pack4x8Unsigned, Signed, (Elements(4)) -> BYTES),
        "pack_s8" => op!(Pack4x8, Integers, (Elements(4)) -> SIGNED_BYTES),
        "pack_u8" => op!(Pack4x8, Integers, (Elements(4)) -> BYTES),
        "pow" => row!(Action::Pow, Narrow, (T, T) -> T),
        "radians" => row!(Action::Scale(std::f64::consts::PI / 180.0), Narrow, (T) -> T),
        "rcp" => row!(Action::Rcp, Floats, (T) -> T),
        "reflect" => op!(Reflect, Narrow, (V, V) -> V),
        "refract" => op!(Refract, Narrow, (V, V, S) -> V),
        "reversebits" => op!(ReverseBits, Integers, (T) -> T),
        "round" => narrow(Op::Round),
        "rsqrt" => narrow(Op::Rsqrt),
        "saturate" => op!(Saturate, Floats, (T) -> T),
        "select" => op!(Select, Any, (BOOLS, T, T) -> T),
        "sign" => op!(Sign, Numbers, (T) -> Shaped(Int)),
        "sin" => narrow(Op::Sin),
        "sincos" => row!(Action::SinCos, Narrow, (T, OUT, OUT) -> VOID),
        "sinh" => narrow(Op::Sinh),
        "smoothstep" => op!(SmoothStep, Narrow, (T, T, T) -> T),
        "sqrt" => narrow(Op::Sqrt),
        "step" => op!(Step, Narrow, (T, T) -> T),
        "tan" => narrow(Op::Tan),
        "tanh" => narrow(Op::Tanh),
        "transpose" => op!(Transpose, Any, (T) -> T),
        "trunc" => narrow(Op::Trunc),
        "unpack_s8s16" => row!(Action::Unpack, Any, (SIGNED_BYTES) -> vector(Int16, 4)),
        "unpack_s8s32" => row!(Action::Unpack, Any, (SIGNED_BYTES) -> vector(Int, 4)),
        "unpack_u8u16" => row!(Action::Unpack, Any, (BYTES) -> vector(Uint16, 4)),
        "unpack_u8u32" => row!(Action::Unpack, Any, (BYTES) -> UINT4),
        "AddUint64" => row!(Action::AddUint64, Only(Uint), (V, V) -> V),

        "CheckAccessFullyMapped" => row!(Action::IsMapped, Any, (UINT) -> BOOL),
        "NonUniformResourceIndex" => row!(Action::NonUniform, Any, (T) -> T),
        "InterlockedAdd" => atomic(Op::AtomicAdd),
        "InterlockedAnd" => atomic(Op::AtomicAnd),
        "InterlockedOr" => atomic(Op::AtomicOr),
        "InterlockedXor" => atomic(Op::AtomicXor),
        "InterlockedMin" => atomic(Op::AtomicMin),
        "InterlockedMax" => atomic(Op::AtomicMax),
        "InterlockedExchange" => atomic(Op::AtomicExchange),
        "InterlockedCompareStore" | "InterlockedCompareExchange" => atomic(Op::AtomicCompareExchange),
        "InterlockedCompareStoreFloatBitwise" | "InterlockedCompareExchangeFloatBitwise" => {
            atomic(Op::AtomicCompareExchange)
        }
        "AllMemoryBarrier" => system(Op::AllBarrier, VOID),
        "AllMemoryBarrierWithGroupSync" => system(Op::AllBarrierSync, VOID),
        "DeviceMemoryBarrier" => system(Op::DeviceBarrier, VOID),
        "DeviceMemoryBarrierWithGroupSync" => system(Op::DeviceBarrierSync, VOID),
        "GroupMemoryBarrier" => system(Op::SharedBarrier, VOID),
        "GroupMemoryBarrierWithGroupSync" => system(Op::SharedBarrierSync, VOID),
        "Barrier" => row!(Action::Barrier, Any, (Fixed(Parameter::Any), UINT) -> VOID),

        "GetRemainingRecursionLevels" => system(Op::RemainingRecursion, UINT),
        "IsHelperLane" => row!(Action::IsHelperLane, Any, () -> BOOL),
        "GetRenderTargetSampleCount" => system(Op::TargetSampleCount, UINT),
        "GetRenderTargetSamplePosition" => op!(TargetSamplePosition, Any, (INT) -> FLOAT2),
        "EvaluateAttributeAtSample" => row!(Action::Interpolate(Op::ReadAtSample), Numbers, (T, UINT) -> T),
        "EvaluateAttributeCentroid" => row!(Action::Interpolate(Op::ReadAtCentroid), Numbers, (T) -> T),
        "EvaluateAttributeSnapped" => row!(Action::Interpolate(Op::ReadAtOffset), Numbers, (T, vector(Int, 2)) -> T),
        "GetAttributeAtVertex" => row!(Action::Interpolate(Op::Read), Numbers, (T, UINT) -> T),
        "SetMeshOutputCounts" => op!(SetMeshCounts, Any, (UINT, UINT) -> VOID),
        "DispatchMesh" => row!(Action::DispatchMesh, Any, (UINT, UINT, UINT, STRUCT) -> VOID),
        "ProcessIsolineTessFactors" => {
            row!(Action::ProcessIsoline, Any, (FLOAT, FLOAT, floats_out(1), floats_out(1)) -> VOID)
        }
        "ProcessTriTessFactorsAvg" => factors(Tessellation::Average),
        "ProcessTriTessFactorsMin" => factors(Tessellation::Least),
        "ProcessTriTessFactorsMax" => factors(Tessellation::Greatest),
        "ProcessQuadTessFactorsAvg" => quad(Tessellation::Average),
        "ProcessQuadTessFactorsMin" => quad(Tessellation::Least),
        "ProcessQuadTessFactorsMax" => quad(Tessellation::Greatest),
        "Process2DQuadTessFactorsAvg" => quad_2d(Tessellation::Average),
        "Process2DQuadTessFactorsMin" => quad_2d(Tessellation::Least),
        "Process2DQuadTessFactorsMax" => quad_2d(Tessellation::Greatest),

        "WaveIsFirstLane" => system(Op::WaveIsFirstLane, BOOL),
        "WaveGetLaneIndex" => system(Op::WaveLaneIndex, UINT),
        "WaveGetLaneCount" => system(Op::WaveLaneCount, UINT),
        "WaveActiveAnyTrue" => op!(WaveAny, Any, (BOOL) -> BOOL),
        "WaveActiveAllTrue" => op!(WaveAll, Any, (BOOL) -> BOOL),
        "WaveActiveAllEqual" => op!(WaveAllEqual, Any, (T) -> BOOLS),
        "WaveActiveBallot" => op!(WaveBallot, Any, (BOOL) -> UINT4),
        "WaveActiveCountBits" => op!(WaveCount, Any, (BOOL) -> UINT),
        "WavePrefixCountBits" => op!(WavePrefixCount, Any, (BOOL) -> UINT),
        "WaveReadLaneAt" => op!(WaveReadLane, Any, (T, UINT) -> T),
        "WaveReadLaneFirst" => across(Op::WaveReadFirst, Any),
        "WaveActiveSum" => across(Op::WaveSum, Numbers),
        "WaveActiveProduct" => across(Op::WaveProduct, Numbers),
        "WaveActiveMin" => across(Op::WaveMin, Numbers),
        "WaveActiveMax" => across(Op::WaveMax, Numbers),
        "WaveActiveBitAnd" => across(Op::WaveAnd, Unsigned),
        "WaveActiveBitOr" => across(Op::WaveOr, Unsigned),
        "WaveActiveBitXor" => across(Op::WaveXor, Unsigned),
        "WavePrefixSum" => across(Op::WavePrefixSum, Numbers),
        "WavePrefixProduct" => across(Op::WavePrefixProduct, Numbers),
        "WaveMatch" => op!(WaveMatch, Numbers, (T) -> UINT4),
        "WaveMultiPrefixSum" => masked(Op::WaveMultiSum, Numbers),
        "WaveMultiPrefixProduct" => masked(Op::WaveMultiProduct, Numbers),
        "WaveMultiPrefixBitAnd" => masked(Op::WaveMultiAnd, Integers),
        "WaveMultiPrefixBitOr" => masked(Op::WaveMultiOr, Integers),
        "WaveMultiPrefixBitXor" => masked(Op::WaveMultiXor, Integers),
        "WaveMultiPrefixCountBits" => op!(WaveMultiCount, Any, (BOOL, UINT4) -> UINT),
        "QuadReadLaneAt" => op!(QuadReadLane, Numbers, (T, UINT) -> T),
        "QuadReadAcrossX" => across(Op::QuadAcrossX, Numbers),
        "QuadReadAcrossY" => across(Op::QuadAcrossY, Numbers),
        "QuadReadAcrossDiagonal" => across(Op::QuadAcrossDiagonal, Numbers),
        "QuadAny" => op!(QuadAny, Any, (BOOL) -> BOOL),
        "QuadAll" => op!(QuadAll, Any, (BOOL) -> BOOL),

        "TraceRay" => {
            row!(Action::TraceRay, Any, (Fixed(Parameter::Scene), UINT, UINT, UINT, UINT, UINT, Fixed(Parameter::Ray), PAYLOAD) -> VOID)
        }
        "ReportHit" => row!(Action::ReportHit, Any, (FLOAT, UINT, STRUCT) -> BOOL),
        "CallShader" => row!(Action::CallShader, Any, (UINT, PAYLOAD) -> VOID),
        "IgnoreHit" => system(Op::IgnoreHit, VOID),
        "AcceptHitAndEndSearch" => system(Op::AcceptHit, VOID),
        "DispatchRaysIndex" => system(Op::RayIndex, UINT3),
        "DispatchRaysDimensions" => system(Op::RayDimensions, UINT3),
        "WorldRayOrigin" => system(Op::WorldRayOrigin, FLOAT3),
        "WorldRayDirection" => system(Op::WorldRayDirection, FLOAT3),
        "ObjectRayOrigin" => system(Op::ObjectRayOrigin, FLOAT3),
        "ObjectRayDirection" => system(Op::ObjectRayDirection, FLOAT3),
        "RayTMin" => system(Op::RayTMin, FLOAT),
        "RayTCurrent" => system(Op::RayTCurrent, FLOAT),
        "RayFlags" => system(Op::RayFlags, UINT),
        "PrimitiveIndex" => system(Op::HitPrimitiveIndex, UINT),
        "InstanceID" => system(Op::HitInstanceId, UINT),
        "InstanceIndex" => system(Op::HitInstanceIndex, UINT),
        "GeometryIndex" => system(Op::HitGeometryIndex, UINT),
        "HitKind" => system(Op::HitKind, UINT),
        "ObjectToWorld" | "ObjectToWorld3x4" => row!(Action::Transposed(Op::ObjectToWorld), Any, () -> fixed(FLOAT3X4)),
        "WorldToObject" | "WorldToObject3x4" => row!(Action::Transposed(Op::WorldToObject), Any, () -> fixed(FLOAT3X4)),
        "ObjectToWorld4x3" => system(Op::ObjectToWorld, fixed(FLOAT4X3)),
        "WorldToObject4x3" => system(Op::WorldToObject, fixed(FLOAT4X3)),
        _ => return None,
    })
}
