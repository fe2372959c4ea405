//! The intermediate representation, and its builder.

pub use dixel_ir::{
    Builder, EntryPoint, Function, Hint, Layout, Member, Module, Pipeline, ResourceType, Sampling, Semantic, Space,
    Type, Value, Varying,
};
pub use dixel_spec::{
    pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
    resource::{Binding, ResourceClass, ResourceKind},
    semantic::{Direction, Interpolation},
    subobject::{HitGroupKind, Subobject},
};
