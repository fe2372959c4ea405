//! What HLSL has only for Vulkan: the `[[vk::…]]` attributes, and other rules for the layout of buffers.

mod attributes;
mod packing;

pub use attributes::{Holder, Stated, StoredIn, signature_of};
pub use packing::{BufferLayout, Extent, Packing};
