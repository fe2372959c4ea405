//! Root signatures, to embed in a shader or a library and as reflection finds them.

pub use dixel_spec::root_signature::{
    AddressMode, BorderColor, Comparison, DescriptorFlags, DescriptorRange, Filter, Reduction, RootFlags,
    RootParameter, RootParameterKind, RootSignature, RootSignatureVersion, StaticSampler, Visibility,
};
