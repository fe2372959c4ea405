//! The built-in types that are not numbers: resources, ray queries, hit objects, streams, patches and those of nodes.

use dixel_spec::{
    Coded,
    node::{IoFlags, IoKind},
    pipeline::GeometryOutput,
    resource::{ResourceClass, ResourceKind},
};

use super::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Ordered,
    Append,
    Consume,
    /// A sampler that compares.
    Compare,
    /// An input attachment of Vulkan.
    Attachment,
}

/// What the name of a resource type says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    pub kind: ResourceKind,
    pub access: Access,
}

/// Each name of a resource type.
const FAMILIES: [(&str, ResourceKind, Access); 42] = {
    use Access::*;
    use ResourceKind::*;
    [
        ("Texture2D", Texture2D, Read),
        ("SamplerState", Sampler, Read),
        ("StructuredBuffer", StructuredBuffer, Read),
        ("ByteAddressBuffer", RawBuffer, Read),
        ("Buffer", TypedBuffer, Read),
        ("ConstantBuffer", ConstantBuffer, Read),
        ("Texture1D", Texture1D, Read),
        ("Texture1DArray", Texture1DArray, Read),
        ("Texture2DArray", Texture2DArray, Read),
        ("Texture2DMS", Texture2DMs, Read),
        ("Texture2DMSArray", Texture2DMsArray, Read),
        ("Texture3D", Texture3D, Read),
        ("TextureCube", TextureCube, Read),
        ("TextureCubeArray", TextureCubeArray, Read),
        ("TextureBuffer", TextureBuffer, Read),
        ("RaytracingAccelerationStructure", AccelerationStructure, Read),
        ("sampler", Sampler, Read),
        ("SamplerComparisonState", Sampler, Compare),
        ("RWTexture2D", Texture2D, Write),
        ("RWStructuredBuffer", StructuredBuffer, Write),
        ("RWByteAddressBuffer", RawBuffer, Write),
        ("RWBuffer", TypedBuffer, Write),
        ("RWTexture1D", Texture1D, Write),
        ("RWTexture1DArray", Texture1DArray, Write),
        ("RWTexture2DArray", Texture2DArray, Write),
        ("RWTexture2DMS", Texture2DMs, Write),
        ("RWTexture2DMSArray", Texture2DMsArray, Write),
        ("RWTexture3D", Texture3D, Write),
        ("FeedbackTexture2D", FeedbackTexture2D, Write),
        ("FeedbackTexture2DArray", FeedbackTexture2DArray, Write),
        ("AppendStructuredBuffer", StructuredBuffer, Append),
        ("ConsumeStructuredBuffer", StructuredBuffer, Consume),
        ("RasterizerOrderedTexture2D", Texture2D, Ordered),
        ("RasterizerOrderedStructuredBuffer", StructuredBuffer, Ordered),
        ("RasterizerOrderedByteAddressBuffer", RawBuffer, Ordered),
        ("RasterizerOrderedBuffer", TypedBuffer, Ordered),
        ("RasterizerOrderedTexture1D", Texture1D, Ordered),
        ("RasterizerOrderedTexture1DArray", Texture1DArray, Ordered),
        ("RasterizerOrderedTexture2DArray", Texture2DArray, Ordered),
        ("RasterizerOrderedTexture3D", Texture3D, Ordered),
        ("SubpassInput", Texture2D, Attachment),
        ("SubpassInputMS", Texture2DMs, Attachment),
    ]
};

impl Family {
    pub fn named(name: &str) -> Option<Self> {
        FAMILIES.iter().find(|(known, ..)| *known == name).map(|&(_, kind, access)| Self { kind, access })
    }

    pub fn name(self) -> &'static str {
        FAMILIES.iter().find(|&&(_, kind, access)| Self { kind, access } == self).map_or("", |(name, ..)| name)
    }

    pub fn class(self) -> ResourceClass {
        match self.kind {
            ResourceKind::ConstantBuffer => ResourceClass::Cbv,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if self.is_writable() => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        }
    }

    pub fn is_writable(self) -> bool {
        !matches!(self.access, Access::Read | Access::Compare | Access::Attachment)
    }

    /// Whether its members are those of the struct that it holds.
    pub fn is_view_of_constants(self) -> bool {
        matches!(self.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer)
    }

    pub fn has_element(self) -> bool {
        self.kind.is_typed() || self.kind == ResourceKind::StructuredBuffer || self.is_view_of_constants()
    }

    pub fn has_levels(self) -> bool {
        self.kind.is_texture() && !self.kind.is_multisampled() && self.access == Access::Read
    }
}

