//! Every check that needs an outside judge. `conformance/run` runs them.

mod arithmetic;
mod differential;
mod flow;
mod lanes;
mod operations;
mod quirks;
mod resources;
mod shaders;
mod stages;
mod vulkan;
mod wgpu;
mod wgsl;
