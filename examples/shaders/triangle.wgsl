// A textured, tinted triangle.
// compile: vertex vs_6_0
// compile: fragment ps_6_0

struct Scene {
    transform: mat4x4f,
    tint: vec4f,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var filtering: sampler;

@vertex
fn vertex(@location(0) place: vec2f, @location(1) uv: vec2f) -> Corner {
    return Corner(scene.transform * vec4(place, 0, 1), uv);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return textureSample(image, filtering, corner.uv) * scene.tint;
}
