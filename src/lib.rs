//! A compiler that emits signed DXIL for Direct3D 12, with no LLVM and no DLL.
//!
//! Give a [`Compiler`] a [`Source`] and [`Options`]. The source is HLSL, WGSL, GLSL or SPIR-V, each behind a cargo
//! feature, or `.dix` text, or an [`ir::Module`] from [`ir::Builder`]. With the feature `hlsl`, the module `arguments`
//! reads options from dxc's arguments. The feature `validator` adds the module `validation`, and `spirv-out`
//! adds [targets for Vulkan](Target::vulkan).
//!
//! ```
//! # fn main() -> dixel::Result<()> {
//! use dixel::{Compiler, Options, Source};
//!
//! let source = Source::memory("fill.wgsl", "@compute @workgroup_size(64) fn main() {}");
//! let compiled = Compiler::new().compile_source(source, &Options::new("cs_6_0".parse()?))?;
//! assert!(compiled.output.starts_with(b"DXBC"));
//! assert_eq!(compiled.reflection()?.threads, Some([64, 1, 1]));
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

#[cfg(feature = "hlsl")]
pub mod arguments;
mod compiler;
pub mod container;
#[cfg(all(feature = "debug-info", feature = "hlsl", feature = "validator"))]
pub mod debug;
mod driver;
pub mod ir;
pub mod pack;
pub mod reflection;
pub mod root_signature;
#[cfg(feature = "validator")]
pub mod validation;

pub use compiler::Compiler;
#[cfg(feature = "hlsl")]
pub use dixel_hlsl::Version as HlslVersion;
pub use dixel_ir::{Code, Diagnostic, Error, Result, Severity};
pub use dixel_spec::triple::{
    DxilVersion, ShaderModel, Stage, Target, TargetError, Triple, ValidatorVersion, VulkanVersion,
};
#[cfg(feature = "debug-info")]
pub use driver::DebugInfo;
pub use driver::{Compiled, Language, Options, Product, Source, Translated};
pub use reflection::read::reflect;

/// This release of dixel. Another may give other bytes for the same source, so it belongs in the key of a cache.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// WGSL, GLSL, SPIR-V and modules of naga 31, compiled to fit the pipelines that naga's HLSL output fits.
#[cfg(feature = "naga-31")]
pub mod naga31 {
    pub use dixel_naga::{
        BindTarget, BindingType, ExternalTextureTarget, LayoutEntry, Options, Register, SamplerHeaps, Shader,
        TaskDispatchLimits, naga, translate,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "hlsl", feature = "validator"))]
#[doc = concat!(include_str!("../docs/command-line.md"), include_str!("../docs/embedding.md"), include_str!("../docs/pipelines.md"))]
struct Manual;
