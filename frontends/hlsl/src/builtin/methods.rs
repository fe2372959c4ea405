//! The methods of the built-in types.

use dixel_ir::op::Op;
use dixel_spec::{
    node::IoKind,
    resource::ResourceKind::{self, *},
};

use super::{
    Action, Parameter,
    Parameter::{In, Out},
    Signature,
    functions::{FLOAT3X4, FLOAT4X3},
    intrinsic,
};
use crate::types::{Access, Family, Object, ObjectKind, Scalar, Ty};

/// How sampling chooses a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Implicit,
    Biased,
    Given,
    Zero,
    Gradients,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Sample {
        level: Level,
        compares: bool,
    },
    Gather {
        channel: u8,
        compares: bool,
    },
    GatherRaw,
    WriteFeedback(Level),
    LevelOfDetail {
        is_clamped: bool,
    },
    Dimensions,
    SamplePosition,
    LoadTexel,
    LoadAttachment,
    /// From a raw or structured buffer.
    Load,
    Store,
    Atomic(Op),
    Append,
    Consume,
    /// An operation of the IR on the object and the arguments.
    Op(Op),
    Transposed(Op),
    TraceInline,
    Emit,
    EndStrip,
    HitAttributes,
    SetShaderIndex,
    /// A node's `Get`, which the checker turns into an index.
    Record,
    /// It gives records of this kind.
    Allocate(IoKind),
}

/// What decides the form of a method, beyond its name.
#[derive(Clone, Copy)]
struct Call {
    element: Ty,
    /// The scalar of a texel.
    scalar: Scalar,
    count: usize,
    /// The type in `Load<T>`, or else that of the second argument.
    operand: Option<Ty>,
}

fn form(method: Method, required: &[Parameter], optional: &[Parameter], result: Ty) -> Option<(Method, Signature)> {
    Some((
        method,
        Signature { parameters: required.iter().chain(optional).copied().collect(), optional: optional.len(), result },
    ))
}

fn several(scalar: Scalar, count: u32) -> Ty {
    if count == 1 { Ty::scalar(scalar) } else { Ty::vector(scalar, count) }
}

const UINT: Parameter = In(Ty::UINT);
const FLOAT: Parameter = In(Ty::FLOAT);
const UINT_OUT: Parameter = Out(Ty::UINT);
const FLOAT3: Ty = Ty::vector(Scalar::Float, 3);

/// `texel` is the scalar of the object's element, and `count` the number of arguments. `operand` is the type given to
/// a raw buffer's `Load` or `Store`, or else that of the second argument.
pub fn method(
    object: Object,
    texel: Scalar,
    name: &str,
    count: usize,
    operand: Option<Ty>,
) -> Option<(Method, Signature)> {
    let call = Call { element: object.element, scalar: texel, count, operand };
    match (object.kind, name) {
        (ObjectKind::Resource(Family { kind, access: Access::Attachment }), _) => {
            let sample = &[In(Ty::INT)][..kind.is_multisampled().into()];
            form(Method::LoadAttachment, sample, &[], call.element).filter(|_| name == "SubpassLoad")
        }
        (ObjectKind::Resource(family), "GetDimensions") => dimensions(family, count),
        (ObjectKind::Resource(family), _) if family.kind.is_typed() => texture(family, name, call),
        (ObjectKind::Resource(family @ Family { kind: RawBuffer, .. }), _) => raw(family, name, call),
        (ObjectKind::Resource(Family { kind: StructuredBuffer, access }), _) => structured(access, name, call.element),
        (ObjectKind::Stream(_), "Append") => form(Method::Emit, &[In(call.element)], &[], Ty::Void),
        (ObjectKind::Stream(_), "RestartStrip") => form(Method::EndStrip, &[], &[], Ty::Void),
        (ObjectKind::Resource(family), _) if family.kind.is_feedback() => feedback(family.kind, name),
        (ObjectKind::RayQuery, _) => query(name),
        (ObjectKind::HitObject, _) => hit_object(name),
        (ObjectKind::Node(kind), _) => node(kind, name),
        _ => None,
    }
}

