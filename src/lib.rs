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
pub mod pack;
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

/// The intermediate representation, and its builder.
pub mod ir {
    pub use dixel_ir::{
        Builder, EntryPoint, Function, Hint, Layout, Member, Module, Pipeline, ResourceType, Sampling, Semantic, Space,
        Type, Value, Varying,
    };
    pub use dixel_spec::{
        pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
        resource::{Binding, ResourceClass, ResourceKind},
        semantic::{Direction, Interpolation},
        subobject::{HitGroupKind, Subobject},
    };
}

/// Root signatures, to embed in a shader or a library and as reflection finds them.
pub mod root_signature {
    pub use dixel_spec::root_signature::{
        AddressMode, BorderColor, Comparison, DescriptorFlags, DescriptorRange, Filter, Reduction, RootFlags,
        RootParameter, RootParameterKind, RootSignature, RootSignatureVersion, StaticSampler, Visibility,
    };
}

/// What [`reflect`] finds in a container.
pub mod reflection {
    pub use dixel_container::reflection::{
        BoundResource, ConstantBuffer, Export, Reflection, SignatureEntry, Variable,
    };
    pub use dixel_spec::flags::Features;
}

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
