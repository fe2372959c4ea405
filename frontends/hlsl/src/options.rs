//! What dxc's flags ask of the front end.

use std::{fmt, str::FromStr};

use dixel_ir::{Code, Error};
use dixel_spec::root_signature::{RootSignature, RootSignatureVersion};

/// A version of HLSL. It is parsed from its year, and prints as that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Version {
    /// The same as 2016, but for `__HLSL_VERSION`.
    V2015 = 2015,
    /// The nearest to fxc's language.
    V2016 = 2016,
    /// Adds enums.
    V2017 = 2017,
    /// Adds 16-bit types.
    V2018 = 2018,
    /// Adds templates, operators and bit fields, and makes `&&`, `||` and `?:` short-circuit.
    #[default]
    V2021 = 2021,
    /// The next version, in which literals have C's types.
    V202x = 2029,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::V202x { f.write_str("202x") } else { (*self as u32).fmt(f) }
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let all = [Self::V2015, Self::V2016, Self::V2017, Self::V2018, Self::V2021, Self::V202x];
        all.into_iter().find(|version| version.to_string() == text).ok_or_else(|| {
            Error::of(
                Code::Usage,
                format_args!("there is no HLSL `{text}`; the versions are 2015, 2016, 2017, 2018, 2021 and 202x"),
            )
        })
    }
}

/// What arithmetic does with 32-bit denormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Denormals {
    Any,
    Preserve,
    FlushToZero,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Options {
    /// `-E`; `main` by default. A library ignores it.
    pub entry: Option<String>,
    pub text: dixel_preprocessor::Options,
    /// Asks for a module of plain functions, with no entry point.
    pub yields_functions: bool,
    /// Asks for the names, types and blocks that a debugger shows.
    pub describes_source: bool,
    /// `-HV`.
    pub version: Version,
    /// `-Zpr`.
    pub row_major: bool,
    /// `-Gis`.
    pub ieee_strict: bool,
    /// `-Gec`.
    pub backwards_compatible: bool,
    /// `-Gfp`.
    pub prefer_flow_control: bool,
    /// `-enable-payload-qualifiers`, which holds anyway from model 6.7.
    pub enables_payload_qualifiers: bool,
    /// `-disable-payload-qualifiers`, which prevails.
    pub disables_payload_qualifiers: bool,
    /// `-denorm`.
    pub denormals: Option<Denormals>,
    /// `-pack-optimized`.
    pub packs_optimized: bool,
    /// `-flegacy-resource-reservation`: an unused resource keeps its `register` from others.
    pub reserves_unused_registers: bool,
    /// `-export-shaders-only`.
    pub exports_shaders_only: bool,
    /// `-default-linkage`.
    pub external_linkage: Option<bool>,
    /// Each value of `-exports`.
    pub exports: Vec<String>,
    /// `-rootsig-define`.
    pub root_signature_macro: Option<String>,
    /// `-force-rootsig-ver rootsig_1_0`.
    pub root_signature_1_0: bool,
    pub vulkan: VulkanOptions,
}

/// What matters only if the target is Vulkan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct VulkanOptions {
    pub layout: crate::BufferLayout,
    /// `-fspv-use-unknown-image-format`.
    pub has_unknown_formats: bool,
    /// `-fspv-preserve-bindings`.
    pub keeps_unused_resources: bool,
}

impl Options {
    pub(crate) fn root_signature(&self, text: &str) -> Result<RootSignature, Error> {
        let version = if self.root_signature_1_0 { RootSignatureVersion::V1_0 } else { RootSignatureVersion::V1_1 };
        crate::root_signature::parse(text, version).map_err(|error| error.or_code(Code::RootSignature))
    }
}
