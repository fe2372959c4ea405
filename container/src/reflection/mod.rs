//! What the parts around the bitcode say about a shader. `dixel::reflection` says what each field means.

pub mod counters;

use dixel_spec::{
    flags::Features,
    resource::{Binding, ResourceClass, ResourceKind},
    root_signature::RootSignature,
    triple::{ShaderModel, Stage},
};

use crate::{
    Container, ContainerError, PartName,
    bytes::{Reader, Result},
    program::Program,
    psv, rdat, root_signature, signature,
};

pub struct Records<'a> {
    pub stage: Stage,
    pub shader_model: ShaderModel,
    /// That of the reflection part, if there is one.
    pub bitcode: &'a [u8],
    /// `None` for a separate reflection output, which lacks these parts.
    pub pipeline: Option<Pipeline>,
    pub resources: Vec<BoundResource>,
    pub exports: Vec<Export>,
    pub subobjects: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Pipeline {
    pub is_signed: bool,
    pub entry_point: Option<String>,
    pub threads: Option<[u32; 3]>,
    pub features: Features,
    /// Inputs, outputs, and patch constants or primitives.
    pub signatures: [Vec<SignatureEntry>; 3],
    pub root_signature: Option<RootSignature>,
}

#[derive(Debug, PartialEq)]
pub struct SignatureEntry {
    pub semantic: String,
    pub index: u32,
    pub stream: u32,
    pub system_value: u32,
    pub component_type: &'static str,
    pub is_minimum_precision: bool,
    pub register: Option<u32>,
    pub mask: u8,
}

#[derive(Debug, PartialEq)]
pub struct BoundResource {
    pub name: Option<String>,
    pub class: ResourceClass,
    pub kind: Option<ResourceKind>,
    pub binding: Binding,
}

#[derive(Debug, PartialEq)]
pub struct Export {
    pub name: String,
    pub symbol: String,
    pub stage: Option<Stage>,
    pub first_model: ShaderModel,
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    pub features: Features,
    /// Each is within the library's resources.
    pub resources: Vec<usize>,
}

impl<'a> Records<'a> {
    /// Reads a container or a separate reflection output, made by any compiler.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(&PartName::STATISTICS.0) { Self::of_separate(bytes) } else { Self::of_container(bytes) }
    }

    fn of_container(bytes: &'a [u8]) -> Result<Self> {
        let container = Container::read(bytes)?;
        let is_signed = container.is_signed()?;
        let lacks = |name| ContainerError(format!("the container has no {name} part, so it is no whole DXIL shader"));
        let required = |name| container.reader(name).ok_or_else(|| lacks(name));
        let signature = |name| container.reader(name).map_or(Ok(Vec::new()), signature::read);

        let program = Program::read(container.part(PartName::PROGRAM).ok_or_else(|| lacks(PartName::PROGRAM))?)?;
        let reflected = container.part(PartName::STATISTICS).map(Program::read).transpose()?;
        let [low, high] = required(PartName::FEATURES)?.words()?;
        let (state, library) = match program.stage {
            Stage::Library => (psv::Summary::default(), rdat::read(required(PartName::RUNTIME_DATA)?)?),
            _ => (psv::read(required(PartName::PIPELINE_STATE)?)?, rdat::Summary::default()),
        };
        let pipeline = Pipeline {
            is_signed,
            entry_point: state.entry_name,
            threads: state.threads,
            features: Features::from_bits(u64::from(high) << 32 | u64::from(low)),
            signatures: [
                signature(PartName::INPUTS)?,
                signature(PartName::OUTPUTS)?,
                signature(PartName::PATCH_OR_PRIMITIVE)?,
            ],
            root_signature: container.reader(PartName::ROOT_SIGNATURE).map(root_signature::read).transpose()?,
        };
        Ok(Self {
            stage: program.stage,
            shader_model: program.model,
            bitcode: reflected.map_or(program.bitcode, |reflected| reflected.bitcode),
            pipeline: Some(pipeline),
            resources: if program.stage == Stage::Library { library.resources } else { state.resources },
            exports: library.exports,
            subobjects: library.subobjects,
        })
    }

    /// What `-Fre` writes: the STAT part and then a library's RDAT part, each with its header.
    fn of_separate(bytes: &'a [u8]) -> Result<Self> {
        let mut parts = Reader::new(Some(PartName::STATISTICS), bytes);
        let mut next = |wanted: PartName| {
            let [name, size] = parts.words()?;
            if name.to_le_bytes() != wanted.0 {
                return Err(parts.damaged(format_args!("the {wanted} part does not follow")));
            }
            parts.bytes(size)
        };
        let program = Program::read(next(PartName::STATISTICS)?)?;
        let library = match program.stage {
            Stage::Library => rdat::read(Reader::new(Some(PartName::RUNTIME_DATA), next(PartName::RUNTIME_DATA)?))?,
            _ => rdat::Summary::default(),
        };
        Ok(Self {
            stage: program.stage,
            shader_model: program.model,
            bitcode: program.bitcode,
            pipeline: None,
            resources: library.resources,
            exports: library.exports,
            subobjects: library.subobjects,
        })
    }
}
