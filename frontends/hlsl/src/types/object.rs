//! The built-in types that are not numbers: resources, ray queries, streams and patches.

use dixel_spec::{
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
}

/// What the name of a resource type says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    pub kind: ResourceKind,
    pub access: Access,
}

const STEMS: [(&str, ResourceKind); 15] = {
    use ResourceKind::*;
    [
        ("Texture2D", Texture2D),
        ("StructuredBuffer", StructuredBuffer),
        ("ByteAddressBuffer", RawBuffer),
        ("Buffer", TypedBuffer),
        ("Texture1D", Texture1D),
        ("Texture1DArray", Texture1DArray),
        ("Texture2DArray", Texture2DArray),
        ("Texture2DMS", Texture2DMs),
        ("Texture2DMSArray", Texture2DMsArray),
        ("Texture3D", Texture3D),
        ("TextureCube", TextureCube),
        ("TextureCubeArray", TextureCubeArray),
        ("ConstantBuffer", ConstantBuffer),
        ("TextureBuffer", TextureBuffer),
        ("RaytracingAccelerationStructure", AccelerationStructure),
    ]
};

const PREFIXES: [(&str, Access); 5] = [
    ("RW", Access::Write),
    ("RasterizerOrdered", Access::Ordered),
    ("Append", Access::Append),
    ("Consume", Access::Consume),
    ("", Access::Read),
];

impl Family {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "SamplerState" | "sampler" => return Some(Self { kind: ResourceKind::Sampler, access: Access::Read }),
            "SamplerComparisonState" => return Some(Self { kind: ResourceKind::Sampler, access: Access::Compare }),
            _ => {}
        }
        let (stem, access) =
            PREFIXES.iter().find_map(|&(prefix, access)| Some((name.strip_prefix(prefix)?, access)))?;
        let kind = STEMS.iter().find(|(known, _)| *known == stem)?.1;
        let exists = match access {
            Access::Append | Access::Consume => kind == ResourceKind::StructuredBuffer,
            Access::Write => kind < ResourceKind::ConstantBuffer && !kind.is_cube(),
            Access::Ordered => kind < ResourceKind::ConstantBuffer && !kind.is_cube() && !kind.is_multisampled(),
            _ => true,
        };
        exists.then_some(Self { kind, access })
    }

    pub fn name(self) -> String {
        let prefix = PREFIXES.iter().find(|(_, access)| *access == self.access).map_or("", |(prefix, _)| prefix);
        match STEMS.iter().find(|(_, kind)| *kind == self.kind) {
            Some((stem, _)) => format!("{prefix}{stem}"),
            None if self.access == Access::Compare => "SamplerComparisonState".to_owned(),
            None => "SamplerState".to_owned(),
        }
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
        !matches!(self.access, Access::Read | Access::Compare)
    }

    /// Whether its members are those of the struct that it holds.
    pub fn is_view_of_constants(self) -> bool {
        matches!(self.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer)
    }

    pub fn has_element(self) -> bool {
        self.kind.is_typed() || self.kind == ResourceKind::StructuredBuffer || self.is_view_of_constants()
    }

    pub fn has_levels(self) -> bool {
        self.kind.is_texture() && !self.kind.is_multisampled() && !self.is_writable()
    }
}

const UNSUPPORTED: [&str; 15] = [
    "FeedbackTexture2D",
    "FeedbackTexture2DArray",
    "DispatchNodeInputRecord",
    "RWDispatchNodeInputRecord",
    "GroupNodeInputRecords",
    "RWGroupNodeInputRecords",
    "ThreadNodeInputRecord",
    "RWThreadNodeInputRecord",
    "EmptyNodeInput",
    "NodeOutput",
    "NodeOutputArray",
    "EmptyNodeOutput",
    "EmptyNodeOutputArray",
    "GroupNodeOutputRecords",
    "ThreadNodeOutputRecords",
];

/// A type that can be declared but not used, so that a file may hold it beside shaders that do without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported(u8);

impl Unsupported {
    fn named(name: &str) -> Option<Self> {
        UNSUPPORTED.iter().position(|known| *known == name).map(|position| Self(position as u8))
    }

    fn name(self) -> &'static str {
        UNSUPPORTED[usize::from(self.0)]
    }

    pub fn refusal(self) -> &'static str {
        if self.name().starts_with("Feedback") {
            "sampler feedback is not supported"
        } else {
            "work graphs are not supported"
        }
    }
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
    Unsupported(Unsupported),
}

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub kind: ObjectKind,
    /// Void if it has none.
    pub element: Ty,
    /// A texture's samples, a query's flags, or a patch's control points.
    pub number: u32,
    pub is_coherent: bool,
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
            _ => Self::Unsupported(Unsupported::named(name)?),
        })
    }

    pub fn name(self) -> String {
        let name = match self {
            Self::Resource(family) => return family.name(),
            Self::HeapEntry { is_sampler: true } => "sampler from the heap",
            Self::HeapEntry { .. } => "resource from the heap",
            Self::RayQuery => "RayQuery",
            Self::Stream(GeometryOutput::Points) => "PointStream",
            Self::Stream(GeometryOutput::LineStrip) => "LineStream",
            Self::Stream(_) => "TriangleStream",
            Self::InputPatch => "InputPatch",
            Self::OutputPatch => "OutputPatch",
            Self::Unsupported(unsupported) => unsupported.name(),
        };
        name.to_owned()
    }
}

impl Object {
    pub fn new(kind: ObjectKind, element: Ty) -> Self {
        Self { kind, element, number: 0, is_coherent: false }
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
