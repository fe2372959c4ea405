// Each flag takes away one check, and leaves the others.
// dxc: -T cs_6_0 --no-restrict-indexing
// lacks: UMin
// has: (?s); Barrier.*phi i32 \[ -1,
// dxc: -T cs_6_0 --no-loop-bounding
// lacks: phi i32 \[ -1,
// has: (?s); Barrier.*; UMin
// dxc: -T cs_6_0 --no-zero-workgroup-memory
// lacks: Barrier
// has: (?s)phi i32 \[ -1,.*; UMin
@group(0) @binding(0) var<storage, read_write> o: u32;
var<workgroup> tile: array<u32, 2>;
@compute @workgroup_size(1) fn main() { while o < 5 { o += tile[o]; } }
