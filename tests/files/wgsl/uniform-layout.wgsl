// A matrix of two rows is packed, unlike HLSL's.
// dxc: -T cs_6_0
// has: cbufferLoadLegacy.f32\(i32 59, [^,]*, i32 1\)
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
struct Frame { first: f32, turn: mat2x2f }
@group(0) @binding(1) var<uniform> frame: Frame;
@compute @workgroup_size(1) fn main() { o[0] = bitcast<u32>(frame.turn[1].y); }
