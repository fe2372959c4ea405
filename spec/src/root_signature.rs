//! Root signatures, versions 1.0 and 1.1. Numbers and flags are Direct3D 12's.

use crate::{
    resource::{Binding, ResourceClass},
    triple::Stage,
};

coded_enum! {
    /// Version 1.1 adds flags to ranges and root descriptors.
    #[non_exhaustive]
    RootSignatureVersion {
        V1_0 = 1 "1.0",
        V1_1 = 2 "1.1",
    }
}

coded_enum! {
    /// The stages that see a root parameter or static sampler.
    #[non_exhaustive]
    Visibility {
        All = 0 "all",
        Vertex = 1 "vertex",
        Hull = 2 "hull",
        Domain = 3 "domain",
        Geometry = 4 "geometry",
        Pixel = 5 "pixel",
        Amplification = 6 "amplification",
        Mesh = 7 "mesh",
    }
}

coded_enum! {
    /// What a sampler does with coordinates outside the texture.
    #[non_exhaustive]
    AddressMode {
        Wrap = 1 "wrap",
        Mirror = 2 "mirror",
        Clamp = 3 "clamp",
        Border = 4 "border",
        MirrorOnce = 5 "mirror_once",
    }
}

coded_enum! {
    /// The test of a comparison sampler.
    #[non_exhaustive]
    Comparison {
        Never = 1 "never",
        Less = 2 "less",
        Equal = 3 "equal",
        LessEqual = 4 "less_equal",
        Greater = 5 "greater",
        NotEqual = 6 "not_equal",
        GreaterEqual = 7 "greater_equal",
        Always = 8 "always",
    }
}

coded_enum! {
    /// The colour outside a texture under [`AddressMode::Border`].
    #[non_exhaustive]
    BorderColor {
        TransparentBlack = 0 "transparent_black",
        OpaqueBlack = 1 "opaque_black",
        OpaqueWhite = 2 "opaque_white",
        OpaqueBlackUint = 3 "opaque_black_uint",
        OpaqueWhiteUint = 4 "opaque_white_uint",
    }
}

coded_enum! {
    /// How a sampler filters: for minification, magnification and between mip levels, in that order.
    #[non_exhaustive]
    Filter {
        Point = 0x00 "point",
        PointPointLinear = 0x01 "point_point_linear",
        PointLinearPoint = 0x04 "point_linear_point",
        PointLinearLinear = 0x05 "point_linear_linear",
        LinearPointPoint = 0x10 "linear_point_point",
        LinearPointLinear = 0x11 "linear_point_linear",
        LinearLinearPoint = 0x14 "linear_linear_point",
        Linear = 0x15 "linear",
        AnisotropicPoint = 0x54 "anisotropic_point",
        Anisotropic = 0x55 "anisotropic",
    }
}

coded_enum! {
    /// How a sampler combines the texels that it fetches.
    #[non_exhaustive]
    Reduction {
        Average = 0 "average",
        Comparison = 1 "comparison",
        Minimum = 2 "minimum",
        Maximum = 3 "maximum",
    }
}

bitflags::bitflags! {
    /// `D3D12_ROOT_SIGNATURE_FLAGS`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RootFlags: u32 {
        /// The pipeline has an input layout.
        const ALLOW_INPUT_ASSEMBLER = 0x1;
        /// Vertex shaders see no bindings.
        const DENY_VERTEX = 0x2;
        /// Hull shaders see no bindings.
        const DENY_HULL = 0x4;
        /// Domain shaders see no bindings.
        const DENY_DOMAIN = 0x8;
        /// Geometry shaders see no bindings.
        const DENY_GEOMETRY = 0x10;
        /// Pixel shaders see no bindings.
        const DENY_PIXEL = 0x20;
        /// The pipeline may use stream output.
        const ALLOW_STREAM_OUTPUT = 0x40;
        /// A ray-tracing local root signature.
        const LOCAL = 0x80;
        /// Amplification shaders see no bindings.
        const DENY_AMPLIFICATION = 0x100;
        /// Mesh shaders see no bindings.
        const DENY_MESH = 0x200;
        /// Shaders may index the resource heap.
        const RESOURCE_HEAP = 0x400;
        /// Shaders may index the sampler heap.
        const SAMPLER_HEAP = 0x800;
    }

    /// `D3D12_DESCRIPTOR_RANGE_FLAGS`. Root descriptors take the `DATA_` flags only, and version 1.0 takes none.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DescriptorFlags: u32 {
        /// Descriptors may change until the command list runs.
        const DESCRIPTORS_VOLATILE = 0x1;
        /// The data may change until the command list runs.
        const DATA_VOLATILE = 0x2;
        /// The data stays the same while the parameter is set.
        const DATA_STATIC_WHILE_SET = 0x4;
        /// The data stays the same once the parameter is recorded.
        const DATA_STATIC = 0x8;
        /// Descriptors are static, but buffers keep their bounds checks.
        const STATIC_WITH_BOUNDS_CHECKS = 0x1_0000;
    }
}

/// How an application hands resources to its shaders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootSignature {
    /// The format's version.
    pub version: RootSignatureVersion,
    /// Flags for the whole pipeline.
    pub flags: RootFlags,
    /// The parameters, in the order that the application numbers them.
    pub parameters: Vec<RootParameter>,
    /// Samplers that take no descriptor.
    pub samplers: Vec<StaticSampler>,
}

