//! dixel's output for HLSL, held against DXC's by value.

mod by_layout;
mod cache;
mod corpora;
mod newer;
mod planted;
mod vulkan;
