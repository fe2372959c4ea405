//! The functions that operations are calls of: the name, the operands and the result of each.
//!
//! Every function takes the opcode first. Positions here count the arguments that follow it.

use std::ops::Range;

use crate::names::{Lists, Names, item_count};

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    /// The scalar or vector that the function is overloaded on.
    Overload,
    /// The struct that it is overloaded on.
    Struct,
    /// A pointer to the struct that it is overloaded on.
    Pointer,
    Handle,
    /// The first and last register, the space and the class of a resource.
    Binding,
    /// The two words that describe a handle's resource.
    Properties,
    /// Sixteen bytes of a constant buffer.
    ConstantRow,
    /// Four values and a residency status.
    Texel,
    Dimensions,
    SamplePosition,
    SumAndCarry,
    SplitDouble,
    TwoI32,
    FourI32,
    FourOverloads,
    /// A scalar of the vector that the function is overloaded on.
    Element,
    /// The overload, be it a scalar or a vector, and a residency status.
    Loaded,
    HitObject,
    /// The handle of a node's output.
    NodeHandle,
    /// The handle of a node's input or output records.
    RecordHandle,
    /// The flags and the record size of a node's output.
    NodeInfo,
    /// The same two words, of records.
    RecordInfo,
    /// A pointer into the address space of records, to the struct that the function is overloaded on.
    RecordPointer,
}

/// What an operand is for. Operands in a row can share a name, as the coordinates of a texel do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// What is computed with, or stored.
    Value,
    Accumulator,
    Condition,
    /// Which of several things the operation does.
    Mode,
    IsUnsigned,
    Lane,
    LaneMask,

    // Signatures, system values and stages.
    Element,
    Row,
    Column,
    Vertex,
    Primitive,
    Stream,
    Count,
    Payload,
    Memory,
    Semantics,

    // Making handles.
    Class,
    RangeId,
    Binding,
    Register,
    Symbol,
    IsSamplerHeap,
    IsNonUniform,
    Properties,

    // Using handles.
    /// The handle of the resource that is accessed.
    Resource,
    Sampler,
    SampledTexture,
    /// An element of a buffer or a heap, or a byte of a raw buffer.
    Index,
    /// A byte of a structured buffer's element, or of a constant buffer.
    ByteOffset,
    Mask,
    Alignment,
    Step,
    /// What a comparison is made with.
    Reference,
    Coordinate,
    /// In texels. Before model 6.7 it must be a constant from -8 to 7.
    Offset,
    /// In texels, or in sixteenths of a pixel. It may be computed.
    FreeOffset,
    /// A mip level or, in a load from a multisampled texture, a sample.
    Level,
    Sample,
    Bias,
    GradientX,
    GradientY,
    /// The least mip level that may be sampled.
    Clamp,
    IsClamped,
    Channel,

    // Ray tracing.
    Query,
    RayFlags,
    InstanceMask,
    HitGroupOffset,
    HitGroupStride,
    Shader,
    Origin,
    MinDistance,
    Direction,
    Distance,
    HitKind,
    QueryFlags,
    HitObject,
    Hint,
    HintBits,

    // Work graphs.
    /// The handle of an output, or of records.
    Node,
    IsPerThread,
}

/// A run of operands with one name and type.
#[derive(Clone, Copy, Debug)]
struct Group {
    name: Operand,
    ty: Type,
    count: u8,
}

struct Signature {
    /// A bit for each name among the operands, since most questions are about one that is not.
    names: [u8; 16],
    returns: Type,
}

impl Class {
    pub fn returns(self) -> Type {
        self.signature().returns
    }

    /// The name and type of each argument, in order.
    pub fn operands(self) -> impl Iterator<Item = (Operand, Type)> {
        self.groups().iter().flat_map(|group| std::iter::repeat_n((group.name, group.ty), group.count.into()))
    }