impl RootSignature {
    /// A root signature with nothing in it.
    pub fn new(version: RootSignatureVersion) -> Self {
        Self { version, flags: RootFlags::empty(), parameters: Vec::new(), samplers: Vec::new() }
    }

    /// Sets the flags.
    pub fn with_flags(self, flags: RootFlags) -> Self {
        Self { flags, ..self }
    }

    /// Adds a parameter.
    pub fn with_parameter(mut self, visibility: Visibility, kind: RootParameterKind) -> Self {
        self.parameters.push(RootParameter { visibility, kind });
        self
    }

    /// Adds a static sampler.
    pub fn with_sampler(mut self, sampler: StaticSampler) -> Self {
        self.samplers.push(sampler);
        self
    }
}

/// One slot of a root signature.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootParameter {
    /// The stages that see it.
    pub visibility: Visibility,
    /// What it holds.
    pub kind: RootParameterKind,
}

/// What a root parameter holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RootParameterKind {
    /// A descriptor table.
    Table(Vec<DescriptorRange>),
    /// A constant buffer's register, and how many 32-bit values the root signature holds for it.
    Constants(Binding, u32),
    /// The address of one constant, raw or structured buffer.
    Descriptor(ResourceClass, Binding, DescriptorFlags),
}

/// A run of descriptors in a table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DescriptorRange {
    /// The kind of register.
    pub class: ResourceClass,
    /// The registers.
    pub binding: Binding,
    /// What may change, and when.
    pub flags: DescriptorFlags,
    /// Its place in the table, or `None` to follow the range before it.
    pub offset: Option<u32>,
}

impl DescriptorRange {
    /// A range with no flags that follows the one before it.
    pub fn new(class: ResourceClass, binding: Binding) -> Self {
        Self { class, binding, flags: DescriptorFlags::empty(), offset: None }
    }

    /// Sets the flags.
    pub fn with_flags(self, flags: DescriptorFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets its place in the table.
    pub fn with_offset(self, offset: u32) -> Self {
        Self { offset: Some(offset), ..self }
    }
}

/// `D3D12_STATIC_SAMPLER_DESC`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StaticSampler {
    /// Its register and space.
    pub binding: Binding,
    /// The stages that see it.
    pub visibility: Visibility,
    /// How texels and levels are blended.
    pub filter: Filter,
    /// Whether texels are averaged, compared, or reduced to the least or greatest.
    pub reduction: Reduction,
    /// What happens past the edge, in U, V and W.
    pub address: [AddressMode; 3],
    /// What is added to the level of detail.
    pub mip_bias: f32,
    /// For an anisotropic filter, at most 16.
    pub max_anisotropy: u32,
    /// The test of a comparing sampler.
    pub comparison: Comparison,
    /// The value past the edge, for the address mode that has a border.
    pub border: BorderColor,
    /// The least level of detail.
    pub min_level: f32,
    /// The greatest level of detail.
    pub max_level: f32,
}

impl StaticSampler {
    /// A sampler with the defaults of HLSL's `StaticSampler`. Change its fields as needed.
    pub fn new(binding: Binding) -> Self {
        Self {
            binding,
            visibility: Visibility::All,
            filter: Filter::Anisotropic,
            reduction: Reduction::Average,
            address: [AddressMode::Wrap; 3],
            mip_bias: 0.0,
            max_anisotropy: 16,
            comparison: Comparison::LessEqual,
            border: BorderColor::OpaqueWhite,
            min_level: 0.0,
            max_level: f32::MAX,
        }
    }
}

/// Registers that a root signature provides.
#[derive(Clone, Copy, Debug)]
pub struct Provided {
    pub class: ResourceClass,
    pub binding: Binding,
    pub visibility: Visibility,
    /// Bound by address, which suits only constant, raw and structured buffers.
    pub by_address: bool,
}

#[doc(hidden)]
impl RootSignature {
    pub fn provided(&self) -> Vec<Provided> {
        let mut all = Vec::new();
        let mut add = |class, binding, visibility, by_address| {
            all.push(Provided { class, binding, visibility, by_address });
        };
        for &RootParameter { visibility, ref kind } in &self.parameters {
            match *kind {
                RootParameterKind::Table(ref ranges) => {
                    ranges.iter().for_each(|range| add(range.class, range.binding, visibility, false));
                }
                RootParameterKind::Constants(binding, _) => add(ResourceClass::Cbv, binding, visibility, false),
                RootParameterKind::Descriptor(class, binding, _) => add(class, binding, visibility, true),
            }
        }
        for sampler in &self.samplers {
            add(ResourceClass::Sampler, sampler.binding, sampler.visibility, false);
        }
        all
    }
}

/// The visibility that names `stage`, and the flag that hides all bindings from it.
pub fn stage_access(stage: Stage) -> (Visibility, RootFlags) {
    match stage {
        Stage::Vertex => (Visibility::Vertex, RootFlags::DENY_VERTEX),
        Stage::Hull => (Visibility::Hull, RootFlags::DENY_HULL),
        Stage::Domain => (Visibility::Domain, RootFlags::DENY_DOMAIN),
        Stage::Geometry => (Visibility::Geometry, RootFlags::DENY_GEOMETRY),
        Stage::Pixel => (Visibility::Pixel, RootFlags::DENY_PIXEL),
        Stage::Amplification => (Visibility::Amplification, RootFlags::DENY_AMPLIFICATION),
        Stage::Mesh => (Visibility::Mesh, RootFlags::DENY_MESH),
        _ => (Visibility::All, RootFlags::empty()),
    }
}
