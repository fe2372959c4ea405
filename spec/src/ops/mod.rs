//! The `dx.op` table: one row for each operation that DXC emits from HLSL, up to shader model 6.9.
//!
//! The reductions and the dot product of whole vectors have classes but no rows: dixel computes them from scalars, and
//! a [`DxOp`] must fit a byte for the writer's instructions to fit 16.

pub mod barrier;
mod classes;

pub use classes::{Class, Operand, Type};

use crate::{
    names::Names,
    triple::{ShaderModel, Stage, Stage::*, Stages},
};

/// The opcodes of the operations on whole vectors, which have no rows.
pub mod whole_vector {
    pub const REDUCE_AND: u32 = 309;
    pub const REDUCE_OR: u32 = 310;
    pub const DOT: u32 = 311;
}

/// One row of the table.
#[derive(Debug)]
pub struct OpInfo {
    pub opcode: u32,
    /// The function that is called, which has the operands and the result.
    pub class: Class,
    pub overloads: Overloads,
    pub attribute: Attribute,
    pub lanes: Lanes,
    /// Includes [`Stage::Library`] where an exported function may use the operation.
    pub stages: Stages,
    pub first_model: ShaderModel,
}

/// A type that an operation is overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Overload {
    F16 = b'h',
    F32 = b'f',
    F64 = b'd',
    I1 = b'b',
    I16 = b'w',
    I32 = b'i',
    I64 = b'l',
    Struct = b'u',
}

impl Overload {
    pub const ALL: [Self; 8] =
        [Self::F16, Self::F32, Self::F64, Self::I1, Self::I16, Self::I32, Self::I64, Self::Struct];

    /// What [`Type::Overload`] stands for under it.
    pub fn ty(self) -> Type {
        match self {
            Self::F16 => Type::F16,
            Self::F32 => Type::F32,
            Self::F64 => Type::F64,
            Self::I1 => Type::I1,
            Self::I16 => Type::I16,
            Self::I32 => Type::I32,
            Self::I64 => Type::I64,
            Self::Struct => Type::Pointer,
        }
    }

    /// The end of a function's name. A struct overload ends in the struct's own name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::I1 => "i1",
            Self::I16 => "i16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::Struct => "struct",
        }
    }
}

/// A set of overloads.
#[derive(Clone, Copy, Debug)]
pub struct Overloads {
    /// A bit for each letter of the alphabet.
    letters: u32,
    has_vectors: bool,
}

impl Overloads {
    /// From the letters of [`Overload`]. A `+` after them allows vectors of each too, from model 6.9.
    const fn new(spelling: &str) -> Self {
        let (mut rest, mut letters) = (spelling.as_bytes(), 0);
        while let [letter @ b'a'..=b'z', after @ ..] = rest {
            letters |= 1 << (*letter - b'a');
            rest = after;
        }
        Self { letters, has_vectors: matches!(rest, b"+") }
    }

    pub fn contains(self, overload: Overload) -> bool {
        self.letters >> (overload as u8 - b'a') & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Overload> {
        Overload::ALL.into_iter().filter(move |&overload| self.contains(overload))
    }

    pub fn has_vectors(self) -> bool {
        self.has_vectors
    }

    pub fn is_empty(self) -> bool {
        self.letters == 0
    }
}

/// What a declaration says besides `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Writes,
    ReadNone,
    ReadOnly,
    NoDuplicate,
    NoReturn,
    /// `argmemonly`: it touches only what its pointer arguments point to.
    ArgumentMemory,
}

/// Which other invocations an operation's result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    Solo,
    Wave,
    /// Takes derivatives across a quad, which outside pixel shaders needs model 6.6.
    Gradient,
}

