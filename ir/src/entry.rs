//! Entry points, and what each stage declares.

use dixel_spec::{
    node::Launch,
    pipeline::{GeometryInput, GeometryOutput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
    root_signature::RootSignature,
    triple::Stage,
};

use crate::{Error, Function, Node, Result, Varying};

/// A stage, with the state that it declares.
///
/// Entry functions take nothing and return nothing, except in the stages that say otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pipeline {
    /// A vertex shader.
    Vertex,
    /// A pixel shader.
    Pixel,
    /// A compute shader.
    Compute {
        /// The size of a thread group.
        threads: [u32; 3],
    },
    /// A geometry shader.
    Geometry {
        /// The primitive that it reads.
        input: GeometryInput,
        /// The primitives that it writes.
        output: GeometryOutput,
        /// The most vertices that one invocation emits.
        max_vertices: u32,
        /// How many times it runs for each primitive.
        instances: u32,
    },
    /// A hull shader. The entry function runs for each output control point.
    Hull {
        /// The function that runs once for the patch.
        patch_constants: Function,
        /// The control points that it reads.
        input_points: u32,
        /// The control points that it writes.
        output_points: u32,
        /// The surface to divide.
        domain: TessellatorDomain,
        /// How factors are rounded.
        partitioning: Partitioning,
        /// The primitives to make.
        output: TessellatorOutput,
        /// The largest factor that it writes, 1 to 64.
        max_factor: f32,
    },
    /// A domain shader.
    Domain {
        /// The surface that was divided.
        domain: TessellatorDomain,
        /// The control points that it reads.
        input_points: u32,
    },
    /// A mesh shader.
    Mesh {
        /// The size of a thread group.
        threads: [u32; 3],
        /// The primitives that it writes.
        topology: MeshTopology,
        /// The most vertices that a group writes.
        max_vertices: u32,
        /// The most primitives that a group writes.
        max_primitives: u32,
    },
    /// An amplification shader.
    Amplification {
        /// The size of a thread group.
        threads: [u32; 3],
    },
    /// A ray generation shader.
    RayGeneration,
    /// An intersection shader.
    Intersection,
    /// An any-hit shader. Its function takes local pointers to the payload and attribute structs.
    AnyHit,
    /// A closest-hit shader. Its function takes local pointers to the payload and attribute structs.
    ClosestHit,
    /// A miss shader. Its function takes a local pointer to the payload struct.
    Miss,
    /// A callable shader. Its function takes a local pointer to a struct.
    Callable,
    /// A node of a work graph. Its function takes its input, if it has one, and then its outputs, each of a
    /// [`NodeType`](crate::NodeType). [`EntryPoint::with_node`] says the rest.
    Node {
        /// How records become threads.
        launch: Launch,
        /// The size of a thread group, which is all ones for a thread launch.
        threads: [u32; 3],
    },
}

/// What a device must do with 32-bit floats that are too small to be normal. It needs model 6.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denormals {
    /// Compute with them.
    Preserve,
    /// Take them for zero.
    Flush,
}

impl Denormals {
    pub(crate) const NAMES: [(Self, &str); 2] = [(Self::Preserve, "preserve"), (Self::Flush, "flush")];
}

#[doc(hidden)]
impl Pipeline {
    pub fn stage(self) -> Stage {
        match self {
            Self::Vertex => Stage::Vertex,
            Self::Pixel => Stage::Pixel,
            Self::Compute { .. } => Stage::Compute,
            Self::Geometry { .. } => Stage::Geometry,
            Self::Hull { .. } => Stage::Hull,
            Self::Domain { .. } => Stage::Domain,
            Self::Mesh { .. } => Stage::Mesh,
            Self::Amplification { .. } => Stage::Amplification,
            Self::RayGeneration => Stage::RayGeneration,
            Self::Intersection => Stage::Intersection,
            Self::AnyHit => Stage::AnyHit,
            Self::ClosestHit => Stage::ClosestHit,
            Self::Miss => Stage::Miss,
            Self::Callable => Stage::Callable,
            Self::Node { .. } => Stage::Node,
        }
    }

