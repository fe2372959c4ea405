// An index that cannot be too large is not clamped.
// dxc: -T cs_6_0
// lacks: UMin
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
const primes = array(2u, 3, 5, 7, 11, 13, 17, 19);
@compute @workgroup_size(1) fn main() { o[0] = primes[o[1] & 7]; }
