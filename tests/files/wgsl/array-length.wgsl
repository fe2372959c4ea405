// The length of a runtime array comes from the buffer's size.
// dxc: -T cs_6_0
// has: ; GetDimensions
@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@compute @workgroup_size(1) fn main() { o[0] = arrayLength(&o); }