fn dimensions(family: Family, count: usize) -> Option<(Method, Signature)> {
    let extents = (family.kind.coordinates() - u32::from(family.kind.is_cube())) as usize;
    let parameters = match family.kind {
        kind if kind > StructuredBuffer => return None,
        kind if kind == StructuredBuffer || kind.is_multisampled() => vec![UINT_OUT; extents + 1],
        _ if family.has_levels() && count > extents => [vec![UINT], vec![UINT_OUT; extents + 1]].concat(),
        _ => vec![UINT_OUT; extents],
    };
    form(Method::Dimensions, &parameters, &[], Ty::Void)
}

fn offset(kind: ResourceKind) -> Parameter {
    In(several(Scalar::Int, kind.dimensions()))
}

fn texture(family: Family, name: &str, call: Call) -> Option<(Method, Signature)> {
    let kind = family.kind;
    let address = In(several(Scalar::Int, kind.coordinates() + u32::from(family.has_levels())));
    let direction = In(several(Scalar::Float, kind.dimensions()));
    let level = |is_clamped| {
        form(Method::LevelOfDetail { is_clamped }, &[Parameter::Sampler { compares: None }, direction], &[], Ty::FLOAT)
    };
    match name {
        "Load" if !kind.is_cube() => {
            let sample = &[In(Ty::INT)][..kind.is_multisampled().into()];
            let optional = &[offset(kind), UINT_OUT][usize::from(family.is_writable() || kind == TypedBuffer)..];
            form(Method::LoadTexel, &[&[address], sample].concat(), optional, call.element)
        }
        "GetSamplePosition" if kind.is_multisampled() => {
            form(Method::SamplePosition, &[In(Ty::INT)], &[], Ty::vector(Scalar::Float, 2))
        }
        _ if !family.has_levels() => None,
        "CalculateLevelOfDetail" => level(true),
        "CalculateLevelOfDetailUnclamped" => level(false),
        _ if let Some(rest) = name.strip_prefix("Sample") => sample(kind, rest, call),
        _ if matches!(kind, Texture1D | Texture1DArray | Texture3D) => None,
        _ => gather(kind, name.strip_prefix("Gather")?, call),
    }
}

/// Takes `Cmp` from the start of a name, and gives the parameters that sampling and gathering start with.
fn sampled(kind: ResourceKind, name: &str) -> (&str, bool, Vec<Parameter>) {
    let compares = name.starts_with("Cmp");
    let mut parameters = Vec::with_capacity(8);
    parameters
        .extend([Parameter::Sampler { compares: Some(compares) }, In(several(Scalar::Float, kind.coordinates()))]);
    parameters.extend(compares.then_some(FLOAT));
    (name.strip_prefix("Cmp").unwrap_or(name), compares, parameters)
}

fn sample(kind: ResourceKind, name: &str, call: Call) -> Option<(Method, Signature)> {
    let (name, compares, mut parameters) = sampled(kind, name);
    let gradient = In(several(Scalar::Float, kind.dimensions()));
    let (level, extra): (_, &[_]) = match name {
        "" => (Level::Implicit, &[]),
        "Bias" => (Level::Biased, &[FLOAT]),
        "Level" => (Level::Given, &[FLOAT]),
        "LevelZero" if compares => (Level::Zero, &[]),
        "Grad" => (Level::Gradients, &[gradient, gradient]),
        _ => return None,
    };
    parameters.extend(extra);
    let required = parameters.len();
    parameters.extend((!kind.is_cube()).then(|| offset(kind)));
    parameters.extend((!matches!(level, Level::Given | Level::Zero)).then_some(FLOAT));
    parameters.push(UINT_OUT);
    let (optional, result) = (parameters.len() - required, if compares { Ty::FLOAT } else { call.element });
    Some((Method::Sample { level, compares }, Signature { parameters: parameters.into(), optional, result }))
}

