//! Turns a material graph, as an editor would hold one, into a pixel shader.

mod support;

use dixel::ir::{
    Binding, Builder, Direction, EntryPoint, Module, Pipeline, ResourceKind, ResourceType, Sampling, Type, Value,
};

/// A node gives a colour. Its inputs are earlier nodes, by their place in the graph.
enum Node {
    Color([f32; 4]),
    /// A colour that the application sets: one row of the constant buffer at `b0`.
    Parameter(u32),
    /// The texture at a `t` register, sampled at the pixel's coordinates.
    Texture(u32),
    Multiply(usize, usize),
    Blend {
        from: usize,
        to: usize,
        amount: usize,
    },
}

/// The last node is the material's colour.
fn pixel_shader(graph: &[Node]) -> dixel::Result<Module> {
    let mut b = Builder::new();
    let color = Type::F32.vector(4);
    let coordinates = b.varying(Direction::Input, "TEXCOORD", Type::F32.vector(2))?;
    let target = b.varying(Direction::Output, "SV_Target", color)?;
    // Resources that a graph does not reach are left out of its shader.
    let parameters = b.resource("parameters", ResourceType::constant_buffer(256), Binding::new(0, 0))?;
    let sampler = b.resource("smooth", ResourceType::sampler(), Binding::new(0, 0))?;
    let texture = ResourceType::typed(ResourceKind::Texture2D, color);
    let textures = (0..8).map(|slot| b.resource(&format!("texture{slot}"), texture, Binding::new(0, slot)));
    let textures = textures.collect::<dixel::Result<Vec<_>>>()?;

    let main = b.begin_function("main", &[], Type::VOID)?;
    let place = b.read(coordinates)?;
    let mut values: Vec<Value> = Vec::new();
    for node in graph {
        values.push(match *node {
            Node::Color(channels) => b.construct(color, &channels.map(Value::from))?,
            Node::Parameter(row) => b.buffer_load(color, parameters, 16 * row, None)?,
            Node::Texture(slot) => b.sample(textures[slot as usize], sampler, place, Sampling::default())?,
            Node::Multiply(x, y) => b.mul(values[x], values[y])?,
            Node::Blend { from, to, amount } => b.lerp(values[from], values[to], values[amount])?,
        });
    }
    b.write(target, values[graph.len() - 1])?;
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Pixel).with_varyings([coordinates, target]))?;
    b.finish()
}

fn main() -> support::Outcome {
    let mossy_stone = [
        Node::Texture(0),
        Node::Parameter(0),
        Node::Multiply(0, 1),
        Node::Color([0.25, 0.5, 0.125, 1.0]),
        Node::Texture(1),
        Node::Blend { from: 2, to: 3, amount: 4 },
    ];
    support::save("material", &pixel_shader(&mossy_stone)?, "ps_6_0")
}
