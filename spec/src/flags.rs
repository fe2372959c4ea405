//! What a shader needs from the device: one word in its metadata, and another numbering in SFI0.

macro_rules! flags {
    ($($name:ident = $bit:literal $(, $feature_bit:literal $feature:literal)?;)*) => {
        bitflags::bitflags! {
            /// The flags word of an entry point's metadata.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct ShaderFlags: u64 {
                $(const $name = 1 << $bit;)*
            }
        }

        const FEATURES: &[(ShaderFlags, u32, &str)] = &[$($((ShaderFlags::$name, $feature_bit, $feature),)?)*];
    };
}

flags! {
    UNOPTIMIZED = 0;
    DOUBLES = 2, 0 "doubles";
    EARLY_DEPTH_STENCIL = 3;
    RAW_AND_STRUCTURED_BUFFERS = 4;
    LOW_PRECISION = 5;
    DOUBLE_EXTENSIONS = 6, 5 "double-extensions";
    MSAD = 7, 6 "shader-extensions-11.1";
    ALL_RESOURCES_BOUND = 8;
    ARRAY_INDEX_BEFORE_RASTERIZER = 9, 13 "array-index-before-rasterizer";
    INNER_COVERAGE = 10, 10 "inner-coverage";
    STENCIL_REF = 11, 9 "stencil-ref";
    TILED_RESOURCES = 12, 8 "tiled-resources";
    TYPED_UAV_LOAD_FORMATS = 13, 11 "typed-uav-load-formats";
    UAVS_64 = 15, 3 "64-uavs";
    UAVS_AT_EVERY_STAGE = 16, 2 "uavs-at-every-stage";
    RASTERIZER_ORDERED_VIEWS = 18, 12 "rasterizer-ordered-views";
    WAVE_OPS = 19, 14 "wave-ops";
    INT64 = 20, 15 "int64";
    VIEW_ID = 21, 16 "view-id";
    BARYCENTRICS = 22, 17 "barycentrics";
    NATIVE_LOW_PRECISION = 23;
    SHADING_RATE = 24, 19 "shading-rate";
    RAYTRACING_1_1 = 25, 20 "raytracing-1.1";
    SAMPLER_FEEDBACK = 26, 21 "sampler-feedback";
    ATOMIC_INT64_TYPED = 27, 22 "atomic-int64-typed";
    ATOMIC_INT64_GROUPSHARED = 28, 23 "atomic-int64-groupshared";
    MESH_DERIVATIVES = 29, 24 "mesh-derivatives";
    RESOURCE_HEAP = 30, 25 "resource-heap";
    SAMPLER_HEAP = 31, 26 "sampler-heap";
    ATOMIC_INT64_HEAP = 32, 28 "atomic-int64-heap";
    RESOURCES_MAY_NOT_ALIAS = 33;
    ADVANCED_TEXTURE_OPS = 34, 29 "advanced-texture-ops";
    WRITABLE_MSAA = 35, 30 "writable-msaa";
    SAMPLE_CMP_GRADIENT_OR_BIAS = 37, 31 "sample-cmp-gradient-or-bias";
    EXTENDED_COMMAND_INFO = 38, 32 "extended-command-info";
    USES_DERIVATIVES = 39, 40 "uses-derivatives";
    REQUIRES_GROUP = 40, 41 "requires-group";
}

const MINIMUM_PRECISION: (u32, &str) = (4, "minimum-precision");
const NATIVE_16_BIT: (u32, &str) = (18, "native-16-bit");

impl ShaderFlags {
    /// Recorded for each function of a library, but not for the module.
    pub const FUNCTION_ONLY: Self = Self::USES_DERIVATIVES.union(Self::REQUIRES_GROUP);

    pub fn features(self) -> Features {
        // Most shaders have no flag.
        if self.is_empty() {
            return Features::default();
        }
        let set = FEATURES.iter().filter(|(flag, ..)| self.contains(*flag));
        let mut bits = set.fold(0, |bits, (_, bit, _)| bits | 1 << bit);
        if self.contains(Self::LOW_PRECISION) {
            bits |= 1 << if self.contains(Self::NATIVE_LOW_PRECISION) { NATIVE_16_BIT.0 } else { MINIMUM_PRECISION.0 };
        }
        Features(bits)
    }
}

/// The optional device features that a shader needs: the word in SFI0, with Direct3D's `D3D_SHADER_REQUIRES` layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u64);

impl Features {
    /// The features with these bits.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The whole word.
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// A name such as `wave-ops` for each known feature that is set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let named = FEATURES.iter().map(|&(_, bit, name)| (bit, name)).chain([MINIMUM_PRECISION, NATIVE_16_BIT]);
        named.filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }
}
