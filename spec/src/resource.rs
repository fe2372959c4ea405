//! Resource classes, kinds and component types.

use std::fmt;

coded_enum! {
    /// The kind of register that a resource is bound to.
    ResourceClass {
        Srv = 0 "srv",
        Uav = 1 "uav",
        Cbv = 2 "cbv",
        Sampler = 3 "sampler",
    }
}

impl ResourceClass {
    /// The order in which a container lists resources.
    #[doc(hidden)]
    pub const AS_LISTED: [Self; 4] = [Self::Cbv, Self::Sampler, Self::Srv, Self::Uav];

    /// The letter of HLSL's `register(t0)`.
    pub fn register_letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::Cbv => 'b',
            Self::Sampler => 's',
        }
    }

    #[doc(hidden)]
    pub fn of_register_letter(letter: char) -> Option<Self> {
        Self::AS_LISTED.into_iter().find(|class| class.register_letter() == letter)
    }
}

coded_enum! {
    /// The shape of a resource.
    #[non_exhaustive]
    ResourceKind {
        Texture1D = 1 "texture_1d",
        Texture2D = 2 "texture_2d",
        Texture2DMs = 3 "texture_2d_ms",
        Texture3D = 4 "texture_3d",
        TextureCube = 5 "texture_cube",
        Texture1DArray = 6 "texture_1d_array",
        Texture2DArray = 7 "texture_2d_array",
        Texture2DMsArray = 8 "texture_2d_ms_array",
        TextureCubeArray = 9 "texture_cube_array",
        TypedBuffer = 10 "typed_buffer",
        RawBuffer = 11 "raw_buffer",
        StructuredBuffer = 12 "structured_buffer",
        ConstantBuffer = 13 "constant_buffer",
        Sampler = 14 "sampler",
        TextureBuffer = 15 "texture_buffer",
        AccelerationStructure = 16 "acceleration_structure",
        FeedbackTexture2D = 17 "feedback_texture_2d",
        FeedbackTexture2DArray = 18 "feedback_texture_2d_array",
    }
}

#[doc(hidden)]
impl ResourceKind {
    pub fn is_texture(self) -> bool {
        self < Self::TypedBuffer
    }

    /// Whether it holds texels in a format.
    pub fn is_typed(self) -> bool {
        self <= Self::TypedBuffer
    }

    pub fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }

    /// Whether it is read in rows of 16 bytes.
    pub fn has_rows(self) -> bool {
        matches!(self, Self::ConstantBuffer | Self::TextureBuffer)
    }

    pub fn is_array(self) -> bool {
        (Self::Texture1DArray..=Self::TextureCubeArray).contains(&self) || self == Self::FeedbackTexture2DArray
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMs | Self::Texture2DMsArray)
    }

    /// How many coordinates address a texel within one layer.
    pub fn dimensions(self) -> u32 {
        match self {
            Self::Texture2D | Self::Texture2DArray | Self::Texture2DMs | Self::Texture2DMsArray => 2,
            Self::FeedbackTexture2D | Self::FeedbackTexture2DArray => 2,
            Self::Texture3D | Self::TextureCube | Self::TextureCubeArray => 3,
            _ => 1,
        }
    }

    /// How many coordinates address a texel, the layer included.
    pub fn coordinates(self) -> u32 {
        self.dimensions() + u32::from(self.is_array())
    }
}

coded_enum! {
    /// The type of a texel's or signature element's components, as metadata numbers them.
    ComponentType {
        I1 = 1 "bool",
        I16 = 2 "i16",
        U16 = 3 "u16",
        I32 = 4 "i32",
        U32 = 5 "u32",
        I64 = 6 "i64",
        U64 = 7 "u64",
        F16 = 8 "f16",
        F32 = 9 "f32",
        F64 = 10 "f64",
        SnormF16 = 11 "snorm_f16",
        UnormF16 = 12 "unorm_f16",
        SnormF32 = 13 "snorm_f32",
        UnormF32 = 14 "unorm_f32",
    }
}

coded_enum! {
    /// What a feedback texture records of each sample.
    #[non_exhaustive]
    FeedbackKind {
        /// The finest mip level that was wanted in each region.
        MinMip = 0 "min_mip",
        /// Each region of each mip level that was wanted.
        MipRegionUsed = 1 "mip_region_used",
    }
}

bitflags::bitflags! {
    /// The first word of a handle's annotation, beside the [`ResourceKind`] in its low byte.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct HandleFlags: u32 {
        const UAV = 1 << 12;
        const RASTERIZER_ORDERED = 1 << 13;
        const GLOBALLY_COHERENT = 1 << 14;
        /// A sampler compares, or a structured buffer has a counter.
        const COMPARES_OR_COUNTS = 1 << 15;
        const REORDER_COHERENT = 1 << 16;
    }
}

/// A run of registers in one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    space: u32,
    register: u32,
    count: u32,
}

impl Binding {
    /// The count of an array whose length is not known.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// One register that the compiler chooses, as for [`Self::automatic`], in the target's binding space.
    pub const AUTOMATIC: Self = Self::automatic(Self::UNASSIGNED);

    /// A register or space that is yet to be chosen.
    const UNASSIGNED: u32 = u32::MAX;

    /// One register that the compiler chooses as DXC does: the first that the other used resources leave free.
    ///
    /// A library leaves the choice to its linker, unless its target has a binding space.
    pub const fn automatic(space: u32) -> Self {
        Self::new(space, Self::UNASSIGNED)
    }

    /// Whether the register is yet to be chosen.
    #[doc(hidden)]
    pub const fn is_automatic(self) -> bool {
        self.register == Self::UNASSIGNED
    }

    /// One register.
    pub const fn new(space: u32, register: u32) -> Self {
        Self { space, register, count: 1 }
    }

    /// An array of `count` registers from this one, or of [`Self::UNBOUNDED`] many.
    pub const fn array(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// The register space.
    pub const fn space(self) -> u32 {
        self.space
    }

    /// The first register.
    pub const fn register(self) -> u32 {
        self.register
    }

    /// How many registers there are, or [`Self::UNBOUNDED`].
    pub const fn count(self) -> u32 {
        self.count
    }

    /// The last register; `u32::MAX` if the array is unbounded.
    pub const fn last_register(self) -> u32 {
        match self.count {
            Self::UNBOUNDED => u32::MAX,
            // The format lets this wrap.
            count if self.is_automatic() => self.register.wrapping_add(count.saturating_sub(1)),
            count => self.register.saturating_add(count.saturating_sub(1)),
        }
    }

    /// Whether the two runs share a register.
    #[doc(hidden)]
    pub const fn overlaps(self, other: Self) -> bool {
        self.space == other.space && self.register <= other.last_register() && other.register <= self.last_register()
    }

    /// The binding as HLSL spells it, such as `t3, space1`.
    #[doc(hidden)]
    pub fn display(self, class: ResourceClass) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{}{}, space{}", class.register_letter(), self.register, self.space))
    }
}
