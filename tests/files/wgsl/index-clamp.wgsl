// A computed index into an array is clamped.
// dxc: -T cs_6_0
// has: i32 40, i32 %\d+, i32 7\)
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
var<workgroup> tile: array<u32, 8>;
@compute @workgroup_size(1) fn main() { o[0] = tile[o[1]]; }
