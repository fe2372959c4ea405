//! The `dx.op` operations by opcode, each with the form of its function.

use std::sync::LazyLock;

use dixel_spec::{
    ops::{Attribute, DxOp, Lanes, Overload},
    triple::{ShaderModel, Stage, Stages},
};

pub struct Operation {
    /// `None` for one that dixel itself never emits, which gets only the checks that this row allows.
    pub op: Option<DxOp>,
    pub name: &'static str,
    pub class: &'static str,
    /// The result, a space, then the parameters after the opcode, in the letters that [`form`] explains.
    pub form: &'static [u8],
    overloads: Vec<u8>,
    pub stages: Stages,
    pub first_model: ShaderModel,
    pub lanes: Lanes,
    pub never_returns: bool,
}

impl Operation {
    pub fn of(opcode: u64) -> Option<&'static Self> {
        static TABLE: LazyLock<Vec<Option<Operation>>> = LazyLock::new(table);
        TABLE.get(usize::try_from(opcode).ok()?)?.as_ref()
    }

    pub fn allows(&self, overload: Option<Overload>) -> bool {
        overload.map_or(self.overloads.is_empty(), |overload| self.overloads.contains(&(overload as u8)))
    }
}

/// Valid DXIL that `spec` has no row for: opcode, name, class and overloads.
const FOREIGN: [(usize, &str, &str, &str); 23] = [
    (11, "IsNormal", "isSpecialFloat", "hf"),
    (41, "IMul", "binaryWithTwoOuts", "i"),
    (42, "UMul", "binaryWithTwoOuts", "i"),
    (43, "UDiv", "binaryWithTwoOuts", "i"),
    (45, "USubb", "binaryWithCarryOrBorrow", "i"),
    (51, "Ibfe", "tertiary", "il"),
    (52, "Ubfe", "tertiary", "il"),
    (58, "CBufferLoad", "cbufferLoad", "hfdwil"),
    (99, "EmitThenCutStream", "emitThenCutStream", ""),
    (109, "CycleCounterLegacy", "cycleCounterLegacy", ""),
    (124, "BitcastI16toF16", "bitcastI16toF16", ""),
    (125, "BitcastF16toI16", "bitcastF16toI16", ""),
    (126, "BitcastI32toF32", "bitcastI32toF32", ""),
    (127, "BitcastF32toI32", "bitcastF32toI32", ""),
    (128, "BitcastI64toF64", "bitcastI64toF64", ""),
    (129, "BitcastF64toI64", "bitcastF64toI64", ""),
    (132, "LegacyDoubleToFloat", "legacyDoubleToFloat", ""),
    (133, "LegacyDoubleToSInt32", "legacyDoubleToSInt32", ""),
    (134, "LegacyDoubleToUInt32", "legacyDoubleToUInt32", ""),
    (174, "WriteSamplerFeedback", "writeSamplerFeedback", ""),
    (175, "WriteSamplerFeedbackBias", "writeSamplerFeedbackBias", ""),
    (176, "WriteSamplerFeedbackLevel", "writeSamplerFeedbackLevel", ""),
    (177, "WriteSamplerFeedbackGrad", "writeSamplerFeedbackGrad", ""),
];

fn table() -> Vec<Option<Operation>> {
    let mut table = Vec::new();
    table.resize_with(DxOp::ALL.iter().map(|op| op.info().opcode as usize + 1).max().unwrap_or(0), || None);
    for (opcode, name, class, overloads) in FOREIGN {
        let (stages, first_model) = match opcode {
            99 => (Stages::of(&[Stage::Geometry]), ShaderModel::V6_0),
            174 | 175 => (Stages::of(&[Stage::Library, Stage::Pixel]), ShaderModel::V6_5),
            176 | 177 => (Stages::ALL, ShaderModel::V6_5),
            _ => (Stages::ALL, ShaderModel::V6_0),
        };
        let (form, overloads, lanes) = (form(class).as_bytes(), overloads.into(), Lanes::Solo);
        table[opcode] = Some(Operation {
            op: None,
            name,
            class,
            form,
            overloads,
            stages,
            first_model,
            lanes,
            never_returns: false,
        });
    }
    for &op in DxOp::ALL {
        let info = op.info();
        table[info.opcode as usize] = Some(Operation {
            op: Some(op),
            name: info.name,
            class: info.class,
            form: if op == DxOp::WavePrefixBitCount { b"i b" } else { form(info.class).as_bytes() },
            overloads: info.overloads.iter().map(|overload| overload as u8).collect(),
            stages: info.stages,
            first_model: info.first_model,
            lanes: info.lanes,
            never_returns: info.attribute == Attribute::NoReturn,
        });
    }
    table
}