    pub fn threads(self) -> Option<[u32; 3]> {
        match self {
            Self::Compute { threads }
            | Self::Mesh { threads, .. }
            | Self::Amplification { threads }
            | Self::Node { threads, .. } => Some(threads),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: Option<u32>,
}

/// A function as a shader. It has the function's name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    #[doc(hidden)]
    pub function: Function,
    #[doc(hidden)]
    pub pipeline: Pipeline,
    #[doc(hidden)]
    pub varyings: Vec<Varying>,
    #[doc(hidden)]
    pub early_depth_stencil: bool,
    #[doc(hidden)]
    pub helper_lanes_in_waves: bool,
    #[doc(hidden)]
    pub wave_size: Option<WaveSize>,
    #[doc(hidden)]
    pub root_signature: Option<RootSignature>,
    #[doc(hidden)]
    pub packs_tightly: bool,
    #[doc(hidden)]
    pub input_patch: Option<u32>,
    #[doc(hidden)]
    pub node: Option<Box<Node>>,
}

impl EntryPoint {
    /// An entry point with empty signatures.
    pub fn new(function: Function, pipeline: Pipeline) -> Self {
        Self {
            function,
            pipeline,
            varyings: Vec::new(),
            early_depth_stencil: false,
            helper_lanes_in_waves: false,
            wave_size: None,
            root_signature: None,
            packs_tightly: false,
            input_patch: None,
            node: None,
        }
    }

    /// Adds inputs and outputs. They are packed in this order, whether or not the code uses them.
    pub fn with_varyings(mut self, varyings: impl IntoIterator<Item = Varying>) -> Self {
        self.varyings.extend(varyings);
        self
    }

    /// Packs varyings into as few registers as DXC's `-pack-optimized` does, whatever their order. Two stages then fit
    /// each other only if their signatures are the same.
    pub fn with_optimized_packing(self) -> Self {
        Self { packs_tightly: true, ..self }
    }

    /// Makes a geometry shader read a patch of control points in place of its primitive, or nothing for 0.
    #[doc(hidden)]
    pub fn with_input_patch(self, points: u32) -> Self {
        Self { input_patch: Some(points), ..self }
    }

    /// Describes a node of a work graph.
    pub fn with_node(self, node: Node) -> Self {
        Self { node: Some(Box::new(node)), ..self }
    }

    /// Runs the depth and stencil tests before a pixel shader.
    pub fn with_early_depth_stencil(self) -> Self {
        Self { early_depth_stencil: true, ..self }
    }

    /// Lets a pixel shader's helper lanes take part in its wave operations. It needs model 6.7.
    pub fn with_helper_lanes_in_waves(self) -> Self {
        Self { helper_lanes_in_waves: true, ..self }
    }

    /// Demands waves of `min` to `max` lanes for a compute shader or a node. One size needs model 6.6, and a range 6.8.
    pub fn with_wave_size(self, min: u32, max: u32, preferred: Option<u32>) -> Self {
        Self { wave_size: Some(WaveSize { min, max, preferred }), ..self }
    }

    /// Embeds a root signature, which must cover the resources that the shader uses.
    pub fn with_root_signature(self, root_signature: RootSignature) -> Self {
        Self { root_signature: Some(root_signature), ..self }
    }
}

/// The position of the one entry point that has this name, if given, and this stage, unless it is a library's.
pub fn find_entry_point<'a>(
    entries: impl Iterator<Item = (&'a str, Stage)> + Clone,
    name: Option<&str>,
    stage: Stage,
) -> Result<usize> {
    let fits = |(own_name, own_stage): (&str, Stage)| {
        (stage == Stage::Library || own_stage == stage) && name.is_none_or(|name| name == own_name)
    };
    let mut fitting = entries.clone().enumerate().filter(|&(_, entry)| fits(entry));
    match (fitting.next(), fitting.next()) {
        (Some((index, _)), None) => Ok(index),
        (first, _) => Err(no_entry_point(&entries.collect::<Vec<_>>(), name, stage, first.is_some())),
    }
}

#[cold]
fn no_entry_point(entries: &[(&str, Stage)], name: Option<&str>, stage: Stage, has_several: bool) -> Error {
    let each: Vec<_> = entries.iter().map(|(name, stage)| format!("`{name}` ({stage})")).collect();
    let all = if each.is_empty() { "none".to_owned() } else { each.join(", ") };
    match name {
        _ if has_several => Error::new(format_args!("name one of the {stage} entry points; the module has {all}")),
        Some(name) => Error::new(format_args!("there is no {stage} entry point `{name}`; the module has {all}")),
        None => Error::new(format_args!("there is no {stage} entry point; the module has {all}")),
    }
}