fn gather(kind: ResourceKind, name: &str, call: Call) -> Option<(Method, Signature)> {
    let (name, compares, mut parameters) = sampled(kind, name);
    let method = match ["Red", "Green", "Blue", "Alpha"].iter().position(|&channel| channel == name) {
        Some(channel) => Method::Gather { channel: channel as u8, compares },
        None if name.is_empty() => Method::Gather { channel: 0, compares },
        None if name == "Raw" && !compares && !kind.is_cube() => Method::GatherRaw,
        None => return None,
    };
    let has_four_offsets = call.count >= parameters.len() + 4 && !matches!(name, "" | "Raw") && !kind.is_cube();
    parameters.extend([offset(kind); 3].into_iter().filter(|_| has_four_offsets));
    form(method, &parameters, &[offset(kind), UINT_OUT][kind.is_cube().into()..], Ty::vector(call.scalar, 4))
}

fn feedback(kind: ResourceKind, name: &str) -> Option<(Method, Signature)> {
    const GRADIENT: Parameter = In(Ty::vector(Scalar::Float, 2));
    let (level, extra): (_, &[_]) = match name.strip_prefix("WriteSamplerFeedback")? {
        "" => (Level::Implicit, &[]),
        "Bias" => (Level::Biased, &[FLOAT]),
        "Level" => (Level::Given, &[FLOAT]),
        "Grad" => (Level::Gradients, &[GRADIENT, GRADIENT]),
        _ => return None,
    };
    let texture = if kind.is_array() { Texture2DArray } else { Texture2D };
    let coordinates = In(several(Scalar::Float, texture.coordinates()));
    let sampled = [Parameter::Texture(texture), Parameter::Sampler { compares: Some(false) }, coordinates];
    let clamp: &[_] = if level == Level::Given { &[] } else { &[FLOAT] };
    form(Method::WriteFeedback(level), &[&sampled, extra].concat(), clamp, Ty::Void)
}

fn raw(family: Family, name: &str, call: Call) -> Option<(Method, Signature)> {
    let words = |suffix| match suffix {
        "" => Some(call.operand.unwrap_or(Ty::UINT)),
        "2" | "3" | "4" => Some(Ty::vector(Scalar::Uint, suffix.parse().ok()?)),
        _ => None,
    };
    if let Some(suffix) = name.strip_prefix("Load") {
        return form(Method::Load, &[UINT], &[UINT_OUT], words(suffix)?);
    }
    if let Some(suffix) = name.strip_prefix("Store") {
        return form(Method::Store, &[UINT, In(words(suffix)?)], &[], Ty::Void).filter(|_| family.is_writable());
    }
    let stem = if name == "InterlockedExchangeFloat" { "InterlockedExchange" } else { name.trim_end_matches("64") };
    let Action::Atomic(op) = intrinsic(stem, 0).filter(|_| family.is_writable())?.action else { return None };
    let (signed, unsigned) =
        if name.ends_with("64") { (Scalar::Int64, Scalar::Uint64) } else { (Scalar::Int, Scalar::Uint) };
    // An operand of any other width is converted to the signed type, even an unsigned one.
    let is_unsigned = call.operand.and_then(Ty::numeric).is_some_and(|operand| operand.scalar == unsigned);
    let scalar = match op {
        _ if name.contains("Float") => Scalar::Float,
        Op::AtomicMin | Op::AtomicMax if !is_unsigned => signed,
        _ => unsigned,
    };
    Some((Method::Atomic(op), Signature::atomic(name, UINT, scalar)))
}

impl Signature {
    /// The form of an `Interlocked` function or method, whose name says which operands it has.
    pub fn atomic(name: &str, target: Parameter, scalar: Scalar) -> Self {
        let (ty, mut parameters) = (Ty::scalar(scalar), vec![target]);
        parameters.resize(2 + usize::from(name.contains("Compare")), In(ty));
        parameters.extend((!name.contains("Store")).then_some(Out(ty)));
        Self {
            parameters: parameters.into(),
            optional: usize::from(!name.contains("Store") && !name.contains("Exchange")),
            result: Ty::Void,
        }
    }
}

