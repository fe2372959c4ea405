//! The intermediate representation, and its builder.

pub use dixel_ir::{
    Builder, Denormals, EntryPoint, File, Function, Hint, Layout, Member, Module, Node, NodePort, NodeType, Packing,
    Pipeline, ResourceType, Sampling, Semantic, Space, Type, Value, Varying,
};
pub use dixel_spec::{
    node::Launch,
    pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
    resource::{Binding, FeedbackKind, ResourceClass, ResourceKind},
    semantic::{Direction, Interpolation},
    subobject::{HitGroupKind, Subobject},
};
