// Varyings are sorted by location, with the built-ins last.
// dxc: -T vs_6_0
// has: (?s)Output signature.*LOC +1.*LOC +4.*SV_Position
struct Out { @builtin(position) at: vec4f, @location(4) b: f32, @location(1) @interpolate(flat) a: u32 }
@vertex fn main(@builtin(vertex_index) i: u32) -> Out { return Out(vec4(0), 2, i); }
