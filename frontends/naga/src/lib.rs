//! naga modules to dixel's IR, with the bindings, signatures and checks of naga's HLSL output.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod atomics;
mod buffers;
mod debug;
mod entry;
mod expressions;
mod external;
mod functions;
mod globals;
mod images;
mod interface;
mod layout;
mod limits;
mod math;
mod mesh;
mod operators;
mod options;
mod rays;
mod shader;
mod statements;
mod subgroups;
mod translator;
mod types;
mod vulkan;

pub use layout::{BindingType, LayoutEntry};
pub use naga;
pub use options::{BindTarget, ExternalTextureTarget, Options, Register, SamplerHeaps, TaskDispatchLimits};
pub use shader::{Shader, translate};
