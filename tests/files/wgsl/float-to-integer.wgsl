// A float is clamped to what the integer can hold.
// dxc: -T cs_6_0
// has: (?s)FMax.*FMin.*fptosi
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { o[0] = u32(i32(bitcast<f32>(o[1]))); }