    /// The positions of the arguments with this name. The range is empty if there are none.
    #[inline]
    pub fn positions(self, name: Operand) -> Range<usize> {
        if self.signature().names[name as usize / 8] >> (name as u8 % 8) & 1 == 0 {
            return 0..0;
        }
        let mut start = 0;
        for group in self.groups() {
            let end = start + usize::from(group.count);
            if group.name == name {
                return start..end;
            }
            start = end;
        }
        0..0
    }
}

macro_rules! classes {
    (@count) => { 1 };
    (@count $count:literal) => { $count };
    ($($class:ident $name:literal ($($operand:ident $([$count:literal])?: $ty:ident),*) -> $returns:ident;)*) => {
        /// A function that one or more operations are calls of.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Class {
            $($class,)*
        }

        impl Class {
            const ALL: &[Self] = &[$(Self::$class),*];

            /// The function is `dx.op.NAME`, then `.OVERLOAD` if the operation has overloads.
            pub fn name(self) -> &'static str {
                static NAMES: Names<{ Class::ALL.len() }> = Names::new(concat!($($name, "\n"),*));
                NAMES.get(self as usize)
            }

            #[inline]
            fn groups(self) -> &'static [Group] {
                const EACH: [&[Group]; Class::ALL.len()] = [$(&[$(
                    Group { name: Operand::$operand, ty: Type::$ty, count: classes!(@count $($count)?) }
                ),*]),*];
                static GROUPS: Lists<Group, { EACH.len() }, { item_count(&EACH) }> =
                    Lists::new(&EACH, Group { name: Operand::Value, ty: Type::Void, count: 0 });
                GROUPS.get(self as usize)
            }

            #[inline]
            fn signature(self) -> &'static Signature {
                static TABLE: [Signature; Class::ALL.len()] = [$(Signature {
                    names: u128::to_le_bytes(0 $(| 1 << Operand::$operand as u8)*),
                    returns: Type::$returns,
                }),*];
                &TABLE[self as usize]
            }
        }
    };
}

