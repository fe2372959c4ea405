//! A material system: a graph calls the engine's HLSL lighting and an artist's WGSL, with no text in between.
//!
//! It writes `material.dxil`, and the contents of its constant buffer as `material.bin`, into the folder given on the
//! command line or the current one.

#[path = "material/graph.rs"]
mod graph;

use dixel::{Compiler, reflection::ConstantBuffer};
use graph::{Libraries, Node};

/// The first values of the parameters, at the offsets that reflection gives.
fn constants(graph: &[Node], buffer: &ConstantBuffer) -> Option<Vec<u8>> {
    let mut bytes = vec![0; buffer.bytes as usize];
    for (name, value) in graph::parameters(graph) {
        let place = buffer.locate(&format!("Material.{name}"))?;
        bytes[place].copy_from_slice(&Vec::from_iter(value.iter().flat_map(|number| number.to_le_bytes())));
    }
    Some(bytes)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut compiler, target) = (Compiler::new().with_validation(), "ps_6_0".parse()?);
    let libraries = Libraries::read(&mut compiler, target)?;

    // An artist has wired the tint, which is a colour, to the coverage, which is a number.
    let mut miswired = graph::mossy_stone();
    miswired[6] = Node::Script("moss", vec![0, 1, 3]);
    let error = libraries.pixel_shader(&miswired).err().ok_or("the fault went unnoticed")?;
    println!("node {}: {error}", error.span().ok_or("the fault has no node")?.start);

    let graph = graph::mossy_stone();
    let container = compiler.compile(&libraries.pixel_shader(&graph)?, None, target)?;
    let reflection = dixel::reflect(&container)?;
    let buffer = reflection.constant_buffer("Material").ok_or("the material has no parameters")?;
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    std::fs::write(folder.join("material.bin"), constants(&graph, buffer).ok_or("a parameter is missing")?)?;
    std::fs::write(folder.join("material.dxil"), container)?;
    println!("wrote {}", folder.join("material.dxil").display());
    Ok(())
}
