// A shift's count is masked.
// dxc: -T cs_6_0
// has: and i32 %\d+, 31
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { o[0] = o[1] << o[2]; }