classes! {
    // Arithmetic.
    Unary "unary" (Value: Overload) -> Overload;
    UnaryBits "unaryBits" (Value: Overload) -> I32;
    IsSpecialFloat "isSpecialFloat" (Value: Overload) -> I1;
    Binary "binary" (Value[2]: Overload) -> Overload;
    BinaryWithCarryOrBorrow "binaryWithCarryOrBorrow" (Value[2]: Overload) -> SumAndCarry;
    BinaryWithTwoOuts "binaryWithTwoOuts" (Value[2]: Overload) -> TwoI32;
    Tertiary "tertiary" (Value[3]: Overload) -> Overload;
    Quaternary "quaternary" (Value[4]: Overload) -> Overload;
    Dot2 "dot2" (Value[4]: Overload) -> Overload;
    Dot3 "dot3" (Value[6]: Overload) -> Overload;
    Dot4 "dot4" (Value[8]: Overload) -> Overload;
    Dot2AddHalf "dot2AddHalf" (Accumulator: Overload, Value[4]: F16) -> Overload;
    Dot4AddPacked "dot4AddPacked" (Accumulator: I32, Value[2]: I32) -> I32;
    Dot "dot" (Value[2]: Overload) -> Element;
    VectorReduce "vectorReduce" (Value: Overload) -> Element;

    // Conversions.
    MakeDouble "makeDouble" (Value[2]: I32) -> F64;
    SplitDouble "splitDouble" (Value: F64) -> SplitDouble;
    Pack4x8 "pack4x8" (Mode: I8, Value[4]: Overload) -> I32;
    Unpack4x8 "unpack4x8" (Mode: I8, Value: I32) -> FourOverloads;
    BitcastI16toF16 "bitcastI16toF16" (Value: I16) -> F16;
    BitcastF16toI16 "bitcastF16toI16" (Value: F16) -> I16;
    BitcastI32toF32 "bitcastI32toF32" (Value: I32) -> F32;
    BitcastF32toI32 "bitcastF32toI32" (Value: F32) -> I32;
    BitcastI64toF64 "bitcastI64toF64" (Value: I64) -> F64;
    BitcastF64toI64 "bitcastF64toI64" (Value: F64) -> I64;
    LegacyF32ToF16 "legacyF32ToF16" (Value: F32) -> I32;
    LegacyF16ToF32 "legacyF16ToF32" (Value: I32) -> F32;
    LegacyDoubleToFloat "legacyDoubleToFloat" (Value: F64) -> F32;
    LegacyDoubleToSInt32 "legacyDoubleToSInt32" (Value: F64) -> I32;
    LegacyDoubleToUInt32 "legacyDoubleToUInt32" (Value: F64) -> I32;

    // Signatures.
    LoadInput "loadInput" (Element: I32, Row: I32, Column: I8, Vertex: I32) -> Overload;
    LoadOutputControlPoint "loadOutputControlPoint" (Element: I32, Row: I32, Column: I8, Vertex: I32) -> Overload;
    LoadPatchConstant "loadPatchConstant" (Element: I32, Row: I32, Column: I8) -> Overload;
    EvalCentroid "evalCentroid" (Element: I32, Row: I32, Column: I8) -> Overload;
    EvalSampleIndex "evalSampleIndex" (Element: I32, Row: I32, Column: I8, Sample: I32) -> Overload;
    EvalSnapped "evalSnapped" (Element: I32, Row: I32, Column: I8, FreeOffset[2]: I32) -> Overload;
    AttributeAtVertex "attributeAtVertex" (Element: I32, Row: I32, Column: I8, Vertex: I8) -> Overload;
    StoreOutput "storeOutput" (Element: I32, Row: I32, Column: I8, Value: Overload) -> Void;
    StorePatchConstant "storePatchConstant" (Element: I32, Row: I32, Column: I8, Value: Overload) -> Void;
    StoreVertexOutput "storeVertexOutput" (Element: I32, Row: I32, Column: I8, Value: Overload, Vertex: I32) -> Void;
    StorePrimitiveOutput "storePrimitiveOutput"
        (Element: I32, Row: I32, Column: I8, Value: Overload, Primitive: I32) -> Void;

    // System values.
    ThreadId "threadId" (Column: I32) -> I32;
    GroupId "groupId" (Column: I32) -> I32;
    ThreadIdInGroup "threadIdInGroup" (Column: I32) -> I32;
    FlattenedThreadIdInGroup "flattenedThreadIdInGroup" () -> I32;
    SampleIndex "sampleIndex" () -> I32;
    Coverage "coverage" () -> I32;
    InnerCoverage "innerCoverage" () -> I32;
    IsHelperLane "isHelperLane" () -> I1;
    RenderTargetGetSampleCount "renderTargetGetSampleCount" () -> I32;
    RenderTargetGetSamplePosition "renderTargetGetSamplePosition" (Sample: I32) -> SamplePosition;
    GSInstanceID "gsInstanceID" () -> I32;
    DomainLocation "domainLocation" (Column: I8) -> F32;
    OutputControlPointID "outputControlPointID" () -> I32;
    PrimitiveID "primitiveID" () -> I32;
    ViewID "viewID" () -> I32;
    StartVertexLocation "startVertexLocation" () -> I32;
    StartInstanceLocation "startInstanceLocation" () -> I32;
    CycleCounterLegacy "cycleCounterLegacy" () -> TwoI32;

    // What single stages do.
    Discard "discard" (Condition: I1) -> Void;
    EmitStream "emitStream" (Stream: I8) -> Void;
    CutStream "cutStream" (Stream: I8) -> Void;
    EmitThenCutStream "emitThenCutStream" (Stream: I8) -> Void;
    SetMeshOutputCounts "setMeshOutputCounts" (Count[2]: I32) -> Void;
    EmitIndices "emitIndices" (Primitive: I32, Vertex[3]: I32) -> Void;
    GetMeshPayload "getMeshPayload" () -> Pointer;
    DispatchMesh "dispatchMesh" (Count[3]: I32, Payload: Pointer) -> Void;

    // Barriers.
    Barrier "barrier" (Mode: I32) -> Void;
    BarrierByMemoryType "barrierByMemoryType" (Memory: I32, Semantics: I32) -> Void;
    BarrierByMemoryHandle "barrierByMemoryHandle" (Resource: Handle, Semantics: I32) -> Void;
    BarrierByNodeRecordHandle "barrierByNodeRecordHandle" (Node: RecordHandle, Semantics: I32) -> Void;

    // Handles.
    CreateHandle "createHandle" (Class: I8, RangeId: I32, Register: I32, IsNonUniform: I1) -> Handle;
    CreateHandleFromBinding "createHandleFromBinding" (Binding: Binding, Register: I32, IsNonUniform: I1) -> Handle;
    CreateHandleFromHeap "createHandleFromHeap" (Index: I32, IsSamplerHeap: I1, IsNonUniform: I1) -> Handle;
    CreateHandleForLib "createHandleForLib" (Symbol: Struct) -> Handle;
    AnnotateHandle "annotateHandle" (Resource: Handle, Properties: Properties) -> Handle;

    // Buffers.
    CBufferLoad "cbufferLoad" (Resource: Handle, ByteOffset: I32, Alignment: I32) -> Overload;
    CBufferLoadLegacy "cbufferLoadLegacy" (Resource: Handle, Row: I32) -> ConstantRow;
    BufferLoad "bufferLoad" (Resource: Handle, Index: I32, ByteOffset: I32) -> Texel;
    BufferStore "bufferStore" (Resource: Handle, Index: I32, ByteOffset: I32, Value[4]: Overload, Mask: I8) -> Void;
    RawBufferLoad "rawBufferLoad" (Resource: Handle, Index: I32, ByteOffset: I32, Mask: I8, Alignment: I32) -> Texel;
    RawBufferStore "rawBufferStore"
        (Resource: Handle, Index: I32, ByteOffset: I32, Value[4]: Overload, Mask: I8, Alignment: I32) -> Void;
    RawBufferVectorLoad "rawBufferVectorLoad" (Resource: Handle, Index: I32, ByteOffset: I32, Alignment: I32) -> Loaded;
    RawBufferVectorStore "rawBufferVectorStore"
        (Resource: Handle, Index: I32, ByteOffset: I32, Value: Overload, Alignment: I32) -> Void;
    BufferUpdateCounter "bufferUpdateCounter" (Resource: Handle, Step: I8) -> I32;
    AtomicBinOp "atomicBinOp" (Resource: Handle, Mode: I32, Coordinate[3]: I32, Value: Overload) -> Overload;
    AtomicCompareExchange "atomicCompareExchange"
        (Resource: Handle, Coordinate[3]: I32, Reference: Overload, Value: Overload) -> Overload;

    // Textures.
    GetDimensions "getDimensions" (Resource: Handle, Level: I32) -> Dimensions;
    Texture2DMSGetSamplePosition "texture2DMSGetSamplePosition" (Resource: Handle, Sample: I32) -> SamplePosition;
    CheckAccessFullyMapped "checkAccessFullyMapped" (Value: I32) -> I1;
    TextureLoad "textureLoad" (Resource: Handle, Level: I32, Coordinate[3]: I32, Offset[3]: I32) -> Texel;
    TextureStore "textureStore" (Resource: Handle, Coordinate[3]: I32, Value[4]: Overload, Mask: I8) -> Void;
    TextureStoreSample "textureStoreSample"
        (Resource: Handle, Coordinate[3]: I32, Value[4]: Overload, Mask: I8, Sample: I32) -> Void;

    // Sampling.
    Sample "sample" (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Clamp: F32) -> Texel;
    SampleBias "sampleBias"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Bias: F32, Clamp: F32) -> Texel;
    SampleLevel "sampleLevel"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Level: F32) -> Texel;
    SampleGrad "sampleGrad"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32,
         GradientX[3]: F32, GradientY[3]: F32, Clamp: F32) -> Texel;
    SampleCmp "sampleCmp"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Reference: F32, Clamp: F32) -> Texel;
    SampleCmpBias "sampleCmpBias"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Reference: F32,
         Bias: F32, Clamp: F32) -> Texel;
    SampleCmpLevel "sampleCmpLevel"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Reference: F32, Level: F32) -> Texel;
    SampleCmpLevelZero "sampleCmpLevelZero"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Reference: F32) -> Texel;
    SampleCmpGrad "sampleCmpGrad"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, Offset[3]: I32, Reference: F32,
         GradientX[3]: F32, GradientY[3]: F32, Clamp: F32) -> Texel;
    TextureGather "textureGather"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, FreeOffset[2]: I32, Channel: I32) -> Texel;
    TextureGatherCmp "textureGatherCmp"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, FreeOffset[2]: I32, Channel: I32,
         Reference: F32) -> Texel;
    TextureGatherRaw "textureGatherRaw"
        (Resource: Handle, Sampler: Handle, Coordinate[4]: F32, FreeOffset[2]: I32) -> Texel;
    CalculateLOD "calculateLOD" (Resource: Handle, Sampler: Handle, Coordinate[3]: F32, IsClamped: I1) -> F32;
    WriteSamplerFeedback "writeSamplerFeedback"
        (Resource: Handle, SampledTexture: Handle, Sampler: Handle, Coordinate[4]: F32, Clamp: F32) -> Void;
    WriteSamplerFeedbackBias "writeSamplerFeedbackBias"
        (Resource: Handle, SampledTexture: Handle, Sampler: Handle, Coordinate[4]: F32, Bias: F32, Clamp: F32) -> Void;
    WriteSamplerFeedbackLevel "writeSamplerFeedbackLevel"
        (Resource: Handle, SampledTexture: Handle, Sampler: Handle, Coordinate[4]: F32, Level: F32) -> Void;
    WriteSamplerFeedbackGrad "writeSamplerFeedbackGrad"
        (Resource: Handle, SampledTexture: Handle, Sampler: Handle, Coordinate[4]: F32,
         GradientX[3]: F32, GradientY[3]: F32, Clamp: F32) -> Void;

    // Waves and quads.
    WaveIsFirstLane "waveIsFirstLane" () -> I1;
    WaveGetLaneIndex "waveGetLaneIndex" () -> I32;
    WaveGetLaneCount "waveGetLaneCount" () -> I32;
    WaveAnyTrue "waveAnyTrue" (Condition: I1) -> I1;
    WaveAllTrue "waveAllTrue" (Condition: I1) -> I1;
    WaveActiveAllEqual "waveActiveAllEqual" (Value: Overload) -> I1;
    WaveActiveBallot "waveActiveBallot" (Condition: I1) -> FourI32;
    WaveReadLaneAt "waveReadLaneAt" (Value: Overload, Lane: I32) -> Overload;
    WaveReadLaneFirst "waveReadLaneFirst" (Value: Overload) -> Overload;
    WaveActiveOp "waveActiveOp" (Value: Overload, Mode: I8, IsUnsigned: I8) -> Overload;
    WaveActiveBit "waveActiveBit" (Value: Overload, Mode: I8) -> Overload;
    WaveAllOp "waveAllOp" (Condition: I1) -> I32;
    WavePrefixOp "wavePrefixOp" (Value: Overload, Mode: I8, IsUnsigned: I8) -> Overload;
    // It has the name of the one before, and no overload.
    WavePrefixBitCount "wavePrefixOp" (Condition: I1) -> I32;
    WaveMatch "waveMatch" (Value: Overload) -> FourI32;
    WaveMultiPrefixOp "waveMultiPrefixOp" (Value: Overload, LaneMask[4]: I32, Mode: I8, IsUnsigned: I8) -> Overload;
    WaveMultiPrefixBitCount "waveMultiPrefixBitCount" (Condition: I1, LaneMask[4]: I32) -> I32;
    QuadReadLaneAt "quadReadLaneAt" (Value: Overload, Lane: I32) -> Overload;
    QuadOp "quadOp" (Value: Overload, Mode: I8) -> Overload;
    QuadVote "quadVote" (Condition: I1, Mode: I8) -> I1;

    // The stages of ray tracing.
    TraceRay "traceRay"
        (Resource: Handle, RayFlags: I32, InstanceMask: I32, HitGroupOffset: I32, HitGroupStride: I32, Shader: I32,
         Origin[3]: F32, MinDistance: F32, Direction[3]: F32, Distance: F32, Payload: Pointer) -> Void;
    ReportHit "reportHit" (Distance: F32, HitKind: I32, Payload: Pointer) -> I1;
    CallShader "callShader" (Shader: I32, Payload: Pointer) -> Void;
    IgnoreHit "ignoreHit" () -> Void;
    AcceptHitAndEndSearch "acceptHitAndEndSearch" () -> Void;
    InstanceID "instanceID" () -> I32;
    InstanceIndex "instanceIndex" () -> I32;
    GeometryIndex "geometryIndex" () -> I32;
    PrimitiveIndex "primitiveIndex" () -> I32;
    HitKind "hitKind" () -> I32;
    RayFlags "rayFlags" () -> I32;
    RayTMin "rayTMin" () -> F32;
    RayTCurrent "rayTCurrent" () -> F32;
    DispatchRaysIndex "dispatchRaysIndex" (Column: I8) -> I32;
    DispatchRaysDimensions "dispatchRaysDimensions" (Column: I8) -> I32;
    WorldRayOrigin "worldRayOrigin" (Column: I8) -> F32;
    WorldRayDirection "worldRayDirection" (Column: I8) -> F32;
    ObjectRayOrigin "objectRayOrigin" (Column: I8) -> F32;
    ObjectRayDirection "objectRayDirection" (Column: I8) -> F32;
    ObjectToWorld "objectToWorld" (Row: I32, Column: I8) -> F32;
    WorldToObject "worldToObject" (Row: I32, Column: I8) -> F32;

    // Ray queries.
    AllocateRayQuery "allocateRayQuery" (RayFlags: I32) -> I32;
    AllocateRayQuery2 "allocateRayQuery2" (RayFlags: I32, QueryFlags: I32) -> I32;
    QueryTraceRayInline "rayQuery_TraceRayInline"
        (Query: I32, Resource: Handle, RayFlags: I32, InstanceMask: I32,
         Origin[3]: F32, MinDistance: F32, Direction[3]: F32, Distance: F32) -> Void;
    QueryProceed "rayQuery_Proceed" (Query: I32) -> I1;
    QueryAbort "rayQuery_Abort" (Query: I32) -> Void;
    QueryCommitNonOpaqueTriangleHit "rayQuery_CommitNonOpaqueTriangleHit" (Query: I32) -> Void;
    QueryCommitProceduralPrimitiveHit "rayQuery_CommitProceduralPrimitiveHit" (Query: I32, Distance: F32) -> Void;
    QueryStateScalar "rayQuery_StateScalar" (Query: I32) -> Overload;
    QueryStateVector "rayQuery_StateVector" (Query: I32, Column: I8) -> Overload;
    QueryStateMatrix "rayQuery_StateMatrix" (Query: I32, Row: I32, Column: I8) -> Overload;

    // Hit objects.
    HitTraceRay "hitObject_TraceRay"
        (Resource: Handle, RayFlags: I32, InstanceMask: I32, HitGroupOffset: I32, HitGroupStride: I32, Shader: I32,
         Origin[3]: F32, MinDistance: F32, Direction[3]: F32, Distance: F32, Payload: Pointer) -> HitObject;
    HitFromRayQuery "hitObject_FromRayQuery" (Query: I32) -> HitObject;
    HitFromRayQueryWithAttrs "hitObject_FromRayQueryWithAttrs" (Query: I32, HitKind: I32, Payload: Pointer) -> HitObject;
    HitMakeMiss "hitObject_MakeMiss"
        (RayFlags: I32, Shader: I32, Origin[3]: F32, MinDistance: F32, Direction[3]: F32, Distance: F32) -> HitObject;
    HitMakeNop "hitObject_MakeNop" () -> HitObject;
    HitInvoke "hitObject_Invoke" (HitObject: HitObject, Payload: Pointer) -> Void;
    MaybeReorderThread "maybeReorderThread" (HitObject: HitObject, Hint: I32, HintBits: I32) -> Void;
    HitStateScalar "hitObject_StateScalar" (HitObject: HitObject) -> Overload;
    HitStateVector "hitObject_StateVector" (HitObject: HitObject, Column: I32) -> Overload;
    HitStateMatrix "hitObject_StateMatrix" (HitObject: HitObject, Row: I32, Column: I32) -> Overload;
    HitSetShaderTableIndex "hitObject_SetShaderTableIndex" (HitObject: HitObject, Shader: I32) -> HitObject;
    HitLoadLocalRootTableConstant "hitObject_LoadLocalRootTableConstant" (HitObject: HitObject, ByteOffset: I32) -> I32;
    HitAttributes "hitObject_Attributes" (HitObject: HitObject, Payload: Pointer) -> Void;

    // Work graphs. `Element` is a position among the node's inputs or outputs.
    CreateNodeInputRecordHandle "createNodeInputRecordHandle" (Element: I32) -> RecordHandle;
    CreateNodeOutputHandle "createNodeOutputHandle" (Element: I32) -> NodeHandle;
    IndexNodeHandle "indexNodeHandle" (Node: NodeHandle, Index: I32) -> NodeHandle;
    AnnotateNodeHandle "annotateNodeHandle" (Node: NodeHandle, Properties: NodeInfo) -> NodeHandle;
    AnnotateNodeRecordHandle "annotateNodeRecordHandle" (Node: RecordHandle, Properties: RecordInfo) -> RecordHandle;
    AllocateNodeOutputRecords "allocateNodeOutputRecords" (Node: NodeHandle, Count: I32, IsPerThread: I1) -> RecordHandle;
    GetNodeRecordPtr "getNodeRecordPtr" (Node: RecordHandle, Index: I32) -> RecordPointer;
    IncrementOutputCount "incrementOutputCount" (Node: NodeHandle, Count: I32, IsPerThread: I1) -> Void;
    OutputComplete "outputComplete" (Node: RecordHandle) -> Void;
    GetInputRecordCount "getInputRecordCount" (Node: RecordHandle) -> I32;
    FinishedCrossGroupSharing "finishedCrossGroupSharing" (Node: RecordHandle) -> I1;
    NodeOutputIsValid "nodeOutputIsValid" (Node: NodeHandle) -> I1;
    GetRemainingRecursionLevels "getRemainingRecursionLevels" () -> I32;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_follow_the_counts() {
        assert_eq!(Class::SampleGrad.positions(Operand::Offset), 6..9);
        assert_eq!(Class::SampleGrad.positions(Operand::Clamp), 15..16);
        assert!(Class::SampleLevel.positions(Operand::Clamp).is_empty());
    }

    #[test]
    fn a_name_finds_every_operand_that_has_it() {
        for &class in Class::ALL {
            for (position, (name, _)) in class.operands().enumerate() {
                assert!(class.positions(name).contains(&position), "{class:?} has two runs of {name:?}");
            }
        }
    }
}
