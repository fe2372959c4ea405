//! The names that Microsoft's validator gives its rules, misspellings included. Each one here is checked.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rule(Option<&'static str>);

impl Rule {
    /// For a fault that Microsoft has no name for.
    pub const UNNAMED: Self = Self(None);

    pub fn name(self) -> Option<&'static str> {
        self.0
    }
}

impl Sm {
    /// Its name is no identifier.
    pub const WIDE_RAW_ACCESS: Rule = Rule(Some("Sm.64bitRawBufferLoadStore"));
}

macro_rules! rules {
    ($($family:ident { $($name:ident)* })*) => {
        $(#[derive(Clone, Copy)]
        #[allow(clippy::enum_variant_names, reason = "the names are Microsoft's")]
        pub(crate) enum $family {
            $($name,)*
        }

        impl From<$family> for Rule {
            fn from(rule: $family) -> Self {
                Self(Some(match rule {
                    $($family::$name => concat!(stringify!($family), ".", stringify!($name)),)*
                }))
            }
        })*

        /// Every rule that a fault can name.
        pub fn names() -> impl Iterator<Item = &'static str> {
            [$($(concat!(stringify!($family), ".", stringify!($name)),)*)*].into_iter().chain(Sm::WIDE_RAW_ACCESS.0)
        }
    };
}

