//! The `dx.op` table: one row for each operation that DXC emits from HLSL, up to shader model 6.8.
//!
//! Work graphs and sampler feedback have no rows.

use crate::triple::{ShaderModel, Stage, Stage::*, Stages};

/// One row of the table.
#[derive(Debug)]
pub struct OpInfo {
    pub name: &'static str,
    pub opcode: u32,
    /// The function that is called: `dx.op.CLASS`, then `.OVERLOAD` if the operation has overloads.
    pub class: &'static str,
    pub overloads: Overloads,
    pub returns: Returns,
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

/// A set of overloads, spelled with the letters of [`Overload`].
#[derive(Clone, Copy, Debug)]
pub struct Overloads(&'static str);

impl Overloads {
    pub fn contains(self, overload: Overload) -> bool {
        self.0.as_bytes().contains(&(overload as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = Overload> {
        Overload::ALL.into_iter().filter(move |&overload| self.contains(overload))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Void,
    Overload,
    I1,
    I32,
    F32,
    F64,
    Handle,
    /// Sixteen bytes of a constant buffer.
    ConstantRow,
    /// Four values and a residency status.
    Texel,
    Dimensions,
    SamplePosition,
    SumAndCarry,
    SplitDouble,
    FourI32,
    FourOverloads,
}

/// What a declaration says besides `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Writes,
    ReadNone,
    ReadOnly,
    NoDuplicate,
    NoReturn,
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
const DISPATCH: Stages = Stages::RAY_TRACING.and(&[Stage::Library]);

macro_rules! ops {
    ($($name:ident = $opcode:literal, $class:literal, $overloads:literal -> $returns:ident,
       $attribute:ident, $lanes:ident, $stages:ident, $model:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DxOp {
            $($name,)*
        }

        impl DxOp {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn info(self) -> &'static OpInfo {
                static TABLE: [OpInfo; DxOp::ALL.len()] = [$(OpInfo {
                    name: stringify!($name),
                    opcode: $opcode,
                    class: $class,
                    overloads: Overloads($overloads),
                    returns: Returns::$returns,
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
    LoadInput = 4, "loadInput", "hfwi" -> Overload, ReadNone, Solo, ANY, V6_0;
    StoreOutput = 5, "storeOutput", "hfwi" -> Void, Writes, Solo, ANY, V6_0;
    FAbs = 6, "unary", "hfd" -> Overload, ReadNone, Solo, ANY, V6_0;
    Saturate = 7, "unary", "hfd" -> Overload, ReadNone, Solo, ANY, V6_0;
    IsNaN = 8, "isSpecialFloat", "hf" -> I1, ReadNone, Solo, ANY, V6_0;
    IsInf = 9, "isSpecialFloat", "hf" -> I1, ReadNone, Solo, ANY, V6_0;
    IsFinite = 10, "isSpecialFloat", "hf" -> I1, ReadNone, Solo, ANY, V6_0;
    Cos = 12, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Sin = 13, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Tan = 14, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Acos = 15, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Asin = 16, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Atan = 17, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Hcos = 18, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Hsin = 19, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Htan = 20, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Exp = 21, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Frc = 22, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Log = 23, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Sqrt = 24, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Rsqrt = 25, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    RoundNearest = 26, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    RoundDown = 27, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    RoundUp = 28, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    RoundToZero = 29, "unary", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Bfrev = 30, "unary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    Countbits = 31, "unaryBits", "wil" -> I32, ReadNone, Solo, ANY, V6_0;
    FirstbitLo = 32, "unaryBits", "wil" -> I32, ReadNone, Solo, ANY, V6_0;
    FirstbitHi = 33, "unaryBits", "wil" -> I32, ReadNone, Solo, ANY, V6_0;
    FirstbitSHi = 34, "unaryBits", "wil" -> I32, ReadNone, Solo, ANY, V6_0;
    FMax = 35, "binary", "hfd" -> Overload, ReadNone, Solo, ANY, V6_0;
    FMin = 36, "binary", "hfd" -> Overload, ReadNone, Solo, ANY, V6_0;
    IMax = 37, "binary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    IMin = 38, "binary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    UMax = 39, "binary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    UMin = 40, "binary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    UAddc = 44, "binaryWithCarryOrBorrow", "i" -> SumAndCarry, ReadNone, Solo, ANY, V6_0;
    FMad = 46, "tertiary", "hfd" -> Overload, ReadNone, Solo, ANY, V6_0;
    Fma = 47, "tertiary", "d" -> Overload, ReadNone, Solo, ANY, V6_0;
    IMad = 48, "tertiary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    UMad = 49, "tertiary", "wil" -> Overload, ReadNone, Solo, ANY, V6_0;
    Msad = 50, "tertiary", "il" -> Overload, ReadNone, Solo, ANY, V6_0;
    Bfi = 53, "quaternary", "i" -> Overload, ReadNone, Solo, ANY, V6_0;
    Dot2 = 54, "dot2", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Dot3 = 55, "dot3", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    Dot4 = 56, "dot4", "hf" -> Overload, ReadNone, Solo, ANY, V6_0;
    CreateHandle = 57, "createHandle", "" -> Handle, ReadOnly, Solo, ANY, V6_0;
    CBufferLoadLegacy = 59, "cbufferLoadLegacy", "hfdwil" -> ConstantRow, ReadOnly, Solo, ANY, V6_0;
    Sample = 60, "sample", "hfwi" -> Texel, ReadOnly, Gradient, QUADS, V6_0;
    SampleBias = 61, "sampleBias", "hfwi" -> Texel, ReadOnly, Gradient, QUADS, V6_0;
    SampleLevel = 62, "sampleLevel", "hfwi" -> Texel, ReadOnly, Solo, ANY, V6_0;
    SampleGrad = 63, "sampleGrad", "hfwi" -> Texel, ReadOnly, Solo, ANY, V6_0;
    SampleCmp = 64, "sampleCmp", "hf" -> Texel, ReadOnly, Gradient, QUADS, V6_0;
    SampleCmpLevelZero = 65, "sampleCmpLevelZero", "hf" -> Texel, ReadOnly, Solo, ANY, V6_0;
    TextureLoad = 66, "textureLoad", "hfwi" -> Texel, ReadOnly, Solo, ANY, V6_0;
    TextureStore = 67, "textureStore", "hfwi" -> Void, Writes, Solo, ANY, V6_0;
    BufferLoad = 68, "bufferLoad", "hfwi" -> Texel, ReadOnly, Solo, ANY, V6_0;
    BufferStore = 69, "bufferStore", "hfwi" -> Void, Writes, Solo, ANY, V6_0;
    BufferUpdateCounter = 70, "bufferUpdateCounter", "" -> I32, Writes, Solo, ANY, V6_0;
    CheckAccessFullyMapped = 71, "checkAccessFullyMapped", "i" -> I1, ReadOnly, Solo, ANY, V6_0;
    GetDimensions = 72, "getDimensions", "" -> Dimensions, ReadOnly, Solo, ANY, V6_0;
    TextureGather = 73, "textureGather", "hfwi" -> Texel, ReadOnly, Solo, ANY, V6_0;
    TextureGatherCmp = 74, "textureGatherCmp", "hfwi" -> Texel, ReadOnly, Solo, ANY, V6_0;
    Texture2DMSGetSamplePosition = 75, "texture2DMSGetSamplePosition", "" -> SamplePosition, ReadOnly, Solo, ANY, V6_0;
    RenderTargetGetSamplePosition = 76, "renderTargetGetSamplePosition", "" -> SamplePosition, ReadOnly, Solo, PIXEL, V6_0;
    RenderTargetGetSampleCount = 77, "renderTargetGetSampleCount", "" -> I32, ReadOnly, Solo, PIXEL, V6_0;
    AtomicBinOp = 78, "atomicBinOp", "il" -> Overload, Writes, Solo, ANY, V6_0;
    AtomicCompareExchange = 79, "atomicCompareExchange", "il" -> Overload, Writes, Solo, ANY, V6_0;
    Barrier = 80, "barrier", "" -> Void, NoDuplicate, Solo, ANY, V6_0;
    CalculateLOD = 81, "calculateLOD", "f" -> F32, ReadOnly, Gradient, QUADS, V6_0;
    Discard = 82, "discard", "" -> Void, Writes, Solo, PIXEL, V6_0;
    DerivCoarseX = 83, "unary", "hf" -> Overload, ReadNone, Gradient, QUADS, V6_0;
    DerivCoarseY = 84, "unary", "hf" -> Overload, ReadNone, Gradient, QUADS, V6_0;
    DerivFineX = 85, "unary", "hf" -> Overload, ReadNone, Gradient, QUADS, V6_0;
    DerivFineY = 86, "unary", "hf" -> Overload, ReadNone, Gradient, QUADS, V6_0;
    EvalSnapped = 87, "evalSnapped", "hf" -> Overload, ReadNone, Solo, PIXEL, V6_0;
    EvalSampleIndex = 88, "evalSampleIndex", "hf" -> Overload, ReadNone, Solo, PIXEL, V6_0;
    EvalCentroid = 89, "evalCentroid", "hf" -> Overload, ReadNone, Solo, PIXEL, V6_0;
    SampleIndex = 90, "sampleIndex", "i" -> I32, ReadNone, Solo, PIXEL, V6_0;
    Coverage = 91, "coverage", "i" -> I32, ReadNone, Solo, PIXEL, V6_0;
    InnerCoverage = 92, "innerCoverage", "i" -> I32, ReadNone, Solo, PIXEL, V6_0;
    ThreadId = 93, "threadId", "i" -> I32, ReadNone, Solo, GROUP, V6_0;
    GroupId = 94, "groupId", "i" -> I32, ReadNone, Solo, GROUP, V6_0;
    ThreadIdInGroup = 95, "threadIdInGroup", "i" -> I32, ReadNone, Solo, GROUP, V6_0;
    FlattenedThreadIdInGroup = 96, "flattenedThreadIdInGroup", "i" -> I32, ReadNone, Solo, GROUP, V6_0;
    EmitStream = 97, "emitStream", "" -> Void, Writes, Solo, GEOMETRY, V6_0;
    CutStream = 98, "cutStream", "" -> Void, Writes, Solo, GEOMETRY, V6_0;
    GSInstanceID = 100, "gsInstanceID", "i" -> I32, ReadNone, Solo, GEOMETRY, V6_0;
    MakeDouble = 101, "makeDouble", "d" -> F64, ReadNone, Solo, ANY, V6_0;
    SplitDouble = 102, "splitDouble", "d" -> SplitDouble, ReadNone, Solo, ANY, V6_0;
    LoadOutputControlPoint = 103, "loadOutputControlPoint", "hfwi" -> Overload, ReadNone, Solo, PATCH, V6_0;
    LoadPatchConstant = 104, "loadPatchConstant", "hfwi" -> Overload, ReadNone, Solo, PATCH, V6_0;
    DomainLocation = 105, "domainLocation", "f" -> F32, ReadNone, Solo, DOMAIN, V6_0;
    StorePatchConstant = 106, "storePatchConstant", "hfwi" -> Void, Writes, Solo, HULL, V6_0;
    OutputControlPointID = 107, "outputControlPointID", "i" -> I32, ReadNone, Solo, HULL, V6_0;
    PrimitiveID = 108, "primitiveID", "i" -> I32, ReadNone, Solo, PRIMITIVE, V6_0;
    WaveIsFirstLane = 110, "waveIsFirstLane", "" -> I1, Writes, Wave, ANY, V6_0;
    WaveGetLaneIndex = 111, "waveGetLaneIndex", "" -> I32, ReadOnly, Wave, ANY, V6_0;
    WaveGetLaneCount = 112, "waveGetLaneCount", "" -> I32, ReadNone, Wave, ANY, V6_0;
    WaveAnyTrue = 113, "waveAnyTrue", "" -> I1, Writes, Wave, ANY, V6_0;
    WaveAllTrue = 114, "waveAllTrue", "" -> I1, Writes, Wave, ANY, V6_0;
    WaveActiveAllEqual = 115, "waveActiveAllEqual", "hfdbwil" -> I1, Writes, Wave, ANY, V6_0;
    WaveActiveBallot = 116, "waveActiveBallot", "" -> FourI32, Writes, Wave, ANY, V6_0;
    WaveReadLaneAt = 117, "waveReadLaneAt", "hfdbwil" -> Overload, Writes, Wave, ANY, V6_0;
    WaveReadLaneFirst = 118, "waveReadLaneFirst", "hfdbwil" -> Overload, Writes, Wave, ANY, V6_0;
    WaveActiveOp = 119, "waveActiveOp", "hfdbwil" -> Overload, Writes, Wave, ANY, V6_0;
    WaveActiveBit = 120, "waveActiveBit", "wil" -> Overload, Writes, Wave, ANY, V6_0;
    WavePrefixOp = 121, "wavePrefixOp", "hfdwil" -> Overload, Writes, Wave, ANY, V6_0;
    QuadReadLaneAt = 122, "quadReadLaneAt", "hfdbwil" -> Overload, Writes, Wave, QUADS, V6_0;
    QuadOp = 123, "quadOp", "hfdwil" -> Overload, Writes, Wave, QUADS, V6_0;
    LegacyF32ToF16 = 130, "legacyF32ToF16", "" -> I32, ReadNone, Solo, ANY, V6_0;
    LegacyF16ToF32 = 131, "legacyF16ToF32", "" -> F32, ReadNone, Solo, ANY, V6_0;
    WaveAllBitCount = 135, "waveAllOp", "" -> I32, Writes, Wave, ANY, V6_0;
    WavePrefixBitCount = 136, "wavePrefixOp", "" -> I32, Writes, Wave, ANY, V6_0;
    AttributeAtVertex = 137, "attributeAtVertex", "hfwi" -> Overload, ReadNone, Solo, PIXEL, V6_1;
    ViewID = 138, "viewID", "i" -> I32, ReadNone, Solo, VIEWS, V6_1;
    RawBufferLoad = 139, "rawBufferLoad", "hfdwil" -> Texel, ReadOnly, Solo, ANY, V6_2;
    RawBufferStore = 140, "rawBufferStore", "hfdwil" -> Void, Writes, Solo, ANY, V6_2;
    InstanceID = 141, "instanceID", "i" -> I32, ReadNone, Solo, HIT, V6_3;
    InstanceIndex = 142, "instanceIndex", "i" -> I32, ReadNone, Solo, HIT, V6_3;
    HitKind = 143, "hitKind", "i" -> I32, ReadNone, Solo, HIT, V6_3;
    RayFlags = 144, "rayFlags", "i" -> I32, ReadNone, Solo, RAY, V6_3;
    DispatchRaysIndex = 145, "dispatchRaysIndex", "i" -> I32, ReadNone, Solo, DISPATCH, V6_3;
    DispatchRaysDimensions = 146, "dispatchRaysDimensions", "i" -> I32, ReadNone, Solo, DISPATCH, V6_3;
    WorldRayOrigin = 147, "worldRayOrigin", "f" -> F32, ReadNone, Solo, RAY, V6_3;
    WorldRayDirection = 148, "worldRayDirection", "f" -> F32, ReadNone, Solo, RAY, V6_3;
    ObjectRayOrigin = 149, "objectRayOrigin", "f" -> F32, ReadNone, Solo, HIT, V6_3;
    ObjectRayDirection = 150, "objectRayDirection", "f" -> F32, ReadNone, Solo, HIT, V6_3;
    ObjectToWorld = 151, "objectToWorld", "f" -> F32, ReadNone, Solo, HIT, V6_3;
    WorldToObject = 152, "worldToObject", "f" -> F32, ReadNone, Solo, HIT, V6_3;
    RayTMin = 153, "rayTMin", "f" -> F32, ReadNone, Solo, RAY, V6_3;
    RayTCurrent = 154, "rayTCurrent", "f" -> F32, ReadOnly, Solo, RAY, V6_3;
    IgnoreHit = 155, "ignoreHit", "" -> Void, NoReturn, Solo, ANY_HIT, V6_3;
    AcceptHitAndEndSearch = 156, "acceptHitAndEndSearch", "" -> Void, NoReturn, Solo, ANY_HIT, V6_3;
    TraceRay = 157, "traceRay", "u" -> Void, Writes, Solo, TRACE, V6_3;
    ReportHit = 158, "reportHit", "u" -> I1, Writes, Solo, INTERSECTION, V6_3;
    CallShader = 159, "callShader", "u" -> Void, Writes, Solo, CALL, V6_3;
    CreateHandleForLib = 160, "createHandleForLib", "u" -> Handle, ReadOnly, Solo, ANY, V6_3;
    PrimitiveIndex = 161, "primitiveIndex", "i" -> I32, ReadNone, Solo, HIT, V6_3;
    Dot2AddHalf = 162, "dot2AddHalf", "f" -> Overload, ReadNone, Solo, ANY, V6_4;
    Dot4AddI8Packed = 163, "dot4AddPacked", "i" -> I32, ReadNone, Solo, ANY, V6_4;
    Dot4AddU8Packed = 164, "dot4AddPacked", "i" -> I32, ReadNone, Solo, ANY, V6_4;
    WaveMatch = 165, "waveMatch", "hfdwil" -> FourI32, Writes, Wave, ANY, V6_5;
    WaveMultiPrefixOp = 166, "waveMultiPrefixOp", "hfdwil" -> Overload, Writes, Wave, ANY, V6_5;
    WaveMultiPrefixBitCount = 167, "waveMultiPrefixBitCount", "" -> I32, Writes, Wave, ANY, V6_5;
    SetMeshOutputCounts = 168, "setMeshOutputCounts", "" -> Void, Writes, Solo, MESH, V6_5;
    EmitIndices = 169, "emitIndices", "" -> Void, Writes, Solo, MESH, V6_5;
    GetMeshPayload = 170, "getMeshPayload", "u" -> Overload, ReadOnly, Solo, MESH, V6_5;
    StoreVertexOutput = 171, "storeVertexOutput", "hfwi" -> Void, Writes, Solo, MESH, V6_5;
    StorePrimitiveOutput = 172, "storePrimitiveOutput", "hfwi" -> Void, Writes, Solo, MESH, V6_5;
    DispatchMesh = 173, "dispatchMesh", "u" -> Void, Writes, Solo, AMPLIFICATION, V6_5;
    AllocateRayQuery = 178, "allocateRayQuery", "" -> I32, Writes, Solo, ANY, V6_5;
    QueryTraceRayInline = 179, "rayQuery_TraceRayInline", "" -> Void, Writes, Solo, ANY, V6_5;
    QueryProceed = 180, "rayQuery_Proceed", "b" -> I1, Writes, Solo, ANY, V6_5;
    QueryAbort = 181, "rayQuery_Abort", "" -> Void, Writes, Solo, ANY, V6_5;
    QueryCommitNonOpaqueTriangleHit = 182, "rayQuery_CommitNonOpaqueTriangleHit", "" -> Void, Writes, Solo, ANY, V6_5;
    QueryCommitProceduralPrimitiveHit = 183, "rayQuery_CommitProceduralPrimitiveHit", "" -> Void, Writes, Solo, ANY, V6_5;
    QueryCommittedStatus = 184, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateType = 185, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateObjectToWorld = 186, "rayQuery_StateMatrix", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateWorldToObject = 187, "rayQuery_StateMatrix", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedObjectToWorld = 188, "rayQuery_StateMatrix", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedWorldToObject = 189, "rayQuery_StateMatrix", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateProceduralPrimitiveNonOpaque = 190, "rayQuery_StateScalar", "b" -> I1, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateTriangleFrontFace = 191, "rayQuery_StateScalar", "b" -> I1, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedTriangleFrontFace = 192, "rayQuery_StateScalar", "b" -> I1, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateTriangleBarycentrics = 193, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedTriangleBarycentrics = 194, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryRayFlags = 195, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryWorldRayOrigin = 196, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryWorldRayDirection = 197, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryRayTMin = 198, "rayQuery_StateScalar", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateTriangleRayT = 199, "rayQuery_StateScalar", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedRayT = 200, "rayQuery_StateScalar", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateInstanceIndex = 201, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateInstanceID = 202, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateGeometryIndex = 203, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidatePrimitiveIndex = 204, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateObjectRayOrigin = 205, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCandidateObjectRayDirection = 206, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedInstanceIndex = 207, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedInstanceID = 208, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedGeometryIndex = 209, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedPrimitiveIndex = 210, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedObjectRayOrigin = 211, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedObjectRayDirection = 212, "rayQuery_StateVector", "f" -> F32, ReadOnly, Solo, ANY, V6_5;
    GeometryIndex = 213, "geometryIndex", "i" -> I32, ReadNone, Solo, HIT, V6_5;
    QueryCandidateInstanceContributionToHitGroupIndex = 214, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    QueryCommittedInstanceContributionToHitGroupIndex = 215, "rayQuery_StateScalar", "i" -> I32, ReadOnly, Solo, ANY, V6_5;
    AnnotateHandle = 216, "annotateHandle", "" -> Handle, ReadNone, Solo, ANY, V6_6;
    CreateHandleFromBinding = 217, "createHandleFromBinding", "" -> Handle, ReadNone, Solo, ANY, V6_6;
    CreateHandleFromHeap = 218, "createHandleFromHeap", "" -> Handle, ReadNone, Solo, ANY, V6_6;
    Unpack4x8 = 219, "unpack4x8", "wi" -> FourOverloads, ReadNone, Solo, ANY, V6_6;
    Pack4x8 = 220, "pack4x8", "wi" -> I32, ReadNone, Solo, ANY, V6_6;
    IsHelperLane = 221, "isHelperLane", "b" -> I1, ReadOnly, Solo, ANY, V6_6;
    QuadVote = 222, "quadVote", "b" -> I1, Writes, Wave, QUADS, V6_7;
    TextureGatherRaw = 223, "textureGatherRaw", "wil" -> Texel, ReadOnly, Solo, ANY, V6_7;
    SampleCmpLevel = 224, "sampleCmpLevel", "hf" -> Texel, ReadOnly, Solo, ANY, V6_7;
    TextureStoreSample = 225, "textureStoreSample", "hfwi" -> Void, Writes, Solo, ANY, V6_7;
    BarrierByMemoryType = 244, "barrierByMemoryType", "" -> Void, NoDuplicate, Solo, ANY, V6_8;
    BarrierByMemoryHandle = 245, "barrierByMemoryHandle", "" -> Void, NoDuplicate, Solo, ANY, V6_8;
    SampleCmpGrad = 254, "sampleCmpGrad", "hf" -> Texel, ReadOnly, Solo, ANY, V6_8;
    SampleCmpBias = 255, "sampleCmpBias", "hf" -> Texel, ReadOnly, Gradient, QUADS, V6_8;
    StartVertexLocation = 256, "startVertexLocation", "i" -> I32, ReadNone, Solo, VERTEX, V6_8;
    StartInstanceLocation = 257, "startInstanceLocation", "i" -> I32, ReadNone, Solo, VERTEX, V6_8;
}
