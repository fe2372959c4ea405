//! Entry points and their properties.

use dixel_spec::{
    flags::ShaderFlags,
    node::Launch,
    pipeline::{GeometryOutput, Partitioning, TessellatorDomain, TessellatorOutput},
    semantic::Direction,
    tags::entry as tag,
    triple::{ShaderModel, Stage, Stages},
};

use super::{Element, Node, Result, Side, graph};
use crate::{
    module::FunctionId,
    rule::{Meta, Sm},
};

pub struct Entry<'a> {
    pub function: FunctionId,
    pub name: &'a [u8],
    pub stage: Stage,
    pub flags: ShaderFlags,
    pub threads: [u32; 3],
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    /// The least, the most and the preferred, each zero if not given.
    pub wave_size: [u32; 3],
    pub state: State,
    /// For the node stage.
    pub node: Option<dixel_spec::node::Node>,
    signatures: [Vec<Element<'a>>; 3],
}

/// The fixed-function state, which always matches the stage.
#[derive(Clone, Copy)]
pub enum State {
    None,
    Geometry {
        /// `D3D_PRIMITIVE`, which includes patches.
        input: u32,
        max_vertices: u32,
        streams: u32,
        output: GeometryOutput,
        instances: u32,
    },
    Hull {
        patch_function: FunctionId,
        input_points: u32,
        output_points: u32,
        domain: TessellatorDomain,
        partitioning: Partitioning,
        output: TessellatorOutput,
        max_factor: f64,
    },
    Domain {
        domain: TessellatorDomain,
        input_points: u32,
    },
    Mesh {
        max_vertices: u32,
        max_primitives: u32,
        topology: u32,
    },
}

impl State {
    pub fn domain(self) -> Option<TessellatorDomain> {
        if let Self::Hull { domain, .. } | Self::Domain { domain, .. } = self { Some(domain) } else { None }
    }

    /// How many vertices each input has, for the stages that read several.
    pub fn input_vertices(self) -> Option<u32> {
        match self {
            Self::Hull { input_points, .. } | Self::Domain { input_points, .. } => Some(input_points),
            Self::Geometry { input, .. } => Some(match input {
                1..=3 => input,
                6 => 4,
                7 => 6,
                8..=39 => input - 7,
                _ => 0,
            }),
            Self::None | Self::Mesh { .. } => None,
        }
    }
}

impl<'a> Entry<'a> {
    pub(super) fn read(record: Node<'_, 'a>, stage: Stage, model: ShaderModel) -> Result<Self> {
        let [function, name, signatures, _, properties] = record.part_of("an entry point").fields()?;
        let mut entry = Self {
            function: function.function()?,
            name: name.text()?,
            stage,
            flags: ShaderFlags::empty(),
            threads: [0; 3],
            payload_bytes: 0,
            attribute_bytes: 0,
            wave_size: [0; 3],
            state: State::None,
            node: None,
            signatures: Default::default(),
        };
        properties.for_each_tag(|tag, value| entry.read_property(tag, value, model))?;
        let needs_state = matches!(entry.stage, Stage::Geometry | Stage::Hull | Stage::Domain | Stage::Mesh);
        if entry.stage == Stage::Library || needs_state && matches!(entry.state, State::None) {
            return Err(properties.fault(Meta::NoEntryPropsForEntry, "no properties for its stage"));
        }
        if entry.stage == Stage::Node {
            entry.node = Some(graph::read(properties)?);
        }
        let third = if entry.stage == Stage::Mesh { Direction::Primitive } else { Direction::PatchConstant };
        let lists = signatures.optional_fields::<3>()?.into_iter().zip([Direction::Input, Direction::Output, third]);
        for (signature, (list, direction)) in entry.signatures.iter_mut().zip(lists) {
            *signature = Element::read_list(list, entry.stage, direction)?;
        }
        Ok(entry)
    }