fn structured(access: Access, name: &str, element: Ty) -> Option<(Method, Signature)> {
    match (access, name) {
        (Access::Read | Access::Write | Access::Ordered, "Load") => {
            form(Method::Load, &[In(Ty::INT)], &[UINT_OUT], element)
        }
        (Access::Write | Access::Ordered, "IncrementCounter") => {
            form(Method::Op(Op::IncrementCounter), &[], &[], Ty::UINT)
        }
        (Access::Write | Access::Ordered, "DecrementCounter") => {
            form(Method::Op(Op::DecrementCounter), &[], &[], Ty::UINT)
        }
        (Access::Append, "Append") => form(Method::Append, &[In(element)], &[], Ty::Void),
        (Access::Consume, "Consume") => form(Method::Consume, &[], &[], element),
        _ => None,
    }
}

fn node(kind: IoKind, name: &str) -> Option<(Method, Signature)> {
    use IoKind::*;
    let plain = |op, parameters, result| form(Method::Op(op), parameters, &[], result);
    let allocate = |records| form(Method::Allocate(records), &[UINT], &[], Ty::Void);
    match (kind, name) {
        (ThreadInput | RwThreadInput | DispatchInput | RwDispatchInput, "Get") => {
            form(Method::Record, &[], &[], Ty::Void)
        }
        (GroupInput | RwGroupInput | ThreadOutputRecords | GroupOutputRecords, "Get") => {
            form(Method::Record, &[], &[UINT], Ty::Void)
        }
        (GroupInput | RwGroupInput | EmptyInput, "Count") => plain(Op::RecordCount, &[], Ty::UINT),
        (RwDispatchInput, "FinishedCrossGroupSharing") => plain(Op::FinishSharing, &[], Ty::BOOL),
        (Output | EmptyOutput, "IsValid") => plain(Op::OutputIsValid, &[], Ty::BOOL),
        (Output, "GetThreadNodeOutputRecords") => allocate(ThreadOutputRecords),
        (Output, "GetGroupNodeOutputRecords") => allocate(GroupOutputRecords),
        (EmptyOutput, "ThreadIncrementOutputCount") => plain(Op::CountOutputs, &[UINT], Ty::Void),
        (EmptyOutput, "GroupIncrementOutputCount") => plain(Op::CountGroupOutputs, &[UINT], Ty::Void),
        (ThreadOutputRecords | GroupOutputRecords, "OutputComplete") => plain(Op::CompleteRecords, &[], Ty::Void),
        _ => None,
    }
}

fn hit_object(name: &str) -> Option<(Method, Signature)> {
    use Op::*;
    let (op, result) = match name {
        "GetAttributes" => {
            return form(Method::HitAttributes, &[super::Parameter::Struct { is_written: true }], &[], Ty::Void);
        }
        "SetShaderTableIndex" => return form(Method::SetShaderIndex, &[UINT], &[], Ty::Void),
        "LoadLocalRootTableConstant" => return form(Method::Op(HitObjectRootConstant), &[UINT], &[], Ty::UINT),
        "IsMiss" => (HitObjectIsMiss, Ty::BOOL),
        "IsHit" => (HitObjectIsHit, Ty::BOOL),
        "IsNop" => (HitObjectIsNop, Ty::BOOL),
        "GetRayFlags" => (HitObjectRayFlags, Ty::UINT),
        "GetRayTMin" => (HitObjectTMin, Ty::FLOAT),
        "GetRayTCurrent" => (HitObjectTCurrent, Ty::FLOAT),
        "GetWorldRayOrigin" => (HitObjectWorldOrigin, FLOAT3),
        "GetWorldRayDirection" => (HitObjectWorldDirection, FLOAT3),
        "GetObjectRayOrigin" => (HitObjectObjectOrigin, FLOAT3),
        "GetObjectRayDirection" => (HitObjectObjectDirection, FLOAT3),
        "GetObjectToWorld3x4" => (HitObjectObjectToWorld, FLOAT3X4),
        "GetObjectToWorld4x3" => (HitObjectObjectToWorld, FLOAT4X3),
        "GetWorldToObject3x4" => (HitObjectWorldToObject, FLOAT3X4),
        "GetWorldToObject4x3" => (HitObjectWorldToObject, FLOAT4X3),
        "GetGeometryIndex" => (HitObjectGeometryIndex, Ty::UINT),
        "GetInstanceIndex" => (HitObjectInstanceIndex, Ty::UINT),
        "GetInstanceID" => (HitObjectInstanceId, Ty::UINT),
        "GetPrimitiveIndex" => (HitObjectPrimitiveIndex, Ty::UINT),
        "GetHitKind" => (HitObjectKind, Ty::UINT),
        "GetShaderTableIndex" => (HitObjectShaderIndex, Ty::UINT),
        _ => return None,
    };
    form(if name.ends_with("3x4") { Method::Transposed(op) } else { Method::Op(op) }, &[], &[], result)
}

