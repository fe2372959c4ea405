//! How much code a shader has.

/// How many DXIL instructions of each sort there are, as DXC sorts them for `D3D12_SHADER_DESC`. Many are in no sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstructionCounts {
    /// Every instruction.
    pub total: u32,
    /// Arithmetic, comparisons and conversions of floats.
    pub floats: u32,
    /// Signed arithmetic, and all additions, multiplications and comparisons of integers.
    pub ints: u32,
    /// Unsigned and bitwise arithmetic.
    pub uints: u32,
    /// Conditional branches, without switches.
    pub branches: u32,
    /// Loads and stores in local, static and groupshared arrays.
    pub array_accesses: u32,
    /// The size of those arrays.
    pub array_bytes: u32,
    /// Samples and gathers, but for the three sorts that follow.
    pub samples: u32,
    /// Samples and gathers that compare.
    pub compared_samples: u32,
    /// Samples with a bias.
    pub biased_samples: u32,
    /// Samples with stated gradients.
    pub gradient_samples: u32,
    /// Loads from textures and from buffers other than constant ones.
    pub resource_loads: u32,
    /// Stores to textures and buffers, and writes of sampler feedback.
    pub resource_stores: u32,
    /// Atomic operations, and updates of counters.
    pub atomics: u32,
    /// Barriers.
    pub barriers: u32,
    /// Vertices that a geometry shader emits.
    pub emits: u32,
    /// Strips that a geometry shader ends.
    pub cuts: u32,
}