const ANY: Stages = Stages::ALL;
const PIXEL: Stages = Stages::of(&[Pixel]);
const VERTEX: Stages = Stages::of(&[Vertex]);
const GEOMETRY: Stages = Stages::of(&[Geometry]);
const HULL: Stages = Stages::of(&[Hull]);
const DOMAIN: Stages = Stages::of(&[Domain]);
const PATCH: Stages = Stages::of(&[Hull, Domain]);
const PRIMITIVE: Stages = PATCH.and(&[Geometry]);
const VIEWS: Stages = PRIMITIVE.and(&[Vertex, Pixel, Mesh]);
const MESH: Stages = Stages::of(&[Mesh]);
const AMPLIFICATION: Stages = Stages::of(&[Amplification]);
const GROUP: Stages = Stages::THREAD_GROUP;
const QUADS: Stages = GROUP.and(&[Library, Pixel]);
const ANY_HIT: Stages = Stages::of(&[AnyHit]);
const INTERSECTION: Stages = Stages::of(&[Library, Intersection]);
const HIT: Stages = INTERSECTION.and(&[AnyHit, ClosestHit]);
const RAY: Stages = HIT.and(&[Miss]);
const TRACE: Stages = Stages::of(&[Library, RayGeneration, ClosestHit, Miss]);
const CALL: Stages = TRACE.and(&[Callable]);
const REORDER: Stages = Stages::of(&[Library, RayGeneration]);
const FEEDBACK: Stages = Stages::of(&[Library, Pixel]);
const NODE: Stages = Stages::of(&[Node]);
const DISPATCH: Stages = Stages::RAY_TRACING.and(&[Stage::Library]);

macro_rules! ops {
    ($($name:ident = $opcode:literal, $class:ident, $overloads:literal,
       $attribute:ident, $lanes:ident, $stages:ident, $model:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DxOp {
            $($name,)*
        }

        impl DxOp {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn name(self) -> &'static str {
                static NAMES: Names<{ DxOp::ALL.len() }> = Names::new(concat!($(stringify!($name), "\n"),*));
                NAMES.get(self as usize)
            }

            pub fn info(self) -> &'static OpInfo {
                static TABLE: [OpInfo; DxOp::ALL.len()] = [$(OpInfo {
                    opcode: $opcode,
                    class: Class::$class,
                    overloads: Overloads::new($overloads),
                    attribute: Attribute::$attribute,
                    lanes: Lanes::$lanes,
                    stages: $stages,
                    first_model: ShaderModel::$model,
                }),*];
                &TABLE[self as usize]
            }
        }
    };
}