/// How far a barrier makes writes visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coherence {
    Group,
    /// `reordercoherent`.
    Reorder,
    /// `globallycoherent`.
    Global,
}

/// What stands between the angle brackets of a type.
#[derive(Clone, Copy, Debug)]
pub enum TypeArgument {
    Type(Ty),
    Integer(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Resource(Family),
    /// A descriptor from a heap, before it is given a type.
    HeapEntry {
        is_sampler: bool,
    },
    RayQuery,
    Stream(GeometryOutput),
    InputPatch,
    OutputPatch,
    HitObject,
    Node(IoKind),
}

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub kind: ObjectKind,
    /// Void if it has none.
    pub element: Ty,
    /// A texture's samples or kind of feedback, a query's ray flags, or a patch's control points.
    pub number: u32,
    pub query_flags: u8,
    pub coherence: Coherence,
}

impl ObjectKind {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "RayQuery" => Self::RayQuery,
            "PointStream" => Self::Stream(GeometryOutput::Points),
            "LineStream" => Self::Stream(GeometryOutput::LineStrip),
            "TriangleStream" => Self::Stream(GeometryOutput::TriangleStrip),
            "InputPatch" => Self::InputPatch,
            "OutputPatch" => Self::OutputPatch,
            _ if let Some(family) = Family::named(name) => Self::Resource(family),
            _ => Self::Node(IoKind::from_name(name)?),
        })
    }

    /// Whether its name is followed by angle brackets, even if they may be left out.
    pub fn takes_arguments(self) -> bool {
        match self {
            Self::Resource(family) => family.has_element() || family.kind.is_feedback(),
            Self::Node(kind) => !kind.flags().contains(IoFlags::EMPTY),
            Self::HeapEntry { .. } | Self::HitObject => false,
            Self::RayQuery | Self::Stream(_) | Self::InputPatch | Self::OutputPatch => true,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Resource(family) => family.name(),
            Self::HeapEntry { is_sampler: true } => "sampler from the heap",
            Self::HeapEntry { .. } => "resource from the heap",
            Self::RayQuery => "RayQuery",
            Self::Stream(GeometryOutput::Points) => "PointStream",
            Self::Stream(GeometryOutput::LineStrip) => "LineStream",
            Self::Stream(_) => "TriangleStream",
            Self::InputPatch => "InputPatch",
            Self::OutputPatch => "OutputPatch",
            Self::HitObject => "dx::HitObject",
            Self::Node(kind) => kind.name(),
        }
    }
}

impl Object {
    pub fn new(kind: ObjectKind, element: Ty) -> Self {
        Self { kind, element, number: 0, query_flags: 0, coherence: Coherence::Group }
    }

    /// Its template's arguments, with those that are left to their defaults.
    pub fn arguments(self) -> Vec<TypeArgument> {
        let is_numbered = match self.kind {
            ObjectKind::Resource(family) => family.kind.is_multisampled() || family.kind.is_feedback(),
            kind => kind == ObjectKind::RayQuery || self.is_patch(),
        };
        let element = (!self.element.is_void()).then_some(TypeArgument::Type(self.element));
        let number = is_numbered.then_some(TypeArgument::Integer(self.number.into()));
        let flags = (self.kind == ObjectKind::RayQuery).then_some(TypeArgument::Integer(self.query_flags.into()));
        element.into_iter().chain(number).chain(flags).collect()
    }

    /// As [`Self::arguments`], less a last one that has its default.
    pub fn stated_arguments(self) -> Vec<TypeArgument> {
        let mut arguments = self.arguments();
        if let [_, TypeArgument::Integer(0)] = arguments[..] {
            arguments.pop();
        }
        arguments
    }

    pub fn family(self) -> Option<Family> {
        if let ObjectKind::Resource(family) = self.kind { Some(family) } else { None }
    }

    /// Whether it stands for a shader's inputs or outputs.
    pub fn is_port(self) -> bool {
        self.is_patch() || matches!(self.kind, ObjectKind::Stream(_))
    }

    pub fn is_patch(self) -> bool {
        matches!(self.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch)
    }
}
