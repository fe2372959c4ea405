//! The shapes that exist for dxil-spirv, with which vkd3d-proton runs Direct3D's shaders on Vulkan.
//!
//! The output is valid and means the same without them. To learn whether one is still needed, turn it off and run the
//! conformance tests: its reproducer is in `conformance/tests/all/quirks.rs`, under the same name.

/// A `return` or `continue` leaves one loop or switch at a time, with a flag that carries it on. dxil-spirv must
/// recover structured control flow, and fails on some branches that leave several at once.
pub const SINGLE_LEVEL_EXITS: bool = true;

/// A loop's exit keeps its own block, even if that is empty. dxil-spirv crashes on a loop that is left straight to the
/// head of another.
pub const EXIT_BLOCKS: bool = true;

/// A vector of three is stored to a local array from its last component to its first. dxil-spirv reads an array that
/// a constant buffer fills in order from that buffer instead, and misses the padding after each vector.
pub const BACKWARD_STORES: bool = true;
