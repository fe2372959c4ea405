// Workgroup memory that is used is zeroed before a barrier.
// dxc: -T cs_6_0
// has: (?s)store i32 0.*; Barrier
// lacks: unused
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
var<workgroup> total: atomic<u32>;
var<workgroup> unused: array<u32, 64>;
@compute @workgroup_size(1) fn main() { o[0] = atomicAdd(&total, 1); }
