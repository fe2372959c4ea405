// A loop that plainly counts to an end needs no bound.
// dxc: -T cs_6_0
// lacks: (?s)= phi .*= phi\s
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { let count = o[0]; for (var k = 0u; k < count; k++) { o[k] = k; } }
