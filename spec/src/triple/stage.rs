use super::ShaderModel;
use crate::Coded;

coded_enum! {
    /// A kind of shader. The numbers are DXIL's.
    #[non_exhaustive]
    Stage {
        Pixel = 0 "pixel",
        Vertex = 1 "vertex",
        Geometry = 2 "geometry",
        Hull = 3 "hull",
        Domain = 4 "domain",
        Compute = 5 "compute",
        Library = 6 "library",
        RayGeneration = 7 "raygeneration",
        Intersection = 8 "intersection",
        AnyHit = 9 "anyhit",
        ClosestHit = 10 "closesthit",
        Miss = 11 "miss",
        Callable = 12 "callable",
        Mesh = 13 "mesh",
        Amplification = 14 "amplification",
        /// A node of a work graph.
        Node = 15 "node",
    }
}

impl Stage {
    /// The start of this stage's profiles, such as `ps`. Ray-tracing stages and nodes have none: they live in libraries.
    pub fn profile_prefix(self) -> Option<&'static str> {
        Some(match self {
            Self::Pixel => "ps",
            Self::Vertex => "vs",
            Self::Geometry => "gs",
            Self::Hull => "hs",
            Self::Domain => "ds",
            Self::Compute => "cs",
            Self::Library => "lib",
            Self::Mesh => "ms",
            Self::Amplification => "as",
            Self::RayGeneration
            | Self::Intersection
            | Self::AnyHit
            | Self::ClosestHit
            | Self::Miss
            | Self::Callable
            | Self::Node => {
                return None;
            }
        })
    }

    /// The first shader model whose profiles include this stage.
    pub fn first_model(self) -> ShaderModel {
        match self {
            Self::Pixel | Self::Vertex | Self::Geometry | Self::Hull | Self::Domain | Self::Compute => {
                ShaderModel::V4_0
            }
            Self::Mesh | Self::Amplification => ShaderModel::V6_5,
            Self::Node => ShaderModel::V6_8,
            _ => ShaderModel::V6_3,
        }
    }
}

/// A set of stages, with the bit layout of a library's RDAT part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(u16);

impl Stages {
    pub const ALL: Self = Self(u16::MAX);
    /// Whether a node has a group also depends on how it is launched.
    pub const THREAD_GROUP: Self = Self::of(&[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node]);
    pub const RAY_TRACING: Self = Self(0b11_1111 << Stage::RayGeneration as u16);

    pub const fn of(mut stages: &[Stage]) -> Self {
        let mut bits = 0;
        while let [stage, rest @ ..] = stages {
            bits |= 1 << *stage as u16;
            stages = rest;
        }
        Self(bits)
    }

    pub const fn and(self, stages: &[Stage]) -> Self {
        Self(self.0 | Self::of(stages).0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 != 0
    }

    pub const fn bits(self) -> u16 {
        self.0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }
}
