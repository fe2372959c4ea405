//! What a container says about its shader, read from the parts around the bitcode.

use dixel_spec::{
    flags::Features,
    resource::{Binding, ResourceClass, ResourceKind},
    root_signature::RootSignature,
    triple::{ShaderModel, Stage},
};

use crate::{
    Container, ContainerError, PartName, bytes::Result, program::Program, psv, rdat, root_signature, signature,
};

/// What a container says about its shader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// The stage.
    pub stage: Stage,
    /// The shader model.
    pub shader_model: ShaderModel,
    /// Whether the container has its real digest, as Direct3D demands.
    pub is_signed: bool,
    /// The entry point's name. Containers hold it from validator version 1.8.
    pub entry_point: Option<String>,
    /// The size of a thread group. Containers hold it from validator version 1.6.
    pub threads: Option<[u32; 3]>,
    /// The optional device features that the shader needs.
    pub features: Features,
    /// The input signature.
    pub inputs: Vec<SignatureEntry>,
    /// The output signature.
    pub outputs: Vec<SignatureEntry>,
    /// The patch constants of a hull or domain shader, or a mesh shader's per-primitive outputs.
    pub patch_or_primitive: Vec<SignatureEntry>,
    /// The resources that the code uses.
    pub resources: Vec<BoundResource>,
    /// What each `cbuffer` and `tbuffer` holds, if that was not stripped. It needs dixel's `validator` feature.
    pub constant_buffers: Vec<ConstantBuffer>,
    /// The root signature, if the container has one.
    pub root_signature: Option<RootSignature>,
    /// A library's entry points and exported functions.
    pub exports: Vec<Export>,
    /// The names of a library's subobjects.
    pub subobjects: Vec<String>,
}

/// One row of one element of a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureEntry {
    /// The semantic's name, without its index.
    pub semantic: String,
    /// The semantic's index.
    pub index: u32,
    /// A geometry shader's output stream; otherwise 0.
    pub stream: u32,
    /// Direct3D's `D3D_NAME`; 0 for a user's semantic.
    pub system_value: u32,
    /// The components' type, such as `f32`.
    pub component_type: &'static str,
    /// Whether a 16-bit type may be computed in more bits.
    pub is_minimum_precision: bool,
    /// The register, if the element has one.
    pub register: Option<u32>,
    /// The register's components that it takes, with x as bit 0.
    pub mask: u8,
}

/// A resource and its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoundResource {
    /// Its name, if that was not stripped. Outside libraries it needs dixel's `validator` feature.
    pub name: Option<String>,
    /// The kind of register.
    pub class: ResourceClass,
    /// Its shape. Before validator version 1.6, that of a texture or typed buffer is not recorded.
    pub kind: Option<ResourceKind>,
    /// The registers.
    pub binding: Binding,
}

/// The contents of a `cbuffer`, `tbuffer`, `ConstantBuffer<T>` or `TextureBuffer<T>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConstantBuffer {
    /// The name of its resource.
    pub name: String,
    /// Its size, in whole rows of 16 bytes.
    pub bytes: u32,
    /// Its variables. A `ConstantBuffer<T>` has one, of type `T`.
    pub variables: Vec<Variable>,
}

/// A variable of a constant buffer, or a member of a struct in one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// The bytes before it in the buffer or struct that holds it.
    pub offset: u32,
    /// Its type in HLSL, or that of its elements: `float4x4`, or a struct's name.
    pub type_name: String,
    /// The lengths of an array, from the outside in.
    pub dimensions: Vec<u32>,
    /// Whether it is a matrix that is stored row by row.
    pub is_row_major: bool,
    /// Whether the code reads it. Containers hold that from validator version 1.5, and not for members.
    pub is_used: Option<bool>,
    /// A struct's members.
    pub members: Vec<Variable>,
}

/// A function that a library exports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// Its name in source.
    pub name: String,
    /// Its mangled name.
    pub symbol: String,
    /// Its stage, if it is an entry point.
    pub stage: Option<Stage>,
    /// The lowest shader model that can run it.
    pub first_model: ShaderModel,
    /// The size of its ray payload or callable parameter.
    pub payload_bytes: u32,
    /// The size of its hit attributes.
    pub attribute_bytes: u32,
    /// The optional device features that it needs.
    pub features: Features,
}

impl Reflection {
    /// Reads a DXIL container made by any compiler.
    #[doc(hidden)]
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let container = Container::read(bytes)?;
        let is_signed = container.is_signed()?;
        let lacks = |name| ContainerError(format!("the container has no {name} part, so it is no whole DXIL shader"));
        let required = |name| container.reader(name).ok_or_else(|| lacks(name));
        let signature = |name| container.reader(name).map_or(Ok(Vec::new()), signature::read);

        let program = Program::read(container.part(PartName::PROGRAM).ok_or_else(|| lacks(PartName::PROGRAM))?)?;
        let [low, high] = required(PartName::FEATURES)?.words()?;
        let (pipeline, library) = match program.stage {
            Stage::Library => (psv::Summary::default(), rdat::read(required(PartName::RUNTIME_DATA)?)?),
            _ => (psv::read(required(PartName::PIPELINE_STATE)?)?, rdat::Summary::default()),
        };
        Ok(Self {
            stage: program.stage,
            shader_model: program.model,
            is_signed,
            entry_point: pipeline.entry_name,
            threads: pipeline.threads,
            features: Features::from_bits(u64::from(high) << 32 | u64::from(low)),
            inputs: signature(PartName::INPUTS)?,
            outputs: signature(PartName::OUTPUTS)?,
            patch_or_primitive: signature(PartName::PATCH_OR_PRIMITIVE)?,
            resources: [pipeline.resources, library.resources].concat(),
            constant_buffers: Vec::new(),
            root_signature: container.reader(PartName::ROOT_SIGNATURE).map(root_signature::read).transpose()?,
            exports: library.exports,
            subobjects: library.subobjects,
        })
    }
}