fn query(name: &str) -> Option<(Method, Signature)> {
    use Op::*;

    use super::Parameter::{Ray, Scene};
    let (op, result) = match name {
        "TraceRayInline" => return form(Method::TraceInline, &[Scene, UINT, UINT, Ray], &[], Ty::Void),
        "CommitProceduralPrimitiveHit" => return form(Method::Op(QueryCommitProcedural), &[FLOAT], &[], Ty::Void),
        "Proceed" => (QueryProceed, Ty::BOOL),
        "Abort" => (QueryAbort, Ty::Void),
        "CommitNonOpaqueTriangleHit" => (QueryCommitTriangle, Ty::Void),
        "RayFlags" => (QueryFlags, Ty::UINT),
        "RayTMin" => (QueryTMin, Ty::FLOAT),
        "WorldRayOrigin" => (QueryOrigin, FLOAT3),
        "WorldRayDirection" => (QueryDirection, FLOAT3),
        "CandidateType" => (CandidateType, Ty::UINT),
        "CommittedStatus" => (CommittedStatus, Ty::UINT),
        "CandidateProceduralPrimitiveNonOpaque" => (CandidateNonOpaque, Ty::BOOL),
        "CandidateTriangleRayT" => (CandidateT, Ty::FLOAT),
        "CommittedRayT" => (CommittedT, Ty::FLOAT),
        _ => {
            let (candidate, committed, result) = match name
                .strip_prefix("Candidate")
                .or(name.strip_prefix("Committed"))?
            {
                "TriangleFrontFace" => (CandidateFrontFace, CommittedFrontFace, Ty::BOOL),
                "TriangleBarycentrics" => (CandidateBarycentrics, CommittedBarycentrics, Ty::vector(Scalar::Float, 2)),
                "InstanceID" => (CandidateInstanceId, CommittedInstanceId, Ty::UINT),
                "InstanceIndex" => (CandidateInstanceIndex, CommittedInstanceIndex, Ty::UINT),
                "GeometryIndex" => (CandidateGeometryIndex, CommittedGeometryIndex, Ty::UINT),
                "PrimitiveIndex" => (CandidatePrimitiveIndex, CommittedPrimitiveIndex, Ty::UINT),
                "InstanceContributionToHitGroupIndex" => (CandidateHitGroupOffset, CommittedHitGroupOffset, Ty::UINT),
                "ObjectRayOrigin" => (CandidateObjectOrigin, CommittedObjectOrigin, FLOAT3),
                "ObjectRayDirection" => (CandidateObjectDirection, CommittedObjectDirection, FLOAT3),
                "ObjectToWorld3x4" => (CandidateObjectToWorld, CommittedObjectToWorld, FLOAT3X4),
                "ObjectToWorld4x3" => (CandidateObjectToWorld, CommittedObjectToWorld, FLOAT4X3),
                "WorldToObject3x4" => (CandidateWorldToObject, CommittedWorldToObject, FLOAT3X4),
                "WorldToObject4x3" => (CandidateWorldToObject, CommittedWorldToObject, FLOAT4X3),
                _ => return None,
            };
            (if name.starts_with("Candidate") { candidate } else { committed }, result)
        }
    };
    form(if name.ends_with("3x4") { Method::Transposed(op) } else { Method::Op(op) }, &[], &[], result)
}
