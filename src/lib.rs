//! A compiler that emits signed DXIL for Direct3D 12, with no LLVM and no DLL.
//!
//! Make an [`ir::Module`] with [`ir::Builder`], from `.dix` text, or from WGSL, GLSL or SPIR-V through [`naga31`].
//! Then give it to a [`Compiler`] with a [`Target`]. For HLSL, or for any file with dxc's arguments, turn on the feature
//! `hlsl` and call `Compiler::compile_file`. The feature `validator` adds the module `validation`.
//!
//! ```
//! # fn main() -> dixel::Result<()> {
//! let source = "@compute @workgroup_size(64) fn main() {}";
//! let target = "cs_6_0".parse()?;
//! let module = dixel::naga31::Shader::from_wgsl(source)?.translate(None, target, &Default::default())?;
//! let container = dixel::Compiler::new().compile(&module, None, target)?;
//! assert_eq!(dixel::reflect(&container)?.threads, Some([64, 1, 1]));
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

#[cfg(feature = "hlsl")]
#[doc(hidden)]
pub mod arguments;
mod compiler;
pub mod ir;
pub mod pack;
pub mod reflection;
pub mod root_signature;
#[cfg(feature = "hlsl")]
mod source;
#[cfg(feature = "validator")]
pub mod validation;
#[cfg(feature = "validator")]
mod variables;

pub use compiler::Compiler;
pub use dixel_ir::{Error, Result};
pub use dixel_spec::triple::{DxilVersion, ShaderModel, Stage, Target, TargetError, Triple, ValidatorVersion};
#[cfg(feature = "hlsl")]
pub use source::Compiled;

/// WGSL, GLSL, SPIR-V and modules of naga 31, compiled to fit the pipelines that naga's HLSL output fits.
#[cfg(feature = "naga-31")]
pub mod naga31 {
    pub use dixel_naga::{
        BindTarget, BindingType, ExternalTextureTarget, LayoutEntry, Options, Register, SamplerHeaps, Shader,
        TaskDispatchLimits, naga, translate,
    };
}

/// Reads what a DXIL container from any compiler says about its shader.
pub fn reflect(container: &[u8]) -> Result<reflection::Reflection> {
    let reflection = reflection::Reflection::read(container).map_err(Error::new)?;
    #[cfg(feature = "validator")]
    let reflection = variables::added_to(reflection, container)?;
    Ok(reflection)
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "hlsl"))]
#[doc = concat!(include_str!("../docs/command-line.md"), include_str!("../docs/pipelines.md"))]
struct Manual;
