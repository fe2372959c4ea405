// Uses each kind of binding that wgpu lays out in a way of its own.
// compile: vertex vs_6_0
// compile: fragment ps_6_0
// compile: compute cs_6_0

struct Camera { offsets: array<vec4f, 4>, turn: mat2x2f }
struct Immediates { tint: vec4f }
struct Corner {
    @location(2) shade: f32,
    @builtin(position) position: vec4f,
    @location(0) unread: vec3f,
    @location(1) @interpolate(flat) instance: u32,
}

var<immediate> immediates: Immediates;
@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(3) var<uniform> gain: f32;
@group(0) @binding(1) var<storage> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> sums: array<f32>;
@group(2) @binding(0) var smooth_: sampler;
@group(2) @binding(1) var image: texture_2d<f32>;
@group(2) @binding(2) var shadow: sampler_comparison;
@group(2) @binding(3) var depth: texture_depth_2d;
@group(2) @binding(4) var canvas: texture_storage_2d<rgba32float, write>;

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(3) place: vec2f, @location(1) lift: f32, @builtin(vertex_index) index: u32) -> Corner {
    let corner = vec2(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1);
    return Corner(lift * weights[index] + (camera.turn * place).y, vec4(corner, camera.offsets[index].z, 1), vec3(lift), instance);
}

@fragment
fn fragment(@builtin(front_facing) front: bool, @location(2) shade: f32, @location(1) @interpolate(flat) instance: u32, @builtin(position) at: vec4f) -> @location(0) vec4f {
    let lit = textureSampleCompare(depth, shadow, at.xy / 8, 0.5) + f32(front) + f32(instance);
    return textureSample(image, smooth_, at.xy / 8) * immediates.tint * gain * shade + lit;
}

@compute @workgroup_size(4, 2)
fn compute(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) index: u32) {
    sums[index] += weights[id.x] * camera.offsets[id.y].x + f32(groups.x);
    textureStore(canvas, id.xy, immediates.tint * gain);
}
