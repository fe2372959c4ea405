// An index that differs between invocations is marked non-uniform.
// dxc: -T ps_6_0
// has: createHandle\(.*i1 true\)
enable wgpu_binding_array;
@group(0) @binding(0) var textures: binding_array<texture_2d<f32>, 4>;
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) f32 {
    return textureLoad(textures[i], vec2(0), 0).x;
}
