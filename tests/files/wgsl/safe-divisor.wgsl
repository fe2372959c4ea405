// A divisor that cannot be zero needs no check.
// dxc: -T cs_6_0
// lacks: select
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { o[0] = o[1] % 7 + o[2] / (2 * o[3] + 1); }
