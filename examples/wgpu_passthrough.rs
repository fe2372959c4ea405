//! Precompiles a vertex and a fragment shader for the registers that wgpu gives their pipeline layout.

mod support;

use dixel::naga31::{BindingType, LayoutEntry, Options, Shader};

fn main() -> support::Outcome {
    let shader = Shader::from_wgsl(include_str!("shaders/triangle.wgsl"))?;
    let group = [
        LayoutEntry::new(0, BindingType::Uniform { has_dynamic_offset: false }),
        LayoutEntry::new(1, BindingType::Texture),
        LayoutEntry::new(2, BindingType::Sampler),
    ];
    let mut options = Options::for_wgpu(&[&group], 0);
    options.link_to_fragment(shader.module(), "fragment")?;

    for (entry, profile) in [("vertex", "vs_6_0"), ("fragment", "ps_6_0")] {
        support::save(entry, &shader.translate(Some(entry), profile.parse()?, &options)?, profile)?;
    }
    Ok(())
}
