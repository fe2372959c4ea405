//! The built-in functions, but for those of textures and images.
//!
//! A signature is the parameters and then the result. Its first generic word gives the class of one generic type:
//! `F` floats, `I` integers, `N` numbers, `Z` numbers with a sign, `B` `bool`, `A` any, and `M` matrices. After that, any of
//! those stands for the type; `s` for its scalar; `S` for either, spread to the type; `b`, `i`, `u`, `f` and others for its
//! shape of another scalar; `j` for its shape of `int`, or of a signed integer as narrow as it; `k` for the scalar of that;
//! `t` for its transpose.
//! Other words are names of types. `&` marks what is passed as a pointer.

use dixel_preprocessor::operator::Binary;
use spirv::{GlslStd450Op as Glsl, GroupOperation, Op};

#[derive(Clone, Copy)]
pub enum Action {
    /// For floats, signed integers, unsigned ones and `bool`.
    Core([Op; 4]),
    Extended([Glsl; 3]),
    /// Its first argument is an input, or some components of one.
    Interpolate(Glsl),
    Operator(Binary),
    /// With its scope, and perhaps how far it reaches.
    Subgroup([Op; 4], Option<GroupOperation>),
    /// With a scope and semantics after the pointer.
    Atomic([Op; 4]),
    /// Whether it waits, and its semantics.
    Barrier(bool, u32),
    /// Its last arguments are a scope and semantics.
    OrderedBarrier(Op),
    /// Its result is a struct, whose parts go to these parameters. One past the last is the result.
    Pair([Op; 4], [usize; 2]),
    QuadSwap(u32),
    /// Of the first 64 invocations, as one integer.
    NarrowBallot,
    /// The operands go in this order.
    Reordered(Op, &'static [usize]),
    NonUniform,
}

const fn core(op: Op) -> Action {
    Action::Core([op; 4])
}

const fn glsl(op: Glsl) -> Action {
    Action::Extended([op; 3])
}

const fn subgroup(op: Op) -> Action {
    Action::Subgroup([op; 4], None)
}

const fn counted(reach: GroupOperation) -> Action {
    Action::Subgroup([Op::GroupNonUniformBallotBitCount; 4], Some(reach))
}

const EXTRACT: Action = Action::Core([Op::Nop, Op::BitFieldSExtract, Op::BitFieldUExtract, Op::Nop]);

const BUFFERS: u32 = 0x40;
const SHARED: u32 = 0x100;
const IMAGES: u32 = 0x800;

/// A name, a signature, and that with a scope and semantics. A load or store must state those.
type Atomic = (&'static str, Option<&'static str>, &'static str, [Op; 4]);

pub const ATOMICS: [Atomic; 10] = {
    use Op::*;
    const fn update(name: &'static str, ops: [Op; 4]) -> Atomic {
        (name, Some("&N N N"), "&N N int int int N", ops)
    }
    let compare = [Nop, AtomicCompareExchange, AtomicCompareExchange, Nop];
    [
        update("Add", [AtomicFAddEXT, AtomicIAdd, AtomicIAdd, Nop]),
        update("Min", [AtomicFMinEXT, AtomicSMin, AtomicUMin, Nop]),
        update("Max", [AtomicFMaxEXT, AtomicSMax, AtomicUMax, Nop]),
        update("And", [Nop, AtomicAnd, AtomicAnd, Nop]),
        update("Or", [Nop, AtomicOr, AtomicOr, Nop]),
        update("Xor", [Nop, AtomicXor, AtomicXor, Nop]),
        update("Exchange", [AtomicExchange, AtomicExchange, AtomicExchange, Nop]),
        ("CompSwap", Some("&N N N N"), "&N N N int int int int int N", compare),
        ("Load", None, "&N int int int N", [AtomicLoad, AtomicLoad, AtomicLoad, Nop]),
        ("Store", None, "&N N int int int void", [AtomicStore, AtomicStore, AtomicStore, Nop]),
    ]
};

/// Each is a reduction, two scans and a clustered reduction.
pub const COMBINATIONS: [(&str, [Op; 4]); 7] = {
    use Op::*;
    [
        ("Add", [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd, Nop]),
        ("Mul", [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul, Nop]),
        ("Min", [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin, Nop]),
        ("Max", [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax, Nop]),
        ("And", [Nop, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd]),
        ("Or", [Nop, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr]),
        ("Xor", [Nop, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor]),
    ]
};

#[rustfmt::skip]
pub const FUNCTIONS: &[(&str, &str, Action)] = {
    use Action::*;
    use Glsl::*;
    use Op::*;
    &[
        ("radians", "F F", glsl(Radians)), ("degrees", "F F", glsl(Degrees)),
        ("sin", "F F", glsl(Sin)), ("cos", "F F", glsl(Cos)), ("tan", "F F", glsl(Tan)),
        ("asin", "F F", glsl(Asin)), ("acos", "F F", glsl(Acos)), ("atan", "F F", glsl(Atan)), ("atan", "F F F", glsl(Atan2)),
        ("sinh", "F F", glsl(Sinh)), ("cosh", "F F", glsl(Cosh)), ("tanh", "F F", glsl(Tanh)),
        ("asinh", "F F", glsl(Asinh)), ("acosh", "F F", glsl(Acosh)), ("atanh", "F F", glsl(Atanh)),
        ("pow", "F F F", glsl(Pow)), ("exp", "F F", glsl(Exp)), ("log", "F F", glsl(Log)),
        ("exp2", "F F", glsl(Exp2)), ("log2", "F F", glsl(Log2)), ("sqrt", "F F", glsl(Sqrt)),
        ("inversesqrt", "F F", glsl(InverseSqrt)),
        ("abs", "Z Z", Extended([FAbs, SAbs, SAbs])), ("sign", "Z Z", Extended([FSign, SSign, SSign])),
        ("floor", "F F", glsl(Floor)), ("ceil", "F F", glsl(Ceil)), ("trunc", "F F", glsl(Trunc)),
        ("round", "F F", glsl(Round)), ("roundEven", "F F", glsl(RoundEven)), ("fract", "F F", glsl(Fract)),
        ("mod", "F S F", core(FMod)), ("modf", "F &F F", glsl(Modf)),
        ("min", "N S N", Extended([FMin, SMin, UMin])), ("max", "N S N", Extended([FMax, SMax, UMax])),
        ("clamp", "N S S N", Extended([FClamp, SClamp, UClamp])),
        ("mix", "A A b A", Reordered(Select, &[2, 1, 0])), ("mix", "F F S F", glsl(FMix)),
        ("step", "S F F", glsl(Step)), ("smoothstep", "S S F F", glsl(SmoothStep)),
        ("isnan", "F b", core(IsNan)), ("isinf", "F b", core(IsInf)), ("fma", "F F F F", glsl(Fma)),
        ("frexp", "F &i F", glsl(Frexp)), ("frexp", "F &i16 F", glsl(Frexp)), ("ldexp", "F i F", glsl(Ldexp)),

        ("floatBitsToInt", "f i", core(Bitcast)), ("floatBitsToUint", "f u", core(Bitcast)),
        ("intBitsToFloat", "i f", core(Bitcast)), ("uintBitsToFloat", "u f", core(Bitcast)),
        ("doubleBitsToInt64", "d i64", core(Bitcast)), ("doubleBitsToUint64", "d u64", core(Bitcast)),
        ("int64BitsToDouble", "i64 d", core(Bitcast)), ("uint64BitsToDouble", "u64 d", core(Bitcast)),
        ("float16BitsToInt16", "f16 i16", core(Bitcast)), ("float16BitsToUint16", "f16 u16", core(Bitcast)),
        ("int16BitsToFloat16", "i16 f16", core(Bitcast)), ("uint16BitsToFloat16", "u16 f16", core(Bitcast)),
        ("halfBitsToInt16", "f16 i16", core(Bitcast)), ("halfBitsToUint16", "f16 u16", core(Bitcast)),
        ("int16BitsToHalf", "i16 f16", core(Bitcast)), ("uint16BitsToHalf", "u16 f16", core(Bitcast)),
        ("packUnorm2x16", "vec2 uint", glsl(PackUnorm2x16)), ("unpackUnorm2x16", "uint vec2", glsl(UnpackUnorm2x16)),
        ("packSnorm2x16", "vec2 uint", glsl(PackSnorm2x16)), ("unpackSnorm2x16", "uint vec2", glsl(UnpackSnorm2x16)),
        ("packUnorm4x8", "vec4 uint", glsl(PackUnorm4x8)), ("unpackUnorm4x8", "uint vec4", glsl(UnpackUnorm4x8)),
        ("packSnorm4x8", "vec4 uint", glsl(PackSnorm4x8)), ("unpackSnorm4x8", "uint vec4", glsl(UnpackSnorm4x8)),
        ("packHalf2x16", "vec2 uint", glsl(PackHalf2x16)), ("unpackHalf2x16", "uint vec2", glsl(UnpackHalf2x16)),
        ("packDouble2x32", "uvec2 double", core(Bitcast)), ("unpackDouble2x32", "double uvec2", core(Bitcast)),
        ("packInt2x32", "ivec2 int64_t", core(Bitcast)), ("unpackInt2x32", "int64_t ivec2", core(Bitcast)),
        ("packUint2x32", "uvec2 uint64_t", core(Bitcast)), ("unpackUint2x32", "uint64_t uvec2", core(Bitcast)),
        ("packFloat2x16", "f16vec2 uint", core(Bitcast)), ("unpackFloat2x16", "uint f16vec2", core(Bitcast)),
        ("packInt2x16", "i16vec2 int", core(Bitcast)), ("unpackInt2x16", "int i16vec2", core(Bitcast)),
        ("packUint2x16", "u16vec2 uint", core(Bitcast)), ("unpackUint2x16", "uint u16vec2", core(Bitcast)),
        ("packInt4x16", "i16vec4 int64_t", core(Bitcast)), ("unpackInt4x16", "int64_t i16vec4", core(Bitcast)),
        ("packUint4x16", "u16vec4 uint64_t", core(Bitcast)), ("unpackUint4x16", "uint64_t u16vec4", core(Bitcast)),
        ("pack16", "i8vec2 int16_t", core(Bitcast)), ("pack16", "u8vec2 uint16_t", core(Bitcast)),
        ("pack32", "i8vec4 int", core(Bitcast)), ("pack32", "u8vec4 uint", core(Bitcast)),
        ("pack32", "i16vec2 int", core(Bitcast)), ("pack32", "u16vec2 uint", core(Bitcast)),
        ("pack64", "i16vec4 int64_t", core(Bitcast)), ("pack64", "u16vec4 uint64_t", core(Bitcast)),
        ("pack64", "ivec2 int64_t", core(Bitcast)), ("pack64", "uvec2 uint64_t", core(Bitcast)),
        ("unpack8", "int16_t i8vec2", core(Bitcast)), ("unpack8", "uint16_t u8vec2", core(Bitcast)),
        ("unpack8", "int i8vec4", core(Bitcast)), ("unpack8", "uint u8vec4", core(Bitcast)),
        ("unpack16", "int i16vec2", core(Bitcast)), ("unpack16", "uint u16vec2", core(Bitcast)),
        ("unpack16", "int64_t i16vec4", core(Bitcast)), ("unpack16", "uint64_t u16vec4", core(Bitcast)),
        ("unpack32", "int64_t ivec2", core(Bitcast)), ("unpack32", "uint64_t uvec2", core(Bitcast)),

        ("length", "F s", glsl(Length)), ("distance", "F F s", glsl(Distance)), ("dot", "F F s", core(Dot)),
        ("cross", "F F F", glsl(Cross)), ("normalize", "F F", glsl(Normalize)), ("faceforward", "F F F F", glsl(FaceForward)),
        ("reflect", "F F F", glsl(Reflect)), ("refract", "F F s F", glsl(Refract)),
        ("matrixCompMult", "M M M", Operator(Binary::Mul)), ("outerProduct", "F o O", core(OuterProduct)),
        ("transpose", "M t", core(Transpose)), ("determinant", "M s", glsl(Determinant)), ("inverse", "M M", glsl(MatrixInverse)),
        ("lessThan", "N N b", Operator(Binary::Less)), ("lessThanEqual", "N N b", Operator(Binary::LessEqual)),
        ("greaterThan", "N N b", Operator(Binary::Greater)), ("greaterThanEqual", "N N b", Operator(Binary::GreaterEqual)),
        ("equal", "A A b", Operator(Binary::Equal)), ("notEqual", "A A b", Operator(Binary::NotEqual)),
        ("any", "B s", core(Any)), ("all", "B s", core(All)), ("not", "B B", core(LogicalNot)),

        ("uaddCarry", "u u &u u", Pair([IAddCarry; 4], [3, 2])), ("usubBorrow", "u u &u u", Pair([ISubBorrow; 4], [3, 2])),
        ("umulExtended", "u u &u &u void", Pair([UMulExtended; 4], [3, 2])),
        ("imulExtended", "i i &i &i void", Pair([SMulExtended; 4], [3, 2])),
        // As in glslang, a narrow integer becomes an `int` unless the offset and the count are as narrow.
        ("bitfieldExtract", "I k k I", EXTRACT), ("bitfieldExtract", "i uint uint i", core(BitFieldSExtract)),
        ("bitfieldExtract", "I uint uint I", EXTRACT),
        ("bitfieldInsert", "I I k k I", core(BitFieldInsert)), ("bitfieldInsert", "i i uint uint i", core(BitFieldInsert)),
        ("bitfieldInsert", "I I uint uint I", core(BitFieldInsert)), ("bitfieldReverse", "I I", core(BitReverse)),
        ("bitCount", "I j", core(BitCount)), ("findLSB", "I j", glsl(FindILsb)),
        ("findMSB", "I j", Extended([FindSMsb, FindSMsb, FindUMsb])),

        ("dFdx", "F F", core(DPdx)), ("dFdxFine", "F F", core(DPdxFine)), ("dFdxCoarse", "F F", core(DPdxCoarse)),
        ("dFdy", "F F", core(DPdy)), ("dFdyFine", "F F", core(DPdyFine)), ("dFdyCoarse", "F F", core(DPdyCoarse)),
        ("fwidth", "F F", core(Fwidth)), ("fwidthFine", "F F", core(FwidthFine)), ("fwidthCoarse", "F F", core(FwidthCoarse)),
        ("interpolateAtCentroid", "&F F", Interpolate(InterpolateAtCentroid)), ("interpolateAtSample", "&F uint F", Interpolate(InterpolateAtSample)),
        ("interpolateAtOffset", "&F vec2 F", Interpolate(InterpolateAtOffset)),
        ("helperInvocationEXT", "bool", core(IsHelperInvocationEXT)), ("nonuniformEXT", "any any", NonUniform),
        ("assumeEXT", "bool void", core(AssumeTrueKHR)), ("expectEXT", "A A A", core(ExpectKHR)),
        ("beginInvocationInterlockARB", "void", core(BeginInvocationInterlockEXT)),
        ("endInvocationInterlockARB", "void", core(EndInvocationInterlockEXT)),
        ("sparseTexelsResidentARB", "int bool", core(ImageSparseTexelsResident)),
        ("EmitVertex", "void", core(EmitVertex)), ("EmitStreamVertex", "uint void", core(EmitStreamVertex)),
        ("EndPrimitive", "void", core(EndPrimitive)), ("EndStreamPrimitive", "uint void", core(EndStreamPrimitive)),
        ("SetMeshOutputsEXT", "uint uint void", core(SetMeshOutputsEXT)),
        ("EmitMeshTasksEXT", "uint uint uint void", core(EmitMeshTasksEXT)),

        ("barrier", "void", Barrier(true, SHARED)), ("memoryBarrier", "void", Barrier(false, BUFFERS | SHARED | IMAGES)),
        ("memoryBarrier", "int int int void", OrderedBarrier(MemoryBarrier)),
        ("controlBarrier", "int int int int void", OrderedBarrier(ControlBarrier)),
        ("groupMemoryBarrier", "void", Barrier(false, BUFFERS | SHARED | IMAGES)),
        ("memoryBarrierBuffer", "void", Barrier(false, BUFFERS)), ("memoryBarrierShared", "void", Barrier(false, SHARED)),
        ("memoryBarrierImage", "void", Barrier(false, IMAGES)), ("subgroupBarrier", "void", Barrier(false, BUFFERS | SHARED | IMAGES)),
        ("subgroupMemoryBarrier", "void", Barrier(false, BUFFERS | SHARED | IMAGES)),
        ("subgroupMemoryBarrierBuffer", "void", Barrier(false, BUFFERS)), ("subgroupMemoryBarrierShared", "void", Barrier(false, SHARED)),
        ("subgroupMemoryBarrierImage", "void", Barrier(false, IMAGES)),

        ("anyInvocation", "bool bool", subgroup(GroupNonUniformAny)), ("anyInvocationARB", "bool bool", subgroup(GroupNonUniformAny)),
        ("allInvocations", "bool bool", subgroup(GroupNonUniformAll)), ("allInvocationsARB", "bool bool", subgroup(GroupNonUniformAll)),
        ("allInvocationsEqual", "bool bool", subgroup(GroupNonUniformAllEqual)),
        ("allInvocationsEqualARB", "bool bool", subgroup(GroupNonUniformAllEqual)),
        ("ballotARB", "bool uint64_t", NarrowBallot), ("readInvocationARB", "N uint N", subgroup(GroupNonUniformBroadcast)),
        ("readFirstInvocationARB", "N N", subgroup(GroupNonUniformBroadcastFirst)),
        ("subgroupQuadAll", "bool bool", core(GroupNonUniformQuadAllKHR)), ("subgroupQuadAny", "bool bool", core(GroupNonUniformQuadAnyKHR)),
        ("subgroupElect", "bool", subgroup(GroupNonUniformElect)), ("subgroupAll", "bool bool", subgroup(GroupNonUniformAll)),
        ("subgroupAny", "bool bool", subgroup(GroupNonUniformAny)), ("subgroupAllEqual", "A bool", subgroup(GroupNonUniformAllEqual)),
        ("subgroupBroadcast", "A uint A", subgroup(GroupNonUniformBroadcast)),
        ("subgroupBroadcastFirst", "A A", subgroup(GroupNonUniformBroadcastFirst)),
        ("subgroupBallot", "bool uvec4", subgroup(GroupNonUniformBallot)),
        ("subgroupInverseBallot", "uvec4 bool", subgroup(GroupNonUniformInverseBallot)),
        ("subgroupBallotBitExtract", "uvec4 uint bool", subgroup(GroupNonUniformBallotBitExtract)),
        ("subgroupBallotBitCount", "uvec4 uint", counted(GroupOperation::Reduce)),
        ("subgroupBallotInclusiveBitCount", "uvec4 uint", counted(GroupOperation::InclusiveScan)),
        ("subgroupBallotExclusiveBitCount", "uvec4 uint", counted(GroupOperation::ExclusiveScan)),
        ("subgroupBallotFindLSB", "uvec4 uint", subgroup(GroupNonUniformBallotFindLSB)),
        ("subgroupBallotFindMSB", "uvec4 uint", subgroup(GroupNonUniformBallotFindMSB)),
        ("subgroupShuffle", "A uint A", subgroup(GroupNonUniformShuffle)),
        ("subgroupShuffleXor", "A uint A", subgroup(GroupNonUniformShuffleXor)),
        ("subgroupShuffleUp", "A uint A", subgroup(GroupNonUniformShuffleUp)),
        ("subgroupShuffleDown", "A uint A", subgroup(GroupNonUniformShuffleDown)),
        ("subgroupRotate", "A uint A", subgroup(GroupNonUniformRotateKHR)),
        ("subgroupClusteredRotate", "A uint uint A", subgroup(GroupNonUniformRotateKHR)),
        ("subgroupQuadBroadcast", "A uint A", subgroup(GroupNonUniformQuadBroadcast)),
        ("subgroupQuadSwapHorizontal", "A A", QuadSwap(0)), ("subgroupQuadSwapVertical", "A A", QuadSwap(1)),
        ("subgroupQuadSwapDiagonal", "A A", QuadSwap(2)),

        ("traceRayEXT", "accelerationStructureEXT uint uint uint uint uint vec3 float vec3 float uint void", core(TraceNV)),
        ("executeCallableEXT", "uint uint void", core(ExecuteCallableNV)),
        ("reportIntersectionEXT", "float uint bool", core(ReportIntersectionKHR)),
        ("rayQueryInitializeEXT", "&rayQueryEXT accelerationStructureEXT uint uint vec3 float vec3 float void", core(RayQueryInitializeKHR)),
        ("rayQueryProceedEXT", "&rayQueryEXT bool", core(RayQueryProceedKHR)),
        ("rayQueryTerminateEXT", "&rayQueryEXT void", core(RayQueryTerminateKHR)),
        ("rayQueryGenerateIntersectionEXT", "&rayQueryEXT float void", core(RayQueryGenerateIntersectionKHR)),
        ("rayQueryConfirmIntersectionEXT", "&rayQueryEXT void", core(RayQueryConfirmIntersectionKHR)),
        ("rayQueryGetRayTMinEXT", "&rayQueryEXT float", core(RayQueryGetRayTMinKHR)),
        ("rayQueryGetRayFlagsEXT", "&rayQueryEXT uint", core(RayQueryGetRayFlagsKHR)),
        ("rayQueryGetWorldRayOriginEXT", "&rayQueryEXT vec3", core(RayQueryGetWorldRayOriginKHR)),
        ("rayQueryGetWorldRayDirectionEXT", "&rayQueryEXT vec3", core(RayQueryGetWorldRayDirectionKHR)),
        ("rayQueryGetIntersectionCandidateAABBOpaqueEXT", "&rayQueryEXT bool", core(RayQueryGetIntersectionCandidateAABBOpaqueKHR)),
        ("rayQueryGetIntersectionTypeEXT", "&rayQueryEXT bool uint", core(RayQueryGetIntersectionTypeKHR)),
        ("rayQueryGetIntersectionTEXT", "&rayQueryEXT bool float", core(RayQueryGetIntersectionTKHR)),
        ("rayQueryGetIntersectionInstanceCustomIndexEXT", "&rayQueryEXT bool int", core(RayQueryGetIntersectionInstanceCustomIndexKHR)),
        ("rayQueryGetIntersectionInstanceIdEXT", "&rayQueryEXT bool int", core(RayQueryGetIntersectionInstanceIdKHR)),
        ("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", "&rayQueryEXT bool uint",
            core(RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)),
        ("rayQueryGetIntersectionGeometryIndexEXT", "&rayQueryEXT bool int", core(RayQueryGetIntersectionGeometryIndexKHR)),
        ("rayQueryGetIntersectionPrimitiveIndexEXT", "&rayQueryEXT bool int", core(RayQueryGetIntersectionPrimitiveIndexKHR)),
        ("rayQueryGetIntersectionBarycentricsEXT", "&rayQueryEXT bool vec2", core(RayQueryGetIntersectionBarycentricsKHR)),
        ("rayQueryGetIntersectionFrontFaceEXT", "&rayQueryEXT bool bool", core(RayQueryGetIntersectionFrontFaceKHR)),
        ("rayQueryGetIntersectionObjectRayDirectionEXT", "&rayQueryEXT bool vec3", core(RayQueryGetIntersectionObjectRayDirectionKHR)),
        ("rayQueryGetIntersectionObjectRayOriginEXT", "&rayQueryEXT bool vec3", core(RayQueryGetIntersectionObjectRayOriginKHR)),
        ("rayQueryGetIntersectionObjectToWorldEXT", "&rayQueryEXT bool mat4x3", core(RayQueryGetIntersectionObjectToWorldKHR)),
        ("rayQueryGetIntersectionWorldToObjectEXT", "&rayQueryEXT bool mat4x3", core(RayQueryGetIntersectionWorldToObjectKHR)),
    ]
};