/// Scalars have the letters of [`Overload`], with `c` for i8 and `v` for void. `o` is the overload itself, `u` a pointer
/// to a struct and `s` a struct. Capitals are the structs of [`crate::shapes::Builtin`].
fn form(class: &str) -> &'static str {
    match class {
        "unary" | "waveReadLaneFirst" => "o o",
        "binary" => "o oo",
        "tertiary" => "o ooo",
        "quaternary" | "dot2" => "o oooo",
        "dot3" => "o oooooo",
        "dot4" => "o oooooooo",
        "unaryBits" => "i o",
        "isSpecialFloat" | "waveActiveAllEqual" => "b o",
        "binaryWithCarryOrBorrow" => "C oo",
        "binaryWithTwoOuts" => "W oo",
        "cycleCounterLegacy" => "W ",
        "dot2AddHalf" => "o ohhhh",
        "dot4AddPacked" => "i iii",
        "makeDouble" => "d ii",
        "splitDouble" => "S d",
        "unpack4x8" => "F ci",
        "pack4x8" => "i coooo",
        "bitcastI16toF16" => "h w",
        "bitcastF16toI16" => "w h",
        "bitcastI32toF32" | "legacyF16ToF32" => "f i",
        "bitcastF32toI32" | "legacyF32ToF16" => "i f",
        "bitcastI64toF64" => "d l",
        "bitcastF64toI64" => "l d",
        "legacyDoubleToFloat" => "f d",
        "legacyDoubleToSInt32" | "legacyDoubleToUInt32" => "i d",

        "loadInput" | "loadOutputControlPoint" | "evalSampleIndex" => "o iici",
        "loadPatchConstant" | "evalCentroid" => "o iic",
        "evalSnapped" => "o iicii",
        "attributeAtVertex" => "o iicc",
        "storeOutput" | "storePatchConstant" => "v iico",
        "storeVertexOutput" | "storePrimitiveOutput" => "v iicoi",
        "emitStream" | "cutStream" | "emitThenCutStream" => "v c",
        "discard" => "v b",
        "barrier" | "rayQuery_Abort" | "rayQuery_CommitNonOpaqueTriangleHit" => "v i",
        "barrierByMemoryType" | "setMeshOutputCounts" => "v ii",
        "barrierByMemoryHandle" => "v Hi",
        "emitIndices" => "v iiii",
        "getMeshPayload" => "u ",
        "dispatchMesh" => "v iiiu",
        "threadId" | "groupId" | "threadIdInGroup" | "allocateRayQuery" => "i i",
        "renderTargetGetSampleCount" | "waveGetLaneIndex" | "waveGetLaneCount" => "i ",
        "renderTargetGetSamplePosition" => "P i",
        "waveIsFirstLane" => "b ",

        "createHandle" => "H ciib",
        "createHandleForLib" => "H s",
        "createHandleFromBinding" => "H Bib",
        "createHandleFromHeap" => "H ibb",
        "annotateHandle" => "H HA",
        "cbufferLoad" => "o Hii",
        "cbufferLoadLegacy" => "R Hi",
        "bufferLoad" => "T Hii",
        "bufferStore" => "v Hiiooooc",
        "rawBufferLoad" => "T Hiici",
        "rawBufferStore" => "v Hiiooooci",
        "bufferUpdateCounter" => "i Hc",
        "checkAccessFullyMapped" | "rayQuery_Proceed" => "b i",
        "getDimensions" => "D Hi",
        "atomicBinOp" => "o Hiiiio",
        "atomicCompareExchange" => "o Hiiioo",
        "textureLoad" => "T Hiiiiiii",
        "textureStore" => "v Hiiiooooc",
        "textureStoreSample" => "v Hiiiooooci",
        "texture2DMSGetSamplePosition" => "P Hi",
        "sample" | "sampleLevel" | "sampleCmpLevelZero" | "textureGatherCmp" => "T HHffffiiif",
        "sampleBias" | "sampleCmp" | "sampleCmpLevel" => "T HHffffiiiff",
        "sampleCmpBias" => "T HHffffiiifff",
        "sampleGrad" => "T HHffffiiifffffff",
        "sampleCmpGrad" => "T HHffffiiiffffffff",
        "textureGather" => "T HHffffiii",
        "textureGatherRaw" => "T HHffffii",
        "calculateLOD" => "f HHfffb",
        "writeSamplerFeedback" | "writeSamplerFeedbackLevel" => "v HHHfffff",
        "writeSamplerFeedbackBias" => "v HHHffffff",
        "writeSamplerFeedbackGrad" => "v HHHfffffffffff",

        "waveAnyTrue" | "waveAllTrue" => "b b",
        "waveAllOp" => "i b",
        "waveActiveBallot" => "Q b",
        "waveMatch" => "Q o",
        "waveReadLaneAt" | "quadReadLaneAt" => "o oi",
        "waveActiveOp" | "wavePrefixOp" => "o occ",
        "waveActiveBit" | "quadOp" => "o oc",
        "waveMultiPrefixOp" => "o oiiiicc",
        "waveMultiPrefixBitCount" => "i biiii",
        "quadVote" => "b bc",

        "domainLocation" | "dispatchRaysIndex" | "dispatchRaysDimensions" => "o c",
        "worldRayOrigin" | "worldRayDirection" | "objectRayOrigin" | "objectRayDirection" => "o c",
        "objectToWorld" | "worldToObject" | "rayQuery_StateVector" => "o ic",
        "rayQuery_StateScalar" => "o i",
        "rayQuery_StateMatrix" => "o iic",
        "rayQuery_CommitProceduralPrimitiveHit" => "v if",
        "rayQuery_TraceRayInline" => "v iHiiffffffff",
        "ignoreHit" | "acceptHitAndEndSearch" => "v ",
        "traceRay" => "v Hiiiiiffffffffu",
        "reportHit" => "b fiu",
        "callShader" => "v iu",
        // The rest each read one system value.
        _ => "o ",
    }
}
