//! The words of the root signature language.

use dixel_spec::{
    resource::ResourceClass,
    root_signature::{AddressMode, BorderColor, Comparison, DescriptorFlags, Filter, Reduction, RootFlags, Visibility},
};

use super::{Item, Words};

pub(super) const ITEMS: Words<Item> = &[
    ("RootFlags", Item::Flags),
    ("RootConstants", Item::Constants),
    ("CBV", Item::Descriptor(ResourceClass::Cbv)),
    ("SRV", Item::Descriptor(ResourceClass::Srv)),
    ("UAV", Item::Descriptor(ResourceClass::Uav)),
    ("DescriptorTable", Item::Table),
    ("StaticSampler", Item::StaticSampler),
];

/// The classes of ranges, and the table's one named value.
pub(super) const TABLE_ITEMS: Words<Option<ResourceClass>> = &[
    ("CBV", Some(ResourceClass::Cbv)),
    ("SRV", Some(ResourceClass::Srv)),
    ("UAV", Some(ResourceClass::Uav)),
    ("Sampler", Some(ResourceClass::Sampler)),
    ("visibility", None),
];

pub(super) const ROOT_FLAGS: Words<RootFlags> = &[
    ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", RootFlags::ALLOW_INPUT_ASSEMBLER),
    ("ALLOW_STREAM_OUTPUT", RootFlags::ALLOW_STREAM_OUTPUT),
    ("DENY_VERTEX_SHADER_ROOT_ACCESS", RootFlags::DENY_VERTEX),
    ("DENY_HULL_SHADER_ROOT_ACCESS", RootFlags::DENY_HULL),
    ("DENY_DOMAIN_SHADER_ROOT_ACCESS", RootFlags::DENY_DOMAIN),
    ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", RootFlags::DENY_GEOMETRY),
    ("DENY_PIXEL_SHADER_ROOT_ACCESS", RootFlags::DENY_PIXEL),
    ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", RootFlags::DENY_AMPLIFICATION),
    ("DENY_MESH_SHADER_ROOT_ACCESS", RootFlags::DENY_MESH),
    ("LOCAL_ROOT_SIGNATURE", RootFlags::LOCAL),
    ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", RootFlags::RESOURCE_HEAP),
    ("SAMPLER_HEAP_DIRECTLY_INDEXED", RootFlags::SAMPLER_HEAP),
];

pub(super) const RANGE_FLAGS: Words<DescriptorFlags> = &[
    ("DATA_VOLATILE", DescriptorFlags::DATA_VOLATILE),
    ("DATA_STATIC", DescriptorFlags::DATA_STATIC),
    ("DATA_STATIC_WHILE_SET_AT_EXECUTE", DescriptorFlags::DATA_STATIC_WHILE_SET),
    ("DESCRIPTORS_VOLATILE", DescriptorFlags::DESCRIPTORS_VOLATILE),
    ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", DescriptorFlags::STATIC_WITH_BOUNDS_CHECKS),
];

pub(super) const DATA_FLAGS: Words<DescriptorFlags> = RANGE_FLAGS.split_at(3).0;

pub(super) const VISIBILITIES: Words<Visibility> = &[
    ("SHADER_VISIBILITY_ALL", Visibility::All),
    ("SHADER_VISIBILITY_VERTEX", Visibility::Vertex),
    ("SHADER_VISIBILITY_HULL", Visibility::Hull),
    ("SHADER_VISIBILITY_DOMAIN", Visibility::Domain),
    ("SHADER_VISIBILITY_GEOMETRY", Visibility::Geometry),
    ("SHADER_VISIBILITY_PIXEL", Visibility::Pixel),
    ("SHADER_VISIBILITY_AMPLIFICATION", Visibility::Amplification),
    ("SHADER_VISIBILITY_MESH", Visibility::Mesh),
];

pub(super) const ADDRESS_MODES: Words<AddressMode> = &[
    ("TEXTURE_ADDRESS_WRAP", AddressMode::Wrap),
    ("TEXTURE_ADDRESS_MIRROR", AddressMode::Mirror),
    ("TEXTURE_ADDRESS_CLAMP", AddressMode::Clamp),
    ("TEXTURE_ADDRESS_BORDER", AddressMode::Border),
    ("TEXTURE_ADDRESS_MIRROR_ONCE", AddressMode::MirrorOnce),
];

pub(super) const COMPARISONS: Words<Comparison> = &[
    ("COMPARISON_NEVER", Comparison::Never),
    ("COMPARISON_LESS", Comparison::Less),
    ("COMPARISON_EQUAL", Comparison::Equal),
    ("COMPARISON_LESS_EQUAL", Comparison::LessEqual),
    ("COMPARISON_GREATER", Comparison::Greater),
    ("COMPARISON_NOT_EQUAL", Comparison::NotEqual),
    ("COMPARISON_GREATER_EQUAL", Comparison::GreaterEqual),
    ("COMPARISON_ALWAYS", Comparison::Always),
];

pub(super) const BORDER_COLORS: Words<BorderColor> = &[
    ("STATIC_BORDER_COLOR_TRANSPARENT_BLACK", BorderColor::TransparentBlack),
    ("STATIC_BORDER_COLOR_OPAQUE_BLACK", BorderColor::OpaqueBlack),
    ("STATIC_BORDER_COLOR_OPAQUE_WHITE", BorderColor::OpaqueWhite),
    ("STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT", BorderColor::OpaqueBlackUint),
    ("STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", BorderColor::OpaqueWhiteUint),
];

const REDUCTIONS: Words<Reduction> = &[
    ("FILTER_", Reduction::Average),
    ("FILTER_COMPARISON_", Reduction::Comparison),
    ("FILTER_MINIMUM_", Reduction::Minimum),
    ("FILTER_MAXIMUM_", Reduction::Maximum),
];

const FILTERS: Words<Filter> = &[
    ("MIN_MAG_MIP_POINT", Filter::Point),
    ("MIN_MAG_POINT_MIP_LINEAR", Filter::PointPointLinear),
    ("MIN_POINT_MAG_LINEAR_MIP_POINT", Filter::PointLinearPoint),
    ("MIN_POINT_MAG_MIP_LINEAR", Filter::PointLinearLinear),
    ("MIN_LINEAR_MAG_MIP_POINT", Filter::LinearPointPoint),
    ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", Filter::LinearPointLinear),
    ("MIN_MAG_LINEAR_MIP_POINT", Filter::LinearLinearPoint),
    ("MIN_MAG_MIP_LINEAR", Filter::Linear),
    ("ANISOTROPIC", Filter::Anisotropic),
];

pub(super) const FILTER_EXAMPLES: &str =
    "a filter such as `FILTER_MIN_MAG_MIP_LINEAR` or `FILTER_COMPARISON_ANISOTROPIC`";

pub(super) fn find<T: Copy>(words: Words<T>, token: &str) -> Option<T> {
    words.iter().find(|(word, _)| word.eq_ignore_ascii_case(token)).map(|&(_, meaning)| meaning)
}

/// A filter's word is a reduction's followed by a filter's proper.
pub(super) fn filter(token: &str) -> Option<(Reduction, Filter)> {
    REDUCTIONS.iter().find_map(|&(prefix, reduction)| {
        let (_, rest) = token.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix))?;
        Some((reduction, find(FILTERS, rest)?))
    })
}
