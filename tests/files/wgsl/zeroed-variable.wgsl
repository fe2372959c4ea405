// A variable starts at zero in each iteration.
// dxc: -T cs_6_0
// lacks: undef, i32 undef, i32 undef, i32 undef
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { for (var k = 0u; k < 2; k++) { var x: u32; x += 5; o[k] = x; } }
