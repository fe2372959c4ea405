// A divisor of zero, or one that overflows, becomes one.
// dxc: -T cs_6_0
// has: (?s)select.*sdiv
// has: -2147483648
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { o[0] = u32(i32(o[1]) / i32(o[2])); }