rules! {
    Bitcode {
        Valid
    }
    Container {
        ContentInvalid ContentMatches PartInvalid PartMatches PartMissing PartRepeated RootSignatureIncompatible
        UnusedItemInTable
    }
    Decl {
        AllocateRayQuery2FlagsAreConst AllocateRayQueryFlagsAreConst AllowOpacityMicromapsExpectedGivenForceOMM2State
        AttrStruct DxilFnExtern DxilNsReserved ExtraArgs FnAttribute FnFlattenParam FnIsCalled MultipleNodeInputs
        NodeLaunchInputType NotUsedExternal ParamStruct PayloadStruct ResourceInFnSig ShaderMissingArg ShaderReturnVoid
        UsedExternalFunction UsedInternal
    }
    Flow {
        DeadLoop FunctionCall NoRecursion Reducible
    }
    Instr {
        Allowed AtomicConst AtomicIntrinNonUAV AtomicOpNonGroupsharedOrRecord AttributeAtVertexNoInterpolation
        BarrierFlagInvalid BarrierModeForNonCS BarrierModeNoMemory BarrierModeUselessUGroup
        BarrierNonConstantFlagArgument BarrierRequiresNode BufferUpdateCounterOnResHasCounter BufferUpdateCounterOnUAV
        CBufferClassForCBufferHandle CBufferOutOfBound CallOload CannotPullPosition CheckAccessFullyMapped
        ConstAlignForRawBuf CoordinateCountForRawTypedBuf CoordinateCountForStructBuf EvalInterpolationMode ExtractValue
        FailToResloveTGSMPointer HandleNotFromCreateHandle IllegalDXILOpCode IllegalDXILOpFunction ImmBiasForSampleB
        InBoundsAccess MayReorderThreadUndefCoherenceHintParam MinPrecisionNotPrecise MinPrecisonBitCast
        MipLevelForGetDimension MipOnUAVLoad MissingSetMeshOutputCounts MultipleGetMeshPayload
        MultipleSetMeshOutputCounts NoGenericPtrAddrSpaceCast NoIDivByZero NoIndefiniteAcos NoIndefiniteAsin
        NoIndefiniteDsxy NoIndefiniteLog NoReadingUninitialized NoUDivByZero NodeRecordHandleUseAfterComplete
        NonDominatingDispatchMesh NonDominatingSetMeshOutputCounts NotOnceDispatchMesh OffsetOnUAVLoad Oload
        OnlyOneAllocConsume OpConst OpConstRange OperandRange ParamMultiple PtrBitCast ReorderCoherentRequiresSM69
        ResourceClassForLoad ResourceClassForSamplerGather ResourceClassForUAVStore ResourceCoordinateMiss
        ResourceCoordinateTooMany ResourceKindForBufferLoadStore ResourceKindForCalcLOD ResourceKindForGather
        ResourceKindForGetDim ResourceKindForSample ResourceKindForSampleC ResourceKindForTextureLoad
        ResourceKindForTextureStore ResourceKindForTraceRay ResourceMapToSingleEntry ResourceOffsetMiss
        ResourceOffsetTooMany ResourceUser SVConflictingLaunchMode SampleCompType SampleIndexForLoad2DMS
        SamplerModeForLOD SamplerModeForSample SamplerModeForSampleC SignatureOperationNotInEntry StructBitCast
        TextureOffset UndefHitObject UndefResultForGetDimension UndefinedValueForUAVStore WriteMaskForTypedUAVStore
        WriteMaskGapForUAV WriteMaskMatchValueForUAVStore
    }
    Meta {
        BarycentricsFloat3 BarycentricsInterpolation BarycentricsTwoPerspectives BranchFlatten ClipCullMaxComponents
        ClipCullMaxRows CoherenceNotOnAppendConsume ComputeWithNode ControlFlowHintNotOnControlFlow DenseResIDs
        DuplicateSysValue EntryFunction FlagsUsage ForceCaseOnSwitch GlcNotOnAppendConsume IntegerInterpMode
        InterpModeInOneRow InterpModeValid InvalidControlFlowHint Known MaxTessFactor NoEntryPropsForEntry
        NoSemanticOverlap Required SemaKindMatchesName SemaKindValid SemanticCompType SemanticIndexMax SemanticLen
        SemanticShouldBeAllocated SemanticShouldNotBeAllocated SignatureCompType SignatureDataWidth
        SignatureIllegalComponentOrder SignatureIndexConflict SignatureOutOfRange SignatureOverlap StructBufAlignment
        StructBufAlignmentOutOfBound SystemValueRows Target TessellatorOutputPrimitive TessellatorPartition TextureType
        Used ValidSamplerMode ValueRange VersionSupported WellFormed
    }
    Sm {
        AmplificationShaderPayloadSize AmplificationShaderPayloadSizeDeclared CBufferArrayOffsetAlignment
        CBufferElementOverflow CBufferOffsetOverlap CBufferSize CBufferTemplateTypeMustBeStruct CSNoSignatures
        CompletePosition ConstantInterpMode CounterOnlyOnStructBuf DSInputControlPointCountRange DomainLocationIdxOOB
        DxilVersion GSInstanceCountRange GSOutputVertexCountRange GSTotalOutputVertexDataRange GSValidInputPrimitive
        GSValidOutputPrimitiveTopology HSInputControlPointCountRange IncompatibleDerivInComputeShaderModel
        IncompatibleDerivLaunch IncompatibleRequiresGroup IncompatibleShaderModel IncompatibleStage
        IncompatibleThreadGroupDim InsideTessFactorSizeMatchDomain InvalidResourceCompType InvalidResourceKind
        InvalidSamplerFeedbackType InvalidTextureKindOnUAV IsSpecialFloat IsoLineOutputPrimitiveMismatch MaxMSSMSize
        MaxTGSMSize MaxTheadGroup MeshShaderInOutSize MeshShaderMaxPrimitiveCount MeshShaderMaxVertexCount
        MeshShaderOutputSize MeshShaderPayloadSize MeshShaderPayloadSizeDeclared MeshTotalSigRowCount
        MultiStreamMustBePoint Name NoInterpMode NoPSOutputIdx Opcode OpcodeInInvalidFunction Operand
        OutputControlPointCountRange PSConsistentInterp PSCoverageAndInnerCoverage PSMultipleDepthSemantic
        PSOutputSemantic PSTargetCol0 PSTargetIndexMatchesRow ROVOnlyInPS RayShaderPayloadSize RayShaderSignatures
        ResourceRangeOverlap SampleCountOnlyOn2DMS Semantic StreamIndexRange TGSMUnsupported TessFactorForDomain
        TessFactorSizeMatchDomain ThreadGroupChannelRange TriOutputPrimitiveMismatch UndefinedOutput ValidDomain
        ViewIDNeedsSlot WaveSizeAllZeroWhenUndefined WaveSizeExpectsOneParam WaveSizeMaxAndPreferredZeroWhenNoRange
        WaveSizeMaxGreaterThanMin WaveSizeNeedsConstantOperands WaveSizeNeedsSM66or67 WaveSizeOnComputeOrNode
        WaveSizePreferredInRange WaveSizeRangeExpectsThreeParams WaveSizeRangeNeedsSM68Plus WaveSizeTagDuplicate
        WaveSizeValue ZeroHSInputControlPointWithInput
    }
    Types {
        Defined I8 IntWidth NoMultiDim NoPtrToPtr NoVector
    }
}