    fn read_property(&mut self, tag: u32, value: Node, model: ShaderModel) -> Result<()> {
        match (tag, self.stage) {
            (tag::FLAGS, _) => self.flags = ShaderFlags::from_bits_retain(value.u64()?),
            (tag::STAGE, Stage::Library) => self.stage = value.coded(Meta::WellFormed, "stage")?,
            (tag::THREADS, Stage::Compute | Stage::Node) => self.threads = value.numbers()?,
            (_, Stage::Node) if graph::is_node_tag(tag) => {}
            (tag::NODE_LAUNCH, Stage::Compute) => {
                return Err(value.fault(Meta::ComputeWithNode, "a launch type, for a compute shader"));
            }
            (tag::BINDING_SPACE, _) => _ = value.numbers::<1>()?,
            (tag::ROOT_SIGNATURE, _) => _ = value.fields::<1>()?,
            (tag::PAYLOAD_SIZE, _) => self.payload_bytes = value.u32()?,
            (tag::ATTRIBUTE_SIZE, _) => self.attribute_bytes = value.u32()?,
            (tag::WAVE_SIZE | tag::WAVE_RANGE, _) => self.read_wave_size(tag, value, model)?,
            (tag::GEOMETRY, Stage::Geometry) => {
                let [input, max_vertices, streams, _, instances] = value.numbers()?;
                let output = value.fields::<5>()?[3].coded(Sm::GSValidOutputPrimitiveTopology, "output topology")?;
                self.state = State::Geometry { input, max_vertices, streams: streams & 15, output, instances };
            }
            (tag::HULL, Stage::Hull) => {
                let [function, input_points, output_points, domain, partitioning, output, factor] = value.fields()?;
                self.state = State::Hull {
                    patch_function: function.function()?,
                    input_points: input_points.u32()?,
                    output_points: output_points.u32()?,
                    domain: domain.coded(Sm::ValidDomain, "domain")?,
                    partitioning: partitioning.coded(Meta::TessellatorPartition, "partitioning")?,
                    output: output.coded(Meta::TessellatorOutputPrimitive, "output primitive")?,
                    max_factor: factor.float()?,
                };
            }
            (tag::DOMAIN, Stage::Domain) => {
                let [domain, points] = value.fields()?;
                self.state =
                    State::Domain { domain: domain.coded(Sm::ValidDomain, "domain")?, input_points: points.u32()? };
            }
            (tag::MESH, Stage::Mesh) => {
                let [threads, vertices, primitives, topology, payload] = value.fields()?;
                (self.threads, self.payload_bytes) = (threads.numbers()?, payload.u32()?);
                let (max_vertices, max_primitives) = (vertices.u32()?, primitives.u32()?);
                self.state = State::Mesh { max_vertices, max_primitives, topology: topology.u32()? };
            }
            (tag::AMPLIFICATION, Stage::Amplification) => {
                let [threads, payload] = value.fields()?;
                (self.threads, self.payload_bytes) = (threads.numbers()?, payload.u32()?);
            }
            (_, stage) => return Err(value.malformed(format_args!("tag {tag}, which no {stage} shader has"))),
        }
        Ok(())
    }

    fn read_wave_size(&mut self, tag: u32, value: Node, model: ShaderModel) -> Result<()> {
        let (is_range, count) = (tag == tag::WAVE_RANGE, value.list()?.len());
        let (rule, cause) = match (is_range, count) {
            _ if self.wave_size != [0; 3] => (Sm::WaveSizeTagDuplicate, "two wave sizes"),
            (true, _) if model < ShaderModel::V6_8 => (Sm::WaveSizeRangeNeedsSM68Plus, "a wave range before model 6.8"),
            (false, _) if !(ShaderModel::V6_6..=ShaderModel::V6_7).contains(&model) => {
                (Sm::WaveSizeNeedsSM66or67, "a single wave size outside models 6.6 and 6.7")
            }
            (true, 3) | (false, 1) => {
                for (size, field) in self.wave_size.iter_mut().zip(value.list()?) {
                    let variable = |_| value.fault(Sm::WaveSizeNeedsConstantOperands, "a wave size that is no integer");
                    *size = field.u32().map_err(variable)?;
                }
                return Ok(());
            }
            (true, _) => (Sm::WaveSizeRangeExpectsThreeParams, "a wave range that is not three numbers"),
            (false, _) => (Sm::WaveSizeExpectsOneParam, "a wave size that is not one number"),
        };
        Err(value.fault(rule, cause))
    }

    pub fn signature(&self, side: Side) -> &[Element<'a>] {
        &self.signatures[side as usize]
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.signatures.iter().flatten()
    }

    pub fn launch(&self) -> Option<Launch> {
        self.node.as_ref().map(|node| node.launch)
    }

    pub fn has_group(&self) -> bool {
        Stages::THREAD_GROUP.contains(self.stage) && self.launch() != Some(Launch::Thread)
    }

    /// The least and most lanes that it can run with, if it says.
    pub fn wave_lanes(&self) -> Option<[u32; 2]> {
        let [least, most, _] = self.wave_size;
        (least != 0).then_some([least, if most == 0 { least } else { most }])
    }
}

/// A library's first record has no function, and holds what belongs to the whole module.
pub(super) fn library_flags(properties: Node) -> Result<ShaderFlags> {
    let mut flags = 0;
    properties.for_each_tag(|tag, value| match tag {
        tag::FLAGS => value.u64().map(|bits| flags = bits),
        tag::BINDING_SPACE => value.numbers::<1>().map(drop),
        _ => Err(value.unknown_tag(tag)),
    })?;
    Ok(ShaderFlags::from_bits_retain(flags))
}
