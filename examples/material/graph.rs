//! A material graph, as an editor would hold one, and its pixel shader.

use dixel::{
    Compiler, Options, Source, Target,
    ir::{
        Binding, Builder, Direction, EntryPoint, Function, Layout, Module, Packing, Pipeline, ResourceKind,
        ResourceType, Sampling, Type, Value,
    },
};

/// A node's place in its graph. Its inputs come before it.
pub type NodeId = usize;

#[derive(Clone)]
pub enum Node {
    Position,
    Normal,
    /// A number or a vector that the application sets, with its name and first value.
    Parameter(&'static str, &'static [f32]),
    /// A texture with its name and `t` register, sampled at the pixel's coordinates.
    Texture(&'static str, u32),
    Multiply(NodeId, NodeId),
    Blend {
        from: NodeId,
        to: NodeId,
        amount: NodeId,
    },
    /// A function of the artists' WGSL.
    Script(&'static str, Vec<NodeId>),
    /// The engine's lighting, of a surface's position, normal, albedo, roughness and metalness.
    Shade([NodeId; 5]),
}

/// The last node is the material's colour.
pub fn mossy_stone() -> Vec<Node> {
    vec![
        Node::Position,
        Node::Normal,
        Node::Texture("stone", 0),
        Node::Parameter("tint", &[0.9, 0.8, 0.7]),
        Node::Multiply(2, 3),
        Node::Parameter("coverage", &[0.6]),
        Node::Script("moss", vec![0, 1, 5]),
        Node::Parameter("moss_color", &[0.1, 0.4, 0.05]),
        Node::Blend { from: 4, to: 7, amount: 6 },
        Node::Parameter("roughness", &[0.45]),
        Node::Parameter("metalness", &[0.2]),
        Node::Shade([0, 1, 8, 9, 10]),
    ]
}

pub fn parameters(graph: &[Node]) -> impl Iterator<Item = (&'static str, &'static [f32])> {
    graph.iter().filter_map(|node| if let &Node::Parameter(name, value) = node { Some((name, value)) } else { None })
}

/// What is parsed once, and then serves every graph on any thread.
pub struct Libraries {
    lighting: Module,
    scripts: Module,
}

impl Libraries {
    pub fn read(compiler: &mut Compiler, target: Target) -> dixel::Result<Self> {
        let mut read = |name, text| {
            compiler.translate_functions(Source::memory(name, text), &Options::new(target)).map(|it| it.into_module())
        };
        Ok(Self {
            lighting: read("lighting.hlsl", include_str!("lighting.hlsl"))?,
            scripts: read("moss.wgsl", include_str!("moss.wgsl"))?,
        })
    }

    /// The span of an error is the id of the node that caused it, and the next.
    pub fn pixel_shader(&self, graph: &[Node]) -> dixel::Result<Module> {
        let mut b = Builder::new();
        let mut callees = Vec::with_capacity(graph.len());
        for (id, node) in graph.iter().enumerate() {
            b.set_span(id..id + 1);
            callees.push(self.include_callee(&mut b, node)?);
        }
        b.set_span(0..0);
        let position = b.varying(Direction::Input, "POSITION", Type::F32.vector(3))?;
        let normal = b.varying(Direction::Input, "NORMAL", Type::F32.vector(3))?;
        let place = b.varying(Direction::Input, "TEXCOORD", Type::F32.vector(2))?;
        let target = b.varying(Direction::Output, "SV_Target", Type::F32.vector(4))?;
        let members = parameters(graph).map(|(name, value)| (name, parameter_layout(value)));
        let layout = Layout::packed("Parameters", Packing::Rows, members);
        let ty = ResourceType::constant_buffer(layout.bytes(Packing::Rows));
        let buffer = b.resource("Material", ty, Binding::new(0, 0))?;
        b.describe(buffer, layout.clone())?;
        let sampler = b.resource("smooth", ResourceType::sampler(), Binding::new(0, 0))?;

        let main = b.begin_function("main", &[], Type::VOID)?;
        let mut context = Context {
            position: b.read(position)?,
            normal: b.read(normal)?,
            place: b.read(place)?,
            parameters: b.layout_load(&layout, buffer, 0u32, None)?,
            layout,
            sampler,
            values: Vec::with_capacity(graph.len()),
        };
        for (id, (node, callee)) in graph.iter().zip(callees).enumerate() {
            b.set_span(id..id + 1);
            let value = context.evaluate(&mut b, node, callee)?;
            context.values.push(value);
        }
        b.write(target, context.values[graph.len() - 1])?;
        b.end()?;
        b.entry_point(EntryPoint::new(main, Pipeline::Pixel).with_varyings([position, normal, place, target]))?;
        b.finish()
    }

    fn include_callee(&self, b: &mut Builder, node: &Node) -> dixel::Result<Option<Function>> {
        match node {
            Node::Script(name, _) => b.include(&self.scripts, name).map(Some),
            Node::Shade(_) => b.include(&self.lighting, "shade").map(Some),
            _ => Ok(None),
        }
    }
}

fn parameter_layout(value: &[f32]) -> Layout {
    if let [_] = value { Layout::scalar(Type::F32) } else { Layout::vector(Type::F32, value.len() as u32) }
}

/// What nodes read.
struct Context {
    position: Value,
    normal: Value,
    place: Value,
    parameters: Value,
    layout: Layout,
    sampler: Value,
    /// Of the nodes so far.
    values: Vec<Value>,
}

impl Context {
    fn evaluate(&self, b: &mut Builder, node: &Node, callee: Option<Function>) -> dixel::Result<Value> {
        let values = &self.values;
        let callee = || callee.expect("it was included");
        match *node {
            Node::Position => Ok(self.position),
            Node::Normal => Ok(self.normal),
            Node::Parameter(name, _) => {
                b.extract(self.parameters, self.layout.position_of(name).expect("it is listed"))
            }
            Node::Texture(name, register) => {
                let ty = ResourceType::typed(ResourceKind::Texture2D, Type::F32.vector(3));
                let texture = b.resource(name, ty, Binding::new(0, register))?;
                b.sample(texture, self.sampler, self.place, Sampling::default())
            }
            Node::Multiply(x, y) => b.mul(values[x], values[y]),
            Node::Blend { from, to, amount } => b.lerp(values[from], values[to], values[amount]),
            Node::Script(_, ref inputs) => b.call(callee(), &Vec::from_iter(inputs.iter().map(|&id| values[id]))),
            Node::Shade(inputs) => {
                let (parameters, _) = b.signature(callee()).expect("it is this builder's");
                let surface = b.construct(parameters[0], &inputs.map(|id| values[id]))?;
                b.call(callee(), &[surface])
            }
        }
    }
}
