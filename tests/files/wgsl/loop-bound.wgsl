// A loop that may be endless counts its rounds down.
// dxc: -T cs_6_0
// has: phi i32 \[ -1,
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { while o[0] != 0 { o[0] -= 3; } }
