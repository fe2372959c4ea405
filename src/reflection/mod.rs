//! What [`reflect`](crate::reflect) finds in a container: all that Direct3D's `ID3D12ShaderReflection` and
//! `ID3D12LibraryReflection` give.
//!
//! Fields that are said to be *decoded* come from bitcode, so they are empty without dixel's `validator` feature.

#[cfg(feature = "validator")]
mod decode;
mod instructions;
pub(crate) mod read;
mod resources;
mod state;
mod variables;

use dixel_container::reflection::{self as records, Records};
pub use dixel_spec::flags::Features;
pub use instructions::InstructionCounts;
pub use resources::{BoundResource, Texel};
pub use state::{Node, NodeId, NodePort, StageState};
pub use variables::{BitField, ConstantBuffer, ScalarType, Variable, VariableType};

use crate::{ShaderModel, Stage, root_signature::RootSignature};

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
    /// The compiler that made it. Decoded.
    pub creator: Option<String>,
    /// The entry point's name. Decoded before validator version 1.8.
    pub entry_point: Option<String>,
    /// The size of a thread group. Decoded before validator version 1.6.
    pub threads: Option<[u32; 3]>,
    /// What the entry point declares for its stage. Decoded.
    pub state: StageState,
    /// The optional device features that the shader needs.
    pub features: Features,
    /// The input signature, in the order of its registers.
    pub inputs: Vec<SignatureEntry>,
    /// The output signature.
    pub outputs: Vec<SignatureEntry>,
    /// The patch constants of a hull or domain shader, or a mesh shader's per-primitive outputs.
    pub patch_or_primitive: Vec<SignatureEntry>,
    /// The resources that the code uses: constant buffers, samplers, SRVs, then UAVs.
    pub resources: Vec<BoundResource>,
    /// What each `cbuffer` and `tbuffer` holds, if that was not stripped. Decoded.
    pub constant_buffers: Vec<ConstantBuffer>,
    /// The root signature, if the container has one.
    pub root_signature: Option<RootSignature>,
    /// A library's entry points and exported functions.
    pub exports: Vec<Export>,
    /// The names of a library's subobjects.
    pub subobjects: Vec<String>,
    /// The instructions of all its functions. Decoded.
    pub instructions: Option<InstructionCounts>,
}

impl Reflection {
    /// The resource with this name.
    pub fn resource(&self, name: &str) -> Option<&BoundResource> {
        self.resources.iter().find(|resource| resource.name.as_deref() == Some(name))
    }

    /// The constant or texture buffer with this name. Variables outside any are in `$Globals`.
    pub fn constant_buffer(&self, name: &str) -> Option<&ConstantBuffer> {
        self.constant_buffers.iter().find(|buffer| buffer.name == name)
    }

    fn of_records(records: Records) -> Self {
        let pipeline = records.pipeline.unwrap_or_default();
        let [inputs, outputs, patch_or_primitive] =
            pipeline.signatures.map(|entries| entries.into_iter().map(SignatureEntry::of_record).collect());
        Self {
            stage: records.stage,
            shader_model: records.shader_model,
            is_signed: pipeline.is_signed,
            creator: None,
            entry_point: pipeline.entry_point,
            threads: pipeline.threads,
            state: StageState::None,
            features: pipeline.features,
            inputs,
            outputs,
            patch_or_primitive,
            resources: records.resources.into_iter().map(BoundResource::of_record).collect(),
            constant_buffers: Vec::new(),
            root_signature: pipeline.root_signature,
            exports: records.exports.into_iter().map(Export::of_record).collect(),
            subobjects: records.subobjects,
            instructions: None,
        }
    }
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
    /// Those of [`Self::mask`] that the code reads or writes, in any row of the element. Decoded, unless reflection was
    /// stripped and the validator version is below 1.5.
    pub used_mask: Option<u8>,
    /// The number of its element, in the order of their declarations, which is the order of Direct3D's list. Decoded.
    pub element: Option<u32>,
}

impl SignatureEntry {
    fn of_record(record: records::SignatureEntry) -> Self {
        Self {
            semantic: record.semantic,
            index: record.index,
            stream: record.stream,
            system_value: record.system_value,
            component_type: record.component_type,
            is_minimum_precision: record.is_minimum_precision,
            register: record.register,
            mask: record.mask,
            used_mask: None,
            element: None,
        }
    }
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
    /// The resources that it uses, as indices into [`Reflection::resources`].
    pub resources: Vec<usize>,
    /// The size of its thread group. Decoded.
    pub threads: Option<[u32; 3]>,
    /// What it declares for its stage. Decoded.
    pub state: StageState,
}

impl Export {
    fn of_record(record: records::Export) -> Self {
        Self {
            name: record.name,
            symbol: record.symbol,
            stage: record.stage,
            first_model: record.first_model,
            payload_bytes: record.payload_bytes,
            attribute_bytes: record.attribute_bytes,
            features: record.features,
            resources: record.resources,
            threads: None,
            state: StageState::None,
        }
    }
}