ops! {
    LoadInput = 4, LoadInput, "hfwi", ReadNone, Solo, ANY, V6_0;
    StoreOutput = 5, StoreOutput, "hfwi", Writes, Solo, ANY, V6_0;
    FAbs = 6, Unary, "hfd+", ReadNone, Solo, ANY, V6_0;
    Saturate = 7, Unary, "hfd+", ReadNone, Solo, ANY, V6_0;
    IsNaN = 8, IsSpecialFloat, "hf+", ReadNone, Solo, ANY, V6_0;
    IsInf = 9, IsSpecialFloat, "hf+", ReadNone, Solo, ANY, V6_0;
    IsFinite = 10, IsSpecialFloat, "hf+", ReadNone, Solo, ANY, V6_0;
    IsNormal = 11, IsSpecialFloat, "hf+", ReadNone, Solo, ANY, V6_0;
    Cos = 12, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Sin = 13, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Tan = 14, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Acos = 15, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Asin = 16, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Atan = 17, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Hcos = 18, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Hsin = 19, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Htan = 20, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Exp = 21, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Frc = 22, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Log = 23, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Sqrt = 24, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Rsqrt = 25, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    RoundNearest = 26, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    RoundDown = 27, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    RoundUp = 28, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    RoundToZero = 29, Unary, "hf+", ReadNone, Solo, ANY, V6_0;
    Bfrev = 30, Unary, "wil+", ReadNone, Solo, ANY, V6_0;
    Countbits = 31, UnaryBits, "wil+", ReadNone, Solo, ANY, V6_0;
    FirstbitLo = 32, UnaryBits, "wil+", ReadNone, Solo, ANY, V6_0;
    FirstbitHi = 33, UnaryBits, "wil+", ReadNone, Solo, ANY, V6_0;
    FirstbitSHi = 34, UnaryBits, "wil+", ReadNone, Solo, ANY, V6_0;
    FMax = 35, Binary, "hfd+", ReadNone, Solo, ANY, V6_0;
    FMin = 36, Binary, "hfd+", ReadNone, Solo, ANY, V6_0;
    IMax = 37, Binary, "wil+", ReadNone, Solo, ANY, V6_0;
    IMin = 38, Binary, "wil+", ReadNone, Solo, ANY, V6_0;
    UMax = 39, Binary, "wil+", ReadNone, Solo, ANY, V6_0;
    UMin = 40, Binary, "wil+", ReadNone, Solo, ANY, V6_0;
    UAddc = 44, BinaryWithCarryOrBorrow, "i", ReadNone, Solo, ANY, V6_0;
    FMad = 46, Tertiary, "hfd+", ReadNone, Solo, ANY, V6_0;
    Fma = 47, Tertiary, "d+", ReadNone, Solo, ANY, V6_0;
    IMad = 48, Tertiary, "wil+", ReadNone, Solo, ANY, V6_0;
    UMad = 49, Tertiary, "wil+", ReadNone, Solo, ANY, V6_0;
    Msad = 50, Tertiary, "i", ReadNone, Solo, ANY, V6_0;
    Bfi = 53, Quaternary, "i", ReadNone, Solo, ANY, V6_0;
    Dot2 = 54, Dot2, "hf", ReadNone, Solo, ANY, V6_0;
    Dot3 = 55, Dot3, "hf", ReadNone, Solo, ANY, V6_0;
    Dot4 = 56, Dot4, "hf", ReadNone, Solo, ANY, V6_0;
    CreateHandle = 57, CreateHandle, "", ReadOnly, Solo, ANY, V6_0;
    CBufferLoadLegacy = 59, CBufferLoadLegacy, "hfdwil", ReadOnly, Solo, ANY, V6_0;
    Sample = 60, Sample, "hfwi", ReadOnly, Gradient, QUADS, V6_0;
    SampleBias = 61, SampleBias, "hfwi", ReadOnly, Gradient, QUADS, V6_0;
    SampleLevel = 62, SampleLevel, "hfwi", ReadOnly, Solo, ANY, V6_0;
    SampleGrad = 63, SampleGrad, "hfwi", ReadOnly, Solo, ANY, V6_0;
    SampleCmp = 64, SampleCmp, "hf", ReadOnly, Gradient, QUADS, V6_0;
    SampleCmpLevelZero = 65, SampleCmpLevelZero, "hf", ReadOnly, Solo, ANY, V6_0;
    TextureLoad = 66, TextureLoad, "hfwi", ReadOnly, Solo, ANY, V6_0;
    TextureStore = 67, TextureStore, "hfwi", Writes, Solo, ANY, V6_0;
    BufferLoad = 68, BufferLoad, "hfwi", ReadOnly, Solo, ANY, V6_0;
    BufferStore = 69, BufferStore, "hfwi", Writes, Solo, ANY, V6_0;
    BufferUpdateCounter = 70, BufferUpdateCounter, "", Writes, Solo, ANY, V6_0;
    CheckAccessFullyMapped = 71, CheckAccessFullyMapped, "i", ReadOnly, Solo, ANY, V6_0;
    GetDimensions = 72, GetDimensions, "", ReadOnly, Solo, ANY, V6_0;
    TextureGather = 73, TextureGather, "hfwi", ReadOnly, Solo, ANY, V6_0;
    TextureGatherCmp = 74, TextureGatherCmp, "hfwi", ReadOnly, Solo, ANY, V6_0;
    Texture2DMSGetSamplePosition = 75, Texture2DMSGetSamplePosition, "", ReadOnly, Solo, ANY, V6_0;
    RenderTargetGetSamplePosition = 76, RenderTargetGetSamplePosition, "", ReadOnly, Solo, PIXEL, V6_0;
    RenderTargetGetSampleCount = 77, RenderTargetGetSampleCount, "", ReadOnly, Solo, PIXEL, V6_0;
    AtomicBinOp = 78, AtomicBinOp, "il", Writes, Solo, ANY, V6_0;
    AtomicCompareExchange = 79, AtomicCompareExchange, "il", Writes, Solo, ANY, V6_0;
    Barrier = 80, Barrier, "", NoDuplicate, Solo, ANY, V6_0;
    CalculateLOD = 81, CalculateLOD, "f", ReadOnly, Gradient, QUADS, V6_0;
    Discard = 82, Discard, "", Writes, Solo, PIXEL, V6_0;
    DerivCoarseX = 83, Unary, "hf+", ReadNone, Gradient, QUADS, V6_0;
    DerivCoarseY = 84, Unary, "hf+", ReadNone, Gradient, QUADS, V6_0;
    DerivFineX = 85, Unary, "hf+", ReadNone, Gradient, QUADS, V6_0;
    DerivFineY = 86, Unary, "hf+", ReadNone, Gradient, QUADS, V6_0;
    EvalSnapped = 87, EvalSnapped, "hf", ReadNone, Solo, PIXEL, V6_0;
    EvalSampleIndex = 88, EvalSampleIndex, "hf", ReadNone, Solo, PIXEL, V6_0;
    EvalCentroid = 89, EvalCentroid, "hf", ReadNone, Solo, PIXEL, V6_0;
    SampleIndex = 90, SampleIndex, "i", ReadNone, Solo, PIXEL, V6_0;
    Coverage = 91, Coverage, "i", ReadNone, Solo, PIXEL, V6_0;
    InnerCoverage = 92, InnerCoverage, "i", ReadNone, Solo, PIXEL, V6_0;
    ThreadId = 93, ThreadId, "i", ReadNone, Solo, GROUP, V6_0;
    GroupId = 94, GroupId, "i", ReadNone, Solo, GROUP, V6_0;
    ThreadIdInGroup = 95, ThreadIdInGroup, "i", ReadNone, Solo, GROUP, V6_0;
    FlattenedThreadIdInGroup = 96, FlattenedThreadIdInGroup, "i", ReadNone, Solo, GROUP, V6_0;
    EmitStream = 97, EmitStream, "", Writes, Solo, GEOMETRY, V6_0;
    CutStream = 98, CutStream, "", Writes, Solo, GEOMETRY, V6_0;
    GSInstanceID = 100, GSInstanceID, "i", ReadNone, Solo, GEOMETRY, V6_0;
    MakeDouble = 101, MakeDouble, "d", ReadNone, Solo, ANY, V6_0;
    SplitDouble = 102, SplitDouble, "d", ReadNone, Solo, ANY, V6_0;
    LoadOutputControlPoint = 103, LoadOutputControlPoint, "hfwi", ReadNone, Solo, PATCH, V6_0;
    LoadPatchConstant = 104, LoadPatchConstant, "hfwi", ReadNone, Solo, PATCH, V6_0;
    DomainLocation = 105, DomainLocation, "f", ReadNone, Solo, DOMAIN, V6_0;
    StorePatchConstant = 106, StorePatchConstant, "hfwi", Writes, Solo, HULL, V6_0;
    OutputControlPointID = 107, OutputControlPointID, "i", ReadNone, Solo, HULL, V6_0;
    PrimitiveID = 108, PrimitiveID, "i", ReadNone, Solo, PRIMITIVE, V6_0;
    WaveIsFirstLane = 110, WaveIsFirstLane, "", Writes, Wave, ANY, V6_0;
    WaveGetLaneIndex = 111, WaveGetLaneIndex, "", ReadOnly, Wave, ANY, V6_0;
    WaveGetLaneCount = 112, WaveGetLaneCount, "", ReadNone, Wave, ANY, V6_0;
    WaveAnyTrue = 113, WaveAnyTrue, "", Writes, Wave, ANY, V6_0;
    WaveAllTrue = 114, WaveAllTrue, "", Writes, Wave, ANY, V6_0;
    WaveActiveAllEqual = 115, WaveActiveAllEqual, "hfdbwil+", Writes, Wave, ANY, V6_0;
    WaveActiveBallot = 116, WaveActiveBallot, "", Writes, Wave, ANY, V6_0;
    WaveReadLaneAt = 117, WaveReadLaneAt, "hfdbwil+", Writes, Wave, ANY, V6_0;
    WaveReadLaneFirst = 118, WaveReadLaneFirst, "hfdbwil+", Writes, Wave, ANY, V6_0;
    WaveActiveOp = 119, WaveActiveOp, "hfdbwil+", Writes, Wave, ANY, V6_0;
    WaveActiveBit = 120, WaveActiveBit, "wil+", Writes, Wave, ANY, V6_0;
    WavePrefixOp = 121, WavePrefixOp, "hfdwil+", Writes, Wave, ANY, V6_0;
    QuadReadLaneAt = 122, QuadReadLaneAt, "hfdbwil+", Writes, Wave, QUADS, V6_0;
    QuadOp = 123, QuadOp, "hfdwil+", Writes, Wave, QUADS, V6_0;
    LegacyF32ToF16 = 130, LegacyF32ToF16, "", ReadNone, Solo, ANY, V6_0;
    LegacyF16ToF32 = 131, LegacyF16ToF32, "", ReadNone, Solo, ANY, V6_0;
    WaveAllBitCount = 135, WaveAllOp, "", Writes, Wave, ANY, V6_0;
    WavePrefixBitCount = 136, WavePrefixBitCount, "", Writes, Wave, ANY, V6_0;
    AttributeAtVertex = 137, AttributeAtVertex, "hfwi", ReadNone, Solo, PIXEL, V6_1;
    ViewID = 138, ViewID, "i", ReadNone, Solo, VIEWS, V6_1;
    RawBufferLoad = 139, RawBufferLoad, "hfdwil", ReadOnly, Solo, ANY, V6_2;
    RawBufferStore = 140, RawBufferStore, "hfdwil", Writes, Solo, ANY, V6_2;
    InstanceID = 141, InstanceID, "i", ReadNone, Solo, HIT, V6_3;
    InstanceIndex = 142, InstanceIndex, "i", ReadNone, Solo, HIT, V6_3;
    HitKind = 143, HitKind, "i", ReadNone, Solo, HIT, V6_3;
    RayFlags = 144, RayFlags, "i", ReadNone, Solo, RAY, V6_3;
    DispatchRaysIndex = 145, DispatchRaysIndex, "i", ReadNone, Solo, DISPATCH, V6_3;
    DispatchRaysDimensions = 146, DispatchRaysDimensions, "i", ReadNone, Solo, DISPATCH, V6_3;
    WorldRayOrigin = 147, WorldRayOrigin, "f", ReadNone, Solo, RAY, V6_3;
    WorldRayDirection = 148, WorldRayDirection, "f", ReadNone, Solo, RAY, V6_3;
    ObjectRayOrigin = 149, ObjectRayOrigin, "f", ReadNone, Solo, HIT, V6_3;
    ObjectRayDirection = 150, ObjectRayDirection, "f", ReadNone, Solo, HIT, V6_3;
    ObjectToWorld = 151, ObjectToWorld, "f", ReadNone, Solo, HIT, V6_3;
    WorldToObject = 152, WorldToObject, "f", ReadNone, Solo, HIT, V6_3;
    RayTMin = 153, RayTMin, "f", ReadNone, Solo, RAY, V6_3;
    RayTCurrent = 154, RayTCurrent, "f", ReadOnly, Solo, RAY, V6_3;
    IgnoreHit = 155, IgnoreHit, "", NoReturn, Solo, ANY_HIT, V6_3;
    AcceptHitAndEndSearch = 156, AcceptHitAndEndSearch, "", NoReturn, Solo, ANY_HIT, V6_3;
    TraceRay = 157, TraceRay, "u", Writes, Solo, TRACE, V6_3;
    ReportHit = 158, ReportHit, "u", Writes, Solo, INTERSECTION, V6_3;
    CallShader = 159, CallShader, "u", Writes, Solo, CALL, V6_3;
    CreateHandleForLib = 160, CreateHandleForLib, "u", ReadOnly, Solo, ANY, V6_3;
    PrimitiveIndex = 161, PrimitiveIndex, "i", ReadNone, Solo, HIT, V6_3;
    Dot2AddHalf = 162, Dot2AddHalf, "f", ReadNone, Solo, ANY, V6_4;
    Dot4AddI8Packed = 163, Dot4AddPacked, "i", ReadNone, Solo, ANY, V6_4;
    Dot4AddU8Packed = 164, Dot4AddPacked, "i", ReadNone, Solo, ANY, V6_4;
    WaveMatch = 165, WaveMatch, "hfdwil+", Writes, Wave, ANY, V6_5;
    WaveMultiPrefixOp = 166, WaveMultiPrefixOp, "hfdwil+", Writes, Wave, ANY, V6_5;
    WaveMultiPrefixBitCount = 167, WaveMultiPrefixBitCount, "", Writes, Wave, ANY, V6_5;
    SetMeshOutputCounts = 168, SetMeshOutputCounts, "", Writes, Solo, MESH, V6_5;
    EmitIndices = 169, EmitIndices, "", Writes, Solo, MESH, V6_5;
    GetMeshPayload = 170, GetMeshPayload, "u", ReadOnly, Solo, MESH, V6_5;
    StoreVertexOutput = 171, StoreVertexOutput, "hfwi", Writes, Solo, MESH, V6_5;
    StorePrimitiveOutput = 172, StorePrimitiveOutput, "hfwi", Writes, Solo, MESH, V6_5;
    DispatchMesh = 173, DispatchMesh, "u", Writes, Solo, AMPLIFICATION, V6_5;
    WriteSamplerFeedback = 174, WriteSamplerFeedback, "", Writes, Gradient, FEEDBACK, V6_5;
    WriteSamplerFeedbackBias = 175, WriteSamplerFeedbackBias, "", Writes, Gradient, FEEDBACK, V6_5;
    WriteSamplerFeedbackLevel = 176, WriteSamplerFeedbackLevel, "", Writes, Solo, ANY, V6_5;
    WriteSamplerFeedbackGrad = 177, WriteSamplerFeedbackGrad, "", Writes, Solo, ANY, V6_5;
    AllocateRayQuery = 178, AllocateRayQuery, "", Writes, Solo, ANY, V6_5;
    QueryTraceRayInline = 179, QueryTraceRayInline, "", Writes, Solo, ANY, V6_5;
    QueryProceed = 180, QueryProceed, "b", Writes, Solo, ANY, V6_5;
    QueryAbort = 181, QueryAbort, "", Writes, Solo, ANY, V6_5;
    QueryCommitNonOpaqueTriangleHit = 182, QueryCommitNonOpaqueTriangleHit, "", Writes, Solo, ANY, V6_5;
    QueryCommitProceduralPrimitiveHit = 183, QueryCommitProceduralPrimitiveHit, "", Writes, Solo, ANY, V6_5;
    QueryCommittedStatus = 184, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateType = 185, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateObjectToWorld = 186, QueryStateMatrix, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateWorldToObject = 187, QueryStateMatrix, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedObjectToWorld = 188, QueryStateMatrix, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedWorldToObject = 189, QueryStateMatrix, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateProceduralPrimitiveNonOpaque = 190, QueryStateScalar, "b", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateTriangleFrontFace = 191, QueryStateScalar, "b", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedTriangleFrontFace = 192, QueryStateScalar, "b", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateTriangleBarycentrics = 193, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedTriangleBarycentrics = 194, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryRayFlags = 195, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryWorldRayOrigin = 196, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryWorldRayDirection = 197, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryRayTMin = 198, QueryStateScalar, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateTriangleRayT = 199, QueryStateScalar, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedRayT = 200, QueryStateScalar, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateInstanceIndex = 201, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateInstanceID = 202, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateGeometryIndex = 203, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCandidatePrimitiveIndex = 204, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateObjectRayOrigin = 205, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCandidateObjectRayDirection = 206, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedInstanceIndex = 207, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedInstanceID = 208, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedGeometryIndex = 209, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedPrimitiveIndex = 210, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedObjectRayOrigin = 211, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedObjectRayDirection = 212, QueryStateVector, "f", ReadOnly, Solo, ANY, V6_5;
    GeometryIndex = 213, GeometryIndex, "i", ReadNone, Solo, HIT, V6_5;
    QueryCandidateInstanceContributionToHitGroupIndex = 214, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    QueryCommittedInstanceContributionToHitGroupIndex = 215, QueryStateScalar, "i", ReadOnly, Solo, ANY, V6_5;
    AnnotateHandle = 216, AnnotateHandle, "", ReadNone, Solo, ANY, V6_6;
    CreateHandleFromBinding = 217, CreateHandleFromBinding, "", ReadNone, Solo, ANY, V6_6;
    CreateHandleFromHeap = 218, CreateHandleFromHeap, "", ReadNone, Solo, ANY, V6_6;
    Unpack4x8 = 219, Unpack4x8, "wi", ReadNone, Solo, ANY, V6_6;
    Pack4x8 = 220, Pack4x8, "wi", ReadNone, Solo, ANY, V6_6;
    IsHelperLane = 221, IsHelperLane, "b", ReadOnly, Solo, ANY, V6_6;
    QuadVote = 222, QuadVote, "b", Writes, Wave, QUADS, V6_7;
    TextureGatherRaw = 223, TextureGatherRaw, "wil", ReadOnly, Solo, ANY, V6_7;
    SampleCmpLevel = 224, SampleCmpLevel, "hf", ReadOnly, Solo, ANY, V6_7;
    TextureStoreSample = 225, TextureStoreSample, "hfwi", Writes, Solo, ANY, V6_7;
    AllocateNodeOutputRecords = 238, AllocateNodeOutputRecords, "", Writes, Solo, NODE, V6_8;
    GetNodeRecordPtr = 239, GetNodeRecordPtr, "u", ReadNone, Solo, NODE, V6_8;
    IncrementOutputCount = 240, IncrementOutputCount, "", Writes, Solo, NODE, V6_8;
    OutputComplete = 241, OutputComplete, "", Writes, Solo, NODE, V6_8;
    GetInputRecordCount = 242, GetInputRecordCount, "", ReadOnly, Solo, NODE, V6_8;
    FinishedCrossGroupSharing = 243, FinishedCrossGroupSharing, "", Writes, Solo, NODE, V6_8;
    BarrierByMemoryType = 244, BarrierByMemoryType, "", NoDuplicate, Solo, ANY, V6_8;
    BarrierByMemoryHandle = 245, BarrierByMemoryHandle, "", NoDuplicate, Solo, ANY, V6_8;
    BarrierByNodeRecordHandle = 246, BarrierByNodeRecordHandle, "", NoDuplicate, Solo, NODE, V6_8;
    CreateNodeOutputHandle = 247, CreateNodeOutputHandle, "", ReadNone, Solo, NODE, V6_8;
    IndexNodeHandle = 248, IndexNodeHandle, "", ReadNone, Solo, NODE, V6_8;
    AnnotateNodeHandle = 249, AnnotateNodeHandle, "", ReadNone, Solo, NODE, V6_8;
    CreateNodeInputRecordHandle = 250, CreateNodeInputRecordHandle, "", ReadNone, Solo, NODE, V6_8;
    AnnotateNodeRecordHandle = 251, AnnotateNodeRecordHandle, "", ReadNone, Solo, NODE, V6_8;
    NodeOutputIsValid = 252, NodeOutputIsValid, "", ReadOnly, Solo, NODE, V6_8;
    GetRemainingRecursionLevels = 253, GetRemainingRecursionLevels, "", ReadOnly, Solo, NODE, V6_8;
    SampleCmpGrad = 254, SampleCmpGrad, "hf", ReadOnly, Solo, ANY, V6_8;
    SampleCmpBias = 255, SampleCmpBias, "hf", ReadOnly, Gradient, QUADS, V6_8;
    StartVertexLocation = 256, StartVertexLocation, "i", ReadNone, Solo, VERTEX, V6_8;
    StartInstanceLocation = 257, StartInstanceLocation, "i", ReadNone, Solo, VERTEX, V6_8;
    AllocateRayQuery2 = 258, AllocateRayQuery2, "", Writes, Solo, ANY, V6_9;
    HitObjectTraceRay = 262, HitTraceRay, "u", Writes, Solo, TRACE, V6_9;
    HitObjectFromRayQuery = 263, HitFromRayQuery, "", ReadOnly, Solo, TRACE, V6_9;
    HitObjectFromRayQueryWithAttrs = 264, HitFromRayQueryWithAttrs, "u", ReadOnly, Solo, TRACE, V6_9;
    HitObjectMakeMiss = 265, HitMakeMiss, "", ReadNone, Solo, TRACE, V6_9;
    HitObjectMakeNop = 266, HitMakeNop, "", ReadNone, Solo, TRACE, V6_9;
    HitObjectInvoke = 267, HitInvoke, "u", Writes, Solo, TRACE, V6_9;
    MaybeReorderThread = 268, MaybeReorderThread, "", Writes, Solo, REORDER, V6_9;
    HitObjectIsMiss = 269, HitStateScalar, "b", ReadNone, Solo, TRACE, V6_9;
    HitObjectIsHit = 270, HitStateScalar, "b", ReadNone, Solo, TRACE, V6_9;
    HitObjectIsNop = 271, HitStateScalar, "b", ReadNone, Solo, TRACE, V6_9;
    HitObjectRayFlags = 272, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectRayTMin = 273, HitStateScalar, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectRayTCurrent = 274, HitStateScalar, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectWorldRayOrigin = 275, HitStateVector, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectWorldRayDirection = 276, HitStateVector, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectObjectRayOrigin = 277, HitStateVector, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectObjectRayDirection = 278, HitStateVector, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectObjectToWorld = 279, HitStateMatrix, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectWorldToObject = 280, HitStateMatrix, "f", ReadNone, Solo, TRACE, V6_9;
    HitObjectGeometryIndex = 281, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectInstanceIndex = 282, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectInstanceID = 283, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectPrimitiveIndex = 284, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectHitKind = 285, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectShaderTableIndex = 286, HitStateScalar, "i", ReadNone, Solo, TRACE, V6_9;
    HitObjectSetShaderTableIndex = 287, HitSetShaderTableIndex, "", ReadNone, Solo, TRACE, V6_9;
    HitObjectLoadLocalRootTableConstant = 288, HitLoadLocalRootTableConstant, "", ReadOnly, Solo, TRACE, V6_9;
    HitObjectAttributes = 289, HitAttributes, "u", ArgumentMemory, Solo, TRACE, V6_9;
    RawBufferVectorLoad = 303, RawBufferVectorLoad, "hfdwil+", ReadOnly, Solo, ANY, V6_9;
    RawBufferVectorStore = 304, RawBufferVectorStore, "hfdwil+", Writes, Solo, ANY, V6_9;
}
